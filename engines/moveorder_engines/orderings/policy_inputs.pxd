"""What a policy sees of each move: the game's features, the search's memories, and probes."""

from libc.stdint cimport int16_t, int64_t

from moveorder_engines.core cimport Move, Node, State
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.orderings.adaptive_list cimport AdaptiveList
from moveorder_engines.orderings.scores cimport Scores


# Inputs are worked out a group at a time. The bits follow policy_inputs.GROUPS.
cdef enum:
    MOVES = 1
    POSITION = 2
    RECENCY = 4
    HISTORY = 8
    KILLERS = 16
    PREVIOUS = 32
    PROBES = 64
    ALL_GROUPS = 127

cdef enum:
    STAGES = 5  # by depth to go: 1, 2, 3, then even and odd


# Where an input is: its value for move i is values[i * stride].
cdef struct Column:
    const int16_t* values
    int stride


cdef class PolicyInputs(Ordering):
    cdef int groups  # those that it may use
    cdef int remembered  # and those that it keeps up

    cdef AdaptiveList recent[2]  # by side
    cdef Scores killers  # by stage and move, the stage's clock when the move last cut
    cdef int64_t clocks[STAGES]
    cdef Scores history
    cdef int64_t history_total
    cdef Scores refutations  # by move, the identity of the last that cut after it, plus 1

    cdef int room, width
    cdef int16_t* rows  # the game's features of the moves
    cdef int16_t* position
    cdef int16_t* derived  # `room` values for each of the other inputs
    cdef int gain_at, loss_at, losers_at, target_at, lead_at  # -1 where the game has none
    cdef int cell_count
    cdef int* places  # x and y of each cell, in quarters
    cdef State* child
    cdef Move* replies
    cdef int16_t* reply_rows

    # The node has cut.
    cdef void remember(self, const Node* node) noexcept nogil
    cdef Column column(self, str name) except *
    cdef void describe(
        self, const Node* node, const Move* moves, int count, int groups
    ) noexcept nogil
    # The node's own evaluation, for `probe`. Unless it is the feature `lead`, it is a probe too.
    cdef int standing(self, const Node* node) noexcept nogil
    # Write the probe's inputs. Return 1 if the move wins at once, -1 if it loses, or else 0.
    cdef int probe(self, const Node* node, Move move, int index, int standing) noexcept nogil


cdef inline int stage_of(int depth) noexcept nogil:
    return depth - 1 if depth < 4 else 3 + (depth & 1)
