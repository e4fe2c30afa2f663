"""What the studies' figures share: colours, legends, panels and ticks."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

WIDTH = 9.0
PANELS_ACROSS = 4
# Okabe and Ito's colour-blind safe set, then some of Tol's.
_FIXED = {
    "none": "#777777",
    "history-ads": "#0072B2",
    "history": "#E69F00",
    "killer": "#009E73",
    "best": "#D55E00",
    "minimal": "#000000",
}
_OTHERS = ["#CC79A7", "#56B4E9", "#332288", "#999933", "#882255", "#44AA99", "#661100"]
_MARKERS = "osD^vP*X<>"

Styles = dict[str, dict[str, Any]]


def styles_for(labels: Iterable[str]) -> Styles:
    """A colour and a marker for each. The well-known orderings always keep their colours."""
    names = list(dict.fromkeys(labels))
    spare = cycle([*_OTHERS, *(_FIXED[name] for name in reversed(_FIXED) if name not in names)])
    return {
        name: {"color": _FIXED.get(name) or next(spare), "marker": marker}
        for name, marker in zip(names, cycle(_MARKERS))
    }


def legend(figure: "Figure", styles: Styles, labels: Iterable[str]) -> float:
    """Above the axes, in a figure that grows to hold it. Returns its height in inches."""
    from matplotlib.lines import Line2D

    names = list(dict.fromkeys(labels))
    handles = [Line2D([], [], linestyle="", **styles[name]) for name in names]
    texts = [styles[name].get("label") or short(name) for name in names]
    across = max(1, min(len(names), 120 // (max(map(len, texts)) + 6)))
    more = 0.21 * ((len(names) - 1) // across)
    figure.set_figheight(figure.get_figheight() + more)
    # Matplotlib hides a label that starts with an underscore, unless it is set afterwards.
    shown = figure.legend(handles, ["."] * len(names), loc="outside upper center", ncols=across)
    for entry, text in zip(shown.get_texts(), texts, strict=True):
        entry.set_text(text)
    return 0.3 + more


def short(label: str, longest: int = 64) -> str:
    return label if len(label) <= longest else f"{label[: longest - 21]}…{label[-20:]}"


def panels_size(count: int) -> tuple[float, float]:
    return (WIDTH, 2.0 * math.ceil(count / PANELS_ACROSS) + 0.9) if count > 2 else (WIDTH, 3.8)


def panels(figure: "Figure", titles: Sequence[str], top: float, x: str, y: str) -> Iterator["Axes"]:
    """`top` inches stay free. Margins are set here: measuring would cost as much as drawing."""
    across, (width, height) = min(len(titles), PANELS_ACROSS), figure.get_size_inches()
    down, folded = math.ceil(len(titles) / across), [_folded(t, 112 // across) for t in titles]
    above, below = 0.25 + 0.16 * max(title.count("\n") for title in folded), 0.25 if x else 0.05
    cell_width, cell_height = (width - 0.3) / across, (height - top - below) / down
    figure.set_layout_engine(None)
    figure.supxlabel(x)
    figure.supylabel(y, x=0.008)
    for number, title in enumerate(folded):
        row, column = divmod(number, across)
        corner = 0.7 + column * cell_width, below * 2 + (down - 1 - row) * cell_height
        box = np.array([corner, (cell_width - 0.5, cell_height - above - below)]) / (width, height)
        axes = figure.add_axes(tuple(box.flat))
        axes.set_title(title, fontsize=10, linespacing=1.1)
        axes.tick_params(left=False)
        axes.grid(axis="y")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_label_coords(0, 0)  # or each drawing measures the ticks to place no label
        yield axes


def _folded(title: str, width: int) -> str:
    parts = short(title).split(", ", 1) if len(title) > width else [title]
    return "\n".join(textwrap.fill(part, width, break_on_hyphens=False) for part in parts)


def ratio_ticks(axis: "Axis", most: int = 9) -> None:
    _log_ticks(axis, most)
    axis.set_major_formatter("{x:g}")


def count_ticks(axis: "Axis", unit: str = "") -> None:
    from matplotlib.ticker import EngFormatter

    _log_ticks(axis, 4)
    axis.set_major_formatter(EngFormatter(unit, sep=" " if unit else ""))


def percent_ticks(axis: "Axis") -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:z.4g}%")


def _log_ticks(axis: "Axis", most: int) -> None:
    """Round numbers, as finely as fits. Matplotlib's own leave a narrow range without any."""
    from matplotlib.ticker import FixedLocator, MaxNLocator

    low, high = sorted(axis.get_view_interval())
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    fine = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]
    for step in np.arange(1, 10, 0.1), fine, [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]:
        ticks = [float(f"{m:.2g}e{p}") for p in powers for m in step if low <= m * 10.0**p <= high]
        if len(ticks) <= most:
            break
    if high < 1.5 * low:  # nearly linear, and two digits are too few
        ticks = [
            t
            for t in MaxNLocator(most - 1, steps=[1, 2, 5]).tick_values(low, high)
            if low <= t <= high
        ]
    spaced: list[float] = []  # the steps are ten times finer just below a power of ten
    for tick in reversed(ticks[:: math.ceil(len(ticks) / most) or 1]):
        if not spaced or spaced[-1] / tick > (high / low) ** (0.5 / most):
            spaced.append(tick)
    axis.set_major_locator(FixedLocator(spaced[::-1]))
    axis.minorticks_off()
