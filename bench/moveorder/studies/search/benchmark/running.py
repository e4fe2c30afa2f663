"""Running the benchmark, as a study of search whose trials are given."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from moveorder.config.reading import ConfigFile, Location, prepare
from moveorder.errors import InputError, RunError, one_of, quote
from moveorder.formats.files import expanded
from moveorder.games.position import game
from moveorder.jobs.session import RunOptions, Session
from moveorder.members.digests import digest
from moveorder.report.statistics import FEWEST, Floats, floats, log_ratios
from moveorder.report.tables import Block
from moveorder.search.subject import flag
from moveorder.studies.search.benchmark import suite
from moveorder.studies.search.benchmark.entries import BASELINE, Cost, Entry, entries_of, shipped
from moveorder.studies.search.benchmark.results import Benchmark
from moveorder.studies.search.benchmark.suite import Case
from moveorder.studies.search.benchmark.tasks import CappedTask
from moveorder.studies.search.plan import Plan
from moveorder.studies.search.results import SearchResults
from moveorder.studies.search.running import SEARCH, search_parts
from moveorder.studies.search.trials import Trial, TrialSet
from moveorder.studies.search.variants import Variant

Names = str | Iterable[str]


def benchmark(
    *orderings: Any,
    half: str = "test",
    quick: bool = False,
    tracks: Names = (),
    games: Names = (),
    trials: int | None = None,
    timed: bool = True,
    out: Location | None = None,
    plugins: Iterable[Location] = (),
    jobs: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    figures: bool = True,
) -> Benchmark:
    """Score orderings on the standard benchmark. Given none, show the built-in ones.

    Choose among orderings with `half="tune"`, where `trials` can take only each case's first.
    `timed=False` saves searching with History-ADS, and `quick` searches a few easy positions.
    `tracks` and `games` keep only those cases. Files are written only if `out` names a folder.
    Other keywords are those of `run`.
    """
    positions = _positions(half, flag("quick", quick), trials)
    cases = chosen_cases(suite.cases_of(positions), tracks, games)
    source = prepare({"orderings": orderings}, plugins, {})
    entries = entries_of(orderings)
    if not entries and positions != "test":
        raise InputError("name an ordering: the built-in ones have rows for the test half only")
    folder = None if out is None else expanded(Path(out))
    found = Benchmark(entries, shipped() if positions == "test" else [], cases, positions)
    if entries:
        with tempfile.TemporaryDirectory() as temporary:
            place, keeps = folder or Path(temporary), folder is not None
            options = RunOptions(place, jobs, scheduler, True, progress, keeps, figures)
            _measure(found, cases, positions, trials, flag("timed", timed), source, options)
    if folder:
        found.write(folder, figures=figures)
    return found


def _positions(half: str, is_quick: bool, trials: int | None) -> str:
    one_of(("test", "tune"), half, "half cannot be")
    if is_quick and half == "tune":
        raise InputError("a quick look has positions of its own: leave out the half")
    if trials is not None and half != "tune":
        raise InputError("trials is for the tuning half: a score needs all of them")
    if trials is not None and (type(trials) is not int or trials < FEWEST):
        raise InputError(f"trials must be a whole number from {FEWEST} on, not {quote(trials)}")
    return "quick" if is_quick else half


def chosen_cases(cases: list[Case], tracks: Names, games: Names) -> list[Case]:
    for what, given in ("track", tracks), ("game_name", games):
        names = [given] if isinstance(given, str) else list(given)
        for name in names:
            one_of({getattr(case, what) for case in cases}, name, "no case has")
        cases = [case for case in cases if not names or getattr(case, what) in names]
    return cases


def _measure(
    found: Benchmark,
    cases: list[Case],
    positions: str,
    trials: int | None,
    is_timed: bool,
    source: ConfigFile,
    options: RunOptions,
) -> None:
    """Fill in the entries' costs."""
    entries = found.entries
    variants: dict[Case, dict[str, str]] = {case: {} for case in cases}
    baseline = {BASELINE: suite.SETTINGS["baseline"]} if is_timed else {}
    for entry in entries:
        for case in entry.suited(cases):
            variants[case] |= baseline | {entry.label: entry.ordering}
    given = {case: suite.trials_of(positions)[case][:trials] for case in cases if variants[case]}
    keys = {key: value for key, value in source.keys.items() if key == "plugins"}
    keys |= {"title": f"Benchmark {suite.name()}, {positions} positions", "claims": []}
    keys["cases"] = [_table(case, variants[case]) | {"trials": len(given[case])} for case in given]
    company = digest(*(entry.revision() for entry in entries))

    def answer(results: SearchResults) -> list[Block]:
        grouped = results.trials.groupby(["group", "case"])
        for case, known in given.items():
            rows = grouped.get_group((case.track, case.label))
            _note_costs(entries, case, floats([trial.work for trial in known]), rows)
        return found.opening() if options.writes_report else []

    study = replace(SEARCH, compute=partial(_compute, given, positions, company), answer=answer)
    study.run(replace(source, keys=keys), options)


def _note_costs(entries: Sequence[Entry], case: Case, frozen: Floats, rows: pd.DataFrame) -> None:
    by_label = dict(list(rows.groupby("variant")))
    timing = by_label.get(BASELINE)
    if timing is not None and not np.array_equal(_work(timing, frozen), frozen):
        raise RunError(f"History-ADS does other work in {case} than {suite.name()} says")
    for entry in (entry for entry in entries if entry.label in by_label):
        own = by_label[entry.label]
        time = math.nan if timing is None else _time(own, timing)
        entry.costs[case] = Cost(_work(own, frozen), time, bool(own["glances"].any()))


def _table(case: Case, variants: dict[str, str]) -> dict[str, Any]:
    listed = [{"label": label, **case.keys(ordering)} for label, ordering in variants.items()]
    return {"group": case.track, "label": case.label, "game": case.game, "variants": listed}


def _compute(
    given: dict[Case, list[suite.Trial]], positions: str, company: str, plan: Plan, session: Session
) -> None:
    parts = []
    for planned, (case, trials) in zip(plan.cases, given.items(), strict=True):
        listed = listed_trials(case, positions)[: len(trials)]
        variants = capped(planned.variants, case, positions, company)
        parts.append((TrialSet(planned, "all", listed), variants))
    search_parts(session, plan, parts)


def capped(variants: Iterable[Variant], case: Case, positions: str, company: str) -> list[Variant]:
    task = partial(CappedTask, positions=positions, case=str(case), company=company)
    return [replace(each, task=task(**vars(each.task))) for each in variants]


def listed_trials(case: Case, positions: str) -> list[Trial]:
    engine = game(case.game).engine
    return [
        Trial(str(number), texts, [len(engine.legal_moves(engine.parse(text))) for text in texts])
        for number, (texts, *_) in enumerate(suite.trials_of(positions)[case])
    ]


def _work(rows: pd.DataFrame, frozen: Floats) -> Floats:
    counted = floats(rows[["nodes", "probes", "quiescence_nodes"]].sum(axis="columns"))
    return np.minimum(np.where(rows["status"] == "ok", counted, math.inf), suite.CAP * frozen)


def _time(rows: pd.DataFrame, baseline: pd.DataFrame) -> float:
    seconds = (each["seconds"].clip(lower=1e-9) for each in (rows, baseline))
    return math.exp(log_ratios(*seconds).mean())
