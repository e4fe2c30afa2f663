"""Where batches run: the interface, and processes on this machine."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker as python_tracker
from typing import Protocol

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count
from loky.backend import resource_tracker as loky_tracker

from moveorder.errors import RunError
from moveorder.jobs.interrupts import ctrl_c_postponed
from moveorder.jobs.tasks import Batch, Finished, Raised, run_batch
from moveorder.members.parameters import whole_number

MAX_JOBS = 1024


@dataclass(frozen=True)
class Crashed:
    """The worker died. `times` counts the deaths, as a scheduler may have retried."""

    times: int = 1


class Workers(Protocol):
    count: int  # of the batches that run at once

    def has_room(self) -> bool: ...

    def submit(self, batch: Batch) -> None: ...

    def collect(self) -> list[tuple[Batch, Finished | Crashed]]:
        """Wait a moment for batches to end. Raises what a task raised."""

    def close(self) -> None: ...


def count_jobs(jobs: int | None) -> int:
    return int(cpu_count()) if jobs is None else whole_number("jobs", jobs, 1, MAX_JOBS)


class LocalWorkers:
    """A pool for each worker, so that a crash names its batch and disturbs no other."""

    def __init__(self, jobs: int) -> None:
        self.count = jobs
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[Future[Finished | Raised | str], tuple[Batch, ProcessPoolExecutor]] = {}

    def has_room(self) -> bool:
        return len(self._busy) < self.count

    def submit(self, batch: Batch) -> None:
        if self._idle:
            pool = self._idle.pop()
            with suppress(BrokenProcessPool):  # it died while idle
                self._busy[pool.submit(run_batch, batch)] = batch, pool
                return
        with ctrl_c_postponed(), _ctrl_c_blocked():
            pool = _new_pool()
            self._busy[pool.submit(run_batch, batch)] = batch, pool

    def collect(self) -> list[tuple[Batch, Finished | Crashed]]:
        ended: list[tuple[Batch, Finished | Crashed]] = []
        for future in wait(self._busy, timeout=0.25, return_when=FIRST_COMPLETED).done:
            batch, pool = self._busy.pop(future)
            if isinstance(future.exception(), BrokenProcessPool):
                ended.append((batch, Crashed()))
                continue
            self._idle.append(pool)
            outcome = future.result()
            if isinstance(outcome, Raised):
                outcome.raise_here()
            if isinstance(outcome, str):
                raise RunError(f"a worker cannot run this, as {outcome}. Did a file change?")
            ended.append((batch, outcome))
        return ended

    def close(self) -> None:
        for pool in [*self._idle, *(pool for _, pool in self._busy.values())]:
            pool.shutdown(kill_workers=True)
        self._idle, self._busy = [], {}


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A worker that starts meanwhile is deaf to Ctrl-C from its first instruction."""
    with ExitStack() as restoring:
        if sys.platform != "win32":  # which cannot block signals
            for tracker in python_tracker, loky_tracker:  # starting one would unblock the signal
                tracker.ensure_running()
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            restoring.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
        yield


def _new_pool() -> ProcessPoolExecutor:
    # loky would take a large table for a leak, and restart the worker.
    environment = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(10**15)}
    environment["OPENBLAS_NUM_THREADS"] = "1"  # or NumPy starts a thread for each core in each
    return ProcessPoolExecutor(1, initializer=_serve, initargs=(os.getpid(),), env=environment)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while (living := psutil.Process().parent()) and living.pid == parent:
            time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
