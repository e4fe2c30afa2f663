"""Threat-ADS: in a Best-Reply layer, the opponents that have cut lately move first."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport MAX_SEATS, Move, Node, pass_move, seat_of, side_of
from moveorder_engines.ordering cimport CUTOFFS, Ordering
from moveorder_engines.orderings.adaptive_list cimport (
    AdaptiveList, Rule, allocate_list, clear_list, promote, ranked_entries, read_rule,
)


cdef class ThreatADS(Ordering):
    cdef Rule rule
    cdef int k
    cdef int root
    cdef AdaptiveList opponents

    def __init__(self, str rule, int k):
        self.rule = read_rule(rule)
        self.k = 1 if rule == "transpose" else k
        self.hears = CUTOFFS
        self.is_pure_at_last_ply = True
        allocate_list(self, &self.opponents, MAX_SEATS, MAX_SEATS - 1, 0)

    cpdef start_trial(self):
        self.root = -1

    cpdef start_search(self, int root, int plies):
        cdef int place
        if root != self.root:
            self.root = root
            clear_list(&self.opponents)
            # All opponents are listed from the start, in their natural order.
            self.opponents.length = self.game.players - 1
            for place in range(self.opponents.length):
                self.opponents.entries[place] = (root + 1 + place) % self.game.players
                self.opponents.priorities[self.opponents.entries[place]] = (
                    self.opponents.clock - place
                )

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        for index in range(count):
            scores[index] = self.opponents.priorities[seat_of(moves[index])]

    cdef void update(self, const Node* node) noexcept nogil:
        if node.cutoff and side_of(node):
            promote(&self.opponents, seat_of(node.best), self.rule, self.k)

    def learned(self):
        """An opponent's pass stands for that opponent."""
        ranked = ranked_entries(&self.opponents) if self.root >= 0 else []
        return {"opponents": [(pass_move(seat), score) for seat, score in ranked]}
