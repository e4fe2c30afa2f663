"""The leaderboard as a table and as a figure."""

from collections.abc import Container
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from moveorder.report import plotting
from moveorder.report.figures import Picture
from moveorder.report.tables import MISSING, WIDTH, Row, Table, interval, number, records
from moveorder.studies.search.benchmark import suite
from moveorder.studies.search.benchmark.entries import OVERALL

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLES = {
    "blind": {"color": "#0072B2", "marker": "o"},
    "sighted": {"color": "#D55E00", "marker": "D"},
}

Board = dict[str, dict[str, Row]]  # by variant, then by track


def table(title: str, rows: pd.DataFrame, own: Container[str], is_narrow: bool) -> Table:
    board, listed = _board(rows), []
    for label, tracks in board.items():
        overall = tracks[OVERALL]
        cells = {
            "#": "" if pd.isna(overall["rank"]) else str(overall["rank"]),
            "Ordering": "*" * (label in own) + _name(tracks),
            "Division": overall["division"],
            "Work [95%]": _at_least(overall) + interval(overall, "work", 2),
            "Time": number(overall["time"], 2 if overall["time"] < 10 else 0),
        }
        for track in _tracks(rows):
            row = tracks.get(track)
            cells[track] = _at_least(row) + number(row["work"], 2) if row else MISSING
        if rows["minimal"].notna().any():
            cells["Min."] = number(tracks.get("plain", overall)["minimal"], 2)
        listed.append(cells)
    if is_narrow:
        others = (name for name in listed[0] if name != "Ordering")
        taken = sum(max(len(name), *(len(row[name]) for row in listed)) + 2 for name in others)
        for cells in listed:
            cells["Ordering"] = plotting.short(cells["Ordering"], WIDTH - taken)
    is_own = [label in own for label in board]
    notes = {
        "Work, overall and by track, and time are ratios to History-ADS.": True,
        "Min. is the work in plain over that of the minimal tree.": "Min." in listed[0],
        "* Measured in this run.": any(is_own),
        "Shipped times are from another machine.": not all(is_own),
        f"≥ Some trials ended at {suite.CAP} times History-ADS's work.": rows["capped"].any(),
    }
    return Table.of(title, listed, 3, " ".join(note for note in notes if notes[note]))


def picture(title: str, rows: pd.DataFrame, own: Container[str]) -> Picture:
    size = plotting.WIDTH, 1.3 + 0.22 * rows["variant"].nunique()
    return Picture("leaderboard", title, size, partial(_draw, title, rows, own))


def _draw(title: str, rows: pd.DataFrame, own: Container[str], figure: "Figure") -> None:
    board = _board(rows)
    shown = [(track, "work") for track in (OVERALL, *_tracks(rows))]
    shown += [(OVERALL, "time")] * bool(rows["time"].notna().any())
    panels = figure.subplots(1, len(shown), sharey=True, squeeze=False)[0]
    for axes, (track, measure) in zip(panels, shown, strict=True):
        axes.set(xscale="log", title=f"{measure.title()}, {track}")
        axes.axvline(1, color="#777777", linewidth=0.8)
        for place, (label, tracks) in enumerate(board.items()):
            if label in own:
                axes.axhspan(place - 0.5, place + 0.5, color="#FFF2C2", linewidth=0, zorder=0)
            if row := tracks.get(track):
                style = _STYLES[row["division"]]
                ends = [row.get(f"{measure}_{end}", row[measure]) for end in ("low", "high")]
                axes.plot(ends, [place] * 2, color=style["color"])
                face = "white" if row["capped"] else style["color"]
                axes.plot(row[measure], place, markersize=4, markerfacecolor=face, **style)
        whole = rows[(rows["track"] == track) & rows["rank"].notna() & rows["minimal"].notna()]
        if len(whole) and measure == "work":
            least = whole["work"].iloc[0] / whole["minimal"].iloc[0]
            axes.axvline(least, color="black", linestyle=":", linewidth=1)
        if (ranked := rows["variant"][rows["rank"].notna()].nunique()) < len(board):
            axes.axhline(ranked - 0.5, color="black", linewidth=0.8)
        axes.grid(axis="y")
        axes.tick_params(left=False)
        plotting.ratio_ticks(axes.xaxis, 5)
    names = [plotting.short(_name(tracks), 44) for tracks in board.values()]
    panels[0].set(yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.5, -0.5))
    plotting.legend(figure, _STYLES, _STYLES)
    dotted = " Dotted: the minimal tree." * bool(rows["minimal"].notna().any())
    hollow = " Hollow: some trials were capped." * bool(rows["capped"].any())
    figure.supxlabel(f"{title}\nRatios to History-ADS, with 95% intervals.{dotted}{hollow}")


def _board(rows: pd.DataFrame) -> Board:
    board: Board = {}
    for row in records(rows):
        board.setdefault(row["variant"], {})[row["track"]] = row
    return board


def _tracks(rows: pd.DataFrame) -> list[str]:
    return [track for track in suite.TRACKS if rows["track"].eq(track).any()]


def _name(tracks: dict[str, Row]) -> str:
    """One that lacks some of the cases has no rank, and says which it has."""
    row = tracks[OVERALL]
    return f"{row['variant']} ({row['only']})" if pd.isna(row["rank"]) else str(row["variant"])


def _at_least(row: Row) -> str:
    return "≥" * bool(row["capped"])
