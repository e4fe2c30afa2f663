"""Finding and reading a config of any kind, and saying what is wrong with it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from moveorder.errors import ConfigError, FileError, InputError, quote, suggest
from moveorder.formats.files import expanded, read_text
from moveorder.formats.toml import parse_toml
from moveorder.members.parameters import read_parameter
from moveorder.members.plugins.loading import load_plugins
from moveorder.members.plugins.registering import kind_of, name_of
from moveorder.members.registry import with_home

MAX_CONFIG_BYTES = 1_000_000
_COMPARED = ("orderings", "variants")

Location = str | os.PathLike[str]
Config = Location | Mapping[str, Any]


@dataclass(frozen=True)
class ConfigFile:
    name: str  # for the result folder
    place: str  # for messages. Empty if no file holds it, as with a command's arguments
    folder: Path  # where its relative paths start
    keys: dict[str, Any]

    @contextmanager
    def blamed(self, where: str = "") -> Iterator[None]:
        """Meanwhile, bad input is reported as this config's."""
        try:
            yield
        except ConfigError:
            raise
        except InputError as error:
            raise self.error(where, str(error)) from None

    def error(self, where: str, cause: str) -> ConfigError:
        return ConfigError(": ".join(filter(None, [self.place, where, cause])))


def shipped_folder() -> Path:
    return Path(str(files("moveorder.shipped")))


def shipped_names() -> list[str]:
    return sorted(path.stem for path in shipped_folder().glob("*.toml"))


def read_config(config: Config) -> ConfigFile:
    """From a file, from the name of a shipped experiment, or from a dictionary."""
    if isinstance(config, Mapping):
        return ConfigFile("experiment", "", Path.cwd(), dict(config))
    if not isinstance(config, str | os.PathLike):
        raise ConfigError(f"a config is a file, a name or a dictionary, not {quote(config)}")
    path = _find(with_home(config))
    try:
        keys = parse_toml(read_text(path, MAX_CONFIG_BYTES))
    except InputError as error:
        is_named = isinstance(error, FileError)
        raise ConfigError(str(error) if is_named else f"{path}: {error}") from None
    folder = path.parent.resolve()
    return ConfigFile(folder.name if path.stem == "config" else path.stem, str(path), folder, keys)


def _find(given: str) -> Path:
    if given in shipped_names() and not os.path.isfile(given):  # noqa: PTH113
        return shipped_folder() / f"{given}.toml"
    if not os.path.exists(given):  # noqa: PTH110  Unlike Path's, these never raise.
        hint = suggest(Path(given).stem, shipped_names())
        if os.path.isfile(f"{given}.toml"):  # noqa: PTH113
            hint = f"Did you mean {quote(f'{given}.toml')}?"
        raise ConfigError(f"{quote(given)} is neither a file nor a shipped experiment. {hint}")
    return Path(given)


def prepare(
    config: Config | ConfigFile, plugins: Iterable[Location], keys: dict[str, Any]
) -> ConfigFile:
    """Read a config, replace some of its keys, and load its plug-ins and those given."""
    source = config if isinstance(config, ConfigFile) else read_config(config)
    merged = {**source.keys, **keys}
    if keys.keys() & _COMPARED:  # either stands for both
        merged = {key: merged[key] for key in merged if key in keys or key not in _COMPARED}
    if "trials" in keys and isinstance(merged.get("cases"), list):
        merged["cases"] = [
            {**case, "trials": keys["trials"]} if isinstance(case, dict) else case
            for case in merged["cases"]
        ]
    with source.blamed():
        _refuse_namesakes(merged, {})
        _refuse_overridden(keys, merged.get("cases", merged.get("matches")))
        start = read_parameter("folder", str).check(merged.pop("folder", "."))
        folder = (source.folder / expanded(Path(str(start)))).resolve()
        named, given = _paths(merged.pop("plugins", [])), _paths(plugins)
    named += [os.path.relpath(expanded(Path(path)), folder) for path in given]
    load_plugins(*(folder / expanded(Path(path)) for path in named))
    if named:
        merged["plugins"] = list(dict.fromkeys(named))
    return replace(source, folder=folder, keys=merged)


def _refuse_overridden(keys: dict[str, Any], tables: object) -> None:
    """A keyword replaces a key at the top, which is only a default."""
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        return
    own = [
        borrowed | table
        for table in tables
        for borrowed in (
            read_config(shipped_folder() / f"{table['from']}.toml").keys.get("cases", [{}])
            if table.get("from") in shipped_names()
            else [{}]
        )
    ]
    for key in keys.keys() - {"trials", "agents", "options"}:
        if all(key in table for table in own):
            raise InputError(f"{key} does nothing here, as each case or match has its own")


def _refuse_namesakes(value: object, met: dict[str, type]) -> None:
    """Results go by names, so the later class would stand for both."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            _refuse_namesakes(item, met)
    elif isinstance(value, type) and (kind := kind_of(value)):
        name = f"{kind} {name_of(value)}"
        if met.setdefault(name, value) is not value:
            raise InputError(f"two different classes are the {name}: give each its own name")


def _paths(given: Any) -> list[str]:
    paths = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(f"plugins: must be a list of files, not {quote(given)}")
    return [os.fspath(path) for path in paths]
