"""Othello's position and bitboard arithmetic, for the game, its ordering and its evaluations."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport Lanes, bit, four, highest_bit, lowest_bit, merge, spread
from moveorder_engines.core cimport State
from moveorder_engines.lines cimport PASSES, Lines, any_line, by_line, on_lines, where_none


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


cdef inline Lines step_of(int part) noexcept nogil:
    """Along the row, the column and both diagonals."""
    return by_line(part, 1, 8, 7, 9)


cdef inline Lines passable(int part, uint64_t enemy) noexcept nogil:
    """The discs that a run may cover: it must not wrap around the edge."""
    return on_lines(enemy) & by_line(part, NOT_A & NOT_H, ~0ULL, NOT_A & NOT_H, NOT_A & NOT_H)


cdef inline Lines beyond_runs(int part, uint64_t seeds, uint64_t enemy) noexcept nogil:
    """One step past each enemy disc in an unbroken run from a seed."""
    cdef Lines step = step_of(part), open_to = passable(part, enemy)
    cdef Lines double_step = step + step
    cdef Lines pairs_up = open_to & (open_to << step)
    cdef Lines pairs_down = pairs_up >> step
    cdef Lines up = open_to & (on_lines(seeds) << step)
    cdef Lines down = open_to & (on_lines(seeds) >> step)
    up |= open_to & (up << step)
    down |= open_to & (down >> step)
    for _ in range(2):
        up |= pairs_up & (up << double_step)
        down |= pairs_down & (down >> double_step)
    return (up << step) | (down >> step)


cdef inline uint64_t playable(uint64_t own, uint64_t enemy) noexcept nogil:
    cdef uint64_t ends = 0
    cdef int part
    for part in range(PASSES):
        ends |= any_line(beyond_runs(part, own, enemy))
    return ends & ~(own | enemy)


cdef inline uint64_t flipped_down(uint64_t ray, uint64_t own, uint64_t enemy) noexcept nogil:
    return ray & -2 * (bit(highest_bit(ray & ~enemy | 1)) & own & ray)


cdef inline uint64_t flipped(uint64_t placed, uint64_t own, uint64_t enemy) noexcept nogil:
    """Each ray ends at its first square that cannot turn. One that wraps meets the edge first.

    Vectors find a lowest bit but no highest, so the rays downwards are taken one by one.
    """
    cdef int square = lowest_bit(placed), part
    cdef uint64_t inner = enemy & NOT_A & NOT_H
    cdef uint64_t turned = (
        flipped_down(0x7F00000000000000ULL >> 63 - square, own, inner)
        | flipped_down(0x0080808080808080ULL >> 63 - square, own, enemy)
        | flipped_down(0x0102040810204000ULL >> 63 - square, own, inner)
        | flipped_down(0x0040201008040201ULL >> 63 - square, own, inner)
    )
    cdef Lines rays, ends
    for part in range(PASSES):
        rays = by_line(
            part, 0xFE, 0x0101010101010100ULL, 0x0002040810204080ULL, 0x8040201008040200ULL
        ) << on_lines(square)
        ends = rays & ~passable(part, enemy)
        ends &= -ends & on_lines(own)
        turned |= any_line(rays & (ends + ~where_none(ends)))
    return turned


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


cdef inline uint64_t shielded(uint64_t discs, uint64_t known, const Lanes* exposed) noexcept nogil:
    """The discs that have one of `known` beside them on each line where they are exposed."""
    cdef Lanes step = four(1, 8, 7, 9)
    # A shift that wraps lands on the border, which is not exposed on that line.
    return discs & ~merge(exposed[0] & ~(spread(known) << step | spread(known) >> step))


cdef inline uint64_t stable(uint64_t discs, const Lanes* exposed) noexcept nogil:
    """The discs that stable friends shield."""
    cdef uint64_t found = shielded(discs, 0, exposed), known = 0
    while found != known:
        known, found = found, shielded(discs, found, exposed)
    return found
