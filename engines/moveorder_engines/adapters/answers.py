"""Checks of what a plug-in returns."""

import operator


class PluginError(Exception):
    """A plug-in gave an answer that its contract does not allow."""

    __module__ = "moveorder"


def integer(answer: object, lowest: int, highest: int, plugin: object, method: str) -> int:
    source = f"{type(plugin).__name__}.{method}"
    try:
        number = operator.index(answer)  # type: ignore[arg-type]
    except TypeError:
        raise PluginError(f"{source} returned {answer!r}, which is not an integer") from None
    if not lowest <= number <= highest:
        raise PluginError(f"{source} returned {number}, outside {lowest} to {highest}")
    return number
