"""A search that is given the game's earlier positions sees what repetition would draw."""

from functools import cache

import pytest

import moveorder as mo
from moveorder.search.building import BuiltInSearcher
from moveorder.search.subject import Subject
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import Opening
from moveorder.studies.playing.player import Player

CHESS = mo.game("chess")


def line(start, moves):
    return [start.play(moves[:plies]) for plies in range(len(moves) + 1)]


@cache
def value_by_the_rules(states, depth, ply=0):
    game, state = CHESS.engine, states[-1]
    if ply and game.drawn_by([*states]) == "threefold repetition":
        return 0
    if depth == 0:
        own, other = (game.strengths(state)[game.turn(state) ^ side] for side in (0, 1))
        return own - other
    if game.winner(state) is not None:
        return 0 if game.winner(state) == mo.DRAW else ply - 10000
    children = (game.after(state, move) for move in game.legal_moves(state))
    return max(-value_by_the_rules((*states, child), depth - 1, ply + 1) for child in children)


def searched(positions, depth, algorithm, is_told=True):
    core = BuiltInSearcher(Subject(algorithm=algorithm, ordering="killer"), CHESS).core
    *earlier, root = (position.state for position in positions)
    core.run(root, depth, 0, 0, earlier if is_told else None)
    return core.outcome()[0], core.nodes


PERPETUAL = line(CHESS.parse("6k1/6p1/8/7Q/8/8/qr6/7K w - - 0 1"), ["Qe8", "Kh7", "Qh5", "Kg8"] * 2)


@pytest.mark.parametrize("algorithm", ["alpha-beta", "pvs(deepening=true)", "mtd", "brs-plus"])
def test_values_are_those_of_the_rules(algorithm):
    seen = set()
    for end in range(4, len(PERPETUAL)):
        wanted = value_by_the_rules(tuple(position.state for position in PERPETUAL[:end]), 3)
        assert searched(PERPETUAL[:end], 3, algorithm)[0] == wanted
        seen.add(wanted == searched(PERPETUAL[:end], 3, algorithm, is_told=False)[0])
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("algorithm", "depth"), [("alpha-beta", 4), ("maxn", 4), ("alpha-beta(quiescence=true)", 3)]
)
def test_the_losing_side_finds_a_perpetual_check(algorithm, depth):
    assert searched(PERPETUAL[:5], depth, algorithm)[0] == 0
    assert searched(PERPETUAL[:5], depth, algorithm, is_told=False)[0] < -300


def test_repetitions_within_the_search_count():
    assert searched(PERPETUAL[:1], 8, "alpha-beta")[0] == 0
    assert searched(PERPETUAL[:1], 7, "alpha-beta")[0] < 0


def test_a_past_without_repetitions_changes_no_count():
    positions = line(CHESS.start(), ["e4", "e5", "d4", "d5"])
    assert searched(positions, 4, "pvs") == searched(positions, 4, "pvs", is_told=False)


def test_an_agent_that_is_ahead_avoids_the_draw():
    def ending(**keys):
        players = [Player(mo.Agent(depth=2, **keys), CHESS) for _ in range(2)]
        opening = Opening(CHESS.parse("8/8/4k3/8/8/8/8/R3K3 w - - 0 1").state)
        return play_game(players, opening).reason

    assert ending() == "threefold repetition" != ending(sees_repetition=True)


def test_values_that_depend_on_the_past_are_not_remembered():
    with pytest.raises(mo.SpecError, match="sees_repetition"):
        Player(mo.Agent(depth=2, sees_repetition=True), CHESS).remember_in(mo.PositionMemory(CHESS))


@pytest.mark.parametrize("keys", [{}, {"selectivity": "null-move+forcing"}])
def test_the_switch_draws_a_position_that_returns_along_the_line(keys):
    def value(switch):
        algorithm = f"alpha-beta(repetition={switch})"
        return mo.search(PERPETUAL[0], 4, ordering="mvv-lva", algorithm=algorithm, **keys).value

    assert value("false") < -300
    assert value("true") == 0


def test_with_the_switch_an_agent_of_any_game_knows_its_history():
    start = mo.game("checkers").parse("B:WK32,K31:BK1")
    positions = line(start, ["1-5", "32-28", "5-1", "28-32"])
    agent = mo.Agent(depth=1, algorithm="alpha-beta(repetition=true)")
    assert Player(agent, start.game).choose(start).value == -3
    decision = Player(agent, start.game).choose(positions[-1], positions[:-1])
    assert (str(decision.move), decision.value) == ("1-5", 0)
