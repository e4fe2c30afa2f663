"""The Virus game."""

from typing import Annotated, Any, Literal

from moveorder.games.position import Position
from moveorder.games.traits import MoveLimit, Traits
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


class Virus(Traits, of=("virus",)):
    def why_over(self, position: Position) -> str:
        return "no other player has a square left"

    def why_at_limit(self, position: Position) -> str:
        squares = zip(position.game.engine.seat_names(), position.strengths, strict=True)
        counts = ", ".join(f"{name} {count}" for name, count in squares)
        is_tied = position.strengths.count(max(position.strengths)) > 1
        return f"{'nobody' if is_tied else 'it'} has the most squares ({counts})"
