"""The base of orderings that make each move to judge it."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport Node, State
from moveorder_engines.ordering cimport Ordering


cdef class Probing(Ordering):
    cdef int min_depth  # with less depth to go, all moves tie
    cdef State* child

    # The score of the move that led from `node` to `child`, where the game goes on.
    cdef int64_t judge(self, const Node* node, const State* child) noexcept nogil
