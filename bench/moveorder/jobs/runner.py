"""Hands out work in short batches, and survives the workers that crash."""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from itertools import count

from moveorder.jobs.plugin_files import Read
from moveorder.jobs.progress import Progress
from moveorder.jobs.store import Store
from moveorder.jobs.tasks import BATCH_SECONDS, Batch, Finished, Job, Task, WorkerSetup
from moveorder.jobs.workers import Crashed, Workers

# Each write waits for the disk, so results gather, until they are so many or took so long.
UNSAVED_RESULTS = 60
UNSAVED_SECONDS = 0.04
LARGEST_BATCH = 4000
CRASHES_TO_FAIL = 3
FAILURES_TO_GIVE_UP = 5


class Queue:
    """One task's jobs, whose outcomes go to a series of the store."""

    def __init__(self, task: Task, jobs: Iterable[Job], store: Store, series: int) -> None:
        self.task, self.waiting, self.store, self.series = task, deque(jobs), store, series
        self.total, self.done, self.seconds = len(self.waiting), 0, 0.0
        self.failures: list[str] = []  # the cause of each
        self.crashes: Counter[int] = Counter()

    def take(self, workers: int) -> list[Job]:
        """As many as fill a batch's time; the batches grow as the estimate firms up."""
        fitting = 0.8 * BATCH_SECONDS * self.done / self.seconds if self.seconds else 1
        size = min(int(fitting), 8 * self.done, LARGEST_BATCH, -(-self.total // workers))
        if self.crashes[self.waiting[0][0]]:
            size = 1
        return [self.waiting.popleft() for _ in range(min(max(size, 1), len(self.waiting)))]

    def finish(self, jobs: Sequence[Job], outcome: Finished) -> None:
        self.done += len(outcome.results)
        self.seconds += outcome.seconds
        self.waiting.extendleft(reversed(jobs[len(outcome.results) :]))
        if outcome.failure:
            self._fail(outcome.failure, "failures")

    def crash(self, jobs: Sequence[Job], outcome: Crashed) -> None:
        """Any of the jobs may be at fault, so each is tried alone."""
        self.crashes.update({item: outcome.times if len(jobs) == 1 else 1 for item, _ in jobs})
        self.waiting.extendleft(reversed(jobs))
        if len(jobs) == 1 and (times := self.crashes[jobs[0][0]]) >= CRASHES_TO_FAIL:
            self._fail(f"it crashed its worker {times} times", "crashes")

    def _fail(self, cause: str, troubles: str) -> None:
        failed = {self.waiting.popleft()[0]: cause}
        if len(self.failures) + 1 >= FAILURES_TO_GIVE_UP:
            failed |= {item: f"not tried, after repeated {troubles}" for item, _ in self.waiting}
            self.waiting.clear()
        self.store.fail(self.series, failed)
        self.failures += failed.values()


def run_queues(
    queues: Sequence[Queue],
    setup: WorkerSetup,
    workers: Workers,
    store: Store,
    progress: Progress,
    note: Callable[[Read], None],
) -> None:
    """The queue that is furthest behind goes next, so tasks interleave and advance together."""
    turns = count()
    line = [(0.0, next(turns), queue) for queue in queues]  # a heap of those with jobs waiting
    running: dict[Batch, Queue] = {}
    unsaved: list[tuple[int, Finished]] = []  # with their series

    def line_up(queue: Queue) -> None:
        if queue.waiting:
            heapq.heappush(line, (1 - len(queue.waiting) / queue.total, next(turns), queue))

    def hand_out() -> None:
        while line and workers.has_room():
            *_, queue = heapq.heappop(line)
            if queue.waiting:
                batch = Batch(setup, queue.task, queue.take(workers.count))
                running[batch] = queue
                workers.submit(batch)
                line_up(queue)

    def take_in(batch: Batch, outcome: Finished | Crashed) -> None:
        queue = running.pop(batch)
        is_in_line = bool(queue.waiting)
        if isinstance(outcome, Finished):
            note(outcome.read)
            queue.finish(batch.jobs, outcome)
            unsaved.append((queue.series, outcome))
        else:
            queue.crash(batch.jobs, outcome)
        if not is_in_line:
            line_up(queue)

    def save() -> None:
        rows = [(series, *row) for series, done in unsaved for row in done.results.items()]
        unsaved.clear()
        if rows:
            store.add(rows)

    try:
        hand_out()
        while running:
            for ended in (collected := workers.collect()):
                take_in(*ended)
            hand_out()  # first, so that no worker waits for the disk
            if (
                not collected
                or sum(done.seconds for _, done in unsaved) > UNSAVED_SECONDS
                or sum(len(done.results) for _, done in unsaved) > UNSAVED_RESULTS
            ):
                save()
            if progress.is_due():
                done = sum(queue.done + len(queue.failures) for queue in queues)
                progress.update(done, _seconds_left(queues) / workers.count)
    finally:
        save()


def _seconds_left(queues: Sequence[Queue]) -> float:
    rates = {queue: queue.seconds / queue.done for queue in queues if queue.done}
    typical = sum(rates.values()) / max(len(rates), 1)
    return sum(rates.get(q, typical) * (q.total - q.done - len(q.failures)) for q in queues)
