"""Checking a config's tests before the learning, with stand-ins for the files that it will make."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from moveorder.config.reading import ConfigFile
from moveorder.errors import ConfigError
from moveorder.formats.files import write_file
from moveorder.knowledge.weights.prior import Prior
from moveorder.members import registry
from moveorder.studies import running
from moveorder.studies.learn.learner import WeightLearner
from moveorder.studies.learn.plan import LEARNED_FOLDER, Plan, learned_file
from moveorder.studies.match.plan import Plan as MatchPlan
from moveorder.studies.search.from_files import read_file_trials
from moveorder.studies.search.plan import read_experiment


def check_tests(config: ConfigFile, plan: Plan, out: Path) -> None:
    if not plan.settings.tests:
        return
    beside = {*(os.listdir(out) if os.path.isdir(out) else ())}  # noqa: PTH112, PTH208
    beside -= {LEARNED_FOLDER, *plan.settings.tests}
    beside |= {f"{LEARNED_FOLDER}/{path.name}" for path in out.glob(f"{LEARNED_FOLDER}/*")}
    beside -= {learned_file(Path(), name).as_posix() for name in plan.learners}
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        _write_stand_ins(plan, folder)
        for name, keys in plan.settings.tests.items():
            if not _names_any(keys, {"../", *beside}):
                try:
                    _check({"seed": plan.settings.seed, **keys, "folder": str(folder)}, folder)
                except ConfigError as error:
                    cause = str(error).replace(str(folder), str(out))
                    raise config.error(f"tests.{name}", cause) from None
            beside.add(f"{name}/")


def _write_stand_ins(plan: Plan, folder: Path) -> None:
    for name, learner in plan.learners.items():
        if isinstance(learner, WeightLearner):
            text = learner.feature_set.hand_set().text()
        else:
            text = Prior(str(plan.rules), str(plan.rules.start()), ()).text()
        write_file(learned_file(folder, name), text)


def _names_any(keys: dict[str, Any], paths: set[str]) -> bool:
    """Whether a test may need a file that has no stand-in, and so must wait for its turn."""
    return any(re.search(rf"(?<![\w-]){re.escape(path)}", str(keys)) for path in paths)


def _check(keys: dict[str, Any], folder: Path) -> None:
    test = running.prepare(keys, [], {})
    with registry.relative_to(folder):
        if test.keys.get("kind") == "match":
            MatchPlan(test, folder)
        else:
            read_file_trials(test, read_experiment(test).cases)
