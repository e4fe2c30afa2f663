"""Breakthrough on a small board, as a plug-in for bench/untrained.py."""

import moveorder as mo

WIDTH, HEIGHT = 5, 6
MARKS = "XO"
SQUARES = [f"{'abcde'[at % WIDTH]}{at // WIDTH + 1}" for at in range(WIDTH * HEIGHT)]


def ahead_of(at: int, seat: int) -> list[int]:
    row, column = at // WIDTH + (-1 if seat else 1), at % WIDTH
    columns = range(max(column - 1, 0), min(column + 2, WIDTH)) if 0 <= row < HEIGHT else ()
    return [row * WIDTH + column for column in columns]


AHEAD = [[ahead_of(at, seat) for at in range(len(SQUARES))] for seat in range(2)]
ENDS = {
    f"{SQUARES[origin]}-{SQUARES[target]}": (origin, target)
    for origin in range(len(SQUARES))
    for target in AHEAD[0][origin] + AHEAD[1][origin]
}


def progress(at: int, seat: int) -> int:
    return HEIGHT - 1 - at // WIDTH if seat else at // WIDTH


class Breakthrough(mo.Game):
    """Pawns step forwards or diagonally, and capture diagonally. The first to cross wins."""

    name = "small-breakthrough"
    actions = tuple(ENDS)
    move_feature_ranges = {
        "target": (0, len(SQUARES) - 1, "the square on which it ends"),
        "progress": (1, HEIGHT - 1, "the target's row, from the mover's side"),
        "captures": (0, 1, "1 if it takes a pawn"),
        "attackers": (0, 2, "the enemy's pawns that can take it there"),
    }

    def start(self) -> str:
        return "X" * 2 * WIDTH + "." * (HEIGHT - 4) * WIDTH + "O" * 2 * WIDTH

    def moves(self, board: str, seat: int) -> list[str]:
        return [
            f"{SQUARES[origin]}-{SQUARES[target]}"
            for origin, mark in enumerate(board)
            if mark == MARKS[seat]
            for target in AHEAD[seat][origin]
            if board[target] == "." or (board[target] != mark and (target - origin) % WIDTH)
        ]

    def play(self, board: str, seat: int, move: str) -> str:
        cells, (origin, target) = list(board), ENDS[move]
        cells[origin], cells[target] = ".", MARKS[seat]
        return "".join(cells)

    def winner(self, board: str) -> int | None:
        if "X" in board[-WIDTH:] or "O" not in board:
            return 0
        return 1 if "O" in board[:WIDTH] or "X" not in board else None

    def strength(self, board: str, seat: int) -> int:
        pawns = (at for at, mark in enumerate(board) if mark == MARKS[seat])
        return sum(10 + progress(at, seat) ** 2 for at in pawns)

    def move_feature_values(self, board: str, seat: int, move: str) -> dict[str, int]:
        target, enemy = ENDS[move][1], MARKS[1 - seat]
        beyond = (at for at in AHEAD[seat][target] if (at - target) % WIDTH)
        return {
            "target": target,
            "progress": progress(target, seat),
            "captures": int(board[target] == enemy),
            "attackers": sum(board[at] == enemy for at in beyond),
        }
