"""Another game, which counts the positions that are made and offers no shortcut."""

from libc.stdint cimport int16_t, int64_t, uint64_t

from moveorder_engines.core cimport Move, State
from moveorder_engines.game cimport Game


cdef class Counting(Game):
    cdef Game inner
    cdef public int64_t made

    def __init__(self, Game inner):
        self.inner = inner
        self.players, self.action_bits = inner.players, inner.action_bits
        self.max_moves, self.state_size = inner.max_moves, inner.state_size
        self.has_forcing_moves = inner.has_forcing_moves

    def __getattr__(self, name):
        return getattr(self.inner, name)

    @property
    def move_features(self):
        return self.inner.move_features

    @property
    def position_features(self):
        return self.inner.position_features

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        return self.inner.generate(state, seat, moves)

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        self.made += 1
        self.inner.play(state, move, child)

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        self.inner.measure(state, strengths)

    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil:
        return self.inner.stuck(state, seat, ply)

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return self.inner.hash(state)

    cdef int forcing_moves(
        self, const State* state, int seat, Move* moves, bint* must_move
    ) noexcept nogil:
        return self.inner.forcing_moves(state, seat, moves, must_move)

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        self.inner.write_move_features(state, moves, count, rows)

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        self.inner.write_position_features(state, seat, values)
