"""A stable sort of moves by descending score, with few branches for the CPU to mispredict."""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport Lanes, lane, load, rarely, spread, where_greater
from moveorder_engines.core cimport Move


cdef enum:
    INDEX_BITS = 20
    LAST_INDEX = (1 << 20) - 1


cdef inline int index_of_best(const int64_t* scores, int count) noexcept nogil:
    """By pairs, whose own comparisons need not wait for the best so far."""
    cdef int64_t highest = scores[0], higher
    cdef int best = 0, index, better
    for index in range(count & 1, count, 2):
        better = index + (scores[index + 1] > scores[index])
        higher = max(scores[index], scores[index + 1])
        best = better if higher > highest else best
        highest = max(highest, higher)
    return best


cdef inline void sort_by_comparing(
    const Move* moves, const int64_t* scores, int count, Move* ordered
) noexcept nogil:
    cdef int index, other, place
    for index in range(count):
        place = 0
        for other in range(count):
            place += scores[other] >= scores[index] if other < index else (
                scores[other] > scores[index]
            )
        ordered[place] = moves[index]


cdef inline void sort_moves(
    const Move* moves, const int64_t* scores, int count, Move* ordered, int64_t* keys
) noexcept nogil:
    """A move's place is the number of larger keys. Moves of the lowest score need no sorting."""
    cdef int64_t lowest = scores[0], highest = scores[0]
    cdef int ranked = 0, index, other, place
    cdef Lanes own, places
    for index in range(count):
        lowest = min(lowest, scores[index])
        highest = max(highest, scores[index])
    if rarely((<uint64_t>highest - <uint64_t>lowest) >> (63 - INDEX_BITS)):
        sort_by_comparing(moves, scores, count, ordered)
        return
    place = count - 1
    for index in reversed(range(count)):
        keys[ranked] = (scores[index] - lowest) << INDEX_BITS | (LAST_INDEX - index)
        ordered[place] = moves[index]
        ranked += scores[index] != lowest
        place = index - 1 + ranked
    keys[ranked] = keys[ranked + 1] = keys[ranked + 2] = keys[0]  # placing it again does no harm
    for index in range(0, ranked, 4):
        own = load(keys + index)
        places = spread(0)
        for other in range(ranked):
            places -= where_greater(spread(keys[other]), own)
        for other in range(4):
            ordered[lane(places, other)] = moves[LAST_INDEX - (keys[index + other] & LAST_INDEX)]
