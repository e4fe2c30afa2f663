"""Finding and reading a config of any kind, and saying what is wrong with it."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from moveorder.errors import ConfigError, InputError, quote, suggest
from moveorder.files import read_text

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


def _whole(value: object) -> object:
    """TOML reads 1e6 as a float."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    is_numpy_integer = hasattr(value, "__index__") and not isinstance(value, int)
    return int(value) if is_numpy_integer else value  # type: ignore[call-overload]


Whole = Annotated[int, BeforeValidator(_whole)]
Seed = Annotated[Whole, Field(ge=0, lt=2**63)]


class Section(BaseModel):
    """A table of a config. Unknown keys and values of the wrong type are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    @classmethod
    def read(cls, keys: object) -> Self:
        """Raises InputError; use it under `ConfigFile.blamed`."""
        try:
            return cls.model_validate(keys)
        except ValidationError as error:
            # A misspelt key also makes the right one missing, and is the better thing to say.
            first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        *above, key = first["loc"] or ("",)
        if first["type"] == "extra_forbidden":
            hint = suggest(str(key), _keys_at(cls, above))
            place, cause = above, f"unknown key {quote(key)}. {hint}"
        elif first["type"] == "missing":
            place, cause = above, f"the key {key!r} is missing"
        elif first["type"] == "value_error":
            place, cause = [*first["loc"]], str(first["ctx"]["error"])
        else:
            wanted = re.sub(r"^Input should|^\w+ should", "must", first["msg"])
            wanted = re.sub(r"a valid dictionary.*", "a table", wanted).replace(" valid ", " ")
            wanted = wanted.replace("a integer", "an integer").replace(" after validation", "")
            place = [*first["loc"]]
            cause = wanted if ", not " in wanted else f"{wanted}, not {quote(first['input'])}"
        named = "".join(f"[{at + 1}]" if isinstance(at, int) else f".{at}" for at in place)
        raise InputError(f"{named.removeprefix('.')}: {cause}" if named else cause)


class Settings(Section):
    """The keys that a config of any kind may have."""

    kind: str = "search"
    title: str = ""
    plugins: list[str] = []
    seed: Seed = 1


def _keys_at(section: type[BaseModel], path: list[str | int]) -> list[str]:
    for key in path:
        if key in section.model_fields:
            section = next(_sections_in(section.model_fields[str(key)].annotation), section)
    return list(section.model_fields)


def _sections_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in get_args(annotation):
        yield from _sections_in(part)
