"""The samples of each case, and which pairs of them are compared."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from moveorder.report import statistics
from moveorder.report.tables import Row
from moveorder.studies.search.analysis.rows import CASE, KNOWN
from moveorder.studies.search.analysis.samples import Columns, Comparison, Sample, taken

ALL_PAIRS_UP_TO = 16  # variants; beyond, only pairs with the baseline or in a claim are tested
PAIR = ["group", "split", "variant", "against"]  # these name a pair across cases

Pair = tuple[Sample, Sample]
Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class CaseSamples:
    group: str
    label: str
    split: str
    samples: dict[str, Sample]  # the first is the baseline
    is_paired: bool
    claimed: Sequence[Sequence[str]] = ()  # by the config, or else by the paper
    features_claims: bool = False
    _compared: dict[tuple[Sample, Sample, str], Comparison] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, ...]:
        return self.group, self.label, self.split

    @property
    def names(self) -> dict[str, str]:
        return dict(zip(CASE, self.key, strict=True))

    @property
    def title(self) -> str:
        return ", ".join(filter(None, self.key))

    @property
    def baseline(self) -> Sample:
        return next(iter(self.samples.values()))

    @cached_property
    def claims(self) -> dict[str, Pair]:
        """A claim names variants, or families that have one variant here."""
        sizes = Counter(sample.facts["family"] for sample in self.samples.values())
        named = {
            s.facts["family"]: s for s in self.samples.values() if sizes[s.facts["family"]] == 1
        }
        named |= self.samples
        return {
            f"{a} beats {b}": (named[a], named[b])
            for a, b in self.claimed
            if {a, b} <= named.keys() and named[a] is not named[b]
        }

    @cached_property
    def featured(self) -> list[Pair]:
        """Every variant against its baseline, and the config's claims."""
        pairs = [(sample, self.baseline) for sample in self.samples.values()][1:]
        return list(dict.fromkeys(pairs + [*self.claims.values()] * self.features_claims))

    @cached_property
    def tested(self) -> list[Pair]:
        claimed = [{*pair} for pair in self.claims.values()]
        return [
            (later, earlier)
            for earlier, later in combinations(self.samples.values(), 2)
            if len(self.samples) <= ALL_PAIRS_UP_TO
            or earlier is self.baseline
            or {earlier, later} in claimed
        ]

    def compare(self, sample: Sample, baseline: Sample, metric: str) -> Comparison:
        if (key := (sample, baseline, metric)) not in self._compared:
            self._compared[key] = Comparison(*key, self.is_paired)
        return self._compared[key]

    def pair_rows(self, compare: Callable[[Sample, Sample], Any]) -> Iterator[Row]:
        """A row for each tested pair, from its `Comparison` or its contrast in quality."""
        compared = [compare(*pair) for pair in self.tested]
        adjusted = statistics.holm([each.p for each in compared])
        for (first, second), each, p in zip(self.tested, compared, adjusted, strict=True):
            row = {**self.names, "variant": first.label, "against": second.label, **each.columns()}
            better = winner(each.side(p), each.unfinished, first.label, second.label)
            yield row | {"p_holm": p, "better": better}


def winner(side: int, unfinished: Sequence[int], first: str, second: str) -> str:
    """The first if `side` is -1, the second if 1. Nobody wins by failing on the hard trials."""
    return (first, second)[side > 0] if side and not unfinished[side > 0] else ""


def across(
    cases: Iterable[CaseSamples], compare: Callable[[CaseSamples, Sample, Sample], Found]
) -> dict[tuple[str, ...], dict[str, Found]]:
    """The featured pairs' comparisons, by the names of PAIR and then by case."""
    gathered: dict[tuple[str, ...], dict[str, Found]] = {}
    for case in cases:
        for first, second in case.featured:
            key = case.group, case.split, first.label, second.label
            gathered.setdefault(key, {})[case.label] = compare(case, first, second)
    return gathered


def by_case(
    trials: pd.DataFrame, claimed: Sequence[Sequence[str]], features_claims: bool
) -> list[CaseSamples]:
    # Counts with gaps become floats, which could round a parameter.
    columns = {
        name: trials[name].to_numpy(None if name in KNOWN else object) for name in trials.columns
    }
    found: dict[tuple[str, ...], dict[str, Columns]] = {}
    for at in sorted(trials.groupby([*CASE, "variant"]).indices.values(), key=lambda at: at[0]):
        # A variant's rows are adjacent, unless someone has sorted the file; a slice is no copy.
        own = taken(columns, slice(at[0], at[-1] + 1) if at[-1] - at[0] < len(at) else at)
        found.setdefault(tuple(own[name][0] for name in CASE), {})[own["variant"][0]] = own
    cases = []
    for (group, label, split), variants in found.items():
        keys = np.concatenate([own["key"] for own in variants.values()])
        samples = {variant: Sample(own) for variant, own in variants.items()}
        is_paired = len(samples) == 1 or len(set(keys)) < len(keys)
        cases.append(CaseSamples(group, label, split, samples, is_paired, claimed, features_claims))
    return cases
