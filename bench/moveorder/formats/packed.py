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
# What archives hold beside their file: documents, and what macOS hides in each.
_BESIDE = re.compile(r"\.|(readme|licen[cs]e|copying)\b", re.IGNORECASE)
_DATUM = re.compile(r"\S*[0-9/]|[-.*XO]{8}")


def is_packed(name: str) -> bool:
    return name.lower().endswith((*_COMPRESSED, ".tar", ".tgz", *_WORKBOOKS))


def unpacked(content: bytes, name: str, limit: int) -> tuple[bytes, str]:
    """The content, and a name whose suffix is that of its format."""
    inner = re.sub(r"(?i)\.tgz\Z", ".tar.gz", name)
    try:
        if inner.lower().endswith(_COMPRESSED):
            content, inner = _decompressed(content, inner, limit)
        if inner.lower().endswith(".tar") and len(content) <= limit:
            with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
                inner = _only_file(member.name for member in archive if member.isfile())
                content = (archive.extractfile(inner) or io.BytesIO()).read(limit + 1)
        if inner.lower().endswith(_WORKBOOKS) and _size(content) <= limit:
            content, inner = _sheet(content), f"{inner}.csv"
    except MissingExtraError:
        raise
    except Exception as error:  # each format has errors of its own
        raise FileError(f"cannot unpack {name}: {shorten(error, 300)}") from None
    if len(content) > limit or inner.lower().endswith(_WORKBOOKS):
        raise FileError(f"{name} is too large: the limit is {limit:,} bytes, unpacked")
    return content, inner


def _decompressed(content: bytes, name: str, limit: int) -> tuple[bytes, str]:
    from fsspec.compression import compr
    from fsspec.utils import infer_compression

    kind, inner, which = infer_compression(name), PurePath(name).stem, {}
    if kind == "zip":
        names = ZipFile(io.BytesIO(content)).namelist()
        inner = which["filename"] = _only_file(n for n in names if not n.endswith("/"))
    with compr[kind](io.BytesIO(content), mode="rb", **which) as file:
        return file.read(limit + 1), inner


def _size(workbook: bytes) -> int:
    """Most workbooks are zip files."""
    parts = ZipFile(io.BytesIO(workbook)).infolist() if workbook.startswith(b"PK") else []
    return sum(part.file_size for part in parts) or len(workbook)


def _sheet(workbook: bytes) -> bytes:
    import pandas as pd

    import_extra("python_calamine", "workbooks", "A workbook")
    sheets = pd.read_excel(
        io.BytesIO(workbook), None, header=None, dtype=str, na_filter=False, engine="calamine"
    )
    # A sheet of sentences has no cell that begins with a figure, a move or a board.
    filled = [
        str(name) for name, own in sheets.items() if any(map(_DATUM.match, own.to_numpy().flat))
    ]
    sheet = sheets[_only(filled, "sheets of data")]
    return sheet.loc[:, (sheet != "").any()].to_csv(header=False, index=False).encode()


def _only_file(names: Iterable[str]) -> str:
    return _only([name for name in names if not _BESIDE.match(PurePath(name).name)], "files")


def _only(names: list[str], what: str) -> str:
    if len(names) != 1:
        raise ValueError(f"it holds {len(names)} {what} ({', '.join(names)}), and must hold one")
    return names[0]
