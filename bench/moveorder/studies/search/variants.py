"""Variants: the ways in which a case's trials are searched."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from moveorder.config.sweeps import SPEC_KEYS, Keys, expand, shown
from moveorder.errors import InputError, quote
from moveorder.games.position import Rules
from moveorder.members import spec
from moveorder.search.fitting import fitted
from moveorder.search.subject import (
    END,
    MEMBERS,
    Subject,
    algorithm_of,
    changed,
    keys_of,
    limits_of,
    overlay,
    selectivities_of,
    spellings_of,
)
from moveorder.studies.search.analysis.rows import TO_THE_END
from moveorder.studies.search.keys import VariantKeys
from moveorder.studies.search.tasks import SearchTask
from moveorder_engines.core import DEEPEST

_NAMED_BY = ("engine", "options", "preset", *MEMBERS)


@dataclass(frozen=True)
class Variant:
    label: str
    family: str  # `select` keeps the best of each
    parameters: dict[str, spec.Value]  # what it took from a sweep
    task: SearchTask
    repeats: int
    tree: str | None  # variants with one tree, evaluation and depth must find one value


def make_variants(table: Keys, defaults: Keys, game: Rules, **switches: bool) -> Iterator[Variant]:
    for single, swept in expand(table):
        keys = VariantKeys.model_validate(overlay(defaults, single))
        subject = _subject(keys, game)
        task = SearchTask(str(game), subject, keys.reset, **switches)
        label = _label(single, swept)
        family = keys.family or (_family(table) if swept else label)
        yield Variant(label, family, swept, task, keys.repeats, _tree(subject, game))


def make_reference(table: Keys, case: Keys, game: Rules) -> Variant:
    """It judges the others' moves. It takes the case's evaluation, and none of its other keys."""
    (own, _), *others = expand(table)
    if others:
        raise InputError("it is one subject, so it takes no lists")
    inherits = "evaluation" in case and "engine" not in own
    keys = overlay({"evaluation": case["evaluation"]} if inherits else {}, own)
    [variant] = make_variants(keys, {}, game, diagnostics=False, leaders=False)
    if algorithm_of(variant.task.subject).member.name == "maxn":
        raise InputError("maxn cannot value a single move: use best-reply or paranoid")
    return replace(variant, label=", ".join(f"{key}={shown(keys[key])}" for key in keys))


def _tree(subject: Subject, game: Rules) -> str | None:
    if subject.engine or selectivities_of(subject):
        return None
    tree: str | None = algorithm_of(subject).build().tree(game.players)
    return tree + TO_THE_END if tree and subject.depth == END else tree


def _subject(keys: VariantKeys, game: Rules) -> Subject:
    subject = Subject(**keys.model_dump(include=set(keys_of(Subject)), exclude_unset=True))
    subject = subject if subject.engine else fitted(subject, game)
    limits_of(subject)
    if isinstance(depth := subject.depth, int):
        depth += keys.extra_depth
        if not 1 <= depth <= DEEPEST:
            raise InputError(f"depth + extra_depth must be from 1 to {DEEPEST}, not {depth}")
    elif depth == END and keys.extra_depth:
        raise InputError(f'extra_depth cannot be added to depth = "{END}"')
    ordering = "+".join(filter(None, [subject.ordering, keys.tie_break]))
    subject = replace(subject, depth=depth, ordering=ordering, algorithm=str(algorithm_of(subject)))
    return changed(subject, spellings_of(subject))


def refuse_repeated_labels(labels: list[str], things: str) -> None:
    seen = set()
    for label in labels:
        if label in seen:
            raise InputError(f"two {things} are called {quote(label)}: give each its own label")
        seen.add(label)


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
