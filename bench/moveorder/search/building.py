"""The one way from a subject to something that searches."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from moveorder.errors import SpecError, import_extra
from moveorder.games.position import Move, Position, Rules
from moveorder.games.traits import games_where, traits_of
from moveorder.members import registry
from moveorder.members.plugins.failures import PluginGuard
from moveorder.search.fitting import refuse_misfits, with_usual_search
from moveorder.search.idle import refuse_idle_anywhere
from moveorder.search.parts import build_evaluation, build_ordering, build_selector, isolation_of
from moveorder.search.result import Diagnostics, Iteration, SearchResult
from moveorder.search.subject import END, Limits, Subject, algorithm_of, flag, preset_hint, specs_of
from moveorder_engines import load
from moveorder_engines.evaluation import Evaluation
from moveorder_engines.ordering import Ordering
from moveorder_engines.search.base import Search

if TYPE_CHECKING:
    from moveorder.search.uci.searcher import EngineSearcher

# Both have what measuring a subject needs. Their tables last from one search to the next.
AnySearcher: TypeAlias = "BuiltInSearcher | EngineSearcher"


class Answer(NamedTuple):
    """All that a player needs of a search. A whole `SearchResult` costs more than a shallow one."""

    code: int | None
    value: int | None
    depth: int | None
    work: int
    seconds: float


class SoFar(NamedTuple):
    depth: int | None  # of the last whole iteration
    work: int
    value: int | None
    line: tuple[Move, ...]


class BuiltInSearcher:
    """A subject searched by the core. Trees and the solver, which look inside, use `core`."""

    @PluginGuard()
    def __init__(
        self,
        subject: Subject,
        rules: Rules,
        *,
        diagnostics: bool = False,
        shortcuts: bool = True,
        plays: bool = False,
        evaluation: Evaluation | None = None,
        around_evaluation: Callable[[Evaluation], Evaluation] = lambda evaluation: evaluation,
        around_ordering: Callable[[Ordering], Ordering] = lambda ordering: ordering,
    ) -> None:
        """One that `plays` is asked by `answer`. An attached `evaluation` replaces its own."""
        if subject.engine:
            raise SpecError("this looks inside a search, which an engine does not let it do")
        subject = with_usual_search(subject, rules)
        refuse_misfits(subject, rules, plays)
        if subject.depth is not None or subject.node_limit or subject.time_limit:
            refuse_idle_anywhere(subject)  # or else its searches will say if it deepens or solves
        self._subject, self._rules = subject, rules
        algorithm = algorithm_of(subject).build()
        self.core: Search = algorithm.engine()
        self.core.takes_shortcuts = shortcuts
        if subject.depth == END:
            algorithm.search_to_end(self.core)
        self.isolation = isolation_of(subject)
        with self.isolation:
            ordering = around_ordering(_ordering_of(subject, rules))
            self._evaluation = evaluation or build_evaluation(subject.evaluation, rules)
            evaluation = around_evaluation(self._evaluation)
            self.core.selector = build_selector(subject, rules, evaluation)
            self.core.attach(rules.engine, evaluation, ordering, flag("diagnostics", diagnostics))
        self._root = load("search.root").Root(self.core)

    def search(self, position: Position, limits: Limits) -> SearchResult:
        with PluginGuard(), self.isolation:
            return SearchResult(**self._run(position, limits))

    def answer(self, state: bytes, limits: Limits, earlier: Sequence[bytes]) -> Answer:
        """It sees the rules that end a played game, whose states so far are `earlier`."""
        left = max(1, self._rules.plies_left(earlier))
        self._root.begin()
        with PluginGuard(), self.isolation:
            _, seconds = self.core.run(state, *limits, earlier, left)
        return Answer(*self._outcome(), self.core.work, seconds)

    def _outcome(self) -> tuple[int | None, int | None, int | None]:
        """The move, the value and the depth of the last whole iteration."""
        value, code = self.core.outcome()
        return code, value, None if value is None else self.core.completed_depth

    def _run(self, position: Position, limits: Limits) -> dict[str, Any]:
        """The fields of a `SearchResult`."""
        core = self.core
        self._root.begin()
        status, seconds = core.run(position.state, *limits)
        (code, value, depth), counts = self._outcome(), core.diagnosis()
        return {
            "value": value,
            "move": None if code is None else Move(self._rules, code),
            "nodes": core.nodes,
            "leaves": core.leaves,
            "probes": core.probes,
            "seconds": seconds,
            "depth": depth,
            "researches": core.researches,
            "status": status,
            "quiescence_nodes": core.quiescence_nodes,
            "diagnostics": None if counts is None else Diagnostics(*counts),
            "iterations": self._iterations(),
            "glances": core.glances,
            "shortcuts": core.shortcuts,
        }

    @cached_property
    def is_self_contained(self) -> bool:
        """A plug-in or a file may change between two searches."""
        stacks = (registry.resolve_stack(kind, text) for kind, text in specs_of(self._subject))
        choices = chain([self._rules.choice], *stacks)
        return not any(choice.member.plugin is not None or choice.files() for choice in choices)

    def so_far(self, position: Position) -> SoFar:
        """Of the last search, which was of this position. Another thread may ask while it runs."""
        _, value, depth = self._outcome()
        line = load("search.line").best_line(self.core, position.state)
        return SoFar(depth, self.core.work, value, tuple(Move(self._rules, code) for code in line))

    def _iterations(self) -> tuple[Iteration, ...]:
        return tuple(
            Iteration(depth, work, value, self._text_of(best))
            for depth, work, value, best in self._root.iterations()
        )

    def _text_of(self, code: int | None) -> str | None:
        try:
            return None if code is None else str(Move(self._rules, code))
        except NotImplementedError:  # a compiled game can be searched without a notation
            return None

    def value_of(self, position: Position, move: Move, limits: Limits) -> int | None:
        """The value that `search` would find if the position had no other move."""
        with PluginGuard(), self.isolation:
            self._root.begin(position.move(move).code)
            self.core.run(position.state, *limits)
        return self._outcome()[1]

    def reset(self) -> None:
        """Empty the tables."""
        self.isolation.start_trial()
        with PluginGuard(), self.isolation:
            if hasattr(self._evaluation, "renew"):  # one in Python gets a new object for each trial
                self._evaluation.renew()
            self.core.start_trial()

    def warm_up(self) -> None:
        """Do now what the first search should not be timed for."""
        self.core.warm_up()

    def stop(self) -> None:
        """From another thread: end the search in progress, or else the next one."""
        self.core.stop()

    def learned(self) -> dict[str, list[tuple[Move, int]]]:
        return {
            title: [(Move(self._rules, code), score) for code, score in entries]
            for title, entries in self.core.ordering.learned().items()
        }


def _ordering_of(subject: Subject, rules: Rules) -> Any:
    try:
        return build_ordering(subject.ordering, rules)
    except SpecError as error:
        if hint := preset_hint(subject, "ordering"):
            raise SpecError(f"{error}{hint}") from None
        raise


def build_searcher(subject: Subject, rules: Rules, **switches: Any) -> AnySearcher:
    if subject.engine:
        return build_engine(subject, rules)
    return BuiltInSearcher(subject, rules, **switches)


def build_engine(subject: Subject, rules: Rules) -> "EngineSearcher":
    if not traits_of(rules).speaks_uci:
        known = " and ".join(games_where(lambda traits: traits.speaks_uci))
        raise SpecError(f"engine: UCI is for {known}, not {rules.name}")
    import_extra("chess.engine", "chess", "An engine")
    from moveorder.search.uci.searcher import EngineSearcher

    return EngineSearcher(subject, rules)
