"""What ends a game of two seats before its rules do: the clocks, and the agents' own values."""

from collections.abc import Sequence
from time import perf_counter
from typing import Annotated

from moveorder.config.sections import Section
from moveorder.games.position import DRAW, Position
from moveorder.games.traits import traits_of
from moveorder.members.parameters import Between
from moveorder.search.clocks import Clock, FlagFallError
from moveorder.studies.playing.player import Player
from moveorder_engines.core import LARGEST_EVALUATION

# As PGN's tag Termination has them.
TIME_FORFEIT = "time forfeit"
ADJUDICATION = "adjudication"

Moves = Annotated[int, Between(1, 100_000)]


class Resign(Section):
    movecount: Moves
    score: Annotated[int, Between(1, LARGEST_EVALUATION)]
    twosided: bool = False


class Draw(Section):
    movenumber: Annotated[int, Between(0, 100_000)]
    movecount: Moves
    score: Annotated[int, Between(0, LARGEST_EVALUATION)]


class Referee:
    """Of one game. `verdict` is the winner (or DRAW) and why, once it has ended the game."""

    def __init__(self, players: Sequence[Player], resign: Resign | None, draw: Draw | None) -> None:
        self.verdict: tuple[int, str] | None = None
        self._players, self._resign, self._draw = players, resign, draw
        self._game = players[0].rules.engine
        self._losing, self._winning, self._level = [0, 0], [0, 0], 0  # moves in a row
        agents = [player.agent for player in players]
        clocks = [Clock(each.clock, each.time_margin) if each.clock else None for each in agents]
        for player, own in zip(players, clocks, strict=True):
            # An engine is told both times, so an opponent without a clock is shown as its equal.
            player.clocks = [clock or own for clock in clocks] if own else []

    def ask(self, state: bytes, earlier: Sequence[bytes], legal: list[int]) -> int | None:
        """The move of the seat whose turn it is, or None if it comes too late."""
        seat = self._game.turn(state)
        player = self._players[seat]
        began, spent = perf_counter(), player.effort.seconds
        try:
            code = player.choose_code(state, earlier, legal)
            # An engine pays from `go` to `bestmove`, and not for being started.
            elapsed = (
                player.effort.seconds - spent if player.agent.engine else perf_counter() - began
            )
            if player.clocks:
                player.clocks[seat].press(elapsed)
        except FlagFallError:
            is_lost = traits_of(player.rules).can_win(Position(player.rules, state), 1 - seat)
            self.verdict = 1 - seat if is_lost else DRAW, TIME_FORFEIT
            return None
        return code

    def judge(self, before: bytes, after: bytes, plies: int) -> None:
        """After the game's `plies`-th move. A forced one has no value, and breaks no run."""
        seat, resign, draw = self._game.turn(before), self._resign, self._draw
        player, until_drawn = self._players[seat], self._game.plies_until_drawn
        if (left := until_drawn(before)) and (until_drawn(after) or 0) >= left:
            self._level = 0  # in chess, a capture or a pawn's move
        if player.source == "forced":
            return
        value = player.value
        if draw:
            is_level = value is not None and abs(value) <= draw.score
            self._level = self._level + 1 if is_level else 0
            if self._level >= 2 * draw.movecount and plies >= 2 * draw.movenumber:
                self.verdict = DRAW, ADJUDICATION
        if resign:
            lead = value or 0
            self._losing[seat] = self._losing[seat] + 1 if lead <= -resign.score else 0
            self._winning[seat] = self._winning[seat] + 1 if lead >= resign.score else 0
            is_agreed = not resign.twosided or self._winning[1 - seat] >= resign.movecount
            if self._losing[seat] >= resign.movecount and is_agreed:
                self.verdict = 1 - seat, ADJUDICATION
