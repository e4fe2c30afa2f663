"""One run of a config of any kind: its folder, store, workers and progress."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from moveorder.config.reading import ConfigFile
from moveorder.errors import RunError, StoreError
from moveorder.jobs import folder as folders
from moveorder.jobs import progress
from moveorder.jobs.cluster import ClusterWorkers
from moveorder.jobs.plugin_files import PluginFiles
from moveorder.jobs.provenance import provenance, release
from moveorder.jobs.runner import Queue, run_queues
from moveorder.jobs.store import Store
from moveorder.jobs.tasks import Job, Task, WorkerSetup, choices_of, revisions_of
from moveorder.jobs.workers import LocalWorkers, Workers, count_jobs
from moveorder.members import registry


@dataclass(frozen=True)
class RunOptions:
    """How to run a config. None of it changes a result."""

    out: Path
    jobs: int | None = None
    scheduler: Any = None  # an address or a Dask client
    recompute: bool = False
    progress: bool = True
    writes_report: bool = True  # not where the folder is temporary
    figures: bool = True


@dataclass(frozen=True)
class Series:
    """A task, and the id under which the store keeps its results."""

    id: int
    task: Task
    title: str


class Session:
    """From `open_session`. Declare the series, `run` their jobs, write the report, `conclude`."""

    def __init__(
        self, config: ConfigFile, options: RunOptions, store: Store, resources: ExitStack
    ) -> None:
        self.config, self.options, self.store = config, options, store
        self.folder = options.out
        self.computed = 0
        self.reads_files = False  # so that the stored config must say where its paths start
        self._resources = resources
        self._declared: set[int] = set()
        self._plugin_files = PluginFiles(store, config.folder)
        self._is_upgrading = False
        self.failures: list[str] = []

    def say(self, message: str) -> None:
        if self.options.progress:
            progress.say(message)

    def series(self, title: str, settings: Mapping[str, Any], task: Task, **own: str) -> Series:
        """A result depends only on `settings`, its item, its members' revisions and its `own`."""
        choices = choices_of(task.specs())
        self.reads_files |= any(choice.files() or choice.member.plugin for choice in choices)
        self.reads_files |= any(task.programs())
        revisions = revisions_of(choices, task.programs()) | own
        revisions |= self._plugin_files.revisions(choices)
        for series, stale in self.store.stale(settings, revisions).items():
            if release() not in self.store.computed_by([series]):
                self._upgrade()
            elif not self.options.recompute:
                changed = [name for name in revisions if stale.get(name) != revisions[name]]
                raise StoreError(
                    f"{self.folder} has results for {title} from another revision of the "
                    f"{' and the '.join(changed) or 'code'}. --recompute (recompute=True in "
                    "Python) archives the stale results and computes them again"
                )
        found = self.store.series(settings, revisions)
        self._declared.add(found)
        return Series(found, task, title)

    def save_config(self, keys: Mapping[str, Any]) -> None:
        """Store the resolved config, once the series are declared. It can be run as it is."""
        if self.reads_files or keys.get("plugins"):
            keys = {"folder": os.path.relpath(self.config.folder, self.folder.resolve()), **keys}
        self.store.put("config", keys)
        self.store.put("answer", [])  # an earlier run's would not fit these results
        folders.write_config(self.folder, keys)

    def run(self, title: str, work: Iterable[tuple[Series, Iterable[Job]]]) -> None:
        """Compute and store the items that the store lacks. An item is an int64."""
        known: dict[int, set[int]] = {}
        titles: dict[Queue, str] = {}
        for series, jobs in work:
            if series.id not in known:
                known[series.id] = self.store.items(series.id) | {*self.store.failures(series.id)}
            seen = known[series.id]
            if lacking := {job[0]: job for job in jobs if job[0] not in seen}:
                seen.update(lacking)
                titles[Queue(series.task, lacking.values(), self.store, series.id)] = series.title
        if queues := list(titles):
            setup = WorkerSetup.of((queue.task for queue in queues), self.config.folder)
            total = sum(queue.total for queue in queues)
            with progress.Progress(title, total, self.options.progress) as shown:
                run_queues(queues, setup, self.workers, self.store, shown, self._plugin_files.note)
        for queue in queues:
            self.computed += queue.done
            self.failures += [f"{titles[queue]}: {cause}" for cause in queue.failures]

    def results(self, series: Series) -> dict[int, Any]:
        """By item, for work that cannot go on without them. Raises RunError if any job failed."""
        for cause in self.store.failures(series.id).values():
            raise RunError(f"{series.title}: a job failed: {cause}")
        return dict(self.store.records(series.id))

    def conclude(self, results: object = None) -> None:
        """After the report: say what changed. Raises RunError if any job failed."""
        if self.store.live_series() - self._declared:
            self.say("Results under other settings stay in the store, and out of these tables.")
        if earlier := self.store.get("earlier"):
            if changed := folders.changes_since(self.folder, earlier):
                self.say(f"Changed: {', '.join(changed)}. See {self.folder / earlier} for the old.")
            else:
                self.say("Nothing changed: the results equal those that the folder held.")
            self.store.put("earlier", "")
        if self.failures:
            if results and not self.options.writes_report:  # no folder will keep them
                self.say(f"\n{results}\n")
            kept = f", and are error rows in {self.folder}" * self.options.writes_report
            raise RunError(
                f"{len(self.failures):,} of the jobs failed{kept}. The first: {self.failures[0]}"
            )

    @cached_property
    def workers(self) -> Workers:
        jobs, scheduler = count_jobs(self.options.jobs), self.options.scheduler
        workers = LocalWorkers(jobs) if scheduler is None else ClusterWorkers(scheduler)
        return self._resources.enter_context(closing(workers))

    def _upgrade(self) -> None:
        if not self._is_upgrading:
            self._is_upgrading = True
            self.say("Results of another release may differ from today's: computing them again.")
            self.store.put("earlier", self.store.get("earlier") or folders.set_aside(self.folder))


@contextmanager
def open_session(config: ConfigFile, options: RunOptions) -> Iterator[Session]:
    """Check the config before this: it creates the folder."""
    count_jobs(options.jobs)
    with ExitStack() as resources:
        resources.enter_context(registry.relative_to(config.folder))
        resources.enter_context(folders.claimed(options.out))
        store = resources.enter_context(Store(options.out, create=True))
        if store.get("earlier") is None:
            store.put("earlier", folders.set_aside(options.out))
        store.put("provenance", provenance())
        store.note_release(release())
        store.forget_failures()
        yield Session(config, options, store, resources)
