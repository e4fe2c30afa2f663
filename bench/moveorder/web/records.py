"""Saving and loading. The browser reads and writes the files; a name gives only its suffix."""

import base64

from moveorder.errors import FileError
from moveorder.formats import GameRecord, format_games, parse_games, suffix_for
from moveorder.games.position import Rules
from moveorder.web import limits, requests
from moveorder.web.catalogue import Json
from moveorder.web.lines import Line, seat_or_none


def save(line: Line, request: requests.Save) -> Json:
    outcome = line.outcome(request.claim)
    winner = None if outcome is None else outcome.winner
    comments = {int(played): text for played, text in request.comments.items()}
    record = GameRecord(line.positions[0], line.moves, winner, request.tags, comments)
    return {"name": line.rules.name + suffix_for(line.rules), "text": format_games([record])}


def load(rules: Rules, request: requests.Load) -> Json:
    try:
        content = base64.b64decode(request.content, validate=True)
    except ValueError:
        raise FileError(f"{request.name} did not arrive whole") from None
    records = parse_games(rules, content, request.name)
    return {"count": len(records), "games": list(map(_describe, records[: limits.GAMES_IN_FILE]))}


def _describe(record: GameRecord) -> Json:
    start, winner = record.start, record.winner
    return {
        "start": None if start == start.game.start() else str(start),
        "moves": [str(move) for move in record.moves],
        "claim": None if winner is None else {"kind": "recorded", "seat": seat_or_none(winner)},
        # The result is saved from how the game then stands, which may change.
        "tags": {name: text for name, text in record.tags.items() if name.lower() != "result"},
        "comments": record.comments,
    }
