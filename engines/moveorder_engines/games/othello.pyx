"""Othello. An action is the square played."""

import re

from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t

from moveorder_engines.bits cimport Lanes, bit, count_bits, four, lowest_bit, rarely, spread, store
from moveorder_engines.core cimport INFINITE, NO_MOVE, NOBODY, Move, Node, State, seat_bits, seat_of
from moveorder_engines.game cimport (
    DECLINED, PLAY_ON, Bounds, Game, Leaves, Survey, Tally, add_if_legal, add_leaf, add_targets,
    change, end_tally, start_tally,
)
from moveorder_engines.games.othello_board cimport Board, around, flipped, playable
from moveorder_engines.games.othello_endings cimport (
    FEW_EMPTIES, final_margin, highest_margin, margin_above, solve_few, value_of,
)
from moveorder_engines.games.othello_flips cimport (
    Flips, count_flips, flips_at, turning_at_least, turning_most,
)

from moveorder_engines.games import features, notation


cdef enum:
    ACTION_BITS = 6

LETTERS = ["X", "O"]
SEAT_MARKS = dict.fromkeys("Xx*Bb", 0) | dict.fromkeys("OoWw", 1)
EMPTY_MARKS = "-."


cdef inline int lead_after(int lead, int turned) noexcept nogil:
    return lead + 1 + 2 * turned


cdef inline Lanes as_bytes(uint64_t squares) noexcept nogil:
    """A byte for each of the lowest 32 squares, as a little-endian CPU stores them."""
    cdef Lanes rows = spread(squares) >> four(0, 8, 16, 24) & spread(0xFF)
    rows = (rows | rows << spread(28)) & spread(0x0000000F0000000FULL)
    rows = (rows | rows << spread(14)) & spread(0x0003000300030003ULL)
    return (rows | rows << spread(7)) & spread(0x0101010101010101ULL)


cdef class Othello(Game):
    move_pattern = r"[a-h][1-8]"
    piece_letters = (LETTERS,)
    move_features = {
        **features.target(64),
        **features.gain(2, 22),
        **features.losses(2, 1, 21),
        "flips": (1, 21, "the discs that it turns"),
        "around": (0, 8, "the empty squares around the target"),
        "frontier": (0, 21, "the turned discs that touch an empty square"),
        "opened": (0, 60, "the empty squares that touch its discs, and none of the mover's others"),
        "parity": (0, 1, "1 if the target's quarter has an odd number of empty squares"),
        "corner": (0, 2, "that quarter's corner: 0 empty, 1 the mover's, 2 the enemy's"),
    }
    position_features = {**features.lead(64), "empty": (0, 64, "the empty squares")}

    def __init__(self):
        self.players = 2
        self.action_bits = ACTION_BITS
        self.max_moves = 64
        self.state_size = sizeof(Board)
        self.ending_is_leaf = True
        self.scores_leaves = True
        self.finishes_within = FEW_EMPTIES

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t squares = playable(board.discs[seat], board.discs[1 - seat])
        return add_targets(seat_bits(seat, ACTION_BITS), squares, moves)

    cdef int count_moves(self, const State* state, int seat, Move* scratch) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return count_bits(playable(board.discs[seat], board.discs[1 - seat]))

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Board* result = <Board*>child
        cdef int seat = seat_of(move)
        cdef uint64_t own = board.discs[seat], enemy = board.discs[1 - seat]
        cdef uint64_t placed = bit(move & 63)
        cdef uint64_t turned = flipped(placed, own, enemy)
        result.head.winner = NOBODY
        result.discs[seat] = own | turned | placed
        result.discs[1 - seat] = enemy ^ turned

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        strengths[0] = count_bits((<const Board*>state).discs[0])
        strengths[1] = count_bits((<const Board*>state).discs[1])

    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil:
        cdef const Board* board = <const Board*>state
        if playable(board.discs[1 - seat], board.discs[seat]):
            return PLAY_ON
        return value_of(final_margin(board.discs[seat], board.discs[1 - seat]))

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t empty = ~(board.discs[0] | board.discs[1]), placed, turned
        cdef uint64_t own = 0, enemy = 0, closed = 0
        cdef int seat = NOBODY, square, flips, corner
        cdef Move move
        for move in moves[:count]:
            if rarely(seat_of(move) != seat):
                seat = seat_of(move)
                own, enemy = board.discs[seat], board.discs[1 - seat]
                closed = empty & ~around(own)
            square = move & 63
            placed = bit(square)
            turned = flipped(placed, own, enemy)
            flips = count_bits(turned)
            corner = (square >> 5) * 56 + (square >> 2 & 1) * 7
            rows[0], rows[1], rows[2], rows[3] = square, flips + 1, flips, flips
            rows[4] = count_bits(around(placed) & empty) - 1
            rows[5] = count_bits(around(empty ^ placed) & turned)
            rows[6] = count_bits(around(turned | placed) & closed & ~placed)
            rows[7] = count_bits(empty & 0x0F0F0F0FULL << (square & 36)) & 1
            rows[8] = (own >> corner & 1) + 2 * (enemy >> corner & 1)
            rows += 9

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        values[0] = count_bits(board.discs[seat]) - count_bits(board.discs[1 - seat])
        values[1] = 64 - count_bits(board.discs[0] | board.discs[1])

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Lanes black, white
        cdef int first
        for first in range(0, 64, 32):
            black, white = as_bytes(board.discs[0] >> first), as_bytes(board.discs[1] >> first)
            store(cells + first, black | white + white)
        return True

    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef uint64_t own = board.discs[node.seat], enemy = board.discs[1 - node.seat]
        cdef Flips flips = count_flips(own, enemy)
        cdef uint64_t squares = flips.playable
        cdef Move mover = seat_bits(node.seat, ACTION_BITS)
        cdef int lead = count_bits(own) - count_bits(enemy)
        cdef int value
        cdef Tally tally = start_tally(found)
        while squares:
            value = lead_after(lead, flips_at(&flips, lowest_bit(squares)))
            if add_leaf(&tally, mover | lowest_bit(squares), value, stop):
                break
            squares &= squares - 1
        return end_tally(&tally, found)

    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef uint64_t own = board.discs[node.seat], enemy = board.discs[1 - node.seat]
        cdef Flips flips = count_flips(own, enemy)
        cdef int lead = count_bits(own) - count_bits(enemy)
        cdef uint64_t cutting = turning_at_least(&flips, (stop - lead) >> 1)
        cdef Tally tally = start_tally(found)
        cdef Move move
        if not cutting:
            return DECLINED
        for move in wanted[:count]:
            if rarely(seat_of(move) != node.seat):
                continue
            add_if_legal(&tally, move, flips.playable >> (move & 63) & 1)
            if cutting >> (move & 63) & 1:
                tally.leaves.highest = lead_after(lead, flips_at(&flips, move & 63))
                break
        return end_tally(&tally, found)

    cdef int survey_leaves(self, const Node* node, int stop, Survey* found) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef uint64_t own = board.discs[node.seat], enemy = board.discs[1 - node.seat]
        cdef Flips flips = count_flips(own, enemy)
        cdef int lead = count_bits(own) - count_bits(enemy)
        cdef uint64_t best = 0 if stop == INFINITE else turning_at_least(&flips, (stop - lead) >> 1)
        cdef uint64_t tried = flips.playable & (best ^ (best - 1))
        if rarely(not tried):
            return 0
        best = best & -best if best else turning_most(&flips)
        found.highest = lead_after(lead, flips_at(&flips, lowest_bit(best)))
        found.best = seat_bits(node.seat, ACTION_BITS) | lowest_bit(best)
        if best & (best - 1):
            found.best = NO_MOVE
        return count_bits(tried)

    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil:
        cdef const uint64_t* discs = (<Board*>node.state).discs
        cdef Flips flips = count_flips(discs[node.seat], discs[1 - node.seat])
        cdef int index, turned
        for index in range(count):
            turned = flips_at(&flips, moves[index] & 63)
            changes[index] = change(node.seat, 1 + turned, 2) - change(1 - node.seat, turned, 2)
        return True

    cdef Bounds bounds(self, const Node* node) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef uint64_t own = board.discs[node.seat], enemy = board.discs[1 - node.seat]
        return Bounds(
            -value_of(highest_margin(enemy, own, margin_above(-node.beta))),
            value_of(highest_margin(own, enemy, margin_above(node.alpha))),
        )

    cdef int finish(self, const Node* node, int64_t* nodes) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef uint64_t own = board.discs[node.seat], enemy = board.discs[1 - node.seat]
        cdef int alpha = margin_above(node.alpha) - 1, beta = 1 - margin_above(-node.beta)
        return value_of(solve_few(own, enemy, alpha, beta, nodes))

    def moves_left(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        return 64 - count_bits(board.discs[0] | board.discs[1])

    def start(self):
        return self.parse("-" * 27 + "OX------XO" + "-" * 27 + " X")

    def parse(self, str text):
        cdef Board board
        marks = "".join(text.split())
        if len(marks) != 65:
            raise ValueError(
                f"expected 64 squares and the side to move, found {len(marks)} characters"
            )
        board.discs[0] = board.discs[1] = 0
        for square, mark in enumerate(marks[:64]):
            if mark in SEAT_MARKS:
                board.discs[<int>SEAT_MARKS[mark]] |= bit(square)
            elif mark not in EMPTY_MARKS:
                raise ValueError(f"{mark!r} on {notation.square_name(square, 8)} is not X, O or -")
        if marks[64:] not in SEAT_MARKS:
            raise ValueError(f"the side to move is X or O, not {marks[64]!r}")
        board.head.turn = SEAT_MARKS[marks[64:]]
        board.head.winner = NOBODY
        return self.pack(&board)

    def arranged(self, bytes state, list stacks, int turn):
        squares = "".join([stack[0][1] if stack else "-" for stack in stacks])
        return f"{squares} {LETTERS[turn]}"

    def move_text(self, Move move):
        return notation.square_name(move & 63, 8)

    def split_moves(self, str text):
        # Transcripts run their moves together: f5d6c3.
        return re.findall(r"(?i)pass|[a-z][0-9]+|[^\s,]+", text)

    def cells(self):
        return notation.square_cells(8)

    def path(self, Move move):
        return (move & 63,)

    def seat_names(self):
        return ["Black", "White"]
