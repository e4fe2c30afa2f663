"""The steps that a selective node and its trial searches share."""

from moveorder_engines.bits cimport rarely
from moveorder_engines.core cimport Move
from moveorder_engines.game cimport PLAY_ON
from moveorder_engines.search.base cimport Decision, Frame, Search
from moveorder_engines.search.steps cimport list_moves


cdef inline int list_once(Search search, Frame* frame) noexcept nogil:
    """As `list_moves`. A selective node starts with a count of 0, and a trial may list first."""
    if frame.count:
        return PLAY_ON
    cdef int ending = list_moves(search, frame)
    if ending != PLAY_ON:
        frame.count = 0
    return ending


cdef inline void announce(Search search, Frame* frame, Decision decision, Move move) noexcept nogil:
    if rarely(search.observer is not None):
        search.observer.note(frame, decision, move)
