"""The drawing of an experiment's figures. `report` chooses what goes into each."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from moveorder.report.figures import MARKERS, colours
from moveorder.report.statistics import Floats

PANELS_ACROSS = 4
WIDTH = 9.0

Curves = Mapping[str, tuple[Sequence[float], Sequence[float]]]  # (x, y) by variant


@dataclass(frozen=True)
class Point:
    row: str
    variant: str
    ratio: float
    low: float
    high: float
    bound: str = ""
    published: float = math.nan


class Palette:
    """One colour and one marker for each variant, in all of a report's figures."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._colours = colours(labels)
        self._markers = dict(zip(self._colours, cycle(MARKERS)))

    def __getitem__(self, label: str) -> dict[str, Any]:
        return {"color": self._colours[label], "marker": self._markers[label]}

    def legend(self, figure: Figure, labels: Sequence[str], *more: Line2D) -> None:
        names = list(dict.fromkeys(labels))
        handles = [*(Line2D([], [], linestyle="", **self[name]) for name in names), *more]
        texts = [*map(short, names), *(str(handle.get_label()) for handle in more)]
        across = max(1, min(len(texts), 110 // (max(map(len, texts)) + 6)))
        figure.set_figheight(figure.get_figheight() + 0.19 * ((len(texts) - 1) // across))
        # Matplotlib hides a label that starts with an underscore, unless it is set afterwards.
        legend = figure.legend(
            handles, ["."] * len(texts), loc="outside upper center", ncols=across
        )
        for shown, text in zip(legend.get_texts(), texts, strict=True):
            shown.set_text(text)


def short(label: str, longest: int = 64) -> str:
    return label if len(label) <= longest else f"{label[: longest - 21]}…{label[-20:]}"


def panels_size(count: int) -> tuple[float, float]:
    return (WIDTH, 2.0 * math.ceil(count / PANELS_ACROSS) + 0.9) if count > 2 else (WIDTH, 3.8)


def forest_size(points: Sequence[Point]) -> tuple[float, float]:
    return WIDTH, 1.3 + 0.12 * len(points) + 0.12 * len({point.row for point in points})


def forest(figure: Figure, points: Sequence[Point], palette: Palette, label: str) -> None:
    axes = figure.subplots()
    rows = list(dict.fromkeys(point.row for point in points))
    for place, row in enumerate(rows):
        own = [point for point in points if point.row == row]
        axes.axhspan(
            place - 0.5, place + 0.5, color="#F4F4F4" if place % 2 else "none", lw=0, zorder=0
        )
        for rank, point in enumerate(own):
            y, style = place + (rank + 1) / (len(own) + 1) - 0.5, palette[point.variant]
            if point.bound:
                style["marker"] = {"at least": ">", "at most": "<"}.get(point.bound, "x")
            else:
                axes.plot([point.low, point.high], [y, y], color=style["color"], linewidth=1.4)
            axes.plot(point.ratio, y, markersize=4.5, **style)
            axes.plot(
                point.published, y, markersize=5.5, markerfacecolor="none", alpha=0.7, **style
            )
    axes.axvline(1, color="#555555", linewidth=1)
    axes.set_yticks(range(len(rows)), [short(row) for row in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xscale="log", xlabel=label)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    _ratio_ticks(axes.xaxis)
    if not all(point.variant in point.row for point in points):
        hollow = Line2D([], [], linestyle="", marker="o", color="#555555", markerfacecolor="none")
        hollow.set_label("hollow: the paper's ratio of means")
        has_published = not all(math.isnan(point.published) for point in points)
        palette.legend(figure, [point.variant for point in points], *[hollow] * has_published)


def distributions(
    figure: Figure, cases: Mapping[str, Mapping[str, Floats]], palette: Palette, label: str
) -> None:
    for axes, samples in zip(_panels(figure, list(cases)), cases.values(), strict=True):
        for place, (variant, values) in enumerate(samples.items()):
            least, low, middle, high, most = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
            style = palette[variant]
            axes.plot([place, place], [least, most], color=style["color"], linewidth=1)
            axes.plot(
                [place, place],
                [low, high],
                color=style["color"],
                linewidth=7,
                solid_capstyle="butt",
            )
            axes.plot(place, middle, markersize=5, markerfacecolor="white", **style)
        axes.set(xticks=[], xlim=(-0.7, len(samples) - 0.3), yscale="log")
        _count_ticks(axes.yaxis)
    figure.supylabel(label, fontsize=9)
    palette.legend(figure, [variant for samples in cases.values() for variant in samples])


def curves(
    figure: Figure, cases: Mapping[str, Curves], palette: Palette, x: str, y: str, is_count: bool
) -> None:
    for axes, lines in zip(_panels(figure, list(cases)), cases.values(), strict=True):
        for variant, (across, up) in lines.items():
            axes.plot(across, up, markersize=3, linewidth=1.2, **palette[variant])
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        if is_count:
            axes.set_yscale("log")
            _count_ticks(axes.yaxis)
        else:
            axes.yaxis.set_major_locator(MaxNLocator(4))
    figure.supxlabel(x, fontsize=9)
    figure.supylabel(y, fontsize=9)
    palette.legend(figure, [variant for lines in cases.values() for variant in lines])


def work_and_time(figure: Figure, timings: pd.DataFrame, palette: Palette) -> None:
    absolute, relative = figure.subplots(1, 2)
    for variant, rows in timings.groupby("variant", sort=False):
        style = {"linestyle": "", "markersize": 4.5, "alpha": 0.85, **palette[str(variant)]}
        absolute.plot(rows["mean_work"], rows["mean_seconds"], **style)
        relative.plot(rows["work_ratio"], rows["time_ratio"], **style)
    absolute.set(xscale="log", yscale="log", xlabel="Nodes + probes", ylabel="CPU seconds")
    relative.set(
        xscale="log", yscale="log", xlabel="Ratio of nodes + probes", ylabel="Ratio of CPU time"
    )
    relative.axline((0.99, 0.99), (1.01, 1.01), color="#999999", linewidth=1, linestyle=":")
    for axes, mark in (absolute, _count_ticks), (relative, _ratio_ticks):
        axes.grid()
        mark(axes.xaxis)
        mark(axes.yaxis)
    palette.legend(figure, list(timings["variant"]))


def heat_map_size(ratios: pd.DataFrame) -> tuple[float, float]:
    across, down = (max(len(short(str(name), 40)) for name in names) for names in ratios.axes[::-1])
    return (
        1.2 + 0.07 * max(down, across) + 0.75 * ratios.shape[1],
        1.0 + 0.05 * across * (across > 8) + 0.42 * ratios.shape[0],
    )


def heat_map(figure: Figure, ratios: pd.DataFrame) -> None:
    """Blue is a saving and red a loss, and each cell also says its ratio."""
    axes, values = figure.subplots(), ratios.to_numpy(dtype=float)
    reach = float(np.exp(np.nanmax(np.abs(np.log(values)), initial=0.05)))
    axes.imshow(values, cmap="RdBu_r", norm=LogNorm(1 / reach, reach), aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if not math.isnan(value):
            ink = "white" if abs(math.log(value)) > 0.6 * math.log(reach) else "black"
            axes.text(
                column,
                row,
                f"{value:.3g}" if value >= 10 else f"{value:.3f}",
                ha="center",
                va="center",
                color=ink,
            )
    across, down = ([short(str(name), 40) for name in names] for names in ratios.axes[::-1])
    slant = {"rotation": 35, "ha": "right"} if max(map(len, across)) > 8 else {}
    axes.set_xticks(range(len(across)), across, minor=False, **slant)
    axes.set_yticks(range(len(down)), down)
    axes.set(xlabel=ratios.columns.name or "", ylabel=ratios.index.name or "")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _panels(figure: Figure, titles: Sequence[str]) -> Iterator[Axes]:
    across = min(len(titles), PANELS_ACROSS)
    for number, title in enumerate(titles, start=1):
        axes = figure.add_subplot(math.ceil(len(titles) / across), across, number)
        axes.set_title(_folded(short(title), 104 // across), fontsize=8.5)
        axes.tick_params(labelsize=8)
        axes.grid(axis="y")
        yield axes


def _folded(title: str, width: int) -> str:
    parts = title.split(", ", 1) if len(title) > width else [title]
    return "\n".join(textwrap.fill(part, width, break_on_hyphens=False) for part in parts)


def _ratio_ticks(axis: Axis) -> None:
    _log_ticks(axis, 9)
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))


def _count_ticks(axis: Axis) -> None:
    _log_ticks(axis, 5)
    axis.set_major_formatter(EngFormatter(sep=""))


def _log_ticks(axis: Axis, most: int) -> None:
    """Round numbers, as finely as fits. Matplotlib's own leave a narrow range without any."""
    low, high = sorted(axis.get_view_interval())
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps: list[Iterable[float]] = [
        np.arange(1, 10, 0.1),
        [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9],
        [1, 1.5, 2, 3, 5, 7],
        [1, 2, 5],
        [1],
    ]
    for step in steps:
        ticks = [float(f"{m:.2g}e{p}") for p in powers for m in step if low <= m * 10.0**p <= high]
        if len(ticks) <= most:
            break
    axis.set_major_locator(FixedLocator(ticks[:: math.ceil(len(ticks) / most) or 1]))
    axis.set_minor_locator(NullLocator())
