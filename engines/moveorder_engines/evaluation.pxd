"""The contract of an evaluation."""

from moveorder_engines.core cimport Member, State
from moveorder_engines.game cimport Game


cdef class Evaluation(Member):
    cdef readonly Game game
    cdef bint is_default  # its values are those that Game.leaves gives

    # Called once, before anything else. Raises ValueError for a game that it cannot judge.
    cpdef attach(self, Game game)
    # The value for `seat`, within MAX_EVALUATION either way. It depends on nothing else.
    cdef int evaluate(self, const State* state, int seat) noexcept nogil
