"""What a worker is sent, and what it does with it. Workers import this, so it stays light."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import moveorder_engines
from moveorder.errors import InputError
from moveorder.jobs.store import encode
from moveorder.members import registry
from moveorder.members.plugins import loading

BATCH_SECONDS = 0.2  # so that an interruption loses no more

Spec = tuple[registry.Kind, str]


class Task:
    """A function from an input to a result that JSON can hold. Derive a frozen dataclass.

    It travels by pickle, so it holds specs and text, never engines. It may run twice.
    """

    def specs(self) -> Iterable[Spec]:
        """The members that results depend on. Their plug-ins travel with the task."""
        raise NotImplementedError

    def start(self) -> Callable[[Any], Any]:
        """Build the function, once for each batch. No result may depend on an earlier one."""
        raise NotImplementedError


def choices_of(specs: Iterable[Spec]) -> list[registry.Choice]:
    return [
        part for kind, text in dict.fromkeys(specs) for part in registry.resolve_stack(kind, text)
    ]


def revisions_of(choices: Iterable[registry.Choice]) -> dict[str, str]:
    return {f"{choice.member.kind} {choice}": choice.revision() for choice in choices}


@cache
def fingerprint() -> str:
    """A hash of this installation's source. Two builds that share it count alike."""
    total = hashlib.sha256()
    for package in Path(__file__).parents[1], Path(moveorder_engines.__file__).parent:
        for path in sorted(package.rglob("*")):
            if path.suffix in (".py", ".pyx", ".pxd", ".h"):
                total.update(path.read_bytes())
    return total.hexdigest()[:12]


@dataclass(frozen=True)
class Setting:
    """All that a worker needs before it can run some tasks."""

    folder: Path
    parcels: tuple[loading.Parcel, ...]
    specs: tuple[Spec, ...]  # those that a worker reads from files, its own or sent
    revisions: dict[str, str]
    token: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, tasks: Iterable[Task], folder: Path) -> "Setting":
        choices = choices_of(spec for task in tasks for spec in task.specs())
        parcels = loading.pack(dict.fromkeys(choice.member for choice in choices))
        pickled = {parcel.name for parcel in parcels}
        checked = [choice for choice in choices if choice.member.name not in pickled]
        specs = tuple((choice.member.kind, str(choice)) for choice in checked)
        return cls(folder, parcels, specs, revisions_of(checked))


@dataclass(frozen=True)
class Batch:
    setting: Setting
    task: Task
    inputs: Sequence[Any]


@dataclass(frozen=True)
class Finished:
    results: list[str]  # encoded. There are fewer than inputs if time ran out
    seconds: float


@dataclass(frozen=True)
class Refused:
    cause: str


_setting_up = threading.Lock()
_ready: set[str] = set()


def run_batch(batch: Batch) -> Finished | Refused:
    with registry.relative_to(batch.setting.folder):
        with _setting_up:
            if batch.setting.token not in _ready:
                _ready.clear()
                if cause := _set_up(batch.setting):
                    return Refused(cause)
                _ready.add(batch.setting.token)
            function = batch.task.start()
        started, results = time.perf_counter(), []
        for given in batch.inputs:
            results.append(encode(function(given)))
            if time.perf_counter() - started > BATCH_SECONDS:
                break
        return Finished(results, time.perf_counter() - started)


def _set_up(setting: Setting) -> str | None:
    """The reason why this worker's results might differ, if there is one."""
    try:
        loading.unpack(setting.parcels)
        found = revisions_of(choices_of(setting.specs))
    except InputError as error:
        return str(error)
    differing = [name for name, revision in setting.revisions.items() if found[name] != revision]
    return f"its {differing[0]} differs from the one here" if differing else None
