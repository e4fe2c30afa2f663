"""An engine's options. A subject holds them as text in one spelling, such as `Hash=16, Skill=3`."""

import json
import numbers
import os
import re
from collections.abc import Mapping
from itertools import islice, product

from moveorder.errors import SpecError, quote

_ITEM = re.compile(r"""([^=,]+)=\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^,"']*)\s*(?:,\s*|\Z)""")
_LONGEST = 10_000


def read_options(given: object) -> dict[str, str]:
    """From a table or from text. Values are text, as UCI sends them."""
    if isinstance(given, str | None):
        pairs = _pairs(given or "")
    elif isinstance(given, Mapping):
        pairs = [(" ".join(str(name).split()), _text(name, given[name])) for name in given]
    else:
        hint = " (a list sweeps it, in a config only)" * isinstance(given, list)
        raise SpecError(f"options must be a table or text like 'Hash=16', not {quote(given)}{hint}")
    options: dict[str, str] = {}
    for name, value in pairs:
        if not name or re.search("[=,]", name) or not (name + value).isprintable():
            raise SpecError(f"options: UCI cannot set {quote(name)} to {quote(value)}")
        if name.lower() in map(str.lower, options):
            raise SpecError(f"options: {name} is given twice")
        options[name] = value
    return options


def spelling(given: object) -> str:
    options = read_options(given)
    names = sorted(options, key=str.lower)
    return ", ".join(f"{name}={_quoted(options[name])}" for name in names)


def swept(given: object, most: int) -> str | list[str]:
    """In a config, a list of tables sweeps them, and so does a list within a table."""
    if isinstance(given, list | tuple):
        return [spelling(table) for table in given[:most]]
    if not isinstance(given, Mapping) or not any(isinstance(v, list) for v in given.values()):
        return spelling(given)
    lists = [value if isinstance(value, list) else [value] for value in given.values()]
    return [spelling(dict(zip(given, row, strict=True))) for row in islice(product(*lists), most)]


def merged(outer: object, inner: object) -> str | list[str]:
    """The inner value of an option wins. Sweeps multiply."""
    sides = [swept(outer, _LONGEST), swept(inner, _LONGEST)]
    found = []
    for pair in islice(product(*([s] if isinstance(s, str) else s for s in sides)), _LONGEST):
        named = {item[0].lower(): item for text in pair for item in read_options(text).items()}
        found.append(spelling(dict(named.values())))
    return found if list in map(type, sides) else found[0]


def _pairs(text: str) -> list[tuple[str, str]]:
    if len(text) > _LONGEST:
        raise SpecError(f"options can have at most {_LONGEST:,} characters")
    pairs, rest = [], text.strip()
    while rest:
        if not (item := _ITEM.match(rest)):
            raise SpecError(
                f"options: expected NAME=VALUE at {quote(rest)}. Commas part the options, so a "
                "value with a comma or a quote needs quotes"
            )
        pairs.append((" ".join(item[1].split()), _unquoted(item[2].strip())))
        rest = rest[item.end() :]
    return pairs


def _text(name: object, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if not isinstance(value, str | numbers.Real | os.PathLike):
        raise SpecError(f"options: {name} must be a number, text or a switch, not {quote(value)}")
    return str(value)


def _quoted(value: str) -> str:
    is_plain = value == value.strip() and not re.search("""[,"']""", value)
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _unquoted(value: str) -> str:
    try:
        return str(json.loads(value)) if value[:1] == '"' else value.strip("'")
    except ValueError:
        raise SpecError(f"options: {value} has a bad backslash; single quotes need none") from None
