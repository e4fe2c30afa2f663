"""What every search shares: buffers, counters, limits and the steps of a node."""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.core cimport MAX_PLY, Member, Move, Node
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.search.table cimport Table


cdef enum:
    RANKS = 32  # cutoffs by later moves are counted with the last rank


cdef enum Stop:
    RUNNING
    NODE_LIMIT
    TIME_LIMIT
    ASKED
    FAILED
    DEPTH_LIMIT  # a search to the end has not found it


# One ply's node and buffers.
cdef struct Frame:
    Node node
    Move* listed  # in natural order
    Move* ordered
    int64_t* scores  # of `listed`
    int count
    uint64_t key  # of the position; only where the search has a past


# The positions of a played game that came before the root.
cdef struct Past:
    const uint64_t* keys  # in ascending order
    int count
    int repetitions  # a position that arises so often is a draw; 0 if the search has no past


# The game's methods that a search to the end uses.
cdef struct Aids:
    bint bounds
    bint safe_moves
    bint mirrors
    bint finish


cdef struct Solving:
    bint is_on
    int end  # the depth that reaches the end of every line
    Aids wanted
    # Of the iteration in progress.
    bint sees_end
    bint met_horizon
    Aids aids  # none, unless it sees the end
    int lower  # what its windows have shown of the root's value
    int upper


cdef struct Diagnostics:
    int64_t nodes_by_ply[MAX_PLY + 1]
    int64_t cutoffs_by_rank[RANKS]


# What a selective search is about to do at a node.
cdef enum Decision:
    PRUNING_MOVE
    ENDING_NODE
    TRYING_OUT  # the next visit only informs a decision

cdef class Search


cdef class Driver:
    """Finds the root's value through one or more windows."""

    # `guess` comes from the last iterations, or else is the root's evaluation.
    cdef int solve(self, Search search, int depth, int guess) noexcept nogil


cdef class Observer(Member):
    """Watches each node of an alpha-beta search. Windows and values are the moving side's."""

    cdef void enter(
        self, Search search, Frame* frame, int depth, int alpha, int beta
    ) noexcept nogil
    # `frame.count` is 0 unless moves were listed. After a limit, `value` means nothing.
    cdef void leave(self, Search search, Frame* frame, int value) noexcept nogil
    cdef void note(self, Frame* frame, Decision decision, Move move) noexcept nogil


cdef class Selector(Member):
    """Searches the nodes of a selective search, which is written in search/selective.pyx."""

    cpdef start_trial(self)
    cpdef start_search(self, int root, int plies)
    # The value of a node whose depth and window are set.
    cdef int expand(self, Search search, Frame* frame) noexcept nogil
    # The same past the horizon, where the search has quiescence.
    cdef int quiesce(self, Search search, Frame* frame, int alpha, int beta) noexcept nogil


cdef class Search(Member):
    cdef readonly Game game
    cdef readonly Evaluation evaluation
    cdef readonly Ordering ordering
    cdef public Observer observer
    cdef Driver driver
    cdef Table table
    cdef bint is_warm
    cdef Past past
    cdef bytes past_keys
    cdef bint best_reply
    cdef int stride  # plies between iterations; 0 without deepening
    cdef bint follows_trend

    cdef Frame* frames
    cdef int ready_plies
    cdef int64_t* sort_keys
    cdef int* leaf_values
    cdef Diagnostics* diagnostics  # NULL when off

    # Other threads may read these while it runs.
    cdef readonly int64_t nodes
    cdef int64_t extra_work  # probes and quiescence nodes, which limits count as they do nodes
    cdef readonly int64_t quiescence_nodes
    cdef readonly int64_t researches
    cdef int64_t expanded  # the nodes that are no leaves
    cdef readonly int completed_depth
    cdef int value
    cdef Move best
    cdef Move candidate  # the best move of the iteration in progress

    cdef Stop stopped
    cdef bint stop_asked
    cdef bint* stop_request  # that flag, or the one of the search that this one serves
    cdef int64_t next_poll
    cdef int64_t node_limit
    cdef int64_t python_work_before
    cdef bint has_python_work  # which only a poll counts, so it polls at every node
    cdef double deadline
    cdef double next_signal_check

    cdef public Selector selector  # None at full width
    cdef public bint draws_repeats  # a position that arises a second time is a draw
    cdef Solving solving

    # The fail-soft value of a frame's position, for the side that moves. Subclasses write this.
    cdef int visit(self, Frame* frame, int depth, int alpha, int beta) noexcept nogil
    # How many plies a search of this depth can reach.
    cdef int plies_for(self, int depth) noexcept nogil

    # Search the root within a window.
    cdef int window(self, int depth, int alpha, int beta) noexcept nogil
    # For an ordering's own search: the frame that holds a copy of another search's node.
    cdef Frame* borrow(self, const Node* node, bint charged) noexcept nogil
    # Tell that other search what this one has used, and whether it was stopped.
    cdef void give_back(self, const Node* node, bint charged) noexcept nogil
    cpdef prepare(self, int root, int plies)
    # Check the limits, with `fresh` nodes just counted. True if the search must stop.
    cdef bint poll(self, int fresh) noexcept nogil
    cdef void iterate(self, int depth) noexcept nogil
    cdef void lay_out(self, int first_ply, int plies) noexcept nogil
    # For a selector: search a move that has been made, with this algorithm's windows. The window
    # and the value are the parent's.
    cdef int search_made_move(
        self, Frame* child, int depth, int alpha, int beta, bint first
    ) noexcept nogil
