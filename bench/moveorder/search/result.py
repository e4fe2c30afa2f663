"""What one search found, and what it cost."""

from dataclasses import dataclass, field

from moveorder.games.position import Move


@dataclass(frozen=True)
class Diagnostics:
    """Why an ordering did as it did. The counts cover all iterations and re-searches."""

    nodes_by_ply: tuple[int, ...]
    cutoffs_by_rank: tuple[int, ...]  # from the first move tried; the 32nd includes all later

    @property
    def first_move_cutoff_rate(self) -> float | None:
        """The share of cutoffs that the first move made."""
        return self.cutoffs_by_rank[0] / sum(self.cutoffs_by_rank) if self.cutoffs_by_rank else None


@dataclass(frozen=True)
class Iteration:
    """What a search would have answered, had it ended here."""

    depth: int
    work: int  # the nodes, probes and quiescence nodes so far
    value: int | None
    move: str | None


@dataclass(frozen=True)
class SearchResult:
    """After a limit, `value`, `move` and `depth` are those of the last whole iteration, if any."""

    value: int | None  # for the seat to move
    move: Move | None
    nodes: int
    probes: int
    seconds: float  # of CPU
    depth: int | None
    researches: int
    status: str  # "ok", "node-limit", "time-limit" or "stopped"
    quiescence_nodes: int = 0
    diagnostics: Diagnostics | None = None
    leaves: int = 0  # the nodes under which nothing was searched
    iterations: tuple[Iteration, ...] = field(default=(), repr=False)  # the whole ones, in order

    @property
    def branching_factor(self) -> float | None:
        """The effective branching factor: the depth-th root of the nodes."""
        return self.nodes ** (1 / self.depth) if self.depth else None
