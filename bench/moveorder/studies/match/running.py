"""Running a study of matches: make its knowledge, then play. Or only trying a few games."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from moveorder.jobs.progress import duration
from moveorder.jobs.session import RunOptions, Series, Session
from moveorder.jobs.workers import count_jobs
from moveorder.studies.match.lessons import Lesson, lessons_for, make_knowledge
from moveorder.studies.match.plan import Match, Plan
from moveorder.studies.match.results import LAYOUT, MatchResults
from moveorder.studies.match.statistics import sequential_test
from moveorder.studies.match.tasks import PLAY_REVISION, Games, identity
from moveorder.studies.playing.openings import seatings
from moveorder.studies.playing.player import Player
from moveorder.studies.study import PILOT_GAMES, Study, seconds_each

FIRST_WAVE = 50  # openings of a sequential test; each later wave adds a quarter


def compute(plan: Plan, session: Session) -> None:
    for path, knowledge in plan.held.items():
        knowledge.save(path)
    made = make_knowledge(session, plan.recipes.values())
    declared = [(match, _declare(session, match)) for match in plan.matches]
    session.save_config(plan.keys)
    described = [_described(*pair) for pair in declared]
    session.store.put(LAYOUT, {"matches": described, "knowledge": made})
    _play(session, declared)
    if not any(session.store.items(series.id) for _, series in declared):
        session.conclude()  # raises, with the cause


def pilot(plan: Plan, options: RunOptions) -> str:
    games, seconds = 0, 0.0
    for _, keys, rules, _, agents, openings, _ in plan.matches:
        ready = tuple(map(plan.as_of_now, agents))
        task = Games(str(rules), ready, keys.seed, keys.resign, keys.draw)
        games += len(openings) * len(seatings(len(agents), rules.players))
        seconds += len(openings) * seconds_each(task, enumerate(openings))
    lessons = lessons_for(plan.recipes.values())
    learning = [_lesson_seconds(plan, lesson) for lesson in lessons]
    jobs = count_jobs(options.jobs)
    elapsed = seconds / jobs + max([sum(learning) / jobs, *learning])
    return (
        f"{len(plan.matches):,} matches of at most {games:,} games in all, after "
        f"{sum(lesson.games for lesson in lessons):,} games of teaching.\n"
        f"From nothing: about {duration(seconds + sum(learning))} of CPU, "
        f"or {duration(elapsed)} with --jobs {jobs}."
    )


def _lesson_seconds(plan: Plan, lesson: Lesson) -> float:
    """Of its self-play, or of solving."""
    first = lesson.recipes[0]
    teacher = first.teacher and plan.as_of_now(first.teacher)
    keys = first.keys.model_copy(update={"records": [], "audit": False})
    short = Lesson(lesson.game, (first._replace(keys=keys, teacher=teacher),))
    return seconds_each(short, [PILOT_GAMES]) * (lesson.games / PILOT_GAMES or 1)


MATCH = Study(Plan, compute, pilot, MatchResults.load)


def _declare(session: Session, match: Match) -> Series:
    with session.config.blamed(match.title):
        for agent in match.agents:
            if agent.memory:  # only now is it known whose values a new memory holds
                Player(agent, match.rules)
    identities = [identity(agent) for agent in match.agents]
    game, keys = str(match.rules), match.keys
    settings = {"game": game, "agents": identities, "openings": match.source}
    settings |= keys.model_dump(include={"seed", "resign", "draw"}, exclude_none=True)
    task = Games(game, match.agents, keys.seed, keys.resign, keys.draw, identities)
    return session.series(match.title, settings, task, play=PLAY_REVISION)


def _described(match: Match, series: Series) -> dict[str, Any]:
    return {
        "series": series.id,
        "label": match.label,
        "group": match.keys.group or "",
        "game": str(match.rules),
        "players": match.rules.players,
        "agents": match.names,
        "openings": len(match.openings),
        "timed": any(agent.time_limit or agent.clock for agent in match.agents),
        "clocks": [agent.clock for agent in match.agents],
        "time_limits": [agent.time_limit for agent in match.agents],
        "engines": [agent.engine or "" for agent in match.agents],
        "sprt": match.keys.sprt and match.keys.sprt.model_dump(),
    }


def _play(session: Session, matches: Sequence[tuple[Match, Series]]) -> None:
    wave = FIRST_WAVE
    while matches:
        work = []
        for match, series in matches:
            openings = match.openings[:wave] if match.keys.sprt else match.openings
            work.append((series, [(job[0], job) for job in enumerate(openings)]))
        session.run("Playing", work)
        matches = [pair for pair in matches if _goes_on(session, *pair, wave)]
        wave += max(wave // 4, FIRST_WAVE)


def _goes_on(session: Session, match: Match, series: Series, played: int) -> bool:
    if not match.keys.sprt or played >= len(match.openings):
        return False
    scores = [
        fmean(game["agents"][0][0] for game in record["games"])
        for item, record in sorted(session.store.records(series.id))
        if item < played
    ]
    return not sequential_test(scores, **match.keys.sprt.model_dump()).accepted
