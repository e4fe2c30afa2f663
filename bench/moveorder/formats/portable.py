"""Games in the PGN family. A `Dialect` holds what differs between games."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from moveorder.errors import FileError, InputError, quote
from moveorder.formats import movetext
from moveorder.formats.records import GameRecord
from moveorder.formats.replay import Reading, Replayer, WordError
from moveorder.formats.source import Entry, OtherGameError, Source
from moveorder.games.position import DRAW, Position

RESULTS = {0: "1-0", 1: "0-1", DRAW: "1/2-1/2", None: "*"}
LINE_WIDTH = 79


class Dialect(Replayer):
    pattern: ClassVar[re.Pattern[str]]  # from movetext.tokens
    # The tags that are written first, with their value when it is unknown.
    roster: ClassVar[dict[str, str]] = {}
    # The tags that say what the game and its start are, in lower case.
    structural: ClassVar[tuple[str, ...]] = ("fen", "setup", "variant")

    def check_game(self, tags: dict[str, str]) -> None:
        """Refuse a record of another game. The names of the tags are in lower case."""
        variant = tags.get("variant", "")
        if variant.lower() not in ("", "standard", "normal", "from position", self.rules.name):
            raise OtherGameError(f"this is a game of {quote(variant)}, not of {self.rules}")

    def game_tags(self) -> dict[str, str]:
        return {}

    def spell(self, record: GameRecord) -> Sequence[str]:
        return [str(move) for move in record.moves]

    def first_number(self, start: Position) -> int:
        return 1

    def read_line(self, text: str) -> tuple[list[str], str]:
        """The words of a move list, and the result at its end, if any."""
        found = [(result, word) for result, word in self.pattern.findall(text) if result or word]
        result = found.pop()[0] if found and found[-1][0] else ""
        return [early or word for early, word in found], result


def winner_of(result: str) -> int | None:
    """The first number is the first seat's: 1-0, 2-0 and 34-30 are all its wins."""
    text = "".join(result.split())
    if text in ("1/2-1/2", "½-½", "1/2", "0.5-0.5"):
        return DRAW
    if text in ("", "*", "?", "0-0"):
        return None
    score = re.fullmatch("([0-9]{1,2})[-:]([0-9]{1,2})", text)
    if not score:
        raise InputError(f"the result {quote(result)} is not 1-0, 0-1, 1/2-1/2, * or a score")
    lead = int(score[1]) - int(score[2])
    return DRAW if lead == 0 else int(lead < 0)


def read(dialect: Dialect, source: Source) -> Iterator[Entry]:
    for draft in movetext.drafts(source, dialect.pattern):
        yield _record(dialect, source, draft)


def _record(dialect: Dialect, source: Source, draft: movetext.Draft) -> GameRecord | FileError:
    if draft.fault:
        return source.error(*draft.fault)
    written = draft.tags()
    tags = {name.lower(): value.strip() for name, value in written.items()}
    lines = {name.lower(): line for name, line in draft.tag_lines.items()}
    line = draft.line
    try:
        dialect.check_game(tags)
        if tags.get("setup") == "1" and not tags.get("fen"):
            raise InputError("the SetUp tag promises a position, but there is no FEN tag")
        line = lines.get("fen", line)
        start = dialect.rules.parse(tags["fen"]) if tags.get("fen") else dialect.start
        reading = dialect.replay(start, draft.words)
        line = lines.get("result", draft.line)
        winner = _winner(dialect, reading, tags.get("result", ""), draft.result)
    except WordError as error:
        return source.error(draft.word_lines[error.index], error)
    except InputError as error:
        return source.error(line, error)
    kept = {
        name: value
        for name, value in written.items()
        if name.lower() not in dialect.structural
        and dialect.roster.get(name) != value
        and (name.lower() != "result" or value not in RESULTS.values())
    }
    comments = {reading.played[words]: " ".join(texts) for words, texts in draft.comments.items()}
    moves = dialect.moves(reading)
    return GameRecord(start, moves, winner, kept, comments, source.place(draft.line))


def _winner(dialect: Dialect, reading: Reading, tag: str, ending: str) -> int | None:
    if not tag and not ending:
        return dialect.engine.winner(reading.state)
    winners = {winner_of(tag), winner_of(ending)} - {None}
    if len(winners) > 1:
        raise InputError(f"the Result tag says {tag}, but the moves end in {ending}")
    return winners.pop() if winners else None


def write(dialect: Dialect, record: GameRecord) -> str:
    tags = [
        f'[{name} "{movetext.escape(value, in_tag=True)}"]'
        for name, value in _tags(dialect, record).items()
    ]
    return "\n".join([*tags, "", *_wrap(_movetext(dialect, record)), "", ""])


def _tags(dialect: Dialect, record: GameRecord) -> dict[str, str]:
    derived = dialect.game_tags()
    if record.start != dialect.start:
        derived |= {"SetUp": "1", "FEN": str(record.start)}
    for name, value in record.tags.items():
        if not re.fullmatch(movetext.TAG_NAME, name):
            raise InputError(f"a tag's name is one word of letters and digits, not {quote(name)}")
        if name.lower() in dialect.structural and derived.get(name) != value:
            raise InputError(f"the tag {name} is written from the game and its start: leave it out")
        if name.lower() == "result" and winner_of(value) != record.winner:
            raise InputError(f"the tag {name} says {value}, which is not the record's winner")
    result = {"Result": record.tags.get("Result", RESULTS[record.winner])}
    return {**dialect.roster, **record.tags, **result, **derived}


def _movetext(dialect: Dialect, record: GameRecord) -> Iterator[str]:
    def comment(played: int) -> Iterator[str]:
        if played in record.comments:
            yield f"{{{movetext.escape(record.comments[played], in_tag=False)}}}"

    first = dialect.first_number(record.start)
    for played, word in enumerate(dialect.spell(record)):
        yield from comment(played)
        rounds, second = divmod(played + record.start.turn, 2)
        if not second:
            yield f"{first + rounds}. {word}"
        elif played == 0 or played in record.comments:
            yield f"{first + rounds}... {word}"
        else:
            yield word
    yield from comment(len(record.moves))
    yield RESULTS[record.winner]


def _wrap(parts: Iterator[str]) -> Iterator[str]:
    """Lines that break only between parts, so that a comment keeps its spaces."""
    line = next(parts)
    for part in parts:
        if len(line) + 1 + len(part) > LINE_WIDTH:
            yield line
            line = part
        else:
            line += f" {part}"
    yield line
