"""The transposition table: pairs of entries, one kept for its depth and one always replaced."""

from libc.stdint cimport int16_t, uint32_t, uint64_t

from moveorder_engines.core cimport INFINITE, MAX_PLY, NO_MOVE, WIN, Move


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


cdef inline int move_win(int value, int plies) noexcept nogil:
    """Bring a win nearer. Othello's margins lie beyond WIN, and have no distance."""
    if WIN - MAX_PLY <= value <= WIN:
        return min(value + plies, WIN)
    if -WIN <= value <= MAX_PLY - WIN:
        return max(value - plies, -WIN)
    return value


cdef inline Entry* find_entry(const Table* table, uint64_t key) noexcept nogil:
    cdef Entry* pair = table.entries + (key & table.mask & ~1ULL)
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
        entry = table.entries + (key & table.mask & ~1ULL)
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
