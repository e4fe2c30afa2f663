"""A policy's head start: for each stage, tables of weights that are added or feed a network."""

from libc.stdint cimport int16_t, int64_t
from libc.string cimport memcpy, memset

from moveorder_engines.orderings.policy_inputs cimport Column, PolicyInputs, value_at


cdef enum:
    STAGES = 4  # by depth to go: 2, 3, then even and odd
    UNITS = 8  # of a network's hidden layer
    MARGIN = 1 << 15  # of weights around all tables, so that no value of an input reads outside
    MIDDLE = 1 << 30  # of the scores, which a stack sorts faster if none is negative


# One input's part in a model: a weight for each of its values, or one for each hidden unit.
cdef struct Term:
    Column column
    const int16_t* weights  # those of the value 0


cdef struct Model:
    Term* terms  # padded with terms that add nothing, to a multiple of four
    int count
    int64_t scale  # a score's units in one of a weight's
    bint is_used
    bint is_network
    int16_t outputs[UNITS]


cdef struct HeadStart:
    Model plain[STAGES]
    Model probed[STAGES]
    int shortlist


cdef inline int stage_of(int depth) noexcept nogil:
    """The last ply shares the stage of three plies to go, where the same side moves."""
    return (depth & 1) + 2 * (depth > 3)


cdef inline int read_head_start(PolicyInputs inputs, HeadStart* start, tuple given) except -1:
    """From (shortlist, scale, [(stage, probed, outputs, [(input, lowest, bytes)])])."""
    cdef int margin = MARGIN, size = 0, stage, units, lowest, index
    cdef Model* model
    start.shortlist, scale, models = given
    for _, _, outputs, terms in models:
        size += sum([len(term[2]) // 2 for term in terms])
        margin = MARGIN * UNITS if outputs else margin
    cdef int16_t* zero = <int16_t*>inputs.allocate((size + 4 * margin) * sizeof(int16_t))
    cdef int16_t* free = zero + 2 * margin
    for stage, probed, outputs, terms in models:
        model = &start.probed[stage] if probed else &start.plain[stage]
        model.is_used, model.is_network, model.scale = True, bool(outputs), scale
        units = UNITS if outputs else 1
        for index in range(UNITS if outputs else 0):
            model.outputs[index] = outputs[index]
        model.terms = <Term*>inputs.allocate((len(terms) + 3) * sizeof(Term))
        for name, lowest, weights in terms:
            model.terms[model.count] = Term(inputs.column(name), free - lowest * units)
            model.count += 1
            memcpy(free, <const char*>weights, len(weights))
            free += len(weights) // 2
        for index in range(3):
            model.terms[model.count + index] = Term(Column(zero, 0), zero)
    return 0


cdef inline void add_tables(
    const Model* model, int first, int last, int64_t* scores
) noexcept nogil:
    """Four at a time, which the compiler can hold in registers."""
    cdef Py_ssize_t index
    cdef int number
    cdef int64_t scale = model.scale
    cdef Term a, b, c, d
    for number in range(0, model.count, 4):
        a, b = model.terms[number], model.terms[number + 1]
        c, d = model.terms[number + 2], model.terms[number + 3]
        for index in range(first, last):
            scores[index] += scale * (
                a.weights[value_at(a.column, index)] + b.weights[value_at(b.column, index)]
                + c.weights[value_at(c.column, index)] + d.weights[value_at(d.column, index)]
            )


cdef inline int64_t run_network(const Model* model, int index) noexcept nogil:
    cdef int16_t sums[UNITS]
    cdef const int16_t* weights
    cdef int number, unit, total = 0
    memset(sums, 0, sizeof(sums))
    for number in range(model.count):
        weights = model.terms[number].weights + UNITS * value_at(model.terms[number].column, index)
        for unit in range(UNITS):
            sums[unit] += weights[unit]
    for unit in range(UNITS):
        total += max(sums[unit], 0) * model.outputs[unit]
    return total


cdef inline void apply_model(
    const Model* model, int first, int last, int64_t* scores
) noexcept nogil:
    cdef int index
    for index in range(first, last):
        scores[index] = MIDDLE
        if model.is_network:
            scores[index] += model.scale * run_network(model, index)
    if not model.is_network:
        add_tables(model, first, last, scores)
