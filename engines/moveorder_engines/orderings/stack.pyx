"""`a+b`: the first ordering ranks, and the second breaks its ties."""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport highest_bit
from moveorder_engines.core cimport Move, Node
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport BEST_MOVES, CUTOFFS, Hearing, Ordering


cdef enum:
    SCORE_BITS = 62  # for both parts together
    SORTED_BITS = 43  # scores within these are sorted fastest
    RANK_BITS = 20  # no list is longer


cdef class Stack(Ordering):
    cdef int64_t* tie_breaks
    cdef int64_t* ranks

    def __init__(self, Ordering first not None, Ordering second not None):
        self.ranker, self.tie_breaker = first, second

    cpdef attach(self, Game game, Evaluation evaluation):
        cdef int room = game.longest_list()
        Ordering.attach(self, game, evaluation)
        self.ranker.attach(game, evaluation)
        self.tie_breaker.attach(game, evaluation)
        self.tie_breaks = <int64_t*>self.allocate(room * sizeof(int64_t))
        self.ranks = <int64_t*>self.allocate(room * sizeof(int64_t))
        self.hears = max(self.ranker.hears, self.tie_breaker.hears)
        self.favourites_never_tie = self.tie_breaker.favourites_never_tie
        self.is_pure_at_last_ply = (
            self.ranker.is_pure_at_last_ply and self.tie_breaker.is_pure_at_last_ply
        )

    cpdef start_trial(self):
        self.ranker.start_trial()
        self.tie_breaker.start_trial()

    cpdef start_search(self, int root, int plies):
        self.ranker.start_search(root, plies)
        self.tie_breaker.start_search(root, plies)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef uint64_t ranked = 0, tied = 0
        cdef int index
        if self.ranker.ties_all(node):
            self.tie_breaker.score(node, moves, count, scores)
            return
        self.ranker.score(node, moves, count, scores)
        self.tie_breaker.score(node, moves, count, self.tie_breaks)
        for index in range(count):
            ranked |= scores[index]
            tied |= self.tie_breaks[index]
        cdef int bits = highest_bit(tied | 1) + 1
        if highest_bit(ranked | 1) + bits >= SORTED_BITS:  # as any negative score is
            bits = narrow(scores, count, self.ranks, SCORE_BITS - RANK_BITS)
            bits = narrow(self.tie_breaks, count, self.ranks, SCORE_BITS - bits)
        for index in range(count):
            scores[index] = scores[index] << bits | self.tie_breaks[index]

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        if self.ranker.ties_all(node):
            return self.tie_breaker.favourites(node, moves)
        return self.ranker.favourites(node, moves) if self.ranker.favourites_never_tie else 0

    cdef bint ties_all(self, const Node* node) noexcept nogil:
        return self.ranker.ties_all(node) and self.tie_breaker.ties_all(node)

    cdef void update(self, const Node* node) noexcept nogil:
        cdef Hearing needed = CUTOFFS if node.cutoff else BEST_MOVES
        if self.ranker.hears >= needed:
            self.ranker.update(node)
        if self.tie_breaker.hears >= needed:
            self.tie_breaker.update(node)

    cdef int raise_error(self) except -1:
        try:
            self.tie_breaker.raise_error()
        finally:
            self.ranker.raise_error()
        return 0

    def learned(self):
        return {**self.ranker.learned(), **self.tie_breaker.learned()}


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
