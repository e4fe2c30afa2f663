"""What a capture or a promotion is worth, judged without making it."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport bit
from moveorder_engines.chess.board cimport (
    MOST_PIECES, Board, attackers_of, captures, destination_of, kind_at, occupied_of, origin_of,
    promotes, promotion_of, takes_en_passant,
)
from moveorder_engines.chess.tables cimport KINDS, KING, PAWN, TABLES
from moveorder_engines.core cimport Move, seat_of


cdef inline int material_won(const Board* board, Move move) noexcept nogil:
    cdef int won = TABLES.material[kind_at(board, destination_of(move))] * captures(board, move)
    if promotes(move):
        won += TABLES.material[promotion_of(move)] - TABLES.material[PAWN]
    return won


cdef inline int victim_then_attacker(const Board* board, Move move) noexcept nogil:
    """0 for a quiet move; else higher for more material won, then for a cheaper mover."""
    cdef int won = material_won(board, move)
    return won + KINDS - kind_at(board, origin_of(move)) if won else 0


cdef inline int exchange_value(const Board* board, Move move) noexcept nogil:
    """The mover's gain if each side retakes with its cheapest piece for as long as that pays.

    Pieces behind others join in. Pins, and promotions by the later captures, are ignored.
    """
    cdef int gains[2 * MOST_PIECES]
    cdef int square = destination_of(move), seat = seat_of(move), taken = 0
    cdef int standing = promotion_of(move) if promotes(move) else kind_at(board, origin_of(move))
    cdef uint64_t occupied = occupied_of(board) ^ bit(origin_of(move)), takers
    if takes_en_passant(board, move):
        occupied ^= bit(square ^ 8)
    gains[0] = material_won(board, move)
    while True:
        seat = 1 - seat
        takers = attackers_of(board, square, occupied) & board.seats[seat]
        if not takers:
            break
        taken += 1
        gains[taken] = TABLES.material[standing] - gains[taken - 1]
        if standing == KING:  # so the king could not have gone there
            break
        standing = PAWN
        while not takers & board.kinds[standing]:
            standing += 1
        takers &= board.kinds[standing]
        occupied ^= takers & -takers
    while taken:
        gains[taken - 1] = min(gains[taken - 1], -gains[taken])
        taken -= 1
    return gains[0]
