"""Text that several games share: square names, seat letters and boards written row by row."""

import re
from collections.abc import Sequence

LETTERS = "ABCDEFGH"
EMPTY = "."

Stack = Sequence[int]


def square_name(square: int, width: int) -> str:
    return f"{chr(ord('a') + square % width)}{square // width + 1}"


def square_cells(width: int) -> list[tuple[str, float, float]]:
    return [(square_name(at, width), at % width, at // width) for at in range(width * width)]


def lettered(stacks: Sequence[Stack]) -> list[list[tuple[int, str]]]:
    return [[(seat, LETTERS[seat]) for seat in stack] for stack in stacks]


def unlettered(stacks: Sequence[Sequence[tuple[int, str]]]) -> list[Stack]:
    return [[seat for seat, _ in stack] for stack in stacks]


def read_seat(letter: str, players: int) -> int:
    seats = list(LETTERS[:players])
    if letter.upper() not in seats:
        raise ValueError(f"{letter!r} is not a seat; the seats are {', '.join(seats)}")
    return seats.index(letter.upper())


def read_fields(text: str, *names: str) -> list[str]:
    fields = text.split()
    if len(fields) != len(names):
        raise ValueError(f"expected {len(names)} fields ({', '.join(names)}), found {len(fields)}")
    return fields


def read_rows(text: str, widths: Sequence[int], players: int, tallest: int = 1) -> list[Stack]:
    """Read `A.(BA)/...`: rows between slashes, and stacks in brackets from the bottom up."""
    rows = text.split("/")
    if len(rows) != len(widths):
        raise ValueError(f"expected {len(widths)} rows between slashes, found {len(rows)}")
    stacks: list[Stack] = []
    for number, (row, width) in enumerate(zip(rows, widths, strict=True), start=1):
        cells = re.findall(r"\([^()]+\)|.", row)
        if len(cells) != width:
            raise ValueError(f"row {number} has {len(cells)} cells, not {width}")
        for cell in cells:
            letters = "" if cell == EMPTY else cell[1:-1] or cell
            if len(letters) > tallest:
                raise ValueError(f"row {number} has a stack higher than {tallest}: {cell}")
            stacks.append([read_seat(letter, players) for letter in letters])
    return stacks


def write_rows(stacks: Sequence[Stack], widths: Sequence[int]) -> str:
    cells = iter("".join(LETTERS[seat] for seat in stack) or EMPTY for stack in stacks)
    rows = [[next(cells) for _ in range(width)] for width in widths]
    return "/".join("".join(c if len(c) == 1 else f"({c})" for c in row) for row in rows)
