"""The kinds of study, and the public ways to run and load them, with a config or without."""

import os
import weakref
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from moveorder.config.reading import Config, ConfigFile, Location, prepare
from moveorder.errors import ConfigError, quote
from moveorder.formats.files import expanded
from moveorder.games.position import game as find_game
from moveorder.jobs.folder import stored_config
from moveorder.jobs.session import RunOptions
from moveorder.members import spec
from moveorder.report.results import Results
from moveorder.search.subject import settings_of
from moveorder.studies.learn.results import LearnResults
from moveorder.studies.learn.running import LEARN
from moveorder.studies.match.results import MatchResults
from moveorder.studies.match.running import MATCH
from moveorder.studies.playing.agent import Agent
from moveorder.studies.search.running import SEARCH
from moveorder.studies.study import Study, study_of

KINDS: dict[str, Study[Any, Any]] = {"search": SEARCH, "match": MATCH, "learn": LEARN}


def run(
    config: Config,
    out: Location | None = None,
    *,
    jobs: int | None = None,
    scheduler: Any = None,
    client: Any = None,
    recompute: bool = False,
    progress: bool = True,
    figures: bool = True,
    plugins: Iterable[Location] = (),
    **keys: Any,
) -> Results:
    """Run a config file, a shipped experiment or a dictionary, computing only what `out` lacks.

    `out` is results/NAME by default; a dictionary's results are kept only if it is given.
    `scheduler` is a Dask scheduler's address, and `client` a Dask client.
    With `figures=False` the report is written without them, which is much quicker.
    Other keywords replace the config's keys: `run("quick", orderings=["killer", Mine])`.
    """
    source = prepare(config, plugins, keys)
    is_temporary = out is None and not isinstance(config, str | os.PathLike)
    with ExitStack() as removal:
        if is_temporary:
            out = removal.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        folder = expanded(Path(out or default_folder(source)))
        options = RunOptions(
            folder, jobs, client or scheduler, recompute, progress, not is_temporary, figures
        )
        results: Results = study_of(source, KINDS).run(source, options)
        weakref.finalize(results, removal.pop_all().close)
    return results


def load(folder: Location) -> Results:
    """The results in a folder, from its store or else from its CSV files. It never searches."""
    path = expanded(Path(folder))
    source = ConfigFile(path.name, str(path), path, stored_config(path))
    results: Results = study_of(source, KINDS).load(path)
    return results


def default_folder(source: ConfigFile) -> Path:
    return Path("results", source.name)


def play_match(
    game: Any,
    *agents: Agent | str,
    out: Location | None = None,
    **options: Any,
) -> MatchResults:
    """Seat two or more agents at a game: `play_match("othello", "depth=4", "random")`.

    The results are kept, and a repeat goes on from them, only if `out` names a folder. Other
    keywords are those of `moveorder.run`, or keys of a match such as `openings=500`.
    """
    config = {"kind": "match", "title": "Match", "matches": [{"game": game, "agents": agents}]}
    return cast(MatchResults, run(config, out, **options))


def train(
    game: Any,
    learner: str,
    out: Location | None = None,
    *,
    records: Location | Iterable[Location] = (),
    games: int | None = None,
    agent: Agent | str | None = None,
    **options: Any,
) -> LearnResults:
    """Run one learner, such as `regression(phases=4)`. By default `out` is results/GAME-METHOD.

    Regression, `bayes`, `patterns` and `prior` learn from the files `records`, or `games` games
    that `agent` plays against itself. `policy` learns from `games` trials of its own searches,
    unless it is given records or an agent. Other keywords are those of `run`.
    """
    rules = find_game(game)
    call, *others = spec.parse(learner)
    if others:
        raise ConfigError(f"give one learner, not {quote(learner)}; a config can have several")
    paths = [records] if isinstance(records, str | os.PathLike) else records
    source = {
        "files": [os.fspath(path) for path in paths] or None,
        "games": games,
        "agent": agent and settings_of(Agent.of(agent)),
    }
    given = {key: value for key, value in source.items() if value is not None}
    keys: dict[str, Any] = dict(call.arguments)
    if call.name == "reward" and games is not None:
        keys["games"] = given.pop("games")
    if call.name == "policy" and given.keys() == {"games"}:
        keys["trials"] = given.pop("games")
    if given and call.name in ("genetic", "reward"):
        raise ConfigError(
            f"{call.name} plays its own games, as its parameters say: "
            f"leave out {' and '.join(given).replace('files', 'records')}"
        )
    config = {"kind": "learn", "game": str(rules), "records": given, "learners": {call.name: keys}}
    return cast(
        LearnResults, run(config, out or Path("results", f"{rules.name}-{call.name}"), **options)
    )
