"""Running an experiment: trials, then searches, then the report."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from moveorder.jobs.session import Series, Session
from moveorder.members import spec
from moveorder.search.idle import idle_in_game
from moveorder.search.subject import END, Subject, selectivities_of
from moveorder.search.uci.programs import Program, programs_of
from moveorder.search.uci.revision import revision_of, seen_of
from moveorder.studies.draws import stable_hash
from moveorder.studies.search.analysis import judging
from moveorder.studies.search.analysis.rows import DROPPED
from moveorder.studies.search.cases import Case
from moveorder.studies.search.pilot import pilot
from moveorder.studies.search.plan import Plan, gather
from moveorder.studies.search.results import SearchResults
from moveorder.studies.search.tasks import MoveTask
from moveorder.studies.search.trials import TrialSet, declare_candidates
from moveorder.studies.search.variants import Variant
from moveorder.studies.study import Study

# The variants that search a set of trials.
Part = tuple[TrialSet, Sequence[Variant]]


def compute(plan: Plan, session: Session) -> None:
    _declare_all(session, plan)
    sets = gather(session, plan.cases, plan.files)
    parts: list[Part] = [(found, plan.variants_for(found)) for found in sets]
    if plan.keys.select:
        search_parts(session, plan, [part for part in parts if part[0].split == "tune"])
        chosen = SearchResults.load(session.folder).chosen()
        parts = [(found, _kept(found, variants, chosen)) for found, variants in parts]
    search_parts(session, plan, parts)


SEARCH = Study(Plan, compute, pilot, SearchResults.load, SearchResults.disagreement)


def _declare(session: Session, case: Case, variant: Variant) -> list[Series]:
    title = f"{variant.label} in {case.label}"
    return [
        session.series(title, variant.task.settings(n), variant.task)
        for n in range(variant.repeats)
    ]


def _declare_reference(session: Session, case: Case, reference: Variant) -> list[Series]:
    """Its searches of positions, and those of single moves."""
    tasks = reference.task, MoveTask(**vars(reference.task))
    return [session.series(f"the reference of {case.label}", t.settings(0), t) for t in tasks]


def _declare_all(session: Session, plan: Plan) -> None:
    """Find any stale results before the first search."""
    warnings: list[str] = []
    for case in plan.cases:
        if case.generator:
            declare_candidates(session, case)
        if case.reference:
            _declare_reference(session, case, case.reference)
        for variant in case.variants:
            _declare(session, case, variant)
            warnings += idle_in_game(variant.task.subject, case.game)
    for warning in dict.fromkeys(warnings):
        session.say(f"warning: {warning}")


def _kept(found: TrialSet, variants: Sequence[Variant], chosen: dict[str, str]) -> list[Variant]:
    """The baseline stays, even where another of its family has won."""
    baseline, *others = variants
    if found.split != "tune":
        others = [v for v in others if chosen.get(v.family, v.label) == v.label]
    return [baseline, *others]


def search_parts(session: Session, plan: Plan, parts: Sequence[Part]) -> None:
    """Store the plan, so that even a partial run can be read, then compute what it lacks."""
    layout, work, judged = [], list[Any](), []
    for found, variants in parts:
        parse = lru_cache(1024)(found.case.game.engine.parse)
        jobs = [(trial.key, [parse(text) for text in trial.positions]) for trial in found.trials]
        # Dealt in turn, unpaired variants get like samples of a sorted file, or of rarer games.
        step = 1 if found.case.keys.paired else len(variants)
        described = []
        for number, variant in enumerate(variants):
            repeats = _declare(session, found.case, variant)
            share = slice(number % step, (found.case.keys.trials or len(jobs)) * step, step)
            work += [(series, jobs if step == 1 else jobs[share]) for series in repeats]
            described.append(_describe_variant(variant, repeats, share))
        layout.append({**_describe_trials(found, [key for key, _ in jobs]), "variants": described})
        if reference := found.case.reference:
            whole, single = _declare_reference(session, found.case, reference)
            series, cap = [whole.id, single.id], found.case.keys.regret_cap
            layout[-1]["reference"] = {"label": reference.label, "series": series, "cap": cap}
            texts = judging.positions(layout[-1])
            work.append((whole, [(item, [parse(text)]) for item, text in texts.items()]))
            judged.append((single, parse, layout[-1]))
    session.save_config(plan.resolved())
    session.store.put("plan", layout)
    session.run("Searching", work)
    work.clear()
    for single, parse, case in judged:
        asked = judging.Judge(session.store, case).questions()
        work.append((single, [(stable_hash(*each), (parse(each[0]), *each[1:])) for each in asked]))
    session.run("Judging", work)


def _describe_variant(variant: Variant, repeats: list[Series], share: slice) -> dict[str, Any]:
    subject = variant.task.subject
    return {
        "variant": variant.label,
        "family": variant.family,
        "parameters": variant.parameters,
        "tree": variant.tree or "",
        "depth": None if subject.depth == END else subject.depth,
        **_describe_members(subject),
        "selectivity": "+".join(map(str, selectivities_of(subject))),
        "time_limit": subject.time_limit,
        "series": [series.id for series in repeats],
        "share": [share.start, share.stop, share.step],
    }


def _describe_members(subject: Subject) -> dict[str, str]:
    """In place of an algorithm, an outside engine has `uci(engine=..., build=...)`."""
    if not subject.engine:
        return {key: getattr(subject, key) for key in ("algorithm", "ordering", "evaluation")}
    # "Stockfish 15.1" and "Stockfish dev-2025" are builds of one program.
    program = re.split(r"[\W\d_]", seen_of(*programs_of(subject)).id_name.casefold())[0]
    named = {"engine": subject.engine, "program": program}
    named |= {"build": revision_of(Program(subject.engine, "")), "options": subject.options}
    call = spec.Call("uci", {key: value for key, value in named.items() if value})
    return {"algorithm": str(call), "ordering": "", "evaluation": ""}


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
        **{key: getattr(found, key) for key in DROPPED},
        "trials": [
            [key, trial.source, trial.positions, trial.moves, trial.answers, trial.name]
            for key, trial in zip(keys, found.trials, strict=True)
        ],
    }
