"""The built-in searches."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from moveorder.members.parameters import Between
from moveorder.members.registry import alias, built_in
from moveorder_engines import load


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    deepening: bool = False
    stride: Annotated[int, Between(1, 8)] = 1  # plies between iterations
    repetition: bool = False  # a position that arises a second time is a draw

    def engine(self) -> Any:
        raise NotImplementedError

    def tree(self, players: int) -> str | None:
        """Searches of the same tree find the same value. None if the ordering can change it."""
        return None


@dataclass(frozen=True, kw_only=True)
class _TwoSided(Algorithm):
    windows: ClassVar[str] = "alpha-beta"
    needs_table: ClassVar[bool] = False

    table: bool = False
    table_bits: Annotated[int, Between(4, 30)] = 20
    reuse: Literal["equal", "deeper"] = "equal"
    opponents: Literal["best-reply", "paranoid"] = "best-reply"
    quiescence: bool = False
    table_ways: Literal[2, 4] = 2
    table_depth: Annotated[int, Between(1, 64)] = 1
    narrow: Annotated[int, Between(0, 10_000)] = 0
    keep_deeper: bool = False
    ageing: bool = False
    prefetch: bool = False
    early: Literal["none", "table", "favourite"] = "none"
    etc_depth: Annotated[int, Between(0, 64)] = 0
    internal_depth: Annotated[int, Between(0, 64)] = 0
    # Only a search to the end reads these: the game's aids, and whether to find only who wins.
    bounds: bool = False
    safe_moves: bool = False
    mirrors: bool = False
    finish: bool = False
    wdl: bool = False

    @property
    def has_table(self) -> bool:
        return self.table or self.deepening or self.needs_table

    def driver(self) -> Any:
        return None

    def engine(self) -> Any:
        return load("search.alpha_beta").AlphaBeta(
            self.windows,
            best_reply=self.opponents == "best-reply",
            stride=self.stride * self.deepening,
            table_bits=self.table_bits if self.has_table else 0,
            reuse_deeper=self.reuse == "deeper",
            table_ways=self.table_ways,
            table_depth=self.table_depth,
            narrow=self.narrow,
            keep_deeper=self.keep_deeper,
            ageing=self.ageing,
            prefetch=self.prefetch,
            early=self.early,
            etc_depth=self.etc_depth,
            internal_depth=self.internal_depth,
            driver=self.driver(),
            trend=getattr(self, "trend", False),
            quiescence=self.quiescence,
            tests_last_plies=getattr(self, "tests", None) == "all",
        )

    def tree(self, players: int) -> str | None:
        if (self.has_table and self.reuse == "deeper") or self.repetition:
            return None
        if self.wdl:
            return "outcome"
        if self.quiescence:
            return "quiescence" if players == 2 else f"{self.opponents} with quiescence"
        return "minimax" if players == 2 else self.opponents


@built_in("algorithm", "alpha-beta", revision=1)
class AlphaBeta(_TwoSided):
    """Fail-soft alpha-beta; with more than two players, Best-Reply Search. The default."""


@built_in("algorithm", "minimax", revision=1)
class Minimax(_TwoSided):
    """The whole tree, without pruning."""

    windows = "minimax"


@dataclass(frozen=True, kw_only=True)
class _Testing(_TwoSided):
    tests: Literal["deep", "all"] = "deep"  # "deep" leaves out the last two plies


@built_in("algorithm", "scout", revision=1)
class Scout(_Testing):
    """Later moves are only tested; one that passes is evaluated afresh, with no bounds."""

    windows = "scout"


@built_in("algorithm", "pvs", revision=1)
@dataclass(frozen=True, kw_only=True)
class PrincipalVariation(_Testing):
    """Principal variation search: as Scout, but a re-search keeps the bounds already known."""

    windows = "pvs"

    width: Annotated[int, Between(0, 10_000)] = 0  # of an aspiration window, if there is one
    trend: bool = False

    def driver(self) -> Any:
        return load("search.drivers").Aspiration(self.width) if self.width else None


@built_in("algorithm", "aspiration", revision=1)
@dataclass(frozen=True, kw_only=True)
class Aspiration(_TwoSided):
    """Alpha-beta in a window around the last iteration's value, or else the evaluation."""

    width: Annotated[int, Between(1, 10_000)] = 3
    widen: Literal["double", "open"] = "double"
    trend: bool = False

    def driver(self) -> Any:
        return load("search.drivers").Aspiration(self.width, self.widen == "open")


@built_in("algorithm", "mtd", revision=1)
@dataclass(frozen=True, kw_only=True)
class MemoryEnhancedTest(_TwoSided):
    """Null-window tests with a table, from a guess or from either end, `step` apart."""

    needs_table = True

    start: Literal["guess", "high", "low", "quickest"] = "guess"
    step: Annotated[int, Between(1, 10_000)] = 1
    trend: bool = False

    def driver(self) -> Any:
        return load("search.drivers").MemoryEnhancedTest(self.start, self.step)


@built_in("algorithm", "maxn", revision=1)
class MaxN(Algorithm):
    """Each seat takes what is best for itself. Its value depends on the ordering, through ties."""

    def engine(self) -> Any:
        return load("search.maxn").MaxN(stride=self.stride * self.deepening)


@built_in("algorithm", "brs-plus", revision=1)
class BestReplyPlus(Algorithm):
    """BRS+: one opponent chooses, the others play their first move, so the ordering matters."""

    def engine(self) -> Any:
        return load("search.brs_plus").BestReplyPlus(stride=self.stride * self.deepening)

    def tree(self, players: int) -> str | None:
        return "minimax" if players == 2 and not self.repetition else None


alias("algorithm", "best-reply", "alpha-beta")
alias("algorithm", "brs", "alpha-beta")
alias("algorithm", "paranoid", "alpha-beta(opponents=paranoid)")
alias("algorithm", "mtdf", "mtd")
alias("algorithm", "sss", "mtd(start=high)")
alias("algorithm", "dual", "mtd(start=low)")
