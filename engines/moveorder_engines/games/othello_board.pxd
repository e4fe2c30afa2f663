"""Othello's position and bitboard arithmetic, for the game and its evaluations."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport Lanes, four, merge, spread, where_zero
from moveorder_engines.core cimport State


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
