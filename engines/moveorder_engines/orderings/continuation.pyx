"""Continuation history: how well a move has done after a given earlier move."""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport NO_MOVE, Move, Node, identity_of
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.orderings.scores cimport Scores, allocate_scores, clear_scores, put_score


cdef enum:
    UNIT = 256  # of a bonus, so that gravity does not round away


cdef class Continuation(Ordering):
    cdef int distance
    cdef int64_t ceiling
    cdef bint penalties
    cdef Scores table  # by a hash of both moves

    def __init__(self, int distance, int ceiling, bint penalties, int table_bits):
        self.distance = distance
        self.ceiling = <int64_t>ceiling * UNIT
        self.penalties = penalties
        try:
            allocate_scores(self, &self.table, 1 << table_bits)
        except MemoryError:
            raise MemoryError(
                f"no memory for the {(12 << table_bits) / 1e6:,.0f} MB table of "
                f"continuation(table_bits={table_bits}): choose fewer bits"
            ) from None

    cpdef start_trial(self):
        clear_scores(&self.table)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef uint64_t row = row_of(self, node)
        cdef int index
        for index in range(count):
            scores[index] = self.table.values[slot_of(self, row, moves[index])]

    cdef void update(self, const Node* node) noexcept nogil:
        cdef uint64_t row = row_of(self, node)
        cdef int64_t bonus = min(UNIT * node.depth * node.depth, self.ceiling)
        cdef int index
        if not node.cutoff:
            return
        if self.penalties:
            for index in range(node.tried - 1):
                adjust(self, slot_of(self, row, node.moves[index]), -bonus)
        adjust(self, slot_of(self, row, node.best), bonus)


cdef inline uint64_t row_of(Continuation ordering, const Node* node) noexcept nogil:
    for _ in range(ordering.distance - 1):
        if node.parent == NULL:
            return mix(identity_of(NO_MOVE))
        node = node.parent
    return mix(identity_of(node.previous))


cdef inline uint32_t slot_of(Continuation ordering, uint64_t row, Move move) noexcept nogil:
    return (row + identity_of(move)) & (ordering.table.size - 1)


cdef inline void adjust(Continuation ordering, uint32_t slot, int64_t bonus) noexcept nogil:
    """Gravity: the nearer a score is to the ceiling, the less it moves that way."""
    cdef int64_t score = ordering.table.values[slot]
    put_score(&ordering.table, slot, score + bonus - score * llabs(bonus) // ordering.ceiling)
