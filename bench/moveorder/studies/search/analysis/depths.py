"""Sweeps of depth: how fast each variant's work grows, and whether its gain lasts."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from moveorder.report import rank_tests, statistics
from moveorder.report.statistics import Estimate, Floats, floats
from moveorder.studies.search.analysis.pairing import CaseSamples
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.samples import Comparison, Sample

GROWS, SHRINKS, UNDECIDED = "grows", "shrinks", "undecided"

# What a sweep adds to a label, as in "Othello, depth 3" and "killer / depth=3". Not within a spec.
_IN_LABEL = r"(^|, | / ){}[ =]-?\d[\d.e+-]*(?=$|, | / )(?![^(]*\))"

Line = dict[int, Sample]  # one variant, by depth


@dataclass(frozen=True)
class Sweep:
    """The samples of one set of positions that differ in variant and depth alone."""

    names: dict[str, str]
    is_paired: bool
    lines: dict[str, Line] = field(default_factory=dict)  # the first is the baseline

    @property
    def baseline(self) -> str:
        return next(iter(self.lines))


def find_sweeps(cases: Sequence[CaseSamples]) -> list[Sweep]:
    sweeps: dict[tuple[str, ...], Sweep] = {}
    for case in cases:
        label = without_key(case.label, "(extra_)?depth")
        sweep = Sweep(case.names | {"case": label}, case.is_paired)
        sweep = sweeps.setdefault((case.group, label, case.split), sweep)
        for sample in case.samples.values():
            if not math.isnan(depth := sample.facts["depth"]):
                sweep.lines.setdefault(_line_of(sample), {}).setdefault(int(depth), sample)
    return [s for s in sweeps.values() if any(len(line) > 1 for line in s.lines.values())]


def _line_of(sample: Sample) -> str:
    is_swept = not pd.isna(sample.facts.get("extra_depth"))
    label = without_key(sample.label, "(extra_)?depth" if is_swept else "depth")
    return label or sample.facts["ordering"] or "none"


def without_key(label: str, key: str) -> str:
    return re.sub(_IN_LABEL.format(key), "", label).lstrip(",/ ")


def depth_rows(sweeps: Sequence[Sweep], metric: str) -> pd.DataFrame:
    """Each variant against the baseline at the same depth."""
    rows = []
    for sweep in sweeps:
        for label, line in sweep.lines.items():
            for depth, sample in sorted(line.items()):
                row = {**sweep.names, "variant": label, "against": sweep.baseline, "depth": depth}
                row["mean_nodes"] = sample.mean("nodes")
                ratio, bound = Estimate(math.nan), ""
                if (baseline := sweep.lines[sweep.baseline].get(depth)) is not None:
                    compared = Comparison(sample, baseline, metric, sweep.is_paired)
                    ratio, bound = compared.ratio, compared.bound
                rows.append({**row, **ratio.named("ratio"), "bound": bound})
    figures = ["depth", "mean_nodes", *Estimate(0).named("ratio"), "bound"]
    return pd.DataFrame(rows, columns=[*CASE, "variant", "against", *figures])


def growth_rows(sweeps: Sequence[Sweep], metric: str) -> pd.DataFrame:
    """A row for each sweep and variant. `trend` is the factor by which a ply changes its ratio."""
    rows = []
    for sweep in sweeps:
        growths = [_growth(sweep, label, metric) for label in sweep.lines]
        adjusted = statistics.holm([row["p"] for row, _ in growths])
        for (row, trend), p in zip(growths, adjusted, strict=True):
            gain = {-1: GROWS, 0: UNDECIDED, 1: SHRINKS}[trend.side(p)]
            rows.append({**row, "p_holm": p, "gain": gain * (row["variant"] != sweep.baseline)})
    return pd.DataFrame(rows)


def _growth(sweep: Sweep, label: str, metric: str) -> tuple[dict[str, Any], Estimate]:
    """It leaves out the depths at which a limit stopped a search, or one has no result."""
    line, baseline = (
        {depth: sample for depth, sample in sweep.lines[name].items() if sample.is_whole}
        for name in (label, sweep.baseline)
    )
    growth = statistics.mean_interval(floats(slopes(line, metric)).round(10)).exp()
    shared = sorted(line.keys() & baseline.keys())
    own, other = (slopes({d: each[d] for d in shared}, metric) for each in (line, baseline))
    trend, p = Estimate(math.nan), math.nan
    is_alike = all(line[d].program == baseline[d].program for d in shared)
    if label != sweep.baseline and is_alike and len(own) and len(other):
        if sweep.is_paired:
            changes = floats((own - other).dropna()).round(10)  # so that equal ones tie
            trend, p = statistics.mean_interval(changes), rank_tests.wilcoxon(changes)
        else:
            apart = floats(own).round(10), floats(other).round(10)
            trend, p = statistics.difference_interval(*apart), rank_tests.mann_whitney(*apart)[0]
    row = {**sweep.names, "variant": label, "against": sweep.baseline}
    row["depths"] = " ".join(map(str, sorted(line)))
    return {**row, **growth.named("growth"), **trend.exp().named("trend"), "p": p}, trend


def slopes(line: Line, metric: str) -> "pd.Series[float]":
    """For each trial that every depth has, the rise in log work for each ply."""
    weights = slope_weights(list(line))
    if weights is None:
        return pd.Series(dtype=float)
    logs = [pd.Series(np.log(sample.work(metric)), sample.keys) for sample in line.values()]
    table = pd.concat(logs, axis=1, join="inner")
    return pd.Series(table.to_numpy() @ weights, table.index)


def slope_weights(depths: Sequence[int]) -> Floats | None:
    """Least squares with one slope, and a level of their own for odd and for even depths.

    It takes two depths of one parity.
    """
    peers = [[other for other in depths if other % 2 == depth % 2] for depth in depths]
    centred = floats(depths) - [np.mean(alike) for alike in peers]
    return centred / centred.dot(centred) if centred.any() else None
