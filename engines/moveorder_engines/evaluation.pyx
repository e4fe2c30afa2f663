"""An evaluation's defaults."""

from moveorder_engines.core cimport python_work


cdef class Evaluation(Member):
    cpdef attach(self, Game game):
        self.game = game

    cdef int evaluate(self, const State* state, int seat) noexcept nogil:
        return 0

    def value(self, bytes state, int seat):
        if not 0 <= seat < self.game.players:
            raise ValueError(f"there is no seat {seat}")
        cdef int value = self.evaluate(self.game.view(state), seat)
        python_work()[0] += 1
        self.raise_error()
        self.game.raise_error()
        return value
