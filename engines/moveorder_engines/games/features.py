"""The features that several games have, so that a name means the same in each."""

from moveorder_engines.games.notation import LETTERS

Features = dict[str, tuple[int, int, str]]


def target(cells: int) -> Features:
    return {"target": (0, cells - 1, "the cell on which the move ends")}


def ends(cells: int) -> Features:
    return {"origin": (0, cells - 1, "the cell from which the move starts"), **target(cells)}


def gain(lowest: int, highest: int) -> Features:
    return {"gain": (lowest, highest, "the strength that the mover gains")}


def losses(players: int, lowest: int, highest: int) -> Features:
    """With more than two players, it matters who loses."""
    found = {"loss": (lowest, highest, "the strength that the other seats lose")}
    for letter in LETTERS[: players if players > 2 else 0]:
        found[f"loss_{letter.lower()}"] = (lowest, highest, f"the part of it that {letter} loses")
    return found


def lead(largest: int) -> Features:
    return {"lead": (-largest, largest, "the seat's strength less each other seat's, summed")}
