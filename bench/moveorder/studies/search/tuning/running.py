"""Tries on the tuning trials, and then an ordinary experiment on the others."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from moveorder.config.reading import Config, ConfigFile, Location, prepare
from moveorder.config.sweeps import Keys, expand
from moveorder.errors import InputError, import_extra
from moveorder.formats.files import expanded
from moveorder.jobs.session import RunOptions, Session
from moveorder.members.parameters import whole_number
from moveorder.report.statistics import FEWEST
from moveorder.report.tables import Block, records
from moveorder.search.subject import flag, overlay
from moveorder.studies.search.benchmark import running as benchmark
from moveorder.studies.search.benchmark import suite
from moveorder.studies.search.benchmark.entries import BASELINE, Entry
from moveorder.studies.search.cases import read_cases
from moveorder.studies.search.plan import Plan, gather
from moveorder.studies.search.results import SearchResults
from moveorder.studies.search.running import SEARCH, search_parts
from moveorder.studies.search.trials import TrialSet
from moveorder.studies.search.tuning.results import DEEPER, DEFAULTS, TUNED, Tuning, excess_costs
from moveorder.studies.search.variants import Variant
from moveorder_engines.core import DEEPEST

_BATCH = 8  # tries that are chosen together, however many workers there are
_MOST_TRIES = 100_000

# A set of trials, what changes in its case, and the tables of its variants.
Part = tuple[TrialSet, Keys, list[Keys]]


def tune(
    spec: str,
    config: Config | None = None,
    *,
    tries: int = 100,
    seed: int = 1,
    trials: int | None = None,
    tracks: benchmark.Names = (),
    games: benchmark.Names = (),
    deeper: bool = True,
    out: Location | None = None,
    plugins: Iterable[Location] = (),
    jobs: int | None = None,
    scheduler: Any = None,
    recompute: bool = False,
    progress: bool = True,
    figures: bool = True,
) -> Tuning:
    """Find the best values in a spec's ranges, and measure them on trials that it never saw.

    Without a config it uses the benchmark's tuning half, or its `tracks` and `games`.
    `trials` is for each case. `deeper=False` leaves out the searches that go two plies deeper.
    Given `out`, it writes a report there and can be resumed. Other keywords are those of `run`.
    """
    import_extra("optuna", "tune", "Tuning")
    source = prepare(config or {}, plugins, {"trials": trials} if trials is not None else {})
    tuner = Tuner(spec, tries, seed, flag("deeper", deeper))
    if config is None:
        source = tuner.use_benchmark(source, tracks, games)
    elif tracks or games:
        raise InputError("tracks and games choose among the benchmark's cases, not a config's")
    with tempfile.TemporaryDirectory() as temporary:
        folder, keeps = expanded(Path(out or temporary)), out is not None
        options = RunOptions(folder, jobs, scheduler, recompute, progress, keeps, figures)
        study = replace(SEARCH, plan=tuner.plan, compute=tuner.compute, answer=tuner.answer)
        found = tuner.found(study.run(source, options))
    if keeps:
        found.write(folder)
    return found


class Tuner:
    def __init__(self, text: str, tries: int, seed: int, goes_deeper: bool) -> None:
        from moveorder.studies.search.tuning.space import Space  # which needs the extra

        self.space, self.goes_deeper = Space(text), goes_deeper
        self.tries = whole_number("tries", tries, 1, _MOST_TRIES)
        self.seed = whole_number("seed", seed, 0, 2**32 - 1)
        self.best: dict[str, Any] = {}
        self.tried: list[Keys] = []
        self._frozen: dict[str, suite.Case] = {}  # by label, if the cases are the benchmark's

    def use_benchmark(
        self, source: ConfigFile, tracks: benchmark.Names, games: benchmark.Names
    ) -> ConfigFile:
        if self.space.key != "ordering":
            raise InputError(
                f"the benchmark fixes the {self.space.key}, so tuning it needs a config"
            )
        cases = benchmark.chosen_cases(suite.cases_of("tune"), tracks, games)
        self._frozen = {str(case): case for case in Entry("", self.space.spelt({})).suited(cases)}
        tables = [
            {
                "label": label,
                "game": case.game,
                "variants": [{"label": BASELINE, **case.keys(BASELINE)}],
            }
            for label, case in self._frozen.items()
        ]
        return replace(source, keys={**source.keys, "cases": tables})

    def plan(self, config: ConfigFile, out: Path) -> Plan:
        keys = {"split": "both", **config.keys, "title": f"Tuning {self.space.text}"[:200]}
        if keys.pop("kind", "search") != "search":
            raise config.error("kind", "tuning needs a config of searches")
        if not keys.keys() & {"orderings", "variants"}:
            keys["variants"] = [{"label": DEFAULTS, self.space.key: self.space.spelt({})}]
        self._plan = Plan(replace(config, keys=keys | {"select": False, "claims": []}), out)
        splits = {case.keys.split for case in self._plan.cases}
        if "all" in splits or not ("both" in splits or len(splits) > 1):
            raise config.error("split", "tuning needs trials to tune on and to test on, not 'all'")
        if not all(case.keys.paired for case in self._plan.cases):
            raise config.error("paired", "tuning compares its tries on the same trials")
        self._check([TrialSet(case, "") for case in self._plan.cases], {})
        return self._plan

    def compute(self, plan: Plan, session: Session) -> None:
        sets = self._frozen_sets(plan) if self._frozen else gather(session, plan.cases, plan.files)
        tuning, testing = (
            [each for each in sets if each.split == half] for half in ("tune", "test")
        )
        self._optimise(session, tuning)
        settings = {DEFAULTS: {}, TUNED: self.best}
        for name in self.best if len(self.best) > 1 else ():
            others = {key: value for key, value in self.best.items() if key != name}
            if not self._refusal(tuning, others):
                settings[f"{TUNED} but for {name}"] = others
        claims = [[TUNED, DEFAULTS], *([label, TUNED] for label in [*settings][2:])]
        parts: list[Part] = []
        for found in testing:
            rivals = [t for t in found.case.resolved["variants"] if t.get("label") != DEFAULTS]
            parts.append((found, {}, [*rivals, *self._tables(found, settings)]))
        results = self._measure(session, parts, claims)
        if self.goes_deeper:
            spent = len(self.tried) * sum(len(found.trials) for found in tuning) / len(tuning)
            self._measure(session, [*parts, *self._deeper(testing, results, spent)], claims)

    def found(self, results: SearchResults) -> Tuning:
        return Tuning(self.space.spelt(self.best), pd.DataFrame(self.tried), results)

    def answer(self, results: SearchResults) -> list[Block]:
        return self.found(results).opening()

    def _optimise(self, session: Session, sets: Sequence[TrialSet]) -> None:
        """Run again, it asks for the same tries, and finds their results in the store."""
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self.seed))
        every, lowest = self.space.all_settings(self.tries), 0.0
        for setting in every:
            study.enqueue_trial(dict(setting))
        while left := (len(every) or self.tries) - len(self.tried):
            batch = [study.ask(self.space.distributions) for _ in range(min(left, _BATCH))]
            refusals = [self._refusal(sets, each.params) for each in batch]
            valid = {
                str(it.number): it.params for it, no in zip(batch, refusals, strict=True) if not no
            }
            settings = {DEFAULTS: {}, **valid}
            parts: list[Part] = [(found, {}, self._tables(found, settings)) for found in sets]
            costs = excess_costs(self._measure(session, parts, [])) if valid else {}
            for each, refusal in zip(batch, refusals, strict=True):
                cost = costs.get(str(each.number), math.inf)
                study.tell(each, cost)
                self.tried.append({**each.params, "excess_cost": cost, "refusal": refusal})
                if cost < lowest:
                    self.best, lowest = each.params, cost
            session.say(f"After {len(self.tried):,} tries: {self.space.spelt(self.best)}")
        if all(row["excess_cost"] == math.inf for row in self.tried):
            cause = self.tried[0]["refusal"] or "a limit or a failure stopped its searches"
            raise InputError(f"no try could be compared with the defaults. The first: {cause}")

    def _tables(self, found: TrialSet, settings: dict[str, Any]) -> list[Keys]:
        """A setting's variant is the case's first, with one key replaced."""
        first, tables = next(expand(found.case.resolved["variants"][0]))[0], []
        for label, setting in settings.items():
            own = {self.space.key: self.space.spelt(setting)}
            if self._frozen:
                own = self._frozen[found.case.label].keys(own["ordering"].removeprefix("tt+"))
            tables.append(overlay(first, own) | {"label": label, "family": label})
        return tables

    def _planned(self, parts: Sequence[Part], claims: list[list[str]]) -> Plan:
        plan = copy(self._plan)
        tables = [
            {"label": found.case.label, **found.case.resolved, **changes, "variants": variants}
            for found, changes, variants in parts
        ]
        plan.keys = plan.keys.model_copy(
            update={"cases": tables, "conditions": [], "claims": claims}
        )
        plan.cases = read_cases(replace(plan.config, keys={}), plan.keys)
        return plan

    def _check(self, sets: Sequence[TrialSet], setting: Any) -> None:
        parts: list[Part] = [(found, {}, self._tables(found, {TUNED: setting})) for found in sets]
        cases = self._planned(parts, []).cases
        for case in cases[:1] if setting else cases:
            case.variants[0].task.start()

    def _refusal(self, sets: Sequence[TrialSet], setting: Any) -> str:
        try:
            self._check(sets, setting)
        except InputError as error:
            return str(error)
        return ""

    def _measure(
        self, session: Session, parts: Sequence[Part], claims: list[list[str]]
    ) -> SearchResults:
        halves = [(found, {"split": found.split, **keys}, tables) for found, keys, tables in parts]
        plan, planned = self._planned(halves, claims), []
        for case, (found, changes, _) in zip(plan.cases, parts, strict=True):
            variants: Sequence[Variant] = case.variants
            if self._frozen and not changes:
                variants = benchmark.capped(variants, self._frozen[case.label], "tune", "")
            planned.append((replace(found, case=case), variants))
        search_parts(session, plan, planned)
        return SearchResults.load(session.folder)

    def _deeper(self, sets: list[TrialSet], results: SearchResults, spent: float) -> list[Part]:
        """About as costly as the tries were, so the widest cases may have to be left out."""
        rows = results.summary[results.summary["variant"] == DEFAULTS]
        afforded = {
            at: int(spent / 2 / row["branching_factor"] ** 2)
            for at, row in enumerate(records(rows))
            if pd.notna(row["depth"])
            and row["depth"] + 2 <= DEEPEST
            and row["branching_factor"] > 0
        }
        parts: list[Part] = []
        for at in (at for at in afforded if afforded[at] >= min(FEWEST, max(afforded.values()))):
            found = replace(sets[at], trials=sets[at].trials[: max(afforded[at], FEWEST)])
            tables = self._tables(found, {DEFAULTS: {}, TUNED: self.best})
            for table in tables:
                table["extra_depth"] = table.get("extra_depth", found.case.keys.extra_depth) + 2
            group = ", ".join(filter(None, [found.case.keys.group, DEEPER]))
            parts.append((found, {"group": group, "trials": len(found.trials)}, tables))
        return parts

    def _frozen_sets(self, plan: Plan) -> list[TrialSet]:
        """Both come from the tuning half, so that the test half stays unseen."""
        sets = []
        for case in plan.cases:
            listed = benchmark.listed_trials(self._frozen[case.label], "tune")
            size = min(plan.config.keys.get("trials", FEWEST), len(listed) // 2)
            seen = {text for trial in listed[:size] for text in trial.positions}
            unseen = [trial for trial in listed[size:] if seen.isdisjoint(trial.positions)]
            sets += [TrialSet(case, "tune", listed[:size])]
            sets += [TrialSet(case, "test", unseen[: max(size, FEWEST)])]
        return sets
