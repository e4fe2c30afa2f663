"""Games in the PGN family. A `Notation` holds what differs between games."""

import re
import textwrap
from collections.abc import Iterator

from moveorder.errors import FileError, InputError, quote
from moveorder.formats import movetext
from moveorder.formats.records import GameRecord
from moveorder.formats.source import Entry, Source
from moveorder.games.notation import Notation, Reading, WordError
from moveorder.games.position import DRAW

RESULTS = {0: "1-0", 1: "0-1", DRAW: "1/2-1/2", None: "*"}
LINE_WIDTH = 79


def winner_of(result: str) -> int | None:
    """The first number is the first seat's: 1-0, 2-0 and 34-30 are all its wins."""
    text = "".join(result.split())
    if text in ("1/2-1/2", "½-½", "1/2", "0.5-0.5"):
        return DRAW
    if text in ("", "*", "?", "0-0"):
        return None
    if not (score := re.fullmatch("([0-9]{1,2})[-:]([0-9]{1,2})", text)):
        raise InputError(f"the result {quote(result)} is not 1-0, 0-1, 1/2-1/2, * or a score")
    lead = int(score[1]) - int(score[2])
    return DRAW if lead == 0 else int(lead < 0)


def read(notation: Notation, source: Source) -> Iterator[Entry]:
    for draft in movetext.Splitter(notation).drafts(source):
        yield _record(notation, source, draft)


def _record(notation: Notation, source: Source, draft: movetext.Draft) -> GameRecord | FileError:
    if draft.fault:
        return source.error(*draft.fault)
    written = draft.tags()
    tags = {name.lower(): value.strip() for name, value in written.items()}
    lines = {name.lower(): line for name, line in draft.tag_lines.items()}
    line = draft.line
    try:
        notation.check_game(tags)
        for name, value in written.items():
            is_used = name.lower() in (*notation.structural, "result")
            if is_used and tags[name.lower()] != value.strip():
                raise InputError(f"the tag {name} is given twice, with different values")
        line, fen = draft.setup or (lines.get("fen", line), tags.get("fen"))
        if tags.get("setup", "") not in ("", "0", "1") and not fen:
            raise InputError(f"the SetUp tag is 0 or 1, not {quote(tags['setup'])}: use a FEN tag")
        if tags.get("setup") == "1" and not fen:
            raise InputError("the SetUp tag promises a position, but there is no FEN tag")
        start = notation.parse(fen or "") if fen or draft.setup else notation.start
        reading = notation.replay(start, draft.words)
        line = lines.get("result", draft.line)
        winner = _winner(notation, reading, tags.get("result", ""), draft.result)
    except WordError as error:
        return source.error(draft.word_lines[error.index], error)
    except InputError as error:
        return source.error(line, error)
    kept = {
        name: value
        for name, value in written.items()
        if name.lower() not in notation.structural
        and notation.roster.get(name) != value
        and (name.lower() != "result" or value not in RESULTS.values())
    }
    comments = {reading.played[words]: " ".join(texts) for words, texts in draft.comments.items()}
    return GameRecord(start, reading.moves, winner, kept, comments, source.place(draft.line))


def _winner(notation: Notation, reading: Reading, tag: str, ending: str) -> int | None:
    if not tag and not ending:
        return notation.engine.winner(reading.state)
    winners = {winner_of(tag), winner_of(ending)} - {None}
    if len(winners) > 1:
        raise InputError(f"the Result tag says {tag}, but the moves end in {ending}")
    return winners.pop() if winners else None


def write(notation: Notation, record: GameRecord) -> str:
    tags = [
        f'[{name} "{movetext.escape(value, notation, in_tag=True)}"]'
        for name, value in _tags(notation, record).items()
    ]
    return "\n".join([*tags, "", *_wrap(_movetext(notation, record)), "", ""])


def _tags(notation: Notation, record: GameRecord) -> dict[str, str]:
    derived = notation.game_tags()
    if record.start != notation.start:
        derived |= {"SetUp": "1", "FEN": str(record.start)}
    tags: dict[str, str] = {}
    for name, value in record.tags.items():
        if not re.fullmatch(movetext.TAG_NAME, name):
            raise InputError(f"a tag's name is one word of letters and digits, not {quote(name)}")
        if name.lower() in notation.structural and derived.get(name) != value:
            raise InputError(f"the tag {name} is written from the game and its start: leave it out")
        if name.lower() == "result" and winner_of(value) != record.winner:
            raise InputError(f"the tag {name} says {value}, which is not the record's winner")
        written = "Result" if name.lower() == "result" else notation.tag_name(name)
        if tags.setdefault(written, value) != value:
            raise InputError(f"two tags would both be written as {written}: rename {name}")
    tags.setdefault("Result", RESULTS[record.winner])
    return {**notation.roster, **tags, **derived}


def _movetext(notation: Notation, record: GameRecord) -> Iterator[str]:
    def comment(played: int) -> Iterator[str]:
        if played in record.comments:
            yield f"{{{movetext.escape(record.comments[played], notation, in_tag=False)}}}"

    first = notation.first_number(record.start)
    for played, word in enumerate(notation.spell(record.start, record.moves)):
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


def _wrap(parts: Iterator[str]) -> list[str]:
    """Lines that break only between parts, so that a comment keeps its spaces."""
    joined = " ".join(part.replace(" ", "\0") for part in parts)
    lines = textwrap.wrap(joined, LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]
