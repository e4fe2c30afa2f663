"""An evaluation written in Python."""

from moveorder_engines.core cimport MAX_EVALUATION, State
from moveorder_engines.evaluation cimport Evaluation

from moveorder_engines.adapters.answers import integer


cdef class PythonEvaluation(Evaluation):
    cdef object plugin, make_position

    def __init__(self, plugin, make_position):
        self.plugin, self.make_position = plugin, make_position

    cdef int evaluate(self, const State* state, int seat) noexcept nogil:
        with gil:
            return self.call(state, seat)

    cdef int call(self, const State* state, int seat) noexcept:
        if self.error is not None:
            return 0
        try:
            answer = self.plugin.evaluate(self.make_position(self.game.pack(state)), seat)
            return integer(answer, -MAX_EVALUATION, MAX_EVALUATION, self.plugin, "evaluate")
        except BaseException as error:
            self.error = error
            return 0
