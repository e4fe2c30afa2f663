"""Solving positions from Python: the value under best play, its line, and progress meanwhile."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from moveorder.errors import SpecError, quote
from moveorder.games.position import Move, Position, Rules
from moveorder.members import registry
from moveorder.members.plugins.failures import PluginGuard
from moveorder.search.building import BuiltInSearcher
from moveorder.search.idle import refuse_idle
from moveorder.search.result import SearchResult
from moveorder.search.searcher import game_of
from moveorder.search.spares import Spares, key_of
from moveorder.search.subject import END, Subject, changed, flag, limits_of, takes_subject
from moveorder_engines import load
from moveorder_engines.core import WIN_VALUE

PROGRESS_SECONDS = 1.0
_spares = Spares(most=1, most_work=10_000_000)  # the preset's table then has at most 64 MB
_core = load("search.solver")


class Progress(NamedTuple):
    """What a search has proven so far. None is not yet known."""

    work: int  # nodes + probes
    seconds: float  # on the clock
    lower: int | None
    upper: int | None
    move: Move | None  # one that is worth at least `lower`


@dataclass(frozen=True)
class Solution(SearchResult):
    """What `solve` has proven. It is a `SearchResult` with bounds and a line.

    After a limit there is no `value`, but `lower` and `upper` may still bound it.
    """

    lower: int | None = None  #: The value is at least this.
    upper: int | None = None  #: The value is at most this.
    line: tuple[Move, ...] = ()  #: Best play for both sides.
    line_work: int = 0  #: The nodes + probes that the line took, after the value was found.

    @property
    def outcome(self) -> Literal["win", "draw", "loss"] | None:
        """For the seat to move. It can be known before the value is."""
        if self.lower is not None and self.lower > 0:
            return "win"
        if self.upper is not None and self.upper < 0:
            return "loss"
        return "draw" if self.lower == self.upper == 0 else None


def in_words(value: int) -> str:
    """A final value, as in "win in 7 plies" or "loss by 12"."""
    if value == 0:
        return "draw"
    outcome, beyond = "win" if value > 0 else "loss", abs(value) - WIN_VALUE
    if beyond < 0:
        return f"{outcome} in {-beyond} {'ply' if beyond == -1 else 'plies'}"
    return f"{outcome} by {beyond}" if beyond else outcome


class Solver(BuiltInSearcher):
    """Solves positions one after another, each from empty tables in the same memory."""

    def __init__(
        self, rules: Rules, keys: dict[str, Any], *, wdl: bool = False, diagnostics: bool = False
    ) -> None:
        if keys.get("depth") not in (None, END):
            raise SpecError(f"solving goes to the end, not to depth {quote(keys['depth'])}")
        if keys.get("engine"):
            raise SpecError("an engine cannot solve: it does not say what it has proven")
        subject = Subject(**keys | {"preset": keys.get("preset") or "solver", "depth": END})
        only_outcome = {"wdl": True} if flag("wdl", wdl) else {}
        algorithm = registry.resolve("algorithm", subject.algorithm, **only_outcome)
        subject = changed(subject, {"algorithm": str(algorithm)})
        super().__init__(subject, rules, diagnostics=diagnostics)
        refuse_idle(subject, rules)
        self._limits, self._is_exact = limits_of(subject), not algorithm.value("wdl")
        self._started = math.inf  # on the clock, while it seeks a value

    def solve(self, position: Position, *, line: bool = True) -> Solution:
        self.reset()
        started = self._started = time.monotonic()
        with PluginGuard(), self.isolation:
            found = self._run(position, self._limits)
            self._started = math.inf
            if (value := found["value"]) is None:
                found["lower"], found["upper"], found["move"] = self._proven()
                return Solution(**found)
            codes, work = [found["move"].code] if found["move"] else [], 0
            if line and self._is_exact:
                spent = time.monotonic() - started
                codes, work = _core.follow_line(self.core, position.state, *self._limits, spent)
        moves = tuple([Move(self._rules, code) for code in codes])
        return Solution(**found, lower=value, upper=value, line=moves, line_work=work)

    def _proven(self) -> tuple[int | None, int | None, Move | None]:
        lower, upper, code = _core.proven_so_far(self.core)
        if not self._is_exact:
            lower, upper = (
                bound and WIN_VALUE * (1 if bound > 0 else -1) for bound in (lower, upper)
            )
        return lower, upper, None if code is None else Move(self._rules, code)

    @contextmanager
    def watched(self, progress: Callable[[Progress], object]) -> Iterator[None]:
        """Meanwhile, another thread reports on each position that takes long.

        The search keeps this one, where Ctrl-C reaches it. An error of `progress` ends the search.
        """
        is_done, errors = threading.Event(), list[BaseException]()

        def watch() -> None:
            seconds = 0.0
            try:
                while not is_done.wait(PROGRESS_SECONDS - seconds % PROGRESS_SECONDS):
                    seconds = max(time.monotonic() - self._started, 0)
                    if seconds >= PROGRESS_SECONDS:
                        progress(Progress(self.core.work, seconds, *self._proven()))
            except BaseException as error:
                errors.append(error)
                self.stop()

        thread = threading.Thread(target=watch)
        thread.start()
        try:
            yield
        finally:
            is_done.set()
            thread.join()
        for error in errors:
            raise error


@takes_subject
def solve(
    position: Position,
    *,
    wdl: bool = False,
    line: bool = True,
    progress: Callable[[Progress], object] | None = None,
    diagnostics: bool = False,
    **keys: Any,
) -> Solution:
    """Search to the end of the game, with the preset `solver` unless the keys say otherwise.

    With `wdl` it finds only who wins. `progress` is called every second, on another thread.
    """
    rules = game_of(position)
    key = key_of(rules, keys, flag("wdl", wdl), flag("diagnostics", diagnostics))
    solver: Solver = _spares.pop(key, None) or Solver(rules, keys, wdl=wdl, diagnostics=diagnostics)
    with nullcontext() if progress is None else solver.watched(progress):
        found = solver.solve(position, line=flag("line", line))
    _spares.keep(key, solver, found.work + found.line_work)
    return found
