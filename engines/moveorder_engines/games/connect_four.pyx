"""Connect Four. An action is the bit of the cell that the move fills."""

import re

from libc.stdint cimport int16_t, uint8_t, uint64_t

from moveorder_engines.bits cimport bit, count_bits, lowest_bit, mix, rarely
from moveorder_engines.core cimport DRAW, NOBODY, WIN, Move, Node, State, seat_bits, seat_of
from moveorder_engines.game cimport Bounds, Game
from moveorder_engines.games.connect_four_board cimport (
    Board, Grid, has_four, key_of, landing_cells, lay_out_grid, occupied, threats_of,
)

from moveorder_engines.games import features, notation


cdef enum:
    ACTION_BITS = 6
    PLANES = 5  # at most 16 lines run through a cell


cdef class ConnectFour(Game):
    move_pattern = r"[1-9]"
    board_style = "columns"
    piece_letters = (notation.LETTERS,)

    cdef readonly int columns, rows
    cdef readonly dict move_features, position_features
    cdef Grid grid
    cdef uint8_t mirror_of[64]
    cdef uint8_t index_of[64]  # among `cells()`
    cdef uint64_t planes[PLANES]  # the cells with each bit of `lines_through`

    def __init__(self, int columns, int rows):
        cdef int column, row, at, plane, size = columns * rows
        if min(columns, rows) < 4 or columns * (rows + 1) > 64:
            raise ValueError(f"a board of {columns} by {rows} does not fit")
        self.players, self.action_bits, self.state_size = 2, ACTION_BITS, sizeof(Board)
        self.columns, self.rows, self.max_moves = columns, rows, columns
        lay_out_grid(&self.grid, columns, rows)
        for column in range(columns):
            for row in range(rows):
                at = column * (rows + 1) + row
                self.mirror_of[at] = (columns - 1 - column) * (rows + 1) + row
                self.index_of[at] = (rows - 1 - row) * columns + column
                for plane in range(PLANES):
                    self.planes[plane] |= <uint64_t>(self.grid.lines_through[at] >> plane & 1) << at
        self.move_features = {
            **features.target(size),
            **features.gain(1, 16),
            "wins": (0, 1, "1 if it completes a four"),
            "blocks": (0, 1, "1 if it fills a cell that would complete an enemy four"),
            "under": (0, 3, "who threatens the cell above: 1 the mover, 2 the enemy, 3 both"),
            "threats": (0, 20, "the empty cells that would complete a four only after it"),
            "own_row_threats": (0, 20, "those in the mover's rows: odd for A, and even for B"),
            "open_threats": (0, 9, "the mover's threats that can be played after it"),
        }
        self.position_features = {
            **features.lead(16 * size), "empty": (0, size, "the empty cells")
        }

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        return write_moves(landing_cells(&self.grid, occupied(<const Board*>state)), seat, moves)

    cdef int count_moves(self, const State* state, int seat, Move* scratch) noexcept nogil:
        return count_bits(landing_cells(&self.grid, occupied(<const Board*>state)))

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Board* result = <Board*>child
        cdef int seat = seat_of(move)
        cdef uint64_t placed = bit(move & 63)
        cdef uint64_t own = board.stones[seat] | placed, filled = occupied(board) | placed
        result.head.winner = DRAW if filled == self.grid.cells else NOBODY
        if rarely(board.threats[seat] & placed != 0):
            result.head.winner = seat
        result.stones[seat], result.stones[1 - seat] = own, board.stones[1 - seat]
        result.threats[seat] = threats_of(&self.grid, own, filled)
        result.threats[1 - seat] = board.threats[1 - seat] & ~placed
        result.mirror_key = board.mirror_key + (<uint64_t>(2 - seat) << self.mirror_of[move & 63])

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int seat, plane
        for seat in range(2):
            strengths[seat] = 0
            for plane in range(PLANES):
                strengths[seat] += count_bits(board.stones[seat] & self.planes[plane]) << plane

    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil:
        return 0

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return mix(key_of(<const Board*>state))

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t placed, filled, own, enemy, after, fresh
        cdef int seat
        cdef Move move
        for move in moves[:count]:
            seat, placed = seat_of(move), bit(move & 63)
            own, enemy = board.threats[seat], board.threats[1 - seat]
            filled = occupied(board) | placed
            after = threats_of(&self.grid, board.stones[seat] | placed, filled)
            fresh = after & ~own
            rows[0], rows[1] = self.index_of[move & 63], self.grid.lines_through[move & 63]
            rows[2], rows[3] = own & placed != 0, enemy & placed != 0
            rows[4] = (own & placed << 1 != 0) + 2 * (enemy & placed << 1 != 0)
            rows[5] = count_bits(fresh)
            rows[6] = count_bits(fresh & self.grid.odd_rows << seat)
            rows[7] = count_bits(after & landing_cells(&self.grid, filled))
            rows += 8

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef int strengths[2]
        self.measure(state, strengths)
        values[0] = strengths[seat] - strengths[1 - seat]
        values[1] = count_bits(self.grid.cells & ~occupied(<const Board*>state))

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t left = self.grid.cells
        cdef int at
        while left:
            at = lowest_bit(left)
            cells[self.index_of[at]] = (board.stones[0] >> at & 1) + 2 * (board.stones[1] >> at & 1)
            left &= left - 1
        return True

    cdef Bounds bounds(self, const Node* node) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef uint64_t landing = landing_cells(&self.grid, occupied(board))
        cdef int now = WIN - node.ply, empty = count_bits(self.grid.cells & ~occupied(board))
        cdef Bounds found
        if rarely(board.threats[node.seat] & landing != 0):
            return Bounds(now - 1, now - 1)
        if not safe_cells(board, landing, node.seat):
            return Bounds(2 - now, 2 - now)
        found = Bounds(4 - now if empty >= 4 else 0, now - 3 if empty >= 3 else 0)
        if node.alpha >= empty - now:
            found.upper = min(found.upper, -by_following(&self.grid, board, 1 - node.seat, 0, now))
        if node.beta <= now - empty + 1:
            found.lower = max(found.lower, by_following(&self.grid, board, node.seat, 1, now))
        return found

    cdef int safe_moves(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t landing = landing_cells(&self.grid, occupied(board))
        return write_moves(
            board.threats[seat] & landing or safe_cells(board, landing, seat) or landing & -landing,
            seat, moves,
        )

    cdef uint64_t canonical_hash(self, const State* state, int* mirror) noexcept nogil:
        cdef const Board* board = <const Board*>state
        mirror[0] = board.mirror_key < key_of(board)
        return mix(min(board.mirror_key, key_of(board)))

    cdef Move mirrored(self, Move move, int mirror) noexcept nogil:
        return move & ~63ULL | self.mirror_of[move & 63] if mirror else move

    def moves_left(self, bytes state):
        return count_bits(self.grid.cells & ~occupied(<const Board*>self.view(state)))

    def start(self):
        return self.parse(f"{'/'.join(['.' * self.columns] * self.rows)} A")

    def parse(self, str text):
        cdef Board board
        cdef int seat, at, row, column
        rows, turn = notation.read_fields(text, "board", "seat to move")
        stacks = notation.read_rows(rows, [self.columns] * self.rows, 2)
        board.stones[0] = board.stones[1] = board.mirror_key = 0
        for index, stack in enumerate(stacks):
            row, column = divmod(index, self.columns)
            at = column * (self.rows + 1) + self.rows - 1 - row
            if stack and row + 1 < self.rows and not stacks[index + self.columns]:
                raise ValueError(f"column {column + 1} has a stone above an empty cell")
            for seat in stack:
                board.stones[seat] |= bit(at)
                board.mirror_key += <uint64_t>(2 - seat) << self.mirror_of[at]
        board.head.turn = notation.read_seat(turn, 2)
        board.head.winner = DRAW if occupied(&board) == self.grid.cells else NOBODY
        for seat in range(2):
            board.threats[seat] = threats_of(&self.grid, board.stones[seat], occupied(&board))
            if has_four(&self.grid, board.stones[seat]):
                if board.head.winner >= 0:
                    raise ValueError("both seats have four in a line")
                board.head.winner = seat
        return self.pack(&board)

    def arranged(self, bytes state, list stacks, int turn):
        return notation.write_position(stacks, [self.columns] * self.rows, turn)

    def move_text(self, Move move):
        return str((move & 63) // (self.rows + 1) + 1)

    def split_moves(self, str text):
        # Records run their columns together: 4453.
        return re.findall(r"[0-9]|[^\s,0-9]+", text)

    def cells(self):
        return [
            (f"{chr(ord('a') + column)}{self.rows - row}", column, row)
            for row in range(self.rows)
            for column in range(self.columns)
        ]

    def path(self, Move move):
        return (self.index_of[move & 63],)


cdef inline int write_moves(uint64_t cells, int seat, Move* moves) noexcept nogil:
    cdef int count = 0
    while cells:
        moves[count] = seat_bits(seat, ACTION_BITS) | lowest_bit(cells)
        count += 1
        cells &= cells - 1
    return count


cdef inline uint64_t safe_cells(const Board* board, uint64_t landing, int seat) noexcept nogil:
    """The moves after which the enemy cannot win at once."""
    cdef uint64_t enemy = board.threats[1 - seat], urgent = landing & enemy
    if urgent & (urgent - 1):
        return 0
    return (urgent if urgent else landing) & ~(enemy >> 1)


cdef inline int by_following(
    const Grid* grid, const Board* board, int seat, bint moves_first, int now
) noexcept nogil:
    """A value that `seat` is sure of if it only answers; -WIN if that proves nothing.

    A column ends at the seat's lowest threat in it. Its empty cells are paired from that end down,
    and the seat answers the lower cell of a pair with the upper one. The cells left over, all at
    the bottom, answer each other. If the enemy's share has no four, the enemy cannot win.
    """
    cdef uint64_t filled = occupied(board), landing = landing_cells(grid, filled)
    cdef uint64_t threats = board.threats[seat] & ~landing, ends = threats | grid.spare
    cdef uint64_t left = (ends ^ (ends - grid.bottom)) & grid.cells & ~filled
    if count_bits(left) & 1 != moves_first:
        return -WIN
    cdef uint64_t end_odd = ((left & ~(left >> 1) & grid.odd_rows) + grid.cells) & grid.spare
    cdef uint64_t share = left & ~landing & ~(grid.odd_rows ^ (end_odd - (end_odd >> grid.rows)))
    if has_four(grid, board.stones[1 - seat] | left ^ share):
        return -WIN
    if threats or has_four(grid, board.stones[seat] | share):
        return now - count_bits(left)
    return 0
