"""The options that an engine declares, and the values that they are given.

They are read here because python-chess refuses an engine for one odd option, even if nobody sets
it.
"""

import re
from contextlib import suppress

from chess.engine import EngineError, Option

from moveorder.errors import SpecError, quote, suggest
from moveorder.search.uci.options import read_options

# Set where the engine allows, unless the subject says otherwise, so that a count depends on the
# position alone.
USUAL = {
    **dict.fromkeys(("threads", "number of threads", "cores", "multipv"), "1"),
    **dict.fromkeys(("ownbook", "ponder", "uci_analysemode", "uci_chess960"), "false"),
    "uci_variant": "chess",
}
_KINDS = ("check", "spin", "combo", "button", "string")
_KIND = "|".join(_KINDS)
# What follows the name, which may itself have any of these words. The first form that fits holds.
_FORMS = (rf" type ({_KIND})\b", r" type (\S+)", rf"(?: ({_KIND})\b|(?= default\b)|$)")


def declared_by(line: str) -> Option | None:
    """One of an unknown type, or a spin of fractions, takes any text."""
    line = " ".join(line.split())
    forms = (re.match(rf"option name (.+?){form}(.*)", line, re.IGNORECASE) for form in _FORMS)
    if not line.startswith("option") or not (found := next(filter(None, forms), None)):
        return None
    name, kind, rest = found[1], (found[2] or "").lower(), found[3]
    if kind not in _KINDS or (kind == "spin" and "." in rest):
        kind = "string"
    ends = {end: int(number) for end, number in re.findall(r" (min|max) (-?\d+)\b", rest)}
    choices = re.findall(r" var (.*?)(?= var | default |$)", rest)
    default = rest.partition(" default ")[2]
    return Option(name, kind, default, ends.get("min"), ends.get("max"), choices)


def settings_for(declared: dict[str, Option], options: str) -> dict[str, str]:
    """By the engine's own names. `declared` goes by those in lower case."""
    settings = {}
    for name, value in USUAL.items():
        with suppress(EngineError):
            if (option := declared.get(name)) and option.type != "button":
                settings[option.name] = _checked(option, value)
    for name, value in read_options(options).items():
        if not (option := declared.get(name.lower())):
            hint = suggest(name, [each.name for each in declared.values()])
            raise SpecError(f"it has no option {quote(name)}. {hint}")
        if option.type == "button" or (
            option.is_managed() and value.lower() != USUAL[name.lower()]
        ):
            raise SpecError(f"its option {quote(option.name)} is not a subject's to set")
        settings[option.name] = _checked(option, value)
    return settings


def _checked(option: Option, value: str) -> str:
    if option.type != "check":
        choices = {choice.lower(): choice for choice in option.var or ()}  # UCI ignores case
        return str(option.parse(choices.get(value.lower(), value)))
    if value.lower() not in ("true", "false"):  # python-chess takes any other text for true
        raise EngineError(f"its option {quote(option.name)} is true or false, not {quote(value)}")
    return value.lower()
