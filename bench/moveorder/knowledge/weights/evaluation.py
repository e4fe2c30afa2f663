"""The weights of a feature evaluation, and their file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from moveorder.errors import InputError, one_of, quote
from moveorder.games.traits import TRAITS
from moveorder.knowledge.weights.documents import check_keys, heading, read_document
from moveorder.members.parameters import Between, read_parameter
from moveorder_engines import load
from moveorder_engines.core import LARGEST_EVALUATION

MOST_PIECES = 64


@dataclass(frozen=True)
class FeatureSet:
    """A game's `Features`, with the name of their evaluation and the games that have them."""

    name: str
    games: tuple[str, ...]
    source: str
    pieces: tuple[int, int]
    summary: str
    revision: int

    def engine(self) -> Any:
        module, _, name = self.source.partition(".")
        return getattr(load(f"evaluations.{module}"), name)()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.engine().names)

    def hand_set(self) -> "Weights":
        return Weights.read(Path(__file__).with_name(f"{self.name}.toml"))


FEATURE_SETS = {
    name: FeatureSet(name, tuple(game for game in TRAITS if name in TRAITS[game].features), *found)
    for traits in TRAITS.values()
    for name, found in traits.features.items()
}


def feature_set(name: object) -> FeatureSet:
    return FEATURE_SETS[one_of(FEATURE_SETS, name, "unknown features")]


def usual_features(game: str) -> FeatureSet | None:
    return next((found for found in FEATURE_SETS.values() if game in found.games), None)


@dataclass(frozen=True)
class Weights:
    """A weight in each phase for each term: a feature, or a product such as `corners*parity`."""

    features: FeatureSet
    from_pieces: tuple[int, ...]  # a phase holds from this many pieces up to the next one's
    terms: Mapping[str, tuple[float, ...]]

    @classmethod
    def read(cls, path: Path, expected: FeatureSet | None = None) -> Self:
        return read_document(path, "weights", lambda keys: cls._from_keys(keys, expected))

    @classmethod
    def _from_keys(cls, keys: dict[str, Any], expected: FeatureSet | None) -> Self:
        check_keys(keys, ["features", "weights"], ["from_pieces", "products"])
        features = feature_set(keys["features"])
        if expected and features != expected:
            raise InputError(f"these are weights for {features.name}, not {expected.name}")
        from_pieces = check_phases(keys.get("from_pieces", [0]))
        linear, products = keys["weights"], keys.get("products", {})
        if not isinstance(linear, dict) or not isinstance(products, dict):
            raise InputError("weights and products must be tables")
        check_keys(linear, features.names, what="feature")
        _check_products(products, features.names)
        terms = {name: linear[name] for name in features.names} | products
        return cls(
            features,
            from_pieces,
            {term: _read_row(term, row, len(from_pieces)) for term, row in terms.items()},
        )

    @property
    def has_products(self) -> bool:
        return len(self.terms) > len(self.features.names)

    def text(self) -> str:
        """`[weights]` must be whole and comes last, so a file that is cut short is refused."""
        rows = {term: [f"{weight:z.10g}" for weight in row] for term, row in self.terms.items()}
        width = max(len(cell) for row in rows.values() for cell in row)
        lines = [
            *heading("weights"),
            f'features = "{self.features.name}"',
            f"from_pieces = {list(self.from_pieces)}",
        ]
        for title, keys in (
            ("products", {term: f'"{term}"' for term in rows if "*" in term}),
            ("weights", {term: term for term in rows if "*" not in term}),
        ):
            lines += ["", f"[{title}]"] if keys else []
            for term, key in keys.items():
                cells = ", ".join(cell.rjust(width) for cell in rows[term])
                lines.append(f"{key.ljust(max(map(len, keys.values())))} = [{cells}]")
        return "\n".join(lines) + "\n"

    def engine(self) -> Any:
        names, phases = self.features.names, []
        for phase, fewest in enumerate(self.from_pieces):
            weights = {term: row[phase] for term, row in self.terms.items()}
            linear = [weights.pop(name) for name in names]
            products = {tuple(map(names.index, term.split("*"))): weights[term] for term in weights}
            phases.append((fewest, linear, products))
        return load("evaluations.weighted").Weighted(self.features.engine(), phases)


def check_phases(given: Any) -> tuple[int, ...]:
    whole = isinstance(given, list) and all(type(pieces) is int for pieces in given)
    if not (
        whole and given[:1] == [0] and given == sorted(set(given)) and given[-1] <= MOST_PIECES
    ):
        raise InputError(
            f"from_pieces must be a list that rises from 0 to at most {MOST_PIECES}, "
            f"not {quote(given)}"
        )
    return tuple(given)


def _check_products(products: Mapping[str, object], names: tuple[str, ...]) -> None:
    for term in products:
        factors = term.split("*")
        if len(factors) != 2:
            raise InputError(f'a product is written "{names[0]}*{names[1]}", not {quote(term)}')
        check_keys(factors, (), names, what="feature")
        if factors[0] != factors[1] and f"{factors[1]}*{factors[0]}" in products:
            raise InputError(f"the product {term} is given both ways round")


def _read_row(term: str, given: Any, phases: int) -> tuple[float, ...]:
    row = given if isinstance(given, list) else [given] * phases
    if len(row) != phases:
        raise InputError(f"{term} needs a weight for each of {phases} phases, not {len(row)}")
    weight = read_parameter(
        term, Annotated[float, Between(-LARGEST_EVALUATION, LARGEST_EVALUATION)]
    )
    return tuple(float(weight.check(each)) for each in row)
