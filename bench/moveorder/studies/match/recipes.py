"""Knowledge that a run makes for its agents, in jobs like any other."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from moveorder.errors import InputError, SpecError
from moveorder.formats import read_games
from moveorder.formats.files import read_bytes
from moveorder.games.position import game as find_game
from moveorder.jobs.tasks import Spec, Task
from moveorder.knowledge import storage
from moveorder.knowledge.base import (
    CHECKERS,
    GameKnowledge,
    Knowledge,
    MoveKnowledge,
    check_settings,
)
from moveorder.knowledge.endgame import EndgameTable
from moveorder.knowledge.kinds import KINDS
from moveorder.studies.match.tasks import identity, members_of
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.teaching import self_play, teachers

_solved = lru_cache(maxsize=1)(EndgameTable)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    kind: str
    game: str
    settings: dict[str, int]
    records: tuple[str, ...]
    teacher: Agent | None
    teacher_name: str
    games: int
    consult: bool
    opening_plies: int
    seed: int
    audit: bool

    def check(self) -> None:
        """Raise now whatever would go wrong later."""
        check_settings(KINDS[self.kind], find_game(self.game), self.settings)
        if self.kind == EndgameTable.kind:
            if self.teacher or self.records or self.audit:
                raise InputError(
                    "an endgame table is solved: it takes no teacher, records or audit"
                )
            return
        if self.audit and find_game(self.game).name not in CHECKERS:
            raise InputError("audit: only checkers has an endgame table")
        if self.records and not issubclass(KINDS[self.kind], GameKnowledge):
            raise InputError("records: a memory holds searches, so it needs a teacher")
        if not self.records and not self.teacher:
            raise InputError("it needs a teacher and games, or records")
        if self.teacher:
            if self.teacher.time_limit:
                raise SpecError("a teacher with a time_limit could not be repeated: use node_limit")
            teachers(self.empty(), self.teacher, self.consult)
        self._record_digests()

    def identity(self) -> dict[str, Any]:
        """All that the result depends on."""
        return {
            "knowledge": self.kind,
            "game": self.game,
            **self.settings,
            "records": self._record_digests(),
            "teacher": self.teacher and identity(self.teacher),
            "teaching": [self.games, self.consult, self.opening_plies, self.seed],
            "audit": self.audit,
        }

    def lesson(self) -> object:
        """Recipes with equal lessons watch the same games, which need be played only once."""
        if self.teacher and not self.consult and issubclass(KINDS[self.kind], GameKnowledge):
            return self.game, self.teacher, self.opening_plies, self.seed
        return self.name

    def empty(self) -> Any:
        return KINDS[self.kind](self.game, **self.settings)

    def _record_digests(self) -> list[str]:
        contents = (read_bytes(Path(path), storage.MAX_BYTES) for path in self.records)
        return [hashlib.sha256(content).hexdigest() for content in contents]


@dataclass(frozen=True)
class Lesson(Task):
    """Its result has, for each recipe, the file and what to report of it."""

    recipes: tuple[Recipe, ...]

    @property
    def games(self) -> int:
        return max(recipe.games for recipe in self.recipes)

    def specs(self) -> Iterator[Spec]:
        first = self.recipes[0]
        return members_of(first.game, [first.teacher] if first.teacher else [])

    def start(self) -> Callable[[Any], Any]:
        return lambda _: [_result(*taught) for taught in self.give()]

    def give(self) -> list[tuple[Recipe, Knowledge, int]]:
        """Each recipe with its knowledge, and the number of games behind it."""
        pupils = []
        for recipe in self.recipes:
            knowledge = recipe.empty()
            read = sum(knowledge.learn(read_games(recipe.game, path)) for path in recipe.records)
            pupils.append((recipe, knowledge, read + recipe.games))
        first, knowledge, _ = pupils[0]
        if first.teacher:
            players = teachers(knowledge, first.teacher, first.consult)
            games = self_play(players, self.games, first.opening_plies, first.seed)
            for number, game in enumerate(games):
                for recipe, knowledge, _ in pupils:
                    if number < recipe.games and isinstance(knowledge, GameKnowledge):
                        knowledge.learn_codes(game.states, game.codes, game.winner)
        return pupils


def lessons_for(recipes: Iterable[Recipe]) -> list[Lesson]:
    """The longest first, so that it is not left until last."""
    classes: dict[object, list[Recipe]] = {}
    for recipe in recipes:
        classes.setdefault(recipe.lesson(), []).append(recipe)
    return sorted((Lesson(tuple(found)) for found in classes.values()), key=lambda it: -it.games)


def _result(recipe: Recipe, knowledge: Knowledge, games: int) -> dict[str, Any]:
    facts = knowledge.facts()
    counts = {"games": games, "positions": facts["positions"], "moves": facts.get("moves")}
    if recipe.audit and isinstance(knowledge, MoveKnowledge):
        counts |= _solved(recipe.game).audit(knowledge)._asdict()
    return {"counts": counts, "file": base64.b64encode(bytes(knowledge)).decode()}
