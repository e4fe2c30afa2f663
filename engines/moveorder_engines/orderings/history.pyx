"""The history heuristic: moves by the credit that they have earned anywhere in the tree."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from moveorder_engines.core cimport Move, Node, identity_of, natural_rank, seat_of, side_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport BEST_MOVES, CUTOFFS, Ordering
from moveorder_engines.orderings.scores cimport (
    Scores, allocate_scores, clear_scores, identity_mask, look_up, put_score,
)


cdef enum:
    LEADERS = 32
    SATURATION_BITS = 61


cdef enum Weight:
    ONE
    SQUARE
    EXPONENTIAL

WEIGHTS = {"one": ONE, "square": SQUARE, "exponential": EXPONENTIAL}


# One side's highest-scoring moves, in the order in which the search would try them.
cdef struct Leaders:
    Move moves[LEADERS]
    int count


cdef class History(Ordering):
    cdef Weight weight
    cdef int ageing
    cdef bint with_seat
    cdef uint32_t mask
    cdef Scores credit
    cdef Move* examples  # a whole move for each identity with credit
    cdef Leaders leaders[2]
    cdef uint8_t* places  # by identity: where a move last stood among the leaders
    cdef int root

    def __init__(self, str weight, bint cutoffs_only, int ageing, bint with_seat):
        self.weight = WEIGHTS[weight]
        self.ageing = ageing
        self.with_seat = with_seat
        self.hears = CUTOFFS if cutoffs_only else BEST_MOVES
        self.is_pure_at_last_ply = True
        self.steady_depth = 2 if with_seat else 0  # one ply down, only the other side gains

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        self.mask = identity_mask(game, self.with_seat)
        allocate_scores(self, &self.credit, self.identities)
        self.examples = <Move*>self.allocate(self.identities * sizeof(Move))
        self.places = <uint8_t*>self.allocate(self.identities)

    cpdef start_trial(self):
        clear_scores(&self.credit)
        self.root = -1

    cpdef start_search(self, int root, int plies):
        cdef int index, kept = 0
        cdef uint32_t key
        cdef Move move
        if root == self.root and not self.ageing:
            return
        self.root = root
        self.leaders[0].count = self.leaders[1].count = 0
        for index in range(self.credit.touched_count):
            key = self.credit.touched[index]
            self.credit.values[key] >>= self.ageing
            if self.credit.values[key]:
                self.credit.touched[kept] = key
                kept += 1
        self.credit.touched_count = kept
        for index in range(kept):
            move = self.examples[self.credit.touched[index]]
            if self.with_seat:
                rise(self, self.leaders + (seat_of(move) != root), move)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        look_up(self.credit.values, self.mask, moves, count, scores)

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        moves[0] = self.leaders[side_of(node)].moves
        return self.leaders[side_of(node)].count

    cdef void update(self, const Node* node) noexcept nogil:
        cdef uint32_t key = node.best & self.mask
        cdef int64_t gain = 1
        if self.hears == CUTOFFS and not node.cutoff:
            return
        if self.weight == EXPONENTIAL:
            gain <<= min(node.depth, <int>SATURATION_BITS)
        elif self.weight == SQUARE:
            gain = node.depth * node.depth
        put_score(&self.credit, key, min(self.credit.values[key] + gain, 1LL << SATURATION_BITS))
        self.examples[key] = node.best
        if self.with_seat:
            rise(self, self.leaders + side_of(node), node.best)

    def learned(self):
        cdef int index
        keys = [self.credit.touched[index] for index in range(self.credit.touched_count)]
        ranked = sorted([(-self.credit.values[key], key) for key in keys])
        return {"history": [(self.examples[key], -score) for score, key in ranked]}


cdef inline bint comes_before(History history, Move move, Move other) noexcept nogil:
    cdef int64_t lead = (
        history.credit.values[identity_of(move)] - history.credit.values[identity_of(other)]
    )
    if lead:
        return lead > 0
    return natural_rank(move, history.root) < natural_rank(other, history.root)


cdef inline void rise(History history, Leaders* leaders, Move move) noexcept nogil:
    """Give a move that has gained its place. Scores only grow, so no other move can enter."""
    cdef int place = history.places[identity_of(move)]
    if place >= leaders.count or <uint32_t>leaders.moves[place] != <uint32_t>move:
        if leaders.count < LEADERS:
            leaders.count += 1
        elif comes_before(history, leaders.moves[LEADERS - 1], move):
            return
        place = leaders.count - 1
    while place and comes_before(history, move, leaders.moves[place - 1]):
        leaders.moves[place] = leaders.moves[place - 1]
        history.places[identity_of(leaders.moves[place])] = place
        place -= 1
    leaders.moves[place] = move
    history.places[identity_of(move)] = place
