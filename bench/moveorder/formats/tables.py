"""A table with a header, read by its column of moves, of positions, or both."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from moveorder.errors import FileError, InputError, quote
from moveorder.formats import lists, sheets
from moveorder.formats.portable import RESULTS, winner_of
from moveorder.formats.records import GameRecord
from moveorder.formats.sheets import Header, plain
from moveorder.formats.source import Entry, Record, Source
from moveorder.games.notation import Notation
from moveorder.games.position import DRAW
from moveorder.games.problem import Problem

COLUMNS = {
    "moves": ("moves", "gamemoves", "movelist", "movetext", "movesequence", "transcript", "pgn"),
    "position": ("position", "positions", "fen", "epd", "obf", "board", "startfen"),
    "best": ("bm", "best", "bestmove", "bestmoves"),
    "avoid": ("am",),
    "name": ("name", "puzzleid"),
    "result": ("result",),
    "winner": ("winner",),
}
_ROLES = {name: role for role, names in COLUMNS.items() for name in names}
# Beside a position and its moves, these tell that the moves are a puzzle's solution.
_OF_PUZZLES = {"puzzle", "puzzleid", "ratingdeviation", "popularity", "nbplays", "theme", "themes"}
# Lichess's puzzles also come without their header.
_LICHESS = ["PuzzleId", "FEN", "Moves", "Rating", "RatingDeviation", "Popularity", "NbPlays"]
_LICHESS += ["Themes", "GameUrl", "OpeningTags"]
_PUZZLE = re.compile(
    r'"?\w+"?([,;\t])[^,;\t]+/[^,;\t]+\1"?(?:[a-h][1-8][a-h][1-8][qrbn]? ?){2,}"?\1"?\d'
)


def find_header(notation: Notation, source: Source) -> Header | None:
    """A line that names a column of moves or positions, and comes before any record."""
    headers: list[Header] = []
    for number, line in islice(source.padded_lines(), sheets.TITLE_LINES):
        # A title may use the same words, so a row must bear the header out.
        for header in reversed(headers):
            if _as_row(notation, header, line):
                return header
        if found := _PUZZLE.match(line):
            extra = ["Note"] * (len(sheets.cells_in(line, found[1])) - len(_LICHESS))
            return Header(0, found[1], _LICHESS + extra)
        with suppress(InputError):
            if lists.read_typed(notation, line.strip()):
                break
        named = (h for h in sheets.headers_in(number, line) if any(map(_is_needed, h.names)))
        headers += islice(named, 1)
    return max(headers, key=lambda header: header.separator != " ", default=None)


def _as_row(notation: Notation, header: Header, line: str) -> Record | None:
    with suppress(InputError):
        return _entry(notation, header, sheets.cells_in(line, header.separator))
    return None


def read(notation: Notation, source: Source) -> Iterator[Entry]:
    header = find_header(notation, source)
    if not header:
        names = ", ".join(COLUMNS["moves"] + COLUMNS["position"])
        raise FileError(f"{source.name}: a table needs a header with one of the columns {names}")
    for role in COLUMNS:
        if len(same := [name for name in header.names if _role(name) == role]) > 1:
            raise source.error(header.line, f"{' and '.join(same)} both give the {role}: keep one")
    given = [at for at, name in enumerate(header.names) if _is_needed(name)]
    rows = (cells for _, cells in sheets.rows(source, header))
    notation.check_lines(source.name, (row[at] for row in rows for at in given if at < len(row)))
    # What stands above the header is a title, unless sorting has put rows there.
    for number, line in islice(source.padded_lines(), max(header.line - 1, 0)):
        yield from source.entries(number, _as_row, notation, header, line)
    for number, cells in sheets.rows(source, header):
        yield from source.entries(number, _entry, notation, header, cells)


@lru_cache(maxsize=1000)
def _role(name: str) -> str | None:
    return _ROLES.get(plain(name))


@lru_cache(maxsize=8)
def _holds_puzzles(*names: str) -> bool:
    words, roles = set(map(plain, names)), set(map(_role, names))
    is_rated = words >= {"fen", "rating"} and not roles & {"best", "result", "winner"}
    return roles >= {"position", "moves"} and (is_rated or bool(words & _OF_PUZZLES))


def _entry(notation: Notation, header: Header, cells: list[str]) -> Record:
    names = header.names
    if any(cells[len(names) :]) or any(map(_is_needed, names[len(cells) :])):
        raise InputError(f"the row has {len(cells)} cells, but the header has {len(names)}")
    row = [(name, _role(name), cell) for name, cell in zip(names, cells, strict=False) if cell]
    notation.check_game({name.lower(): cell for name, _, cell in row})
    used = {role: cell for _, role, cell in row}
    found = lists.read_typed(notation, used.get("position", ""))
    has_answer = "best" in used or "avoid" in used
    if "moves" in used and isinstance(found, GameRecord):
        raise InputError("the position's cell holds moves too")
    if "position" in used and not found:
        raise InputError(f"{quote(used['position'])} is no position")
    if "moves" in used:
        if isinstance(found, Problem) and (has_answer or found.solved_by(None, 0) is not None):
            raise InputError("the row has moves and an answer: which position is the answer for?")
        start = found.position if isinstance(found, Problem) else notation.start
        found = lists.read_game(notation, start, used["moves"], {})
        if _holds_puzzles(*names):
            found = _puzzle(found)
    if has_answer and isinstance(found, GameRecord):
        found = Problem(found.positions()[-1])
    scores = [cell for name, _, cell in row if name.lower() == "score"]
    if found and scores:
        position = found.positions()[-1] if isinstance(found, GameRecord) else found.position
        if scored := notation.with_score(position, scores[0]):
            found, row = scored, [each for each in row if each[0].lower() != "score"]
    if isinstance(found, GameRecord):
        return _with_tags(notation, found, row)
    if not found:
        raise InputError("the row has neither moves nor a position")
    found.best_moves += tuple(map(found.move, notation.read_line(used.get("best", ""))[0]))
    found.avoid_moves += tuple(map(found.move, notation.read_line(used.get("avoid", ""))[0]))
    found.name = used.get("name", found.name)
    found.notes += tuple(
        f"{name} {cell}" for name, role, cell in row if role in (None, "result", "winner")
    )
    return found


def _puzzle(line: GameRecord) -> Problem:
    """The solver makes the last move, so Lichess's lines begin with the opponent's mistake."""
    lead = 1 - len(line.moves) % 2
    position, best = line.start.play(line.moves[:lead]), [line.moves[lead]]
    if position.play(best).winner == position.turn:  # any mate will do
        best = [m for m in position.legal_moves() if position.play(m).winner == position.turn]
    return Problem(position, tuple(best))


def _is_needed(name: str) -> bool:
    return _role(name) in ("moves", "position")


def _with_tags(
    notation: Notation, record: GameRecord, row: list[tuple[str, str | None, str]]
) -> GameRecord:
    """Other columns become tags. A number for the winner stays a tag: tables disagree on them."""
    seats = {name.lower(): seat for seat, name in enumerate(notation.engine.seat_names())}
    tags, winners = dict(record.tags), set[int | None]()
    for name, role, cell in row:
        tag = re.sub("[^A-Za-z0-9]+", "_", name).strip("_") or "Column"
        if role == "winner":
            winners.add((seats | {"draw": DRAW}).get(cell.lower()))
        elif role == "result":
            tag = "Outcome"
            with suppress(InputError):
                winners.add(winner_of(cell))
        is_derived = role in ("moves", "position") or tag.lower() in notation.structural
        if not is_derived and not (role == "result" and cell in RESULTS.values()):
            tag = "Event" if role == "name" else tag
            tags[tag] = f"{tags[tag]}; {cell}" if tag in tags else cell
    winners.discard(None)
    if len(winners) > 1:
        raise InputError("the columns of the result and the winner disagree")
    winner = winners.pop() if winners else record.winner
    return GameRecord(record.start, record.moves, winner, tags)
