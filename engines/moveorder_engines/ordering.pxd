"""The contract of an ordering. Each search has one of its own."""

from libc.stdint cimport int64_t

from moveorder_engines.core cimport Member, Move, Node
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game


# How much `update` must be told. Less lets the search skip work.
cdef enum Hearing:
    NOTHING
    CUTOFFS  # it is called at cutoffs only
    BEST_MOVES  # at every node that searched a move
    TRIED_MOVES  # and it reads Node.moves. The default


cdef class Ordering(Member):
    cdef Game game
    cdef Evaluation evaluation
    cdef int identities  # every move's identity is below this
    cdef Hearing hears

    # Called once, before anything else: allocate tables here.
    cpdef attach(self, Game game, Evaluation evaluation)
    # Forget everything.
    cpdef start_trial(self)
    # A search for `root` starts. No node of it is deeper than `plies`.
    cpdef start_search(self, int root, int plies)
    # Write a score for each move. The search tries the highest first; equals keep their order.
    # Never given a pass.
    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil
    # The node has been searched. Never called for a pass, nor when a limit stops the search.
    cdef void update(self, const Node* node) noexcept nogil

    # Promises that let the search take shortcuts. They never change a count.

    # All scores are always equal.
    cdef bint is_natural
    # At depth 1, `score` changes nothing, probes nothing, and ranks two moves alike whatever
    # else is in the list. The search may then skip it, or give it only some of the moves.
    cdef bint is_pure_at_last_ply
    # All moves but the favourites have one lowest score.
    cdef bint ranks_only_favourites
    # No favourite ties with another move, so no tie-break can change their order.
    cdef bint favourites_never_tie
    # Up to this depth, the nodes below a node leave its moves in their order. The search may then
    # try the first favourite before it generates the others.
    cdef int steady_depth
    # Its order at the root must stand, so the search tries no move early there.
    cdef bint orders_whole_root
    # If set, it ranks as the first does, and the second breaks the ties.
    cdef Ordering ranker, tie_breaker

    # Point `moves` at the head of this node's order, before its moves are generated, and return
    # the length. Moves that turn out to be illegal are skipped. The default has none.
    cdef int favourites(self, const Node* node, const Move** moves) noexcept nogil
    # All moves of this node would tie, so a stack may ask only the next ordering.
    cdef bint ties_all(self, const Node* node) noexcept nogil
