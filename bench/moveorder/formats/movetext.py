"""The syntax that PGN and PDN share: tags, then moves among comments and variations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from moveorder.errors import quote
from moveorder.formats.source import MAX_RECORD_LENGTH, Source
from moveorder.games.notation import Notation, is_first

TAG_NAME = r"[A-Za-z0-9][A-Za-z0-9_+#=:-]{0,254}"
_TAG = re.compile(rf'\[\s*({TAG_NAME})\s*"((?:[^\\]|\\.|\\(?="\s*\]$))*?)"\s*\]')
_SETUP = re.compile(r'/\s*FEN\s*"([^"]*)"\s*/')
_FIRST_MOVE = re.compile(r"1\.(?!\s*[.…])")
_FORFEIT = "0-0"  # by both sides; elsewhere it may be a move
_ENTITY = r"&#([0-9]{1,7});"


def escape(text: str, notation: Notation, *, in_tag: bool) -> str:
    """The formats cannot hold a line break, or a brace in a comment, so those become `&#125;`."""
    special = notation.unsafe_in_tags if in_tag else r"&(?=#)|[{}]|\A | \Z"
    text = re.sub(special, lambda found: f"&#{ord(found[0])};", text)
    text = "".join(c if c.isprintable() else f"&#{ord(c)};" for c in text)
    return re.sub(r'["\\]', r"\\\g<0>", text) if in_tag else text


def unescape(text: str, *, in_tag: bool) -> str:
    def character(found: re.Match[str]) -> str:
        code = int(found[1])
        return found[0] if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF else chr(code)

    if in_tag and "\\" in text:
        text = re.sub(r'\\(["\\])', r"\1", text)
    return re.sub(_ENTITY, character, text) if "&#" in text else text


@dataclass
class Draft:
    """A record as it is written, before its moves are played."""

    line: int
    values: dict[str, list[str]] = field(default_factory=dict)  # of each tag
    tag_lines: dict[str, int] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    word_lines: list[int] = field(default_factory=list)
    comments: dict[int, list[str]] = field(default_factory=dict)  # by the words before them
    setup: tuple[int, str] | None = None  # PDN's /FEN "..."/, with its line
    numbered: int | None = None  # how many words came before the last move number
    ends_in_star: bool = False
    result: str = ""
    result_line: int = 0
    fault: tuple[int, str] | None = None  # the first, with its line
    length: int = 0

    def tags(self) -> dict[str, str]:
        return {name: "; ".join(dict.fromkeys(given)) for name, given in self.values.items()}

    def find_result(self) -> None:
        """With no result in sight, the last word may be one that passed for part of the moves."""
        if self.result or not self.words:
            return
        since_number = len(self.words) - (self.numbered or 0)
        is_numbered = self.numbered is not None and since_number == 1
        is_third = bool(self.numbered) and since_number == 3  # a move here would have a number
        is_tagged = ("result", _FORFEIT) in ((k.lower(), v.strip()) for k, v in self.tags().items())
        if self.words[-1] == _FORFEIT and not is_numbered and (is_tagged or is_third):
            self.result = self.words.pop()
            if late := self.comments.pop(len(self.words) + 1, None):
                self.comments.setdefault(len(self.words), []).extend(late)
        elif self.ends_in_star:
            self.result = "*"

    @property
    def has_body(self) -> bool:
        return bool(self.words or self.result or self.setup)

    @property
    def is_empty(self) -> bool:
        return not (self.values or self.has_body or self.fault)


class Splitter:
    """Cuts lines into records. A fault spoils one record, and the next tags begin afresh."""

    def __init__(self, notation: Notation) -> None:
        self.pattern = notation.pattern
        self.marks = re.compile(notation.marks)
        self.number = 0
        self.draft = Draft(1)
        self.finished: list[Draft] = []
        self.variations: list[int] = []  # the line of each open bracket
        self.comment: list[str] | None = None  # the lines of an open comment
        self.comment_line = 0
        self.after_blank = False
        self.had_result = False  # the record before this one

    def drafts(self, source: Source) -> Iterator[Draft]:
        for number, line in source.lines():
            self.number = number
            self.feed(line)
            if self.draft.length > MAX_RECORD_LENGTH:
                raise source.too_long(self.draft.line, "record")
            yield from self.finished
            self.finished.clear()
        draft = self.draft
        draft.find_result()
        if self.had_result and draft.values and not draft.result and self.comment is None:
            self.fail("the file seems cut short: its last game does not end in a result or *")
        self.begin()
        yield from self.finished

    def begin(self) -> None:
        """End the record and begin another. Comments outside records belong to none."""
        if self.comment is not None:
            self.fail("the comment's { is never closed", self.comment_line)
        if self.variations:
            self.fail("the variation's ( is never closed", self.variations[0])
        if not self.draft.is_empty:
            self.draft.find_result()
            self.finished.append(self.draft)
            self.had_result = bool(self.draft.result)
        self.draft, self.variations, self.comment = Draft(self.number), [], None

    def fail(self, cause: str, line: int = 0) -> None:
        self.draft.fault = self.draft.fault or (line or self.number, cause)

    def feed(self, line: str) -> None:
        # An unclosed comment would otherwise swallow the games up to the next brace.
        if self.comment is not None and _TAG.match(line) and not re.match("[^{]*?}", line):
            self.begin()
        if self.comment is not None:
            self.scan(line, self.read_comment(line, 0))
        elif line.startswith(("%", "#")):
            return
        elif line:
            if self.draft.words and not self.variations and _FIRST_MOVE.match(line):
                self.begin()
            self.scan(line, 0)
        self.after_blank = not line
        self.draft.length += len(line)

    def scan(self, line: str, at: int) -> None:
        while mark := self.marks.search(line, at):
            self.read_moves(line[at : mark.start()])
            at = mark.end()
            if mark[0] == "[":
                at = self.read_tag(line, mark.start())
            elif mark[0] == "{":
                self.comment, self.comment_line = [], self.number
                at = self.read_comment(line, at)
            elif mark[0] in (";", "%"):
                self.add_comment(line[at:].strip())
                return
            elif mark[0].startswith("/"):
                at = self.read_setup(line, mark.start())
            elif mark[0] == "(":
                self.variations.append(self.number)
            elif mark[0] == ")" and self.variations:
                self.variations.pop()
            else:
                self.fail(f"{mark[0]} closes nothing")
        self.read_moves(line[at:])

    def read_moves(self, text: str) -> None:
        if self.variations:
            return
        for number, result, word in self.pattern.findall(text):
            if word and (draft := self.draft).words and not draft.result:  # the usual case
                draft.words.append(word)
                draft.word_lines.append(self.number)
            elif result:
                self.read_result(result)
            elif number or word:
                self.read_word(number, word)
        if text.strip():
            self.draft.ends_in_star = text.rstrip().endswith("*")

    def read_word(self, number: str, word: str) -> None:
        """A move or its number. After a result, it must be the start of another game."""
        draft = self.draft
        if draft.result and not is_first(number):
            goes_on = f"{quote(number or word)} follows the result {draft.result}"
            if draft.result_line != self.number:
                self.begin()
            if draft.result_line == self.number or draft.values or number:
                self.fail(goes_on)
        elif draft.result:
            self.begin()
        elif is_first(number) and len(draft.words) > 1:
            self.fail("the move numbers begin again: end each game with its result or *")
        draft = self.draft
        if draft.is_empty:
            draft.line = self.number
        if number:
            draft.numbered = len(draft.words)
        else:
            draft.words.append(word)
            draft.word_lines.append(self.number)

    def read_result(self, result: str) -> None:
        draft = self.draft
        if draft.is_empty:
            draft.line = self.number
        if draft.result in ("", "*"):
            draft.result, draft.result_line = result, self.number
        elif result not in (draft.result, "*"):
            self.fail(f"the game has two results, {draft.result} and {result}")

    def read_setup(self, line: str, at: int) -> int:
        """A record has one start, so a set-up among the moves begins another with the same tags."""
        found, draft = _SETUP.match(line, at), self.draft
        if not found:
            self.fail(f'expected a set-up such as /FEN "B:W18:B1"/, found {quote(line[at:])}')
            return len(line)
        if self.variations:
            return found.end()
        if draft.result or draft.is_empty:
            self.begin()
        elif draft.words:
            self.begin()
            self.draft.values, self.draft.tag_lines = draft.values, draft.tag_lines
            self.draft.length = draft.length
            draft.values = {k: v for k, v in draft.values.items() if k.lower() != "result"}
        self.draft.setup = self.number, found[1]
        return found.end()

    def read_tag(self, line: str, at: int) -> int:
        found = _TAG.match(line, at)
        draft = self.draft
        # A lost bracket would make the next tag a part of this one's value.
        if not found or re.search(r'\[\s*\w+\s*"', found[2]):
            if at == 0 and draft.has_body:
                self.begin()
            self.fail(f'expected a tag such as [Event "name"], found {quote(line[at:])}')
            return len(line)
        name, value = found[1], unescape(found[2], in_tag=True)
        # Records without moves are told apart only by their tags coming round again.
        again = name in draft.values and (
            self.after_blank or name in ("FEN", next(iter(draft.values)))
        )
        if again or draft.has_body or draft.is_empty or self.variations:
            self.begin()
        self.draft.values.setdefault(name, []).append(value)
        self.draft.tag_lines[name] = self.number
        return found.end()

    def read_comment(self, line: str, at: int) -> int:
        assert self.comment is not None
        end = line.find("}", at)
        if text := line[at : len(line) if end < 0 else end].strip():
            self.comment.append(text)
        if end < 0:
            return len(line)
        self.add_comment(" ".join(self.comment))
        self.comment = None
        return end + 1

    def add_comment(self, text: str) -> None:
        if not self.variations:
            comments = self.draft.comments.setdefault(len(self.draft.words), [])
            comments.append(unescape(text, in_tag=False))
