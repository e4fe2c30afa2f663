"""The verdict that opens an experiment's report."""

import math
from collections import Counter
from functools import partial

import pandas as pd

from moveorder.members import registry
from moveorder.report.statistics import ALPHA
from moveorder.report.tables import Row, duration, number, records
from moveorder.search.fitting import REFERENCES
from moveorder.studies.search.analysis.pairing import PAIR
from moveorder.studies.search.analysis.quality import MEASURES
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.samples import Sample
from moveorder.studies.search.analysis.summary import Analysis, reported
from moveorder.studies.search.report import quality
from moveorder.studies.search.report.blocks import title_of
from moveorder.studies.search.report.headline import members_of
from moveorder.studies.search.report.timings import overruns

MOST_NAMED = 5
# An evaluation counts as constant if this share of the roots have one value, and this share of the
# cutoffs come at the first move; or, where cutoffs were not counted, if so many roots have it.
NEARLY_ALL, NEARLY_ALL_CUTS, TOO_MANY_ALIKE = 0.9, 0.99, 20
_OF_ANY_PROGRAM = ("seconds", "solved", "regret", "agreement")
_UNLIKE = "Different programs count nodes and plies in their own ways, so those are not compared."
_NO_RANKING = "No variant can be ranked against a baseline here; the tables give what was measured."


def verdict(analysis: Analysis, *, timed: bool) -> str:
    """The best of the user's own variants, or else of all, against the baseline.

    Unless it is `timed`, it depends on the machine only where time decides.
    """
    own, goal = _with_plugins(analysis.summary), analysis.goal
    by_cost, by_quality = (partial(by, analysis, own, timed) for by in (_by_cost, _by_quality))
    texts = [by_quality(goal) if goal else by_cost(analysis.metric)]
    if analysis.mixes_programs and (goal or analysis.metric) not in _OF_ANY_PROGRAM:
        texts += [_UNLIKE, by_cost("seconds") * analysis.is_timed]
    if not {*texts} - {"", _UNLIKE}:
        texts.append(next(filter(None, map(by_quality, analysis.quality.scores)), _NO_RANKING))
    if timed and (late := [*dict.fromkeys(overruns(analysis))]):
        texts.append(f"Time was overrun: {_some(late)}.")
    return " ".join(filter(None, [*texts, _failures(analysis), _constant_evaluations(analysis)]))


def _by_cost(analysis: Analysis, own: set[str], timed: bool, metric: str) -> str:
    overall = analysis.overall
    if metric != analysis.metric:  # time stands in only for other programs than the baseline
        samples = [(s, case.baseline) for case in analysis.cases for s in case.samples.values()]
        others = [
            sample.label for sample, baseline in samples if sample.program != baseline.program
        ]
        overall = analysis.overall_by(metric).loc[lambda rows: rows["variant"].isin(others)]
    overall, is_own = _contenders(analysis, overall, own)
    rivals, mine = _ranked(overall), _ranked(overall[is_own])
    if mine:
        text, best = _outcome(analysis, metric, mine, "of your", timed), (rivals or mine)[0]
        is_ahead = best["ratio"] < mine[0]["ratio"] and not best["unfinished"]
        if is_ahead and best["variant"] not in own:
            text += f", and {best['variant']} only {_ratio(best)}"
        return f"{text}. {_costs(analysis, mine[0], metric, timed)}".strip()
    if not rivals:
        return ""
    unranked = f"A limit stopped {', '.join(overall['variant'][is_own])}. " * bool(is_own.any())
    text = _outcome(analysis, metric, rivals, "of", timed)
    return f"{unranked}{text}. {_costs(analysis, rivals[0], metric, timed)}".strip()


def _costs(analysis: Analysis, row: Row, told: str, timed: bool) -> str:
    """The second sentence: of work and time, what the first has not told."""
    work = analysis.pooled(row, "nodes+probes") if told in ("", "seconds") else None
    time = analysis.pooled(row, "seconds") if timed and told != "seconds" else None
    parts = [
        f"{_ratio(found.columns)} times the {_name(analysis, metric)}"
        for metric, found in (("nodes+probes", work), ("seconds", time))
        if found and found.bound != "undecided"
    ]
    text = f"It takes {' and '.join(parts)}" * bool(parts)
    if time and not time.bound and not math.isnan((ratio := time.ratio()).high):
        text += f" ({number(ratio.low, 3)} to {number(ratio.high, 3)})"
    if time and told and not math.isnan(cost := analysis.break_even(row)):
        text += f", and would pay if each evaluation cost {duration(cost)} more"
    if not (time or told == "seconds" or (analysis.is_foreign and not analysis.is_timed)):
        text += f"{'; for' if text else 'For'} its time, see timings.md"
    return f"{text}." * bool(text)


def _name(analysis: Analysis, metric: str) -> str:
    return "work" if metric == "nodes+probes" else analysis.name_of(metric)


def _failures(analysis: Analysis) -> str:
    counts: dict[str, list[int]] = {}
    for sample in (sample for case in analysis.cases for sample in case.samples.values()):
        lost, planned = counts.get(sample.label, [0, 0])
        counts[sample.label] = [lost + sample.planned - len(sample), planned + sample.planned]
    failed = [f"{label} in {n:,} of {of:,} trials" for label, (n, of) in counts.items() if n]
    return f"There is no result for {_some(failed)}." * bool(failed)


def _constant_evaluations(analysis: Analysis) -> str:
    found = {
        f"{sample.facts['evaluation']} in {case.title}": None
        for case in analysis.cases
        for sample in {s.facts["evaluation"]: s for s in reversed(case.samples.values())}.values()
        if sample.facts["evaluation"] and _sees_one_value(sample)
    }
    text = (
        f"The evaluation is constant, or nearly, so every order looks perfect: {_some([*found])}."
    )
    return text * bool(found)


def _sees_one_value(sample: Sample) -> bool:
    """Where all leaves have one value, the first move always cuts, whatever it is."""
    values = Counter(" ".join(sample.rows["values"]).split())
    [(value, times)] = values.most_common(1) or [("?", 0)]
    if value == "?" or times < max(NEARLY_ALL * values.total(), 2):
        return False
    if (cutoffs := sample.summed_lists("cutoffs_by_rank")).any():
        return bool(cutoffs[0] >= NEARLY_ALL_CUTS * cutoffs.sum())
    return times >= TOO_MANY_ALIKE


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + f"; and {more:,} more" * (more > 0)


def _contenders(
    analysis: Analysis, overall: pd.DataFrame, own: set[str]
) -> "tuple[pd.DataFrame, pd.Series[bool]]":
    """The rows of one group and baseline, and which of them are the user's own."""
    overall = reported(overall)
    overall = overall[~overall["variant"].isin(analysis.variants_using(*REFERENCES))]
    is_own = overall["variant"].isin(own)
    for name in ("group", "against") if len(overall) else ():
        first = (overall[is_own] if is_own.any() else overall)[name].iloc[0]
        overall, is_own = (rows[overall[name] == first] for rows in (overall, is_own))
    return overall, is_own


def _by_quality(analysis: Analysis, own: set[str], timed: bool, measure: str) -> str:
    overall = analysis.quality.overall
    overall, is_own = _contenders(analysis, overall[overall["measure"] == measure], own)
    rows = overall[is_own] if is_own.any() else overall
    rows = rows[rows["cases"] == rows["cases"].max()]
    rivals = records(
        rows.sort_values("effect", ascending=MEASURES[measure].sign < 0, kind="stable")
    )
    if not rivals:
        return ""
    best, among = rivals[0], "of your" if is_own.any() else "of"
    opening = _opening(analysis, best, best["first_case"], among, len(rivals))
    costs = _costs(analysis, best, "", timed)
    return f"{opening} {quality.outcome(analysis, best, len(rivals))} {costs}".strip()


def _with_plugins(summary: pd.DataFrame) -> set[str]:
    """The variants that use a plug-in which their baseline does not."""
    own, in_baseline = set(), set()
    for row, is_rival in zip(records(summary), summary.duplicated(CASE), strict=True):
        used = members_of(row)
        if not is_rival:
            in_baseline = used
        elif not all(registry.is_built_in(*member) for member in used - in_baseline):
            own.add(row["variant"])
    return own


def _ranked(overall: pd.DataFrame) -> list[Row]:
    rows = overall[(overall.cases == overall.cases.max()) & overall.bound.isin(["", "at most"])]
    return sorted(records(rows), key=lambda row: (row["unfinished"] > 0, row["ratio"]))


def _ratio(row: Row) -> str:
    return f"{row['bound']} {number(row['ratio'], 3)}".strip()


def _opening(analysis: Analysis, best: Row, case: str, among: str, choices: int) -> str:
    peers = sum((c.group, c.split) == (best["group"], best["split"]) for c in analysis.cases)
    scope = f"Over {best['cases']}{f' of {peers}' * (best['cases'] < peers)} cases"
    if best["cases"] == 1:
        scope = f"In {case}{' alone' * (peers > 1)}"
    if where := title_of(best, ["group", "split"]):
        scope += f" ({where})"
    return f"{scope}, {best['variant']}" + f", the best {among} {choices} variants," * (choices > 1)


def _outcome(analysis: Analysis, metric: str, rivals: list[Row], among: str, timed: bool) -> str:
    best, outcome = rivals[0], "shows no clear difference"
    low = "up" if best["bound"] else number(best["ratio_low"], 3)
    spread = f"95% interval {low} to {number(best['ratio_high'], 3)}"
    if math.isnan(best["ratio_high"]):
        outcome, spread = "gets no verdict", quality.NO_INTERVAL
    elif best["ratio_high"] < 1:
        outcome = _saving(analysis, best, len(rivals), metric, timed)
    elif best["ratio_low"] > 1:
        outcome = "gets no verdict" if best["against_unfinished"] else "does worse"
    opening = _opening(analysis, best, best["highest_in"], among, len(rivals))
    where = "where both finished, " * bool(best["unfinished"] or best["against_unfinished"])
    if not (where or best["bound"]) and (found := analysis.pooled(best, metric)) and found.is_tie:
        cost = _name(analysis, metric)
        return f"{opening} needs the same {cost} as {best['against']} in every trial"
    return (
        f"{opening} {outcome}: {where}it needs {_ratio(best)} times the "
        f"{_name(analysis, metric)} of {best['against']} ({spread})"
    )


def _saving(analysis: Analysis, best: Row, choices: int, metric: str, timed: bool) -> str:
    """To fail, or to answer worse, is no way to save."""
    if best["unfinished"]:
        return "gets no verdict"
    for row in records(analysis.quality.overall):
        is_worse = {"solved": row["effect"] < 0, "regret": row["better"] == row["against"]}
        if is_worse.get(row["measure"]) and all(row[name] == best[name] for name in PAIR):
            return f"does less work, but {quality.WORDS[row['measure']].worse}"
    found, time = analysis.pooled(best, metric), analysis.pooled(best, "seconds")
    if not (found and found.ratio(ALPHA / choices).high < 1):  # choosing the best flatters it
        return "may owe its lead to chance"
    is_slower = bool(timed and time and time.columns["ratio"] >= 1)
    return f"saves {'time' if metric == 'seconds' else 'work'}{' but not time' * is_slower}"
