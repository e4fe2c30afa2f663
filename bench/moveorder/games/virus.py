"""The Virus game."""

from typing import Annotated, Any, Literal

from moveorder.games.traits import MoveLimit
from moveorder.members.parameters import Between
from moveorder.members.registry import built_in
from moveorder_engines import load


@built_in("game", "virus", revision=1)
def virus(
    players: Literal[2, 3, 4] = 2,
    size: Annotated[int, Between(3, 8)] = 5,
    move_limit: MoveLimit = 40,
) -> Any:
    """The Virus game: a move takes a square and its four neighbours."""
    return load("games.virus").Virus(players, size)
