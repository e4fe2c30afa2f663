"""The knowledge file: a version line, a checksum line, a JSON header line, then a zlib stream."""

import hashlib
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from moveorder.errors import FileError
from moveorder.formats.files import read_bytes

MARK = b"moveorder knowledge "
FORMAT_VERSION = 1
MAX_BYTES = 1 << 31


class Header(NamedTuple):
    kind: str
    game: str
    settings: dict[str, Any]


class Stored(NamedTuple):
    """A file that has passed its checksum."""

    place: str
    header: Header
    packed: bytes

    def body(self) -> bytes:
        stream = zlib.decompressobj()
        try:
            body = stream.decompress(self.packed, MAX_BYTES)
        except zlib.error as error:
            raise damaged(self.place, str(error)) from None
        if not stream.eof or stream.unused_data:
            raise damaged(self.place, "its entries do not end where they should")
        return body


def pack(header: Header, body: bytes) -> bytes:
    content = json.dumps(header._asdict()).encode() + b"\n" + zlib.compress(body, 1)
    return b"%s%d\n%s\n%s" % (MARK, FORMAT_VERSION, _checksum(content), content)


def unpack(whole: bytes, place: str) -> Stored:
    if not whole.startswith(MARK):
        raise FileError(f"{place} is not a moveorder knowledge file")
    version, checksum, content = [*whole[len(MARK) :].split(b"\n", 2), b"", b""][:3]
    if version.isdigit() and len(version) < 9 and int(version) > FORMAT_VERSION:
        raise FileError(f"{place} has format {int(version)}, which needs a newer moveorder")
    if version != b"%d" % FORMAT_VERSION or checksum != _checksum(content):
        raise damaged(place, "its checksum does not match")
    line, _, packed = content.partition(b"\n")
    try:
        header = Header(**json.loads(line))
        if [type(part) for part in header] != [str, str, dict]:
            raise TypeError
    except (ValueError, TypeError, RecursionError):
        raise damaged(place, "its header is malformed") from None
    return Stored(place, header, packed)


def read(path: Path) -> Stored:
    return unpack(read_bytes(path, MAX_BYTES), str(path))


def checksum_of(path: Path) -> str:
    """What a file states as its checksum. It names the content without reading it."""
    try:
        with path.open("rb") as file:
            return b"".join(file.read(200).split(b"\n")[1:2]).decode(errors="replace")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None


def damaged(place: str, cause: str) -> FileError:
    return FileError(f"{place} is damaged: {cause}")


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
