"""The benchmark's frozen cases and positions. Workers import this, so it stays light."""

import csv
import json
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from moveorder.members.digests import digest

FOLDER = Path(__file__).parent
SETTINGS: dict[str, Any] = tomllib.loads((FOLDER / "cases.toml").read_text())
TRACKS: tuple[str, ...] = tuple(SETTINGS["tracks"])
CAP: int = SETTINGS["cap"]
SETS = "test", "tune", "quick"  # of positions: the two halves, and easier ones
BETWEEN_POSITIONS = " | "


class Trial(NamedTuple):
    positions: tuple[str, ...]
    values: tuple[int, ...]
    work: int  # the baseline's


@dataclass(frozen=True)
class Case:
    track: str
    label: str
    game: str
    evaluation: str
    depth: int | str
    algorithm: str

    @property
    def game_name(self) -> str:
        return self.game.partition("(")[0]

    def keys(self, ordering: str) -> dict[str, Any]:
        """Of the subject with which an entry searches here."""
        first = SETTINGS["tracks"][self.track].get("first")
        own = {key: getattr(self, key) for key in ("depth", "algorithm", "evaluation")}
        return {**own, "ordering": f"{first}+{ordering}" if first else ordering}

    def __str__(self) -> str:
        return f"{self.label} ({self.track})"


def cases_of(positions: str) -> list[Case]:
    cases = []
    for table in SETTINGS["cases"]:
        keys = table | table["quick"] if positions == "quick" else table
        algorithm = SETTINGS["tracks"][keys["track"]]["algorithm"].format(**keys)
        named = (keys[key] for key in ("track", "label", "game", "evaluation", "depth"))
        cases.append(Case(*named, algorithm=algorithm))  # type: ignore[misc]
    return cases


def scope(some: Sequence[Case], every: Sequence[Case]) -> str:
    """The games and the tracks that set some cases apart. It is empty if they are all."""
    names: list[str] = []
    implied = list(every)
    by_track = {case.track for case in some}
    is_whole_tracks = len(some) == sum(case.track in by_track for case in every)
    for what in ("track",) if is_whole_tracks else ("game_name", "track", "label"):
        own = dict.fromkeys(getattr(case, what) for case in some)
        kept = [case for case in implied if getattr(case, what) in own]
        names += own if len(kept) < len(implied) else []
        implied = kept
    return ", ".join(names)


def read_rows(name: str) -> list[dict[str, str]]:
    with (FOLDER / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@cache
def trials_of(positions: str) -> dict[Case, list[Trial]]:
    found: dict[tuple[str, str], list[Trial]] = {}
    for row in read_rows(positions):
        texts, values = row["positions"].split(BETWEEN_POSITIONS), map(int, row["values"].split())
        trial = Trial(tuple(texts), tuple(values), int(row["work"]))
        found.setdefault((row["track"], row["case"]), []).append(trial)
    return {case: found[case.track, case.label] for case in cases_of(positions)}


@cache
def name() -> str:
    """The version, and a checksum of all that it consists of."""
    parts = [json.dumps(part) for part in (SETTINGS, *map(read_rows, SETS))]
    return f"moveorder-{SETTINGS['version']}-{digest(*parts)}"
