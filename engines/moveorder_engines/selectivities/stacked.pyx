"""`a+b`: the first to settle a node ends it, either prunes a move, and their plies add up."""

from moveorder_engines.core cimport Move
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.selectivity cimport PRUNE, SEARCH_ON, Selectivity, Situation


cdef class FullWidth(Selectivity):
    pass


cdef inline int settle_by(Selectivity part, const Situation* at) noexcept nogil:
    return part.settle(at) if at.node.depth >= part.least_depth else SEARCH_ON


cdef inline int adjust_by(Selectivity part, const Situation* at, Move move) noexcept nogil:
    return part.adjust(at, move) if at.node.depth >= part.least_depth else 0


cdef class Stacked(Selectivity):
    cdef Selectivity first, second

    def __init__(self, Selectivity first not None, Selectivity second not None):
        self.first, self.second = first, second

    cpdef attach(self, Game game, Evaluation evaluation):
        Selectivity.attach(self, game, evaluation)
        self.first.attach(game, evaluation)
        self.second.attach(game, evaluation)
        self.quiescence_margin = min(self.first.quiescence_margin, self.second.quiescence_margin)
        self.least_depth = min(self.first.least_depth, self.second.least_depth)

    cpdef start_trial(self):
        self.first.start_trial()
        self.second.start_trial()

    cpdef start_search(self, int root, int plies):
        self.first.start_search(root, plies)
        self.second.start_search(root, plies)

    cdef int settle(self, const Situation* at) noexcept nogil:
        cdef int value = settle_by(self.first, at)
        return settle_by(self.second, at) if value == SEARCH_ON else value

    cdef int adjust(self, const Situation* at, Move move) noexcept nogil:
        cdef int plies = adjust_by(self.first, at, move)
        if plies == PRUNE:
            return PRUNE
        cdef int more = adjust_by(self.second, at, move)
        return PRUNE if more == PRUNE else plies + more

    cdef int raise_error(self) except -1:
        try:
            self.second.raise_error()
        finally:
            self.first.raise_error()
        return 0
