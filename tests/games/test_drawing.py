import random
from xml.etree import ElementTree

import pytest

import moveorder as mo
from moveorder.errors import InputError
from moveorder.games.drawing import svg
from support import ready_games

GAMES = ready_games()


def draw(position, **options):
    return svg.draw(position.game.engine, position.state, **options)


def shapes(picture):
    return [ElementTree.tostring(child) for child in ElementTree.fromstring(picture)]


@pytest.mark.parametrize("name", GAMES)
def test_different_boards_look_different(name):
    position, chance, seen = mo.game(name).start(), random.Random(1), {}
    for _ in range(30):
        picture = tuple(shapes(draw(position, caption=False)))
        assert seen.setdefault(picture, position.pieces) == position.pieces
        if position.is_over:
            break
        position = position.play(chance.choice(position.legal_moves()))
    assert len(seen) > 5


def test_a_king_differs_from_a_man():
    checkers = mo.game("checkers")
    man, king = checkers.parse("B:W30:B14"), checkers.parse("B:W30:BK14")
    assert shapes(draw(man)) != shapes(draw(king))


def test_labels_stay_text():
    label = '<script>"&\x00'
    root = ElementTree.fromstring(draw(mo.game("othello").start(), labels={"a1": label}))
    assert '<script>"&\ufffd' in root.itertext()
    assert not [node for node in root.iter() if "script" in node.tag or "id" in node.attrib]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fills": {"a9": 0.5}}, "no cell 'a9'"),
        ({"labels": {"z1": "x"}}, "no cell 'z1'"),
        ({"arrows": [("a1", "d44")]}, "Did you mean 'd4'"),
        ({"fills": {"a1": 2}}, "from 0 to 1"),
        ({"fills": {"a1": "url(other.svg)"}}, "no colour"),
        ({"size": 0}, "size"),
    ],
)
def test_bad_marks_are_named(options, message):
    with pytest.raises(InputError, match=message):
        draw(mo.game("othello").start(), **options)
