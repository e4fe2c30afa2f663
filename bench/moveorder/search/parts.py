"""From the specs and plug-ins in a subject to the core's members."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from moveorder.errors import PluginError, SpecError, told_as
from moveorder.games.position import Move, Position, Rules
from moveorder.games.traits import TRAITS, Traits, traits_of
from moveorder.members import registry
from moveorder.members.plugins.isolation import Isolation
from moveorder.members.plugins.registering import as_spec, class_of, kind_of, member_of
from moveorder.members.sums import FromParts
from moveorder.search import plugin_bases
from moveorder.search.fitting import evaluation_for
from moveorder.search.subject import Subject, selectivities_of
from moveorder_engines import load
from moveorder_engines.evaluation import Evaluation
from moveorder_engines.ordering import Ordering


def isolation_of(subject: Subject) -> Isolation:
    """What keeps the trials of a subject's plug-ins apart."""
    plugins: list[object] = []
    for kind in "ordering", "evaluation", "selectivity":
        if isinstance(given := getattr(subject, kind), str):
            plugins += [choice.member.plugin for choice in registry.resolve_stack(kind, given)]
        elif kind_of(class_of(given)):
            plugins.append(given)
    return Isolation(plugin for plugin in plugins if plugin is not None)


def _check_game(member: registry.Member, rules: Rules) -> None:
    if objection := member.objection(rules):
        raise SpecError(objection)


def build_evaluation(given: Any, rules: Rules) -> Evaluation:
    """From a spec or a plug-in, attached to the game."""
    choice = registry.resolve("evaluation", as_spec("evaluation", evaluation_for(given, rules)))
    _check_game(choice.member, rules)
    engine: Evaluation = choice.build()
    if isinstance(engine, plugin_bases.Evaluation):
        adapter = load("adapters.evaluation").PythonEvaluation
        engine = adapter(engine, choice.build, partial(Position, rules))
    with told_as(SpecError, f"evaluation {choice}", ValueError):
        engine.attach(rules.engine)
    return engine


class ForGame(NamedTuple):
    """From the builder of an ordering that depends on the game."""

    build: Callable[[Rules], Ordering]


def build_ordering(given: Any, rules: Rules) -> Any:
    if isinstance(given, plugin_bases.Ordering):  # the object itself, so its owner can look inside
        _check_game(member_of(given, getattr(given, "name", None) or type(given).__name__), rules)
        return _adapted(lambda: given, rules)
    choices = registry.resolve_stack("ordering", as_spec("ordering", given))
    return _stacked(choices, rules, load("orderings.stack").Stack)


def build_selector(subject: Subject, rules: Rules, evaluation: Evaluation) -> Any:
    """None at full width."""
    if not (choices := selectivities_of(subject)):
        return None
    stack = _stacked(choices, rules, load("selectivities.stacked").Stacked)
    return load("search.selective").Selective(stack, rules.engine, evaluation)


def _stacked(choices: Sequence[registry.Choice], rules: Rules, pair: Any) -> Any:
    for choice in choices:
        _check_game(choice.member, rules)
    return reduce(pair, [_adapted(choice.build, rules, str(choice)) for choice in choices])


def _revisions_stood_for(_: registry.Choice) -> str:
    stacks = sorted({traits.solving_order for traits in (Traits(), *TRAITS.values())})
    return ".".join(it.revision() for it in registry.resolve_stack("ordering", "+".join(stacks)))


@registry.built_in("ordering", "solving", revision=2, revised=_revisions_stood_for)
def solving() -> Any:
    """The game's own ordering for a search to the end, if it has one, or else killer+history."""
    return ForGame(lambda rules: build_ordering(traits_of(rules).solving_order, rules))


def _adapted(create: Callable[[], Any], rules: Rules, spec: str = "") -> Any:
    built = create()
    if isinstance(built, FromParts):
        with told_as(SpecError, f"ordering {spec}, in {rules}", SpecError):
            return built.engine(rules.engine, spec)
    if isinstance(built, ForGame):
        return built.build(rules)
    if isinstance(built, plugin_bases.Ordering):
        updates = type(built).update is not plugin_bases.Ordering.update
        is_pure = built.is_pure_at_last_ply is True
        return _in_python(create, rules, updates, is_pure, _array_maker(built))
    if isinstance(built, base := plugin_bases.Selectivity):
        lens = _in_python(plugin_bases.Ordering, rules, False, False)
        overridden = type(built).settle is not base.settle, type(built).adjust is not base.adjust
        return load("adapters.selectivity").PythonSelectivity(create, lens, *overridden)
    return built


def _in_python(create: Callable[[], Any], rules: Rules, *switches: object) -> Any:
    views = partial(Move, rules), partial(Position, rules), rules.reader()
    return load("adapters.ordering").PythonOrdering(create, *views, *switches)


def _array_maker(ordering: plugin_bases.Ordering) -> Callable[..., Any] | None:
    """None unless it scores whole lists."""
    base = plugin_bases.Ordering
    if type(ordering).score_all is base.score_all:
        return None
    if getattr(ordering.score, "__func__", None) is not base.score:
        raise PluginError(f"{type(ordering).__name__} has both score and score_all: keep one")
    import numpy as np  # slow to import, and no other search needs it

    return np.empty
