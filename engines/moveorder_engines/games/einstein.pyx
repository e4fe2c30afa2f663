"""EinStein würfelt nicht! An action is an origin and a destination, or ROLLED and the die."""

import re

from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memset

from moveorder_engines.core cimport MAX_EVALUATION, NOBODY, Move, State, seat_bits, seat_of
from moveorder_engines.rolls cimport MayRoll

from moveorder_engines.games import features, notation


cdef enum:
    SIZE = 5
    SQUARES = 25
    CUBES = 6
    GONE = 31  # in place of a cube's square
    ROLLED = 31  # in place of an origin
    SQUARE_BITS = 5
    ACTION_BITS = 10


cdef struct Board:
    State head
    uint8_t squares[2][8]  # by seat and cube, from 1. The first is the die; 0 at a roll


NAMES = [[f"{letter}{cube}" for cube in range(1, CUBES + 1)] for letter in "AB"]


cdef class EinStein(MayRoll):
    move_pattern = r"[1-6]|[a-e][1-5]-?[a-e][1-5]"
    piece_letters = tuple(zip(*NAMES))
    piece_glyphs = {name: name[1] for names in NAMES for name in names}
    move_features = {
        **features.ends(SQUARES),
        "cube": (1, CUBES, "the number of the cube that moves"),
        "takes": (0, 2, "0 nothing, 1 a cube of the mover's, 2 one of the other seat's"),
        "distance": (0, SIZE - 1, "the steps from the target to the goal"),
    }
    position_features = {
        **features.lead(MAX_EVALUATION), "die": (0, CUBES, "what has been rolled; 0 at a roll"),
    }

    def __init__(self):
        self.players = 2
        self.action_bits = ACTION_BITS
        self.max_moves = CUBES  # the die's faces, or three steps for each of two cubes
        self.state_size = sizeof(Board)
        self.has_chance = self.has_own_turns = True

    cdef int write_weights(self, const State* state, int* weights) noexcept nogil:
        cdef int face
        if die_of(state):
            return 0
        for face in range(CUBES):
            weights[face] = 1
        return CUBES

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const uint8_t* own = (<const Board*>state).squares[seat]
        cdef int face, count, below, above
        if not die_of(state):
            for face in range(CUBES):
                moves[face] = move_of(seat, ROLLED, face + 1)
            return CUBES
        below, above = nearest(own, die_of(state), -1), nearest(own, die_of(state), 1)
        count = write_steps(seat, min(below, above), moves)
        if below != above:
            count += write_steps(seat, max(below, above), moves + count)
        return count

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef Board* board = <Board*>child
        cdef int seat = seat_of(move), origin = origin_of(move), target = target_of(move), cube
        board[0] = (<const Board*>state)[0]
        if origin == ROLLED:
            board.squares[0][0], child.turn = target, seat
            return
        for cube in range(1, CUBES + 1):
            if board.squares[1 - seat][cube] == target:
                board.squares[1 - seat][cube] = GONE
            if board.squares[seat][cube] == target:
                board.squares[seat][cube] = GONE
            elif board.squares[seat][cube] == origin:
                board.squares[seat][cube] = target
        board.squares[0][0], child.turn = 0, 1 - seat
        child.winner = seat if has_won(board, seat) else NOBODY

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        """The seats share the whole range of values, by the squares of their paces."""
        cdef int first = pace_of(<const Board*>state, 0), second = pace_of(<const Board*>state, 1)
        strengths[0] = MAX_EVALUATION * first * first // (first * first + second * second)
        strengths[1] = MAX_EVALUATION * second * second // (first * first + second * second)

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int seat, target
        cdef Move move
        for move in moves[:count]:
            seat, target = seat_of(move), target_of(move)
            rows[0], rows[1] = origin_of(move), target
            rows[2] = cube_on(board.squares[seat], origin_of(move))
            rows[3] = (cube_on(board.squares[seat], target) > 0) + 2 * (
                cube_on(board.squares[1 - seat], target) > 0
            )
            rows[4] = distance_of(seat, target)
            rows += 5

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef int strengths[2]
        self.measure(state, strengths)
        values[0], values[1] = strengths[seat] - strengths[1 - seat], die_of(state)

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int seat, cube
        memset(cells, 0, SQUARES)
        for seat in range(2):
            for cube in range(1, CUBES + 1):
                if board.squares[seat][cube] != GONE:
                    cells[board.squares[seat][cube]] = 1 + seat + 16 * (cube - 1)
        return True

    def start(self):
        return self.parse("A1A2A3../A4A5.../A6...B6/...B5B4/..B3B2B1 A -")

    def parse(self, str text):
        cdef Board board
        rows, turn, die = notation.read_fields(text, "board", "seat to move", "die or -")
        if not re.fullmatch(r"(([AB][1-6]|\.){5}/){5}", f"{rows.upper()}/"):
            raise ValueError("expected 5 rows between slashes, each of 5 dots or cubes such as B6")
        if not re.fullmatch("[1-6-]", die):
            raise ValueError(f"the die is from 1 to 6, or - before the roll, not {die!r}")
        marks = re.findall(r"[AB][1-6]|\.", rows.upper())
        memset(&board, 0, sizeof(Board))
        for seat, names in enumerate(NAMES):
            for cube, name in enumerate(names, start=1):
                if marks.count(name) > 1:
                    raise ValueError(f"the cube {name} is there twice")
                board.squares[seat][cube] = marks.index(name) if name in marks else GONE
        winners = [seat for seat in range(2) if has_won(&board, seat)]
        if len(winners) == 2:
            raise ValueError("both seats have won")
        board.squares[0][0] = int(die.replace("-", "0"))
        board.head.turn = notation.read_seat(turn, 2)
        board.head.winner = winners[0] if winners else NOBODY
        return self.pack(&board)

    def arranged(self, bytes state, list stacks, int turn):
        shown = notation.write_position(stacks, [SIZE] * SIZE, turn)
        return f"{shown} {die_of(self.view(state)) or '-'}"

    def move_text(self, Move move):
        names = [notation.square_name(square, SIZE) for square in self.path(move)]
        return "-".join(names) or str(target_of(move))

    def spellings(self, bytes state, Move move):
        return [self.move_text(move).replace("-", "")]

    def cells(self):
        return notation.square_cells(SIZE)

    def path(self, Move move):
        return () if origin_of(move) == ROLLED else (origin_of(move), target_of(move))

    def remarks(self, bytes state):
        return [f"The die shows {die}." for die in [die_of(self.view(state))] if die]


cdef inline int die_of(const State* state) noexcept nogil:
    return (<const Board*>state).squares[0][0]


cdef inline Move move_of(int seat, int origin, int target) noexcept nogil:
    return seat_bits(seat, ACTION_BITS) | origin << SQUARE_BITS | target


cdef inline int origin_of(Move move) noexcept nogil:
    return target_of(move >> SQUARE_BITS)


cdef inline int target_of(Move move) noexcept nogil:
    return move & ((1 << SQUARE_BITS) - 1)


cdef inline int cube_on(const uint8_t* own, int square) noexcept nogil:
    """0 for none."""
    cdef int cube = CUBES
    while cube and own[cube] != square:
        cube -= 1
    return cube


cdef inline int nearest(const uint8_t* own, int cube, int step) noexcept nogil:
    """The square of that cube, or else of the next in that direction, or GONE."""
    while 1 <= cube + step <= CUBES and own[cube] == GONE:
        cube += step
    return own[cube]


cdef inline int distance_of(int seat, int square) noexcept nogil:
    if seat == 0:
        square = SQUARES - 1 - square
    return max(square % SIZE, square // SIZE)


cdef inline int write_steps(int seat, int origin, Move* moves) noexcept nogil:
    """Along the row, along the column and diagonally, in the order of their destinations."""
    cdef int count = 0, step, across, down
    for step in range(3 if origin != GONE else 0):
        across = (1 - 2 * seat) * (step != 1)
        down = (1 - 2 * seat) * (step != 2 * seat)
        if 0 <= origin % SIZE + across < SIZE and 0 <= origin // SIZE + down < SIZE:
            moves[count] = move_of(seat, origin, origin + across + SIZE * down)
            count += 1
    return count


cdef inline bint has_won(const Board* board, int seat) noexcept nogil:
    if cube_on(board.squares[seat], 0 if seat else SQUARES - 1):
        return True
    return nearest(board.squares[1 - seat], 1, 1) == GONE


cdef inline int pace_of(const Board* board, int seat) noexcept nogil:
    """Each face of the die counts its foremost cube: 1, doubled for each step that it has made."""
    cdef int face, step, square, best, pace = 0
    for face in range(1, CUBES + 1):
        best = 0
        for step in range(-1, 2, 2):
            square = nearest(board.squares[seat], face, step)
            if square != GONE:
                best = max(best, 16 >> distance_of(seat, square))
        pace += best
    return pace
