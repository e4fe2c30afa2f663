"""A match without a config file."""

import os
from typing import TYPE_CHECKING, Any, cast

from moveorder.studies.playing.agent import Agent

if TYPE_CHECKING:
    from moveorder.studies.match.results import MatchResults


def play_match(
    game: Any,
    *agents: Agent | str,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> "MatchResults":
    """Seat two or more agents at a game: `play_match("othello", "depth=4", "random")`.

    The results are kept, and a repeat goes on from them, only if `out` names a folder. Other
    keywords are those of `moveorder.run`, or keys of a match such as `openings=500`.
    """
    from moveorder.studies.running import run

    config = {"kind": "match", "title": "Match", "matches": [{"game": game, "agents": agents}]}
    return cast("MatchResults", run(config, out, **options))
