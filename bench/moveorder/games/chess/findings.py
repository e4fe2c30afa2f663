"""A position's diagrams, and each piece's share of its future-mobility score."""

from collections.abc import Mapping
from dataclasses import dataclass

from moveorder.errors import InputError, quote
from moveorder.games.position import Position
from moveorder_engines.chess.fen import SQUARES
from moveorder_engines.chess.reading import Paths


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
class Findings:
    position: Position
    score: int  #: For White: its pieces' shares less Black's, cut to a whole number.
    #: Each piece's `name`, `material` and `terms`, the best-placed first.
    shares: tuple[Share, ...]
    constraints: tuple[Mapping[str, str], ...]  #: For each seat, each square's cheapest attacker.
    diagrams: tuple[Paths, ...]  #: The influence and engagement of the pieces that are shown.

    def share(self, square: str) -> Share:
        """What the piece on a square adds to the score."""
        square = occupied(self.position, square)
        return next(share for share in self.shares if share.square == square)

    def best(self, seat: int) -> Share:
        """The seat's best-placed knight, bishop, rook or queen, or else its best-placed piece."""
        return contenders(self.shares, seat)[0]

    def worst(self, seat: int) -> Share:
        """The worst-placed of the same pieces."""
        return contenders(self.shares, seat)[-1]


def contenders(shares: tuple[Share, ...], seat: int) -> list[Share]:
    if seat not in (0, 1):
        raise InputError(f"the seat is 0 for White or 1 for Black, not {quote(seat)}")
    own = [share for share in shares if share.seat == seat]
    return [share for share in own if share.piece not in "PpKk"] or own


def occupied(position: Position, square: object) -> str:
    name = square.strip().lower() if isinstance(square, str) else None
    if name is None or name not in SQUARES:
        raise InputError(f"a square is one of a1 to h8, not {quote(square)}")
    if name not in position.pieces:
        raise InputError(f"{name} is empty; there are pieces on {' '.join(position.pieces)}")
    return name
