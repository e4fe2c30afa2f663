"""Othello's features. All but the last two are the mover's count less the opponent's."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport Lanes, count_bits
from moveorder_engines.core cimport State
from moveorder_engines.evaluations.weighted cimport FeatureSet
from moveorder_engines.games.othello_board cimport (
    A_SQUARES, B_SQUARES, C_SQUARES, CENTRE, CORNERS, SECOND_RING, THIRD_RING, X_SQUARES, Board,
    around, find_exposed, playable, stable,
)


cdef inline int lead(uint64_t own, uint64_t enemy, uint64_t squares) noexcept nogil:
    return count_bits(own & squares) - count_bits(enemy & squares)


cdef class OthelloFeatures(FeatureSet):
    names = (
        "corners", "c_squares", "a_squares", "b_squares", "x_squares", "second_ring",
        "third_ring", "centre", "open_c_squares", "open_x_squares", "mobility", "corner_moves",
        "frontier", "stability", "parity", "tempo",
    )

    def __cinit__(self):
        self.state_size = sizeof(Board)

    cdef int extract(self, const State* state, int* values) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t own = board.discs[state.turn], enemy = board.discs[1 - state.turn]
        cdef uint64_t empty = ~(own | enemy)
        cdef uint64_t own_moves = playable(own, enemy), enemy_moves = playable(enemy, own)
        cdef uint64_t by_empty_corner = around(empty & CORNERS)
        cdef int pieces = count_bits(own | enemy)
        cdef Lanes exposed
        find_exposed(empty, &exposed)
        values[0] = lead(own, enemy, CORNERS)
        values[1] = lead(own, enemy, C_SQUARES)
        values[2] = lead(own, enemy, A_SQUARES)
        values[3] = lead(own, enemy, B_SQUARES)
        values[4] = lead(own, enemy, X_SQUARES)
        values[5] = lead(own, enemy, SECOND_RING)
        values[6] = lead(own, enemy, THIRD_RING)
        values[7] = lead(own, enemy, CENTRE)
        values[8] = lead(own, enemy, by_empty_corner & C_SQUARES)
        values[9] = lead(own, enemy, by_empty_corner & X_SQUARES)
        values[10] = count_bits(own_moves) - count_bits(enemy_moves)
        values[11] = lead(own_moves, enemy_moves, CORNERS)
        values[12] = lead(own, enemy, around(empty))
        values[13] = count_bits(stable(own, &exposed)) - count_bits(stable(enemy, &exposed))
        values[14] = 2 * (pieces & 1) - 1  # 1 if, without passes, the mover plays last
        values[15] = 1
        return pieces
