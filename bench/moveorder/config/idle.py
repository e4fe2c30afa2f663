"""Keys that would do nothing in any of a config's cases or matches, and so are refused."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from moveorder.config.reading import ConfigFile
from moveorder.config.sections import Section, parameters_of

_STORE = "store.sqlite"


def refuse_idle_keys(config: ConfigFile, tables: Sequence[Section]) -> None:
    """`tables` are the checked keys of each case or match, whose `Needs` say where they act."""
    if Path(config.place).name == "config.toml" and Path(config.place).with_name(_STORE).exists():
        return  # a result folder's config spells out every key
    keys = parameters_of(type(tables[0]))
    for key, given in _written(config.keys):
        for acts, otherwise in keys[key].needs if key in keys else ():
            if given != keys[key].default and not any(map(acts, tables)):
                raise config.error("", f"{key} does nothing {otherwise}")


def _written(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    yield from table.items()
    for name in "cases", "conditions", "variants", "matches":
        for inner in table.get(name) or ():
            yield from _written(inner)
