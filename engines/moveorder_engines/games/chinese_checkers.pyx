"""Chinese Checkers. An action is origin << 7 | destination, with the holes counted from 0.

A hop moves two steps, so a chain of hops stays on one of four interleaved grids, and the pegs
that it clears are on the other three. Each grid fits a 64-bit word in which a hop is a shift by
1, 7 or 8, so all chains from a peg are found together, by flooding.
"""

from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memset

from moveorder_engines.bits cimport (
    bit, count_bits, gather_bits, lowest_bit, rarely, scatter_bits,
)
from moveorder_engines.core cimport (
    NO_MOVE, NOBODY, WIN, Move, Node, State, moves_here, seat_after, seat_bits, seat_of,
)
from moveorder_engines.game cimport (
    DECLINED, Game, Leaves, Survey, Tally, add_leaf, add_targets, change, end_tally, start_tally,
)

from moveorder_engines.games import features, notation


cdef enum:
    ACTION_BITS = 14
    HOLES = 121
    PEGS = 10
    LARGEST_GRID = 37
    # Pegs on the goal's ten holes are at most this far from its tip.
    GOAL_RADIUS = 3
    FARTHEST = 16  # of any two holes

WIDTHS = [1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1]
TIPS = [0, 22, 110, 120, 98, 10]
HOMES = {2: [0, 3], 3: [0, 2, 4], 4: [0, 1, 3, 4], 6: [0, 1, 2, 3, 4, 5]}
# (across, down) from the centre, along two axes of the lattice.
PLACES = [
    ((2 * index + 1 - width - (row - 8)) // 2, row - 8)
    for row, width in enumerate(WIDTHS) for index in range(width)
]


# A set of holes, in natural order.
cdef struct Holes:
    uint64_t half[2]


cdef struct Board:
    State head
    Holes pegs[6]
    Holes filled
    uint64_t grids[4]  # the filled holes again, on each grid
    int16_t distance[8]  # of each seat's pegs from its goal's tip


# On one grid: the holes that have a peg to clear towards the hole 1, 7 and 8 bits higher.
cdef struct Hurdles:
    uint64_t by_1, by_7, by_8
    uint64_t empty


cdef uint8_t GRID_OF[HOLES]
cdef uint8_t GRID_BIT[HOLES]
cdef uint64_t GRID_HOLES[4]
cdef Holes GRID_IN_ORDER[4]
cdef Holes NEIGHBOURS[HOLES]
cdef Holes CORNERS[6]
cdef uint8_t DISTANCE[6][HOLES]  # from each corner's tip
# For each corner and grid, the holes whose distance is below each number.
cdef uint64_t NEARER[6][4][FARTHEST + 2]
cdef uint8_t RING[HOLES]  # the distance from the centre


cdef inline void toggle(Holes* holes, int hole) noexcept nogil:
    holes.half[hole >> 6] ^= bit(hole & 63)


cdef inline bint holds(const Holes* holes, int hole) noexcept nogil:
    return (holes.half[hole >> 6] >> (hole & 63)) & 1


cdef void fill_tables():
    cdef int across[HOLES]
    cdef int down[HOLES]
    cdef int hole, other, steps, corner, limit
    for hole in range(HOLES):
        across[hole], down[hole] = PLACES[hole]
        GRID_OF[hole] = (across[hole] & 1) | (down[hole] & 1) << 1
        GRID_BIT[hole] = (across[hole] >> 1) + 8 * (down[hole] >> 1) + 32
        GRID_HOLES[GRID_OF[hole]] |= bit(GRID_BIT[hole])
        toggle(&GRID_IN_ORDER[GRID_OF[hole]], hole)
        RING[hole] = max(abs(across[hole]), abs(down[hole]), abs(across[hole] + down[hole]))
    for other in range(HOLES):
        corner = TIPS.index(other) if other in TIPS else -1
        for hole in range(HOLES):
            steps = max(
                abs(across[hole] - across[other]), abs(down[hole] - down[other]),
                abs(across[hole] + down[hole] - across[other] - down[other]),
            )
            if steps == 1:
                toggle(&NEIGHBOURS[hole], other)
            if corner >= 0:
                DISTANCE[corner][hole] = steps
                for limit in range(steps + 1, FARTHEST + 2):
                    NEARER[corner][GRID_OF[hole]][limit] |= bit(GRID_BIT[hole])
                if steps <= GOAL_RADIUS:
                    toggle(&CORNERS[corner], hole)


fill_tables()


cdef inline int origin_of(Move move) noexcept nogil:
    return (move >> 7) & 127


cdef inline void find_hurdles(const Board* board, int grid, Hurdles* hurdles) noexcept nogil:
    cdef int odd_across = grid & 1, odd_down = grid >> 1
    hurdles.by_1 = board.grids[grid ^ 1] >> odd_across
    hurdles.by_8 = board.grids[grid ^ 2] >> 8 * odd_down
    hurdles.by_7 = board.grids[grid ^ 3] >> 8 * odd_down << (1 - odd_across)
    hurdles.empty = GRID_HOLES[grid] & ~board.grids[grid]


cdef inline uint64_t hop_once(const Hurdles* hurdles, uint64_t holes) noexcept nogil:
    return hurdles.empty & (
        (holes & hurdles.by_1) << 1 | (holes >> 1) & hurdles.by_1
        | (holes & hurdles.by_7) << 7 | (holes >> 7) & hurdles.by_7
        | (holes & hurdles.by_8) << 8 | (holes >> 8) & hurdles.by_8
    )


cdef inline uint64_t hop_all(const Hurdles* hurdles, int origin) noexcept nogil:
    cdef uint64_t reached = hop_once(hurdles, bit(GRID_BIT[origin]))
    reached |= hop_once(hurdles, reached)
    cdef uint64_t fresh = hop_once(hurdles, reached) & ~reached
    while fresh:
        reached |= fresh
        fresh = hop_once(hurdles, fresh) & ~reached
    return reached


cdef inline int add_peg_moves(
    const Board* board, int origin, uint64_t hops, int seat, Move* moves
) noexcept nogil:
    cdef int grid = GRID_OF[origin], count = 0, half
    cdef uint64_t targets
    cdef Move start = seat_bits(seat, ACTION_BITS) | origin << 7
    hops = gather_bits(hops, GRID_HOLES[grid])
    for half in range(2):
        targets = (
            scatter_bits(hops, GRID_IN_ORDER[grid].half[half])
            | NEIGHBOURS[origin].half[half] & ~board.filled.half[half]
        )
        hops >>= count_bits(GRID_IN_ORDER[grid].half[half])
        count += add_targets(start | half << 6, targets, moves + count)
    return count


cdef inline bint is_legal(const Board* board, Move move) noexcept nogil:
    cdef int origin = origin_of(move), target = move & 127
    cdef Hurdles hurdles
    if (not holds(&board.pegs[seat_of(move)], origin)) | holds(&board.filled, target):
        return False
    if GRID_OF[origin] != GRID_OF[target]:
        return True  # a step
    find_hurdles(board, GRID_OF[origin], &hurdles)
    return (hop_all(&hurdles, origin) >> GRID_BIT[target]) & 1


cdef inline void toggle_peg(Board* board, int seat, int hole) noexcept nogil:
    toggle(&board.pegs[seat], hole)
    toggle(&board.filled, hole)
    board.grids[GRID_OF[hole]] ^= bit(GRID_BIT[hole])


cdef inline int count_in(const Holes* holes, const Holes* area) noexcept nogil:
    return count_bits(holes.half[0] & area.half[0]) + count_bits(holes.half[1] & area.half[1])


cdef inline int count_steps(const Board* board, int origin) noexcept nogil:
    cdef const uint64_t* beside = NEIGHBOURS[origin].half
    # A hole's neighbours lie within 64 of each other, so the halves do not overlap.
    return count_bits(beside[0] & ~board.filled.half[0] | beside[1] & ~board.filled.half[1])


cdef inline bint has_arrived(const Board* board, int seat, int goal) noexcept nogil:
    return (
        count_in(&board.filled, &CORNERS[goal]) == PEGS
        and count_in(&board.pegs[seat], &CORNERS[goal]) > 0
    )


cdef class ChineseCheckers(Game):
    cdef int goals[6]

    move_pattern = r"[0-9]{1,3}-[0-9]{1,3}"
    board_style = "holes"
    piece_letters = (notation.LETTERS,)
    move_features = {
        **features.ends(HOLES),
        **features.gain(-16, 16),
        "progress": (0, 16, "16 less the target's distance from the tip of the goal"),
        "around": (0, 6, "the pegs next to the target"),
        "beside": (0, 6, "the pegs next to the origin"),
        "ring": (0, 8, "the target's distance from the centre"),
    }
    position_features = {**features.lead(800), "home": (0, PEGS, "the seat's pegs in its goal")}

    def __init__(self, int players):
        for seat, home in enumerate(HOMES[players]):
            self.goals[seat] = (home + 3) % 6
        self.players = players
        self.action_bits = ACTION_BITS
        self.max_moves = PEGS * (6 + LARGEST_GRID - 1)
        self.state_size = sizeof(Board)
        self.scores_leaves = self.actions_are_private = True

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Hurdles hurdles[4]
        cdef int count = 0, grid, half, origin
        cdef uint64_t pegs, hops
        for grid in range(4):
            find_hurdles(board, grid, &hurdles[grid])
        for half in range(2):
            pegs = board.pegs[seat].half[half]
            while pegs:
                origin = half << 6 | lowest_bit(pegs)
                hops = hop_all(hurdles + GRID_OF[origin], origin)
                count += add_peg_moves(board, origin, hops, seat, moves + count)
                pegs &= pegs - 1
        return count

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef Board* result = <Board*>child
        cdef int seat = seat_of(move)
        result[0] = (<const Board*>state)[0]
        toggle_peg(result, seat, origin_of(move))
        toggle_peg(result, seat, move & 127)
        result.distance[seat] -= advance(self, move)
        if has_arrived(result, seat, self.goals[seat]):
            result.head.winner = seat

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        cdef int seat
        for seat in range(self.players):
            strengths[seat] = -(<const Board*>state).distance[seat]

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        cdef const Holes* filled = &(<Board*>state).filled
        cdef int origin, target
        cdef Move move
        for move in moves[:count]:
            origin, target = origin_of(move), move & 127
            rows[0], rows[1], rows[2] = origin, target, advance(self, move)
            rows[3] = 16 - DISTANCE[self.goals[seat_of(move)]][target]
            rows[4] = count_in(filled, &NEIGHBOURS[target])
            rows[5] = count_in(filled, &NEIGHBOURS[origin])
            rows[6] = RING[target]
            rows += 7

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int other
        values[0] = 0
        for other in range(self.players):
            values[0] += board.distance[other] - board.distance[seat]
        values[1] = count_in(&board.pegs[seat], &CORNERS[self.goals[seat]])

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef int hole, seat
        memset(cells, 0, HOLES)
        for seat in range(self.players):
            for hole in range(HOLES):
                cells[hole] += (seat + 1) * holds(&(<Board*>state).pegs[seat], hole)
        return True

    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int seat = node.seat, now = value_now(self, node), worth = step_worth(self, node)
        cdef int count = 0, value
        cdef Tally tally = start_tally(found)
        cdef Move move
        cdef bint almost_home
        for _ in range(node.seats):
            almost_home = count_in(&board.filled, &CORNERS[self.goals[seat]]) >= PEGS - 1
            count += ChineseCheckers.generate(self, node.state, seat, found.moves + count)
            while tally.count < count:
                move = found.moves[tally.count]
                value = now + worth * advance(self, move)
                if rarely(almost_home) and wins(self, board, move):
                    value = WIN - node.ply - 1
                if add_leaf(&tally, move, value, stop):
                    return end_tally(&tally, found)
            seat = seat_after(seat, self.players)
        return end_tally(&tally, found)

    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int now = value_now(self, node), worth = step_worth(self, node)
        cdef int index, value
        cdef Tally tally = start_tally(found)
        cdef Move move
        for index in range(count):
            move = wanted[index]
            if moves_here(node, seat_of(move)) and is_legal(board, move):
                value = now + worth * advance(self, move)
                if rarely(wins(self, board, move)):
                    value = WIN - node.ply - 1
                if add_leaf(&tally, move, value, stop):
                    break
        return end_tally(&tally, found)

    cdef int survey_leaves(self, const Node* node, int stop, Survey* found) noexcept nogil:
        """Only the pegs that may beat the longest advance so far have their moves listed."""
        cdef const Board* board = <const Board*>node.state
        cdef int seat = node.seat, now = value_now(self, node), worth = step_worth(self, node)
        cdef int count = 0, longest = -FARTHEST, goal, grid, half, origin, limit
        cdef uint64_t pegs, hops
        cdef Move moves[6 + LARGEST_GRID + 4]
        cdef Move move
        cdef Hurdles hurdles[4]
        for grid in range(4):
            find_hurdles(board, grid, &hurdles[grid])
        for _ in range(node.seats):
            goal = self.goals[seat]
            if rarely(count_in(&board.filled, &CORNERS[goal]) >= PEGS - 1):
                return DECLINED  # a move may win
            for half in range(2):
                pegs = board.pegs[seat].half[half]
                while pegs:
                    origin = half << 6 | lowest_bit(pegs)
                    pegs &= pegs - 1
                    hops = hop_all(hurdles + GRID_OF[origin], origin)
                    limit = max(DISTANCE[goal][origin] - longest, 0)
                    if longest > 0 and not hops & NEARER[goal][GRID_OF[origin]][limit]:
                        count += count_bits(hops) + count_steps(board, origin)
                        continue
                    for move in moves[:add_peg_moves(board, origin, hops, seat, moves)]:
                        count += 1
                        longest = max(longest, advance(self, move))
                        if now + worth * longest >= stop:
                            found.highest, found.best = now + worth * longest, move
                            return count
            seat = seat_after(seat, self.players)
        found.highest, found.best = now + worth * longest, NO_MOVE
        return count

    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil:
        cdef int index
        cdef Move move
        for index in range(count):
            move = moves[index]
            if rarely(wins(self, <const Board*>node.state, move)):
                return False
            changes[index] = change(seat_of(move), advance(self, move), self.players)
        return True

    def start(self):
        stacks = [
            [seat for seat, home in enumerate(HOMES[self.players]) if holds(&CORNERS[home], hole)]
            for hole in range(HOLES)
        ]
        return self.parse(self.arranged(None, notation.lettered(stacks), 0))

    def parse(self, str text):
        cdef Board board
        cdef int seat, hole
        rows, turn = notation.read_fields(text, "board", "seat to move")
        stacks = notation.read_rows(rows, WIDTHS, self.players)
        memset(&board, 0, sizeof(Board))
        for seat in range(self.players):
            pegs = stacks.count([seat])
            if not 1 <= pegs <= PEGS:
                raise ValueError(f"{notation.LETTERS[seat]} has {pegs} pegs, not 1 to {PEGS}")
        for hole, stack in enumerate(stacks):
            for seat in stack:
                toggle_peg(&board, seat, hole)
                board.distance[seat] += DISTANCE[self.goals[seat]][hole]
        board.head.turn = notation.read_seat(turn, self.players)
        board.head.winner = NOBODY
        # Only the seat before can have won. Every move can be taken back, so if that seat has
        # no move now, it passed, and a pass wins nothing.
        seat = (board.head.turn + self.players - 1) % self.players
        if has_arrived(&board, seat, self.goals[seat]) and self.moves_of(self.pack(&board), seat):
            board.head.winner = seat
        return self.pack(&board)

    def arranged(self, bytes state, list stacks, int turn):
        return notation.write_position(stacks, WIDTHS, turn)

    def move_text(self, Move move):
        return f"{origin_of(move) + 1}-{(move & 127) + 1}"

    def cells(self):
        return [
            (str(hole), across + down / 2 + 6, (down + 8) * 0.75 ** 0.5)
            for hole, (across, down) in enumerate(PLACES, start=1)
        ]

    def path(self, Move move):
        return origin_of(move), move & 127


cdef inline int advance(ChineseCheckers game, Move move) noexcept nogil:
    cdef const uint8_t* distance = DISTANCE[game.goals[seat_of(move)]]
    return distance[origin_of(move)] - distance[move & 127]


cdef inline bint wins(ChineseCheckers game, const Board* board, Move move) noexcept nogil:
    cdef const Holes* goal = &CORNERS[game.goals[seat_of(move)]]
    cdef int entering = <int>holds(goal, move & 127) - <int>holds(goal, origin_of(move))
    return (
        count_in(&board.filled, goal) + entering == PEGS
        and count_in(&board.pegs[seat_of(move)], goal) + entering > 0
    )


cdef inline int step_worth(ChineseCheckers game, const Node* node) noexcept nogil:
    return game.players - 1 if node.seat == node.root else 1


cdef inline int value_now(ChineseCheckers game, const Node* node) noexcept nogil:
    cdef const int16_t* distance = (<Board*>node.state).distance
    cdef int value = -game.players * distance[node.root], seat
    for seat in range(6):
        value += distance[seat]
    return value if node.seat == node.root else -value
