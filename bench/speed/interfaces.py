"""Each feature through each interface, as a multiple of its time in the core.

    python bench/speed/interfaces.py [FEATURE...]

Times are on the clock, with every default, so runs use all cores and write their reports.
Python and the page are warm; a command and a config pay for their process.
"""

import cProfile
import json
import pstats
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import chdir, contextmanager, redirect_stderr
from functools import partial
from io import StringIO
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import httpx
from solvers import generated

import moveorder as mo
from moveorder.jobs.progress import say
from moveorder.report.tables import Table, markdown, number
from moveorder.web import server
from moveorder.web.app import create_app
from moveorder.web.catalogue import Catalogue
from moveorder.web.knowledge import Knowledge

OTHELLO, MOVES = mo.game("othello"), "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7"
MIDGAME = OTHELLO.start().play(MOVES)
ENOUGH_SECONDS = 1.0  # of repeats
TREES = count()  # the page keeps a tree under its id


class Use(NamedTuple):
    label: str
    python: Callable[..., object]  # it takes `jobs`, and need not use them
    command: list[str] | None = None
    config: str | None = None
    page: Callable[[], tuple[str, dict[str, Any]]] | None = None


def searching(depth: int) -> Use:
    keys: dict[str, Any] = {"depth": depth, "preset": "fast"}
    return Use(
        f"A search to depth {depth}",
        lambda **_: mo.search(MIDGAME, **keys),
        ["search", "othello", f"--moves={MOVES}", f"--depth={depth}", "--preset=fast"],
        page=lambda: ("think", {"game": "othello", "moves": MOVES.split(), "agents": [keys, None]}),
    )


def recording(depth: int) -> Use:
    tree = {"game": "othello", "moves": MOVES.split(), "depth": depth}
    return Use(
        f"A tree of depth {depth}",
        lambda **_: mo.search_tree(MIDGAME, depth),
        page=lambda: ("tree", {"tree": tree | {"id": str(next(TREES))}}),
    )


def solving(positions: int, file: Path) -> Use:
    file.write_text("\n".join(generated(positions)))
    return Use(
        f"Solving {positions} of 20 empty squares",
        lambda **_: [*map(mo.solve, mo.read_positions(OTHELLO, file))],
        ["solve", "othello", str(file)],
        f"variants = [{{preset = 'solver'}}]\n[[cases]]\ngame = 'othello'\npositions = '{file}'",
    )


def comparing(trials: int, depth: int) -> Use:
    case = {"game": "othello", "depth": depth, "trials": trials, "lead_in": 5}
    return Use(
        f"An experiment of {trials} trials, depth {depth}",
        partial(mo.run, {"orderings": ["history-ads", "killer"], "cases": [case]}),
        config="orderings = ['history-ads', 'killer']\n[[cases]]\n"
        + "".join(f"{key} = {value!r}\n" for key, value in case.items()),
    )


def playing(openings: int, depth: int) -> Use:
    agents = f"depth={depth}", f"depth={depth}, ordering=killer"
    return Use(
        f"A match of {openings} openings, depth {depth}",
        partial(mo.play_match, "othello", *agents, openings=openings),
        ["match", "othello", *agents, f"--openings={openings}"],
    )


def scoring(quick: bool) -> Use:
    return Use(
        "A quick look at the benchmark" if quick else "The benchmark",
        partial(mo.benchmark, "killer(slots=5)", quick=quick),
        ["benchmark", "killer(slots=5)", *["--quick"] * quick],
    )


def tuning(tries: int) -> Use:
    spec = "history-ads(limit=1..500)"
    return Use(
        f"Tuning with {tries} tries",
        partial(mo.tune, spec, tries=tries, tracks=["plain"], games=["othello"]),
        ["tune", spec, f"--tries={tries}", "--track=plain", "--game=othello"],
    )


def learning(games: int) -> Use:
    return Use(
        f"Learning from {games:,} games",
        partial(mo.train, "othello", "regression", games=games),
        ["learn", "othello", "regression", f"--games={games}"],
    )


def features(folder: Path) -> dict[str, Callable[[], list[Use]]]:
    return {
        "search": lambda: [searching(4), searching(14)],
        "tree": lambda: [recording(4), recording(10)],
        "solve": lambda: [solving(size, folder / f"{size}.obf") for size in (1, 30)],
        "run": lambda: [comparing(10, 4), comparing(300, 9)],
        "match": lambda: [playing(10, 2), playing(200, 7)],
        "benchmark": lambda: [scoring(quick=True), scoring(quick=False)],
        "tune": lambda: [tuning(10), tuning(100)],
        "learn": lambda: [learning(100), learning(5000)],
    }


def seconds_of(work: Callable[[], object]) -> float:
    """Each time in an empty folder, so that nothing is resumed."""
    times = list[float]()
    while sum(times) < ENOUGH_SECONDS and len(times) < 100:
        with TemporaryDirectory() as folder, chdir(folder), redirect_stderr(StringIO()):
            started = time.perf_counter()
            work()
            times.append(time.perf_counter() - started)
    return median(times)


class Here:
    """In place of a worker, so that the profile sees its searches."""

    def submit(self, work: Callable[[Any], Any], batch: Any) -> Future[Any]:
        done = Future[Any]()
        done.set_result(work(batch))
        return done

    def shutdown(self, **_: object) -> None:
        pass


def core_seconds(use: Use) -> float:
    """What one process spends in the core's searches."""
    profile, runs = cProfile.Profile(), count()
    with patch("moveorder.jobs.workers._new_pool", Here):
        seconds_of(lambda: (profile.runcall(use.python, jobs=1), next(runs)))
    calls = pstats.Stats(profile).stats.items()  # type: ignore[attr-defined]
    own = [took for (*_, name), (_, _, took, *_) in calls if "'run' of 'moveorder_eng" in name]
    return float(sum(own) / next(runs))


def command(words: list[str]) -> None:
    done = subprocess.run([sys.executable, "-m", "moveorder", *words], capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())


def run_config(text: str) -> None:
    Path("own.toml").write_text(text)
    command(["run", "own.toml"])


def ask(http: httpx.Client, request: Callable[[], tuple[str, dict[str, Any]]]) -> None:
    route, body = request()
    answer = json.loads(http.post(f"api/{route}", json=body).text.splitlines()[-1])
    if "error" in answer:
        sys.exit(answer["error"])


@contextmanager
def serving() -> Iterator[httpx.Client]:
    catalogue = Catalogue()
    running = server.create_server(create_app(catalogue, Knowledge(catalogue.first_game)))
    with server.listen(0) as listener:
        threading.Thread(target=running.run, args=[[listener]], daemon=True).start()
        address = f"http://{server.LOOPBACK}:{listener.getsockname()[1]}/"
        with httpx.Client(base_url=address, trust_env=False, timeout=60) as http:
            yield http


def measure(use: Use, http: httpx.Client) -> dict[str, str]:
    core = core_seconds(use)
    ways = {
        "Python": use.python,
        "Command": use.command and partial(command, use.command),
        "Config": use.config and partial(run_config, use.config),
        "Page": use.page and partial(ask, http, use.page),
    }
    row = {"": use.label, "Core, ms": f"{1000 * core:,.{2 * (core < 0.01)}f}"}
    for name, way in ways.items():
        multiple = seconds_of(way) / core if callable(way) else None
        row[name] = "" if multiple is None else number(multiple, int(multiple < 10))
    say(" | ".join(row.values()))
    return row


def main() -> None:
    with TemporaryDirectory() as folder, serving() as http:
        known = features(Path(folder))
        rows = [measure(use, http) for name in sys.argv[1:] or known for use in known[name]()]
    print(markdown("Interfaces", [Table.of("Time on the clock, over that in the core", rows)]))


if __name__ == "__main__":
    main()
