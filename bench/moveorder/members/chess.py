"""Chess, and the evaluations and orderings that work on it alone."""

from typing import Any

from moveorder.members.games import MoveLimit
from moveorder.registry import built_in
from moveorder_engines import load

CHESS = ("chess",)


@built_in("game", "chess", revision=1)
def chess(move_limit: MoveLimit = 300) -> Any:
    """Chess. Positions are FEN; moves are UCI, and SAN is read too."""
    return load("games.chess").Chess()


@built_in("evaluation", "piece-square", revision=1, games=CHESS)
def piece_square() -> Any:
    """Material and placement, in hundredths of a pawn. In chess, `strength` is the same."""
    return load("evaluations.strength").Strength()


@built_in("ordering", "mvv-lva", revision=1, games=CHESS)
def mvv_lva() -> Any:
    """Captures and promotions first: the most valuable victim, then the cheapest attacker."""
    return load("orderings.captures").VictimThenAttacker()


@built_in("ordering", "see", revision=1, games=CHESS)
def see(quiet_moves: bool = False) -> Any:
    """Captures by static exchange, the losing ones last; `quiet_moves` judges all moves so."""
    return load("orderings.captures").StaticExchange(quiet_moves)
