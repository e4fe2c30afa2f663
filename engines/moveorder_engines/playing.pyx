"""What playing whole games needs beyond a search: dice, fair ties, the best line and margins."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport (
    NO_MOVE, NOBODY, WIN, Move, Node, State, follow, is_real, pass_move,
)
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.search.base cimport Search
from moveorder_engines.search.table cimport Entry, find_entry


cdef class Dice:
    """Draws that depend only on the keys, and are the same on every machine."""

    cdef uint64_t state

    def __init__(self, *keys):
        self.seed(*keys)

    def seed(self, *keys):
        self.state = 0
        for key in keys:
            self.state = mix(self.state ^ <uint64_t>(key & 0xFFFFFFFFFFFFFFFF))

    cpdef uint64_t draw(self):
        self.state += 0x9E3779B97F4A7C15ULL
        return mix(self.state)

    def pick(self, options):
        if not options:
            raise IndexError("there is nothing to pick from")
        return options[self.draw() % <uint64_t>len(options)]


cdef class ShuffledRoot(Ordering):
    """Another ordering, but with the root's moves in a new random order for each search.

    A search names the first move that reaches the root's value. So every move of that value is
    equally likely, and a move that only ties as a bound is never taken.
    """

    cdef Ordering inner
    cdef Dice dice
    cdef uint64_t salt

    def __init__(self, Ordering inner not None, Dice dice not None):
        self.inner, self.dice = inner, dice

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        self.inner.attach(game, evaluation)

    cpdef start_trial(self):
        self.inner.start_trial()

    cpdef start_search(self, int root, int plies):
        self.inner.start_search(root, plies)
        self.salt = self.dice.draw()
        self.hears = self.inner.hears
        self.is_pure_at_last_ply = self.inner.is_pure_at_last_ply and plies > 1
        self.ranks_only_favourites = self.inner.ranks_only_favourites

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        if node.ply:
            self.inner.score(node, moves, count, scores)
            return
        for index in range(count):
            scores[index] = mix(self.salt + moves[index]) >> 32

    cdef void update(self, const Node* node) noexcept nogil:
        self.inner.update(node)

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        return self.inner.favourites(node, moves) if node.ply else 0

    cdef int raise_error(self) except -1:
        return self.inner.raise_error()


def cancel_stop(Search search not None):
    search.stop_asked = False


def forget_outcome(Search search not None):
    """So that another thread never takes the last search's results for the next one's."""
    search.best, search.completed_depth = NO_MOVE, -1
    search.nodes = search.extra_work = search.quiescence_nodes = 0


def best_line(Search search not None, bytes state):
    """The best move so far of a search from `state`, and the replies that its table holds.

    The search may be running, so each move from the table is checked before it is played.
    """
    cdef Game game = search.game
    cdef Move move = search.best
    cdef Node node, below
    cdef const State* position = game.view(state)
    cdef const Entry* entry
    node.ply, node.seats, node.best_reply = 0, 1, search.best_reply
    node.root = node.seat = position.turn
    line = []
    while move != NO_MOVE and len(line) < search.completed_depth and position.winner == NOBODY:
        listed = [
            code
            for seat in range(node.seat, node.seat + node.seats)
            for code in game.moves_of(state, seat % game.players)
        ] or [pass_move(node.seat)]
        if move not in listed:  # the table keeps no detail, such as a jump's route
            move = {code & 0xFFFFFFFF: code for code in listed}.get(<uint32_t>move, NO_MOVE)
        if move == NO_MOVE or not is_real(move) and not game.legal_moves(state):
            break
        line.append(move)
        state = game.after(state, move)
        position = game.view(state)
        follow(&node, &below, game.players)
        node = below
        entry = NULL
        if search.table.entries != NULL:
            entry = find_entry(&search.table, game.hash(position) ^ mix(node.root << 8 | node.seat))
        move = NO_MOVE if entry == NULL else entry.move
    return line


def margins(Game game not None, bytes state):
    """Each seat's lead in strength over the strongest other, or the game's own final margin."""
    cdef const State* position = game.view(state)
    cdef int value
    if game.players == 2 and position.winner == NOBODY and not game.legal_moves(state):
        value = game.stuck(position, position.turn, 0)
        if abs(value) > WIN:
            value += -WIN if value > 0 else WIN
            return [-value, value] if position.turn else [value, -value]
    strengths = game.strengths(state)
    return [
        strengths[seat] - max(strengths[:seat] + strengths[seat + 1:])
        for seat in range(game.players)
    ]
