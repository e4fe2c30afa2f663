"""Training rows for a policy: at some nodes, each move's inputs, whether it cuts, and its cost."""

from array import array

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport MAX_DEPTH, Move, Node, side_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.orderings.minimal cimport Minimal
from moveorder_engines.orderings.policy_inputs cimport Column, PolicyInputs, value_at
from moveorder_engines.search.base cimport Frame
from moveorder_engines.search.steps cimport descend

from moveorder_engines.orderings.policy_inputs import GROUPS, inputs_of


cdef class Recorder(PolicyInputs):
    """A row is node, depth, cuts, cost, and then `inputs_of`."""

    cdef readonly object rows
    cdef public object played  # a move, to record that it was chosen at the root instead
    cdef Minimal judge
    cdef Column* columns
    cdef int column_count, nodes, quota
    cdef uint64_t dice
    cdef int64_t seen[MAX_DEPTH + 1]  # nodes by depth, in this search and in the last
    cdef int64_t expected[MAX_DEPTH + 1]

    def __init__(self, Minimal judge not None, int quota, seed):
        """It looks at about `quota` nodes of each depth in a search."""
        PolicyInputs.__init__(self, GROUPS)
        self.judge, self.quota, self.dice = judge, quota, seed
        self.rows = array("i")
        self.is_pure_at_last_ply = quota > 0

    cpdef attach(self, Game game, Evaluation evaluation):
        PolicyInputs.attach(self, game, evaluation)
        self.judge.attach(game, evaluation)
        names = list(inputs_of(game))
        self.columns = <Column*>self.allocate(len(names) * sizeof(Column))
        for name in names:
            self.columns[self.column_count] = self.column(name)
            self.column_count += 1

    cpdef start_trial(self):
        PolicyInputs.start_trial(self)
        self.judge.start_trial()

    cpdef start_search(self, int root, int plies):
        cdef int depth
        self.judge.start_search(root, plies)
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
        PolicyInputs.score(self, node, moves, count, scores)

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
        self.describe(node, moves, count)
        standing = self.standing(node)
        for index in range(count):
            self.probe(node, moves[index], index, standing)
            self.rows.extend([self.nodes, node.depth, *outcomes[index]])
            self.rows.extend([
                value_at(self.columns[column], index) for column in range(self.column_count)
            ])
        self.nodes += 1
        return 0

    cdef list outcomes(self, const Node* node, const Move* moves, int count):
        """(cuts, the least nodes to show so) for each move. If none cuts, the best do, at 1."""
        cdef Frame* frame = self.judge.inner.borrow(node, False)
        cdef int value = self.judge.inner.visit(frame, node.depth, node.alpha, node.beta)
        cdef int goal = min(value, node.beta), side = side_of(node), depth = node.depth - 1, index
        cdef int64_t cost
        cdef bint cuts
        cdef Frame* child
        found = []
        for index in range(count if value > node.alpha else 0):
            child = descend(self.judge.inner, frame, moves[index])
            cuts, cost = self.judge.reaches(child, depth, side, goal), 1
            if goal == node.beta and cuts:
                cost = self.judge.least_proof(child, depth, side, goal)
            elif goal == node.beta:
                cost = self.judge.least_proof(child, depth, 1 - side, 1 - goal)
            found.append((cuts, min(cost, 1 << 30)))
        self.judge.inner.give_back(node, False)
        return found

    cdef int raise_error(self) except -1:
        self.judge.raise_error()
        return PolicyInputs.raise_error(self)
