"""Othello's moves for an endgame: those that leave the enemy least to do go first."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from moveorder_engines.bits cimport Lanes, bit, count_bits, prefetch
from moveorder_engines.core cimport MAX_PLY, Move, Node, glance
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.games.othello_board cimport (
    C_SQUARES, CORNERS, X_SQUARES, Board, around, find_exposed, flipped, playable, shielded,
    stable,
)
from moveorder_engines.games.othello_endings cimport margin_above, odd_quarters, without_neighbours
from moveorder_engines.ordering cimport NOTHING, Ordering
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.recalling cimport key_in_table
from moveorder_engines.search.steps cimport descend
from moveorder_engines.search.table cimport Entry, Table, bucket_for, find_entry


cdef enum:
    POINT = 8  # a disc of the final margin, in the values of `patterns`
    FAR_AHEAD = 32 * POINT
    FAR_BEHIND = 12 * POINT  # the window or the best move: a bound on such a value will do
    KNOWN = 1 << 30  # beyond every other score


cdef struct MobilityWeights:
    int replies
    int corner_replies
    int potential
    int stability
    int parity
    int c_square
    int x_square
    int flips
    int lookahead
    int min_depth
    int search_depth
    int spacing
    int few


cdef class Mobility(Ordering):
    cdef MobilityWeights weights
    cdef Search inner
    cdef Ordering inner_ordering
    cdef Evaluation judge

    def __init__(
        self, MobilityWeights weights, Search inner not None, Ordering inner_ordering not None,
        Evaluation judge not None,
    ):
        self.weights, self.judge = weights, judge
        self.inner, self.inner_ordering = inner, inner_ordering
        self.hears = NOTHING

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        self.judge.game = game  # which is Othello, so it needs no check
        self.inner.attach(game, self.judge, self.inner_ordering)

    cpdef start_trial(self):
        self.inner.start_trial()

    cpdef start_search(self, int root, int plies):
        self.inner.prepare(root, min(2 * plies, <int>MAX_PLY))

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef const Board* board = <const Board*>glance(node).state
        cdef uint64_t own = board.discs[node.seat], enemy = board.discs[1 - node.seat]
        if count == 1:
            scores[0] = 0
        elif node.depth >= self.weights.min_depth:
            by_patterns(self, node, moves, count, scores)
        elif count_bits(~(own | enemy)) <= self.weights.few:
            by_squares(~(own | enemy), moves, count, scores)
        else:
            node.probes[0] += count
            by_features(&self.weights, own, enemy, moves, count, scores)

    cdef int raise_error(self) except -1:
        return self.inner.raise_error()


cdef void by_squares(uint64_t empty, const Move* moves, int count, int64_t* scores) noexcept nogil:
    cdef uint64_t odd = odd_quarters(empty), alone = without_neighbours(empty), placed
    cdef int index
    for index in range(count):
        placed = bit(moves[index] & 63)
        scores[index] = (
            8 * (placed & odd != 0) + 4 * (placed & alone != 0) + 2 * (placed & CORNERS != 0)
            - (placed & (X_SQUARES | C_SQUARES) != 0)
        )


cdef void by_features(
    const MobilityWeights* weights, uint64_t own, uint64_t enemy, const Move* moves, int count,
    int64_t* scores,
) noexcept nogil:
    """Stable discs are found once for all moves, and each move may add two more layers."""
    cdef uint64_t empty = ~(own | enemy), odd = odd_quarters(empty)
    cdef uint64_t by_empty_corner = around(empty & CORNERS)
    cdef uint64_t placed, turned, after, replies, known, firm
    cdef Lanes exposed
    cdef int index
    find_exposed(empty, &exposed)
    known = stable(own, &exposed)
    for index in range(count):
        placed = bit(moves[index] & 63)
        turned = flipped(placed, own, enemy)
        after = own | turned | placed
        replies = playable(enemy ^ turned, after)
        firm = shielded(after, shielded(after, known, &exposed), &exposed)
        scores[index] = (
            weights.stability * count_bits(firm)
            + weights.parity * (placed & odd != 0)
            - weights.replies * count_bits(replies)
            - weights.corner_replies * count_bits(replies & CORNERS)
            - weights.potential * count_bits(around(after) & (empty ^ placed))
            - weights.c_square * (placed & C_SQUARES & by_empty_corner != 0)
            - weights.x_square * (placed & X_SQUARES & by_empty_corner != 0)
            - weights.flips * count_bits(turned)
        )


cdef bint recall_moves(
    Search inner, Frame* frame, const Node* node, const Move* moves, int count, int64_t* scores
) noexcept nogil:
    """Score the moves whose outcome the solver's table knows, and others 0. True if one cuts."""
    cdef const Table* table = &(<Search>node.search).table
    cdef const Entry* entry
    cdef bint cuts = False
    cdef int index, mirror
    if not (<Search>node.search).solving.sees_end or table.entries == NULL:
        memset(scores, 0, count * sizeof(int64_t))
        return False
    for index in range(count):
        scores[index] = key_in_table(
            <Search>node.search, &descend(inner, frame, moves[index]).node, &mirror
        )
        prefetch(bucket_for(table, scores[index]))
    for index in range(count):
        entry, scores[index] = find_entry(table, scores[index], node.depth - 1), 0
        if entry != NULL and -entry.upper >= node.beta:
            scores[index], cuts = KNOWN, True
        elif entry != NULL and -entry.lower <= node.alpha:
            scores[index] = -KNOWN
    return cuts


cdef void by_patterns(
    Mobility ordering, const Node* node, const Move* moves, int count, int64_t* scores
) noexcept nogil:
    """A move is to reach the window. Far above it, only the size of its tree still matters."""
    cdef const MobilityWeights* weights = &ordering.weights
    cdef int plies = (node.depth - weights.search_depth + weights.spacing) // weights.spacing
    cdef int low = POINT * max(margin_above(node.alpha), -64) - FAR_BEHIND
    cdef int high = FAR_AHEAD - POINT * max(margin_above(-node.beta), -64)
    cdef Frame* frame = ordering.inner.borrow(node, True)
    cdef Frame* child
    cdef const Board* board
    cdef uint64_t replies
    cdef int index, value
    cdef bint is_settled = recall_moves(ordering.inner, frame, node, moves, count, scores)
    for index in range(count):
        if is_settled or scores[index]:
            ordering.inner.extra_work += 1
            continue
        child = descend(ordering.inner, frame, moves[index])
        if plies > 0:
            value = -ordering.inner.visit(child, plies, -high, -low)
        else:
            value = ordering.judge.evaluate(child.node.state, node.seat)
            ordering.inner.extra_work += 1
        value = max(low - FAR_BEHIND, min(value, high))
        low = max(low, value - FAR_BEHIND)
        board = <const Board*>child.node.state
        replies = playable(board.discs[1 - node.seat], board.discs[node.seat])
        scores[index] = weights.lookahead * value // 16 - (
            weights.replies * (2 * count_bits(replies) + count_bits(replies & CORNERS)) // 2
        )
    ordering.inner.give_back(node, True)
