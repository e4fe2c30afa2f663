"""The move library and the book that the command line names."""

import threading
from pathlib import Path

from moveorder.errors import InputError
from moveorder.formats import GameRecord
from moveorder.formats.files import expanded
from moveorder.games.position import Rules
from moveorder.knowledge.base import rules_text
from moveorder.knowledge.book import OpeningBook
from moveorder.knowledge.library import MoveLibrary
from moveorder.web import requests
from moveorder.web.catalogue import Json
from moveorder.web.lines import Line


class Knowledge:
    """It serves one game. Agents keep the library that they began a move with."""

    def __init__(self, rules: Rules, library: Path | None = None, book: Path | None = None) -> None:
        self._rules, self._path = rules, library
        self._library = None if library is None else _read_library(library, rules)
        self._book = None if book is None else OpeningBook.load(book, rules)
        self._teaching = threading.Lock()

    def library(self, rules: Rules) -> MoveLibrary | None:
        return self._library if self._serves(rules) else None

    def book(self, rules: Rules) -> OpeningBook | None:
        return self._book if self._serves(rules) else None

    def sizes(self, rules: Rules) -> Json:
        """The number of moves in each, or None where there is none for this game."""
        held = {"library": self.library(rules), "book": self.book(rules)}
        return {name: None if known is None else known.table.size for name, known in held.items()}

    def teach(self, line: Line, request: requests.OfRecord) -> Json:
        if self._path is None or not self._serves(line.rules):
            raise InputError(
                f'there is no library: run `moveorder play "{line.rules}" --library FILE`'
            )
        outcome = line.outcome(request.claim)
        if outcome is None:
            raise InputError("only a finished game can teach the library")
        with self._teaching:
            library = _read_library(self._path, self._rules)  # others may have taught the file
            before, content = library.table.size, bytes(library)
            library.learn(GameRecord(line.positions[0], line.moves, outcome.winner))
            library.save(self._path)
            self._library = library
        return {"before": before, "after": library.table.size, "changed": bytes(library) != content}

    def _serves(self, rules: Rules) -> bool:
        return rules_text(rules) == rules_text(self._rules)


def _read_library(path: Path, rules: Rules) -> MoveLibrary:
    return MoveLibrary.load(path, rules) if expanded(path).exists() else MoveLibrary(rules)
