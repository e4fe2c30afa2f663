"""The tests of what was learned. Each is a study of its own, in a subfolder."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from moveorder.config.reading import ConfigFile, prepare
from moveorder.errors import ConfigError
from moveorder.formats.files import write_file
from moveorder.jobs.session import Session
from moveorder.members import registry
from moveorder.studies.learn.keys import LearnSettings, learned_file
from moveorder.studies.learn.learner import Learned
from moveorder.studies.match.running import MATCH
from moveorder.studies.search.running import SEARCH
from moveorder.studies.study import Study, study_of

TEST_KINDS: dict[str, Study[Any, Any]] = {"search": SEARCH, "match": MATCH}


def check_tests(
    config: ConfigFile, settings: LearnSettings, untrained: dict[str, Learned], out: Path
) -> None:
    """Plan the tests before the learning, with what is `untrained` in the files still to come."""
    out, names = out.resolve(), list(settings.tests)
    with TemporaryDirectory() as temporary:
        stand_ins = {}
        for name, blank in untrained.items():
            stand_ins[learned_file(out, name)] = path = learned_file(Path(temporary), name)
            write_file(path, blank.text())
        for at, name in enumerate(names):
            try:
                test = _config_of(name, config, settings, out)
                study = study_of(test, TEST_KINDS)
                # One that reads what an earlier test writes must wait for its turn.
                if not any(f"{earlier}/" in str(settings.tests[name]) for earlier in names[:at]):
                    with registry.relative_to(out, stand_ins):
                        study.plan(test, out / name)
            except ConfigError as error:
                raise ConfigError(str(error).replace(temporary, str(out))) from None


def run_tests(settings: LearnSettings, session: Session) -> None:
    """Each recomputes whatever new weights have made stale."""
    for name in settings.tests:
        session.say(f"Test: {name}")
        test = _config_of(name, session.config, settings, session.folder.resolve())
        options = replace(session.options, out=session.folder / name, recompute=True)
        study_of(test, TEST_KINDS).run(test, options)


def _config_of(name: str, config: ConfigFile, settings: LearnSettings, out: Path) -> ConfigFile:
    place = ": ".join(filter(None, [config.place, f"tests.{name}"]))
    test = ConfigFile(
        name, place, out, {"seed": settings.seed, **settings.tests[name], "folder": "."}
    )
    return prepare(test, [config.folder / path for path in settings.plugins], {})
