"""Draws by repetition, along the line and among the game's earlier positions, if it has them."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport mix, rarely
from moveorder_engines.core cimport DRAW, NOBODY, State, is_real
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
        for ply in reversed(range(frame.node.ply)):
            # No game could follow a line with a selectivity's pass in it.
            if not is_real(search.frames[ply + 1].node.previous) and search.selector is not None:
                break
            times += search.frames[ply].key == frame.key
        else:
            times += count_in_past(&search.past, frame.key)
        if times >= search.past.repetitions and frame.node.ply and state.winner == NOBODY:
            state.winner = DRAW
