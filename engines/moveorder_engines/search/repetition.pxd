"""Draws by repetition, for a search that was given the game's earlier positions."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport mix, rarely
from moveorder_engines.core cimport DRAW, NOBODY, State
from moveorder_engines.game cimport Game
from moveorder_engines.search.base cimport Frame, Past, Search


cdef inline uint64_t position_key(Game game, const State* state) noexcept nogil:
    return game.hash(state) ^ mix(state.turn)


cdef inline int count_in_past(const Past* past, uint64_t key) noexcept nogil:
    cdef int first = 0, end = past.count, middle
    while first < end:
        middle = (first + end) // 2
        if past.keys[middle] < key:
            first = middle + 1
        else:
            end = middle
    while end < past.count and past.keys[end] == key:
        end += 1
    return end - first


cdef inline void draw_if_repeated(Search search, Frame* frame) noexcept nogil:
    """Call it on entering a node. The root is always searched, as it must name a move."""
    cdef State* state = frame.node.state
    cdef int times = 1, ply
    if rarely(search.past.repetitions):
        frame.key = position_key(search.game, state)
        times += count_in_past(&search.past, frame.key)
        for ply in range(frame.node.ply):
            times += search.frames[ply].key == frame.key
        if times >= search.past.repetitions and frame.node.ply and state.winner == NOBODY:
            state.winner = DRAW
