"""Enhanced transposition cutoffs: the table may know a child that cuts, before any is searched."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport prefetch
from moveorder_engines.core cimport NOBODY, Node, side_of
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.solving cimport key_in_table
from moveorder_engines.search.steps cimport descend, generate_moves
from moveorder_engines.search.table cimport Entry, answers_for, bucket_for, find_entry, move_win


cdef inline bint cuts_by_transposition(Search search, Frame* frame) noexcept nogil:
    """If so, the node has its best move and its value. Each child is a probe."""
    cdef Node* node = &frame.node
    cdef Node* child
    cdef const Entry* entry
    cdef uint64_t* keys = <uint64_t*>frame.scores
    cdef int* signs = search.leaf_values  # 0 where the game is over
    cdef int count = generate_moves(search, frame), index, bound, mirror
    search.extra_work += count
    # All the buckets are asked for before any is read, so that the waits overlap.
    for index in range(count):
        child = &descend(search, frame, frame.listed[index]).node
        keys[index] = key_in_table(search, child, &mirror)
        prefetch(bucket_for(&search.table, keys[index]))
        signs[index] = (child.state.winner == NOBODY) * (
            1 if side_of(child) == side_of(node) else -1
        )
    for index in range(count):
        entry = find_entry(&search.table, keys[index], node.depth - 1)
        if entry != NULL and signs[index] and answers_for(&search.table, entry, node.depth - 1):
            bound = entry.lower if signs[index] > 0 else entry.upper
            node.value = signs[index] * move_win(bound, -node.ply - 1)
            if node.value >= node.beta:
                node.best = frame.listed[index]
                return True
    return False
