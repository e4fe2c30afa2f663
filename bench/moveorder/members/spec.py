"""Specs such as `tt+history-ads(rule=transpose, limit=[2, 5])`. Parsed, never evaluated."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from moveorder.errors import SpecError, quote

MAX_LENGTH = 10_000
MAX_PARTS = 16

Value = bool | int | float | str

NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
_NUMBER = r"[-+]?(?:[0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
RANGE = re.compile(rf"({_NUMBER})(?<!\.)\.\.({_NUMBER})")  # it stays text, which only `tune` reads
_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_WORD = r"""[^\s,()\[\]='"]+"""
_WEIGHT = r"[-+0-9.]+|\[[-+0-9.,\s]+\]"


@dataclass(frozen=True)
class Call:
    """One name with its arguments. A list stands for a sweep."""

    name: str
    arguments: Mapping[str, Value | list[Value]]
    terms: tuple["Call", ...] = ()  # of a sum; `2*term` is that term with weight=2

    def __str__(self) -> str:
        named = [f"{key}={write_value(value)}" for key, value in self.arguments.items()]
        listed = ", ".join([*(term.as_term() for term in self.terms), *named])
        return f"{self.name}({listed})" if listed else self.name

    def as_term(self) -> str:
        arguments = dict(self.arguments)
        weight = write_value(arguments.pop("weight", ""))
        is_number = re.fullmatch(_WEIGHT, weight)
        return f"{weight}*{Call(self.name, arguments)}" if is_number else str(self)


@lru_cache(maxsize=64)  # a sweep is read again for each of its values
def parse(text: str) -> tuple[Call, ...]:
    reader = _Reader(text)
    if re.fullmatch(r"[^=(]+\.pyx?", reader.text):
        raise SpecError(f"{quote(text)} is a file: give it as --plugin, and here its class's name")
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
    if isinstance(value, str) and (re.fullmatch(NAME, value) or RANGE.fullmatch(value)):
        return value if _read_word(value) == value else json.dumps(value)
    return json.dumps(value, ensure_ascii=False)


def open_places(text: str) -> dict[str, tuple[Call, str]]:
    """The call and the key of each list and range in a spec, under a name of its own."""
    places = [
        (f"{call.name}.{number}.{key}", call, key)
        for number, call in enumerate(_leaves(parse(text)), 1)
        for key, value in call.arguments.items()
        if is_open(value)
    ]
    keys = [key for _, _, key in places]
    return {key if keys.count(key) == 1 else name: (call, key) for name, call, key in places}


def is_open(value: object) -> bool:
    return isinstance(value, list) or (isinstance(value, str) and bool(RANGE.fullmatch(value)))


def fill(text: str, values: Iterable[Value | None]) -> str:
    """With these in its `open_places`. None leaves a parameter to its default."""
    given = iter(values)

    def filled(call: Call) -> Call:
        taken = {key: next(given) if is_open(old) else old for key, old in call.arguments.items()}
        arguments = {key: value for key, value in taken.items() if value is not None}
        return Call(call.name, arguments, tuple(map(filled, call.terms)))

    return write([filled(call) for call in parse(text)])


def sweep_size(text: str) -> int:
    return math.prod(map(len, _swept(text).values()))


def sweep(text: str) -> Iterator[tuple[str, dict[str, Value]]]:
    """Each spec that the lists in `text` stand for, with the values that it takes from them."""
    lists = _swept(text)
    for chosen in product(*lists.values()):
        yield fill(text, chosen), dict(zip(lists, chosen, strict=True))


def _swept(text: str) -> dict[str, list[Value]]:
    values = {name: call.arguments[key] for name, (call, key) in open_places(text).items()}
    return {name: each if isinstance(each, list) else [each] for name, each in values.items()}


def _leaves(calls: Iterable[Call]) -> Iterator[Call]:
    for call in calls:
        yield from (call,) * bool(call.arguments or not call.terms) + call.terms


def _read_word(word: str) -> Value:
    if word.lower() in ("true", "false"):
        return word.lower() == "true"
    if re.fullmatch(_NUMBER, word) and len(word) < 100:
        digits = word.replace("_", "")
        return int(digits) if digits.lstrip("+-").isdigit() else float(digits)
    return word


@cache
def _token(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\s*({pattern})\s*")


class _Reader:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise SpecError(f"a spec can have at most {MAX_LENGTH:,} characters")
        self.text = text.strip()
        self.at = 0

    def accept(self, pattern: str) -> re.Match[str] | None:
        found = _token(pattern).match(self.text, self.at)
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

    def call(self, is_term: bool = False) -> Call:
        if not is_term and self.accept(rf"(?=(?:{_WEIGHT})\s*\*)"):
            raise self.error("a weight belongs in a sum, as in sum(2*stats, stats(after=1))")
        name = self.expect(NAME, "a name")
        if not self.accept(r"\("):
            return Call(name, {})
        terms = []
        while not is_term and self.accept(rf"(?=(?:{_WEIGHT})\s*\*|{NAME}\s*[(),+])"):
            terms.append(self.term())
            self.expect(r",|(?=\))", "',' or ')'")
        if len(terms) > MAX_PARTS:
            raise SpecError(f"a sum can have at most {MAX_PARTS} terms")
        return Call(name, self.arguments(r"\)", "')'"), tuple(terms))

    def term(self) -> Call:
        weight = self.accept(rf"(?:{_WEIGHT})(?=\s*\*)")
        self.accept(r"\*")
        call = self.call(is_term=True)
        if weight and "weight" in call.arguments:
            raise self.error("weight is given twice")
        given = parse_arguments(f"weight={weight[1]}") if weight else {}
        return Call(call.name, {**given, **call.arguments})

    def arguments(self, end: str, called: str) -> dict[str, Value | list[Value]]:
        arguments: dict[str, Value | list[Value]] = {}
        while not self.accept(end):
            key = self.expect(NAME, f"a parameter, as in name=value, or {called}").replace("-", "_")
            if key in arguments:
                raise self.error(f"{key} is given twice")
            self.expect("=", f"'=' and a value after {key}")
            arguments[key] = self.values() if self.accept(r"\[") else self.value()
            self.expect(
                f",|(?={end})", f"',' or {called}; quote a value with spaces, = or brackets"
            )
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
