"""Othello's moves for an endgame: those that leave the enemy least to do go first."""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport bit, count_bits
from moveorder_engines.core cimport Move, Node
from moveorder_engines.games.othello_board cimport (
    BORDER, C_SQUARES, CORNERS, X_SQUARES, Board, around, flipped, playable,
)
from moveorder_engines.games.othello_endings cimport odd_quarters
from moveorder_engines.ordering cimport NOTHING, Ordering


cdef struct MobilityWeights:
    int replies
    int corner_replies
    int potential
    int own_moves
    int anchored
    int parity
    int corner
    int edge
    int c_square
    int x_square
    int flips
    int own_depth
    int lone


cdef class Mobility(Ordering):
    cdef MobilityWeights weights

    def __init__(self, MobilityWeights weights):
        self.weights = weights
        self.hears = NOTHING

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef const MobilityWeights* weights = &self.weights
        cdef uint64_t own = board.discs[node.seat], enemy = board.discs[1 - node.seat]
        cdef uint64_t empty = ~(own | enemy), odd = odd_quarters(empty)
        cdef uint64_t by_empty_corner = around(empty & CORNERS)
        cdef uint64_t placed, turned, after, replies
        cdef int index
        if count == 1:
            scores[0] = 0
            return
        node.probes[0] += count
        for index in range(count):
            placed = bit(moves[index] & 63)
            turned = flipped(placed, own, enemy)
            after = own | turned | placed
            replies = playable(enemy ^ turned, after)
            scores[index] = (
                - weights.replies * count_bits(replies)
                - weights.corner_replies * count_bits(replies & CORNERS)
                - weights.potential * count_bits(around(after) & (empty ^ placed))
                + weights.anchored * count_bits(anchored(after))
                + weights.parity * (placed & odd != 0)
                + weights.corner * (placed & CORNERS != 0)
                + weights.edge * (placed & BORDER != 0)
                - weights.c_square * (placed & C_SQUARES & by_empty_corner != 0)
                - weights.x_square * (placed & X_SQUARES & by_empty_corner != 0)
                + weights.flips * count_bits(turned)
                + weights.lone * (around(placed) & empty == placed)
            )
            if node.depth >= weights.own_depth:
                scores[index] += weights.own_moves * count_bits(playable(after, enemy ^ turned))


cdef inline uint64_t anchored(uint64_t discs) noexcept nogil:
    """The corners among the discs, and those beside them on an edge."""
    return discs & around(discs & CORNERS) & BORDER
