"""From a config's tables to its cases and their variants."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from moveorder.config.reading import ConfigFile, read_config, shipped_folder
from moveorder.config.sections import SubjectKeys
from moveorder.config.sweeps import MAX_SWEEP, Keys, checked, expand, shown
from moveorder.errors import InputError, one_of, quote
from moveorder.games.position import Rules, game
from moveorder.search.idle import idle_in_game
from moveorder.search.subject import overlay, with_preset
from moveorder.studies.search.candidates import CandidateTask
from moveorder.studies.search.keys import (
    CaseKeys,
    ExperimentKeys,
    FileKeys,
    GeneratorKeys,
    SearchKeys,
    VariantKeys,
)
from moveorder.studies.search.paper.published import TABLES
from moveorder.studies.search.variants import (
    Variant,
    make_reference,
    make_variants,
    refuse_repeated_labels,
)

DEFAULT_TRIALS = 50
MAX_SEARCHES = 20_000_000
MAX_SERIES = 20_000
BORROWABLE = ("paper", "paper-natural", "quick")
_OWN_KEYS = ("label", "orderings", "variants")


@dataclass(frozen=True)
class Case:
    label: str
    place: str  # in the config
    keys: CaseKeys
    game: Rules
    generator: CandidateTask | None  # None if the positions come from a file
    variants: tuple[Variant, ...]
    resolved: Keys
    reference: Variant | None = None


def read_cases(config: ConfigFile, keys: ExperimentKeys) -> list[Case]:
    shared = {key: value for key, value in config.keys.items() if key in CaseKeys.model_fields}
    defaults = _read_table(config, "", shared)
    defaults.setdefault("split", "both" if keys.select else "all")
    conditions = [
        _read_table(config, f"conditions[{number}]", table)
        for number, table in enumerate(keys.conditions, start=1)
    ]
    cases: list[Case] = []
    for condition in conditions or [{}]:
        for place, table in _case_tables(config, keys.cases):
            merged = _merge(defaults, _read_table(config, place, table), condition)
            with config.blamed(place):
                for single, swept in expand(merged):
                    cases.append(_make_case(config, place, single, swept, keys))
                    _check_size(cases)
    with config.blamed():
        _refuse_idle(cases)
        return _labelled(cases)


def _refuse_idle(cases: list[Case]) -> None:
    """A variant's setting may do nothing in some of its cases, but not in all."""
    idle: dict[str, dict[str, str]] = {}
    for case in cases:
        for variant in case.variants:
            here = {text.split()[0]: text for text in idle_in_game(variant.task.subject, case.game)}
            idle[variant.label] = {
                key: here[key] for key in idle.get(variant.label, here) if key in here
            }
    for label, settings in idle.items():
        for text in settings.values():
            raise InputError(f"variant {quote(label)}: {text}")


def _case_tables(config: ConfigFile, tables: list[Keys]) -> Iterator[tuple[str, Keys]]:
    """`from = "paper"` stands for the cases of a shipped experiment, changed by the other keys."""
    for number, table in enumerate(tables, start=1):
        place, borrowed = f"cases[{number}]", [Keys()]
        if (name := table.get("from")) is not None:
            with config.blamed(place):
                one_of(BORROWABLE, name, "from cannot be")
            borrowed = read_config(shipped_folder() / f"{name}.toml").keys["cases"]
        for source in borrowed:
            merged = {key: value for key, value in source.items() if key != "paper_table"} | table
            yield place, {key: value for key, value in merged.items() if key != "from"}


def _read_table(config: ConfigFile, place: str, table: Keys) -> Keys:
    """Check a case, a condition or the defaults. `orderings` become variants."""
    with config.blamed(place):
        keys = checked(CaseKeys, table)
        if isinstance(keys.get("reference"), list):
            raise InputError("a case has one reference, not a list")
    if "reference" in keys:
        with config.blamed(f"{place}.reference".removeprefix(".")):
            keys["reference"] = checked(SubjectKeys, keys["reference"])
    orderings = keys.pop("orderings", [])
    listed = [("orderings", at, {"ordering": given}) for at, given in enumerate(orderings)]
    listed += [("variants", at, given) for at, given in enumerate(keys.pop("variants", []))]
    for name, at, given in listed:
        where = f"{place}.{name}[{at + 1}]".removeprefix(".")
        with config.blamed(where):
            keys.setdefault("variants", []).append((where, checked(VariantKeys, given)))
    return keys


def _merge(defaults: Keys, case: Keys, condition: Keys) -> Keys:
    """A case from a file inherits nothing about generated trials, nor the other way round."""
    from_file = "positions" in {**defaults, **case, **condition}
    unused = GeneratorKeys.model_fields if from_file else FileKeys.model_fields
    inherited = {key: value for key, value in defaults.items() if key not in unused}
    changes = {"group" if key == "label" else key: value for key, value in condition.items()}
    return overlay(overlay(inherited, case), changes)


def _make_case(
    config: ConfigFile, place: str, single: Keys, swept: Keys, experiment: ExperimentKeys
) -> Case:
    single = with_preset(single)
    tables = single.pop("variants", [])
    keys = CaseKeys.model_validate(single)
    if keys.game is None:
        raise InputError("the key 'game' is missing")
    if not tables:
        raise InputError('there is nothing to compare: add orderings = ["none", ...] or variants')
    rules = game(keys.game, players=keys.players)
    generator = _make_generator(keys, rules)
    if generator and keys.trials is None:
        keys = keys.model_copy(update={"trials": DEFAULT_TRIALS})
    if keys.paper_table and rules.name != (theirs := TABLES[keys.paper_table].game):
        raise InputError(f"the paper's table {keys.paper_table} is of {theirs}, not {rules.name}")
    if experiment.select and keys.split == "all":
        raise InputError("with select = true, split must be 'tune', 'test' or 'both'")
    search = {key: value for key, value in single.items() if key in SearchKeys.model_fields}
    switches = experiment.model_dump(include={"diagnostics", "leaders", "shortcuts"})
    variants: list[Variant] = []
    for where, table in tables:
        with config.blamed(where if where.startswith(place) else f"{where}, in {place}"):
            variants += make_variants(table, search, rules, **switches)
            if len(variants) > MAX_SWEEP:
                raise InputError(f"a case can have at most {MAX_SWEEP:,} variants")
    refuse_repeated_labels([variant.label for variant in variants], "variants")
    reference = None
    if keys.reference is not None:
        with config.blamed(f"{place}.reference"):
            reference = make_reference(keys.reference, search, rules)
    elif keys.regret_cap:
        raise InputError("regret_cap needs a reference, such as reference = { depth = 8 }")

    unused = FileKeys.model_fields if generator else GeneratorKeys.model_fields.keys() - {"turns"}
    unset = {"ordering", *["algorithm"] * rules.has_chance} - keys.model_fields_set
    resolved = {
        "game": keys.game,
        **keys.model_dump(exclude_none=True, exclude={*_OWN_KEYS, *unused, *unset}),
    }
    resolved |= {"players": rules.players, "variants": [table for _, table in tables]}
    details = [_detail(key, value) for key, value in swept.items()]
    label = ", ".join([keys.label, *details]) if keys.label else ""
    return Case(label, place, keys, rules, generator, tuple(variants), resolved, reference)


def _make_generator(keys: CaseKeys, rules: Rules) -> CandidateTask | None:
    if keys.positions is not None:
        for key in keys.model_fields_set & GeneratorKeys.model_fields.keys() - {"turns"}:
            raise InputError(f"{key} is for generated trials, and these come from a file")
        return None
    for key in keys.model_fields_set & FileKeys.model_fields.keys():
        raise InputError(f'{key} is for trials from a file: add positions = "FILE"')
    if keys.seat >= rules.players:
        raise InputError(f"seat must be from 0 to {rules.players - 1}, not {keys.seat}")
    if keys.lead_in + keys.turns > rules.move_limit:
        raise InputError(
            f"lead_in + turns exceeds the {rules.move_limit} rounds that {rules} lasts"
        )
    return CandidateTask(str(rules), **keys.model_dump(include=set(GeneratorKeys.model_fields)))


def _check_size(cases: list[Case]) -> None:
    series = [sum(variant.repeats for variant in case.variants) for case in cases]
    if len(cases) > MAX_SWEEP or sum(series) > MAX_SERIES:
        raise InputError(
            f"the limits are {MAX_SWEEP:,} cases, and {MAX_SERIES:,} cases x variants x repeats"
        )
    searches = sum(
        (c.keys.trials or 1) * c.keys.turns * n for c, n in zip(cases, series, strict=True)
    )
    if searches > MAX_SEARCHES:
        raise InputError(f"this makes {searches:,} searches; the limit is {MAX_SEARCHES:,}")


def _detail(key: str, value: Any) -> str:
    if key == "lead_in":
        return f"lead-in {value}" if value else "initial"
    if key == "reference":
        return f"reference {' '.join(f'{name}={shown(value[name])}' for name in value)}"
    if key == "positions":
        return Path(value).name
    return f"{key} {shown(value)}"


def _labelled(cases: list[Case]) -> list[Case]:
    """An unlabelled case is called by its game, and by what sets it apart from its like."""

    def label(case: Case) -> str:
        peers = [o for o in cases if (o.game, o.keys.group) == (case.game, case.keys.group)]
        always = "lead_in" if case.generator else "positions"
        differing = [
            key
            for key, value in case.resolved.items()
            if key not in ("game", "variants", always)
            and any(peer.resolved.get(key, value) != value for peer in peers)
        ]
        details = [_detail(key, case.resolved[key]) for key in [always, *differing]]
        return ", ".join([str(case.game), *details])

    labelled = [replace(case, label=case.label or label(case)) for case in cases]
    for group in {case.keys.group for case in cases}:
        refuse_repeated_labels([c.label for c in labelled if c.keys.group == group], "cases")
    return labelled
