"""An observer that records a part of an alpha-beta search's tree."""

from libc.stdint cimport int64_t
from libc.stdlib cimport free, realloc

from moveorder_engines.core cimport MAX_PLY, NO_MOVE, NOBODY, Move, side_of
from moveorder_engines.search.base cimport (
    ASKED, ENDING_NODE, PRUNING_MOVE, Decision, Frame, Observer, Search,
)
from moveorder_engines.search.sorting cimport sort_moves


cdef enum Ending:
    SEARCHED
    CUTOFF
    HORIZON
    GAME_OVER
    TABLE
    STOPPED
    SKIPPED
    SETTLED
    PRUNED

ENDINGS = (
    "searched", "cutoff", "horizon", "game-over", "table", "stopped", "skipped", "settled",
    "pruned",
)


# The window and the value are the root seat's.
cdef struct Record:
    Move move
    int ply
    int depth
    int alpha
    int beta
    int value
    int tried
    int listed
    int64_t nodes
    int64_t wasted
    Ending ending
    bint is_trial


# A node that has been entered and not yet left.
cdef struct Visit:
    Record record
    int64_t nodes_before
    size_t first_record
    int children
    int64_t last_nodes  # of the latest child
    int64_t last_wasted
    int pruned
    int trials  # among its children
    bint is_settled
    bint tries_out  # its next child


cdef class Recorder(Observer):
    """Records one subtree, children before their parent, and then stops the search.

    `address` numbers the visits that lead to it, starting with the root's pass; if it is empty,
    every pass is recorded. Below that, only nodes of `smallest` nodes or more keep their children.
    """

    cdef int address[MAX_PLY + 1]
    cdef int address_length
    cdef int matched  # how much of the address the current line follows
    cdef int passes
    cdef int64_t smallest
    cdef Visit visits[MAX_PLY + 1]
    cdef Record* kept
    cdef size_t count
    cdef size_t room
    cdef bint lacked_memory

    def __init__(self, tuple address, int64_t smallest):
        if len(address) > MAX_PLY:
            raise ValueError("the address is too long")
        for ply, number in enumerate(address):
            self.address[ply] = number
        self.address_length = len(address)
        self.smallest = smallest

    def __dealloc__(self):
        free(self.kept)

    cdef void enter(
        self, Search search, Frame* frame, int depth, int alpha, int beta
    ) noexcept nogil:
        cdef int ply = frame.node.ply
        cdef Visit* visit = self.visits + ply
        cdef Visit* parent
        cdef int* siblings = &self.visits[ply - 1].children if ply else &self.passes
        if self.matched == ply < self.address_length and self.address[ply] == siblings[0]:
            self.matched += 1
        siblings[0] += 1
        if side_of(&frame.node):
            alpha, beta = -beta, -alpha
        visit.record = unsearched(frame.node.previous, ply, SEARCHED)
        visit.record.depth, visit.record.alpha, visit.record.beta = depth, alpha, beta
        if ply:
            parent = visit - 1
            visit.record.is_trial = parent.tries_out
            parent.trials += parent.tries_out
            parent.tries_out = parent.is_settled = False  # internal deepening may have settled it
        visit.pruned = visit.trials = visit.is_settled = visit.tries_out = 0
        visit.nodes_before, visit.first_record, visit.children = search.nodes, self.count, 0

    cdef void note(self, Frame* frame, Decision decision, Move move) noexcept nogil:
        cdef Visit* visit = self.visits + frame.node.ply
        cdef Record record = unsearched(move, frame.node.ply + 1, PRUNED)
        if decision == PRUNING_MOVE:
            visit.pruned += 1
            if self.matched >= self.address_length:
                self.keep(&record)
        elif decision == ENDING_NODE:
            visit.is_settled = True
        else:
            visit.tries_out = True

    cdef void leave(self, Search search, Frame* frame, int value) noexcept nogil:
        cdef int ply = frame.node.ply
        cdef Visit* visit = self.visits + ply
        cdef Record* record = &visit.record
        cdef bint is_target = ply + 1 == self.address_length
        if self.matched < self.address_length:
            return
        record.nodes = search.nodes - visit.nodes_before
        if record.nodes == 0:  # a limit refused it
            return
        record.value = -value if side_of(&frame.node) else value
        record.ending = ending_of(search, frame, visit)
        if record.ending == SEARCHED or record.ending == CUTOFF:
            record.tried, record.listed = frame.node.tried, frame.count
        if record.ending == CUTOFF:
            record.wasted = record.nodes - 1 - visit.last_nodes + visit.last_wasted
        if record.nodes < self.smallest and not is_target:
            self.count = visit.first_record
        elif record.ending == CUTOFF:
            self.keep_skipped(search, frame, visit.pruned)
        self.keep(record)
        if is_target:
            self.matched = 0
            search.stopped = ASKED
        elif ply:
            visit = self.visits + ply - 1
            visit.record.wasted += record.wasted
            visit.last_nodes, visit.last_wasted = record.nodes, record.wasted

    cdef void keep_skipped(self, Search search, Frame* frame, int pruned) noexcept nogil:
        cdef Record record = unsearched(NO_MOVE, frame.node.ply + 1, SKIPPED)
        cdef int rank
        # When the first move cuts, the search never sorts the rest.
        if frame.node.moves == frame.ordered:
            sort_moves(frame.listed, frame.scores, frame.count, frame.ordered, search.sort_keys)
        for rank in range(frame.node.tried + pruned, frame.count):
            record.move = frame.node.moves[rank]
            self.keep(&record)

    cdef void keep(self, const Record* record) noexcept nogil:
        cdef Record* larger
        if self.count == self.room:
            larger = <Record*>realloc(self.kept, 2 * (self.room + 64) * sizeof(Record))
            if larger == NULL:
                self.lacked_memory = True
                return
            self.kept, self.room = larger, 2 * (self.room + 64)
        self.kept[self.count] = record[0]
        self.count += 1

    def records(self):
        """Each as a tuple of the fields of a Record."""
        cdef Record* at
        cdef size_t index
        if self.lacked_memory:
            raise MemoryError("no room for the search tree")
        found = []
        for index in range(self.count):
            at = self.kept + index
            found.append((
                None if at.move == NO_MOVE else at.move, at.ply, at.depth, at.alpha, at.beta,
                at.value, at.tried, at.listed, at.nodes, at.wasted, ENDINGS[<int>at.ending],
                at.is_trial,
            ))
        return found


cdef inline Record unsearched(Move move, int ply, Ending ending) noexcept nogil:
    return Record(move, ply, 0, 0, 0, 0, 0, 0, 0, 0, ending, False)


cdef Ending ending_of(Search search, const Frame* frame, const Visit* visit) noexcept nogil:
    if search.stopped:
        return STOPPED
    if visit.is_settled:
        return SETTLED
    if visit.children > visit.trials:
        return CUTOFF if frame.node.cutoff else SEARCHED
    if frame.node.state.winner != NOBODY or frame.count:
        return GAME_OVER
    return TABLE if visit.record.depth else HORIZON
