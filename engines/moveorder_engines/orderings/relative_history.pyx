"""Relative history: the share of its tries in which a move was the best."""

from libc.stdint cimport int64_t, uint32_t

from moveorder_engines.core cimport Move, Node, identity_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.orderings.scores cimport Scores, allocate_scores, clear_scores, put_score


cdef enum:
    PRECISION_BITS = 20


cdef class RelativeHistory(Ordering):
    cdef bint cutoffs_only
    cdef bint counts_all_tries  # at nodes that credit no move too
    cdef Scores successes, tries
    cdef Move* examples  # a whole move for each identity with a success, for `learned`

    def __init__(self, bint cutoffs_only, bint counts_all_tries=False):
        self.cutoffs_only, self.counts_all_tries = cutoffs_only, counts_all_tries

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        allocate_scores(self, &self.successes, self.identities)
        allocate_scores(self, &self.tries, self.identities)
        self.examples = <Move*>self.allocate(self.identities * sizeof(Move))

    cpdef start_trial(self):
        clear_scores(&self.successes)
        clear_scores(&self.tries)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef uint32_t key
        cdef int index
        for index in range(count):
            key = identity_of(moves[index])
            scores[index] = (
                (self.successes.values[key] << PRECISION_BITS) // (self.tries.values[key] + 1)
            )

    cdef void update(self, const Node* node) noexcept nogil:
        cdef uint32_t key = identity_of(node.best)
        cdef int index
        if node.cutoff or not self.cutoffs_only:
            put_score(&self.successes, key, self.successes.values[key] + 1)
            self.examples[key] = node.best
        elif not self.counts_all_tries:
            return
        for index in range(node.tried):
            key = identity_of(node.moves[index])
            put_score(&self.tries, key, self.tries.values[key] + 1)

    def learned(self):
        cdef int index
        cdef int64_t score
        cdef Move move
        ranked = []
        for index in range(self.successes.touched_count):
            move = self.examples[self.successes.touched[index]]
            self.score(NULL, &move, 1, &score)
            ranked.append((-score, move))
        return {"relative history": [(code, -below) for below, code in sorted(ranked)]}
