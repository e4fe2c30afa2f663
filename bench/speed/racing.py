"""Programs that take turns at the same work, timed by CPU clock and compared by median."""

import sys
import time
from collections.abc import Callable, Mapping
from statistics import median

Entrant = Callable[[], tuple[object, float]]  # gives its answer and its seconds


def timed(work: Callable[[], object]) -> Entrant:
    def run() -> tuple[object, float]:
        started = time.process_time()
        return work(), time.process_time() - started

    return run


def race(entrants: Mapping[str, Entrant], repeats: int, same_work: bool = True) -> dict[str, float]:
    """Each entrant's median seconds. It stops if their answers differ."""
    seconds: dict[str, list[float]] = {name: [] for name in entrants}
    for _ in range(repeats):
        answers = {}
        for name, entrant in entrants.items():
            answers[name], took = entrant()
            seconds[name].append(took)
        if same_work and len({repr(answer) for answer in answers.values()}) > 1:
            sys.exit(f"they did different work: {answers}")
    return {name: median(samples) for name, samples in seconds.items()}
