"""Which figures an experiment gets, and the numbers that go into each."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from moveorder.report.figures import Picture
from moveorder.report.plotting import WIDTH, Styles, panels_size, short, styles_for
from moveorder.report.statistics import quotient
from moveorder.report.tables import records
from moveorder.studies.search.analysis.depths import without_key
from moveorder.studies.search.analysis.quality import WORK
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.samples import Pooled, Sample
from moveorder.studies.search.analysis.summary import Analysis, reported
from moveorder.studies.search.report import plots
from moveorder.studies.search.report.blocks import title_of
from moveorder.studies.search.report.plots import Panels
from moveorder.studies.search.report.quality import WORDS
from moveorder.studies.search.report.waste import WASTE, waste_in

MOST_CASES = 16
MOST_VARIANTS = 10
MOST_LINES = 6
MOST_PANELS = 32
MOST_ROWS = 60
MOST_GRIDS = 12
_BOUNDS = "An arrowhead is a bound, and a cross undecided. "
_BUDGET = "((extra_)?depth|node_limit|time_limit)"
_SWEPT_KEYS = ["ordering", "algorithm", "evaluation", "selectivity", "depth"]


class Pictures:
    """A large experiment shows its first cases, and its baseline with its best variants."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        finished = [case for case in analysis.cases if len(case.baseline)]
        tested = [case for case in finished if case.split != "tune"] or finished
        self.cases = [case for case in tested if case.group == tested[0].group][:MOST_CASES]
        labels = list(dict.fromkeys(label for case in self.cases for label in case.samples))
        overall = analysis.overall.groupby("variant")["ratio"].first()
        best = sorted(labels, key=lambda label: overall.get(label, 0))[:MOST_VARIANTS]
        self.variants = [label for label in labels if label in best]
        self.is_whole = len(self.cases) == len(tested) and self.variants == labels
        lines = [label for sweep in analysis.sweeps for label in sweep.lines]
        self._styles = styles_for([*self.variants, *lines, *analysis.summary["variant"]])
        baselines = [case.baseline.label for case in self.cases]
        self._baseline = _baselines(baselines)
        for label in [*baselines, *(sweep.baseline for sweep in analysis.sweeps)]:
            self._styles[label]["label"] = f"{short(label)} (baseline)"
        self._metric = analysis.name_of()

    def ratios(self, paper: pd.DataFrame) -> Iterator[Picture]:
        keys = [*CASE, "variant"]
        rows = self._analysis.summary.merge(paper[[*keys, "paper_mean_nodes"]], "left", keys)
        theirs = rows.groupby(CASE)["paper_mean_nodes"].transform("first", skipna=False)
        rows = rows.assign(row=rows["case"], published=rows["paper_mean_nodes"] / theirs)
        caption = f"Each case's paired ratios to {self._baseline}, with 95% intervals."
        is_shown = rows.set_index(CASE).index.isin([case.key for case in self.cases])
        rows = rows[is_shown & rows["variant"].isin(self.variants) & rows.duplicated(CASE)]
        return self._forest("ratios", caption, rows, self._baseline)

    def overall(self) -> Iterator[Picture]:
        rows = reported(self._analysis.overall)
        if rows["cases"].max() > 1 and not self.is_whole:
            baselines = rows.groupby("group")["against"].transform("first")
            rows = rows[rows["against"] == baselines].nsmallest(MOST_ROWS, "ratio").sort_index()
            names = ["group"] if rows["group"].nunique() > 2 else ["group", "variant"]
            rows = rows.assign(row=[title_of(r, names) for r in records(rows)], published=math.nan)
            caption = "Ratios across the cases, with 95% intervals."
            yield from self._forest("overall", caption, rows, _baselines(rows["against"]))

    def distributions(self) -> Iterator[Picture]:
        scale = 1e-9 if self._analysis.metric == "seconds" else 1
        cases = self._each(lambda sample: sample.work(self._analysis.metric) * scale)
        caption = "The trials of each case: their range, middle half and median."
        labels = "", f"A trial's {self._metric}"
        return _panelled("distributions", caption, cases, plots.ranges, self._styles, *labels)

    def pairs(self) -> Iterator[Picture]:
        labels = self.variants
        cells = [[self.mean_ratio(row, column) for column in labels] for row in labels]
        if len(labels) > 2 and not np.isnan(cells).all():
            caption = f"Each row's {self._metric} over each column's: "
            caption += "the geometric mean of the cases."
            ratios = pd.DataFrame(cells, labels, labels)
            yield _heat_map("pairs", caption, ratios, "Row over column")

    def mean_ratio(self, label: str, against: str) -> float:
        metric = self._analysis.metric
        compared = {
            case.label: case.compare(case.samples[label], case.samples[against], metric)
            for case in self.cases
            if label != against and {label, against} <= case.samples.keys()
        }
        found = Pooled(compared, samples_cases=False)
        return found.ratio().value if found.known and not found.bound else math.nan

    def grids(self) -> Iterator[Picture]:
        """A heat map for each family that sweeps a parameter, on `tune` if there is one."""
        summary = self._analysis.summary
        against = summary.groupby(CASE)["variant"].transform("first")
        summary = summary.assign(against=against).dropna(subset="ratio")
        summary = summary[~summary["variant"].isin(summary["variant"][summary["bound"] != ""])]
        for name, value in ("split", "tune"), ("group", next(iter(summary["group"]), "")):
            summary = summary[summary[name] == value] if (summary[name] == value).any() else summary
        summary = summary.assign(log=np.log(summary["ratio"]))
        families = [
            rows for _, rows in summary.groupby("family", sort=False) if rows.variant.nunique() > 1
        ]
        for number, rows in enumerate(families[:MOST_GRIDS], start=1):
            means = np.exp(rows.groupby("variant")["log"].transform("mean"))
            grid = rows.assign(ratio=means).drop_duplicates("variant")
            for names in self._analysis.rows.parameters, _SWEPT_KEYS:
                if swept := [name for name in names if grid[name].nunique() > 1]:
                    yield from self._grid(f"grid-{number}", grid, swept)
                    break

    def _grid(self, name: str, grid: pd.DataFrame, swept: list[str]) -> Iterator[Picture]:
        *hidden, down, across = swept if len(swept) > 1 else ["family", *swept]
        ratios = grid.pivot_table("ratio", down, across, "min", sort=False)
        if ratios.size <= 400:
            at = f", at the best {' and '.join(hidden)}" * bool(hidden)
            title = f"Ratio to {_baselines(grid['against'])}"
            caption = f"{grid['family'].iloc[0]}, in {self._metric}. {title}{at}."
            ratios = ratios.rename_axis(down if len(swept) > 1 else None)
            yield _heat_map(name, caption, ratios, title)

    def depths(self) -> Iterator[Picture]:
        """A panel for each case; or, if the variants are too many for one, for each variant."""
        rows = self._swept().query("variant != against").dropna(subset="ratio")
        is_many = rows["variant"].nunique() > max(MOST_LINES, rows["title"].nunique())
        panel, line = ("variant", "title") if is_many else ("title", "variant")
        caption = f"The ratio at each depth, with 95% intervals. {_BOUNDS * any(rows['bound'])}"
        caption += "depths.csv has the other panels." * (rows[panel].nunique() > MOST_PANELS)
        rows = _first(rows, panel, MOST_PANELS)
        # All panels have one scale, and one wide interval must not flatten every line.
        ends = rows.filter(like="ratio")
        low = max(ends.min().min(), rows["ratio"].min() / 2)
        high = min(ends.max().max(), rows["ratio"].max() * 2)
        draw, cases = partial(plots.ratios_by_depth, low=low, high=high), _nested(rows, panel, line)
        labels = "Depth", f"Ratio of {self._metric} to {_baselines(rows['against'])}"
        return _panelled("depths", caption.strip(), cases, draw, styles_for(rows[line]), *labels)

    def _swept(self) -> pd.DataFrame:
        rows = reported(self._analysis.depths)
        return rows.assign(title=[title_of(row) for row in records(rows)])

    def growth(self) -> Iterator[Picture]:
        """Across the depths that were run if there are several; otherwise ply by ply."""
        cases: dict[str, Any] = {}
        swept = _first(self._swept(), "title", MOST_CASES).set_index("depth")
        for title, lines in _nested(swept, "title", "variant").items():
            shown = [label for label in lines if label in self.variants] or [*lines][:MOST_VARIANTS]
            cases[title] = {label: lines[label]["mean_nodes"] for label in shown}
        caption, x = "Mean nodes of a trial, by the depth of its searches.", "Depth"
        if not cases:
            cases = self._each(
                lambda s: pd.Series(s.summed_lists("nodes_by_ply") / s.total("searches"))
            )
            caption, x = "Mean nodes of a search at each ply below the root.", "Ply"
        return _panelled("growth", caption, cases, plots.curves, self._styles, x, "Nodes")

    def waste(self) -> Iterator[Picture]:
        wasted = {s: own for case in self.cases for s, (_, own) in waste_in(case).items()}
        cases = self._each(lambda s: pd.Series(dict(enumerate(wasted.get(s, []), start=1))))
        draw = partial(plots.curves, is_percent=True)
        return _panelled("waste", WASTE, cases, draw, self._styles, "Depth left", "Wasted work (%)")

    def timings(self, timings: pd.DataFrame) -> Iterator[Picture]:
        if len(timings) and len(shown := timings[timings["variant"].isin(self.variants)]):
            caption = "A point for each case and variant. "
            caption += "On the dotted line, time falls as work does."
            names: dict[str, Any] = {
                "baseline": self._baseline,
                "time": self._analysis.name_of("seconds"),
            }
            draw = partial(plots.work_and_time, timings=shown, styles=self._styles, **names)
            yield Picture("timings", caption, (WIDTH, 4.2), draw)

    def _each(self, numbers: Callable[[Sample], Any]) -> dict[str, Any]:
        """For the cases and variants that the figures show, if they have any."""
        cases: dict[str, Any] = {}
        for case in self.cases:
            for label, sample in case.samples.items():
                if label in self.variants and len(sample) and len(own := numbers(sample)):
                    cases.setdefault(case.label, {})[label] = own
        return cases

    def _forest(
        self, name: str, caption: str, points: pd.DataFrame, baseline: str
    ) -> Iterator[Picture]:
        if len(known := points.dropna(subset="ratio")):
            label = f"Ratio of {self._metric} to {baseline} (lower is better)"
            caption = f"{caption} {_BOUNDS * any(known['bound'])}".strip()
            draw = partial(plots.forest, points=known, styles=self._styles, label=label)
            height = 1.3 + 0.12 * (len(known) + known["row"].nunique())
            yield Picture(name, caption, (WIDTH, height), draw)


def quality_pictures(analysis: Analysis) -> Iterator[Picture]:
    """A line joins the variants, or the cases, that differ only in their depth or budget."""
    rows = reported(analysis.quality.summary.query("trials > 0"))
    own = [analysis.sample_of(row) for row in records(rows)]
    lines = [without_key(s.label, _BUDGET) or s.facts["ordering"] for s in own]
    rows = rows.assign(
        panel=[title_of(r | {"case": without_key(r["case"], _BUDGET)}) for r in records(rows)],
        line=lines,
        work=[quotient(sample.work("nodes+probes").sum(), len(sample)) for sample in own],
    ).dropna(subset="work")
    styles = styles_for([*lines, *rows["variant"]])
    for measure in analysis.quality.scores:
        if measure == WORK:
            yield from _solutions(analysis, styles)
            continue
        words, every = WORDS[measure], rows[rows["measure"] == measure]
        points = _first(_first(every, "panel", MOST_CASES), "line", MOST_VARIANTS)
        points = points.assign(**points.filter(like="value").mul(words.scale))
        caption = f"{words.title} against work, with 95% intervals. Points are set slightly apart."
        caption += " quality.csv has the rest." * (len(points) < len(every))
        name, cases = f"quality-{measure}", _nested(points, "panel", "line")
        labels = "Mean nodes + probes of a trial", words.value
        yield from _panelled(name, caption, cases, plots.against_work, styles, *labels)


def _solutions(analysis: Analysis, styles: Styles) -> Iterator[Picture]:
    cases: dict[str, Any] = {}
    for case, scores in analysis.quality.scores[WORK].items():
        if case.split != "tune" and len(cases) < MOST_CASES:
            shown = [sample for sample, work in scores.values.items() if len(work)][:MOST_VARIANTS]
            cases[case.title] = {sample.label: scores.curve(sample) for sample in shown}
    caption = "The positions that are solved for good after so much work."
    labels = "Nodes + probes", "Solved (%)"
    return _panelled("quality-solutions", caption, cases, plots.steps, styles, *labels)


def _panelled(
    name: str,
    caption: str,
    cases: Panels,
    draw: Callable[..., None],
    styles: Styles,
    x: str,
    y: str,
) -> Iterator[Picture]:
    if cases:
        whole = partial(plots.panelled, cases=cases, draw=draw, styles=styles, x=x, y=y)
        yield Picture(name, caption, panels_size(len(cases)), whole)


def _nested(rows: pd.DataFrame, panel: str, line: str) -> Panels:
    cases: dict[str, Any] = {}
    for (title, label), own in rows.groupby([panel, line], sort=False):
        cases.setdefault(str(title), {})[label] = own
    return cases


def _first(rows: pd.DataFrame, column: str, most: int) -> pd.DataFrame:
    """The rows that have the first so many of a column's values."""
    return rows[rows[column].isin(rows[column].unique()[:most])]


def _baselines(labels: Iterable[str]) -> str:
    names = list(dict.fromkeys(labels))
    return " or ".join(short(name, 40) for name in names) if len(names) < 3 else "each baseline"


def _heat_map(name: str, caption: str, ratios: pd.DataFrame, title: str) -> Picture:
    down, across = (max(len(short(str(label), 40)) for label in axis) for axis in ratios.axes)
    width = 1.2 + 0.07 * max(down, across) + 0.75 * ratios.shape[1]
    height = 1.2 + 0.05 * across * (across > 8) + 0.42 * ratios.shape[0]
    draw = partial(plots.heat_map, ratios=ratios, title=title)
    return Picture(name, caption, (width, height), draw)
