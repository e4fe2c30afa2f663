"""Reading text as people save it, and writing files whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from moveorder.errors import FileError, RunError, quote
from moveorder.formats.packed import unpacked
from moveorder.members.registry import with_home


class DiskError(FileError, RunError):
    """A disk is full or failing, which is no fault of the input."""


def expanded(path: Path) -> Path:
    """The path with its leading ~ replaced. A file or folder may be named like an unknown user."""
    whole = Path(with_home(path))
    if str(whole).startswith("~") and len(whole.parts) > 1 and not Path(whole.parts[0]).exists():
        raise FileError(f"cannot open {path}: there is no user or folder {whole.parts[0]}")
    return whole


def decode(content: bytes) -> str:
    """Lines end in \\n."""
    from charset_normalizer import from_bytes

    # The first of these that fits. Boards and counts are no language, so it is not to judge by one.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
    found = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=encodings,
        preemptive_behaviour=False,
    )
    return str(found.best()).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def failing_to(verb: str, name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = DiskError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO) else FileError
        raise kind(f"cannot {verb} {name}: {error.strerror}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    if "\0" in str(path):
        raise FileError(f"cannot read {quote(str(path))}: a name cannot hold a null byte")
    with failing_to("read", path):
        status = expanded(path).stat()
        if not stat.S_ISREG(status.st_mode):  # a device or a pipe might never end
            raise FileError(f"cannot read {path}: it is not a regular file")
        if status.st_size > limit:
            raise FileError(f"{path} is too large: the limit is {limit:,} bytes")
        return expanded(path).read_bytes()


def read_text(path: Path, limit: int) -> str:
    return decode(unpacked(read_bytes(path, limit), str(path), limit)[0])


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
