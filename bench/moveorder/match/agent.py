"""The description of an agent: small, picklable, and the same in Python, configs and flags."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal, Self

from moveorder import spec
from moveorder.errors import SpecError, quote, suggest
from moveorder.parameters import Between, read_parameters
from moveorder.plugins.adapting import label_of
from moveorder.registry import Kind
from moveorder.searching import MAX_NODE_LIMIT
from moveorder_engines.core import DEEPEST

MEMBERS: tuple[Kind, ...] = ("ordering", "algorithm", "evaluation")
KNOWLEDGE = ("library", "book", "memory", "endgame")
_MAY_BE_OBJECTS = ("ordering", "evaluation", *KNOWLEDGE)


@dataclass(frozen=True, kw_only=True)
class Agent:
    """How to choose moves: by a search within a depth or a budget for each move, or at random.

    With `node_limit` or `time_limit` the search deepens until the budget ends. Each kind of
    knowledge is a file or an object, and is consulted but never changed.
    """

    depth: Annotated[int, Between(1, DEEPEST)] | None = None
    node_limit: Annotated[int, Between(1, MAX_NODE_LIMIT)] | None = None
    time_limit: Annotated[float, Between(1e-6, 1e6)] | None = None
    ordering: Any = "none"
    algorithm: str = "alpha-beta"
    evaluation: Any = "strength"
    ties: Literal["first", "random"] = "first"
    jumps: Literal["search", "evaluation"] = "search"
    library: Any = None
    book: Any = None
    memory: Any = None
    memory_at: Literal["root", "leaves", "both"] = "both"
    endgame: Any = None
    random: bool = False

    def __post_init__(self) -> None:
        for key, value in self._settings().items():
            if value is None:
                raise SpecError(f"{key} cannot be None")
            if key not in _MAY_BE_OBJECTS:
                object.__setattr__(self, key, _PARAMETERS[key].check(value))
            elif isinstance(value, os.PathLike):
                object.__setattr__(self, key, os.fspath(value))
            elif isinstance(value, int | float | list | dict):
                wanted = "a spec" if key in MEMBERS else "a file"
                raise SpecError(f"{key} must be {wanted}, not {quote(value)}")
        if self.random:
            for key in sorted(self._settings().keys() - {"random", *KNOWLEDGE[:2], "endgame"}):
                raise SpecError(f"a random agent does not search, so it has no use for {key}")
        elif not (self.depth or self._has_budget):
            raise SpecError("an agent needs a depth, a node_limit or a time_limit, or is random")

    @classmethod
    def of(cls, given: "Agent | str | Mapping[str, Any]") -> "Agent":
        """From an agent, a table of its keys, `random`, or text such as `depth=4, ties=random`."""
        if isinstance(given, Agent):
            return given
        keys = given if isinstance(given, Mapping) else keys_of(given)
        for key in keys:
            if key not in _PARAMETERS:
                raise SpecError(f"an agent has no key {quote(key)}. {suggest(key, _PARAMETERS)}")
        return cls(**keys)

    @property
    def _has_budget(self) -> bool:
        return bool(self.node_limit or self.time_limit)

    @property
    def _uses_chance(self) -> bool:
        """Whether its games can differ from one seed to another."""
        return self.random or self.ties == "random"

    def _settings(self) -> dict[str, Any]:
        """The keys that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}

    def _specs(self) -> list[tuple[Kind, str]]:
        return [(kind, getattr(self, kind)) for kind in MEMBERS]

    def _knowledge(self) -> dict[str, Any]:
        return {key: value for key, value in self._settings().items() if key in KNOWLEDGE}

    def _knowing(self, knowledge: Mapping[str, Any]) -> Self:
        """The same agent, with these kinds of knowledge replaced."""
        return replace(self, **knowledge)

    def __str__(self) -> str:
        shown = {key: _shown(key, value) for key, value in self._settings().items()}
        if shown.pop("random", False):
            return str(spec.Call("random", shown))
        return ", ".join(f"{key}={spec.write_value(value)}" for key, value in shown.items())


def keys_of(text: str) -> dict[str, Any]:
    """The keys in an agent's text, not yet checked."""
    if not isinstance(text, str):
        raise SpecError(f"expected an agent, such as 'depth=4' or 'random', not {quote(text)}")
    is_bare = re.match(rf"\s*{spec.NAME}\s*=", text)
    try:
        call, *others = spec.parse(f"search({text})" if is_bare else text)
    except SpecError as error:
        raise (_as_typed(error, text) if is_bare else error) from None
    if others or call.name not in ("search", "random"):
        raise SpecError(f"{quote(text)} is no agent: write 'random', or keys as in 'depth=4'")
    return {"random": call.name == "random", **call.arguments}


def _as_typed(error: SpecError, text: str) -> SpecError:
    """The error without the call that was put around an agent's keys."""
    found = re.fullmatch(r"in .* at character (\d+): (.*)", str(error), re.DOTALL)
    if not found:
        return error
    at = min(int(found[1]) - len("search("), len(text) + 1)
    cause = found[2].replace("',' or ')'", "',' before the next key")
    return SpecError(f"in {quote(text)} at character {at}: {cause}")


def _shown(key: str, value: Any) -> spec.Value:
    if isinstance(value, spec.Value):
        return value
    return label_of(value) if key in MEMBERS else type(value).__name__


_PARAMETERS = read_parameters(Agent)
