"""A game with extra turns, passes, forcing moves and many transpositions: taking from heaps."""

from moveorder_engines.core cimport DRAW, NOBODY, Move, State, seat_bits, seat_of
from moveorder_engines.game cimport Game


cdef struct Board:
    State head
    int heaps[3]
    int scores[3]


cdef int gain_of(const Board* board, Move move) noexcept nogil:
    cdef int action = move & 7
    return (3 * board.heaps[action // 2] + 2 * action) % 5


cdef class Core(Game):
    def __init__(self, int players):
        self.players, self.action_bits, self.max_moves = players, 3, 6
        self.state_size = sizeof(Board)
        self.has_own_turns = self.has_forcing_moves = True

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int action, count = 0
        if (board.heaps[0] + 2 * board.heaps[1] + seat) % 7 == 0:
            return 0
        for action in range(6):
            if board.heaps[action // 2] > action % 2:
                moves[count] = seat_bits(seat, 3) | action
                count += 1
        return count

    cdef int forcing_moves(
        self, const State* state, int seat, Move* moves, bint* must_move
    ) noexcept nogil:
        cdef int index, count = 0
        for index in range(self.generate(state, seat, moves)):
            moves[count] = moves[index]
            count += gain_of(<const Board*>state, moves[index]) >= 3
        return count

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef Board* board = <Board*>child
        cdef int gain = gain_of(<const Board*>state, move), seat = seat_of(move), other
        board[0] = (<const Board*>state)[0]
        board.heaps[(move & 7) // 2] -= 1 + (move & 1)
        board.scores[seat] += gain
        # A gain of 0 or 3 keeps the turn, and among three players one of 2 skips a seat.
        child.turn = (seat + (0 if gain % 3 == 0 else 1 + (gain == 2 and self.players > 2)))
        child.turn %= self.players
        if not board.heaps[0] + board.heaps[1] + board.heaps[2]:
            child.winner = seat
            for other in range(self.players):
                if other != seat and board.scores[other] >= board.scores[seat]:
                    child.winner = DRAW if board.scores[other] == board.scores[seat] else other

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        cdef int seat
        for seat in range(self.players):
            strengths[seat] = (<const Board*>state).scores[seat]

    def moves_left(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        return board.heaps[0] + board.heaps[1] + board.heaps[2]

    def start(self):
        cdef Board board = Board(State(0, NOBODY), [4, 5, 6], [0, 0, 0])
        return self.pack(&board)

    def format(self, bytes state):
        return state.hex()

    def parse(self, str text):
        return bytes.fromhex(text)

    def move_text(self, Move move):
        return str(move & 7)

    def is_forcing(self, bytes state, Move move):
        return gain_of(<const Board*>self.view(state), move) >= 3


class Heaps(Core):
    name = "heaps"

    def __init__(self, players: int = 2):
        Core.__init__(self, players)
