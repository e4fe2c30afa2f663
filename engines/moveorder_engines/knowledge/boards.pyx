"""Symmetries and stored forms of positions. Any game has the text of its positions, at least."""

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
        return write_fields(board.head.turn, board.discs, 2, 8)

    cpdef bytes decode(self, bytes stored):
        cdef OthelloBoard board
        board.head = State(read_fields(stored, board.discs, 2, 8), NOBODY)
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
        cdef uint64_t[3] sets = [
            unspaced(board.pieces[0]), unspaced(board.pieces[1]), unspaced(board.kings)
        ]
        return write_fields(board.head.turn, sets, 3, 4)

    cpdef bytes decode(self, bytes stored):
        cdef CheckersBoard board
        cdef uint64_t sets[3]
        board.head = State(read_fields(stored, sets, 3, 4), NOBODY)
        if (
            sets[0] & sets[1] or sets[2] & ~(sets[0] | sets[1])
            or max(count_bits(sets[0]), count_bits(sets[1])) > MAX_PIECES
        ):
            raise ValueError("the pieces make no position")
        board.pieces[0], board.pieces[1] = spaced(sets[0]), spaced(sets[1])
        board.kings = spaced(sets[2])
        return self.game.pack(&board)

    def fewest_pieces(self, bytes state):
        cdef const CheckersBoard* board = <const CheckersBoard*>self.game.view(state)
        return min(count_bits(board.pieces[0]), count_bits(board.pieces[1]))


cdef bytes write_fields(int turn, const uint64_t* sets, int count, int width):
    """The seat to move, then each set of squares in `width` bytes, the lowest first."""
    cdef unsigned char stored[17]
    cdef int index
    stored[0] = turn
    for index in range(count * width):
        stored[1 + index] = sets[index // width] >> 8 * (index % width) & 0xFF
    return stored[:1 + count * width]


cdef int read_fields(bytes stored, uint64_t* sets, int count, int width) except -1:
    cdef const unsigned char* source = stored
    cdef int index
    if len(stored) != 1 + count * width or source[0] > 1:
        raise ValueError("a position has the wrong form")
    for index in range(count):
        sets[index] = 0
    for index in range(count * width):
        sets[index // width] |= <uint64_t>source[1 + index] << 8 * (index % width)
    return source[0]
