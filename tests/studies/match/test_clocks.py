"""Clocks, adjudication by score, and the normalised Elo."""

import math
import re
from itertools import count

import chess
import numpy as np
import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.errors import InputError
from moveorder.games.traits import traits_of
from moveorder.report.screen import screen
from moveorder.search.clocks import Clock, FlagFallError
from moveorder.studies.match.report import MatchReport
from moveorder.studies.match.statistics import normalised_elo
from moveorder.studies.playing import referee
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import Opening
from moveorder.studies.playing.player import Player
from moveorder.studies.playing.referee import Draw, Referee, Resign
from moveorder.studies.playing.teaching import teach
from support.engines import is_alive, logged, scripted

QUIET = {"progress": False, "jobs": 1, "figures": False}
CHESS = mo.game("chess")


@pytest.mark.parametrize(
    ("given", "spelt"),
    [
        ("10+0.1", "10+0.1"),
        ("10.0 + .10", "10+0.1"),
        (60, "60+0"),
        ("40/0.5", "40/0.5+0"),
        ("1:30+1", "90+1"),
        ("40/5:0", "40/300+0"),
        ("0:01.5", "1.5+0"),
        ("1:30:00+30", "5400+30"),
    ],
)
def test_a_clock_has_one_spelling(given, spelt):
    agent = mo.Agent(clock=given)
    assert agent.clock == spelt
    assert mo.Agent.of(str(agent)) == agent


@pytest.mark.parametrize(
    "given", ["", "0+1", "-1", "10+", "0/10", "1+2+3", "inf", True, "1+.0001", "0:00", "40/900:300"]
)
def test_a_bad_clock_is_refused(given):
    with pytest.raises(InputError, match="clock must be seconds"):
        mo.Agent(clock=given)


def test_a_clock_gains_its_increment_and_each_period():
    clock = Clock("2/10+1")
    clock.press(4)
    assert (clock.left, clock.moves_to_go, clock.allotment) == (7, 1, 3.5)
    clock.press(3)
    assert (clock.left, clock.moves_to_go) == (15, 2)
    assert Clock("100+1").allotment == 6


def test_the_margin_is_lent_only_once():
    clock = Clock("1", margin=0.5)
    clock.press(1.5)
    assert clock.allotment > 0
    with pytest.raises(FlagFallError):
        clock.press(0.25)


def test_our_search_takes_its_allotment(monkeypatch):
    monkeypatch.setattr(referee, "perf_counter", count(step=10).__next__)
    players = [Player(mo.Agent.of(each), CHESS) for each in ("depth=1, clock=25+1", "random")]
    search, given = players[0]._own.answer, []
    monkeypatch.setattr(
        players[0]._own,
        "answer",
        lambda *asked: given.append(asked[1].seconds) or search(*asked),
    )
    game = play_game(players)
    assert given == pytest.approx([25 / 20 + 1, 16 / 20 + 1, 7 / 20 + 1])
    assert (game.winner, game.reason, len(game.codes)) == (1, "time forfeit", 4)


@pytest.mark.parametrize(
    ("fen", "winner"),
    [
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", mo.DRAW),
        ("4k3/8/8/8/8/8/4P3/4K3 b - - 0 1", 0),
        ("4k1n1/8/8/8/8/8/8/3QK3 w - - 0 1", mo.DRAW),
        ("4k1n1/8/8/8/8/8/8/3RK3 w - - 0 1", 1),
    ],
)
def test_a_flag_fall_is_a_draw_where_the_other_cannot_mate(fen, winner, monkeypatch):
    monkeypatch.setattr(referee, "perf_counter", count(step=10).__next__)
    players = [Player(mo.Agent(depth=1, clock=1), CHESS) for _ in range(2)]
    game = play_game(players, Opening(CHESS.parse(fen).state))
    assert (game.winner, game.reason) == (winner, "time forfeit")


def test_the_means_to_mate_are_those_of_python_chess():
    dice, answers = np.random.default_rng(1), []
    for _ in range(1500):
        pieces = ["K", "k", *dice.choice([*"PNBBBRQpnbbbrq"], dice.integers(5))]
        board = chess.Board(None)
        for square, piece in zip(dice.permutation(64).tolist(), pieces, strict=False):
            board.set_piece_at(square, chess.Piece.from_symbol(piece))
        for seat, colour in enumerate(chess.COLORS if board.is_valid() else ()):
            answers.append(traits_of(CHESS).can_win(CHESS.parse(board.fen()), seat))
            assert answers[-1] != board.has_insufficient_material(colour), board.fen()
    assert 500 < sum(answers) < len(answers) - 500


@pytest.fixture(scope="module")
def clocked():
    agents = ["depth=1", "depth=2"]
    matches = [{"agents": agents, "seed": [1, 2, 3], "clock": "40/10:00+1"}]
    config = {"kind": "match", "game": "chess(move_limit=6)", "openings": 2, "matches": matches}
    return mo.run(config, **QUIET)


@pytest.mark.slow
def test_equal_clocks_are_one_tag(clocked):
    assert {game.tags["TimeControl"] for game in clocked.games()} == {"40/600+1"}
    assert "Lost on time:" not in str(clocked)


@pytest.mark.slow
def test_long_names_cost_a_terminal_neither_a_figure_nor_what_tells_them_apart(clocked):
    names = [f'engine=builds/{n}, clock=10+0.1, options="Hash=16, Threads=1"' for n in "ABCDEF"]
    against = [names[at ^ 1] for at in range(6)]
    summary = clocked.summary.assign(agent=names, against=against)
    report = MatchReport(summary, clocked.knowledge, None)
    scores = screen(report.brief, report.minor).split("\n\n")[1]
    assert scores.splitlines()[1].split()[-3:] == ["Score", "Elo", "Verdict"]
    assert re.findall("[A-F](?=,)", scores) == [*"ABCDEF"]
    assert max(map(len, scores.splitlines())) <= 100


@pytest.mark.slow
def test_an_engine_that_never_answers_loses_on_time_in_the_timings(tmp_path):
    log, out = tmp_path / "log", tmp_path / "out"
    silent = mo.Agent(**scripted("hang", log_file=str(log)), clock=0.05)
    matches = [{"agents": [silent, "random"]}, {"agents": ["depth=1", "random"]}]
    config = {"kind": "match", "game": "chess", "openings": 1, "matches": matches}
    results = mo.run(config, out, **QUIET)
    assert [is_alive(pid) for pid, line in logged(log) if line == "ucinewgame"] == [False, False]
    assert results.summary.time_losses[:2].tolist() == [2, 0]
    assert results.summary.nelo[:2].tolist() == [-math.inf, math.inf]
    assert f"Lost on time: 2 games by {silent}." in results.report.timings[0]
    assert "Lost on time" in (out / "timings.md").read_text()
    for name in "tables.md", "summary.csv", "trials.csv":
        assert not re.search("clock=|nelo|time_losses", (out / name).read_text())
    mo.write_games(tmp_path / "games.pgn", results.games())
    games = list(mo.read_games("chess", tmp_path / "games.pgn"))
    assert [game.tags["Termination"] for game in games] == ["time forfeit"] * 2
    assert [game.winner for game in games] == [1, 0]
    controls = [(game.tags["WhiteTimeControl"], game.tags["BlackTimeControl"]) for game in games]
    assert controls == [("0.05", "-"), ("-", "0.05")]
    assert "TimeControl" not in str([game.tags for game in results.games(2)])
    (out / "store.sqlite").unlink()
    assert str(type(results).load(out)) == str(results)


@pytest.mark.slow
def test_an_engine_is_told_the_clocks_and_no_depth(tmp_path):
    log = tmp_path / "log"
    agents = [mo.Agent(**scripted(log_file=str(log)), clock=each) for each in ("5/900+2", "600+1")]
    game = play_game([Player(each, CHESS) for each in agents], draw=Draw(**level(0, 2, 5)))
    first, second, third, *_ = (line for _, line in logged(log) if line.startswith("go"))
    assert first == "go wtime 900000 btime 600000 winc 2000 binc 1000 movestogo 5"
    assert re.fullmatch(r"go wtime (?!900000)\d+ btime 600000 winc 2000 binc 1000", second)
    assert third.endswith("movestogo 4")
    assert (game.winner, game.reason) == (mo.DRAW, "adjudication")


def level(movenumber, movecount, score):
    return {"movenumber": movenumber, "movecount": movecount, "score": score}


def judged(values, resign=None, draw=None, moves="Nf3 Nf6 Nc3 Nc6 Ng1 Ng8 Nb1 Nb8"):
    """The ply at which agents that give these values are stopped, and the winner."""

    class Valuing:
        agent, rules = mo.Agent(depth=1), CHESS

    player = Valuing()
    judge = Referee([player, player], resign and Resign(**resign), draw and Draw(**draw))
    positions = mo.GameRecord(CHESS.start(), moves).positions()
    for ply, value in enumerate(values, start=1):
        player.source, player.value = ("forced", None) if value == "forced" else ("search", value)
        judge.judge(positions[ply - 1].state, positions[ply].state, ply)
        if judge.verdict:
            return ply, judge.verdict[0]
    return None


def test_an_agent_resigns_after_a_run_of_low_values():
    rule = {"movecount": 2, "score": 400}
    assert judged([-400, 0, -400], rule) == (3, 1)
    assert judged([0, -400, 0, "forced", 0, -400], rule) == (6, 0)
    assert judged([-400, 0, -399, 0, -400, 0, None], rule) is None
    assert judged([-400, 0, -400, 400, -400, 400, -400], rule | {"twosided": True}) == (7, 1)


def test_a_draw_needs_a_quiet_run_of_level_values_from_both():
    assert judged([10, -10, 0, 0], draw=level(0, 2, 10)) == (4, mo.DRAW)
    assert judged([0] * 8, draw=level(3, 2, 10)) == (6, mo.DRAW)
    assert judged([0, 0, 0, 11, 0, 0, 0, None], draw=level(0, 2, 10)) is None
    assert judged([0] * 6, draw=level(0, 2, 10), moves="Nf3 Nf6 e3 Nc6 Nc3 Ng8") == (6, mo.DRAW)


@pytest.mark.slow
def test_adjudicated_games_are_stored_apart_and_say_so(tmp_path):
    command = ["match", "checkers", "depth=3", "depth=1", "--openings", "2", "--jobs", "1"]
    command += ["--out", str(tmp_path / "out"), "--export", str(tmp_path / "games.pdn")]
    for keys in [], ["--resign", "movecount=1 score=1"]:
        with pytest.raises(SystemExit, match="0"):
            main([*command, *keys])
        assert ("adjudication" in (tmp_path / "games.pdn").read_text()) == bool(keys)


@pytest.mark.parametrize(
    ("game", "agent", "keys", "message"),
    [
        ("othello", "depth=1, time_margin=1", {}, "time_margin does nothing"),
        ("othello", "clock=1, time_margin=100", {}, "time_margin must be from 0 to 10"),
        ("othello", "time_limit=1", {"clock": 10}, "leave out time_limit"),
        ("othello", "random(clock=1)", {}, "no use for clock"),
        ("virus(players=3)", "clock=1", {}, "clock: .* two seats"),
        ("virus(players=3)", "depth=1", {"resign": "movecount=1 score=1"}, "resign needs two"),
        ("othello", "depth=1", {"draw": level(1, 1, 1)}, "draw does nothing"),
        ("othello", "random", {"resign": "movecount=1, score=1"}, "resign does nothing"),
        ("othello", "depth=1", {"resign": "score=1"}, "'movecount' is missing"),
        ("othello", "depth=1", {"resign": "movecount=1 score=-4"}, "score must be from 1"),
    ],
)
def test_what_cannot_work_is_refused(game, agent, keys, message):
    with pytest.raises(InputError, match=message):
        mo.play_match(game, agent, "random", **keys, **QUIET)


def test_a_teacher_has_no_clock():
    with pytest.raises(InputError, match="teacher has no clock"):
        teach(mo.OpeningBook(CHESS), "clock=1", 1)


PAIRS = np.linspace(0, 1, 5)


def test_the_normalised_elo_by_hand():
    # The mean is 0.625 and the variance 5/64, so 0.125 / sqrt(10/64) * 347.4356.
    assert normalised_elo([0.25, 0.5, 0.75, 1]).value == pytest.approx(109.869, abs=0.001)
    assert normalised_elo([0.5] * 4).value == 0
    assert math.isnan(normalised_elo([0.75] * 4).value)


def test_a_long_match_has_the_usual_interval_of_the_normalised_elo():
    # Of 20,000 pairs, the mean is 0.5075 and the variance 0.03181875. The usual error is
    # 1.96 * 347.4356 / sqrt(40,000 games).
    found = normalised_elo(np.repeat(PAIRS, [100, 4400, 10_400, 5000, 100]))
    assert found == pytest.approx((10.33, 10.33 - 3.405, 10.33 + 3.405), abs=0.01)


@pytest.mark.parametrize("pairs", [20, 200])
@pytest.mark.parametrize(
    "chances",
    [
        (0.01, 0.2, 0.55, 0.23, 0.01),
        (0, 0.03, 0.85, 0.12, 0),
        (0.1, 0.2, 0.3, 0.25, 0.15),
        (0.01, 0.04, 0.15, 0.3, 0.5),
    ],
)
def test_the_normalised_elo_is_covered(chances, pairs):
    mean = PAIRS @ chances
    truth = (mean - 0.5) / math.sqrt(2 * (PAIRS - mean) ** 2 @ chances) * 800 / math.log(10)
    matches = np.random.default_rng(1).choice(PAIRS, (1500, pairs), p=chances)
    found = [each for each in map(normalised_elo, matches) if not math.isnan(each.low)]
    covered = np.mean([each.low <= truth <= each.high for each in found])
    assert 0.93 <= covered <= 0.995
