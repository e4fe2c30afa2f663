"""The agents' moves, as work that reports its progress and can be stopped."""

import time
from collections.abc import Sequence

from moveorder.errors import InputError
from moveorder.games.commentary import name_in
from moveorder.games.position import Move, Position, Rules
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.player import Player
from moveorder.web import requests
from moveorder.web.catalogue import Catalogue, Json, agent_keys
from moveorder.web.knowledge import Knowledge
from moveorder.web.lines import Line
from moveorder_engines.dice import Dice
from moveorder_engines.rolls import draw_outcome


def build_player(
    asked: requests.Seated, rules: Rules, catalogue: Catalogue, knowledge: Knowledge
) -> Player:
    keys = catalogue.subject_keys(asked, agent_keys()) | {"ties": "random"}
    agent = Agent(
        library=knowledge.library(rules) if asked.library else None,
        book=knowledge.book(rules) if asked.book else None,
        **{"random": True} if asked.random else keys,
    )
    return Player(agent, rules)


def _names_along(position: Position, line: Sequence[Move]) -> list[str]:
    """A line may hold moves that are out of turn, or be left from the search before."""
    if not line or line[0] not in position.legal_moves():
        return [str(move) for move in line]
    return [name_in(position, line[0]), *_names_along(position.play(line[0]), line[1:])]


class Thinking:
    """One move, and then more for as long as the request's `span` lasts."""

    def __init__(self, request: requests.Think, catalogue: Catalogue, knowledge: Knowledge) -> None:
        rules = catalogue.rules(request.game)
        self._line, self._span = Line(rules, request), request.span
        if len(request.agents) != rules.players:
            raise InputError(f"{rules} has {rules.players} seats, not {len(request.agents)}")
        self._players = {
            seat: build_player(keys, rules, catalogue, knowledge)
            for seat, keys in enumerate(request.agents)
            if keys is not None
        }
        for seat, player in self._players.items():
            player.start_game(request.seed, len(request.moves), seat)
        first = self._next_player()
        if first is None:
            raise InputError("no agent is to move")
        self._player, self._is_stopped, self._dice = first, False, request.dice
        self._played: list[Json] = []
        self._first_ply, self._root = len(self._line.moves), self._line.positions[-1]

    def run(self) -> Json:
        until = time.monotonic() + self._span
        while True:
            began = time.monotonic()
            *earlier, self._root = self._line.positions
            move, source = self._rolled() or self._player.choose(self._root, earlier)[:2]
            self._line.append(move)
            now, following = time.monotonic(), self._next_player()
            played = {"move": str(move), "name": self._line.names[-1]}
            self._played.append(played | {"source": source, "ms": round(1000 * (now - began))})
            if following is None or now >= until or self._is_stopped:
                return self.progress()
            self._player = following

    def progress(self) -> Json:
        """The moves so far, and the search for the latest or the next."""
        played, status = self._played[:], self._player.status()
        return {
            "played": played,
            "turns": [position.turn for position in self._line.positions[self._first_ply :]],
            "seat": status.line[0].seat if status.line else None,
            "source": self._player.source,
            "depth": status.depth,
            "work": status.work,
            "value": status.value,
            "line": [str(move) for move in status.line],
            "names": _names_along(self._root, status.line),
        }

    def stop(self) -> None:
        self._is_stopped = True
        for player in self._players.values():
            player.stop()

    def _rolled(self) -> tuple[Move, str] | None:
        """It depends on the place in the game alone, so taking back gives no other roll."""
        rules, dice = self._line.rules, Dice(self._dice, len(self._line.moves))
        code = draw_outcome(rules.engine, self._root.state, dice)
        return None if code is None else (Move(rules, code), "roll")

    def _next_player(self) -> Player | None:
        return None if self._line.outcome() else self._players.get(self._line.positions[-1].turn)
