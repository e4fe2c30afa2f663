from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import moveorder as mo
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import draw_openings
from moveorder.studies.playing.player import Player
from moveorder_engines.dice import Dice
from support import all_games, sample_positions


def best_moves(position, depth):
    values = {
        move: -mo.search(position.play(move), depth - 1).value for move in position.legal_moves()
    }
    return {move for move, value in values.items() if value == max(values.values())}


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize("algorithm", ["alpha-beta", "pvs(deepening=true)", "mtd", "maxn"])
@pytest.mark.parametrize("ordering", ["none", "history-ads"])
def test_random_ties_take_every_move_of_the_best_value_and_no_other(depth, algorithm, ordering):
    game = mo.game("othello")
    agent = Agent(depth=depth, algorithm=algorithm, ordering=ordering, ties="random")
    player = Player(agent, game)
    for position in game.start(), game.start().play("f5 d6 c3 d3"), game.start().play("f5 f6"):
        chosen = Counter(player.choose(position).move for _ in range(120))
        assert set(chosen) == best_moves(position, depth)
        assert min(chosen.values()) > 120 / len(chosen) / 3


@pytest.mark.parametrize("game", all_games(chance=True), ids=str)
def test_a_game_is_legal_and_depends_only_on_its_opening_and_seed(game):
    game = mo.game(game, move_limit=12)
    agents = [Agent(depth=2, ordering="history", ties="random"), Agent(random=True)]
    players = [Player(agents[seat % 2], game) for seat in range(game.players)]
    (opening,) = draw_openings(game, 1, 2, seed=1)
    first, other, again = (play_game(players, opening, [seed]) for seed in (1, 2, 1))
    assert first.codes == again.codes != other.codes
    positions = [mo.Position(game, state) for state in first.states]
    assert game.start().play(mo.Move(game, code) for code in first.codes) == positions[-1]
    assert first.reason == ("finished" if positions[-1].is_over else "move limit")
    plies = sum(not position.outcomes() for position in positions[:-1])
    assert plies == first.plies
    assert (plies < 12 * game.players) == positions[-1].is_over
    assert sum(map(first.score, range(game.players))) == pytest.approx(1)


@pytest.mark.parametrize("game", all_games(), ids=str)
def test_the_best_line_starts_with_the_move_and_leads_to_the_value(game):
    player = Player(Agent(depth=3, algorithm="alpha-beta(deepening=true)"), game)
    position = sample_positions(game)[0]
    decision = player.choose(position)
    if decision.source == "search":
        line = player.status().line
        assert (line[0], len(line)) == (decision.move, 3)
        for move in line:
            position = mo.Position(game, game.engine.after(position.state, move.code))
        strengths = position.strengths
        assert game.players * strengths[line[0].seat] - sum(strengths) == decision.value
    else:
        assert position.legal_moves() == [decision.move]


def test_another_thread_watches_a_search_and_stops_it():
    game = mo.game("othello")
    player = Player(Agent(time_limit=600), game)
    with ThreadPoolExecutor(1) as thread:
        thinking = thread.submit(player.choose, game.start())
        while ((status := player.status()).depth or 0) < 4 and not thinking.done():
            pass
        player.stop()
        assert thinking.result().depth >= status.depth >= 4
    assert status.work and status.line[0] in game.start().legal_moves()
    assert player.choose(game.start()).depth is None
    shallow = Player(Agent(depth=1), game)
    shallow.stop()
    shallow.start_game()
    assert shallow.choose(game.start()).depth == 1


def test_othello_margins_give_the_empty_squares_to_the_winner():
    position = mo.game("othello").start().play("e6f4e3f6g5d6e7f5c5")
    assert position.game.engine.margins(position.state) == [64, -64]


def test_dice_are_pinned():
    assert Dice().draw() == 0x6E789E6AA1B965F4  # SplitMix64's second output from 0
