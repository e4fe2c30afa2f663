"""How fast the server of `moveorder play` stops and answers, and what recording a tree costs."""

import json
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import httpx
from interfaces import serving

import moveorder as mo
from moveorder.web import limits
from moveorder.web.catalogue import Json
from moveorder.web.thinking import Thinking

GAMES = {"othello": 11, "checkers": 13, "focus": 6, "chinese-checkers": 8, "chess": 6}


@contextmanager
def searching(http: httpx.Client, game: str) -> Iterator[None]:
    """A long search is under way meanwhile."""
    body = {"game": game, "agents": [{"depth": 64, "time_limit": limits.SECONDS}, None]}
    with http.stream("POST", "api/think", json=body) as response:
        lines = response.iter_lines()
        while not json.loads(next(lines))["progress"]["work"]:
            pass
        yield


def measure_server(http: httpx.Client) -> None:
    ended, run = threading.Semaphore(0), Thinking.run

    def watched(self: Thinking) -> Json:
        try:
            return run(self)
        finally:
            ended.release()

    Thinking.run = watched  # type: ignore[method-assign]
    stops, answers = [], []
    for game in GAMES:
        with ExitStack() as streams:
            for _ in range(limits.SEARCHES):
                streams.enter_context(searching(http, game))
            for _ in range(10):
                began = time.perf_counter()
                http.post("api/view", json={"game": game}).raise_for_status()
                answers.append(time.perf_counter() - began)
            began = time.perf_counter()
        for _ in range(limits.SEARCHES):
            ended.acquire()
        stops.append(time.perf_counter() - began)
    for name, seconds in ("a board", answers), ("stopping them all", stops):
        print(
            f"During {limits.SEARCHES} searches, {name}: "
            f"median {1000 * statistics.median(seconds):.0f} ms, most {1000 * max(seconds):.0f} ms"
        )


def measure_trees() -> None:
    for game, depth in GAMES.items():
        began = time.process_time()
        tree = mo.search_tree(mo.game(game).start(), depth)
        print(
            f"{game}, depth {depth}: {tree.result.nodes:,} nodes, "
            f"search {tree.result.seconds:.2f} s, "
            f"search and recording {time.process_time() - began:.2f} s of CPU"
        )


def main() -> None:
    with serving() as http:
        measure_server(http)
    measure_trees()


if __name__ == "__main__":
    main()
