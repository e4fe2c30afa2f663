"""What a policy sees of each move: the game's features, how lately it cut, and probes."""

from libc.stdint cimport int64_t

from moveorder_engines.bits cimport highest_bit
from moveorder_engines.core cimport (
    IDENTITY_MASK, INFINITE, NOBODY, decided_value, glance, identity_of, side_of,
)
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game, follow_to, generate_layer, make_move
from moveorder_engines.ordering cimport BEST_MOVES
from moveorder_engines.orderings.adaptive_list cimport (
    FAVOURITES, MOVE_TO_FRONT, allocate_list, clear_list, promote, ranked_entries,
)
from moveorder_engines.orderings.scores cimport look_up

GROUPS = ("moves", "recency", "probes")


cdef enum:
    SWING, AGE, VALUE, REPLIES, THREAT, NET, SAFETY

cdef enum:
    LARGEST = 63  # of a derived input, either way

# In the order of that enum, each as name: (lowest, whether it needs the feature `gain`).
DERIVED = {
    "moves.swing": (-LARGEST, True),
    "recency.age": (0, False),
    "probes.value": (-LARGEST, False),
    "probes.replies": (0, False),
    "probes.threat": (-LARGEST, True),
    "probes.net": (-LARGEST, True),
    "probes.safety": (-LARGEST, False),
}


def inputs_of(Game game):
    """The inputs that a game gives, each as "group.name": (lowest, highest)."""
    found = {f"moves.{name}": tuple(rest[:2]) for name, rest in game.move_features.items()}
    for name, (lowest, needs_gain) in DERIVED.items():
        if "moves.gain" in found or not needs_gain:
            found.setdefault(name, (lowest, LARGEST))
    return found


cdef class PolicyInputs(Ordering):
    """By itself it orders as a move-to-front list does."""

    def __init__(self, groups):
        self.groups = sum([1 << GROUPS.index(group) for group in set(groups)])
        self.hears = BEST_MOVES

    cpdef attach(self, Game game, Evaluation evaluation):
        cdef int side
        Ordering.attach(self, game, evaluation)
        for side in range(2):
            allocate_list(self, &self.recent[side], self.identities, IDENTITY_MASK, 0)

        names = list(game.move_features)
        self.room, self.width = game.longest_list(), len(names)
        self.rows = <int16_t*>self.allocate(2 * self.room * self.width + 2)
        self.reply_rows = <int16_t*>self.allocate(2 * self.room * self.width + 2)
        self.derived = <int16_t*>self.allocate(2 * self.room * len(DERIVED))
        self.child = <State*>self.allocate(game.state_size)
        self.replies = <Move*>self.allocate(self.room * sizeof(Move))

        self.gain_at, self.loss_at = place_of("gain", names), place_of("loss", names)
        self.losers_at = place_of("loss_a", names)
        losers = [f"loss_{letter}" for letter in "abcdefgh"[:game.players]]
        if names[self.losers_at:self.losers_at + game.players] != losers:
            self.losers_at = -1

    cpdef start_trial(self):
        clear_list(&self.recent[0])
        clear_list(&self.recent[1])

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        look_up(self.recent[side_of(node)].priorities, IDENTITY_MASK, moves, count, scores)

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        moves[0] = self.recent[side_of(node)].entries
        return min(self.recent[side_of(node)].length, <int>FAVOURITES)

    cdef void update(self, const Node* node) noexcept nogil:
        if node.value > node.alpha and self.groups & RECENCY:
            promote(&self.recent[side_of(node)], node.best, MOVE_TO_FRONT, 0)

    cdef Column column(self, str name) except *:
        group, _, feature = name.partition(".")
        if group == "moves" and feature in self.game.move_features:
            return Column(self.rows + <int>list(self.game.move_features).index(feature), self.width)
        return Column(column_at(self, list(DERIVED).index(name)), 1)

    cdef void describe(self, const Node* node, const Move* moves, int count) noexcept nogil:
        cdef int16_t* swings = column_at(self, SWING)
        cdef int16_t* ages = column_at(self, AGE)
        cdef int index
        if self.groups & MOVES and self.width:
            self.game.write_move_features(glance(node).state, moves, count, self.rows)
            for index in range(count if self.gain_at >= 0 else 0):
                swings[index] = squashed(swing_of(self, node, self.rows + index * self.width))
        for index in range(count):
            ages[index] = age_of(&self.recent[side_of(node)], moves[index])

    cdef int standing(self, const Node* node) noexcept nogil:
        node.probes[0] += 1
        return (1 - 2 * side_of(node)) * self.evaluation.evaluate(glance(node).state, node.root)

    cdef int probe(self, const Node* node, Move move, int index, int standing) noexcept nogil:
        cdef int sign = 1 - 2 * side_of(node), ending = 0, count = 0, threat = 0, value
        cdef Node below
        node.probes[0] += 1
        make_move(self.game, glance(node).state, move, self.child)
        if self.child.winner == NOBODY:
            value = sign * self.evaluation.evaluate(self.child, node.root)
            follow_to(self.game, node, self.child, &below)
            count = generate_layer(self.game, &below, self.replies)
        else:
            value = sign * decided_value(self.child, node.root, 0)
            ending = (value > 0) - (value < 0)
        if count and self.gain_at >= 0:
            threat = largest_swing(self, &below, count)
        if count and side_of(&below) == side_of(node):  # its own side moves again
            count, threat = 0, -threat
        column_at(self, VALUE)[index] = squashed(value - standing)
        column_at(self, REPLIES)[index] = squashed(count)
        column_at(self, THREAT)[index] = squashed(threat)
        column_at(self, NET)[index] = squashed(value - standing - threat)
        column_at(self, SAFETY)[index] = squashed(value - threat - goal_of(node, standing))
        return ending

    def learned(self):
        return {
            "own list": ranked_entries(&self.recent[0]),
            "enemy list": ranked_entries(&self.recent[1]),
        }


cdef int place_of(str name, list names):
    return names.index(name) if name in names else -1


cdef inline int16_t* column_at(PolicyInputs inputs, int which) noexcept nogil:
    return inputs.derived + which * inputs.room


cdef inline int squashed(int value) noexcept nogil:
    """Itself up to 16 either way; from there, four steps for each doubling."""
    if <unsigned>(value + 16) <= 32:
        return value
    cdef int bits = highest_bit(abs(value))
    cdef int size = min(4 * bits + (abs(value) >> (bits - 2) & 3), <int>LARGEST)
    return -size if value < 0 else size


cdef inline int goal_of(const Node* node, int standing) noexcept nogil:
    """The value that a move is wanted to reach."""
    if node.beta < INFINITE:
        return node.beta
    return node.alpha + 1 if node.alpha > -INFINITE else standing


cdef inline int swing_of(PolicyInputs inputs, const Node* node, const int16_t* row) noexcept nogil:
    """What a move does to the default evaluation, for its side."""
    cdef int gain = row[inputs.gain_at], loss = row[inputs.loss_at] if inputs.loss_at >= 0 else 0
    if not side_of(node):
        return (inputs.game.players - 1) * gain + loss
    if inputs.losers_at >= 0:  # the root's opponents are one side
        return gain - loss + inputs.game.players * row[inputs.losers_at + node.root]
    return gain + loss


cdef inline int largest_swing(PolicyInputs inputs, const Node* node, int count) noexcept nogil:
    cdef int largest = -INFINITE, index
    inputs.game.write_move_features(node.state, inputs.replies, count, inputs.reply_rows)
    for index in range(count):
        largest = max(largest, swing_of(inputs, node, inputs.reply_rows + index * inputs.width))
    return largest


cdef inline int age_of(const AdaptiveList* recent, Move move) noexcept nogil:
    """0 for a move that never cut. Else it falls from 32 as the cutoffs since double."""
    cdef int64_t time = recent.priorities[identity_of(move)]
    return (32 - highest_bit(min(recent.clock - time + 1, 1LL << 31))) * (time != 0)
