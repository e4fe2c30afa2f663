"""Prefetching: each child is made one move ahead, so that its bucket arrives before it is needed.

It starts once a node's first move has failed to cut, when the others will most likely all be
searched. The search learns nothing from a child that it does not reach, so no count changes.
"""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport prefetch
from moveorder_engines.core cimport MAX_PLY, Node, State
from moveorder_engines.game cimport make_move
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.solving cimport key_in_table
from moveorder_engines.search.steps cimport descend
from moveorder_engines.search.table cimport bucket_for


cdef struct Made:
    State* state
    uint64_t key
    int mirror


cdef struct Ahead:
    int depth  # the least of a child that is made ahead
    const Node* keyed  # the child being searched, if `current` has its key
    Made current
    Made next[MAX_PLY + 1]  # by ply


cdef inline int allocate_spares(Search search, Ahead* ahead) except -1:
    cdef int ply
    for ply in range(search.ready_plies):
        if ahead.next[ply].state == NULL:
            ahead.next[ply].state = <State*>search.allocate(search.game.state_size)
    return 0


cdef inline Frame* descend_ahead(
    Search search, Ahead* ahead, Frame* frame, int rank
) noexcept nogil:
    """As `descend`, for the ranks from 1 on in turn, where the sides alternate."""
    cdef Frame* child = frame + 1
    cdef Made* made = ahead.next + child.node.ply
    if rank == 1:
        descend(search, frame, frame.node.moves[rank])
    else:
        child.node.state, made.state = made.state, child.node.state
        child.node.previous = frame.node.moves[rank]
        ahead.keyed, ahead.current = &child.node, made[0]
    if rank + 1 < frame.count:
        make_move(search.game, frame.node.state, frame.node.moves[rank + 1], made.state)
        child.node.state, made.state = made.state, child.node.state
        made.key = key_in_table(search, &child.node, &made.mirror)
        child.node.state, made.state = made.state, child.node.state
        prefetch(bucket_for(&search.table, made.key))
    return child


cdef inline uint64_t key_of(
    Search search, const Ahead* ahead, const Node* node, int* mirror
) noexcept nogil:
    if node != ahead.keyed:
        return key_in_table(search, node, mirror)
    mirror[0] = ahead.current.mirror
    return ahead.current.key
