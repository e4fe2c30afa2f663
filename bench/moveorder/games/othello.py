"""Othello, its move text, its problems in OBF and its games in GGF."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from moveorder.errors import InputError, quote
from moveorder.games.notation import Notation, OtherGameError
from moveorder.games.position import Move, Position
from moveorder.games.problem import Problem
from moveorder.games.traits import Features, MoveLimit, Traits, Weight
from moveorder.members.orderings import history_ads
from moveorder.members.parameters import Between
from moveorder.members.registry import built_in, resolve
from moveorder_engines import load

_ANSWER = re.compile(r"([a-z][a-z0-9]+)?\s*:?\s*([-+]?[0-9]{1,2})?", re.IGNORECASE)


@built_in("game", "othello", revision=1)
def othello(move_limit: MoveLimit = 64) -> Any:
    """Othello on the 8x8 board."""
    return load("games.othello").Othello()


@built_in("ordering", "mobility", revision=3, games=("othello",))
def mobility(
    replies: Weight = 32,
    corner_replies: Weight = 56,
    potential: Weight = 4,
    stability: Weight = 6,
    parity: Weight = 6,
    c_square: Weight = 10,
    x_square: Weight = 32,
    flips: Weight = 4,
    lookahead: Weight = 24,
    few: Annotated[int, Between(0, 64)] = 6,
    min_depth: Annotated[int, Between(3, 64)] = 11,
    search_depth: Annotated[int, Between(3, 64)] = 14,
    spacing: Annotated[int, Between(2, 64)] = 3,
) -> Any:
    """Moves by the replies that they leave, corners, parity and, far from the end, `patterns`."""
    weights = dict(locals())
    inner = load("search.alpha_beta").AlphaBeta(), history_ads()
    judge = resolve("evaluation", "patterns").build()
    return load("games.othello_ordering").Mobility(weights, *inner, judge)


class OthelloText(Notation):
    move_form = r"pass|p[as]|[a-z][0-9](?![0-9])"
    result_form = "[0-9]{1,2}-[0-9]{1,2}"
    filler = r"(?<=[0-9as])-(?!-)|;"

    def is_notation(self, word: str, code: int) -> bool:
        return super().is_notation(word.lower(), code)

    def write_line(self, moves: Sequence[Move]) -> str:
        """As other programs take them: `f5d6c3`."""
        if moves[-1].is_pass:
            return super().write_line(moves)
        return "".join(str(move) for move in moves if not move.is_pass)

    def read_problem(self, line: str) -> tuple[Problem, str]:
        """A line of OBF: a position, then `move:score;` for some of its moves."""
        text, *name = re.split(r"\s#|%", line, maxsplit=1)
        board, *answers = (part.strip() for part in text.split(";"))
        position = self.rules.parse(board)
        scored: dict[Move | None, int | None] = {}  # a score alone is the position's
        for part in filter(None, answers):
            found = _ANSWER.fullmatch(" ".join(part.split()))
            if not found or not (found[1] or found[2]) or abs(int(found[2] or 0)) > 64:
                raise InputError(f"expected a move and its score, as in G8:+18, not {quote(part)}")
            move = position.move(found[1]) if found[1] else None
            score = int(found[2]) if found[2] else None
            if scored.setdefault(move, score) != score:
                raise InputError(f"{move or 'the position'} is given two scores")
        best = max((score for score in scored.values() if score is not None), default=None)
        for move, score in scored.items():
            if score is None and best is not None:
                raise InputError(f"{move} has no score, though the line gives others")
        if scored.get(None, best) != best:
            raise InputError(f"the position's score is {scored[None]}, but a move scores {best}")
        moves = tuple(move for move, score in scored.items() if move and score == best)
        return Problem(position, moves, score=best, name="".join(name).strip()), ""


class Obf(OthelloText):
    def write_problem(self, position: Position) -> str:
        return f"{position};"


class Ggf(OthelloText):
    def check_game(self, tags: dict[str, str]) -> None:
        if tags.get("gm", "othello").lower() not in ("othello", "reversi"):
            raise OtherGameError(f"this is a game of {quote(tags['gm'])}, not of {self.rules}")
        # A type is the board's size among letters: s8r18 is synchronous, from 18 random discs.
        kind = tags.get("ty", "8").lower()
        if "a" in kind:
            raise OtherGameError(f"the type {quote(kind)} is anti-Othello, not {self.rules}")
        if re.findall("[0-9]+", kind)[:1] not in ([], ["8"]):
            raise OtherGameError(f"the type {quote(kind)} is not on an 8x8 board")

    def parse(self, text: str) -> Position:
        size, _, board = " ".join(text.split()).partition(" ")
        if size != "8":
            raise OtherGameError(f"the board's size is {quote(size)}, not 8")
        return super().parse(board)


class Othello(Traits, of=("othello",)):
    notations = Traits.notations | dict.fromkeys(("list", "table", "pgn", "wthor"), OthelloText)
    notations |= {"obf": Obf, "ggf": Ggf}
    symmetries = "OthelloBoards"
    solving_order = "mobility"
    tuples = (
        "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
        "a1 b1 c1 a2 b2 c2 a3 b3 c3",
        "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
        *(" ".join(f"{column}{row}" for column in "abcdefgh") for row in (2, 3, 4)),
        *(" ".join(map("".join, zip("abcdefgh"[n:], "12345678", strict=False))) for n in range(5)),
    )
    images = tuple(
        [(square // 8 + square % 8 * 8 if is_turned else square) ^ flip for square in range(64)]
        for is_turned in (False, True)
        for flip in (0, 7, 56, 63)
    )
    features = {
        "othello-features": Features(
            "othello_features.OthelloFeatures",
            (4, 64),
            "A weighted sum of square classes, mobility, frontier and stability.",
        )
    }

    def why_over(self, position: Position) -> str:
        fewer, more = sorted(position.strengths)
        if more + fewer == 64:
            return f"the board is full, and the score is {more}-{fewer}"
        score = "32-32" if more == fewer else f"{64 - fewer}-{fewer}"
        return (
            f"neither side can move, with {more} discs to {fewer}. "
            f"Counting the empty squares, the score is {score}"
        )
