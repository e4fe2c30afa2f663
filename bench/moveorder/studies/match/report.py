"""The sentences, tables and figures of matches, all from the summary's rows."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from moveorder.errors import counted
from moveorder.report import tables
from moveorder.report.figures import Picture
from moveorder.report.page import Report, Section
from moveorder.report.plotting import WIDTH, percent_ticks, short
from moveorder.report.statistics import ALPHA, quotient
from moveorder.report.tables import Block, Row, Table, interval, number, percent, records, span
from moveorder.studies.match.summary import headline_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SEQUENTIAL = ("elo0", "elo1", "alpha", "beta")
# Those of the summary that this module reads.
COLUMNS = (
    *("match", "group", "label", "timed", "agents", "agent", "against", "openings", "games"),
    *(f"{key}{end}" for key in ("score", "elo", "margin") for end in ("", "_low", "_high")),
    *("wins", "draws", "losses", "p_holm", "mean_depth", "nodes_per_move"),
    *("lookups", "hits", "leaf_hits", "hit_rate", *_SEQUENTIAL, "llr", "accepted"),
)
HAS_TIMINGS = "Matches with a time limit depend on the machine: see timings.md."
_PARTIAL = "This run is partial: up to {:,} openings are still to be played, or failed."
_UNITS = "Each engine counts depth and nodes in its own way, so they are different units."
_SCORE_NOTE = (
    "Intervals are 95% and count each opening once, with all its games. The margin is the final "
    "lead in strength. p tests an equal share, Holm-adjusted within the table; below 0.05 it "
    "gives the verdict."
)
_STOPPING_NOTE = "A test stops when the evidence is strongest, so its match has wider intervals."
_CLOCK_NOTE = "Normalised Elo is fishtest's, from the pairs of games."
_AUDIT_NOTE = (
    "The endgame table covers four pieces. A position is critical if some move gives away a win "
    "or a draw. Confirmed is the share of the stored moves in those that give nothing away, "
    "beside the share of random moves."
)
_COLOURS = {"stronger": "#0072B2", "weaker": "#D55E00"}


class MatchReport(Report):
    def __init__(self, summary: pd.DataFrame, knowledge: pd.DataFrame, note: str | None) -> None:
        repeatable, timed = summary[~summary.timed], summary[summary.timed]
        caution = ""
        if "unplayed_in_run" in summary:
            caution = _PARTIAL.format(summary["unplayed_in_run"].max())
        self.blocks = [*filter(None, [caution, note]), *_match_blocks(repeatable)]
        if len(timed):
            self.blocks.append(HAS_TIMINGS)
        if len(knowledge):
            self.blocks.append(_knowledge_table(knowledge))
        games, depths = ", ".join(summary.game.unique()), span(summary.mean_depth.dropna().round())
        self.scope = f"The run has {games}{f', at a mean depth of {depths}' * bool(depths)}, "
        self.scope += f"with {span(summary.openings)} openings a match."
        self.clock = "time" if "engine" in summary else "CPU time"
        title = self.clock[0].upper() + self.clock[1:]
        timings = list(_match_blocks(timed))
        if "seconds_per_move" in summary:
            timings.append(_time_table(summary, title))
        self.timings = [caution, *timings] if caution and timings else timings
        untimed = [block for block in self.blocks if block != HAS_TIMINGS]
        self.brief = [*untimed, *timings]
        in_headline = ["Match", "Against"] * (len(headline_rows(summary)) == 1)
        self.minor = ["Margin", *in_headline, "p", "Won-drawn-lost", "alpha", "beta"]
        self.sections = [
            Section("", [*untimed, *_pictures(repeatable, "scores")]),
            Section(title, [*timings, *_pictures(timed, "timings")]),
        ]


def verdict(row: Row) -> str:
    if pd.notna(row["llr"]):
        return f"accepts {row['accepted']}" if row["accepted"] else "undecided"
    if not row["p_holm"] < ALPHA:
        return "undecided"
    return "stronger" if row["elo"] > 0 else "weaker"


def _score(row: Row) -> str:
    low, high = (number(100 * row[end], 1) for end in ("score_low", "score_high"))
    return f"{percent(row['score'])} [{low}, {high}]"


Columns = dict[str, Callable[[Row], str]]  # under each heading, how a row gives its cell

_SCORES: Columns = {
    "Won-drawn-lost": "{wins}-{draws}-{losses}".format_map,
    "Score": _score,
    "Elo": lambda row: interval(row, "elo", 0),
    "Margin": lambda row: interval(row, "margin", 1),
    "p": lambda row: tables.p_value(row["p_holm"]),
    "Verdict": verdict,
}
_TESTS: Columns = {
    **{name: f"{{{name}:g}}".format_map for name in _SEQUENTIAL},
    "Openings": lambda row: number(row["openings"]),
    "Log-likelihood ratio": lambda row: number(row["llr"], 2),
    "Verdict": verdict,
}
_CLOCKS: Columns = {
    "Lost on time": lambda row: number(row["time_losses"]),
    "Normalised Elo": lambda row: interval(row, "nelo", 1),
}


def _match_blocks(summary: pd.DataFrame) -> Iterator[Block]:
    if summary.empty:
        return
    yield _headline(headline_rows(summary)) + _overruns(summary) + _losses_on_time(summary)
    for title, rows in _groups(summary):
        yield _by_agent(title or "Scores", rows, _SCORES, _SCORE_NOTE)
    if len(tested := summary.dropna(subset="llr")):
        yield _by_agent("Sequential tests", tested, _TESTS, _STOPPING_NOTE)
    if "time_losses" in summary and len(clocked := summary.dropna(subset="time_losses")):
        yield _by_agent("Clocks", clocked, _CLOCKS, _CLOCK_NOTE)
    yield _effort_table(summary)
    if "engine" in summary:
        yield _UNITS


def _groups(summary: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [
        (str(title), rows) for title, rows in headline_rows(summary).groupby("group", sort=False)
    ]


def _headline(summary: pd.DataFrame) -> str:
    row, *others = rows = records(summary)
    if not others:
        is_open = bool(pd.notna(row["llr"]) and not row["accepted"])
        return (
            f"{row['agent']} scores {_score(row)} against {row['against']} in {row['games']:,} "
            f"games: {verdict(row)}.{' The sequential test needs more openings.' * is_open}"
        )
    verdicts = [f"{count} {name}" for name, count in sorted(Counter(map(verdict, rows)).items())]
    games = summary.drop_duplicates("match").games
    matches = counted(len(games), "match", "matches")
    return f"{games.sum():,} games in {matches}: {', '.join(verdicts)}."


def _overruns(summary: pd.DataFrame) -> str:
    if "time_limit" not in summary:
        return ""
    late = summary[summary.seconds_per_move > tables.OVERRUN * summary.time_limit]
    worst = late.sort_values("seconds_per_move").drop_duplicates("agent", keep="last")
    told = [
        f"{agent} took {tables.duration(took)} of {tables.duration(limit)}"
        for agent, took, limit in worst[["agent", "seconds_per_move", "time_limit"]].to_numpy()
    ]
    return f" The time for a move was overrun: on average, {'; '.join(told)}." * bool(told)


def _losses_on_time(summary: pd.DataFrame) -> str:
    if "time_losses" not in summary:
        return ""
    lost = summary.groupby("agent", sort=False).time_losses.sum()
    told = [f"{counted(int(games), 'game')} by {agent}" for agent, games in lost.items() if games]
    return f" Lost on time: {'; '.join(told)}." * bool(told)


def _effort_table(summary: pd.DataFrame) -> Table:
    columns: Columns = {
        "Depth": lambda row: number(row["mean_depth"], 2),
        "Nodes a move": lambda row: number(row["nodes_per_move"]),
    }
    note = "Nodes include probes. A move without a choice is not counted."
    if summary.lookups.any():
        columns["Hits"] = lambda r: f"{r['hits']:,} of {r['lookups']:,}" if r["lookups"] else "-"
        columns["Hit rate"] = lambda row: percent(row["hit_rate"], 2)
        note += " A hit is a move taken from knowledge; a library is asked only in the endgame."
    if summary.leaf_hits.any():
        columns["Leaves recalled"] = lambda row: number(row["leaf_hits"])
    return _by_match("Effort", summary, columns, note)


def _time_table(summary: pd.DataFrame, title: str) -> Table:
    column: Columns = {"For a move": lambda row: tables.duration(row["seconds_per_move"])}
    note = "Searching, and consulting knowledge."
    note += " For an engine, it is the time that elapsed." * ("engine" in summary)
    return _by_match(title, summary, column, note)


def _by_agent(title: str, summary: pd.DataFrame, columns: Columns, note: str) -> Table:
    rows = [
        [row["label"], row["agent"], row["against"], *(cell(row) for cell in columns.values())]
        for row in records(summary)
    ]
    return Table(title, ["Match", "Agent", "Against", *columns], rows, 3, note)


def _by_match(title: str, summary: pd.DataFrame, columns: Columns, note: str) -> Table:
    """A row for each match, whose cells have a value for each agent."""
    rows = []
    for _, match in summary.groupby("match"):
        agents = records(match)
        cells = [" / ".join(map(cell, agents)) for cell in columns.values()]
        rows.append([agents[0]["group"], agents[0]["label"], " / ".join(match.agent), *cells])
    # The group is shown only where it is needed to tell rows apart.
    first = int(len({(row[1], row[2]) for row in rows}) == len(rows))
    heads = ["Group", "Match", "Agents", *columns]
    return Table(title, heads[first:], [row[first:] for row in rows], 3 - first, note)


def _knowledge_table(knowledge: pd.DataFrame) -> Table:
    rows, is_audited = [], "covered" in knowledge
    for row in records(knowledge):
        cells = {key.title(): row[key] for key in ("name", "kind", "teacher")}
        cells |= {key.title(): number(row[key]) for key in ("games", "positions", "moves")}
        if is_audited:
            cells |= {"In the table": number(row["covered"]), "Critical": number(row["critical"])}
            for heading, key in ("Confirmed", "confirmed"), ("By chance", "by_chance"):
                cells[heading] = percent(quotient(row[key], row["critical"]))
        rows.append(cells)
    return Table.of("Knowledge", rows, 3, _AUDIT_NOTE * is_audited)


def _pictures(summary: pd.DataFrame, name: str) -> list[Picture]:
    groups = _groups(summary)
    return [
        Picture(
            name if len(groups) == 1 else f"{name}-{at}",
            f"{title or 'Scores'}. Bars are 95% intervals; the dashes mark an equal share.",
            (WIDTH, min(1.1 + 0.27 * len(rows), 100)),
            partial(_draw_scores, title, rows),
        )
        for at, (title, rows) in enumerate(groups, start=1)
    ]


def _draw_scores(title: str, rows: pd.DataFrame, figure: "Figure") -> None:
    axes, ticks = figure.subplots(), []
    for at, row in enumerate(records(rows)):
        colour, fair = _COLOURS.get(verdict(row), "#777777"), 1 / row["agents"]
        axes.plot([fair, fair], [at - 0.5, at + 0.5], "--", color="black", linewidth=0.7)
        axes.plot([row["score_low"], row["score_high"]], [at, at], color=colour, linewidth=2)
        axes.plot(row["score"], at, "o", color=colour, markersize=4)
        ticks.append(short("{label}: {agent} against {against}".format_map(row), 80))
    axes.set_yticks(range(len(rows)), ticks)
    axes.set(ylim=(len(rows) - 0.5, -0.5), title=title)
    axes.set_xlabel("Score (after Holm's adjustment, blue is stronger and orange weaker)")
    percent_ticks(axes.xaxis)
    axes.grid(axis="x")
