"""The sentences, tables and figure of a learning run."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from moveorder.knowledge.weights.evaluation import FeatureSet, Weights
from moveorder.report import plotting
from moveorder.report.figures import Picture
from moveorder.report.page import Report, Section, attempted
from moveorder.report.results import Results
from moveorder.report.statistics import ALPHA, Estimate, holm
from moveorder.report.tables import Block, Table, interval, number, percent, records
from moveorder.studies.match.statistics import p_of_score

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class LearnReport(Report):
    def __init__(
        self,
        config: Mapping[str, Any],
        curves: pd.DataFrame,
        weights: Mapping[str, Weights],
        tests: Mapping[str, Results],
    ) -> None:
        self._config, self._curves = config, curves
        self._yardstick = "{opponent} at depth {depth}".format(**config["curve"])
        overview, weighed = list(self._overview()), _weight_tables(weights)
        unfinished = [name for name in config["learners"] if name not in set(curves["learner"])]
        unfinished += [f"the test {name}" for name in config["tests"] if name not in tests]
        if unfinished:
            overview.insert(0, f"This run is partial. Still to finish: {', '.join(unfinished)}.")
        self.blocks, self.brief = [*overview], [*overview]
        self.sections = [Section("", [*overview, *attempted("The figure", self._pictures)])]
        for name, test in tests.items():
            self.blocks += [f"Test {name!r}: {test.title}", *test.report.blocks]
            self.brief += [f"Test {name!r}: {test.title}", *test.report.brief]
            self.sections.append(Section(test.title, test.report.blocks))
        self.blocks += weighed
        self.brief += weighed
        self.sections.append(Section("Weights", weighed))

    def _overview(self) -> Iterator[Block]:
        ends = self._curves.drop_duplicates("learner", keep="last")
        if len(scored := ends.dropna(subset="score")):
            scores = scored[["score", "score_low", "score_high"]].to_numpy()
            openings = self._config["curve"]["openings"]
            is_clear = holm([p_of_score(Estimate(*score), openings) for score in scores]) < ALPHA
            better, worse = is_clear & (scored["score"] > 0.5), is_clear & (scored["score"] < 0.5)
            groups = {"Stronger": better, "Weaker": worse, "Undecided": ~better & ~worse}
            names = {word: ", ".join(scored["learner"][chosen]) for word, chosen in groups.items()}
            verdicts = " ".join(f"{word}: {found}." for word, found in names.items() if found)
            yield f"Against {self._yardstick}, on the learning curve's games. {verdicts}"
        rows = [
            {
                "Learner": row["learner"],
                "Games": number(row["games"]),
                "Score, %": interval(row, "score", digits=1, scale=100),
                "Accuracy": percent(row["accuracy"]),
                "Baseline": percent(row["baseline_accuracy"]),
                "Log loss": number(row["log_loss"], 3),
            }
            for row in records(ends)
        ]
        yield Table.of(
            "The end of each learning curve", rows, 1, self._note(), optional=[*rows[0]][2:]
        )

    def _note(self) -> str:
        note = "Games are those learned from."
        if self._curves["score"].notna().any():
            note += (
                f" Scores, with 95% intervals, are from {self._config['curve']['openings']:,} "
                f"openings of their own, each played from both seats against {self._yardstick}."
                " Stronger and weaker need a Holm-adjusted p below 0.05."
            )
        if self._curves["accuracy"].notna().any():
            note += (
                " Accuracy and log loss are on held-out games. An evaluation predicts the winner, "
                "and its baseline is the hand-set weights; a prior predicts the move, and its "
                "baseline is chance."
            )
        if any(learner.get("method") == "policy" for learner in self._config["learners"].values()):
            note += (
                " A policy that learns from searches counts trials as games. Its accuracy is how "
                "often its first move cuts, where any does, and its loss is the logarithm of its "
                "expected work over that of the cheapest cut."
            )
        return note

    def _pictures(self) -> Iterator[Picture]:
        rows = self._curves[self._curves["games"] > 0]  # the axis is logarithmic
        methods = rows["learner"].map(lambda name: self._config["learners"][name]["method"])
        is_prior = methods.isin(["prior", "policy"])
        panels = {
            f"Score against {self._yardstick}": ("score", rows[~is_prior]),
            "Winner predicted, held out": ("accuracy", rows[~is_prior]),
            "Move predicted, held out": ("accuracy", rows[is_prior]),
        }
        panels = {t: (key, own) for t, (key, own) in panels.items() if own[key].notna().any()}
        styles = plotting.styles_for(rows["learner"])

        def draw(figure: "Figure") -> None:
            [grid] = figure.subplots(1, len(panels), squeeze=False)
            for axes, (title, (key, points)) in zip(grid, panels.items(), strict=True):
                for name, curve in points.dropna(subset=key).groupby("learner", sort=False):
                    style, colour = styles[str(name)], "black"
                    axes.plot(curve["games"], curve[key], markersize=3.5, **style)
                    if key == "score":
                        band = curve["games"], curve["score_low"], curve["score_high"]
                        axes.fill_between(*band, color=style["color"], alpha=0.12, linewidth=0)
                        level = 0.5
                    else:
                        level, colour = curve["baseline_accuracy"].iloc[0], style["color"]
                    axes.axhline(level, color=colour, linewidth=0.8, linestyle=":")
                axes.set(title=title, xlabel="Games learned from", xscale="log")
                plotting.count_ticks(axes.xaxis)
                plotting.percent_ticks(axes.yaxis)
                axes.grid(True)
            plotting.legend(figure, styles, styles)

        caption = f"Learning curves; dots mark 50% and the baselines. {self._note()}"
        if panels:
            yield Picture("learning-curves", caption, (plotting.WIDTH, 3.9), draw)


def _weight_tables(learned: Mapping[str, Weights]) -> list[Block]:
    """For each feature set, side by side, the weights that fit in one column."""
    columns: dict[FeatureSet, dict[str, Weights]] = {}
    for name, weights in learned.items():
        if weights.from_pieces == (0,) and not weights.has_products:
            features = weights.features
            columns.setdefault(features, {"hand-set": features.hand_set()})[name] = weights
    return [
        Table(
            f"Weights of {features.name} for the whole game",
            ["Feature", *found],
            [[n, *(number(w.terms[n][0], 1) for w in found.values())] for n in features.names],
            note="Only the ratios within a column matter to play.",
        )
        for features, found in columns.items()
    ]
