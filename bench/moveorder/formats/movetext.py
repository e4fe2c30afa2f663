"""The syntax that PGN and PDN share: tags, then moves among comments and variations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from moveorder.errors import quote
from moveorder.formats.source import MAX_RECORD_LENGTH, Source

TAG_NAME = r"[A-Za-z0-9][A-Za-z0-9_+#=:-]{0,254}"
_TAG = re.compile(rf'\[\s*({TAG_NAME})\s*"((?:[^\\]|\\.|\\(?="\s*\]$))*?)"\s*\]')
_MARK = re.compile(r"[\[{}();]")
_FIRST_MOVE = re.compile(r"1\.(?!\s*[.…])")
_ENTITY = r"&#([0-9]{1,7});"


def escape(text: str, *, in_tag: bool) -> str:
    """The formats cannot hold a line break, or a brace in a comment, so those become `&#125;`."""
    special = r"&(?=#)" if in_tag else r"&(?=#)|[{}]|\A | \Z"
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
    result: str = ""
    fault: tuple[int, str] | None = None  # the first, with its line
    length: int = 0

    def tags(self) -> dict[str, str]:
        return {name: "; ".join(dict.fromkeys(given)) for name, given in self.values.items()}

    @property
    def has_body(self) -> bool:
        return bool(self.words or self.result)

    @property
    def is_empty(self) -> bool:
        return not (self.values or self.has_body or self.fault)


class Splitter:
    """Cuts lines into records. A fault spoils one record, and the next tags begin afresh."""

    def __init__(self, pattern: re.Pattern[str]) -> None:
        self.pattern = pattern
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
        while mark := _MARK.search(line, at):
            self.read_moves(line[at : mark.start()])
            at = mark.end()
            if mark[0] == "[":
                at = self.read_tag(line, mark.start())
            elif mark[0] == "{":
                self.comment, self.comment_line = [], self.number
                at = self.read_comment(line, at)
            elif mark[0] == ";":
                self.add_comment(line[at:].strip())
                return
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
        for result, word in self.pattern.findall(text):
            if not (result or word) or (result and result == self.draft.result):
                continue
            if self.draft.result:
                self.begin()
            draft = self.draft
            if draft.is_empty:
                draft.line = self.number
            if word:
                draft.words.append(word)
                draft.word_lines.append(self.number)
            else:
                draft.result = result

    def read_tag(self, line: str, at: int) -> int:
        found = _TAG.match(line, at)
        draft = self.draft
        if not found:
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
