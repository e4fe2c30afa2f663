"""Building a searcher takes longer than a small search, so one-off searches use theirs again."""

from collections.abc import Hashable, Mapping
from typing import Any

from moveorder.games.position import Rules

_MOST_SPARES = 8
_SMALL_WORK = 30_000  # a larger search may leave much memory in use

_spares: dict[Hashable, Any] = {}


def key_of(rules: Rules, keys: Mapping[str, object], *switches: Hashable) -> Hashable:
    """All that a searcher is built from, or None if it is not to be kept."""
    is_plain = all(type(given) is str for given in keys.values()) and "engine" not in keys
    return (rules.engine, switches, *keys.items()) if is_plain else None


def take(key: Hashable) -> Any:
    """None if there is no spare. No other thread can have it until it is kept again."""
    return _spares.pop(key, None)


def keep(key: Hashable, searcher: Any, work: int, most_work: int = _SMALL_WORK) -> None:
    if key is not None and work <= most_work and searcher.is_self_contained:
        if len(_spares) >= _MOST_SPARES or work > _SMALL_WORK:
            _spares.clear()
        _spares[key] = searcher
