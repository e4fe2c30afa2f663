"""Orderings that learn nothing and look at nothing but the move and the node."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport NO_MOVE, Move, Node, identity_of
from moveorder_engines.ordering cimport NOTHING, Ordering


cdef class Fixed(Ordering):
    def __cinit__(self):
        self.hears = NOTHING
        self.is_pure_at_last_ply = True


cdef class Natural(Fixed):
    def __cinit__(self):
        self.is_natural = self.ranks_only_favourites = True


cdef class Reverse(Fixed):
    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        for index in range(count):
            scores[index] = index


cdef class Shuffled(Fixed):
    """A seeded order: one for each position, or one for the whole game."""

    cdef uint64_t seed
    cdef bint by_position

    def __init__(self, uint64_t seed, bint by_position):
        self.seed = mix(seed)
        self.by_position = by_position

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef uint64_t salt = self.seed ^ (self.game.hash(node.state) if self.by_position else 0)
        cdef int index
        for index in range(count):
            scores[index] = mix(salt + identity_of(moves[index])) >> 40


cdef class TableMove(Fixed):
    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        for index in range(count):
            scores[index] = <uint32_t>moves[index] == <uint32_t>node.table_move

    cdef bint ties_all(self, const Node* node) noexcept nogil:
        return node.table_move == NO_MOVE
