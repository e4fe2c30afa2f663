"""Variants: the ways in which a case's trials are searched."""

from collections.abc import Iterator
from dataclasses import dataclass

from moveorder import registry, spec
from moveorder.errors import InputError, quote
from moveorder.experiment.keys import VariantKeys
from moveorder.experiment.searches import SearchTask
from moveorder.experiment.sweeps import SPEC_KEYS, Keys, expand, shown
from moveorder.position import Rules
from moveorder_engines.core import DEEPEST

_NAMED_BY = ("ordering", "algorithm", "evaluation")


@dataclass(frozen=True)
class Variant:
    label: str
    family: str  # `select` keeps the best of each
    parameters: dict[str, spec.Value]  # what it took from a sweep
    task: SearchTask
    repeats: int
    tree: str | None  # variants with one tree, evaluation and depth must find one value


def make_variants(
    table: Keys, defaults: Keys, game: Rules, *, diagnostics: bool, leaders: bool
) -> Iterator[Variant]:
    for single, swept in expand(table):
        keys = VariantKeys.model_validate({**defaults, **single})
        ordering = "+".join(filter(None, [keys.ordering, keys.tie_break]))
        algorithm = registry.resolve("algorithm", keys.algorithm)
        search = algorithm.build()
        if keys.depth is None and not (search.deepening and (keys.node_limit or keys.time_limit)):
            raise InputError("give a depth, or else a limit and an algorithm with deepening=true")
        depth = None if keys.depth is None else keys.depth + keys.extra_depth
        if depth is not None and not 1 <= depth <= DEEPEST:
            raise InputError(f"depth + extra_depth must be from 1 to {DEEPEST}, not {depth}")
        task = SearchTask(
            game=str(game),
            ordering="+".join(map(str, registry.resolve_stack("ordering", ordering))),
            algorithm=str(algorithm),
            evaluation=str(registry.resolve("evaluation", keys.evaluation)),
            depth=depth,
            node_limit=keys.node_limit,
            time_limit=keys.time_limit,
            reset=keys.reset,
            diagnostics=diagnostics,
            leaders=leaders,
        )
        label = _label(single, swept)
        family = keys.family or (_family(table) if swept else label)
        yield Variant(label, family, swept, task, keys.repeats, search.tree(game.players))


def refuse_repeated_labels(labels: list[str], things: str) -> None:
    seen = set()
    for label in labels:
        if label in seen:
            raise InputError(f"two {things} are called {quote(label)}: give each its own label")
        seen.add(label)


def warnings_about(task: SearchTask) -> Iterator[str]:
    """Orderings that can do nothing under this algorithm, or whose tables outlast a trial."""
    search = registry.resolve("algorithm", task.algorithm).build()
    members = [choice.member for choice in registry.resolve_stack("ordering", task.ordering)]
    names = {member.name for member in members}
    for plugin in (member.plugin for member in members if member.plugin is not None):
        owner = plugin if isinstance(plugin, type) else type(plugin)
        for name, value in vars(owner).items():
            if isinstance(value, dict | list | set) and not value and not name.startswith("__"):
                yield (
                    f"all trials on a worker share {owner.__name__}.{name}, so the counts may "
                    f"depend on --jobs: set self.{name} in __init__."
                )
    if "tt" in names and not getattr(search, "has_table", False):
        yield f"tt does nothing under {task.algorithm}, which has no table: add table=true."
    if "refutation" in names and not search.deepening:
        yield f"refutation does nothing under {task.algorithm}: add deepening=true."


def _label(single: Keys, swept: dict[str, spec.Value]) -> str:
    if "label" in single:
        return ", ".join([single["label"], *(f"{key}={shown(swept[key])}" for key in swept)])
    parts = [shown(single[key]) for key in _NAMED_BY if key in single]
    others = [key for key in single if key not in (*_NAMED_BY, "family", "repeats")]
    return " / ".join([*parts, *(f"{key}={shown(single[key])}" for key in others)]) or "none"


def _family(table: Keys) -> str:
    if "label" in table:
        return str(table["label"])
    names = [
        "+".join(call.name for call in spec.parse(given))
        for key, given in table.items()
        if key in SPEC_KEYS and isinstance(given, str)
    ]
    return " / ".join(names) or "sweep"
