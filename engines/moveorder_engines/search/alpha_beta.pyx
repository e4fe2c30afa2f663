"""Fail-soft alpha-beta and its relatives, in negamax form.

The root seat is one side and all its opponents are the other, whether they move as one layer
(Best-Reply Search) or each in turn (paranoid).
"""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport rarely
from moveorder_engines.core cimport (
    INFINITE, NO_MOVE, NOBODY, Move, Node, decided_value, is_real, side_of,
)
from moveorder_engines.game cimport PLAY_ON
from moveorder_engines.ordering cimport BEST_MOVES, TRIED_MOVES
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.last_ply cimport settle_last_ply
from moveorder_engines.search.quiescence cimport QUIESCENCE_PLIES, quiesce
from moveorder_engines.search.repetition cimport draw_if_repeated
from moveorder_engines.search.steps cimport (
    count_nodes, descend, list_moves, move_at, note_cutoff, note_nodes, tell_ordering,
)
from moveorder_engines.search.table cimport Entry, find_entry, move_win, store_entry, table_key


# The window that each move gets.
cdef enum Windows:
    MINIMAX  # all values
    ALPHA_BETA  # those that can still matter
    SCOUT  # after the first move, a test; if it passes, all values
    PVS  # after the first move, a test; if it passes, those that can still matter

WINDOWS = {"minimax": MINIMAX, "alpha-beta": ALPHA_BETA, "scout": SCOUT, "pvs": PVS}


# The search is compiled twice, so that plain alpha-beta pays nothing for what it does not use.
cdef struct Plain:
    char unused

cdef struct Full:
    char unused

ctypedef fused Mode:
    Plain
    Full


cdef class AlphaBeta(Search):
    cdef Windows windows
    cdef bint quiescence
    cdef bint tests_last_plies
    cdef public bint allows_shortcut  # tests turn it off, to compare
    cdef bint takes_shortcut
    cdef int first_ply

    def __init__(
        self, str windows="alpha-beta", *, bint quiescence=False, bint tests_last_plies=False,
        **options,
    ):
        Search.__init__(self, **options)
        self.windows = WINDOWS[windows]
        self.quiescence = quiescence
        self.tests_last_plies = tests_last_plies
        self.allows_shortcut = not quiescence and not tests_last_plies

    cdef int plies_for(self, int depth) noexcept nogil:
        if self.selector is not None:
            depth *= 2  # room for extensions
        return depth + QUIESCENCE_PLIES * self.quiescence

    cdef int search_made_move(
        self, Frame* child, int depth, int alpha, int beta, bint first
    ) noexcept nogil:
        return search_move(self, child, depth, alpha, beta, first)

    cdef int visit(self, Frame* frame, int depth, int alpha, int beta) noexcept nogil:
        self.first_ply = frame.node.ply
        self.takes_shortcut = (
            self.allows_shortcut and self.game.scores_leaves and self.evaluation.is_default
            and self.ordering.is_pure_at_last_ply and self.ordering.hears < TRIED_MOVES
            and self.observer is None and not self.past.repetitions and self.selector is None
        )
        if (
            self.windows == ALPHA_BETA and self.table.entries == NULL and self.diagnostics == NULL
            and (frame.node.best_reply or self.game.players == 2)
            and self.observer is None and not self.quiescence and not self.past.repetitions
            and self.selector is None
        ):
            return visit(<Plain*>NULL, self, frame, depth, alpha, beta)
        return visit_in_full(self, frame, depth, alpha, beta)


cdef inline int visit_in_full(
    AlphaBeta search, Frame* frame, int depth, int alpha, int beta
) noexcept nogil:
    if rarely(search.observer is not None):
        frame.count = 0
        search.observer.enter(search, frame, depth, alpha, beta)
    cdef int value = visit(<Full*>NULL, search, frame, depth, alpha, beta)
    if rarely(search.observer is not None):
        search.observer.leave(search, frame, value)
    return value


cdef inline int visit(
    Mode* mode, AlphaBeta search, Frame* frame, int depth, int alpha, int beta
) noexcept nogil:
    cdef Node* node = &frame.node
    cdef int value
    if count_nodes(search, 1):
        return 0
    if Mode is Full:
        note_nodes(search, node.ply, 1)
        draw_if_repeated(search, frame)
    if rarely(node.state.winner != NOBODY):
        value = decided_value(node.state, node.root, node.ply)
    elif depth == 0:
        if Mode is Full:
            if search.quiescence:
                if search.selector is not None:
                    return search.selector.quiesce(search, frame, alpha, beta)
                return quiesce(search, frame, QUIESCENCE_PLIES, alpha, beta)
        value = search.evaluation.evaluate(node.state, node.root)
    else:
        node.depth, node.alpha, node.beta = depth, alpha, beta
        if Mode is Full:
            if search.table.entries != NULL:
                return expand_with_table(search, frame)
        return expand(mode, search, frame)
    return -value if side_of(node) else value


cdef int expand_with_table(AlphaBeta search, Frame* frame) noexcept nogil:
    cdef Node* node = &frame.node
    cdef uint64_t key = table_key(search.game.hash(node.state), node)
    cdef const Entry* entry = find_entry(&search.table, key)
    cdef int lower, upper
    node.table_move = NO_MOVE
    if entry != NULL:
        if is_real(entry.move):
            node.table_move = entry.move
        # The root is always searched, as it must name a move.
        if node.ply and (
            entry.depth == node.depth or entry.depth > node.depth and search.table.reuses_deeper
        ):
            lower, upper = move_win(entry.lower, -node.ply), move_win(entry.upper, -node.ply)
            if lower >= node.beta or lower == upper:
                return lower
            if upper <= node.alpha:
                return upper
    node.best = NO_MOVE
    cdef int value = expand(<Full*>NULL, search, frame)
    # Just above the leaves, a node that fails low has seen them all, so its value is exact.
    cdef bint saw_leaves = node.depth == 1 and not search.quiescence and search.selector is None
    cdef int alpha = -INFINITE if saw_leaves else node.alpha
    if not search.stopped:
        store_entry(&search.table, key, node.ply, node.depth, alpha, node.beta, value, node.best)
    return value


cdef inline int expand(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    if frame.node.depth == 1 and search.takes_shortcut:
        return expand_last_ply(mode, search, frame)
    if Mode is Full:
        if search.selector is not None:
            return search.selector.expand(search, frame)
    return try_moves(mode, search, frame)


cdef inline int expand_last_ply(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    cdef Node* node = &frame.node
    cdef bint needs_best = search.ordering.hears >= BEST_MOVES or node.ply == search.first_ply
    if Mode is Full:
        needs_best |= search.table.entries != NULL
    if rarely(not settle_last_ply(search, frame, needs_best)):
        return try_moves(mode, search, frame)
    search.expanded += 1
    if count_nodes(search, node.tried):
        return 0
    if Mode is Full:
        note_nodes(search, node.ply + 1, node.tried)
        note_cutoff(search, node)
    tell_ordering(search, node)
    return node.value


cdef int try_moves(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    cdef Node* node = &frame.node
    cdef int alpha = node.alpha, beta = node.beta, depth = node.depth - 1
    cdef int highest = -INFINITE, tried = 0, value = list_moves(search, frame)
    cdef Move move, best = NO_MOVE
    cdef Frame* child
    if rarely(value != PLAY_ON):
        return value
    while tried < frame.count and highest < beta:
        move = move_at(search, frame, tried)
        child = descend(search, frame, move)
        if Mode is Plain:
            value = -visit(mode, search, child, depth, -beta, -alpha)
        else:
            value = search_move(search, child, depth, alpha, beta, tried == 0)
        if rarely(search.stopped):
            return 0
        tried += 1
        best = move if value > highest else best
        highest = max(highest, value)
        alpha = max(alpha, value)
    node.best, node.value, node.tried, node.cutoff = best, highest, tried, highest >= beta
    if Mode is Full:
        note_cutoff(search, node)
    tell_ordering(search, node)
    return highest


cdef int search_move(
    AlphaBeta search, Frame* child, int depth, int alpha, int beta, bint first
) noexcept nogil:
    cdef int value
    if search.windows == MINIMAX:
        return search_child(search, child, depth, -INFINITE, INFINITE)
    if search.windows == ALPHA_BETA or first or beta - alpha == 1:
        return search_child(search, child, depth, alpha, beta)
    # In the last two plies a search needs no more nodes than a test, and is never repeated.
    if not search.tests_last_plies and (depth <= 1 or child.node.state.winner != NOBODY):
        return search_child(search, child, depth, alpha, beta)
    value = search_child(search, child, depth, alpha, alpha + 1)
    if not alpha < value < beta or search.stopped:
        return value
    search.researches += 1
    if search.windows == SCOUT:
        return search_child(search, child, depth, -INFINITE, INFINITE)
    return search_child(search, child, depth, value, beta)


cdef int search_child(
    AlphaBeta search, Frame* child, int depth, int alpha, int beta
) noexcept nogil:
    """The window and the value are the parent's."""
    if side_of(&child.node) == side_of(child.node.parent):
        return visit_in_full(search, child, depth, alpha, beta)
    return -visit_in_full(search, child, depth, -beta, -alpha)
