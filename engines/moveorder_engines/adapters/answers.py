"""Checks of what a plug-in returns."""

import operator
import reprlib
from collections.abc import Mapping

LOWEST_FEATURE, HIGHEST_FEATURE = -(2**15), 2**15 - 1

Ranges = dict[str, tuple[int, int, str]]


class PluginError(Exception):
    """A plug-in gave an answer that its contract does not allow, or raised what cannot pass."""

    __module__ = "moveorder"


def integer(answer: object, lowest: int, highest: int, plugin: object, method: str) -> int:
    source = f"{type(plugin).__name__}.{method}"
    try:
        number = operator.index(answer)  # type: ignore[arg-type]
    except TypeError:
        shown = reprlib.repr(answer)
        raise PluginError(f"{source} returned {shown}, which is not an integer") from None
    if not lowest <= number <= highest:
        shown = str(number) if number.bit_length() < 200 else f"{number.bit_length()} bits"
        raise PluginError(f"{source} returned {shown}, outside {lowest} to {highest}")
    return number


def feature_ranges(plugin: object, attribute: str) -> Ranges:
    declared = getattr(plugin, attribute)
    source = f"{type(plugin).__name__}.{attribute}"
    if not isinstance(declared, Mapping):
        raise PluginError(f"{source} is {reprlib.repr(declared)}, which is not a dict")
    ranges = {}
    for name, entry in declared.items():
        try:
            lowest, highest, meaning = entry
            lowest, highest = operator.index(lowest), operator.index(highest)
            fits = LOWEST_FEATURE <= lowest <= highest <= HIGHEST_FEATURE
        except (TypeError, ValueError):
            fits = False
        if not (fits and isinstance(name, str) and isinstance(meaning, str)):
            raise PluginError(
                f"{source} has {name!r}: {reprlib.repr(entry)}, which is not name: (lowest, "
                f"highest, meaning) within {LOWEST_FEATURE} to {HIGHEST_FEATURE}"
            )
        ranges[name] = lowest, highest, meaning
    return ranges


def feature_values(answer: object, ranges: Ranges, plugin: object, method: str) -> list[int]:
    """In the order of the ranges."""
    if not isinstance(answer, Mapping) or answer.keys() != ranges.keys():
        raise PluginError(
            f"{type(plugin).__name__}.{method} returned {reprlib.repr(answer)}, "
            f"which is not a dict of {', '.join(ranges)}"
        )
    return [
        integer(answer[name], lowest, highest, plugin, f"{method}[{name!r}]")
        for name, (lowest, highest, _) in ranges.items()
    ]
