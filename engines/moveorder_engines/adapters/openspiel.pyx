"""A game of OpenSpiel. A position holds the actions that led to it, which alone tell it apart."""

import re
import threading
from bisect import bisect
from itertools import accumulate

from libc.stdint cimport int16_t, int32_t, uint16_t, uint64_t
from libc.string cimport memcmp, memcpy

from moveorder_engines.bits cimport mix
from moveorder_engines.core cimport DRAW, NOBODY, WIN, Move, State, seat_after, seat_bits
from moveorder_engines.evaluations.playouts cimport Playout, PlaysOut, choose
from moveorder_engines.game cimport PLAY_ON

from moveorder_engines.adapters.answers import PluginError


cdef enum:
    MOST_ACTIONS = 1 << 16
    LONGEST_HISTORY = 1600  # so that its text stays within what a position's may be
    ROLLS_AHEAD = 4  # the most that are played to see who moves next


cdef struct History:
    State head
    int32_t mover  # the turn, unless a search has made a seat pass
    int16_t margin  # seat 0's, once a game that is played for a margin is over
    int16_t is_roll
    int32_t length
    uint16_t actions[LONGEST_HISTORY]  # as many as the game has room for


cdef class Trail:
    """OpenSpiel's states along the line that one thread saw last. A search seldom leaves it far."""

    cdef list states
    cdef uint16_t actions[LONGEST_HISTORY]

    def __init__(self, start):
        self.states = [start]

    cdef object state_of(self, const History* history):
        cdef int shared = min(history.length, len(self.states) - 1), ply
        while memcmp(self.actions, history.actions, shared * sizeof(uint16_t)):
            shared -= 1
        if shared < history.length:
            del self.states[shared + 1:]
        for ply in range(shared, history.length):
            self.states.append(self.states[ply].child(history.actions[ply]))
            self.actions[ply] = history.actions[ply]
        return self.states[history.length]


cdef int seat_after_rolls(own) except -1:
    """A roll is nobody's in OpenSpiel, and here that of whoever its last outcome lets move."""
    for _ in range(ROLLS_AHEAD):
        if own.is_chance_node():
            own = own.child(max(own.legal_actions()))
    return max(own.current_player(), 0)


cdef class SpielGame(PlaysOut):
    move_pattern = r"[0-9]+"
    case_matters = True
    has_history = True  # so no position ever repeats

    cdef readonly object rules
    cdef readonly int longest  # a game of so many moves is drawn
    cdef readonly bint transposes  # states that print alike, after as many moves, are the same
    cdef object ending_of, weights_of, per_thread
    cdef double highest_return

    def __init__(self, rules, ending_of, bint transposes, weights_of=None):
        """`ending_of` gives the winner and seat 0's margin for a state in which nobody moves.

        `weights_of` gives whole weights for a tuple of chances. It is None without chance.
        """
        self.weights_of, self.has_chance = weights_of, weights_of is not None
        actions = max(rules.num_distinct_actions(), self.has_chance and rules.max_chance_outcomes())
        if not 1 <= actions <= MOST_ACTIONS:
            raise ValueError(f"it has {actions:,} actions, not 1 to {MOST_ACTIONS:,}")
        self.max_moves = actions
        self.rules, self.ending_of, self.transposes = rules, ending_of, transposes
        self.per_thread = threading.local()
        self.highest_return = 1 if self.has_chance else rules.max_utility()
        self.has_own_turns = True
        self.players = rules.num_players()
        self.action_bits = int(self.max_moves - 1).bit_length()
        # Twice OpenSpiel's figure, in case that counts rounds.
        rolls = rules.max_chance_nodes_in_history() if self.has_chance else 0
        self.longest = max(1, min(2 * rules.max_game_length() + rolls, LONGEST_HISTORY))
        unused = (LONGEST_HISTORY - self.longest) * sizeof(uint16_t)
        self.state_size = (sizeof(History) - unused + 7) // 8 * 8

    cdef int raise_error(self) except -1:
        try:
            return PlaysOut.raise_error(self)
        except RuntimeError as error:  # as OpenSpiel's own checks raise
            cause = " ".join(str(error).split())
            raise PluginError(f"OpenSpiel's {self.rules} failed: {cause}") from None

    cdef object state_of(self, const State* state):
        """OpenSpiel's own. It is shared, so it must not be changed."""
        try:
            trail = self.per_thread.trail
        except AttributeError:
            trail = self.per_thread.trail = Trail(self.rules.new_initial_state())
        return (<Trail>trail).state_of(<const History*>state)

    cdef int settle(self, History* history) except -1:
        """Write who is to move after the history's actions, or else how the game ended."""
        own = self.state_of(&history.head)
        cdef int seat = own.current_player()
        history.head.winner = DRAW if history.length == self.longest else NOBODY
        history.is_roll = self.has_chance and own.is_chance_node()
        if history.is_roll:
            seat = seat_after_rolls(own)
        elif seat < 0:
            seat = seat_after(history.mover, self.players)
            history.head.winner, history.margin = self.ending_of(own)
            if history.margin:  # which only `stuck` can tell
                history.head.winner = NOBODY
        history.head.turn = history.mover = seat
        return 0

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept with gil:
        cdef int index, action
        cdef const History* history = <const History*>state
        cdef bint is_over = state.winner != NOBODY or history.margin
        if seat != history.mover or is_over or self.error is not None:
            return 0
        try:
            actions = <list>self.state_of(state).legal_actions()
            if not 0 < len(actions) <= self.max_moves:
                raise self.fault(f"lists {len(actions)} actions", state)
            for index, action in enumerate(actions):
                if not 0 <= action < self.max_moves:
                    raise self.fault(f"lists the action {action}", state)
                moves[index] = seat_bits(seat, self.action_bits) | action
            return len(actions)
        except BaseException as error:
            self.error = error
            return 0

    cdef int write_weights(self, const State* state, int* weights) noexcept with gil:
        cdef int index
        try:
            if (<const History*>state).is_roll and self.error is None:
                found = self.weights_in(self.state_of(state))
                for index, weight in enumerate(found):
                    weights[index] = weight
                return sum(found)
        except BaseException as error:
            self.error = error
        return 0

    cdef object weights_in(self, own):
        """In the order of its legal actions."""
        chances = dict(own.chance_outcomes())
        if len(chances) > self.max_moves:
            raise RuntimeError(f"it lists {len(chances)} outcomes")
        return self.weights_of(tuple([chances[action] for action in own.legal_actions()]))

    cdef object fault(self, str what, const State* state):
        return RuntimeError(f"it {what} at: {self.format(self.pack(state))}")

    cdef void play(self, const State* state, Move move, State* child) noexcept with gil:
        cdef History* history = <History*>child
        memcpy(child, state, self.state_size)
        if history.length == self.longest:
            return
        history.actions[history.length] = move & ((1 << self.action_bits) - 1)
        history.length += 1
        try:
            if self.error is None:
                self.settle(history)
        except BaseException as error:
            self.error = error
        if self.error is not None:
            child.winner = DRAW

    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil:
        cdef const History* history = <const History*>state
        cdef int margin = -history.margin if seat else history.margin
        if margin:
            return margin + WIN if margin > 0 else margin - WIN
        return 0 if seat == history.mover else PLAY_ON

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const History* history = <const History*>state
        cdef uint64_t total = mix(history.length << 8 | history.mover)
        cdef int ply
        if self.transposes:
            return mix(total ^ self.hash_of_print(state))
        for ply in range(history.length):
            total = mix(total ^ history.actions[ply])
        return total

    cdef uint64_t hash_of_print(self, const State* state) noexcept with gil:
        cdef uint64_t total = 0
        cdef unsigned char byte
        try:
            if self.error is None:
                for byte in <bytes>str(self.state_of(state)).encode():
                    total = mix(total ^ byte)
        except BaseException as error:
            self.error = error
        return total

    cdef double play_out(self, const State* state, Playout* playout) noexcept with gil:
        try:
            return 0 if self.error is not None else self.outcome(state, playout)
        except BaseException as error:
            self.error = error
            return 0

    cdef double outcome(self, const State* state, Playout* playout) except? -2:
        """One state is changed in place, which saves a copy for each move."""
        cdef int moves_left = min(playout.limit, self.longest - (<const History*>state).length)
        cdef list actions
        own = self.state_of(state).clone()
        list_actions, apply_action = own.legal_actions, own.apply_action
        actions = list_actions()
        while actions:
            if moves_left == 0:
                return 0
            if self.has_chance and own.is_chance_node():
                sums = list(accumulate(self.weights_in(own)))
                apply_action(actions[bisect(sums, choose(playout, sums[len(sums) - 1]))])
            else:
                apply_action(actions[choose(playout, len(actions))])
            actions = list_actions()
            moves_left -= 1
        return own.player_return(playout.seat) / self.highest_return

    def moves_left(self, bytes state):
        return self.longest - (<const History*>self.view(state)).length

    def start(self):
        cdef bytearray state = bytearray(self.state_size)
        self.settle(<History*><char*>state)
        return bytes(state)

    def parse(self, str text):
        state = self.start()
        words = [] if text.strip() == "start" else self.split_moves(text)
        if not words and text.strip() != "start":
            raise ValueError("expected `start`, or the numbers of the actions played")
        for number, word in enumerate(words, start=1):
            legal = {self.move_text(move): move for move in self.legal_moves(state)}
            if word not in legal:
                raise ValueError(f"move {number}, {word!r}, is not the number of a legal action")
            state = self.after(state, legal[word])
        return state

    def format(self, bytes state):
        cdef const History* history = <const History*>self.view(state)
        return " ".join([str(history.actions[ply]) for ply in range(history.length)]) or "start"

    def move_text(self, Move move):
        return str(move & ((1 << self.action_bits) - 1))

    def split_moves(self, str text):
        """A comma in brackets is part of a name, such as x(1,1)."""
        return re.findall(r"(?:\([^()\s]*\)|[^\s,])+", text)

    def spellings(self, bytes state, Move move):
        name = self.state_of(self.view(state)).action_to_string(int(self.move_text(move)))
        return [name, "".join(name.split())]

    def observation(self, bytes state):
        return self.state_of(self.view(state)).observation_tensor(0)

    def printed_lines(self, bytes state):
        """OpenSpiel's own lines, without their colours."""
        printed = re.sub("\x1b\\[[0-9;]*m", "", str(self.state_of(self.view(state))))
        return [line.rstrip() for line in printed.strip("\n").splitlines()]
