"""The opening book, from game records."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from moveorder.games.position import DRAW, Move, Position, Rules
from moveorder.knowledge.base import HEAVIEST, GameKnowledge, heaviest
from moveorder.members.parameters import Between


class BookMove(NamedTuple):
    games: int
    points: int  # 2 for each win, and 1 for each draw or unknown result


class OpeningBook(GameKnowledge):
    """The moves of the first `plies` of each game, found again under the board's symmetries.

    It advises the move with the most points, among those played in at least `min_games` games.
    """

    kind = "book"
    title = "opening book"

    def __init__(
        self,
        game: Rules | str,
        plies: Annotated[int, Between(1, 1000)] = 16,
        min_games: Annotated[int, Between(1, HEAVIEST)] = 1,
    ) -> None:
        super().__init__(game, plies=plies, min_games=min_games)

    def moves(self, position: Position) -> dict[Move, BookMove]:
        """The position's moves in the book, those with the most points first."""
        found = sorted(self._cursor.look_up(self._state_of(position)), key=lambda row: -row[1])
        return {Move(position.game, code): BookMove(games, points) for code, points, games in found}

    def advice(self, state: bytes, depth: int) -> list[int] | None:
        least = self.settings["min_games"]
        return heaviest([row for row in self._cursor.look_up(state) if row[1] and row[2] >= least])

    def learn_codes(
        self, states: Sequence[bytes], codes: Sequence[int], winner: int | None
    ) -> None:
        opening = zip(states, codes[: self.settings["plies"]], strict=False)
        for state, code in dict.fromkeys(opening):
            move = Move(self.game, code)
            if not move.is_pass:
                points, games = self._cursor.get(state, code) or (0, 0)
                points += 1 if winner in (None, DRAW) else 2 * (winner == move.seat)
                self._cursor.put(state, code, min(points, HEAVIEST), min(games + 1, HEAVIEST))
