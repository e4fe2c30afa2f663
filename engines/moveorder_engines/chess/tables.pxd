"""The geometry of the board. Square 0 is a1, 1 is b1 and 63 is h8; seat 0 is White."""

from libc.stdint cimport int16_t, uint8_t, uint64_t


cdef enum:
    PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS

cdef enum:
    WHITE, BLACK

# Castling rights. Black's are White's, shifted by two.
cdef enum:
    SHORT_CASTLING = 1
    LONG_CASTLING = 2


cdef extern from *:
    const uint64_t EVERYWHERE "0xFFFFFFFFFFFFFFFFULL"
    const uint64_t FILE_A "0x0101010101010101ULL"
    const uint64_t FILE_B "0x0202020202020202ULL"
    const uint64_t FILE_H "0x8080808080808080ULL"
    const uint64_t RANK_1 "0xFFULL"
    const uint64_t END_RANKS "0xFF000000000000FFULL"
    const uint64_t DARK_SQUARES "0xAA55AA55AA55AA55ULL"
    # Multiplying by this carries a2..a7 to the top six bits.
    const uint64_t FILE_GATHERER "0x0004081020408000ULL"


cdef struct Tables:
    uint64_t pawn_attacks[2][64]
    uint64_t knight_attacks[64]
    uint64_t king_attacks[64]
    uint64_t diagonal[64]  # through a square, without it
    uint64_t antidiagonal[64]
    uint64_t cross[64]  # its rank and file
    # A slider's attacks, by its place on a line and the line's six inner squares. The first is
    # repeated on every rank, and the second lies on the a-file.
    uint64_t along_rank[8][64]
    uint64_t along_file[8][64]
    uint64_t between[64][64]
    uint64_t line[64][64]  # from edge to edge
    uint8_t rights_kept[64]  # by a move from or to a square

    int material[KINDS]  # in exchanges, where a bishop equals a knight
    int16_t worth[2][KINDS][64]  # material and placement; nothing for a king
    int16_t king_worth[2][2][64]  # by seat, and by whether the enemy has a queen


cdef Tables TABLES


cdef inline uint64_t along_diagonal(int square, uint64_t line, uint64_t occupied) noexcept nogil:
    return TABLES.along_rank[square & 7][((occupied & line) * FILE_B) >> 58] & line


cdef inline uint64_t bishop_attacks(int square, uint64_t occupied) noexcept nogil:
    return (
        along_diagonal(square, TABLES.diagonal[square], occupied)
        | along_diagonal(square, TABLES.antidiagonal[square], occupied)
    )


cdef inline uint64_t rook_attacks(int square, uint64_t occupied) noexcept nogil:
    cdef int file = square & 7, row = square & 56
    return (
        TABLES.along_rank[file][(occupied >> (row + 1)) & 63] & (RANK_1 << row)
        | TABLES.along_file[square >> 3][(((occupied >> file) & FILE_A) * FILE_GATHERER) >> 58]
        << file
    )


cdef inline uint64_t piece_attacks(int kind, int square, uint64_t occupied) noexcept nogil:
    """Of any piece but a pawn."""
    if kind == KNIGHT:
        return TABLES.knight_attacks[square]
    if kind == BISHOP:
        return bishop_attacks(square, occupied)
    if kind == ROOK:
        return rook_attacks(square, occupied)
    if kind == QUEEN:
        return bishop_attacks(square, occupied) | rook_attacks(square, occupied)
    return TABLES.king_attacks[square]


cdef inline uint64_t ahead(uint64_t squares, int seat) noexcept nogil:
    return squares >> 8 if seat else squares << 8


cdef inline uint64_t leftward(uint64_t squares) noexcept nogil:
    return (squares & ~FILE_A) >> 1


cdef inline uint64_t rightward(uint64_t squares) noexcept nogil:
    return (squares & ~FILE_H) << 1


cdef inline uint64_t beside(uint64_t squares) noexcept nogil:
    return leftward(squares) | rightward(squares)


cdef inline uint64_t rank_of_seat(int rank, int seat) noexcept nogil:
    """Counted from 0 at the seat's own side."""
    return RANK_1 << ((8 * rank) ^ (56 * seat))
