"""Where the games of a match start, and who sits where."""

import hashlib
from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from moveorder.errors import InputError
from moveorder.formats import read_positions
from moveorder.games.position import Position, Rules
from moveorder.games.traits import traits_of
from moveorder_engines.dice import Dice
from moveorder_engines.rolls import draw_outcome

OPENING_PLIES = 8
MAX_OPENING_PLIES = 1000
# After this many draws in a row that give nothing new, the openings have run out.
PATIENCE = 2000
_STREAM = 0x0BE9  # keeps these draws apart from the players'


class Opening(NamedTuple):
    """A position and the moves played from it, in the core's terms."""

    start: bytes
    moves: tuple[int, ...] = ()


def random_opening(rules: Rules, plies: int, *seed: int) -> Opening:
    """Random moves from the start, after which the game goes on."""
    dice, start = Dice(_STREAM, *seed), rules.engine.start()
    for _ in range(PATIENCE):
        if drawn := _try_opening(rules, start, plies, dice):
            return drawn[0]
    raise InputError(f"random games of {rules} are over within {plies} plies: open with fewer")


@lru_cache(maxsize=4)
def first_openings(rules: Rules, number: int, plies: int, seed: int) -> tuple[Opening, ...]:
    """Up to `number` that reach different positions. Asking for more changes none of them."""
    found: dict[Hashable, Opening] = {}
    start, candidate, last_new = rules.engine.start(), 0, 0
    while len(found) < number and candidate - last_new <= PATIENCE:
        drawn = _try_opening(rules, start, plies, Dice(_STREAM, seed, candidate))
        if drawn and (reached := _identity(Position(rules, drawn[1]))) not in found:
            found[reached], last_new = drawn[0], candidate
        candidate += 1
    return tuple(found.values())


def draw_openings(rules: Rules, number: int, plies: int, seed: int) -> list[Opening]:
    """As `first_openings`, but too few is an error."""
    openings = list(first_openings(rules, number, plies, seed))
    if len(openings) < number:
        raise InputError(
            f"{rules} has about {len(openings):,} distinct openings of {plies} plies, "
            f"not {number:,}: raise opening_plies"
        )
    return openings


def openings_from(rules: Rules, path: Path, ply: int | None) -> tuple[tuple[Opening, ...], str]:
    """A file's distinct positions in which the game goes on, and a hash of them."""
    found: dict[Hashable, Position] = {}
    for position in read_positions(rules, path, ply=ply):
        if not position.is_over:
            found.setdefault(_identity(position), position)
    digest = hashlib.sha256("\n".join(map(str, found.values())).encode()).hexdigest()
    return tuple(Opening(position.state) for position in found.values()), digest


def _identity(position: Position) -> Hashable:
    """The same for transpositions."""
    return traits_of(position.game).without_history(position)


def _try_opening(
    rules: Rules, start: bytes, plies: int, dice: Dice
) -> tuple[Opening, bytes] | None:
    game, state = rules.engine, start
    moves: list[int] = []
    while legal := game.legal_moves(state):
        if plies == 0:
            return Opening(start, tuple(moves)), state
        rolled = draw_outcome(game, state, dice)
        plies -= rolled is None
        moves.append(dice.pick(legal) if rolled is None else rolled)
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
