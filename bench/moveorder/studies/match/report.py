"""The sentences, tables and figures of matches, all from the summary's rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from moveorder.report.figures import Picture
from moveorder.report.statistics import ALPHA
from moveorder.report.tables import Block, Table, interval, number, p_value, percent
from moveorder.studies.match.summary import headline_rows

# Those of the summary that this module reads.
COLUMNS = (
    *("match", "group", "label", "timed", "agents", "agent", "against", "openings", "games"),
    *(f"{key}{end}" for key in ("score", "elo", "margin") for end in ("", "_low", "_high")),
    *("wins", "draws", "losses", "p_holm", "mean_depth", "nodes_per_move"),
    *(
        "lookups",
        "hits",
        "leaf_hits",
        "hit_rate",
        "elo0",
        "elo1",
        "alpha",
        "beta",
        "llr",
        "accepted",
    ),
)
_NAMES = ["Match", "Agent", "Against"]
_SCORE_NOTE = (
    "Intervals are 95% and count each opening once, with all its games. The margin is the final "
    "lead in strength. p tests an equal share, Holm-adjusted within the table; below 0.05 it "
    "gives the verdict."
)
_COLOURS = {"stronger": "#0072B2", "weaker": "#D55E00"}
_LONGEST_TICK = 80


def match_blocks(summary: pd.DataFrame) -> list[Block]:
    if summary.empty:
        return []
    blocks: list[Block] = [_headline(headline_rows(summary))]
    for title, rows in _groups(summary):
        blocks += [_score_table(title or "Scores", headline_rows(rows))]
    if summary.llr.notna().any():
        blocks.append(_sequential_table(summary[summary.llr.notna()]))
    return [*blocks, _effort_table(summary)]


def verdict(row: Any) -> str:
    if pd.notna(row.llr):
        return f"accepts {row.accepted}" if row.accepted else "undecided"
    if not row.p_holm < ALPHA:
        return "undecided"
    return "stronger" if row.elo > 0 else "weaker"


def _groups(summary: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    return ((str(title), rows) for title, rows in summary.groupby("group", sort=False))


def _headline(rows: pd.DataFrame) -> str:
    if len(rows) == 1:
        row = rows.iloc[0]
        return (
            f"{row.agent} scores {_score(row)} against {row.against} in {row.games:,} games: "
            f"{verdict(row)}."
        )
    verdicts = pd.Series([verdict(row) for row in rows.itertuples()]).value_counts().sort_index()
    counted = ", ".join(f"{count} {name}" for name, count in verdicts.items())
    games = rows.drop_duplicates("match").games
    return f"{games.sum():,} games in {len(games)} match{'es' * (len(games) > 1)}: {counted}."


def _score(row: Any) -> str:
    low, high = (number(100 * end, 1) for end in (row.score_low, row.score_high))
    return f"{percent(row.score)} [{low}, {high}]"


def _score_table(title: str, rows: pd.DataFrame) -> Table:
    return Table(
        title,
        [*_NAMES, "Won-drawn-lost", "Score", "Elo", "Margin", "p", "Verdict"],
        [
            [
                *(row.label, row.agent, row.against),
                f"{row.wins}-{row.draws}-{row.losses}",
                _score(row),
                interval(row.elo, row.elo_low, row.elo_high, 0),
                interval(row.margin, row.margin_low, row.margin_high, 1),
                p_value(row.p_holm),
                verdict(row),
            ]
            for row in _each(rows)
        ],
        len(_NAMES),
        _SCORE_NOTE,
    )


def _sequential_table(rows: pd.DataFrame) -> Table:
    return Table(
        "Sequential tests",
        [*_NAMES, "elo0", "elo1", "alpha", "beta", "Openings", "Log-likelihood ratio", "Verdict"],
        [
            [
                *(row.label, row.agent, row.against),
                *(f"{value:g}" for value in (row.elo0, row.elo1, row.alpha, row.beta)),
                *(number(row.openings), number(row.llr, 2), verdict(row)),
            ]
            for row in _each(rows)
        ],
        len(_NAMES),
        "A test stops when the evidence is strongest, so its score and Elo overstate.",
    )


def _effort_table(summary: pd.DataFrame) -> Table:
    columns: dict[str, Callable[[Any], str]] = {
        "Depth": lambda row: number(row.mean_depth, 2),
        "Nodes a move": lambda row: number(row.nodes_per_move),
    }
    note = "Nodes include probes. A move without a choice is not counted."
    if summary.lookups.any():
        columns["Hits"] = lambda row: f"{row.hits:,} of {row.lookups:,}" if row.lookups else "-"
        columns["Hit rate"] = lambda row: percent(row.hit_rate, 2)
        note += " A hit is a move taken from knowledge; a library is asked only in the endgame."
    if summary.leaf_hits.any():
        columns["Leaves recalled"] = lambda row: number(row.leaf_hits)
    return _side_by_side("Effort", summary, columns, note)


def time_blocks(summary: pd.DataFrame) -> list[Block]:
    if "seconds_per_move" not in summary:
        return []
    column = {"Microseconds a move": lambda row: number(1e6 * row.seconds_per_move, 1)}
    return [_side_by_side("CPU time", summary, column, "Searching, and consulting knowledge.")]


def _side_by_side(
    title: str, summary: pd.DataFrame, columns: dict[str, Callable[[Any], str]], note: str
) -> Table:
    """A row for each match, whose cells have a value for each agent."""
    rows = []
    for _, match in summary.groupby("match"):
        agents = _each(match)
        cells = [" / ".join(map(cell, agents)) for cell in columns.values()]
        rows.append([agents[0].group, agents[0].label, " / ".join(match.agent), *cells])
    # The group is shown only where it is needed to tell rows apart.
    first = int(len({(row[1], row[2]) for row in rows}) == len(rows))
    heads = ["Group", "Match", "Agents", *columns]
    return Table(title, heads[first:], [row[first:] for row in rows], 3 - first, note)


def knowledge_blocks(knowledge: pd.DataFrame) -> list[Block]:
    if knowledge.empty:
        return []
    columns = ["Name", "Kind", "Teacher", "Games", "Positions", "Moves"]
    rows = [
        [row.name, row.kind, row.teacher, *map(_count, (row.games, row.positions, row.moves))]
        for row in _each(knowledge)
    ]
    note = ""
    if "covered" in knowledge:
        columns += ["In the table", "Critical", "Confirmed", "By chance"]
        for cells, row in zip(rows, _each(knowledge), strict=True):
            critical = row.critical or float("nan")
            cells += [_count(row.covered), _count(row.critical)]
            cells += [percent(row.confirmed / critical), percent(row.by_chance / critical)]
        note = (
            "The endgame table covers four pieces. A position is critical if some move gives away "
            "a win or a draw. Confirmed is the share of the stored moves in those that give "
            "nothing away, beside the share of random moves."
        )
    return [Table("Knowledge", columns, rows, 3, note)]


def _count(value: Any) -> str:
    return number(float("nan") if value is None else value)


def _each(frame: pd.DataFrame) -> list[Any]:
    return list(frame.itertuples())


def pictures(summary: pd.DataFrame, name: str) -> list[Picture]:
    groups = [(title, headline_rows(rows)) for title, rows in _groups(summary)]
    return [
        Picture(
            name if len(groups) == 1 else f"{name}-{at}",
            f"{title or 'Scores'}. Bars are 95% intervals; the dashes mark an equal share.",
            (9, min(1.1 + 0.27 * len(rows), 100)),
            partial(_draw_scores, title, rows),
        )
        for at, (title, rows) in enumerate(groups, start=1)
    ]


def _draw_scores(title: str, rows: pd.DataFrame, figure: Figure) -> None:
    axes, ticks = figure.subplots(), []
    for at, row in enumerate(_each(rows)):
        colour = _COLOURS.get(verdict(row), "#777777")
        axes.plot([1 / row.agents] * 2, [at - 0.5, at + 0.5], "--", color="black", linewidth=0.7)
        axes.plot([row.score_low, row.score_high], [at, at], color=colour, linewidth=2)
        axes.plot(row.score, at, "o", color=colour, markersize=4)
        tick = f"{row.label}: {row.agent} against {row.against}"
        ticks.append(tick if len(tick) <= _LONGEST_TICK else f"{tick[: _LONGEST_TICK - 3]}...")
    axes.set_yticks(range(len(rows)), ticks)
    axes.set(ylim=(len(rows) - 0.5, -0.5), title=title)
    axes.set_xlabel("Score (after Holm's adjustment, blue is stronger and orange weaker)")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
