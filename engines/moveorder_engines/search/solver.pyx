"""Turning a search into a solver, watching it, and asking only who wins."""

from cpython.time cimport perf_counter
from libc.stdint cimport int64_t

from moveorder_engines.core cimport INFINITE, MAX_EVALUATION, NO_MOVE, WIN
from moveorder_engines.search.base cimport EVERY_LEAF, Aids, Driver, Search
from moveorder_engines.search.path cimport require
from moveorder_engines.search.table cimport TRIAL_MASK, empty_table, move_win


def search_to_end(Search search not None, Aids aids, bint finds_only_outcome):
    search.solving.is_on, search.solving.wanted = True, aids
    require(&search.switched, EVERY_LEAF, 0)
    if finds_only_outcome:
        search.driver = Outcome()


def let_table_grow(Search search not None):
    search.table.for_key, search.table.last_mask = TRIAL_MASK, search.table.mask
    search.table.is_packed = False
    empty_table(&search.table)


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
        if search.window(depth, MAX_EVALUATION, MAX_EVALUATION + 1) > MAX_EVALUATION:
            return WIN
        if search.stopped:
            return 0
        search.researches += 1
        if search.window(depth, -MAX_EVALUATION - 1, -MAX_EVALUATION) >= -MAX_EVALUATION:
            return 0
        search.candidate = search.frames[0].node.best  # every move loses
        return -WIN


def follow_line(
    Search search not None, bytes state, int depth, int64_t node_limit, double time_limit,
    double seconds_spent,
):
    """After a search has found a value: the moves that keep it, and the work that they took.

    The limits hold for both together, and may end the line.
    """
    cdef Following following = Following()
    cdef int64_t before = search.nodes + search.extra_work, work = 0
    cdef double deadline = perf_counter() + time_limit - seconds_spent, seconds = 0
    game, line = search.game, []
    following.inner, following.value = search.driver, search.value
    following.root = search.frames[0].node.root
    search.driver = following
    try:
        while search.completed_depth >= 0 and search.best != NO_MOVE:
            line.append(search.best)
            seat, state = game.turn(state), game.after(state, search.best)
            if time_limit:
                seconds = deadline - perf_counter()
            if 0 < node_limit <= before + work or seconds <= 0 < time_limit:
                break
            if game.winner(state) is not None:
                break
            value = following.value if game.turn(state) == seat else -following.value
            following.value = move_win(value, 1)
            nodes = node_limit and node_limit - before - work
            search.run_untimed(state, depth, nodes, seconds, (), 0)
            work += search.nodes + search.extra_work
    finally:
        search.driver = following.inner
    return line, work


cdef class Following(Driver):
    """Each search is of the next position of a line, so its value is known.

    One null window then finds a move, and the table already holds most of its proof.
    """

    cdef Driver inner
    cdef int value
    cdef int root

    cdef int solve(self, Search search, int depth, int guess) noexcept nogil:
        if search.solving.sees_end:
            search.frames[0].node.root = self.root  # which is part of each key
            search.lay_out(0, search.plies_for(depth))
            return search.window(depth, self.value - 1, self.value)
        return self.inner.solve(search, depth, guess)
