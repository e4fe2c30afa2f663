"""What every search shares: buffers, counters, limits and the steps of a node."""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.core cimport MAX_PLY, Member, Move, Node
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.search.table cimport Table


cdef enum:
    RANKS = 32  # cutoffs by later moves are counted with the last rank
    NEVER = 1 << 20  # a depth or a ply that no node has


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
    int64_t* spent  # with diagnostics: the work not yet called wasted, as each move's turn came
    int count
    uint64_t key  # of the position; only where the search sees repetitions
    # Only at a node that uses the table.
    uint64_t table_key
    int mirror  # the image of the position that this key is of
    bint is_known  # the table has an entry for it
    bint table_move_is_whole  # it has no detail, which the table would have lost


# The game that came before the root, and the rules that may end a line of the search.
cdef struct Past:
    const uint64_t* keys  # of its positions, in ascending order
    int count
    int repetitions  # a position that arises so often is a draw; 0 for never
    bint is_played  # so the game's own draws apply
    int last_ply  # where the move limit falls
    int counted_ply  # the first at which a rule that counts plies may apply
    bint counts_plies  # the search has come within reach of that ply
    bint is_watched  # some rule is within reach
    bint has_ended_line


# What a switch or a feature needs of alpha-beta's nodes, from some depth upwards.
cdef enum Need:
    LEAN_NODE = 1  # the node that is compiled with a table, techniques and diagnostics
    FULL_NODE = 2  # the one that is compiled with everything
    EVERY_LEAF = 4  # each leaf is made and visited
    WHOLE_LIST = 8  # all moves are listed and scored before the first is searched


# The quickest way that meets all needs. See path.pxd.
cdef struct Path:
    int lean_depth  # the least of a lean node; below it they are plain
    int full_depth
    int steady_depth  # up to this depth, a favourite may be searched before any move is listed
    bint values_leaves  # the game values the last ply's moves without making them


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
    int64_t wasted_by_depth[MAX_PLY + 1]
    int64_t wasted  # their sum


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


cdef class Feature(Member):
    """A part of a search. It has every need at every depth, unless it declares less."""

    cdef int needs
    cdef int least_depth


cdef class Technique(Feature):
    """A step inside a node. See techniques.pyx, and the attributes in base.pyx."""

    cdef Technique next

    # The node's depth, window and table move are set. Return its fail-soft value for the side that
    # moves, or SEARCH_ON. A value above alpha at the root needs its move, in `node.best`. Add each
    # position that is made and not visited to `search.extra_work`.
    cdef int settle(self, Search search, Frame* frame) noexcept nogil


cdef class Observer(Feature):
    """Watches each node of an alpha-beta search. Windows and values are the moving side's."""

    cdef void enter(
        self, Search search, Frame* frame, int depth, int alpha, int beta
    ) noexcept nogil
    # `frame.count` is 0 unless moves were listed. After a limit, `value` means nothing.
    cdef void leave(self, Search search, Frame* frame, int value) noexcept nogil
    cdef void note(self, Frame* frame, Decision decision, Move move) noexcept nogil


cdef class Selector(Feature):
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
    cdef public Driver driver
    cdef Table table
    cdef int table_depth  # the least at which a node of this window uses it
    cdef bint is_warm
    cdef Past past
    cdef bytes past_keys
    cdef public bint best_reply
    cdef public int stride  # plies between iterations; 0 without deepening
    cdef public bint follows_trend
    cdef public bint takes_shortcuts
    cdef Path switched  # what its switches need
    cdef Path path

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
    cdef readonly int64_t glances
    cdef bint took_last_ply, took_favourites  # shortcuts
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
    cdef int64_t hidden_work  # that of a reference ordering, which is not counted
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

    # As `run`, without the CPU's clock, which takes longer to read than the least searches do.
    cdef run_untimed(
        self, bytes state, int depth, int64_t node_limit, double time_limit, earlier, int plies_left
    )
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
    # For a technique: visit the node again, and then restore it. That counts as another node.
    cdef int revisit(self, Frame* frame, int depth, int alpha, int beta) noexcept nogil
    # For a selector or a technique: search a move that has been made, with this algorithm's
    # windows. The window and the value are the parent's.
    cdef int search_made_move(
        self, Frame* child, int depth, int alpha, int beta, bint first
    ) noexcept nogil
