"""Othello's position and bitboard arithmetic, for the game, its ordering and its evaluations."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport Lanes, four, merge, spread, where_zero
from moveorder_engines.core cimport State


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


cdef struct Board:
    State head
    uint64_t discs[2]


# The four lanes follow the four lines through a square: row, column and both diagonals.
cdef struct Runs:
    Lanes up  # the enemy discs in an unbroken run from a seed, towards higher squares
    Lanes down


cdef inline void find_runs(uint64_t seeds, uint64_t enemy, Runs* runs) noexcept nogil:
    cdef uint64_t inner = 0x7E7E7E7E7E7E7E7EULL  # a run must not wrap around the edge
    cdef Lanes step = four(1, 8, 7, 9)
    cdef Lanes double_step = step + step
    cdef Lanes open_to = spread(enemy) & four(inner, ~0ULL, inner, inner)
    cdef Lanes pairs_up = open_to & (open_to << step)
    cdef Lanes pairs_down = pairs_up >> step
    cdef Lanes up = open_to & (spread(seeds) << step)
    cdef Lanes down = open_to & (spread(seeds) >> step)
    up |= open_to & (up << step)
    down |= open_to & (down >> step)
    for _ in range(2):
        up |= pairs_up & (up << double_step)
        down |= pairs_down & (down >> double_step)
    runs.up = up
    runs.down = down


cdef inline uint64_t playable(uint64_t own, uint64_t enemy) noexcept nogil:
    cdef Lanes step = four(1, 8, 7, 9)
    cdef Runs runs
    find_runs(own, enemy, &runs)
    return merge((runs.up << step) | (runs.down >> step)) & ~(own | enemy)


cdef inline uint64_t flipped(uint64_t placed, uint64_t own, uint64_t enemy) noexcept nogil:
    cdef Lanes step = four(1, 8, 7, 9)
    cdef Runs runs
    find_runs(placed, enemy, &runs)
    return merge(
        (runs.up & ~where_zero((runs.up << step) & spread(own)))
        | (runs.down & ~where_zero((runs.down >> step) & spread(own)))
    )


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
