"""`--dry-run`: what a run would do, and its time, from a few trials in a temporary folder."""

import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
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
from moveorder.studies.search.variants import Variant

PILOT_TRIALS = 3
PILOT_VARIANTS = 8  # of a case; the others are taken to cost what these do
PILOT_SECONDS = 1.0  # for one search
JUDGING = 2  # valuing the variants' moves is taken to cost the reference as much again
_REFERENCE = ""  # in place of a variant's label


@dataclass(frozen=True)
class _Timed(Task):
    """From (task, inputs) to the mean CPU seconds, and whether the pilot's limit was reached."""

    tasks: tuple[Task, ...]

    def specs(self) -> Iterable[Spec]:
        return [spec for task in self.tasks for spec in task.specs()]

    def programs(self) -> Iterable[Program]:
        return [program for task in self.tasks for program in task.programs()]

    def start(self) -> Callable[[Any], Any]:
        return self._time

    def _time(self, job: tuple[int, list[Any]]) -> tuple[float, bool]:
        task, seconds, cut_short = self.tasks[job[0]], [], False
        is_capped = isinstance(task, SearchTask) and task.subject.time_limit == PILOT_SECONDS
        function = task.start()
        clock = time.perf_counter if any(task.programs()) else time.thread_time
        for given in job[1]:
            started = clock()
            rows = function(given)
            seconds.append(clock() - started)
            cut_short |= is_capped and any(row.status == "time-limit" for row in rows)
            if sum(seconds) > PILOT_SECONDS:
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
            left = [
                (variant, trials - _stored(store, variant, repeat, found, trials))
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
    jobs: dict[tuple[int, str | None], tuple[int, list[Any]]] = {}
    for number, found in enumerate(sets):
        case = found.case
        trials = found.trials[:: max(1, len(found.trials) // PILOT_TRIALS)][:PILOT_TRIALS]
        states = [[case.game.engine.parse(text) for text in trial.positions] for trial in trials]
        if case.generator:
            jobs[number, None] = len(tasks), list(range(PILOT_TRIALS))
            tasks.append(case.generator)
        some = case.variants[:: -(-len(case.variants) // PILOT_VARIANTS)]
        searches = {variant.label: variant.task for variant in some}
        if case.reference:
            searches[_REFERENCE] = replace(case.reference.task, reset="turn")
        for label, task in searches.items():
            jobs[number, label] = len(tasks), states
            limit = min(task.subject.time_limit or PILOT_SECONDS, PILOT_SECONDS)
            tasks.append(replace(task, subject=replace(task.subject, time_limit=limit)))
    timed = dict(zip(jobs, session.map("Pilot", _Timed(tuple(tasks)), jobs.values()), strict=True))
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


def _stored(store: Store | None, variant: Variant, repeat: int, found: TrialSet, most: int) -> int:
    """How many of a set's trials the folder already has, by the plan of its last run."""
    if store is None:
        return 0
    series = _series(store, variant.task, repeat)
    if series is None:
        return 0
    items, first = store.items(series), found.trials[0].key
    planned = [[trial[0] for trial in case["trials"]] for case in store.get("plan") or []]
    keys = next((keys for keys in planned if first in keys[:1]), [])
    return len(items.intersection(keys[:most]))
