"""The sentences that follow the verdict: what to beware of, and how many trials are enough."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from moveorder.errors import shorten
from moveorder.members import registry, spec
from moveorder.report.tables import Row, records, span
from moveorder.search.fitting import REFERENCES
from moveorder.studies.search.analysis.rows import CASE, MEMBERS, is_engine
from moveorder.studies.search.analysis.summary import Analysis, reported
from moveorder.studies.search.report import quality
from moveorder.studies.search.report.blocks import title_of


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
    if (missing := counts.get("missing", 0)) and not analysis.is_foreign:
        yield (
            f"This run is partial: {missing:,} of {len(trials):,} rows are still to be searched. "
            "Each comparison uses the trials that both sides have finished."
        )
    yield from quality.cautions(analysis)
    stopped = counts.drop(["ok", "missing", "error"], errors="ignore").sum()
    if stopped and analysis.shows_costs:
        yield (
            f"A limit stopped a search in {stopped:,} of {len(trials):,} rows. They are kept, so a "
            "ratio that includes one is a bound, or undecided if both sides were stopped, and "
            "has no p-value, effect size or count of wins."
        )
    if uncounted := analysis.variants_using(*REFERENCES):
        yield (
            f"The work that {', '.join(uncounted)} does to rank the moves is not counted: it is a "
            "reference, and no rival."
        )
    if analysis.selects:
        yield from _edge_warnings(analysis)
    if analysis.selects and all(case.split == "tune" for case in analysis.cases):
        yield "No trials of test have been searched, and those of tune flatter the best variant."
    yield from _engine_cautions(analysis)
    is_selective = ~summary["selectivity"].isin(["", "none"])
    if is_selective.any():
        yield "Under a selectivity the value depends on the ordering, so it is not checked."
        if not {"regret", "solved"} & {*analysis.quality.scores}:
            yield "A selectivity can save search by choosing worse moves: name a reference to see."
    ours = summary[~is_engine(summary) & ~is_selective]
    if unsure := list(filter(None, ours["algorithm"][ours["tree"] == ""].unique())):
        yield f"Under {', '.join(unsure)} the value depends on the ordering, so it is not checked."
    counts_quiescence = analysis.metric == "nodes+probes" and analysis.shows_costs
    if counts_quiescence and summary["mean_quiescence_nodes"].any():
        yield "Quiescence nodes are shown apart, and count in every ratio as probes do."
    if not all(case.is_paired for case in analysis.cases):
        yield "Where trials are unpaired, intervals are Welch's and the test is Mann-Whitney's."


def _engine_cautions(analysis: Analysis) -> Iterator[str]:
    trials = analysis.rows.trials
    rows = trials[is_engine(trials)]
    if rows.empty:
        return
    keys = [spec.parse(text)[0].arguments for text in rows["algorithm"].unique()]
    if len(silent := rows[rows["nodes"].eq(0).fillna(False)]):
        sequel = "so no ratio of its nodes means anything"
        if (silent["status"] == "error").all():
            sequel = 'so those rows are errors. Compare with metric = "seconds" or "solved"'
        names = ", ".join(silent["variant"].unique())
        yield f"{names} printed no node count in {len(silent):,} trials, {sequel}."
    builds = sorted({f"{found['engine']} is build {found['build']}" for found in keys})
    yield (
        "An engine's values are checked against no other search's, and its time is elapsed time. "
        f"By the program's hash, {shorten(', and '.join(builds), 500)}."
    )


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
        for kind, member in members_of(row)
        if registry.is_built_in(kind, member)
    ]
    parameters = [member.parameters.get(name) for member in members if member]
    ranges = [parameter.between for parameter in parameters if parameter and parameter.between]
    return [end for between in ranges for end in (between.lowest, between.highest)]


def members_of(row: Row) -> set[tuple[Any, str]]:
    """The kind and the name of each."""
    return {(kind, call.name) for kind in MEMBERS if row[kind] for call in spec.parse(row[kind])}


def advice(analysis: Analysis) -> Iterator[str]:
    rows = reported(analysis.summary).dropna(subset="trials_for_5_percent")
    if len(rows) and not analysis.goal:
        needed, run = span(rows["trials_for_5_percent"]), span(rows["pairs"])
        yield (
            f"Detecting a 5% difference from the baseline takes {needed} trials in a case, by the "
            f"spread of the ratios here. This run has {run}."
        )
