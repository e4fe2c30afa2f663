"""What a policy sees of each move: the game's features, how lately it cut, and probes."""

from libc.stdint cimport int16_t

from moveorder_engines.core cimport Move, Node, State
from moveorder_engines.ordering cimport Ordering
from moveorder_engines.orderings.adaptive_list cimport AdaptiveList


# The bits follow policy_inputs.GROUPS.
cdef enum:
    MOVES = 1
    RECENCY = 2


# Where an input is: its value for move i is values[i * stride].
cdef struct Column:
    const int16_t* values
    int stride


cdef class PolicyInputs(Ordering):
    cdef int groups  # those that it may use
    cdef AdaptiveList recent[2]  # by side

    cdef int room, width
    cdef int16_t* rows  # the game's features of the moves
    cdef int16_t* derived  # `room` values for each of the other inputs
    cdef int gain_at, loss_at, losers_at  # -1 where the game has none
    cdef State* child
    cdef Move* replies
    cdef int16_t* reply_rows

    cdef Column column(self, str name) except *
    # Write all inputs but those of probes.
    cdef void describe(self, const Node* node, const Move* moves, int count) noexcept nogil
    # The node's own evaluation, for `probe`. It is a probe too.
    cdef int standing(self, const Node* node) noexcept nogil
    # Write the probe's inputs. Return 1 if the move wins at once, -1 if it loses, or else 0.
    cdef int probe(self, const Node* node, Move move, int index, int standing) noexcept nogil


cdef inline int value_at(Column column, Py_ssize_t index) noexcept nogil:
    return column.values[index * column.stride]
