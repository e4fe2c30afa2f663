"""Agents, openings, seats, and how games end."""

import pickle
from collections import Counter

import pytest

import moveorder as mo
from moveorder.search.subject import settings_of
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import ending, play_game
from moveorder.studies.playing.openings import Opening, draw_openings, seatings
from moveorder.studies.playing.player import Player


def players(game, *agents):
    return [Player(Agent.of(agent), game) for agent in agents]


@pytest.mark.parametrize(
    "text",
    [
        "random",
        "depth=4",
        'node_limit=500, ordering="tt+history(ageing=1)", algorithm=pvs, ties=random',
        'time_limit=0.5, library="my files/a.knowledge"',
        "random(book=b)",
    ],
)
def test_an_agent_reads_back_from_its_text_and_from_a_pickle(text):
    agent = Agent.of(text)
    assert str(agent) == text
    assert pickle.loads(pickle.dumps(agent)) == Agent.of(settings_of(agent)) == agent


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("deep", "is no agent"),
        ("dept=3", "Did you mean 'depth'"),
        ("depth=0", "from 1 to 64"),
        ("depth=true", "must be an integer"),
        ("ordering=killer", "needs a depth"),
        ("depth=2, ties=radnom", "Did you mean 'random'"),
        ("depth=2, ordering=3", "must be a spec"),
        ("depth=2, library=3", "must be a file"),
        ("random(depth=2)", "no use for depth"),
        ("depth=2, ordering=kiler", "Did you mean 'killer'"),
        ("depth=2, jumps=evaluation", "for checkers, not othello"),
        (4, "expected an agent"),
    ],
)
def test_a_wrong_agent_is_explained(given, cause):
    with pytest.raises(mo.SpecError, match=cause):
        players(mo.game("othello"), given)


def test_a_node_budget_deepens_and_is_kept():
    game = mo.game("othello")
    small, large, tiny = (
        player.choose(game.start())
        for player in players(game, "node_limit=200", "node_limit=20000", "node_limit=1")
    )
    assert (small.nodes, large.nodes) == (200, 20000) and 1 < small.depth < large.depth
    assert large.value == mo.search(game.start(), large.depth).value
    assert tiny.depth is None and tiny.move in game.start().legal_moves()


def test_jumps_by_evaluation_take_the_most_now_whatever_follows():
    # 10x19 takes a king and is then taken; 10x17 takes a man and is safe.
    position = mo.game("checkers").parse("B:W14,K15,24,28:B1,10")
    searching, hasty = players(position.game, "depth=2", "depth=2, jumps=evaluation")
    assert str(searching.choose(position).move) == "10x17"
    assert (str(hasty.choose(position).move), hasty.source) == ("10x19", "jump")


@pytest.mark.parametrize(
    ("agents", "seats"), [(a, s) for s in range(2, 7) for a in range(2, s + 1)]
)
def test_every_agent_has_every_seat_equally_often(agents, seats):
    tables = seatings(agents, seats)
    counts = Counter(pair for table in tables for pair in enumerate(table))
    assert len(counts) == agents * seats and len(set(counts.values())) == 1
    assert all(set(table) == set(range(agents)) for table in tables)


def test_openings_are_distinct_and_more_of_them_keep_the_first():
    game = mo.game("othello")
    few, many = (draw_openings(game, number, 3, seed=5) for number in (10, 50))
    assert many[:10] == few != draw_openings(game, 10, 3, seed=6)
    assert len({game.start().play(mo.Move(game, code) for code in o.moves) for o in many}) == 50
    with pytest.raises(mo.InputError, match="about 54 distinct openings"):
        draw_openings(game, 55, 3, seed=5)


def test_the_move_limit_draws_a_game_unless_the_rules_name_a_winner():
    drawn = play_game(players(mo.game("checkers", move_limit=5), "random", "random"))
    assert (drawn.winner, drawn.reason, len(drawn.codes)) == (mo.DRAW, "move limit", 10)
    won = play_game(players(mo.game("virus", move_limit=3), "depth=1", "random"))
    assert (won.winner, won.reason, won.score(0), won.score(1)) == (0, "move limit", 1, 0)
    assert won.margin(0) == -won.margin(1) > 0


def test_the_rules_of_chess_end_a_game():
    chess = mo.game("chess")
    positions = [chess.start()]
    for move in ["g1f3", "g8f6", "f3g1", "f6g8"] * 2:
        assert ending(chess, [position.state for position in positions]) is None
        positions.append(positions[-1].play(move))
    assert ending(chess, [position.state for position in positions])[0] == mo.DRAW
    mate = Opening(chess.start().play("f2f3 e7e5 g2g4").state)
    game = play_game(players(chess, "depth=2", "depth=2"), mate)
    assert (game.winner, game.reason, len(game.codes)) == (1, "finished", 1)


def test_each_seat_needs_its_own_player():
    with pytest.raises(mo.InputError, match="one for each seat"):
        play_game(players(mo.game("othello"), "random") * 2)


def test_a_mistake_in_an_agent_is_shown_where_it_was_typed():
    with pytest.raises(mo.SpecError, match="in 'depth=2 ties=random' at character 9: expected ','"):
        Agent.of("depth=2 ties=random")


def test_a_library_names_the_games_that_it_is_for():
    with pytest.raises(mo.SpecError, match="checkers, relaxed-checkers and chess, not othello"):
        mo.MoveLibrary("othello")
