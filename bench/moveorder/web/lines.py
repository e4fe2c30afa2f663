"""The game that a request carries: its positions, and how it ended."""

from functools import lru_cache
from typing import NamedTuple

from moveorder.errors import InputError
from moveorder.games.commentary import name_in, why_ended
from moveorder.games.position import DRAW, Move, Position, Rules
from moveorder.studies.playing.games import FINISHED, ending
from moveorder.web.requests import Claim, OfPosition


class Outcome(NamedTuple):
    winner: int  # a seat or DRAW
    reason: str


class Line:
    def __init__(self, rules: Rules, request: OfPosition) -> None:
        self.rules = rules
        self.positions = [rules.start() if request.start is None else rules.parse(request.start)]
        self.moves: list[Move] = []
        self.names: list[str] = []  # of the moves, as people call them
        for text in request.moves:
            self.append(text)

    def append(self, given: Move | str) -> None:
        move, name, position = _step(self.positions[-1], given)
        self.names.append(name)
        self.moves.append(move)
        self.positions.append(position)

    def outcome(self, claim: Claim | None = None) -> Outcome | None:
        ended = ending(self.rules, [position.state for position in self.positions])
        claimed = self._claimed(claim) if claim else None
        # Elsewhere a game has another move limit, and a repetition draws only when it is claimed.
        overrules = claim and claim.kind == "recorded" and not self.positions[-1].is_over
        if ended is None or (overrules and claimed and claimed.winner != ended[0]):
            return claimed
        return Outcome(ended[0], "" if ended[1] == FINISHED else ended[1])

    def explain(self, claim: Claim | None) -> str:
        """Why it ended, where the outcome's reason does not say it all."""
        outcome = self.outcome(claim)
        if outcome == self.outcome():
            return why_ended(self.positions)
        if claim and claim.kind == "resigned" and self.rules.players > 2:
            return "The strongest of the other seats wins, and a tie for that is a draw."
        return ""

    def _claimed(self, claim: Claim) -> Outcome:
        if claim.kind == "agreed":
            return Outcome(DRAW, "by agreement")
        if claim.kind == "recorded" and claim.seat is None:
            return Outcome(DRAW, "as recorded")
        if claim.seat is None or claim.seat >= self.rules.players:
            raise InputError(f"{self.rules} has no seat {claim.seat}")
        if claim.kind == "recorded":
            return Outcome(claim.seat, "as recorded")
        name = self.rules.engine.seat_names()[claim.seat]
        return Outcome(self._strongest_but(claim.seat), f"{name} resigned")

    def _strongest_but(self, loser: int) -> int:
        others = dict(enumerate(self.positions[-1].strengths))
        del others[loser]
        best = [seat for seat, strength in others.items() if strength == max(others.values())]
        return best[0] if len(best) == 1 else DRAW


def seat_or_none(winner: int) -> int | None:
    return None if winner == DRAW else winner


# Every request replays its game from the start.
@lru_cache(maxsize=20_000)
def _step(position: Position, given: Move | str) -> tuple[Move, str, Position]:
    move = position.move(given)
    return move, name_in(position, move), position.play(move)
