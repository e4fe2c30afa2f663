"""Algebraic notation as people write it, for input."""

import re
from itertools import product

MOVE_PATTERN = r"(?:[KQRBN]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[QRBN])?|[O0]-[O0](?:-[O0])?)[+#]?"
RESULTS = ("1-0", "0-1", "1/2-1/2", "*")


def split_moves(text: str) -> list[str]:
    """The moves of `1. e4 e5 2.Nf3!? 1-0`, without numbers, annotations and the result."""
    words = re.findall(r"[^\s,]+", re.sub(r"\be\.p\.|\b[0-9]+\.+|[!?]+|\$[0-9]+", " ", text))
    return [word for word in words if word not in RESULTS]


def spellings(
    piece: str, origin: str, destination: str, capture: bool, promotion: str
) -> list[str]:
    """Short and long forms. One that several moves share is reported as ambiguous."""
    files_crossed = ord(destination[0]) - ord(origin[0])
    links = ["x", ""] if capture else [""]
    if piece == "P":
        starts = [f"{origin[0]}x" if capture else ""]
        starts += [origin + link for link in (*links, "-")]
    else:
        hints = ["", *origin, origin]
        starts = [piece + hint + link for hint, link in product(hints, links)]
        starts += [f"{piece}{origin}-", f"{origin}-"]
    endings = [f"={promotion}", promotion, ""] if promotion else [""]
    forms = [start + destination + ending for start, ending in product(starts, endings)]
    if piece == "K" and abs(files_crossed) == 2:
        forms = ["-".join(letter * (2 if files_crossed > 0 else 3)) for letter in "O0o"]
    return [form + check for form, check in product(forms, ("", "+", "#"))]
