"""Tables in which a list stands for each of its values in turn."""

import math
import os
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from moveorder.config.sections import Section
from moveorder.errors import InputError
from moveorder.games.position import Rules
from moveorder.members import registry, spec
from moveorder.members.plugins.registering import as_spec, label_of
from moveorder.search.subject import MEMBERS
from moveorder.search.uci import options as engine_options

MAX_SWEEP = 2000

SPEC_KEYS: dict[str, registry.Kind] = {"game": "game", "tie_break": "ordering"}
SPEC_KEYS |= {kind: kind for kind in MEMBERS}
_UNSWEPT = ("orderings", "variants", "agents", "label", "family", "group")

Keys = dict[str, Any]


class Named(str):
    """The spec under which a plug-in object is registered, and what to call it."""

    label: str


def checked(section: type[Section], table: Mapping[str, Any]) -> Keys:
    """The table with plug-ins replaced by their specs, once each value has been validated."""
    keys = {}
    for key, given in _with_options_spelt(table).items():
        values = [as_text(key, value) for value in _values(key, given)]
        for at, value in enumerate(values):
            valid = getattr(section.read({key: value}), key)
            values[at] = value if isinstance(value, Named) else valid
        if given is not None:
            keys[key] = values if _is_swept(key, given) else values[0]
    return keys


def expand(table: Keys) -> Iterator[tuple[Keys, dict[str, spec.Value]]]:
    """Each combination, with the values that it takes from the lists, in specs too."""
    table = _with_options_spelt(table)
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
    return value.label if isinstance(value, Named) else str(value) or "default"


def _with_options_spelt(table: Mapping[str, Any]) -> Keys:
    if table.get("options") is None:
        return dict(table)
    return {**table, "options": engine_options.swept(table["options"], MAX_SWEEP + 1)}


def _is_swept(key: str, given: Any) -> bool:
    return key not in _UNSWEPT and isinstance(given, list | tuple | range)


def _values(key: str, given: Any) -> list[Any]:
    values = list(given[: MAX_SWEEP + 1]) if _is_swept(key, given) else [given]
    if not 1 <= len(values) <= MAX_SWEEP:
        raise InputError(f"{key}: a list must have 1 to {MAX_SWEEP:,} values")
    return values


def as_text(key: str, value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if key not in SPEC_KEYS or isinstance(value, str | int | float | dict | list | None):
        return value
    if isinstance(value, Rules):
        return str(value)
    named = Named(as_spec(SPEC_KEYS[key], value))
    named.label = label_of(value)
    return named


def _is_spec(key: str, value: Any) -> bool:
    return key in SPEC_KEYS and isinstance(value, str) and not isinstance(value, Named)


def _size(key: str, value: Any) -> int:
    return spec.sweep_size(value) if _is_spec(key, value) else 1


def _options(key: str, given: Any) -> list[tuple[Any, dict[str, spec.Value]]]:
    options = []
    for value in _values(key, given):
        for single, taken in spec.sweep(value) if _is_spec(key, value) else [(value, {})]:
            listed = {key: shown(single) if key in SPEC_KEYS else single}
            options.append((single, {**listed, **taken} if _is_swept(key, given) else taken))
    return options
