"""An ordering written in Python."""

from types import MethodType

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_CheckExact
from cpython.ref cimport Py_REFCNT, PyObject
from libc.math cimport isnan
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t
from libc.string cimport memcpy, memset

from moveorder_engines.bits cimport rarely
from moveorder_engines.core cimport Move, Node, State, glance, python_work
from moveorder_engines.ordering cimport BEST_MOVES, NOTHING, Ordering

from moveorder_engines.adapters.answers import PluginError, integer, wrong


cdef extern from "Python.h":
    ctypedef object (*vectorcallfunc)(object, PyObject**, size_t, PyObject*)
    vectorcallfunc PyVectorcall_Function(object function)
    object PyObject_Vectorcall(object, PyObject**, size_t, PyObject*)


cdef enum:
    RECENT_MOVES = 1 << 12


cdef struct RecentMove:
    Move code
    PyObject* move  # which `move_objects` owns


@cython.final
cdef class Callback:
    """A method, taken apart once, so that each call goes straight to its function."""

    cdef object function, bound_to
    cdef vectorcallfunc entry
    cdef int is_unbound

    def __init__(self, method):
        self.function, self.is_unbound = method, not isinstance(method, MethodType)
        if not self.is_unbound:
            self.function, self.bound_to = method.__func__, method.__self__
        self.entry = PyVectorcall_Function(self.function)
        if self.entry == NULL:
            self.entry = PyObject_Vectorcall

    cdef inline object call(self, PyObject** slots, int count):
        """The arguments follow a free slot, which is for `self`."""
        slots[0] = <PyObject*>self.bound_to
        return self.entry(self.function, slots + self.is_unbound, count + 1 - self.is_unbound, NULL)


@cython.final
cdef class PythonOrdering(Ordering):
    """`create()` gives the user's object, anew for each trial.

    Given `new_array(shape, type)`, it calls the object's `score_all` in place of `score`.
    """

    cdef readonly object plugin
    cdef object create, make_move_object, make_position, new_array, int64
    cdef Callback scorer, updater
    cdef FeatureReader reader
    cdef NodeView spare_view
    cdef dict move_objects
    cdef RecentMove* recent_moves
    cdef State* child
    cdef Move* scratch

    def __init__(
        self, create, make_move_object, make_position, FeatureReader reader not None,
        bint updates, bint is_pure_at_last_ply, new_array=None,
    ):
        self.create, self.make_move_object = create, make_move_object
        self.make_position, self.reader, self.new_array = make_position, reader, new_array
        self.int64 = new_array and new_array(0, "int64").dtype  # faster than its name
        self.move_objects, self.calls_python = {}, True
        self.recent_moves = <RecentMove*>self.allocate(RECENT_MOVES * sizeof(RecentMove))
        self.spare_view = NodeView.__new__(NodeView)
        self.is_pure_at_last_ply = is_pure_at_last_ply
        if not updates:
            self.hears = NOTHING
        elif is_pure_at_last_ply:
            self.hears = BEST_MOVES

    cpdef start_trial(self):
        if self.child == NULL:
            self.child = <State*>self.allocate(self.game.state_size)
            self.scratch = <Move*>self.allocate(self.game.longest_list() * sizeof(Move))
        self.plugin = self.create()
        self.scorer = Callback(getattr(self.plugin, "score_all" if self.new_array else "score"))
        self.updater = Callback(self.plugin.update)
        self.plugin.start_trial()

    cpdef start_search(self, int root, int plies):
        self.plugin.start_search(root)

    cdef inline PyObject* object_of(self, Move code) except NULL:
        cdef RecentMove* recent = self.recent_moves + ((code ^ code >> 29) & (RECENT_MOVES - 1))
        if rarely(recent.code != code or recent.move == NULL):
            self.fetch(code, recent)
        return recent.move

    cdef int fetch(self, Move code, RecentMove* recent) except -1:
        move = self.move_objects.get(code)
        if move is None:
            move = self.move_objects[code] = self.make_move_object(code)
        recent[0] = RecentMove(code, <PyObject*>move)
        return 0

    cdef inline object wrap(self, Move code):
        return <object>self.object_of(code)

    cdef object position(self, const State* state):
        return self.make_position(self.game.pack(state))

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        self.call(node, moves, count, scores)

    cdef void update(self, const Node* node) noexcept nogil:
        self.call(node, NULL, 0, NULL)

    cdef void call(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept with gil:
        """Score the moves or, given none, update."""
        cdef int64_t* work = python_work()
        cdef int64_t work_before = work[0]
        cdef NodeView view = self.spare_view
        if self.error is None:
            try:
                if Py_REFCNT(view) > 2:  # the plug-in has kept it, so it must stay closed
                    view = self.spare_view = NodeView.__new__(NodeView)
                view.show(self, node, moves, count)
                if moves == NULL:
                    self.tell(view)
                elif self.new_array is None:
                    self.score_each(view, scores)
                else:
                    self.score_all(view, scores)
                if work[0] != work_before and count and node.depth == 1:
                    if self.is_pure_at_last_ply:
                        raise self.broken_promise("probes at depth 1")
            except BaseException as error:
                self.error = error
            if view.has_shown_position or work[0] != work_before:
                glance(node)
            view.close()
        if self.error is not None and count:
            memset(scores, 0, count * sizeof(int64_t))
        node.probes[0] += work[0] - work_before
        work[0] = work_before

    cdef object broken_promise(self, str deed):
        return PluginError(f"{type(self.plugin).__name__} sets is_pure_at_last_ply, but {deed}")

    cdef inline int tell(self, NodeView view) except -1:
        cdef PyObject* slots[4]
        cdef object cutoff = view.node.cutoff
        slots[1], slots[2] = <PyObject*>view, self.object_of(view.node.best)
        slots[3] = <PyObject*>cutoff
        self.updater.call(slots, 3)
        return 0

    cdef inline int score_each(self, NodeView view, int64_t* scores) except -1:
        cdef PyObject* slots[3]
        cdef int index, overflow = 0
        cdef Callback scorer = self.scorer
        slots[1] = <PyObject*>view
        for index in range(view.count):
            view.current = index
            slots[2] = self.object_of(view.moves[index])
            answer = scorer.call(slots, 2)
            if PyLong_CheckExact(answer):
                scores[index] = PyLong_AsLongLongAndOverflow(answer, &overflow)
            if overflow or not PyLong_CheckExact(answer):
                scores[index] = integer(answer, INT64_MIN, INT64_MAX, self.plugin, "score")
        return 0

    cdef int score_all(self, NodeView view, int64_t* scores) except -1:
        cdef MoveList moves = MoveList.__new__(MoveList)
        cdef PyObject* slots[3]
        cdef int index
        moves.view = view
        slots[1], slots[2] = <PyObject*>view, <PyObject*>moves
        cdef list answers = self.as_list(self.scorer.call(slots, 2), view.count)
        for index in range(view.count):
            if not PyLong_CheckExact(answers[index]):
                return self.rank_reals(answers, scores)
        for index in range(view.count):
            try:
                scores[index] = answers[index]
            except OverflowError:
                integer(answers[index], INT64_MIN, INT64_MAX, self.plugin, "score_all")
        return 0

    cdef list as_list(self, answer, int count):
        items = answer.tolist() if hasattr(answer, "tolist") else answer
        if not isinstance(items, (list, tuple)) or len(items) != count:
            wanted = f"a score for each of the {count} moves"
            raise wrong(self.plugin, "score_all returned", items, wanted)
        return list(items)

    cdef int rank_reals(self, list answers, int64_t* scores) except -1:
        """Integers in the order of the numbers: a double's bits ascend with its size."""
        cdef double number
        cdef int64_t bits
        cdef int index
        for index, answer in enumerate(answers):
            try:
                number = answer
            except (TypeError, OverflowError):
                number = float("nan")
            if isnan(number):
                raise wrong(self.plugin, "score_all gave", answer, "a number")
            memcpy(&bits, &number, sizeof(bits))
            scores[index] = bits if bits >= 0 else -(bits & INT64_MAX)
        return 0
