"""Moves by a model of which cuts most cheaply, in whole numbers throughout.

A score is a head start, from weights that were set beforehand, plus what this trial has taught.
"""

from libc.stdint cimport INT64_MIN, int16_t, int64_t
from libc.string cimport memset

from moveorder_engines.bits cimport highest_bit
from moveorder_engines.core cimport (
    INFINITE, MAX_PLY, NO_MOVE, Move, Node, identity_of, is_real, side_of,
)
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game, generate_layer
from moveorder_engines.orderings.policy_inputs cimport MOVES, PolicyInputs
from moveorder_engines.orderings.policy_lessons cimport (
    HASH_BITS, USUAL, VALUES, Lessons, Slope, Settings, Weight, history_of, learn_replies, prefer,
    worth_of,
)
from moveorder_engines.orderings.policy_models cimport (
    HeadStart, Model, apply_model, read_head_start, stage_of,
)
from moveorder_engines.search.base cimport NEVER, Search
from moveorder_engines.search.sorting cimport index_of_best


# These give up a little work for time, so no tuner of work can choose them.
cdef enum:
    LOW = 3  # up to this depth, subtrees are so small that a model must earn its time
    MISSES = 2  # after so many nodes in a row that did not cut, the next is not worth a model
    CREDIT = 32  # the moves that the model may score at the last ply, for each leaf that was wasted
    MOST_CREDIT = 1024

cdef enum:
    DOUBLING = 256  # the score that doubles a move's chance to cut
    HORIZON = 6  # with more plies still to come, a limit will probably end the search first
    SMALL_TREE = 6  # plies
    FULL_LESSON = 6  # from this depth a history goes a quarter of the way, and below it less

cdef int64_t TIER = 1LL << 36  # above any model's score


# What this search has seen so far.
cdef struct Course:
    int misses[MAX_PLY]  # by ply, the nodes since one cut
    int replies[MAX_PLY]  # by ply, the usual cost of a node's number of moves
    int64_t visits[MAX_PLY]  # by depth
    int64_t began[MAX_PLY]  # by ply, the work when its node began
    int64_t ended[MAX_PLY][2]  # and when its last two ended, the later first
    int widths[2]  # by side, the number of moves at its last deep node
    int credit, plies


cdef class Policy(PolicyInputs):
    cdef tuple given
    cdef HeadStart trained, untrained
    cdef bint is_trained
    cdef Lessons lessons
    cdef int64_t* chances
    cdef Course course

    def __init__(self, trained, untrained, groups, Settings settings):
        """`trained` is the head start for `strength`, and `untrained` for any other search."""
        PolicyInputs.__init__(self, groups)
        self.given, self.lessons.settings = (trained, untrained), settings
        self.steady_depth = 2
        self.is_pure_at_last_ply = self.favourites_never_tie = True

    cpdef attach(self, Game game, Evaluation evaluation):
        cdef Lessons* lessons = &self.lessons
        PolicyInputs.attach(self, game, evaluation)
        read_head_start(self, &self.trained, self.given[not evaluation.is_default])
        read_head_start(self, &self.untrained, self.given[1])
        self.is_trained = evaluation.is_default and self.given[0] is not self.given[1]
        self.chances = <int64_t*>self.allocate(self.room * sizeof(int64_t))
        lessons.rows, lessons.width = self.rows, self.width if self.groups & MOVES else 0
        lessons.weights = <Weight*>self.allocate(size_of_weights(lessons))
        lessons.slopes = <Slope*>self.allocate((self.width + 1) * sizeof(Slope))
        # The slopes' bold first steps would only spoil a trained head start.
        for place, name in enumerate(() if self.is_trained else game.move_features):
            lessons.slopes[place].is_used = name not in ("origin", "target")

    cpdef start_trial(self):
        cdef int number
        PolicyInputs.start_trial(self)
        memset(self.lessons.weights, 0, size_of_weights(&self.lessons))
        memset(self.lessons.histories, 0, sizeof(self.lessons.histories))
        for number in range(self.width):
            self.lessons.slopes[number] = Slope(self.lessons.slopes[number].is_used, 0, 0, 0)

    cpdef start_search(self, int root, int plies):
        memset(&self.course, 0, sizeof(Course))
        self.course.plies = plies

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        if node.depth > 2:
            self.course.widths[side_of(node)] = count
        if node.depth > 1 and learns_at(self, node):
            self.course.began[node.ply] = work_so_far(node)
            if is_real(node.previous):
                note_replies(self, node, count)
        if count == 1 or not needs_model(self, node):
            PolicyInputs.score(self, node, moves, count, scores)
        else:
            self.describe(node, moves, count)
            rate(self, node, plain_model(self, node), moves, 0, count, scores)
            probe_shortlist(self, node, moves, count, scores)
        for index in range(count if node.table_move != NO_MOVE else 0):
            scores[index] += TIER * (identity_of(moves[index]) == identity_of(node.table_move))

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        if node.depth > 2 - learns_at(self, node) or node.table_move != NO_MOVE:
            return 0
        return 0 if needs_model(self, node) else PolicyInputs.favourites(self, node, moves)

    cdef void update(self, const Node* node) noexcept nogil:
        cdef Course* course = &self.course
        cdef bint was_rated = needs_model(self, node)
        if node.depth == 1:
            course.credit += CREDIT * node.cutoff * (node.tried - 1)
            course.credit -= was_rated * course.widths[side_of(node)]
            course.credit = max(-MOST_CREDIT, min(course.credit, <int>MOST_CREDIT))
        course.visits[node.depth] += 1
        course.ended[node.ply][1] = course.ended[node.ply][0]
        course.ended[node.ply][0] = work_so_far(node)
        course.misses[node.ply] = 0 if node.cutoff else min(course.misses[node.ply] + 1, MISSES)
        if node.value <= node.alpha:
            return
        if node.tried > 1 and learns_at(self, node) and was_rated:
            note_best(self, node)
        if has_histories(self, node):
            note_histories(self, node)
        PolicyInputs.update(self, node)


cdef size_t size_of_weights(const Lessons* lessons) noexcept:
    return (lessons.width * VALUES + (1 << HASH_BITS)) * sizeof(Weight)


cdef inline int64_t work_so_far(const Node* node) noexcept nogil:
    return (<Search>node.search).nodes + node.probes[0]


cdef inline int reach_of(Policy policy, const Node* node) noexcept nogil:
    """A table keeps the node's choice, so the plies that later iterations add count as depth."""
    if node.depth < (<Search>node.search).table.least_depth or not (<Search>node.search).stride:
        return node.depth
    cdef int depth = (<Search>node.search).frames[0].node.depth
    cdef int later = policy.course.plies - (<Search>node.search).plies_for(depth)
    return node.depth + later * (later <= HORIZON)


cdef inline const HeadStart* head_start(Policy policy, const Node* node) noexcept nogil:
    return &policy.untrained if (<Search>node.search).solving.is_on else &policy.trained


cdef inline const Model* plain_model(Policy policy, const Node* node) noexcept nogil:
    return &head_start(policy, node).plain[stage_of(reach_of(policy, node))]


cdef inline bint is_on_first_line(const Node* node) noexcept nogil:
    return node.alpha == -INFINITE and node.beta == INFINITE


cdef inline bint has_table(const Node* node) noexcept nogil:
    return (<Search>node.search).table.least_depth != NEVER


cdef inline bint learns_at(Policy policy, const Node* node) noexcept nogil:
    """Near the leaves, lessons would add only time to a trained head start."""
    return policy.lessons.settings.learns and (
        node.depth > LOW or not policy.is_trained or (<Search>node.search).solving.is_on
    )


cdef inline bint has_histories(Policy policy, const Node* node) noexcept nogil:
    """Without a table, they add nothing to a trained head start, and only noise to a small tree."""
    cdef bint pay = has_table(node) or not policy.is_trained and policy.course.plies > SMALL_TREE
    return pay and node.ply and policy.lessons.settings.history


cdef inline bint needs_model(Policy policy, const Node* node) noexcept nogil:
    """Order does not matter where no move cuts, and a node mostly ends as its ply's last did."""
    if node.depth > LOW << (node.table_move != NO_MOVE) or is_on_first_line(node):
        return plain_model(policy, node).is_used
    if node.table_move != NO_MOVE or policy.course.misses[node.ply] == MISSES:
        return False
    return (
        policy.course.credit > 0 or reach_of(policy, node) > 1
        or (<Search>node.search).quiescence_nodes or (<Search>node.search).solving.is_on
    ) and plain_model(policy, node).is_used


cdef void rate(
    Policy policy, const Node* node, const Model* model, const Move* moves, int first, int last,
    int64_t* scores,
) noexcept nogil:
    cdef bint has_replies = reach_of(policy, node) > 1
    cdef int index
    apply_model(model, first, last, scores)
    for index in range(first, last if learns_at(policy, node) else 0):
        scores[index] += worth_of(&policy.lessons, index, moves[index], has_replies)
    for index in range(first, last if has_histories(policy, node) else 0):
        scores[index] += history_of(&policy.lessons, node, moves[index])[0]
        scores[index] += history_of(&policy.lessons, node.parent, moves[index])[0]


cdef void probe_shortlist(
    Policy policy, const Node* node, const Move* moves, int count, int64_t* scores
) noexcept nogil:
    """The best few moves are made, scored again, and stay ahead of the others."""
    cdef const HeadStart* start = head_start(policy, node)
    cdef int probes = min(count, start.shortlist), standing, index, ending
    # A table move or an earlier iteration has looked further than a probe can.
    if node.depth == 1 or node.table_move != NO_MOVE or (<Search>node.search).stride:
        return
    cdef const Model* model = &start.probed[stage_of(node.depth)]
    cdef int64_t visits = policy.course.visits[node.depth] + 1
    cdef int64_t price = visits * probes * policy.lessons.settings.probe_cost
    if not model.is_used or not is_on_first_line(node) and (<Search>node.search).nodes < price:
        return
    standing = policy.standing(node)
    for _ in range(probes):
        index = index_of_best(scores, count)
        ending = policy.probe(node, moves[index], index, standing)
        rate(policy, node, model, moves, index, index + 1, scores)
        scores[index] += (ending - 8) * TIER  # out of the way of the next choice
    for index in range(count):
        scores[index] += 10 * TIER * (scores[index] < -TIER)


cdef inline void note_replies(Policy policy, const Node* node, int count) noexcept nogil:
    """A cut costs a subtree for each reply, and every move that is searched shows its number."""
    cdef int* usual = policy.course.replies + node.ply
    cdef int branches = 1 + count * (side_of(node) != side_of(node.parent))
    cdef int bits = highest_bit(branches)
    cdef int cost = policy.lessons.settings.reply_cost * (16 * bits + (branches << 4 >> bits & 15))
    usual[0] += (cost - usual[0]) // 4 if usual[0] else cost
    policy.describe(node.parent, &node.previous, 1)
    learn_replies(&policy.lessons, node.previous, usual[0] - cost)


cdef inline void note_histories(Policy policy, const Node* node) noexcept nogil:
    """The best move's go towards the top, and those of the moves before it towards the bottom."""
    cdef int top = policy.lessons.settings.history * (1 if has_table(node) else 2), index
    for index in range(node.tried if node.depth > 1 else 0):  # a shortcut may have listed none
        if node.moves[index] == node.best:
            break
        pull(policy, node, node.moves[index], -top)
    pull(policy, node, node.best, top)


cdef inline void pull(Policy policy, const Node* node, Move move, int goal) noexcept nogil:
    cdef int16_t* history
    cdef int depth = min(node.depth, <int>FULL_LESSON)
    for _ in range(2):
        history = history_of(&policy.lessons, node, move)
        history[0] += (goal - history[0]) * depth // (4 * FULL_LESSON)
        node = node.parent


cdef inline int weight_of_mistake(const Course* course, const Node* node) noexcept nogil:
    """A mistake counts by its depth, and by the share of the node's work that it wasted."""
    cdef int64_t began = course.began[node.ply], full = USUAL * min(node.depth, LOW + 1) // 2
    cdef int64_t wasted = max(course.ended[node.ply + 1][1] - began, 1)
    if node.depth == 1 or not node.cutoff:
        return full // 2
    return full * wasted // max(work_so_far(node) - began, wasted)


cdef void note_best(Policy policy, const Node* node) noexcept nogil:
    """It gains on each move that was tried in vain, by the chance that the model gave that one."""
    cdef const Model* model = plain_model(policy, node)
    cdef const Move* moves = node.moves
    cdef int64_t* chances = policy.chances
    cdef int64_t total = 0, weight = weight_of_mistake(&policy.course, node)
    cdef int count = node.tried, best = 0, index
    if node.depth == 1:  # where a shortcut may have listed none
        moves, count = policy.replies, generate_layer(policy.game, node, policy.replies)
    while best < count - 1 and moves[best] != node.best:
        best += 1
    policy.describe(node, moves, count)
    rate(policy, node, model, moves, 0, count, chances)
    cdef int64_t highest = chances[index_of_best(chances, count)]
    cdef int64_t least_tried = chances[best] if node.depth == 1 and node.cutoff else INT64_MIN
    for index in range(count):
        chances[index] = (chances[index] >= least_tried) * (
            256 >> min((highest - chances[index]) // DOUBLING, 16)
        )
        total += chances[index]
    for index in range(count):
        if index != best and 64 * chances[index] > total:
            prefer(&policy.lessons, moves, best, index, weight * chances[index] // total)
