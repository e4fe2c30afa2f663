"""The features of checkers: simple terms, and after Samuel, terms that combine them."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport count_bits
from moveorder_engines.core cimport State
from moveorder_engines.evaluations.weighted cimport FeatureSet
from moveorder_engines.games.checkers_board cimport SQUARES, Board, crowning_row


cdef extern from *:
    const uint64_t CENTRE "UINT64_C(0x198CC00)"  # 10, 11, 14, 15, 18, 19, 22 and 23
    # The rows, counted from 0 at Black's back row, whose number has bit 0, 1 or 2 set.
    const uint64_t ROWS_1 "UINT64_C(0x783C1E0F0)"
    const uint64_t ROWS_2 "UINT64_C(0x7F801FE00)"
    const uint64_t ROWS_4 "UINT64_C(0x7FBFC0000)"


cdef enum:
    LINEAR_TERMS = 6
    FULL_BOARD = 24


# A seat's pieces by the way that they can go: towards higher squares, or lower.
cdef struct Side:
    uint64_t pieces
    uint64_t rising
    uint64_t falling


cdef inline Side side_of_seat(const Board* board, int seat) noexcept nogil:
    cdef uint64_t pieces = board.pieces[seat], kings = pieces & board.kings
    return Side(pieces, kings if seat else pieces, pieces if seat else kings)


cdef inline int advance(uint64_t men, int seat) noexcept nogil:
    cdef uint64_t flip = SQUARES if seat else 0  # 7 - row has the row's bits inverted
    return (
        count_bits(men & (ROWS_1 ^ flip)) + 2 * count_bits(men & (ROWS_2 ^ flip))
        + 4 * count_bits(men & (ROWS_4 ^ flip))
    )


cdef inline int steps(Side side, uint64_t empty) noexcept nogil:
    return (
        count_bits(side.rising << 4 & empty) + count_bits(side.rising << 5 & empty)
        + count_bits(side.falling >> 4 & empty) + count_bits(side.falling >> 5 & empty)
    )


cdef inline uint64_t jumpable(Side side, int step, uint64_t landings) noexcept nogil:
    """The squares that a side could jump over, along one of the two diagonals."""
    return side.rising << step & landings >> step | side.falling >> step & landings << step


cdef inline int threats(Side side, Side enemy, uint64_t empty) noexcept nogil:
    return count_bits(enemy.pieces & (jumpable(side, 4, empty) | jumpable(side, 5, empty)))


cdef inline int denied_along(Side side, Side enemy, int step, uint64_t empty) noexcept nogil:
    # A piece that steps can be jumped across its path, or head on into the square that it left.
    cdef uint64_t across = jumpable(side, 9 - step, empty)
    return (
        count_bits(enemy.rising << step & empty & (across | side.falling >> step))
        + count_bits(enemy.falling >> step & empty & (across | side.rising << step))
    )


cdef inline int denied(Side side, Side enemy, uint64_t empty) noexcept nogil:
    return denied_along(side, enemy, 4, empty) + denied_along(side, enemy, 5, empty)


cdef inline int sign(int value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline int both(int first, int second) noexcept nogil:
    """1 if the mover leads in both terms, -1 if the opponent does."""
    return ((first > 0) & (second > 0)) - ((first < 0) & (second < 0))


cdef inline int simple_terms(const Board* board, int* values) noexcept nogil:
    cdef int seat = board.head.turn
    cdef uint64_t own = board.pieces[seat], enemy = board.pieces[1 - seat]
    cdef uint64_t own_men = own & ~board.kings, enemy_men = enemy & ~board.kings
    values[0] = count_bits(own_men) - count_bits(enemy_men)
    values[1] = count_bits(own & board.kings) - count_bits(enemy & board.kings)
    values[2] = count_bits(own & CENTRE) - count_bits(enemy & CENTRE)
    values[3] = advance(own_men, seat) - advance(enemy_men, 1 - seat)
    values[4] = (
        count_bits(own_men & crowning_row(1 - seat)) - count_bits(enemy_men & crowning_row(seat))
    )
    values[5] = 1
    return count_bits(own | enemy)


cdef class CheckersFeatures(FeatureSet):
    names = ("men", "kings", "centre", "advance", "back_row", "tempo")

    def __cinit__(self):
        self.state_size = sizeof(Board)

    cdef int extract(self, const State* state, int* values) noexcept nogil:
        return simple_terms(<const Board*>state, values)


cdef class SamuelFeatures(CheckersFeatures):
    names = CheckersFeatures.names + (
        "mobility", "denial", "threats", "threatened", "exchange", "centre_and_mobility",
        "centre_and_denial", "mobility_and_denial", "all_three",
    )

    cdef int extract(self, const State* state, int* values) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int pieces = simple_terms(board, values)
        cdef Side own = side_of_seat(board, state.turn), enemy = side_of_seat(board, 1 - state.turn)
        cdef uint64_t empty = SQUARES & ~(own.pieces | enemy.pieces)
        cdef int centre = values[2]
        cdef int mobility = steps(own, empty) - steps(enemy, empty)
        cdef int denial = denied(own, enemy, empty) - denied(enemy, own, empty)
        cdef int* terms = values + LINEAR_TERMS
        terms[0] = mobility
        terms[1] = denial
        terms[2] = threats(own, enemy, empty)
        terms[3] = threats(enemy, own, empty)
        terms[4] = sign(2 * values[0] + 3 * values[1]) * (FULL_BOARD - pieces)
        terms[5] = both(centre, mobility)
        terms[6] = both(centre, denial)
        terms[7] = both(mobility, denial)
        terms[8] = both(terms[5], denial)
        return pieces
