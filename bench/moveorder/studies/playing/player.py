"""An agent at the board: it asks its knowledge and its searcher, and chooses moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time
from typing import NamedTuple

from moveorder.errors import InputError, SpecError
from moveorder.games.position import Move, Position, Rules
from moveorder.games.traits import games_where, traits_of
from moveorder.knowledge.memory import PositionMemory
from moveorder.members import registry
from moveorder.members.plugins.failures import PluginGuard
from moveorder.search.building import Answer, BuiltInSearcher, SoFar, build_engine
from moveorder.search.clocks import Clock
from moveorder.search.fitting import fitted
from moveorder.search.idle import refuse_idle
from moveorder.search.subject import Limits, Subject, algorithm_of, changed, limits_of, specs_of
from moveorder.studies.playing.advisers import Advisers
from moveorder.studies.playing.agent import Agent
from moveorder_engines import load
from moveorder_engines.core import WIN_VALUE, work_on_thread
from moveorder_engines.dice import Dice
from moveorder_engines.evaluation import Evaluation
from moveorder_engines.ordering import Ordering


class Decision(NamedTuple):
    move: Move
    # "forced", "endgame", "library", "book", "memory", "jump", "random", "search" or "engine"
    source: str
    value: int | None  # for the seat that moves, if it searched
    depth: int | None
    nodes: int  # all its work


@dataclass(slots=True)
class Effort:
    """What a player has used since its game started."""

    moves: int = 0  # of a played game, for which it had a choice
    searches: int = 0
    nodes: int = 0  # all its work, in searches and outside them
    depths: int = 0  # the sum of those reached
    seconds: float = 0.0
    lookups: int = 0  # moves for which it asked its knowledge
    hits: int = 0  # and those that the knowledge gave
    leaf_hits: int = 0  # leaves valued from its memory


class Player:
    """Use it on one thread at a time; `stop` and `status` are for any other."""

    def __init__(self, agent: Agent, rules: Rules, evaluation: Evaluation | None = None) -> None:
        """A learner may pass an attached `evaluation` of the core, to replace the agent's."""
        self.agent, self.rules = agent, rules
        self.effort = Effort()
        self.source = ""  # of the move being chosen, or else of the last one
        self.clocks: Sequence[Clock] = ()  # each seat's, if it plays on one; a referee keeps them
        self._dice = Dice()
        self._stopped = False
        self._root = b""  # of the search in progress, or else of the last one
        self._found = Answer(None, None, None, 0, 0)  # by the last search that ended
        self._pupil: PositionMemory | None = None
        self._is_jump = traits_of(rules).is_jump
        if agent.jumps == "evaluation" and not self._is_jump:
            jumping = games_where(lambda traits: traits.is_jump)
            raise SpecError(f"jumps=evaluation is for {jumping[0]}, not {rules.name}")
        if agent.clock and rules.players != 2:
            raise SpecError(
                f"clock: a loss on time needs two seats, and {rules} has {rules.players}"
            )
        self._subject = _as_played(agent, rules)
        self._advisers = Advisers(self._subject, rules)
        self._limits = Limits(1, 0, 0) if agent.random else limits_of(self._subject)
        self._depth = self._limits.depth  # within a budget, what its last search reached
        self._own = BuiltInSearcher(  # for an engine, it only values moves at sight
            Subject() if agent.engine or agent.random else self._subject,
            rules,
            plays=True,
            evaluation=evaluation,
            around_evaluation=self._advisers.improve,
            around_ordering=self._breaking_ties,
        )
        refuse_idle(self._subject, rules)
        self._engine = build_engine(agent, rules) if agent.engine else None
        if self._limits.seconds:
            self._own.warm_up()

    def _breaking_ties(self, ordering: Ordering) -> Ordering:
        if self.agent.ties == "random":
            ordering = load("orderings.shuffled_root").ShuffledRoot(ordering, self._dice)
        return ordering

    def remember_in(self, memory: PositionMemory) -> None:
        """From now on, add each search to a memory, unless its value is this game's own."""
        if self.agent.engine:
            raise SpecError("a memory holds the values of our own searches, not an engine's")
        if algorithm_of(self._subject).value("repetition"):
            raise SpecError("repetition gives values for one game only, which no memory keeps")
        memory.adopt_values(self._advisers.valued_by(memory))
        self._pupil = memory

    def start_game(self, *seed: int) -> None:
        """Empty the tables, so that a game depends on nothing but its opening and `seed`."""
        self._dice.seed(*seed)
        (self._engine or self._own).reset()
        self.effort, self._depth = Effort(), self._limits.depth
        self._stopped = False
        self._own.core.cancel_stop()

    @PluginGuard()
    def choose(self, position: Position, earlier: Sequence[Position] = ()) -> Decision:
        """`earlier` holds the game's positions before this one."""
        if position.game != self.rules:
            raise InputError(f"this player plays {self.rules}, not {position.game}")
        legal = self.rules.engine.legal_moves(position.state)
        if not legal:
            raise InputError("the game is over")
        if position.outcomes():
            raise InputError("this is a roll, which no player chooses: play one of its outcomes")
        work = self.effort.nodes
        code = self.choose_code(position.state, [each.state for each in earlier], legal)
        depth = self._found.depth if self.value is not None else None
        return Decision(
            Move(self.rules, code), self.source, self.value, depth, self.effort.nodes - work
        )

    def choose_code(self, state: bytes, earlier: Sequence[bytes], legal: list[int]) -> int:
        """As `choose`, in the core's terms, for loops that play many games."""
        if len(legal) == 1:
            self.source = "forced"
            return legal[0]
        if self._advisers.at_root and (advised := self._consult(state)):
            return self._one_of(advised)
        if self.agent.random:
            self.source = "random"
            return self._dice.pick(legal)
        if self.agent.jumps == "evaluation" and (jumps := list(filter(self._is_jump, legal))):
            self.source = "jump"
            return self._best_at_sight(state, jumps)
        self._found = found = self._search(state, earlier)
        self._count(state, found)
        # It has no move if it was stopped before any depth was finished.
        return self._best_at_sight(state, legal) if found.code is None else found.code

    @property
    def value(self) -> int | None:
        """Of its last move, if it searched for that."""
        return self._found.value if self.source in ("search", "engine") else None

    def _spend(self, work: int, seconds: float) -> None:
        self.effort.nodes += work
        self.effort.seconds += seconds
        if leaves := self._advisers.at_leaves:
            self.effort.leaf_hits += leaves.hits
            leaves.hits = 0

    def _consult(self, state: bytes) -> list[int] | None:
        work, started, asked, advised = work_on_thread(), thread_time(), False, None
        for knowledge in self._advisers.at_root:
            advised = knowledge.advice(state, self._depth)
            asked |= advised is not None
            if advised:
                self.source = knowledge.kind
                break
        self.effort.lookups += asked
        self.effort.hits += bool(advised)
        self._spend(work_on_thread() - work, thread_time() - started)
        return advised

    def _search(self, state: bytes, earlier: Sequence[bytes]) -> Answer:
        limits = self._limits
        if self._engine:
            self.source = "engine"
            *line, position = (Position(self.rules, each) for each in (*earlier, state))
            limits = limits._replace(seconds=0) if self.clocks else limits
            found = self._engine.search(position, limits, line, self.clocks)
            code = None if found.move is None else found.move.code
            return Answer(code, found.value, found.depth, found.work, found.seconds)
        self._own.core.forget_outcome()
        if self._stopped:
            self._own.stop()
        self._root, self.source = state, "search"
        if self.clocks:
            limits = limits._replace(seconds=self.clocks[self.rules.engine.turn(state)].allotment)
        return self._own.answer(state, limits, earlier)

    def _count(self, state: bytes, found: Answer) -> None:
        self.effort.searches += 1
        self._spend(found.work, found.seconds)
        if found.code is not None and found.depth:
            self._depth = found.depth
            self.effort.depths += self._depth_within_game(state, found.depth, found.value)
            if self._pupil and found.value is not None and not self._own.core.met_rule:
                self._pupil.remember(state, found.code, found.value, found.depth)

    def _depth_within_game(self, state: bytes, depth: int, value: int | None) -> int:
        """A budget lets a search deepen on past the end of the game, which shows nothing more."""
        if self.agent.depth is not None or self.agent.engine:
            return depth
        left, to_win = self.rules.engine.moves_left(state), WIN_VALUE - abs(value or 0)
        return min(depth, depth if left is None else left, to_win if to_win > 0 else depth)

    def _best_at_sight(self, state: bytes, moves: list[int]) -> int:
        game, value_of = self.rules.engine, self._own.core.evaluation.value
        work, started = work_on_thread(), thread_time()
        with self._own.isolation:
            values = [value_of(game.after(state, code), game.turn(state)) for code in moves]
        # A position that is both made and valued is one probe.
        self._spend(work_on_thread() - work - len(moves), thread_time() - started)
        highest = max(values)
        return self._one_of([moves[at] for at, value in enumerate(values) if value == highest])

    def _one_of(self, equals: list[int]) -> int:
        return self._dice.pick(equals) if self.agent.ties == "random" else equals[0]

    def stop(self) -> None:
        """Make our own search answer at once with the best that it has, until the next game."""
        self._stopped = True
        self._own.stop()

    def status(self) -> SoFar:
        """Of our own search for the move. Depth, value and line grow only if it deepens."""
        return (
            self._own.so_far(Position(self.rules, self._root))
            if self.source == "search"
            else SoFar(None, 0, None, ())
        )


def _as_played(agent: Agent, rules: Rules) -> Agent:
    """With specs in place of plug-in objects, which players must not share."""
    if agent.clock:  # it is built as if each move were its first
        unclocked = {"clock": None, "time_margin": Agent.time_margin}
        agent = changed(agent, {**unclocked, "time_limit": Clock(agent.clock).allotment})
    if agent.engine or agent.random:
        return agent
    subject = fitted(agent, rules)
    subject = changed(subject, dict(specs_of(subject)))
    if agent.node_limit or agent.time_limit:  # so that it always has a move
        deepening = registry.resolve("algorithm", subject.algorithm, deepening=True)
        subject = changed(subject, {"algorithm": str(deepening)})
    return subject
