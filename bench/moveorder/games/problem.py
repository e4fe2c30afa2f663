"""A position with its answer."""

from dataclasses import dataclass, fields
from typing import Any

from moveorder.games.position import Move, Position

WIN = 10_000  # a search adds it to the margin of a won game, or takes the plies to the win from it


@dataclass(eq=False, repr=False, slots=True)
class Problem(Position):
    """A position from a file, with any answer that the file gives. It equals the plain position."""

    position: Position  #: The plain position.
    best_moves: tuple[Move, ...] = ()  #: The moves that solve it.
    avoid_moves: tuple[Move, ...] = ()  #: The moves that fail it.
    score: int | None = None  #: The exact value for the side to move, or None.
    name: str = ""  #: Its name in the file.
    place: str = ""  #: The file and the line.
    notes: tuple[str, ...] = ()  #: Whatever else its line says.

    def __post_init__(self) -> None:
        Position.__init__(self, self.position.game, self.position.state)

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
        return Problem, tuple(getattr(self, field.name) for field in fields(self))
