"""Focus."""

from typing import Annotated, Any, Literal

from moveorder.games.traits import MoveLimit
from moveorder.members.parameters import Between
from moveorder.members.registry import built_in
from moveorder_engines import load


@built_in("game", "focus", revision=1)
def focus(
    players: Literal[2, 3, 4] = 2,
    captures: Annotated[int, Between(0, 52)] = 0,
    move_limit: MoveLimit = 200,
) -> Any:
    """Focus, won with `captures` captures; 0 means 6 for two players and 10 for more."""
    return load("games.focus").Focus(players, captures or (6 if players == 2 else 10))
