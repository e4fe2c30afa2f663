"""The shape of every study: config -> plan -> tasks -> jobs and store -> results -> report."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from moveorder.config.reading import ConfigFile
from moveorder.errors import RunError, counted, one_of
from moveorder.jobs.session import RunOptions, Session, open_session
from moveorder.jobs.tasks import Task
from moveorder.members import registry
from moveorder.members.plugins.failures import PluginGuard
from moveorder.report.results import Results
from moveorder.report.tables import Block, as_json

PILOT_SECONDS = 0.2
PILOT_GAMES = 10

Plan = TypeVar("Plan")
Found = TypeVar("Found", bound=Results)


@dataclass(frozen=True)
class Study(Generic[Plan, Found]):
    plan: Callable[[ConfigFile, Path], Plan]  # finds all bad input, and writes nothing
    compute: Callable[[Plan, Session], None]  # runs the tasks that the store lacks
    pilot: Callable[[Plan, RunOptions], str]  # says how long that would take
    load: Callable[[Path], Found]
    fault: Callable[[Found], str | None] = lambda _: None  # why results cannot be trusted
    answer: Callable[[Found], list[Block]] = lambda _: []  # what its page must open with

    @PluginGuard()
    def run(self, config: ConfigFile, options: RunOptions) -> Found:
        with registry.relative_to(config.folder) as located:
            plan = self.plan(config, options.out)
            with open_session(config, options) as session:
                session.reads_files |= bool(located)
                self.compute(plan, session)
                drawing = " Drawing the figures." * (options.writes_report and options.figures)
                session.say(f"Computed {counted(session.computed, 'new result')}.{drawing}")
                del plan  # its trials are freed before the report reads them again
                results = self.load(session.folder)
                fault = self.fault(results)
                if not (fault or session.failures):
                    results.answer = self.answer(results)
                    session.store.put("answer", [*map(as_json, results.answer)])
                if options.writes_report:
                    results.write(figures=options.figures)
                session.conclude(results)
        if fault:
            raise RunError(fault)
        return results

    def estimate(self, config: ConfigFile, options: RunOptions) -> str:
        with registry.relative_to(config.folder):
            return self.pilot(self.plan(config, options.out), options)


def seconds_each(task: Task, inputs: Iterable[Any]) -> float:
    """For a pilot: the mean time of as many of the inputs as take a moment."""
    # An engine's work is not on our CPU clock.
    clock = time.perf_counter if any(task.programs()) else time.process_time
    function, started, done = task.start(), clock(), 0
    for given in inputs:
        function(given)
        done += 1
        if clock() - started > PILOT_SECONDS:
            break
    return (clock() - started) / done


def study_of(config: ConfigFile, kinds: Mapping[str, Study[Any, Any]]) -> Study[Any, Any]:
    with config.blamed("kind"):
        return kinds[one_of(kinds, config.keys.get("kind", "search"), "it cannot be")]
