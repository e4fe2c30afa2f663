"""The record of a result folder: one SQLite file with one writer.

A *series* is all results of one task, under one set of revisions; each *record* in it is the
result for one numbered item. *Documents* hold the rest. Nothing that succeeded is ever deleted.
"""

import json
import sqlite3
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from moveorder.errors import RunError, StoreError

STORE_NAME = "store.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"MOrd")
BUSY_SECONDS = 600  # a long report can hold up the writer

_SCHEMA = f"""
BEGIN;
CREATE TABLE documents (name TEXT NOT NULL, content TEXT NOT NULL);
CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    settings TEXT NOT NULL,
    revisions TEXT NOT NULL,
    archived INTEGER NOT NULL DEFAULT 0,
    UNIQUE (settings, revisions)
);
CREATE TABLE records (series INTEGER NOT NULL, item INTEGER NOT NULL, content TEXT NOT NULL);
CREATE INDEX records_by_series ON records (series);
CREATE TABLE failures (
    series INTEGER NOT NULL, item INTEGER NOT NULL, cause TEXT NOT NULL, PRIMARY KEY (series, item)
);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

encode = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


class Store(AbstractContextManager["Store"]):
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.path = folder / STORE_NAME
        with self._guarded():
            # Even a reader opens it for writing where it may, to roll back after a crash.
            address = f"{self.path.resolve().as_uri()}?mode={'rwc' if create else 'rw'}"
            self._connection = sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS)
            try:
                self._check(create)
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
            self._write("INSERT INTO documents VALUES (?, ?)", [(name, content)])

    def get(self, name: str) -> Any:
        """The latest version of a document, or None."""
        with self._guarded():
            return json.loads(self._latest(name) or "null")

    def versions(self, name: str) -> list[Any]:
        query = "SELECT content FROM documents WHERE name = ? ORDER BY rowid"
        with self._guarded():
            return [json.loads(content) for (content,) in self._read(query, name)]

    def stale(self, settings: Mapping[str, Any], revisions: Mapping[str, str]) -> Any:
        """The other revisions under which these settings have live records, or None."""
        query = """SELECT revisions FROM series WHERE settings = ? AND revisions != ?
            AND NOT archived AND EXISTS (SELECT 1 FROM records WHERE series = id)"""
        rows = list(self._read(query, encode(settings), encode(revisions)))
        return json.loads(rows[0][0]) if rows else None

    def live(self, settings: Mapping[str, Any], revisions: Mapping[str, str]) -> int | None:
        query = "SELECT id FROM series WHERE settings = ? AND revisions = ? AND NOT archived"
        rows = list(self._read(query, encode(settings), encode(revisions)))
        return int(rows[0][0]) if rows else None

    def series(self, settings: Mapping[str, Any], revisions: Mapping[str, str]) -> int:
        """Make this the live series of its settings, archiving any other. Returns its id."""
        while (found := self.live(settings, revisions)) is None:
            key = encode(settings), encode(revisions)
            with self._guarded(), self._connection as db:
                db.execute("INSERT OR IGNORE INTO series VALUES (NULL, ?, ?, 0)", key)
                db.execute(
                    "UPDATE series SET archived = revisions != ? WHERE settings = ?", key[::-1]
                )
        return found

    def live_series(self) -> set[int]:
        query = """SELECT id FROM series
            WHERE NOT archived AND EXISTS (SELECT 1 FROM records WHERE series = id)"""
        return {found for (found,) in self._read(query)}

    def items(self, series: int) -> set[int]:
        return {item for (item,) in self._read("SELECT item FROM records WHERE series = ?", series)}

    def records(self, series: int, only: Container[int] | None = None) -> Iterator[tuple[int, Any]]:
        """(item, result), in the order in which they were finished."""
        query = "SELECT item, content FROM records WHERE series = ?"
        with self._guarded():
            for item, content in self._read(query, series):
                if only is None or item in only:
                    yield item, json.loads(content)

    def add(self, series: int, records: Iterable[tuple[int, str]]) -> None:
        """Store (item, encoded result) pairs, all or none."""
        self._write("INSERT INTO records VALUES (?, ?, ?)", ((series, *row) for row in records))

    def failures(self, series: int) -> dict[int, str]:
        return dict(self._read("SELECT item, cause FROM failures WHERE series = ?", series))

    def fail(self, series: int, items: Iterable[int], cause: str) -> None:
        rows = ((series, item, cause) for item in items)
        self._write("INSERT OR REPLACE INTO failures VALUES (?, ?, ?)", rows)

    def forget_failures(self) -> None:
        self._write("DELETE FROM failures", [()])

    def _check(self, create: bool) -> None:
        [(application,)] = self._read("PRAGMA application_id")
        [(version,)] = self._read("PRAGMA user_version")
        if not application and not list(self._read("SELECT 1 FROM sqlite_master")):
            if not create:
                raise StoreError(f"{self.path} is empty: its run has not started")
            self._connection.executescript(_SCHEMA)
        elif application != APPLICATION_ID:
            raise StoreError(f"{self.path} is not a moveorder store")
        elif version > FORMAT_VERSION:
            raise StoreError(f"{self.path} has format {version}, which needs a newer moveorder")

    def _latest(self, name: str) -> str | None:
        query = "SELECT content FROM documents WHERE name = ? ORDER BY rowid DESC LIMIT 1"
        return next((content for (content,) in list(self._read(query, name))), None)

    def _read(self, query: str, *values: object) -> Iterator[Any]:
        with self._guarded():
            cursor = self._connection.execute(query, values)
            while rows := cursor.fetchmany(1000):
                yield from rows

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._guarded(), self._connection as change:
            change.executemany(statement, rows)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, json.JSONDecodeError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise RunError(
                    f"cannot write {self.path}: {error}. What was finished is kept: make room, "
                    "and run the same command again"
                ) from None
            raise StoreError(f"cannot use {self.path}: {error}") from None
