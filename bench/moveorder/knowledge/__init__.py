"""What agents know before they search, and the files that keep it."""

from moveorder.knowledge.base import Knowledge
from moveorder.knowledge.book import OpeningBook
from moveorder.knowledge.endgame import EndgameTable
from moveorder.knowledge.library import MoveLibrary
from moveorder.knowledge.memory import PositionMemory

KINDS: dict[str, type[Knowledge]] = {
    kind._kind: kind for kind in (MoveLibrary, OpeningBook, PositionMemory, EndgameTable)
}

__all__ = ["KINDS", "EndgameTable", "Knowledge", "MoveLibrary", "OpeningBook", "PositionMemory"]
