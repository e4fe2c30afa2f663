import itertools
import os
import threading

import pytest

import moveorder as mo
from moveorder.search.subject import Subject
from moveorder.trees import recording
from moveorder.trees.tree import search_tree
from support import after_table, all_games, sample_positions

MIDGAME = mo.game("othello").start().play("f5 d6 c3 d3 c4 f4")


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)


def shape(node):
    facts = node.move, node.alpha, node.beta, node.value, node.nodes, node.wasted, node.ending
    return facts, node.skipped, [shape(child) for child in node.children]


def wasted(node):
    if node.ending == "cutoff":
        return sum(child.nodes for child in node.children[:-1]) + wasted(node.children[-1])
    return sum(map(wasted, node.children))


def last_passes(tree):
    return [root for root in tree.passes if root.depth == tree.root.depth]


@pytest.mark.parametrize("game", all_games(), ids=str)
@pytest.mark.parametrize(
    "algorithm",
    [
        "alpha-beta",
        "paranoid",
        "pvs(deepening=true, table_bits=10)",
        "mtd(table_bits=10)",
        "pvs(deepening=true, table_bits=10, width=1, early=favourite, etc_depth=2)",
    ],
)
def test_the_tree_is_that_of_the_search(game, algorithm):
    for position in sample_positions(game, seeds=[1]):
        depth = 3 if len(position.legal_moves()) < 15 else 2
        options = {"ordering": after_table(algorithm, "history-ads"), "algorithm": algorithm}
        tree, found = search_tree(position, depth, **options), mo.search(position, depth, **options)
        assert sum(root.nodes for root in tree.passes) == found.nodes == tree.result.nodes
        # A pass that fails gives a bound. The tightest lower one is the value.
        assert max(at.value for at in last_passes(tree) if at.value > at.alpha) == found.value
        for node in [tree.root, *tree.root.children[:3]]:
            assert node.nodes == 1 + sum(child.nodes for child in node.children)
            moves = {child.move for child in node.children}
            assert (len(moves), len(node.skipped)) == (node.tried, node.listed - node.tried)


def test_opening_nodes_gives_what_a_full_recording_holds(monkeypatch):
    options = {"ordering": "killer+history", "algorithm": "aspiration(width=1)"}
    monkeypatch.setattr(recording, "DETAIL", 10**9)
    whole = search_tree(MIDGAME, 4, **options)
    monkeypatch.setattr(recording, "DETAIL", 2)
    sparse = search_tree(MIDGAME, 4, **options)
    assert len(whole.passes) > 1
    assert not any(child.below for child in sparse.root.children[1:])
    assert list(map(shape, sparse.passes)) == list(map(shape, whole.passes))
    assert whole.wasted == sum(map(wasted, whole.passes)) > 0


@pytest.mark.parametrize(("ordering", "step"), [("none", 1), ("reverse", -1)])
def test_tried_and_skipped_moves_are_the_legal_ones_in_order(ordering, step):
    inner = [node for node in walk(search_tree(MIDGAME, 3, ordering=ordering).root) if node.tried]
    assert any(node.tried == 1 and len(node.skipped) > 2 for node in inner)
    for node in inner:
        moves = [child.move for child in node.children] + list(node.skipped)
        assert moves == node.position.legal_moves()[::step]


def test_bounds_hold_for_the_true_values():
    nodes = list(walk(search_tree(MIDGAME, 3, ordering="history").root))
    assert {node.bound for node in nodes} == {"exact", "lower", "upper"}
    for node in nodes:
        true = mo.search(node.position, node.depth).value * (-1) ** node.ply
        holds = {"exact": true == node.value, "lower": true >= node.value}
        assert holds.get(node.bound, true <= node.value)


def test_endings():
    assert search_tree(mo.game("checkers").parse("W:W5:B1"), 2).root.ending == "game-over"
    assert search_tree(MIDGAME, 0).root.ending == "horizon"
    tree = search_tree(
        mo.game("checkers").start(), 4, algorithm="alpha-beta(table=true, table_bits=12)"
    )
    assert {node.ending for node in walk(tree.root)} == {"searched", "cutoff", "horizon", "table"}


@pytest.mark.parametrize("ordering", ["none", "static", "shallow(min_depth=3)"])
@pytest.mark.parametrize("limit", [1, 2, 37, 300])
def test_a_limit_leaves_a_tree_that_opens(ordering, limit):
    tree = search_tree(MIDGAME, 6, ordering=ordering, node_limit=limit)
    assert (tree.root.ending, tree.root.value) == ("stopped", None)
    assert len(list(walk(tree.root))) == tree.root.nodes == tree.result.nodes


@pytest.mark.slow
def test_a_recording_is_bounded():
    def opened(node):
        return [node, *itertools.chain(*(opened(c) for c in node.children if c.below))]

    tree = search_tree(mo.game("focus").start(), 4)
    plies = [node.ply for node in opened(tree.root)]
    assert tree.result.nodes > 100 * recording.DETAIL
    assert max(map(plies.count, set(plies))) <= recording.DETAIL


def test_an_ordering_object_starts_afresh_for_each_recording():
    class Recent(mo.Ordering):
        def __init__(self):
            self.cuts = {}

        def score(self, node, move):
            return self.cuts.get(move.identity, 0)

        def update(self, node, best, cutoff):
            self.cuts[best.identity] = self.cuts.get(best.identity, 0) + cutoff

    tree = search_tree(MIDGAME, 3, ordering=Recent())
    assert len(list(walk(tree.root))) == mo.search(MIDGAME, 3, ordering=Recent()).nodes


def test_a_search_that_does_not_repeat_is_refused(monkeypatch):
    monkeypatch.setenv("FICKLE_SIGN", "1")

    class Fickle(mo.Ordering):
        def start_search(self, root):
            self.sign = -int(os.getenv("FICKLE_SIGN"))
            os.environ["FICKLE_SIGN"] = str(self.sign)

        def score(self, node, move):
            return self.sign * move.identity

    with pytest.raises(mo.PluginError, match="does not repeat"):
        search_tree(MIDGAME, 3, ordering=Fickle)


def test_bad_requests_are_named():
    with pytest.raises(mo.SpecError, match="alpha-beta family"):
        search_tree(MIDGAME, 2, algorithm="maxn")
    with pytest.raises(mo.InputError, match=r"the search tried .*, not 'a1'"):
        search_tree(MIDGAME, 2).node("a1")


def test_another_thread_can_stop_it():
    search = recording.Recording(MIDGAME, Subject(depth=30))
    threading.Timer(0.01, search.stop).start()
    with pytest.raises(InterruptedError):
        search.run()
