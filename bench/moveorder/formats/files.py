"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from moveorder.errors import FileError

_MARKS = [
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark names."""
    return next((name for mark, name in _MARKS if start.startswith(mark)), None)


def decode(content: bytes) -> str:
    """UTF-8, whatever a byte-order mark names, or else Windows-1252; lines end in \\n."""
    try:
        text = content.decode(marked_encoding(content) or "utf-8")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = b"" if (large := path.stat().st_size > limit) else file.read(limit + 1)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    if large or len(content) > limit:
        raise FileError(f"{path} is too large: the limit is {limit:,} bytes")
    return content


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write. If all goes well, it then takes the place of `path`."""
    temporary = path.with_name(f".{uuid4().hex[:8]}.partial{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("rb") as file:
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)
