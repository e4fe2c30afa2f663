"""The content of a file or an upload, and its lines within the limits."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from moveorder.errors import FileError, InputError, shorten
from moveorder.formats.files import decode, read_bytes
from moveorder.formats.packed import unpacked
from moveorder.formats.records import GameRecord
from moveorder.games.notation import OtherGameError
from moveorder.games.problem import Problem

MAX_FILE_BYTES = 2**30
MAX_RECORD_LENGTH = 1_000_000  # characters, of a line too
_LINE = re.compile(rf"(?!\Z).{{0,{MAX_RECORD_LENGTH + 1}}}\n?")
_CODE_FENCE = re.compile(r"```\w*\s*")  # copied along with text from a web page
_NULL_AT_AN_END = re.compile(r"\A\0|\0(?=\s*\Z)")

Record = GameRecord | Problem
# A reader yields a bad record as an error, and raises one if it cannot go on.
Entry = Record | FileError


class Source:
    def __init__(self, content: bytes | str, name: str) -> None:
        self.name = name
        data = content.encode(errors="replace") if isinstance(content, str) else content
        self.content, self.inner_name = unpacked(data, name, MAX_FILE_BYTES)

    @classmethod
    def of_file(cls, path: Path) -> "Source":
        return cls(read_bytes(path, MAX_FILE_BYTES), str(path))

    @cached_property
    def text(self) -> str:
        return decode(self.content)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without the blanks around it."""
        return ((number, line.strip()) for number, line in self.padded_lines())

    def record_lines(self) -> Iterator[tuple[int, str]]:
        """Those that are neither blank nor comments."""
        return ((number, line) for number, line in self.lines() if line[:1] not in "#%")

    def padded_lines(self) -> Iterator[tuple[int, str]]:
        for number, found in enumerate(_LINE.finditer(self.text), start=1):
            line = found[0].rstrip("\n")
            # Some programs end each line as C ends a string. More nulls mean lost text.
            if "\0" in line and "\0" in (line := _NULL_AT_AN_END.sub("", line)):
                known = ".zip, .gz, .bz2, .xz, .zst, .tar, .xlsx, .xls or .ods"
                raise self.error(number, f"this is not text; a packed file's suffix is {known}")
            if len(line) > MAX_RECORD_LENGTH:
                raise self.too_long(number, "line")
            line = line.strip("\ufeff\x1a")
            yield number, "" if _CODE_FENCE.fullmatch(line) else line

    def entries(self, line: int, read: Callable[..., Any], *arguments: Any) -> list[Entry]:
        """The record, if any, that `read` finds on a line, with its place; or else its error."""
        try:
            found = read(*arguments)
        except InputError as error:
            return [self.error(line, error)]
        if found is None:
            return []
        object.__setattr__(found, "place", self.place(line))  # a GameRecord is frozen
        return [found]

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def error(self, line: int, cause: str | InputError) -> FileError:
        kind = OtherGameError if isinstance(cause, OtherGameError) else FileError
        return kind(f"{self.place(line)}: {shorten(cause, 600)}")

    def too_long(self, line: int, what: str) -> FileError:
        limit = f"{MAX_RECORD_LENGTH:,} characters"
        return self.error(line, f"the {what} is too long: the limit is {limit}")
