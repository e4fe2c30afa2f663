"""Chinese Checkers."""

from typing import Any, Literal

from moveorder.games.position import Position
from moveorder.games.traits import MoveLimit, Traits
from moveorder.members.registry import built_in
from moveorder_engines import load


@built_in("game", "chinese-checkers", revision=1)
def chinese_checkers(players: Literal[2, 3, 4, 6] = 2, move_limit: MoveLimit = 200) -> Any:
    """Chinese Checkers on the 121-hole star."""
    return load("games.chinese_checkers").ChineseCheckers(players)


class ChineseCheckers(Traits, of=("chinese-checkers",)):
    def why_over(self, position: Position) -> str:
        return "its goal corner is full"
