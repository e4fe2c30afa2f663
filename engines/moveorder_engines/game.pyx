"""A game's defaults, and its face towards Python, where a position is `bytes`."""

import re

from libc.stdlib cimport free, malloc

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport (
    DRAW, LIST_SLACK, MAX_SEATS, NOBODY, WIN, pass_move, python_work,
)

NO_CELL = b"\xff"
MOST_LETTERED_CELLS = 256


cdef class Game(Member):
    # What a move looks like, to tell a malformed one from an illegal one.
    move_pattern = r"\S+"
    # Whether capitals change a move's other spellings, as Bxc3 differs from bxc3.
    case_matters = False
    # Whether a seat that has to pass is out of the game.
    passing_is_out = False
    # How often a position must arise to draw a played game; 0 if that never does.
    drawing_repetitions = 0
    # Whether its positions hold the moves that led to them, so that none arises twice.
    has_history = False
    # What the least piece is worth to the default evaluation: the unit of selective margins.
    piece_worth = 1
    # How the board is drawn: "squares", "chequered" or "holes".
    board_style = "squares"
    tallest_stack = 1
    # By a cell's byte // 16, each seat's letter. With these, `pieces` follows from `write_board`.
    piece_letters = ()
    # Pictures for letters: "crown", or the name of a chess piece.
    piece_glyphs = {}
    # The features in the order of their values, each as name: (lowest, highest, meaning).
    move_features = {}
    position_features = {}

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        return 0

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        memcpy(child, state, self.state_size)

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        cdef int seat
        for seat in range(self.players):
            strengths[seat] = 0

    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil:
        return PLAY_ON

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const uint64_t* words = <const uint64_t*>state
        cdef uint64_t total = 0
        cdef int index
        # The words are mixed apart, so that they need not wait for one another.
        for index in range(1, self.state_size // 8):
            total += mix(words[index] ^ (index * 0xD1342543DE82EF95ULL))
        return total

    cdef int forcing_moves(
        self, const State* state, int seat, Move* moves, bint* must_move
    ) noexcept nogil:
        """The moves that gain and lose no exchange, the greatest gain first; or all, if obliged."""
        cdef int kept = 0, place
        cdef Tactics tactics
        cdef Move move
        must_move[0] = self.stance_of(state, seat) == OBLIGED
        for move in moves[:self.generate(state, seat, moves)]:
            tactics = self.tactics_of(state, move)
            if must_move[0] or tactics.gain > 0 and tactics.exchange >= 0:
                place = kept
                while place and self.tactics_of(state, moves[place - 1]).gain < tactics.gain:
                    moves[place] = moves[place - 1]
                    place -= 1
                moves[place] = move
                kept += 1
        return kept

    cdef DrawRisk draw_risk(self, const State* state) noexcept nogil:
        return DRAW_NEXT

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        pass

    cdef void write_some_features(
        self, const State* state, const Move* moves, int count, uint64_t wanted, int16_t* rows
    ) noexcept nogil:
        self.write_move_features(state, moves, count, rows)

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        pass

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        return False

    cdef int count_moves(self, const State* state, int seat, Move* scratch) noexcept nogil:
        return self.generate(state, seat, scratch)

    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil:
        return DECLINED

    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil:
        return DECLINED

    cdef int survey_leaves(self, const Node* node, int stop, Survey* found) noexcept nogil:
        return DECLINED

    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil:
        return False

    cdef int longest_list(self) noexcept nogil:
        return self.max_moves * (self.players - 1) + LIST_SLACK

    cdef Bounds bounds(self, const Node* node) noexcept nogil:
        return Bounds(-INFINITE, INFINITE)

    cdef int safe_moves(self, const State* state, int seat, Move* moves) noexcept nogil:
        return self.generate(state, seat, moves)

    cdef uint64_t canonical_hash(self, const State* state, int* mirror) noexcept nogil:
        mirror[0] = 0
        return self.hash(state)

    cdef Move mirrored(self, Move move, int mirror) noexcept nogil:
        return move

    cdef int finish(self, const Node* node, int64_t* nodes) noexcept nogil:
        return 0

    cdef const State* view(self, bytes state) except NULL:
        if state is None or len(state) != self.state_size:
            raise ValueError("the position belongs to another game")
        return <const State*><const char*>state

    cdef bytes pack(self, const void* state):
        return (<const char*>state)[:self.state_size]

    cdef Stance stance_of(self, const State* state, int seat) noexcept nogil:
        return AT_EASE

    cdef Tactics tactics_of(self, const State* state, Move move) noexcept nogil:
        return Tactics(0, 0, False)

    # Every game writes these four, but one that has `arranged` may leave out `format`.

    def start(self):
        raise NotImplementedError

    def parse(self, str text):
        """The position for a text. Raises ValueError with the cause."""
        raise NotImplementedError

    def format(self, bytes state):
        if text := self.arranged(state, self.pieces(state), self.view(state).turn):
            return text
        raise NotImplementedError

    def move_text(self, Move move):
        raise NotImplementedError

    # These describe the board, so that text, pictures and pages need no rules.

    def cells(self):
        """(name, x, y) for each cell, with y growing downwards and neighbours 1 apart."""
        return []

    def pieces(self, bytes state):
        """For each cell, its pieces from the bottom up, as (seat, letter)."""
        cdef bytearray board = bytearray(NO_CELL) * MOST_LETTERED_CELLS
        cdef tuple letters = self.piece_letters
        cdef uint8_t cell
        if letters:
            self.write_board(self.view(state), board)
        return [
            [(cell % 16 - 1, letters[cell // 16][cell % 16 - 1])] if cell else []
            for cell in <bytearray>board.rstrip(NO_CELL)
        ]

    def path(self, Move move):
        """The indices of the cells that a move visits."""
        return ()

    def remarks(self, bytes state):
        """Lines about whatever is not on the board."""
        return []

    def seat_names(self):
        return [chr(ord("A") + seat) for seat in range(self.players)]

    # These have defaults that suit most games.

    def split_moves(self, str text):
        return re.findall(r"[^\s,]+", text)

    def spellings(self, bytes state, Move move):
        """Other texts that may stand for a legal move."""
        return []

    def arranged(self, bytes state, list stacks, int turn):
        """Optional: the text of `state` with other `pieces` and turn, which `parse` may refuse."""
        return None

    def drawn_by(self, list states):
        """The rule that draws a played game with these positions, if any."""
        return None

    def moves_left(self, bytes state):
        """The most moves, passes aside, that the game can still last. None if it need not end."""
        return None

    def plies_until_drawn(self, bytes state):
        """After how many plies a rule that counts them may draw a played game, if one does."""
        return None

    # The rest follows from the contract.

    def turn(self, bytes state):
        return self.view(state).turn

    def moves_of(self, bytes state, int seat):
        """The moves that a seat would have, whoever's turn it is."""
        cdef const State* position = self.view(state)
        if not 0 <= seat < self.players:
            raise ValueError(f"there is no seat {seat}")
        cdef Move* moves = <Move*>malloc((self.max_moves + LIST_SLACK) * sizeof(Move))
        if moves == NULL:
            raise MemoryError()
        try:
            listed = [moves[index] for index in range(self.generate(position, seat, moves))]
        finally:
            free(moves)
        self.raise_error()
        return listed

    def legal_moves(self, bytes state):
        """The moves of the seat to move, a forced pass included; none once the game is over."""
        cdef const State* position = self.view(state)
        if position.winner != NOBODY:
            return []
        moves = self.moves_of(state, position.turn)
        if not moves and self.stuck(position, position.turn, 0) == PLAY_ON:
            moves.append(pass_move(position.turn))
        self.raise_error()
        return moves

    def after(self, bytes state, Move move):
        """The position after a move that this game listed for `state`."""
        cdef bytearray child = bytearray(self.state_size)
        make_move(self, self.view(state), move, <State*><char*>child)
        python_work()[0] += 1
        self.raise_error()
        return bytes(child)

    def winner(self, bytes state):
        """A seat, DRAW, or None while the game goes on."""
        cdef const State* position = self.view(state)
        if position.winner != NOBODY:
            return position.winner
        if self.legal_moves(state):
            return None
        cdef int value = self.stuck(position, position.turn, 0)
        if value == 0:
            return DRAW
        return position.turn if value > 0 else seat_after(position.turn, self.players)

    def winner_at_limit(self, bytes state):
        """Who wins a played game that reaches its move limit."""
        return limit_winner(self, self.view(state))

    def aids(self):
        """Those aids to solving that it offers."""
        offers = {
            "bounds": <void*>self.bounds != <void*>Game.bounds,
            "safe_moves": <void*>self.safe_moves != <void*>Game.safe_moves,
            "mirrors": <void*>self.canonical_hash != <void*>Game.canonical_hash,
            "finish": self.finishes_within > 0,
        }
        return [name for name in offers if offers[name]]

    def strengths(self, bytes state):
        cdef int strengths[MAX_SEATS]
        self.measure(self.view(state), strengths)
        self.raise_error()
        return [strengths[seat] for seat in range(self.players)]

    def margins(self, bytes state):
        """Each seat's lead in strength over the strongest other, or the game's own final margin."""
        cdef const State* position = self.view(state)
        cdef int value
        if self.players == 2 and position.winner == NOBODY and not self.legal_moves(state):
            value = self.stuck(position, position.turn, 0)
            if abs(value) > WIN:
                value += -WIN if value > 0 else WIN
                return [-value, value] if position.turn else [value, -value]
        strengths = self.strengths(state)
        return [
            strengths[seat] - max(strengths[:seat] + strengths[seat + 1:])
            for seat in range(self.players)
        ]

    def key(self, bytes state):
        return self.hash(self.view(state))
