"""The tables of a config. pydantic sees to their shape, and a `Parameter` checks each value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
    model_validator,
)

from moveorder.config.reading import ConfigFile
from moveorder.errors import InputError, quote, suggest
from moveorder.members.parameters import Between, Parameter, read_parameter
from moveorder.search.subject import MEMBERS, Subject, keys_of
from moveorder_engines.core import DEEPEST

Seed = Annotated[int, Between(0, 2**63 - 1)]
Depth = Annotated[int, Between(1, DEEPEST)]
Label = Annotated[str, Field(min_length=1, max_length=200)]
_STORE = "store.sqlite"


class Section(BaseModel):
    """A table of a config. Unknown keys and values of the wrong type are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _check_values(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        keys = parameters_of(cls)
        for name in (name for name in table if name not in keys):
            raise InputError(f"unknown key {quote(name)}. {suggest(str(name), keys)}")
        return {name: _checked(keys[name], value) for name, value in table.items()}

    @classmethod
    def read(cls, keys: object) -> Self:
        """Raises InputError; use it under `ConfigFile.blamed`."""
        try:
            return cls.model_validate(keys)
        except ValidationError as error:
            first = error.errors()[0]
        *above, key = first["loc"] or ("",)
        if first["type"] == "missing":
            place, cause = above, f"the key {key!r} is missing"
        elif first["type"] == "value_error":
            cause = str(first["ctx"]["error"])
            place = above if cause.startswith(f"{key} ") else [*first["loc"]]
        else:
            wanted = re.sub(r"^Input should|^\w+ should", "must", first["msg"])
            wanted = re.sub(r"a valid dictionary.*", "a table", wanted).replace(" valid ", " ")
            wanted = wanted.replace("a integer", "an integer").replace(" after validation", "")
            place = [*first["loc"]]
            cause = wanted if ", not " in wanted else f"{wanted}, not {quote(first['input'])}"
        named = "".join(f"[{at + 1}]" if isinstance(at, int) else f".{at}" for at in place)
        raise InputError(f"{named.removeprefix('.')}: {cause}" if named else cause)


class Settings(Section):
    """The keys that a config of any kind may have."""

    kind: str = "search"
    title: str = ""
    plugins: list[str] = []
    seed: Seed = 1


def section_for(model: type[Subject], without: tuple[str, ...] = ()) -> type[Section]:
    """A subject's keys as a table. The subject's own checks judge the values."""
    keys = sorted(keys_of(model).values(), key=lambda key: key.name not in MEMBERS)
    fields: dict[str, Any] = {
        key.name: (Annotated[Any, AfterValidator(key.check_plain)], key.default)
        for key in keys
        if key.name not in without
    }
    return create_model(
        f"{model.__name__}Keys", __base__=Section, __module__=model.__module__, **fields
    )


if TYPE_CHECKING:
    SubjectKeys = Section
else:
    SubjectKeys = section_for(Subject)


@cache
def parameters_of(section: type[Section]) -> dict[str, Parameter]:
    fields = section.model_fields.items()
    return {name: read_parameter(name, it.rebuild_annotation(), it.default) for name, it in fields}


def _checked(parameter: Parameter, value: object) -> object:
    """What has the wrong shape is left to pydantic."""
    if isinstance(value, list):
        return [_checked(parameter.items, item) for item in value] if parameter.items else value
    return parameter.check(value) if parameter.kind and value is not None else value


def refuse_idle_keys(config: ConfigFile, tables: Sequence[Section]) -> None:
    """Those whose `Needs` are met in none of the `tables`, which are the cases or the matches."""
    if Path(config.place).name == "config.toml" and Path(config.place).with_name(_STORE).exists():
        return  # a result folder's config spells out every key
    keys = parameters_of(type(tables[0]))
    for key, given in _written(config.keys):
        for acts, otherwise in keys[key].needs if key in keys else ():
            if given != keys[key].default and not any(map(acts, tables)):
                raise config.error("", f"{key} does nothing {otherwise}")


def _written(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    yield from table.items()
    for name in "cases", "conditions", "variants", "matches":
        for inner in table.get(name) or ():
            yield from _written(inner)
