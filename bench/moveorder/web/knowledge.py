"""The move library and the book that the command line names."""

from pathlib import Path

from moveorder.errors import InputError
from moveorder.formats import GameRecord
from moveorder.formats.files import expanded
from moveorder.games.position import Rules
from moveorder.knowledge import storage
from moveorder.knowledge.base import rules_text
from moveorder.knowledge.book import OpeningBook
from moveorder.knowledge.library import MoveLibrary
from moveorder.studies.playing.course import Course
from moveorder.web import requests
from moveorder.web.catalogue import Json
from moveorder.web.lines import Line


class Knowledge:
    """It serves one game. A file is read again once it has changed, as others may teach it."""

    def __init__(self, rules: Rules, library: Path | None = None, book: Path | None = None) -> None:
        self._rules, self._path, self._book = rules, library and expanded(library), book
        self.sizes(rules)  # a file that cannot be used is reported now

    def library(self, rules: Rules) -> MoveLibrary | None:
        if self._path is None or not self._serves(rules):
            return None
        return MoveLibrary.shared(self._path, rules) if self._path.exists() else MoveLibrary(rules)

    def book(self, rules: Rules) -> OpeningBook | None:
        return OpeningBook.shared(self._book, rules) if self._book and self._serves(rules) else None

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
        with storage.claimed(self._path) as file:
            library = MoveLibrary.load_or_new(file, self._rules)
            course = Course(library, file, "play")  # so that an unfinished command still goes on
            before, content = library.table.size, bytes(library)
            library.learn(GameRecord(line.positions[0], line.moves, outcome.winner))
            course.save(is_finished=True)
        return {"before": before, "after": library.table.size, "changed": bytes(library) != content}

    def _serves(self, rules: Rules) -> bool:
        return rules_text(rules) == rules_text(self._rules)
