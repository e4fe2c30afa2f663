"""CSV files that are the same on every machine, and in which text stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd

from moveorder.errors import StoreError, quote
from moveorder.formats.files import read_text, refuse_workbook, replacing

MAX_BYTES = 4_000_000_000
TITLE_LINES = 50
# A spreadsheet evaluates a cell that starts with one of these, unless an apostrophe comes first.
_GUARDED = r"[=+\-@'\t\r]"


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Floats get six significant digits, or one decimal where that is more."""
    guarded = frame.copy(deep=False)
    for name, column in frame.items():
        if pd.api.types.is_float_dtype(column):
            guarded[name] = column.map({x: _float_text(x) for x in column.dropna().unique()})
        elif not pd.api.types.is_numeric_dtype(column):
            text = column.astype("string")
            guarded[name] = text.mask(text.str.match(_GUARDED, na=False), "'" + text)
    with replacing(path) as temporary:
        guarded.to_csv(temporary, index=False, lineterminator="\n")


def read_csv(
    path: Path, text_columns: Iterable[str] | None = None, headings: Collection[str] = ()
) -> pd.DataFrame:
    """What `write_csv` wrote, even after a spreadsheet has saved it.

    All columns are text, unless some are named. Missing text is empty. Given some `headings`, it
    skips any title above them, and the index is each row's line.
    """
    refuse_workbook(path)
    whole = re.sub(r"(?m)^[,;\t ]+$|\Asep=.$", "", read_text(path, MAX_BYTES))
    start = _header_line(whole, headings)
    content = whole.split("\n", start)[-1]
    header, last = content.partition("\n")[0], content.rpartition("\n")[2]
    separator = max(",;\t", key=header.count)
    try:
        if 0 < len(next(csv.reader([last], delimiter=separator))) <= header.count(separator):
            raise ValueError("its last row is cut short")
        frame = pd.read_csv(
            io.StringIO(content),
            sep=separator,
            skipinitialspace=f"{separator} " in header,
            decimal="," if separator != "," and re.search(r"[;\t]-?\d+,\d+\b", content) else ".",
            dtype=str if text_columns is None else dict.fromkeys(text_columns, str),
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=not headings,
        ).rename(columns=str.strip)
    except (ValueError, csv.Error) as error:
        raise StoreError(f"cannot read {path}: {error}") from None
    if headings:
        if not isinstance(frame.index, pd.RangeIndex):
            raise StoreError(f"{path}, line {start + 2}: the row has more cells than the header")
        frame = frame.set_axis(frame.index + start + 2).rename_axis("line").dropna(how="all")
        frame.attrs["separator"] = separator
    for name in frame.columns.intersection(list(text_columns or frame.columns)):
        frame[name] = frame[name].fillna("").str.replace(f"^'({_GUARDED})", r"\1", regex=True)
    return frame.loc[:, ~frame.columns.str.startswith("Unnamed: ")]


def _header_line(content: str, headings: Collection[str]) -> int:
    """Of the first lines that are not blank, the first with the most of these headings."""
    lines = content.split("\n", TITLE_LINES)[:TITLE_LINES]

    def fit(at: int) -> tuple[bool, int]:
        cells = {cell.strip('" ') for cell in re.split("[,;\t]", lines[at].lower())}
        return bool(lines[at]), len(cells.intersection(headings))

    return max(range(len(lines)), key=fit)


def read_numbers(path: Path, text_columns: Collection[str]) -> pd.DataFrame:
    """A file whose other columns may hold only numbers."""
    frame = read_csv(path, text_columns)
    for name in frame.select_dtypes(exclude=["number", "bool"]).columns.difference([*text_columns]):
        cells = frame[name].dropna().astype(str)
        is_text = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").isna()
        for line, cell in (cells[is_text] if is_text.any() else cells).items():
            raise StoreError(f"{path}, line {int(str(line)) + 2}: {name} cannot be {quote(cell)}")
    return frame


def _float_text(value: float) -> str:
    return f"{value:z.1f}" if abs(value) >= 1e5 else f"{value:z.6g}"
