"""Fail-soft alpha-beta and its relatives, in negamax form.

The root seat is one side and all its opponents are the other, whether they move as one layer
(Best-Reply Search) or each in turn (paranoid).
"""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport rarely
from moveorder_engines.core cimport (
    INFINITE, NO_MOVE, NOBODY, Move, Node, decided_value, is_real, side_of,
)
from moveorder_engines.game cimport PLAY_ON, Bounds
from moveorder_engines.ordering cimport BEST_MOVES, TRIED_MOVES
from moveorder_engines.search.ahead cimport Ahead, allocate_spares, descend_ahead, key_of
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.early cimport (
    first_legal, list_early_move, list_later_moves, starts_with_favourite,
)
from moveorder_engines.search.last_ply cimport settle_last_ply
from moveorder_engines.search.quiescence cimport QUIESCENCE_PLIES, quiesce
from moveorder_engines.search.repetition cimport draw_if_repeated
from moveorder_engines.search.solving cimport (
    finish, follows_free_pass, in_image, is_forced, iterate_to_end, prefetch_entry,
    value_at_horizon,
)
from moveorder_engines.search.steps cimport (
    count_nodes, descend, generate_moves, list_moves, move_at, note_cutoff, note_nodes,
    tell_ordering,
)
from moveorder_engines.search.table cimport (
    DETAILED, Entry, answers_for, find_entry, move_of, move_win, store_entry,
)
from moveorder_engines.search.transpositions cimport cuts_by_transposition


# The window that each move gets.
cdef enum Windows:
    MINIMAX  # all values
    ALPHA_BETA  # those that can still matter
    SCOUT  # after the first move, a test; if it passes, all values
    PVS  # after the first move, a test; if it passes, those that can still matter

WINDOWS = {"minimax": MINIMAX, "alpha-beta": ALPHA_BETA, "scout": SCOUT, "pvs": PVS}


# The move that is searched before the others are scored.
cdef enum Early:
    NO_EARLY_MOVE
    TABLE_MOVE
    FAVOURITE  # the table's move, or else the ordering's first favourite

EARLY = {"none": NO_EARLY_MOVE, "table": TABLE_MOVE, "favourite": FAVOURITE}


cdef enum:
    NEVER = 1 << 20  # a depth that no node has


# The search is compiled three times, so that each kind pays nothing for what it does not use.
cdef struct Plain:  # alpha-beta, where the sides alternate
    char unused

cdef struct Lean:  # with tests, a table and diagnostics too
    char unused

cdef struct Full:
    char unused

ctypedef fused Mode:
    Plain
    Lean
    Full


cdef class AlphaBeta(Search):
    cdef Windows windows
    cdef bint quiescence
    cdef bint tests_last_plies
    cdef public bint allows_shortcut  # tests turn it off, to compare
    cdef bint takes_shortcut
    cdef int first_ply
    cdef Early early
    cdef Ahead ahead
    cdef bint table_move_is_whole  # that of the node being entered, which then has no detail
    cdef int steady_depth  # up to this depth, a node's order is the same after its first move
    cdef int early_ply  # the first at which a move may be early
    # The least depths at which a node uses the table, looks for its children there, and deepens.
    cdef int table_depth, etc_depth, internal_depth
    cdef int given_table_depth, narrow
    cdef bint prefetches
    cdef int selective_depth  # the least at which the selector searches a node
    cdef bint is_lean  # wherever it does not
    cdef int plain_depth  # up to this depth, a lean search does nothing that a plain one would not

    def __init__(
        self, str windows="alpha-beta", *, bint quiescence=False, bint tests_last_plies=False,
        str early="none", int table_depth=1, int etc_depth=0, int internal_depth=0,
        bint prefetch=False, int narrow=0, **options,
    ):
        Search.__init__(self, **options)
        self.windows = WINDOWS[windows]
        self.quiescence = quiescence
        self.tests_last_plies = tests_last_plies
        self.allows_shortcut = not quiescence and not tests_last_plies
        self.early, self.narrow, self.prefetches = EARLY[early], narrow, prefetch
        self.given_table_depth = NEVER if self.table.entries == NULL else table_depth
        self.etc_depth = max(etc_depth or NEVER, table_depth + 1)
        self.internal_depth = max(internal_depth or NEVER, table_depth + 2)

    def start_trial(self):
        self.early_ply = hasattr(self.ordering, "orders_whole_root")
        self.selective_depth = NEVER if self.selector is None else self.selector.least_depth
        Search.start_trial(self)

    cdef void iterate(self, int depth) noexcept nogil:
        if self.solving.is_on:
            iterate_to_end(self, depth)
        else:
            Search.iterate(self, depth)

    cpdef prepare(self, int root, int plies):
        Search.prepare(self, root, plies)
        self.steady_depth = 0
        if self.allows_shortcut and self.game.scores_leaves and self.selector is None:
            self.steady_depth = max(self.ordering.steady_depth, self.ordering.is_pure_at_last_ply)
        if self.prefetches:
            allocate_spares(self, &self.ahead)

    cdef int plies_for(self, int depth) noexcept nogil:
        if self.solving.is_on:
            return 2 * depth  # room for passes
        if self.selector is not None:
            depth *= 2  # room for extensions
        return depth + QUIESCENCE_PLIES * self.quiescence

    cdef int search_made_move(
        self, Frame* child, int depth, int alpha, int beta, bint first
    ) noexcept nogil:
        if self.is_lean and depth < self.selective_depth:
            return search_move(<Lean*>NULL, self, child, depth, alpha, beta, first)
        return search_move(<Full*>NULL, self, child, depth, alpha, beta, first)

    cdef int visit(self, Frame* frame, int depth, int alpha, int beta) noexcept nogil:
        self.first_ply = frame.node.ply
        self.table_depth = table_depth_for(self, frame, depth)
        self.ahead.depth = self.table_depth if self.prefetches else NEVER
        self.takes_shortcut = (
            self.allows_shortcut and self.game.scores_leaves and self.evaluation.is_default
            and self.ordering.is_pure_at_last_ply and self.ordering.hears < TRIED_MOVES
            and self.observer is None and not self.past.repetitions and self.selective_depth > 1
            and not self.solving.is_on
        )
        self.is_lean = (
            self.windows != MINIMAX and (frame.node.best_reply or self.game.players == 2)
            and self.observer is None and not self.quiescence and not self.past.repetitions
            and not self.game.has_own_turns
        )
        self.plain_depth = plain_depth_for(self)
        if self.is_lean and self.selector is None:
            if (
                self.windows == ALPHA_BETA and self.table.entries == NULL
                and self.diagnostics == NULL and not self.early and not self.solving.is_on
            ):
                return visit(<Plain*>NULL, self, frame, depth, alpha, beta)
            return visit(<Lean*>NULL, self, frame, depth, alpha, beta)
        return visit_in_full(self, frame, depth, alpha, beta)


cdef inline int table_depth_for(AlphaBeta search, Frame* root, int depth) noexcept nogil:
    """A narrow tree has small subtrees, which cost less than to look them up."""
    cdef int least = search.given_table_depth
    if least == NEVER or search.solving.is_on:
        return least
    if search.narrow and root.node.state.winner == NOBODY:
        least += generate_moves(search, root) < search.narrow
    return min(least, max(depth, 1))  # the next iteration needs the root's move


cdef inline int plain_depth_for(AlphaBeta search) noexcept nogil:
    """The last two plies have no tests, and an early favourite may be the first move anyway."""
    if search.tests_last_plies or search.diagnostics != NULL or search.solving.is_on:
        return -1
    return min(search.table_depth - 1, 1 + (search.early != FAVOURITE or search.steady_depth > 1))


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
    if Mode is not Plain:
        note_nodes(search, node.ply, 1)
    if Mode is Full:
        draw_if_repeated(search, frame)
    if rarely(node.state.winner != NOBODY):
        value = decided_value(node.state, node.root, node.ply)
    elif Mode is not Plain and search.solving.is_on:
        return visit_to_end(mode, search, frame, depth, alpha, beta)
    elif depth == 0:
        if Mode is Full:
            if search.quiescence:
                if search.selector is not None:
                    return search.selector.quiesce(search, frame, alpha, beta)
                return quiesce(search, frame, QUIESCENCE_PLIES, alpha, beta)
        value = search.evaluation.evaluate(node.state, node.root)
    else:
        node.depth, node.alpha, node.beta, node.table_move = depth, alpha, beta, NO_MOVE
        if Mode is not Plain:
            if depth >= search.table_depth:
                return expand_with_table(mode, search, frame)
        return expand(mode, search, frame)
    return -value if side_of(node) else value


cdef inline int visit_to_end(
    Mode* mode, AlphaBeta search, Frame* frame, int depth, int alpha, int beta
) noexcept nogil:
    """The root gets no shortcut, as it must name a move."""
    cdef Node* node = &frame.node
    cdef Bounds known = Bounds(-INFINITE, INFINITE)
    cdef int value
    depth += follows_free_pass(node)
    node.depth, node.alpha, node.beta, node.table_move = depth, alpha, beta, NO_MOVE
    if rarely(depth == 0):
        return value_at_horizon(search, frame)
    if depth >= search.table_depth:
        prefetch_entry(search, node)
    if search.solving.aids.bounds and node.ply:
        known = search.game.bounds(node)
        if known.lower >= beta or known.lower == known.upper:
            return known.lower
        if known.upper <= alpha:
            return known.upper
        node.alpha, node.beta = max(alpha, known.lower), min(beta, known.upper)
    if search.solving.aids.finish and depth <= search.game.finishes_within and node.ply:
        value = finish(search, node)
    elif depth >= search.table_depth and not is_forced(search, frame):
        value = expand_with_table(mode, search, frame)
    else:
        value = try_moves(mode, search, frame)
    return max(known.lower, min(value, known.upper))


cdef int expand_with_table(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    cdef Node* node = &frame.node
    cdef int mirror
    cdef uint64_t key = key_of(search, &search.ahead, node, &mirror)
    cdef const Entry* entry = find_entry(&search.table, key, node.depth)
    cdef int lower, upper, value
    # The root is always searched, as it must name a move.
    if entry != NULL and node.ply and answers_for(&search.table, entry, node.depth):
        lower, upper = move_win(entry.lower, -node.ply), move_win(entry.upper, -node.ply)
        if lower >= node.beta or lower == upper:
            return lower
        if upper <= node.alpha:
            return upper
    if node.depth >= search.etc_depth and node.ply and not search.past.repetitions:
        if cuts_by_transposition(search, frame):
            store_entry(
                &search.table, key, node.ply, node.depth, node.alpha, node.beta, node.value,
                in_image(search, node.best, mirror),
            )
            return node.value
    if rarely(node.depth >= search.internal_depth) and entry == NULL:
        deepen(mode, search, frame)
        if search.stopped:
            return 0
        entry = find_entry(&search.table, key, node.depth)
    if entry != NULL and is_real(move_of(entry)):
        node.table_move = in_image(search, move_of(entry), mirror)
        search.table_move_is_whole = not entry.hint & DETAILED
    node.best = NO_MOVE
    value = expand(mode, search, frame)
    # Just above the leaves, a node that fails low has seen them all, so its value is exact.
    cdef bint saw_leaves = node.depth == 1 and not search.quiescence and search.selector is None
    cdef int alpha = -INFINITE if saw_leaves and not search.solving.is_on else node.alpha
    if not search.stopped:
        store_entry(
            &search.table, key, node.ply, node.depth, alpha, node.beta, value,
            in_image(search, node.best, mirror),
        )
    return value


cdef inline void deepen(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    """Search the node two plies less deep, which may leave a move in the table."""
    cdef Node* node = &frame.node
    cdef int depth = node.depth, alpha = node.alpha, beta = node.beta
    visit(mode, search, frame, depth - 2, alpha, beta)
    node.depth, node.alpha, node.beta, node.table_move = depth, alpha, beta, NO_MOVE


cdef inline int expand(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    if frame.node.depth == 1 and search.takes_shortcut:
        return expand_last_ply(mode, search, frame)
    if Mode is Full:
        if frame.node.depth >= search.selective_depth:
            return search.selector.expand(search, frame)
    return try_moves(mode, search, frame)


cdef inline int expand_last_ply(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    cdef Node* node = &frame.node
    cdef bint needs_best = search.ordering.hears >= BEST_MOVES or node.ply == search.first_ply
    if Mode is not Plain:
        needs_best |= search.table_depth == 1
    if rarely(not settle_last_ply(search, frame, needs_best)):
        return try_moves(mode, search, frame)
    search.expanded += 1
    if count_nodes(search, node.tried):
        return 0
    if Mode is not Plain:
        note_nodes(search, node.ply + 1, node.tried)
        note_cutoff(search, node)
    tell_ordering(search, node)
    return node.value


cdef int try_moves(Mode* mode, AlphaBeta search, Frame* frame) noexcept nogil:
    cdef Node* node = &frame.node
    cdef int alpha = node.alpha, beta = node.beta, depth = node.depth - 1
    cdef int highest = -INFINITE, tried = 0, value = PLAY_ON
    cdef int plain_depth = search.plain_depth if beta - alpha == 1 else min(search.plain_depth, 1)
    cdef bint is_early = False
    cdef Move move, best = NO_MOVE
    cdef Frame* child
    if Mode is not Plain and search.early and depth:
        is_early = starts_early(search, frame)
    elif Mode is Plain or Mode is Lean and not search.solving.is_on:
        # As the last node here ended, so will this one, mostly.
        is_early = (
            depth < search.steady_depth and node.cutoff and starts_with_favourite(search, frame)
        )
    if not is_early:
        value = list_moves(search, frame)
    if rarely(value != PLAY_ON):
        return value
    while tried < frame.count and highest < beta:
        move = move_at(search, frame, tried)
        if Mode is Lean and tried and depth >= search.ahead.depth:
            child = descend_ahead(search, &search.ahead, frame, tried)
        else:
            child = descend(search, frame, move)
        if Mode is Plain or Mode is Lean and depth <= plain_depth:
            value = -visit(<Plain*>NULL, search, child, depth, -beta, -alpha)
        elif Mode is Lean and (beta - alpha == 1 or search.windows == ALPHA_BETA):
            value = -visit(mode, search, child, depth, -beta, -alpha)
        else:
            value = search_move(mode, search, child, depth, alpha, beta, tried == 0)
        if Mode is Lean:
            search.ahead.keyed = NULL
        if rarely(search.stopped):
            return 0
        tried += 1
        best = move if value > highest else best
        highest = max(highest, value)
        alpha = max(alpha, value)
        if is_early and (highest < beta or Mode is Full and search.observer is not None):
            list_later_moves(search, frame, highest < beta)
            is_early = False
    node.best, node.value, node.tried, node.cutoff = best, highest, tried, highest >= beta
    if Mode is not Plain:
        note_cutoff(search, node)
    tell_ordering(search, node)
    return highest


cdef inline bint starts_early(AlphaBeta search, Frame* frame) noexcept nogil:
    cdef const Move* wanted = &frame.node.table_move
    cdef bint asks_game = search.game.scores_leaves and search.allows_shortcut
    cdef int count = 1
    if frame.node.ply < search.early_ply:
        return False
    asks_game &= not search.solving.aids.safe_moves  # the shortcut knows all legal moves
    if wanted[0] != NO_MOVE:
        asks_game &= search.table_move_is_whole
    else:
        count = search.ordering.favourites(&frame.node, &wanted) if search.early == FAVOURITE else 0
    cdef Move move = first_legal(search, frame, wanted, count, asks_game) if count else NO_MOVE
    if move != NO_MOVE:
        list_early_move(search, frame, move)
    return move != NO_MOVE


cdef int search_move(
    Mode* mode, AlphaBeta search, Frame* child, int depth, int alpha, int beta, bint first
) noexcept nogil:
    cdef int value
    if search.windows == MINIMAX:
        return search_child(mode, search, child, depth, -INFINITE, INFINITE)
    if search.windows == ALPHA_BETA or first or beta - alpha == 1:
        return search_child(mode, search, child, depth, alpha, beta)
    # In the last two plies a search needs no more nodes than a test, and is never repeated.
    if not search.tests_last_plies and (depth <= 1 or child.node.state.winner != NOBODY):
        return search_child(mode, search, child, depth, alpha, beta)
    value = search_child(mode, search, child, depth, alpha, alpha + 1)
    if not alpha < value < beta or search.stopped:
        return value
    search.researches += 1
    if search.windows == SCOUT:
        return search_child(mode, search, child, depth, -INFINITE, INFINITE)
    return search_child(mode, search, child, depth, value, beta)


cdef inline int search_child(
    Mode* mode, AlphaBeta search, Frame* child, int depth, int alpha, int beta
) noexcept nogil:
    """The window and the value are the parent's."""
    if Mode is not Full:
        return -visit(mode, search, child, depth, -beta, -alpha)
    elif side_of(&child.node) == side_of(child.node.parent):
        return visit_in_full(search, child, depth, alpha, beta)
    else:
        return -visit_in_full(search, child, depth, -beta, -alpha)
