"""What `benchmark` returns: scores, the leaderboard, and a record to publish."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from moveorder.errors import InputError
from moveorder.formats.files import expanded, write_file
from moveorder.jobs.provenance import provenance
from moveorder.report import latex, tables
from moveorder.report.csv_files import write_csv
from moveorder.report.figures import Picture
from moveorder.report.page import notebook_html
from moveorder.report.tables import Block, number
from moveorder.studies.search.benchmark import leaderboard, suite
from moveorder.studies.search.benchmark.entries import BASELINE, OVERALL, Entry
from moveorder.studies.search.benchmark.suite import Case

_NO_SCORE = {
    "quick": "This is a quick look at a few easy positions, and no score.",
    "tune": "This is the tuning half, which is for choosing among orderings, and no score.",
}
_LEADERS = 8  # in a terminal, beside the entries


class Benchmark:
    """It prints as a leaderboard with a verdict, and shows so in a notebook."""

    def __init__(
        self, entries: Sequence[Entry], shipped: Sequence[Entry], cases: list[Case], positions: str
    ) -> None:
        self.name = suite.name()  #: The benchmark's version and checksum.
        self.entries, self._positions = entries, positions
        self._asked = cases
        if not entries and not any(case in entry.costs for entry in shipped for case in cases):
            raise InputError("no built-in ordering has current rows: run make leaderboard")
        own = {entry.ordering for entry in entries}
        self._rivals = [entry for entry in shipped if entry.ordering not in own]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each ordering that was given and each `track`, with one for "overall"."""
        return self._scores(self.entries) if self.entries else self.leaderboard

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """The same with the built-in orderings, on the same cases, and their overall `rank`."""
        rows = self._scores([*self.entries, *self._rivals])
        overall = rows[rows["track"] == OVERALL].set_index("variant")
        ranks = overall["work"][overall["cases"] == len(self._cases)].rank(method="min")
        rows["rank"] = rows["variant"].map(ranks).astype("Int64")
        return rows.sort_values("rank", kind="stable", ignore_index=True)

    @cached_property
    def cases(self) -> pd.DataFrame:
        """A row for each ordering of `scores` and each case."""
        return pd.DataFrame(
            {"variant": entry.label, "track": case.track, "case": case.label}
            | entry.score([case], self._positions)
            for entry in self.entries or self._rivals
            for case in self._cases
            if case in entry.costs
        )

    @property
    def figure(self) -> Picture:
        """The leaderboard's. It shows in a notebook, and `.figure()` is matplotlib's."""
        return leaderboard.picture(self._title, self.leaderboard, self._labels)

    def record(self) -> dict[str, Any]:
        """What `--json` prints: the scores, each trial's work, and what they were made with."""
        entries = []
        for entry in self.entries or self._rivals:
            scores, cases = (_plain(rows, entry.label) for rows in (self.scores, self.cases))
            costs = (entry.costs[case] for case in self._cases if case in entry.costs)
            for row, cost in zip(cases, costs, strict=True):
                row["counts"] = cost.work.astype(int).tolist()
            named = {"variant": entry.label, "ordering": entry.ordering}
            if scores:
                entries.append(
                    {**named, "revision": entry.revision(), "scores": scores, "cases": cases}
                )
        about = {"benchmark": self.name, "positions": self._positions}
        is_score = self._positions not in _NO_SCORE
        return {**about, "is_score": is_score, "provenance": provenance(), "entries": entries}

    def write(self, folder: str | Path, *, figures: bool = True) -> None:
        """Write the record, and the leaderboard as CSV, Markdown, LaTeX and a figure."""
        out, blocks = expanded(Path(folder)), self._blocks(is_brief=False)
        write_file(out / "benchmark.json", json.dumps(self.record()) + "\n")
        write_csv(out / "leaderboard.csv", self.leaderboard)
        write_file(out / "leaderboard.md", tables.markdown("The standard benchmark", blocks))
        [table] = latex.table_files(blocks).values()
        write_file(out / "leaderboard.tex", table)
        self.figure.remove(out)
        if figures:
            self.figure.write(out)

    def opening(self) -> list[Block]:
        table, *verdicts = self._blocks(is_brief=True)
        return [*verdicts, table]

    def __str__(self) -> str:
        return tables.terminal(self._blocks(is_brief=True))

    def __repr__(self) -> str:
        return f"<{self._title}>"

    def _repr_html_(self) -> str:
        return notebook_html(self._blocks(is_brief=False))

    @property
    def _cases(self) -> list[Case]:
        scored = self.entries or self._rivals
        return [case for case in self._asked if any(case in entry.costs for entry in scored)]

    @property
    def _labels(self) -> list[str]:
        return [entry.label for entry in self.entries]

    @property
    def _title(self) -> str:
        kind = {"quick": "A quick look at", "tune": "The tuning half of"}.get(self._positions)
        only = suite.scope(self._cases, suite.cases_of(self._positions))
        return f"{kind or 'Leaderboard of'} {self.name}" + f", only {only}" * bool(only)

    def _scores(self, entries: Sequence[Entry]) -> pd.DataFrame:
        return pd.DataFrame(
            row for entry in entries for row in entry.scores(self._cases, self._positions)
        )

    def _blocks(self, is_brief: bool) -> list[Block]:
        rows = self.leaderboard
        if is_brief and self.entries:
            is_kept = rows["variant"].isin([*self._labels, BASELINE])
            rows = rows[is_kept | rows["rank"].le(_LEADERS).fillna(False)]
        table = leaderboard.table(self._title, rows, self._labels, is_brief)
        verdicts = [" ".join(self._verdict(entry)) for entry in self.entries]
        return [table, *verdicts, *filter(None, [_NO_SCORE.get(self._positions)])]

    def _verdict(self, entry: Entry) -> Iterator[str]:
        cases, every = list(entry.costs), suite.cases_of(self._positions)
        if only := suite.scope(cases, every):
            reason = f" ({entry.objection.split('. ')[0]})" * bool(entry.objection)
            yield f"Only {len(cases)} of the {len(every)} cases count here: {only}{reason}."
        own = entry.score(cases, self._positions)
        time = "" if math.isnan(own["time"]) else f", and {own['time']:.2f} times its time"
        yield (
            f"{entry.label} needs {'at least ' * bool(own['capped'])}{own['work']:.3f} times the "
            f"work of History-ADS{_interval(own['work_low'], own['work_high'])}{time}."
        )
        by_case = {case: entry.score([case], self._positions)["work"] for case in cases}
        worst = max(cases, key=by_case.__getitem__)
        weakness = f", and its worst case is {worst}, at {by_case[worst]:.2f}"
        yield f"It is {entry.division}{weakness * (len({*by_case.values()}) > 1)}."
        peers = {
            rival.label: entry.ratio_to({case: rival.costs[case].work for case in cases}, cases)
            for rival in self._rivals
            if rival.costs.keys() >= set(cases) and rival.division in ("blind", entry.division)
        }
        if (best := max(peers, key=peers.__getitem__, default=BASELINE)) != BASELINE:
            kind = "blind built-in" if entry.division == "blind" else "built-in"
            yield (
                f"Against the best {kind} rival, {best}, it needs {peers[best].value:.3f} times "
                f"the work{_interval(*peers[best][1:])}."
            )


def _interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f" (95% interval {number(low, 3)} to {number(high, 3)})"


def _plain(rows: pd.DataFrame, label: str) -> Any:
    """A variant's rows as JSON holds them."""
    return json.loads(
        rows[rows["variant"] == label].drop(columns="variant").to_json(orient="records")
    )
