"""A plug-in's board may change its shape."""

import pickle

import pytest

import moveorder as mo


class Trail(mo.Game):
    name = "trail"
    actions = ("a1", "b1")

    def start(self):
        return "r"

    def moves(self, board, seat):
        return self.actions

    def play(self, board, seat, move):
        return board + move[0]


class Fold(Trail):
    """It has as many cells as before, but only after three moves."""

    name = "fold"

    def start(self):
        return "..../.."

    def play(self, board, seat, move):
        return board.replace(".", "X", 1) if board.count("X") < 2 else "XX/...."


class Fixed(Trail):
    name = "fixed"

    def play(self, board, seat, move):
        return move[0]


@pytest.mark.parametrize("plugin", [Trail, Fold])
def test_a_changed_board_reads_back_and_shows_as_text(plugin):
    position = mo.game(plugin).start().play("a1 b1 a1")
    assert position.game.parse(str(position)) == position == pickle.loads(pickle.dumps(position))
    assert position.board() == f"{position}\nB to move"
    assert f">{position}</text>" in position.svg("a1")
    with pytest.raises(mo.InputError, match="does not fit the `cells`"):
        position.pieces  # noqa: B018


def test_a_board_of_one_shape_still_refuses_another():
    with pytest.raises(mo.PositionError, match=r"expected a board like r\..*check\(self, board\)"):
        mo.game(Fixed).parse("ab A")
