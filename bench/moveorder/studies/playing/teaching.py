"""Filling a library, a book or a memory from an agent's games against itself."""

import zlib
from collections.abc import Callable, Iterator

from moveorder.errors import InputError, SpecError, quote
from moveorder.knowledge.base import GameKnowledge, Knowledge, MoveKnowledge
from moveorder.knowledge.memory import PositionMemory
from moveorder.members.parameters import whole_number
from moveorder.members.plugins.failures import PluginGuard
from moveorder.search.subject import changed, flag
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import PlayedGame, play_game
from moveorder.studies.playing.openings import MAX_OPENING_PLIES, OPENING_PLIES, random_opening
from moveorder.studies.playing.player import Player

MAX_GAMES = 10**9
_STREAM = 0x7EAC  # so that no match with the same seed replays these games


@PluginGuard()
def teach(
    knowledge: Knowledge,
    teacher: Agent | str,
    games: int,
    *,
    opening_plies: int = OPENING_PLIES,
    consult: bool = False,
    seed: int = 1,
    on_game: Callable[[int], None] | None = None,
) -> None:
    """Let `teacher` play itself from random openings, while `knowledge` learns from each game.

    With `consult`, the teacher also uses what has been learned so far. `on_game` is told how many
    games are finished.
    """
    origin = origin_of(knowledge)
    played = self_play(knowledge, teacher, games, opening_plies, consult, seed, origin)
    for done, game in enumerate(played, start=1):
        watch(knowledge, game)
        if on_game:
            on_game(done)


def self_play(
    knowledge: Knowledge,
    teacher: Agent | str,
    games: int,
    opening_plies: int = OPENING_PLIES,
    consult: bool = False,
    seed: int = 1,
    origin: int = 0,
    first: int = 0,
) -> Iterator[PlayedGame]:
    """The teacher's games from number `first` on. A memory learns while they are played."""
    players = teachers(knowledge, Agent.of(teacher), consult)
    plies = whole_number("opening_plies", opening_plies, 0, MAX_OPENING_PLIES)
    seed = whole_number("seed", seed, 0, 2**63 - 1)
    numbers = range(first, whole_number("games", games, 0, MAX_GAMES))
    seeds = ((_STREAM + origin, seed, number) for number in numbers)
    return (
        play_game(players, random_opening(knowledge.game, plies, *keys), keys) for keys in seeds
    )


def origin_of(knowledge: Knowledge) -> int:
    """What is already known picks the games, so that teaching again repeats none."""
    is_new = not isinstance(knowledge, MoveKnowledge) or len(knowledge) == 0
    return 0 if is_new else zlib.crc32(bytes(knowledge))


def watch(knowledge: Knowledge, game: PlayedGame) -> None:
    if isinstance(knowledge, GameKnowledge):
        knowledge.learn_codes(game.states, game.codes, game.winner)


def teachers(knowledge: Knowledge, agent: Agent, consult: bool) -> list[Player]:
    if not isinstance(knowledge, MoveKnowledge):
        raise InputError(f"only a library, a book or a memory is taught, not {quote(knowledge)}")
    if agent.clock:
        raise SpecError("a game lost on time teaches nothing, so a teacher has no clock")
    if flag("consult", consult) and getattr(agent, knowledge.kind) not in (None, knowledge):
        raise SpecError(f"consult gives the teacher a {knowledge.kind}, so it cannot have another")
    if consult:
        agent = changed(agent, {knowledge.kind: knowledge})
    players = [Player(agent, knowledge.game) for _ in range(knowledge.game.players)]
    if isinstance(knowledge, PositionMemory):
        if agent.random:
            raise SpecError("a random agent does not search, so it cannot teach a memory")
        for player in players:
            player.remember_in(knowledge)
    return players
