"""Othello's aids to solving: the bound that stable discs give, and the last few empty squares.

They work in margins, which are even and lie within 64 either way.
"""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport Lanes, count_bits, rarely
from moveorder_engines.core cimport WIN
from moveorder_engines.games.othello_board cimport (
    C_SQUARES, CORNERS, NOT_A, NOT_H, X_SQUARES, find_exposed, flipped, playable, stable,
)


cdef enum:
    FEW_EMPTIES = 5
    NO_MARGIN = -66
    UNSTABLE_DISCS = 6  # a seat seldom has fewer


cdef inline int value_of(int margin) noexcept nogil:
    return margin + WIN * ((margin > 0) - (margin < 0))


cdef inline int margin_above(int value) noexcept nogil:
    """The lowest whole margin whose value is above this one."""
    if value >= 0:
        return max(value - WIN, 0) + 1
    return min(value + WIN + 1, 0)


cdef inline int final_margin(uint64_t own, uint64_t enemy) noexcept nogil:
    """The winner gets the empty squares."""
    cdef int lead = count_bits(own) - count_bits(enemy), empty = 64 - count_bits(own | enemy)
    return lead + empty * ((lead > 0) - (lead < 0))


cdef inline int highest_margin(uint64_t own, uint64_t enemy, int wanted) noexcept nogil:
    """An upper bound, left at 64 where it is unlikely to be below `wanted`."""
    cdef Lanes exposed
    if 64 - 2 * (count_bits(enemy) - UNSTABLE_DISCS) >= wanted:
        return 64
    find_exposed(~(own | enemy), &exposed)
    return 64 - 2 * count_bits(stable(enemy, &exposed))


cdef inline uint64_t odd_quarters(uint64_t empty) noexcept nogil:
    """The quarters of the board that have an odd number of empty squares."""
    empty ^= empty >> 16
    empty ^= empty >> 8
    empty ^= empty >> 2
    empty ^= empty >> 1
    return (empty & 0x0000001100000011ULL) * 0x0F0F0F0F


cdef inline uint64_t without_neighbours(uint64_t squares) noexcept nogil:
    cdef uint64_t beside = (squares << 1) & NOT_A | (squares >> 1) & NOT_H
    return squares & ~(beside | (beside | squares) << 8 | (beside | squares) >> 8)


cdef inline uint64_t preferring(uint64_t squares, uint64_t better) noexcept nogil:
    return squares & better if squares & better else squares


# Each function below gives a fail-soft margin, and counts the positions below its own.

cdef inline int solve_one(uint64_t own, uint64_t square, int alpha, int64_t* nodes) noexcept nogil:
    cdef uint64_t enemy = ~(own | square)
    cdef int margin = 2 * count_bits(own) - 64, flips = count_bits(flipped(square, own, enemy))
    if flips:
        nodes[0] += 1
        return margin + 2 * flips + 2
    if margin + 2 * (margin >= 0) <= alpha:  # a move by the enemy could only lower it
        return margin + 2 * (margin >= 0)
    flips = count_bits(flipped(square, enemy, own))
    if flips:
        nodes[0] += 2
        return margin - 2 * flips
    return margin + 2 * (margin >= 0)


cdef inline int try_two(uint64_t own, uint64_t enemy, int beta, int64_t* nodes) noexcept nogil:
    """NO_MARGIN if the seat has no move."""
    cdef uint64_t empty = ~(own | enemy), first = empty & -empty, second = empty ^ first
    cdef uint64_t turned = flipped(first, own, enemy)
    cdef int best = NO_MARGIN
    if turned:
        nodes[0] += 1
        best = -solve_one(enemy ^ turned, second, -beta, nodes)
        if best >= beta:
            return best
    turned = flipped(second, own, enemy)
    if turned:
        nodes[0] += 1
        best = max(best, -solve_one(enemy ^ turned, first, -beta, nodes))
    return best


cdef inline int solve_two(
    uint64_t own, uint64_t enemy, int alpha, int beta, int64_t* nodes
) noexcept nogil:
    cdef int best = try_two(own, enemy, beta, nodes)
    if best != NO_MARGIN:
        return best
    best = try_two(enemy, own, -alpha, nodes)
    if best == NO_MARGIN:
        return final_margin(own, enemy)
    nodes[0] += 1
    return -best


cdef inline int solve_few(
    uint64_t own, uint64_t enemy, int alpha, int beta, int64_t* nodes
) noexcept nogil:
    cdef uint64_t empty = ~(own | enemy), left, odd, alone, square, turned, after
    cdef int best = NO_MARGIN, empties = count_bits(empty), highest
    highest = highest_margin(own, enemy, alpha + 1)
    if highest <= alpha:
        return highest
    left = playable(own, enemy)
    if rarely(not left):
        if not playable(enemy, own):
            return final_margin(own, enemy)
        nodes[0] += 1
        return -solve_few(enemy, own, -beta, -alpha, nodes)
    odd, alone = odd_quarters(empty), without_neighbours(empty)
    while left:
        square = preferring(preferring(left, odd), alone)
        square = preferring(preferring(square, CORNERS), ~(X_SQUARES | C_SQUARES))
        square &= -square
        left ^= square
        turned = flipped(square, own, enemy)
        after = own | turned | square
        nodes[0] += 1
        if empties == 3:
            best = max(best, -solve_two(enemy ^ turned, after, -beta, -alpha, nodes))
        else:
            best = max(best, -solve_few(enemy ^ turned, after, -beta, -alpha, nodes))
        if best >= beta:
            break
        alpha = max(alpha, best)
    return best
