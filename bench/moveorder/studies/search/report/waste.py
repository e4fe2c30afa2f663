"""Why an ordering wins: the work wasted before the right move, and who leads its table."""

from collections.abc import Iterator

import numpy as np

from moveorder.report.statistics import Floats
from moveorder.report.tables import MISSING, Block, Table, number, percent
from moveorder.studies.search.analysis.pairing import CaseSamples
from moveorder.studies.search.analysis.rows import LEADERS
from moveorder.studies.search.analysis.samples import Sample
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report.blocks import LONGEST_TABLE

MOST_BANDS = 8  # of depths
WASTE = (
    "Wasted work went to moves that were tried before the one that cut, or before the best. It is "
    "summed over all trials, counted once, at the node nearest the leaves, and given in per cent "
    "of the work of the case's first variant."
)


def waste_in(case: CaseSamples) -> dict[Sample, tuple[float, Floats]]:
    """Each variant's work, and what it wasted at each depth from 1, as `WASTE` says."""
    known = [s for s in case.samples.values() if len(s) and all(s.rows["wasted_by_depth"])]
    works = [sample.work("nodes+probes").mean() for sample in known]
    wasted = [sample.summed_lists("wasted_by_depth")[1:] / len(sample) for sample in known]
    deepest = max([1, *map(len, wasted)])
    return {
        sample: (100 * work / works[0], 100 * np.pad(own, (0, deepest - len(own))) / works[0])
        for sample, work, own in zip(known, works, wasted, strict=True)
    }


def waste_tables(analysis: Analysis) -> Iterator[Block]:
    cases = [case for case in analysis.cases if case.split != "tune"] or analysis.cases
    found = [(case, s.label, *own) for case in cases for s, own in waste_in(case).items()]
    if not found or not analysis.shows_costs:
        return
    depths = np.arange(1, max(len(wasted) for *_, wasted in found) + 1)
    bands = [(int(b[0]), int(b[-1])) for b in np.array_split(depths, MOST_BANDS) if len(b)]
    rows = [
        [case.title, label, number(work, 1), number(wasted.sum(), 1)]
        + [number(wasted[low - 1 : high].sum(), 1) * (low <= len(wasted)) for low, high in bands]
        for case, label, work, wasted in found[:LONGEST_TABLE]
    ]
    note = WASTE + " trials.csv has the other rows." * (len(found) > len(rows))
    columns = ["Case", "Variant", "Work", "Wasted"]
    columns += [f"At {low}" + f"-{high}" * (high > low) for low, high in bands]
    yield Table("Wasted work, by the depth left", columns, rows, 2, note)


def leader_tables(analysis: Analysis) -> Iterator[Table]:
    cells = []
    for case in (case for case in analysis.cases if case.group == analysis.cases[0].group):
        for sample in case.samples.values():
            is_known = ~np.isnan(sample.column("leader_changes"))
            changes, leader, runner_up = (sample.column(name)[is_known] for name in LEADERS)
            if len(changes):
                with np.errstate(all="ignore"):
                    leads = [number(lead, 2) for lead in np.quantile(leader / runner_up, [0.5, 1])]
                if "history-ads" in sample.facts["ordering"]:  # its scores are only places
                    leads = [MISSING] * 2
                steady = percent(np.mean(changes == 0), 0)
                cells.append([case.title, sample.label, steady, number(changes.mean(), 2), *leads])
    if cells:
        columns = ["Case", "Variant", "Never overtaken", "Changes", "Median lead", "Largest lead"]
        note = (
            "The leader is the searching seat's top move in the ordering's table, read after each "
            "search of a trial. The lead is its final score over the runner-up's."
        )
        yield Table("Does one move take an insurmountable lead?", columns, cells, 2, note)
