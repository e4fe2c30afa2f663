"""Compressed files and workbooks, as the plain files that they hold."""

import io
import re
import tarfile
from collections.abc import Iterable
from pathlib import PurePath
from zipfile import ZipFile

from moveorder.errors import FileError, MissingExtraError, import_extra, shorten

_COMPRESSED = (".zip", ".gz", ".bz2", ".xz", ".zst")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# What archives hold beside their file: documents, pictures, scripts, and what systems hide there.
_BESIDE = re.compile(
    r"\.|(readme|licen[cs]e|copying)\b|.*\.(db|ini|pdf|png|jpg|svg|py|ipynb|r|sh)\Z", re.IGNORECASE
)
_MOST_LAYERS = 3
_DATUM = re.compile(r"\S*[0-9/]|[-.*XO]{8}")


def is_packed(name: str) -> bool:
    return name.lower().endswith((*_COMPRESSED, ".tar", ".tgz", *_WORKBOOKS))


def unpacked(content: bytes, name: str, limit: int) -> tuple[bytes, str]:
    """The content, and a name whose suffix is that of its format."""
    inner = name
    for _ in range(_MOST_LAYERS):
        if not is_packed(inner):
            break
        try:
            content, inner = _opened(content, re.sub(r"(?i)\.tgz\Z", ".tar.gz", inner), limit)
        except MissingExtraError:
            raise
        except Exception as error:  # each format has errors of its own
            raise FileError(f"cannot unpack {name}: {shorten(error, 300)}") from None
        if len(content) > limit:
            raise FileError(f"{name} is too large: the limit is {limit:,} bytes, unpacked")
    return content, inner


def _opened(content: bytes, name: str, limit: int) -> tuple[bytes, str]:
    if name.lower().endswith(_COMPRESSED):
        return _decompressed(content, name, limit)
    if name.lower().endswith(_WORKBOOKS):
        return _sheet(content, limit), f"{name}.csv"
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        inner = _only_file(member.name for member in archive if member.isfile())
        return (archive.extractfile(inner) or io.BytesIO()).read(limit + 1), inner


def _decompressed(content: bytes, name: str, limit: int) -> tuple[bytes, str]:
    from fsspec.compression import compr
    from fsspec.utils import infer_compression

    kind, inner, which = infer_compression(name), PurePath(name).stem, {}
    if kind == "zip":
        names = ZipFile(io.BytesIO(content)).namelist()
        inner = which["filename"] = _only_file(n for n in names if not n.endswith("/"))
    with compr[kind](io.BytesIO(content), mode="rb", **which) as file:
        return file.read(limit + 1), inner


def _sheet(workbook: bytes, limit: int) -> bytes:
    import pandas as pd

    parts = ZipFile(io.BytesIO(workbook)).infolist() if workbook.startswith(b"PK") else []
    if sum(part.file_size for part in parts) > limit:
        raise ValueError(f"it is too large: the limit is {limit:,} bytes, unpacked")
    import_extra("python_calamine", "workbooks", "A workbook")
    found = pd.read_excel(
        io.BytesIO(workbook), None, header=None, dtype=object, na_filter=False, engine="calamine"
    )
    sheets = {str(name): own.map(_text) for name, own in found.items()}
    # A sheet of sentences has no cell that begins with a figure, a move or a board.
    filled = [name for name, own in sheets.items() if any(map(_DATUM.match, own.to_numpy().flat))]
    sheet = sheets[_only(filled, "sheets of data")]
    return sheet.loc[:, (sheet != "").any()].to_csv(header=False, index=False).encode()


def _text(cell: object) -> str:
    """A spreadsheet keeps 15 digits of a number, and the others are not to pass for true."""
    return f"{cell:.14E}" if isinstance(cell, int) and cell >= 10**15 else str(cell)


def _only_file(names: Iterable[str]) -> str:
    return _only([name for name in names if not _BESIDE.match(PurePath(name).name)], "files")


def _only(names: list[str], what: str) -> str:
    if len(names) != 1:
        raise ValueError(f"it holds {len(names)} {what} ({', '.join(names)}), and must hold one")
    return names[0]
