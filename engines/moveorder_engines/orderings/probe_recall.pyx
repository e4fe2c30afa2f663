"""Probe where subtrees are large enough to pay for it; elsewhere recall what has worked lately."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport (
    IDENTITY_MASK, MAX_PLY, NO_MOVE, Move, Node, State, identity_of,
)
from moveorder_engines.ordering cimport BEST_MOVES, Ordering
from moveorder_engines.orderings.adaptive_list cimport (
    MOVE_TO_FRONT, AdaptiveList, allocate_list, clear_list, promote, ranked_entries,
)
from moveorder_engines.orderings.probing cimport FewestReplies, Probing, static_value
from moveorder_engines.orderings.scores cimport look_up


cdef enum:
    FAVOURITES = 32
    UNIT = 64  # of evaluation, against which a reply is priced
    # A score is the probe's verdict, then one bit for this ply's list, then the recency.
    RECENCY_BITS = 39
    LARGEST_VERDICT = 1 << 22


cdef class ProbeRecall(FewestReplies):
    cdef int reply_cost
    cdef bint by_ply, learns_exact
    cdef AdaptiveList everywhere
    cdef AdaptiveList* plies
    cdef int ply_count

    def __init__(self, int probe_depth, int reply_cost, bint by_ply, bint learns_exact):
        Probing.__init__(self, probe_depth)
        self.reply_cost, self.by_ply, self.learns_exact = reply_cost, by_ply, learns_exact
        self.hears = BEST_MOVES
        self.plies = <AdaptiveList*>self.allocate(MAX_PLY * sizeof(AdaptiveList))

    cpdef start_trial(self):
        cdef int ply
        if self.everywhere.entries == NULL:
            allocate_list(self, &self.everywhere, self.identities, IDENTITY_MASK, 0)
        clear_list(&self.everywhere)
        for ply in range(self.ply_count):
            clear_list(self.plies + ply)

    cpdef start_search(self, int root, int plies):
        while self.by_ply and self.ply_count < plies:
            allocate_list(self, self.plies + self.ply_count, self.identities, IDENTITY_MASK, 0)
            self.ply_count += 1

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int64_t recency, here, verdict, latest = (1LL << RECENCY_BITS) - 1
        cdef int index
        if node.depth == 1 and self.min_depth > 1:
            look_up(self.everywhere.priorities, IDENTITY_MASK, moves, count, scores)
            return
        if node.table_move == NO_MOVE:
            Probing.score(self, node, moves, count, scores)
        else:  # a search has already looked further than a probe can
            Ordering.score(self, node, moves, count, scores)
        for index in range(count):
            recency = min(self.everywhere.priorities[identity_of(moves[index])], latest)
            if self.by_ply:
                here = self.plies[node.ply].priorities[identity_of(moves[index])]
                recency = latest + min(here, latest) if here else recency
            verdict = max(-LARGEST_VERDICT, min(LARGEST_VERDICT, scores[index]))
            scores[index] = verdict * (2LL << RECENCY_BITS) + recency

    cdef int64_t judge(self, const Node* node, const State* child) noexcept nogil:
        cdef int64_t verdict = UNIT * static_value(self, node, child)
        if self.reply_cost:
            verdict += self.reply_cost * FewestReplies.judge(self, node, child)
        return verdict

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        moves[0] = self.everywhere.entries
        return min(self.everywhere.length, <int>FAVOURITES)

    cdef void update(self, const Node* node) noexcept nogil:
        if node.cutoff or self.learns_exact and node.depth > 1 and node.value > node.alpha:
            promote(&self.everywhere, node.best, MOVE_TO_FRONT, 0)
            if self.by_ply and node.depth > 1:
                promote(self.plies + node.ply, node.best, MOVE_TO_FRONT, 0)

    def learned(self):
        return {"list": ranked_entries(&self.everywhere)}
