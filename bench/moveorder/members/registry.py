"""The one list of the members of every kind, and the meaning of a spec."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, Protocol, TypeVar, get_args

from moveorder.errors import SpecError, quote, suggest, told_as
from moveorder.members import spec
from moveorder.members.digests import file_digest
from moveorder.members.parameters import REQUIRED, Parameter, read_parameters

Kind = Literal["game", "evaluation", "ordering", "algorithm", "selectivity"]
KINDS: tuple[Kind, ...] = get_args(Kind)

Builder = TypeVar("Builder", bound=Callable[..., Any])

_place: ContextVar[tuple[Path, Mapping[Path, Path], set[Path]]] = ContextVar("place")


@contextmanager
def relative_to(folder: Path, stand_ins: Mapping[Path, Path] | None = None) -> Iterator[set[Path]]:
    """Meanwhile, files are looked for from this folder, and some are replaced by `stand_ins`.

    It gives the set of those that are looked for.
    """
    located: set[Path] = set()
    token = _place.set((folder, stand_ins or {}, located))
    try:
        yield located
    finally:
        _place.reset(token)


def with_home(path: str | os.PathLike[str]) -> str:
    """A leading ~ is replaced. That of an unknown user stays, where `Path.expanduser` raises."""
    return os.path.expanduser(path)  # noqa: PTH111


def locate(given: str) -> Path:
    """The file that a spec or a config names."""
    folder, stand_ins, located = _place.get((Path(), {}, set()))
    located.add(path := folder / with_home(given))
    return stand_ins.get(path.resolve(), path.resolve()) if stand_ins else path


class Offer(Protocol):
    """What a member can ask of a game."""

    name: str

    @property
    def feature_names(self) -> list[str]: ...


@dataclass(frozen=True, eq=False)
class Member:
    kind: Kind
    name: str
    build: Callable[..., Any]
    # It changes whenever the member's counts do. A plug-in's is a hash of its source.
    revision: Callable[[], str]
    summary: str
    games: tuple[str, ...] = ()  # the only games that it works on; none means all
    plugin: object = None  # the user's class or object
    features: tuple[str, ...] = ()  # those that a game must have; "board" counts as one
    # The further parameters that some arguments open up.
    more: Callable[[Mapping[str, object]], dict[str, Parameter]] | None = None
    revised: Callable[["Choice"], str] | None = None  # what some arguments add to the revision
    takes: tuple[str, ...] = ()  # the members that can be its terms

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return read_parameters(self.build)

    @property
    def needs_argument(self) -> bool:
        return bool(self.takes) or any(it.default is REQUIRED for it in self.parameters.values())

    def parameters_for(self, arguments: Mapping[str, object]) -> dict[str, Parameter]:
        return self.parameters | self.more(arguments) if self.more else self.parameters

    def objection(self, game: Offer) -> str | None:
        """Why it does not work on a game, if it does not."""
        if self.games and game.name not in self.games:
            return f"the {self.kind} {self.name} is for {' and '.join(self.games)}, not {game.name}"
        for feature in self.features:
            if feature not in game.feature_names:
                return (
                    f"the {self.kind} {self.name} needs the feature {quote(feature)}, which "
                    f"{game.name} lacks. {suggest(feature, game.feature_names)}"
                )
        return None

    def choose(self, arguments: Mapping[str, object], terms: Sequence[spec.Call] = ()) -> "Choice":
        with told_as(SpecError, f"{self.kind} {self.name}", SpecError):
            if terms and not self.takes:
                raise SpecError(f"expected a parameter, as in name=value, not {terms[0]}")
            summed = [choice for term in terms for choice in resolve_stack(self.kind, str(term))]
            if self.takes and not (summed and all(it.member.name in self.takes for it in summed)):
                raise SpecError(f"it needs terms, and each must be {' or '.join(self.takes)}")
            parameters = self.parameters_for(arguments)
            for key in arguments.keys() - parameters.keys():
                raise SpecError(f"it has no parameter {key!r}. {suggest(key, parameters)}")
            given = {}
            for key, parameter in parameters.items():
                if key in arguments:
                    given[key] = parameter.check(arguments[key])
                elif parameter.default is REQUIRED:
                    raise SpecError(f"it needs a value for {key}")
        changed = {key: new for key, new in given.items() if new != parameters[key].default}
        return Choice(self, changed, tuple(sorted(summed, key=str)))


@dataclass(frozen=True)
class Choice:
    """A member with the arguments that differ from its defaults."""

    member: Member
    arguments: Mapping[str, spec.Value]
    terms: tuple["Choice", ...] = ()

    def __str__(self) -> str:
        return self._spelling

    @cached_property
    def _spelling(self) -> str:
        terms = tuple(spec.Call(term.member.name, term.arguments) for term in self.terms)
        return str(spec.Call(self.member.name, self.arguments, terms))

    def value(self, key: str, otherwise: Any = None) -> Any:
        parameter = self.member.parameters.get(key)
        return self.arguments.get(key, parameter.default if parameter else otherwise)

    def files(self) -> dict[str, Path]:
        """The arguments of the parameters that are annotated as `Path`."""
        return {
            key: locate(str(value))
            for key, value in self.arguments.items()
            if key in self.member.parameters and self.member.parameters[key].is_file
        }

    def revision(self) -> str:
        """The member's revision, and a hash of each file that it reads."""
        parts = [self.member.revision(), self.member.revised(self) if self.member.revised else ""]
        for path in self.files().values():
            with told_as(SpecError, f"{self}: cannot read {path}", OSError):
                parts.append(file_digest(path))
        return "-".join(filter(None, parts))

    def idle(self, **facts: object) -> Iterator[str]:
        """A sentence for each argument that does nothing, beside the others and these facts."""
        parameters = self.member.parameters
        for key in filter(parameters.get, self.arguments):
            for acts, otherwise in parameters[key].needs:
                if not acts(SimpleNamespace(**{k: self.value(k) for k in parameters}, **facts)):
                    yield f"{key} does nothing {otherwise}"

    def build(self) -> Any:
        if self.member.kind != "algorithm":  # which is judged with its subject's depth
            for sentence in self.idle():
                raise SpecError(f"{self.member.kind} {self}: {sentence}")
        return self.member.build(*self.terms, **{**self.arguments, **self.files()})


_members: dict[Kind, dict[str, Member]] = {kind: {} for kind in KINDS}
_aliases: dict[Kind, dict[str, str]] = {kind: {} for kind in KINDS}
# Each is called once, to register more members, when the built-in ones are not enough.
discoverers: list[Callable[[], None]] = []


def built_in(
    kind: Kind, name: str, *, revision: int | Callable[[], str], **fields: Any
) -> Callable[[Builder], Builder]:
    """Register a builder: its annotated arguments are parameters, its docstring the summary."""

    def register(build: Builder) -> Builder:
        own = revision if callable(revision) else lambda: str(revision)
        _members[kind][name] = Member(kind, name, build, own, summary_of(build), **fields)
        return build

    return register


def alias(kind: Kind, name: str, meaning: str) -> None:
    _aliases[kind][name] = meaning


def is_built_in(kind: Kind, name: str) -> bool:
    known = _members[kind].get(name)
    return name in _aliases[kind] or (known is not None and known.plugin is None)


def add_plugin(member: Member) -> None:
    """A plug-in replaces an earlier one of its name, as when a notebook's cell is run again."""
    if is_built_in(member.kind, member.name):
        raise SpecError(f"the {member.kind} {member.name!r} is built in: choose another name")
    _members[member.kind][member.name] = member
    _plain_stack.cache_clear()


def known_plugin(kind: Kind, plugin: object) -> Member | None:
    """The member that a class already is. An object may have changed, so it is never known."""
    known = _members[kind].values() if isinstance(plugin, type) else ()
    return next((member for member in known if member.plugin is plugin), None)


def summary_of(build: object) -> str:
    return " ".join(inspect.cleandoc(build.__doc__ or "").split("\n\n")[0].split())


def members(kind: Kind) -> dict[str, Member]:
    while discoverers:
        discoverers.pop()()
    return _members[kind]


def aliases(kind: Kind) -> dict[str, str]:
    return _aliases[kind]


def resolve_stack(kind: Kind, text: str, **extra: object) -> Sequence[Choice]:
    if not isinstance(text, str):
        raise SpecError(f"the {kind} must be a spec or a plug-in, not {quote(text)}")
    return _stack(kind, text, extra) if extra else _plain_stack(kind, text)


@lru_cache(maxsize=8192)  # the variants of a large sweep fit, as written and in their one spelling
def _plain_stack(kind: Kind, text: str) -> tuple[Choice, ...]:
    return tuple(_stack(kind, text, {}))


def _stack(kind: Kind, text: str, extra: Mapping[str, object]) -> list[Choice]:
    choices = []
    for call in spec.parse(text):
        parts: tuple[spec.Call, ...] = (call,)
        if call.name in aliases(kind):
            parts = spec.parse(_aliases[kind][call.name])
            if call.arguments and len(parts) > 1:
                raise SpecError(f"{call.name} takes no parameters: it is {spec.write(parts)}")
        for part in parts:
            arguments = {**part.arguments, **call.arguments, **extra}
            choices.append(find(kind, part.name).choose(arguments, call.terms or part.terms))
    return choices


def spelling(kind: Kind, text: str) -> str:
    """The one way to write a spec: no aliases, and no argument that has its default value."""
    return "+".join(map(str, resolve_stack(kind, text)))


def resolve(kind: Kind, text: str, **extra: object) -> Choice:
    first, *others = resolve_stack(kind, text, **extra)
    if others:
        raise SpecError(
            f"only orderings stack with '+', and selectivities, not the {kind} {quote(text)}"
        )
    return first


def find(kind: Kind, name: str) -> Member:
    # Reading the entry points is slow, so built-in names do without.
    if name not in _members[kind] and name not in members(kind):
        hint = suggest(name, [*_members[kind], *_aliases[kind]])
        own = "" if kind == "algorithm" else ". One of your own needs its plug-in: --plugin FILE"
        for other in KINDS:
            if name in _members[other] or name in _aliases[other]:
                hint, own = f"Give it as the {other}", ""
        raise SpecError(f"unknown {kind} {quote(name)}. {hint}{own}")
    return _members[kind][name]
