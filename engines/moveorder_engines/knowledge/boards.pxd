"""What knowledge must know of a game's positions beyond its rules."""

from moveorder_engines.core cimport State
from moveorder_engines.game cimport Game


cdef class Boards:
    cdef readonly Game game
    cdef readonly bint has_symmetries

    # Write the one position that stands for all those equivalent to `state`.
    cdef void standardise(self, const State* state, State* standard) noexcept nogil
    # A position as files hold it, which is independent of its layout in memory; and back.
    cpdef bytes encode(self, bytes state)
    cpdef bytes decode(self, bytes stored)
