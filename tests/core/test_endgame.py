"""The endgame table against search, against its own defining equation, and against counting."""

import random
from functools import cache
from math import comb

import pytest

import moveorder as mo
from moveorder.knowledge.endgame import EndgameTable
from moveorder.knowledge.library import MoveLibrary
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import Opening
from moveorder.studies.playing.player import Player

TABLES = [
    ("checkers", 3),
    ("relaxed-checkers", 3),
    pytest.param("checkers", 4, marks=pytest.mark.slow),
]
solved = cache(EndgameTable)


def random_endings(game, pieces, count):
    draw = random.Random(pieces)
    for _ in range(count):
        squares = draw.sample(range(1, 33), pieces)
        cut = draw.randrange(1, pieces)
        white, black = (
            ",".join("K" * (at in crowning or draw.random() < 0.5) + str(at) for at in side)
            for side, crowning in ((squares[:cut], range(1, 5)), (squares[cut:], range(29, 33)))
        )
        yield game.parse(f"{draw.choice('BW')}:W{white}:B{black}")


@pytest.mark.parametrize(("game", "pieces"), TABLES)
def test_the_table_agrees_with_search(game, pieces):
    table, depth = solved(game, pieces), 10
    searcher = mo.Searcher(table.game, ordering="history-ads")
    decided = 0
    for position in random_endings(table.game, pieces, 200):
        result, plies = table.probe(position)
        value = searcher.search(position, depth).value
        if result and plies < depth:
            decided += 1
            assert value == result * (10_000 - plies), position
        else:
            assert abs(value) < 100, position
    assert decided > 10


@pytest.mark.parametrize(("game", "pieces"), TABLES)
def test_each_result_is_the_best_that_its_moves_lead_to(game, pieces):
    table = solved(game, pieces)
    for position in random_endings(table.game, pieces, 1500):
        assert table.probe(position) == next(iter(table.moves(position).values()), (-1, 0))


@pytest.mark.parametrize(("game", "pieces"), TABLES)
def test_the_table_has_every_position(game, pieces):
    # A square holds either colour's man or king, but for the eight where one man is crowned.
    placings = sum(
        comb(8, edge) * comb(24, pieces - edge) * 3**edge * 4 ** (pieces - edge)
        for edge in range(pieces + 1)
    )
    one_colour = sum(
        comb(4, edge) * comb(28, pieces - edge) * 2 ** (pieces - edge) for edge in range(pieces + 1)
    )
    assert sum(solved(game, pieces).endings.census(pieces)[:3]) == placings - 2 * one_colour


def test_an_agent_with_the_table_wins_in_exactly_the_stated_plies():
    table = solved("checkers", 3)
    players = [Player(Agent(depth=1, endgame=table, ties="random"), table.game) for _ in range(2)]
    for position in random_endings(table.game, 3, 40):
        result, plies = table.probe(position)
        game = play_game(players, Opening(position.state))
        assert game.winner == {1: position.turn, 0: mo.DRAW, -1: 1 - position.turn}[result]
        assert len(game.codes) == (plies if result else 2 * table.game.move_limit)


def test_a_search_sees_the_table_at_its_leaves():
    table = solved("checkers", 3)
    position = next(
        at
        for at in random_endings(table.game, 4, 500)
        if len(at.legal_moves()) > 1 and all(table.probe(at.play(m)) for m in at.legal_moves())
    )
    best = max(-table.probe(position.play(move)).result for move in position.legal_moves())
    decision = Player(Agent(depth=1, endgame=table), table.game).choose(position)
    assert decision.source == "search"
    assert round(decision.value / 9000) == best != 0


def test_an_audit_tells_moves_that_keep_the_result_from_those_that_lose_it():
    table = solved("checkers", 3)
    best, worst = MoveLibrary(table.game), MoveLibrary(table.game)
    for position in random_endings(table.game, 3, 100):
        for library, index in (best, 0), (worst, -1):
            if moves := [*table.moves(position)]:
                library.learn_codes([position.state], [moves[index].code], position.turn)
    good, bad = table.audit(best), table.audit(worst)
    assert good.covered == len(best) > good.critical == bad.critical
    assert good.confirmed == good.critical > good.by_chance > bad.confirmed == 0
