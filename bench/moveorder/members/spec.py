"""Specs such as `tt+history-ads(rule=transpose, limit=[2, 5])`. Parsed, never evaluated."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from moveorder.errors import SpecError, quote

MAX_LENGTH = 10_000
MAX_PARTS = 16

Value = bool | int | float | str

NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
_NUMBER = r"[-+]?(?:[0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_WORD = r"""[^\s,()\[\]='"]+"""


@dataclass(frozen=True)
class Call:
    """One name with its arguments. A list stands for a sweep."""

    name: str
    arguments: Mapping[str, Value | list[Value]]

    def __str__(self) -> str:
        listed = ", ".join(f"{key}={write_value(value)}" for key, value in self.arguments.items())
        return f"{self.name}({listed})" if listed else self.name


def parse(text: str) -> tuple[Call, ...]:
    reader = _Reader(text)
    calls = [reader.call()]
    while reader.accept(r"\+"):
        calls.append(reader.call())
    reader.expect(r"\Z", "'+' or the end")
    if len(calls) > MAX_PARTS:
        raise SpecError(f"a spec can stack at most {MAX_PARTS} parts")
    return tuple(calls)


def parse_arguments(text: str) -> dict[str, Value | list[Value]]:
    """Keys without a name around them, as in `depth=4, ties=random`."""
    return _Reader(text).arguments(r"\Z", "the end")


def write(calls: Sequence[Call]) -> str:
    return "+".join(map(str, calls))


def write_value(value: Value | list[Value]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(write_value, value))}]"
    if isinstance(value, str) and re.fullmatch(NAME, value) and _read_word(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False)


def sweep_size(text: str) -> int:
    return math.prod(len(values) for _, _, values in _swept(parse(text)))


def sweep(text: str) -> Iterator[tuple[str, dict[str, Value]]]:
    """Each spec that the lists in `text` stand for, with the values that it takes from them."""
    calls = parse(text)
    swept = _swept(calls)
    keys = [key for _, key, _ in swept]
    names = [
        key if keys.count(key) == 1 else f"{calls[part].name}.{part + 1}.{key}"
        for part, key, _ in swept
    ]
    for chosen in product(*(values for _, _, values in swept)):
        arguments = [dict(call.arguments) for call in calls]
        for (part, key, _), value in zip(swept, chosen, strict=True):
            arguments[part][key] = value
        single = [Call(call.name, given) for call, given in zip(calls, arguments, strict=True)]
        yield write(single), dict(zip(names, chosen, strict=True))


def _swept(calls: Sequence[Call]) -> list[tuple[int, str, list[Value]]]:
    return [
        (part, key, value)
        for part, call in enumerate(calls)
        for key, value in call.arguments.items()
        if isinstance(value, list)
    ]


def _read_word(word: str) -> Value:
    if word.lower() in ("true", "false"):
        return word.lower() == "true"
    if re.fullmatch(_NUMBER, word) and len(word) < 100:
        digits = word.replace("_", "")
        return int(digits) if digits.lstrip("+-").isdigit() else float(digits)
    return word


class _Reader:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise SpecError(f"a spec can have at most {MAX_LENGTH:,} characters")
        self.text = text.strip()
        self.at = 0

    def accept(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*({pattern})\s*").match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def expect(self, pattern: str, wanted: str) -> str:
        found = self.accept(pattern)
        if not found:
            raise self.error(f"expected {wanted}")
        return found[1]

    def error(self, cause: str) -> SpecError:
        return SpecError(f"in {quote(self.text)} at character {self.at + 1}: {cause}")

    def call(self) -> Call:
        name = self.expect(NAME, "a name")
        return Call(name, self.arguments(r"\)", "')'") if self.accept(r"\(") else {})

    def arguments(self, end: str, called: str) -> dict[str, Value | list[Value]]:
        arguments: dict[str, Value | list[Value]] = {}
        while not self.accept(end):
            key = self.expect(NAME, f"a parameter, as in name=value, or {called}").replace("-", "_")
            if key in arguments:
                raise self.error(f"{key} is given twice")
            self.expect("=", f"'=' and a value after {key}")
            arguments[key] = self.values() if self.accept(r"\[") else self.value()
            self.expect(f",|(?={end})", f"',' or {called}; a value with brackets needs quotes")
        return arguments

    def values(self) -> list[Value]:
        values = [self.value()]
        while not self.accept(r",?\s*\]"):
            self.expect(",", "',' or ']'")
            values.append(self.value())
        return values

    def value(self) -> Value:
        quoted = self.accept(_QUOTED)
        if not quoted:
            return _read_word(self.expect(_WORD, "a value"))
        try:
            return quoted[1][1:-1] if quoted[1][0] == "'" else str(json.loads(quoted[1]))
        except ValueError:
            raise self.error("a bad backslash; single quotes need no escapes") from None
