"""Workers of a Dask scheduler, behind the same interface as local ones."""

import pickle
import time
from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

from moveorder.errors import InputError, RunError, import_extra, quote, told_as
from moveorder.jobs.progress import say
from moveorder.jobs.tasks import Batch, Finished, Raised, fingerprint
from moveorder.jobs.workers import Crashed

CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 120
CENSUS_SECONDS = 1


def _portable_runner() -> Callable[[str, bytes], tuple[str, Any]]:
    """A closure travels by value, so it also runs where moveorder is missing or different."""

    def run(wanted: str, batch: bytes) -> tuple[str, Any]:
        from distributed import get_worker

        address = get_worker().address
        try:
            from moveorder.jobs import tasks

            found = tasks.fingerprint()
        except (ImportError, AttributeError) as error:
            return address, f"it cannot import moveorder ({error})"
        if found != wanted:
            return address, f"it has another build of moveorder ({found}, not {wanted})"
        return address, tasks.run_batch(pickle.loads(batch))

    return run


class ClusterWorkers:
    def __init__(self, scheduler: Any) -> None:
        self._dask = import_extra("distributed", "cluster", "A scheduler")
        self._owns_client = isinstance(scheduler, str)
        self._client = self._connect(scheduler) if self._owns_client else scheduler
        if not isinstance(self._client, self._dask.Client):
            raise InputError(f"a scheduler is an address or a Dask client, not {quote(scheduler)}")
        self._run = _portable_runner()
        self._busy: dict[str, tuple[Any, Batch]] = {}
        self._suspects: deque[Batch] = deque()
        self._isolating = False  # a suspect has the cluster to itself
        self._ended: SimpleQueue[str] = SimpleQueue()
        self._usable: dict[str, int] = {}  # the threads at each address
        self._refused: dict[str, str] = {}
        self._counted = self._last_staffed = time.monotonic()
        self._has_said_it_waits = False
        self._take_census()

    def has_room(self) -> bool:
        if self._suspects or self._isolating:
            return False
        return len(self._busy) < 2 * self.count  # one waits, to hide the network

    def submit(self, batch: Batch) -> None:
        preferred = list(self._usable) if self._refused and self._usable else None
        future = self._client.submit(
            self._run,
            fingerprint(),
            pickle.dumps(batch),
            pure=False,
            workers=preferred,
            allow_other_workers=preferred is not None,
        )
        self._busy[future.key] = future, batch
        future.add_done_callback(lambda done: self._ended.put(done.key))

    def collect(self) -> list[tuple[Batch, Finished | Crashed]]:
        if time.monotonic() - self._counted > CENSUS_SECONDS:
            self._take_census()
        if self._suspects and not self._busy:
            self.submit(self._suspects.popleft())
            self._isolating = True
        try:
            future, batch = self._busy.pop(self._ended.get(timeout=0.25))
        except Empty:
            return []
        outcome = self._outcome(future)
        if outcome is None:
            self._take_census()
            self.submit(batch)
            return []
        if isinstance(outcome, Crashed) and len(batch.jobs) == 1 and not self._isolating:
            # Dask blames all that a dead worker held, so only a crash alone is this trial's own.
            self._suspects.append(batch)
            return []
        self._isolating = False
        return [(batch, outcome)]

    def close(self) -> None:
        self._busy.clear()  # which releases the futures
        if self._owns_client:
            self._client.close()

    def _outcome(self, future: Any) -> Finished | Crashed | None:
        """None if the batch must be sent again."""
        try:
            address, outcome = future.result(timeout=CONNECT_SECONDS)
        except self._dask.KilledWorker as error:
            return Crashed(error.allowed_failures + 1)
        except (TimeoutError, self._dask.CancelledError):
            if future.status == "error":
                raise
            return None  # lost with its worker, or with the scheduler
        if isinstance(outcome, Raised):
            outcome.raise_here()
        if isinstance(outcome, Finished):
            return outcome
        if address not in self._refused:
            self._refused[address] = outcome
            say(f"Leaving out the worker {address}: {outcome}.")
        return None

    def _connect(self, address: str) -> Any:
        with told_as(
            InputError, f"cannot reach the scheduler {quote(address)}", (OSError, ValueError)
        ):
            return self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)

    def _take_census(self) -> None:
        try:
            if self._client.status != "running":
                raise ConnectionError(f"the client is {self._client.status}")
            present: dict[str, int] = self._client.nthreads()
        except OSError as error:
            raise RunError(f"lost the scheduler ({error}); run the same command again") from None
        self._usable = {at: count for at, count in present.items() if at not in self._refused}
        self.count, self._counted = max(1, sum(self._usable.values())), time.monotonic()
        if present and not self._usable:
            address = next(iter(present))
            raise RunError(f"no worker can run this. For {address}, {self._refused[address]}")
        if present:
            self._last_staffed = self._counted
        elif self._counted - self._last_staffed > NO_WORKERS_SECONDS:
            raise RunError(f"the scheduler has had no workers for {NO_WORKERS_SECONDS} seconds")
        elif not self._has_said_it_waits:
            say(f"Waiting up to {NO_WORKERS_SECONDS} seconds for the scheduler to have a worker.")
        self._has_said_it_waits = not present
