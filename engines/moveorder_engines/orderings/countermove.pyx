"""The countermove heuristic: the move that last refuted the previous move."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport Move, Node, identity_of, is_real, seat_of
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport CUTOFFS, Ordering
from moveorder_engines.orderings.scores cimport Scores, allocate_scores, clear_scores, put_score


cdef class Countermove(Ordering):
    cdef Scores replies  # the reply's identity + 1, by the previous move's
    cdef Move* examples  # a whole move for each identity met, for `learned`

    def __init__(self):
        self.hears = CUTOFFS
        self.is_pure_at_last_ply = True

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        allocate_scores(self, &self.replies, self.identities)
        self.examples = <Move*>self.allocate(self.identities * sizeof(Move))

    cpdef start_trial(self):
        clear_scores(&self.replies)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int64_t reply = 0
        cdef int index
        if is_real(node.previous):
            reply = self.replies.values[identity_of(node.previous)]
        for index in range(count):
            scores[index] = identity_of(moves[index]) + 1 == reply

    cdef void update(self, const Node* node) noexcept nogil:
        if node.cutoff and is_real(node.previous):
            put_score(&self.replies, identity_of(node.previous), identity_of(node.best) + 1)
            self.examples[identity_of(node.previous)] = node.previous
            self.examples[identity_of(node.best)] = node.best

    def learned(self):
        cdef int index
        cdef Move previous
        names, tables = self.game.seat_names(), {}
        for index in range(self.replies.touched_count):
            previous = self.examples[self.replies.touched[index]]
            title = f"after {names[seat_of(previous)]} {self.game.move_text(previous)}"
            tables[title] = [(self.examples[self.replies.values[identity_of(previous)] - 1], 1)]
        return tables
