"""What files hold: games, and positions with their answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from moveorder.errors import IllegalMoveError, InputError, quote
from moveorder.formats.replay import Replayer, WordError
from moveorder.games.position import DRAW, Move, Position

WIN = 10_000  # what a search adds to the margin of a won game of Othello


@dataclass(frozen=True, init=False)
class GameRecord:
    """A game, or the start of one. Records that differ only in their `place` are equal."""

    start: Position
    moves: tuple[Move, ...]  # forced passes included
    winner: int | None  # a seat, DRAW, or None if unknown
    tags: Mapping[str, str] = field(hash=False)
    comments: Mapping[int, str] = field(hash=False)  # by the number of moves played before
    place: str = field(compare=False)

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
        rules, state = self.start.game, self.start.state
        engine = rules.engine
        positions = [Position(rules, state)]
        for move in self.moves:
            if move._rules is not rules or move.code not in engine.legal_moves(state):
                positions[-1].move(move)  # raises, with the cause
            state = engine.after(state, move.code)
            positions.append(Position(rules, state))
        return positions


def _resolved(start: Position, given: Iterable[Move | str] | str) -> tuple[Move | str, ...]:
    """Moves given as text are played out, and may leave out forced passes."""
    moves = tuple(start.game.engine.split_moves(given) if isinstance(given, str) else given)
    if set(map(type, moves)) <= {Move}:
        return moves
    replayer = Replayer(start.game)
    try:
        return replayer.moves(replayer.replay(start, [str(move) for move in moves]))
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


class Problem(Position):
    """A position from a file, with any answer that the file gives. It equals the plain position."""

    __slots__ = ("avoid_moves", "best_moves", "name", "place", "score")

    def __init__(
        self,
        position: Position,
        best_moves: Iterable[Move] = (),
        avoid_moves: Iterable[Move] = (),
        score: int | None = None,
        name: str = "",
        place: str = "",
    ) -> None:
        super().__init__(position.game, position.state)
        self.best_moves = tuple(best_moves)
        self.avoid_moves = tuple(avoid_moves)
        self.score = score  # exact, for the side to move
        self.name = name
        self.place = place

    def solved_by(self, move: Move | str | None, value: int | None = None) -> bool | None:
        """Whether a search's move and value agree with all that the file says; None if it is mute.

        Without a value, the move alone is judged.
        """
        checks = []
        if self.best_moves or self.avoid_moves:
            played = None if move is None else self.move(move)
            checks.append(played is not None and played not in self.avoid_moves)
            checks.append(not self.best_moves or played in self.best_moves)
        if self.score is not None and value is not None:
            if self.game.name == "othello" and abs(value) > WIN:
                value -= WIN if value > 0 else -WIN
            checks.append(value == self.score)
        return all(checks) if checks else None

    def __reduce__(self) -> tuple[Any, Any]:
        plain = Position(self.game, self.state)
        answer = self.best_moves, self.avoid_moves, self.score
        return Problem, (plain, *answer, self.name, self.place)
