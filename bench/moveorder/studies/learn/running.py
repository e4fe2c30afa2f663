"""Running a config of the kind `learn`: each learner in turn, then the tests of what they made."""

import math
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from moveorder.config.reading import ConfigFile
from moveorder.errors import ConfigError, FileError, InputError, quote
from moveorder.formats.files import write_file
from moveorder.games.position import game as find_game
from moveorder.jobs.folder import stored_config
from moveorder.jobs.progress import duration
from moveorder.jobs.session import RunOptions, Session, open_session
from moveorder.jobs.store import STORE_NAME
from moveorder.knowledge.weights.evaluation import Weights
from moveorder.knowledge.weights.prior import Prior
from moveorder.members import spec
from moveorder.report import tables
from moveorder.search.subject import settings_of
from moveorder.studies import running
from moveorder.studies.learn.arena import Arena, Side
from moveorder.studies.learn.learner import Step, WeightLearner, Workshop
from moveorder.studies.learn.plan import Plan, learned_file
from moveorder.studies.learn.rehearsal import check_tests
from moveorder.studies.learn.results import COLUMNS, LearnResults
from moveorder.studies.match.statistics import estimate as estimate_score
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import random_opening

PILOT_GAMES = 10


def train(
    game: Any,
    learner: str,
    out: running.Location | None = None,
    *,
    records: running.Location | Iterable[running.Location] = (),
    games: int | None = None,
    agent: Agent | str | None = None,
    **options: Any,
) -> LearnResults:
    """Run one learner, such as `regression(phases=4)`. By default `out` is results/GAME-METHOD.

    Regression, `bayes` and `prior` learn from the files `records`, or else from `games` games
    that `agent` plays against itself. Other keywords are those of `run`.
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
    if given and call.name in ("genetic", "reward"):
        raise ConfigError(
            f"{call.name} plays its own games, as its parameters say: "
            f"leave out {' and '.join(given).replace('files', 'records')}"
        )
    config = {"kind": "learn", "game": str(rules), "records": given, "learners": {call.name: keys}}
    results = running.run(config, out or Path("results", f"{rules.name}-{call.name}"), **options)
    assert isinstance(results, LearnResults)
    return results


def run(config: ConfigFile, options: RunOptions) -> LearnResults:
    plan = Plan.of(config)
    _refuse_to_overwrite(plan, options.out)
    check_tests(config, plan, options.out)
    with open_session(config, options) as session:
        session.save_config(plan.resolved(), reads_files=plan.reads_files())
        arena = Arena(session, plan.rules, plan.settings.seed, plan.settings.opening_plies)
        workshop = Workshop(arena, config.folder)
        points: list[dict[str, Any]] = []
        session.store.put("curve", points)
        for name in plan.learners:
            with config.blamed(f"learners.{name}"):
                points += _learn(name, plan, workshop, session)
            session.store.put("curve", points)
        for name, keys in plan.settings.tests.items():
            _test(name, keys, plan, session)
        results = load(options.out)
        if options.writes_report:
            results.write()
        session.conclude()
    return results


def load(folder: Path) -> LearnResults:
    return LearnResults(folder, stored_config(folder))


def estimate(config: ConfigFile, options: RunOptions) -> str:
    plan = Plan.of(config)
    check_tests(config, plan, options.out)
    seconds = 0.0
    for side, games in plan.games:
        players = [side.player(plan.rules) for _ in range(plan.rules.players)]
        started = time.process_time()
        for number in range(PILOT_GAMES if games else 0):
            play_game(players, random_opening(plan.rules, plan.settings.opening_plies, number))
        seconds += (time.process_time() - started) / PILOT_GAMES * games
    return (
        f"From the start, about {sum(games for _, games in plan.games):,} games in "
        f"{duration(seconds)} of CPU. Fitting, learning curves and tests come on top."
    )


def _learn(name: str, plan: Plan, workshop: Workshop, session: Session) -> Iterator[dict[str, Any]]:
    """The points of a learner's curve. Its file keeps up with them, but not with a replay."""
    path, computed = learned_file(session.folder, name), session.computed
    for step in plan.learners[name].steps(workshop):
        score, low, high = _strength(step, plan, workshop.arena)
        if session.computed > computed:
            write_file(path, step.learned.text())
        shares = {"score": score, "held-out accuracy": step.accuracy}
        said = [f"{step.games:,} games", step.remark] + [
            f"{key} {tables.percent(share)}"
            for key, share in shares.items()
            if not math.isnan(share)
        ]
        session.say(f"{name}: {', '.join(filter(None, said))}")
        measures = score, low, high, step.accuracy, step.baseline, step.log_loss
        row = name, step.games, *(round(value, 4) for value in measures), step.remark
        yield dict(zip(COLUMNS, row, strict=True))
    write_file(path, step.learned.text())


def _strength(step: Step, plan: Plan, arena: Arena) -> tuple[float, float, float]:
    if not isinstance(step.learned, Weights):
        return math.nan, math.nan, math.nan
    curve = plan.settings.curve
    sides = [Side.of(curve.depth, step.learned)]
    [played] = arena.play("curve", sides, plan.yardstick, curve.openings)
    return estimate_score([fmean(game.score for game in pair) for pair in played]).score


def _test(name: str, keys: dict[str, Any], plan: Plan, session: Session) -> None:
    """A run of its own, in a subfolder. It recomputes whatever new weights have made stale."""
    options = session.options
    session.say(f"Test: {name}")
    try:
        running.run(
            {"seed": plan.settings.seed, **keys, "folder": str(session.folder.resolve())},
            session.folder / name,
            jobs=options.jobs,
            scheduler=options.scheduler,
            recompute=True,
            progress=options.progress,
            plugins=[session.config.folder / path for path in plan.settings.plugins],
        )
    except ConfigError as error:
        raise session.config.error(f"tests.{name}", str(error)) from None


def _refuse_to_overwrite(plan: Plan, folder: Path) -> None:
    is_ours = (folder / STORE_NAME).exists() or (folder / "trials.csv").exists()
    for name, learner in plan.learners.items():
        if not os.path.exists(path := learned_file(folder, name)):  # noqa: PTH110  It never raises.
            continue
        if not is_ours:
            raise FileError(
                f"a run would overwrite {path}, which it did not write; use another --out"
            )
        try:
            (Weights if isinstance(learner, WeightLearner) else Prior).read(path)
        except InputError as error:
            raise FileError(f"{error}. It is left as it is: move it away, and run again") from None
