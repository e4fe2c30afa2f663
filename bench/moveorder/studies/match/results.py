"""The results of matches: their rows, their games and their report."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any, Self

import pandas as pd

from moveorder.errors import InputError, StoreError, quote
from moveorder.formats import GameRecord, suffix_for, write_games
from moveorder.games.position import Move
from moveorder.games.position import game as find_game
from moveorder.jobs.folder import stored_config
from moveorder.jobs.store import STORE_NAME, Store
from moveorder.report.csv_files import read_numbers
from moveorder.report.results import Results
from moveorder.report.saved import lost_rows, refuse_shorter_tables, saved_blocks
from moveorder.report.tables import Table
from moveorder.studies.match.report import COLUMNS, HAS_TIMINGS, MatchReport
from moveorder.studies.match.summary import TRIAL_COLUMNS, summary_rows, trial_rows, with_holm
from moveorder.studies.match.tasks import unpack_moves
from moveorder.studies.playing.games import FINISHED

LAYOUT = "layout"  # the store's document that lists the matches and the knowledge made
_TEXT = (
    *("group", "label", "game", "agent", "against", "accepted", "engine"),
    *("name", "kind", "teacher"),
)


class MatchResults(Results):
    """`summary` has a row for each match and agent, `trials` one for each opening and agent."""

    def __init__(
        self,
        folder: Path,
        config: Mapping[str, Any],
        frames: Sequence[pd.DataFrame],
        provenance: Sequence[Mapping[str, str]] = (),
    ) -> None:
        super().__init__(folder, config, provenance)
        self.trials, self.summary, self.knowledge = frames
        # The digits of a CSV file, so that tables rebuilt from one are equal.
        floats = self.summary.select_dtypes(float).map(lambda value: float(f"{value:.6g}"))
        self._rounded = self.summary.assign(**dict(floats))
        self.report = MatchReport(self._rounded, self.knowledge, config.get("note"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        if (folder / STORE_NAME).exists():
            with Store(folder) as store:
                frames = _from_store(store, folder)
                return cls(folder, store.get("config"), frames, store.versions("provenance"))
        results = cls(folder, stored_config(folder), _from_files(folder))
        refuse_shorter_tables(folder, results.report.blocks)
        return results

    def games(self, match: int = 1) -> Iterator[GameRecord]:
        """The games of a match, which is numbered as in `summary`. They come from the store."""
        if match not in set(self.summary["match"]):
            raise InputError(f"there is no match {quote(match)}")
        if not (self.folder / STORE_NAME).exists():
            raise StoreError(f"{self.folder} has no store, and so no games: run its config again")
        with Store(self.folder) as store:
            described = store.get(LAYOUT)["matches"][match - 1]
            records = dict(store.records(described["series"]))
        rules, names = find_game(described["game"]), described["agents"]
        seats = rules.engine.seat_names()
        tags = seats if rules.players == 2 and len(seats[0]) > 1 else [f"Seat{s}" for s in seats]
        for trial in self.trials.trial[self.trials["match"] == match].unique():
            record = records[trial - 1]
            start = rules.parse(record["start"]) if record["start"] else rules.start()
            for turn, game in enumerate(record["games"], start=1):
                notes = {"Event": described["label"], "Round": f"{trial}.{turn}"}
                notes |= {tag: names[at] for tag, at in zip(tags, game["seats"], strict=True)}
                if game["reason"] != FINISHED:
                    notes["Termination"] = game["reason"]
                moves = [Move(rules, code) for code in unpack_moves(game["moves"])]
                yield GameRecord(start, moves, game["winner"], notes)

    def write(self, folder: str | Path | None = None, *, figures: bool = True) -> None:
        super().write(folder, figures=figures)
        if self.config.get("export") and (self.folder / STORE_NAME).exists():
            for match, game in self.summary.groupby("match").game.first().items():
                path = Path(folder or self.folder, "games", f"match-{match}{suffix_for(game)}")
                write_games(path, self.games(int(str(match))))

    def _frames(self) -> dict[str, pd.DataFrame]:
        repeatable = self._rounded[~self.summary.timed]
        frames = {"summary": repeatable.drop(columns="seconds_per_move", errors="ignore")}
        if "seconds_per_move" in self.summary:
            frames["timings"] = self._rounded
        if len(self.trials):
            kept = self.trials[self.trials["match"].isin(repeatable["match"])]
            frames["trials"] = kept[[name for name in TRIAL_COLUMNS if name != "seconds"]]
        if len(self.knowledge):
            frames["knowledge"] = self.knowledge
        return frames


def _from_store(store: Store, folder: Path) -> list[pd.DataFrame]:
    layout = store.get(LAYOUT) or {"matches": [], "knowledge": []}
    trials, rows, unplayed = [], [], 0
    for number, match in enumerate(layout["matches"], start=1):
        played = trial_rows(number, match, store.records(match["series"]))
        trials += [played] if len(played) else []
        rows += (own := summary_rows(number, match, played))
        if not any(row["accepted"] for row in own):
            unplayed += match["openings"] - played["trial"].nunique()
    if not rows:
        raise StoreError(f"{folder} holds no finished games")
    summary = with_holm(pd.DataFrame(rows))
    if unplayed:
        summary["unplayed_in_run"] = unplayed
    return [pd.concat(trials, ignore_index=True), summary, pd.DataFrame(layout["knowledge"])]


def _from_files(folder: Path) -> list[pd.DataFrame]:
    """timings.csv is the summary with the clock's column, and with the matches on a clock."""
    paths = {name: folder / f"{name}.csv" for name in ("timings", "summary", "trials", "knowledge")}
    frames = {name: read_numbers(path, _TEXT) for name, path in paths.items() if path.exists()}
    for name, rows in frames.items():
        for line in rows.index[rows.duplicated()] + 2:
            raise StoreError(f"{paths[name]}, line {line}: the row is repeated")
    source = "timings" if "timings" in frames else "summary"
    summary = frames.get(source, pd.DataFrame())
    for column in sorted({*COLUMNS} - {*summary.columns}):
        raise StoreError(f"{folder} has no store, nor a summary with the column {column!r}")
    lacks_agents = any(summary.groupby("match")["agent"].transform("nunique") != summary["agents"])
    has_all_matches = source == "timings" and "unplayed_in_run" not in summary
    has_gaps = has_all_matches and summary["match"].max() != summary["match"].nunique()
    if summary.empty or lacks_agents or has_gaps:
        raise lost_rows(paths[source], "of a match")
    _require_same_openings(folder, frames)
    _require_timed_matches(folder, summary)
    return [frames.get("trials", pd.DataFrame()), summary, frames.get("knowledge", pd.DataFrame())]


def _require_same_openings(folder: Path, frames: Mapping[str, pd.DataFrame]) -> None:
    keys = ["match", "agent"]
    openings: dict[str, dict[Any, int]] = {}
    for name, rows in frames.items():
        if name == "trials" and {*keys} <= {*rows}:
            openings[name] = rows.groupby(keys).size().to_dict()
        elif {*COLUMNS} <= {*rows}:
            openings[name] = rows[rows["timed"].eq(False)].set_index(keys)["openings"].to_dict()
    for name, other in permutations(openings, 2):
        for (match, agent), count in openings[other].items():
            if openings[name].get((match, agent), 0) < count:
                raise lost_rows(folder / f"{name}.csv", f"of {agent} in match {match}")


def _require_timed_matches(folder: Path, summary: pd.DataFrame) -> None:
    """Only timings.csv has them, and timings.md has a row for each match."""
    are_saved = all((folder / name).exists() for name in ("tables.md", "timings.md"))
    if are_saved and HAS_TIMINGS in saved_blocks(folder):
        tables = [block for block in saved_blocks(folder, "timings.md") if isinstance(block, Table)]
        if tables and len(tables[-1].rows) > summary["match"].nunique():
            raise lost_rows(folder / "timings.csv", "that timings.md has")
