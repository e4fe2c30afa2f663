"""What the files of this package share: TOML that starts with its format and version."""

import inspect
from collections.abc import Callable, Collection
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from moveorder.errors import FileError, InputError, one_of, quote, told_as
from moveorder.formats.files import read_text
from moveorder.formats.toml import parse_toml
from moveorder.members.parameters import REQUIRED, read_parameter

MAX_BYTES = 20_000_000
VERSION = 1

Content = TypeVar("Content")


def heading(kind: str) -> list[str]:
    return [f'format = "moveorder-{kind}"', f"version = {VERSION}"]


def read_document(path: Path, kind: str, build: Callable[[dict[str, Any]], Content]) -> Content:
    """What `build` makes of the file's other keys. It raises InputError with the cause."""
    text = read_text(path, MAX_BYTES)
    with told_as(FileError, f"{path} is no {kind} file"):
        keys = parse_toml(text)
    found, version = keys.pop("format", None), keys.pop("version", None)
    if found != f"moveorder-{kind}":
        cause = f"its format is {quote(found)}" if found else f"it lacks {heading(kind)[0]}"
        raise FileError(f"{path} is no {kind} file: {cause}")
    if type(version) is not int or version != VERSION:
        raise FileError(f"{path}: this moveorder reads version {VERSION}, not {quote(version)}")
    with told_as(FileError, str(path)):
        return build(keys)


def check_keys(
    table: Collection[str],
    required: Collection[str],
    optional: Collection[str] = (),
    what: str = "key",
) -> None:
    for key in table:
        one_of([*required, *optional], key, f"unknown {what}")
    for key in required:
        if key not in table:
            raise InputError(f"the {what} {key!r} is missing")


def read_as(form: Any, given: Any, name: str = "") -> Any:
    """A value of TOML as the type `form`, whose annotations say what it may hold."""
    origin, parts = get_origin(form), get_args(form)
    if origin in (Annotated, Literal) or form in (int, str, bool):
        return read_parameter(name, form).check(given)
    shape, word = (list, "list") if origin in (list, tuple) else (dict, "table")
    if not issubclass(type(given), shape):
        raise InputError(f"{name} must be a {word}, not {quote(given)}")
    if origin is dict:
        return {key: read_as(parts[1], item, f"{name}.{key}") for key, item in given.items()}
    if origin:
        if (each := read_parameter(name, parts[0])).kind:  # once, for thousands of weights
            return origin(map(each.check, given))
        return origin(read_as(parts[0], item, f"{name}[{at}]") for at, item in enumerate(given, 1))
    keys = inspect.signature(form).parameters
    with told_as(InputError, name) if name else nullcontext():
        check_keys(given, [key for key in keys if keys[key].default is REQUIRED], keys)
        return form(**{key: read_as(keys[key].annotation, given[key], key) for key in given})
