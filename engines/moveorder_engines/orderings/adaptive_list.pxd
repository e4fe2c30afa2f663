"""A self-organising list, as History-ADS keeps for moves and Threat-ADS for opponents."""

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memmove

from moveorder_engines.core cimport Member, Move


cdef enum:
    FAVOURITES = 32  # beyond these, generating the moves is faster than checking the list


cdef enum Rule:
    MOVE_TO_FRONT
    MOVE_AHEAD  # by k places; transposition has k = 1
    POS  # to place k from behind it, else one place ahead


cdef struct AdaptiveList:
    Move* entries  # front first. An entry's key is its bits under `mask`
    int64_t* priorities  # by key: they fall along the list, and are zero outside it
    int64_t clock  # no priority is higher
    uint32_t mask
    int length
    int limit


cdef inline Rule read_rule(str name):
    return MOVE_TO_FRONT if name == "move-to-front" else POS if name == "pos" else MOVE_AHEAD


cdef inline int allocate_list(
    Member owner, AdaptiveList* adaptive, int keys, uint32_t mask, int limit
) except -1:
    adaptive.limit = min(limit, keys) if limit else keys
    adaptive.entries = <Move*>owner.allocate((adaptive.limit + 1) * sizeof(Move))
    adaptive.priorities = <int64_t*>owner.allocate(keys * sizeof(int64_t))
    adaptive.mask = mask
    adaptive.length = 0
    adaptive.clock = keys + 1
    return 0


cdef inline void clear_list(AdaptiveList* adaptive) noexcept nogil:
    cdef int place
    for place in range(adaptive.length):
        adaptive.priorities[adaptive.entries[place] & adaptive.mask] = 0
    adaptive.length = 0


cdef inline int find_place(const AdaptiveList* adaptive, Move entry) noexcept nogil:
    """A new entry joins at the back, which may be one place past the limit."""
    cdef int place = 0
    if adaptive.priorities[entry & adaptive.mask] == 0:
        return adaptive.length
    while (adaptive.entries[place] ^ entry) & adaptive.mask:
        place += 1
    return place


cdef inline void promote(AdaptiveList* adaptive, Move entry, Rule rule, int k) noexcept nogil:
    cdef Move* entries = adaptive.entries
    cdef int64_t* priorities = adaptive.priorities
    cdef int place = find_place(adaptive, entry), target = 0, index
    if rule == MOVE_AHEAD:
        target = max(place - k, 0)
    elif rule == POS:
        target = k - 1 if place >= k else max(place - 1, 0)
    adaptive.length += place == adaptive.length
    if place > target:
        memmove(entries + target + 1, entries + target, (place - target) * sizeof(Move))
    entries[target] = entry
    if rule == MOVE_TO_FRONT:
        # Nothing passes anything else, so the time of the last promotion is a priority.
        adaptive.clock += 1
        priorities[entry & adaptive.mask] = adaptive.clock
    else:
        for index in range(target, place + 1):
            priorities[entries[index] & adaptive.mask] = adaptive.clock - index
    if adaptive.length > adaptive.limit:
        adaptive.length -= 1
        priorities[entries[adaptive.length] & adaptive.mask] = 0


cdef inline list ranked_entries(const AdaptiveList* adaptive):
    """(entry, places from the back), front first."""
    cdef int place
    ranked = []
    for place in range(adaptive.length):
        ranked.append((adaptive.entries[place], adaptive.length - place))
    return ranked
