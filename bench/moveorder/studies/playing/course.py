"""Teaching a file, so that the same command goes on after an interruption.

How far each unfinished command has come is noted beside the file, under the checksum of the
content that it belongs to. The note is written first, so it fits the file whenever a kill comes.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from moveorder.errors import FileError
from moveorder.formats.files import read_bytes, write_file
from moveorder.jobs.interrupts import ctrl_c_postponed
from moveorder.knowledge import storage
from moveorder.knowledge.base import Knowledge

SAVE_SECONDS = 30
_NOTE = TypeAdapter(dict[str, dict[str, NonNegativeInt]])


class Course:
    """`done` counts the games of this command that the knowledge has already learned."""

    def __init__(self, knowledge: Knowledge, file: Path, command: str) -> None:
        self._knowledge, self._file, self._command = knowledge, file, command
        self._note = file.with_name(f"{file.name}.unfinished")
        self._checksum = _checksum(read_bytes(file, storage.MAX_BYTES)) if file.exists() else ""
        self._unfinished = self._read_note().get(self._checksum, {})
        self._saved_at = time.monotonic()
        self.done = self._unfinished.get(command, 0)

    @contextmanager
    def learning(self) -> Iterator[None]:
        """Meanwhile one game is learned, whole: Ctrl-C waits for it."""
        with ctrl_c_postponed():
            yield
            self.done += 1

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self.save()

    def save(self, *, is_finished: bool = False) -> None:
        unfinished = {**self._unfinished, self._command: self.done}
        if is_finished:
            del unfinished[self._command]
        checksum = _checksum(bytes(self._knowledge))
        with ctrl_c_postponed():
            if unfinished or self._unfinished:
                noted = {self._checksum: self._unfinished, checksum: unfinished}
                write_file(self._note, _NOTE.dump_json(noted))
            self._knowledge.save(self._file)
            if not unfinished:
                self._note.unlink(missing_ok=True)
            self._checksum, self._unfinished, self._saved_at = (
                checksum,
                unfinished,
                time.monotonic(),
            )

    def _read_note(self) -> dict[str, dict[str, int]]:
        if not self._note.exists():
            return {}
        try:
            return _NOTE.validate_json(read_bytes(self._note, storage.MAX_BYTES))
        except ValidationError:
            raise FileError(
                f"{self._note} is damaged: delete it, and unfinished teaching starts again"
            ) from None


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
