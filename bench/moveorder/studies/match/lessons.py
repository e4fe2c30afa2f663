"""Knowledge that a run is to make for its agents: its recipes, and the jobs that follow them."""

import base64
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from moveorder.errors import InputError, SpecError
from moveorder.formats import read_games
from moveorder.formats.files import read_bytes, write_file
from moveorder.jobs.session import Session
from moveorder.jobs.tasks import Task
from moveorder.knowledge import storage
from moveorder.knowledge.endgame import EndgameTable
from moveorder.knowledge.kinds import KINDS
from moveorder.members.digests import digest
from moveorder.studies.match.keys import RecipeKeys
from moveorder.studies.match.tasks import PLAY_REVISION, identity
from moveorder.studies.playing.agent import Agent, knowledge_of
from moveorder.studies.playing.teaching import self_play, teachers, watch

_SIZES = {"pieces", "plies", "min_games"}
_solved = lru_cache(maxsize=1)(EndgameTable)


class Recipe(NamedTuple):
    name: str
    file: str  # that it will write
    game: str
    keys: RecipeKeys  # with its seed and the paths of its records spelt out
    teacher: Agent | None

    def check(self) -> None:
        """Raise now whatever would go wrong later."""
        knowledge = self.empty()
        if self.keys.audit and knowledge.game.name not in EndgameTable.games:
            raise InputError(f"audit: only {EndgameTable.games[0]} has an endgame table")
        if self.teacher:
            if self.teacher.time_limit:
                raise SpecError("a teacher with a time_limit could not be repeated: use node_limit")
            teachers(knowledge, self.teacher, self.keys.consult)
        self._record_digests()

    def identity(self) -> dict[str, Any]:
        """All that the result depends on."""
        keys = self.keys
        return {
            "knowledge": keys.kind,
            "game": self.game,
            **keys.model_dump(include={*_SIZES, "audit"}, exclude_none=True),
            "records": self._record_digests(),
            "teacher": self.teacher and identity(self.teacher),
            "teaching": [keys.games, keys.consult, keys.opening_plies, keys.seed],
        }

    def lesson(self) -> object:
        """Recipes with equal lessons watch the same games, which need be played only once."""
        if self.teacher and not self.keys.consult and self.keys.kind != "memory":
            return self.game, self.teacher, self.keys.opening_plies, self.keys.seed
        return self.name

    def empty(self) -> Any:
        sizes = self.keys.model_dump(include=_SIZES, exclude_none=True)
        return KINDS[self.keys.kind].new(self.game, sizes)

    def _record_digests(self) -> list[str]:
        return [digest(read_bytes(Path(path), storage.MAX_BYTES)) for path in self.keys.records]


@dataclass(frozen=True)
class Lesson(Task):
    """From the teacher's number of games to, for each recipe, the file and what to report of it."""

    game: str
    recipes: tuple[Recipe, ...]

    @property
    def games(self) -> int:
        return max(recipe.keys.games for recipe in self.recipes)

    def subjects(self) -> Iterable[Agent]:
        return filter(None, [self.recipes[0].teacher])

    def compute(self, games: int) -> list[dict[str, Any]]:
        pupils = []
        for recipe in self.recipes:
            keys, knowledge = recipe.keys, recipe.empty()
            read = sum(knowledge.learn(read_games(self.game, path)) for path in keys.records)
            pupils.append((keys, knowledge, read + keys.games))
        if teacher := self.recipes[0].teacher:
            keys, knowledge, _ = pupils[0]
            played = self_play(
                knowledge, teacher, games, keys.opening_plies, keys.consult, keys.seed
            )
            for number, game in enumerate(played):
                for keys, knowledge, _ in pupils:
                    if number < keys.games:
                        watch(knowledge, game)
        return [_result(*pupil) for pupil in pupils]


def lessons_for(recipes: Iterable[Recipe]) -> list[Lesson]:
    """The longest first, so that it is not left until last."""
    classes: dict[object, list[Recipe]] = {}
    for recipe in recipes:
        classes.setdefault(recipe.lesson(), []).append(recipe)
    lessons = (Lesson(found[0].game, tuple(found)) for found in classes.values())
    return sorted(lessons, key=lambda lesson: -lesson.games)


def _result(keys: RecipeKeys, knowledge: Any, games: int) -> dict[str, Any]:
    facts = knowledge.facts()
    counts = {"games": games, "positions": facts["positions"], "moves": facts.get("moves")}
    if keys.audit:
        counts |= _solved(str(knowledge.game)).audit(knowledge)._asdict()
    return {"counts": counts, "file": base64.b64encode(bytes(knowledge)).decode()}


def make_knowledge(session: Session, recipes: Collection[Recipe]) -> list[dict[str, Any]]:
    """In rounds, as a teacher may use knowledge that another recipe makes."""
    made: dict[str, dict[str, Any]] = {}
    while waiting := {recipe.file: recipe for recipe in recipes if recipe.file not in made}:
        declared = []
        for lesson in lessons_for(
            recipe
            for recipe in waiting.values()
            if not (recipe.teacher and waiting.keys() & knowledge_of(recipe.teacher).values())
        ):
            title = f"the knowledge {lesson.recipes[0].name}"
            settings = {"lesson": [recipe.identity() for recipe in lesson.recipes]}
            declared.append((session.series(title, settings, lesson, play=PLAY_REVISION), lesson))
        session.run("Learning", [(series, [(0, lesson.games)]) for series, lesson in declared])
        for series, lesson in declared:
            results = session.results(series)[0]
            for (name, file, _, keys, _), result in zip(lesson.recipes, results, strict=True):
                write_file(Path(file), base64.b64decode(result["file"]))
                named = {"name": name, "kind": keys.kind, "teacher": keys.teacher or ""}
                made[file] = named | result["counts"]
    return [made[recipe.file] for recipe in recipes]
