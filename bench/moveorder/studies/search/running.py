"""Running an experiment: trials, then searches, then the report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moveorder.config.reading import ConfigFile
from moveorder.errors import RunError
from moveorder.jobs.session import RunOptions, Series, Session, open_session
from moveorder.studies.search.from_files import FileTrials, fill_from_file, read_file_trials
from moveorder.studies.search.plan import Case, Experiment, read_experiment
from moveorder.studies.search.trials import TrialSet, declare_candidates, generate
from moveorder.studies.search.variants import Variant, warnings_about

if TYPE_CHECKING:
    from moveorder.studies.search.results import SearchResults

# The variants that search a set of trials.
Part = tuple[TrialSet, Sequence[Variant]]


def run(config: ConfigFile, options: RunOptions) -> "SearchResults":
    experiment = read_experiment(config)
    files = read_file_trials(config, experiment.cases)
    with open_session(config, options) as session:
        _declare_all(session, experiment)
        _compute(session, experiment, files)
        session.say_computed()
        results = load(session.folder)
        if options.writes_report:
            results.write()
        session.conclude()
    if disagreement := results.disagreement():
        raise RunError(disagreement)
    return results


def estimate(config: ConfigFile, options: RunOptions) -> str:
    from moveorder.studies.search.pilot import describe_run

    return describe_run(config, options)


def load(folder: Path) -> "SearchResults":
    from moveorder.studies.search.results import SearchResults

    return SearchResults.load(folder)


def gather(session: Session, cases: Sequence[Case], files: FileTrials) -> list[TrialSet]:
    """`test` is made first and stays whole; `tune` then leaves out every position of it."""
    halves = {"all": ["all"], "test": ["test"]}
    sets = [
        TrialSet(c, half)
        for c in cases
        for half in halves.get(c.keys.split or "", ["tune", "test"])
    ]
    reserved: dict[str, set[str]] = {}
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
            positions = (text for trial in found.trials for text in trial.positions)
            reserved.setdefault(found.case.game.name, set()).update(positions)
    return [found for found in sets if (found.case.keys.split, found.split) != ("tune", "test")]


def planned(experiment: Experiment, found: TrialSet) -> list[Variant]:
    """When selecting, `tune` has only the baseline and the families that offer a choice."""
    baseline, *others = found.case.variants
    if experiment.keys.select and found.split == "tune":
        sizes = Counter(variant.family for variant in found.case.variants)
        rivals = [baseline, *(variant for variant in others if sizes[variant.family] > 1)]
        is_timed = experiment.keys.metric == "seconds"
        return [variant if is_timed else replace(variant, repeats=1) for variant in rivals]
    return [baseline, *others]


def _declare(session: Session, case: Case, variant: Variant) -> list[Series]:
    title = f"{variant.label} in {case.label}"
    return [
        session.series(title, variant.task.settings(n), variant.task)
        for n in range(variant.repeats)
    ]


def _declare_all(session: Session, experiment: Experiment) -> None:
    """Find any stale results before the first search."""
    warnings: list[str] = []
    for case in experiment.cases:
        if case.generator:
            declare_candidates(session, case)
        for variant in case.variants:
            _declare(session, case, variant)
            warnings += warnings_about(variant.task.subject)
    for warning in dict.fromkeys(warnings):
        session.say(f"warning: {warning}")


def _compute(session: Session, experiment: Experiment, files: FileTrials) -> None:
    """Apart from `run`, so that the trials are freed before the report reads them again."""
    sets = gather(session, experiment.cases, files)
    parts: list[Part] = [(found, planned(experiment, found)) for found in sets]
    if experiment.keys.select:
        _search(session, experiment, [part for part in parts if part[0].split == "tune"])
        chosen = load(session.folder).chosen()
        parts = [(found, _kept(found, variants, chosen)) for found, variants in parts]
    _search(session, experiment, parts)


def _kept(found: TrialSet, variants: Sequence[Variant], chosen: dict[str, str]) -> list[Variant]:
    """The baseline stays, even where another of its family has won."""
    baseline, *others = variants
    if found.split != "tune":
        others = [v for v in others if chosen.get(v.family, v.label) == v.label]
    return [baseline, *others]


def _search(session: Session, experiment: Experiment, parts: Sequence[Part]) -> None:
    """Store the plan, so that even a partial run can be read, then compute what it lacks."""
    plan, work = [], []
    for found, variants in parts:
        parse = lru_cache(1024)(found.case.game.engine.parse)
        jobs = [(trial.key, [parse(text) for text in trial.positions]) for trial in found.trials]
        step = 1 if found.case.keys.paired else len(variants)
        described = []
        for number, variant in enumerate(variants):
            repeats = _declare(session, found.case, variant)
            share = slice(number % step, (found.case.keys.trials or len(jobs)) * step, step)
            work += [(series, jobs if step == 1 else jobs[share]) for series in repeats]
            described.append(_describe_variant(variant, repeats, share))
        plan.append({**_describe_trials(found, [key for key, _ in jobs]), "variants": described})
    reads_files = not all(case.generator for case in experiment.cases)
    session.save_config(experiment.resolved, reads_files=reads_files)
    session.store.put("plan", plan)
    session.run("Searching", work)


def _describe_variant(variant: Variant, repeats: list[Series], share: slice) -> dict[str, Any]:
    return {
        "variant": variant.label,
        "family": variant.family,
        "parameters": variant.parameters,
        "tree": variant.tree or "",
        **{
            key: getattr(variant.task.subject, key)
            for key in ("depth", "algorithm", "ordering", "evaluation")
        },
        "series": [series.id for series in repeats],
        "share": [share.start, share.stop, share.step],
    }


def _describe_trials(found: TrialSet, keys: list[int]) -> dict[str, Any]:
    case = found.case
    return {
        "group": case.keys.group or "",
        "case": case.label,
        "split": "" if found.split == "all" else found.split,
        "game": case.game.name,
        "spec": str(case.game),
        "players": case.game.players,
        "lead_in": case.keys.lead_in if case.generator else None,
        "turns": case.keys.turns,
        "paper_table": case.keys.paper_table,
        "file": Path(case.keys.positions or "").name,
        **{
            key: getattr(found, key) for key in ("ended", "repeated", "skipped", "unused", "shared")
        },
        "trials": [
            [key, trial.source, trial.positions, trial.moves, trial.answers]
            for key, trial in zip(keys, found.trials, strict=True)
        ],
    }
