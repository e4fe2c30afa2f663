"""The one way from a subject to something that searches."""

from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from moveorder.errors import SpecError, import_extra
from moveorder.games.position import Move, Position, Rules
from moveorder.games.traits import games_where, traits_of
from moveorder.members import registry
from moveorder.members.plugins.failures import PluginGuard
from moveorder.members.plugins.registering import as_spec, member_of
from moveorder.search import plugin_bases
from moveorder.search.fitting import evaluation_for, refuse_best_reply
from moveorder.search.result import Diagnostics, Iteration, SearchResult
from moveorder.search.selective import build_selector
from moveorder.search.solving import prepare_solving
from moveorder.search.subject import Limits, Subject, algorithm_of, preset_hint
from moveorder_engines import load
from moveorder_engines.evaluation import Evaluation
from moveorder_engines.ordering import Ordering
from moveorder_engines.search.base import Search

if TYPE_CHECKING:
    from moveorder.search.uci.searcher import EngineSearcher


class AnySearcher(Protocol):
    """All that measuring a subject needs. Its tables last from one search to the next."""

    def search(self, position: Position, limits: Limits) -> SearchResult: ...

    def value_of(self, position: Position, move: Move, limits: Limits) -> int | None:
        """The value that `search` would find if the position had no other move."""

    def reset(self) -> None:
        """Empty the tables."""

    def warm_up(self) -> None:
        """Do now what the first search should not be timed for."""

    def stop(self) -> None:
        """From another thread: end the search in progress, or else the next one."""

    def learned(self) -> dict[str, list[tuple[Move, int]]]:
        """The ordering's tables by title, each a list of (move, score) with the best first."""


class BuiltInSearcher:
    """A subject searched by the core. Agents and trees, which need more, use `core` itself."""

    @PluginGuard()
    def __init__(
        self,
        subject: Subject,
        rules: Rules,
        *,
        diagnostics: bool = False,
        evaluation: Evaluation | None = None,
        around_ordering: Callable[[Ordering], Ordering] = lambda ordering: ordering,
    ) -> None:
        """An attached `evaluation` takes the place of the subject's."""
        if subject.engine:
            raise SpecError("this looks inside a search, which an engine does not let it do")
        refuse_best_reply(subject.algorithm, rules)
        try:
            ordering = around_ordering(build_ordering(subject.ordering, rules))
        except SpecError as error:
            if hint := preset_hint(subject, "ordering"):
                raise SpecError(f"{error}{hint}") from None
            raise
        evaluation = evaluation or build_evaluation(subject.evaluation, rules)
        algorithm = algorithm_of(subject).build()
        if getattr(algorithm, "quiescence", False) and not rules.engine.has_forcing_moves:
            raise SpecError(
                f"algorithm {subject.algorithm}: {rules.name} has no quiescence search"
                + preset_hint(subject, "algorithm")
            )
        self._rules = rules
        self.core: Search = algorithm.engine()
        prepare_solving(self.core, subject, rules)
        self.core.selector = build_selector(subject, rules, evaluation)
        self.core.draws_repeats = algorithm.repetition
        self.core.attach(rules.engine, evaluation, ordering, diagnostics)
        self._root = load("search.root").Root(self.core)

    @PluginGuard()
    def search(self, position: Position, limits: Limits) -> SearchResult:
        core = self.core
        self._root.begin()
        status, seconds = core.run(position.state, *limits)
        value, code = core.outcome()
        counts = core.diagnosis()
        return SearchResult(
            value=value,
            move=None if code is None else Move(self._rules, code),
            nodes=core.nodes,
            leaves=core.leaves,
            probes=core.probes,
            seconds=seconds,
            depth=None if value is None else core.completed_depth,
            researches=core.researches,
            status=status,
            quiescence_nodes=core.quiescence_nodes,
            diagnostics=None if counts is None else Diagnostics(*map(tuple, counts)),
            iterations=tuple(
                Iteration(depth, work, value, self._text_of(best))
                for depth, work, value, best in self._root.iterations()
            ),
        )

    def _text_of(self, code: int | None) -> str | None:
        try:
            return None if code is None else str(Move(self._rules, code))
        except NotImplementedError:  # a compiled game can be searched without a notation
            return None

    @PluginGuard()
    def value_of(self, position: Position, move: Move, limits: Limits) -> int | None:
        self._root.begin(position.move(move).code)
        self.core.run(position.state, *limits)
        value: int | None = self.core.outcome()[0]
        return value

    @PluginGuard()
    def reset(self) -> None:
        self.core.start_trial()

    def warm_up(self) -> None:
        self.core.warm_up()

    def stop(self) -> None:
        self.core.stop()

    def learned(self) -> dict[str, list[tuple[Move, int]]]:
        return {
            title: [(Move(self._rules, code), score) for code, score in entries]
            for title, entries in self.core.ordering.learned().items()
        }


def build_searcher(subject: Subject, rules: Rules, *, diagnostics: bool = False) -> AnySearcher:
    if subject.engine:
        return build_engine(subject, rules)
    return BuiltInSearcher(subject, rules, diagnostics=diagnostics)


def build_engine(subject: Subject, rules: Rules) -> "EngineSearcher":
    if not traits_of(rules).speaks_uci:
        known = " and ".join(games_where(lambda traits: traits.speaks_uci))
        raise SpecError(f"engine: UCI is for {known}, not {rules.name}")
    import_extra("chess.engine", "chess", "An engine")
    from moveorder.search.uci.searcher import EngineSearcher

    return EngineSearcher(subject, rules)


def build_evaluation(given: Any, rules: Rules) -> Evaluation:
    """From a spec or a plug-in, attached to the game."""
    choice = registry.resolve("evaluation", as_spec("evaluation", evaluation_for(given, rules)))
    choice.member.check_game(rules)
    built = choice.build()
    engine: Evaluation = built
    if isinstance(built, plugin_bases.Evaluation):
        engine = load("adapters.evaluation").PythonEvaluation(built, partial(Position, rules))
    try:
        engine.attach(rules.engine)
    except ValueError as error:
        raise SpecError(f"evaluation {choice}: {error}") from None
    return engine


class ForGame(NamedTuple):
    """From the builder of an ordering that depends on the game."""

    build: Callable[[Rules], Ordering]


def build_ordering(given: Any, rules: Rules) -> Ordering:
    if isinstance(given, plugin_bases.Ordering):  # the object itself, so its owner can look inside
        member_of(given, getattr(given, "name", None) or type(given).__name__).check_game(rules)
        return _adapted(lambda: given, rules)
    parts = []
    for choice in registry.resolve_stack("ordering", as_spec("ordering", given)):
        choice.member.check_game(rules)
        parts.append(_adapted(choice.build, rules))
    return reduce(lambda first, second: load("orderings.stack").Stack(first, second), parts)


@registry.built_in("ordering", "solving", revision=1, yields=True)
def solving() -> Any:
    """The game's own ordering for a search to the end, if it has one, or else killer+history."""
    return ForGame(lambda rules: build_ordering(traits_of(rules).solving_order, rules))


def _adapted(create: Callable[[], Any], rules: Rules) -> Ordering:
    built = create()
    if isinstance(built, ForGame):
        return built.build(rules)
    engine: Ordering = built
    if isinstance(built, plugin_bases.Ordering):
        updates = type(built).update is not plugin_bases.Ordering.update
        engine = load("adapters.ordering").PythonOrdering(
            create,
            partial(Move, rules),
            partial(Position, rules),
            rules.reader(),
            updates,
            built.is_pure_at_last_ply is True,
            _array_maker(built),
        )
    return engine


def _array_maker(ordering: plugin_bases.Ordering) -> Callable[..., Any] | None:
    """None unless it scores whole lists. Beside a `score`, a `score_all` is its own affair."""
    base = plugin_bases.Ordering
    has_score = getattr(ordering.score, "__func__", None) is not base.score
    if has_score or type(ordering).score_all is base.score_all:
        return None
    import numpy as np  # slow to import, and no other search needs it

    return np.empty
