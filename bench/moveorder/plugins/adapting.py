"""From a plug-in to a member of the registry, and from any member to its engine."""

import inspect
import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial, reduce
from typing import Any

from moveorder import registry, spec
from moveorder.errors import SpecError, quote
from moveorder.plugins import bases
from moveorder.plugins.revision import class_revision, state_digest
from moveorder.position import Move, Position, Rules
from moveorder_engines import evaluation, game, load, ordering

_BASES: dict[registry.Kind, tuple[type, ...]] = {
    "game": (bases.Game, game.Game),
    "evaluation": (bases.Evaluation, evaluation.Evaluation),
    "ordering": (bases.Ordering, ordering.Ordering),
}


def kind_of(plugin_class: type) -> registry.Kind | None:
    return next((kind for kind, roots in _BASES.items() if issubclass(plugin_class, roots)), None)


def name_of(plugin_class: type) -> str:
    unnamed = re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", plugin_class.__name__).lower()
    if registry.is_built_in(kind_of(plugin_class) or "ordering", unnamed):
        unnamed = f"my-{unnamed}"
    name = vars(plugin_class).get("name", unnamed)
    if not isinstance(name, str) or not re.fullmatch(spec.NAME, name):
        raise SpecError(
            f"the name of {plugin_class.__name__} must be letters, digits and hyphens, "
            f"not {quote(name)}"
        )
    return name


def register(plugin: Any, name: str | None = None) -> registry.Member:
    """Register a class, or an object of which each use gets a copy."""
    is_class = isinstance(plugin, type)
    plugin_class = plugin if is_class else type(plugin)
    kind = kind_of(plugin_class)
    assert kind is not None
    member = registry.Member(
        kind,
        name or name_of(plugin_class) + ("" if is_class else f"-{state_digest(plugin)}"),
        plugin if is_class else lambda: deepcopy(plugin),
        partial(class_revision, plugin_class),
        registry.summary_of(plugin_class),
        plugin=plugin,
    )
    registry.add_plugin(member)
    return member


def as_spec(kind: registry.Kind, given: Any) -> str:
    """The spec for whatever a user passed: a spec, a plug-in class or a plug-in object."""
    if isinstance(given, str):
        return given
    if kind_of(given if isinstance(given, type) else type(given)) != kind:
        raise SpecError(f"the {kind} must be a spec or a plug-in, not {quote(given)}")
    known = registry.known_plugin(kind, given)
    return (known or register(given)).name


def label_of(given: Any) -> str:
    """What to call a spec or a plug-in in a table."""
    if isinstance(given, str | type):
        return given if isinstance(given, str) else name_of(given)
    arguments, keywords = getattr(given, "_given", ((), {}))
    bound = inspect.signature(type(given).__init__).bind_partial(given, *arguments, **keywords)
    shown = {key: value for key, value in bound.arguments.items() if isinstance(value, spec.Value)}
    return str(spec.Call(name_of(type(given)), shown))


def build_game(choice: registry.Choice) -> game.Game:
    built = choice.build()
    engine: game.Game = built
    if isinstance(built, bases.Game):
        engine = load("adapters.game").PythonGame(built)
    return engine


def build_evaluation(choice: registry.Choice, rules: Rules) -> evaluation.Evaluation:
    _check_game(choice, rules)
    built = choice.build()
    engine: evaluation.Evaluation = built
    if isinstance(built, bases.Evaluation):
        engine = load("adapters.evaluation").PythonEvaluation(built, partial(Position, rules))
    try:
        engine.attach(rules._engine)
    except ValueError as error:
        raise SpecError(f"evaluation {choice}: {error}") from None
    return engine


def build_ordering(choices: Sequence[registry.Choice], rules: Rules) -> ordering.Ordering:
    parts = []
    for choice in choices:
        _check_game(choice, rules)
        built = choice.build()
        parts.append(adapt_ordering(built, choice.build, rules))
    stack: ordering.Ordering = reduce(lambda a, b: load("orderings.stack").Stack(a, b), parts)
    return stack


def adapt_ordering(built: Any, create: Callable[[], Any], rules: Rules) -> Any:
    if not isinstance(built, bases.Ordering):
        return built
    updates = type(built).update is not bases.Ordering.update
    return load("adapters.ordering").PythonOrdering(
        create, partial(Move, rules), partial(Position, rules), updates
    )


def _check_game(choice: registry.Choice, rules: Rules) -> None:
    member = choice.member
    if member.games and rules.name not in member.games:
        games = " and ".join(member.games)
        raise SpecError(f"the {member.kind} {member.name} is for {games}, not {rules.name}")
