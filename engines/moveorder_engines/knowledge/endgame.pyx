"""Checkers endings of up to four pieces, solved by retrograde analysis.

The table has a byte for each position with Black to move: 0 for a draw, else one more than the
plies to the end under best play. An odd number of plies is a win, and an even one a loss.
White's positions are looked up turned round. Positions are numbered by their count of pieces,
then by their squares in colexicographic order, then by two bits a piece: White, and king.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy

from moveorder_engines.bits cimport bit, count_bits, lowest_bit
from moveorder_engines.core cimport MAX_EVALUATION, NOBODY, Member, Move, State, detail_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game, make_move
from moveorder_engines.games.checkers_board cimport (
    SQUARES, Board, bit_of_square, crowning_row, square_of_bit,
)
from moveorder_engines.knowledge.squares cimport turn_board


cdef enum:
    MOST_PIECES = 4
    UNKNOWN = -1
    DRAWN = 0

MAX_PIECES = MOST_PIECES

cdef int64_t CHOOSE[33][MOST_PIECES + 1]
cdef int64_t FIRST[MOST_PIECES + 2]  # the number of the first position with so many pieces


cdef void fill_tables():
    cdef int squares, pieces
    for squares in range(33):
        CHOOSE[squares][0] = 1
        for pieces in range(1, MOST_PIECES + 1 if squares else 0):
            CHOOSE[squares][pieces] = CHOOSE[squares - 1][pieces - 1] + CHOOSE[squares - 1][pieces]
    for pieces in range(MOST_PIECES + 1):
        FIRST[pieces + 1] = FIRST[pieces] + (CHOOSE[32][pieces] << 2 * pieces)


fill_tables()


cdef inline int64_t number_of(const Board* board) noexcept nogil:
    cdef uint64_t left = board.pieces[0] | board.pieces[1]
    cdef int64_t squares = 0, kinds = 0
    cdef int pieces = 0, at
    while left:
        at = lowest_bit(left)
        kinds |= ((board.pieces[1] >> at & 1) << 1 | board.kings >> at & 1) << 2 * pieces
        pieces += 1
        squares += CHOOSE[square_of_bit(at) - 1][pieces]
        left &= left - 1
    return FIRST[pieces] + (squares << 2 * pieces | kinds)


cdef bint set_up(int64_t number, int pieces, Board* board) noexcept nogil:
    """False if a man would stand where it is crowned."""
    cdef int64_t kinds = number - FIRST[pieces], squares = kinds >> 2 * pieces
    cdef int square = 31, piece, at
    board.head = State(0, NOBODY)
    board.pieces[0] = board.pieces[1] = board.kings = 0
    for piece in range(pieces - 1, -1, -1):
        while CHOOSE[square][piece + 1] > squares:
            square -= 1
        squares -= CHOOSE[square][piece + 1]
        at = bit_of_square(square + 1)
        board.pieces[kinds >> 2 * piece + 1 & 1] |= bit(at)
        board.kings |= <uint64_t>(kinds >> 2 * piece & 1) << at
    return not (
        (board.pieces[0] & crowning_row(0) | board.pieces[1] & crowning_row(1)) & ~board.kings
    )


cdef class Endings(Member):
    cdef readonly Game game
    cdef readonly int pieces
    cdef uint8_t* results

    def __init__(self, Game game not None, int pieces, bytes stored=None):
        """Solve the endings, or take them from what `dump` gave."""
        cdef int count
        if not 2 <= pieces <= MOST_PIECES or game.state_size != sizeof(Board):
            raise ValueError(f"only checkers endings of 2 to {MOST_PIECES} pieces are solved")
        if stored is not None and len(stored) != FIRST[pieces + 1]:
            raise ValueError("the table has the wrong length")
        self.game, self.pieces = game, pieces
        self.results = <uint8_t*>self.allocate(FIRST[pieces + 1])
        if stored is not None:
            memcpy(self.results, <const char*>stored, len(stored))
        else:
            for count in range(1, pieces + 1):
                Solver(self, count).solve()

    cdef int result(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Board turned
        if count_bits(board.pieces[0] | board.pieces[1]) > self.pieces:
            return UNKNOWN
        if state.turn:
            turn_board(board, &turned)
            board = &turned
        return self.results[number_of(board)]

    def probe(self, bytes state):
        """For the side to move: (1, 0 or -1; plies to the end, or 0), or None if not covered."""
        cdef int result = self.result(self.game.view(state))
        if result == UNKNOWN:
            return None
        return (0, 0) if result == DRAWN else (-1 if result & 1 else 1, result - 1)

    def census(self, int pieces):
        """With so many pieces, of both colours: wins, draws, losses and the longest win."""
        cdef int64_t number, wins = 0, draws = 0, losses = 0
        cdef int longest = 0, result
        cdef Board board
        if not 2 <= pieces <= self.pieces:
            raise ValueError(f"the table has no endings of {pieces} pieces")
        for number in range(FIRST[pieces], FIRST[pieces + 1]):
            if set_up(number, pieces, &board) and board.pieces[0] and board.pieces[1]:
                result = self.results[number]
                draws += result == DRAWN
                losses += result & 1
                if result != DRAWN and not result & 1:
                    wins += 1
                    longest = max(longest, result - 1)
        return wins, draws, losses, longest

    def dump(self):
        return self.results[:FIRST[self.pieces + 1]]


cdef class Solver(Member):
    """The positions with one count of pieces. Captures lead to smaller ones, already solved."""

    cdef Endings endings
    cdef int pieces
    cdef int64_t first, count
    cdef uint8_t* results
    cdef uint8_t* open_moves  # the moves not yet known to lose; 0 if no step is legal
    cdef uint8_t* longest_loss  # the result if the captures were the only moves, and all lost
    cdef Move* moves
    cdef int highest  # of the results so far

    def __init__(self, Endings endings, int pieces):
        self.endings, self.pieces = endings, pieces
        self.first, self.count = FIRST[pieces], FIRST[pieces + 1] - FIRST[pieces]
        self.results = endings.results + self.first
        self.open_moves = <uint8_t*>self.allocate(self.count)
        self.longest_loss = <uint8_t*>self.allocate(self.count)
        self.moves = <Move*>self.allocate(endings.game.longest_list() * sizeof(Move))

    def solve(self):
        cdef int64_t index
        cdef int result = 1
        with nogil:
            for index in range(self.count):
                self.judge_captures(index)
        while result <= self.highest:
            PyErr_CheckSignals()
            with nogil:
                self.spread(result)
            result += 1

    cdef void settle(self, int64_t index, int result) noexcept nogil:
        self.results[index] = result
        self.highest = max(self.highest, result)

    cdef void judge_captures(self, int64_t index) noexcept nogil:
        cdef Board board, child
        cdef int steps = 0, quickest_win = 0, longest_loss = 1, rank, reply
        cdef bint escapes = False
        if not set_up(self.first + index, self.pieces, &board):
            return
        for rank in range(self.endings.game.generate(&board.head, 0, self.moves)):
            if not detail_of(self.moves[rank]):
                steps += 1
                continue
            make_move(self.endings.game, &board.head, self.moves[rank], &child.head)
            reply = self.endings.result(&child.head)
            if reply == DRAWN or reply & 1:
                escapes = True
            else:
                longest_loss = max(longest_loss, reply + 1)
            if reply & 1 and (not quickest_win or reply + 1 < quickest_win):
                quickest_win = reply + 1
        self.open_moves[index] = steps + escapes if steps else 0
        self.longest_loss[index] = longest_loss
        if quickest_win:
            self.settle(index, quickest_win)  # unless a step turns out to be quicker
        elif not steps and not escapes:
            self.settle(index, longest_loss)

    cdef void spread(self, int result) noexcept nogil:
        """From each position with this result to those one step before it."""
        cdef uint8_t* end = self.results + self.count
        cdef uint8_t* found = <uint8_t*>memchr(self.results, result, self.count)
        cdef Board board, turned
        while found != NULL:
            set_up(self.first + (found - self.results), self.pieces, &board)
            turn_board(&board, &turned)
            self.take_back_steps(&turned, result)
            found = <uint8_t*>memchr(found + 1, result, end - found - 1)

    cdef void take_back_steps(self, const Board* board, int result) noexcept nogil:
        """Black has just stepped: a man forwards, perhaps to be crowned, or a king anywhere."""
        cdef uint64_t empty = SQUARES & ~(board.pieces[0] | board.pieces[1])
        cdef uint64_t left = board.pieces[0], piece, behind, ahead
        while left:
            piece = bit(lowest_bit(left))
            left ^= piece
            behind, ahead = (piece >> 4 | piece >> 5) & empty, (piece << 4 | piece << 5) & empty
            if piece & board.kings:
                self.take_back(board, piece, behind | ahead, True, result)
            if piece & (crowning_row(0) | ~board.kings):
                self.take_back(board, piece, behind, False, result)

    cdef void take_back(
        self, const Board* board, uint64_t piece, uint64_t origins, bint king, int result
    ) noexcept nogil:
        cdef Board before = board[0]
        cdef uint64_t origin
        cdef int64_t index
        while origins:
            origin = bit(lowest_bit(origins))
            origins ^= origin
            before.pieces[0] = board.pieces[0] ^ piece | origin
            before.kings = board.kings & ~piece | (origin if king else 0)
            index = number_of(&before) - self.first
            if not self.open_moves[index]:
                continue
            if result & 1:
                if self.results[index] == DRAWN or self.results[index] > result + 1:
                    self.settle(index, result + 1)
            else:
                self.open_moves[index] -= 1
                if not self.open_moves[index]:
                    self.settle(index, max(result + 1, <int>self.longest_loss[index]))


cdef class SolvedValues(Evaluation):
    """A leaf's true value where the table has it, with nearer wins higher; else the evaluation."""

    cdef Evaluation inner
    cdef Endings endings

    def __init__(self, Evaluation inner not None, Endings endings not None):
        self.inner, self.endings, self.game = inner, endings, inner.game

    cdef int evaluate(self, const State* state, int seat) noexcept nogil:
        cdef int result = self.endings.result(state)
        if result == UNKNOWN:
            return self.inner.evaluate(state, seat)
        if result == DRAWN:
            return 0
        if (result & 1) == (seat == state.turn):
            return result - MAX_EVALUATION
        return MAX_EVALUATION - result

    cdef int raise_error(self) except -1:
        return self.inner.raise_error()
