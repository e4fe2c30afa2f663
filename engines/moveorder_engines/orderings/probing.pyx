"""Orderings that make each move and look at the result. Every position made is one probe."""

from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game, follow_to, generate_layer
from moveorder_engines.ordering cimport NOTHING


cdef class Probing(Ordering):
    def __init__(self, int min_depth):
        self.min_depth = min_depth
        self.hears = NOTHING
        self.is_pure_at_last_ply = min_depth > 1

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        self.child = <State*>self.allocate(game.state_size)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        if node.depth < self.min_depth or count == 1:
            Ordering.score(self, node, moves, count, scores)
            return
        for index in range(count):
            scores[index] = probe(self, node, moves[index])

    cdef bint ties_all(self, const Node* node) noexcept nogil:
        return node.depth < self.min_depth

    cdef int64_t judge(self, const Node* node, const State* child) noexcept nogil:
        return 0


cdef class Static(Probing):
    cdef int64_t judge(self, const Node* node, const State* child) noexcept nogil:
        return static_value(self, node, child)


cdef class FewestReplies(Probing):
    cpdef attach(self, Game game, Evaluation evaluation):
        Probing.attach(self, game, evaluation)
        self.replies = <Move*>self.allocate(game.longest_list() * sizeof(Move))

    cdef int64_t judge(self, const Node* node, const State* child) noexcept nogil:
        cdef Node below
        follow_to(self.game, node, <State*>child, &below)
        if below.seat == node.seat:  # an extra turn leaves the opponent no reply at all
            return 0
        return -generate_layer(self.game, &below, self.replies)
