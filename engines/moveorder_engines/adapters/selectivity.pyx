"""A selectivity written in Python."""

cimport cython

from moveorder_engines.core cimport INFINITE, MAX_DEPTH, NO_MOVE, Move
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport CRAMPED, OBLIGED, Game
from moveorder_engines.selectivity cimport (
    PRUNE, SEARCH_ON, Selectivity, Situation, is_quiet, test_moves, test_pass,
)

from moveorder_engines.adapters.answers import PluginError, integer


@cython.final
cdef class PythonSelectivity(Selectivity):
    """`create()` gives the user's object, anew for each trial."""

    cdef object create, plugin
    cdef bint settles, adjusts
    cdef PythonOrdering lens  # never asked to order: it lends a NodeView its moves and buffers

    def __init__(self, create, PythonOrdering lens not None, bint settles, bint adjusts):
        self.create, self.lens, self.settles, self.adjusts = create, lens, settles, adjusts

    cpdef attach(self, Game game, Evaluation evaluation):
        Selectivity.attach(self, game, evaluation)
        self.lens.attach(game, evaluation)
        self.lens.start_trial()

    cpdef start_trial(self):
        self.plugin = self.create()
        self.plugin.start_trial()

    cpdef start_search(self, int root, int plies):
        self.plugin.start_search(root)

    cdef int settle(self, const Situation* at) noexcept nogil:
        return self.call(at, NO_MOVE) if self.settles else SEARCH_ON

    cdef int adjust(self, const Situation* at, Move move) noexcept nogil:
        return self.call(at, move) if self.adjusts else 0

    cdef int call(self, const Situation* at, Move move) noexcept with gil:
        """Adjust the move or, given none, settle. A trial search calls it again meanwhile."""
        cdef SituationView view = SituationView.__new__(SituationView)
        view.at, view.inner = at, NodeView.__new__(NodeView)
        view.inner.show(self.lens, at.node, &move, move != NO_MOVE)
        try:
            if self.error is None:
                return self.ask(view, move)
        except BaseException as error:
            if self.error is None:
                self.error = error
        finally:
            view.inner.close()
        return SEARCH_ON if move == NO_MOVE else 0

    cdef int ask(self, SituationView view, Move move) except? -1:
        if move == NO_MOVE:
            answer = self.plugin.settle(view)
            if answer is None:
                return SEARCH_ON
            return integer(answer, -INFINITE, INFINITE, self.plugin, "settle")
        answer = self.plugin.adjust(view, self.lens.wrap(move))
        if isinstance(answer, int) and answer == PRUNE:
            return PRUNE
        return integer(answer, -MAX_DEPTH, MAX_DEPTH, self.plugin, "adjust")


@cython.final
cdef class SituationView:
    """A node as an ordering sees it, and what a selective search knows besides."""

    cdef const Situation* at
    cdef NodeView inner

    def __getattr__(self, name):
        return getattr(self.inner, name)

    cdef inline const Situation* open(self) except NULL:
        self.inner.open()
        return self.at

    cdef inline const Situation* at_move(self, str name) except NULL:
        if not self.inner.size():
            raise PluginError(f"node.{name} is about a move, so only `adjust` can read it")
        return self.at

    @property
    def alpha(self):
        return self.open().alpha

    @property
    def evaluation(self):
        return self.open().evaluation

    @property
    def improves(self):
        return self.open().improves

    @property
    def is_obliged(self):
        return self.open().stance == OBLIGED

    @property
    def is_cramped(self):
        return self.open().stance == CRAMPED

    @property
    def piece_worth(self):
        self.open()
        return self.inner.owner.game.piece_worth

    @property
    def rank(self):
        return self.at_move("rank").rank

    @property
    def count(self):
        return self.at_move("count").count

    @property
    def gain(self):
        return self.at_move("gain").tactics.gain

    @property
    def exchange(self):
        return self.at_move("exchange").tactics.exchange

    @property
    def obliges(self):
        return self.at_move("obliges").tactics.obliges

    @property
    def is_quiet(self):
        return is_quiet(self.at_move("is_quiet"))

    def test_pass(self, int depth, int bound):
        return self.tested(test_pass(self.start_trial_search(), depth, bound))

    def test_moves(self, int depth, int bound, *, without=None, bint only_gains=False):
        cdef Move left_out = NO_MOVE if without is None else self.inner.legal_code(without)
        return self.tested(
            test_moves(self.start_trial_search(), depth, bound, left_out, only_gains)
        )

    cdef const Situation* start_trial_search(self) except NULL:
        """The nodes below must not start one from here, which would overwrite them."""
        cdef const Situation* at = self.open()
        self.inner.node = NULL
        return at

    cdef int tested(self, int value) noexcept:
        self.inner.node, self.inner.legal_count = self.at.node, -1
        return value
