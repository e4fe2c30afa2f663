"""An ordering written in Python, and the view of a node that it is given."""

from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_CheckExact
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t

from moveorder_engines.core cimport (
    NO_MOVE, NOBODY, Move, Node, State, decided_value, python_work, side_of,
)
from moveorder_engines.game cimport generate_layer, make_move
from moveorder_engines.ordering cimport NOTHING, Ordering

from moveorder_engines.adapters.answers import PluginError, integer


cdef class PythonOrdering


cdef class NodeView:
    """A node of a search in progress, valid during the call that receives it."""

    cdef PythonOrdering owner
    cdef const Node* node
    cdef bint searched
    cdef dict listed  # the core's move for each Move object that may be played here
    cdef readonly int ply, depth, alpha, beta, root

    cdef const Node* open(self) except NULL:
        if self.node == NULL:
            raise PluginError("a node can be used only during the call that receives it")
        return self.node

    @property
    def position(self):
        """The position. In a Best-Reply layer its turn names only the first opponent."""
        return self.owner.make_position(self.owner.game.pack(self.open().state))

    @property
    def seats(self):
        """The seats whose moves are listed here."""
        cdef const Node* node = self.open()
        return tuple([(node.seat + step) % self.owner.game.players for step in range(node.seats)])

    @property
    def previous(self):
        """The moves from the root to here."""
        cdef const Node* node = self.open()
        moves = []
        while node.parent != NULL:
            moves.append(self.owner.wrap(node.previous))
            node = node.parent
        return tuple(reversed(moves))

    @property
    def table_move(self):
        """The transposition table's move, or None."""
        cdef const Node* node = self.open()
        if node.table_move != NO_MOVE:
            for move, code in self.legal().items():
                if code & 0xFFFFFFFF == node.table_move:
                    return move
        return None

    @property
    def tried(self):
        """The moves that were searched, in order; empty until `update`."""
        cdef const Node* node = self.open()
        cdef int rank, count = node.tried if self.searched else 0
        return tuple([self.owner.wrap(node.moves[rank]) for rank in range(count)])

    @property
    def value(self):
        """The node's value for the side that moves; None until `update`."""
        return self.open().value if self.searched else None

    def after(self, move):
        """The position after one of this node's moves. One probe."""
        return self.owner.make_position(self.owner.game.pack(self.make(move)))

    def evaluate(self, move):
        """The evaluation after one of this node's moves, for the side that makes it. One probe."""
        cdef const State* child = self.make(move)
        cdef int value = (
            self.owner.evaluation.evaluate(child, self.root) if child.winner == NOBODY
            else decided_value(child, self.root, self.ply + 1)
        )
        return -value if side_of(self.node) else value

    cdef const State* make(self, move) except NULL:
        code = self.legal().get(move)
        if code is None:
            raise PluginError(f"{move} is not a legal move at this node")
        make_move(self.owner.game, self.node.state, code, self.owner.child)
        python_work()[0] += 1
        return self.owner.child

    cdef dict legal(self):
        cdef const Node* node = self.open()
        cdef Move* moves = self.owner.scratch
        if self.listed is None:
            self.listed = {
                self.owner.wrap(moves[index]): moves[index]
                for index in range(generate_layer(self.owner.game, node, moves))
            }
        return self.listed


cdef class PythonOrdering(Ordering):
    """`create()` gives the user's object, anew for each trial."""

    cdef readonly object plugin
    cdef object create, make_move_object, make_position, score_method, update_method
    cdef dict move_objects
    cdef State* child
    cdef Move* scratch

    def __init__(self, create, make_move_object, make_position, bint updates):
        self.create, self.make_move_object = create, make_move_object
        self.make_position = make_position
        self.move_objects = {}
        if not updates:
            self.hears = NOTHING

    cpdef start_trial(self):
        if self.child == NULL:
            self.child = <State*>self.allocate(self.game.state_size)
            self.scratch = <Move*>self.allocate(self.game.longest_list() * sizeof(Move))
        self.plugin = self.create()
        self.score_method, self.update_method = self.plugin.score, self.plugin.update
        self.plugin.start_trial()

    cpdef start_search(self, int root, int plies):
        self.plugin.start_search(root)

    cdef object wrap(self, Move move):
        code = <object>move
        found = self.move_objects.get(code)
        if found is None:
            found = self.move_objects[code] = self.make_move_object(code)
        return found

    cdef NodeView view(self, const Node* node, bint searched):
        cdef NodeView view = NodeView.__new__(NodeView)
        view.owner, view.node, view.searched = self, node, searched
        view.ply, view.depth, view.root = node.ply, node.depth, node.root
        view.alpha, view.beta = node.alpha, node.beta
        return view

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        Ordering.score(self, node, moves, count, scores)
        with gil:
            self.call(node, moves, count, scores)

    cdef void update(self, const Node* node) noexcept nogil:
        with gil:
            self.call(node, NULL, 0, NULL)

    cdef void call(self, const Node* node, const Move* moves, int count, int64_t* scores) noexcept:
        """Score the moves or, given none, update."""
        cdef int64_t work_before = python_work()[0]
        cdef int index, overflow = 0
        cdef NodeView view = None
        if self.error is not None:
            return
        try:
            view = self.view(node, moves == NULL)
            if moves == NULL:
                self.update_method(view, self.wrap(node.best), node.cutoff)
            for index in range(count):
                answer = self.score_method(view, self.wrap(moves[index]))
                if PyLong_CheckExact(answer):
                    scores[index] = PyLong_AsLongLongAndOverflow(answer, &overflow)
                if overflow or not PyLong_CheckExact(answer):
                    scores[index] = integer(answer, INT64_MIN, INT64_MAX, self.plugin, "score")
        except BaseException as error:
            self.error = error
        if view is not None:
            view.node = NULL
        node.probes[0] += python_work()[0] - work_before
        python_work()[0] = work_before
