"""Our leaves beside what theory says of them, in the games that have a theory."""

import math
from collections.abc import Iterator

import pandas as pd

from moveorder.games.position import game
from moveorder.games.traits import TRAITS, traits_of
from moveorder.report.tables import MISSING, Row, Table, number, records
from moveorder.search.fitting import REFERENCES
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.summary import Analysis

_SERIES = ["group", "split", "spec", "variant", "depth"]
_LEAVES = (
    "The minimal tree is Knuth and Moore's, for a best move first at every node. The expected "
    "leaves are exact for independent values, under any order that cannot know them."
)
_GROWTH = (
    "The square root of the leaves over those of two plies less. In a random order this "
    "tends to Pearl's branching factor as the depth grows."
)


def beside_theory(analysis: Analysis) -> pd.DataFrame:
    """A row for each case and variant of plain alpha-beta. Leaves are those of one search."""
    rows, found = analysis.summary, []
    is_plain = (rows["algorithm"] == "alpha-beta") & rows["selectivity"].isin(["", "none"])
    rows = rows[is_plain & rows["game"].isin(TRAITS) & rows["depth"].notna()]
    informed = analysis.variants_using(*REFERENCES)
    for row in records(rows) if "cases" in analysis.config else []:
        rules, sample = game(analysis.game_of(row)), analysis.sample_of(row)
        leaves = pd.Series(sample.column("leaves") / sample.column("searches"))[~sample.stopped]
        if leaves.count() and (known := traits_of(rules).known_leaves(rules, int(row["depth"]))):
            if sample.total("probes") or sample.label in informed:  # they know values
                known = known._replace(expected=None, growth=None)
            names = {key: row[key] for key in [*CASE, "variant"]}
            counted = {"mean_leaves": leaves.mean(), "standard_error": leaves.sem()}
            found.append(
                names | {"spec": str(rules), "depth": row["depth"]} | counted | known._asdict()
            )
    if not found:
        return pd.DataFrame()
    frame = pd.DataFrame(found).rename(columns={"growth": "limit_of_growth"})
    earlier = frame.assign(depth=frame["depth"] + 2).drop_duplicates(_SERIES)
    before = frame[_SERIES].merge(earlier, "left", _SERIES)
    for name, leaves_in in ("growth", "mean_leaves"), ("expected_growth", "expected"):
        frame[name] = (frame[leaves_in].astype(float) / before[leaves_in].astype(float)) ** 0.5
    return frame


def theory_tables(frame: pd.DataFrame) -> Iterator[Table]:
    if frame.empty:
        return
    rows = [
        {
            "Case": row["case"],
            "Variant": row["variant"],
            "Leaves": number(row["mean_leaves"], 1),
            "Standard error": number(row["standard_error"], 2),
            "Minimal tree": number(row["minimal"]),
            "Expected": number(row["expected"], 1),
            "Errors away": _errors_away(row),
            "Whole tree": number(row["all"]),
        }
        for row in records(frame)
    ]
    yield Table.of("Leaves, beside theory", rows, 2, _LEAVES)
    if len(grown := frame.dropna(subset=["growth", "expected_growth"])):
        figures = "growth", "expected_growth", "limit_of_growth"
        cells = [
            [r["case"], r["variant"], *(number(r[n], 3) for n in figures)] for r in records(grown)
        ]
        columns = ["Case", "Variant", "Measured", "Expected", "Pearl's limit"]
        yield Table("Growth of the leaves with each ply", columns, cells, 2, _GROWTH)


def _errors_away(row: Row) -> str:
    error = row["standard_error"]
    if pd.isna(row["expected"]) or math.isnan(error) or not error:
        return MISSING
    return f"{(row['mean_leaves'] - row['expected']) / error:+z.1f}"
