"""Focus. An action is origin << 6 | destination; its detail is the number of pieces moved."""

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from moveorder_engines.bits cimport (
    bit, highest_bit, load, lowest_bit, rarely, spread, store,
)
from moveorder_engines.core cimport (
    INFINITE, NO_MOVE, NOBODY, Move, Node, State, detail_of, moves_here, seat_after, seat_bits,
    seat_of,
)
from moveorder_engines.game cimport (
    DECLINED, Game, Leaves, Survey, Tactics, Tally, add_leaf, change, end_tally, start_tally,
)
from moveorder_engines.games.focus_board cimport (
    ACTION_BITS, RESERVE, SQUARES, STACK_BITS, TALLEST, Board, Worths, count_own, height_of,
    is_nearly_alone, origin_of, pile_up, strength,
)
from moveorder_engines.games.focus_leaves cimport (
    Layers, Prices, best_drop, best_plain_gain, best_spill, find_layers, find_prices, value_after,
    value_listed,
)

from moveorder_engines.games import features, notation


cdef enum:
    SQUARE_COUNT = 52
    MAX_PIECES = 52
    FIRST_STACKS = 3

WIDTHS = [4, 6, 8, 8, 8, 8, 6, 4]
STARTS = {
    2: "..../AABBAA/.BBAABB./.AABBAA./.BBAABB./.AABBAA./BBAABB/.... A 0,0 0,0",
    3: "..../AACCBB/.BBAACC./.CCBBAA./.AACCBB./.BBAACC./CCBBAA/.... A 1,1,1 0,0,0",
    4: "CCAD/DDDADA/CCCCADAD/DDDDADAD/BCBCBBBB/BCBCAAAA/CBCBBB/BCAA A 0,0,0,0 0,0,0,0",
}
BOARD_SQUARES = [square for square in range(64) if (SQUARES >> square) & 1]


# The moves of a stack, by square and height, without their seat; and all drops.
cdef Move STACK_MOVES[64][TALLEST + 1][16]
cdef uint8_t STACK_MOVE_COUNT[RESERVE + 1][TALLEST + 1]
cdef Move DROPS[SQUARE_COUNT]
cdef uint64_t REACH[64][TALLEST + 1]  # the destinations of those moves
cdef int16_t CELL_OF[RESERVE + 1]
cdef uint64_t ONE_FOR[8]  # a change of 1 for the owner of a piece


cdef void fill_tables():
    cdef int origin, target, height, rows, columns, index
    CELL_OF[RESERVE] = -1
    for index in range(4):
        ONE_FOR[index + 1] = change(index, 1, 4)
    for index, origin in enumerate(BOARD_SQUARES):
        CELL_OF[origin] = index
        DROPS[index] = RESERVE << 6 | origin | <Move>1 << 32
        for target in range(64):
            rows, columns = abs(origin // 8 - target // 8), abs(origin % 8 - target % 8)
            if (SQUARES >> target) & 1 and (rows == 0) != (columns == 0):
                for height in range(rows + columns, TALLEST + 1):
                    STACK_MOVES[origin][height][STACK_MOVE_COUNT[origin][height]] = (
                        origin << 6 | target | <Move>(rows + columns) << 32
                    )
                    STACK_MOVE_COUNT[origin][height] += 1
                    REACH[origin][height] |= bit(target)


fill_tables()


cdef inline int copy_moves(const Move* source, int count, Move mover, Move* moves) noexcept nogil:
    cdef int index = 4
    store(moves, load(source) | spread(mover))
    while index < count:
        store(moves + index, load(source + index) | spread(mover))
        index += 4
    return count


cdef inline int add_stack_moves(
    const Board* board, int seat, uint64_t origins, Move* moves
) noexcept nogil:
    cdef Move mover = seat_bits(seat, ACTION_BITS)
    cdef int count = 0, origin, height
    while origins:
        origin = lowest_bit(origins)
        height = height_of(board.stacks[origin])
        count += copy_moves(
            STACK_MOVES[origin][height], STACK_MOVE_COUNT[origin][height], mover, moves + count
        )
        origins &= origins - 1
    return count


cdef inline int add_drops(const Board* board, int seat, Move* moves) noexcept nogil:
    if not board.reserve[seat]:
        return 0
    return copy_moves(DROPS, SQUARE_COUNT, seat_bits(seat, ACTION_BITS), moves)


cdef inline bint is_last_in(const Board* board, int seat) noexcept nogil:
    cdef int other
    for other in range(4):
        if other != seat and (board.tops[other] or board.reserve[other]):
            return False
    return True


# The squares that the stacks of the seat that moves can reach, and those of the others.
cdef struct Cover:
    int seat
    uint64_t own_once, own_twice, enemy


cdef inline void find_cover(const Board* board, int seat, Cover* cover) noexcept nogil:
    cdef uint64_t stacks = board.tops[0] | board.tops[1] | board.tops[2] | board.tops[3], reach, own
    cover[0] = Cover(seat, 0, 0, 0)
    while stacks:
        reach = REACH[lowest_bit(stacks)][height_of(board.stacks[lowest_bit(stacks)])]
        own = -((board.tops[seat] >> lowest_bit(stacks)) & 1)
        cover.own_twice |= cover.own_once & reach & own
        cover.own_once |= reach & own
        cover.enemy |= reach & ~own
        stacks &= stacks - 1


cdef inline void describe(
    const Board* board, Worths worths, const Cover* cover, Move move, int losers, int16_t* row
) noexcept nogil:
    cdef int seat = seat_of(move), origin = origin_of(move), target = move & 63, other
    cdef int moved = detail_of(move), own = 0, captured = 0
    cdef uint32_t covered = board.stacks[target], left = board.stacks[origin] >> 3 * moved
    cdef uint32_t fallen = covered >> (STACK_BITS - 3 * moved)
    cdef int below = covered & 7, bared = left & 7
    cdef int height = (highest_bit(covered << 1 | 1) + 2) // 3
    cdef int rest = (highest_bit(left << 1 | 1) + 2) // 3
    cdef bint takes = (below != 0) & (below != seat + 1), gives = (bared != 0) & (bared != seat + 1)
    cdef bint drops = origin == RESERVE
    if rarely(fallen):
        own = count_own(fallen, seat)
        captured = height_of(fallen) - own
    row[0], row[1] = CELL_OF[origin], CELL_OF[target]
    row[2] = (
        (bared == seat + 1) - (below == seat + 1) + drops * (1 - worths.reserve)
        + worths.reserve * own + worths.capture * captured
    )
    row[3], row[4], row[5] = moved, captured, min(height + moved, <int>TALLEST)
    row[6] = ((cover.enemy >> target) & 1) + 2 * (
        ((cover.own_once if drops else cover.own_twice) >> target) & 1
    )
    row[7] = takes * STACK_MOVE_COUNT[target][height] - gives * STACK_MOVE_COUNT[origin][rest]
    row[8] = (
        STACK_MOVE_COUNT[target][row[5]] - (below == seat + 1) * STACK_MOVE_COUNT[target][height]
        + (bared == seat + 1) * STACK_MOVE_COUNT[origin][rest]
        - STACK_MOVE_COUNT[origin][rest + moved]
    )
    row[9] = (board.reserve[seat] + own - drops) != 0
    row[10] = <int>takes - <int>gives
    for other in range(losers):
        row[11 + other] = (takes & (below == other + 1)) - (gives & (bared == other + 1))


cdef class Focus(Game):
    cdef int goal
    cdef Worths worths

    move_pattern = r"([a-h][1-8]-?|@)[a-h][1-8]"
    passing_is_out = True
    tallest_stack = TALLEST

    def __init__(self, int players, int captures, int reserve_worth, int capture_worth):
        self.goal, self.worths = captures, Worths(reserve_worth, capture_worth)
        self.players = players
        self.action_bits = ACTION_BITS
        self.max_moves = 4 * MAX_PIECES + SQUARE_COUNT  # four ways for each piece, and the drops
        self.state_size = sizeof(Board)
        self.scores_leaves = self.has_forcing_moves = True

    @property
    def piece_worth(self):
        """Of a stack that changes hands."""
        return self.players

    @property
    def move_features(self):
        return {
            "origin": (-1, SQUARE_COUNT - 1, "the cell from which the move starts; -1 for a drop"),
            **features.target(SQUARE_COUNT),
            **features.gain(-max(1, self.worths.reserve), 1 + TALLEST * self.dearest()),
            "moved": (1, TALLEST, "the pieces that it moves"),
            "captured": (0, TALLEST, "the other seats' pieces that fall off"),
            "height": (1, TALLEST, "of the stack that it makes"),
            "around": (0, 3, "1 if an enemy stack reaches the target, plus 2 if a friend does"),
            "blocks": (-14, 14, "the moves of stacks that the other seats lose"),
            "frees": (-28, 28, "the moves of stacks that the mover gains"),
            "reserve": (0, 1, "1 if the mover then has a piece in reserve"),
            **features.losses(self.players, -1, 1),
        }

    @property
    def position_features(self):
        return {
            **features.lead(3 * MAX_PIECES * self.dearest()),
            "reserve": (0, MAX_PIECES, "the seat's pieces in reserve"),
        }

    cdef int dearest(self):
        return max(1, self.worths.reserve, self.worths.capture)

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int count = add_stack_moves(board, seat, board.tops[seat], moves)
        return count + add_drops(board, seat, moves + count)

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Board* result = <Board*>child
        cdef int seat = seat_of(move), origin = origin_of(move), target = move & 63, own
        cdef uint32_t pile = pile_up(board, move), fallen = pile >> STACK_BITS
        cdef uint32_t left = board.stacks[origin] >> (3 * detail_of(move))
        cdef uint32_t covered = board.stacks[target]
        result[0] = board[0]
        result.stacks[origin] = left
        result.stacks[target] = pile & ((1 << STACK_BITS) - 1)
        result.tops[(covered - 1) & 3] &= ~bit(target)
        result.tops[seat] |= bit(target)
        if origin == RESERVE:
            result.reserve[seat] -= 1
        else:
            result.tops[seat] ^= bit(origin)
            result.tops[(left - 1) & 3] |= <uint64_t>(left != 0) << origin
        if rarely(fallen):
            own = count_own(fallen, seat)
            result.reserve[seat] += own
            result.captures[seat] += height_of(fallen) - own
        if result.captures[seat] >= self.goal or is_last_in(result, seat):
            result.head.winner = seat

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        cdef int seat
        for seat in range(self.players):
            strengths[seat] = strength(<const Board*>state, self.worths, seat)

    cdef Tactics tactics_of(self, const State* state, Move move) noexcept nogil:
        """A move is tactical if it captures."""
        cdef uint32_t fallen = pile_up(<const Board*>state, move) >> STACK_BITS
        cdef int won = 0
        if rarely(fallen):
            won = height_of(fallen) - count_own(fallen, seat_of(move))
            won *= self.worths.capture * (self.players - 1)
        return Tactics(won, won, False)

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int losers = self.players if self.players > 2 else 0
        cdef Cover cover = Cover(NOBODY, 0, 0, 0)
        cdef Move move
        for move in moves[:count]:
            if rarely(seat_of(move) != cover.seat):
                find_cover(board, seat_of(move), &cover)
            describe(board, self.worths, &cover, move, losers, rows)
            rows += 11 + losers

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int other
        values[0] = self.players * strength(board, self.worths, seat)
        values[1] = board.reserve[seat]
        for other in range(self.players):
            values[0] -= strength(board, self.worths, other)

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef uint32_t stack
        cdef int cell
        for cell in range(SQUARE_COUNT):
            stack = (<const Board*>state).stacks[DROPS[cell] & 63]
            cells[cell] = (stack & 7) + 16 * (height_of(stack) - 1) if stack else 0
        return True

    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int seat = node.seat, count = 0
        cdef Tally tally = start_tally(found)
        cdef uint64_t later
        cdef Prices prices
        if not find_prices(node, self.players, self.worths, &prices):
            return DECLINED
        for _ in range(node.seats):
            # Where a move may end the list, the first stacks are valued before more are listed.
            later = board.tops[seat]
            if stop < INFINITE:
                for _ in range(FIRST_STACKS):
                    later &= later - 1
            count += add_stack_moves(board, seat, board.tops[seat] ^ later, found.moves + count)
            if value_listed(board, &prices, self.goal, count, stop, &tally):
                break
            count += add_stack_moves(board, seat, later, found.moves + count)
            count += add_drops(board, seat, found.moves + count)
            if value_listed(board, &prices, self.goal, count, stop, &tally):
                break
            seat = seat_after(seat, self.players)
        return end_tally(&tally, found)

    cdef int survey_leaves(self, const Node* node, int stop, Survey* found) noexcept nogil:
        """It cannot tell which move comes first, so it declines where one reaches `stop`."""
        cdef const Board* board = <const Board*>node.state
        cdef int seat = node.seat, count = 0, highest = -INFINITE, gain, origin
        cdef uint64_t origins = 0
        cdef Prices prices
        cdef Layers layers
        if stop < INFINITE and node.cutoff:
            return DECLINED
        if not find_prices(node, self.players, self.worths, &prices):
            return DECLINED
        find_layers(node, &layers)
        for _ in range(node.seats):
            origins |= board.tops[seat]
            if board.reserve[seat]:
                count += SQUARE_COUNT
                highest = max(highest, best_drop(board, &layers, &prices, self.goal, seat))
            seat = seat_after(seat, self.players)
        gain = prices.stack[node.seat + 1]
        gain = best_plain_gain(&layers, origins, gain, self.players - gain)
        highest = max(highest, prices.now + gain)
        highest = max(highest, best_spill(board, &layers, &prices, self.goal, origins))
        if gain < 0 or highest >= stop:
            return DECLINED
        while origins:
            origin = lowest_bit(origins)
            count += STACK_MOVE_COUNT[origin][height_of(board.stacks[origin])]
            origins &= origins - 1
        found.highest, found.best = highest, NO_MOVE
        return count

    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int index, seat, value
        cdef Tally tally = start_tally(found)
        cdef uint32_t stack
        cdef bint possible
        cdef Move move
        cdef Prices prices
        if not find_prices(node, self.players, self.worths, &prices):
            return DECLINED
        for index in range(count):
            move = wanted[index]
            seat = seat_of(move)
            stack = board.stacks[origin_of(move)]
            possible = (
                ((stack & 7) == <uint32_t>seat + 1) & (stack >> (3 * detail_of(move) - 3) != 0)
                | (origin_of(move) == RESERVE) & (board.reserve[seat] != 0)
            )
            if possible and moves_here(node, seat):
                value = value_after(board, &prices, self.goal, move)
                if add_leaf(&tally, move, value, stop):
                    break
        return end_tally(&tally, found)

    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int index, seat, origin, shift, own, captured, drop = 1 - self.worths.reserve
        cdef uint32_t covered, fallen
        cdef uint64_t total
        if is_nearly_alone(board):
            return False
        for index in range(count):
            seat, origin = seat_of(moves[index]), origin_of(moves[index])
            shift, covered = 3 * detail_of(moves[index]), board.stacks[moves[index] & 63]
            fallen = covered >> (STACK_BITS - shift)
            total = ONE_FOR[board.stacks[origin] >> shift & 7] - ONE_FOR[covered & 7]
            if origin == RESERVE:
                total += change(seat, drop, 4)
            if rarely(fallen):
                own = count_own(fallen, seat)
                captured = height_of(fallen) - own
                if board.captures[seat] + captured >= self.goal:
                    return False
                total += change(seat, self.worths.reserve * own + self.worths.capture * captured, 4)
            changes[index] = total
        return True

    def start(self):
        return self.parse(STARTS[self.players])

    def parse(self, str text):
        cdef Board board
        cdef int square, seat
        rows, turn, reserve_text, capture_text = notation.read_fields(
            text, "board", "seat to move", "reserves", "captures"
        )
        stacks = notation.read_rows(rows, WIDTHS, self.players, TALLEST)
        reserves = self.read_counts(reserve_text, "reserves")
        captures = self.read_counts(capture_text, "captures")
        if sum(map(len, stacks)) + sum(reserves) + sum(captures) > MAX_PIECES:
            raise ValueError(f"there are more than {MAX_PIECES} pieces")
        memset(&board, 0, sizeof(Board))
        for square, stack in zip(BOARD_SQUARES, stacks):
            for seat in stack:
                board.stacks[square] = board.stacks[square] << 3 | (seat + 1)
            if stack:
                board.tops[(board.stacks[square] & 7) - 1] |= bit(square)
        for seat in range(self.players):
            board.reserve[seat] = reserves[seat]
            board.captures[seat] = captures[seat]
        winners = (
            [seat for seat in range(self.players) if captures[seat] >= self.goal]
            or [seat for seat in range(self.players) if is_last_in(&board, seat)]
        )
        if len(winners) > 1:
            raise ValueError("more than one seat has won, or no seat has a piece")
        board.head.winner = winners[0] if winners else NOBODY
        board.head.turn = notation.read_seat(turn, self.players)
        return self.pack(&board)

    cdef list read_counts(self, str text, str name):
        counts = text.split(",")
        if len(counts) != self.players or not all(
            [count.isascii() and count.isdigit() and len(count) <= 2 for count in counts]
        ):
            raise ValueError(f"the {name} are {self.players} numbers between commas, not {text!r}")
        return [int(count) for count in counts]

    def pieces(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        cdef int square, level
        return notation.lettered([
            [
                ((board.stacks[square] >> 3 * level) & 7) - 1
                for level in reversed(range(TALLEST)) if board.stacks[square] >> 3 * level
            ]
            for square in BOARD_SQUARES
        ])

    def arranged(self, bytes state, list stacks, int turn):
        cdef const Board* board = <const Board*>self.view(state)
        return " ".join([
            notation.write_position(stacks, WIDTHS, turn),
            ",".join([str(board.reserve[seat]) for seat in range(self.players)]),
            ",".join([str(board.captures[seat]) for seat in range(self.players)]),
        ])

    def move_text(self, Move move):
        target = notation.square_name(move & 63, 8)
        if origin_of(move) == RESERVE:
            return f"@{target}"
        return f"{notation.square_name(origin_of(move), 8)}-{target}"

    def spellings(self, bytes state, Move move):
        return [self.move_text(move).replace("-", "")]

    def cells(self):
        cells = notation.square_cells(8)
        return [cells[square] for square in BOARD_SQUARES]

    def path(self, Move move):
        ends = [origin_of(move), move & 63]
        return tuple([BOARD_SQUARES.index(square) for square in ends if square != RESERVE])

    def remarks(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        return [
            f"{notation.LETTERS[seat]}: {board.reserve[seat]} in reserve, "
            f"{board.captures[seat]} of {self.goal} captured"
            for seat in range(self.players)
        ]
