"""Legal moves, found from checks and pins without making any."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport bit, count_bits, lowest_bit, rarely
from moveorder_engines.chess.board cimport (
    Board, checkers_of, diagonal_sliders, king_of, kind_at, move_of, occupied_of, passant_takers,
    straight_sliders,
)
from moveorder_engines.chess.tables cimport (
    END_RANKS, KING, KNIGHT, LONG_CASTLING, PAWN, SHORT_CASTLING, TABLES, ahead, beside,
    bishop_attacks, leftward, piece_attacks, rank_of_seat, rightward, rook_attacks,
)
from moveorder_engines.core cimport Move


# What limits one seat's moves.
cdef struct Limits:
    int seat
    int king
    bint in_check
    uint64_t occupied
    uint64_t allowed  # where pieces other than the king may go
    uint64_t pinned
    uint64_t king_moves  # castling included
    uint64_t passant_takers


cdef inline uint64_t attacked_by(const Board* board, int seat, uint64_t occupied) noexcept nogil:
    cdef uint64_t own = board.seats[seat]
    cdef uint64_t found = (
        beside(ahead(own & board.kinds[PAWN], seat)) | TABLES.king_attacks[king_of(board, seat)]
    )
    cdef uint64_t pieces = own & board.kinds[KNIGHT]
    while pieces:
        found |= TABLES.knight_attacks[lowest_bit(pieces)]
        pieces &= pieces - 1
    pieces = own & diagonal_sliders(board)
    while pieces:
        found |= bishop_attacks(lowest_bit(pieces), occupied)
        pieces &= pieces - 1
    pieces = own & straight_sliders(board)
    while pieces:
        found |= rook_attacks(lowest_bit(pieces), occupied)
        pieces &= pieces - 1
    return found


cdef inline uint64_t castlings(
    const Board* board, int seat, uint64_t occupied, uint64_t attacked
) noexcept nogil:
    """Where the king may castle to. The masks are e1-g1, f1-g1, c1-e1 and b1-d1."""
    cdef int rights = board.castling >> 2 * seat, row = 56 * seat
    cdef uint64_t found = 0
    occupied, attacked = occupied >> row, attacked >> row
    if rights & SHORT_CASTLING and not (attacked & 0x70 | occupied & 0x60):
        found |= bit(row + 6)
    if rights & LONG_CASTLING and not (attacked & 0x1C | occupied & 0x0E):
        found |= bit(row + 2)
    return found


cdef inline uint64_t pinned_to(const Board* board, int seat, int king) noexcept nogil:
    cdef uint64_t snipers = board.seats[1 - seat] & (
        (TABLES.diagonal[king] | TABLES.antidiagonal[king]) & diagonal_sliders(board)
        | TABLES.cross[king] & straight_sliders(board)
    )
    cdef uint64_t pinned = 0, shield
    while snipers:
        shield = TABLES.between[king][lowest_bit(snipers)] & occupied_of(board)
        pinned |= 0 if shield & (shield - 1) else shield
        snipers &= snipers - 1
    return pinned & board.seats[seat]


cdef inline void find_limits(const Board* board, int seat, Limits* limits) noexcept nogil:
    cdef int king = king_of(board, seat)
    cdef uint64_t occupied = occupied_of(board), checkers
    cdef uint64_t attacked = attacked_by(board, 1 - seat, occupied ^ bit(king))
    limits.seat, limits.king, limits.occupied = seat, king, occupied
    # A seat that moves out of turn may find the enemy king in check, but never takes it.
    limits.allowed = ~(board.seats[seat] | board.kinds[KING])
    limits.pinned = pinned_to(board, seat, king)
    limits.king_moves = (
        TABLES.king_attacks[king] & limits.allowed & ~attacked
        | castlings(board, seat, occupied, attacked)
    )
    limits.passant_takers = passant_takers(board, seat) if rarely(board.passant) else 0
    limits.in_check = (attacked >> king) & 1
    if rarely(limits.in_check):
        checkers = checkers_of(board, seat)
        if checkers & (checkers - 1):
            limits.allowed = 0
        else:
            limits.allowed &= checkers | TABLES.between[king][lowest_bit(checkers)]


cdef inline uint64_t pushes_of(uint64_t pawns, int seat, uint64_t occupied) noexcept nogil:
    cdef uint64_t once = ahead(pawns, seat) & ~occupied
    return once | ahead(once & rank_of_seat(2, seat), seat) & ~occupied


cdef inline uint64_t destinations(
    const Board* board, const Limits* limits, int origin
) noexcept nogil:
    """Of one of the seat's pieces."""
    cdef int seat = limits.seat, kind = kind_at(board, origin)
    cdef uint64_t found
    if kind == PAWN:
        found = (
            pushes_of(bit(origin), seat, limits.occupied)
            | TABLES.pawn_attacks[seat][origin] & limits.occupied
        )
    elif kind == KING:
        return limits.king_moves
    else:
        found = piece_attacks(kind, origin, limits.occupied)
    if rarely(limits.pinned & bit(origin)):
        found &= TABLES.line[limits.king][origin]
    return found & limits.allowed | ((limits.passant_takers >> origin) & 1) << board.passant


cdef inline uint64_t promoting_pawns(const Board* board, int seat) noexcept nogil:
    return board.kinds[PAWN] & board.seats[seat] & rank_of_seat(6, seat)


cdef inline int write_moves(
    const Board* board, const Limits* limits, uint64_t pieces, uint64_t targets, Move* moves
) noexcept nogil:
    """The moves of `pieces` to `targets` and all their promotions, in natural order."""
    cdef uint64_t promoting = promoting_pawns(board, limits.seat), found
    cdef int count = 0, origin, promotion
    cdef Move start
    while pieces:
        origin = lowest_bit(pieces)
        start = move_of(limits.seat, origin, 0)
        found = destinations(board, limits, origin)
        if rarely(promoting & bit(origin)):
            while found:
                for promotion in range(1, 5):
                    moves[count] = start | lowest_bit(found) << 3 | promotion
                    count += 1
                found &= found - 1
        found &= targets
        while found:
            moves[count] = start | lowest_bit(found) << 3
            count += 1
            found &= found - 1
        pieces &= pieces - 1
    return count


cdef inline int count_legal(const Board* board, const Limits* limits) noexcept nogil:
    cdef int seat = limits.seat, origin
    cdef uint64_t allowed = limits.allowed, occupied = limits.occupied, found
    cdef uint64_t special = limits.pinned | limits.passant_takers | promoting_pawns(board, seat)
    cdef uint64_t ordinary = board.seats[seat] & ~special
    cdef uint64_t pieces = ordinary & board.kinds[PAWN]
    cdef int count = (
        count_bits(limits.king_moves)
        + count_bits(pushes_of(pieces, seat, occupied) & allowed)
        + count_bits(leftward(ahead(pieces, seat)) & occupied & allowed)
        + count_bits(rightward(ahead(pieces, seat)) & occupied & allowed)
    )
    pieces = ordinary & board.kinds[KNIGHT]
    while pieces:
        count += count_bits(TABLES.knight_attacks[lowest_bit(pieces)] & allowed)
        pieces &= pieces - 1
    pieces = ordinary & diagonal_sliders(board)
    while pieces:
        count += count_bits(bishop_attacks(lowest_bit(pieces), occupied) & allowed)
        pieces &= pieces - 1
    pieces = ordinary & straight_sliders(board)
    while pieces:
        count += count_bits(rook_attacks(lowest_bit(pieces), occupied) & allowed)
        pieces &= pieces - 1
    while rarely(special):
        origin = lowest_bit(special)
        found = destinations(board, limits, origin)
        count += count_bits(found)
        if board.kinds[PAWN] & bit(origin):
            count += 3 * count_bits(found & END_RANKS)
        special &= special - 1
    return count
