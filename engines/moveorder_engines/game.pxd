"""The contract of a game. It holds rules only, never a position, so threads can share it."""

from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from moveorder_engines.bits cimport bit, count_bits, lowest_bit
from moveorder_engines.core cimport (
    DRAW, INFINITE, MAX_SEATS, SEARCH_ON, Member, Move, Node, State, follow, is_real, seat_after,
    seat_of,
)


cdef enum:
    PLAY_ON = SEARCH_ON  # from Game.stuck: the seat passes
    DECLINED = -1  # from a shortcut: search this node the ordinary way


cdef struct Bounds:
    int lower
    int upper


# Moves with the value that each leads to, for the side that moves.
cdef struct Leaves:
    Move* moves
    int* values
    int highest  # of the values


# What a list of leaves would come to.
cdef struct Survey:
    int highest
    Move best  # the move that reaches `stop`, or else the only one of that value, or NO_MOVE
    bint wants_best  # set by the search: whether it reads `best` when no move reaches `stop`


# How it would be for a seat not to move.
cdef enum Stance:
    AT_EASE  # no better than its best move, as a rule
    CRAMPED  # perhaps better than any move: zugzwang
    OBLIGED  # out of the question: it is in check, or has to capture


# What a move does at once, in the points of the default evaluation.
cdef struct Tactics:
    int gain  # what it captures or promotes; 0 for a quiet move
    int exchange  # what is left of that after the recaptures; below 0 if it loses the piece
    bint obliges  # the next seat is then OBLIGED


# What the rules of a played game, which `drawn_by` gives in full, make of a position.
cdef enum DrawRisk:
    NO_DRAW_NEXT  # none draws it or any position one move on, not even repetition
    DRAW_NEXT  # one may, for all that is known
    DRAWN_NOW


cdef class Game(Member):
    cdef readonly int players
    cdef readonly int action_bits  # a seat's actions are below 1 << action_bits
    cdef readonly int max_moves  # the longest list that one seat can have
    cdef readonly int state_size  # a multiple of 8, header included
    cdef readonly bint ending_is_leaf  # perft counts a game that ends above the horizon
    cdef readonly bint scores_leaves  # it implements `leaves` and `favourite_leaves`
    cdef bint actions_are_private  # no two seats have the same action in one position
    cdef readonly bint has_forcing_moves  # it implements `forcing_moves`
    # Its `play` sets the child's turn, so a seat may move again. Nothing then moves out of turn.
    cdef readonly bint has_own_turns
    cdef readonly bint limit_goes_to_strongest  # at its move limit, a played game is no draw

    # Write the moves of any seat, whoever's turn it is, in natural order. Return how many.
    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil
    # Write the whole of `child`, with its winner. The caller sets its turn, unless the game
    # `has_own_turns`. Never given a pass.
    cdef void play(self, const State* state, Move move, State* child) noexcept nogil
    # Write each seat's strength, from which the default evaluation is made.
    cdef void measure(self, const State* state, int* strengths) noexcept nogil
    # `seat` has no move. Return its final value, or PLAY_ON (the default) if it passes.
    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil
    # Hash all but the header. The default hashes the bytes.
    cdef uint64_t hash(self, const State* state) noexcept nogil
    # For quiescence search: the moves that unsettle a position, the most promising first. Where
    # the seat may not stand still, as in check, set `must_move` and write all its moves.
    cdef int forcing_moves(
        self, const State* state, int seat, Move* moves, bint* must_move
    ) noexcept nogil

    # For an agent's search. The default is DRAW_NEXT.
    cdef DrawRisk draw_risk(self, const State* state) noexcept nogil

    # What orderings may see. These are optional, and never make a position.

    # For each move of `state`, of any seat but never a pass, a row with a value for each name in
    # `move_features`.
    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil
    # The same, but only the features whose `feature_bit` is in `wanted` need be written.
    cdef void write_some_features(
        self, const State* state, const Move* moves, int count, uint64_t wanted, int16_t* rows
    ) noexcept nogil
    # A value for each name in `position_features`, as `seat` sees it.
    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil
    # A byte for each of `cells()`: 0 where it is empty. False if the game offers no board.
    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil

    # Shortcuts. They are optional, and never change a count.

    # As `generate`, but `scratch` need not be filled.
    cdef int count_moves(self, const State* state, int seat, Move* scratch) noexcept nogil
    # The node's moves in natural order, valued by the default evaluation one ply down, up to
    # the first that reaches `stop`. Return how many, or DECLINED. A game that offers this
    # numbers its actions in natural order.
    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil
    # The same for the legal moves that have the identities of `wanted`, in that order, up to
    # the first that reaches `stop`. Only that one's value is read, from `highest`. It may decline
    # where no move reaches `stop`.
    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil
    # As `leaves`, where the game can count and value the moves without listing them.
    cdef int survey_leaves(self, const Node* node, int stop, Survey* found) noexcept nogil
    # For the other evaluations that are made from strengths. For each move, the sum of the
    # `change` that it makes to each seat's strength. False if one of the moves may win.
    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil

    # The room that the moves of any node need.
    cdef int longest_list(self) noexcept nogil
    cdef const State* view(self, bytes state) except NULL
    cdef bytes pack(self, const void* state)

    # For selective search. These are optional, and never make a position. By default every seat
    # is at ease and every move is quiet.
    cdef Stance stance_of(self, const State* state, int seat) noexcept nogil
    cdef Tactics tactics_of(self, const State* state, Move move) noexcept nogil

    # Aids to solving. They are optional, and only a search to the end that asks for them uses them.
    # Values are the moving seat's, under best play. There, a node's depth is its `moves_left`.

    cdef readonly int finishes_within  # `finish` takes nodes up to this depth

    # Bounds on the final value. Those that would not end the node's window may be left loose.
    cdef Bounds bounds(self, const Node* node) noexcept nogil
    # As `generate`, less moves that are provably no better than one that is listed.
    cdef int safe_moves(self, const State* state, int seat, Move* moves) noexcept nogil
    # One hash for a position and its mirror images. `mirror` says which image was hashed.
    cdef uint64_t canonical_hash(self, const State* state, int* mirror) noexcept nogil
    # A move's counterpart in that image, and the other way round. Mirror 0 changes nothing.
    cdef Move mirrored(self, Move move, int mirror) noexcept nogil
    # The node's fail-soft value. Adds to `nodes` each position below it that was visited.
    cdef int finish(self, const Node* node, int64_t* nodes) noexcept nogil


cdef inline void make_move(Game game, const State* state, Move move, State* child) noexcept nogil:
    """Play any move, a pass included."""
    if is_real(move):
        game.play(state, move, child)
        if game.has_own_turns:
            return
    else:
        memcpy(child, state, game.state_size)
    child.turn = seat_after(seat_of(move), game.players)


cdef inline void follow_to(Game game, const Node* node, State* state, Node* child) noexcept nogil:
    """Set who moves one ply below `node`, where a move has led to `state`."""
    follow(node, child, game.players)
    child.state = state
    if game.has_own_turns:
        child.seat = state.turn


cdef inline int generate_layer(Game game, const Node* node, Move* moves) noexcept nogil:
    """The moves of all the seats that move at a node."""
    cdef int seat = node.seat
    cdef int count = game.generate(node.state, seat, moves)
    for _ in range(node.seats - 1):
        seat = seat_after(seat, game.players)
        count += game.generate(node.state, seat, moves + count)
    return count


cdef inline int add_targets(Move start, uint64_t targets, Move* moves) noexcept nogil:
    """A move for each bit. It writes past the end, in fours, as a loop of any length costs more."""
    cdef int count = count_bits(targets), index
    while targets:
        for index in range(4):
            moves[index] = start | lowest_bit(targets | bit(63))
            targets &= targets - 1
        moves += 4
    return count


cdef inline int strongest(Game game, const State* state) noexcept nogil:
    """DRAW if several seats share the lead."""
    cdef int strengths[MAX_SEATS]
    cdef int seat, leader = 0
    cdef bint is_shared = False
    game.measure(state, strengths)
    for seat in range(1, game.players):
        if strengths[seat] >= strengths[leader]:
            is_shared, leader = strengths[seat] == strengths[leader], seat
    return DRAW if is_shared else leader


cdef inline int limit_winner(Game game, const State* state) noexcept nogil:
    return strongest(game, state) if game.limit_goes_to_strongest else <int>DRAW


cdef inline int field_bits(int players) noexcept nogil:
    return 16 if players <= 4 else 8


cdef inline uint64_t change(int seat, int amount, int players) noexcept nogil:
    """One word has a signed field for each seat."""
    return <uint64_t>amount << field_bits(players) * seat


# A shortcut keeps its leaves in a local Tally, which the compiler can hold in registers.
cdef struct Tally:
    Leaves leaves
    int count


cdef inline Tally start_tally(const Leaves* found) noexcept nogil:
    return Tally(Leaves(found.moves, found.values, -INFINITE), 0)


cdef inline bint add_leaf(Tally* tally, Move move, int value, int stop) noexcept nogil:
    """True if it is the last that is wanted."""
    tally.leaves.moves[tally.count] = move
    tally.leaves.values[tally.count] = value
    tally.leaves.highest = max(tally.leaves.highest, value)
    tally.count += 1
    return value >= stop


cdef inline void add_if_legal(Tally* tally, Move move, bint is_legal) noexcept nogil:
    """Without a branch, which the CPU would guess wrong half the time."""
    tally.leaves.moves[tally.count] = move
    tally.count += is_legal


cdef inline int end_tally(const Tally* tally, Leaves* found) noexcept nogil:
    found.highest = tally.leaves.highest
    return tally.count
