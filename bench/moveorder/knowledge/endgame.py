"""The checkers endgame table, and what it says of a library's moves."""

from functools import cached_property
from typing import Annotated, Any, NamedTuple

from moveorder.errors import SpecError
from moveorder.games.position import Move, Position, Rules
from moveorder.games.traits import games_where
from moveorder.knowledge.base import Knowledge, MoveKnowledge, rules_text
from moveorder.members.parameters import Between
from moveorder_engines.knowledge.endgame import MAX_PIECES, Endings

Pieces = Annotated[int, Between(2, MAX_PIECES)]


class Solution(NamedTuple):
    result: int  # 1, 0 or -1 for the side to move
    plies: int  # to the end, if the winner hurries and the loser delays; 0 in a draw


class Audit(NamedTuple):
    """Of some stored moves, those that the table can judge."""

    covered: int
    critical: int  # of those, in positions where some move gives away a win or a draw
    confirmed: int  # of those, the ones that give nothing away
    by_chance: float  # how many of as many random moves would give nothing away


class EndgameTable(Knowledge):
    """The true result of every checkers position with at most `pieces` pieces in all.

    The positions are solved when the table is first used. As in a search, there is no move limit
    and no rule against repetition.
    """

    kind = "endgame"
    title = "endgame table"
    games = games_where(lambda traits: "endgame" in traits.knowledge)

    def __init__(self, game: Rules | str, pieces: Pieces = MAX_PIECES) -> None:
        super().__init__(game, pieces=pieces)

    @cached_property
    def endings(self) -> Endings:
        return Endings(self.game.engine, self.settings["pieces"])

    def probe(self, position: Position) -> Solution | None:
        """The true result, or None if the position has too many pieces."""
        found = self.endings.probe(self._state_of(position))
        return found and Solution(*found)

    def moves(self, position: Position) -> dict[Move, Solution]:
        """What each move leaves the side that plays it, the best first; empty if not covered."""
        found = sorted(self._outcomes(self._state_of(position)).items(), key=lambda x: _rank(x[1]))
        return {Move(position.game, code): outcome for code, outcome in found}

    def advice(self, state: bytes, depth: int) -> list[int] | None:
        outcomes = self._outcomes(state)
        if not outcomes:
            return None
        best = min(outcomes.values(), key=_rank)
        return [code for code, outcome in outcomes.items() if outcome == best]

    def audit(self, knowledge: MoveKnowledge) -> Audit:
        """Judge every move of a library, a book or a memory that lies within the table."""
        if rules_text(knowledge.game) != rules_text(self.game):
            raise SpecError(f"the endgame table is for {self.game}, not {knowledge.game}")
        covered = critical = confirmed = 0
        by_chance = 0.0
        for state, code, _, _ in knowledge.table.rows():
            results = {move: found.result for move, found in self._outcomes(state).items()}
            covered += bool(results)
            if len(set(results.values())) > 1:
                best = max(results.values())
                critical += 1
                confirmed += results[code] == best
                by_chance += [*results.values()].count(best) / len(results)
        return Audit(covered, critical, confirmed, by_chance)

    def facts(self) -> dict[str, Any]:
        counts = [self.endings.census(n) for n in range(2, self.settings["pieces"] + 1)]
        wins, draws, losses, longest = zip(*counts, strict=True)
        return {
            **super().facts(),
            "positions": sum(wins + draws + losses),
            "wins": sum(wins),
            "draws": sum(draws),
            "losses": sum(losses),
            "longest_win": max(longest),
        }

    def _outcomes(self, state: bytes) -> dict[int, Solution]:
        game, probe = self.game.engine, self.endings.probe
        outcomes = {}
        for code in game.legal_moves(state) if probe(state) else ():
            result, plies = probe(game.after(state, code)) or (0, 0)
            outcomes[code] = Solution(-result, plies + 1 if result else 0)
        return outcomes

    def _body(self) -> bytes:
        return self.endings.dump()

    def _fill(self, body: bytes) -> None:
        self.endings = Endings(self.game.engine, self.settings["pieces"], body)


def _rank(outcome: Solution) -> tuple[int, int]:
    return -outcome.result, outcome.result * outcome.plies
