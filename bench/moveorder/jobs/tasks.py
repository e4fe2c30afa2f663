"""What a worker is sent, and what it does with it. Workers import this, so it stays light."""

import pickle
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NoReturn
from uuid import uuid4

import cloudpickle

import moveorder_engines
from moveorder.errors import EngineError, InputError
from moveorder.jobs.plugin_files import Read, files_read
from moveorder.jobs.store import encode
from moveorder.members import registry
from moveorder.members.digests import digest
from moveorder.members.plugins import failures, loading
from moveorder.search.subject import Subject, specs_of
from moveorder.search.uci.pool import keeping_engines
from moveorder.search.uci.programs import Program, programs_of
from moveorder.search.uci.revision import revision_of

BATCH_SECONDS = 0.2  # so that an interruption loses no more
_SOURCE_SUFFIXES = ".py", ".pyx", ".pxd", ".h"

Spec = tuple[registry.Kind, str]
Job = tuple[int, Any]  # an item's number, and the task's input


class Task:
    """A function from an input to a result that JSON can hold. Derive a frozen dataclass.

    It travels by pickle, so it holds specs and text, never engines. It may run twice.
    """

    game: str

    def subjects(self) -> Iterable[Subject]:
        """Whoever searches in it."""
        return ()

    def specs(self) -> Iterable[Spec]:
        """The members that results depend on. Their plug-ins travel with the task."""
        return [("game", self.game), *(spec for each in self.subjects() for spec in specs_of(each))]

    def programs(self) -> Iterable[Program]:
        """The outside engines that results depend on. Each worker needs its own copy."""
        return programs_of(*self.subjects())

    def start(self) -> Callable[[Any], Any]:
        """Build the function, once for each batch. No result may depend on an earlier one."""
        return self.compute

    def compute(self, given: Any) -> Any:
        """The function of a task that has nothing to build."""
        raise NotImplementedError


def choices_of(specs: Iterable[Spec]) -> list[registry.Choice]:
    return [
        part for kind, text in dict.fromkeys(specs) for part in registry.resolve_stack(kind, text)
    ]


def revisions_of(
    choices: Iterable[registry.Choice], programs: Iterable[Program] = ()
) -> dict[str, str]:
    members = {f"{choice.member.kind} {choice}": choice.revision() for choice in choices}
    return members | {str(program): revision_of(program) for program in programs}


@cache
def fingerprint() -> str:
    """A hash of this installation's source. Two builds that share it count alike."""
    packages = Path(__file__).parents[1], Path(moveorder_engines.__file__).parent
    paths = [path for package in packages for path in sorted(package.rglob("*"))]
    return digest(*(path.read_bytes() for path in paths if path.suffix in _SOURCE_SUFFIXES))


@dataclass(frozen=True)
class WorkerSetup:
    folder: Path
    plugins: tuple[loading.PackedPlugin, ...]
    specs: tuple[Spec, ...]  # those that a worker reads from files, its own or sent
    revisions: dict[str, str]
    token: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, tasks: Iterable[Task], folder: Path) -> "WorkerSetup":
        tasks = list(tasks)
        programs = {program for task in tasks for program in task.programs()}
        choices = choices_of(spec for task in tasks for spec in task.specs())
        plugins = loading.pack(dict.fromkeys(choice.member for choice in choices))
        pickled = {plugin.name for plugin in plugins}
        checked = [choice for choice in choices if choice.member.name not in pickled]
        specs = tuple((choice.member.kind, str(choice)) for choice in checked)
        return cls(folder, plugins, specs, revisions_of(checked, programs))


@dataclass(frozen=True, eq=False)
class Batch:
    setup: WorkerSetup
    task: Task
    jobs: Sequence[Job]


@dataclass(frozen=True)
class Finished:
    results: dict[int, str]  # encoded, by item. There are fewer than jobs if time ran out
    seconds: float
    failure: str  # why the next job has no result, if an engine failed on it
    read: Read


class WorkerError(Exception):
    """Holds a worker's traceback, as the cause of what it raised."""


@dataclass(frozen=True)
class Raised:
    """An exception on its way from a worker. Pickling it may fail at either end."""

    pickled: bytes
    fault: failures.Fault
    is_plugins: bool

    @classmethod
    def of(cls, error: BaseException) -> "Raised":
        pickled, traced = b"", failures.fault_of(error)
        with suppress(Exception, SystemExit):
            pickled = cloudpickle.dumps(error)
        fault = traced or failures.describe(error, "a job", error.__traceback__)
        return cls(pickled, fault, traced is not None)

    def raise_here(self) -> NoReturn:
        error = None
        with suppress(Exception, SystemExit):
            error = pickle.loads(self.pickled)
        if not isinstance(error, Exception):
            raise failures.as_plugin_error(self.fault)
        if self.is_plugins:  # an exception's own way of pickling may have dropped the mark
            failures.mark(error, self.fault)
        raise error from WorkerError(f"\n{self.fault.frames}")


_setting_up = threading.Lock()
_ready: set[str] = set()


def run_batch(batch: Batch) -> Finished | Raised | str:
    """The results, or what was raised, or the reason why this worker's results might differ."""
    try:
        with failures.PluginGuard(), keeping_engines():
            return _run(batch)
    except BaseException as error:
        return Raised.of(error)


def _run(batch: Batch) -> Finished | str:
    with registry.relative_to(batch.setup.folder):
        with _setting_up:
            if refusal := _set_up(batch):
                return refusal
            function = batch.task.start()
        started, results, failure = time.perf_counter(), {}, ""
        for item, given in batch.jobs:
            try:
                results[item] = encode(function(given))
            except EngineError as error:
                failure = str(error)
            if failure or time.perf_counter() - started > BATCH_SECONDS:
                break
        seconds = time.perf_counter() - started
        read = files_read(choices_of(batch.task.specs()), batch.setup.folder)
        return Finished(results, seconds, failure, read)


def _set_up(batch: Batch) -> str | None:
    """Programs are checked for each batch, as an author may well build one again during a run."""
    setup, found = batch.setup, dict[str, str]()
    try:
        if setup.token not in _ready:
            _ready.clear()
            loading.unpack(setup.plugins)
            found = revisions_of(choices_of(setup.specs))
        found |= revisions_of([], batch.task.programs())
    except InputError as error:
        return str(error)
    for name in (name for name in found if found[name] != setup.revisions[name]):
        return f"its {name} differs from the one that the run began with"
    _ready.add(setup.token)
    return None
