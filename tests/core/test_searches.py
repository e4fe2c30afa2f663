"""What holds for every registered search and ordering, on every game."""

import signal
import threading
from functools import cache
from itertools import product

import pytest

import moveorder as mo
from moveorder.members import registry
from support import algorithm_for, all_games, all_specs, playout, sample_positions
from support.twin import Twin

every_game = pytest.mark.parametrize("game", all_games(), ids=str)
MANY_SIDED = [game for game in all_games() if game.players > 2]
SMALL_TABLE = "table_bits=10"


def depth_for(game):
    return 4 if game.name in ("othello", "checkers", "relaxed-checkers", "virus") else 3


def orderings_for(game):
    stacks = ["tt+killer+history", "tt+history+reverse", "static+best+random", "history+killer"]
    stacks += ["static+reverse+random", "shallow(depth=1, min_depth=2)+killer"]
    return [*all_specs("ordering", game), *stacks, "best(probe_depth=1, min_moves=2)"]


def counts(found):
    return found.value, found.move, found.nodes, found.probes, found.diagnostics


@cache
def solved(game):
    """Positions with their values, from plain minimax."""
    return [
        (at, mo.search(at, depth_for(game), algorithm="minimax").value)
        for at in sample_positions(game, [1])
    ]


@pytest.mark.slow
@every_game
def test_minimax_and_alpha_beta_match_plain_python(game):
    for position in sample_positions(game, [1]):
        for algorithm, depth in ("minimax", depth_for(game) - 1), ("alpha-beta", 3):
            twin = Twin(position, prunes=algorithm != "minimax")
            found = mo.search(position, depth, algorithm=algorithm)
            assert (found.value, found.nodes) == (twin.value(depth), twin.nodes)


@every_game
def test_every_ordering_finds_the_minimax_value(game):
    for ordering in orderings_for(game):
        searcher = mo.Searcher(game, ordering=ordering, algorithm=algorithm_for(ordering))
        for position, value in solved(game):
            assert searcher.search(position, depth_for(game)).value == value, ordering


@every_game
def test_every_ordering_tries_each_move_once(game):
    position = solved(game)[0][0]
    for ordering in (spec for spec in orderings_for(game) if spec != "minimal"):
        algorithm = algorithm_for(ordering, "minimax")
        whole = mo.search(position, 2, algorithm=algorithm).nodes
        assert mo.search(position, 2, ordering=ordering, algorithm=algorithm).nodes == whole, (
            ordering
        )


@every_game
def test_every_algorithm_finds_the_minimax_value_and_a_move_that_has_it(game):
    names = ["alpha-beta", "scout", "pvs", "aspiration", "mtdf", "sss", "dual"]
    options = {
        "": "history",
        f"table=true, {SMALL_TABLE}": "tt+history",
        f"deepening=true, {SMALL_TABLE}": "tt+refutation+history",
        f"deepening=true, stride=2, {SMALL_TABLE}": "tt+refutation+history",
    }
    depth = depth_for(game)
    for position, value in solved(game):
        best_moves = set()
        for name in "mtd", "aspiration":
            trending = f"{name}(deepening=true, stride=2, trend=true, {SMALL_TABLE})"
            assert mo.search(position, depth, algorithm=trending).value == value
        for name, (option, ordering) in product(names, options.items()):
            algorithm = f"{name}({option})"
            found = mo.search(position, depth, ordering=ordering, algorithm=algorithm)
            assert found.value == value, algorithm
            best_moves.add(found.move)
        twin = Twin(position)
        for child in (position.play(move) for move in best_moves):
            assert twin.value(depth - 1, child.state, child.turn, 1) == value


@pytest.mark.parametrize(
    "name", ["othello", "checkers", "virus(size=3)", "virus(players=3, size=3)"]
)
@pytest.mark.parametrize(
    "algorithm", ["alpha-beta(table=true)", "pvs(deepening=true)", "mtd(step=4)", "sss"]
)
def test_a_table_kept_through_an_endgame_changes_no_value(name, algorithm):
    game = mo.game(name)
    searcher = mo.Searcher(game, ordering="tt+history-ads", algorithm=algorithm)
    for seed in range(4):
        for position in playout(game, seed)[-12:]:
            assert (
                searcher.search(position, 6).value
                == mo.search(position, 6, ordering="killer").value
            )


@every_game
def test_the_last_ply_shortcut_changes_no_count(game):
    """The tables persist, so that a wrong update would show in a later search."""
    for ordering in orderings_for(game):
        deepening = [f"pvs(deepening=true, {SMALL_TABLE})"] * (ordering != "minimal")
        for algorithm in algorithm_for(ordering), *deepening:
            quick, plain = (
                mo.Searcher(game, ordering=ordering, algorithm=algorithm, diagnostics=True)
                for _ in "12"
            )
            plain._built.core.takes_shortcuts = False
            for position, _ in solved(game):
                assert counts(quick.search(position, 3)) == counts(plain.search(position, 3)), (
                    ordering
                )


@pytest.mark.parametrize("game", [g for g in all_games() if g.engine.scores_leaves], ids=str)
@pytest.mark.parametrize("ordering", ["none", "history", "killer", "history-ads"])
def test_the_shortcuts_change_no_count_in_any_phase_of_a_game(game, ordering):
    """Late positions have the kings, spills, drops and wins that a survey of leaves must see."""
    for algorithm in "alpha-beta", "paranoid":
        quick, plain = (mo.Searcher(game, ordering=ordering, algorithm=algorithm) for _ in "12")
        plain._built.core.takes_shortcuts = False
        for position in playout(game, 2)[:-1:3]:
            assert counts(quick.search(position, 2)) == counts(plain.search(position, 2))


@pytest.mark.parametrize(
    ("name", "features"),
    [("othello", "othello-features"), ("relaxed-checkers", "checkers-features")],
)
@pytest.mark.parametrize("ordering", ["history", "killer", "policy", "tt+history-ads"])
def test_a_favourite_tried_first_changes_no_count_under_features(name, features, ordering):
    game = mo.game(name)
    keys = {"ordering": ordering, "evaluation": features, "diagnostics": True}
    for algorithm in algorithm_for(ordering), f"pvs(deepening=true, {SMALL_TABLE})":
        quick, plain = (mo.Searcher(game, algorithm=algorithm, **keys) for _ in "12")
        plain._built.core.takes_shortcuts = False
        for position in playout(game, 1)[10:30:3]:
            assert counts(quick.search(position, 5)) == counts(plain.search(position, 5))


@pytest.mark.parametrize("name", ["othello", "virus(players=3)"])
def test_an_adaptive_list_kept_in_halves_is_the_whole_list(name):
    """A limit that is never reached keeps the list in one piece. Each seat searches in turn."""
    game = mo.game(name)
    halved, whole = (mo.Searcher(game, ordering=f"history-ads(limit={n})") for n in (0, 100_000))
    for position in playout(game, 1)[6:14]:
        assert counts(halved.search(position, 4)) == counts(whole.search(position, 4))
        assert halved._built.core.ordering.learned() == whole._built.core.ordering.learned()


@every_game
def test_nothing_survives_a_reset(game):
    (first, _), (second, _), _ = solved(game)
    for ordering in orderings_for(game):
        switches = f"deepening=true, {SMALL_TABLE}" * (ordering != "minimal")
        searcher = mo.Searcher(game, ordering=ordering, algorithm=f"alpha-beta({switches})")
        before = counts(searcher.search(first, 3))
        searcher.search(second, 3)
        searcher.reset()
        assert counts(searcher.search(first, 3)) == before, ordering


@every_game
def test_diagnostics_add_up_and_change_nothing(game):
    position, depth = solved(game)[0][0], depth_for(game)
    plain, found = (
        mo.search(position, depth, ordering="history", diagnostics=on) for on in (False, True)
    )
    assert (found.value, found.nodes) == (plain.value, plain.nodes)
    assert sum(found.diagnostics.nodes_by_ply) == found.nodes
    assert found.diagnostics.nodes_by_ply[:2] == (1, len(position.legal_moves()))


@pytest.mark.slow
@pytest.mark.parametrize("game", MANY_SIDED, ids=str)
def test_searches_for_more_players_match_plain_python(game):
    for position in sample_positions(game, [1]):
        twin = Twin(position, best_reply=False)
        found = mo.search(position, 3, algorithm="paranoid")
        assert (found.value, found.nodes) == (twin.value(3), twin.nodes)
        assert (
            mo.search(position, 3, algorithm="pvs(opponents=paranoid, deepening=true)").value
            == found.value
        )
        twin = Twin(position)
        found = mo.search(position, 2, algorithm="maxn")
        assert (found.value, found.nodes) == (twin.maxn(2)[position.turn], twin.nodes)
        depth = 3 if game.name == "virus" else 2
        assert mo.search(position, depth, algorithm="brs-plus").value == twin.best_reply_plus(depth)


def test_searches_whose_value_depends_on_the_ordering_are_marked():
    def tree(text, players=3):
        return registry.resolve("algorithm", text).build().tree(players)

    assert [tree(text) for text in ("maxn", "brs-plus", "pvs(table=true, reuse=deeper)")] == [
        None
    ] * 3
    assert tree("mtdf") == tree("minimax") != tree("paranoid")
    assert tree("paranoid", 2) == tree("alpha-beta", 2)


@pytest.mark.parametrize("ordering", ["none", "history", "static", "shallow(min_depth=3)"])
@pytest.mark.parametrize("limit", [1, 50, 4000])
def test_a_node_limit_stops_the_search_and_spoils_no_later_one(ordering, limit):
    position = playout(mo.game("othello"), 1)[20]
    searcher = mo.Searcher(position.game, ordering=ordering, algorithm="pvs(deepening=true)")
    found = searcher.search(position, node_limit=limit)
    assert found.status == "node-limit"
    assert limit <= found.nodes + found.probes < limit + 33  # one node's probes cannot be split
    assert (found.depth is None) == (limit == 1)
    assert found.value == (found.depth and mo.search(position, found.depth).value)
    assert searcher.search(position, 5).value == mo.search(position, 5).value


@pytest.mark.parametrize("ordering", ["none", "oracle", "shallow(depth=20)", "best(min_moves=2)"])
def test_an_endless_search_can_be_ended(ordering):
    start = mo.game("othello").start()
    searcher = mo.Searcher(start.game, ordering=ordering)
    assert searcher.search(start, 40, time_limit=0.02).status == "time-limit"
    threading.Timer(0.02, searcher.stop).start()
    assert searcher.search(start, 40, time_limit=60).status == "stopped"
    threading.Timer(0.02, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        searcher.search(start, 40, time_limit=60)
    assert searcher.search(start, 3).value == mo.search(start, 3).value


def test_history_scores_saturate_at_the_greatest_depth():
    position = playout(mo.game("othello"), 3)[-9]
    values = {
        mo.search(position, 64, ordering=o).value for o in ("none", "history", "history+killer")
    }
    assert len(values) == 1


@pytest.mark.parametrize("depth", [-1, 65, 2.5, True, "3", None])
def test_a_wrong_depth_is_refused(depth):
    with pytest.raises(mo.InputError, match="depth"):
        mo.search(mo.game("othello").start(), depth)
