"""What searches achieved, in sentences and tables."""

from collections import ChainMap
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from moveorder.report.statistics import ALPHA
from moveorder.report.tables import MISSING, Block, Row, Table, interval, number, p_value, records
from moveorder.studies.search.analysis.quality import MEASURES, WORK, Scores
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.samples import Sample
from moveorder.studies.search.analysis.summary import Analysis, reported
from moveorder.studies.search.report import blocks
from moveorder.studies.search.report.blocks import LONGEST_TABLE, Cells, tally, title_of

MOST_NAMES = 40
MOST_LISTS = 40
NO_INTERVAL = "too few trials, or too few that differ, for an interval"


class Wording(NamedTuple):
    title: str
    value: str  # the heading of a variant's own figure
    effect: str  # and that of its comparison with another
    better: str
    worse: str
    note: str
    digits: int = 2
    scale: int = 1


_SHARES = (
    "A share has Wilson's interval. The test is the exact sign test on the trials "
    "that differ, which for single positions is McNemar's."
)
WORDS = {
    "solved": Wording(
        *("Positions solved", "Solved (%)", "Difference in points"),
        *("solves more positions", "solves fewer positions", _SHARES),
        digits=1,
        scale=100,
    ),
    "agreement": Wording(
        *("Agreement with the reference", "Agreement (%)", "Difference in points"),
        *("agrees more often with the reference", "agrees less often with the reference"),
        f"Another move of the same value does not agree. {_SHARES}",
        digits=1,
        scale=100,
    ),
    "regret": Wording(
        *("Regret", "Mean regret", "Difference", "has less regret", "has more regret"),
        "Regret is how much worse the reference finds a search's move than its own, in its own "
        "units. A mistake has some regret. A blunder gives up a win, walks into a loss or is no "
        "move at all, and costs the cap. The test is Wilcoxon's.",
    ),
    "depth": Wording(
        *("Depth reached", "Mean depth", "Difference in plies"),
        *("searches deeper", "searches less deep"),
        "The depth is that of the last whole iteration. Trials in which a variant saw the end "
        "of the game are left out for it. The test is Wilcoxon's.",
    ),
    WORK: Wording(
        *("Work to a lasting solution", "Median work", "Ratio"),
        *("solves with less work", "needs more work to solve"),
        "A solution lasts if no later iteration drops it. Unsolved trials are censored: the median "
        "is Kaplan and Meier's, and is missing if half were never solved. In a pair, neither "
        "counts as more than the smaller budget, which draws the ratio towards 1. The test is "
        "Wilcoxon's.",
        digits=3,
    ),
}


def _effect(row: Row) -> Cells:
    words = WORDS[row["measure"]]
    return {words.effect: interval(row, "effect", words.digits, words.scale)}


def _compared(row: Row) -> Cells:
    return {**_effect(row), "W-T-L": tally(row), "p": p_value(row["p"])}


def _as_pooled(row: Row) -> Row:
    """Across cases, a regret is a share of its cap, and so is shown in per cent."""
    is_share = row["measure"] == "regret" and row["cases"] > 1
    return row | {key: 100 * row[key] for key in row if is_share and key.startswith("effect")}


def outcome(analysis: Analysis, best: Row, choices: int) -> str:
    """The rest of a sentence about a row of `overall`, which is the best of so many."""
    measure, words, against = best["measure"], WORDS[best["measure"]], best["against"]
    is_level = best["effect_low"] <= (measure == WORK) <= best["effect_high"]
    text = (
        f"{'shows no clear difference from' if is_level else 'gets no verdict against'} {against}"
    )
    text += f" in {words.title.lower()}"
    if best["better"] == best["variant"]:
        text = f"{words.better} than {against}"
        if best["p"] * choices >= ALPHA:
            text += ", but may owe its lead to chance"
    elif best["better"] == against:
        text = f"{words.worse} than {against}"
    own = ""
    if best["cases"] == 1 and measure != WORK:
        rows = analysis.quality.summary.set_index([*CASE, "measure", "variant"])["value"]
        where = best["group"], best["first_case"], best["split"], measure
        figures = (rows[*where, label] * words.scale for label in (best["variant"], against))
        percent = "%" * MEASURES[measure].is_share
        own = " against ".join(number(figure, words.digits) + percent for figure in figures) + ", "
    value, low, high = (
        number(_as_pooled(best)[f"effect{end}"] * words.scale, words.digits)
        for end in ("", "_low", "_high")
    )
    unit = {"depth": " plies", "regret": "% of the cap" * (best["cases"] > 1), WORK: ""}
    effect = f"a {'ratio' if measure == WORK else 'difference'} of {value}"
    spread = NO_INTERVAL if low == MISSING else f"95% interval {low} to {high}"
    return (
        f"{text}: {own}{effect}{unit.get(measure, ' points')} ({spread}, p = {p_value(best['p'])})."
    )


def cautions(analysis: Analysis) -> Iterator[str]:
    trials = analysis.rows.trials
    if unjudged := (trials["searches"] - trials["judged"]).sum():
        yield (
            f"The reference has no verdict on {unjudged:,} searches, which are left out of regret "
            "and agreement. Either the run is partial, or the reference's limits are too tight."
        )
    is_unknown = (trials["solved"] == trials["problems"]) & trials["work_to_solution"].isna()
    if analysis.goal == WORK and is_unknown.any():
        yield (
            f"{is_unknown.sum():,} solved rows were stored without their iterations, so their work "
            "to a solution is unknown: run the config into a new folder."
        )


def quality_tables(analysis: Analysis) -> Iterator[Block]:
    quality = analysis.quality
    for measure in quality.scores:
        overall = quality.overall[quality.overall["measure"] == measure]
        if (overall["cases"] > 1).any():
            yield _overall_table(reported(overall), measure, analysis.samples_cases)
        rows = quality.summary[quality.summary["measure"] == measure]
        if len(rows := reported(rows) if len(rows) > LONGEST_TABLE else rows) > LONGEST_TABLE:
            yield f"{WORDS[measure].title}: quality.csv has a row for each case and variant."
        else:
            yield _case_table(analysis, rows, measure)
    if "regret" in quality.scores:
        yield from _references(analysis.rows.cases)


def _overall_table(overall: pd.DataFrame, measure: str, samples_cases: bool) -> Table:
    cells = [
        blocks.named(row, "variant", "against", "cases") | _compared(_as_pooled(row))
        for row in records(overall)
    ]
    note = "The mean of the cases, with its 95% interval. "
    note += "Each case counts once." if samples_cases else "A trial that cases share counts once."
    note += " Over several cases, regret is in per cent of each one's cap." * (measure == "regret")
    return blocks.grouped(f"{WORDS[measure].title}, overall", cells, note)


def _case_table(analysis: Analysis, rows: pd.DataFrame, measure: str) -> Table:
    words = WORDS[measure]

    def describe(row: Row) -> tuple[Cells, Cells]:
        own = {words.value: interval(row, "value", words.digits * (measure != WORK), words.scale)}
        for name in ("mistakes", "blunders") if measure == "regret" else ():
            own[name.title()] = number(analysis.sample_of(row).total(name))
        return own, _compared(row)

    cells = [*blocks.by_case(rows, describe)]
    return Table.of(words.title, cells, 2, f"Intervals are 95%. {words.note}")


def _references(cases: pd.DataFrame) -> Iterator[str]:
    judged = cases[cases["reference"] != ""].head(LONGEST_TABLE)
    for (label, cap), rows in judged.groupby(["reference", "regret_cap"], sort=False):
        where = f" in {'; '.join(map(title_of, records(rows)))}" * (len(rows) < len(cases))
        yield (
            f"The reference{where} has {label!s}, and the cap on a move's regret is {cap!s}. Its "
            "work is charged to no variant."
        )


def pair_tables(analysis: Analysis) -> Iterator[Block]:
    """For the first measure. The file has the others."""
    for measure in [*analysis.quality.scores][:1]:
        pairs = analysis.quality.pairs[analysis.quality.pairs["measure"] == measure]
        title = f"{WORDS[measure].title}: every"
        yield from blocks.all_pairs(pairs, title, "quality_pairs.csv", _effect)


def differing(analysis: Analysis) -> Iterator[Block]:
    """The trials that only one of two variants solved; without answers, where regrets differ."""
    solved, regrets = (analysis.quality.scores.get(name, {}) for name in ("solved", "regret"))
    lists = [
        (scores, *pair)
        for case, scores in ChainMap(solved, regrets).items()
        if case.is_paired and case.split != "tune"
        for pair in case.featured
    ]
    yield from (_differing(*found) for found in lists[:MOST_LISTS])
    if len(lists) > MOST_LISTS:
        yield "trials.csv has the other cases and variants."


def _differing(scores: Scores, first: Sample, second: Sample) -> str:
    gains = scores.contrast(first, second).differences * MEASURES[scores.measure].sign
    if not gains.any():
        alike = "have the same regrets" if scores.measure == "regret" else "solve the same trials"
        return f"In {scores.case.title}, {first.label} and {second.label} {alike}."
    names = _names(first).combine_first(_names(second))
    parts = []
    for sample, own in (first, gains), (second, -gains):
        ahead = list(names[own[own > 0].sort_values(ascending=False, kind="stable").index])
        more = f" and {len(ahead) - MOST_NAMES:,} more" * (len(ahead) > MOST_NAMES)
        listed = f"{len(ahead):,}" + f" ({', '.join(ahead[:MOST_NAMES])}{more})" * bool(ahead)
        verb = "has less regret on" if scores.measure == "regret" else "solves more on"
        if scores.measure == "solved" and not (first.column("problems") > 1).any():
            verb = "alone solves"
        parts.append(f"{sample.label} {verb} {listed}")
    return f"In {scores.case.title}, {parts[0]}, and {parts[1]}."


def _names(sample: Sample) -> "pd.Series[str]":
    rows = zip(*(sample.rows[name] for name in ("position", "trial")), strict=True)
    return pd.Series([name or f"trial {trial}" for name, trial in rows], sample.keys, dtype=object)
