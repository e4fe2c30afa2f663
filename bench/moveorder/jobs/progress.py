"""Progress on stderr: a bar on a terminal, and now and then a line in a log."""

import sys
import time
from typing import Self

from rich import progress as bars
from rich.console import Console

BAR_SECONDS = 0.2
LOG_SECONDS = 30


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


class Progress:
    def __init__(self, title: str, total: int, shown: bool) -> None:
        self._title, self._total, self._shown = title, total, shown
        self._updated = time.monotonic()
        self._bar = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeElapsedColumn(),
            bars.TextColumn("{task.fields[left]}"),
            console=Console(stderr=True, force_jupyter=False),
            transient=True,
            disable=not (shown and sys.stderr.isatty()),
        )
        self._task = self._bar.add_task(title, total=total, left="")

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def is_due(self) -> bool:
        interval = LOG_SECONDS if self._bar.disable else BAR_SECONDS
        return self._shown and time.monotonic() - self._updated > interval

    def update(self, done: int, seconds_left: float) -> None:
        self._updated = time.monotonic()
        left = f"about {duration(seconds_left)} left" if done else ""
        self._bar.update(self._task, completed=done, left=left)
        if self._bar.disable:
            say(f"{self._title}: {done:,} of {self._total:,}{', ' * bool(left)}{left}")
