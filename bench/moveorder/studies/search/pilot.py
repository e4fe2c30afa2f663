"""`--dry-run`: what a run would do, and its time, from a few trials in a temporary folder."""

import random
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import Any

from moveorder.jobs.progress import duration
from moveorder.jobs.session import RunOptions, Session, open_session
from moveorder.jobs.store import STORE_NAME, Store
from moveorder.jobs.tasks import Spec, Task, choices_of, revisions_of
from moveorder.report import tables
from moveorder.search.uci.programs import Program
from moveorder.studies.search.cases import Case
from moveorder.studies.search.plan import Plan, gather
from moveorder.studies.search.tasks import SearchTask
from moveorder.studies.search.trials import TrialSet

PILOT_TRIALS = 3
PILOT_VARIANTS = 8  # a case with more is timed as a whole, by a sample of so many
PILOT_SECONDS = 1.0  # for one search
ENOUGH_SECONDS = 0.5  # after which a mean takes no further trial
JUDGING = 2  # valuing the variants' moves is taken to cost the reference as much again
_REFERENCE, _SAMPLE = "", " "  # in place of a variant's label


@dataclass(frozen=True)
class _Timed(Task):
    """From (tasks, inputs) to the mean CPU seconds, and whether the pilot's limit was reached."""

    tasks: tuple[Task, ...]

    def specs(self) -> Iterable[Spec]:
        return [spec for task in self.tasks for spec in task.specs()]

    def programs(self) -> Iterable[Program]:
        return [program for task in self.tasks for program in task.programs()]

    def compute(self, job: tuple[range, list[Any]]) -> tuple[float, bool]:
        """Both the task and the input change at each step, as there may be time for few."""
        (numbers, inputs), seconds, cut_short = job, [], False
        function_of = lru_cache(maxsize=1)(lambda number: self.tasks[number].start())
        for number, given in zip(cycle(numbers), inputs * len(numbers)):
            task, function = self.tasks[number], function_of(number)
            clock = time.perf_counter if any(task.programs()) else time.thread_time
            started = clock()
            rows = function(given)
            seconds.append(clock() - started)
            if isinstance(task, SearchTask) and task.subject.time_limit == PILOT_SECONDS:
                cut_short |= any(row.status == "time-limit" for row in rows)
            if sum(seconds) > ENOUGH_SECONDS:
                break
        return fmean(seconds), cut_short


def pilot(plan: Plan, options: RunOptions) -> str:
    rows, total, judging, is_bound = [], 0.0, 0.0, False
    with ExitStack() as held:
        scratch = replace(options, out=Path(held.enter_context(tempfile.TemporaryDirectory())))
        session = held.enter_context(open_session(plan.config, scratch))
        has_store = (options.out / STORE_NAME).exists()
        store = held.enter_context(Store(options.out)) if has_store else None
        sets = gather(session, [_shortened(case) for case in plan.cases], plan.files)
        cases = {(case.keys.group, case.label): case for case in plan.cases}
        for found, (making, searching, was_cut) in zip(sets, _timings(session, sets), strict=True):
            case = cases[found.case.keys.group, found.case.label]
            trials = case.keys.trials or len(found.trials)
            variants = plan.variants_for(found)
            if plan.keys.select and found.split == "test":
                variants = list({variant.family: variant for variant in variants}.values())
            planned = _planned(store, found)[:trials]
            left = [
                (variant, trials - _stored(store, variant.task, repeat, planned))
                for variant in variants
                for repeat in range(variant.repeats)
            ]
            each = JUDGING * searching.pop(_REFERENCE, 0)
            judged = each * (
                max(count for _, count in left) if _has_judged(store, case) else trials
            )
            typical = fmean(searching.values())
            seconds = sum(count * searching.get(variant.label, typical) for variant, count in left)
            seconds += making * min(count for _, count in left)
            seconds, judging = seconds + judged, judging + judged
            cut_short = was_cut and seconds > 0
            total, is_bound = total + seconds, is_bound or cut_short
            name = ", ".join(
                filter(None, [case.keys.group, case.label, found.split * (found.split != "all")])
            )
            counts = trials, len(variants), sum(count for _, count in left)
            rows.append([name, *(f"{n:,}" for n in counts), f"{'>' * cut_short}{seconds:,.1f}"])
        workers = session.workers.count
    columns = ["Case", "Trials", "Variants", "Left to run", "CPU seconds"]
    return tables.terminal(
        [
            tables.Table("Estimate, from a short pilot", columns, rows),
            f"{'At least' if is_bound else 'About'} {duration(total / workers)} on {workers} "
            f"worker{'s' * (workers > 1)} ({duration(total)} of CPU), and then the report."
            + f" Some searches outlasted the pilot's {PILOT_SECONDS:g} s." * is_bound
            + f" Of that, the reference takes about {duration(judging)} of CPU." * (judging > 0),
        ]
    )


def _shortened(case: Case) -> Case:
    if not case.generator:
        return case
    trials = min(case.keys.trials or PILOT_TRIALS, PILOT_TRIALS)
    return replace(case, keys=case.keys.model_copy(update={"trials": trials, "paired": True}))


def _timings(session: Session, sets: list[TrialSet]) -> list[tuple[float, dict[str, float], bool]]:
    """For each set: the seconds to make a trial, those to search one, and if any was cut short."""
    tasks: list[Task] = []
    jobs: dict[tuple[int, str | None], tuple[range, list[Any]]] = {}
    for number, found in enumerate(sets):
        case = found.case
        trials = found.trials[:: max(1, len(found.trials) // PILOT_TRIALS)][:PILOT_TRIALS]
        states = [[case.game.engine.parse(text) for text in trial.positions] for trial in trials]
        if case.generator:
            jobs[number, None] = range(len(tasks), len(tasks) + 1), list(range(PILOT_TRIALS))
            tasks.append(case.generator)
        searches = {variant.label: [variant.task] for variant in case.variants}
        if len(searches) > PILOT_VARIANTS:
            sample = random.Random(number).sample(case.variants, PILOT_VARIANTS)
            searches = {_SAMPLE: [variant.task for variant in sample]}
        if case.reference:
            searches[_REFERENCE] = [replace(case.reference.task, reset="turn")]
        for label, some in searches.items():
            jobs[number, label] = range(len(tasks), len(tasks) + len(some)), states
            for task in some:
                limit = min(task.subject.time_limit or PILOT_SECONDS, PILOT_SECONDS)
                tasks.append(replace(task, subject=replace(task.subject, time_limit=limit)))
    series = session.series("Pilot", {}, _Timed(tuple(tasks)))
    session.run("Pilot", [(series, enumerate(jobs.values()))])
    results = session.results(series)
    timed = {key: results[item] for item, key in enumerate(jobs)}
    return [
        (
            timed.get((number, None), [0.0])[0],
            {key: own[0] for (at, key), own in timed.items() if at == number and key is not None},
            any(found[1] for (at, _), found in timed.items() if at == number),
        )
        for number in range(len(sets))
    ]


def _has_judged(store: Store | None, case: Case) -> bool:
    return bool(store and case.reference and _series(store, case.reference.task, 0) is not None)


def _series(store: Store, task: SearchTask, repeat: int) -> int | None:
    return store.live(
        task.settings(repeat), revisions_of(choices_of(task.specs()), task.programs())
    )


def _planned(store: Store | None, found: TrialSet) -> list[int]:
    """The keys of a set's trials, by the plan of the folder's last run."""
    cases = store.get("plan") or [] if store else []
    planned = ([trial[0] for trial in case["trials"]] for case in cases)
    return next((keys for keys in planned if found.trials[0].key in keys[:1]), [])


def _stored(store: Store | None, task: SearchTask, repeat: int, planned: list[int]) -> int:
    """How many of those the folder already has."""
    if not (store and planned) or (series := _series(store, task, repeat)) is None:
        return 0
    return len(store.items(series).intersection(planned))
