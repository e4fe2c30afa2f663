"""The models of the ordering `policy`, and their file."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from moveorder.errors import FileError, InputError, SpecError, quote
from moveorder.games.position import Rules
from moveorder.knowledge.weights.documents import check_keys, heading, read_document
from moveorder.members import registry
from moveorder_engines.core import DEEPEST
from moveorder_engines.orderings import policy as core
from moveorder_engines.orderings.policy_inputs import inputs_of

SHIPPED = Path(__file__).with_name("policies")

# By the plies to go. One ply above the leaves there is no model.
STAGES = ("2", "3", "even", "odd")
UNITS = 8
LARGEST_WEIGHT = 2000
LONGEST_SHORTLIST = 10_000


class Table(NamedTuple):
    """An input's weights for the values `first`, `first + step` and so on. The ends extend."""

    first: int
    step: int
    weights: list[int]  # in a network, one for each hidden unit, for one value after another

    def spread(self, lowest: int, highest: int, units: int) -> list[int]:
        """The weights of every value in a range."""
        spread: list[int] = []
        value, end = lowest, self.first
        for start in range(0, len(self.weights), units):
            end = min(end + self.step, highest + 1)
            if end > value:
                spread += self.weights[start : start + units] * (end - value)
                value = end
        return spread + self.weights[-units:] * (highest + 1 - value)


class Model(NamedTuple):
    stage: str
    probed: bool  # it scores the shortlist, once those moves are made
    outputs: list[int]  # a weight for each hidden unit; none if the tables are simply added
    tables: dict[str, Table]


@dataclass(frozen=True)
class Policy:
    game: str  # its name alone: other parameters than the players may differ
    players: int
    shortlist: int = 1  # how many moves a probed model scores
    lookahead: int = 0  # how much shallower the search is that picks the first line; 0 for none
    models: tuple[Model, ...] = ()

    @classmethod
    def read(cls, path: Path) -> Self:
        return read_document(path, "policy", cls._from_keys)

    @classmethod
    def _from_keys(cls, keys: dict[str, Any]) -> Self:
        check_keys(keys, ["game", "players", "shortlist", "lookahead"], ["models"])
        game, players, shortlist = keys["game"], keys["players"], keys["shortlist"]
        listed = keys.get("models", [])
        if [*map(type, (game, players, listed))] != [str, int, list]:
            raise InputError("game must be text, players a whole number, and models a list")
        if type(shortlist) is not int or not 1 <= shortlist <= LONGEST_SHORTLIST:
            raise InputError(f"shortlist must be from 1 to {LONGEST_SHORTLIST:,}")
        if type(keys["lookahead"]) is not int or not 0 <= keys["lookahead"] <= DEEPEST:
            raise InputError(f"lookahead must be from 0 to {DEEPEST}")
        models: dict[tuple[str, bool], Model] = {}
        for number, table in enumerate(listed, start=1):
            try:
                model = _model(table)
                if models.setdefault((model.stage, model.probed), model) is not model:
                    raise InputError(f"the stage {model.stage} has such a model already")
            except InputError as error:
                raise InputError(f"models[{number}]: {error}") from None
        return cls(game, players, shortlist, keys["lookahead"], tuple(models.values()))

    def text(self) -> str:
        lines = [*heading("policy"), f"game = {json.dumps(self.game)}"]
        lines += [f"players = {self.players}", f"shortlist = {self.shortlist}"]
        lines += [f"lookahead = {self.lookahead}"]
        for model in self.models:
            lines += ["", "[[models]]", f'stage = "{model.stage}"']
            lines += [f"probed = {json.dumps(model.probed)}", f"outputs = {model.outputs}"]
            lines += [
                f"inputs.{json.dumps(name, ensure_ascii=False)} = "
                f"{{ first = {table.first}, step = {table.step}, weights = {table.weights} }}"
                for name, table in model.tables.items()
            ]
        return "\n".join(lines) + "\n"

    def check_game(self, rules: Rules, source: Path) -> None:
        if (self.game, self.players) != (rules.name, rules.players):
            raise FileError(
                f"{source} is a policy for {quote(self.game)} with {self.players} players, "
                f"not for {rules.name} with {rules.players}"
            )
        inputs = inputs_of(rules.engine)
        for name in (name for model in self.models for name in model.tables if name not in inputs):
            raise FileError(f"{source} needs the input {quote(name)}, which {rules.name} lacks")

    def engine(self, rules: Rules, groups: Collection[str]) -> core.Policy:
        inputs = inputs_of(rules.engine)
        models = {
            (1 + STAGES.index(model.stage), model.probed): (_terms(model, inputs), model.outputs)
            for model in self.models
        }
        return core.Policy(models, self.shortlist, groups)


def policy_for(rules: Rules, file: Path | None) -> Policy:
    """A file's, or else the one that is shipped."""
    path = file or SHIPPED / f"{rules.name}-{rules.players}.toml"
    if not file and not (registry.is_built_in("game", rules.name) and path.exists()):
        raise SpecError(
            f"the ordering policy has no weights for {rules}. Learn some with "
            f"`moveorder learn '{rules}' policy`, and give them as policy(file=...)"
        )
    found = Policy.read(file) if file else _shipped(path)
    found.check_game(rules, path)
    return found


_shipped = cache(Policy.read)


def _terms(model: Model, inputs: Mapping[str, tuple[int, int]]) -> list[tuple[Any, ...]]:
    return [
        (name, inputs[name][0], table.spread(*inputs[name], len(model.outputs) or 1))
        for name, table in model.tables.items()
    ]


def _model(keys: Any) -> Model:
    if not isinstance(keys, dict) or not isinstance(keys.get("inputs", {}), dict):
        raise InputError("a model and its inputs must be tables")
    check_keys(keys, ["stage", "probed", "outputs"], ["inputs"])
    stage, probed, outputs = keys["stage"], keys["probed"], keys["outputs"]
    if stage not in STAGES or type(probed) is not bool:
        raise InputError(f"stage must be one of {json.dumps(STAGES)}, and probed true or false")
    if not _are_weights(outputs) or len(outputs) not in (0, UNITS):
        raise InputError(f"outputs must be no weights, or {UNITS}")
    tables = {}
    for name, table in keys.get("inputs", {}).items():
        if name.startswith("probes.") and not probed:
            raise InputError(f"only a probed model has the input {quote(name)}")
        if not _is_table(table, len(outputs) or 1):
            raise InputError(
                f"{quote(name)} must have a whole `first`, a whole `step` above 0, and "
                f"{len(outputs) or 1} whole `weights` for each value, within {LARGEST_WEIGHT:,} "
                "either way"
            )
        tables[name] = Table(**table)
    return Model(stage, probed, outputs, tables)


def _is_table(keys: Any, units: int) -> bool:
    if not isinstance(keys, dict) or keys.keys() != set(Table._fields):
        return False
    first, step, weights = Table(**keys)
    return (
        type(first) is type(step) is int
        and step > 0
        and _are_weights(weights)
        and len(weights) > 0
        and len(weights) % units == 0
    )


def _are_weights(given: Any) -> bool:
    return isinstance(given, list) and all(
        type(weight) is int and abs(weight) <= LARGEST_WEIGHT for weight in given
    )
