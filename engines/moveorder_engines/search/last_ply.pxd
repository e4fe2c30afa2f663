"""A node one ply above the leaves, settled without making a move or sorting.

The ordering cannot change during such a node, so its outcome follows from the leaves' values:
if no move cuts, all are tried in whatever order; otherwise the first in order that cuts is the
last tried. The counts are exactly those of the ordinary search.
"""

from libc.stdint cimport INT64_MIN, int64_t, uint32_t

from moveorder_engines.core cimport INFINITE, Move, Node, natural_rank
from moveorder_engines.game cimport Leaves
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.sorting cimport index_of_best


cdef inline void settle(Node* node, Move best, int value, int tried) noexcept nogil:
    node.best = best
    node.value = value
    node.tried = tried
    node.cutoff = value >= node.beta


cdef inline Move first_of_the_best(
    Search search, Frame* frame, const Leaves* found, int count
) noexcept nogil:
    cdef int ties = 0, index
    for index in range(count):
        frame.ordered[ties] = found.moves[index]
        ties += found.values[index] == found.highest
    if ties == 1 or search.ordering.is_natural:
        return frame.ordered[0]
    search.ordering.score(&frame.node, frame.ordered, ties, frame.scores)
    return frame.ordered[index_of_best(frame.scores, ties)]


cdef inline void settle_first_cutoff(
    Search search, Frame* frame, const Leaves* found, int count
) noexcept nogil:
    cdef const int64_t* scores = frame.scores
    cdef int64_t highest = INT64_MIN, score
    cdef int first = 0, tried = 1, beta = frame.node.beta, index
    search.ordering.score(&frame.node, found.moves, count, frame.scores)
    for index in range(count):
        score = scores[index] if found.values[index] >= beta else INT64_MIN
        first = index if score > highest else first
        highest = max(highest, score)
    while found.values[first] < beta:  # only if the cutting moves score INT64_MIN
        first += 1
    for index in range(count):
        tried += (scores[index] > highest) | (scores[index] == highest) & (index < first)
    settle(&frame.node, found.moves[first], found.values[first], tried)


cdef inline bint settle_last_ply(Search search, Frame* frame, bint needs_best) noexcept nogil:
    """False if the ordinary search must do it. Without `needs_best`, `best` is right at cutoffs."""
    cdef Node* node = &frame.node
    cdef const Move* wanted = NULL
    cdef Leaves found = Leaves(frame.ordered, search.leaf_values, 0)
    cdef bint rest_is_natural = search.ordering.ranks_only_favourites
    cdef int favourites = 0, count, tried, index
    cdef uint32_t last_rank

    if not search.ordering.is_natural:
        if node.cutoff:  # as the last node here ended, so will this one, mostly
            favourites = search.ordering.favourites(node, &wanted)
        else:
            rest_is_natural = False
    if favourites:
        favourites = search.game.favourite_leaves(node, wanted, favourites, &found)
        if favourites < 0:
            return False
        if found.highest >= node.beta:
            settle(node, found.moves[favourites - 1], found.highest, favourites)
            return True

    found.moves = frame.listed
    count = search.game.leaves(node, node.beta if rest_is_natural else INFINITE, &found)
    if count <= 0:
        return False
    if found.highest < node.beta:
        settle(
            node, first_of_the_best(search, frame, &found, count) if needs_best else found.moves[0],
            found.highest, count,
        )
    elif rest_is_natural:
        tried = count
        last_rank = natural_rank(found.moves[count - 1], node.seat)
        for index in range(favourites):
            tried += natural_rank(frame.ordered[index], node.seat) > last_rank
        settle(node, found.moves[count - 1], found.highest, tried)
    else:
        settle_first_cutoff(search, frame, &found, count)
    return True
