"""Searches and perft from Python."""

from typing import Any

from moveorder.errors import InputError, SpecError, quote
from moveorder.games.position import Move, Position, Rules
from moveorder.games.typed_tree import Nested, TypedTree
from moveorder.members import registry
from moveorder.members.parameters import whole_number
from moveorder.members.plugins.failures import PluginGuard
from moveorder.search.building import AnySearcher, build_searcher
from moveorder.search.idle import refuse_idle, refuse_idle_anywhere
from moveorder.search.result import SearchResult
from moveorder.search.spares import Spares, key_of
from moveorder.search.subject import (
    END,
    Depth,
    Subject,
    algorithm_of,
    changed,
    flag,
    limits_of,
    takes_subject,
)
from moveorder_engines import load
from moveorder_engines.core import DEEPEST

_LIMITS = ("depth", "node_limit", "time_limit")
_spares = Spares(most=8, most_work=30_000)


class Searcher:
    """Makes searches that share their tables, as those of a trial do.

    It takes the same keywords as `search`. Use it on one thread at a time.
    """

    @takes_subject
    def __init__(self, game: Rules, *, diagnostics: bool = False, **keys: Any) -> None:
        if not isinstance(game, Rules):
            raise InputError(f"expected a game from moveorder.game, not {quote(game)}")
        self.game = game
        self._subject, self._diagnostics = Subject(**keys), diagnostics
        self._is_running = self._is_to_stop = False
        self._checked: object = None  # the manner of the last search
        self._build(self._subject)

    def search(
        self,
        position: Position,
        depth: Depth | None = None,
        *,
        node_limit: int | None = None,
        time_limit: float | None = None,
    ) -> SearchResult:
        """Search to `depth`, within `node_limit` nodes + probes and `time_limit` seconds.

        An argument that you leave out has the value that the searcher was made with. A limit
        without a depth turns on deepening. If a search turns deepening or solving on or off, it
        starts from empty tables.
        """
        if game_of(position) != self.game:
            raise InputError(f"this searcher plays {self.game}, not {position.game}")
        self._idle()
        given = zip(_LIMITS, (depth, node_limit, time_limit), strict=True)
        subject = changed(self._subject, {key: new for key, new in given if new is not None})
        limits = limits_of(subject)
        if _manner_of(subject) != self._checked:
            if (algorithm_of(subject), subject.depth == END) != self._built_for:
                self._build(subject)
            refuse_idle_anywhere(subject)
            refuse_idle(subject, self.game)
            self._checked = _manner_of(subject)
        self._is_running = True
        try:
            return self._built.search(position, limits)
        finally:
            self._is_running = self._is_to_stop = False

    def reset(self) -> None:
        """Empty the tables, as at the start of a trial."""
        self._idle().reset()

    def stop(self) -> None:
        """End the search in progress from another thread. If there is none, end the next one."""
        self._is_to_stop = True
        self._built.stop()

    def learned(self) -> dict[str, list[tuple[Move, int]]]:
        """The ordering's tables by title, each a list of (move, score) with the best first."""
        return self._idle().learned()

    def _build(self, subject: Subject) -> None:
        self._built = build_searcher(subject, self.game, diagnostics=self._diagnostics)
        self._built_for, self._checked = (algorithm_of(subject), subject.depth == END), None
        if self._is_to_stop:
            self._built.stop()

    def _idle(self) -> AnySearcher:
        if self._is_running:
            raise RuntimeError("this Searcher is in the middle of a search")
        return self._built


@takes_subject
def search(
    position: Position | Nested,
    depth: Depth | None = None,
    *,
    diagnostics: bool = False,
    **keys: Any,
) -> SearchResult:
    """Search a position once, from empty tables, and return a `SearchResult`.

    Give a `depth`, a `node_limit` or a `time_limit`. A limit without a depth turns on deepening.
    The other keywords are those of a subject, such as `ordering="tt+history"` or
    `preset="classic"`. With `diagnostics`, it also counts nodes by ply and cutoffs by rank.
    """
    position, subject = root_and_subject(position, depth, keys)
    rules, limits = game_of(position), limits_of(subject)
    members = {name: given for name, given in keys.items() if name not in _LIMITS}
    key = key_of(rules, members, _manner_of(subject), flag("diagnostics", diagnostics))
    if searcher := _spares.pop(key, None):
        searcher.reset()
    else:
        searcher = build_searcher(subject, rules, diagnostics=diagnostics)
        refuse_idle(subject, rules)
    found: SearchResult = searcher.search(position, limits)
    if subject.depth != END:  # whose table is large
        _spares.keep(key, searcher, found.work)
    return found


def _manner_of(subject: Subject) -> tuple[bool, ...]:
    """All that the checks and the building of a searcher read of the limits."""
    is_limited = bool(subject.node_limit or subject.time_limit)
    return subject.depth is None, subject.depth == END, is_limited


@PluginGuard()
def perft(position: Position, depth: int) -> int:
    """The number of leaves `depth` plies down, in the real turn order."""
    plies = whole_number("depth", depth, 0, DEEPEST)
    return int(load("search.perft").perft(game_of(position).engine, position.state, plies))


def game_of(position: Position) -> Rules:
    if not isinstance(position, Position):
        raise InputError(f"expected a position, as from game.start(), not {quote(position)}")
    return position.game


def root_and_subject(
    given: Position | Nested, depth: Depth | None, keys: dict[str, Any]
) -> tuple[Position, Subject]:
    """Nested lists become a position, to be searched to the leaves."""
    subject = Subject(depth=depth, **keys) if depth is not None else Subject(**keys)
    if not isinstance(given, list | tuple):
        return given, subject
    rules = TypedTree(given)
    if isinstance(subject.depth, int) and subject.depth < rules.height:
        raise InputError(
            f"depth {subject.depth} does not reach this tree's leaves at depth {rules.height}: "
            "leave the depth out"
        )
    if isinstance(subject.ordering, str):
        for choice in registry.resolve_stack("ordering", subject.ordering):
            if choice.files() and choice.member.plugin is None:
                raise SpecError(f"ordering {choice}: no file holds knowledge of a typed tree")
    return rules.start(), changed(subject, {"depth": rules.height})
