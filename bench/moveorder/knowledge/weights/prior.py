"""The ratings of a move prior, and their file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from moveorder.errors import FileError, InputError, quote
from moveorder.knowledge.weights.documents import check_keys, heading, read_document
from moveorder_engines import load
from moveorder_engines.game import Game

LARGEST_RATING = 1_000_000


class RatedMove(NamedTuple):
    seat: int
    action: int  # the game's own number for the move
    text: str  # for people
    rating: int


@dataclass(frozen=True)
class Prior:
    game: str
    start: str  # the game's first position, by which it is recognised
    moves: tuple[RatedMove, ...]

    @classmethod
    def read(cls, path: Path) -> Self:
        return read_document(path, "prior", cls._from_keys)

    @classmethod
    def _from_keys(cls, keys: dict[str, Any]) -> Self:
        check_keys(keys, ["game", "start", "moves"])
        if [type(keys[key]) for key in ("game", "start", "moves")] != [str, str, list]:
            raise InputError("game and start must be text, and moves a list")
        for number, row in enumerate(keys["moves"], start=1):
            shaped = isinstance(row, list) and [*map(type, row)] == [int, int, str, int]
            if not shaped or abs(row[-1]) > LARGEST_RATING:
                raise InputError(
                    f"moves[{number}] must be [seat, action, text, rating], with a whole rating "
                    f"within {LARGEST_RATING:,} either way, not {quote(row)}"
                )
        return cls(keys["game"], keys["start"], tuple(RatedMove(*row) for row in keys["moves"]))

    def text(self) -> str:
        lines = [
            *heading("prior"),
            f"game = {_toml(self.game)}",
            f"start = {_toml(self.start)}",
            "",
            "# seat, action, move, rating",
            "moves = [",
            *(f"    {_toml(move)}," for move in self.moves),
            "]",
        ]
        return "\n".join(lines) + "\n"

    def engine(self, source: Path) -> Any:
        def ratings_for(game: Game) -> dict[int, int]:
            if game.format(game.start()) != self.start:
                raise FileError(f"{source} is a prior for another game: {quote(self.game)}")
            for move in self.moves:
                if not (0 <= move.seat < game.players and 0 <= move.action < 1 << game.action_bits):
                    raise FileError(f"{source}: the game has no move {quote(list(move))}")
            return {move.seat << game.action_bits | move.action: move.rating for move in self.moves}

        return load("orderings.prior").Prior(ratings_for)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
