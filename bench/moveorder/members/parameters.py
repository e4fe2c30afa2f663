"""A member's parameters, read from the annotations of whatever builds it."""

import inspect
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Union, get_args, get_origin

from moveorder.errors import SpecError, quote, suggest
from moveorder.members.spec import Value, is_open, write_value

REQUIRED = inspect.Parameter.empty
_KINDS: dict[type, str] = {bool: "true or false", int: "an integer", float: "a number", str: "text"}


@dataclass(frozen=True)
class Between:
    """`Annotated[int, Between(1, 16)]` limits a parameter, both ends included."""

    lowest: float
    highest: float

    def __contains__(self, value: float) -> bool:
        return self.lowest <= value <= self.highest

    def __str__(self) -> str:
        return f"from {self.lowest} to {self.highest}"


@dataclass(frozen=True)
class Above(Between):
    """Both ends are left out."""

    highest: float = math.inf

    def __contains__(self, value: float) -> bool:
        return self.lowest < value < self.highest

    def __str__(self) -> str:
        return f"above {self.lowest}" + f" and below {self.highest}" * math.isfinite(self.highest)


class Words:
    """`Annotated[str, Words]` is a set of words, so their order makes no other spec."""


class Needs(NamedTuple):
    """`Annotated[int, Needs(...)]` says when a parameter acts. Elsewhere it is refused, if set."""

    acts: Callable[[Any], object]  # given all of its member's parameters, as attributes
    otherwise: str  # it follows "does nothing"


class Group:
    """Its parameters are its annotated attributes, after those of its bases."""

    def __init__(self, **arguments: Value) -> None:
        vars(self).update(arguments)


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any
    kind: type | None  # None accepts any value
    choices: tuple[Value, ...] = ()
    between: Between | None = None
    is_file: bool = False
    about: str = ""  # the text among its annotations
    words: tuple[str, ...] = ()  # that may stand in place of a number
    is_set: bool = False  # of words
    needs: tuple[Needs, ...] = field(default=(), compare=False)
    items: "Parameter | None" = None  # of a list

    def describe(self) -> str:
        if self.is_file:
            return "a file"
        if self.choices:
            return " | ".join(map(write_value, self.choices))
        if self.between:
            return str(self.between).removeprefix("from ")
        return _KINDS[self.kind] if self.kind else "any value"

    def check(self, given: object) -> Value:
        if isinstance(given, str) and given in self.words:
            return given
        value = self._convert(given)
        if value is None:
            wanted = _KINDS[self.kind] if self.kind else "a number, text, true or false"
            wanted = " or ".join([wanted, *map(quote, self.words)])
            hint = " (a range is for `moveorder tune`)" if is_open(given) else ""
            hint = " (a list sweeps it, in a config only)" if isinstance(given, list) else hint
            raise SpecError(f"{self.name} must be {wanted}, not {quote(given)}{hint}")
        if self.choices and value not in self.choices:
            hint = suggest(str(value), map(str, self.choices))
            raise SpecError(f"{self.name} cannot be {quote(value)}. {hint}")
        if self.between and not isinstance(value, str) and value not in self.between:
            raise SpecError(f"{self.name} must be {self.between}, not {quote(value)}")
        return " ".join(sorted(set(str(value).split()))) if self.is_set else value

    def _convert(self, given: Any) -> Value | None:
        if isinstance(given, bool | str):
            return given if self.kind in (None, str if isinstance(given, str) else bool) else None
        is_number = isinstance(given, numbers.Real)
        if not is_number or self.kind in (bool, str):
            return None
        if self.kind is int or (self.kind is None and isinstance(given, numbers.Integral)):
            # As TOML's 1e6, or an integer of numpy's.
            return int(given) if given % 1 == 0 and abs(given) < 2**64 else None
        return float(given) if math.isfinite(given) else None


def read_parameters(build: Callable[..., object]) -> dict[str, Parameter]:
    if isinstance(build, type) and issubclass(build, Group):
        hints = {
            k: v for base in build.__mro__[::-1] for k, v in inspect.get_annotations(base).items()
        }
        return {
            name: read_parameter(name, hint, getattr(build, name))
            for name, hint in hints.items()
            if get_origin(hint) is not ClassVar
        }
    try:
        signature = inspect.signature(build, eval_str=True)
    except NameError:
        signature = inspect.signature(build)
    except ValueError:  # a compiled class without an __init__ in Python
        return {}
    return {
        name: read_parameter(name, found.annotation, found.default)
        for name, found in signature.parameters.items()
        if found.kind in (found.POSITIONAL_OR_KEYWORD, found.KEYWORD_ONLY)
    }


def read_parameter(name: str, annotation: Any, default: Any = REQUIRED) -> Parameter:
    notes: list[Any] = []
    if get_origin(annotation) in (Union, UnionType):
        options = [option for option in get_args(annotation) if option is not NoneType]
        annotation = options[0] if len(options) == 1 else Any
    if get_origin(annotation) is Annotated:
        annotation, *notes = get_args(annotation)
    noted = partial(
        Parameter,
        name,
        default,
        between=next((note for note in notes if isinstance(note, Between)), None),
        about=next((note for note in notes if isinstance(note, str)), ""),
        is_set=Words in notes,
        needs=tuple(note for note in notes if isinstance(note, Needs)),
    )
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return noted(type(parts[0]), parts)
    if origin is Union and get_origin(parts[-1]) is Literal:
        return noted(parts[0], words=get_args(parts[-1]))
    if origin is list and parts:
        return noted(None, items=read_parameter(name, parts[0]))
    if annotation is Path:
        return noted(str, is_file=True)
    if annotation is REQUIRED:
        annotation = type(default)
    return noted(next((kind for kind in _KINDS if annotation in (kind, kind.__name__)), None))


def whole_number(name: str, given: object, lowest: int, highest: int) -> int:
    return int(Parameter(name, REQUIRED, int, between=Between(lowest, highest)).check(given))
