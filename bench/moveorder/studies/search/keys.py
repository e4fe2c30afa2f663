"""The keys of an experiment's config. docs/config.md says what each means."""

from typing import Annotated, Any, Literal

from pydantic import Field

from moveorder.config.sections import Depth, Label, Section, Seed, Settings, SubjectKeys
from moveorder.games.position import game
from moveorder.members.parameters import Between, Needs
from moveorder_engines.core import DEEPEST, WINDOW_END

MAX_TRIALS = 1_000_000
MAX_ROUNDS = 1000

Cost = Literal["nodes+probes", "nodes", "seconds"]
Achievement = Literal["solved", "regret", "agreement", "depth", "work-to-solution"]


def _replies(case: "CaseKeys") -> bool:
    keeps_turns = game(case.game, players=case.players).engine.has_own_turns
    return case.positions is None and bool(case.turns > 1 or case.seat or keeps_turns)


_PLAYED = Needs(lambda it: it.positions is None, "where the positions come from a file")
_READ = Needs(lambda it: it.positions, "without positions from a file")
_OWN_TURNS = Needs(lambda it: it.positions is None or it.turns > 1, "outside a file's own case")
_TURNS = Needs(lambda it: it.turns > 1, "in trials of one turn")
_REPLIES = Needs(_replies, "in trials of one turn, or from a file")
_GUIDED = Needs(lambda it: it.positions is None and it.turns > 1, _REPLIES.otherwise)
_LEAD_IN = Needs(
    lambda it: it.positions is None and (it.lead_in or (it.opponents == "search" and _replies(it))),
    'without a lead_in, or several turns with opponents = "search"',
)


class SearchKeys(SubjectKeys):
    """How positions are searched: a variant's keys, which a case gives defaults for."""

    extra_depth: Annotated[int, Between(-DEEPEST, DEEPEST)] = 0
    reset: Annotated[Literal["trial", "turn"], _TURNS] = "trial"
    tie_break: str | None = None
    repeats: Annotated[int, Between(1, 100)] = 1


class VariantKeys(SearchKeys):
    label: Label | None = None
    family: Label | None = None


class GeneratorKeys(Section):
    seed: Annotated[Seed, _PLAYED] = 1
    turns: Annotated[int, Between(1, MAX_ROUNDS), _OWN_TURNS] = 1
    lead_in: Annotated[int, Between(0, MAX_ROUNDS), _PLAYED] = 0
    guide_depth: Annotated[Depth, _GUIDED] = 3
    seat: Annotated[int, Between(0, 10**9), _PLAYED] = 0
    opponents: Annotated[Literal["random", "search"], _REPLIES] = "random"
    lead_in_depth: Annotated[Depth, _LEAD_IN] = 2
    lead_in_random: Annotated[float, Between(0, 1), _LEAD_IN] = 0.25


class FileKeys(Section):
    positions: str | None = None
    format: Annotated[str, _READ] | None = None
    ply: Annotated[int, Between(0, 10**9), _READ] | None = None
    skip_bad: Annotated[bool, _READ] = False


class CaseKeys(SearchKeys, FileKeys, GeneratorKeys):
    label: Label | None = None
    group: Label | None = None
    game: str | None = None
    players: int | None = None
    trials: Annotated[int, Between(1, MAX_TRIALS)] | None = None
    paired: bool = True
    split: Literal["all", "tune", "test", "both"] | None = None
    paper_table: Annotated[int, Between(1, 6)] | None = None
    reference: dict[str, Any] | None = None
    regret_cap: Annotated[int, Between(1, WINDOW_END)] | None = None
    orderings: list[Any] = []
    variants: list[dict[str, Any]] = []


class ExperimentKeys(Settings):
    note: str = ""
    metric: Literal[Cost, Achievement] = "nodes+probes"
    claims: list[Annotated[list[str], Field(min_length=2, max_length=2)]] | None = None
    sample: Literal["trials", "cases"] | None = None
    select: bool = False
    diagnostics: bool = True
    leaders: bool = False
    shortcuts: bool = True
    cases: Annotated[list[dict[str, Any]], Field(min_length=1)]
    conditions: list[dict[str, Any]] = []
