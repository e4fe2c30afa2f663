"""What the pieces of one seat can do, found for all pieces at once.

A simple move is a step or a jump of one hop. Its way is the step's direction, or HOPS more.
"""

from libc.stdint cimport int8_t, uint64_t

from moveorder_engines.bits cimport count_bits, every
from moveorder_engines.games.checkers_board cimport SQUARES, Board, crowning_row


cdef enum:
    HOPS = 4
    WAYS = 8
    MOST_GAIN = 4  # of a simple move: it takes a king, and is crowned


cdef struct Options:
    uint64_t by_way[WAYS + 1]  # the pieces that can move so. The last is empty
    uint64_t movers
    uint64_t jumpers
    uint64_t chainers  # they have a jump of several hops, so their routes must be searched


cdef inline int offset_of(int way) noexcept nogil:
    return <int8_t>(0x0A08F8F60504FCFBULL >> 8 * way)  # -5, -4, 4, 5, and twice those


cdef inline uint64_t before(uint64_t squares, int way) noexcept nogil:
    """The squares from which this way leads to one of these."""
    return squares >> offset_of(way) if offset_of(way) > 0 else squares << -offset_of(way)


cdef inline void find_options(
    const Board* board, int seat, bint forced, Options* options
) noexcept nogil:
    cdef uint64_t own = board.pieces[seat], enemy = board.pieces[1 - seat]
    cdef uint64_t empty = SQUARES & ~(own | enemy), hops
    cdef uint64_t[2] going = [own & (board.kings | every(seat)), own & (board.kings | ~every(seat))]
    cdef uint64_t[2] hurdles = [0, 0]  # where a hop is open: downwards, and upwards
    cdef int way
    for way in range(HOPS):
        hops = before(enemy, way) & before(empty, HOPS + way)
        hurdles[way // 2] |= hops
        options.by_way[HOPS + way] = going[way // 2] & hops
    options.movers = options.jumpers = going[0] & hurdles[0] | going[1] & hurdles[1]
    options.chainers = (
        going[0] & hopping_to(options, hurdles[0]) | going[1] & hopping_to(options, hurdles[1])
    )
    if forced and options.jumpers:
        empty = 0
    for way in range(HOPS):
        options.by_way[way] = going[way // 2] & before(empty, way)
        options.movers |= options.by_way[way]
    options.by_way[WAYS] = 0


cdef inline uint64_t hopping_to(const Options* options, uint64_t landings) noexcept nogil:
    cdef uint64_t pieces = 0
    cdef int way
    for way in range(HOPS, WAYS):
        pieces |= options.by_way[way] & before(landings, way)
    return pieces


cdef inline int count_simple_moves(const Options* options, uint64_t pieces) noexcept nogil:
    """Those of chainers are left out."""
    cdef int count = 0, way
    for way in range(HOPS):  # a piece cannot both step and hop in one direction
        count += count_bits(
            (options.by_way[way] | options.by_way[HOPS + way]) & pieces & ~options.chainers
        )
    return count


cdef inline uint64_t crowned_after(const Board* board, int seat, int rows) noexcept nogil:
    cdef int shift = 9 * rows // 2
    return ~board.kings & (crowning_row(seat) << shift if seat else crowning_row(seat) >> shift)


cdef inline uint64_t find_gainers(
    const Board* board, const Options* options, int seat, int least, uint64_t* by_way
) noexcept nogil:
    """For each way, and for all, the chainers and the pieces whose move gains so much."""
    cdef uint64_t stepping = crowned_after(board, seat, 1) & every(least <= 1) | every(least <= 0)
    cdef uint64_t crowned = crowned_after(board, seat, 2), found = options.chainers
    cdef uint64_t over_men = crowned & every(least <= 3) | every(least <= 2)
    cdef uint64_t over_kings = crowned & every(least <= 4) | every(least <= 3)
    cdef int way
    for way in range(WAYS):
        by_way[way] = options.chainers | options.by_way[way] & (
            stepping if way < HOPS else over_men | over_kings & before(board.kings, way - HOPS)
        )
        found |= by_way[way]
    by_way[WAYS] = options.chainers
    return found


cdef inline void rank_by_gain(
    const Board* board, const Options* options, int seat, uint64_t* gainers
) noexcept nogil:
    """For each gain from 0 to one past the most, the pieces whose first step or hop gains that."""
    cdef uint64_t crowned = options.jumpers & crowned_after(board, seat, 2), regicides = 0
    cdef int way
    for way in range(HOPS):
        regicides |= options.by_way[HOPS + way] & before(board.kings, way)
    gainers[0] = options.movers
    gainers[1] = options.jumpers | options.movers & crowned_after(board, seat, 1)
    gainers[2], gainers[3], gainers[4] = options.jumpers, crowned | regicides, crowned & regicides
    gainers[5] = 0
