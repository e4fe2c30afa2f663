"""The tutor, from Python and from the command line."""

from xml.etree import ElementTree

import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.games.chess.explanation import explain

START = mo.game("chess").start()
NICKEL_HYDRA = "r4rk1/1bq1bppp/p3p2n/1p1pP3/2nB1PP1/2NB4/PPPNQ2P/2KR3R b - - 0 18"


def command(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["explain", *map(str, arguments)])
    return stopped.value.code


def test_pieces_are_ranked_and_the_extremes_are_drawn():
    explained = explain(NICKEL_HYDRA)
    placements = [round(share.placement, 6) for share in explained.shares]
    assert placements == sorted(placements, reverse=True)
    assert len(placements) == 30
    assert (explained.best(1).name, explained.worst(1).name) == ("Nc4", "Nh6")
    assert [diagram.square for diagram in explained.diagrams] == ["c4", "h6"]


def test_the_score_is_the_searchs():
    found = mo.search(explain(NICKEL_HYDRA).position, 0, evaluation="future-mobility")
    assert explain(NICKEL_HYDRA).score == -found.value != 0


def test_bare_kings_are_explained():
    explained = explain("4k3/8/8/8/8/8/8/4K3 w - -")
    assert [diagram.square for diagram in explained.diagrams] == ["e1"]
    assert "best placed Ke1 (0.0)" in str(explained)
    assert ElementTree.fromstring(explained._repr_svg_()).tag.endswith("svg")


def test_the_command_prints_and_draws(tmp_path, capsys):
    assert command("chess", "--square", "G1", "--svg", tmp_path / "knight.svg") == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Future mobility: +0 for White")
    assert "7  .  .  .  3  .  3  .  3       7  .  .  .  3? .  3? .  3?" in lines
    assert "6  .  .  3  .  3  .  3  .       6  .  .  X  .  X  .  X  ." in lines
    assert any("Ng1 can attack 3 enemy and defend 8 own pieces" in line for line in lines)
    labels = list(ElementTree.parse(tmp_path / "knight.svg").getroot().itertext())
    assert (labels.count("X"), labels.count("3?")) == (3, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["othello"], "only chess can be explained"),
        (["chess", "--square", "e4"], "e4 is empty; there are pieces on a1"),
        (["chess", "--square", "j9"], "one of a1 to h8"),
        (["chess", "--position", "8/8/8/8/8/8/8/4K3 w - -"], "Black has no king"),
        (["chess", "--evaluation", "piece-square"], "only the evaluation future-mobility"),
        (["chess", "--evaluation", "future-mobility(raech=1)"], "Did you mean 'reach'"),
    ],
)
def test_bad_input(arguments, message, capsys):
    assert command(*arguments) == 2
    assert message in capsys.readouterr().err


def test_overlays_serve_any_cell():
    overlays = START.game.engine.overlays
    assert overlays(START.state, "e4") == overlays(START.state, "nowhere") == {}
    knight = overlays(START.state, "g1")
    assert knight["Influence"].keys() == knight["Engagement"].keys()
    assert [knight["Engagement"][at] for at in ("f3", "e5", "f7", "e6")] == [
        ("1", 1),
        ("2", 0.5),
        ("3?", 0.125),
        ("X", 0),
    ]


@pytest.mark.parametrize(
    ("fen", "ending"),
    [
        ("7k/6Q1/6K1/8/8/8/8/8 b - -", "+900). White has won"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "+900). The game is drawn"),
        ("7k/5Q2/6K1/8/8/8/8/8 w - -", "+900)"),
    ],
)
def test_a_finished_game_is_said_to_be_so(fen, ending):
    assert str(explain(fen)).splitlines()[0].endswith(ending)
