"""Trials, matches and records of games with rolls."""

import subprocess
import sys
from collections import Counter

import pytest

import moveorder as mo
from moveorder.cli.new import scaffold
from moveorder.formats import GameRecord, format_games, parse_games
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import draw_openings
from moveorder.studies.playing.player import Player
from moveorder.studies.search.candidates import CandidateTask

EINSTEIN = mo.game("einstein")


def moves_of(played):
    return [mo.Move(played.rules, code) for code in played.codes]


def rolls_of(played):
    pairs = [*zip(played.states, moves_of(played), strict=False)][4:]  # after the opening
    return [(move.seat, str(move)) for at, move in pairs if mo.Position(EINSTEIN, at).outcomes()]


def test_both_games_of_a_pair_get_the_same_dice():
    players = [Player(mo.Agent(depth=3), EINSTEIN), Player(mo.Agent(random=True), EINSTEIN)]
    [opening] = draw_openings(EINSTEIN, 1, 2, seed=1)
    assert len(opening.moves) == 4
    first, second = (play_game(seated, opening, [1]) for seated in (players, players[::-1]))
    shared = min(len(rolls_of(first)), len(rolls_of(second)))
    assert shared > 5 and first.codes != second.codes
    assert rolls_of(first)[:shared] == rolls_of(second)[:shared]
    assert rolls_of(first)[:5] != rolls_of(play_game(players, opening, [2]))[:5]
    record = GameRecord(EINSTEIN.start(), moves_of(first), first.winner)
    assert parse_games(EINSTEIN, format_games([record])) == [record]


def test_rolls_follow_their_weights():
    class Loaded(mo.Game):
        has_chance = True
        actions = "go", "rare", "usual"

        def start(self):
            return "."

        def outcomes(self, board, seat):
            return [("rare", 1), ("usual", 4)] * (board == "?")

        def moves(self, board, seat):
            return ["go"]

        def play(self, board, seat, move):
            return ("?", seat) if move == "go" else (".", 1 - seat)

    played = play_game([Player(mo.Agent(random=True), mo.game(Loaded)) for _ in "AB"])
    counts = Counter(map(str, moves_of(played)))
    assert (played.reason, counts["go"]) == ("move limit", 400)
    assert 55 < counts["rare"] < 105


def test_an_agent_sees_the_move_limit_in_plies():
    game = mo.game("uniform-tree(outcomes=2, move_limit=2)")
    positions = [game.start()]
    for _ in range(4):
        positions.append(positions[-1].play("1"))
    player = Player(mo.Agent(depth=1, algorithm="star2(table=true)"), game)
    assert player.choose(positions[-1], positions[:-1]).value == mo.search(positions[-1], 1).value
    player = Player(mo.Agent(depth=2, algorithm="star2(table=true)"), game)
    assert player.choose(positions[-1]).value == mo.search(positions[-1], 2).value != 0
    assert player.choose(positions[-1], positions[:-1]).value == 0
    with pytest.raises(mo.InputError, match="this is a roll"):
        player.choose(positions[1])


def test_a_trial_records_the_seats_choices_and_counts_no_roll_in_its_lead_in():
    task = CandidateTask("openspiel(name=einstein_wurfelt_nicht)", 1, 2, 1, 1, 1, "random", 1, 1.0)
    texts = [text for text, _ in task.start()(0)]
    assert [len(text.split()) for text in texts] == [7, 11]  # after two rolls that set the cubes


@pytest.mark.slow
def test_an_experiment_and_a_match_use_star2(tmp_path):
    config = {"trials": 4, "turns": 2, "lead_in": 2, "orderings": ["none", "history-ads"]}
    config["cases"] = [{"game": "einstein", "depth": 3, "reference": {"depth": 4}}]
    results = mo.run(config, out=tmp_path / "run", jobs=1, figures=False)
    assert set(results.summary["algorithm"]) == {"star2"}
    again = mo.run(tmp_path / "run" / "config.toml", out=tmp_path / "again", jobs=1, figures=False)
    assert again.summary["ratio"].equals(results.summary["ratio"])
    config = {"kind": "match", "matches": [{"game": "einstein", "agents": ["depth=3", "random"]}]}
    played = mo.run(config, out=tmp_path / "match", trials=20, jobs=1, figures=False).summary
    assert played["score"][0] > 0.7 and played["mean_plies"][0] < 30
    again = mo.run(
        tmp_path / "match" / "config.toml", out=tmp_path / "match", jobs=1, figures=False
    )
    assert again.summary.equals(played)


@pytest.mark.slow
def test_a_new_game_with_chance_passes_its_tests_and_runs(tmp_path):
    _, tests, config = scaffold("game", "my-pig", tmp_path, cython=False, chance=True)
    for words in ["pytest", "-q", tests], ["moveorder", "run", config, "--jobs=1", "--no-figures"]:
        subprocess.run([sys.executable, "-m", *words], cwd=tmp_path, check=True)


def test_learning_is_refused(tmp_path):
    config = {"kind": "learn", "game": "einstein", "learners": {"policy": {}}}
    with pytest.raises(mo.ConfigError, match="has chance, under which learning cannot work"):
        mo.run(config, out=tmp_path)
