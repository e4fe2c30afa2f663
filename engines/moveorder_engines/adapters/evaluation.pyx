"""An evaluation written in Python."""

from moveorder_engines.core cimport MAX_EVALUATION, State
from moveorder_engines.evaluation cimport Evaluation

from moveorder_engines.adapters.answers import integer


cdef class PythonEvaluation(Evaluation):
    """`create()` gives the user's object, anew for each trial."""

    cdef object plugin, create, make_position

    def __init__(self, plugin, create, make_position):
        self.plugin, self.create, self.make_position = plugin, create, make_position
        self.is_symmetric = plugin.is_symmetric is True

    def renew(self):
        self.plugin = self.create()

    cdef int evaluate(self, const State* state, int seat) noexcept with gil:
        try:
            if self.error is None:
                answer = self.plugin.evaluate(self.make_position(self.game.pack(state)), seat)
                return integer(answer, -MAX_EVALUATION, MAX_EVALUATION, self.plugin, "evaluate")
        except BaseException as error:
            self.error = error
        return 0
