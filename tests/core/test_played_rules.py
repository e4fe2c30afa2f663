"""An agent's search sees every rule that ends a played game."""

from functools import cache

import pytest

import moveorder as mo
from moveorder.search.building import BuiltInSearcher
from moveorder.search.subject import Limits, Subject
from moveorder.studies.playing.games import ending, play_game
from moveorder.studies.playing.openings import Opening
from moveorder.studies.playing.player import Player
from support import playout

CHESS = mo.game("chess")


def line(start, moves):
    return [start.play(moves[:plies]) for plies in range(len(moves) + 1)]


@cache
def value_by_the_rules(rules, states, depth, ply=0):
    game, state = rules.engine, states[-1]
    ended = ending(rules, [*states]) if ply else None
    if ended and (depth or ended[1] != "finished" or game.strengths(state).count(0)):
        return (
            0
            if ended[0] == mo.DRAW
            else (10000 - ply) * (1 if ended[0] == game.turn(state) else -1)
        )
    if depth == 0:
        own, other = (game.strengths(state)[game.turn(state) ^ side] for side in (0, 1))
        return own - other
    children = ((*states, game.after(state, move)) for move in game.legal_moves(state))
    return max(-value_by_the_rules(rules, child, depth - 1, ply + 1) for child in children)


def by_the_rules(positions, depth):
    return value_by_the_rules(positions[0].game, tuple(at.state for at in positions), depth)


def searched(positions, depth, algorithm, is_told=True):
    *earlier, root = positions
    subject = Subject(algorithm=algorithm, ordering="killer")
    searcher, limits = BuiltInSearcher(subject, root.game, plays=is_told), Limits(depth, 0, 0)
    if is_told:
        found = searcher.answer(root.state, limits, [position.state for position in earlier])
    else:
        found = searcher.search(root, limits)
    return found.value, found.work


PERPETUAL = line(CHESS.parse("6k1/6p1/8/7Q/8/8/qr6/7K w - - 0 1"), ["Qe8", "Kh7", "Qh5", "Kg8"] * 2)


every_kind_of_search = pytest.mark.parametrize(
    "algorithm", ["alpha-beta", "pvs(deepening=true, etc_depth=2)", "mtd", "brs-plus"]
)


@every_kind_of_search
@pytest.mark.parametrize(
    "fen",
    [
        "8/8/4k3/8/8/8/8/R3K3 w - - 97 80",  # fifty moves
        "8/8/4k3/8/8/8/P7/R3K3 w - - 99 80",  # which only the pawn's move escapes
        "4k3/8/4K3/8/8/8/8/R7 w - - 99 80",  # mate comes first
        "8/8/8/8/8/3k4/3p4/3K2B1 b - - 0 1",  # a lone bishop is no lead
    ],
)
def test_chess_has_the_values_of_its_other_draws(algorithm, fen):
    positions = [CHESS.parse(fen)]
    assert searched(positions, 3, algorithm)[0] == by_the_rules(positions, 3)
    if fen.startswith("8/8/4k3/8/8/8/8"):
        assert searched(positions, 3, algorithm, is_told=False)[0] > 400


@every_kind_of_search
@pytest.mark.parametrize("name", ["virus(size=4, move_limit=3)", "checkers(move_limit=3)"])
def test_the_move_limit_ends_every_line(algorithm, name):
    played = playout(mo.game(name), 1, 5)
    for end in range(2, 7):
        assert searched(played[:end], 3, algorithm)[0] == by_the_rules(played[:end], 3)
    assert searched(played, 3, algorithm) != searched(played, 3, algorithm, is_told=False)


def test_in_best_reply_search_the_move_limit_falls_after_whole_rounds():
    played = playout(mo.game("virus(players=3, move_limit=4)"), 1, 9)
    assert abs(searched(played, 6, "alpha-beta")[0]) == 10000 - 2
    assert abs(searched(played, 6, "paranoid")[0]) == 10000 - 3


def test_the_last_ply_is_valued_at_once_only_where_no_rule_can_end_it():
    subject = Subject(ordering="history-ads")
    quick, plain = (BuiltInSearcher(subject, CHESS, plays=True) for _ in "12")
    plain.core.takes_shortcuts = False
    for played in PERPETUAL[:-1], playout(CHESS, 3, 300):
        for end in range(1, len(played), 1 + len(played) // 40):
            earlier = [position.state for position in played[:end]]
            first, second = (
                each.answer(played[end].state, Limits(2, 0, 0), earlier) for each in (quick, plain)
            )
            assert (first.value, first.work) == (second.value, second.work)


@every_kind_of_search
def test_values_are_those_of_the_rules(algorithm):
    seen = set()
    for end in range(4, len(PERPETUAL)):
        wanted = by_the_rules(PERPETUAL[:end], 3)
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


def test_an_agent_that_is_ahead_avoids_the_draws():
    players = [Player(mo.Agent(depth=2), CHESS) for _ in range(2)]
    opening = Opening(CHESS.parse("8/8/4k3/8/8/8/8/R3K3 w - - 0 1").state)
    assert play_game(players, opening).reason != "threefold repetition"
    stale = CHESS.parse("8/8/4k3/8/8/8/P7/R3K3 w - - 99 80")
    assert str(players[0].choose(stale).move) in ("a2a3", "a2a4")


def test_values_that_depend_on_the_past_are_not_remembered():
    memory, player = mo.PositionMemory(CHESS), Player(mo.Agent(depth=4), CHESS)
    player.remember_in(memory)
    assert player.choose(PERPETUAL[4], PERPETUAL[:4]).value == 0
    assert len(memory) == 0
    player.choose(CHESS.start())
    assert len(memory) == 1
    with pytest.raises(mo.SpecError, match="repetition"):
        Player(mo.Agent(depth=2, algorithm="pvs(repetition=true)"), CHESS).remember_in(memory)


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
