"""The keys of a config of kind "match". docs/matches.md says what each means."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from moveorder.config.sections import Label, Section, Seed, Settings, section_for
from moveorder.members.parameters import Above, Between, Needs
from moveorder.members.spec import parse_arguments
from moveorder.studies.playing.agent import KNOWLEDGE, Agent
from moveorder.studies.playing.openings import MAX_OPENING_PLIES, OPENING_PLIES
from moveorder.studies.playing.referee import Draw, Resign
from moveorder.studies.playing.teaching import MAX_GAMES

MAX_OPENINGS = 1_000_000

Openings = Annotated[int, Between(1, MAX_OPENINGS)]
Plies = Annotated[int, Between(0, MAX_OPENING_PLIES)]
Elo = Annotated[float, Between(-2000, 2000)]
_LISTED = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
Contenders = Annotated[list[str], Field(min_length=1), _LISTED]
_RANDOM_OPENINGS = Needs(lambda it: it.positions is None, "where the positions come from a file")
ErrorRate = Annotated[float, Above(0, 0.5)]


def _as_table(given: object) -> object:
    """Text may part its keys by spaces, as other match runners do."""
    if not isinstance(given, str):
        return given
    return parse_arguments(re.sub(r"(?<=\w)\s+(?=\w)", ",", given))


class SequentialKeys(Section):
    elo0: Elo = 0.0
    elo1: Elo
    alpha: ErrorRate = 0.05
    beta: ErrorRate = 0.05

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.elo0 >= self.elo1:
            raise ValueError("elo1 must be above elo0")
        return self


# What a match gives its agents, unless they say otherwise.
if TYPE_CHECKING:
    AgentDefaults = Section
else:
    AgentDefaults = section_for(Agent, without=(*KNOWLEDGE, "random"))


class SharedKeys(AgentDefaults):
    """A match's keys that may also stand at the top of the config, for all its matches."""

    game: str | None = None
    players: int | None = None
    openings: Openings | None = None
    opening_plies: Annotated[Plies, _RANDOM_OPENINGS] = OPENING_PLIES
    positions: str | None = None
    ply: Annotated[int, Between(0, 10**9)] | None = None
    seed: Seed = 1
    sprt: SequentialKeys | None = None
    clock: str | float | None = None  # an agent's key, which may be a bare number of seconds
    resign: Annotated[Resign | None, BeforeValidator(_as_table)] = None
    draw: Annotated[Draw | None, BeforeValidator(_as_table)] = None


class MatchKeys(SharedKeys):
    label: Label | None = None
    group: Label | None = None
    agents: Annotated[list[Contenders], Field(min_length=2)]


class RecipeKeys(Section):
    """Knowledge that the run makes itself. Its kind checks `pieces`, `plies` and `min_games`."""

    kind: Literal["library", "book", "memory", "endgame"]
    game: str | None = None
    players: int | None = None
    pieces: int | None = None
    plies: int | None = None
    min_games: int | None = None
    records: list[str] = []
    teacher: str | None = None
    games: Annotated[int, Between(0, MAX_GAMES)] = 0
    consult: bool = False
    opening_plies: Plies = OPENING_PLIES
    seed: Seed = 1
    audit: bool = False

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if bool(self.teacher) != bool(self.games):
            raise ValueError("a teacher needs a number of games, and games need a teacher")
        for key in sorted(self.model_fields_set & {"consult", "opening_plies", "seed"}):
            if not self.teacher:
                raise ValueError(f"{key} does nothing without a teacher")
        if self.kind == "endgame" and (self.teacher or self.records or self.audit):
            raise ValueError("an endgame table is solved: it takes no teacher, records or audit")
        if self.kind == "memory" and self.records:
            raise ValueError("records: a memory holds searches, so it needs a teacher")
        if self.kind != "endgame" and not (self.records or self.teacher):
            raise ValueError("it needs a teacher and games, or records")
        return self


class ConfigKeys(Settings, SharedKeys):
    note: str = ""
    trials: Openings | None = None
    export: bool = False
    agents: dict[str, dict[str, Any]] = {}
    knowledge: dict[str, RecipeKeys] = {}
    matches: Annotated[list[dict[str, Any]], Field(min_length=1)]
