"""What the three contracts share: moves, positions, nodes and their common base class."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t


cdef enum:
    MAX_SEATS = 8
    MAX_DEPTH = 64
    MAX_PLY = 256  # some searches make moves that use no depth
    MAX_EVALUATION = 9000  # evaluations stay within this, clear of the wins
    WIN = 10000  # less the ply at which it happens
    INFINITE = 30000
    SEARCH_ON = 1 << 20  # in place of a value: the node is not settled yet
    NOBODY = -1  # State.winner while the game goes on
    DRAW = -2
    LIST_SLACK = 16  # spare entries after every move list, so that writers need no branch
    IDENTITY_MASK = 0xFFFFFF


# Bits 0-23: the identity, which is seat << Game.action_bits | action.
# Bits 24-31: the seat. Bits 32-63: a detail that only the game reads, such as a jump's route.
ctypedef uint64_t Move


cdef extern from *:
    const Move NO_MOVE "UINT64_MAX"


# A position is a plain block of Game.state_size bytes that starts with this header.
# Equal positions have equal bytes. A move writes a new block, so nothing needs undoing.
cdef struct State:
    int32_t turn
    int32_t winner  # a seat, NOBODY or DRAW


cdef struct Node:
    State* state
    Node* parent  # NULL at the root
    Move previous  # the move that led here; NO_MOVE at the root
    Move table_move  # the transposition table's move, or NO_MOVE
    int ply  # from the root
    int depth  # still to go
    int alpha  # the window on entry, for the side that moves here
    int beta
    int root  # the seat that the search is for
    int seat  # the moves are those of `seats` seats in turn, starting with this one
    int seats
    bint best_reply  # opponents move as one layer, rather than each in turn
    int64_t* probes  # an ordering adds one for each position that it makes or evaluates
    void* search  # for the core alone

    # Set once the node has been searched.
    Move best
    int value  # for the side that moves here
    bint cutoff
    int tried  # how many moves were searched
    bint is_glanced_at  # see `glance`
    Move* moves  # those moves, in order; only for an ordering that hears TRIED_MOVES


cdef class Member:
    """A game, evaluation, ordering or search. It owns memory, and can carry an error."""

    cdef list blocks
    cdef object error
    cdef bint calls_python  # at every node, so that the search keeps the interpreter's lock

    # Zeroed memory that lives as long as the member.
    cdef void* allocate(self, size_t size) except NULL
    # `noexcept` methods cannot raise: they keep the exception in `error`, and this raises it.
    cdef int raise_error(self) except -1


# Positions made or evaluated from Python on this thread: the probes of a Python plug-in.
cdef int64_t* python_work() noexcept nogil


cdef inline Move seat_bits(int seat, int action_bits) noexcept nogil:
    """A move of this seat is these bits, or-ed with its action and its detail."""
    return (<Move>seat << 24) | (<Move>seat << action_bits)


cdef inline uint32_t identity_of(Move move) noexcept nogil:
    return move & IDENTITY_MASK


cdef inline int seat_of(Move move) noexcept nogil:
    return <uint32_t>move >> 24


cdef inline uint32_t detail_of(Move move) noexcept nogil:
    return move >> 32


cdef inline Move pass_move(int seat) noexcept nogil:
    return (<Move>seat << 24) | IDENTITY_MASK


cdef inline bint is_real(Move move) noexcept nogil:
    """Neither a pass nor NO_MOVE."""
    return identity_of(move) != IDENTITY_MASK


cdef inline int seat_after(int seat, int players) noexcept nogil:
    return 0 if seat + 1 == players else seat + 1


cdef inline int side_of(const Node* node) noexcept nogil:
    """0 where the root seat moves, 1 where its opponents do."""
    return node.seat != node.root


cdef inline bint moves_here(const Node* node, int seat) noexcept nogil:
    return seat == node.seat if node.seats == 1 else seat != node.root


cdef inline uint32_t natural_rank(Move move, int first_seat) noexcept nogil:
    """Ascends in natural order through a list that starts with `first_seat`."""
    return <uint32_t>move - (<uint32_t>first_seat << 24)


cdef inline void follow(const Node* node, Node* child, int players) noexcept nogil:
    """Set who moves one ply below `node`."""
    child.ply = node.ply + 1
    child.root = node.root
    child.best_reply = node.best_reply
    child.seat = node.seat + node.seats - players * (node.seat + node.seats >= players)
    child.seats = players - 1 if node.best_reply and child.seat != node.root else 1


cdef inline Node* glance "mo_glance"(const Node* node) noexcept nogil:
    """An ordering reads this node's position. A plug-in need not say so: it is compiled to."""
    (<Node*>node).is_glanced_at = True
    return <Node*>node


cdef inline int decided_value(const State* state, int seat, int ply) noexcept nogil:
    """The value for `seat` of a position whose header names a winner."""
    if state.winner == DRAW:
        return 0
    return WIN - ply if state.winner == seat else ply - WIN
