"""Turning and reflecting sets of squares."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport reverse_bytes
from moveorder_engines.games.checkers_board cimport Board


cdef inline uint64_t exchange(uint64_t squares, uint64_t lower, int distance) noexcept nogil:
    """Swap the bits under `lower` with those `distance` above them."""
    cdef uint64_t differing = (squares ^ squares >> distance) & lower
    return squares ^ differing ^ differing << distance


cdef inline uint64_t mirror_files(uint64_t squares) noexcept nogil:
    squares = exchange(squares, 0x5555555555555555ULL, 1)
    squares = exchange(squares, 0x3333333333333333ULL, 2)
    return exchange(squares, 0x0F0F0F0F0F0F0F0FULL, 4)


cdef inline uint64_t transpose(uint64_t squares) noexcept nogil:
    squares = exchange(squares, 0x00AA00AA00AA00AAULL, 7)
    squares = exchange(squares, 0x0000CCCC0000CCCCULL, 14)
    return exchange(squares, 0x00000000F0F0F0F0ULL, 28)


cdef inline uint64_t unspaced(uint64_t bits) noexcept nogil:
    """From the checkers board's bits to square n at bit n - 1."""
    return bits & 0xFF | bits >> 1 & 0xFF00 | bits >> 2 & 0xFF0000 | bits >> 3 & 0xFF000000ULL


cdef inline uint64_t spaced(uint64_t bits) noexcept nogil:
    return bits & 0xFF | (bits & 0xFF00) << 1 | (bits & 0xFF0000) << 2 | (bits & 0xFF000000ULL) << 3


cdef inline uint64_t half_turn(uint64_t bits) noexcept nogil:
    return mirror_files(reverse_bytes(bits)) >> 29  # square 32 is bit 34


cdef inline void turn_board(const Board* board, Board* turned) noexcept nogil:
    """The same checkers position as the other colour sees it."""
    turned.head.turn, turned.head.winner = 1 - board.head.turn, board.head.winner
    turned.pieces[0], turned.pieces[1] = half_turn(board.pieces[1]), half_turn(board.pieces[0])
    turned.kings = half_turn(board.kings)
