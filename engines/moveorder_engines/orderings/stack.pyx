"""`a+b`: the first ordering ranks, and the second breaks its ties."""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport highest_bit
from moveorder_engines.core cimport Move, Node
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport BEST_MOVES, CUTOFFS, Hearing, Ordering


cdef enum:
    SCORE_BITS = 62  # for both parts together
    RANK_BITS = 20  # no list is longer


cdef class Stack(Ordering):
    cdef Ordering first, second
    cdef int64_t* tie_breaks
    cdef int64_t* ranks

    def __init__(self, Ordering first not None, Ordering second not None):
        self.first, self.second = first, second

    cpdef attach(self, Game game, Evaluation evaluation):
        cdef int room = game.longest_list()
        Ordering.attach(self, game, evaluation)
        self.first.attach(game, evaluation)
        self.second.attach(game, evaluation)
        self.tie_breaks = <int64_t*>self.allocate(room * sizeof(int64_t))
        self.ranks = <int64_t*>self.allocate(room * sizeof(int64_t))
        self.hears = max(self.first.hears, self.second.hears)
        self.favourites_never_tie = self.second.favourites_never_tie
        self.is_pure_at_last_ply = (
            self.first.is_pure_at_last_ply and self.second.is_pure_at_last_ply
        )

    cpdef start_trial(self):
        self.first.start_trial()
        self.second.start_trial()

    cpdef start_search(self, int root, int plies):
        self.first.start_search(root, plies)
        self.second.start_search(root, plies)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        self.first.score(node, moves, count, scores)
        self.second.score(node, moves, count, self.tie_breaks)
        cdef int bits = narrow(scores, count, self.ranks, SCORE_BITS - RANK_BITS)
        bits = narrow(self.tie_breaks, count, self.ranks, SCORE_BITS - bits)
        for index in range(count):
            scores[index] = scores[index] << bits | self.tie_breaks[index]

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        if self.first.ties_all(node):
            return self.second.favourites(node, moves)
        return self.first.favourites(node, moves) if self.first.favourites_never_tie else 0

    cdef bint ties_all(self, const Node* node) noexcept nogil:
        return self.first.ties_all(node) and self.second.ties_all(node)

    cdef void update(self, const Node* node) noexcept nogil:
        cdef Hearing needed = CUTOFFS if node.cutoff else BEST_MOVES
        if self.first.hears >= needed:
            self.first.update(node)
        if self.second.hears >= needed:
            self.second.update(node)

    cdef int raise_error(self) except -1:
        try:
            self.second.raise_error()
        finally:
            self.first.raise_error()
        return 0

    def learned(self):
        return {**self.first.learned(), **self.second.learned()}


cdef int narrow(int64_t* scores, int count, int64_t* ranks, int room) noexcept nogil:
    """Rewrite the scores, in the same order, to fit `room` bits. Return how many they take."""
    cdef int64_t lowest = scores[0], highest = scores[0]
    cdef int index, other
    for index in range(count):
        lowest = min(lowest, scores[index])
        highest = max(highest, scores[index])
    if (<uint64_t>highest - <uint64_t>lowest) >> room == 0:
        for index in range(count):
            scores[index] -= lowest
        return highest_bit((highest - lowest) | 1) + 1
    for index in range(count):  # quadratic, so only where nothing else fits
        ranks[index] = 0
        for other in range(count):
            ranks[index] += scores[other] < scores[index]
    for index in range(count):
        scores[index] = ranks[index]
    return highest_bit(count) + 1
