"""Finding and reading a config of any kind, and saying what is wrong with it."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from moveorder.errors import ConfigError, InputError, quote, suggest
from moveorder.formats.files import read_text

MAX_CONFIG_BYTES = 1_000_000

Config = str | os.PathLike[str] | Mapping[str, Any]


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
    path = _find(os.fspath(config))
    try:
        keys = tomllib.loads(text := read_text(path, MAX_CONFIG_BYTES))
    except InputError as error:
        raise ConfigError(str(error)) from None
    except (ValueError, RecursionError) as error:
        # Quoting the line shows what an editor hides, such as a no-break space.
        at = re.search(r"line (\d+)", str(error))
        line = ": " + quote(text.split("\n")[int(at[1]) - 1]) if at else ""
        raise ConfigError(f"{path}: not valid TOML: {error}{line}") from None
    folder = path.parent.resolve()
    return ConfigFile(folder.name if path.stem == "config" else path.stem, str(path), folder, keys)


def _find(given: str) -> Path:
    if given in shipped_names() and not os.path.isfile(given):  # noqa: PTH113
        return shipped_folder() / f"{given}.toml"
    if not os.path.exists(given):  # noqa: PTH110  Unlike Path's, these never raise.
        hint = suggest(Path(given).stem, shipped_names())
        raise ConfigError(f"{quote(given)} is neither a file nor a shipped experiment. {hint}")
    return Path(given)
