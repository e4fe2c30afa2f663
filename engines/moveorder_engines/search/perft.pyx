"""Counts of the leaves of the whole tree, which check a move generator."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from moveorder_engines.core cimport (
    LIST_SLACK, MAX_DEPTH, NOBODY, Member, Move, State, pass_move, python_work,
)
from moveorder_engines.game cimport PLAY_ON, Game, make_move


cdef enum:
    POLL_MOVES = 1 << 16


cdef class Perft(Member):
    cdef Game game
    cdef Move* lists[MAX_DEPTH + 1]
    cdef State* children[MAX_DEPTH + 1]
    cdef int64_t made, next_poll
    cdef bint stopped


def perft(Game game not None, bytes state, int depth):
    cdef Perft walk = Perft()
    cdef const State* position = game.view(state)
    cdef int64_t leaves = 1
    cdef int level
    if not 0 <= depth <= MAX_DEPTH:
        raise ValueError(f"the depth must be from 0 to {MAX_DEPTH}")
    walk.game = game
    walk.next_poll = POLL_MOVES
    for level in range(depth + 1):
        walk.lists[level] = <Move*>walk.allocate((game.max_moves + LIST_SLACK) * sizeof(Move))
        walk.children[level] = <State*>walk.allocate(game.state_size)
    with nogil:
        if depth == 1:
            leaves = count_last_ply(walk, position)
        elif depth:
            leaves = count_leaves(walk, position, depth)
    python_work()[0] += walk.made
    walk.raise_error()
    game.raise_error()
    return leaves


cdef void check_python(Perft walk) noexcept with gil:
    try:
        PyErr_CheckSignals()
        walk.game.raise_error()
    except BaseException as error:
        walk.error = error
        walk.stopped = True


cdef inline int count_last_ply(Perft walk, const State* state) noexcept nogil:
    if state.winner != NOBODY:
        return walk.game.ending_is_leaf
    cdef int count = walk.game.count_moves(state, state.turn, walk.lists[1])
    if count:
        return count
    return walk.game.ending_is_leaf or walk.game.stuck(state, state.turn, 0) == PLAY_ON


cdef int64_t count_leaves(Perft walk, const State* state, int depth) noexcept nogil:
    cdef Move* moves = walk.lists[depth]
    cdef State* child = walk.children[depth]
    cdef int64_t leaves = 0
    cdef int index
    if state.winner != NOBODY or walk.stopped:
        return walk.game.ending_is_leaf
    cdef int count = walk.game.generate(state, state.turn, moves)
    if count == 0:
        if walk.game.stuck(state, state.turn, 0) != PLAY_ON:
            return walk.game.ending_is_leaf
        moves[0] = pass_move(state.turn)
        count = 1
    walk.made += count
    if walk.made > walk.next_poll:
        walk.next_poll += POLL_MOVES
        check_python(walk)
    for index in range(count):
        make_move(walk.game, state, moves[index], child)
        if depth == 2:
            leaves += count_last_ply(walk, child)
        else:
            leaves += count_leaves(walk, child, depth - 1)
    return leaves
