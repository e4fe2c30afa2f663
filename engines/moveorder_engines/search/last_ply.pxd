"""A node one ply above the leaves, settled without making a move or sorting.

The ordering cannot change during such a node, so its outcome follows from the leaves' values:
if no move cuts, all are tried in whatever order; otherwise the first in order that cuts is the
last tried. The counts are exactly those of the ordinary search.
"""

from libc.stdint cimport INT64_MIN, int64_t, uint32_t

from moveorder_engines.core cimport INFINITE, NO_MOVE, Move, Node, natural_rank
from moveorder_engines.evaluation cimport SUM_OF_LEADS
from moveorder_engines.game cimport DECLINED, Leaves, Survey, generate_layer
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.search.base cimport Frame, Search
from moveorder_engines.search.sorting cimport index_of_best
from moveorder_engines.search.steps cimport count_glances, score_moves
from moveorder_engines.search.strength_leaves cimport value_by_strengths


cdef inline void settle(Node* node, Move best, int value, int tried) noexcept nogil:
    node.best = best
    node.value = value
    node.tried = tried
    node.cutoff = value >= node.beta


cdef inline int keep_ties(
    Ordering ranker, Frame* frame, Leaves* found, int count, int* ahead
) noexcept nogil:
    """Keep the moves that tie with the first that cuts, and count those `ahead` of them."""
    cdef const int64_t* scores = frame.scores
    cdef int64_t highest = INT64_MIN, cuts
    cdef int kept = 0, higher = 0, beta = frame.node.beta, index
    ranker.score(&frame.node, found.moves, count, frame.scores)
    for index in range(count):
        cuts = -<int64_t>(found.values[index] >= beta)
        highest = max(highest, scores[index] & cuts | INT64_MIN & ~cuts)
    for index in range(count):
        found.moves[kept], found.values[kept] = found.moves[index], found.values[index]
        kept += scores[index] == highest
        higher += scores[index] > highest
    ahead[0] += higher
    return kept


cdef inline Move first_of_the_best(
    Search search, Frame* frame, const Leaves* found, int count
) noexcept nogil:
    cdef int ties = 0, index
    for index in range(count):
        frame.ordered[ties] = found.moves[index]
        ties += found.values[index] == found.highest
    if ties == 1 or search.ordering.is_natural:
        return frame.ordered[0]
    score_moves(search, &frame.node, frame.ordered, ties, frame.scores)
    return frame.ordered[index_of_best(frame.scores, ties)]


cdef inline void settle_at_first(
    Ordering ordering, Frame* frame, const Leaves* found, int count, int tried
) noexcept nogil:
    """With the first move in order that cuts. `tried` counts that one already."""
    cdef const int64_t* scores = frame.scores
    cdef int64_t highest = INT64_MIN, score, cuts
    cdef int first = 0, beta = frame.node.beta, index
    ordering.score(&frame.node, found.moves, count, frame.scores)
    for index in range(count):
        cuts = -<int64_t>(found.values[index] >= beta)  # a mask, as a branch would be a guess
        score = scores[index] & cuts | INT64_MIN & ~cuts
        first = index if score > highest else first
        highest = max(highest, score)
    while found.values[first] < beta:  # only if the cutting moves score INT64_MIN
        first += 1
    for index in range(count):
        tried += (scores[index] > highest) | (scores[index] == highest) & (index < first)
    settle(&frame.node, found.moves[first], found.values[first], tried)


cdef inline void settle_first_cutoff(
    Search search, Frame* frame, Leaves* found, int count
) noexcept nogil:
    """A stack's second ordering, such as a shuffle, scores only the moves that the first ties."""
    cdef int tried = 1, ties
    if search.ordering.ranker is None:
        settle_at_first(search.ordering, frame, found, count, tried)
    else:
        ties = keep_ties(search.ordering.ranker, frame, found, count, &tried)
        if ties == 1:
            settle(&frame.node, found.moves[0], found.values[0], tried)
        else:
            settle_at_first(search.ordering.tie_breaker, frame, found, ties, tried)
    count_glances(search, &frame.node, count)


cdef inline int try_favourites(Search search, Node* node, int stop, Leaves* found) noexcept nogil:
    cdef const Move* wanted = NULL
    cdef int count = search.ordering.favourites(node, &wanted)
    found.highest = -INFINITE
    if count == 0:
        return 0
    search.took_favourites = True
    return search.game.favourite_leaves(node, wanted, count, stop, found)


cdef inline bint settle_without_cutoff(
    Search search, Frame* frame, Survey* survey, int count, bint needs_best
) noexcept nogil:
    """False if neither the survey nor the favourites tell which of the best moves comes first."""
    cdef Node* node = &frame.node
    cdef Leaves found = Leaves(frame.listed, search.leaf_values, 0)
    cdef int tried
    if needs_best and survey.best == NO_MOVE:
        tried = try_favourites(search, node, survey.highest, &found)
        if found.highest < survey.highest:
            return False
        survey.best = found.moves[tried - 1]
    settle(node, survey.best, survey.highest, count)
    return True


cdef inline void settle_after_favourites(
    Frame* frame, int favourites, Move cutting, int value, int count
) noexcept nogil:
    """The move is the `count`th in natural order, and the favourites were tried before it."""
    cdef uint32_t rank = natural_rank(cutting, frame.node.seat)
    cdef Move favourite
    for favourite in frame.ordered[:favourites]:
        count += natural_rank(favourite, frame.node.seat) > rank
    settle(&frame.node, cutting, value, count)


cdef inline bint settle_from_list(
    Search search, Frame* frame, int favourites, bint rest_is_natural, bint needs_best
) noexcept nogil:
    cdef Node* node = &frame.node
    cdef Leaves found = Leaves(frame.listed, search.leaf_values, 0)
    cdef int stop = node.beta if rest_is_natural else INFINITE, count
    if search.evaluation.formula == SUM_OF_LEADS:
        count = search.game.leaves(node, stop, &found)
    else:
        count = generate_layer(search.game, node, found.moves)
        count = value_by_strengths(search, node, count, stop, &found)
    if count <= 0:
        return False
    if found.highest < node.beta:
        settle(
            node, first_of_the_best(search, frame, &found, count) if needs_best else NO_MOVE,
            found.highest, count,
        )
    elif rest_is_natural:
        settle_after_favourites(frame, favourites, found.moves[count - 1], found.highest, count)
    else:
        settle_first_cutoff(search, frame, &found, count)
    return True


cdef inline bint settle_by_favourite(Search search, Frame* frame, int* tried) noexcept nogil:
    cdef Leaves found = Leaves(frame.ordered, search.leaf_values, 0)
    tried[0] = try_favourites(search, &frame.node, frame.node.beta, &found)
    if found.highest < frame.node.beta:
        return False
    settle(&frame.node, found.moves[tried[0] - 1], found.highest, tried[0])
    return True


cdef inline bint settle_by_first(Search search, Frame* frame) noexcept nogil:
    """Where the ordering names no favourite, its scores do, and only that move is valued."""
    cdef Node* node = &frame.node
    cdef Leaves found = Leaves(frame.ordered, search.leaf_values, -INFINITE)
    cdef int count = generate_layer(search.game, node, frame.listed)
    if count == 0:
        return False
    search.ordering.score(node, frame.listed, count, frame.scores)
    cdef Move first = frame.listed[index_of_best(frame.scores, count)]
    cdef int tried = search.game.favourite_leaves(node, &first, 1, node.beta, &found)
    if found.highest < node.beta or tried != 1 or found.moves[0] != first:  # a twin of its identity
        node.is_glanced_at = False
        return False
    settle(node, first, found.highest, 1)
    count_glances(search, node, count)
    return True


cdef inline bint settle_from_survey(
    Search search, Frame* frame, int favourites, bint needs_best, bint has_tried_favourites
) noexcept nogil:
    cdef Node* node = &frame.node
    cdef bint rest_is_natural = search.ordering.ranks_only_favourites and favourites >= 0
    cdef Survey survey
    survey.wants_best = needs_best
    cdef int count = search.game.survey_leaves(
        node, node.beta if rest_is_natural else INFINITE, &survey
    )
    if count > 0:
        if survey.highest < node.beta:
            if settle_without_cutoff(search, frame, &survey, count, needs_best):
                return True
        elif rest_is_natural:
            settle_after_favourites(frame, favourites, survey.best, survey.highest, count)
            return True
        elif not has_tried_favourites and settle_by_favourite(search, frame, &favourites):
            return True
    return settle_from_list(search, frame, favourites, rest_is_natural, needs_best)


cdef inline bint settle_by_strengths(
    Search search, Frame* frame, bint needs_best, bint expects_cutoff
) noexcept nogil:
    """The game's own values do not apply, so it only finds the first legal favourite."""
    cdef Node* node = &frame.node
    cdef Leaves found = Leaves(frame.ordered, search.leaf_values, 0)
    if expects_cutoff and try_favourites(search, node, -INFINITE, &found) > 0:
        if value_by_strengths(search, node, 1, INFINITE, &found) > 0 and found.highest >= node.beta:
            settle(node, found.moves[0], found.highest, 1)
            return True
    return settle_from_list(search, frame, 0, search.ordering.is_natural, needs_best)


cdef inline bint settle_last_ply(
    Search search, Frame* frame, bint needs_best, bint expects_cutoff
) noexcept nogil:
    """False if the ordinary search must do it. Without `needs_best`, `best` is right at cutoffs.

    The cheapest way that may succeed goes first: the favourites, a survey, and then the list.
    """
    cdef Node* node = &frame.node
    cdef int count = DECLINED
    cdef Survey survey
    if search.evaluation.formula != SUM_OF_LEADS:
        return settle_by_strengths(search, frame, needs_best, expects_cutoff)
    if search.ordering.is_natural:
        survey.wants_best = False
        count = DECLINED if needs_best else search.game.survey_leaves(node, node.beta, &survey)
        if count <= 0:
            return settle_from_list(search, frame, 0, True, needs_best)
        settle(node, survey.best, survey.highest, count)
        return True
    if expects_cutoff and settle_by_favourite(search, frame, &count):
        return True
    if expects_cutoff and count == 0 and not search.ordering.ranks_only_favourites:
        if search.ordering.ranker is None and settle_by_first(search, frame):
            return True
        return settle_from_list(search, frame, 0, False, needs_best)  # no survey finds that cutoff
    return settle_from_survey(search, frame, count, needs_best, expects_cutoff)
