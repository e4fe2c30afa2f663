"""Counts with a column for each variant, or for each trial, as a table with a row for each."""

import re

import pandas as pd

from moveorder.studies.search.analysis.plain_cells import without_words
from moveorder.studies.search.analysis.plain_names import role_of, sums_up

_MEASURE = re.compile(
    r"(?<![a-z])(nodes|seconds|solved|status)(?:.(?:searched|visited|expanded))?(?![a-z])",
    re.IGNORECASE,
)
_RATE = re.compile(r"[ _]?(/|per(?![a-z]))", re.IGNORECASE)
# Figures that people keep beside their counts.
_BESIDE = re.compile(
    r"\A(#|no\.?|id|index|column \d+|depth|ply|seed|(legal.?)?moves|branching)\Z|[%/]"
    r"|(?<![a-z])(time|ms|secs?|nps|ratio|speed.?up|savings?|saved|gain|delta|diff|difference"
    r"|change|score|eval)(?![a-z])",
    re.IGNORECASE,
)


def lengthened(table: pd.DataFrame) -> pd.DataFrame:
    """Any other table is left as it is."""
    names = list(table.columns.drop("case", errors="ignore"))
    if (
        len(names) < 3
        or {"nodes", "seconds", "solved"} & {*names}
        or {"variant", "trial"} <= {*names}
    ):
        return table
    # The rows are named by a column that says so, or else by the first.
    telling = [name for name in names if role_of(name) in ("variant", "trial")]
    telling = [n for n in telling if n in (role_of(n), names[0]) or not _holds_counts(table[n])]
    label = max(telling, key=lambda name: name == role_of(name), default=names[0])
    down, across = ("variant", "trial") if role_of(label) == "variant" else ("trial", "variant")
    named = table.rename(columns={label: down})
    if down == "variant":
        named = named[~sums_up(named[down]).to_numpy()]
    others = [name for name in named.columns if name not in ("case", down, "status")]
    columns: dict[str, dict[str, str]] = {}  # by label and measure
    for name in others:
        if (found := _MEASURE.search(name)) and not _RATE.match(name, found.end()):
            label = _MEASURE.sub("", name).strip(" _-.:()[]")
            columns.setdefault(label, {})[found[1].lower()] = name
    if not any("nodes" in own for own in columns.values()):
        for name, is_sum in zip(others, sums_up(pd.Series(others, dtype=str)), strict=True):
            sides = re.split(r" ?(?:[-\u2212]| vs\.? ) ?", name)
            is_derived = is_sum or (len(sides) == 2 and {*sides} <= {*others})
            is_beside = is_derived or _MEASURE.search(name) or _BESIDE.search(name)
            if not is_beside and _holds_counts(named[name]):
                columns.setdefault(name, {})["nodes"] = name
    if len(columns) < 2 or not all("nodes" in own for own in columns.values()):
        return table
    shared = named.drop(columns=[name for own in columns.values() for name in own.values()])
    parts = [
        shared.assign(**{across: label}, **{measure: named[name] for measure, name in own.items()})
        for label, own in columns.items()
    ]
    return pd.concat(parts).fillna("")


def _holds_counts(column: "pd.Series[str]") -> bool:
    """Mostly, so that a mistyped count is refused, and does not lose its variant."""
    cells, failed = without_words(column)
    is_count = cells.str.fullmatch(r"[0-9][0-9\s.,'\u2019_eE+]*") | failed
    return bool(2 * is_count.sum() >= max((column != "").sum(), 1))
