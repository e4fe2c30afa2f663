"""The results of matches: their rows, their games and their report."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from moveorder.errors import InputError, StoreError, quote
from moveorder.formats import GameRecord, suffix_for, write_games
from moveorder.games.position import Move
from moveorder.games.position import game as find_game
from moveorder.jobs.store import STORE_NAME, Store
from moveorder.report.csv_files import with_numbers
from moveorder.report.results import Results
from moveorder.report.saved import Saved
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

    _document = LAYOUT

    def __init__(
        self, folder: Path, config: Mapping[str, Any], frames: Sequence[pd.DataFrame]
    ) -> None:
        super().__init__(folder, config)
        self.trials, self.summary, self.knowledge = frames
        # The digits of a CSV file, so that tables rebuilt from one are equal.
        floats = self.summary.select_dtypes(float).map(lambda value: float(f"{value:.6g}"))
        self._rounded = self.summary.assign(**dict(floats))
        self.report = MatchReport(self._rounded, self.knowledge, config.get("note"))

    @classmethod
    def _from_store(cls, folder: Path, store: Store, document: Any) -> Self:
        return cls(folder, store.get("config"), _frames_of(store, document, folder))

    @classmethod
    def _from_files(cls, config: Mapping[str, Any], saved: Saved) -> Self:
        """timings.csv is the summary with the clock's column, and with the matches on a clock."""
        read = partial(saved.frame, typed=partial(with_numbers, text_columns=_TEXT))
        source = "timings" if saved.has("timings") else "summary"
        summary = {name: read(name) for name in ("summary", "timings")}[source]
        for column in sorted({*COLUMNS} - {*summary.columns}):
            raise StoreError(
                f"{saved.folder} has no store, nor a summary with the column {column!r}"
            )
        agents = summary.groupby("match")["agent"].transform("nunique")
        lacks_timed = HAS_TIMINGS in saved.manifest.tables and not summary["timed"].any()
        if summary.empty or lacks_timed or any(agents != summary["agents"]):
            raise saved.refusal("timings" if lacks_timed else source, "has lost rows")
        saved.check("summary", _repeatable(summary), source)
        return cls(saved.folder, config, [read("trials"), summary, read("knowledge")])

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
        clocks = [(clock or "-").removesuffix("+0") for clock in described.get("clocks", ())]
        for trial in self.trials.trial[self.trials["match"] == match].unique():
            record = records[trial - 1]
            start = rules.parse(record["start"]) if record["start"] else rules.start()
            for turn, game in enumerate(record["games"], start=1):
                notes = {"Event": described["label"], "Round": f"{trial}.{turn}"}
                notes |= {tag: names[at] for tag, at in zip(tags, game["seats"], strict=True)}
                if len({*clocks}) > 1:
                    seated = zip(tags, game["seats"], strict=True)
                    notes |= {f"{tag}TimeControl": clocks[at] for tag, at in seated}
                elif {*clocks} - {"-"}:
                    notes["TimeControl"] = clocks[0]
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
        frames = {"summary": _repeatable(self._rounded)}
        if "seconds_per_move" in self.summary:
            frames["timings"] = self._rounded
        if len(self.trials):
            kept = self.trials[self.trials["match"].isin(frames["summary"]["match"])]
            frames["trials"] = kept[[name for name in TRIAL_COLUMNS if name != "seconds"]]
        if len(self.knowledge):
            frames["knowledge"] = self.knowledge
        return frames


def _repeatable(summary: pd.DataFrame) -> pd.DataFrame:
    timed = ["seconds_per_move", "time_limit", "time_losses", "nelo", "nelo_low", "nelo_high"]
    return summary[~summary["timed"]].drop(columns=timed, errors="ignore")


def _frames_of(store: Store, layout: Mapping[str, Any], folder: Path) -> list[pd.DataFrame]:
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
