"""Files of weights and priors: what they mean, and that a damaged one is refused."""

import pytest

import moveorder as mo
from moveorder.knowledge.weights.evaluation import Weights
from moveorder.knowledge.weights.prior import Prior
from support import ROOT

WEIGHTS = ROOT / "tests" / "fixtures" / "weights-v1.toml"
PRIOR = ROOT / "tests" / "fixtures" / "prior-v1.toml"


def value(path, fen):
    position = mo.game("checkers").parse(fen)
    return mo.search(position, 0, evaluation=f"checkers-features(weights='{path}')").value


def first_move(path, game="othello"):
    """In Othello the first moves are all alike, so the first one tried is the best."""
    return str(mo.search(mo.game(game).start(), 1, ordering=f"prior(file='{path}')").move)


def test_version_1_of_the_weights():
    assert value(WEIGHTS, "B:W32:B1,5,K14") == int(120 + 200 + 3 + 2 + 7 - 2.5)
    assert value(WEIGHTS, "W:W21-32:B1-11") == int(100 + 0.5 * 2 + 1)
    assert Weights.read(WEIGHTS).text() == WEIGHTS.read_text()


def test_version_1_of_the_prior():
    assert first_move(PRIOR) == "f5"
    assert Prior.read(PRIOR).text() == PRIOR.read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    path = tmp_path / "weights.toml"
    path.write_text(WEIGHTS.read_text(), encoding=encoding, newline="\r\n")
    assert Weights.read(path) == Weights.read(WEIGHTS)


@pytest.mark.parametrize(("kind", "source"), [(Weights, WEIGHTS), (Prior, PRIOR)])
def test_a_file_cut_short_anywhere_is_refused(tmp_path, kind, source):
    text, path = source.read_text().rstrip(), tmp_path / "cut.toml"
    for length in range(len(text)):
        path.write_text(text[:length])
        with pytest.raises(mo.FileError, match=r"cut\.toml"):
            kind.read(path)


@pytest.mark.parametrize(
    ("source", "old", "new", "message"),
    [
        (WEIGHTS, "-weights", "-prior", "no weights file: its format is 'moveorder-prior'"),
        (WEIGHTS, "version = 1", "version = 2", "reads version 1, not 2"),
        (WEIGHTS, "checkers-f", "samuel-f", "weights for samuel-features, not checkers-features"),
        (WEIGHTS, "centre ", "center ", "unknown feature 'center'. Did you mean 'centre'"),
        (WEIGHTS, "kings*men", "king*men", "unknown feature 'king'. Did you mean 'kings'"),
        (WEIGHTS, "kings*men", "kings", 'a product is written "men\\*kings"'),
        (WEIGHTS, "[products]", '[products]\n"men*kings" = 1', "both ways round"),
        (WEIGHTS, "[0, 8]", "[8, 0]", "from_pieces must be a list that rises from 0"),
        (WEIGHTS, "[0, 8]", "[0, 8, 9]", "men needs a weight for each of 3 phases, not 2"),
        (WEIGHTS, " 120", "nan", "men must be a number, not nan"),
        (WEIGHTS, " 120", "true", "men must be a number"),
        (WEIGHTS, " 120", "1e9", "men must be from -9000 to 9000"),
        (WEIGHTS, "format", "\0\x80format", "not valid TOML"),
        (PRIOR, "[0, 37", "[0, 64", "the game has no move"),
        (PRIOR, "[0, 37", "[-1, 37", "the game has no move"),
        (PRIOR, "250", "2.5", r"moves\[1\] must be \[seat, action, text, rating\]"),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(tmp_path, source, old, new, message):
    path = tmp_path / "mine.toml"
    path.write_text(damaged := source.read_text().replace(old, new, 1))
    with pytest.raises(mo.FileError, match=rf"mine\.toml.*{message}"):
        first_move(path) if source == PRIOR else value(path, "B:W32:B1")
    assert path.read_text() == damaged


def test_a_prior_refuses_another_game():
    with pytest.raises(mo.FileError, match="a prior for another game: 'othello'"):
        first_move(PRIOR, "virus")
