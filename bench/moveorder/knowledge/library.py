"""The endgame move library, shaped by reward and punishment."""

from collections.abc import Sequence
from typing import Annotated

from moveorder.games.position import DRAW, Move, Position, Rules
from moveorder.games.traits import games_where
from moveorder.knowledge.base import HEAVIEST, GameKnowledge, heaviest
from moveorder.members.parameters import Between


class MoveLibrary(GameKnowledge):
    """Endgame moves with ratings, for exactly the positions in which they were played.

    The endgame starts when either side has at most `pieces` pieces. The winner's moves in it enter
    with rating 1 or gain 1; the loser's lose 1, and leave at -1. A draw teaches nothing.
    """

    kind = "library"
    title = "move library"
    games = games_where(lambda traits: "library" in traits.knowledge)
    _symmetric = False

    def __init__(self, game: Rules | str, pieces: Annotated[int, Between(1, 32)] = 3) -> None:
        super().__init__(game, pieces=pieces)

    def moves(self, position: Position) -> dict[Move, int]:
        """The ratings of the position's moves in the library, the highest first."""
        found = sorted(self._cursor.look_up(self._state_of(position)), key=lambda row: -row[1])
        return {Move(position.game, code): rating for code, rating, _ in found}

    def advice(self, state: bytes, depth: int) -> list[int] | None:
        return heaviest(self._cursor.look_up(state)) if self._is_endgame(state) else None

    def learn_codes(
        self, states: Sequence[bytes], codes: Sequence[int], winner: int | None
    ) -> None:
        if winner is None or winner == DRAW:
            return
        cursor, turn = self._cursor, self.game.engine.turn
        # A move that a game repeats counts once.
        for state, code in dict.fromkeys(zip(states, codes, strict=False)):
            if not self._is_endgame(state):
                continue
            known = cursor.get(state, code)
            if turn(state) == winner:
                cursor.put(state, code, min(known[0] + 1, HEAVIEST) if known else 1)
            elif known and known[0]:
                cursor.put(state, code, known[0] - 1)
            elif known:
                cursor.remove(state, code)

    def _is_endgame(self, state: bytes) -> bool:
        return bool(self.table.boards.fewest_pieces(state) <= self.settings["pieces"])
