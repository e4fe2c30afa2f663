"""Connect Four, and the lines of Pascal Pons's test sets."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from moveorder.errors import FileError, InputError, SpecError, quote
from moveorder.games.notation import Notation, OtherGameError, split_name
from moveorder.games.position import DRAW, Move, Position
from moveorder.games.problem import WIN, Problem
from moveorder.games.traits import MoveLimit, Traits, Weight
from moveorder.members.parameters import Between
from moveorder.members.registry import built_in
from moveorder_engines import load

CONNECT_FOUR = ("connect-four",)
_BITS = 64  # of the core's board, where each column takes one more than its rows
# Columns that run together, or at least three that stand apart: of two numbers, one is a score.
_MOVES = re.compile(r"(?<![\w.+-])(?:[0-9](?:[\s,]+[0-9]\b){2,}|[0-9]+(?![\w.):]))")
_PAIR = re.compile(r"[0-9][\s,]+[0-9][\s,;]*")
_SCORED = re.compile(r"([0-9]+)\s*[\s,;]\s*([-+]?[0-9]{1,3})[\s,;]*")

# Numbers in several cells, or a short one before a long one.
_CELLS = re.compile(r"(?=.*[0-9]{2})[0-9]+( *[\t,;|] *[0-9]+)+|[0-9]{1,2} +[0-9]{4,}")
_ROUNDED = re.compile(r"[0-9][.,][0-9]+[Ee]\+[0-9]")


@built_in("game", "connect-four", revision=1)
def connect_four(
    columns: Annotated[int, Between(4, 9)] = 7,
    rows: Annotated[int, Between(4, 9)] = 6,
    move_limit: MoveLimit = 28,
) -> Any:
    """Connect Four: stones drop down columns, and four in a line win."""
    if columns * (rows + 1) > _BITS:
        most = _BITS // columns - 1
        raise SpecError(f"game connect-four: {columns} columns can have up to {most} rows")
    return load("games.connect_four").ConnectFour(columns, rows)


@built_in("ordering", "threats", revision=1, games=CONNECT_FOUR)
def threats(
    threat: Weight = 32,
    shadowed: Weight = 24,
    forcing: Weight = 12,
    spoiled: Weight = 32,
    lines: Weight = 2,
    even: Weight = 6,
    top: Weight = 12,
) -> Any:
    """Wins and blocks first, and then moves by the cells where they would complete a four."""
    weights = dict(locals())
    return load("games.connect_four_ordering").Threats(weights)


class Columns(Notation):
    """Moves run together, as in `4453`. A line of Pons's sets has the mover's score after them."""

    reads_scores = True
    _has_scores = False  # so `4 3` is a move and its score, and not two moves

    def write_line(self, moves: Sequence[Move]) -> str:
        return "".join(map(str, moves))

    def check_lines(self, name: str, lines: Iterable[str]) -> None:
        last, uses = self.rules.choice.value("columns"), Counter[str]()
        pairs: list[str] = []
        for text in (split_name(line)[0] for line in lines if line[:1] not in "#%"):
            if _ROUNDED.match(text):
                cause = f"a spreadsheet has rounded the moves {quote(text)}: keep them as text"
                raise FileError(f"{name}: {cause}")
            if _PAIR.fullmatch(text):
                pairs.append(text)
            elif found := _MOVES.search(text):
                uses.update({*found[0], "lines"})
                self._has_scores |= bool(_SCORED.fullmatch(text))
        for text in pairs:
            uses.update({*(text[0] if self._has_scores else text), "lines"})
        beyond = sum(uses[str(column)] for column in range(last + 1, 10))
        # The odd slip is a bad record. Counting from 0, nobody plays the last column.
        if uses["0"] > uses[str(last)]:
            raise OtherGameError(f"{name} counts the columns from 0, but they are 1 to {last}")
        if beyond > max(1, uses["lines"] / 10):
            raise OtherGameError(f"{name} is for a board of more than {last} columns")

    def read_problem(self, line: str) -> tuple[Problem, str]:
        text, name = split_name(line)
        found = _SCORED.fullmatch(text)
        if not found and _CELLS.fullmatch(text):
            raise InputError(f"which number of {quote(text)} is the moves? Head its column `moves`")
        if not found or (_PAIR.fullmatch(text) and not self._has_scores):
            return super().read_problem(line)
        position = Position(self.rules, self.replay(self.start, list(found[1])).state)
        return Problem(position, score=_value_of(position, int(found[2])), name=name), ""

    def with_score(self, position: Position, score: str) -> Problem | None:
        if position.is_over:  # a played game, whose score is some other figure
            return None
        if not re.fullmatch("[-+]?[0-9]{1,3}", score):
            raise InputError(f"the score must be a whole number, not {quote(score)}")
        return Problem(position, score=_value_of(position, int(score)))


def _value_of(position: Position, score: int) -> int:
    """Pons's score is 1 for a win with the last stone, and 1 more for each stone to spare."""
    if position.is_over:
        raise InputError("the game is over, so the position has no score")
    if score == 0:
        return 0
    cells, stones = len(position.game.cell_names), len(position.pieces)
    last = cells + 1 - 2 * abs(score)
    plies = last - stones
    plies += plies % 2 != (score > 0)  # the mover wins on an odd ply
    if plies < 1:
        raise InputError(f"the score {score} is out of reach after {stones} moves")
    return WIN - plies if score > 0 else plies - WIN


class ConnectFour(Traits, of=CONNECT_FOUR):
    notations = Traits.notations | dict.fromkeys(("list", "table"), Columns)
    solving_order = "threats"

    def why_over(self, position: Position) -> str:
        return "the board is full" if position.winner == DRAW else "it has four in a line"

    def winning_cells(self, position: Position) -> list[str]:
        engine = position.game.engine
        standing = zip(engine.cells(), engine.pieces(position.state), strict=True)
        own = {
            complex(x, y): name
            for (name, x, y), stack in standing
            if stack and stack[0][0] == position.winner
        }
        fours = ([at + n * way for n in range(4)] for at in own for way in (1, 1j, 1 + 1j, 1 - 1j))
        return sorted({own[at] for four in fours if own.keys() >= {*four} for at in four})
