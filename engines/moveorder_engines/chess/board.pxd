"""A chess position, and what a move does to it."""

from libc.stdint cimport int16_t, uint16_t, uint32_t, uint64_t

from moveorder_engines.bits cimport bit, lowest_bit, rarely
from moveorder_engines.chess.tables cimport (
    BISHOP, BLACK, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK, TABLES, WHITE, bishop_attacks,
    rook_attacks,
)
from moveorder_engines.core cimport Move, State, seat_bits, seat_of
from moveorder_engines.game cimport Game


cdef enum:
    # An action is origin << 9 | destination << 3 | promotion, which is 0 or KING less the new kind.
    ACTION_BITS = 15
    MOST_PIECES = 16  # of one seat; a position with more is refused
    # No piece has more moves than a queen's 27. A king has 8, or 5 and two castlings.
    MOST_MOVES = (MOST_PIECES - 1) * 27 + 8
    HIGHEST_COUNT = 999999  # the move counters stop here


cdef struct Board:
    State head
    uint64_t seats[2]
    uint64_t kinds[KINDS]
    int16_t worth[2]  # the sum of TABLES.worth over each seat's pieces
    uint16_t castling  # only rights whose king and rook are at home
    uint16_t passant  # the square of a legal capture en passant, or 0
    uint32_t clock  # plies since a capture or a pawn's move
    uint32_t round


cdef inline int require_chess(Game game) except -1:
    """The game is compiled twice, so its class cannot be named here."""
    if getattr(game, "board_layout", None) != "chess" or game.state_size != sizeof(Board):
        raise ValueError("it works on chess only")
    return 0


cdef inline Move move_of(int seat, int origin, int destination) noexcept nogil:
    return seat_bits(seat, ACTION_BITS) | origin << 9 | destination << 3


cdef inline int origin_of(Move move) noexcept nogil:
    return (move >> 9) & 63


cdef inline int destination_of(Move move) noexcept nogil:
    return (move >> 3) & 63


cdef inline bint promotes(Move move) noexcept nogil:
    return move & 7 != 0


cdef inline int promotion_of(Move move) noexcept nogil:
    return KING - <int>(move & 7)


cdef inline uint64_t occupied_of(const Board* board) noexcept nogil:
    return board.seats[WHITE] | board.seats[BLACK]


cdef inline uint64_t diagonal_sliders(const Board* board) noexcept nogil:
    return board.kinds[BISHOP] | board.kinds[QUEEN]


cdef inline uint64_t straight_sliders(const Board* board) noexcept nogil:
    return board.kinds[ROOK] | board.kinds[QUEEN]


cdef inline int king_of(const Board* board, int seat) noexcept nogil:
    return lowest_bit(board.kinds[KING] & board.seats[seat])


cdef inline int kind_at(const Board* board, int square) noexcept nogil:
    """PAWN for an empty square."""
    cdef const uint64_t* kinds = &board.kinds[0]
    return (
        ((kinds[KNIGHT] | kinds[ROOK] | kinds[KING]) >> square) & 1
        | (((kinds[BISHOP] | kinds[ROOK]) >> square) & 1) << 1
        | (((kinds[QUEEN] | kinds[KING]) >> square) & 1) << 2
    )


cdef inline uint64_t attackers_of(const Board* board, int square, uint64_t occupied) noexcept nogil:
    """Of both seats, if only the squares of `occupied` held their pieces."""
    return occupied & (
        board.kinds[PAWN] & (
            TABLES.pawn_attacks[WHITE][square] & board.seats[BLACK]
            | TABLES.pawn_attacks[BLACK][square] & board.seats[WHITE]
        )
        | TABLES.knight_attacks[square] & board.kinds[KNIGHT]
        | TABLES.king_attacks[square] & board.kinds[KING]
        | bishop_attacks(square, occupied) & diagonal_sliders(board)
        | rook_attacks(square, occupied) & straight_sliders(board)
    )


cdef inline uint64_t checkers_of(const Board* board, int seat) noexcept nogil:
    return attackers_of(board, king_of(board, seat), occupied_of(board)) & board.seats[1 - seat]


cdef inline uint64_t passant_takers(const Board* board, int seat) noexcept nogil:
    """The seat's pawns that can legally capture en passant."""
    cdef int square = board.passant
    if square >> 3 != 5 - 3 * seat:
        return 0
    cdef uint64_t pawns = (
        TABLES.pawn_attacks[1 - seat][square] & board.kinds[PAWN] & board.seats[seat]
    )
    cdef uint64_t takers = 0, pawn, occupied
    while pawns:
        pawn = pawns & -pawns
        occupied = occupied_of(board) ^ pawn ^ bit(square) ^ bit(square ^ 8)
        if not attackers_of(board, king_of(board, seat), occupied) & board.seats[1 - seat]:
            takers |= pawn
        pawns ^= pawn
    return takers


cdef inline bint takes_en_passant(const Board* board, Move move) noexcept nogil:
    return (
        rarely(board.passant) and destination_of(move) == board.passant
        and TABLES.pawn_attacks[1 - seat_of(move)][board.passant] & board.kinds[PAWN]
        & bit(origin_of(move)) != 0
    )


cdef inline bint captures(const Board* board, Move move) noexcept nogil:
    return (occupied_of(board) >> destination_of(move)) & 1 or takes_en_passant(board, move)


cdef inline void put_piece(Board* board, int seat, int kind, int square) noexcept nogil:
    board.seats[seat] ^= bit(square)
    board.kinds[kind] ^= bit(square)
    board.worth[seat] += TABLES.worth[seat][kind][square]


cdef inline void take_piece(Board* board, int seat, int kind, int square) noexcept nogil:
    board.seats[seat] ^= bit(square)
    board.kinds[kind] ^= bit(square)
    board.worth[seat] -= TABLES.worth[seat][kind][square]


cdef inline void offer_en_passant(Board* board, int seat, int square) noexcept nogil:
    """A chance that cannot be taken is not kept, so that equal positions have equal bytes."""
    board.passant = square
    if not passant_takers(board, seat):
        board.passant = 0


cdef inline void play_move(const Board* board, Move move, Board* child) noexcept nogil:
    cdef int seat = seat_of(move), origin = origin_of(move), destination = destination_of(move)
    cdef int kind = kind_at(board, origin)
    child[0] = board[0]
    child.castling &= TABLES.rights_kept[origin] & TABLES.rights_kept[destination]
    child.passant = 0
    child.clock = 0 if kind == PAWN else board.clock + (board.clock < HIGHEST_COUNT)
    child.round += seat & (board.round < HIGHEST_COUNT)
    if board.seats[1 - seat] & bit(destination):
        take_piece(child, 1 - seat, kind_at(board, destination), destination)
        child.clock = 0
    take_piece(child, seat, kind, origin)
    put_piece(child, seat, promotion_of(move) if promotes(move) else kind, destination)
    if takes_en_passant(board, move):
        take_piece(child, 1 - seat, PAWN, destination ^ 8)
    elif (kind == PAWN) & (origin ^ destination == 16):
        offer_en_passant(child, 1 - seat, destination ^ 8)
    elif rarely((kind == KING) & (abs(destination - origin) == 2)):
        take_piece(child, seat, ROOK, origin + 3 if destination > origin else origin - 4)
        put_piece(child, seat, ROOK, (origin + destination) >> 1)


cdef inline const int16_t* king_worths(const Board* board, int seat) noexcept nogil:
    return TABLES.king_worth[seat][board.kinds[QUEEN] & board.seats[1 - seat] != 0]


cdef inline int strength_of(const Board* board, int seat) noexcept nogil:
    return board.worth[seat] + king_worths(board, seat)[king_of(board, seat)]
