"""The built-in searches."""

from functools import partial
from typing import Annotated, Any, ClassVar, Literal

from moveorder.members.parameters import Between, Needs
from moveorder.members.registry import Choice, alias, built_in
from moveorder.members.switches import DEEPENING, HORIZON, Deepening, Solving, Table, Techniques
from moveorder_engines import load


def _revision_of_keys(choice: Choice) -> str:
    """A search that keeps no keys of positions does not depend on how they are made."""
    search = choice.build()
    return "keys-2" if search.repetition or search.has_table else ""


_search = partial(built_in, "algorithm", revision=1, revised=_revision_of_keys)
_WINDOW = Needs(lambda it: it.width, "without a window: add a width")
_GUESS = Needs(lambda it: it.start not in ("high", "low"), "from an end, which makes no guess")


class Algorithm(Deepening):
    # A position that arises a second time is a draw.
    repetition: Annotated[bool, HORIZON] = False

    def engine(self) -> Any:
        core = self._core()
        core.draws_repeats = self.repetition
        self.configure(core)
        return core

    def _core(self) -> Any:
        raise NotImplementedError

    def tree(self, players: int) -> str | None:
        """Searches of the same tree find the same value. None if the ordering can change it."""
        return None


class TwoSided(Solving, Techniques, Algorithm):
    """The alpha-beta family."""

    windows: ClassVar[str] = "alpha-beta"

    opponents: Literal["best-reply", "paranoid"] = "best-reply"
    quiescence: Annotated[bool, HORIZON] = False

    def _core(self) -> Any:
        core = load("search.alpha_beta").AlphaBeta(self.windows)
        core.best_reply = self.opponents == "best-reply"
        if self.quiescence:
            core.use_quiescence()
        return core

    def tree(self, players: int) -> str | None:
        keeps_value = all(kind.keeps_value for kind in self.techniques.values())
        if self.reuse == "deeper" or self.repetition or not keeps_value:
            return None
        if self.wdl:
            return "outcome"
        if self.quiescence:
            return "quiescence" if players == 2 else f"{self.opponents} with quiescence"
        return "minimax" if players == 2 else self.opponents


class _Testing(TwoSided):
    tests: Literal["deep", "all"] = "deep"  # "deep" leaves out the last two plies

    def configure(self, core: Any) -> None:
        super().configure(core)
        if self.tests == "all":
            core.test_last_plies()


class _Guessing(TwoSided):
    """Its windows start from a guess: the last iteration's value, or else the evaluation."""

    trend: Annotated[bool, HORIZON, DEEPENING] = False

    def configure(self, core: Any) -> None:
        super().configure(core)
        core.follows_trend = self.trend


@_search("alpha-beta")
class AlphaBeta(TwoSided):
    """Fail-soft alpha-beta; with more than two players, Best-Reply Search. The default."""


@_search("minimax")
class Minimax(TwoSided):
    """The whole tree, without pruning."""

    windows = "minimax"


@_search("scout")
class Scout(_Testing):
    """Later moves are only tested; one that passes is evaluated afresh, with no bounds."""

    windows = "scout"


@_search("pvs")
class PrincipalVariation(_Guessing, _Testing):
    """Principal variation search: as Scout, but a re-search keeps the bounds already known."""

    windows = "pvs"

    trend: Annotated[bool, HORIZON, DEEPENING, _WINDOW] = False
    width: Annotated[int, Between(0, 10_000)] = 0  # of an aspiration window, if there is one

    def configure(self, core: Any) -> None:
        super().configure(core)
        if self.width:
            core.driver = load("search.drivers").Aspiration(self.width)


@_search("aspiration")
class Aspiration(_Guessing):
    """Alpha-beta in a window around the last iteration's value, or else the evaluation."""

    width: Annotated[int, Between(1, 10_000)] = 3
    widen: Literal["double", "open"] = "double"

    def configure(self, core: Any) -> None:
        super().configure(core)
        core.driver = load("search.drivers").Aspiration(self.width, self.widen == "open")


@_search("mtd")
class MemoryEnhancedTest(_Guessing):
    """Null-window tests with a table, from a guess or from either end, `step` apart."""

    has_table = True

    trend: Annotated[bool, HORIZON, DEEPENING, _GUESS] = False
    start: Annotated[
        Literal["guess", "high", "low", "quickest"],
        Needs(lambda it: it.solves or it.start != "quickest", "as quickest, except in solving"),
    ] = "guess"
    step: Annotated[int, Between(1, 10_000)] = 1

    def configure(self, core: Any) -> None:
        super().configure(core)
        core.driver = load("search.drivers").MemoryEnhancedTest(self.start, self.step)


@_search("maxn")
class MaxN(Algorithm):
    """Each seat takes what is best for itself. Its value depends on the ordering, through ties."""

    def _core(self) -> Any:
        return load("search.maxn").MaxN()


@_search("brs-plus")
class BestReplyPlus(Algorithm):
    """BRS+: one opponent chooses, the others play their first move, so the ordering matters."""

    def _core(self) -> Any:
        return load("search.brs_plus").BestReplyPlus()

    def tree(self, players: int) -> str | None:
        return "minimax" if players == 2 and not self.repetition else None


@_search("expectimax")
class Expectimax(Table, Algorithm):
    """For two players and rolls: the whole tree, where a roll has the mean of its outcomes."""

    prunes: ClassVar[bool] = False
    sends_probes: ClassVar[bool] = False
    # What only the other searches take.
    repetition: ClassVar[bool] = False  # type: ignore[misc]
    narrow: ClassVar[int] = 0  # type: ignore[misc]
    early: ClassVar[Literal["none"]] = "none"  # type: ignore[misc]

    def _core(self) -> Any:
        return load("search.chance").Expectimax(self.prunes, self.sends_probes)

    def tree(self, players: int) -> str | None:
        return None if self.reuse == "deeper" else "minimax"


@_search("star1")
class Star1(Expectimax):
    """Alpha-beta with rolls, which end once the outcomes left cannot bring the mean back."""

    prunes = True


@_search("star2")
class Star2(Star1):
    """Star1 that first probes one move under each outcome. The default in games with chance."""

    sends_probes = True


alias("algorithm", "best-reply", "alpha-beta")
alias("algorithm", "brs", "alpha-beta")
alias("algorithm", "paranoid", "alpha-beta(opponents=paranoid)")
alias("algorithm", "mtdf", "mtd")
alias("algorithm", "sss", "mtd(start=high)")
alias("algorithm", "dual", "mtd(start=low)")
