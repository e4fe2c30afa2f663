"""The checkers position, for the game and its evaluations.

Square n (from 1) is bit (n - 1) + (n - 1) // 8. The gaps make every diagonal step a shift by
4 or 5, and catch the steps that would leave the board.
"""

from libc.stdint cimport uint64_t

from moveorder_engines.core cimport State


cdef extern from *:
    const uint64_t SQUARES "UINT64_C(0x7FBFDFEFF)"


cdef struct Board:
    State head
    uint64_t pieces[2]
    uint64_t kings


cdef inline int bit_of_square(int square) noexcept nogil:
    return (square - 1) + (square - 1) // 8


cdef inline int square_of_bit(int index) noexcept nogil:
    return index - index // 9 + 1


cdef inline uint64_t crowning_row(int seat) noexcept nogil:
    return 0xFULL if seat else 0xFULL << 31
