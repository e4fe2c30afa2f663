"""What a policy learns during a search, and adds to its scores."""

from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t

from moveorder_engines.bits cimport highest_bit
from moveorder_engines.core cimport Move, Node, identity_of


cdef enum:
    VALUES = 256  # of a feature's table: far values share a place, and its slope tells them apart
    HASH_BITS = 12  # of what stands for a move's identity
    HISTORIES = 1 << 14
    MOST_STEPS = 1024  # they stop shrinking here, so that old lessons can be unlearned
    SLOPE_BITS = 12  # after the point
    LARGEST_SCORE = 30000
    USUAL = 256  # the size of a lesson that takes one whole step


cdef struct Settings:  # the parameters of `policy`
    bint learns
    int feature_step, slope_step, move_step, history, reply_cost, reply_share, probe_cost


cdef struct Weight:
    int16_t scores[2]  # for cutting; and for that and leaving few replies together
    int steps


cdef struct Slope:
    bint is_used  # the feature's values are quantities, and no mere names
    int span  # the largest difference that it has seen
    int64_t steps, score


cdef struct Lessons:
    Settings settings
    const int16_t* rows  # the features of the moves that were last described
    int width
    Weight* weights  # a table for each feature, and then one for the identity
    Slope* slopes
    int16_t histories[HISTORIES]  # of a move after the last move, and after the one before


cdef inline int hash_of(Move move) noexcept nogil:
    return <uint32_t>(identity_of(move) * 0x9E3779B1U) >> 32 - HASH_BITS


cdef inline Weight* weight_of(Lessons* lessons, int place, int index, Move move) noexcept nogil:
    if place == lessons.width:
        return lessons.weights + place * VALUES + hash_of(move)
    return lessons.weights + place * VALUES + <uint8_t>lessons.rows[index * lessons.width + place]


cdef inline int64_t worth_of(Lessons* lessons, int index, Move move, bint replies) noexcept nogil:
    cdef const int16_t* row = lessons.rows + index * lessons.width
    cdef int64_t worth = weight_of(lessons, lessons.width, index, move).scores[replies], sloped = 0
    cdef Py_ssize_t place
    for place in range(lessons.width):
        worth += lessons.weights[place * VALUES + <uint8_t>row[place]].scores[replies]
        sloped += lessons.slopes[place].score * row[place]
    return worth + (sloped >> SLOPE_BITS)


cdef inline int16_t* history_of(Lessons* lessons, const Node* node, Move move) noexcept nogil:
    """After the move that led to `node`."""
    return lessons.histories + (hash_of(move) + 3 * hash_of(node.previous) & HISTORIES - 1)


cdef inline void add_to(int16_t* score, int step) noexcept nogil:
    score[0] = max(-LARGEST_SCORE, min(score[0] + step, <int>LARGEST_SCORE))


cdef inline void nudge(Weight* weight, int step) noexcept nogil:
    """A step shrinks by about the square root of the steps so far."""
    weight.steps += weight.steps < MOST_STEPS
    step //= 1 << (highest_bit(weight.steps) >> 1)
    add_to(&weight.scores[0], step)
    add_to(&weight.scores[1], step)


cdef inline void prefer(
    Lessons* lessons, const Move* moves, int best, int rival, int size
) noexcept nogil:
    cdef Weight* raised
    cdef Weight* lowered
    cdef Slope* slope
    cdef int64_t ahead
    cdef int step = size * lessons.settings.feature_step // USUAL, place
    for place in range(lessons.width + 1):
        raised = weight_of(lessons, place, best, moves[best])
        lowered = weight_of(lessons, place, rival, moves[rival])
        if place == lessons.width:
            step = size * lessons.settings.move_step // USUAL
        if raised != lowered:
            nudge(raised, step)
            nudge(lowered, -step)
    step = size * lessons.settings.slope_step * ((1 << SLOPE_BITS) // USUAL)
    for place in range(lessons.width):
        slope = lessons.slopes + place
        ahead = lessons.rows[best * lessons.width + place]
        ahead -= lessons.rows[rival * lessons.width + place]
        if ahead and slope.is_used:
            slope.span = max(slope.span, ahead, -ahead)
            slope.steps += 1  # every lesson moves it, so it settles sooner than a weight
            slope.score += ahead * step // slope.span // slope.span // (1 + slope.steps // 4)


cdef inline void learn_replies(Lessons* lessons, Move move, int deserved) noexcept nogil:
    """The move was described alone. Each input makes up one part in `reply_share` of the error."""
    cdef Weight* weight
    cdef int error = deserved, place
    for place in range(lessons.width + 1):
        weight = weight_of(lessons, place, 0, move)
        error -= weight.scores[1] - weight.scores[0]
    for place in range(lessons.width + 1):
        weight = weight_of(lessons, place, 0, move)
        add_to(&weight.scores[1], error // lessons.settings.reply_share)
