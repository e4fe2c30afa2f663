"""How fast whole games are played and knowledge is made: python bench/speed/matches.py"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from racing import timed

import moveorder as mo
from moveorder.knowledge.endgame import EndgameTable
from moveorder.knowledge.library import MoveLibrary
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import Opening, draw_openings
from moveorder.studies.playing.player import Player
from moveorder.studies.playing.teaching import teach

GAMES = ("othello", "checkers")
AGENTS = ("random", "depth=1", "depth=4, ordering=history-ads")
OPENINGS = 300
REPEATS = 3


def cpu_seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    return min(timed(work)()[1] for _ in range(repeats))


def count_plies(game: mo.Rules, agent: Agent, openings: list[Opening]) -> int:
    players = [Player(agent, game) for _ in range(game.players)]
    return sum(len(play_game(players, opening, [at]).codes) for at, opening in enumerate(openings))


def main() -> None:
    for game in map(mo.game, GAMES):
        openings = draw_openings(game, OPENINGS, 8, seed=1)
        for agent in map(Agent.of, AGENTS):
            play = partial(count_plies, game, agent, openings)
            seconds = cpu_seconds(play)
            rates = f"{OPENINGS / seconds:,.0f} games/s, {1e6 * seconds / play():.1f} us a move"
            print(f"{game}, {agent}: {rates}")

    library = MoveLibrary("checkers", pieces=12)
    teach(library, "random", 3000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "library")
        saving = cpu_seconds(partial(library.save, path))
        loading = cpu_seconds(partial(MoveLibrary.load, path))
        print(
            f"library of {len(library):,} positions: {path.stat().st_size:,} bytes, "
            f"saved in {saving:.2f} s, loaded in {loading:.2f} s"
        )
    solving = cpu_seconds(lambda: EndgameTable("checkers").endings, 1)
    print(f"endgame table: solved in {solving:.1f} s")


if __name__ == "__main__":
    main()
