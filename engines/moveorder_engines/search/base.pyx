"""Running a search: its buffers, iterations and limits."""

import sys
import time
from array import array

from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport perf_counter
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, uint16_t, uint32_t, uintptr_t
from libc.string cimport memcpy, memset

from moveorder_engines.bits cimport touch_pages
from moveorder_engines.core cimport (
    INFINITE, MAX_DEPTH, NO_MOVE, SEARCH_ON, State, follow, glance, python_work,
)
from moveorder_engines.search.path cimport require
from moveorder_engines.search.played cimport position_key
from moveorder_engines.search.steps cimport count_glances
from moveorder_engines.search.table cimport (
    CACHE_LINE, MOST_WAYS, PACKED_BUCKETS, SLOTS, Entry, empty_table, unpack,
)


cdef enum:
    POLL_NODES = 2048
    TIMED_POLL_NODES = 64  # or a short time limit would be a node limit
    WARM_BITS = 24  # a larger table may never be filled
    HIDDEN_SHARE = 1000  # a node limit allows so many times as much work that is not counted

cdef double SIGNAL_SECONDS = 0.02

STATUSES = {
    RUNNING: "ok", NODE_LIMIT: "node-limit", TIME_LIMIT: "time-limit", ASKED: "stopped",
    DEPTH_LIMIT: "depth-limit",
}

# Windows counts a thread's time in steps of 16 ms, which is longer than most searches.
cpu_seconds = time.perf_counter if sys.platform == "win32" else time.thread_time


cdef void check_python(Search search) noexcept with gil:
    """Run the handlers of signals, and collect the exceptions of plug-ins."""
    try:
        PyErr_CheckSignals()
        search.raise_error()
    except BaseException as error:
        search.error = error
        search.stopped = FAILED


cdef class Driver:
    cdef int solve(self, Search search, int depth, int guess) noexcept nogil:
        return search.window(depth, -INFINITE, INFINITE)


cdef class Feature(Member):
    def __cinit__(self):
        self.needs = LEAN_NODE | FULL_NODE | EVERY_LEAF | WHOLE_LIST


cdef class Technique(Feature):
    keeps_value = False  # whether the root's value is always that of the search without it
    can_solve = False  # whether it is right in a search to the end, where a pass uses no depth
    table_plies = None  # if it needs the table: for nodes so many plies less deep

    def __init__(self, int least_depth):
        self.least_depth, self.needs = least_depth, LEAN_NODE

    cdef int settle(self, Search search, Frame* frame) noexcept nogil:
        return SEARCH_ON


cdef class Observer(Feature):
    cdef void enter(
        self, Search search, Frame* frame, int depth, int alpha, int beta
    ) noexcept nogil:
        pass

    cdef void leave(self, Search search, Frame* frame, int value) noexcept nogil:
        pass

    cdef void note(self, Frame* frame, Decision decision, Move move) noexcept nogil:
        pass


cdef class Selector(Feature):
    cpdef start_trial(self):
        pass

    cpdef start_search(self, int root, int plies):
        pass

    cdef int expand(self, Search search, Frame* frame) noexcept nogil:
        return 0

    cdef int quiesce(self, Search search, Frame* frame, int alpha, int beta) noexcept nogil:
        return 0


cdef class Search(Member):
    def __init__(self):
        self.best_reply = self.takes_shortcuts = True
        self.stop_request = &self.stop_asked
        self.driver = Driver()
        self.frames = <Frame*>self.allocate((MAX_PLY + 1) * sizeof(Frame))
        self.switched = Path(NEVER, NEVER, NEVER, True)
        self.table.least_depth = self.past.last_ply = self.past.counted_ply = NEVER

    def use_table(
        self, int bits, int ways, int least_depth, int narrow, bint reuses_deeper,
        bint keeps_deeper, bint ages,
    ):
        allocate_table(self, bits)
        self.table.ways, self.table.least_depth, self.table.narrow = ways, least_depth, narrow
        self.table.reuses_deeper, self.table.keeps_deeper = reuses_deeper, keeps_deeper
        self.table.ages = ages

    def attach(
        self, Game game not None, Evaluation evaluation not None, Ordering ordering not None,
        bint diagnostics=False,
    ):
        cdef int room = game.longest_list()
        if game.has_own_turns and game.players > 2:
            self.best_reply = False  # which would move out of turn
        self.game, self.evaluation, self.ordering = game, evaluation, ordering
        ordering.attach(game, evaluation)
        self.sort_keys = <int64_t*>self.allocate(room * sizeof(int64_t))
        self.leaf_values = <int*>self.allocate(room * sizeof(int))
        if diagnostics:
            self.diagnostics = <Diagnostics*>self.allocate(sizeof(Diagnostics))
            require(&self.switched, LEAN_NODE, 0)
        self.start_trial()

    @property
    def probes(self):
        return self.extra_work - self.quiescence_nodes

    @property
    def work(self):
        return self.nodes + self.extra_work

    @property
    def met_rule(self):
        """Whether a rule of played games has ended a line, so that the value is this game's own."""
        return self.past.has_ended_line

    @property
    def leaves(self):
        return self.nodes - self.expanded

    @property
    def shortcuts(self):
        return ("last-ply",) * self.took_last_ply + ("favourites",) * self.took_favourites

    def start_trial(self):
        empty_table(&self.table)
        self.ordering.start_trial()
        if self.selector is not None:
            self.selector.start_trial()

    def warm_up(self):
        """Take the table's memory now, so that the first search is not timed for it."""
        if self.table.entries != NULL and not self.is_warm and self.table.mask < 1 << WARM_BITS:
            touch_pages(self.table.entries, (self.table.mask + 1) * sizeof(Entry))
            unpack(&self.table)
        self.is_warm = True

    def stop(self):
        """Stop the search that is running on another thread, or else the next one."""
        self.stop_asked = True

    def cancel_stop(self):
        self.stop_asked = False

    def forget_outcome(self):
        """So that another thread never takes the last search's results for the next one's."""
        self.best, self.completed_depth = NO_MOVE, -1
        self.nodes = self.extra_work = self.quiescence_nodes = 0
        self.solving.sees_end = False

    def run(
        self, bytes state, int depth, int64_t node_limit=0, double time_limit=0, earlier=(),
        int plies_left=0,
    ):
        """Search for the seat to move. Returns the status and the CPU seconds.

        A played game has its `earlier` positions, and the `plies_left` until its move limit.
        """
        cdef double started = cpu_seconds()
        self.run_untimed(state, depth, node_limit, time_limit, earlier, plies_left)
        return STATUSES[self.stopped], cpu_seconds() - started

    cdef run_untimed(
        self, bytes state, int depth, int64_t node_limit, double time_limit, earlier, int plies_left
    ):
        cdef const State* position = self.game.view(state)
        cdef double now
        cdef Node* root = &self.frames[0].node
        cdef int ply
        if not 0 <= depth <= MAX_DEPTH:
            raise ValueError(f"the depth must be from 0 to {MAX_DEPTH}")
        if self.solving.is_on:
            left = self.game.moves_left(state)
            self.solving.end = MAX_DEPTH + 1 if left is None else min(left, MAX_DEPTH + 1)
            depth = min(depth, self.solving.end)
        recall_game(self, state, earlier, plies_left)
        depth = min(depth, self.past.last_ply + 1)  # one more shows who has no move there
        self.table.age += self.table.ages
        self.python_work_before = python_work()[0]
        self.prepare(position.turn, self.plies_for(depth))
        memcpy(root.state, position, self.game.state_size)
        root.root = root.seat = position.turn
        root.seats = 1
        root.best_reply = self.best_reply
        root.previous = NO_MOVE
        self.lay_out(0, self.plies_for(depth))
        now = perf_counter()
        self.node_limit = node_limit or INT64_MAX
        self.deadline = now + time_limit if time_limit else INFINITY
        self.next_signal_check = now + SIGNAL_SECONDS
        if self.ordering.calls_python or self.game.calls_python:
            self.iterate(depth)  # its calls give other threads their turn, and need no lock each
        else:
            with nogil:
                self.iterate(depth)
        self.stop_asked = False
        for ply in range(self.ready_plies):  # at a node above, or in a call that counts none
            count_glances(self, &self.frames[ply].node, 1)
        charge_python_work(self)
        python_work()[0] += self.nodes + self.extra_work  # for a plug-in that started this search
        self.raise_error()

    def outcome(self):
        """The value and the best move of the last whole iteration; None for what is unknown."""
        return (
            self.value if self.completed_depth >= 0 else None,
            self.best if self.best != NO_MOVE else None,
        )

    def diagnosis(self):
        """Nodes by ply, cutoffs by the rank of their move and wasted work by depth, or None."""
        if self.diagnostics == NULL:
            return None
        return [
            trimmed(self.diagnostics.nodes_by_ply, self.ready_plies),
            trimmed(self.diagnostics.cutoffs_by_rank, RANKS),
            trimmed(self.diagnostics.wasted_by_depth, self.ready_plies),
        ]

    cpdef prepare(self, int root, int plies):
        cdef int room = self.game.longest_list()
        cdef Frame* frame
        while self.ready_plies <= plies:
            # Blocks of their own, so that AddressSanitizer sees any overflow.
            frame = self.frames + self.ready_plies
            frame.listed = <Move*>self.allocate(room * sizeof(Move))
            frame.ordered = <Move*>self.allocate(room * sizeof(Move))
            frame.scores = <int64_t*>self.allocate(room * sizeof(int64_t))
            frame.spent = <int64_t*>self.allocate(room * sizeof(int64_t))
            frame.node.state = <State*>self.allocate(self.game.state_size)
            frame.node.parent = &(frame - 1).node if self.ready_plies else NULL
            frame.node.table_move = NO_MOVE
            frame.node.probes = &self.extra_work
            frame.node.search = <void*>self
            self.ready_plies += 1
        if self.diagnostics != NULL:
            memset(self.diagnostics, 0, sizeof(Diagnostics))
        self.nodes = self.extra_work = self.quiescence_nodes = self.researches = self.next_poll = 0
        self.expanded = self.hidden_work = self.glances = 0
        self.took_last_ply = self.took_favourites = False
        self.completed_depth = -1
        self.best = NO_MOVE
        self.stopped = RUNNING
        self.ordering.start_search(root, plies)
        if self.selector is not None:
            self.selector.start_search(root, plies)

    cdef void lay_out(self, int first_ply, int plies) noexcept nogil:
        cdef int ply
        for ply in range(first_ply, plies):
            follow(&self.frames[ply].node, &self.frames[ply + 1].node, self.game.players)

    cdef void iterate(self, int depth) noexcept nogil:
        cdef Node* root = &self.frames[0].node
        cdef int iteration = (depth - 1) % self.stride + 1 if self.stride and depth else depth
        cdef int last = self.evaluation.evaluate(root.state, root.root), guess = last, value
        while iteration <= depth:
            if self.plies_for(iteration) >= self.past.counted_ply:
                self.past.counts_plies = self.past.is_watched = True
            self.candidate = NO_MOVE
            value = self.driver.solve(self, iteration, guess)
            if self.stopped:
                return
            self.value, self.best, self.completed_depth = value, self.candidate, iteration
            guess = value
            if self.follows_trend and iteration >= self.stride:  # `last` is a whole stride back
                guess += (value - last) // 2
            last = value
            iteration += max(self.stride, 1)

    cdef int window(self, int depth, int alpha, int beta) noexcept nogil:
        self.frames[0].node.best = NO_MOVE
        cdef int value = self.visit(self.frames, depth, alpha, beta)
        if self.stopped:
            return value
        if value > alpha:
            self.candidate = self.frames[0].node.best
            self.solving.lower = max(self.solving.lower, value)
        if value < beta:
            self.solving.upper = min(self.solving.upper, value)
        return value

    cdef int visit(self, Frame* frame, int depth, int alpha, int beta) noexcept nogil:
        return 0

    cdef int plies_for(self, int depth) noexcept nogil:
        return depth

    cdef int revisit(self, Frame* frame, int depth, int alpha, int beta) noexcept nogil:
        return 0

    cdef int search_made_move(
        self, Frame* child, int depth, int alpha, int beta, bint first
    ) noexcept nogil:
        return 0

    cdef bint poll(self, int fresh) noexcept nogil:
        charge_python_work(self)
        cdef int64_t excess = self.nodes + self.extra_work - self.node_limit
        cdef double now = perf_counter()
        if excess > 0:
            self.nodes -= min(excess, fresh)
            self.stopped = NODE_LIMIT
        elif self.stop_request[0]:
            self.stopped = ASKED
        elif now >= self.deadline:
            self.stopped = TIME_LIMIT
        elif now >= self.next_signal_check:
            self.next_signal_check = now + SIGNAL_SECONDS
            check_python(self)
        if self.stopped:
            self.next_poll = 0
            return True
        self.next_poll = min(self.nodes + self.extra_work + poll_interval(self), self.node_limit)
        return False

    cdef Frame* borrow(self, const Node* node, bint charged) noexcept nogil:
        cdef Frame* frame = self.frames + node.ply
        memcpy(frame.node.state, glance(node).state, self.game.state_size)
        frame.node.ply, frame.node.root = node.ply, node.root
        frame.node.seat, frame.node.seats = node.seat, node.seats
        self.best_reply = frame.node.best_reply = node.best_reply
        frame.node.previous = frame.node.best = NO_MOVE
        self.lay_out(node.ply, node.ply + node.depth)
        inherit_limits(self, <Search>node.search, charged)
        return frame

    cdef void give_back(self, const Node* node, bint charged) noexcept nogil:
        report_to(<Search>node.search, self, charged)

    cdef int raise_error(self) except -1:
        members = [self.game, self.evaluation, self.ordering]
        if self.selector is not None:
            members.append(self.selector)
        try:
            Member.raise_error(self)
            for member in members:
                (<Member>member).raise_error()
        except BaseException:
            # A plug-in may have failed again since, or because of it. Only the first one counts.
            for member in members:
                try:
                    (<Member>member).raise_error()
                except BaseException:
                    pass
            raise
        return 0


cdef tuple trimmed(const int64_t* counts, int length):
    while length and not counts[length - 1]:
        length -= 1
    return tuple([count for count in counts[:length]])


cdef int allocate_table(Search search, int bits) except -1:
    cdef Table* table = &search.table
    cdef size_t size = sizeof(Entry) << bits
    cdef uintptr_t start
    try:
        start = <uintptr_t>search.allocate(size + CACHE_LINE)
    except MemoryError:
        raise MemoryError(
            f"no memory for the {size / 1e6:,.0f} MB table of table_bits={bits}: choose fewer bits"
        ) from None
    table.entries = <Entry*>(start + -start % CACHE_LINE)
    table.mask = (1ULL << bits) - 1
    table.is_packed = table.mask >= MOST_WAYS * PACKED_BUCKETS - 1
    if table.is_packed:
        table.packed = <Entry*>search.allocate(MOST_WAYS * PACKED_BUCKETS * sizeof(Entry))
        table.places = <uint32_t*>search.allocate(PACKED_BUCKETS * sizeof(uint32_t))
        table.directory = <uint16_t*>search.allocate(SLOTS * sizeof(uint16_t))
    return 0


cdef int recall_game(Search search, bytes state, earlier, int plies_left) except -1:
    cdef Game game = search.game
    cdef Past* past = &search.past
    cdef int repetitions = game.drawing_repetitions if plies_left else 0
    if search.draws_repeats:
        repetitions = 2
    if repetitions or past.is_watched:
        empty_table(&search.table)  # the stored values are those of another past
    past[0] = Past(NULL, 0, repetitions, plies_left > 0, NEVER, NEVER, False, repetitions, False)
    if repetitions:
        keys = sorted([position_key(game, game.view(at)) for at in earlier])
        search.past_keys = array("Q", keys).tobytes()
        past.keys, past.count = <const uint64_t*><char*>search.past_keys, len(keys)
    if past.is_played:
        past.last_ply = plies_left
        if search.best_reply and not game.has_own_turns:  # where a round takes two plies
            past.last_ply = 2 * (plies_left // game.players) + min(plies_left % game.players, 2)
        until_drawn = game.plies_until_drawn(state)
        past.counted_ply = past.last_ply if until_drawn is None else min(past.last_ply, until_drawn)
    return 0


cdef inline void charge_python_work(Search search) noexcept nogil:
    """Count as probes the positions that plug-ins have made without counting them."""
    cdef int64_t* work = python_work()
    cdef int64_t made = work[0] - search.python_work_before
    work[0] = search.python_work_before
    search.extra_work += made
    search.has_python_work |= made > 0


cdef inline int poll_interval(Search search) noexcept nogil:
    if search.has_python_work:
        return 0
    return POLL_NODES if search.deadline == INFINITY else TIMED_POLL_NODES


cdef inline void inherit_limits(Search inner, Search outer, bint charged) noexcept nogil:
    inner.deadline = outer.deadline
    inner.stop_request, inner.takes_shortcuts = outer.stop_request, outer.takes_shortcuts
    inner.node_limit = INT64_MAX
    if charged:
        inner.node_limit = outer.node_limit - outer.nodes - outer.extra_work
    elif outer.node_limit < INT64_MAX // HIDDEN_SHARE:
        inner.node_limit = HIDDEN_SHARE * outer.node_limit - outer.hidden_work
    inner.nodes = inner.extra_work = inner.glances = 0
    inner.has_python_work = outer.has_python_work
    inner.python_work_before = python_work()[0]
    inner.next_poll = min(poll_interval(inner), inner.node_limit)


cdef inline void report_to(Search outer, Search inner, bint charged) noexcept nogil:
    charge_python_work(inner)
    if charged:
        outer.extra_work += inner.nodes + inner.extra_work
        outer.glances += inner.glances
    else:
        outer.hidden_work += inner.nodes
        outer.next_poll -= inner.nodes  # its clock runs on meanwhile
    if inner.stopped:
        outer.stopped = inner.stopped
        outer.next_poll = 0
