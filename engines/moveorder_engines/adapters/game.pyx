"""A game written in Python. Its board is a string, which the position holds as UTF-8."""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int16_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from moveorder_engines.core cimport (
    DRAW, MAX_EVALUATION, MAX_SEATS, NOBODY, WIN, Move, State, seat_bits, seat_of,
)
from moveorder_engines.game cimport PLAY_ON, Game, Tactics
from moveorder_engines.rolls cimport MayRoll

from moveorder_engines.adapters.answers import (
    PluginError, action_list, as_cell, as_stack, board_and_turn, check_board, check_declarations,
    each, feature_ranges, feature_values, integer, listed, outcome_weights,
)
from moveorder_engines.games import notation


cdef enum:
    MAX_BOARD_BYTES = 4096


cdef inline bint is_printable_ascii(const uint8_t* text, Py_ssize_t length) noexcept:
    cdef uint8_t is_other = length == 0
    cdef Py_ssize_t index
    for index in range(length):
        is_other |= <uint8_t>(text[index] - 0x21) > 0x7E - 0x21
    return not is_other


cdef class PythonGame(MayRoll):
    """What the plug-in raises in a search is kept in `error`, and it is asked nothing more."""

    cdef readonly object plugin
    cdef readonly dict move_features, position_features
    cdef list actions, known_cells
    cdef dict action_numbers
    cdef str name
    cdef bint stuck_seat_loses
    cdef int64_t lists  # how many the plug-in has given
    cdef int64_t* last_lists  # the last that had each action

    def __init__(self, plugin, bint has_tactics=False):
        self.plugin, self.has_forcing_moves = plugin, has_tactics
        self.name, self.calls_python = type(plugin).__name__, True
        check_declarations(plugin)
        self.actions = action_list(plugin, self.split_moves)
        self.action_numbers = {action: number for number, action in enumerate(self.actions)}
        self.players = integer(plugin.players, 2, MAX_SEATS, plugin, "players")
        self.action_bits = (len(self.actions) - 1).bit_length()
        self.max_moves = len(self.actions)
        self.last_lists = <int64_t*>self.allocate(self.max_moves * sizeof(int64_t))
        self.has_chance = plugin.has_chance is True
        self.has_own_turns = plugin.has_own_turns is True or self.has_chance
        self.stuck_seat_loses = plugin.stuck_seat_loses is True
        if self.players != 2 and (self.has_chance or self.stuck_seat_loses):
            raise PluginError(f"{self.name}: has_chance and stuck_seat_loses are for two players")
        room = integer(plugin.board_bytes, 1, MAX_BOARD_BYTES, plugin, "board_bytes")
        self.state_size = sizeof(State) + (room // 8 + 1) * 8
        self.move_features = feature_ranges(plugin, "move_feature_ranges")
        self.position_features = feature_ranges(plugin, "position_feature_ranges")

    @property
    def board_style(self):
        return self.plugin.board_style

    def moves_left(self, bytes state):
        longest = self.plugin.longest_game
        return longest and integer(longest, 1, 2**30, self.plugin, "longest_game")

    cdef str read(self, const State* state):
        return (<const char*>(state + 1)).decode("utf-8")

    cdef inline object action_of(self, Move move):
        return self.actions[move & ((1 << self.action_bits) - 1)]

    cdef int number(self, answer, int lowest, int highest, str method) except? -1:
        if type(answer) is int and lowest <= answer <= highest:
            return answer
        return integer(answer, lowest, highest, self.plugin, method)

    cdef int write(self, board, State* state, str method) except -1:
        """All but the turn."""
        cdef Py_ssize_t length = 0, room = self.state_size - sizeof(State)
        cdef const char* text = NULL
        if isinstance(board, str):
            text = PyUnicode_AsUTF8AndSize(board, &length)
        if not is_printable_ascii(<const uint8_t*>text, length):
            check_board(board, self.plugin, method)
        if length >= room:
            raise PluginError(f"{self.name}.{method} returned a board longer than board_bytes")
        winner = self.plugin.winner(board)
        memcpy(state + 1, text, length)
        memset(<char*>(state + 1) + length, 0, room - length)
        state.winner = NOBODY if winner is None else DRAW if winner == DRAW else (
            self.number(winner, 0, self.players - 1, "winner")
        )
        return 0

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept with gil:
        try:
            if self.error is None:
                return self.write_moves(self.read(state), seat, moves)
        except BaseException as error:
            self.error = error
        return 0

    cdef int write_weights(self, const State* state, int* weights) noexcept with gil:
        cdef int index
        try:
            if self.error is None:
                found = self.list_outcomes(self.read(state), state.turn)
                for index, weight in zip(range(self.max_moves), found.values()):
                    weights[index] = weight
                # `generate` reports a list that is too long.
                return sum(found.values()) if len(found) <= self.max_moves else 0
        except BaseException as error:
            self.error = error
        return 0

    cdef dict list_outcomes(self, str board, int seat):
        if not self.has_chance:
            return {}
        return outcome_weights(self.plugin.outcomes(board, seat), self.plugin)

    cdef object list_moves(self, str board, int seat):
        if self.has_chance and (outcomes := self.list_outcomes(board, seat)):
            return list(outcomes)
        answer = self.plugin.moves(board, seat)
        if type(answer) is list or type(answer) is tuple:
            return answer
        return listed(answer, self.plugin, "moves returned", "moves")

    cdef int write_moves(self, str board, int seat, Move* moves) except -1:
        actions = self.list_moves(board, seat)
        cdef int count = 0, number
        self.lists += 1
        cdef int64_t stamp = self.lists
        for action in actions:
            number = self.action_numbers.get(action, -1) if isinstance(action, str) else -1
            if number < 0:
                method = "outcomes" if self.list_outcomes(board, seat) else "moves"
                raise PluginError(f"{self.name}.{method} gave {action!r}, which is not in actions")
            if self.last_lists[number] == stamp or count == self.max_moves:
                raise PluginError(f"{self.name}.moves gave a move twice on {board}")
            self.last_lists[number] = stamp
            moves[count] = seat_bits(seat, self.action_bits) | number
            count += 1
        return count

    cdef void play(self, const State* state, Move move, State* child) noexcept with gil:
        memcpy(child, state, self.state_size)
        try:
            if self.error is None:
                board = self.plugin.play(self.read(state), seat_of(move), self.action_of(move))
                if self.has_own_turns:
                    board, child.turn = board_and_turn(board, self.plugin, self.players)
                self.write(board, child, "play")
        except BaseException as error:
            self.error = error

    cdef void measure(self, const State* state, int* strengths) noexcept with gil:
        cdef int seat
        Game.measure(self, state, strengths)
        try:
            board = self.read(state)
            for seat in range(self.players if self.error is None else 0):
                answer = self.plugin.strength(board, seat)
                strengths[seat] = self.number(answer, -MAX_EVALUATION, MAX_EVALUATION, "strength")
        except BaseException as error:
            self.error = error

    cdef int stuck(self, const State* state, int seat, int ply) noexcept with gil:
        """When nobody can move and nobody has won, it is a draw."""
        cdef int other
        if self.stuck_seat_loses:
            return ply - WIN
        try:
            for other in range(self.players if self.error is None else 0):
                if other != seat and self.list_moves(self.read(state), other):
                    return PLAY_ON
        except BaseException as error:
            self.error = error
        return 0

    cdef Tactics tactics_of(self, const State* state, Move move) noexcept with gil:
        cdef int gain = 0
        try:
            if self.has_forcing_moves and self.error is None:
                board, action = self.read(state), self.action_of(move)
                answer = self.plugin.tactical_gain(board, seat_of(move), action)
                gain = self.number(answer, 0, MAX_EVALUATION, "tactical_gain")
        except BaseException as error:
            self.error = error
        return Tactics(gain, gain, False)

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept with gil:
        cdef int index
        for index in range(count):
            rows += self.write_row(state, seat_of(moves[index]), moves + index, rows)

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept with gil:
        self.write_row(state, seat, NULL, values)

    cdef int write_row(self, const State* state, int seat, const Move* move, int16_t* row) noexcept:
        """Return its length. Its values are in range even after a failure: they index tables."""
        cdef dict ranges = self.position_features if move == NULL else self.move_features
        cdef int place
        values = None
        if ranges and self.error is None:
            try:
                if move == NULL:
                    method = "position_feature_values"
                    answer = self.plugin.position_feature_values(self.read(state), seat)
                else:
                    method, text = "move_feature_values", self.action_of(move[0])
                    answer = self.plugin.move_feature_values(self.read(state), seat, text)
                values = feature_values(answer, ranges, self.plugin, method)
            except BaseException as error:
                self.error = error
        for place, value in enumerate(values or [entry[0] for entry in ranges.values()]):
            row[place] = value
        return len(ranges)

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept with gil:
        try:
            return self.error is None and write_owners(self, state, cells, len(self.cells()))
        except BaseException as error:
            self.error = error
            return False

    cdef bytes position(self, board, int turn, str method):
        cdef bytearray state = bytearray(self.state_size)
        self.write(board, <State*><char*>state, method)
        (<State*><char*>state).turn = turn
        return bytes(state)

    def start(self):
        return self.position(self.plugin.start(), 0, "start")

    def parse(self, str text):
        board, turn = notation.read_fields(text, "board", "seat to move")
        if len(board.encode()) > self.plugin.board_bytes or "\0" in board:
            raise ValueError("the board is too long, or is not text")
        self.plugin.check(board)
        return self.position(board, notation.read_seat(turn, self.players), "check")

    def format(self, bytes state):
        return f"{self.read(self.view(state))} {notation.LETTERS[self.view(state).turn]}"

    def move_text(self, Move move):
        return self.action_of(move)

    def cells(self):
        if self.known_cells is None:
            answer = self.plugin.cells()
            self.known_cells = each(as_cell, answer, self.plugin, "cells", "(name, x, y)")
            vars(self.plugin)["cells"] = self.known_cells.copy  # its own methods ask for them too
        return list(self.known_cells)

    def pieces(self, bytes state):
        answer = self.plugin.pieces(self.read(self.view(state)))
        return each(as_stack, answer, self.plugin, "pieces", "lists of (seat, letter)")

    def path(self, Move move):
        names = [name for name, _, _ in self.cells()]
        answer = self.plugin.path(self.action_of(move))
        return tuple(each(names.index, answer, self.plugin, "path", "the names of cells"))
