"""Moves by a learned model of which cuts most cheaply, in whole numbers throughout."""

from libc.stdint cimport int16_t, int64_t
from libc.string cimport memset

from moveorder_engines.core cimport (
    IDENTITY_MASK, INFINITE, MAX_PLY, NO_MOVE, Move, Node, side_of,
)
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.orderings.adaptive_list cimport FAVOURITES
from moveorder_engines.orderings.policy_inputs cimport (
    PROBES, RECENCY, STAGES, Column, PolicyInputs, stage_of,
)
from moveorder_engines.orderings.scores cimport look_up
from moveorder_engines.search.sorting cimport index_of_best

from moveorder_engines.orderings.policy_inputs import GROUPS


cdef enum:
    UNITS = 8  # of a network's hidden layer
    MISSES = 2  # after so many nodes in a row that did not cut, the next is not worth a model
    MARGIN = 1 << 15  # of weights around all tables, so that no value of an input reads outside

cdef int64_t TIER = 1LL << 36  # above any model's score
cdef int16_t ZERO = 0


# One input's part in a model: a weight for each of its values, or one for each hidden unit.
cdef struct Term:
    Column column
    const int16_t* weights  # those of the value 0


cdef struct Model:
    Term* terms  # padded with terms that add nothing, to a multiple of four
    int count
    int groups
    bint is_network
    int16_t outputs[UNITS]


cdef class Policy(PolicyInputs):
    cdef dict models
    cdef Model plain[STAGES]
    cdef Model probed[STAGES]
    cdef int shortlist
    cdef int16_t* free_weights
    cdef int misses[MAX_PLY]  # the nodes of each ply since one cut

    def __init__(self, dict models, int shortlist, groups):
        """`models` is {(stage, probed): (terms, outputs)}, and a term (input, lowest, weights)."""
        PolicyInputs.__init__(self, groups)
        self.models, self.shortlist = models, shortlist
        self.is_pure_at_last_ply = self.favourites_never_tie = True

    cpdef attach(self, Game game, Evaluation evaluation):
        cdef int stage, margin = MARGIN
        cdef size_t size = 0
        PolicyInputs.attach(self, game, evaluation)
        for terms, outputs in self.models.values():
            size += sum([len(weights) for _, _, weights in terms])
            margin = MARGIN * UNITS if outputs else margin
        self.free_weights = <int16_t*>self.allocate((size + 4 * margin) * sizeof(int16_t))
        self.free_weights += 2 * margin
        self.remembered = self.groups & RECENCY
        for (stage, probed), (terms, outputs) in self.models.items():
            if not 0 < stage < STAGES:
                raise ValueError(f"there is no model for stage {stage}")
            if not probed:
                self.read_model(&self.plain[stage], terms, outputs)
            elif self.groups & PROBES:
                self.read_model(&self.probed[stage], terms, outputs)

    cdef int read_model(self, Model* model, terms, outputs) except -1:
        cdef int units = UNITS if outputs else 1, group, lowest, index
        model.is_network = bool(outputs)
        for index in range(UNITS if outputs else 0):
            model.outputs[index] = outputs[index]
        model.terms = <Term*>self.allocate((len(terms) + 3) * sizeof(Term))
        for name, lowest, weights in terms:
            group = 1 << GROUPS.index(name.partition(".")[0])
            if self.groups & group:
                for index in range(len(weights)):
                    self.free_weights[index] = weights[index]
                model.terms[model.count] = Term(
                    self.column(name), self.free_weights - lowest * units
                )
                self.free_weights += len(weights)
                model.count += 1
                model.groups |= group
        for index in range(3):
            model.terms[model.count + index] = Term(Column(&ZERO, 0), &ZERO)
        self.remembered |= model.groups
        return 0

    cpdef start_search(self, int root, int plies):
        memset(self.misses, 0, sizeof(self.misses))

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef const Model* plain = &self.plain[stage_of(node.depth)]
        cdef const Model* probed = &self.probed[stage_of(node.depth)]
        if not plain.count or not order_matters(self, node) or count == 1:
            look_up(self.recent[side_of(node)].priorities, IDENTITY_MASK, moves, count, scores)
        # A table move comes from a search, which looked further than a probe can.
        elif not probed.count or node.table_move != NO_MOVE:
            self.describe(node, moves, count, plain.groups)
            apply_model(plain, 0, count, scores)
        else:
            self.describe(node, moves, count, plain.groups | probed.groups)
            apply_model(plain, 0, count, scores)
            probe_shortlist(self, probed, node, moves, count, scores)

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        moves[0] = self.recent[side_of(node)].entries
        return min(self.recent[side_of(node)].length, <int>FAVOURITES) if node.depth == 1 else 0

    cdef void update(self, const Node* node) noexcept nogil:
        if node.cutoff:
            self.misses[node.ply] = 0
            self.remember(node)


cdef inline bint order_matters(Policy policy, const Node* node) noexcept nogil:
    """It does not where no move cuts, and a node mostly ends as the last of its ply did."""
    if node.depth > 3 or node.alpha == -INFINITE and node.beta == INFINITE:
        return True
    if policy.misses[node.ply] == MISSES:
        return False
    policy.misses[node.ply] += 1
    return True


cdef inline int value_of(const Term* term, Py_ssize_t index) noexcept nogil:
    return term.column.values[index * term.column.stride]


cdef inline void add_tables(
    const Model* model, int first, int last, int64_t* scores
) noexcept nogil:
    """Four at a time, which the compiler can hold in registers."""
    cdef Py_ssize_t index
    cdef int number
    cdef Term a, b, c, d
    for number in range(0, model.count, 4):
        a, b = model.terms[number], model.terms[number + 1]
        c, d = model.terms[number + 2], model.terms[number + 3]
        for index in range(first, last):
            scores[index] = (scores[index] if number else 0) + (
                a.weights[value_of(&a, index)] + b.weights[value_of(&b, index)]
                + c.weights[value_of(&c, index)] + d.weights[value_of(&d, index)]
            )


cdef inline int64_t run_network(const Model* model, int index) noexcept nogil:
    cdef int16_t sums[UNITS]
    cdef const int16_t* weights
    cdef int number, unit, total = 0
    memset(sums, 0, sizeof(sums))
    for number in range(model.count):
        weights = model.terms[number].weights + UNITS * value_of(model.terms + number, index)
        for unit in range(UNITS):
            sums[unit] += weights[unit]
    for unit in range(UNITS):
        total += max(sums[unit], 0) * model.outputs[unit]
    return total


cdef void apply_model(const Model* model, int first, int last, int64_t* scores) noexcept nogil:
    cdef int index
    if model.is_network:
        for index in range(first, last):
            scores[index] = run_network(model, index)
    else:
        add_tables(model, first, last, scores)


cdef void probe_shortlist(
    Policy policy, const Model* model, const Node* node, const Move* moves, int count,
    int64_t* scores,
) noexcept nogil:
    """The best few moves are made, scored again, and stay ahead of the others."""
    cdef int standing = policy.standing(node), index, ending
    for _ in range(min(count, policy.shortlist)):
        index = index_of_best(scores, count)
        ending = policy.probe(node, moves[index], index, standing)
        apply_model(model, index, index + 1, scores)
        scores[index] += (ending - 8) * TIER  # out of the way of the next choice
    for index in range(count):
        scores[index] += 10 * TIER * (scores[index] < -TIER)
