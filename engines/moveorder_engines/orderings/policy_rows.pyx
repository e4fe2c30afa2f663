"""Training rows for a policy: at some nodes, each move's inputs, whether it cuts, and its cost."""

from array import array

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport MAX_DEPTH, MAX_PLY, Move, Node, side_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.orderings.policy_inputs cimport ALL_GROUPS, Column, PolicyInputs
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.steps cimport descend

from moveorder_engines.orderings.policy_inputs import inputs_of


cdef class Recorder(Ordering):
    """It orders as its policy does. A row is node, depth, cuts, cost, and then `inputs_of`."""

    cdef readonly object rows
    cdef public object played  # a move, to record that it was chosen at the root instead
    cdef PolicyInputs policy
    cdef Search judge
    cdef Ordering judge_ordering
    cdef Column* columns
    cdef int column_count, nodes, quota
    cdef uint64_t dice
    cdef int64_t seen[MAX_DEPTH + 1]  # nodes by depth, in this search and in the last
    cdef int64_t expected[MAX_DEPTH + 1]

    def __init__(
        self, PolicyInputs policy not None, Search judge not None, Ordering judge_ordering not None,
        int quota, uint64_t seed,
    ):
        """It looks at about `quota` nodes of each depth in a search."""
        self.policy, self.judge, self.judge_ordering = policy, judge, judge_ordering
        self.quota, self.dice = quota, seed
        self.rows = array("i")
        self.hears = policy.hears
        self.is_pure_at_last_ply = quota > 0

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        self.policy.attach(game, evaluation)
        self.policy.remembered = ALL_GROUPS
        self.judge.attach(game, evaluation, self.judge_ordering)
        names = list(inputs_of(game))
        self.columns = <Column*>self.allocate(len(names) * sizeof(Column))
        for name in names:
            self.columns[self.column_count] = self.policy.column(name)
            self.column_count += 1

    cpdef start_trial(self):
        self.policy.start_trial()
        self.judge.start_trial()

    cpdef start_search(self, int root, int plies):
        cdef int depth
        self.policy.start_search(root, plies)
        self.judge.prepare(root, min(2 * plies, <int>MAX_PLY))
        for depth in range(MAX_DEPTH + 1):
            self.expected[depth], self.seen[depth] = self.seen[depth], 0

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        if count > 1 and (self.is_drawn(node.depth) if self.quota else node.ply == 0):
            with gil:
                try:
                    self.record(node, moves, count)
                except BaseException as error:
                    self.error = error
        self.policy.score(node, moves, count, scores)

    cdef bint is_drawn(self, int depth) noexcept nogil:
        if depth == 1:
            return False
        self.seen[depth] += 1
        self.dice = mix(self.dice)
        return <int64_t>(self.dice >> 1) % max(self.seen[depth], self.expected[depth]) < self.quota

    cdef int record(self, const Node* node, const Move* moves, int count) except -1:
        cdef int index, column, standing
        if self.quota:
            outcomes = self.outcomes(node, moves, count)
        else:
            outcomes = [(moves[index] == self.played, 1) for index in range(count)]
        if not any([cuts for cuts, _ in outcomes]):
            return 0
        self.policy.describe(node, moves, count, ALL_GROUPS)
        standing = self.policy.standing(node)
        for index in range(count):
            self.policy.probe(node, moves[index], index, standing)
            self.rows.extend([self.nodes, node.depth, *outcomes[index]])
            self.rows.extend([
                self.columns[column].values[index * self.columns[column].stride]
                for column in range(self.column_count)
            ])
        self.nodes += 1
        return 0

    cdef list outcomes(self, const Node* node, const Move* moves, int count):
        """(cuts, nodes) for each move, were it first. If none cuts, the best do, at cost 1."""
        cdef Search judge = self.judge
        cdef Frame* frame = judge.borrow(node, False)
        cdef Frame* child
        cdef int value = judge.visit(frame, node.depth, node.alpha, node.beta), index
        cdef int goal = min(value, node.beta)
        cdef int64_t before
        cdef bint cuts
        found = []
        for index in range(count if value > node.alpha else 0):
            child, before = descend(judge, frame, moves[index]), judge.nodes
            if side_of(&child.node) == side_of(node):
                cuts = judge.visit(child, node.depth - 1, goal - 1, goal) >= goal
            else:
                cuts = -judge.visit(child, node.depth - 1, -goal, 1 - goal) >= goal
            found.append((cuts, min(judge.nodes - before, 1 << 30) if goal == node.beta else 1))
        judge.give_back(node, False)
        return found

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        return self.policy.favourites(node, moves)

    cdef void update(self, const Node* node) noexcept nogil:
        self.policy.update(node)

    cdef int raise_error(self) except -1:
        self.judge.raise_error()
        return Ordering.raise_error(self)
