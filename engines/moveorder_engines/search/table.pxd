"""The transposition table: pairs of entries, one kept for its depth and one always replaced.

Scattered entries each cost a fresh page of memory. So a large table starts packed: its first pairs
lie side by side, and move to their places once there are many. It answers alike either way.
"""

from libc.stdint cimport int16_t, uint16_t, uint32_t, uint64_t

from moveorder_engines.bits cimport mix, rarely, touch_pages
from moveorder_engines.core cimport INFINITE, MAX_PLY, NO_MOVE, WIN, Move, Node


cdef enum:
    PACKED_PAIRS = 1 << 15
    SLOTS = 1 << 16  # of the directory of packed pairs
    CROWDED_BITS = 22  # up to this size, that many pairs reach nearly every page


cdef struct Entry:
    uint64_t key
    uint32_t move  # without its detail
    uint32_t trial  # entries of earlier trials are empty, so a reset costs nothing
    int16_t lower  # bounds on the value, with wins counted from the entry's position
    int16_t upper
    int16_t depth


cdef struct Table:
    Entry* entries  # NULL if the search has no table
    uint64_t mask
    uint32_t trial
    bint reuses_deeper
    bint is_packed
    int packed_count
    Entry* packed  # pairs, of which the first stays empty
    uint16_t* directory  # their numbers, by open addressing


cdef inline uint64_t table_key(uint64_t position_hash, const Node* node) noexcept nogil:
    return position_hash ^ mix(node.root << 8 | node.seat)


cdef inline uint64_t place_of(const Table* table, uint64_t key) noexcept nogil:
    return key & table.mask & ~1ULL


cdef inline uint16_t* slot_for(const Table* table, uint64_t key) noexcept nogil:
    """Where the number of the key's packed pair is, or else belongs."""
    cdef uint64_t slot = (key >> 1) % SLOTS
    while table.directory[slot] and place_of(
        table, table.packed[2 * table.directory[slot]].key ^ key
    ):
        slot = (slot + 1) % SLOTS
    return table.directory + slot


cdef inline void unpack(Table* table) noexcept nogil:
    cdef Entry* pair
    cdef Entry* place
    cdef int number
    for number in range(1, table.packed_count + 1 if table.is_packed else 0):
        pair = table.packed + 2 * number
        place = table.entries + place_of(table, pair.key)
        place[0], place[1] = pair[0], pair[1]
    table.is_packed = False


cdef inline Entry* pair_for(const Table* table, uint64_t key) noexcept nogil:
    if table.is_packed:
        return table.packed + 2 * slot_for(table, key)[0]
    return table.entries + place_of(table, key)


cdef inline Entry* claim_pair(Table* table, uint64_t key) noexcept nogil:
    """As `pair_for`, for writing."""
    if rarely(table.is_packed and table.packed_count + 1 == PACKED_PAIRS):
        if table.mask < 1 << CROWDED_BITS:
            touch_pages(table.entries, (table.mask + 1) * sizeof(Entry))
        unpack(table)
    cdef Entry* pair = pair_for(table, key)
    if pair == table.packed:
        table.packed_count += 1
        pair += 2 * table.packed_count
        pair.key = key
        slot_for(table, key)[0] = table.packed_count
    return pair


cdef inline int move_win(int value, int plies) noexcept nogil:
    """Bring a win nearer. Othello's margins lie beyond WIN, and have no distance."""
    if WIN - MAX_PLY <= value <= WIN:
        return min(value + plies, WIN)
    if -WIN <= value <= MAX_PLY - WIN:
        return max(value - plies, -WIN)
    return value


cdef inline Entry* find_entry(const Table* table, uint64_t key) noexcept nogil:
    cdef Entry* pair = pair_for(table, key)
    cdef int index
    for index in range(2):
        if pair[index].key == key and pair[index].trial == table.trial:
            return pair + index
    return NULL


cdef inline void store_entry(
    Table* table, uint64_t key, int ply, int depth, int alpha, int beta, int value, Move best
) noexcept nogil:
    cdef Entry* entry = find_entry(table, key)
    if entry == NULL:
        entry = claim_pair(table, key)
        if entry.trial == table.trial:
            if entry.depth > depth:
                entry += 1
            else:
                entry[1] = entry[0]
        entry[0] = Entry(key, <uint32_t>NO_MOVE, table.trial, -INFINITE, INFINITE, depth)
    elif entry.depth != depth:
        entry.lower, entry.upper, entry.depth = -INFINITE, INFINITE, depth
    if value > alpha:  # where all moves failed low, none is known to be good
        entry.move = <uint32_t>best
        entry.lower = move_win(value, ply)
    if value < beta:
        entry.upper = move_win(value, ply)
