"""Orderings from parts: tables of statistics and plain features, in a weighted sum."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from moveorder.errors import SpecError, quote, suggest
from moveorder.members.parameters import Between, Needs, Words
from moveorder.members.registry import Choice, alias, built_in
from moveorder_engines import load
from moveorder_engines.core import PASS_IDENTITY

_REVISION = 1
_MOST_WORDS = 8
_PLIES = 256  # above every ply, and every depth
_SCATTER = 0x9E3779B97F4A7C15  # its powers are the strides of a key that does not fit its table


def _under(*rules: str) -> Needs:
    return Needs(lambda it: it.rule in rules, f"unless rule is {' or '.join(rules)}")


_SIGN = Needs(lambda it: it.weight == -1, "outside a sum, but for its sign")
_OTHER_KEY = Needs(
    lambda it: it.after and it.earlier not in ("", it.key),
    "without after, or where it is empty or the key itself",
)
_NO_CREDIT = Needs(lambda it: it.credit != "best", "where every node gives credit")
_CREDITED = Needs(lambda it: it.rule != "replies", "where rule is replies")
_COUNTING = _under("gravity", "sum", "ratio")

Weight = Annotated[int, Between(-1000, 1000), _SIGN]
Share = Annotated[int, Between(0, 1000)]
Ceiling = Annotated[int, Between(1, 1_000_000)]
TableBits = Annotated[int, Between(8, 24)]
Tries = Literal["credited", "all"]


class _Key(NamedTuple):
    """The core's `Key`: a mask and strides, those of features by their places."""

    identity_mask: int
    seat: int
    ply: int
    depth: int
    of_move: dict[int, int]
    of_position: dict[int, int]


class FromParts:
    def parts(self, game: Any) -> list["Stats"]:
        raise NotImplementedError

    def engine(self, game: Any, spec: str) -> Any:
        parts = [part for part in self.parts(game) if part.weight]
        if not parts:
            raise SpecError("its weights are all 0")
        prefixes = [f"{number}. " * (len(parts) > 1) for number in range(1, len(parts) + 1)]
        return load("orderings.sums").Sum([*map(partial(_compiled, game, spec), parts, prefixes)])


@built_in("ordering", "stats", revision=_REVISION)
@dataclass(frozen=True)
class Stats(FromParts):
    """Moves by a table of statistics, which has an entry for each value of its key."""

    key: Annotated[str, Words] = "move"
    after: Annotated[int, Between(0, 8)] = 0
    earlier: Annotated[str, Words, _OTHER_KEY] | None = None
    rule: Literal["gravity", "sum", "ratio", "recency", "replies"] = "gravity"
    credit: Annotated[Literal["cutoffs", "above-alpha", "best"], _CREDITED] = "cutoffs"
    bonus: Annotated[Literal["square", "one", "depth", "exponential", "tried"], _COUNTING] = (
        "square"
    )
    penalty: Annotated[Share, _under("gravity", "sum")] = 100
    ceiling: Annotated[Ceiling, _under("gravity", "replies")] = 64
    tries: Annotated[Tries, _under("ratio"), _NO_CREDIT] = "credited"
    half_life: Annotated[Ceiling, _under("recency")] = 16
    ageing: Annotated[int, Between(0, 62), _COUNTING] = 0
    table_bits: TableBits = 20
    weight: Weight = 1

    def parts(self, game: Any) -> list["Stats"]:
        return [self]


@built_in("ordering", "feature", revision=_REVISION)
def feature(name: Annotated[str, Words], weight: Weight = 1) -> Stats:
    """Moves by one of their features, the highest first."""
    return Stats(name, rule="feature", weight=weight)  # type: ignore[arg-type]  # no table's rule


@built_in("ordering", "sum", revision=_REVISION, takes=("stats", "feature"))
class Sum(FromParts):
    """Moves by a weighted sum, as in sum(2*stats, stats(after=1), -1*feature(name=target))."""

    def __init__(self, *terms: Choice) -> None:
        self.terms = []
        for term in terms:  # only here may a part have any weight
            alone = term.member.choose({**term.arguments, "weight": 1}).build()
            self.terms.append(replace(alone, weight=term.value("weight")))

    def parts(self, game: Any) -> list[Stats]:
        return self.terms


@built_in("ordering", "modern", revision=_REVISION + 1)
@dataclass(frozen=True)
class Modern(FromParts):
    """Summed histories with penalties, after Stockfish's scheme. The main table's weight is 16."""

    reply: Share = 3  # these six, and the numbers of `blend`, are those of bench/tuned.csv
    follow_up: Share = 30
    distant: Share = 10
    by_ply: Share = 4
    penalty: Share = 221
    ceiling: Ceiling = 52
    captures: bool = True
    recency: Share = 0  # of History-ADS, which Stockfish does not have

    def parts(self, game: Any) -> list[Stats]:
        main = Stats(credit="above-alpha", bonus="depth", penalty=self.penalty, weight=16)
        main = replace(main, ceiling=self.ceiling)
        parts, key = [main, replace(main, key="move ply", weight=self.by_ply)], "move"
        parts += [Stats(rule="recency", weight=self.recency)]
        if self.captures and {"piece", "target", "captured"} <= game.move_features.keys():
            key = "piece seat target"
            parts += [replace(main, key=f"captured {key}"), feature("captured", 64)]
        weights = {1: self.reply, 2: self.follow_up, **dict.fromkeys((3, 4, 6), self.distant)}
        return parts + [replace(main, key=key, after=n, weight=weights[n]) for n in weights]


@built_in(
    "ordering", "continuation", revision=1, revised=lambda it: "2" * (not it.value("penalties"))
)
def continuation(
    distance: Annotated[int, Between(1, 8)] = 1,
    ceiling: Ceiling = 64,
    penalties: bool = True,
    table_bits: TableBits = 20,
) -> Stats:
    """History for each move made `distance` plies earlier, held under a ceiling by gravity."""
    return Stats(after=distance, ceiling=ceiling, penalty=100 * penalties, table_bits=table_bits)


@built_in("ordering", "relative-history", revision=1)
def relative_history(
    credit: Literal["best", "cutoffs"] = "cutoffs", tries: Tries = "credited"
) -> Stats:
    """Moves by their successes, divided by their tries at nodes that gave credit, or at all."""
    return Stats(rule="ratio", credit=credit, bonus="one", tries=tries, table_bits=24)


alias("ordering", "scan", "stats(credit=above-alpha, bonus=one, ceiling=32)")
alias("ordering", "tromp", "stats(rule=sum, bonus=tried)")
_GRAVITY = "credit=above-alpha, bonus=depth, penalty=200"
alias(
    "ordering",
    "blend",
    "sum(16*stats(credit=best, bonus=tried, penalty=156, ceiling=19), "
    f"23*stats({_GRAVITY}), 3*stats(key='move ply', {_GRAVITY}), 22*stats(after=1, {_GRAVITY}), "
    f"16*stats(after=2, {_GRAVITY}), 13*stats(after=3, {_GRAVITY}), "
    f"11*stats(after=4, {_GRAVITY}), 54*stats(rule=replies, ceiling=5), "
    "36*stats(rule=replies, key='move ply', ceiling=4), "
    "22*stats(rule=replies, after=1, ceiling=2))",
)


def _compiled(game: Any, spec: str, part: Stats, prefix: str) -> Any:
    key, entries = _key(part.key, game, 1 << part.table_bits)
    if not (key.identity_mask or key.seat or key.of_move):
        raise SpecError(f"{quote(part.key)} is the same for all moves of a node, so orders none")
    if part.rule == "feature" and [*key.of_move.values()] != [1]:  # type: ignore[comparison-overlap]
        raise SpecError(f"{quote(part.key)} is not one feature of a move")
    earlier, _ = _key(part.earlier or part.key, game, 1 << 64)
    bits = part.table_bits if part.after else min(part.table_bits, (entries - 1).bit_length())
    title = f"{prefix}{part.rule} by {part.key}" + f", {part.after} plies" * (part.after > 1)
    return load("orderings.sums").Part(part, key, earlier, 1 << bits, title, spec)


def _key(text: str, game: Any, room: int) -> tuple[_Key, int]:
    """With the number of its values. Where they fit the room, no two share a number."""
    actions, words = 1 << game.action_bits, text.split()
    features = game.position_features | game.move_features
    sizes = {name: highest - lowest + 1 for name, (lowest, highest, _) in features.items()}
    sizes |= {"move": game.players * actions, "action": actions, "seat": game.players}
    sizes |= {"ply": _PLIES, "depth": _PLIES}
    for word in words:
        if word not in sizes:
            raise SpecError(f"the game has no feature {quote(word)}. {suggest(word, sizes)}")
    if len(words) > _MOST_WORDS:
        raise SpecError(f"a key can have at most {_MOST_WORDS} words")
    if "move" in words and {"action", "seat"} & set(words):
        raise SpecError("seat and action do nothing beside move, which is both")
    strides, entries = {}, 1
    for word in sorted(words, key=lambda word: word not in ("move", "action")):
        strides[word], entries = entries, entries * sizes[word]
    if entries > room:
        strides = {word: pow(_SCATTER, at, 1 << 64) for at, word in enumerate(strides)}
    mask = PASS_IDENTITY if strides.pop("move", 0) else (actions - 1) * strides.pop("action", 0)
    seat, ply, depth = (strides.pop(word, 0) for word in ("seat", "ply", "depth"))
    of_move, of_position = (
        {place: strides.pop(name) for place, name in enumerate(names) if name in strides}
        for names in (game.move_features, game.position_features)
    )
    return _Key(mask, seat, ply, depth, of_move, of_position), entries
