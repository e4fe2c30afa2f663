"""A position with its answer."""

from collections.abc import Iterable
from typing import Any

from moveorder.games.position import Move, Position

WIN = 10_000  # a search adds it to the margin of a won game, or takes the plies to the win from it


class Problem(Position):
    """A position from a file, with any answer that the file gives. It equals the plain position."""

    __slots__ = ("avoid_moves", "best_moves", "name", "notes", "place", "score")

    def __init__(
        self,
        position: Position,
        best_moves: Iterable[Move] = (),
        avoid_moves: Iterable[Move] = (),
        score: int | None = None,
        name: str = "",
        place: str = "",
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__(position.game, position.state)
        self.best_moves = tuple(best_moves)  #: The moves that solve it.
        self.avoid_moves = tuple(avoid_moves)  #: The moves that fail it.
        self.score = score  #: The exact value for the side to move, or None.
        self.name = name  #: Its name in the file.
        self.place = place  #: The file and the line.
        self.notes = tuple(notes)  #: Whatever else its line says.

    def solved_by(self, move: Move | str | None, value: int | None = None) -> bool | None:
        """Whether a search's move and value agree with the file, or None if it has no answer.

        Without a value, the move alone is judged. A value that tells only who wins is judged alone.
        """
        if self.score is not None and value in (WIN, -WIN):
            return self.score * value > 0
        checks = []
        if self.best_moves or self.avoid_moves:
            played = None if move is None else self.move(move)
            checks.append(played is not None and played not in self.avoid_moves)
            checks.append(not self.best_moves or played in self.best_moves)
        if self.score is not None and value is not None:
            if abs(value) > WIN:
                value -= WIN if value > 0 else -WIN
            checks.append(value == self.score)
        return all(checks) if checks else None

    def __reduce__(self) -> tuple[Any, Any]:
        plain = Position(self.game, self.state)
        answer = self.best_moves, self.avoid_moves, self.score
        return Problem, (plain, *answer, self.name, self.place, self.notes)
