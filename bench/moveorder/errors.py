"""The errors that bad input raises. The command line prints them without a traceback."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar, cast

from moveorder_engines.adapters.answers import PluginError as PluginError

Name = TypeVar("Name", bound=str)


class InputError(ValueError):
    """Something that the user gave is wrong; the message says what and where."""


class SpecError(InputError):
    """An unknown game, ordering, algorithm or evaluation, or a wrong parameter."""


class PositionError(InputError):
    """A text that is no position of the game."""


class MalformedMoveError(InputError):
    """A text that is no move of the game."""


class IllegalMoveError(InputError):
    """A move that cannot be played in this position."""


class ConfigError(InputError):
    """A config that cannot be run."""


class FileError(InputError):
    """A file of positions, games, weights or knowledge that cannot be read or written."""


class StoreError(InputError):
    """A result folder that cannot be read, written or continued."""


class RunError(RuntimeError):
    """A run went wrong. What it finished is stored, unless its folder was temporary."""


class EngineError(RunError):
    """An outside engine crashed, hung or broke the rules. In a run, it costs one job."""


class MissingExtraError(ImportError):
    """An optional dependency is not installed; the message gives the command."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        command = f'{sys.executable} -m pip install "moveorder[{extra}]"'
        raise MissingExtraError(f"{purpose} needs the extra {extra!r}: {command}") from None


@contextmanager
def told_as(kind: type[Exception], place: str, caught: Any = InputError) -> Iterator[None]:
    """What is `caught` meanwhile becomes an error of this kind, whose message starts at `place`."""
    try:
        yield
    except caught as error:
        raise kind(f"{place}: {getattr(error, 'strerror', None) or error}") from None


def quote(value: object, longest: int = 100) -> str:
    text = repr(value)
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def counted(number: int, one: str, many: str = "") -> str:
    return f"1 {one}" if number == 1 else f"{number:,} {many or one + 's'}"


def shorten(message: object, longest: int) -> str:
    """Cuts the middle, as the cause may stand at either end."""
    text, end = str(message), longest // 3
    return text if len(text) <= longest else f"{text[: longest - end]} ... {text[-end:]}"


def suggest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = sorted(set(valid))
    nearest = get_close_matches(name[:100].lower(), names, n=1, cutoff=0.6)
    choices = f"Choose from: {', '.join(names)}" if names else "There are none"
    return f"Did you mean {nearest[0]!r}? {choices}" if nearest else choices


def one_of(valid: Collection[Name], given: object, complaint: str) -> Name:
    """The given name, if it is valid. A `complaint` such as "unknown key" opens the message."""
    if not isinstance(given, str) or given not in valid:
        raise InputError(f"{complaint} {quote(given)}. {suggest(str(given), valid)}")
    return cast(Name, given)
