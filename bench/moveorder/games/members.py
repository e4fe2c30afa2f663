"""The built-in games. `move_limit` counts rounds, and ends played games but never a search."""

from typing import Annotated, Any, Literal

from moveorder.members.parameters import Between
from moveorder.members.registry import built_in
from moveorder_engines import load

MoveLimit = Annotated[int, Between(1, 100_000)]


@built_in("game", "othello", revision=1)
def othello(move_limit: MoveLimit = 64) -> Any:
    """Othello on the 8x8 board."""
    return load("games.othello").Othello()


@built_in("game", "checkers", revision=1)
def checkers(move_limit: MoveLimit = 150) -> Any:
    """English draughts. A jump must be taken."""
    return load("games.checkers").Checkers(forced=True)


@built_in("game", "relaxed-checkers", revision=1)
def relaxed_checkers(move_limit: MoveLimit = 150) -> Any:
    """English draughts in which a jump may be declined."""
    return load("games.checkers").Checkers(forced=False)


@built_in("game", "focus", revision=1)
def focus(
    players: Literal[2, 3, 4] = 2,
    captures: Annotated[int, Between(0, 52)] = 0,
    move_limit: MoveLimit = 200,
) -> Any:
    """Focus, won with `captures` captures; 0 means 6 for two players and 10 for more."""
    return load("games.focus").Focus(players, captures or (6 if players == 2 else 10))


@built_in("game", "chinese-checkers", revision=1)
def chinese_checkers(players: Literal[2, 3, 4, 6] = 2, move_limit: MoveLimit = 200) -> Any:
    """Chinese Checkers on the 121-hole star."""
    return load("games.chinese_checkers").ChineseCheckers(players)


@built_in("game", "virus", revision=1)
def virus(
    players: Literal[2, 3, 4] = 2,
    size: Annotated[int, Between(3, 8)] = 5,
    move_limit: MoveLimit = 40,
) -> Any:
    """The Virus game: a move takes a square and its four neighbours."""
    return load("games.virus").Virus(players, size)
