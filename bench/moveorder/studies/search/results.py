"""The results of an experiment that counts search."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from moveorder.formats.files import replacing
from moveorder.jobs.folder import stored_config
from moveorder.jobs.store import STORE_NAME, Store
from moveorder.report.results import Results, Section
from moveorder.report.tables import Block
from moveorder.studies.search.analysis import rows
from moveorder.studies.search.analysis.rows import CASE, Rows, without_blanks
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report import blocks, paper, timings
from moveorder.studies.search.report import sections as report

_STATISTICS = ["sd_nodes", "p_mann_whitney", "glass_delta", "ratio", "ratio_low", "ratio_high"]
_STATISTICS += ["mean_nodes", "p_wilcoxon"]
_OPTIONAL_FILES = "claims|cutoffs|grid-[0-9]+|growth|overall|pairs|paper|ratios"


class SearchResults(Results):
    """With the frames `trials`, `summary`, `pairs`, `overall`, `claims` and `cases`."""

    def __init__(
        self,
        folder: Path,
        config: Mapping[str, Any],
        found: Rows,
        provenance: Sequence[Mapping[str, str]] = (),
    ) -> None:
        super().__init__(folder, config, provenance)
        self._rows = found
        self._analysis = Analysis(found, config)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if (folder / STORE_NAME).exists():
            with Store(folder) as store:
                if plan := store.get("plan"):
                    found = rows.from_store(store, plan)
                    return cls(folder, store.get("config"), found, store.versions("provenance"))
        return cls(folder, stored_config(folder), rows.from_files(folder))

    @cached_property
    def trials(self) -> pd.DataFrame:  # type: ignore[override]
        """A row for each trial and variant. `seconds` is known only with a store."""
        seconds = self._rows.trials["nanoseconds"].astype(float) / 1e9
        return without_blanks(self._trial_rows().assign(seconds=seconds))

    @cached_property
    def summary(self) -> pd.DataFrame:  # type: ignore[override]
        """A row for each case and variant."""
        return without_blanks(self._without_families(self._analysis.summary), _STATISTICS)

    @property
    def pairs(self) -> pd.DataFrame:
        """Every variant against every other, in each case."""
        return _named(self._analysis.pairs)

    @property
    def overall(self) -> pd.DataFrame:
        """Each variant's ratio across the cases."""
        return _named(self._analysis.overall)

    @property
    def claims(self) -> pd.DataFrame:
        """The verdict on each claim in each case."""
        return _named(self._analysis.verdicts)

    @property
    def cases(self) -> pd.DataFrame:
        """What each case's positions are like, and how many were dropped."""
        return without_blanks(self._rows.cases)

    def chosen(self) -> dict[str, str]:
        """The label of each family's best variant on `tune`."""
        return dict(self._analysis.chosen)

    def disagreement(self) -> str | None:
        """A message if two searches of one tree found different values, which is a fault."""
        trials = self._rows.trials
        checked = trials[(trials["status"] == "ok") & (trials["tree"] != "")]
        same_tree = [*CASE, "key", "tree", "evaluation", "depth"]
        distinct = checked.drop_duplicates([*same_tree, "values"])
        clashing = distinct[distinct.duplicated(same_tree, keep=False)]
        for _, found in clashing.groupby(same_tree, sort=False, dropna=False):
            first, second, *_ = blocks.records(found)
            return (
                f"the values differ, though no ordering may change them: in trial {first['trial']} "
                f"of {blocks.title_of(first)}, {first['variant']} found {first['values']} and "
                f"{second['variant']} found {second['values']}. These counts cannot be trusted; "
                "does an evaluation or a game depend on more than the position?"
            )
        return None

    def write(self, folder: str | Path | None = None) -> None:
        super().write(folder)
        self._remove_outdated(Path(folder or self.folder))
        taken: dict[str, int] = {}
        for names, (game, trials) in self._rows.positions.items():
            stem = re.sub("[^a-z0-9]+", "-", " ".join(names).lower()).strip("-")[:100] or "case"
            taken[stem] = taken.get(stem, 0) + 1
            name = stem if taken[stem] == 1 else f"{stem}.{taken[stem]}"
            path = Path(folder or self.folder, "positions", f"{name}.txt")
            with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as file:
                file.write(f"# Trials of {game}, one position a line\n")
                file.writelines("\n".join(["", *trial, ""]) for trial in trials)

    def _remove_outdated(self, out: Path) -> None:
        """What an earlier config wrote, and this one has no use for. The store still has it."""
        current = {*self._frames(), *self.figures}
        for path in [*out.glob("*.csv"), *out.glob("figures/*.p*")] if self.provenance else []:
            if re.fullmatch(_OPTIONAL_FILES, path.stem) and path.stem not in current:
                path.unlink()

    def _frames(self) -> dict[str, pd.DataFrame]:
        frames = {
            "trials": without_blanks(self._trial_rows()),
            "summary": self.summary,
            "cases": self.cases,
            "pairs": self.pairs,
            "overall": self.overall,
            "claims": self.claims,
            "paper": without_blanks(self._paper),
            "timings": without_blanks(timings.timings(self._analysis)),
        }
        return {name: frame for name, frame in frames.items() if len(frame)}

    def _blocks(self) -> list[Block]:
        return [*self._headline(), *self._tables(), *blocks.pair_tables(self._analysis)]

    def _brief(self) -> list[Block]:
        return [*self._tables(), *self._headline()]

    def _timings(self) -> list[Block]:
        return list(timings.timing_tables(self._analysis))

    def _sections(self) -> list[Section]:
        return report.sections(self._analysis, self._headline(), self._paper)

    def _headline(self) -> list[Block]:
        lines = [self.disagreement(), blocks.verdict(self._analysis), self.config.get("note")]
        if lines[0]:
            lines[0] = f"Error: {lines[0]}"
        return [*filter(None, lines), *blocks.cautions(self._analysis)]

    def _tables(self) -> list[Block]:
        analysis = self._analysis
        return [
            *paper.paper_tables(self._paper),
            *blocks.main_tables(analysis),
            *blocks.claim_tables(analysis),
            *blocks.leader_tables(analysis),
        ]

    @cached_property
    def _paper(self) -> pd.DataFrame:
        return paper.beside_published(self._analysis)

    def _trial_rows(self) -> pd.DataFrame:
        """The clock stays out of the file, unless it is the metric."""
        trials = self._without_families(self._rows.trials)
        return trials if self._analysis.metric == "seconds" else trials.drop(columns="nanoseconds")

    def _without_families(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns="family") if frame["family"].equals(frame["variant"]) else frame


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    return without_blanks(frame, frame.columns.difference(["group", "split"]))
