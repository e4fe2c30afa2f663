"""The models of the ordering `policy`, and their file."""

import json
import math
from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, cast

from moveorder.errors import FileError, InputError, quote
from moveorder.games.position import Rules
from moveorder.knowledge.weights.documents import heading, read_as, read_document
from moveorder.members import registry
from moveorder.members.parameters import Above, Between, Needs
from moveorder_engines import load
from moveorder_engines.core import DEEPEST
from moveorder_engines.orderings import policy as core
from moveorder_engines.orderings.policy_inputs import GROUPS, inputs_of

SHIPPED = Path(__file__).with_name("policies")

STAGES = ("2", "3", "even", "odd")  # by the plies to go
# Files may have tables for these groups of inputs, which proved worthless and are not read.
RETIRED = ("position.", "history.", "killers.", "previous.")
UNITS = 8
LARGEST_WEIGHT = 2000
LONGEST_SHORTLIST = 10_000

_UNTRAINED_SCALE = 12  # a score's units in one of a weight's, as `trust` is for trained ones

HeadStart = tuple[int, int, list[Any]]  # as the core takes it
Weight = Annotated[int, Between(-LARGEST_WEIGHT, LARGEST_WEIGHT)]
Size = Annotated[int, Between(0, 10_000)]
Slope = Annotated[int, Between(0, 500)]

_LEARNING = Needs(lambda it: it.learns, "unless it learns")
_PROBING = Needs(lambda it: it.probes, "without probes")
_BLANK = Needs(lambda it: not it.file, "beside a file")


class Table(NamedTuple):
    """An input's weights for the values `first`, `first + step` and so on. The ends extend."""

    first: int
    step: Annotated[int, Above(0)]
    weights: list[Weight]  # in a network, one for each hidden unit, for one value after another

    def spread(self, lowest: int, highest: int, units: int) -> list[int]:
        """The weights of every value in a range."""
        last = len(self.weights) // units - 1
        steps = ((value - self.first) // self.step for value in range(lowest, highest + 1))
        starts = (units * min(max(step, 0), last) for step in steps)
        return [weight for start in starts for weight in self.weights[start : start + units]]


@dataclass(frozen=True)
class Model:
    stage: Literal[*STAGES]  # type: ignore[valid-type]
    probed: bool  # it scores the shortlist, once those moves are made
    outputs: list[Weight]  # one for each hidden unit; none if the tables are simply added
    inputs: dict[str, Table] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if (units := len(self.outputs)) not in (0, UNITS):
            raise InputError(f"outputs must be no weights, or {UNITS}")
        for name, table in self.inputs.items():
            if name.startswith("probes.") and not self.probed:
                raise InputError(f"only a probed model has the input {quote(name)}")
            if not table.weights or len(table.weights) % (units or 1):
                raise InputError(f"{quote(name)} must have {units or 1} weights for each value")


@dataclass(frozen=True)
class Policy:
    game: str  # its name alone: other parameters than the players may differ
    players: int
    shortlist: Annotated[int, Between(1, LONGEST_SHORTLIST)]  # the moves that a probed model scores
    # How much shallower the search is that picks the first line; 0 for none.
    lookahead: Annotated[int, Between(0, DEEPEST)]
    models: tuple[Model, ...] = ()

    @classmethod
    def read(cls, path: Path) -> Self:
        return cast(Self, read_document(path, "policy", partial(read_as, cls)))

    def __post_init__(self) -> None:
        for (stage, _), count in Counter((it.stage, it.probed) for it in self.models).items():
            if count > 1:
                raise InputError(f"the stage {stage} has two such models")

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
                for name, table in model.inputs.items()
            ]
        return "\n".join(lines) + "\n"

    def check_game(self, rules: Rules, source: Path) -> None:
        if (self.game, self.players) != (rules.name, rules.players):
            raise FileError(
                f"{source} is a policy for {quote(self.game)} with {self.players} players, "
                f"not for {rules.name} with {rules.players}"
            )
        inputs = inputs_of(rules.engine)
        for name in (name for model in self.models for name in model.inputs if name not in inputs):
            if not name.startswith(RETIRED):
                raise FileError(f"{source} needs the input {quote(name)}, which {rules.name} lacks")

    def head_start(self, rules: Rules, settings: "Settings", scale: int) -> HeadStart:
        inputs, groups = inputs_of(rules.engine), settings.groups
        inputs = {name: inputs[name] for name in inputs if name.partition(".")[0] in groups}
        return (
            settings.shortlist or self.shortlist,
            scale,
            [
                (STAGES.index(model.stage), model.probed, model.outputs, _terms(model, inputs))
                for model in self.models
                if "probes" in groups or not model.probed
            ],
        )


@dataclass(frozen=True)
class Settings:
    """Moves by a model of which cuts most cheaply, which learns during the search."""

    file: Path | None = None
    moves: bool = True
    recency: bool = True
    probes: bool = True
    learns: bool = True
    shortlist: Annotated[int, Between(1, LONGEST_SHORTLIST), _PROBING] | None = None
    lookahead: Annotated[int, Between(0, DEEPEST), _PROBING] | None = None
    # These numbers are those of bench/tuned.csv.
    trust: Annotated[int, Between(1, 64), _LEARNING] = 33
    feature_step: Annotated[Size, _LEARNING] = 136
    slope_step: Annotated[Size, _LEARNING, _BLANK] = 1087
    move_step: Annotated[Size, _LEARNING] = 380
    history: Annotated[Size, _LEARNING] = 855
    reply_cost: Annotated[Size, _LEARNING] = 344
    reply_share: Annotated[int, Between(16, 4096), _LEARNING] = 158
    probe_cost: Annotated[Size, _PROBING] = 35
    age: Annotated[Slope, _BLANK] = 2
    value: Annotated[Slope, _BLANK, _PROBING] = 6
    safety: Annotated[Slope, _BLANK, _PROBING] = 10
    mobility: Annotated[Slope, _BLANK, _PROBING] = 202

    def engine(self, rules: Rules) -> Any:
        """A file's weights serve any search, and shipped ones only those like their training."""
        if self.file:
            policy = Policy.read(self.file)
            policy.check_game(rules, self.file)
            trained = blank = policy.head_start(rules, self, self.trust)
        else:
            policy, trained, blank = _without_file(rules, self)
        numbers = vars(self) | {"history": self.history * (self.learns and self.recency)}
        numbers["slope_step"] *= not self.file
        engine = core.Policy(trained, blank, self.groups, numbers)
        lookahead = policy.lookahead if self.lookahead is None else self.lookahead
        if not (self.probes and lookahead):
            return engine
        inner = load("search.alpha_beta").AlphaBeta()
        return load("orderings.searching").Lookahead(inner, engine, lookahead, 2)

    @property
    def groups(self) -> list[str]:
        return [group for group in GROUPS if getattr(self, group)]

    def untrained(self, rules: Rules) -> Policy:
        """What holds in any game: try what has cut lately, gains value, or leaves few replies."""
        plain = {"recency.age": Table(20, 1, [self.age * age for age in range(13)])}
        replies = [*range(16), *(2 ** (step / 4) for step in range(16, 64))]  # as the input is
        probed = plain | {
            "probes.value": Table(-63, 1, [self.value * value for value in range(-63, 64)]),
            "probes.safety": Table(-63, 1, [self.safety * margin for margin in range(-63, 5)]),
            "probes.replies": Table(0, 1, [round(-self.mobility * math.log1p(n)) for n in replies]),
        }
        models = [Model(stage, False, [], plain) for stage in STAGES]
        models += [Model(stage, True, [], probed) for stage in STAGES[1:]]
        return Policy(rules.name, rules.players, shortlist=32, lookahead=0, models=tuple(models))


@lru_cache(maxsize=32)
def _without_file(rules: Rules, settings: Settings) -> tuple[Policy, HeadStart, HeadStart]:
    path, policy = SHIPPED / f"{rules.name}-{rules.players}.toml", settings.untrained(rules)
    blank = policy.head_start(rules, settings, _UNTRAINED_SCALE)
    if not (registry.is_built_in("game", rules.name) and path.exists()):
        return policy, blank, blank
    policy = Policy.read(path)
    return policy, policy.head_start(rules, settings, settings.trust), blank


def _terms(model: Model, inputs: Mapping[str, tuple[int, int]]) -> list[tuple[str, int, bytes]]:
    units = len(model.outputs) or 1
    return [
        (name, inputs[name][0], array("h", table.spread(*inputs[name], units)).tobytes())
        for name, table in model.inputs.items()
        if name in inputs
    ]
