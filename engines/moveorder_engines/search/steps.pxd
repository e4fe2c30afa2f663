"""The steps of a node that all searches take alike."""

from moveorder_engines.bits cimport rarely
from moveorder_engines.core cimport Move, Node, is_real, pass_move
from moveorder_engines.game cimport PLAY_ON, generate_layer, make_move
from moveorder_engines.ordering cimport BEST_MOVES, CUTOFFS
from moveorder_engines.search.base cimport RANKS, Frame, Search
from moveorder_engines.search.sorting cimport index_of_best, sort_moves


cdef inline bint count_nodes(Search search, int count) noexcept nogil:
    """True if the search must stop."""
    search.nodes += count
    return rarely(search.nodes + search.extra_work > search.next_poll) and search.poll(count)


cdef inline void note_nodes(Search search, int ply, int count) noexcept nogil:
    if search.diagnostics != NULL:
        search.diagnostics.nodes_by_ply[ply] += count


cdef inline void note_cutoff(Search search, const Node* node) noexcept nogil:
    if search.diagnostics != NULL and node.cutoff and is_real(node.best):
        search.diagnostics.cutoffs_by_rank[min(node.tried, <int>RANKS) - 1] += 1


cdef inline int generate_moves(Search search, Frame* frame) noexcept nogil:
    if search.solving.aids.safe_moves:
        return search.game.safe_moves(frame.node.state, frame.node.seat, frame.listed)
    return generate_layer(search.game, &frame.node, frame.listed)


cdef inline int list_moves(Search search, Frame* frame) noexcept nogil:
    """List and score the moves, and put the first in place. PLAY_ON, or the game's last value."""
    cdef Node* node = &frame.node
    cdef int ending
    frame.count = generate_moves(search, frame)
    node.moves = frame.listed
    if rarely(frame.count == 0):
        frame.listed[0] = pass_move(node.seat)
        frame.count = 1
        ending = search.game.stuck(node.state, node.seat, node.ply)
        search.expanded += ending == PLAY_ON
        return ending
    search.expanded += 1
    if not search.ordering.is_natural:
        search.ordering.score(node, frame.listed, frame.count, frame.scores)
        node.moves = frame.ordered
        node.moves[0] = frame.listed[index_of_best(frame.scores, frame.count)]
    return PLAY_ON


cdef inline Move move_at(Search search, Frame* frame, int rank) noexcept nogil:
    """Ask in turn. The rest are sorted only once the first has failed to cut."""
    if rank == 1 and not search.ordering.is_natural:
        sort_moves(frame.listed, frame.scores, frame.count, frame.ordered, search.sort_keys)
    return frame.node.moves[rank]


cdef inline Frame* descend(Search search, Frame* frame, Move move) noexcept nogil:
    cdef Frame* child = frame + 1
    make_move(search.game, frame.node.state, move, child.node.state)
    if rarely(search.game.has_own_turns):
        child.node.seat = child.node.state.turn
    child.node.previous = move
    return child


cdef inline void tell_ordering(Search search, const Node* node) noexcept nogil:
    if search.ordering.hears >= (CUTOFFS if node.cutoff else BEST_MOVES) and is_real(node.best):
        search.ordering.update(node)
