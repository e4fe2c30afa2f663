"""A folder without its store. Its files are then the record, and vouch for one another."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from moveorder.errors import StoreError, quote
from moveorder.formats.files import read_text
from moveorder.report.tables import Block, Table, one_line

MAX_TABLES_BYTES = 100_000_000


def lost_rows(path: Path, which: str) -> StoreError:
    return StoreError(f"{path} has lost rows {which}: restore it, or run the folder's config again")


def refuse_shorter_tables(folder: Path, blocks: Iterable[Block]) -> None:
    """Tables that are rebuilt from the CSV files must have all the rows of those last written."""
    now = _lengths(blocks)
    before = _lengths(saved_blocks(folder) if (folder / "tables.md").exists() else [])
    for title in (title for title in now if now[title] < before[title]):
        raise lost_rows(folder, f"that tables.md has under {quote(title)}")


def saved_blocks(folder: Path, name: str = "tables.md") -> list[Block]:
    """The paragraphs and tables that `tables.markdown` wrote. A note becomes a paragraph."""
    blocks: list[Block] = []
    title = ""
    for part in read_text(folder / name, MAX_TABLES_BYTES).strip().split("\n\n")[1:]:
        if part.startswith("## "):
            title = _plain(part[3:])
        elif part.startswith("| "):
            lines = part.split("\n")
            rows = [[_plain(cell) for cell in line[2:-2].split(" | ")] for line in lines]
            if len(rows) < 2 or len({*map(len, rows)}) > 1 or not part.endswith(" |"):
                raise StoreError(f"{folder / name} is damaged under {quote(title)}: restore it")
            blocks.append(Table(title, rows[0], rows[2:], rows[1].count("---")))
        else:
            blocks.append(_plain(part))
    return blocks


def _plain(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _lengths(blocks: Iterable[Block]) -> Counter[str]:
    tables = (block for block in blocks if isinstance(block, Table))
    return Counter(one_line(table.title).strip() for table in tables for _ in table.rows)
