from typing import NamedTuple

from moveorder_engines.game import Game

BARRED: str
EXPOSED: str

class Paths(NamedTuple):
    """Where one piece can get to, and in how many moves. Its influence has three parts."""

    square: str
    influence: dict[str, int]
    engagement: dict[str, int]  # by a path with full credit
    exposed: dict[str, int]  # only by stopping where it is attacked and not defended
    barred: tuple[str, ...]  # only by stopping where a cheaper piece attacks it
    attacks: tuple[str, ...]  # the enemy pieces in its influence
    defends: tuple[str, ...]

def paths(game: Game, state: bytes, cell: str) -> Paths: ...
def constraint_map(game: Game, state: bytes, seat: int) -> dict[str, str]: ...
def overlays(game: Game, state: bytes, cell: str) -> dict[str, dict[str, tuple[str, float]]]: ...
