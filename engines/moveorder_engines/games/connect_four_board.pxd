"""Connect Four's position and bitboard arithmetic, for the game and its ordering.

Each column takes `rows + 1` bits, from the bottom up. The spare bit on top ends every line, and
catches the carries of additions.
"""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport Lanes, bit, count_bits, four, merge, spread
from moveorder_engines.core cimport State


cdef struct Board:
    State head
    uint64_t stones[2]
    # These follow from the stones.
    uint64_t threats[2]  # the empty cells that would complete a four
    uint64_t mirror_key  # `key_of` the position's mirror image


cdef struct Grid:
    int rows
    uint64_t cells
    uint64_t bottom
    uint64_t spare
    uint64_t odd_rows  # the first, the third and so on
    uint64_t steps[4]  # along a column, a row and both diagonals
    int lines_through[64]


cdef inline void lay_out_grid(Grid* grid, int columns, int rows) noexcept nogil:
    cdef int column, direction, place, start
    cdef uint64_t line
    grid.rows, grid.bottom = rows, 0
    for column in range(columns):
        grid.bottom |= bit(column * (rows + 1))
    grid.spare = grid.bottom << rows
    grid.cells = grid.spare - grid.bottom
    grid.odd_rows = grid.bottom * (0x5555555555555555ULL & bit(rows) - 1)
    grid.steps[:] = [1, rows + 1, rows, rows + 2]
    for start in range(64):
        grid.lines_through[start] = 0
    for direction in range(4):
        for start in range(64 - 3 * <int>grid.steps[direction]):
            line = 0
            for place in range(4):
                line |= bit(start + place * grid.steps[direction])
            for place in range(4 if count_bits(line & grid.cells) == 4 else 0):
                grid.lines_through[start + place * grid.steps[direction]] += 1


cdef inline uint64_t occupied(const Board* board) noexcept nogil:
    return board.stones[0] | board.stones[1]


cdef inline uint64_t key_of(const Board* board) noexcept nogil:
    """No two positions share it."""
    return board.stones[0] + occupied(board)


cdef inline uint64_t landing_cells(const Grid* grid, uint64_t filled) noexcept nogil:
    return (filled + grid.bottom) & grid.cells


cdef inline bint has_four(const Grid* grid, uint64_t stones) noexcept nogil:
    cdef Lanes step = four(grid.steps[0], grid.steps[1], grid.steps[2], grid.steps[3])
    cdef Lanes pairs = spread(stones) & (spread(stones) >> step)
    return merge(pairs & (pairs >> (step + step))) != 0


cdef inline uint64_t threats_of(const Grid* grid, uint64_t stones, uint64_t filled) noexcept nogil:
    cdef Lanes step = four(grid.steps[0], grid.steps[1], grid.steps[2], grid.steps[3])
    cdef Lanes before = spread(stones) << step, after = spread(stones) >> step
    cdef Lanes two_before = before & (before << step), two_after = after & (after >> step)
    return grid.cells & ~filled & merge(
        two_before & ((two_before << step) | after) | two_after & ((two_after >> step) | before)
    )
