"""A report cut down to one screen of a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, zip_longest
from textwrap import wrap

from rich.cells import cell_len

from moveorder.report.plotting import short
from moveorder.report.tables import WIDTH, Block, Table, terminal

LINES = 38
FEWEST_ROWS = 8
_LONGEST_TEXTS = (64, 48, 36, 28)
_FOLDS = range(40, 11, -2)


def screen(blocks: Sequence[Block], minor: Sequence[str] = ()) -> str:
    """Every sentence, and the first tables that fit, without their notes."""
    blocks = [block for block in blocks if block not in minor]
    room = LINES - sum(_height(b) for b in blocks if isinstance(b, str))
    shown: list[Block] = []
    has_table = False
    for block in blocks:
        if isinstance(block, Table):
            block = _narrowed(replace(block, note=""), minor)
            if (excess := _height(block) - room) > 0:
                if has_table:
                    continue
                kept = max(len(block.rows) - excess - 1, FEWEST_ROWS)
                more = [["…"] + [""] * (len(block.columns) - 1)] * (kept < len(block.rows))
                block = replace(block, rows=[*block.rows[:kept], *more])
            room, has_table = room - _height(block), True
        shown.append(block)
    return terminal(shown)


def _height(block: Block) -> int:
    return terminal([block]).count("\n") + 2


def _narrowed(table: Table, minor: Sequence[str]) -> Table:
    for narrower in _narrowings(table, minor):
        if max(map(cell_len, terminal([narrower]).splitlines())) <= WIDTH:
            break
    return narrower


def _narrowings(table: Table, minor: Sequence[str]) -> Iterator[Table]:
    """It loses its minor columns, then long names are cut or folded, and its last columns go."""
    yield from (tables := [*accumulate(minor, _without, initial=table)])
    table = tables[-1]
    for longest in _LONGEST_TEXTS:
        columns, *rows = ([short(c, longest) for c in row] for row in [table.columns, *table.rows])
        cut = replace(table, columns=columns, rows=rows)
        if len({*chain(*rows)}) == len({*chain(*table.rows)}):  # no two names have become one
            yield cut
    yield from (_folded(table, width) for width in _FOLDS)
    yield from accumulate(reversed(cut.columns[2:]), _without, initial=cut)


def _without(table: Table, column: str) -> Table:
    kept = [at for at, name in enumerate(table.columns) if name != column]
    columns, *rows = ([row[at] for at in kept] for row in [table.columns, *table.rows])
    return Table(table.title, columns, rows, sum(at < table.text_columns for at in kept))


def _folded(table: Table, width: int) -> Table:
    lines: list[Sequence[str]] = []
    for row in table.rows:
        names = [wrap(name, width, break_on_hyphens=False) for name in row[: table.text_columns]]
        lines += zip_longest(*names, *zip(row[table.text_columns :]), fillvalue="")
    return replace(table, rows=lines)
