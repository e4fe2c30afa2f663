"""The groups of a search's parameters. Each says when they act, and sets its part of the core."""

from typing import Annotated, Any, ClassVar, Literal

from moveorder.members.parameters import Between, Group, Needs
from moveorder_engines import load

AIDS = ("bounds", "safe_moves", "mirrors", "finish")
TECHNIQUES: dict[str, Any] = load("search.techniques").TECHNIQUES

TABLE = Needs(lambda it: it.has_table, "without a table: add table=true")
DEEPENING = Needs(lambda it: it.deepening, "without deepening: add deepening=true")
SOLVING = Needs(lambda it: it.solves, 'unless the depth is "end"')
HORIZON = Needs(lambda it: not it.solves, "in a search to the end")


class Deepening(Group):
    has_table: ClassVar[bool] = False

    deepening: bool = False
    stride: Annotated[int, Between(1, 8), DEEPENING] = 1  # plies between iterations

    def configure(self, core: Any) -> None:
        core.stride = self.stride * self.deepening


class Table(Deepening):
    table: bool = False
    table_bits: Annotated[int, Between(4, 30), TABLE] = 20
    growing: Annotated[bool, TABLE] = False
    reuse: Annotated[Literal["equal", "deeper"], TABLE] = "equal"
    table_ways: Annotated[Literal[2, 4], TABLE] = 2
    table_depth: Annotated[int, Between(1, 64), TABLE] = 1
    narrow: Annotated[int, Between(0, 10_000), TABLE, HORIZON] = 0
    keep_deeper: Annotated[bool, TABLE] = False
    ageing: Annotated[bool, TABLE] = False
    early: Annotated[
        Literal["none", "table", "favourite"],
        Needs(lambda it: it.has_table or it.early != "table", TABLE.otherwise),
    ] = "none"

    @property
    def has_table(self) -> bool:  # type: ignore[override]
        return self.table or self.deepening

    def configure(self, core: Any) -> None:
        super().configure(core)
        if self.early != "none":
            core.search_early(self.early == "favourite")
        if self.has_table:
            sizes = self.table_bits, self.table_ways, self.table_depth, self.narrow
            core.use_table(*sizes, self.reuse == "deeper", self.keep_deeper, self.ageing)
            if self.growing:
                load("search.solver").let_table_grow(core)


def _least_depth(technique: Any) -> Any:
    needs = [TABLE] * (technique.table_plies is not None) + [HORIZON] * (not technique.can_solve)
    return Annotated[int, Between(0, 64), *needs]


class Techniques(Table):
    """A parameter for each of the core's techniques: its least depth, or 0 for never."""

    __annotations__ = {name: _least_depth(kind) for name, kind in TECHNIQUES.items()}
    vars().update(dict.fromkeys(TECHNIQUES, 0))

    @property
    def techniques(self) -> dict[str, Any]:
        return {name: kind for name, kind in TECHNIQUES.items() if getattr(self, name)}

    def configure(self, core: Any) -> None:
        super().configure(core)
        for name, kind in reversed(self.techniques.items()):
            least = 1 if kind.table_plies is None else self.table_depth + kind.table_plies
            core.put_first(kind(max(getattr(self, name), least)))


class Solving(Group):
    """The game's aids, and whether to find only who wins."""

    bounds: Annotated[bool, SOLVING] = False
    safe_moves: Annotated[bool, SOLVING] = False
    mirrors: Annotated[bool, SOLVING, TABLE] = False
    finish: Annotated[bool, SOLVING] = False
    wdl: Annotated[bool, SOLVING] = False

    def search_to_end(self, core: Any) -> None:
        aids = {name: getattr(self, name) for name in AIDS}
        load("search.solver").search_to_end(core, aids, self.wdl)
