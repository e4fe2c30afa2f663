"""What a game lets orderings see, as Python objects: features by name, and the board."""

from collections.abc import Mapping

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memset

from moveorder_engines.core cimport MAX_SEATS, Move, State
from moveorder_engines.game cimport Game

from moveorder_engines.adapters.answers import PluginError


@cython.final
cdef class Columns:
    """The place of each feature in a row."""

    cdef dict places
    cdef int count
    cdef str title
    cdef object suggest

    def __init__(self, declared, str title, suggest):
        self.places = {name: place for place, name in enumerate(declared)}
        self.count, self.title, self.suggest = len(self.places), title, suggest

    cdef int find(self, name) except -1:
        place = self.places.get(name)
        if place is None:
            raise KeyError(f"{self.title} {name!r}. {self.suggest(str(name), self.places)}")
        return place

    cdef bytes new_rows(self, int rows):
        return zeroed(rows * self.count * sizeof(int16_t))

    cdef object row(self, bytes rows, int index):
        cdef Features row = Features.__new__(Features)
        row.columns, row.rows = self, rows
        row.values_here = values_in(rows) + index * self.count
        return row


@cython.final
@cython.freelist(8)
@cython.no_gc
cdef class Features:
    """Values by name. It outlives its node, and is copied or pickled as a dict."""

    cdef Columns columns
    cdef bytes rows  # which own the values
    cdef const int16_t* values_here

    def __getitem__(self, name):
        return self.values_here[self.columns.find(name)]

    def __contains__(self, name):
        return name in self.columns.places

    def __iter__(self):
        return iter(self.columns.places)

    def __len__(self):
        return self.columns.count

    def __eq__(self, other):
        return self.as_dict() == other

    def __repr__(self):
        return repr(self.as_dict())

    def __reduce__(self):
        return dict, (self.as_dict(),)

    def get(self, name, default=None):
        return self[name] if name in self.columns.places else default

    def keys(self):
        return self.columns.places.keys()

    def values(self):
        return self.as_dict().values()

    def items(self):
        return self.as_dict().items()

    cdef dict as_dict(self):
        return {name: self.values_here[place] for name, place in self.columns.places.items()}


Mapping.register(Features)


@cython.final
cdef class FeatureReader:
    """Reads a game's features and board. `suggest(name, names)` ends the message about a typo."""

    cdef Game game
    cdef str name
    cdef Columns of_moves, of_positions
    cdef tuple cell_names

    def __init__(self, Game game not None, str name, move_features, position_features, suggest):
        self.game, self.name = game, name
        self.of_moves = Columns(move_features, f"{name} has no move feature", suggest)
        self.of_positions = Columns(position_features, f"{name} has no position feature", suggest)

    # These leave a plug-in's exception in the game, where a search will find it.

    cdef bytes move_rows(self, const State* state, const Move* moves, int count):
        cdef bytes rows = self.of_moves.new_rows(count)
        if rows:
            self.game.write_move_features(state, moves, count, values_in(rows))
        return rows

    cdef object position_row(self, const State* state, int seat):
        cdef bytes rows = self.of_positions.new_rows(1)
        if rows:
            self.game.write_position_features(state, seat, values_in(rows))
        return self.of_positions.row(rows, 0)

    cdef bytes board_of(self, const State* state):
        cdef bytes board = zeroed(len(self.names()))
        cdef uint8_t* cells = <uint8_t*>PyBytes_AS_STRING(board)
        if board and (self.game.write_board(state, cells) or self.game.error is not None):
            return board
        if board and write_owners(self.game, state, cells, len(board)):
            return board
        text = self.game.format(self.game.pack(state))
        raise PluginError(f"{self.name} has no board at {text}: it needs `cells` and `pieces`")

    cdef tuple names(self):
        if self.cell_names is None:
            self.cell_names = tuple([cell[0] for cell in self.game.cells()])
        return self.cell_names

    def move_features(self, bytes state, Move move):
        rows = self.move_rows(self.game.view(state), &move, 1)
        self.game.raise_error()
        return self.of_moves.row(rows, 0)

    def position_features(self, bytes state):
        cdef const State* position = self.game.view(state)
        row = self.position_row(position, position.turn)
        self.game.raise_error()
        return row

    def board(self, bytes state):
        board = self.board_of(self.game.view(state))
        self.game.raise_error()
        return board

    def pieces(self, bytes state):
        """The letters on each cell that has any, by its name. None if they do not fit the cells."""
        cdef tuple names = self.names()
        cdef tuple letters = self.game.piece_letters
        cdef const uint8_t* cells
        cdef int at
        if letters:
            board = self.board_of(self.game.view(state))
            cells = board
            return {
                names[at]: letters[cells[at] // 16][cells[at] % 16 - 1]
                for at in range(len(names)) if cells[at]
            }
        stacks = self.game.pieces(state)
        if len(stacks) != len(names):
            return None
        return {name: letters_of(stack) for name, stack in zip(names, stacks) if stack}


cdef inline bytes zeroed(Py_ssize_t size):
    """Given no text, even one byte is a new object, which its maker may still fill."""
    cdef bytes block = PyBytes_FromStringAndSize(NULL, size)
    memset(PyBytes_AS_STRING(block), 0, size)
    return block


cdef inline int16_t* values_in(bytes rows) noexcept:
    return <int16_t*>PyBytes_AS_STRING(rows)


cdef str letters_of(stack):
    return "".join([letter for _, letter in stack])


cdef bint write_owners(Game game, const State* state, uint8_t* cells, int count) except -1:
    """The board that follows from `pieces`: 1 + the seat on top. False if they do not fit."""
    cdef int cell
    stacks = game.pieces(game.pack(state))
    if len(stacks) != count:
        return False
    for cell, stack in enumerate(stacks):
        cells[cell] = 0
        if stack:
            seat = stack[len(stack) - 1][0]
            if not 0 <= seat < MAX_SEATS:
                owner = type(getattr(game, "plugin", game)).__name__
                raise PluginError(f"{owner}.pieces gave {seat}, which is not a seat")
            cells[cell] = 1 + seat
    return count > 0
