"""A million small searches, and the paper on one worker and two: python bench/speed/scale.py"""

import multiprocessing
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

import moveorder as mo
from moveorder.jobs.session import Session

MILLION = {
    "trials": 50_000,
    "orderings": ["none", "history-ads", "history", "killer"],
    "cases": [
        {
            "game": "othello",
            "depth": 2,
            "guide_depth": 1,
            "turns": 5,
            "lead_in": 3,
            "lead_in_random": 1.0,
        }
    ],
}


@dataclass
class Usage:
    seconds: float = 0
    runner_bytes: int = 0
    all_bytes: int = 0

    def __str__(self) -> str:
        runner, total = self.runner_bytes // 10**6, self.all_bytes // 10**6
        return f"{self.seconds:.1f} s; {runner} MB in the runner, {total} MB with its workers"


@contextmanager
def measured() -> Iterator[Usage]:
    usage, done, runner = Usage(), threading.Event(), psutil.Process()

    def watch() -> None:
        while not done.wait(0.25):
            with suppress(psutil.Error):
                sizes = [p.memory_info().rss for p in [runner, *runner.children(recursive=True)]]
                usage.runner_bytes = max(usage.runner_bytes, sizes[0])
                usage.all_bytes = max(usage.all_bytes, sum(sizes))

    threading.Thread(target=watch).start()
    started = time.perf_counter()
    try:
        yield usage
    finally:
        usage.seconds = time.perf_counter() - started
        done.set()


@contextmanager
def phases() -> Iterator[dict[str, float]]:
    """The seconds that workers were kept busy, by the title of the work."""
    seconds: dict[str, float] = {}
    run = Session.run

    def timed_run(session: Session, title: str, work: Any) -> None:
        started = time.perf_counter()
        run(session, title, work)
        seconds[title] = seconds.get(title, 0) + time.perf_counter() - started

    Session.run = timed_run  # type: ignore[assignment]
    try:
        yield seconds
    finally:
        Session.run = run  # type: ignore[method-assign]


def paper(folder: Path) -> None:
    totals, computing = [], []
    for jobs in 1, 2:
        with phases() as seconds, measured() as usage:
            mo.run("paper", folder / f"paper-{jobs}", jobs=jobs, progress=False)
        totals.append(usage.seconds)
        computing.append(sum(seconds.values()))
        print(f"paper, --jobs {jobs}, report included: {usage}")
    print(
        f"Two workers are {totals[0] / totals[1]:.2f}x as fast in all, and "
        f"{computing[0] / computing[1]:.2f}x before the report."
    )


def million(folder: Path) -> None:
    with phases() as seconds, measured() as usage:
        trials = mo.run(MILLION, folder, jobs=1, progress=False).trials[["searches", "seconds"]]
    searches, searching = trials.sum()
    with measured() as report:
        mo.load(folder).write()
    overhead = usage.seconds - report.seconds - seconds["Making trials"] - searching
    print(f"{searches:,.0f} searches on one worker, trials and report included: {usage}")
    print(
        f"Making the trials: {seconds['Making trials']:.1f} s. The report: {report.seconds:.1f} s."
    )
    print(f"Other overhead: {1e6 * overhead / searches:.0f} microseconds a search.")


if __name__ == "__main__":
    import_module("moveorder.studies.search.results")  # or the first run alone would pay
    with tempfile.TemporaryDirectory() as scratch:
        for measure in paper, million:  # each in a process of its own, for its own peak memory
            process = multiprocessing.Process(
                target=measure, args=[Path(scratch, measure.__name__)]
            )
            process.start()
            process.join()
