from typing import NamedTuple

from moveorder_engines.game import Game

BARRED: str
EXPOSED: str

class Paths(NamedTuple):
    influence: dict[str, int]  # the moves that each square needs; the next three divide it
    safe: dict[str, int]
    exposed: dict[str, int]
    barred: tuple[str, ...]
    targets: tuple[str, ...]  # the pieces that it can come to attack or defend

def paths(game: Game, state: bytes, cell: str) -> Paths: ...
def constraint_map(game: Game, state: bytes, seat: int) -> dict[str, str]: ...
def overlays(game: Game, state: bytes, cell: str) -> dict[str, dict[str, tuple[str, float]]]: ...
