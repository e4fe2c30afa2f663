"""Tables and paragraphs, for the terminal and Markdown. Every cell stays text."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

from rich.cells import cell_len

if TYPE_CHECKING:
    import pandas as pd

WIDTH = 100
MISSING = "-"
_EMPTY = "", "0", MISSING
_TIME_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
OVERRUN = 1.05  # a mean time of so many times its limit is named


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # these are aligned left, and the rest right
    note: str = ""

    @classmethod
    def of(
        cls,
        title: str,
        rows: Sequence[Mapping[str, str]],
        text_columns: int = 1,
        note: str = "",
        optional: Iterable[str] = (),
    ) -> Self:
        """From cells by heading. The first row has every heading, and others may leave some out.

        An `optional` column is shown only if one of its cells says something.
        """
        unused = [name for name in optional if all(row.get(name, "") in _EMPTY for row in rows)]
        columns = [name for name in rows[0] if name not in unused]
        text_columns -= sum(name in unused for name in list(rows[0])[:text_columns])
        cells = [[row.get(name, "") for name in columns] for row in rows]
        return cls(title, columns, cells, text_columns, note)


Block = Table | str
Row = dict[Any, Any]


def as_json(block: Block) -> Any:
    return block if isinstance(block, str) else asdict(block)


def from_json(kept: Any) -> Block:
    return kept if isinstance(kept, str) else Table(**kept)


def records(frame: "pd.DataFrame") -> list[Row]:
    return frame.to_dict("records")


def number(value: float | None, digits: int = 0) -> str:
    """With thousands apart, or a dash for what is unknown."""
    return MISSING if value is None or math.isnan(value) else f"{value:z,.{digits}f}"


def span(values: Iterable[float]) -> str:
    """The lowest and the highest, or their one value."""
    ends = sorted({*values})
    return " to ".join(map(number, [*ends[:1], *ends[1:][-1:]]))


def percent(share: float, digits: int = 1) -> str:
    return MISSING if math.isnan(share) else f"{share:z.{digits}%}"


def duration(seconds: float) -> str:
    """In the unit that suits it."""
    for unit, scale in _TIME_UNITS.items():
        if seconds * scale >= 1:
            return f"{number(seconds * scale, int(seconds * scale < 10))} {unit}"
    return "under a nanosecond" if seconds > 0 else number(seconds)


def p_value(p: float) -> str:
    if math.isnan(p):
        return MISSING
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}" if p > 0 else "<1e-300"


def interval(row: Row, name: str, digits: int = 3, scale: int = 1) -> str:
    """The column `name`, and in brackets those of its two ends, if it has them."""
    value, *ends = (number(scale * row[name + end], digits) for end in ("", "_low", "_high"))
    return value if MISSING in ends else f"{value} [{', '.join(ends)}]"


def one_line(text: str) -> str:
    return "".join(
        " " if unicodedata.category(mark) in ("Cc", "Zl", "Zp") else mark for mark in text
    )


def terminal(blocks: Iterable[Block]) -> str:
    return "\n\n".join(
        _wrapped(block) if isinstance(block, str) else _terminal_table(block) for block in blocks
    )


def markdown(title: str, blocks: Iterable[Block]) -> str:
    parts = [f"# {_markdown_text(title)}"]
    for block in blocks:
        parts += [_markdown_paragraph(block)] if isinstance(block, str) else _markdown_table(block)
    return "\n\n".join(parts) + "\n"


def _wrapped(text: str) -> str:
    return textwrap.fill(one_line(text), WIDTH, break_on_hyphens=False, break_long_words=False)


def _terminal_table(table: Table) -> str:
    rows = [[one_line(cell) for cell in row] for row in [table.columns, *table.rows]]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - cell_len(cell))
        return cell + padding if index < table.text_columns else padding + cell

    lines = ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]
    return "\n".join(filter(None, [_wrapped(table.title), *lines, _wrapped(table.note)]))


def _markdown_text(text: str) -> str:
    # Brackets are safe unless they start a link.
    return re.sub(r"[\\`*_<>|&~$#]|\](?=[(\[:])", r"\\\g<0>", one_line(text).strip())


def _markdown_paragraph(text: str) -> str:
    """A leading number or mark would start a list or a rule."""
    return re.sub(r"^(\d+(?=[.)](\s|$))|(?=[-+=]))", r"\1\\", _markdown_text(text))


def _markdown_table(table: Table) -> list[str]:
    rows = [[_markdown_text(cell) for cell in row] for row in [table.columns, *table.rows]]
    rows.insert(1, ["---" if at < table.text_columns else "--:" for at in range(len(rows[0]))])
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return [
        f"## {_markdown_text(table.title)}",
        grid,
        *filter(None, [_markdown_paragraph(table.note)]),
    ]
