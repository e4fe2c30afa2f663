"""The job of a match: all the games from one opening."""

import base64
import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from moveorder.errors import RunError
from moveorder.games.position import game as find_game
from moveorder.jobs.tasks import Task
from moveorder.knowledge import storage
from moveorder.search.subject import settings_of, spellings_of
from moveorder.studies.playing.agent import Agent, knowledge_of
from moveorder.studies.playing.games import PlayedGame, play_game, seated
from moveorder.studies.playing.openings import Opening
from moveorder.studies.playing.player import Effort, Player
from moveorder.studies.playing.referee import Draw, Resign

# It changes whenever the same agents would play other games, or count them otherwise.
PLAY_REVISION = "2"
# What a stored game says of each agent.
MEASURES = ("score", "margin", *(field.name for field in fields(Effort)))


def identity(agent: Agent) -> dict[str, Any]:
    """Its keys, with specs in their one spelling and knowledge by its content."""
    checksums = {
        kind: storage.checksum_of(Path(path)) for kind, path in knowledge_of(agent).items()
    }
    keys = {key: value for key, value in settings_of(agent).items() if key != "engine_timeout"}
    return {**keys, **spellings_of(agent), **checksums}


@dataclass(frozen=True)
class Games(Task):
    """Its input is an opening's number and the opening."""

    game: str
    agents: tuple[Agent, ...]
    seed: int
    resign: Resign | None
    draw: Draw | None
    identities: Sequence[dict[str, Any]] = ()  # as they were where the run started

    def subjects(self) -> tuple[Agent, ...]:
        return self.agents

    def start(self) -> Callable[[tuple[int, Opening]], Any]:
        for agent, expected in zip(self.agents, self.identities, strict=False):
            if identity(agent) != expected:
                raise RunError(f"a worker has other knowledge for {agent}. Did a file change?")
        rules = find_game(self.game)
        tables = seated(rules, *(partial(Player, agent) for agent in self.agents))

        def play(given: tuple[int, Opening]) -> dict[str, Any]:
            number, opening = given
            # A seat has the same dice in each game, so that luck cancels as the opening does.
            alike = opening, (self.seed, number), self.resign, self.draw
            is_usual = opening.start == rules.engine.start()
            return {
                "start": "" if is_usual else rules.engine.format(opening.start),
                "games": [_stored(play_game(tables[table], *alike), table) for table in tables],
            }

        return play


def _stored(game: PlayedGame, table: tuple[int, ...]) -> dict[str, Any]:
    strengths, measures = game.rules.engine.strengths(game.states[-1]), []
    for agent in range(max(table) + 1):
        own = [seat for seat, sitter in enumerate(table) if sitter == agent]
        others = [strength for seat, strength in enumerate(strengths) if seat not in own]
        lead = fmean([strengths[seat] for seat in own]) - fmean(others)
        margin = game.margin(own[0]) if len(table) == 2 else lead
        efforts = [sum(getattr(game.efforts[seat], key) for seat in own) for key in MEASURES[2:]]
        measures.append([sum(map(game.score, own)), margin, *efforts])
    moves = zlib.compress(struct.pack(f"<{len(game.codes)}Q", *game.codes), 1)
    return {
        "seats": table,
        "winner": game.winner,
        "reason": game.reason,
        "plies": game.plies,
        "moves": base64.b64encode(moves).decode(),
        "agents": measures,
    }


def unpack_moves(text: str) -> list[int]:
    return [code for (code,) in struct.iter_unpack("<Q", zlib.decompress(base64.b64decode(text)))]
