"""Running a config of kind "match": make its knowledge, play its matches, write the report."""

import base64
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from moveorder.config.reading import ConfigFile
from moveorder.formats.files import write_file
from moveorder.jobs.progress import duration
from moveorder.jobs.session import RunOptions, Series, Session, open_session
from moveorder.jobs.workers import count_jobs
from moveorder.studies.match.plan import Match, Plan
from moveorder.studies.match.recipes import Lesson, lessons_for
from moveorder.studies.match.results import LAYOUT, MatchResults
from moveorder.studies.match.statistics import sequential_test
from moveorder.studies.match.tasks import Games, identity
from moveorder.studies.playing.agent import knowledge_of
from moveorder.studies.playing.openings import seatings
from moveorder.studies.playing.player import Player

FIRST_WAVE = 50  # openings of a sequential test; each later wave adds a quarter
PILOT_SECONDS = 0.2
PILOT_GAMES = 20

load = MatchResults.load


def run(config: ConfigFile, options: RunOptions) -> MatchResults:
    plan = Plan(config, options.out)
    with open_session(config, options) as session:
        for path, knowledge in plan.held.items():
            knowledge.save(path)
        made = _make_knowledge(session, plan)
        series = [_declare(session, match) for match in plan.matches]
        session.save_config(plan.keys, reads_files=plan.reads_files)
        described = [_described(*pair) for pair in zip(plan.matches, series, strict=True)]
        session.store.put(LAYOUT, {"matches": described, "knowledge": made})
        _play(session, list(zip(plan.matches, series, strict=True)))
        session.say_computed()
        results = MatchResults.from_store(session.store, session.folder)
        if options.writes_report:
            results.write()
        session.conclude()
    return results


def _make_knowledge(session: Session, plan: Plan) -> list[dict[str, Any]]:
    """In rounds, as a teacher may use knowledge that another recipe makes."""
    files = {recipe.name: path for path, recipe in plan.recipes.items()}
    waiting, made = dict(plan.recipes), {}
    while waiting:
        lessons = lessons_for(
            recipe
            for recipe in waiting.values()
            if not (recipe.teacher and waiting.keys() & knowledge_of(recipe.teacher).values())
        )
        series = [
            session.series(
                f"the knowledge {lesson.recipes[0].name}",
                {"lesson": [recipe.identity() for recipe in lesson.recipes]},
                lesson,
            )
            for lesson in lessons
        ]
        session.run("Learning", [(each, [(0, None)]) for each in series])
        for lesson, each in zip(lessons, series, strict=True):
            results = dict(session.store.records(each.id))
            if not results:
                session.conclude()  # raises, with the cause
            for recipe, result in zip(lesson.recipes, results[0], strict=True):
                del waiting[files[recipe.name]]
                write_file(Path(files[recipe.name]), base64.b64decode(result["file"]))
                named = {"name": recipe.name, "kind": recipe.kind, "teacher": recipe.teacher_name}
                made[recipe.name] = named | result["counts"]
    return [made[name] for name in files]


def _declare(session: Session, match: Match) -> Series:
    with session.config.blamed(match.title):
        for agent in match.agents:
            if agent.memory:  # only now is it known whose values a new memory holds
                Player(agent, match.rules)
    identities = [identity(agent) for agent in match.agents]
    game = str(match.rules)
    settings = {"game": game, "agents": identities, "openings": match.source, "seed": match.seed}
    return session.series(match.title, settings, Games(game, match.agents, match.seed, identities))


def _described(match: Match, series: Series) -> dict[str, Any]:
    return {
        "series": series.id,
        "label": match.label,
        "group": match.group,
        "game": str(match.rules),
        "players": match.rules.players,
        "agents": match.names,
        "openings": len(match.openings),
        "timed": any(agent.time_limit for agent in match.agents),
        "sprt": match.sprt and match.sprt.model_dump(),
    }


def _play(session: Session, matches: Sequence[tuple[Match, Series]]) -> None:
    wave = FIRST_WAVE
    while matches:
        work = []
        for match, series in matches:
            openings = match.openings[:wave] if match.sprt else match.openings
            work.append((series, [(job[0], job) for job in enumerate(openings)]))
        session.run("Playing", work)
        matches = [pair for pair in matches if _goes_on(session, *pair, wave)]
        wave += max(wave // 4, FIRST_WAVE)


def _goes_on(session: Session, match: Match, series: Series, played: int) -> bool:
    if not match.sprt or played >= len(match.openings):
        return False
    scores = [
        fmean(game["agents"][0][0] for game in record["games"])
        for item, record in sorted(session.store.records(series.id))
        if item < played
    ]
    return not sequential_test(scores, **match.sprt.model_dump()).accepted


def estimate(config: ConfigFile, options: RunOptions) -> str:
    plan = Plan(config, options.out)
    games = sum(
        len(match.openings) * len(seatings(len(match.agents), match.rules.players))
        for match in plan.matches
    )
    seconds = sum(_match_seconds(plan, match) for match in plan.matches)
    lessons = lessons_for(map(plan.pilot_of, plan.recipes.values()))
    learning = [_lesson_seconds(lesson) for lesson in lessons]
    jobs = count_jobs(options.jobs)
    elapsed = seconds / jobs + max([sum(learning) / jobs, *learning])
    return (
        f"{len(plan.matches):,} matches of at most {games:,} games in all, after "
        f"{sum(lesson.games for lesson in lessons):,} games of teaching.\n"
        f"From nothing: about {duration(seconds + sum(learning))} of CPU, "
        f"or {duration(elapsed)} with --jobs {jobs}."
    )


def _match_seconds(plan: Plan, match: Match) -> float:
    play = Games(str(match.rules), tuple(map(plan.as_of_now, match.agents)), match.seed).start()
    started, played = time.process_time(), 0
    while played < len(match.openings) and time.process_time() - started < PILOT_SECONDS:
        play((played, match.openings[played]))
        played += 1
    return (time.process_time() - started) / played * len(match.openings)


def _lesson_seconds(lesson: Lesson) -> float:
    shortened = (replace(r, games=min(r.games, PILOT_GAMES), records=()) for r in lesson.recipes)
    pilot, started = Lesson(tuple(shortened)), time.process_time()
    pilot.give()
    return (time.process_time() - started) * (lesson.games / pilot.games if pilot.games else 1)
