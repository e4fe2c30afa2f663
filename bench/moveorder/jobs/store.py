"""The record of a result folder: one SQLite file with one writer.

A *series* is all results of one task, under one set of revisions; each *record* in it is the
result for one numbered item. *Documents* hold the rest. Nothing that succeeded is ever deleted.
"""

import json
import os
import re
import shutil
import sqlite3
import sys
import time
import zlib
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePath
from typing import Any

from moveorder.errors import RunError, StoreError, shorten
from moveorder.jobs import checksums
from moveorder.jobs.migrations import APPLICATION_ID, FORMAT_VERSION, UNNOTED_RELEASE, opening

STORE_NAME = "store.sqlite"
BUSY_SECONDS = 600  # a long report can hold up the writer
QUIET_SECONDS = 1  # of waiting, before it says so
_TRY_SECONDS = 0.2  # SQLite hears no Ctrl-C while it waits

_IS_LIVE = "NOT archived AND EXISTS (SELECT 1 FROM records WHERE series = id)"

encode = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


class Store(AbstractContextManager["Store"]):
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        """Only with `create` may it be written, and then it is upgraded to today's format."""
        self.path = folder / STORE_NAME
        self._whole_series: set[int] = set()
        with self._guarded():
            # Even a reader opens it for writing where it may, to roll back after a crash.
            address = f"{uri_of(self.path.resolve())}?mode={'rwc' if create else 'rw'}"
            self._connection = sqlite3.connect(
                address, uri=True, timeout=_TRY_SECONDS, isolation_level=None
            )
            try:
                self._connection.create_function("crc32", 1, zlib.crc32, deterministic=True)
                self._open(create)
            except BaseException:
                self.close()
                raise

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def put(self, name: str, document: Any) -> None:
        """Add a version of a document, unless the latest says the same."""
        content = json.dumps(document, separators=(",", ":"))
        if content != self._latest(name):
            self._write("INSERT INTO documents (name, content) VALUES (?, ?)", [(name, content)])

    def get(self, name: str) -> Any:
        """The latest version of a document, or None."""
        with self._guarded():
            return json.loads(self._latest(name) or "null")

    def versions(self, name: str) -> list[Any]:
        query = "SELECT content FROM documents WHERE name = ? ORDER BY rowid"
        with self._guarded():
            return [json.loads(content) for (content,) in self._read(query, name)]

    def note_release(self, release: str) -> None:
        """It computes all records from here on."""
        if release != (self.get("release") or [None])[0]:
            [(last,)] = self._read("SELECT coalesce(max(rowid), 0) FROM records")
            self.put("release", [release, last])

    def computed_by(self, series: Iterable[int] | None = None) -> set[str]:
        """The releases that computed the records of some series, or of all that were read."""
        releases, starts = zip([UNNOTED_RELEASE, 0], *self.versions("release"), strict=True)
        found = set()
        for each in self._whole_series if series is None else series:
            self._check_series(each)
            rowids = self._read("SELECT rowid FROM records WHERE series = ?", each)
            found |= {releases[bisect_left(starts, rowid) - 1] for (rowid,) in rowids}
        return found

    def stale(self, settings: Mapping[str, Any], revisions: Mapping[str, str]) -> dict[int, Any]:
        """The live series that has records of these settings under other revisions, with those."""
        query = (
            f"SELECT id, revisions FROM series WHERE settings = ? AND revisions != ? AND {_IS_LIVE}"
        )
        rows = self._read(query, encode(settings), encode(revisions))
        return {series: json.loads(stored) for series, stored in rows}

    def live(self, settings: Mapping[str, Any], revisions: Mapping[str, str]) -> int | None:
        query = "SELECT id FROM series WHERE settings = ? AND revisions = ? AND NOT archived"
        rows = list(self._read(query, encode(settings), encode(revisions)))
        return int(rows[0][0]) if rows else None

    def series(self, settings: Mapping[str, Any], revisions: Mapping[str, str]) -> int:
        """Make this the live series of its settings, archiving any other. Returns its id."""
        while (found := self.live(settings, revisions)) is None:
            key = encode(settings), encode(revisions)
            with self._transaction() as db:
                db.execute("INSERT OR IGNORE INTO series (settings, revisions) VALUES (?, ?)", key)
                db.execute(
                    "UPDATE series SET archived = revisions != ? WHERE settings = ?", key[::-1]
                )
        return found

    def live_series(self) -> set[int]:
        return {found for (found,) in self._read(f"SELECT id FROM series WHERE {_IS_LIVE}")}

    def items(self, series: int) -> set[int]:
        self._check_series(series)
        return {item for (item,) in self._read("SELECT item FROM records WHERE series = ?", series)}

    def records(self, series: int, only: Container[int] | None = None) -> Iterator[tuple[int, Any]]:
        """(item, result), in the order in which they were finished."""
        self._check_series(series)
        query = "SELECT item, content FROM records WHERE series = ?"
        with self._guarded():
            for item, content in self._read(query, series):
                if only is None or item in only:
                    yield item, json.loads(content)

    def add(self, rows: Iterable[tuple[int, int, str]]) -> None:
        """Store (series, item, encoded result) records, all or none."""
        self._write("INSERT INTO records (series, item, content) VALUES (?, ?, ?)", rows)

    def failures(self, series: int) -> dict[int, str]:
        return dict(self._read("SELECT item, cause FROM failures WHERE series = ?", series))

    def fail(self, series: int, causes: Mapping[int, str]) -> None:
        rows = ((series, *row) for row in causes.items())
        statement = """INSERT INTO failures (series, item, cause) VALUES (?, ?, ?)
            ON CONFLICT (series, item) DO UPDATE SET cause = excluded.cause"""
        self._write(statement, rows)

    def forget_failures(self) -> None:
        self._write("DELETE FROM failures", [()])

    def _open(self, create: bool) -> None:
        [(application, self._format, is_empty)] = self._read(
            """SELECT *, NOT EXISTS (SELECT 1 FROM sqlite_master)
            FROM pragma_application_id, pragma_user_version"""
        )
        if is_empty and not application:
            if not create:
                raise StoreError(f"{self.path} is empty: its run has not started")
        elif application != APPLICATION_ID:
            raise self._damaged("is not a moveorder store, or is damaged")
        elif self._format > FORMAT_VERSION:
            raise self._damaged(
                f"has format {self._format}, which needs a newer moveorder, or else is damaged"
            )
        else:
            self._check_all_but_records(thoroughly=create)
        if create:
            with self._transaction() as db:
                for statement in opening(0 if is_empty else self._format):
                    db.execute(statement)
            self._format = FORMAT_VERSION
        else:
            self._execute("PRAGMA query_only = ON")

    def _check_all_but_records(self, thoroughly: bool) -> None:
        """A writer also checks the structure of the records, so as not to spread any damage."""
        tables = [""] if thoroughly or self._format == 1 else ["(series)", "(failures)"]
        if self._format < 1 or any(
            list(self._read(f"PRAGMA integrity_check{table}")) != [("ok",)] for table in tables
        ):
            raise self._damaged("is damaged")
        for query in checksums.REST_IS_WHOLE:
            self._verify(query)

    def _check_series(self, series: int) -> None:
        if series not in self._whole_series:
            self._verify(checksums.SERIES_IS_WHOLE, series)
            self._whole_series.add(series)

    def _verify(self, query: str, *values: object) -> None:
        if self._format > 1 and list(self._read(query, *values)) != [(1,)]:
            raise self._damaged("is damaged (a checksum is wrong)")

    def _damaged(self, finding: str) -> StoreError:
        return StoreError(
            f"{self.path} {finding}. Put back a good copy, or move it out of its folder and run "
            "the same config again, which computes the results anew"
        )

    def _latest(self, name: str) -> str | None:
        query = "SELECT content FROM documents WHERE name = ? ORDER BY rowid DESC LIMIT 1"
        return next((content for (content,) in list(self._read(query, name))), None)

    def _read(self, query: str, *values: object) -> Iterator[Any]:
        with self._guarded():
            cursor = self._execute(query, *values)
            while rows := cursor.fetchmany(1000):
                yield from rows

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._transaction() as db:
            db.executemany(statement, rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """It takes its lock at the start, so that nothing in it has to wait."""
        with self._guarded(), self._connection as db:
            self._execute("BEGIN EXCLUSIVE")
            yield db

    def _execute(self, statement: str, *values: object) -> sqlite3.Cursor:
        """Waits while another program has the store locked."""
        started, has_said_so = time.monotonic(), False
        while True:
            try:
                return self._connection.execute(statement, values)
            except sqlite3.OperationalError as error:
                if not _code_of(error).startswith("SQLITE_BUSY"):
                    raise
            waited = time.monotonic() - started
            if waited > BUSY_SECONDS:
                raise StoreError(f"another program has had {self.path} locked for {waited:.0f} s")
            if waited > QUIET_SECONDS and not has_said_so:
                print(f"Waiting for another program to unlock {self.path}.", file=sys.stderr)
                has_said_so = True

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, json.JSONDecodeError, UnicodeDecodeError) as error:
            code, cause = _code_of(error), shorten(" ".join(str(error).split()), 200)
            is_refused = code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY"))
            if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or (is_refused and self._is_full()):
                raise RunError(
                    f"cannot write {self.path} ({cause}): make room, and run the same command again"
                ) from None
            if is_refused and not (code == "SQLITE_READONLY" and os.access(self.path, os.W_OK)):
                raise StoreError(f"cannot use {self.path}: {cause}") from None
            raise self._damaged(f"is damaged ({cause})") from None

    def _is_full(self) -> bool:
        return self.path.parent.is_dir() and shutil.disk_usage(self.path.parent).free == 0


def uri_of(path: PurePath) -> str:
    """SQLite takes no host, so that of a network drive becomes part of the path."""
    return re.sub("^file://(?=[^/])", "file:////", path.as_uri())


def _code_of(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")
