"""Checks of what a plug-in declares and returns."""

import operator
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

LOWEST_FEATURE, HIGHEST_FEATURE = -(2**15), 2**15 - 1
MOST_WEIGHT = 2**31 - 1
MOST_ACTIONS = 2**16

Ranges = dict[str, tuple[int, int, str]]


class PluginError(Exception):
    """A plug-in gave an answer that its contract does not allow, or raised what cannot pass."""

    __module__ = "moveorder"


def wrong(plugin: object, source: str, answer: object, wanted: str) -> PluginError:
    """`source` is a member with its verb, such as "moves returned"."""
    name = type(plugin).__name__
    return PluginError(f"{name}.{source} {reprlib.repr(answer)}, which is not {wanted}")


def integer(answer: Any, lowest: int, highest: int, plugin: object, method: str) -> int:
    if type(answer) is int and lowest <= answer <= highest:
        return answer
    try:
        number = operator.index(answer)
    except TypeError:
        raise wrong(plugin, f"{method} returned", answer, "an integer") from None
    if not lowest <= number <= highest:
        source = f"{type(plugin).__name__}.{method}"
        shown = str(number) if number.bit_length() < 200 else f"{number.bit_length()} bits"
        raise PluginError(f"{source} returned {shown}, outside {lowest} to {highest}")
    return number


def listed(answer: Any, plugin: object, source: str, items: str) -> list[Any]:
    if isinstance(answer, tuple | Iterable) or hasattr(answer, "__getitem__"):
        return list(answer)
    raise wrong(plugin, source, answer, f"a list of {items}")


def each(
    read: Callable[[Any], Any], answer: object, plugin: object, method: str, items: str
) -> list[Any]:
    """A list, each of whose items `read` takes without a TypeError or a ValueError."""
    found = listed(answer, plugin, f"{method} returned", items)
    with suppress(TypeError, ValueError):
        return [read(item) for item in found]
    raise wrong(plugin, f"{method} returned", found, f"a list of {items}")


def as_cell(cell: Any) -> tuple[str, Real, Real]:
    name, x, y = cell
    return _of_kind(str, name), _of_kind(Real, x), _of_kind(Real, y)


def as_stack(stack: Any) -> list[tuple[int, str]]:
    return [(operator.index(seat), _of_kind(str, letter)) for seat, letter in stack]


def _of_kind(kind: type, given: Any) -> Any:
    if not isinstance(given, kind):
        raise TypeError
    return given


def check_declarations(game: Any) -> None:
    """Those that the core does not read."""
    listed(game.marks, game, "marks is", "letters")
    if not isinstance(game.move_limit, Real):
        raise wrong(game, "move_limit is", game.move_limit, "a number of rounds")
    if not isinstance(game.board_style, str):
        raise wrong(game, "board_style is", game.board_style, "a text")


def action_list(game: Any, split_moves: Callable[[str], list[str]]) -> list[str]:
    actions, name = listed(game.actions, game, "actions is", "moves"), type(game).__name__
    if not 1 <= len(actions) <= MOST_ACTIONS:
        raise PluginError(f"{name}.actions must list 1 to {MOST_ACTIONS} moves")
    for action in actions:
        if not isinstance(action, str) or split_moves(action) != [action]:
            raise wrong(game, "actions has", action, "one word")
    if len({*actions, "pass"}) <= len(actions):
        raise PluginError(f"{name}.actions repeats a move, or has 'pass'")
    return actions


def check_board(answer: object, plugin: object, method: str) -> None:
    if not isinstance(answer, str) or answer.split() != [answer] or "\0" in answer:
        is_pair = method == "play" and isinstance(answer, tuple)
        raise PluginError(
            f"{type(plugin).__name__}.{method} returned {answer!r}: a board is a string without "
            f"spaces{'. To say who moves next, set has_own_turns = True' * is_pair}"
        )


def board_and_turn(answer: object, plugin: object, players: int) -> tuple[Any, int]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise PluginError(
            f"{type(plugin).__name__}.play returned {reprlib.repr(answer)}: with has_own_turns "
            "or has_chance, it returns the board and the seat that moves next"
        )
    return answer[0], integer(answer[1], 0, players - 1, plugin, "play, as the next seat,")


def outcome_weights(answer: Any, plugin: object) -> dict[str, int]:
    pairs = listed(answer, plugin, "outcomes returned", "(move, weight)")
    try:
        weights = dict(pairs)
    except (TypeError, ValueError):
        weights = {}
    if len(weights) < len(pairs):
        wanted = "a list of (move, weight) with each move once"
        raise wrong(plugin, "outcomes returned", pairs, wanted)
    whole = {
        move: integer(weight, 1, MOST_WEIGHT, plugin, "outcomes, as a weight,")
        for move, weight in pairs
    }
    integer(sum(whole.values()), 0, MOST_WEIGHT, plugin, "outcomes, as the sum of the weights,")
    return whole


def feature_ranges(plugin: object, attribute: str) -> Ranges:
    declared = getattr(plugin, attribute)
    if not isinstance(declared, Mapping):
        raise wrong(plugin, f"{attribute} is", declared, "a dict")
    ranges = {}
    for name, entry in declared.items():
        try:
            lowest, highest, meaning = entry
            lowest, highest = operator.index(lowest), operator.index(highest)
            fits = LOWEST_FEATURE <= lowest <= highest <= HIGHEST_FEATURE
        except (TypeError, ValueError):
            fits = False
        if not (fits and isinstance(name, str) and isinstance(meaning, str)):
            form = f"name: (lowest, highest, meaning) within {LOWEST_FEATURE} to {HIGHEST_FEATURE}"
            raise wrong(plugin, f"{attribute} has {name!r}:", entry, form)
        ranges[name] = lowest, highest, meaning
    return ranges


def feature_values(answer: object, ranges: Ranges, plugin: object, method: str) -> list[int]:
    """In the order of the ranges."""
    if not isinstance(answer, Mapping) or answer.keys() != ranges.keys():
        raise wrong(plugin, f"{method} returned", answer, f"a dict of {', '.join(ranges)}")
    return [
        integer(answer[name], lowest, highest, plugin, f"{method}[{name!r}]")
        for name, (lowest, highest, _) in ranges.items()
    ]
