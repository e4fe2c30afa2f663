"""The position memory: searches that need not be repeated."""

from typing import NamedTuple

from moveorder.errors import SpecError
from moveorder.games.position import Move, Position, Rules
from moveorder.knowledge.base import MoveKnowledge

# How `valued_by` ends if a position's images may have other values.
UNSYMMETRIC = ", without symmetries"


class Remembered(NamedTuple):
    value: int  # for the seat to move
    depth: int


class PositionMemory(MoveKnowledge):
    """The deepest search of each position, found again under the symmetries that its values have.

    `valued_by` names the evaluation and the tree of the first agent that taught it. No agent that
    values positions in another way can use or teach it.
    """

    kind = "memory"
    title = "position memory"

    def __init__(self, game: Rules | str, valued_by: str = "") -> None:
        super().__init__(game, valued_by=valued_by)
        self.table.symmetric &= not valued_by.endswith(UNSYMMETRIC)

    def check_values(self, valued_by: str) -> None:
        own = self.settings["valued_by"]
        if own != valued_by and (own or len(self)):
            raise SpecError(
                f"the position memory holds values of {own}, which an agent with {valued_by} "
                "cannot reuse: teach a new memory"
            )

    def adopt_values(self, valued_by: str) -> None:
        """Before it is taught."""
        self.check_values(valued_by)
        if not self.settings["valued_by"]:
            self.settings["valued_by"] = valued_by
            self.table.symmetric &= not valued_by.endswith(UNSYMMETRIC)

    def moves(self, position: Position) -> dict[Move, Remembered]:
        """The remembered move, with any that a symmetry makes the same; empty if there is none."""
        found = self._cursor.look_up(self._state_of(position))
        return {Move(position.game, code): Remembered(value, depth) for code, depth, value in found}

    def advice(self, state: bytes, depth: int) -> list[int]:
        """The remembered move and its images, if the search was at least so deep."""
        return [code for code, reached, _ in self._cursor.look_up(state) if reached >= depth]

    def remember(self, state: bytes, code: int, value: int, depth: int) -> None:
        for old, reached, _ in self._cursor.look_up(state)[:1]:
            if reached > depth:
                return
            self._cursor.remove(state, old)
        self._cursor.put(state, code, depth, value)
