"""Future mobility as a tutor."""

from moveorder.errors import InputError, SpecError, quote
from moveorder.games.chess import picture, text
from moveorder.games.chess.findings import Findings, Share, contenders, occupied
from moveorder.games.position import Position, game
from moveorder.members import registry
from moveorder_engines.chess import reading

EVALUATION = "future-mobility"


class Explanation(Findings):
    """What `explain` finds. It prints as text, and draws itself in a notebook."""

    def svg(self) -> str:
        """The diagrams as a picture."""
        return picture.draw(self)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return text.write(self)


def explain(
    position: Position | str, square: str | None = None, *, evaluation: str = EVALUATION
) -> Explanation:
    """Explain a chess position or a FEN. `evaluation` may set weights.

    The diagrams are those of the piece on `square`, or else of the best- and the worst-placed
    piece of the side to move.
    """
    if isinstance(position, str):
        position = game("chess").parse(position)
    if not isinstance(position, Position):
        raise InputError(f"expected a chess position or its FEN, not {quote(position)}")
    if position.game.name != "chess":
        raise InputError(f"only chess can be explained, not {position.game}")
    choice = registry.resolve("evaluation", evaluation)
    if choice.member.name != EVALUATION:
        raise SpecError(f"only the evaluation {EVALUATION} can be explained, not {choice}")
    judge = choice.build()
    engine, state, pieces = position.game.engine, position.state, position.pieces
    judge.attach(engine)
    found = [
        Share(at, pieces[at], terms.pop("material"), terms)
        for at, terms in judge.shares(state).items()
    ]
    shares = tuple(sorted(found, key=lambda share: -round(share.placement, 6)))
    if square is None:
        ranked = contenders(shares, position.turn)
        squares = list(dict.fromkeys([ranked[0].square, ranked[-1].square]))
    else:
        squares = [occupied(position, square)]
    return Explanation(
        position,
        judge.value(state, 0),
        shares,
        tuple(reading.constraint_map(engine, state, seat) for seat in range(2)),
        tuple(reading.paths(engine, state, at) for at in squares),
    )
