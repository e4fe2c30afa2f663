"""Our own record of any game: one JSON object on each line."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from moveorder.errors import InputError, SpecError, one_of, quote
from moveorder.formats.portable import winner_of
from moveorder.formats.records import GameRecord, check_notes
from moveorder.formats.source import Entry, Source
from moveorder.games.notation import Notation, OtherGameError
from moveorder.games.position import DRAW, Rules
from moveorder.members import spec

VERSION = 1
_FIELDS: dict[str, tuple[type, ...]] = {
    "transcript": (int,),
    "game": (str,),
    "start": (str,),
    "moves": (str,),
    "winner": (int, str, type(None)),
    "tags": (dict,),
    "comments": (dict,),
}


def check_version(what: str, found: object, known: object) -> None:
    if found != known:
        versions = f"version {quote(found)}, and this moveorder reads version {known}"
        raise InputError(f"this {what} has {versions}")


def check_game(rules: Rules, written: str) -> None:
    """Refuse a spec for other rules. A move limit changes no position and no move."""

    def essentials(arguments: Any) -> dict[str, object]:
        return {key: value for key, value in arguments.items() if key != "move_limit"}

    # The spec is only compared: a file never makes us build a game.
    ours = rules.choice
    try:
        call, *others = spec.parse(written)
        theirs = ours.member.choose(essentials(call.arguments)).arguments
        same = not others and call.name == rules.name and theirs == essentials(ours.arguments)
    except SpecError:
        same = False
    if not same:
        raise OtherGameError(f"this was written for {quote(written)}, not for {rules}")


def write(notation: Notation, record: GameRecord) -> str:
    rules = notation.rules
    fields: dict[str, object] = {"transcript": VERSION, "game": str(rules)}
    if record.start != rules.start():
        fields["start"] = str(record.start)
    fields["moves"] = " ".join(map(str, record.moves))
    fields["winner"] = "draw" if record.winner == DRAW else record.winner
    if record.tags:
        fields["tags"] = record.tags
    if record.comments:
        fields["comments"] = dict(sorted(record.comments.items()))
    return json.dumps(fields, ensure_ascii=False, default=int) + "\n"


def read(notation: Notation, source: Source) -> Iterator[Entry]:
    for number, line in source.record_lines():
        yield from source.entries(number, _record, notation, line)


def _without_repeats(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"the key {quote(key)} is given twice")
    return dict(pairs)


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too deep or too large")
        raise InputError(f"a transcript has one JSON object on each line: {cause}") from None
    if not isinstance(fields, dict) or not fields.keys() >= {"transcript", "game", "moves"}:
        raise InputError('expected an object with "transcript", "game" and "moves"')
    check_version("transcript", fields["transcript"], VERSION)
    for key, value in fields.items():
        if type(value) not in _FIELDS[one_of(_FIELDS, key, "unknown key")]:
            raise InputError(f"{key} cannot be {quote(value)}")
    return fields


def _record(notation: Notation, line: str) -> GameRecord:
    rules, fields = notation.rules, _fields(line)
    if fields["game"] != str(rules):
        check_game(rules, fields["game"])
    start = rules.parse(fields["start"]) if "start" in fields else notation.start
    words, result = notation.read_line(fields["moves"])
    moves = notation.replay(start, words).moves
    winner = DRAW if fields.get("winner") == "draw" else fields.get("winner")
    if (ending := winner_of(result)) is not None:
        if winner not in (None, ending):
            raise InputError(f"the winner is {fields['winner']}, but the moves end in {result}")
        winner = ending
    written = fields.get("comments", {}).items()
    comments = [(int(key) if key.isdecimal() and len(key) < 10 else key, t) for key, t in written]
    record = GameRecord(start, moves, winner, fields.get("tags"), _without_repeats(comments))
    check_notes(record)
    return record
