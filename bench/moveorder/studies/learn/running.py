"""Running a config of the kind `learn`: each learner in turn, then the tests of what they made."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from moveorder.formats.files import write_file
from moveorder.jobs.progress import duration
from moveorder.jobs.session import RunOptions, Session
from moveorder.knowledge.weights.evaluation import Weights
from moveorder.knowledge.weights.patterns import Patterns
from moveorder.report import tables
from moveorder.studies.learn.keys import learned_file, rows_file
from moveorder.studies.learn.learner import Step
from moveorder.studies.learn.plan import Plan
from moveorder.studies.learn.results import COLUMNS, LearnResults
from moveorder.studies.learn.tasks import Arena, PlayOpenings, Side
from moveorder.studies.learn.testing import run_tests
from moveorder.studies.match.statistics import estimate as estimate_score
from moveorder.studies.playing.openings import random_opening
from moveorder.studies.study import PILOT_GAMES, Study, seconds_each


def compute(plan: Plan, session: Session) -> None:
    session.save_config(plan.resolved())
    arena = Arena(session, plan.rules, plan.settings.seed, plan.settings.opening_plies)
    points: list[dict[str, Any]] = []
    session.store.put("curve", points)
    for name in plan.learners:
        with session.config.blamed(f"learners.{name}"):
            points += _learn(name, plan, arena)
        session.store.put("curve", points)
    run_tests(plan.settings, session)


def pilot(plan: Plan, options: RunOptions) -> str:
    plies, task = plan.settings.opening_plies, PlayOpenings(str(plan.rules), (), None, 0, False)
    openings = [random_opening(plan.rules, plies, number) for number in range(PILOT_GAMES)]
    seconds = sum(
        games / PILOT_GAMES * seconds_each(task, [(side, openings)])
        for side, games in plan.games
        if games
    )
    return (
        f"From the start, about {sum(games for _, games in plan.games):,} games in "
        f"{duration(seconds)} of CPU. Fitting, a policy's own searches, learning curves and tests "
        "come on top."
    )


LEARN = Study(Plan, compute, pilot, LearnResults.load)


def _learn(name: str, plan: Plan, arena: Arena) -> Iterator[dict[str, Any]]:
    """The points of a learner's curve. Its file keeps up with them, but not with a replay."""
    session = arena.session
    path, computed = learned_file(session.folder, name), session.computed
    for step in plan.learners[name].steps(arena):
        score, low, high = _strength(step, plan, arena)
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
    if step.rows is not None:
        write_file(rows_file(session.folder, name), step.rows.to_csv(index=False))


def _strength(step: Step, plan: Plan, arena: Arena) -> tuple[float, float, float]:
    if not isinstance(step.learned, Weights | Patterns) or plan.yardstick is None:
        return math.nan, math.nan, math.nan
    curve = plan.settings.curve
    sides = [Side.of(curve.depth, step.learned)]
    [played] = arena.play("curve", sides, plan.yardstick, curve.openings)
    return estimate_score([fmean(game.score for game in pair) for pair in played]).score
