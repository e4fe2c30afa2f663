"""Lists as people type them."""

import pytest

import moveorder as mo
from moveorder.formats import parse_games, stream_games
from support.records import texts

FEN = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
BOARD = str(mo.game("othello").start())[:64]
PUZZLE = "aaaa1,6k1/p4ppp/8/8/8/8/5PPP/3R2K1 b - - 0 30,a7a5 d1d8,600,80,90,100,mateIn1,,"


@pytest.mark.parametrize(
    ("game", "text", "typed"),
    [
        ("chess", FEN, f"{FEN};"),
        ("chess", FEN, f"{FEN},"),
        ("chess", FEN, f"'{FEN}'"),
        ("chess", FEN, f"\u201c{FEN}\u201d"),
        ("chess", FEN, FEN.replace(" w - ", " White \u2013 ")),
        ("checkers", "B:W18:B1", "Black:W18:B1;"),
        ("othello", f"{BOARD} X", f"{BOARD} Black"),
        ("othello", f"{BOARD} O", f"{BOARD} (white to move)"),
    ],
)
def test_a_position_is_read_alike_everywhere(game, text, typed):
    position = mo.game(game).parse(text)
    assert mo.game(game).parse(typed) == position
    for content in typed, f"id\tfen\n1\t{typed}", f'[FEN "{typed}"] *':
        assert [record.start for record in parse_games(game, content)] == [position]


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ('"{}",', None),
        ("'{}';", None),
        ("- {}", None),
        ("* `{}`", None),
        ("{}    First line", "First line"),
        ("{}\tLine 2", "Line 2"),
        ("{} (Tiger)", "Tiger"),
        ('"{}","Tiger"', "Tiger"),
        ("Tiger: {}", "Tiger"),
        ('"{}", // Tiger', "Tiger"),
        ("7\t{}\tTiger\t-35", "Tiger"),
        ("{} | 35 | 1.0", None),
        ("Réti's line,{}", "Réti's line"),
        ("{}\tC50 Italian Game", "C50 Italian Game"),
        ("Sicilian Defence: Najdorf\t{}", "Sicilian Defence: Najdorf"),
    ],
)
@pytest.mark.parametrize(
    ("game", "text"), [("othello", "F5d6C3"), ("chess", "e4 e5"), ("checkers", "B:W18,19:B1")]
)
def test_quotes_bullets_and_names(game, text, form, name):
    (clean,) = parse_games(game, text)
    first, second = parse_games(game, f"{form.format(text)}\n" * 2)
    assert (first.start, first.moves, first.tags.get("Event")) == (clean.start, clean.moves, name)
    assert first == second


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("othello", "f5  d9"),
        ("othello", "f5  oops c3"),
        ("othello", "f5  pass"),
        ("chess", "e4, e5, Nxe"),
        ("chess", "e9, d4"),
        ("othello", "f5  oops c3d3"),
        ("connect-four", "3349,12,5"),
        ("checkers", "B:W18,33:B1"),
        ("checkers", "B:W18:B1,K"),
        ("checkers", "B:W18:B1,B12"),
        ("checkers", "B:W18:B1,K33"),
    ],
)
def test_a_slip_is_no_name(game, line):
    with pytest.raises(mo.FileError):
        parse_games(game, line)


@pytest.mark.parametrize(
    "form", ["{},{}", "{};{}", "{}\t{}", '"{}","{}"', "{} | {} | 35", "One\t{}\t{}", "1,{},{},x"]
)
@pytest.mark.parametrize(
    ("game", "text", "move"), [("chess", FEN, "Kd1"), ("chess", FEN[:-4], "e2e4")]
)
def test_a_move_in_the_next_cell_may_be_an_answer(game, text, move, form):
    with pytest.raises(mo.FileError, match=f"is '{move}' the position's best move, or"):
        parse_games(game, form.format(text, move))


def test_figures_are_kept(tmp_path):
    (tmp_path / "a.csv").write_text(f"7,{FEN},35")
    assert [(p.name, p.notes) for p in mo.read_positions("chess", tmp_path / "a.csv")] == [
        ("7", ("35",))
    ]
    (record,) = parse_games("othello", "007 f5d6 +2,0.5")
    assert (texts(record.moves), record.tags) == ("f5 d6", {"Note": "007; +2; 0.5"})


@pytest.mark.parametrize(("game", "line"), [("chess", "e4,e5,0-0"), ("othello", "f5\td6\t33")])
def test_a_bad_last_move_is_no_figure(game, line):
    with pytest.raises(mo.FileError, match="move 3"):
        parse_games(game, line)


def test_a_named_game_keeps_its_result():
    (record,) = parse_games("othello", "Tiger, f5 d6, 0-1")
    assert (record.tags, record.winner) == ({"Event": "Tiger"}, 1)


@pytest.mark.parametrize("line", ["1,4455", "1\t4455", "12 4455", "4455,18,1234"])
def test_a_number_in_another_cell_is_no_move(line):
    with pytest.raises(mo.FileError, match="which number of"):
        parse_games("connect-four", line)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f'["{FEN}", "{FEN}"]', "a.json"),
        (f"// mine\n{FEN}\n{FEN}", "a.txt"),
        (f",0\n0,{FEN}\n1,{FEN}", "a.csv"),
        (f"Position,FEN\nOne,{FEN}\nTwo,{FEN}", "a.epd"),
        (f"name    fen\nMy first    {FEN}\nTwo    {FEN}", "a.txt"),
        (f'[FEN "{FEN}"] *\n' * 2, "a.epd"),
        (f"{FEN}\n" * 2, "a.pgn"),
    ],
)
def test_two_positions_however_they_are_saved(text, name):
    assert [str(record.start) for record in parse_games("chess", text, name)] == [FEN] * 2


@pytest.mark.parametrize("text", ["King's Pawn 1.e4 e5", "Open e4 e5", "['e2e4', 'e7e5']"])
def test_one_game_however_it_is_typed(text):
    assert [texts(record.moves) for record in parse_games("chess", text)] == ["e2e4 e7e5"]


def test_a_title_is_told_how_to_be_a_comment():
    with pytest.raises(mo.FileError, match=r"begin it with #$"):
        parse_games("chess", f"My tests, 2026\n{FEN}")


def test_any_name_may_stand_before_the_first_moves_number():
    (record,) = parse_games("chess", "C20\t1. e4 e5")
    assert (texts(record.moves), record.tags) == ("e2e4 e7e5", {"Event": "C20"})


@pytest.mark.parametrize("opening", ["[", "fens = ["])
def test_a_list_that_is_copied_from_a_program(opening):
    records = parse_games("chess", f'{opening}\n  "{FEN}",\n  "{FEN}"\n]\n')
    assert [str(record.start) for record in records] == [FEN] * 2


@pytest.mark.parametrize(
    ("text", "moves", "is_scored"),
    [("4 3\n4 4 3", "4 3", False), ("4,3", "4 3", False), ("4 3\n4455 18", "4", True)],
)
def test_two_digits_are_two_moves_unless_the_file_has_scores(text, moves, is_scored, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    first, *_ = mo.read_positions("connect-four", tmp_path / "a.txt")
    assert (first, first.score is not None) == (first.game.start().play(moves), is_scored)


def test_a_typed_position_loses_no_square():
    with pytest.raises(mo.PositionError, match="a comma is missing"):
        mo.game("checkers").parse("B:W18:B1 2")


def test_puzzles_without_their_header(tmp_path):
    (tmp_path / "a.csv").write_text(f"{PUZZLE}\n" * 2)
    found = [(p.name, texts(p.best_moves)) for p in mo.read_positions("chess", tmp_path / "a.csv")]
    assert found == [("aaaa1", "d1d8")] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3344 18\n0011 0\n", "from 0"),
        ("3 3 4\n3,0,1\n", "from 0"),
        ("3,3,4\n6,0\n2,0\n", "from 0"),
        ("id,moves\n7,3344\n17,3306\n", "from 0"),
        ("moves\n44\n1.23457E+18\n", "a spreadsheet has rounded"),
        ("44\n48\n85\n", "more than 7 columns"),
    ],
)
def test_another_convention_spoils_the_whole_file(text, cause):
    with pytest.raises(mo.FileError, match=cause):
        next(iter(stream_games("connect-four", text, "a.txt", skip_bad=True)))


def test_one_slip_does_not():
    stream = stream_games("connect-four", "# 100\n47 0\n40\n48\n10. 44 # 0", "a.txt", skip_bad=True)
    assert (len(list(stream)), stream.skipped) == (2, 2)
