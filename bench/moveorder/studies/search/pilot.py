"""`--dry-run`: what a run would do, and its time, from a few trials in a temporary folder."""

import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from moveorder.errors import counted
from moveorder.jobs.progress import duration
from moveorder.jobs.session import RunOptions, open_session
from moveorder.report.tables import Table, terminal
from moveorder.studies.search.cases import Case
from moveorder.studies.search.plan import Plan, gather
from moveorder.studies.search.tasks import SearchTask
from moveorder.studies.search.trials import TrialSet
from moveorder.studies.study import seconds_each

PILOT_TRIALS = 3
PILOT_VARIANTS = 8  # a case with more is timed by a sample of so many
LONGEST_SEARCH = 1.0  # seconds
JUDGING = 2  # valuing the variants' moves is taken to cost the reference as much again


def pilot(plan: Plan, options: RunOptions) -> str:
    with (
        TemporaryDirectory() as temporary,
        open_session(plan.config, replace(options, out=Path(temporary))) as session,
    ):
        sets = gather(session, [_shortened(case) for case in plan.cases], plan.files)
        workers = session.workers.count
    wanted = {(case.keys.group, case.label): case.keys.trials for case in plan.cases}
    rows, total, judging, is_bound = [], 0.0, 0.0, False
    for found in sets:
        case, variants = found.case, plan.variants_for(found)
        trials = wanted[case.keys.group, case.label] or len(found.trials)
        if plan.keys.select and found.split == "test":
            variants = list({variant.family: variant for variant in variants}.values())
        sample = random.Random(0).sample(variants, min(len(variants), PILOT_VARIANTS))
        times, cuts = zip(*(_timed(each.task, found, each.repeats) for each in sample), strict=True)
        seconds, was_cut = trials * len(variants) * fmean(times), any(cuts)
        if case.generator:
            seconds += trials * seconds_each(case.generator, range(PILOT_TRIALS))
        if case.reference:
            judged, cut = _timed(
                replace(case.reference.task, reset="turn"), found, JUDGING * trials
            )
            seconds, judging, was_cut = seconds + judged, judging + judged, was_cut or cut
        total, is_bound = total + seconds, is_bound or was_cut
        names = filter(None, [case.keys.group, case.label, found.split * (found.split != "all")])
        figures = f"{trials:,}", f"{len(variants):,}", f"{'>' * was_cut}{seconds:,.1f}"
        rows.append([", ".join(names), *figures])
    table = Table(
        "Estimate, from a short pilot", ["Case", "Trials", "Variants", "CPU seconds"], rows
    )
    summary = (
        f"From nothing: {'at least' if is_bound else 'about'} {duration(total / workers)} on "
        f"{counted(workers, 'worker')} ({duration(total)} of CPU), and then the report."
    )
    summary += f" Of that, the reference takes about {duration(judging)} of CPU." * (judging > 0)
    summary += f" The pilot ends a search after {LONGEST_SEARCH:g} s." * is_bound
    return terminal([table, summary])


def _shortened(case: Case) -> Case:
    if not case.generator:
        return case
    trials = min(case.keys.trials or PILOT_TRIALS, PILOT_TRIALS)
    return replace(case, keys=case.keys.model_copy(update={"trials": trials, "paired": True}))


def _timed(task: SearchTask, found: TrialSet, times: int) -> tuple[float, bool]:
    """The seconds for so many trials, and whether the pilot may have cut a search short."""
    trials = found.trials[:: max(1, len(found.trials) // PILOT_TRIALS)][:PILOT_TRIALS]
    states = [[*map(found.case.game.engine.parse, trial.positions)] for trial in trials]
    limit = min(task.subject.time_limit or LONGEST_SEARCH, LONGEST_SEARCH)
    task = replace(task, subject=replace(task.subject, time_limit=limit))
    started = time.perf_counter()
    seconds = seconds_each(task, states, untimed=[[]])  # a trial without positions starts an engine
    return times * seconds, time.perf_counter() - started > limit == LONGEST_SEARCH
