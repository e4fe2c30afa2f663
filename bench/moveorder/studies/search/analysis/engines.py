"""The rows of outside engines. In place of an algorithm they have `uci(engine=..., build=...)`."""

from dataclasses import replace

import pandas as pd

from moveorder.members import spec
from moveorder.search.subject import Subject
from moveorder.search.uci.programs import Program
from moveorder.studies.search.analysis.rows import UNFINISHED, Rows

_OF_NODES = ("nodes+probes", "nodes", "work-to-solution")


def described(subject: Subject) -> dict[str, str]:
    """What an engine's rows have in the columns of our members. Nothing for any other subject."""
    if not subject.engine:
        return {}
    build = Program(subject.engine, "").revision()
    named = {"engine": subject.engine, "build": build, "options": subject.options}
    call = spec.Call("uci", {key: value for key, value in named.items() if value})
    return {"algorithm": str(call), "ordering": "", "evaluation": ""}


def is_engine(rows: pd.DataFrame) -> "pd.Series[bool]":
    return rows["algorithm"].str.startswith("uci(engine=")


def without_uncounted(rows: Rows, metric: str) -> Rows:
    """An engine that printed no node count would seem to have saved all the work."""
    trials = rows.trials
    if metric not in _OF_NODES or not (engines := is_engine(trials)).any():
        return rows
    is_silent = engines & trials["nodes"].eq(0).fillna(False) & ~trials["status"].isin(UNFINISHED)
    return replace(rows, trials=trials.assign(status=trials["status"].mask(is_silent, "error")))
