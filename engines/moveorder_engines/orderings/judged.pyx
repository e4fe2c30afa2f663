"""Moves by an evaluation of the ordering's own, whichever one the search uses."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport Node, State, side_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.orderings.probing cimport Probing


cdef class Judged(Probing):
    cdef Evaluation own

    def __init__(self, Evaluation own not None, int min_depth):
        Probing.__init__(self, min_depth)
        self.own = own

    cpdef attach(self, Game game, Evaluation evaluation):
        Probing.attach(self, game, evaluation)
        self.own.attach(game)

    cdef int64_t judge(self, const Node* node, const State* child) noexcept nogil:
        return (1 - 2 * side_of(node)) * self.own.evaluate(child, node.root)
