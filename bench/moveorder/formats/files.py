"""Reading text as people save it, and writing files whole or not at all."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from moveorder.errors import FileError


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
        raise FileError(f"cannot {verb} {name}: {error.strerror}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with failing_to("read", path), path.open("rb") as file:
        content = b"" if (large := path.stat().st_size > limit) else file.read(limit + 1)
    if large or len(content) > limit:
        raise FileError(f"{path} is too large: the limit is {limit:,} bytes")
    return content


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write. If all goes well, it then takes the place of `path`."""
    temporary = path.with_name(f".{uuid4().hex[:8]}.partial{path.suffix}")
    with failing_to("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("rb") as file:
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | Iterable[str]) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        for part in [content] if isinstance(content, str | bytes) else content:
            file.write(part.encode() if isinstance(part, str) else part)
