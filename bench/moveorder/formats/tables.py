"""A table with a header, read by its column of moves, of positions, or both."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from moveorder.errors import FileError, InputError, PositionError, quote
from moveorder.formats import lists, sheets
from moveorder.formats.portable import RESULTS, winner_of
from moveorder.formats.records import GameRecord
from moveorder.formats.sheets import Header, plain
from moveorder.formats.source import Entry, Record, Source
from moveorder.games.notation import Notation
from moveorder.games.position import DRAW, Position
from moveorder.games.problem import Problem
from moveorder.games.traits import traits_of

COLUMNS = {
    "moves": ("moves", "gamemoves", "movelist", "movetext", "movesequence", "transcript", "pgn"),
    "position": ("position", "positions", "fen", "epd", "obf", "board", "startfen", "fenstring"),
    "best": ("bm", "best", "bestmove", "bestmoves", "expectedmove", "correctmove"),
    "avoid": ("am",),
    "name": ("name", "puzzleid"),
    "result": ("result",),
    "winner": ("winner",),
}
_ROLES = {name: role for role, names in COLUMNS.items() for name in names}
_SIDES = {"side", "sidetomove", "tomove", "turn", "player", "stm"}
# Beside a position and its moves, these tell that the moves are a puzzle's solution.
_OF_PUZZLES = {"puzzle", "puzzleid", "ratingdeviation", "popularity", "nbplays", "theme", "themes"}
# Lichess's puzzles also come without their header.
_LICHESS = ["PuzzleId", "FEN", "Moves", "Rating", "RatingDeviation", "Popularity", "NbPlays"]
_LICHESS += ["Themes", "GameUrl", "OpeningTags"]
_NUMBERED = re.compile(r"[0-9]+[,;\t|]")  # a row that sorting may have put above its header
_PUZZLE = re.compile(
    r'"?\w+"?([,;\t])[^,;\t]+/[^,;\t]+\1"?(?:[a-h][1-8][a-h][1-8][qrbn]? ?){2,}"?\1"?\d'
)


def find_header(notation: Notation, source: Source) -> Header | None:
    """A line that names a column of moves or positions, and comes before any record."""
    top = dict(islice(source.padded_lines(), sheets.TITLE_LINES))
    named = {number: _headers_in(number, line) for number, line in top.items()}
    if not any(named.values()):
        return None
    headers: list[Header] = []
    for number, line in top.items():
        # A title may use the same words, so a row must bear the header out.
        for header in headers:
            if _as_row(notation, header, line):
                return header
        if named[number] and not named[number][0].line:  # it is a row already
            return named[number][0]
        with suppress(InputError):
            if not _NUMBERED.match(line) and lists.read_typed(notation, line.strip()):
                break
        headers[:0] = named[number]
    return min(headers, key=lambda h: (h.separator.startswith(" "), h.line), default=None)


def _headers_in(number: int, line: str) -> list[Header]:
    if found := _PUZZLE.match(line):
        extra = ["Note"] * (len(sheets.cells_in(line, found[1])) - len(_LICHESS))
        return [Header(0, found[1], _LICHESS + extra)]
    headers = map(_with_clear_names, sheets.headers_in(number, line))
    return [header for header in headers if any(map(_is_needed, header.names))]


def _with_clear_names(header: Header) -> Header:
    if header.names in (["", "0"], ["", "x"]):  # as pandas and R save a list
        return header._replace(names=["", "position"])
    if not {"fen", "epd", "obf"} & {*map(plain, header.names)}:
        return header
    names = [f"{n} name" if plain(n) in ("position", "board") else n for n in header.names]
    return header._replace(names=names)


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
    others = {plain(name): cell for name, role, cell in row if not role}
    found = _position(notation, used.get("position", ""), others)
    if "solution" in others and not used.keys() & {"best", "moves"}:
        with suppress(InputError, IndexError):  # it may be in words, and stays a note
            start = _last(found) if found else notation.start
            used["best"] = str(start.move(notation.read_line(others["solution"])[0][0]))
    has_answer = "best" in used or "avoid" in used
    if "moves" in used and isinstance(found, GameRecord):
        raise InputError("the position's cell holds moves too")
    if "position" in used and not found:
        raise InputError(f"{quote(used['position'])} is no position")
    if "moves" in used:
        if isinstance(found, Problem) and (has_answer or found.solved_by(None, 0) is not None):
            raise InputError("the row has moves and an answer: which position is the answer for?")
        start = _last(found) if found else notation.start
        if _holds_puzzles(*names):
            found = _puzzle(lists.read_game(notation, start, used["moves"], {}))
        else:
            found = _game(notation, start, used["moves"])
    if has_answer and isinstance(found, GameRecord):
        found = Problem(_last(found))
    if (
        found
        and "score" in others
        and (scored := notation.with_score(_last(found), others["score"]))
    ):
        found, row = scored, [each for each in row if plain(each[0]) != "score"]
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


def _position(notation: Notation, cell: str, others: dict[str, str]) -> Record | None:
    """A board may have its side to move in another column."""
    try:
        return lists.read_typed(notation, cell)
    except PositionError:
        if len(sides := _SIDES & others.keys()) != 1:
            raise
        return Problem(notation.parse(f"{cell} {others[sides.pop()]}"))


def _game(notation: Notation, position: Position, moves: str) -> GameRecord:
    """Tables of openings give the position that the moves lead to."""
    if position != notation.start:
        with suppress(InputError):
            game = lists.read_game(notation, notation.start, moves, {})
            key = traits_of(notation.rules).without_history
            if key(_last(game)) == key(position):
                return game
    return lists.read_game(notation, position, moves, {})


def _last(record: Record) -> Position:
    return record.positions()[-1] if isinstance(record, GameRecord) else record.position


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
