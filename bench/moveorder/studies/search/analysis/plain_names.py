"""What people call the columns of their counts, and the rows that sum up the others."""

import re

import pandas as pd

from moveorder.errors import StoreError, quote
from moveorder.formats.sheets import plain

_DONE = "(searched|visited|expanded|explored|evaluated)"
_ROLES = {
    "variant": "(variant|engine|program|version|build|(move)?ordering|algorithm|heuristic|method"
    "|config(uration)?|strategy|solver|agent)(name)?",
    "trial": "(test)?(trial|pos(ition)?|fen|problem|opening|puzzle|board|instance|test)"
    "(id|name|no|number)?",
    "nodes": f"(n|num|numberof|total|{_DONE})?nodes?(count|{_DONE})?",
}
_SUMMING = (
    r"(?:(?:grand|sub|overall|geo(?:metric)?|arithmetic)\W*)?"
    r"(?:totals?|sum|mean|average|avg|median|overall|std|st(?:d|andard)?\W*dev(?:iation)?)"
    r"(?:\W+(?:nodes|of\b.*)|\W*\(.*\))?\W*"
)
_STATISTIC = (
    r"(?:min(?:imum)?|max(?:imum)?|ratio|speed.?up|savings?|change|reduction)(?:\W*\(.*\))?\W*"
)
_FOOTER = 3  # rows


def role_of(name: str) -> str | None:
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, plain(name))), None)


def sums_up(names: "pd.Series[str]") -> "pd.Series[bool]":
    return names.str.fullmatch(_SUMMING, case=False)


def without_totals(table: pd.DataFrame, origin: str) -> tuple[pd.DataFrame, list[str]]:
    """The rows of single trials, and the names of the others."""
    rows = table.reset_index(drop=True).assign(case=[*table.get("case", [""] * len(table))])
    names = rows["trial"].mask(rows["trial"] == "", rows["case"] + rows["variant"])
    totals = rows["trial"].replace("", "(no name)")
    rows = rows[~sums_up(names) & ~names.str.fullmatch(_STATISTIC, case=False)]
    for at in rows.index[_repeats_figures(rows)]:
        raise StoreError(
            f"{origin}, {table.index.name} {table.index[at]}: {quote(names[at])} has the sum or "
            "the mean of the rows above. Call it total, or if it is a trial, number it"
        )
    return table.iloc[rows.index], [*totals.drop(rows.index).unique()]


def _repeats_figures(rows: pd.DataFrame) -> "pd.Series[bool]":
    """A total in any language: in each variant, the sum or the mean of three or more rows above."""
    nodes = pd.to_numeric(rows["nodes"].str.replace(r"[\s,'_]", "", regex=True), errors="coerce")
    own = nodes.fillna(0).groupby([rows["case"], rows["variant"]])
    above, count = own.cumsum() - nodes, own.cumcount()
    is_mean = ((above / count - nodes).abs() < 1) & (own.cummax() > nodes + 1)
    is_numbered = rows["trial"].str.contains("[0-9]|^[A-Za-z]$")
    is_last = (own.cumcount(ascending=False) < _FOOTER) & ~is_numbered
    is_total = is_last & (count >= 3) & (nodes > 0) & ((above == nodes) | is_mean)
    return is_total.groupby([rows["case"], rows["trial"]]).transform("all")
