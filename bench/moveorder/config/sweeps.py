"""Tables in which a list stands for each of its values in turn."""

import math
import os
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from moveorder.config.sections import Section
from moveorder.errors import InputError
from moveorder.members import registry, spec
from moveorder.members.plugins.registering import as_spec, label_of

MAX_SWEEP = 2000

SPEC_KEYS: dict[str, registry.Kind] = {
    "game": "game",
    "ordering": "ordering",
    "tie_break": "ordering",
    "algorithm": "algorithm",
    "evaluation": "evaluation",
}
_UNSWEPT = ("orderings", "variants", "label", "family", "group")

Keys = dict[str, Any]


class Named(str):
    """The spec under which a plug-in object is registered, and what to call it."""

    label: str


def checked(section: type[Section], table: Mapping[str, Any]) -> Keys:
    """The table with plug-ins replaced by their specs, once each value has been validated."""
    keys = {}
    for key, given in table.items():
        values = [_as_text(key, value) for value in _values(key, given)]
        if not 1 <= len(values) <= MAX_SWEEP:
            raise InputError(f"{key}: a list must have 1 to {MAX_SWEEP:,} values")
        for at, value in enumerate(values):
            valid = getattr(section.read({key: value}), key)
            values[at] = value if isinstance(value, Named) else valid
        if given is not None:
            keys[key] = values if _is_swept(key, given) else values[0]
    return keys


def expand(table: Keys) -> Iterator[tuple[Keys, dict[str, spec.Value]]]:
    """Each combination, with the values that it takes from the lists, in specs too."""
    size = math.prod(sum(_size(key, v) for v in _values(key, table[key])) for key in table)
    if size > MAX_SWEEP:
        raise InputError(f"the lists make {size:,} combinations; the limit is {MAX_SWEEP:,}")
    for chosen in product(*(_options(key, given) for key, given in table.items())):
        swept: dict[str, spec.Value] = {}
        for key, (_, taken) in zip(table, chosen, strict=True):
            clashes = {name for name in taken if name != key and name in (*swept, *table)}
            swept |= {f"{key}.{name}" if name in clashes else name: taken[name] for name in taken}
        yield {key: value for key, (value, _) in zip(table, chosen, strict=True)}, swept


def shown(value: Any) -> str:
    return value.label if isinstance(value, Named) else str(value)


def _is_swept(key: str, given: Any) -> bool:
    return key not in _UNSWEPT and isinstance(given, list | tuple | range)


def _values(key: str, given: Any) -> list[Any]:
    return list(given[: MAX_SWEEP + 1]) if _is_swept(key, given) else [given]


def _as_text(key: str, value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if key not in SPEC_KEYS or isinstance(value, str | int | float | dict | list | None):
        return value
    if hasattr(value, "move_limit") and hasattr(value, "parse"):  # from moveorder.game
        return str(value)
    named = Named(as_spec(SPEC_KEYS[key], value))
    named.label = label_of(value)
    return named


def _size(key: str, value: Any) -> int:
    return spec.sweep_size(value) if key in SPEC_KEYS else 1


def _options(key: str, given: Any) -> list[tuple[Any, dict[str, spec.Value]]]:
    options = []
    for value in _values(key, given):
        is_spec = key in SPEC_KEYS and not isinstance(value, Named)
        for single, taken in spec.sweep(value) if is_spec else [(value, {})]:
            listed = {key: shown(single) if key in SPEC_KEYS else single}
            options.append((single, {**listed, **taken} if _is_swept(key, given) else taken))
    return options
