"""Chinese Checkers."""

from typing import Any, Literal

from moveorder.games.position import Position, Rules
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

    def hops(self, position: Position) -> dict[str, list[str]]:
        # In half steps across and in rows down, the holes lie on whole numbers.
        cells = position.game.engine.cells()
        holes = {(round(2 * x), round(y / 0.75**0.5)): name for name, x, y in cells}
        pegs, steps = position.pieces, [(2, 0), (-2, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
        return {
            name: [
                landing
                for across, down in steps
                if holes.get((x + across, y + down)) in pegs
                and (landing := holes.get((x + 2 * across, y + 2 * down)))
                and landing not in pegs
            ]
            for (x, y), name in holes.items()
        }

    def goals(self, rules: Rules) -> dict[str, int]:
        # Counted from the other end, each hole becomes the one opposite.
        start = rules.engine.pieces(rules.start().state)
        opposites = zip(rules.engine.cells(), reversed(start), strict=True)
        return {name: stack[0][0] for (name, _, _), stack in opposites if stack}
