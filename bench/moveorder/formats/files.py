"""Reading text as people save it, and writing files whole or not at all."""

import errno
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from moveorder.errors import FileError, RunError
from moveorder.members.home import with_home


class DiskError(FileError, RunError):
    """A disk is full or failing, which is no fault of the input."""


def expanded(path: Path) -> Path:
    """The path with its leading ~ replaced. A file or folder may be named like an unknown user."""
    whole = Path(with_home(path))
    if str(whole).startswith("~") and len(whole.parts) > 1 and not Path(whole.parts[0]).exists():
        raise FileError(f"cannot open {path}: there is no user or folder {whole.parts[0]}")
    return whole


def refuse_workbook(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"):
        raise FileError(f"{path} is a spreadsheet's workbook: save its sheet as CSV")


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark names."""
    name = json.detect_encoding(start)
    return name if name in ("utf-8-sig", "utf-16", "utf-32") else None


def decode(content: bytes) -> str:
    """UTF-8, whatever a byte-order mark names, or else Windows-1252; lines end in \\n."""
    try:
        text = content.decode(marked_encoding(content) or "utf-8")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def failing_to(verb: str, name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = DiskError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO) else FileError
        raise kind(f"cannot {verb} {name}: {error.strerror}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with failing_to("read", path), expanded(path).open("rb") as file:
        large = os.fstat(file.fileno()).st_size > limit
        content = b"" if large else file.read(limit + 1)
    if large or len(content) > limit:
        raise FileError(f"{path} is too large: the limit is {limit:,} bytes")
    return content


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write. If all goes well, it then takes the place of `path`."""
    path = expanded(path)
    temporary = path.parent / f".{uuid4().hex[:8]}.partial{path.suffix}"
    with failing_to("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("r+b") as file:  # Windows flushes only what may be written
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | Iterable[str]) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        for part in [content] if isinstance(content, str | bytes) else content:
            file.write(part.encode() if isinstance(part, str) else part)
