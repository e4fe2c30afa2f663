"""Symmetries and stored forms of positions. Any game has the text of its positions, at least."""

from struct import Struct

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from moveorder_engines.bits cimport count_bits, reverse_bytes
from moveorder_engines.core cimport NOBODY
from moveorder_engines.games.checkers_board cimport Board as CheckersBoard
from moveorder_engines.games.othello_board cimport Board as OthelloBoard
from moveorder_engines.knowledge.squares cimport (
    mirror_files, spaced, transpose, turn_board, unspaced,
)

from moveorder_engines.games.checkers_fen import MAX_PIECES

# The seat to move, then the sets of squares.
OTHELLO, CHECKERS = Struct("<BQQ"), Struct("<BIII")


cdef class Boards:
    def __init__(self, Game game not None):
        self.game = game

    cdef void standardise(self, const State* state, State* standard) noexcept nogil:
        memcpy(standard, state, self.game.state_size)

    cpdef bytes encode(self, bytes state):
        return self.game.format(state).encode()

    cpdef bytes decode(self, bytes stored):
        return self.game.parse(stored.decode())

    def fewest_pieces(self, bytes state):
        """How many pieces the seat with the fewest has on the board."""
        owners = [seat for stack in self.game.pieces(state) for seat, _ in stack]
        return min([owners.count(seat) for seat in range(self.game.players)])


cdef class OthelloBoards(Boards):
    """The eight turns and reflections, each also with the colours exchanged."""

    def __init__(self, Game game):
        Boards.__init__(self, game)
        self.has_symmetries = True

    cdef void standardise(self, const State* state, State* standard) noexcept nogil:
        cdef const OthelloBoard* board = <const OthelloBoard*>state
        cdef OthelloBoard* least = <OthelloBoard*>standard
        cdef uint64_t own = board.discs[state.turn], enemy = board.discs[1 - state.turn]
        cdef int step
        least.head = State(0, state.winner)
        least.discs[0], least.discs[1] = own, enemy
        for step in range(7):
            if step == 3:
                own, enemy = transpose(own), transpose(enemy)
            elif step & 1:
                own, enemy = mirror_files(own), mirror_files(enemy)
            else:
                own, enemy = reverse_bytes(own), reverse_bytes(enemy)
            if own < least.discs[0] or own == least.discs[0] and enemy < least.discs[1]:
                least.discs[0], least.discs[1] = own, enemy

    cpdef bytes encode(self, bytes state):
        cdef const OthelloBoard* board = <const OthelloBoard*>self.game.view(state)
        return OTHELLO.pack(board.head.turn, board.discs[0], board.discs[1])

    cpdef bytes decode(self, bytes stored):
        cdef OthelloBoard board
        turn, board.discs[0], board.discs[1] = fields_of(stored, OTHELLO)
        board.head = State(turn, NOBODY)
        if board.discs[0] & board.discs[1]:
            raise ValueError("a square holds two discs")
        return self.game.pack(&board)


cdef class CheckersBoards(Boards):
    """The half turn with the colours exchanged."""

    def __init__(self, Game game):
        Boards.__init__(self, game)
        self.has_symmetries = True

    cdef void standardise(self, const State* state, State* standard) noexcept nogil:
        if state.turn:
            turn_board(<const CheckersBoard*>state, <CheckersBoard*>standard)
        else:
            memcpy(standard, state, sizeof(CheckersBoard))

    cpdef bytes encode(self, bytes state):
        cdef const CheckersBoard* board = <const CheckersBoard*>self.game.view(state)
        black, white = unspaced(board.pieces[0]), unspaced(board.pieces[1])
        return CHECKERS.pack(board.head.turn, black, white, unspaced(board.kings))

    cpdef bytes decode(self, bytes stored):
        cdef CheckersBoard board
        cdef uint64_t black, white, kings
        turn, black, white, kings = fields_of(stored, CHECKERS)
        most = max(count_bits(black), count_bits(white))
        if black & white or kings & ~(black | white) or most > MAX_PIECES:
            raise ValueError("the pieces make no position")
        board.head, board.kings = State(turn, NOBODY), spaced(kings)
        board.pieces[0], board.pieces[1] = spaced(black), spaced(white)
        return self.game.pack(&board)

    def fewest_pieces(self, bytes state):
        cdef const CheckersBoard* board = <const CheckersBoard*>self.game.view(state)
        return min(count_bits(board.pieces[0]), count_bits(board.pieces[1]))


cdef tuple fields_of(bytes stored, form):
    if len(stored) != form.size or stored[0] > 1:
        raise ValueError("a position has the wrong form")
    return form.unpack(stored)
