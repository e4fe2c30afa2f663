"""Othello's features. All but the last two are the mover's count less the opponent's."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport Lanes, count_bits, four, merge, spread
from moveorder_engines.core cimport State
from moveorder_engines.evaluations.weighted cimport FeatureSet
from moveorder_engines.games.othello_board cimport Board, playable


cdef extern from *:
    const uint64_t NOT_A "UINT64_C(0xFEFEFEFEFEFEFEFE)"
    const uint64_t NOT_H "UINT64_C(0x7F7F7F7F7F7F7F7F)"
    const uint64_t INNER_ROWS "UINT64_C(0x00FFFFFFFFFFFF00)"
    const uint64_t BORDER "UINT64_C(0xFF818181818181FF)"
    const uint64_t CORNERS "UINT64_C(0x8100000000000081)"
    const uint64_t C_SQUARES "UINT64_C(0x4281000000008142)"
    const uint64_t A_SQUARES "UINT64_C(0x2400810000810024)"
    const uint64_t B_SQUARES "UINT64_C(0x1800008181000018)"
    const uint64_t X_SQUARES "UINT64_C(0x0042000000004200)"
    const uint64_t SECOND_RING "UINT64_C(0x003C424242423C00)"
    const uint64_t THIRD_RING "UINT64_C(0x00003C24243C0000)"
    const uint64_t CENTRE "UINT64_C(0x0000001818000000)"


cdef inline int lead(uint64_t own, uint64_t enemy, uint64_t squares) noexcept nogil:
    return count_bits(own & squares) - count_bits(enemy & squares)


cdef inline uint64_t around(uint64_t squares) noexcept nogil:
    squares |= (squares << 1) & NOT_A | (squares >> 1) & NOT_H
    return squares | squares << 8 | squares >> 8


cdef inline void find_exposed(uint64_t empty, Lanes* exposed) noexcept nogil:
    """For each of the four directions, the squares within a line that is not yet full."""
    cdef Lanes step = four(1, 8, 7, 9)
    cdef Lanes up = spread(empty), down = up
    cdef Lanes open_up = four(NOT_A, ~0ULL, NOT_H, NOT_A)
    cdef Lanes open_down = four(NOT_H, ~0ULL, NOT_A, NOT_H)
    for _ in range(3):
        up |= open_up & (up << step)
        down |= open_down & (down >> step)
        open_up &= open_up << step
        open_down &= open_down >> step
        step += step
    exposed[0] = (up | down) & four(NOT_A & NOT_H, INNER_ROWS, ~BORDER, ~BORDER)


cdef inline uint64_t stable(uint64_t discs, const Lanes* exposed) noexcept nogil:
    """The discs that have a stable friend beside them on each line where they are exposed."""
    cdef Lanes step = four(1, 8, 7, 9)
    cdef uint64_t found = discs & ~merge(exposed[0]), known = 0
    while found != known:
        known = found
        # A shift that wraps lands on the border, which is not exposed on that line.
        found = discs & ~merge(exposed[0] & ~(spread(known) << step | spread(known) >> step))
    return found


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
