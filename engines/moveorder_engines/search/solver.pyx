"""Turning a search into a solver, and the drivers that suit one."""

from moveorder_engines.core cimport INFINITE, MAX_EVALUATION, NO_MOVE, WIN
from moveorder_engines.search.base cimport Aids, Driver, Search


def search_to_end(Search search not None, Aids aids):
    search.solving.is_on, search.solving.wanted = True, aids


def proven_so_far(Search search not None):
    """The root's lowest and highest value, and a move that reaches the lowest. Each may be None.

    The search may be running.
    """
    lower, upper, move = search.solving.lower, search.solving.upper, search.candidate
    if not search.solving.sees_end:
        return None, None, None
    return (
        None if lower == -INFINITE else lower,
        None if upper == INFINITE else upper,
        None if move == NO_MOVE else move,
    )


cdef class Outcome(Driver):
    """Only who wins: a win is worth WIN, whenever it comes and by whatever margin."""

    cdef int solve(self, Search search, int depth, int guess) noexcept nogil:
        cdef int value = search.window(depth, 0, 1)
        if -MAX_EVALUATION <= value <= 0 and not search.stopped:
            search.researches += 1
            value = search.window(depth, -1, 0)
        if search.candidate == NO_MOVE and not search.stopped:  # every move loses
            search.candidate = search.frames[0].node.best
        if -MAX_EVALUATION <= value <= MAX_EVALUATION:
            return value
        return WIN if value > 0 else -WIN


cdef class Bisection(Driver):
    """Null windows: steps that double until the value is passed, and then halve what is left."""

    cdef int step
    cdef int reach
    cdef int grow

    def __init__(self, int step, int reach, int grow):
        self.step, self.reach, self.grow = step, reach, grow

    cdef int solve(self, Search search, int depth, int guess) noexcept nogil:
        cdef int lower = -INFINITE, upper = INFINITE, step = self.step, bound, value
        while True:
            if search.solving.sees_end and lower <= WIN and upper >= -WIN:
                bound = bound_on_distance(lower, upper, depth, self.reach)
            elif lower == -INFINITE and upper == INFINITE:
                bound = guess
            elif upper == INFINITE or lower == -INFINITE:
                bound = lower + step if upper == INFINITE else upper + 1 - step
                step = min(self.grow * step, INFINITE)
            else:
                bound = (lower + upper + 1) >> 1
            bound = max(lower + 1, min(bound, upper, INFINITE - 1))
            value = search.window(depth, bound - 1, bound)
            if value >= bound:
                lower = value
            else:
                upper = value
            if lower >= upper or search.stopped:
                return lower
            search.researches += 1


cdef int bound_on_distance(int lower, int upper, int depth, int reach) noexcept nogil:
    """A test for a quick win or loss is shallow and cheap, so tests close in on a draw."""
    cdef int slowest = WIN - depth - 1
    cdef int low = by_speed(lower, slowest), high = by_speed(upper, slowest)
    cdef int middle = low + (high - low) // 2
    if middle < 0 or middle == 0 and low < 0:
        middle = min(middle, low * reach // 16)
    else:
        middle = max(middle, high * reach // 16)
    return middle + 1 + slowest * (1 if middle >= 0 else -1 if middle < -1 else 0)


cdef int by_speed(int value, int slowest) noexcept nogil:
    """A final value on a scale without gaps, where the slowest win is 1."""
    cdef int speed = max(min(max(value, -value), WIN) - slowest, 0)
    return speed if value > 0 else -speed
