"""OpenSpiel's games, against OpenSpiel itself."""

import pickle
import random
import re
import sys
from collections import defaultdict

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.minimax import alpha_beta_search, expectiminimax
from scipy import stats

import moveorder as mo
from moveorder.cli import main
from moveorder.games import openspiel
from moveorder.games.traits import traits_of
from moveorder.members import registry
from moveorder.search.parts import build_evaluation
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.player import Player
from support import playout

WIN = 10_000
CONSTANT = "own-strength"
# Small enough for random games to meet the same board in many ways.
SMALL = {
    "breakthrough": {"rows": 4, "columns": 2},
    "clobber": {"rows": 3, "columns": 3},
    "connect_four": {"rows": 3, "columns": 3, "x_in_row": 3},
    "dots_and_boxes": {"num_rows": 1, "num_cols": 2},
    "gomoku": {"size": 3, "connect": 3},
    "havannah": {"board_size": 2, "swap": True},
    "hex": {"board_size": 3, "swap": True},
    "mnk": {"m": 3, "n": 3, "k": 3},
    "y": {"board_size": 3},
}


def spiel(name, **parameters):
    return mo.game("openspiel", name=name, **parameters)


def their_perft(state, depth):
    return (
        sum(their_perft(state.child(a), depth - 1) for a in state.legal_actions()) if depth else 1
    )


def theirs(position):
    state = position.game.engine.rules.new_initial_state()
    for word in str(position).replace("start", "").split():
        state.apply_action(int(word))
    return state


@pytest.mark.parametrize(
    ("name", "depth", "leaves"), [("mancala", 6, 23_233), ("dots_and_boxes", 5, 95_040)]
)
def test_known_perft(name, depth, leaves):
    assert mo.perft(spiel(name).start(), depth) == leaves


@pytest.mark.parametrize("name", openspiel.playable())
def test_a_random_game_is_openspiels_own(name):
    game, dice = spiel(name), random.Random(1)
    position, state = game.start(), pyspiel.load_game(name).new_initial_state()
    while not state.is_terminal() and state.move_number() < 150:
        moves = position.legal_moves()
        assert [int(str(move)) for move in moves] == state.legal_actions()
        assert not position.is_over
        if outcomes := position.outcomes():
            total = sum(weight for _, weight in outcomes)
            chances = {int(str(move)): weight / total for move, weight in outcomes}
            assert chances == pytest.approx(dict(state.chance_outcomes()))
        else:
            assert position.turn == state.current_player()
        if state.move_number() == 4 and len(moves) < 100 and name != "yacht":
            assert mo.perft(position, 2) == their_perft(state, 2)
        position = position.play(move := dice.choice(moves))
        state.apply_action(int(str(move)))
    if state.is_terminal():
        returns = state.returns()
        assert position.winner == (returns.index(max(returns)) if any(returns) else mo.DRAW)
    assert pickle.loads(pickle.dumps(position)) == position
    assert position.board() and position.svg()


def test_about_thirty_games_are_playable():
    assert len(openspiel.playable()) >= 30 and set(openspiel.TRANSPOSING) < {*openspiel.playable()}


@pytest.mark.parametrize(
    ("name", "depth"),
    [("mancala", 4), ("dots_and_boxes", 4), ("amazons", 3), ("checkers", 3), ("connect_four", 3)],
)
def test_values_are_those_of_openspiels_alpha_beta(name, depth):
    """Theirs knows no distance to a win, so ours is compared without it."""
    game = spiel(name)
    judge = build_evaluation("playouts(games=2, limit=40)", game)
    played = playout(game, 2)
    for position in played[len(played) // 2], played[-4]:
        seat = position.turn

        def value_of(state, seat=seat):
            at = game.parse(" ".join(map(str, state.history())))
            return judge.value(at.state, seat) / WIN

        value, _ = alpha_beta_search(game.engine.rules, theirs(position), value_of, depth, seat)
        for keys in {}, {"preset": "classic"}, {"algorithm": "mtd", "ordering": "best"}:
            ours = mo.search(
                position, depth, evaluation="playouts(games=2, limit=40)", **keys
            ).value
            assert (ours if abs(ours) <= 1000 else ours // abs(ours) * WIN) == round(value * WIN)


@pytest.mark.parametrize(
    ("name", "parameters", "depth"),
    [
        ("backgammon", {"hyper_backgammon": True}, 2),
        ("banqi", {}, 2),
        ("einstein_wurfelt_nicht", {}, 3),
        ("maedn", {}, 3),
        ("pig", {"winscore": 12}, 4),
        ("yacht", {"num_dice": 2, "dice_sides": 3}, 2),
    ],
)
def test_values_are_those_of_openspiels_expectiminimax(name, parameters, depth):
    """Each roll may round ours down by less than 1, and theirs knows no distance to a win."""

    def judge(history, seat):
        return (1 - 2 * seat) * (hash(tuple(history)) % 18_001 - 9000)

    class Hashed(mo.Evaluation):
        def evaluate(self, position, seat):
            return judge(map(int, str(position).split()), seat)

    game = spiel(name, **parameters)
    played = [at for at in playout(game, 2, 1600) if not (at.outcomes() or at.is_over)]
    for position in played[len(played) // 2], played[-2]:
        seat = position.turn
        value, _ = expectiminimax(
            theirs(position), depth, lambda at, seat=seat: judge(at.history(), seat) / WIN, seat
        )
        [ours] = {
            mo.search(position, depth, algorithm=algorithm, evaluation=Hashed).value
            for algorithm in ("expectimax", "star1", "star2(deepening=true)")
        }
        assert ours == pytest.approx(value * WIN, abs=2 * depth)


def test_a_margin_is_kept():
    game = spiel("dots_and_boxes", utility_margin=True)
    for seed in range(4):
        *_, end = played = playout(game, seed)
        assert game.engine.margins(end.state) == theirs(end).returns()
        value, _ = alpha_beta_search(game.engine.rules, theirs(played[5]), None, 12, played[5].turn)
        ours = mo.search(played[5], 12, preset="classic", evaluation=CONSTANT).value
        assert ours == value + WIN * ((value > 0) - (value < 0)) == mo.solve(played[5]).value


def futures_of_alike_states(rules, games):
    """For each print, turn and move number: what two more plies show after each history."""

    def future(state, depth):
        below = [future(state.child(a), depth - 1) for a in state.legal_actions()[:4] if depth]
        return str(state), state.current_player(), *state.returns(), *state.legal_actions(), *below

    dice, alike = random.Random(1), defaultdict(dict)
    for _ in range(games):
        state = rules.new_initial_state()
        while not state.is_terminal() and state.move_number() < 10:
            state = state.child(dice.choice(state.legal_actions()[:3]))
            alike[str(state), state.current_player(), state.move_number()][state.history_str()] = (
                state
            )
    groups = [list(group.values()) for group in alike.values() if len(group) > 1]
    return [{future(state, 2) for state in group[:3]} for group in groups[:60]]


@pytest.mark.parametrize("name", openspiel.TRANSPOSING)
def test_states_that_count_as_one_have_one_future(name):
    futures = futures_of_alike_states(pyspiel.load_game(name, SMALL.get(name, {})), 400)
    assert futures and all(len(found) == 1 for found in futures)


def test_only_those_games_transpose():
    def keys(game, *lines):
        return {game.engine.key(game.start().play(line).state) for line in lines}

    assert len(keys(spiel("tic_tac_toe"), "0 1 2", "2 1 0")) == 1
    # The same board, but only the first line has repeated a position.
    lines = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6", "Nc3 Nc6 Nb1 Nb8 Nf3 Nf6"
    chess = spiel("chess")
    assert len({chess.start().play(line).board() for line in lines}) == 1
    assert len(keys(chess, *lines)) == 2
    assert [chess.start().play(line, "Ng5 Ng4 Nf3 Nf6").is_over for line in lines] == [True, False]


@pytest.mark.parametrize(
    ("name", "line", "same", "other"),
    [
        ("chess", "e4 e5 Nf3", "Nf3 e5 e4", "Nf3 e6 e4"),
        ("chess", "Nf3 Nf6 Ng1 Ng8", "", "Nf3 Nf6 Ng1"),
        ("crazyhouse", "e4 e5 Nf3", "Nf3 e5 e4", "e4 e5 Nc3"),
        ("go", "0 5 9", "9 5 0", "5 9 0"),
        ("y", "0 5 18", "18 5 0", "5 18 0"),
        ("havannah", "0 5 7", "7 5 0", "5 7 0"),
        ("nine_mens_morris", "0 5 9", "9 5 0", "5 9 0"),
        ("nim", "0 1", "1 0", "0 2"),
    ],
)
def test_two_ways_to_one_position_are_one_trial(name, line, same, other):
    game = spiel(name)
    keys = [traits_of(game).without_history(game.start().play(x)) for x in (line, same, other)]
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize("name", sorted({*openspiel.playable()} - {"dots_and_boxes", "yacht"}))
def test_positions_are_told_apart_as_openspiels_observations_are(name):
    """Those of dots_and_boxes say who drew each line, which does not matter.

    Those of yacht leave out the order of the dice, on which its actions depend.
    """
    game, dice, pairs = spiel(name), random.Random(0), set()
    for _ in range(25):
        position = game.start()
        for _ in range(4):
            position = position.play(dice.choice(position.legal_moves()[:3]))
        state = theirs(position)
        seen = hash((*state.observation_tensor(0), *state.legal_actions(), position.turn))
        pairs.add((seen, traits_of(game).without_history(position)))
    assert [len(set(side)) for side in zip(*pairs, strict=True)] == [len(pairs)] * 2


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4, 6])
def test_the_seat_that_fills_its_goal_wins_chinese_checkers(players):
    rows = [1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1]
    holes = [
        complex(2 * at - n + 1, (y - 8) * 3**0.5) for y, n in enumerate(rows) for at in range(n)
    ]
    position, dice, goals = spiel("chinese_checkers", players=players).start(), random.Random(0), {}
    state = theirs(position)

    def path(action):
        return [holes[int(hole)] for hole in re.findall(r"\d+", state.action_to_string(action))]

    def cost(action):
        start, end = path(action) or (0, 0)
        return 2 * dice.random() + abs(end - goals[seat]) - abs(start - goals[seat])

    while not position.is_over:
        if (seat := position.turn) not in goals:  # the corner across the centre
            goals[seat] = -2 * np.mean([path(action)[0] for action in state.legal_actions()])
        state.apply_action(action := min(state.legal_actions(), key=cost))
        position = position.play(str(action))
    assert position.winner == seat


def test_moves_go_by_number_or_by_name():
    start = spiel("tic_tac_toe").start()
    assert str(start.play("x(1,1), o(0,2)")) == str(start.play("4 2")) == "4 2"
    for text in "4 4", "", "9", "x", "-1":
        with pytest.raises(mo.InputError, match="is no openspiel"):
            start.game.parse(text)


@pytest.mark.slow
def test_a_game_is_drawn_when_its_positions_are_full():
    game = spiel("chinese_checkers", max_moves=10_000)
    position = playout(game, 1, 2000)[-1]
    assert len(str(position).split()) == 1600 and position.winner == mo.DRAW
    assert game.parse(str(position)) == position


def test_the_defaults_are_playouts_and_paranoid_search():
    start = mo.game("openspiel(name=chinese_checkers, max_moves=6)", players=3).start()
    usual, named = (
        mo.search(start, 2),
        mo.search(start, 2, evaluation="playouts", algorithm="paranoid"),
    )
    assert (usual.value, usual.nodes, usual.probes) == (named.value, named.nodes, named.probes)
    assert usual.probes > usual.nodes


def test_the_revision_has_openspiels_version(monkeypatch):
    choice = spiel("nim").choice
    assert choice.revision().endswith(pyspiel.__version__)
    monkeypatch.setattr(pyspiel, "__version__", "9.9")
    assert choice.revision().endswith("9.9")


def test_a_parameter_at_its_listed_default_still_counts():
    assert len(spiel("hex", board_size=3, num_cols=11).start().legal_moves()) == 33
    assert spiel("misere", game="tic_tac_toe").start().play("0 3 1 4 2").winner == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "needs a value for name"),
        ("name=brekthrough", "Did you mean 'breakthrough'"),
        ("name=backgammon, scoring_type=enable_gammons", "not all worth the same"),
        ("name=pig, players=3", "chance, and more than two players"),
        ("name=stones_and_gems", "does not tell the chances"),
        ("name=chess, chess960=true", "it has chance"),
        ("name=phantom_ttt", "hidden information"),
        ("name=matrix_rps", "do not move one at a time"),
        ("name=cliff_walking", "it has 1 player,"),
        ("name=efg_game", "not zero-sum"),
        ("name=add_noise, game=nim, epsilon=0.5, seed=1", "not whole numbers"),
        ("name=hex, size=3", "no parameter 'size'"),
        ("name=hex, board_size=big", "must be an integer"),
        ("name=hex, board_size=9999999999", "must be from"),
        ("name=clobber, rows=1", "fails with these parameters"),
        ("name=y, board_size=-1", "fails with these parameters"),  # which kills OpenSpiel
        pytest.param("name=mnk, m=250, n=250, k=250", "over 2 seconds", marks=pytest.mark.slow),
        ("name=quoridor, players=3", "wrong seats"),
        ("name=quoridor, players=4", "wrong seats"),
        ('name=misere, game="quoridor(players=4)"', "wrong seats"),
        ("name=gomoku, dims=4, size=17", "83,521 actions"),
    ],
)
def test_a_refusal_gives_the_reason(arguments, cause):
    with pytest.raises(mo.InputError, match=cause):
        mo.game(f"openspiel({arguments})")


def test_a_match_seats_whoever_is_to_move():
    game = spiel("dots_and_boxes")
    played = play_game([Player(mo.Agent(depth=2), game), Player(mo.Agent(random=True), game)])
    *positions, end = (mo.Position(game, state) for state in played.states)
    assert [position.turn for position in positions] != [0, 1] * 6 and end.is_over
    choosers = [position.turn for position in positions if len(position.legal_moves()) > 1]
    assert [effort.moves for effort in played.efforts] == [choosers.count(0), choosers.count(1)]
    assert [effort.searches for effort in played.efforts] == [choosers.count(0), 0]


def test_without_the_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    registry._plain_stack.cache_clear()
    for words, code in (["list", "games"], 0), (["search", "openspiel(name=oware)"], 2):
        with pytest.raises(SystemExit, match=str(code)):
            main(words)
    printed = capsys.readouterr()
    assert "openspiel" in printed.out and 'pip install "moveorder[openspiel]"' in printed.err


def test_a_fault_of_openspiel_is_named_as_one():
    class Broken:
        def __getattr__(self, name):
            return getattr(spiel("nim").engine.rules, name)

        def num_distinct_actions(self):
            return 20

    engine = type(spiel("nim").engine)(Broken(), None, False)
    with pytest.raises(mo.PluginError, match="failed: it lists the action 23 at: start"):
        engine.legal_moves(engine.start())


@pytest.mark.slow
def test_an_experiment_on_workers_takes_the_game_as_the_sample(tmp_path):
    cases = [{"game": f"openspiel(name={name})"} for name in ("mancala", "nim", "dots_and_boxes")]
    config = {"sample": "cases", "metric": "nodes", "trials": 2, "depth": 3, "lead_in": 1}
    config |= {"orderings": ["none", "history-ads"], "cases": cases}
    results = mo.run(config, out=tmp_path, jobs=2, figures=False)
    assert set(results.summary["evaluation"]) == {"playouts"}
    ratios = results.summary.query("variant == 'history-ads'")["ratio"]
    [row] = results.overall.to_dict("records")
    tested = stats.wilcoxon(np.log(ratios), method="exact")
    [claim] = results.report.analysis.verdicts_over_cases.to_dict("records")
    assert claim["p_holm"] == pytest.approx(tested.pvalue)
    assert row["ratio"] == pytest.approx(stats.gmean(ratios))
    assert np.isnan([row["ratio_low"], row["ratio_high"]]).all()  # three games carry no interval
    assert row["cases_below_1"] == sum(ratios < 1)
    assert "The case is the sample" in (tmp_path / "tables.md").read_text()
