"""Searches that close in on the root's value through several narrow windows."""

from moveorder_engines.core cimport INFINITE
from moveorder_engines.search.base cimport Driver, Search


cdef class Aspiration(Driver):
    """A window around the guess, widened on the side that fails until the value lies inside."""

    cdef int width
    cdef bint opens  # that side at once, rather than doubling it

    def __init__(self, int width, bint opens=False):
        self.width, self.opens = width, opens

    cdef int solve(self, Search search, int depth, int guess) noexcept nogil:
        cdef int width = self.width, alpha = guess - width, beta = guess + width, value
        while True:
            value = search.window(depth, max(alpha, -INFINITE), min(beta, INFINITE))
            if alpha < value < beta or search.stopped:
                return value
            search.researches += 1
            width = 2 * INFINITE if self.opens else min(2 * width, INFINITE)
            if search.selector is not None:  # its values may disagree, so windows only grow
                alpha, beta = min(alpha, value - width), max(beta, value + width)
            elif value <= alpha:
                alpha, beta = value - width, value + 1
            else:
                alpha, beta = value - 1, value + width


cdef class MemoryEnhancedTest(Driver):
    """Null windows until the bounds meet. The first bound makes it MTD(f), SSS* or DUAL*."""

    cdef bint guesses
    cdef int first
    cdef int step

    def __init__(self, str start, int step):
        self.guesses = start == "guess"
        self.first = INFINITE if start == "high" else -INFINITE
        self.step = step

    cdef int solve(self, Search search, int depth, int guess) noexcept nogil:
        cdef int lower = -INFINITE, upper = INFINITE, value
        cdef int bound = guess if self.guesses else self.first
        while True:
            bound = max(lower + 1, min(upper, bound))
            value = search.window(depth, bound - 1, bound)
            if value >= bound:
                lower, bound = value, value + self.step
            else:
                upper, bound = value, value + 1 - self.step
            if lower >= upper or search.stopped:
                return lower
            search.researches += 1
