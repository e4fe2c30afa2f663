"""An experiment's rows, from its store. `files` makes the same frames from CSV files."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest
from statistics import fmean, median
from typing import Any

import pandas as pd

from moveorder.jobs.store import Store
from moveorder.members import spec
from moveorder.studies.search.analysis.judging import Entry, Judge
from moveorder.studies.search.analysis.stored import COUNTERS, Search, searches

CASE = ["group", "case", "split"]  # these name a case
CASE_FACTS = ["game", "players", "lead_in"]
MEMBERS = ["algorithm", "ordering", "evaluation", "selectivity"]
VARIANT = ["depth", "variant", "family", *MEMBERS, "tree"]
TRIAL = ["trial", "source", "position", "key"]
LEADERS = ["leader_changes", "leader_score", "runner_up_score"]
DIAGNOSIS = ["nodes_by_ply", "cutoffs_by_rank", "wasted_by_depth"]
OUTCOME = [
    *("status", "searches", *COUNTERS, "values", "problems", "solved", "work_to_solution"),
    *(*DIAGNOSIS, *LEADERS, "shortcuts", "judged", "agreed", "mistakes", "blunders", "regret"),
]
KNOWN = [*CASE, *CASE_FACTS, *VARIANT, *TRIAL, *OUTCOME]
TEXT = {*CASE, "game", *VARIANT[1:], "source", "key", "status", "values", "file"}
TEXT |= {*DIAGNOSIS, "position", "reference", "shortcuts"}
TO_THE_END = " to the end"  # closes the `tree` of such a search, whose `depth` is empty
UNFINISHED = ("missing", "error")
_ENGINE = "uci(engine="  # opens the `algorithm` of an outside engine
_OF_NODES = ("nodes+probes", "nodes", "work-to-solution")

DROPPED = ["ended", "repeated", "skipped", "unused", "shared"]  # counts of what is no trial
_SETTINGS = ["turns", "paper_table", "file"]
DESCRIPTION = [*_SETTINGS, "trials", "branching", *DROPPED, "reference", "regret_cap"]


@dataclass
class Rows:
    trials: pd.DataFrame  # a row for each trial and variant
    cases: pd.DataFrame
    # The game's spec and each trial's positions, by case. Only a store has them.
    positions: dict[tuple[str, ...], tuple[str, list[list[str]]]] = field(default_factory=dict)
    time_limits: dict[tuple[str, ...], float] = field(default_factory=dict)  # by case and variant

    @property
    def parameters(self) -> list[str]:
        return [name for name in self.trials.columns if name not in KNOWN]


def from_store(store: Store, plan: Sequence[Entry]) -> Rows:
    frames, cases, positions, limits = list[pd.DataFrame](), [], {}, {}
    for case in plan:
        names, trials = tuple(case[key] for key in CASE), case["trials"]
        branching = round(fmean(count for trial in trials for count in trial[3]), 1)
        row = {**case, "trials": len(trials), "branching": branching}
        if judge := Judge(store, case) if "reference" in case else None:
            row |= {"reference": case["reference"]["label"], "regret_cap": judge.cap}
        cases.append(row)
        frames += _trial_frames(store, case, judge)
        positions[names] = case["spec"], [trial[2] for trial in trials]
        for variant in (variant for variant in case["variants"] if variant.get("time_limit")):
            limits[*names, variant["variant"]] = variant["time_limit"]
    whole = pd.concat(frames, ignore_index=True)
    frames.clear()
    return Rows(completed_trials(whole), completed_cases(pd.DataFrame(cases)), positions, limits)


def _trial_frames(store: Store, case: Entry, judge: Judge | None) -> Iterator[pd.DataFrame]:
    """One for each variant."""
    numbered = [
        (n, trial[1], "".join(trial[5:6]), f"k{trial[0]:016x}")  # older plans have no names
        for n, trial in enumerate(case["trials"])
    ]
    for variant in case["variants"]:
        facts = {"selectivity": "", **case, **variant}  # older plans have none
        constants = {key: facts[key] for key in [*CASE, *CASE_FACTS, *VARIANT]}
        for name, value in variant["parameters"].items():
            if name not in VARIANT or value != (facts[name] or "none"):
                text = value if isinstance(value, str) else spec.write_value(value)
                constants[f"parameter.{name}" if name in KNOWN else name] = text
        share, judged = slice(*variant["share"]), dict(judge.totals(variant) if judge else ())
        outcomes = _outcomes(store, variant["series"], case["trials"][share], judged)
        rows = [(*trial, *row) for trial, row in zip(numbered[share], outcomes, strict=True)]
        columns = zip([*TRIAL, *OUTCOME], zip(*rows, strict=True), strict=False)
        yield pd.DataFrame({**constants, **dict(columns)}, index=range(len(rows)))


def is_engine(rows: pd.DataFrame) -> "pd.Series[bool]":
    return rows["algorithm"].str.startswith(_ENGINE)


def program_of(algorithm: str) -> str:
    """What builds of one engine have in common. Nothing for our own searches."""
    if not algorithm.startswith(_ENGINE):
        return ""
    keys = spec.parse(algorithm)[0].arguments
    return str(keys.get("program", keys["build"]))


def without_uncounted(rows: Rows, metric: str) -> Rows:
    """An engine that gave up, or printed no node count, would seem to have saved the work."""
    trials = rows.trials
    if not (engines := is_engine(trials)).any():
        return rows
    is_silent = trials["nodes"].eq(0).fillna(False) & ~trials["status"].isin(UNFINISHED)
    has_failed = engines & ((is_silent & (metric in _OF_NODES)) | (trials["status"] == "stopped"))
    return replace(rows, trials=trials.assign(status=trials["status"].mask(has_failed, "error")))


def without_blanks(frame: pd.DataFrame, kept: Iterable[str] = ()) -> pd.DataFrame:
    """Leave out the columns that this experiment has no use for."""
    always = {"lead_in", "depth", "nodes", "probes", *kept}
    return frame[[n for n in frame if n in always or (frame[n].dropna() != "").any()]]


def _outcomes(
    store: Store, repeats: list[int], trials: list[Any], judged: dict[int, Entry]
) -> list[tuple[Any, ...]]:
    """Each trial's row, in the order of OUTCOME. Its time is the median of the repeats."""
    answers = {trial[0]: trial[4] for trial in trials}
    times: dict[int, list[int]] = {}
    for key, again in (trial for series in repeats[1:] for trial in searches(store, series)):
        times.setdefault(key, []).append(sum(search.nanoseconds for search in again))
    found = {}
    for key, first in searches(store, repeats[0], answers):
        row = _summed(first, answers[key]) | judged.get(key, {})
        row["nanoseconds"] = round(median([row["nanoseconds"], *times.get(key, ())]))
        found[key] = tuple(map(row.get, OUTCOME))
    failed, blank = store.failures(repeats[0]), [None] * (len(OUTCOME) - 1)
    return [found.get(key) or (UNFINISHED[key in failed], *blank) for key in answers]


def _summed(trial: list[Search], answers: Sequence[Any]) -> dict[str, Any]:
    stored = dict(zip(Search._fields, zip(*trial, strict=True), strict=True))
    row: dict[str, Any] = {name: sum(stored[name]) for name in COUNTERS if None not in stored[name]}
    row["searches"], values = len(trial), stored["value"]
    # Small searches repeat the texts, and there may be a million of them.
    row["status"] = sys.intern(min(set(stored["status"]) - {"ok"}, default="ok"))
    row["values"] = sys.intern(" ".join(["?" if value is None else str(value) for value in values]))
    if problems := [pair for pair in zip(answers or (), trial, strict=False) if pair[0]]:
        marks = [search.solves(answer) for answer, search in problems]
        row["problems"], row["solved"] = len(marks), sum(marks)
        if all(marks):
            each = [search.work_to_solution(answer) for answer, search in problems]
            row["work_to_solution"] = None if None in each else sum(filter(None, each))
    if stored["diagnosis"][0]:
        for name, *lists in zip(DIAGNOSIS, *stored["diagnosis"], strict=False):  # older have two
            sums = map(sum, zip_longest(*lists, fillvalue=0))
            row[name] = sys.intern(" ".join(map(str, sums)) or "0" * (name == "wasted_by_depth"))
    if None not in stored["shortcuts"]:
        row["shortcuts"] = sys.intern(" ".join(sorted(set().union(*stored["shortcuts"]))) or "none")
    if last := stored["leader"][-1]:
        names = [leader[0] for leader in stored["leader"] if leader]
        changes = sum(old != new for old, new in pairwise(names))
        row |= zip(LEADERS, (changes, *last[1:]), strict=True)
    return row


def completed_trials(trials: pd.DataFrame) -> pd.DataFrame:
    parameters = [name for name in trials.columns if name not in KNOWN]
    order = [*CASE, *CASE_FACTS, *VARIANT, *parameters, *TRIAL, *OUTCOME]
    complete = _typed(trials.reindex(columns=order), {*TEXT, *parameters})
    complete["family"] = complete["family"].mask(complete["family"] == "", complete["variant"])
    for name in parameters:
        texts = complete[name].mask(complete[name] == "")
        if texts.dropna().str.fullmatch(r"-?[0-9]{1,18}").all():
            complete[name] = texts.astype("Int64")
        elif texts.dropna().str.fullmatch(r"-?[0-9]+\.[0-9]{1,5}").all():
            complete[name] = texts.astype(float)
    return complete


def completed_cases(cases: pd.DataFrame) -> pd.DataFrame:
    order = [*CASE, *CASE_FACTS, *DESCRIPTION]
    return _typed(cases.reindex(columns=order), TEXT).astype({"branching": float})


def _typed(frame: pd.DataFrame, text: set[str]) -> pd.DataFrame:
    for name in frame.columns.drop("branching", errors="ignore"):
        column = frame[name]
        if name in text:
            frame[name] = column.fillna("").astype(str) if column.notna().any() else ""
        else:
            frame[name] = column.astype("Int64" if column.isna().any() else "int64")
    return frame
