"""Fills the tables on import. Sliders use kindergarten bitboards, which need only 8 kB."""

from moveorder_engines.bits cimport bit


cdef uint64_t ray(int square, int right, int up, uint64_t occupied=0, int steps=7) noexcept:
    cdef int file = (square & 7) + right, rank = (square >> 3) + up
    cdef uint64_t found = 0
    while steps and 0 <= file < 8 and 0 <= rank < 8 and not found & occupied:
        found |= bit(8 * rank + file)
        file, rank, steps = file + right, rank + up, steps - 1
    return found


cdef uint64_t both_ways(int square, int right, int up, uint64_t occupied=0) noexcept:
    return ray(square, right, up, occupied) | ray(square, -right, -up, occupied)


cdef void fill_square(int square) noexcept:
    cdef int right, up, steps, other
    for right in range(-2, 3):
        for up in range(-2, 3):
            if abs(right * up) == 2:
                TABLES.knight_attacks[square] |= ray(square, right, up, 0, 1)
            elif max(abs(right), abs(up)) == 1:
                TABLES.king_attacks[square] |= ray(square, right, up, 0, 1)
                steps = 0
                while ray(square, right, up, 0, steps) != ray(square, right, up):
                    other = square + (steps + 1) * (8 * up + right)
                    TABLES.between[square][other] = ray(square, right, up, 0, steps)
                    TABLES.line[square][other] = both_ways(square, right, up) | bit(square)
                    steps += 1
    TABLES.pawn_attacks[WHITE][square] = beside(ahead(bit(square), WHITE))
    TABLES.pawn_attacks[BLACK][square] = beside(ahead(bit(square), BLACK))
    TABLES.diagonal[square] = both_ways(square, 1, 1)
    TABLES.antidiagonal[square] = both_ways(square, 1, -1)
    TABLES.cross[square] = both_ways(square, 1, 0) | both_ways(square, 0, 1)
    TABLES.rights_kept[square] = 15


cdef void fill_lines() noexcept:
    cdef int place, rank
    cdef uint64_t inner, column
    for inner in range(64):
        column = 0
        for rank in range(1, 7):
            column |= ((inner >> (rank - 1)) & 1) << (8 * rank)
        for place in range(8):
            TABLES.along_rank[place][inner] = both_ways(place, 1, 0, inner << 1) * FILE_A
            TABLES.along_file[place][(column * FILE_GATHERER) >> 58] = (
                both_ways(8 * place, 0, 1, column)
            )


cdef void fill_worth(int seat, int square) noexcept:
    """The piece-square values, in hundredths of a pawn. They are plain rules, and not tuned."""
    cdef int file = square & 7, rank = (square >> 3) ^ (7 * seat), kind
    cdef int inward = min(file, 7 - file)
    cdef int central = inward + min(rank, 7 - rank) - 3  # -3 in a corner, 3 in the centre
    cdef int advance = max(rank - 1, 0)
    cdef int[KINDS] placement
    placement[PAWN] = 2 * advance * advance + 3 * inward * min(advance, 2)
    placement[KNIGHT] = 10 * central
    placement[BISHOP] = 15 + 5 * central - 10 * (rank == 0)
    placement[ROOK] = 3 * inward + 20 * (rank == 6)
    placement[QUEEN] = 2 * central
    for kind in range(KING):
        TABLES.worth[seat][kind][square] = TABLES.material[kind] + placement[kind]
    TABLES.king_worth[seat][False][square] = 10 * central
    TABLES.king_worth[seat][True][square] = 25 * (file <= 2 or file >= 6) - 20 * min(rank, 4)


cdef void fill() noexcept:
    cdef int square, seat
    TABLES.material[:] = [100, 300, 300, 500, 900, 10_000]
    fill_lines()
    for square in range(64):
        fill_square(square)
        fill_worth(WHITE, square)
        fill_worth(BLACK, square)
    for seat in range(2):
        TABLES.rights_kept[56 * seat] ^= LONG_CASTLING << 2 * seat
        TABLES.rights_kept[56 * seat + 4] ^= (SHORT_CASTLING | LONG_CASTLING) << 2 * seat
        TABLES.rights_kept[56 * seat + 7] ^= SHORT_CASTLING << 2 * seat


fill()
