"""Where the games of a match start, and who sits where."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from moveorder.errors import InputError
from moveorder.position import Rules
from moveorder_engines.playing import Dice

OPENING_PLIES = 8
# After this many draws in a row that give nothing new, the openings have run out.
PATIENCE = 2000
_STREAM = 0x0BE9  # keeps these draws apart from the players'


class Opening(NamedTuple):
    """A position and the moves played from it, in the core's terms."""

    start: bytes
    moves: tuple[int, ...] = ()


def random_opening(rules: Rules, plies: int, *seed: int) -> Opening:
    """Random moves from the start, after which the game goes on."""
    dice, start = Dice(_STREAM, *seed), rules._engine.start()
    for _ in range(PATIENCE):
        if drawn := _try_opening(rules, start, plies, dice):
            return drawn[0]
    raise InputError(f"random games of {rules} are over within {plies} plies: open with fewer")


def distinct_openings(rules: Rules, plies: int, seed: int) -> Iterator[Opening]:
    """Random openings that all reach different positions, until no more can be found."""
    start = rules._engine.start()
    seen: set[bytes] = set()
    last_new = 0
    for candidate in count():
        drawn = _try_opening(rules, start, plies, Dice(_STREAM, seed, candidate))
        if drawn and drawn[1] not in seen:
            seen.add(drawn[1])
            last_new = candidate
            yield drawn[0]
        elif candidate - last_new >= PATIENCE:
            return


def draw_openings(rules: Rules, number: int, plies: int, seed: int) -> list[Opening]:
    """The first `number` distinct openings. Asking for more never changes the earlier ones."""
    found = distinct_openings(rules, plies, seed)
    openings = [opening for _, opening in zip(range(number), found, strict=False)]
    if len(openings) < number:
        raise InputError(
            f"{rules} has about {len(openings):,} distinct openings of {plies} plies, "
            f"not {number:,}: raise opening_plies"
        )
    return openings


def _try_opening(
    rules: Rules, start: bytes, plies: int, dice: Dice
) -> tuple[Opening, bytes] | None:
    game, state = rules._engine, start
    moves: list[int] = []
    while legal := game.legal_moves(state):
        if len(moves) == plies:
            return Opening(start, tuple(moves)), state
        moves.append(dice.pick(legal))
        state = game.after(state, moves[-1])
    return None


def seatings(agents: int, seats: int) -> list[tuple[int, ...]]:
    """For each game from one opening, the agent in each seat. Each has each seat equally often.

    The agents take the seats in turn, and both the agents and the seats are rotated.
    """
    tables = (
        tuple(((seat + turned) % seats + first) % agents for seat in range(seats))
        for turned in range(seats)
        for first in range(agents)
    )
    return list(dict.fromkeys(tables))
