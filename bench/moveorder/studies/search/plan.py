"""A study of search, checked and spelt out before anything is searched."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from moveorder.config.reading import ConfigFile
from moveorder.config.sections import refuse_idle_keys
from moveorder.errors import InputError, one_of, quote, suggest
from moveorder.jobs.session import Session
from moveorder.studies.search.cases import Case, read_cases
from moveorder.studies.search.from_files import FileTrials, fill_from_file, read_file_trials
from moveorder.studies.search.keys import CaseKeys, Cost, ExperimentKeys
from moveorder.studies.search.trials import TrialSet, generate
from moveorder.studies.search.variants import Variant


class Plan:
    def __init__(self, config: ConfigFile, out: Path) -> None:
        self.config = config
        own = {key: value for key, value in config.keys.items() if key not in CaseKeys.model_fields}
        with config.blamed():
            for key in own:
                one_of([*ExperimentKeys.model_fields, *CaseKeys.model_fields], key, "unknown key")
            self.keys = ExperimentKeys.read(own)
            self.cases = read_cases(config, self.keys)
            _check_claims(self.keys, self.cases)
        refuse_idle_keys(config, [case.keys for case in self.cases])
        for case in self.cases:
            for variant in case.variants:
                with config.blamed(f"{case.place}, variant {quote(variant.label)}"):
                    variant.task.start()
            if case.reference:
                with config.blamed(f"{case.place}.reference"):
                    case.reference.task.start()
        self.files = read_file_trials(config, self.cases)
        with config.blamed("metric"):
            _check_metric(self.keys.metric, self.cases, self.files)

    def resolved(self) -> dict[str, Any]:
        """The config without defaults, conditions or swept cases."""
        keys = self.keys.model_dump(exclude_none=True, exclude={"cases", "conditions", "seed"})
        tables = [{"label": case.label, **case.resolved} for case in self.cases]
        usual = tables[0]["variants"]
        for table in (table for table in tables if table["variants"] == usual):
            del table["variants"]
        return {**keys, "variants": usual, "cases": tables}

    def variants_for(self, found: TrialSet) -> list[Variant]:
        """When selecting, `tune` has only the baseline and the families that offer a choice."""
        baseline, *others = found.case.variants
        if self.keys.select and found.split == "tune":
            sizes = Counter(variant.family for variant in found.case.variants)
            rivals = [baseline, *(variant for variant in others if sizes[variant.family] > 1)]
            is_timed = self.keys.metric == "seconds"
            return [variant if is_timed else replace(variant, repeats=1) for variant in rivals]
        return [baseline, *others]


def gather(session: Session, cases: Sequence[Case], files: FileTrials) -> list[TrialSet]:
    """`test` is made first and stays whole; `tune` then leaves out every position of it."""
    halves = {"all": ["all"], "test": ["test"]}
    sets = [
        TrialSet(c, half)
        for c in cases
        for half in halves.get(c.keys.split or "", ["tune", "test"])
    ]
    reserved: dict[str, set[Hashable]] = {}
    for is_tune in False, True:
        wanted = [found for found in sets if (found.split == "tune") == is_tune]
        generate(session, [found for found in wanted if found.case.generator], reserved)
        for found in wanted:
            if not found.case.generator:
                with session.config.blamed(found.case.place):
                    fill_from_file(found, files, reserved.get(found.case.game.name, set()))
                if found.wanted and not found.is_full:
                    session.say(
                        f"warning: {found.case.label} has only {len(found.trials):,} trials."
                    )
        for found in (found for found in wanted if found.split == "test"):
            reserved.setdefault(found.case.game.name, set()).update(*found.identities)
    return [found for found in sets if (found.case.keys.split, found.split) != ("tune", "test")]


def _check_metric(metric: str, cases: list[Case], files: FileTrials) -> None:
    if metric in get_args(Cost):
        return
    if not all(case.keys.paired for case in cases):
        raise InputError(f"{metric} compares variants on the same trials: leave out paired = false")
    if metric in ("regret", "agreement"):
        if not any(case.reference for case in cases):
            raise InputError(f"{metric} needs a reference, such as reference = {{ depth = 8 }}")
    elif metric == "depth":
        subjects = [variant.task.subject for case in cases for variant in case.variants]
        if not any(subject.node_limit or subject.time_limit for subject in subjects):
            raise InputError("depth needs a budget: add a node_limit or a time_limit")
    elif not any(trial and trial.answers for read in files.values() for trial in read.trials):
        raise InputError(f"{metric} needs positions from a file that gives best moves or scores")


def _check_claims(keys: ExperimentKeys, cases: list[Case]) -> None:
    names = {v.family if keys.select else v.label for case in cases for v in case.variants}
    for name in {name for claim in keys.claims or [] for name in claim} - names:
        raise InputError(f"claims: no variant is called {quote(name)}. {suggest(name, names)}")
    if keys.select and not any(case.keys.split in ("tune", "both") for case in cases):
        raise InputError("select needs a case with split = 'tune' or 'both'")
