"""Chess, and the evaluations and orderings that work on it alone."""

import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any

from moveorder.games.chess.notation import ChessText, Epd, Pgn
from moveorder.games.position import DRAW, Position, Rules
from moveorder.games.traits import MoveLimit, Traits
from moveorder.members.orderings import Depth
from moveorder.members.parameters import Between
from moveorder.members.registry import built_in
from moveorder_engines import load

CHESS = ("chess",)

Share = Annotated[float, Between(0, 1)]
Weight = Annotated[float, Between(-10_000, 10_000)]


@built_in("game", "chess", revision=1)
def chess(move_limit: MoveLimit = 300) -> Any:
    """Chess. Positions are FEN; moves are UCI, and SAN is read too."""
    return load("games.chess").Chess()


class Chess(Traits, of=CHESS):
    notations = {"pgn": Pgn, "epd": Epd, **dict.fromkeys(Traits.notations, ChessText)}
    knowledge = ("library",)
    speaks_uci = True
    legends = {
        "Influence": "A number is the moves that the piece needs to reach that square. "
        "The darker the square, the more it counts.",
        "Engagement": "A number is the moves to reach that square safely. ? marks a path "
        "through danger, and X a square that a cheaper enemy piece bars.",
    }
    drawing_rules = {
        "dead material": "too few pieces are left to checkmate",
        "fifty-move rule": "each side has made fifty moves with no capture and no pawn move",
        "threefold repetition": "the same position has occurred three times (threefold repetition)",
    }

    def without_history(self, position: Position) -> str:
        return str(position).rsplit(maxsplit=2)[0]

    def can_win(self, position: Position, seat: int) -> bool:
        """Beyond dead material: a lone minor piece mates only a king that its own side hems in."""
        board = re.sub("[1-8]", lambda run: "." * int(run[0]), str(position).split()[0])
        board = board.swapcase() if seat else board
        own = re.sub("[^PNBRQ]", "", board)
        if own == "N":
            return bool(re.search("[pnbr]", board))
        if set(own) == {"B"}:  # with the slashes, a square's colour is the parity of its place
            colours = {bishop.start() % 2 for bishop in re.finditer("[Bb]", board)}
            return len(colours) == 2 or bool(re.search("[pn]", board))
        return bool(own)

    def why_over(self, position: Position) -> str:
        stuck = position.game.engine.seat_names()[position.turn]
        if position.winner == DRAW:
            return f"{stuck} has no move and is not in check, which is stalemate"
        return f"{stuck} is in checkmate"

    def remark(self, position: Position) -> str:
        return "is in check" if "Check" in position.game.engine.remarks(position.state) else ""

    def hidden_fields(self, rules: Rules) -> dict[str, str]:
        return {"castling": "-", "en passant": "-", "halfmove clock": "0", "move number": "1"}


@built_in("evaluation", "piece-square", revision=1, games=CHESS)
def piece_square() -> Any:
    """Material and placement, in hundredths of a pawn. In chess, `strength` is the same."""
    return load("evaluations.strength").Strength()


@built_in("evaluation", "future-mobility", revision=1, games=CHESS)
def future_mobility(
    discount: Share = 0.5,
    exposed: Share = 0.5,
    reach: Weight = 1.0,
    attack_pawn: Weight = 3.0,
    attack_minor: Weight = 5.0,
    attack_major: Weight = 8.0,
    attack_weak: Weight = 4.0,
    attack_undefended: Weight = 4.0,
    defend: Weight = 2.0,
    defend_weak: Weight = 1.0,
    restriction: Weight = 2.0,
    king_minor: Weight = 2.0,
    king_major: Weight = 3.0,
    king_joint: Weight = 4.0,
    promotion: Weight = 300.0,
    weak_pawn: Weight = 10.0,
) -> Any:
    """Material, and what each piece can attack, defend and restrict within three moves."""
    weights = dict(locals())
    return load("evaluations.future_mobility").FutureMobility(**weights)


def _with_weights(build: Callable[..., Any]) -> Callable[..., Any]:
    """Declare the evaluation's parameters in place of a builder's `**weights`."""
    *own, _ = inspect.signature(build).parameters.values()
    weights = inspect.signature(future_mobility).parameters.values()
    build.__dict__["__signature__"] = inspect.Signature([*own, *weights])
    return build


@built_in("ordering", "future-mobility", revision=1, games=CHESS)
@_with_weights
def by_future_mobility(min_depth: Depth = 2, **weights: float) -> Any:
    """Moves by the future-mobility evaluation after them. One probe each."""
    return load("orderings.judged").Judged(future_mobility(**weights), min_depth)


@built_in("ordering", "mvv-lva", revision=1, games=CHESS)
def mvv_lva() -> Any:
    """Captures and promotions first: the most valuable victim, then the cheapest attacker."""
    return load("orderings.captures").VictimThenAttacker()


@built_in("ordering", "see", revision=1, games=CHESS)
def see(quiet_moves: bool = False) -> Any:
    """Captures by static exchange, the losing ones last; `quiet_moves` judges all moves so."""
    return load("orderings.captures").StaticExchange(quiet_moves)
