"""Orderings that run a search of their own."""

from libc.stdint cimport INT64_MAX, int64_t

from moveorder_engines.core cimport INFINITE, MAX_PLY, NO_MOVE, Move, Node, side_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport NOTHING, Ordering
from moveorder_engines.rolls cimport with_chance
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.steps cimport descend

from moveorder_engines import load


cdef class Searching(Ordering):
    cdef Search inner
    cdef Ordering inner_ordering

    def __init__(self, Search inner not None, Ordering inner_ordering not None):
        self.inner, self.inner_ordering = inner, inner_ordering
        self.hears = NOTHING

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        if with_chance(game) is not None:
            self.inner = load("search.chance").Expectimax(prunes=True, sends_probes=True)
        self.inner.attach(game, evaluation, self.inner_ordering)

    cpdef start_trial(self):
        self.inner.start_trial()

    cpdef start_search(self, int root, int plies):
        self.inner.prepare(root, min(2 * plies, <int>MAX_PLY))

    cdef int raise_error(self) except -1:
        return self.inner.raise_error()


cdef class Shallow(Searching):
    """Each move by the value of a shallow search. Its nodes are probes."""

    cdef int depth, min_depth

    def __init__(self, Search inner, Ordering inner_ordering, int depth, int min_depth):
        Searching.__init__(self, inner, inner_ordering)
        self.depth = depth
        self.min_depth = max(min_depth, depth + 1)
        self.is_pure_at_last_ply = True

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        Ordering.score(self, node, moves, count, scores)
        if node.depth >= self.min_depth and count > 1:
            value_moves(self.inner, node, moves, count, scores, self.depth, True)

    cdef bint ties_all(self, const Node* node) noexcept nogil:
        return node.depth < self.min_depth


cdef class Lookahead(Searching):
    """Another ordering, except that on the first line a shallower search picks the first move.

    That search shares the ordering's tables, so it also teaches them. All its work is probes.
    """

    cdef int reduction, min_moves

    def __init__(self, Search inner, Ordering inner_ordering, int reduction, int min_moves):
        Searching.__init__(self, inner, inner_ordering)
        self.reduction, self.min_moves = reduction, min_moves
        self.hears, self.steady_depth = inner_ordering.hears, min(inner_ordering.steady_depth, 2)
        self.favourites_never_tie = inner_ordering.favourites_never_tie
        self.is_pure_at_last_ply = inner_ordering.is_pure_at_last_ply

    cpdef start_search(self, int root, int plies):
        self.inner.prepare(root, plies)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef Move first = NO_MOVE
        cdef Frame* frame
        cdef int index
        if (
            node.depth > self.reduction + 1 and count >= self.min_moves
            and node.alpha == -INFINITE and node.beta == INFINITE and node.table_move == NO_MOVE
        ):
            frame = self.inner.borrow(node, True)
            self.inner.visit(frame, node.depth - self.reduction, -INFINITE, INFINITE)
            self.inner.give_back(node, True)
            first = frame.node.best
        self.inner_ordering.score(node, moves, count, scores)
        for index in range(count if first != NO_MOVE else 0):
            if moves[index] == first:
                scores[index] = INT64_MAX

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        return self.inner_ordering.favourites(node, moves)

    cdef void update(self, const Node* node) noexcept nogil:
        self.inner_ordering.update(node)

    def learned(self):
        return self.inner_ordering.learned()


cdef class Oracle(Searching):
    """A move of the node's true value first. Its work is not counted."""

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef Frame* frame = self.inner.borrow(node, False)
        cdef int index
        if count > 1:
            self.inner.visit(frame, node.depth, -INFINITE, INFINITE)
        for index in range(count):
            scores[index] = moves[index] == frame.node.best
        self.inner.give_back(node, False)


cdef class Worst(Searching):
    """The moves in ascending order of their true values. Its work is not counted."""

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        Ordering.score(self, node, moves, count, scores)
        if count > 1:
            value_moves(self.inner, node, moves, count, scores, node.depth, False)
        for index in range(count):
            scores[index] = -scores[index]


cdef void value_moves(
    Search inner, const Node* node, const Move* moves, int count, int64_t* values, int depth,
    bint charged,
) noexcept nogil:
    """For the side that moves, by a search of `depth` plies, the move's own included."""
    cdef Frame* frame = inner.borrow(node, charged)
    cdef Frame* child
    cdef int index, value
    for index in range(count):
        child = descend(inner, frame, moves[index])
        value = inner.visit(child, depth - 1, -INFINITE, INFINITE)
        if inner.stopped:
            break
        values[index] = value if side_of(&child.node) == side_of(node) else -value
    inner.give_back(node, charged)
