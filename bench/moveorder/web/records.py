"""Saving and loading. The browser reads and writes the files; a name gives only its suffix."""

import base64
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from moveorder.errors import FileError
from moveorder.formats import GameRecord, format_games, game_of, stream_games, suffix_for
from moveorder.formats.packed import unpacked
from moveorder.formats.reading import GameStream
from moveorder.games.commentary import name_in
from moveorder.games.position import DRAW, Rules
from moveorder.web import limits, requests
from moveorder.web.catalogue import Catalogue, Json
from moveorder.web.lines import Line, seat_or_none


class Listing(NamedTuple):
    stream: GameStream
    records: dict[int, GameRecord]  # by their number in the file, in which bad ones count too


def save(line: Line, request: requests.Save) -> Json:
    outcome = line.outcome(request.claim)
    winner = None if outcome is None else outcome.winner
    comments = {int(played): text for played, text in request.comments.items()}
    record = GameRecord(line.positions[0], line.moves, winner, request.tags, comments)
    return {"name": line.rules.name + suffix_for(line.rules), "text": format_games([record])}


def load(catalogue: Catalogue, request: requests.Load) -> Json:
    """A page of the file's games. Those that cannot be read are named, and left out."""
    try:
        content = base64.b64decode(request.content, validate=True)
    except ValueError:
        raise FileError(f"{request.name} did not arrive whole") from None
    content, name = unpacked(content, request.name, limits.FILE_BYTES)
    stream, records = _read(catalogue.rules(request.game), content, name)
    rows, wanted = [_row(*numbered) for numbered in records.items()], request.find.lower()
    rows = [row for row in rows if wanted == str(row["number"]) or wanted in row["title"].lower()]
    page = rows[request.first :][: limits.LISTED_GAMES]
    return {
        "game": str(catalogue.rules(str(stream.game))),
        "count": len(records),
        "matches": len(rows),
        "rows": [row | _course(records[row["number"]]) for row in page],
        "games": [_describe(records[row["number"]]) for row in page],
        "skipped": stream.skipped,
        "errors": stream.errors,
    }


@lru_cache(maxsize=1)  # each page of a list sends the file again
def _read(shown: Rules, content: bytes, name: str) -> Listing:
    """As the game shown, unless the file is of another."""
    listing = None
    with suppress(FileError):
        listing = _listing(shown, content, name)
        # A transcript also says under which move limit it was played.
        if not listing.stream.skipped and listing.stream.format != "transcript":
            return listing
    other = _listing(game_of(content, name) or shown, content, name)
    return listing if listing and listing.stream.skipped < other.stream.skipped else other


def _listing(rules: Rules, content: bytes, name: str) -> Listing:
    games = stream_games(rules, content, name, skip_bad=True)
    records = {number + games.skipped: record for number, record in enumerate(games, start=1)}
    if not records:
        raise FileError(games.errors[0])
    return Listing(games, records)


def _winner(record: GameRecord) -> int | None:
    """A problem's result says what is to be shown, and not that it has been."""
    is_problem = not record.moves and record.start != record.start.game.start()
    return None if is_problem else record.winner


def _row(number: int, record: GameRecord) -> Json:
    seats, winner = record.start.game.engine.seat_names(), _winner(record)
    players = " v ".join(record.tags[seat] for seat in seats if record.tags.get(seat))
    others = [text for name, text in record.tags.items() if name not in seats][:4]
    result = "" if winner is None else "Drawn" if winner == DRAW else f"{seats[winner]} wins"
    title = " · ".join(filter(None, [players, *others]))
    return {"number": number, "title": title, "result": result}


def _course(record: GameRecord) -> Json:
    """The number of its moves, among which rolls do not count, and the last of them."""
    positions = record.positions()
    return {
        "length": sum(not each.outcomes() for each in positions[:-1]),
        "lately": list(map(name_in, positions[-7:], record.moves[-6:])),
    }


def _describe(record: GameRecord) -> Json:
    start, winner = record.start, _winner(record)
    return {
        "start": None if start == start.game.start() else str(start),
        "moves": [str(move) for move in record.moves],
        "claim": None if winner is None else {"kind": "recorded", "seat": seat_or_none(winner)},
        # The result is saved from how the game then stands, which may change.
        "tags": {name: text for name, text in record.tags.items() if name.lower() != "result"},
        "comments": record.comments,
    }
