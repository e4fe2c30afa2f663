"""What the page sends. Unknown keys, wrong types and values out of range are refused."""

from typing import Annotated, Literal

from pydantic import Field

from moveorder.config.sections import Section, SubjectKeys
from moveorder.games.position import MAX_POSITION_TEXT
from moveorder.members.parameters import Between
from moveorder.web import limits
from moveorder_engines.core import DEEPEST

Word = Annotated[str, Field(max_length=200)]
Spec = Annotated[str, Field(max_length=1000)]
Text = Annotated[str, Field(max_length=MAX_POSITION_TEXT)]
Count = Annotated[int, Between(0, 2**31 - 1)]
Address = Annotated[list[Count], Field(max_length=DEEPEST + 1)]  # extensions go past the depth


class OfGame(Section):
    game: Spec


class OfPosition(OfGame):
    start: Text | None = None
    moves: Annotated[list[Word], Field(max_length=limits.MOVES)] = []


class Claim(Section):
    """An end that the rules do not see. A file's result is `recorded`, with its winner's seat."""

    kind: Literal["resigned", "agreed", "recorded"]
    seat: Count | None = None


class OfRecord(OfPosition):
    claim: Claim | None = None


class View(OfRecord):
    at: Count | None = None
    flipped: bool = False


class Save(OfRecord):
    tags: dict[str, str] = {}
    comments: dict[Annotated[str, Field(pattern="^[0-9]{1,9}$")], str] = {}


class Load(OfGame):
    name: Annotated[str, Field(max_length=300)]
    content: str  # in base 64
    find: Word = ""  # lists only the games with these words in their row
    first: Count = 0


class Arrange(OfGame):
    """A position's text, and perhaps other pieces, turn and hidden fields to put in it."""

    text: Text
    stacks: list[list[Count]] | None = None  # for each cell, numbers from the game's `kinds`
    turn: Count = 0
    hidden: list[Word] | None = None
    flipped: bool = False


class Seated(SubjectKeys):
    """A subject in a seat. Its knowledge is what the command line names, or none."""

    random: bool = False
    library: bool = False
    book: bool = False


class OfAgent(OfGame):
    agent: Seated


class Think(OfPosition):
    agents: list[Seated | None]  # by seat
    seed: Count = 0
    dice: Count = 0  # the seed of the rolls
    span: Annotated[float, Between(0, 1)] = 0  # the seconds in which further moves may begin


class Tree(OfPosition, SubjectKeys):
    id: Word  # chosen by the page, so that no two tabs share a tree


class OfTree(Section):
    tree: Tree
    flipped: bool = False


class Chart(OfTree):
    scale: Count = 0
    zoom: Address = []


class Node(OfTree):
    address: Annotated[Address, Field(min_length=1)]
    cell: Word | None = None  # whose overlays are wanted


class Heat(OfTree):
    table: Word
