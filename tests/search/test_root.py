"""The value of one root move, and the log of iterations."""

import random

import pytest

import moveorder as mo
from moveorder.search.building import build_searcher
from moveorder.search.subject import Subject, limits_of


def wandered(spec, plies, seed=1):
    position, draw = mo.game(spec).start(), random.Random(seed)
    for _ in range(plies):
        position = position.play(draw.choice(position.legal_moves()))
    return position


def values_of_moves(position, **keys):
    subject = Subject(**keys)
    searcher, values = build_searcher(subject, position.game), {}
    for move in position.legal_moves():
        searcher.reset()
        values[move] = searcher.value_of(position, move, limits_of(subject))
    return values


@pytest.mark.parametrize(
    ("spec", "plies", "keys"),
    [
        ("othello", 11, {"evaluation": "own-strength"}),
        ("othello", 57, {"depth": 5}),
        ("checkers", 8, {"preset": "classic"}),
        ("othello", 20, {"preset": "fast", "depth": 5}),
        ("chess", 13, {"algorithm": "mtd(quiescence=true)", "ordering": "mvv-lva", "depth": 2}),
        ("virus(players=3)", 7, {}),
        ("virus(players=4)", 6, {"algorithm": "paranoid", "depth": 4}),
        ("virus(players=3)", 5, {"algorithm": "brs-plus"}),
        ("othello", 51, {"depth": "end", "algorithm": "mtd"}),
        ("connect-four(columns=5, rows=4)", 6, {"depth": "end", "algorithm": "mtd"}),
    ],
)
def test_the_best_of_the_moves_has_the_value_of_the_search(spec, plies, keys):
    position, keys = wandered(spec, plies), {"depth": 3, **keys}
    found, values = mo.search(position, **keys), values_of_moves(position, **keys)
    assert values[found.move] == max(values.values()) == found.value


def test_each_move_has_the_value_of_its_position_at_the_same_horizon():
    position = wandered("othello", 20)
    values = values_of_moves(position, depth=4, algorithm="pvs(deepening=true)")
    assert values == {move: -mo.search(position.play(move), 3).value for move in values}
    assert len(set(values.values())) > 2


def test_iterations_are_the_searches_to_each_depth():
    position, keys = wandered("othello", 20), {"preset": "classic"}
    found = mo.search(position, node_limit=5000, **keys)
    assert [each.depth for each in found.iterations] == [*range(1, found.depth + 1)]
    for each in found.iterations:
        alone = mo.search(position, each.depth, **keys)
        assert (each.work, each.value, each.move) == (alone.nodes, alone.value, str(alone.move))


def test_a_move_that_earns_another_turn_keeps_its_sign():
    pytest.importorskip("pyspiel")
    position = mo.game("openspiel(name=mancala)").start()
    values = values_of_moves(position, depth=4)
    after = {move: position.play(move) for move in values}
    signs = {move: 1 if after[move].turn == position.turn else -1 for move in values}
    assert {*signs.values()} == {1, -1}
    assert values == {move: signs[move] * mo.search(after[move], 3).value for move in values}
