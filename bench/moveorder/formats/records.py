"""A game as files hold it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from moveorder.errors import IllegalMoveError, InputError, quote
from moveorder.games.notation import Notation, WordError
from moveorder.games.position import DRAW, Move, Position


@dataclass(frozen=True, init=False)
class GameRecord:
    """A game, or the start of one. Records that differ only in their `place` are equal."""

    start: Position  #: The first position.
    moves: tuple[Move, ...]  #: The moves, with the forced passes.
    winner: int | None  #: A seat, `moveorder.DRAW`, or None if it is unknown.
    tags: Mapping[str, str] = field(hash=False)  #: Tags such as `Event`.
    #: Comments, keyed by the number of moves played before each.
    comments: Mapping[int, str] = field(hash=False)
    place: str = field(compare=False)  #: The file and the line.

    def __init__(
        self,
        start: Position,
        moves: Iterable[Move | str] | str = (),
        winner: int | None = None,
        tags: Mapping[str, str] | None = None,
        comments: Mapping[int, str] | None = None,
        place: str = "",
    ) -> None:
        vars(self).update(
            start=start,
            moves=_resolved(start, moves),
            winner=winner,
            tags=dict(tags or {}),
            comments=dict(comments or {}),
            place=place,
        )

    def positions(self) -> list[Position]:
        """Every position from the start to the end: one more than there are moves."""
        start = Position(self.start.game, self.start.state)
        return list(accumulate(self.moves, Position.play, initial=start))


def _resolved(start: Position, given: Iterable[Move | str] | str) -> tuple[Move | str, ...]:
    """Moves given as text are played out, and may leave out forced passes."""
    moves = tuple(start.game.engine.split_moves(given) if isinstance(given, str) else given)
    if set(map(type, moves)) <= {Move}:
        return moves
    try:
        return tuple(Notation(start.game).replay(start, [str(move) for move in moves]).moves)
    except WordError as error:
        raise IllegalMoveError(str(error)) from None


def check_notes(record: GameRecord) -> None:
    """Refuse a winner, a tag or a comment that no file could hold."""
    seats = (None, DRAW, *range(record.start.game.players))
    if isinstance(record.winner, bool | float) or record.winner not in seats:
        raise InputError(f"the winner is a seat, a draw or unknown, not {quote(record.winner)}")
    for text in (*record.tags, *record.tags.values(), *record.comments.values()):
        if not isinstance(text, str) or text.encode(errors="replace").decode() != text:
            raise InputError(f"tags and comments are text, not {quote(text)}")
    for played in record.comments:
        if type(played) is not int or not 0 <= played <= len(record.moves):
            raise InputError(f"a comment follows move {quote(played)} of {len(record.moves)}")
