"""Probe where subtrees are large enough to pay for it; elsewhere recall what has worked lately."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport (
    IDENTITY_MASK, MAX_PLY, NO_MOVE, Move, Node, State, identity_of,
)
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport BEST_MOVES, Ordering
from moveorder_engines.orderings.adaptive_list cimport (
    FAVOURITES, MOVE_TO_FRONT, AdaptiveList, allocate_list, clear_list, promote, ranked_entries,
)
from moveorder_engines.orderings.probing cimport FewestReplies, Probing, probe, static_value
from moveorder_engines.orderings.scores cimport look_up


cdef enum:
    # A score is the probe's verdict, then one bit for this ply's list, then the recency.
    RECENCY_BITS = 39
    LARGEST_VERDICT = 1 << 22


cdef class ProbeRecall(FewestReplies):
    cdef int mobility
    cdef int64_t* reply_counts
    cdef bint by_ply, learns_exact
    cdef AdaptiveList everywhere
    cdef AdaptiveList* plies
    cdef int ply_count

    def __init__(self, int probe_depth, int mobility, bint by_ply, bint learns_exact):
        Probing.__init__(self, probe_depth)
        self.mobility, self.by_ply, self.learns_exact = mobility, by_ply, learns_exact
        self.hears = BEST_MOVES
        self.favourites_never_tie = True
        self.plies = <AdaptiveList*>self.allocate(MAX_PLY * sizeof(AdaptiveList))

    cpdef attach(self, Game game, Evaluation evaluation):
        FewestReplies.attach(self, game, evaluation)
        self.reply_counts = <int64_t*>self.allocate(game.longest_list() * sizeof(int64_t))
        allocate_list(self, &self.everywhere, self.identities, IDENTITY_MASK, 0)

    cpdef start_trial(self):
        cdef int ply
        clear_list(&self.everywhere)
        for ply in range(self.ply_count):
            clear_list(self.plies + ply)

    cdef void add_lists(self, int ply) noexcept with gil:
        """As plies are reached: a search under a limit may go 64 deep, and seldom does."""
        try:
            while self.ply_count <= ply:
                allocate_list(self, self.plies + self.ply_count, self.identities, IDENTITY_MASK, 0)
                self.ply_count += 1
        except MemoryError as error:
            self.error = error

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int64_t recency, here, verdict, latest = (1LL << RECENCY_BITS) - 1
        cdef int index
        if node.depth == 1 and self.min_depth > 1:
            look_up(self.everywhere.priorities, IDENTITY_MASK, moves, count, scores)
            return
        if self.by_ply and node.ply >= self.ply_count:
            self.add_lists(node.ply)
        # A table move comes from a search, which looked further than a probe can.
        if node.depth >= self.min_depth and count > 1 and node.table_move == NO_MOVE:
            self.probe_all(node, moves, count, scores)
        else:
            Ordering.score(self, node, moves, count, scores)
        for index in range(count):
            recency = min(self.everywhere.priorities[identity_of(moves[index])], latest)
            if node.ply < self.ply_count:
                here = self.plies[node.ply].priorities[identity_of(moves[index])]
                recency = latest + min(here, latest) if here else recency
            verdict = max(-LARGEST_VERDICT, min(LARGEST_VERDICT, scores[index]))
            scores[index] = verdict * (2LL << RECENCY_BITS) + recency

    cdef void probe_all(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int64_t total = 0
        cdef int index
        for index in range(count):
            scores[index] = probe(self, node, moves[index])
            self.reply_counts[index] = -FewestReplies.judge(self, node, self.child)
            total += self.reply_counts[index]
        # In whole points, so that a small difference leaves the order to the lists.
        for index in range(count if total else 0):
            scores[index] -= (self.reply_counts[index] * count - total) * self.mobility // total

    cdef int64_t judge(self, const Node* node, const State* child) noexcept nogil:
        return static_value(self, node, child)

    cdef bint ties_all(self, const Node* node) noexcept nogil:
        return False

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        moves[0] = self.everywhere.entries
        return min(self.everywhere.length, <int>FAVOURITES)

    cdef void update(self, const Node* node) noexcept nogil:
        if node.cutoff or self.learns_exact and node.depth > 1 and node.value > node.alpha:
            promote(&self.everywhere, node.best, MOVE_TO_FRONT, 0)
            if node.ply < self.ply_count and node.depth > 1:
                promote(self.plies + node.ply, node.best, MOVE_TO_FRONT, 0)

    def learned(self):
        return {"list": ranked_entries(&self.everywhere)}
