"""What tuning found, and what that is worth on trials that it never saw."""

import math
from pathlib import Path

import pandas as pd

from moveorder.formats.files import write_file
from moveorder.report.csv_files import write_csv
from moveorder.report.tables import Block, Table, interval, markdown, records, terminal
from moveorder.studies.search.analysis.quality import MEASURES
from moveorder.studies.search.analysis.rows import UNFINISHED
from moveorder.studies.search.report.blocks import ratio_text
from moveorder.studies.search.results import SearchResults

DEFAULTS, TUNED, DEEPER = "defaults", "tuned", "two plies deeper"
_KNOWN = "", "at most"


def _compared(results: SearchResults) -> pd.DataFrame:
    if (metric := results.config["metric"]) in MEASURES:
        rows: pd.DataFrame = results.quality_overall
        return rows[rows["measure"].eq(metric)]
    return results.overall


def excess_costs(results: SearchResults) -> dict[str, float]:
    """Each variant's over the baseline: the logarithm of its ratio, or the quality that it lost."""
    rows, measure = _compared(results), MEASURES.get(results.config["metric"])
    if measure:
        costs = -measure.sign * rows["effect"]
    else:  # a ratio is known only where no limit stopped the variant
        costs = rows["ratio"].map(math.log).where(rows["bound"].isna() | rows["bound"].isin(_KNOWN))
    means = costs.fillna(math.inf).groupby(rows["variant"]).mean()
    failed = set(results.trials["variant"][results.trials["status"].isin(UNFINISHED)])
    return {str(label): cost for label, cost in means.items() if label not in failed}


class Tuning:
    """It prints as the best spec, with a table of its `effects`."""

    def __init__(self, best: str, tries: pd.DataFrame, results: SearchResults) -> None:
        self.best = best  #: The spec that did best on the tuning trials.
        self.tries = tries  #: Each try's values, and its `excess_cost` over the defaults there.
        self.results = results  #: Those of the experiment on the other trials.
        self._metric = results.config["metric"]
        rows = _compared(results)
        #: The rows of `overall`, or of `quality_overall`, that compare the tuned spec with another.
        self.effects = rows[rows[["variant", "against"]].eq(TUNED).any(axis="columns")]

    def write(self, folder: Path) -> None:
        write_csv(folder / "tries.csv", self.tries)
        write_file(folder / "tuning.md", markdown(self.results.title, self._blocks()))

    def opening(self) -> list[Block]:
        return self._blocks()[::-1]

    def __str__(self) -> str:
        return terminal(self._blocks())

    def __repr__(self) -> str:
        return f"<Tuning that found {self.best}>"

    def _blocks(self) -> list[Block]:
        is_ratio = self._metric not in MEASURES
        cells = [
            {
                "Variant": ", ".join(filter(None, [row["variant"], row.get("group")])),
                "Against": row["against"],
                "Cases": str(row["cases"]),
                f"{'Ratio' if is_ratio else 'Effect'} [95% interval]": (
                    ratio_text(row) if is_ratio else interval(row, "effect")
                ),
            }
            for row in records(self.effects)
        ]
        refused = int(self.tries["refusal"].astype(bool).sum())
        said = f"The best of {len(self.tries):,} tries" + f" ({refused:,} refused)" * bool(refused)
        title = f"On trials that tuning never saw, by {self._metric}"
        return [*([Table.of(title, cells, 2)] if cells else []), f"{said}: {self.best}"]
