"""An experiment's report: what it has in which order, and the parts that only the page has."""

import html
import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from statistics import median_low
from typing import Any

from moveorder.games.position import game
from moveorder.report.page import Drawing, Report, Section, attempted, failure_note
from moveorder.report.tables import MISSING, Block, Table, number, percent, records, span
from moveorder.studies.search.analysis.pairing import CaseSamples
from moveorder.studies.search.analysis.rows import DROPPED
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report import blocks, depths, headline, paper, quality, theory, waste
from moveorder.studies.search.report.pictures import (
    MOST_CASES,
    MOST_VARIANTS,
    Pictures,
    quality_pictures,
)
from moveorder.studies.search.report.timings import timing_tables, timings
from moveorder.studies.search.report.verdict import verdict

MOST_IN_BRIEF = 3  # lists of positions
_MINOR = "Cliff's delta", "Of totals", "Lowest case", "Highest case", "Wilcoxon p", "W-T-L"
_DROPPED = "Ended", "Repeats", "Bad", "Unused", "In test"
_GENERATED = (
    "Generated trials are seeded games, and how they are played is our reconstruction: the "
    "lead-in, the guide search and the opponents. So are the default evaluations and the natural "
    "move order."
)
_SHORTENED = (
    f"The figures by case show at most {MOST_CASES} cases of the first group, and the best "
    f"{MOST_VARIANTS} variants. The CSV files have all."
)


class SearchReport(Report):
    optional_files = "claims|cutoffs|depths|grid-[0-9]+|growth|overall|pairs|paper|ratios|theory"
    optional_files += "|quality(_pairs|_overall|-[a-z]+)?|waste"

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.paper = analysis, paper.beside_published(analysis)
        self.theory, self.scope = theory.beside_theory(analysis), _scope(analysis)
        self.timings, self.clock = list(timing_tables(analysis)), analysis.name_of("seconds")
        errors = [f"Error: {error}" for error in [headline.disagreement(analysis)] if error]
        before = [*filter(None, [paper.reproduction(analysis, self.paper)])]
        after = [*depths.depth_verdict(analysis), *filter(None, [analysis.config.get("note")])]
        after += headline.cautions(analysis)
        timed = verdict(analysis, timed=True)
        self._headline = [*errors, *before, timed, *after]
        self._parts: dict[str, list[Block]] = {  # in the order of tables.md
            "paper": [*paper.paper_tables(self.paper)],
            "theory": [*theory.theory_tables(self.theory)],
            "ratios": [*blocks.main_tables(analysis)],
            "quality": [*quality.quality_tables(analysis)],
            "depths": [*depths.depth_tables(analysis)],
            "claims": [*blocks.claim_tables(analysis)],
            "why": [*waste.waste_tables(analysis), *waste.leader_tables(analysis)],
            "differing": [*quality.differing(analysis)],
            "pairs": [*quality.pair_tables(analysis), *blocks.pair_tables(analysis)],
        }
        untimed = verdict(analysis, timed=False)
        self.blocks = [*errors, *before, untimed, *after, *self._of(*self._parts)]
        self.minor = [*_MINOR, *(b for b in self._of("paper") if isinstance(b, str))]
        costs, achieved = [*self._of("theory", "ratios"), *self.timings], self._of("quality")
        self.brief = [*achieved, *costs] if analysis.goal else [*costs, *achieved]
        self.brief += self._of("depths", "claims", "paper", "why")
        self.brief += self._of("differing") * (len(self._of("differing")) <= MOST_IN_BRIEF)
        self.brief += [*headline.advice(analysis), *before, *after, timed, *errors]

    def _of(self, *parts: str) -> list[Block]:
        return [block for part in parts for block in self._parts[part]]

    @cached_property
    def sections(self) -> list[Section]:  # type: ignore[override]
        analysis, pictures = self.analysis, Pictures(self.analysis)
        drawn = partial(attempted, "A figure")
        forests = [*drawn(pictures.overall), *drawn(lambda: pictures.ratios(self.paper))]
        times, growth = drawn(lambda: pictures.timings(timings(analysis))), drawn(pictures.growth)
        spread, achieved = drawn(pictures.distributions), drawn(lambda: quality_pictures(analysis))
        if not analysis.shows_costs:
            forests = spread = []
        if analysis.goal:  # its figure comes first
            forests, spread, achieved = achieved[:1], [*forests, *spread], achieved[1:]
        ratios = Section("Ratios", [*self._of("ratios"), *spread])
        achievements = [
            Section("Quality", [*self._of("quality"), *achieved]),
            Section("Where the variants differ", self._of("differing")),
        ]
        return [
            Section("", [*self._headline, *forests, *[_SHORTENED] * (not pictures.is_whole)]),
            Section("The paper's tables", self._of("paper")),
            Section("Theory", self._of("theory")),
            *([*achievements, ratios] if analysis.goal else [ratios, *achievements]),
            Section("Parameters", drawn(pictures.grids)),
            Section("Claims", self._of("claims")),
            Section("All pairs", [*drawn(pictures.pairs), *self._of("pairs")]),
            Section("Work and time", [*times, *self.timings]),
            Section("Growth with depth", [*drawn(pictures.depths), *self._of("depths"), *growth]),
            Section("Why an ordering wins", [*drawn(pictures.waste), *self._of("why")]),
            Section("The distance to the minimal tree", list(_room_tables(analysis, pictures))),
            Section("Best and worst trials", list(_boards(analysis, pictures))),
            Section("The positions", list(_position_tables(analysis))),
            Section("How many trials are enough", list(headline.advice(analysis))),
        ]


def _scope(analysis: Analysis) -> str:
    rows = analysis.summary
    games = ", ".join(filter(None, rows["game"].unique())) or "another program's counts"
    depths, trials = span(rows["depth"].dropna()), span(rows["trials"])
    return (
        f"The run has {games}{f', at depth {depths}' * bool(depths)}, with {trials} trials a case."
    )


def _room_tables(analysis: Analysis, pictures: Pictures) -> Iterator[Table]:
    for minimal in analysis.variants_using("minimal")[:1]:
        ratios = {label: pictures.mean_ratio(label, minimal) for label in pictures.variants}
        rows = [
            [label, number(ratio, 2), percent(1 - 1 / ratio, 0)]
            for label, ratio in ratios.items()
            if label != minimal
        ]
        note = "No ordering gives plain alpha-beta a smaller tree, though other searches may."
        columns = ["Variant", f"Times the {analysis.name_of()}", "Room left"]
        yield Table(f"Against {minimal}", columns, rows, note=note)


def _boards(analysis: Analysis, pictures: Pictures) -> Iterator[str | Sequence[Drawing]]:
    drawings = []
    for label in pictures.variants if analysis.rows.positions else []:
        extremes = sorted(_extremes(pictures.cases, label, analysis.metric), key=lambda e: e[0])
        for word, at in [("best", 0), ("worst", -1)] if extremes else []:
            ratio, trial, name, case = extremes[at]
            spec, trials = analysis.rows.positions[case.key]
            caption = f"{label} at its {word}: {ratio:.3f} of {case.baseline.label}"
            caption += f", in {name or f'trial {trial}'} of {case.title}."
            drawings.append(_board(spec, trials[trial][-1], caption))
    if drawings:
        yield "Each board is the last position of its trial."
        yield drawings


def _extremes(cases: list[CaseSamples], label: str, metric: str) -> Iterator[tuple[Any, ...]]:
    """In each case, a variant's best and worst trial: its ratio, number, name and case."""
    for case in cases:
        sample = case.samples.get(label, case.baseline)
        found = case.compare(sample, case.baseline, metric)
        if sample is not case.baseline and len(found.logs) and not found.bound:
            for at in found.logs.argmin(), found.logs.argmax():
                trial, name = (sample.rows[key][found.own[at]] for key in ("trial", "position"))
                yield math.exp(found.logs[at]), int(trial), name, case


def _board(spec: str, text: str, caption: str) -> Drawing:
    try:
        return Drawing(game(spec).parse(text).svg(size=240), caption)
    except Exception as error:  # a plug-in game may not be loaded now, or may be at fault
        note = failure_note("The board", error)
        return Drawing(f"<pre>{html.escape(text)}</pre>", f"{caption} {note}")


def _position_tables(analysis: Analysis) -> Iterator[Block]:
    if analysis.is_foreign:
        return
    cases = analysis.rows.cases
    rows = []
    for case, row in zip(analysis.cases[: blocks.LONGEST_TABLE], records(cases), strict=False):
        values = [int(v) for v in " ".join(case.baseline.rows["values"]).split() if v != "?"]
        spread = [min(values), median_low(values), max(values)] if values else []
        cells = {"Case": case.title, "Trials": number(row["trials"]), "Turns": number(row["turns"])}
        cells["Branching"] = number(row["branching"], 1)
        cells["Root values"] = " / ".join(map(str, spread)) or MISSING
        counts = (number(row[name]) for name in DROPPED)
        rows.append(cells | dict(zip(_DROPPED, counts, strict=True)))
    note = (
        "Branching is the mean number of moves at a root; the values are the lowest, the median "
        "and the highest. The last columns count what was dropped: games that ended too soon, "
        "repeats, and any bad records, unused trials, or positions of tune that test also has."
    )
    yield Table.of("The trials of each case", rows, 1, note, _DROPPED[2:])
    if (cases["file"] == "").any():
        yield _GENERATED
