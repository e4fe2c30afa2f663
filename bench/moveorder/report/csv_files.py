"""CSV files that are the same on every machine, and in which text stays text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from moveorder.errors import StoreError
from moveorder.formats.files import marked_encoding, replacing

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


def read_csv(path: Path, text_columns: Iterable[str], rows: int | None = None) -> pd.DataFrame:
    """What `write_csv` wrote, even after a spreadsheet has saved it. Missing text is empty."""
    try:
        with path.open("rb") as file:
            start = file.read(1 << 16)
        encoding = marked_encoding(start) or "utf-8"
        first_line = io.StringIO(start.decode(encoding, "ignore"), newline=None).readline()
        separator = max(",;\t", key=first_line.count)
        frame = pd.read_csv(
            path,
            sep=separator,
            nrows=rows,
            encoding=encoding,
            dtype=dict.fromkeys(text_columns, str),
            keep_default_na=False,
            na_values=[""],
        )
    except (OSError, ValueError, csv.Error) as error:
        raise StoreError(f"cannot read {path}: {error}") from None
    for name in frame.columns.intersection(list(text_columns)):
        frame[name] = frame[name].fillna("").str.replace(f"^'({_GUARDED})", r"\1", regex=True)
    return frame


def _float_text(value: float) -> str:
    return f"{value:z.1f}" if abs(value) >= 1e5 else f"{value:z.6g}"
