"""Checks of what a plug-in returns."""

import operator
import reprlib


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
