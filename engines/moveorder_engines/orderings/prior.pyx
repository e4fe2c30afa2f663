"""Moves by ratings that were learned beforehand, from game records."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport IDENTITY_MASK, Move, Node
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport NOTHING, Ordering
from moveorder_engines.orderings.scores cimport look_up


cdef class Prior(Ordering):
    cdef object ratings_for
    cdef int64_t* ratings

    def __init__(self, ratings_for):
        """`ratings_for(game)` gives {identity: rating}. Any other move is rated 0."""
        self.ratings_for = ratings_for
        self.hears = NOTHING
        self.is_pure_at_last_ply = True

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        self.ratings = <int64_t*>self.allocate(self.identities * sizeof(int64_t))
        for identity, rating in self.ratings_for(game).items():
            if not 0 <= identity < self.identities:
                raise ValueError(f"no move has the identity {identity}")
            self.ratings[<int>identity] = rating

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        look_up(self.ratings, IDENTITY_MASK, moves, count, scores)
