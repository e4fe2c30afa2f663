"""An ordering's defaults."""


cdef class Ordering(Member):
    def __cinit__(self):
        self.hears = TRIED_MOVES

    cpdef attach(self, Game game, Evaluation evaluation):
        self.game = game
        self.evaluation = evaluation
        self.identities = game.players << game.action_bits

    cpdef start_trial(self):
        pass

    cpdef start_search(self, int root, int plies):
        pass

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int index
        for index in range(count):
            scores[index] = 0

    cdef void update(self, const Node* node) noexcept nogil:
        pass

    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil:
        return 0

    cdef bint ties_all(self, const Node* node) noexcept nogil:
        return self.is_natural

    def learned(self):
        """What it knows now, for people to look at: {title: [(move, score), ...]}, best first."""
        return {}
