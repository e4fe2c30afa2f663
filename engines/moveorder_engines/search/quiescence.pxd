"""Quiescence search, for two players: past the horizon, only the game's forcing moves.

The game orders those moves, and no ordering hears of them.
"""

from moveorder_engines.core cimport INFINITE, NOBODY, Node, decided_value, side_of
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.repetition cimport draw_if_repeated
from moveorder_engines.search.steps cimport count_nodes, descend


cdef enum:
    QUIESCENCE_PLIES = 32


cdef inline int quiesce(Search search, Frame* frame, int plies, int alpha, int beta) noexcept nogil:
    cdef Node* node = &frame.node
    cdef int sign = -1 if side_of(node) else 1, highest = -INFINITE, index
    cdef bint must_move = False
    cdef Frame* child
    if node.state.winner != NOBODY:
        return sign * decided_value(node.state, node.root, node.ply)
    cdef int count = search.game.forcing_moves(node.state, node.seat, frame.listed, &must_move)
    if must_move and count == 0:
        return search.game.stuck(node.state, node.seat, node.ply)
    if not must_move or plies == 0:
        highest = sign * search.evaluation.evaluate(node.state, node.root)
    for index in range(count if plies else 0):
        if highest >= beta or count_nodes(search, 0):
            break
        search.extra_work += 1
        search.quiescence_nodes += 1
        child = descend(search, frame, frame.listed[index])
        draw_if_repeated(search, child)
        if child.node.seat == node.seat:  # an extra turn
            highest = max(highest, quiesce(search, child, plies - 1, max(alpha, highest), beta))
        else:
            highest = max(highest, -quiesce(search, child, plies - 1, -beta, -max(alpha, highest)))
    return highest
