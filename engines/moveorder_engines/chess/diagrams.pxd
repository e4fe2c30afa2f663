"""Jerz's constraint maps, and the squares that a piece can influence within three moves.

All other pieces stand still. A friend in the way costs a move, and an enemy its capture. Pins,
castling and en passant are ignored.
"""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport Lanes, bit, four, lane, lowest_bit, spread
from moveorder_engines.chess.board cimport Board, occupied_of
from moveorder_engines.chess.tables cimport (
    BISHOP, FILE_A, FILE_H, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK, TABLES, ahead, beside,
    leftward, piece_attacks, rank_of_seat, rightward,
)


cdef enum:
    HORIZON = 3

# Where a path may stop. OPEN: not where a cheaper enemy attacks. SAFE: nor where any enemy
# attacks and no other piece defends.
cdef enum:
    SAFE, OPEN, TIERS


cdef struct Constraints:
    uint64_t of_piece[64]  # what the piece on a square attacks
    uint64_t up_to[2][KINDS]  # what a seat attacks with pieces of this kind or an earlier one
    uint64_t twice[2]


# Each set holds all that is reached within 1, 2 or 3 moves.
cdef struct Diagram:
    uint64_t closed[TIERS]  # where paths may not stop
    uint64_t aims[TIERS][HORIZON]  # what the piece attacks on the way, closed squares included
    uint64_t steps[TIERS][HORIZON]  # where a pawn advances to; not set for other pieces


# Two directions, each twice: the lanes trace both tiers at once. For Kogge-Stone fills.
cdef struct Rays:
    Lanes shift
    Lanes on_board  # without the file that a shift wraps round to
    Lanes clear[3]  # the ends of 1, 2 and 4 empty squares in a row

cdef enum:
    DIAGONAL, STRAIGHT

cdef struct Ground:
    Rays up[2]
    Rays down[2]


cdef inline void find_constraints(const Board* board, Constraints* maps) noexcept nogil:
    cdef uint64_t occupied = occupied_of(board), once, twice, pieces, attacks
    cdef int seat, kind, square
    for seat in range(2):
        once = twice = 0
        for kind in range(KINDS):
            pieces = board.seats[seat] & board.kinds[kind]
            while pieces:
                square = lowest_bit(pieces)
                if kind == PAWN:
                    attacks = TABLES.pawn_attacks[seat][square]
                else:
                    attacks = piece_attacks(kind, square, occupied)
                maps.of_piece[square] = attacks
                twice |= once & attacks
                once |= attacks
                pieces &= pieces - 1
            maps.up_to[seat][kind] = once
        maps.twice[seat] = twice


cdef inline void close_squares(
    const Constraints* maps, int seat, int kind, int square, Diagram* diagram
) noexcept nogil:
    """A bishop is no dearer than a knight, and a king may stop on no attacked square."""
    cdef uint64_t defended = maps.twice[seat] | maps.up_to[seat][KING] & ~maps.of_piece[square]
    cdef int cheaper = PAWN if kind == BISHOP else KING if kind == KING else kind - 1
    diagram.closed[OPEN] = 0 if kind == PAWN else maps.up_to[1 - seat][cheaper]
    diagram.closed[SAFE] = diagram.closed[OPEN] | maps.up_to[1 - seat][KING] & ~defended


cdef inline Lanes shifted(Lanes squares, Lanes shift, bint up) noexcept nogil:
    if up:
        return squares << shift
    return squares >> shift


cdef inline void lay_rays(
    Rays* rays, bint up, uint64_t empty, int first, int second, uint64_t edge, uint64_t other_edge
) noexcept nogil:
    rays.shift = four(first, second, first, second)
    rays.on_board = four(~edge, ~other_edge, ~edge, ~other_edge)
    rays.clear[0] = rays.on_board & spread(empty)
    rays.clear[1] = rays.clear[0] & shifted(rays.clear[0], rays.shift, up)
    rays.clear[2] = rays.clear[1] & shifted(rays.clear[1], rays.shift << 1, up)


cdef inline void lay_ground(const Board* board, Ground* ground) noexcept nogil:
    cdef uint64_t empty = ~occupied_of(board)
    lay_rays(&ground.up[DIAGONAL], True, empty, 7, 9, FILE_H, FILE_A)
    lay_rays(&ground.down[DIAGONAL], False, empty, 7, 9, FILE_A, FILE_H)
    lay_rays(&ground.up[STRAIGHT], True, empty, 1, 8, FILE_A, 0)
    lay_rays(&ground.down[STRAIGHT], False, empty, 1, 8, FILE_H, 0)


cdef inline Lanes slide(Lanes starts, const Rays* rays, bint up) noexcept nogil:
    starts |= rays.clear[0] & shifted(starts, rays.shift, up)
    starts |= rays.clear[1] & shifted(starts, rays.shift << 1, up)
    starts |= rays.clear[2] & shifted(starts, rays.shift << 2, up)
    return rays.on_board & shifted(starts, rays.shift, up)


cdef inline uint64_t leaps(uint64_t knights) noexcept nogil:
    cdef uint64_t one = beside(knights)
    cdef uint64_t two = leftward(leftward(knights)) | rightward(rightward(knights))
    return one << 16 | one >> 16 | two << 8 | two >> 8


cdef inline uint64_t around(uint64_t kings) noexcept nogil:
    cdef uint64_t row = kings | beside(kings)
    return row | row << 8 | row >> 8


cdef inline uint64_t note_aims(
    const Board* board, int seat, uint64_t origin, Diagram* diagram, int tier, int done,
    uint64_t aims,
) noexcept nogil:
    """Keep the aims of the move after `done` others. Return where the piece may then stand."""
    cdef uint64_t stands = aims & ~(board.seats[seat] | board.kinds[KING])
    diagram.aims[tier][done] = aims & ~origin
    if done:  # the friends that it aimed at a move ago have stepped aside
        stands |= diagram.aims[tier][done - 1] & board.seats[seat]
    return origin | stands & ~diagram.closed[tier]


cdef inline void trace_slider(
    const Board* board, const Ground* ground, int seat, uint64_t origin, int first_axis,
    int last_axis, Diagram* diagram,
) noexcept nogil:
    cdef Lanes friends = spread(board.seats[seat]), starts = spread(origin), aims
    cdef Lanes[2] up, down
    cdef uint64_t safe, opened
    cdef int done, axis
    for axis in range(2):
        up[axis] = spread(0)
        down[axis] = spread(0)
    for done in range(HORIZON):
        aims = spread(0)
        for axis in range(first_axis, last_axis + 1):
            # A ray that ended at a friend a move ago now goes on, in its own direction.
            up[axis] = slide(starts | up[axis] & friends, &ground.up[axis], True)
            down[axis] = slide(starts | down[axis] & friends, &ground.down[axis], False)
            aims |= up[axis] | down[axis]
        safe = note_aims(board, seat, origin, diagram, SAFE, done, lane(aims, 0) | lane(aims, 1))
        opened = note_aims(board, seat, origin, diagram, OPEN, done, lane(aims, 2) | lane(aims, 3))
        starts = four(safe, safe, opened, opened)


cdef inline void trace_leaper(
    const Board* board, int seat, int kind, uint64_t origin, Diagram* diagram
) noexcept nogil:
    cdef uint64_t stands, aims
    cdef int tier, done
    for tier in range(TIERS):
        stands = origin
        for done in range(HORIZON):
            aims = leaps(stands) if kind == KNIGHT else around(stands)
            stands = note_aims(board, seat, origin, diagram, tier, done, aims)


cdef inline void trace_pawn(
    const Board* board, int seat, uint64_t origin, Diagram* diagram
) noexcept nogil:
    cdef uint64_t friends = board.seats[seat], empty = ~occupied_of(board)
    cdef uint64_t prey = board.seats[1 - seat] & ~board.kinds[KING]
    cdef uint64_t stands, aims, front, last_front, far, last_far, single, steps
    cdef int tier, done
    for tier in range(TIERS):
        stands, last_front, last_far = origin, 0, 0
        for done in range(HORIZON):
            front = ahead(stands, seat)
            aims = beside(front)
            single = front & empty | last_front & friends
            far = ahead(single & rank_of_seat(2, seat), seat)
            steps = single | far & empty | last_far & friends
            diagram.aims[tier][done] = aims
            diagram.steps[tier][done] = steps
            stands |= (steps | aims & prey) & ~diagram.closed[tier]
            last_front, last_far = front, far


cdef inline void trace(
    const Board* board, const Ground* ground, int seat, int kind, int square, Diagram* diagram
) noexcept nogil:
    """Fill a diagram whose `closed` is set. With nothing closed it is the influence diagram."""
    if kind == PAWN:
        trace_pawn(board, seat, bit(square), diagram)
    elif kind == BISHOP:
        trace_slider(board, ground, seat, bit(square), DIAGONAL, DIAGONAL, diagram)
    elif kind == ROOK:
        trace_slider(board, ground, seat, bit(square), STRAIGHT, STRAIGHT, diagram)
    elif kind == QUEEN:
        trace_slider(board, ground, seat, bit(square), DIAGONAL, STRAIGHT, diagram)
    else:
        trace_leaper(board, seat, kind, bit(square), diagram)
