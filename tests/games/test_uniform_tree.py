import math
from itertools import pairwise
from statistics import fmean, stdev

import pytest

import moveorder as mo
from moveorder.games.uniform_tree import expected_leaves, pearls_branching_factor
from support import playout, reference
from support.runs import run

KNOWN = pytest.mark.parametrize("row", reference("uniform_trees"), ids=lambda row: row["branching"])


def trees(branching, count, **keys):
    game = mo.game("uniform-tree", branching=int(branching), **keys)
    return [game.parse(str(seed)) for seed in range(count)]


@KNOWN
@pytest.mark.parametrize("values", ["independent", "incremental"])
def test_the_oracle_searches_exactly_the_minimal_tree(row, values):
    for tree in trees(row["branching"], 20, values=values):
        found = mo.search(tree, int(row["depth"]), ordering="oracle")
        assert found.leaves == int(row["minimal_leaves"])


@KNOWN
@pytest.mark.parametrize("ordering", ["none", "random", "history-ads"])
def test_an_order_that_knows_nothing_has_the_expected_leaves(row, ordering):
    leaves = [
        mo.search(tree, int(row["depth"]), ordering=ordering).leaves
        for tree in trees(row["branching"], 1000)
    ]
    error = stdev(leaves) / math.sqrt(len(leaves))
    assert abs(fmean(leaves) - float(row["expected_leaves_in_random_order"])) < 3 * error


@KNOWN
def test_our_integral_is_the_known_one(row):
    """Ties among 18,001 values save a little, which the continuous figure lacks."""
    ours = expected_leaves(int(row["branching"]), int(row["depth"]))
    assert ours == pytest.approx(float(row["expected_leaves_in_random_order"]), rel=2e-3)


def test_pearls_factor_for_two_branches_is_the_golden_ratio():
    assert pearls_branching_factor(2) == pytest.approx((1 + math.sqrt(5)) / 2)


def test_the_worst_order_tries_the_moves_from_the_lowest_value_up():
    for tree in trees(5, 10):
        assert mo.search(tree, 2, ordering="worst").leaves == 25
        tried = [child.move for child in mo.search_tree(tree, 3, ordering="worst").root.children]
        values = [-mo.search(tree.play(move), 2).value for move in tried]
        assert values == sorted(values) and len(set(values)) == 5


@pytest.mark.parametrize(("values", "reach"), [("independent", 9000), ("incremental", 100)])
def test_values_are_drawn_for_positions_or_for_edges(values, reach):
    drawn = [at.strengths[0] for at in playout(mo.game("uniform-tree", values=values), 1, 2000)]
    if values == "incremental":
        drawn = [after - before for before, after in pairwise(drawn)]
    assert 0.98 * reach <= max(drawn) <= reach and -reach <= min(drawn) <= -0.98 * reach


@pytest.mark.parametrize("text", ["", "x", "-1", str(2**64), "1 9001 A", "1 0 C", "1 2", "1 --2 A"])
def test_a_wrong_text_is_refused(text):
    with pytest.raises(mo.PositionError):
        mo.game("uniform-tree").parse(text)


def test_each_trial_is_a_fresh_tree_without_a_lead_in():
    config = {"orderings": ["none"], "cases": [{"game": "uniform-tree", "depth": 3}]}
    values = [run(config, seed=seed).trials["values"] for seed in (1, 2)]
    assert values[0].nunique() > 45
    assert (values[0] != values[1]).sum() > 45
