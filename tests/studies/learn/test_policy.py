"""Learning a policy: its rows, its fit, and whole runs."""

import numpy as np
import pandas as pd
import pytest

import moveorder as mo
from moveorder.formats import GameRecord, write_games
from moveorder.knowledge.weights.policy import Policy
from moveorder.studies.learn.ranking import Ranker, excess
from moveorder.studies.learn.rows import Rows, SearchRows, unpacked
from moveorder.studies.search.candidates import CandidateTask
from moveorder.studies.search.keys import GeneratorKeys
from support import playout

OTHELLO = mo.game("othello")
QUIET = {"jobs": 1, "progress": False, "figures": False}


def searched(game, depth):
    """The first position of a trial, and the rows of its search."""
    source = CandidateTask(str(game), **GeneratorKeys(lead_in=6).model_dump())
    text = SearchRows((source,), "strength", depth, 10).start()(0)
    return game.parse(source.start()(0)[0][0]), Rows.of([unpacked(text)], game)


@pytest.mark.parametrize(
    "name", ["othello", "checkers", "virus(players=4)", "focus(players=3)", "chinese-checkers"]
)
def test_a_swing_is_what_the_move_does_to_the_evaluation_for_either_side(name):
    _, rows = searched(mo.game(name), 4)
    assert set(rows["depth"]) == {2, 3, 4}
    assert rows["moves.swing"].any()
    assert (rows["moves.swing"] == rows["probes.value"]).all()


def test_at_the_root_the_best_moves_stand_for_cuts():
    position, rows = searched(OTHELLO, 4)
    children = [position.play(move) for move in position.legal_moves()]
    values = [-mo.search(child, 3).value for child in children]
    root = rows.where(rows["depth"] == 4)
    assert root["cuts"].tolist() == [value == max(values) for value in values]
    assert root["probes.replies"].tolist() == [len(child.legal_moves()) for child in children]


def test_two_plies_up_a_cut_costs_its_node_and_all_replies():
    _, rows = searched(OTHELLO, 4)
    cuts = rows.where((rows["depth"] == 2) & (rows["cuts"] == 1) & (rows["cost"] > 1))
    assert len(cuts.table) > 10
    assert (cuts["cost"] == 1 + cuts["probes.replies"]).all()


def test_a_cost_is_the_least_that_any_order_gives():
    """Three plies up, that is the move, each reply, and one answer to each."""
    _, rows = searched(OTHELLO, 4)
    cuts = rows.where((rows["depth"] == 3) & (rows["cuts"] == 1) & (rows["cost"] > 1))
    assert len(cuts.table) > 5
    assert (cuts["cost"] == 1 + 2 * cuts["probes.replies"]).all()


def made_up(cuts, cost):
    """Nodes of four moves, which have each pair of two bits."""
    node, a, b = np.arange(800) // 4, np.arange(800) % 2, np.arange(800) // 2 % 2
    table = np.column_stack([node, 0 * node, cuts(a, b), cost(a, b), a, b]).astype(np.int32)
    return Rows(table, {"a": (0, 1), "b": (0, 1)})


def test_the_fit_puts_the_cheapest_cut_first():
    rows = made_up(lambda a, _: a, lambda _, b: 10 + 40 * b)
    scores = Ranker.fit(rows, ["a", "b"], hidden=False).scores(rows)
    assert scores[:4].argmax() == 1
    assert 0 < excess(rows, scores).mean() < excess(rows, 0 * scores).mean() / 10


def test_only_the_network_learns_what_no_sum_can():
    rows = made_up(lambda a, b: a ^ b, lambda a, _: 1 + 0 * a)
    linear, network = (Ranker.fit(rows, ["a", "b"], hidden=hidden) for hidden in (False, True))
    assert excess(rows, linear.scores(rows)).mean() == pytest.approx(np.log(2))
    assert excess(rows, network.scores(rows)).mean() < 0.1


def work(ordering, game=OTHELLO, depth=5, plies=slice(10, 40, 3)):
    found = [mo.search(at, depth, ordering=ordering) for at in playout(game, 9)[plies]]
    return sum(one.nodes + one.probes for one in found)


@pytest.mark.parametrize("model", ["linear", "network"])
def test_a_run_learns_exports_and_goes_on_from_its_store(tmp_path, model):
    learner = f"policy(model={model}, model_depth=2, probe_depth=4, export=true)"
    spec = mo.train(OTHELLO, learner, tmp_path, games=15, **QUIET).specs["policy"]
    assert work(spec) < 0.9 * work("history-ads")
    rows = pd.read_csv(tmp_path / "learned/policy-rows.csv")
    nodes = rows.groupby("node")
    assert nodes["cuts"].max().all()
    assert set(nodes["held_out"].mean()) == {0, 1}
    assert {f"moves.{name}" for name in OTHELLO.move_features} < set(rows)
    text = (path := tmp_path / "learned/policy.toml").read_text()
    path.unlink()
    mo.train(OTHELLO, learner, tmp_path, games=15, **QUIET)
    assert path.read_text() == text


def test_it_learns_the_habit_of_recorded_players(tmp_path):
    def record(seed):
        start = position = playout(OTHELLO, seed, 6)[-1]
        moves = []
        while legal := position.legal_moves():
            flips = [0 if move.is_pass else position.features(move)["flips"] for move in legal]
            moves.append(legal[flips.index(min(flips))])
            position = position.play(moves[-1])
        return GameRecord(start, tuple(moves), position.winner)

    write_games(tmp_path / "games.jsonl", [record(seed) for seed in range(15)])
    results = mo.train(
        OTHELLO, "policy", tmp_path / "out", records=tmp_path / "games.jsonl", **QUIET
    )
    assert results.summary["accuracy"][0] > 0.7 > 0.3 > results.summary["baseline_accuracy"][0]
    models = Policy.read(tmp_path / "out/learned/policy.toml").models
    weights = models[0].inputs["moves.flips"].weights
    assert weights[0] > weights[1] > weights[2]


class Heap(mo.Game):
    """Take up to four counters. Whoever has taken more leads."""

    name = "policy-heap"
    actions = ("1", "2", "3", "4")

    def start(self):
        return "0,0"

    def moves(self, board, seat):
        return self.actions

    def play(self, board, seat, move):
        taken = [int(part) + int(move) * (at == seat) for at, part in enumerate(board.split(","))]
        return ",".join(map(str, taken))

    def winner(self, board):
        return None

    def strength(self, board, seat):
        return int(board.split(",")[seat])


class SeenHeap(Heap):
    name = "policy-seen-heap"
    move_feature_ranges = {"weight": (-5000, 5000, "a thousand for each counter")}

    def move_feature_values(self, board, seat, move):
        return {"weight": 1000 * int(move)}


def test_a_plug_in_game_can_have_a_head_start(tmp_path):
    game = mo.game(SeenHeap)
    learner = "policy(model_depth=2, probe_depth=4, turns=1)"
    spec = mo.train(game, learner, tmp_path, games=10, **QUIET).specs["policy"]
    found = mo.search(game.start(), 4, ordering=spec)
    assert mo.search(game.start(), 4, ordering="history-ads").nodes > 1.5 * found.nodes
    assert found.probes == 4 + 1  # the node is evaluated too


def test_a_game_without_features_is_refused(tmp_path):
    with pytest.raises(mo.InputError, match="policy-heap has none"):
        mo.train(Heap, "policy", tmp_path, **QUIET)


@pytest.mark.parametrize(
    ("learner", "keys", "message"),
    [
        ("policy(depth=1)", {}, "depth must be from 2 to 64"),
        ("policy(evaluation=nonsense)", {}, "unknown evaluation 'nonsense'"),
        ("policy(game=chess)", {"agent": "depth=1"}, "records are of the config's game"),
    ],
)
def test_a_mistake_is_named(tmp_path, learner, keys, message):
    with pytest.raises(mo.InputError, match=message):
        mo.train(OTHELLO, learner, tmp_path, **keys, **QUIET)
