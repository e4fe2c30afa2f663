"""Text that several games share: square names, seat letters and boards written row by row.

The template of a game in Cython uses it, so what that calls is public.
"""

import re
from collections.abc import Sequence
from itertools import islice

LETTERS = "ABCDEFGH"
EMPTY = "."

Stack = Sequence[int]
Pieces = list[list[tuple[int, str]]]  # as a game's `pieces` gives them


def square_name(square: int, width: int) -> str:
    return f"{chr(ord('a') + square % width)}{square // width + 1}"


def square_cells(width: int) -> list[tuple[str, float, float]]:
    return [(square_name(at, width), at % width, at // width) for at in range(width * width)]


def lettered(stacks: Sequence[Stack]) -> Pieces:
    return [[(seat, LETTERS[seat]) for seat in stack] for stack in stacks]


def unlettered(stacks: Pieces) -> list[Stack]:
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
    return _rows_of(lettered(stacks), widths)


def write_position(stacks: Pieces, widths: Sequence[int], turn: int) -> str:
    return f"{_rows_of(stacks, widths)} {LETTERS[turn]}"


def _rows_of(stacks: Pieces, widths: Sequence[int]) -> str:
    marks = ("".join(letter for _, letter in stack) or EMPTY for stack in stacks)
    cells = (f"({m})" if len(stack) > 1 else m for m, stack in zip(marks, stacks, strict=True))
    return "/".join("".join(islice(cells, width)) for width in widths)
