"""The Virus game. An action is the square chosen."""

from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memset

from moveorder_engines.bits cimport bit, count_bits, every, lowest_bit, rarely
from moveorder_engines.core cimport (
    INFINITE, NO_MOVE, NOBODY, WIN, Move, Node, State, moves_here, seat_after, seat_bits,
    seat_of,
)
from moveorder_engines.game cimport (
    DECLINED, Game, Leaves, Survey, Tally, add_if_legal, add_leaf, add_targets, change, end_tally,
    start_tally,
)

from moveorder_engines.dice import Dice
from moveorder_engines.games import features, notation


cdef enum:
    ACTION_BITS = 6
    INFECTED = 5  # the most squares that a move takes


cdef struct Board:
    State head
    uint64_t owned[4]


# What the last ply needs to value a move without making it.
cdef struct Prices:
    int now
    int win
    uint64_t taken  # all owned squares
    uint64_t gainable  # the squares that the moving side lacks
    uint64_t hostile  # those of the other side
    int gain  # the worth of a square of the moving side
    int harm  # and of the other side


cdef inline void find_prices(const Node* node, int players, Prices* prices) noexcept nogil:
    cdef const uint64_t* owned = (<Board*>node.state).owned
    cdef bint root_moves = node.seat == node.root
    prices.taken = owned[0] | owned[1] | owned[2] | owned[3]
    prices.hostile = owned[node.root] ^ (prices.taken if root_moves else 0)
    prices.gainable = ~(prices.taken ^ prices.hostile)
    prices.gain = players - 1 if root_moves else 1
    prices.harm = players - prices.gain
    prices.win = WIN - node.ply - 1
    prices.now = (
        prices.gain * count_bits(~prices.gainable) - prices.harm * count_bits(prices.hostile)
    )


cdef inline int gain_of(const Prices* prices, uint64_t infected) noexcept nogil:
    return (
        prices.gain * count_bits(infected & prices.gainable)
        + prices.harm * count_bits(infected & prices.hostile)
    )


cdef inline int value_after(const Prices* prices, uint64_t own, uint64_t infected) noexcept nogil:
    if not prices.taken & ~(own | infected):
        return prices.win
    return prices.now + gain_of(prices, infected)


cdef class Virus(Game):
    cdef int size, scattered
    cdef uint64_t barred  # all squares if a seat may not choose its own, else none
    cdef uint64_t squares, off_west, off_east
    cdef uint64_t infected[64]  # by the square chosen
    cdef uint64_t border[64]  # around those

    move_pattern = r"[a-h][1-8]"
    passing_is_out = True
    piece_letters = (notation.LETTERS,)

    def __init__(self, int players, int size, bint own_squares, int scattered):
        cdef int square
        self.size, self.scattered, self.barred = size, scattered, every(not own_squares)
        self.players = players
        self.action_bits = ACTION_BITS
        self.max_moves = size * size
        self.state_size = sizeof(Board)
        self.scores_leaves = self.limit_goes_to_strongest = True
        for square in range(size * size):
            self.squares |= bit(square)
            self.off_west |= bit(square) if square % size else 0
            self.off_east |= bit(square) if (square + 1) % size else 0
        for square in range(size * size):
            self.infected[square] = with_neighbours(self, bit(square))
            self.border[square] = (
                with_neighbours(self, self.infected[square]) ^ self.infected[square]
            )

    @property
    def move_features(self):
        return {
            **features.target(self.size * self.size),
            **features.gain(0, 4),
            "owner": (0, 2, "the target's: 0 nobody, 1 the mover, 2 another seat"),
            "edges": (0, 2, "the edges of the board that the target touches"),
            "around": (0, 8, "the other seats' squares that touch the infected ones"),
            "opened": (0, 12, "the squares that the mover could not choose, and then can"),
            **features.losses(self.players, 0, 4),
        }

    @property
    def position_features(self):
        return {**features.lead(192), "empty": (0, 64, "the squares that nobody owns")}

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef uint64_t squares = choices(self, (<const Board*>state).owned[seat])
        return add_targets(seat_bits(seat, ACTION_BITS), squares, moves)

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Board* result = <Board*>child
        cdef uint64_t infected = self.infected[move & 63], taken = infected
        cdef int seat = seat_of(move), other
        for other in range(4):
            taken |= board.owned[other]
            result.owned[other] = board.owned[other] & ~infected
        result.owned[seat] = board.owned[seat] | infected
        result.head.winner = seat if taken == board.owned[seat] | infected else NOBODY

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        cdef int seat
        for seat in range(self.players):
            strengths[seat] = count_bits((<const Board*>state).owned[seat])

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        cdef Board board = (<const Board*>state)[0]  # a copy, which no write to `rows` can change
        cdef uint64_t taken = board.owned[0] | board.owned[1] | board.owned[2] | board.owned[3]
        cdef uint64_t own = 0, closed = 0, infected, border, lost
        cdef int losers = self.players if self.players > 2 else 0, seat = NOBODY, square, other
        cdef Move move
        for move in moves[:count]:
            if rarely(seat_of(move) != seat):
                seat = seat_of(move)
                own = board.owned[seat]
                closed = ~with_neighbours(self, own)
            square = move & 63
            infected, border = self.infected[square], self.border[square]
            lost = infected & taken & ~own
            rows[0], rows[1] = square, count_bits(infected & ~own)
            rows[2] = 2 * (taken >> square & 1) - (own >> square & 1)
            rows[3] = 5 - count_bits(infected)
            rows[4] = count_bits(border & taken & ~own)
            rows[5] = count_bits((border | infected & ~self.barred) & closed)
            rows[6] = count_bits(lost)
            for other in range(4):
                if other < losers:
                    rows[7 + other] = count_bits(lost & board.owned[other])
            rows += 7 + losers

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef const uint64_t* owned = (<Board*>state).owned
        cdef int taken = count_bits(owned[0] | owned[1] | owned[2] | owned[3])
        values[0] = self.players * count_bits(owned[seat]) - taken
        values[1] = self.size * self.size - taken

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef int square, seat
        memset(cells, 0, self.size * self.size)
        for seat in range(self.players):
            for square in range(self.size * self.size):
                cells[square] += (seat + 1) * ((<const Board*>state).owned[seat] >> square & 1)
        return True

    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil:
        cdef int seat = node.seat, value
        cdef Tally tally = start_tally(found)
        cdef uint64_t own, squares
        cdef Move move
        cdef Prices prices
        find_prices(node, self.players, &prices)
        for _ in range(node.seats):
            own = (<const Board*>node.state).owned[seat]
            squares = choices(self, own)
            while squares:
                value = value_after(&prices, own, self.infected[lowest_bit(squares)])
                move = seat_bits(seat, ACTION_BITS) | lowest_bit(squares)
                if add_leaf(&tally, move, value, stop):
                    return end_tally(&tally, found)
                squares &= squares - 1
            seat = seat_after(seat, self.players)
        return end_tally(&tally, found)

    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil:
        cdef int value
        cdef Tally tally = start_tally(found)
        cdef uint64_t own, infected
        cdef bint is_legal
        cdef Move move
        cdef Prices prices
        find_prices(node, self.players, &prices)
        for move in wanted[:count]:
            if rarely(not moves_here(node, seat_of(move))):
                continue
            own = (<const Board*>node.state).owned[seat_of(move)]
            infected = self.infected[move & 63]
            is_legal = (own & infected != 0) & ~(own & self.barred) >> (move & 63)
            value = value_after(&prices, own, infected)
            add_if_legal(&tally, move, is_legal)
            if (value - stop | is_legal - 1) >= 0:  # both tests in one branch
                tally.leaves.highest = value
                break
        return end_tally(&tally, found)

    cdef int survey_leaves(self, const Node* node, int stop, Survey* found) noexcept nogil:
        cdef int seat = node.seat, count = 0, highest = -INFINITE, value
        cdef uint64_t own, squares, rest, best = 0
        cdef bint wants_best = found.wants_best and node.seats == 1
        cdef Prices prices
        find_prices(node, self.players, &prices)
        for _ in range(node.seats):
            own = (<const Board*>node.state).owned[seat]
            if rarely(count_bits(prices.taken ^ own) <= INFECTED):
                return DECLINED  # a move may win
            rest = squares = choices(self, own)
            while rest:
                value = gain_of(&prices, self.infected[lowest_bit(rest)])
                if prices.now + value >= stop:
                    found.highest = prices.now + value
                    found.best = seat_bits(seat, ACTION_BITS) | lowest_bit(rest)
                    return count + count_bits(squares ^ rest) + 1
                if wants_best:
                    best = best & every(value <= highest) | rest & -rest & every(value >= highest)
                highest = max(highest, value)
                rest &= rest - 1
            count += count_bits(squares)
            seat = seat_after(seat, self.players)
        found.highest, found.best = prices.now + highest, NO_MOVE
        if count_bits(best) == 1:
            found.best = seat_bits(node.seat, ACTION_BITS) | lowest_bit(best)
        return count

    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil:
        cdef Board board = (<const Board*>node.state)[0]  # a copy, which no write can change
        cdef uint64_t taken = board.owned[0] | board.owned[1] | board.owned[2] | board.owned[3]
        cdef uint64_t infected
        cdef int index, seat, other
        for index in range(count):
            seat, infected = seat_of(moves[index]), self.infected[moves[index] & 63]
            if rarely(not taken & ~(board.owned[seat] | infected)):
                return False
            changes[index] = change(seat, count_bits(infected), 4)
            for other in range(4):
                changes[index] -= change(other, count_bits(infected & board.owned[other]), 4)
        return True

    def start(self, seed=0):
        cdef int last = self.size * self.size - 1
        corners = [0, self.size - 1, last, last + 1 - self.size]
        stacks = [[] for _ in range(last + 1)]
        dice, free = Dice(seed), list(range(last + 1))
        for seat in range(self.players):
            drawn = [free.pop(dice.below(len(free))) for _ in range(self.scattered)]
            for square in drawn or [corners[2 * seat if self.players == 2 else seat]]:
                stacks[square] = [seat]
        return self.parse(self.arranged(None, notation.lettered(stacks), 0))

    def parse(self, str text):
        cdef Board board
        cdef int seat
        rows, turn = notation.read_fields(text, "board", "seat to move")
        stacks = notation.read_rows(rows, [self.size] * self.size, self.players)
        memset(&board, 0, sizeof(Board))
        for square, stack in enumerate(stacks):
            for seat in stack:
                board.owned[seat] |= bit(square)
        present = [seat for seat in range(self.players) if board.owned[seat]]
        if not present:
            raise ValueError("no seat owns a square")
        board.head.winner = present[0] if len(present) == 1 else NOBODY
        board.head.turn = notation.read_seat(turn, self.players)
        return self.pack(&board)

    def arranged(self, bytes state, list stacks, int turn):
        return notation.write_position(stacks, [self.size] * self.size, turn)

    def move_text(self, Move move):
        return notation.square_name(move & 63, self.size)

    def cells(self):
        return notation.square_cells(self.size)

    def path(self, Move move):
        return (move & 63,)


cdef inline uint64_t choices(Virus game, uint64_t own) noexcept nogil:
    return with_neighbours(game, own) ^ own & game.barred


cdef inline uint64_t with_neighbours(Virus game, uint64_t squares) noexcept nogil:
    return game.squares & (
        squares | (squares & game.off_east) << 1 | (squares & game.off_west) >> 1
        | squares << game.size | squares >> game.size
    )
