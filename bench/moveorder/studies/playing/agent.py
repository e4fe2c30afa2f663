"""The agent: a subject with knowledge and a rule for ties, alike in Python, configs and flags."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from moveorder.errors import SpecError, quote
from moveorder.members import spec
from moveorder.members.parameters import Between, whole_number
from moveorder.members.plugins.registering import label_of
from moveorder.search.clocks import Clock
from moveorder.search.subject import END, MEMBERS, Subject, settings_of, takes_subject
from moveorder_engines.core import DEEPEST

KNOWLEDGE = ("endgame", "library", "book", "memory")  # in the order in which they are asked


@dataclass(frozen=True, init=False)
class Agent(Subject):
    """How to choose moves: by a search within a depth or a budget for each move, or at random.

    With `node_limit`, `time_limit` or a `clock` such as "10+0.1" the search deepens, even up to a
    `depth`, so that it always has a move. Each kind of knowledge is a file or an object, and is
    consulted but never changed.
    """

    ties: Literal["first", "random"] = "first"
    jumps: Literal["search", "evaluation"] = "search"
    library: Any = None
    book: Any = None
    memory: Any = None
    memory_at: Literal["root", "leaves", "both"] = "both"
    endgame: Any = None
    random: bool = False
    clock: str | None = None
    time_margin: Annotated[float, Between(0, 10)] = 0.1

    _WITH_ENGINE = ("depth", "node_limit", "time_limit", "clock", "time_margin", "library", "book")

    def __init__(self, /, **given: Any) -> None:
        if given.get("clock") is not None:
            given["clock"] = str(Clock(given["clock"]))
        super().__init__(**given)
        if self.random:
            for key in sorted(settings_of(self).keys() - {"random", "library", "book", "endgame"}):
                raise SpecError(f"a random agent does not search, so it has no use for {key}")
        elif self.memory is None and self.memory_at != Agent.memory_at:
            raise SpecError("memory_at does nothing without a memory")
        elif self.clock is None and self.time_margin != Agent.time_margin:
            raise SpecError("time_margin does nothing without a clock")
        elif self.clock and self.time_limit:
            raise SpecError("a clock decides the time for each move, so leave out time_limit")
        elif self.depth == END:
            raise SpecError(f"an agent must always have a move, so its depth cannot be {END!r}")
        elif self.depth is not None:
            whole_number("depth", self.depth, 1, DEEPEST)
        elif not (self.node_limit or self.time_limit or self.clock):
            raise SpecError(
                "an agent needs a depth, a node_limit, a time_limit or a clock, or is random"
            )

    @classmethod
    def of(cls, given: "Agent | str | Mapping[str, Any]") -> "Agent":
        """From an agent, a table of its keys, `random`, or text such as `depth=4, ties=random`."""
        if isinstance(given, Agent):
            return given
        return cls(**given if isinstance(given, Mapping) else read_keys(given))

    def __str__(self) -> str:
        shown = {key: _shown(key, value) for key, value in settings_of(self).items()}
        if shown.pop("random", False):
            return str(spec.Call("random", shown))
        return ", ".join(f"{key}={spec.write_value(value)}" for key, value in shown.items())


takes_subject(Agent.__init__, Agent)


def read_keys(text: str) -> dict[str, Any]:
    """The keys in an agent's text, not yet checked."""
    if not isinstance(text, str):
        raise SpecError(f"expected an agent, such as 'depth=4' or 'random', not {quote(text)}")
    if re.match(rf"\s*{spec.NAME}\s*=", text):
        return spec.parse_arguments(text)
    call, *others = spec.parse(text)
    if others or call.name not in ("search", "random"):
        raise SpecError(f"{quote(text)} is no agent: write 'random', or keys as in 'depth=4'")
    return {"random": call.name == "random", **call.arguments}


def knowledge_of(agent: Agent) -> dict[str, Any]:
    return {kind: getattr(agent, kind) for kind in KNOWLEDGE if getattr(agent, kind) is not None}


def _shown(key: str, value: Any) -> spec.Value:
    if isinstance(value, spec.Value):
        return value
    return label_of(value) if key in MEMBERS else type(value).__name__
