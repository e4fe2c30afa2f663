"""`--dry-run`: how long the learners would play, from a few of their games."""

import time

from moveorder.jobs.progress import duration
from moveorder.jobs.session import RunOptions
from moveorder.studies.learn.plan import Plan
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import random_opening

PILOT_GAMES = 10


def pilot(plan: Plan, options: RunOptions) -> str:
    seconds = 0.0
    for side, games in plan.games:
        players = [side.player(plan.rules) for _ in range(plan.rules.players)]
        started = time.process_time()
        for number in range(PILOT_GAMES if games else 0):
            play_game(players, random_opening(plan.rules, plan.settings.opening_plies, number))
        seconds += (time.process_time() - started) / PILOT_GAMES * games
    rest = "Fitting, learning curves and tests"
    if any(learner.method == "policy" for learner in plan.learners.values()):
        rest = f"A policy's own searches, {rest.lower()}"
    return (
        f"From the start, about {sum(games for _, games in plan.games):,} games in "
        f"{duration(seconds)} of CPU. {rest} come on top."
    )
