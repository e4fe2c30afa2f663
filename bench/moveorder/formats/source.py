"""A file or an upload, read line by line within the limits."""

import io
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from moveorder.errors import FileError, InputError, quote, shorten
from moveorder.formats.files import decode, expanded, failing_to, marked_encoding, refuse_workbook
from moveorder.formats.records import GameRecord
from moveorder.games.notation import OtherGameError
from moveorder.games.problem import Problem

MAX_FILE_BYTES = 2**30
MAX_RECORD_LENGTH = 1_000_000  # characters, of a line too
_CODE_FENCE = re.compile(r"```\w*\s*")  # copied along with text from a web page
_NULL_AT_AN_END = re.compile(r"\A\0|\0(?=\s*\Z)")

# A reader yields a bad record as an error, and raises one if it cannot go on.
Entry = GameRecord | Problem | FileError


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    opener: Callable[[], BinaryIO]

    def __post_init__(self) -> None:
        if self.size > MAX_FILE_BYTES:
            raise FileError(f"{self.name} is too large: the limit is {MAX_FILE_BYTES:,} bytes")

    @classmethod
    def of_file(cls, path: Path) -> "Source":
        if "\0" in str(path):
            raise FileError(f"cannot read {quote(str(path))}: a name cannot hold a null byte")
        with failing_to("read", path):
            whole = expanded(path).absolute()
            status = whole.stat()
        refuse_workbook(path)
        # A pipe could be read only once, and might never end.
        if not stat.S_ISREG(status.st_mode):
            raise FileError(f"cannot read {path}: it is not a regular file")
        return cls(str(path), status.st_size, lambda: whole.open("rb"))

    @classmethod
    def of_content(cls, content: bytes | str, name: str) -> "Source":
        data = content.encode(errors="replace") if isinstance(content, str) else content
        return cls(name, len(data), partial(io.BytesIO, data))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with failing_to("read", self.name), self.opener() as file:
            yield file

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without the blanks around it."""
        return ((number, line.strip()) for number, line in self.padded_lines())

    def padded_lines(self) -> Iterator[tuple[int, str]]:
        marked = marked_encoding(self.head(4))
        wide = marked not in (None, "utf-8-sig")
        errors = "replace" if wide else "surrogateescape"
        with self.open() as file, io.TextIOWrapper(file, marked or "utf-8", errors) as text:
            next_line = partial(text.readline, MAX_RECORD_LENGTH + 1)
            for number, line in enumerate(iter(next_line, ""), start=1):
                # Some programs end each line as C ends a string. More nulls mean lost text.
                if "\0" in line and "\0" in (line := _NULL_AT_AN_END.sub("", line)):
                    raise self.error(number, "this is not text; if it is an archive, unpack it")
                if len(line.rstrip("\n")) > MAX_RECORD_LENGTH:
                    raise self.too_long(number, "line")
                if not wide and not line.isascii():
                    # Collections are pasted together, so each line has its own encoding.
                    line = decode(line.encode(errors=errors))
                line = line.strip("\ufeff\x1a\n")
                yield number, "" if _CODE_FENCE.fullmatch(line) else line

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def error(self, line: int, cause: str | InputError) -> FileError:
        kind = OtherGameError if isinstance(cause, OtherGameError) else FileError
        return kind(f"{self.place(line)}: {shorten(cause, 600)}")

    def too_long(self, line: int, what: str) -> FileError:
        limit = f"{MAX_RECORD_LENGTH:,} characters"
        return self.error(line, f"the {what} is too long: the limit is {limit}")
