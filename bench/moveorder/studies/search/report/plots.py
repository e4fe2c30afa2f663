"""The drawing of an experiment's figures. `pictures` chooses what goes into each."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from moveorder.report.plotting import Styles, count_ticks, legend, panels, ratio_ticks, short
from moveorder.report.statistics import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Numbers = TypeVar("Numbers")
Panels = Mapping[str, Mapping[str, Any]]  # what is drawn, by panel and then by line
Lines = Sequence[tuple[dict[str, Any], Numbers]]  # of one panel, each with its style

_HOLLOW = "hollow: the paper's ratio of means"
_BOUND_MARKERS = {"at least": ">", "at most": "<", "undecided": "x"}


def forest(figure: "Figure", points: pd.DataFrame, styles: Styles, label: str) -> None:
    """`points` are rows of a summary, each with its `row` here and its `published` ratio."""
    axes, in_row = figure.subplots(), points.groupby("row", sort=False)
    rows, share = points["row"].unique(), in_row["row"].transform("size") + 1
    placed = points.assign(y=in_row.ngroup() + (in_row.cumcount() + 1) / share - 0.5)
    for place in range(1, len(rows), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="#F4F4F4", lw=0, zorder=0)
    for (variant, bound), own in placed.groupby(["variant", "bound"], sort=False):
        style = {"linestyle": "", **styles[str(variant)]}
        if bound:
            style["marker"] = _BOUND_MARKERS[str(bound)]
        else:
            axes.hlines(own["y"], own["ratio_low"], own["ratio_high"], style["color"], lw=1.4)
        axes.plot(own["ratio"], own["y"], markersize=4.5, **style)
        axes.plot(own["published"], own["y"], markersize=5.5, mfc="none", alpha=0.7, **style)
    axes.axvline(1, color="#555555", linewidth=1)
    axes.set_yticks(range(len(rows)), [short(row) for row in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xscale="log", xlabel=label)
    axes.tick_params(left=False)
    axes.grid(axis="x")
    ratio_ticks(axes.xaxis)
    if not all(variant in row for variant, row in points[["variant", "row"]].to_numpy()):
        hollow = {_HOLLOW: {"marker": "o", "color": "#555555", "mfc": "none"}}
        has_published = bool(points["published"].notna().any())
        legend(figure, styles | hollow, [*points["variant"], *[_HOLLOW] * has_published])


def panelled(
    figure: "Figure", cases: Panels, draw: Callable[..., None], styles: Styles, x: str, y: str
) -> None:
    """A legend, and a panel for each case. `draw` is one of the five functions below."""
    top = legend(figure, styles, (label for lines in cases.values() for label in lines))
    for axes, lines in zip(panels(figure, [*cases], top, x, y), cases.values(), strict=True):
        draw(axes, [(styles[label], numbers) for label, numbers in lines.items()])


def ranges(axes: "Axes", lines: Lines[Floats]) -> None:
    axes.set(xticks=[], xlim=(-0.7, len(lines) - 0.3), yscale="log")
    for place, (style, values) in enumerate(lines):
        least, low, middle, high, most = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
        axes.vlines([place] * 2, [least, low], [most, high], style["color"], linewidth=[1, 7])
        axes.plot(place, middle, markersize=5, mfc="white", **style)
    count_ticks(axes.yaxis)


def curves(axes: "Axes", lines: "Lines[pd.Series[float]]", is_percent: bool = False) -> None:
    for style, curve in lines:
        axes.plot(curve, markersize=3, linewidth=1.2, **style)
    axes.locator_params("x", nbins=7, integer=True, min_n_ticks=1)
    if is_percent:
        axes.set_ylim(bottom=0)
        axes.locator_params("y", nbins=4)
    else:
        axes.set_yscale("log")
        count_ticks(axes.yaxis)


def steps(axes: "Axes", lines: Lines[tuple[Floats, Floats]]) -> None:
    axes.set_xscale("log")
    for style, (work, shares) in lines:
        marks = {"markersize": 4.5, "markevery": [-1], "linewidth": 1.2, **style}
        axes.step([work[0], *work], [0, *100 * shares], where="post", **marks)
    axes.set_ylim(bottom=0)
    count_ticks(axes.xaxis)


def ratios_by_depth(axes: "Axes", lines: Lines[pd.DataFrame], low: float, high: float) -> None:
    axes.set(yscale="log", ylim=(min(low, 1) / 1.1, max(high, 1) * 1.1))
    axes.axhline(1, color="#555555", linewidth=0.8)
    for style, own in lines:
        is_bound = own["bound"] != ""
        axes.plot(own["depth"], own["ratio"].mask(is_bound), ms=3, lw=1.2, **style)
        axes.vlines(own["depth"], own["ratio_low"], own["ratio_high"], style["color"], lw=0.8)
        for depth, ratio, bound in own.loc[is_bound, ["depth", "ratio", "bound"]].to_numpy():
            marker = {"at least": "^", "at most": "v"}.get(bound, "x")
            axes.plot(depth, ratio, marker, color=style["color"], mfc="white", ms=6)
    axes.locator_params("x", nbins=6, integer=True, min_n_ticks=1)
    ratio_ticks(axes.yaxis, 6)


def against_work(axes: "Axes", lines: Lines[pd.DataFrame]) -> None:
    least, most = pd.concat([own["work"] for _, own in lines]).agg(["min", "max"])
    axes.set(xscale="log", xlim=(least / 1.5, most * 1.5))
    for place, (style, found) in enumerate(lines):
        own = found.sort_values("work")
        # At equal budgets the intervals would hide one another.
        work = own["work"] * (2.25 * most / least) ** (0.008 * (place - (len(lines) - 1) / 2))
        axes.plot(work, own["value"], markersize=4.5, linewidth=1.2, **style)
        axes.vlines(work, own["value_low"], own["value_high"], style["color"], lw=0.8)
    axes.locator_params("y", nbins=5)
    count_ticks(axes.xaxis)


def work_and_time(
    figure: "Figure", timings: pd.DataFrame, styles: Styles, baseline: str, time: str
) -> None:
    absolute, relative = figure.subplots(1, 2, subplot_kw={"xscale": "log", "yscale": "log"})
    for variant, rows in timings.groupby("variant", sort=False):
        style = {"linestyle": "", "markersize": 4.5, "alpha": 0.85, **styles[str(variant)]}
        absolute.plot(rows["mean_work"], rows["mean_seconds"], **style)
        relative.plot(rows["work_ratio"], rows["time_ratio"], **style)
    absolute.set(xlabel="Nodes + probes", ylabel=f"Mean {time}")
    relative.set(xlabel=f"Ratio of nodes + probes to {baseline}", ylabel=f"Ratio of {time}")
    relative.axline((0.99, 0.99), (1.01, 1.01), color="#999999", linewidth=1, linestyle=":")
    count_ticks(absolute.xaxis)
    count_ticks(absolute.yaxis, unit="s")
    ratio_ticks(relative.xaxis)
    ratio_ticks(relative.yaxis)
    absolute.grid()
    relative.grid()
    legend(figure, styles, timings["variant"])


def heat_map(figure: "Figure", ratios: pd.DataFrame, title: str) -> None:
    """Blue is a saving and red a loss, and each cell also says its ratio."""
    axes, values = figure.subplots(), ratios.to_numpy(dtype=float)
    reach = np.nanmax(np.abs(np.log(values)), initial=0.05)
    axes.imshow(np.log(values), cmap="RdBu_r", vmin=-reach, vmax=reach, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if not math.isnan(value):
            ink = "white" if abs(math.log(value)) > 0.6 * reach else "black"
            text = f"{value:.3g}" if value >= 10 else f"{value:.3f}"
            axes.text(column, row, text, ha="center", va="center", color=ink)
    across, down = ([short(str(name), 40) for name in names] for names in ratios.axes[::-1])
    slant = {"rotation": 35, "ha": "right"} if max(map(len, across)) > 8 else {}
    axes.set_xticks(range(len(across)), across, minor=False, **slant)
    axes.set_yticks(range(len(down)), down)
    axes.set(title=title, xlabel=ratios.columns.name or "", ylabel=ratios.index.name or "")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
