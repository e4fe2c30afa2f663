"""A study of learning, checked and spelt out before anything is played."""

import os
import re
from pathlib import Path
from typing import Any

from moveorder.config.reading import ConfigFile
from moveorder.errors import FileError, InputError, one_of
from moveorder.games.position import game
from moveorder.jobs.store import STORE_NAME
from moveorder.knowledge.weights.evaluation import usual_features
from moveorder.members import spec
from moveorder.search.fitting import refuse_chance
from moveorder.studies.learn.fitting import Discriminant, Regression
from moveorder.studies.learn.genetic import Genetic
from moveorder.studies.learn.keys import LEARNED_FOLDER, LearnSettings, learned_file, rows_file
from moveorder.studies.learn.learner import Learned, Learner, RecordLearner, WeightLearner
from moveorder.studies.learn.patterns import PatternLearner
from moveorder.studies.learn.policies import PolicyLearner
from moveorder.studies.learn.priors import MovePrior
from moveorder.studies.learn.reward import Reward
from moveorder.studies.learn.tasks import Side, searcher
from moveorder.studies.learn.testing import check_tests

METHODS: dict[str, type[Learner]] = {
    "genetic": Genetic,
    "regression": Regression,
    "bayes": Discriminant,
    "reward": Reward,
    "patterns": PatternLearner,
    "prior": MovePrior,
    "policy": PolicyLearner,
}
_OF_EVALUATIONS = WeightLearner, PatternLearner
_RESERVED = (LEARNED_FOLDER, "figures", "latex")


class Plan:
    def __init__(self, config: ConfigFile, out: Path) -> None:
        with config.blamed():
            self.settings = settings = LearnSettings.read(config.keys)
        with config.blamed("game"):
            self.rules = game(settings.game, players=settings.players)
            refuse_chance(self.rules, "learning")
        self.learners: dict[str, Learner] = {}
        self.games: list[tuple[Side, int]] = []  # who plays about how many, but for curve and tests
        for name, keys in settings.learners.items():
            with config.blamed(f"learners.{name}"):
                _check_name(name, list(self.learners))
                self.learners[name] = _learner(name, keys, settings).for_game(self.rules)
                self._expect(self.learners[name].plan())
        with config.blamed("records"):
            self._check_records()
        self.yardstick: Side | None = None  # the curve's opponent, if any learner needs one
        features, curve = usual_features(self.rules.name), settings.curve
        if features and any(isinstance(each, _OF_EVALUATIONS) for each in self.learners.values()):
            with config.blamed("curve.opponent"):
                self.yardstick = Side(searcher(curve.depth, curve.opponent or features.name))
                self.yardstick.player(self.rules)
        for number, name in enumerate(settings.tests):
            with config.blamed(f"tests.{name}"):
                _check_name(name, [*_RESERVED, *list(settings.tests)[:number]])
        untrained = {name: each.untrained(self.rules) for name, each in self.learners.items()}
        _refuse_to_overwrite(untrained, out)
        check_tests(config, settings, untrained, out)

    def _expect(self, games: list[tuple[Side, int]]) -> None:
        """A wrong spec should be refused now, not after other learners have run."""
        for side, _ in games:
            side.player(self.rules)
        self.games += games

    def _check_records(self) -> None:
        readers = (each for each in self.learners.values() if isinstance(each, RecordLearner))
        sources = {repr(each.records): each.records for each in readers if each.uses_records}
        for records in sources.values():
            if not records.streams(self.rules):
                self._expect([(records.side(), records.games or 0)])

    def resolved(self) -> dict[str, Any]:
        """The config with every default written out."""
        keys = self.settings.model_dump(exclude_none=True, exclude={"records"})
        keys["title"] = self.settings.title or f"Learning {self.rules}"
        keys["learners"] = {
            name: learner.model_dump(exclude_none=True) for name, learner in self.learners.items()
        }
        if self.yardstick:
            keys["curve"]["opponent"] = self.yardstick.agent.evaluation
        return keys


def _learner(name: str, keys: dict[str, Any], settings: LearnSettings) -> Learner:
    method = one_of(METHODS, keys.get("method", name), "unknown method")
    shared = {"records": settings.records} if issubclass(METHODS[method], RecordLearner) else {}
    return METHODS[method].read({"method": method, **shared, **keys})


def _check_name(name: str, taken: list[str]) -> None:
    """It names a file, perhaps where case does not count."""
    if not re.fullmatch(spec.NAME, name) or len(name) > 100:
        raise InputError("a name is a letter, then up to 99 letters, digits and hyphens")
    if name.lower() in map(str.lower, taken):
        raise InputError("that name is taken")


def _refuse_to_overwrite(untrained: dict[str, Learned], folder: Path) -> None:
    is_ours = (folder / STORE_NAME).exists() or (folder / "trials.csv").exists()
    for name, blank in untrained.items():
        path = learned_file(folder, name)
        for taken in filter(os.path.exists, [] if is_ours else [path, rows_file(folder, name)]):
            raise FileError(
                f"a run would overwrite {taken}, which it did not write; use another --out"
            )
        if not os.path.exists(path):  # noqa: PTH110  It never raises.
            continue
        try:
            type(blank).read(path)
        except InputError as error:
            raise FileError(f"{error}. It is left as it is: move it away, and run again") from None
