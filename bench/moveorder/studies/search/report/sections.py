"""The sections of an experiment's report.html."""

import html
from collections.abc import Iterator, Sequence
from statistics import median_low

import numpy as np
import pandas as pd

from moveorder.errors import InputError
from moveorder.games.position import game
from moveorder.report.results import Drawing, Section
from moveorder.report.tables import MISSING, Block, Table, number, percent
from moveorder.studies.search.analysis.samples import CaseSamples
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report import blocks
from moveorder.studies.search.report.blocks import METRICS, is_oracle, records, title_of
from moveorder.studies.search.report.paper import paper_tables
from moveorder.studies.search.report.pictures import MOST_CASES, MOST_VARIANTS, Pictures
from moveorder.studies.search.report.timings import timing_tables, timings

_GENERATED = (
    "Generated trials are seeded games, and how they are played is our reconstruction: the "
    "lead-in, the guide search and the opponents. So are the default evaluations and the natural "
    "move order."
)


def sections(analysis: Analysis, headline: list[Block], paper: pd.DataFrame) -> list[Section]:
    pictures = Pictures(analysis)
    shortened = (
        f"The figures by case show at most {MOST_CASES} cases of the first group, and the best "
        f"{MOST_VARIANTS} variants. The CSV files have all."
    )
    found = [
        Section(
            "",
            [
                *headline,
                *pictures.overall(),
                *pictures.ratios(paper),
                *[shortened] * (not pictures.is_whole),
            ],
        ),
        Section("The paper's tables", list(paper_tables(paper))),
        Section("Ratios", [*blocks.main_tables(analysis), *pictures.distributions()]),
        Section("Parameters", list(pictures.grids())),
        Section("Claims", list(blocks.claim_tables(analysis))),
        Section("All pairs", [*pictures.pairs(), *blocks.pair_tables(analysis)]),
        Section("Work and time", [*pictures.timings(timings(analysis)), *timing_tables(analysis)]),
        Section("Growth with depth", list(pictures.growth())),
        Section(
            "Cutoffs",
            [
                *pictures.cutoffs(),
                *_cutoff_tables(analysis, pictures),
                *blocks.leader_tables(analysis),
            ],
        ),
        Section("The distance to the oracle", list(_oracle_tables(analysis, pictures))),
        Section("Best and worst trials", list(_boards(analysis, pictures))),
        Section("The positions", list(_position_tables(analysis))),
        Section("How many trials are enough", list(_power_tables(analysis))),
    ]
    return [section for section in found if section.parts]


def _cutoff_tables(analysis: Analysis, pictures: Pictures) -> Iterator[Table]:
    shown = {case.title for case in pictures.cases}
    rows = [
        [
            *(title_of(row), row["variant"], percent(row["first_move_cutoffs"])),
            *(number(row[name], 2) for name in ("mean_cutoff_rank", "branching_factor")),
            number(row["mean_researches"], 1),
        ]
        for row in records(analysis.summary.dropna(subset="first_move_cutoffs"))
        if title_of(row) in shown and row["variant"] in pictures.variants
    ]
    if rows:
        columns = [
            "Case",
            "Variant",
            "First move cuts",
            "Mean rank",
            "Effective branching",
            "Re-searches",
        ]
        note = "The effective branching factor is the depth-th root of a search's mean nodes."
        yield Table("Why an ordering wins", columns, rows, 2, note)


def _oracle_tables(analysis: Analysis, pictures: Pictures) -> Iterator[Table]:
    summary = analysis.summary
    for oracle in summary["variant"][summary["ordering"].map(is_oracle)].unique()[:1]:
        ratios = {label: pictures.mean_ratio(label, oracle) for label in pictures.variants}
        rows = [
            [label, number(ratio, 2), percent(1 - 1 / ratio, 0)]
            for label, ratio in ratios.items()
            if label != oracle
        ]
        note = "The oracle tries a true best move first, and its own work is not counted."
        columns = ["Variant", f"Times the {METRICS[analysis.metric]}", "Room left"]
        yield Table(f"Against {oracle}", columns, rows, note=note)


def _boards(analysis: Analysis, pictures: Pictures) -> Iterator[str | Sequence[Drawing]]:
    drawings = []
    for label in pictures.variants if analysis.rows.positions else []:
        extremes: list[tuple[float, int, CaseSamples]] = []
        for case in pictures.cases:
            sample = case.samples.get(label, case.baseline)
            found = analysis.compare(case, sample)
            if sample is not case.baseline and len(found.logs) and not found.bound:
                numbers = sample.column("trial")[sample.keys.get_indexer(found.keys)]
                ends = found.logs.argmin(), found.logs.argmax()
                extremes += [(float(np.exp(found.logs[at])), int(numbers[at]), case) for at in ends]
        extremes.sort(key=lambda extreme: extreme[0])
        for word, (ratio, trial, case) in zip(
            ("best", "worst"), extremes[:1] + extremes[-1:], strict=False
        ):
            spec, trials = analysis.rows.positions[tuple(case.names.values())]
            caption = f"{label} at its {word}: {ratio:.3f} of {case.baseline.label}"
            caption += f", in trial {trial} of {case.title}."
            drawings.append(Drawing(_board(spec, trials[trial][-1]), caption))
    if drawings:
        yield "Each board is the last position of its trial."
        yield drawings


def _board(spec: str, text: str) -> str:
    try:
        return game(spec).parse(text).svg(size=240)
    except InputError:  # a plug-in game that is not loaded now
        return f"<pre>{html.escape(text)}</pre>"


def _position_tables(analysis: Analysis) -> Iterator[Block]:
    cases = analysis.rows.cases
    dropped = {
        "ended": "Ended",
        "repeated": "Repeats",
        "skipped": "Bad",
        "unused": "Unused",
        "shared": "In test",
    }
    dropped = {
        name: title
        for name, title in dropped.items()
        if name in ("ended", "repeated") or cases[name].fillna(0).any()
    }
    rows = []
    for case, row in zip(analysis.cases[: blocks.LONGEST_TABLE], records(cases), strict=False):
        values = [
            int(v) for v in " ".join(case.baseline.rows["values"].tolist()).split() if v != "?"
        ]
        spread = [min(values), median_low(values), max(values)] if values else []
        counts = [
            MISSING if pd.isna(row[name]) else number(row[name])
            for name in ("trials", "turns", *dropped)
        ]
        described = [number(row["branching"], 1), " / ".join(map(str, spread)) or MISSING]
        rows.append([case.title, *counts[:2], *described, *counts[2:]])
    columns = ["Case", "Trials", "Turns", "Branching", "Root values", *dropped.values()]
    note = (
        "Branching is the mean number of moves at a root; the values are the lowest, the median "
        "and the highest. The last columns count what was dropped: games that ended too soon, "
        "repeats, and any bad records, unused trials, or positions of tune that test also has."
    )
    yield Table("The trials of each case", columns, rows, note=note)
    if (cases["file"] == "").any():
        yield _GENERATED


def _power_tables(analysis: Analysis) -> Iterator[Table]:
    rows = []
    needed = analysis.summary.dropna(subset="trials_for_5_percent")
    for _, found in needed.groupby(["group", "case", "split"], sort=False):
        first, counts = records(found)[0], found["trials_for_5_percent"]
        rows.append([title_of(first), *map(number, (first["pairs"], counts.min(), counts.max()))])
    if rows:
        columns = ["Case", "Trials run", "For the steadiest variant", "For the least steady"]
        note = "With a two-sided test at 0.05 and 80% power, given the spread of the ratios here."
        yield Table(
            "Trials that would detect a 5% difference",
            columns,
            rows[: blocks.LONGEST_TABLE],
            note=note,
        )
