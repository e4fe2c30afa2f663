"""Continuation history: how well a move has done after a given earlier move."""

from operator import itemgetter

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport NO_MOVE, Move, Node, identity_of, is_real, seat_of
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.orderings.scores cimport Scores, allocate_scores, clear_scores, put_score


cdef enum:
    UNIT = 256  # of a bonus, so that gravity does not round away
    KEPT_PAIRS = 65536


cdef class Continuation(Ordering):
    cdef int distance
    cdef int64_t ceiling
    cdef bint penalties
    cdef Scores table  # by a hash of both moves
    cdef Move* pairs  # the two moves that touched each slot first, for `learned`

    def __init__(self, int distance, int ceiling, bint penalties, int table_bits):
        self.distance = distance
        self.ceiling = <int64_t>ceiling * UNIT
        self.penalties = penalties
        self.pairs = <Move*>self.allocate(2 * KEPT_PAIRS * sizeof(Move))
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
        cdef uint64_t row = row_of(earlier_move(self, node))
        cdef int index
        for index in range(count):
            scores[index] = self.table.values[slot_of(self, row, moves[index])]

    cdef void update(self, const Node* node) noexcept nogil:
        cdef Move earlier = earlier_move(self, node)
        cdef int64_t bonus = min(UNIT * node.depth * node.depth, self.ceiling)
        cdef int index
        if not node.cutoff:
            return
        if self.penalties:
            for index in range(node.tried - 1):
                adjust(self, earlier, node.moves[index], -bonus)
        adjust(self, earlier, node.best, bonus)

    def learned(self):
        cdef int index
        cdef Move earlier, move
        names, tables = self.game.seat_names(), {}
        for index in range(min(self.table.touched_count, <int>KEPT_PAIRS)):
            earlier, move = self.pairs[2 * index], self.pairs[2 * index + 1]
            title = "after no move"
            if is_real(earlier):
                title = f"after {names[seat_of(earlier)]} {self.game.move_text(earlier)}"
            tables.setdefault(title, {})[move] = self.table.values[self.table.touched[index]]
        return {
            title: sorted(scores.items(), key=itemgetter(1), reverse=True)
            for title, scores in tables.items()
        }


cdef inline Move earlier_move(Continuation ordering, const Node* node) noexcept nogil:
    for _ in range(ordering.distance - 1):
        if node.parent == NULL:
            return NO_MOVE
        node = node.parent
    return node.previous


cdef inline uint64_t row_of(Move earlier) noexcept nogil:
    return mix(identity_of(earlier))


cdef inline uint32_t slot_of(Continuation ordering, uint64_t row, Move move) noexcept nogil:
    return (row + identity_of(move)) & (ordering.table.size - 1)


cdef inline void adjust(
    Continuation ordering, Move earlier, Move move, int64_t bonus
) noexcept nogil:
    """Gravity: the nearer a score is to the ceiling, the less it moves that way."""
    cdef uint32_t slot = slot_of(ordering, row_of(earlier), move)
    cdef int64_t score = ordering.table.values[slot]
    cdef int touched = ordering.table.touched_count
    if score == 0 and touched < KEPT_PAIRS:
        ordering.pairs[2 * touched], ordering.pairs[2 * touched + 1] = earlier, move
    put_score(&ordering.table, slot, score + bonus - score * llabs(bonus) // ordering.ceiling)
