"""Which figures an experiment gets, and the numbers that go into each."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from moveorder.report.figures import Picture
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.samples import CaseSamples, Sample
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report import plots
from moveorder.studies.search.report.blocks import METRICS, records, title_of
from moveorder.studies.search.report.plots import Curves, Palette, Point

MOST_CASES = 16
MOST_VARIANTS = 10
MOST_ROWS = 60
MOST_GRIDS = 12
RANKS_SHOWN = 10


class Pictures:
    """A large experiment shows its first cases, and its baseline with its best variants."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        finished = [case for case in analysis.cases if len(case.baseline)]
        reported = [case for case in finished if case.split != "tune"] or finished
        self.cases = [case for case in reported if case.group == reported[0].group][:MOST_CASES]
        labels = list(dict.fromkeys(label for case in self.cases for label in case.samples))
        overall = analysis.overall.groupby("variant")["ratio"].first()
        best = sorted(labels, key=lambda label: overall.get(label, 0))[:MOST_VARIANTS]
        self.variants = [label for label in labels if label in best]
        self.is_whole = len(self.cases) == len(reported) and self.variants == labels
        self._palette = Palette([*self.variants, *analysis.summary["variant"]])
        self._metric = METRICS[analysis.metric]

    def samples(self, case: CaseSamples) -> list[Sample]:
        return [s for label, s in case.samples.items() if label in self.variants and len(s)]

    def ratios(self, paper: pd.DataFrame) -> Iterator[Picture]:
        published = paper.set_index([*CASE, "variant"])["paper_mean_nodes"].to_dict()
        points = []
        for case in self.cases:
            base = published.get((*case.names.values(), case.baseline.label), math.nan)
            for sample in self.samples(case)[1:]:
                found = self._analysis.compare(case, sample)
                theirs = published.get((*case.names.values(), sample.label), math.nan) / base
                points.append(Point(case.label, sample.label, *found.ratio, found.bound, theirs))
        caption = "Each case's paired ratios to its baseline, with 95% intervals."
        yield from self._forest("ratios", caption, points)

    def overall(self) -> Iterator[Picture]:
        overall = self._analysis.overall
        if (overall["split"] != "tune").any():
            overall = overall[overall["split"] != "tune"]
        if overall["cases"].max() > 1 and not self.is_whole:
            baselines = overall.groupby("group")["against"].transform("first")
            overall = overall[overall["against"] == baselines].nsmallest(MOST_ROWS, "ratio")
            by_group = overall["group"].nunique() > 2
            points = [
                Point(
                    row["group"] if by_group else title_of(row, ["group", "variant"]),
                    *(
                        row[name]
                        for name in ("variant", "ratio", "ratio_low", "ratio_high", "bound")
                    ),
                )
                for row in records(overall.sort_index())
            ]
            yield from self._forest(
                "overall", "Ratios across the cases, with 95% intervals.", points
            )

    def distributions(self) -> Iterator[Picture]:
        scale = 1e-9 if self._analysis.metric == "seconds" else 1
        cases = {
            case.label: {s.label: s.work(self._analysis.metric) * scale for s in self.samples(case)}
            for case in self.cases
        }
        if cases:
            draw = partial(
                plots.distributions,
                cases=cases,
                palette=self._palette,
                label=f"A trial's {self._metric}",
            )
            caption = "The trials of each case: their range, middle half and median."
            yield Picture("distributions", caption, plots.panels_size(len(cases)), draw)

    def pairs(self) -> Iterator[Picture]:
        if len(self.variants) > 2:
            ratios = pd.DataFrame(
                [
                    [self.mean_ratio(row, column) for column in self.variants]
                    for row in self.variants
                ],
                index=self.variants,
                columns=self.variants,
            )
            caption = (
                f"Each row's {self._metric} over each column's: the geometric mean of the cases."
            )
            if ratios.notna().any(axis=None):
                yield _heat_map("pairs", caption, ratios)

    def mean_ratio(self, label: str, against: str) -> float:
        compared = [
            self._analysis.compare(case, case.samples[label], case.samples[against])
            for case in self.cases
            if label != against and {label, against} <= case.samples.keys()
        ]
        logs = [math.log(found.ratio.value) for found in compared if not found.is_empty]
        is_known = logs and not any(found.bound for found in compared)
        return math.exp(sum(logs) / len(logs)) if is_known else math.nan

    def grids(self) -> Iterator[Picture]:
        """A heat map for each family that sweeps a parameter, on `tune` if there is one."""
        summary = self._analysis.summary.dropna(subset="ratio")
        summary = summary[~summary["variant"].isin(summary["variant"][summary["bound"] != ""])]
        for name, value in ("split", "tune"), ("group", next(iter(summary["group"]), "")):
            summary = summary[summary[name] == value] if (summary[name] == value).any() else summary
        families = [
            (name, rows)
            for name, rows in summary.groupby("family", sort=False)
            if rows["variant"].nunique() > 1
        ]
        for number, (family, rows) in enumerate(families[:MOST_GRIDS], start=1):
            candidates = [
                *self._analysis.rows.parameters,
                "ordering",
                "algorithm",
                "evaluation",
                "depth",
            ]
            variants = rows.drop_duplicates("variant")
            swept = [name for name in candidates if variants[name].nunique() > 1]
            swept = [name for name in swept if name in self._analysis.rows.parameters] or swept
            if not swept:
                continue
            means = rows.groupby("variant", sort=False)["ratio"].agg(
                lambda x: np.exp(np.log(x).mean())
            )
            grid = variants.assign(ratio=variants["variant"].map(means))
            down = swept[-2] if len(swept) > 1 else "family"
            ratios = grid.pivot_table("ratio", down, swept[-1], "min", sort=False)
            if ratios.size <= 400:
                hidden = f", at the best {' and '.join(swept[:-2])}" * (len(swept) > 2)
                caption = f"{family}: the ratio of {self._metric} to the baseline{hidden}."
                yield _heat_map(
                    f"grid-{number}",
                    caption,
                    ratios.rename_axis(index=None) if down == "family" else ratios,
                )

    def growth(self) -> Iterator[Picture]:
        """Across the depths that were run if there are several; otherwise ply by ply."""
        summary = self._analysis.summary.dropna(subset=["depth", "mean_nodes"])
        summary = summary[summary["variant"].isin(self.variants)]
        cases: dict[str, Curves] = {}
        for (game, players, lead_in), rows in summary.groupby(
            ["game", "players", "lead_in"], sort=False, dropna=False
        ):
            if (
                rows["depth"].nunique() > 1
                and rows["group"].nunique() == 1
                and len(cases) < MOST_CASES
            ):
                names = rows[
                    "family" if rows.groupby("variant")["depth"].nunique().max() == 1 else "variant"
                ]
                lines = {
                    own["variant"].iloc[0]: own.groupby("depth")["mean_nodes"].mean()
                    for _, own in rows.groupby(names, sort=False)
                }
                title = f"{game}, {players} players" + (
                    "" if pd.isna(lead_in) else f", lead-in {lead_in}"
                )
                cases[title] = {
                    label: (list(line.index), list(line)) for label, line in lines.items()
                }
        caption, across = "Mean nodes of a trial, by the depth of its searches.", "Depth"
        if not cases:
            cases = self._lists(
                "nodes_by_ply", lambda counts, s: counts / s.column("searches").sum(), 0
            )
            caption, across = "Mean nodes of a search at each ply below the root.", "Ply"
        yield from self._curves("growth", caption, cases, across, "Nodes", True)

    def cutoffs(self) -> Iterator[Picture]:
        cases = self._lists(
            "cutoffs_by_rank", lambda n, _: 100 * n.cumsum()[:RANKS_SHOWN] / n.sum(), 1
        )
        caption = "How soon cutoffs come. The first point is the first-move cutoff rate."
        yield from self._curves(
            "cutoffs", caption, cases, "Moves tried", "Cutoffs made by then (%)", False
        )

    def timings(self, timings: pd.DataFrame) -> Iterator[Picture]:
        shown = timings[timings["variant"].isin(self.variants)] if len(timings) else timings
        if len(shown):
            caption = (
                "A point for each case and variant. On the dotted line, time falls as work does."
            )
            draw = partial(plots.work_and_time, timings=shown, palette=self._palette)
            yield Picture("timings", caption, (plots.WIDTH, 4.2), draw)

    def _lists(
        self, column: str, scale: Callable[[np.ndarray, Sample], np.ndarray], first: int
    ) -> dict[str, Curves]:
        cases: dict[str, Curves] = {}
        for case in self.cases:
            counts = {sample: sample.summed_lists(column) for sample in self.samples(case)}
            lines = {s.label: list(scale(found, s)) for s, found in counts.items() if found.any()}
            if lines:
                cases[case.label] = {k: (range(first, first + len(y)), y) for k, y in lines.items()}
        return cases

    def _curves(
        self, name: str, caption: str, cases: dict[str, Curves], x: str, y: str, is_count: bool
    ) -> Iterator[Picture]:
        if cases:
            draw = partial(
                plots.curves, cases=cases, palette=self._palette, x=x, y=y, is_count=is_count
            )
            yield Picture(name, caption, plots.panels_size(len(cases)), draw)

    def _forest(self, name: str, caption: str, points: list[Point]) -> Iterator[Picture]:
        if known := [point for point in points if not math.isnan(point.ratio)]:
            label = f"Ratio of {self._metric} to the baseline (lower is better)"
            caption += " An arrowhead is a bound, and a cross undecided." * any(
                p.bound for p in known
            )
            draw = partial(plots.forest, points=known, palette=self._palette, label=label)
            yield Picture(name, caption, plots.forest_size(known), draw)


def _heat_map(name: str, caption: str, ratios: pd.DataFrame) -> Picture:
    return Picture(
        name, caption, plots.heat_map_size(ratios), partial(plots.heat_map, ratios=ratios)
    )
