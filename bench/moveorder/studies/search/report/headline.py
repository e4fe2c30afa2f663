"""The sentences that open an experiment's report: its verdict, and what to beware of."""

import math
from collections.abc import Iterator

import pandas as pd

from moveorder.members import registry, spec
from moveorder.report.tables import Row, number, records
from moveorder.studies.search.analysis.engines import is_engine
from moveorder.studies.search.analysis.quality import MEASURES
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.summary import Analysis, reported
from moveorder.studies.search.report import quality
from moveorder.studies.search.report.blocks import (
    metric_name,
    shows_costs,
    title_of,
    variants_using,
)
from moveorder.studies.search.report.engines import engine_cautions

_KINDS: tuple[registry.Kind, ...] = ("ordering", "evaluation", "algorithm", "selectivity")
_NO_RANKING = "No variant can be ranked against a baseline here; the tables give what was measured."


def verdict(analysis: Analysis) -> str:
    """The best of the user's own variants, or else of all, against the baseline."""
    own = _with_plugins(analysis.summary)
    if analysis.goal:
        return _quality_verdict(analysis, analysis.goal, own)
    overall, is_own = _contenders(analysis, analysis.overall, own)
    rivals, mine = _ranked(overall), _ranked(overall[is_own])
    if mine:
        text = _outcome(analysis, mine, "of your")
        if rivals and rivals[0]["variant"] not in own and rivals[0]["ratio"] < mine[0]["ratio"]:
            text += f" {rivals[0]['variant']} needs {_ratio(rivals[0])}, the least of all."
        return text
    unranked = f"A limit stopped {', '.join(overall['variant'][is_own])}. " * bool(is_own.any())
    if rivals:
        return unranked + _outcome(analysis, rivals, "of")
    for measure in analysis.quality.measures[:1]:
        return _quality_verdict(analysis, measure, own)
    return unranked + _NO_RANKING


def _contenders(
    analysis: Analysis, overall: pd.DataFrame, own: set[str]
) -> "tuple[pd.DataFrame, pd.Series[bool]]":
    """The rows of one group and baseline, and which of them are the user's own."""
    overall = reported(overall)
    overall = overall[~overall["variant"].isin(variants_using(analysis.summary, "oracle", "worst"))]
    is_own = overall["variant"].isin(own)
    for name in ("group", "against") if len(overall) else ():
        first = (overall[is_own] if is_own.any() else overall)[name].iloc[0]
        overall, is_own = (rows[overall[name] == first] for rows in (overall, is_own))
    return overall, is_own


def _quality_verdict(analysis: Analysis, measure: str, own: set[str]) -> str:
    overall = analysis.quality.overall
    overall, is_own = _contenders(analysis, overall[overall["measure"] == measure], own)
    rows = overall[is_own] if is_own.any() else overall
    rows = rows[rows["cases"] == rows["cases"].max()]
    rivals = records(
        rows.sort_values("effect", ascending=MEASURES[measure].sign < 0, kind="stable")
    )
    if not rivals:
        return _NO_RANKING
    best, among = rivals[0], "of your" if is_own.any() else "of"
    opening = _opening(analysis, best, best["first_case"], among, len(rivals))
    return f"{opening} {quality.outcome(analysis, best, len(rivals))}"


def _with_plugins(summary: pd.DataFrame) -> set[str]:
    """The variants that use a plug-in which their baseline does not."""
    own, in_baseline = set(), set()
    for row, is_rival in zip(records(summary), summary.duplicated(CASE), strict=True):
        used = _members_of(row)
        if not is_rival:
            in_baseline = used
        elif not all(registry.is_built_in(*member) for member in used - in_baseline):
            own.add(row["variant"])
    return own


def _members_of(row: Row) -> set[tuple[registry.Kind, str]]:
    return {(kind, call.name) for kind in _KINDS if row[kind] for call in spec.parse(row[kind])}


def _ranked(overall: pd.DataFrame) -> list[Row]:
    rows = overall[(overall.cases == overall.cases.max()) & overall.bound.isin(["", "at most"])]
    return records(rows.sort_values("ratio", kind="stable"))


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


def _outcome(analysis: Analysis, rivals: list[Row], among: str) -> str:
    best = rivals[0]
    spread = "too few trials for an interval"
    if not math.isnan(best["ratio_high"]):
        low = "up" if best["bound"] else number(best["ratio_low"], 3)
        spread = f"95% interval {low} to {number(best['ratio_high'], 3)}"
    outcome = "shows no clear difference"
    if best["ratio_high"] < 1:
        is_clear = analysis.ratio_of_best(best, len(rivals)).high < 1
        outcome = "saves search" if is_clear else "may owe its lead to chance"
    elif best["ratio_low"] > 1:
        outcome = "does worse"
    opening = _opening(analysis, best, best["highest_in"], among, len(rivals))
    return (
        f"{opening} {outcome}: it needs {_ratio(best)} times the "
        f"{metric_name(analysis)} of {best['against']} ({spread})."
    )


def disagreement(analysis: Analysis) -> str | None:
    """A message if two searches of one tree found different values, which is a fault."""
    trials = analysis.rows.trials
    checked = trials[(trials["status"] == "ok") & (trials["tree"] != "")]
    same_tree = [*CASE, "key", "tree", "evaluation", "depth"]
    distinct = checked.drop_duplicates([*same_tree, "values"])
    clashing = distinct[distinct.duplicated(same_tree, keep=False)]
    for _, found in clashing.groupby(same_tree, sort=False, dropna=False):
        first, second, *_ = records(found)
        return (
            f"the values differ, though no ordering may change them: in trial {first['trial']} "
            f"of {title_of(first)}, {first['variant']} found {first['values']} and "
            f"{second['variant']} found {second['values']}. These counts cannot be trusted; "
            "does an evaluation or a game depend on more than the position?"
        )
    return None


def cautions(analysis: Analysis) -> Iterator[str]:
    trials, summary = analysis.rows.trials, analysis.summary
    counts = trials["status"].value_counts()
    if (missing := counts.get("missing", 0)) and analysis.is_foreign:
        yield (
            f"{missing:,} of {len(trials):,} rows have no count. Each comparison uses the trials "
            "that both sides have, which flatters a variant whose hardest ones are missing."
        )
    elif missing:
        yield (
            f"This run is partial: {missing:,} of {len(trials):,} rows are still to be searched. "
            "Each comparison uses the trials that both sides have finished."
        )
    if errors := counts.get("error", 0):
        yield f"{errors:,} of {len(trials):,} rows are errors, and are left out of the comparisons."
    yield from quality.cautions(analysis)
    stopped = counts.drop(["ok", "missing", "error"], errors="ignore").sum()
    if stopped and shows_costs(analysis):
        yield (
            f"A limit stopped a search in {stopped:,} of {len(trials):,} rows. They are kept, so a "
            "ratio that includes one is a bound, or undecided if both sides were stopped, and "
            "has no p-value, effect size or count of wins."
        )
    if uncounted := variants_using(summary, "worst"):
        yield f"The work that {', '.join(uncounted)} does to rank the moves is not counted."
    if uncounted := variants_using(summary, "oracle"):
        yield (
            f"The work that {', '.join(uncounted)} does to find the best move is not counted: it "
            "is a reference for the room that is left, neither a rival nor a strict minimum."
        )
    if analysis.selects:
        yield from _edge_warnings(analysis)
    if analysis.selects and all(case.split == "tune" for case in analysis.cases):
        yield "No trials of test have been searched, and those of tune flatter the best variant."
    yield from engine_cautions(analysis)
    is_selective = ~summary["selectivity"].isin(["", "none"])
    if is_selective.any():
        yield "Under a selectivity the value depends on the ordering, so it is not checked."
        if not {"regret", "solved"} & {*analysis.quality.measures}:
            yield "A selectivity can save search by choosing worse moves: name a reference to see."
    ours = summary[~is_engine(summary) & ~is_selective]
    if unsure := list(filter(None, ours["algorithm"][ours["tree"] == ""].unique())):
        yield f"Under {', '.join(unsure)} the value depends on the ordering, so it is not checked."
    if (
        summary["mean_quiescence_nodes"].any()
        and analysis.metric == "nodes+probes"
        and shows_costs(analysis)
    ):
        yield "Quiescence nodes are shown apart, and count in every ratio as probes do."
    if not all(case.is_paired for case in analysis.cases):
        yield "Where trials are unpaired, intervals are Welch's and the test is Mann-Whitney's."


def _edge_warnings(analysis: Analysis) -> Iterator[str]:
    tuned = analysis.summary[analysis.summary["split"] == "tune"]
    for family, label in analysis.chosen.items():
        rows = tuned[tuned["family"] == family]
        at = rows.index[rows["variant"] == label][0]
        for name in analysis.rows.parameters:
            tried = pd.to_numeric(rows[name], errors="coerce").dropna()
            value = tried.get(at)
            is_edge = tried.nunique() > 1 and value in (tried.min(), tried.max())
            if is_edge and value not in _limits(records(rows.loc[[at]])[0], name):
                side = "largest" if value == tried.max() else "smallest"
                yield (
                    f"Warning: for {family}, select chose the {side} {name} that was tried, "
                    f"{value:g}. A better one may lie beyond the grid."
                )


def _limits(row: Row, name: str) -> list[float]:
    """The ends of a parameter's range. A plug-in's are unknown, as it may not be loaded."""
    members = [
        registry.members(kind).get(member)
        for kind, member in _members_of(row)
        if registry.is_built_in(kind, member)
    ]
    parameters = [member.parameters.get(name) for member in members if member]
    ranges = [parameter.between for parameter in parameters if parameter and parameter.between]
    return [end for between in ranges for end in (between.lowest, between.highest)]


def advice(analysis: Analysis) -> Iterator[str]:
    rows = reported(analysis.summary).dropna(subset="trials_for_5_percent")
    if len(rows) and not analysis.goal:
        needed, run = (
            " to ".join(map(number, sorted({rows[name].min(), rows[name].max()})))
            for name in ("trials_for_5_percent", "pairs")
        )
        yield (
            f"Detecting a 5% difference from the baseline takes {needed} trials in a case, by the "
            f"spread of the ratios here. This run has {run}."
        )
