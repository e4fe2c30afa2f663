"""Building a searcher takes longer than a small search, so one-off searches use theirs again."""

from collections.abc import Hashable, Mapping
from typing import Any

from moveorder.games.position import Rules


def key_of(rules: Rules, keys: Mapping[str, object], *switches: Hashable) -> Hashable:
    """All that a searcher is built from, or None if it is not to be kept."""
    is_plain = all(type(given) is str or given is None for given in keys.values())
    return (rules.engine, switches, *keys.items()) if is_plain and not keys.get("engine") else None


class Spares(dict[Hashable, Any]):
    """One is popped for its use, so that no other thread can have it meanwhile."""

    def __init__(self, most: int, most_work: int) -> None:
        """A searcher that has done more work may hold much memory, and is let go."""
        self._most, self._most_work = most, most_work

    def keep(self, key: Hashable, searcher: Any, work: int) -> None:
        if key is not None and work <= self._most_work and searcher.is_self_contained:
            if len(self) >= self._most:
                self.clear()
            self[key] = searcher
