"""The results of a learning run: the curves, what was learned, and the tests of it."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import Any, Self

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogFormatter, PercentFormatter

from moveorder.errors import StoreError
from moveorder.jobs.folder import stored_config
from moveorder.jobs.store import STORE_NAME, Store
from moveorder.knowledge.weights.evaluation import FeatureSet, Weights
from moveorder.members import spec
from moveorder.report import tables
from moveorder.report.csv_files import read_csv
from moveorder.report.figures import MARKERS, Picture, colours
from moveorder.report.results import Results, Section
from moveorder.report.tables import Block, Table
from moveorder.studies.learn.keys import learned_file
from moveorder.studies.match.results import MatchResults
from moveorder.studies.search.results import SearchResults

MEASURES = ("score", "score_low", "score_high", "accuracy", "baseline_accuracy", "log_loss")
COLUMNS = ("learner", "games", *MEASURES, "remark")


class LearnResults(Results):
    """`trials` has a row for each point of each learning curve, and `summary` each last row."""

    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        provenance = []
        if (folder / STORE_NAME).exists():
            with Store(folder) as store:
                rows = pd.DataFrame(store.get("curve") or [], columns=COLUMNS)
                provenance = store.versions("provenance")
            if rows.empty:
                raise StoreError(f"no learner has finished in {folder}: run its config again")
        else:
            rows = read_csv(folder / "trials.csv", ["learner", "remark"])
        super().__init__(folder, config, provenance)
        if tuple(rows.columns) != COLUMNS or set(rows["learner"]) - config["learners"].keys():
            raise StoreError(f"{folder / 'trials.csv'} does not hold this config's learning curves")
        self.trials = rows
        self.summary = rows.drop_duplicates("learner", keep="last").reset_index(drop=True)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(folder, stored_config(folder))

    @property
    def specs(self) -> dict[str, str]:
        """For each learner, the evaluation or the ordering that uses its file."""

        def call(name: str) -> spec.Call:
            path, features = str(learned_file(self.folder, name)), self._features(name)
            return spec.Call(features or "prior", {"weights" if features else "file": path})

        return {name: str(call(name)) for name in self.summary["learner"]}

    @cached_property
    def tests(self) -> dict[str, Results]:
        """The results of the config's tests, by name."""
        done = (
            name for name in self.config["tests"] if (self.folder / name / "summary.csv").exists()
        )
        return {name: _load_test(self.folder / name) for name in done}

    def _features(self, name: str) -> str | None:
        features: str | None = self.config["learners"][name].get("features")
        return features

    def _blocks(self) -> list[Block]:
        return [*self._overview(), *self._tested(lambda test: test._blocks()), *self._weights()]

    def _brief(self) -> list[Block]:
        return [*self._overview(), *self._tested(lambda test: test._brief()), *self._weights()]

    def _tested(self, blocks_of: Callable[[Results], list[Block]]) -> list[Block]:
        return [
            block
            for name, test in self.tests.items()
            for block in [f"Test {name!r}: {test.title}", *blocks_of(test)]
        ]

    def _sections(self) -> list[Section]:
        return [
            Section("", [*self._overview(), self._picture()]),
            *(Section(test.title, test._blocks()) for test in self.tests.values()),
            *([Section("Weights", weights)] if (weights := self._weights()) else []),
        ]

    def _overview(self) -> list[Block]:
        scored = self.summary.dropna(subset="score")
        rows = [_cells(row) for row in self.summary.to_dict("records")]
        columns = [key for key in rows[0] if any(row[key] != tables.MISSING for row in rows)]
        cells = [[row[key] for key in columns] for row in rows]
        table = Table("The end of each learning curve", columns, cells, note=self._note())
        return [self._verdict(scored), table] if len(scored) else [table]

    def _verdict(self, scored: pd.DataFrame) -> str:
        better, worse = scored["score_low"] > 0.5, scored["score_high"] < 0.5
        groups = {"Stronger": better, "Weaker": worse, "Undecided": ~better & ~worse}
        parts = [
            f"{word}: {', '.join(scored['learner'][chosen])}."
            for word, chosen in groups.items()
            if chosen.any()
        ]
        return f"Against {self._yardstick()}, on the learning curve's games. {' '.join(parts)}"

    def _yardstick(self) -> str:
        return "{opponent} at depth {depth}".format(**self.config["curve"])

    def _note(self) -> str:
        parts = ["Games are those learned from."]
        if self.trials["score"].notna().any():
            openings = self.config["curve"]["openings"]
            parts.append(
                f"Scores, with 95% intervals, are from {openings:,} openings of their own, each "
                f"played from both seats against {self._yardstick()}."
            )
        if self.trials["accuracy"].notna().any():
            parts.append(
                "Accuracy and log loss are on held-out games. An evaluation predicts the winner, "
                "and its baseline is the hand-set weights; a prior predicts the move, and its "
                "baseline is chance."
            )
        return " ".join(parts)

    def _weights(self) -> list[Block]:
        """For each feature set, side by side, the weights that fit in one column."""
        columns: dict[FeatureSet, dict[str, Weights]] = {}
        for name in self.summary["learner"]:
            if self._features(name) and (path := learned_file(self.folder, name)).exists():
                weights = Weights.read(path)
                if weights.from_pieces == (0,) and not weights.has_products:
                    features = weights.features
                    columns.setdefault(features, {"hand-set": features.hand_set()})[name] = weights
        return [
            Table(
                f"Weights of {features.name} for the whole game",
                ["Feature", *found],
                [
                    [term, *(tables.number(each.terms[term][0], 1) for each in found.values())]
                    for term in features.names
                ],
                note="Only the ratios within a column matter to play.",
            )
            for features, found in columns.items()
        ]

    def _picture(self) -> Picture:
        rows = self.trials[self.trials["games"] > 0]  # the axis is logarithmic
        is_prior = rows["learner"].map(self._features).isna()
        panels = [
            (title, key, points)
            for title, key, chosen in (
                (f"Score against {self._yardstick()}", "score", ~is_prior),
                ("Winner predicted, held out", "accuracy", ~is_prior),
                ("Move predicted, held out", "accuracy", is_prior),
            )
            if len(points := rows[chosen].dropna(subset=key))
        ]
        styles: dict[str, Any] = {
            name: {"color": colour, "marker": marker, "markersize": 3.5, "label": name}
            for (name, colour), marker in zip(colours(rows["learner"]).items(), cycle(MARKERS))
        }
        widths = [3.8 if key == "score" else 2.6 for _, key, _ in panels]

        def draw(figure: Figure) -> None:
            [grid] = figure.subplots(1, len(panels), squeeze=False, width_ratios=widths)
            for axes, (title, key, points) in zip(grid, panels, strict=True):
                axes.set_title(title)
                _draw_curves(axes, points, key, styles)
            lines = [Line2D([], [], **style) for style in styles.values()]
            figure.legend(lines, list(styles), loc="outside right upper")

        caption = f"Learning curves; dots mark 50% and the baselines. {self._note()}"
        return Picture("learning-curves", caption, (1.6 + sum(widths), 3.6), draw)


def _load_test(folder: Path) -> Results:
    is_match = stored_config(folder).get("kind") == "match"
    return MatchResults.load(folder) if is_match else SearchResults.load(folder)


def _draw_curves(axes: Axes, points: pd.DataFrame, key: str, styles: dict[str, Any]) -> None:
    for name, curve in points.groupby("learner", sort=False):
        style = styles[str(name)]
        axes.plot(curve["games"], curve[key], **style)
        if key == "score":
            band = curve["games"], curve["score_low"], curve["score_high"]
            axes.fill_between(*band, color=style["color"], alpha=0.12, linewidth=0)
        else:
            baseline = curve["baseline_accuracy"].iloc[0]
            axes.axhline(baseline, color=style["color"], linewidth=0.8, linestyle=":")
    if key == "score":
        axes.axhline(0.5, color="black", linewidth=0.8, linestyle=":")
    axes.set(xlabel="Games learned from", xscale="log")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(LogFormatter(minor_thresholds=(1, 0.4)))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(True)


def _cells(row: Mapping[Hashable, Any]) -> dict[str, str]:
    score, low, high = (100 * row[key] for key in ("score", "score_low", "score_high"))
    return {
        "Learner": row["learner"],
        "Games": tables.number(row["games"]),
        "Score, %": tables.interval(score, low, high, digits=1),
        "Accuracy": tables.percent(row["accuracy"]),
        "Baseline": tables.percent(row["baseline_accuracy"]),
        "Log loss": tables.number(row["log_loss"], 3),
    }
