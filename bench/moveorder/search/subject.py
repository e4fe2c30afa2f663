"""The subject: what gets measured. Python, configs, flags and the page all fill in this model."""

import inspect
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Final, Literal, NamedTuple, TypeVar

from moveorder.errors import SpecError, quote, suggest
from moveorder.members import registry, spec
from moveorder.members.parameters import Above, Between, Parameter, read_parameter
from moveorder.members.plugins.registering import as_spec
from moveorder.search.uci import options as engine_options
from moveorder_engines.core import DEEPEST

PRESETS: dict[str, dict[str, Any]] = tomllib.loads(
    Path(__file__).with_name("presets.toml").read_text()
)

END: Final = "end"
Depth = int | Literal["end"]
Model = TypeVar("Model", bound="Subject")
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, init=False)
class Subject:
    """A field here is a keyword of `search`, a key of variants and agents, a flag and a control.

    One annotated as `Any` takes a text, or an object in its place.
    """

    depth: Annotated[Depth, Between(0, DEEPEST), "Plies to search, or end to solve."] | None = None
    node_limit: (
        Annotated[int, Between(1, 10**18), "Stop after this many nodes + probes."] | None
    ) = None
    time_limit: Annotated[float, Above(0), "Stop after this many seconds."] | None = None
    ordering: Annotated[Any, "Which moves to try first."] = "none"
    algorithm: Annotated[str, "How to search."] = "alpha-beta"
    evaluation: Annotated[Any, "How to judge the leaves."] = "strength"
    selectivity: Annotated[Any, "Which moves to search less deep, deeper or not at all."] = "none"
    engine: Annotated[Any, "A UCI program to search with, in place of our own search."] = None
    options: Annotated[Any, "The engine's options, as in 'Hash=16, Skill Level=3'."] = ""
    engine_timeout: (
        Annotated[float, Above(0), "An engine that is silent for this many seconds has hung."]
        | None
    ) = None

    # The keys that an engine can honour, besides its own. Any other is refused.
    _WITH_ENGINE: ClassVar[tuple[str, ...]] = ("depth", "node_limit", "time_limit")

    def __init__(self, /, **given: Any) -> None:
        """Only the given keys are checked, so this also serves to change a copy."""
        keys = keys_of(type(self))
        for name, value in with_preset(given).items():
            if name not in keys:
                raise SpecError(f"unknown key {quote(name)}. {suggest(str(name), keys)}")
            vars(self)[name] = keys[name].check(value)
        if self.engine is not None or self.options or self.engine_timeout:
            _check_engine(self, self._WITH_ENGINE, given.get("preset"))


ENGINE_KEYS = ("engine", "options", "engine_timeout")


def _check_engine(subject: Subject, honoured: tuple[str, ...], preset: str | None) -> None:
    if subject.engine is None:
        for name in (name for name in ENGINE_KEYS if getattr(subject, name)):
            raise SpecError(f"{name} is for an engine, and none is named")
        return
    given = ({"preset": preset} if preset else {}) | settings_of(subject)
    if not isinstance(subject.engine, str) or not subject.engine.isprintable():
        raise SpecError(f"engine must be a program's path, not {quote(subject.engine)}")
    if not subject.engine:
        raise SpecError("engine is empty: give a program's path")
    for name in (name for name in given if name not in (*ENGINE_KEYS, *honoured)):
        raise SpecError(
            f"an engine searches in its own way, so it cannot honour {name} = {quote(given[name])}"
        )
    if subject.depth is not None and subject.depth not in range(1, DEEPEST + 1):
        raise SpecError(
            f"an engine's depth must be from 1 to {DEEPEST}, not {quote(subject.depth)}"
        )


MEMBERS: tuple[registry.Kind, ...] = tuple(
    kind for field in fields(Subject) for kind in registry.KINDS if kind == field.name
)


class Key(Parameter):
    """A key of a subject. None stands for one that has no default and is not given."""

    def check(self, given: object) -> Any:
        if self.name == "options":
            return engine_options.spelling(given)
        if given is None and self.default is None:
            return None
        if self.kind:
            return super().check(given)
        if isinstance(given, int | float | list | dict | None):
            wanted = "a spec or a plug-in" if self.name in MEMBERS else "a file"
            raise SpecError(f"{self.name} must be {wanted}, not {quote(given)}")
        return os.fspath(given) if isinstance(given, os.PathLike) else given

    def check_plain(self, given: object) -> Any:
        """Where objects cannot go, as in a file."""
        checked = self.check(given)
        return checked if self.kind or given is None else replace(self, kind=str).check(checked)


def _keys(model: Any) -> dict[str, Key]:
    found = [read_parameter(field.name, field.type, field.default) for field in fields(model)]
    about = "A subject with a name, which the other keys override."
    found.append(read_parameter("preset", Annotated[Literal[*PRESETS], about], None))
    return {parameter.name: Key(**vars(parameter)) for parameter in found}


keys_of: Callable[[type], dict[str, Key]] = cache(_keys)


def with_preset(keys: Mapping[str, Any]) -> dict[str, Any]:
    """The keys, with those that `preset` stands for in its place."""
    own = dict(keys)
    if (name := own.pop("preset", None)) is None:
        return own
    preset = PRESETS[keys_of(Subject)["preset"].check(name)]
    return {key: value for key, value in preset.items() if key != "about"} | own


def preset_hint(subject: Subject, key: str) -> str:
    """For the end of a message about a member that its user may never have written."""
    for name, preset in PRESETS.items():
        if preset.get(key) == getattr(subject, key):
            return f". It comes with the preset {name}: give another {key} beside that"
    return ""


def overlay(defaults: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """The nearer table wins, and so does its preset. An engine's options are merged."""
    if defaults.get("options") and own.get("options") is not None:
        own = {**own, "options": engine_options.merged(defaults["options"], own["options"])}
    names = own.get("preset", [])
    presets = names if isinstance(names, list) else [names]
    replaced = {key for name in presets for key in with_preset({"preset": name})}
    return {key: value for key, value in defaults.items() if key not in replaced} | dict(own)


def takes_subject(function: Function, model: type[Subject] = Subject) -> Function:
    """Show the subject's keys in a function's signature, in place of its `**keys`."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=key.default)
        for name, key in keys_of(model).items()
        if name not in signature.parameters
    ]
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *added])
    return function


def flag(name: str, given: object) -> bool:
    """Only true or false, as any text would otherwise be true."""
    return given if isinstance(given, bool) else bool(read_parameter(name, bool).check(given))


def changed(subject: Model, keys: Mapping[Any, Any]) -> Model:
    copy = object.__new__(type(subject))
    vars(copy).update(vars(subject))
    type(subject).__init__(copy, **keys)
    return copy


def settings_of(subject: Subject) -> dict[str, Any]:
    """The keys that differ from their defaults."""
    values = ((field, getattr(subject, field.name)) for field in fields(subject))
    return {field.name: value for field, value in values if value != field.default}


def specs_of(subject: Subject) -> list[tuple[registry.Kind, str]]:
    """Its members. A plug-in object among them is registered, and each use then gets a copy.

    Full width is left out, as stores of the first formats know no selectivity.
    """
    specs = [(kind, as_spec(kind, getattr(subject, kind))) for kind in MEMBERS]
    return [named for named in specs if named != ("selectivity", "none")]


def names_of(subject: Subject, kind: registry.Kind) -> list[str]:
    """Those in its stack of that kind. An ordering that is a class or an object has none."""
    if kind == "selectivity":
        return [choice.member.name for choice in selectivities_of(subject)]
    given = getattr(subject, kind)
    stack = registry.resolve_stack(kind, given) if isinstance(given, str) else ()
    return [choice.member.name for choice in stack]


def selectivities_of(subject: Subject) -> list[registry.Choice]:
    """Empty at full width."""
    stack = registry.resolve_stack("selectivity", as_spec("selectivity", subject.selectivity))
    return [choice for choice in stack if choice.member.name != "none"]


def spellings_of(subject: Subject) -> dict[str, str]:
    """Its members in their one spelling, under which results are stored."""
    return {kind: registry.spelling(kind, text) for kind, text in specs_of(subject)}


def algorithm_of(subject: Subject) -> registry.Choice:
    """A budget without a depth turns on deepening. An engine deepens by itself."""
    text = subject.algorithm
    algorithm = registry.resolve("algorithm", text)
    is_budgeted = subject.depth is None and (subject.node_limit or subject.time_limit)
    if subject.engine or not is_budgeted or algorithm.value("deepening"):
        return algorithm
    if "deepening" in spec.parse(text)[0].arguments:
        raise SpecError(f"{text} needs a depth: a limit alone turns on deepening")
    return registry.resolve("algorithm", text, deepening=True)


class Limits(NamedTuple):
    """Where a search ends, as the core takes it: 0 is no limit."""

    depth: int
    nodes: int
    seconds: float


def limits_of(subject: Subject) -> Limits:
    depth, nodes, seconds = subject.depth, subject.node_limit, subject.time_limit
    if depth is None and not (nodes or seconds):
        raise SpecError("give a depth, a node_limit or a time_limit")
    return Limits(depth if isinstance(depth, int) else DEEPEST, nodes or 0, seconds or 0)
