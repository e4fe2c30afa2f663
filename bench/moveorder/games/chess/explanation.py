"""A position's diagrams, and each piece's share of its future-mobility score."""

from collections.abc import Mapping
from dataclasses import dataclass

from moveorder.errors import InputError, SpecError, quote
from moveorder.games.position import Position, game
from moveorder.members import registry
from moveorder_engines.chess import reading
from moveorder_engines.chess.fen import SQUARES

EVALUATION = "future-mobility"


@dataclass(frozen=True)
class Share:
    """What one piece adds to its own side's score, in hundredths of a pawn."""

    square: str
    piece: str  # its letter in FEN
    material: float
    terms: Mapping[str, float]  # all but material

    @property
    def seat(self) -> int:
        return int(self.piece.islower())

    @property
    def placement(self) -> float:
        return sum(self.terms.values())

    @property
    def name(self) -> str:
        """As in `Ng1`, or `e4` for a pawn."""
        return self.piece.upper().replace("P", "") + self.square


@dataclass(frozen=True)
class Diagram:
    """Where one piece can get to, and in how many moves. Its influence has three parts."""

    square: str
    influence: Mapping[str, int]
    engagement: Mapping[str, int]  # by a path with full credit
    exposed: Mapping[str, int]  # only by stopping where it is attacked and not defended
    barred: tuple[str, ...]  # only by stopping where a cheaper piece attacks it
    attacks: tuple[str, ...]  # the enemy pieces in its influence
    defends: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Explanation:
    """It prints as text, and draws itself in a notebook."""

    position: Position
    score: int  # for White: its pieces' shares less Black's, cut to a whole number
    shares: tuple[Share, ...]  # the best-placed first
    constraints: tuple[Mapping[str, str], ...]  # for each seat, each square's cheapest attacker
    diagrams: tuple[Diagram, ...]

    def share(self, square: str) -> Share:
        square = _occupied(self.position, square)
        return next(share for share in self.shares if share.square == square)

    def best(self, seat: int) -> Share:
        """Of the seat's knights, bishops, rooks and queens; if it has none, of all its pieces."""
        return _contenders(self.shares, seat)[0]

    def worst(self, seat: int) -> Share:
        return _contenders(self.shares, seat)[-1]

    def svg(self) -> str:
        from moveorder.games.chess import picture

        return picture.draw(self)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        from moveorder.games.chess import text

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
    judge.attach(position.game.engine)
    engine, state, pieces = position.game.engine, position.state, position.pieces
    found = [
        Share(at, pieces[at], terms.pop("material"), terms)
        for at, terms in judge.shares(state).items()
    ]
    shares = tuple(sorted(found, key=lambda share: -round(share.placement, 6)))
    if square is None:
        ranked = _contenders(shares, position.turn)
        squares = list(dict.fromkeys([ranked[0].square, ranked[-1].square]))
    else:
        squares = [_occupied(position, square)]
    return Explanation(
        position,
        judge.value(state, 0),
        shares,
        tuple(reading.constraint_map(engine, state, seat) for seat in range(2)),
        tuple(_diagram(position, at) for at in squares),
    )


def _contenders(shares: tuple[Share, ...], seat: int) -> list[Share]:
    if seat not in (0, 1):
        raise InputError(f"the seat is 0 for White or 1 for Black, not {quote(seat)}")
    own = [share for share in shares if share.seat == seat]
    return [share for share in own if share.piece not in "PpKk"] or own


def _occupied(position: Position, square: object) -> str:
    name = square.strip().lower() if isinstance(square, str) else None
    if name is None or name not in SQUARES:
        raise InputError(f"a square is one of a1 to h8, not {quote(square)}")
    if name not in position.pieces:
        raise InputError(f"{name} is empty; there are pieces on {' '.join(position.pieces)}")
    return name


def _diagram(position: Position, square: str) -> Diagram:
    paths = reading.paths(position.game.engine, position.state, square)
    pieces = position.pieces
    friends = [at for at in paths.targets if pieces[at].isupper() == pieces[square].isupper()]
    return Diagram(
        square,
        paths.influence,
        paths.safe,
        paths.exposed,
        paths.barred,
        attacks=tuple(at for at in paths.targets if at not in friends),
        defends=tuple(friends),
    )
