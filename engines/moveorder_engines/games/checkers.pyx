"""English draughts, with forced jumps or without.

An action is origin << 6 | destination, as bits. A jump's detail is its route: a 1, then two
bits for the direction of each hop, the first hop highest.
"""

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from moveorder_engines.bits cimport bit, count_bits, every, lowest_bit, rarely
from moveorder_engines.core cimport (
    NO_MOVE, NOBODY, WIN, Move, Node, State, detail_of, seat_bits, seat_of,
)
from moveorder_engines.game cimport (
    AT_EASE, CRAMPED, DECLINED, OBLIGED, Game, Leaves, Stance, Survey, Tactics, Tally, add_if_legal,
    add_leaf, change, end_tally, start_tally,
)
from moveorder_engines.games.checkers_board cimport (
    SQUARES, Board, bit_of_square, crowning_row, square_of_bit,
)
from moveorder_engines.games.checkers_options cimport (
    HOPS, MOST_GAIN, WAYS, Options, count_simple_moves, find_gainers, find_options, offset_of,
    rank_by_gain,
)

from moveorder_engines.games import checkers_fen, features


cdef enum:
    ACTION_BITS = 12
    # A piece can only ever jump nine squares. Trying every origin with every subset of them
    # gives at most this many routes; a test repeats the count.
    MAX_ROUTES = 16
    IDENTITIES = 2 << ACTION_BITS
    FEW_PIECES = 4  # a seat with no more is often in zugzwang

cdef int[4] STEP = [-5, -4, 4, 5]  # the directions, in ascending order of destination
cdef uint8_t WAY_OF[IDENTITIES]  # by the first seat's identities; WAYS for all but simple moves


cdef void fill_ways() noexcept nogil:
    cdef int origin, way
    memset(WAY_OF, WAYS, sizeof(WAY_OF))
    for origin in range(64):
        for way in range(WAYS):
            WAY_OF[origin << 6 | (origin + offset_of(way)) & 63] = way


fill_ways()


cdef inline int origin_of(Move move) noexcept nogil:
    return (move >> 6) & 63


cdef int add_routes(
    Move start, uint32_t route, int at, int first, int last, uint64_t enemy, uint64_t empty,
    Move* moves,
) noexcept nogil:
    """Every way to finish a jump from `at`. A man stops when crowned: no hop lies ahead."""
    cdef int count = 0, direction, over, landing
    for direction in range(first, last):
        over = at + STEP[direction]
        landing = over + STEP[direction]
        if landing >= 0 and (enemy >> over) & (empty >> landing) & 1:
            count += add_routes(
                start, route << 2 | direction, landing, first, last, enemy ^ bit(over), empty,
                moves + count,
            )
    if count:
        return count
    moves[0] = start | at | <Move>route << 32
    return 1


cdef int add_jumps(const Board* board, int seat, int origin, Move* moves) noexcept nogil:
    cdef bint king = (board.kings >> origin) & 1
    return add_routes(
        seat_bits(seat, ACTION_BITS) | origin << 6, 1, origin,
        0 if king or seat else 2, 4 if king or not seat else 2, board.pieces[1 - seat],
        SQUARES & ~(board.pieces[0] | board.pieces[1]) | bit(origin), moves,
    )


cdef void sort_by_destination(Move* moves, int count) noexcept nogil:
    cdef int index, place
    cdef Move move
    for index in range(1, count):
        move = moves[index]
        place = index
        while place and (moves[place - 1] & 63) > (move & 63):
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = move


cdef inline Move simple_move(int seat, int origin, int way) noexcept nogil:
    cdef Move route = way & -(way >= HOPS)
    return seat_bits(seat, ACTION_BITS) + 65 * origin + offset_of(way) + (route << 32)


cdef inline int add_ways(
    const Options* options, int seat, int origin, int first, int last, Move* moves
) noexcept nogil:
    cdef int count = 0, way
    for way in range(first, last):
        moves[count] = simple_move(seat, origin, way)
        count += (options.by_way[way] >> origin) & 1
    return count


cdef inline int add_piece_moves(
    const Board* board, const Options* options, int seat, int origin, Move* moves
) noexcept nogil:
    cdef int count
    if not (options.jumpers >> origin) & 1:
        return add_ways(options, seat, origin, 0, HOPS, moves)
    if rarely((options.chainers >> origin) & 1):
        count = add_ways(options, seat, origin, 0, HOPS, moves)
        count += add_jumps(board, seat, origin, moves + count)
        sort_by_destination(moves, count)
        return count
    count = add_ways(options, seat, origin, HOPS, HOPS + 2, moves)
    count += add_ways(options, seat, origin, 0, HOPS, moves + count)
    return count + add_ways(options, seat, origin, HOPS + 2, WAYS, moves + count)


cdef inline uint64_t jumped(Move move) noexcept nogil:
    cdef uint32_t route = detail_of(move)
    cdef int at = move & 63
    cdef uint64_t taken = 0
    if not rarely(route > 7):
        return <uint64_t>(route != 0) << ((origin_of(move) + at) >> 1)
    while route > 1:
        taken |= bit(at - STEP[route & 3])
        at -= 2 * STEP[route & 3]
        route >>= 2
    return taken


cdef inline int strength(const Board* board, uint64_t pieces) noexcept nogil:
    return 2 * count_bits(pieces) + count_bits(pieces & board.kings)


cdef inline int lead_of(const Board* board, int seat) noexcept nogil:
    return strength(board, board.pieces[seat]) - strength(board, board.pieces[1 - seat])


cdef inline int gain(const Board* board, int seat, Move move) noexcept nogil:
    cdef int crowned = (crowning_row(seat) >> (move & 63)) & (~board.kings >> origin_of(move)) & 1
    return crowned + strength(board, jumped(move))


# What the pieces of one seat could do, by direction: those that go down, and those that go up.
cdef struct Army:
    uint64_t falling, rising


cdef inline Army army_of(uint64_t pieces, uint64_t kings, int seat) noexcept nogil:
    return Army(pieces if seat else pieces & kings, pieces & kings if seat else pieces)


cdef inline uint64_t within_jump(Army army, uint64_t empty) noexcept nogil:
    """The squares that an army could jump over."""
    return (
        (army.falling >> 5) & (empty << 5) | (army.falling >> 4) & (empty << 4)
        | (army.rising << 5) & (empty >> 5) | (army.rising << 4) & (empty >> 4)
    )


cdef inline bint offers_jump(const Board* board, int seat, Move move) noexcept nogil:
    cdef uint64_t own = board.pieces[seat] & ~bit(origin_of(move)) | bit(move & 63)
    cdef uint64_t enemy = board.pieces[1 - seat] ^ jumped(move)
    return within_jump(army_of(enemy, board.kings, 1 - seat), SQUARES & ~(own | enemy)) & own != 0


cdef inline int steps_onto(Army army, int square) noexcept nogil:
    return count_bits(army.falling & 0x30ULL << square | army.rising & (3ULL << square) >> 5)


cdef inline int steps_from(Army army, uint64_t empty) noexcept nogil:
    """Of an army of one piece."""
    return count_bits(
        empty & (army.falling >> 5 | army.falling >> 4 | army.rising << 4 | army.rising << 5)
    )


cdef inline void describe(
    const Board* board, int seat, Move move, uint64_t wanted, int16_t* row
) noexcept nogil:
    cdef int origin = origin_of(move), target = move & 63
    cdef int king = (board.kings >> origin) & 1, rank = (square_of_bit(target) - 1) >> 2
    cdef uint64_t taken = jumped(move), others = board.pieces[seat] ^ bit(origin)
    cdef uint64_t empty = SQUARES & ~(board.pieces[0] | board.pieces[1])
    cdef uint64_t vacant = (empty | taken | bit(origin)) & ~bit(target)
    cdef uint64_t crown = bit(target) if king else bit(target) & crowning_row(seat)
    cdef Army enemy = army_of(board.pieces[1 - seat] ^ taken, board.kings, 1 - seat)
    cdef Army own = army_of(others, board.kings, seat), mover = army_of(bit(target), crown, seat)
    cdef uint64_t in_danger = within_jump(enemy, vacant)
    row[0], row[1] = square_of_bit(origin) - 1, square_of_bit(target) - 1
    row[2], row[3] = (crown != 0) - king, strength(board, taken)
    row[4], row[5], row[6] = king, count_bits(taken), 7 - rank if seat else rank
    if not wanted >> 7:  # the compiler then skips the armies too
        return
    row[7] = (in_danger >> target) & 1
    row[8] = count_bits(in_danger & others)
    row[9] = count_bits(within_jump(mover, vacant) & (enemy.falling | enemy.rising))
    row[10] = steps_onto(enemy, target) - steps_onto(enemy, origin)
    row[11] = (
        steps_onto(own, origin) - steps_onto(own, target) + steps_from(mover, vacant)
        - steps_from(army_of(bit(origin), board.kings, seat), empty)
    )


cdef class Checkers(Game):
    cdef bint forced

    move_pattern = r"[0-9]{1,2}([-x][0-9]{1,2})+"
    piece_letters = ("bw", "BW")
    piece_glyphs = {"B": "crown", "W": "crown"}
    piece_worth = 2
    move_features = {
        **features.ends(32),
        **features.gain(0, 1),
        **features.losses(2, 0, 27),
        "piece": (0, 1, "0 for a man, 1 for a king"),
        "captured": (0, 9, "the pieces that it jumps"),
        "progress": (0, 7, "the target's row, from the mover's side"),
        "exposed": (0, 1, "1 if the piece can be jumped where it lands"),
        "hanging": (0, 18, "the mover's other pieces that can then be jumped"),
        "threats": (0, 4, "the pieces that it can jump from there"),
        "blocks": (-4, 4, "the enemy's steps onto the target, less those onto the origin"),
        "frees": (-8, 8, "the steps that the mover gains at the origin and the target"),
    }
    position_features = {**features.lead(96), "pieces": (0, 32, "the pieces of both seats")}

    def __init__(self, bint forced):
        self.forced = forced
        self.players = 2
        self.action_bits = ACTION_BITS
        self.max_moves = checkers_fen.MAX_PIECES * (MAX_ROUTES + 4)
        self.state_size = sizeof(Board)
        self.scores_leaves = self.has_forcing_moves = True

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Options options
        find_options(board, seat, self.forced, &options)
        cdef uint64_t origins = options.movers
        cdef int count = 0
        while origins:
            count += add_piece_moves(board, &options, seat, lowest_bit(origins), moves + count)
            origins &= origins - 1
        return count

    cdef int count_moves(self, const State* state, int seat, Move* scratch) noexcept nogil:
        cdef Options options
        find_options(<const Board*>state, seat, self.forced, &options)
        if options.chainers:
            return self.generate(state, seat, scratch)
        return count_simple_moves(&options, SQUARES)

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Board* result = <Board*>child
        cdef int seat = seat_of(move)
        cdef uint64_t origin = bit(origin_of(move)), target = bit(move & 63), taken = jumped(move)
        cdef uint64_t king = ((board.kings >> origin_of(move)) & 1) << (move & 63)
        result.head.winner = NOBODY
        result.pieces[seat] = board.pieces[seat] & ~origin | target
        result.pieces[1 - seat] = board.pieces[1 - seat] & ~taken
        result.kings = board.kings & ~(origin | taken) | king | target & crowning_row(seat)

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        cdef const Board* board = <const Board*>state
        strengths[0] = strength(board, board.pieces[0])
        strengths[1] = strength(board, board.pieces[1])

    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil:
        return ply - WIN

    cdef Stance stance_of(self, const State* state, int seat) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Options options
        find_options(board, seat, self.forced, &options)
        if self.forced and options.jumpers or not options.movers:
            return OBLIGED
        return AT_EASE if count_bits(board.pieces[seat]) > FEW_PIECES else CRAMPED

    cdef Tactics tactics_of(self, const State* state, Move move) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int seat = seat_of(move), won = gain(board, seat, move)
        return Tactics(won, won, self.forced and offers_jump(board, seat, move))

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        self.write_some_features(state, moves, count, every(True), rows)

    cdef void write_some_features(
        self, const State* state, const Move* moves, int count, uint64_t wanted, int16_t* rows
    ) noexcept nogil:
        cdef Board board = (<const Board*>state)[0]  # a copy, which no write to `rows` can change
        cdef int index
        for index in range(count):  # each seat gets code of its own
            if seat_of(moves[index]):
                describe(&board, 1, moves[index], wanted, rows + 12 * index)
            else:
                describe(&board, 0, moves[index], wanted, rows + 12 * index)

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        values[0], values[1] = lead_of(board, seat), count_bits(board.pieces[0] | board.pieces[1])

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int cell, at
        for cell in range(32):
            at = bit_of_square(cell + 1)
            cells[cell] = (
                (board.pieces[0] >> at & 1) + 2 * (board.pieces[1] >> at & 1)
                + 16 * (board.kings >> at & 1)
            )
        return True

    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int seat = node.seat, lead = lead_of(board, node.seat)
        cdef int count = Checkers.generate(self, node.state, seat, found.moves)
        cdef Tally tally = start_tally(found)
        cdef Move move
        for move in found.moves[:count]:
            if add_leaf(&tally, move, lead + gain(board, seat, move), stop):
                break
        return end_tally(&tally, found)

    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int seat = node.seat, lead = lead_of(board, node.seat), origin, way
        cdef Tally tally = start_tally(found)
        cdef Move moves[MAX_ROUTES + 4]
        cdef Move mover = seat_bits(seat, ACTION_BITS), favourite, move
        cdef Options options
        find_options(board, seat, self.forced, &options)
        cdef uint64_t cutting[WAYS + 1]
        if not find_gainers(board, &options, seat, stop - lead, cutting):
            return DECLINED
        for favourite in wanted[:count]:
            origin, way = origin_of(favourite), WAY_OF[(favourite ^ mover) & (IDENTITIES - 1)]
            add_if_legal(&tally, favourite, (options.by_way[way] >> origin) & 1)
            if not (cutting[way] >> origin) & 1:
                continue
            tally.count -= (options.by_way[way] >> origin) & 1
            if not rarely((options.chainers >> origin) & 1):
                move = simple_move(seat, origin, way)
                add_leaf(&tally, move, lead + gain(board, seat, move), stop)
                break
            for move in moves[:add_piece_moves(board, &options, seat, origin, moves)]:
                if <uint32_t>move == <uint32_t>favourite:
                    if add_leaf(&tally, move, lead + gain(board, seat, move), stop):
                        return end_tally(&tally, found)
        return end_tally(&tally, found)

    cdef int survey_leaves(self, const Node* node, int stop, Survey* found) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int seat = node.seat, lead = lead_of(board, node.seat), count = 0, most = 0, value
        cdef Move moves[MAX_ROUTES + 4]
        cdef Move move
        cdef Options options
        find_options(board, seat, self.forced, &options)
        cdef uint64_t gainers[MOST_GAIN + 2]
        rank_by_gain(board, &options, seat, gainers)
        cdef uint64_t cutters = gainers[max(0, min(stop - lead, MOST_GAIN + 1))]
        # The pieces before the first that cuts are counted, and it and the chainers are listed.
        cdef uint64_t last = cutters & -cutters, listed = last | options.chainers & (last - 1)
        for value in range(1, MOST_GAIN + 1):
            most += gainers[value] != 0
        found.highest, found.best = lead + most, NO_MOVE
        while listed:
            for move in moves[:add_piece_moves(board, &options, seat, lowest_bit(listed), moves)]:
                value = lead + gain(board, seat, move)
                count += 1
                if value >= stop:
                    found.highest, found.best = value, move
                    return count + count_simple_moves(&options, (listed & -listed) - 1)
                found.highest = max(found.highest, value)
            listed &= listed - 1
        return count + count_simple_moves(&options, SQUARES)

    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil:
        cdef int seat = node.seat, index, taken, crowned
        for index in range(count):
            taken = strength(<const Board*>node.state, jumped(moves[index]))
            crowned = gain(<const Board*>node.state, seat, moves[index]) - taken
            changes[index] = change(seat, crowned, 2) - change(1 - seat, taken, 2)
        return True

    def start(self):
        return self.parse("B:W21-32:B1-12")

    def parse(self, str text):
        cdef Board board
        turn, pieces = checkers_fen.read(text)
        board.head.turn = turn
        board.head.winner = NOBODY
        board.pieces[0] = board.pieces[1] = board.kings = 0
        for square, (seat, king) in pieces.items():
            board.pieces[<int>seat] |= bit(bit_of_square(square))
            if king:
                board.kings |= bit(bit_of_square(square))
        return self.pack(&board)

    def arranged(self, bytes state, list stacks, int turn):
        pieces = {}
        for square, stack in enumerate(stacks, start=1):
            for seat, letter in stack:
                pieces[square] = seat, letter.isupper()
        return checkers_fen.write(turn, pieces)

    def move_text(self, Move move):
        return ("x" if detail_of(move) else "-").join([str(at + 1) for at in self.path(move)])

    def spellings(self, bytes state, Move move):
        squares = [str(at + 1) for at in self.path(move)]
        ends = [squares[0], squares[len(squares) - 1]]
        return ["x".join(ends), "-".join(ends), "-".join(squares)] if detail_of(move) else []

    def cells(self):
        return [(str(at + 1), at % 4 * 2 + 1 - at // 4 % 2, at // 4) for at in range(32)]

    def path(self, Move move):
        cdef uint32_t route = detail_of(move)
        cdef int at = move & 63
        landings = [at]
        while route > 7:
            at -= 2 * STEP[route & 3]
            landings.append(at)
            route >>= 2
        return tuple([square_of_bit(at) - 1 for at in [origin_of(move), *reversed(landings)]])

    def seat_names(self):
        return ["Black", "White"]
