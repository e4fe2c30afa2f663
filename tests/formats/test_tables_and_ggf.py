"""Tables with a header, and the records of game servers."""

import re

import pytest

import moveorder as mo
from moveorder.formats import format_games, parse_games
from support.records import texts

WIPE_OUT = "e6f4e3f6g5d6e7f5c5"
MATE = "7k/8/6K1/8/8/8/8/R7 w - -"
BOARD = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]"
GAME = f"(;GM[Othello]PB[first]PW[second]RE[?]TY[8]{BOARD}B[f5//0.01]W[d6/1.00/0.02];)"


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", ", ", " | "])
@pytest.mark.parametrize("title", ["", "Games and moves of the club\n\n", "sep=;\n", "# moves\n"])
def test_a_table_is_read_by_its_column_of_moves(separator, title):
    rows = [("id", "winner", "Game_Moves"), ("1", "1", WIPE_OUT), ("#2", "white", '"f5 d6"')]
    text = title + "\n".join(separator.join(row) for row in rows)
    first, second = parse_games("othello", text, "games.csv")
    assert (len(first.moves), first.winner, first.tags) == (9, 0, {"id": "1", "winner": "1"})
    assert (texts(second.moves), second.winner) == ("f5 d6", 1)
    assert second.place == f"games.csv, line {text.count(chr(10)) + 1}"


@pytest.mark.parametrize(
    "text",
    [
        "moves\ne4, e5\n",
        "Game moves\ne4 e5\n",
        "1,e4 e5\nid,moves\n",
        "\tmoves\n0\te4 e5\n",
        "id\tmoves\n\te4 e5\n",
        '#,moves,note\n1,"1. e4\ne5",\n,,\n#,moves,note\n',
        "| id | moves |\n|---|--:|\n| 1 | e4 e5 |\n",
        "moves,variant,result,a note\ne4 e5,standard,win\n",
    ],
)
def test_tables_as_people_save_them(text):
    (record,) = parse_games("chess", text)
    assert texts(record.moves) == "e2e4 e7e5"
    assert parse_games("chess", format_games([record])) == [record]


def test_a_table_of_positions(tmp_path):
    (tmp_path / "a.tsv").write_text(
        f"Name\tFEN\tBest move\tMoves\tRating\none\t{MATE}\tRa8#\t\t900\ntwo\t{MATE}\t\tRa7\t\n"
    )
    one, two = mo.read_positions("chess", tmp_path / "a.tsv")
    assert (one.name, texts(one.best_moves), one.notes) == ("one", "a1a8", ("Rating 900",))
    assert (two.name, two) == ("two", one.play("Ra7"))


def test_moves_that_lead_to_the_position_are_not_played_again():
    end = mo.game("chess").start().play("a3 a6")
    (record,) = parse_games("chess", f"pgn\tepd\n1. a3 a6\t{str(end)[:-4]}")
    assert record.positions()[-1] == end


def test_a_side_and_a_solution_in_columns_of_their_own(tmp_path):
    start = mo.game("othello").start()
    (tmp_path / "a.csv").write_text(f"board,to move,solution\n{str(start)[:64]},Black,f5 d6\n")
    (problem,) = mo.read_positions("othello", tmp_path / "a.csv")
    assert (problem, texts(problem.best_moves)) == (start, "f5")


def test_a_csv_file_without_a_header_is_a_list(tmp_path):
    positions = [mo.game("checkers").start()]
    mo.write_positions(tmp_path / "a.csv", positions)
    assert list(mo.read_positions("checkers", tmp_path / "a.csv")) == positions
    with pytest.raises(mo.FileError, match="needs a header with one of the columns moves, "):
        list(mo.read_positions("checkers", tmp_path / "a.csv", format="table"))


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("othello", "id,moves\n1,f5,d6\n", "line 2: the row has 3 cells, but the header has 2"),
        ("othello", "id,winner,moves\n1,f5d6\n", "line 2: the row has 2 cells"),
        ("othello", "id,moves\n1,\n", "neither moves nor a position"),
        ("othello", "id,moves\n1,f5f5\n", "line 2: move 2: f5 is illegal"),
        ("othello", 'moves,id\nf5,"1\nd3,2\n', "quotation marks"),
        ("othello", "moves,transcript\nf5,d3\n", "moves and transcript both give the moves"),
        ("othello", "moves,result,winner\nf5,1-0,White\n", "disagree"),
        ("checkers", "id,fen\n1,B:W18,19:B1\n", "the row has 3 cells"),
        ("chess", "moves,variant\ne4,atomic\n", "a game of 'atomic'"),
        ("chess", f"fen,moves\n{MATE} bm Ra8,Ra7\n", "moves and an answer"),
        ("othello", GAME[:-2], "cut short"),
        ("othello", GAME + " B[c3]", "follows the end of the game"),
        ("othello", GAME.replace("B[f5", "b[f5"), "expected a property"),
        ("othello", GAME.replace("W[d6", "B[d6"), "B[d6] is played when W is to move"),
        ("othello", GAME.replace("0.01]", "0.01"), "the ] of B is missing"),
        ("othello", GAME.replace("[?]", "[won]"), "RE is the first seat's margin"),
        ("othello", GAME.replace("[?]", "[?]RE[2]"), "RE is given twice"),
        ("othello", GAME.replace("TY[8]", "TY[8a]"), "anti-Othello"),
        ("othello", GAME.replace("TY[8]", "TY[s10r20]"), "not on an 8x8 board"),
        ("othello", GAME.replace("BO[8", "BO[88"), "size is '88'"),
        ("othello", GAME.replace("Othello", "Amazons"), "a game of 'Amazons'"),
        ("chess", GAME, "GGF holds othello, not chess"),
    ],
)
def test_refusals(game, text, cause):
    with pytest.raises(mo.FileError, match=re.escape(cause)):
        parse_games(game, text)


@pytest.mark.parametrize(
    "text",
    [f"{GAME}\n{GAME}\n", f"2 {GAME} {GAME}", f"1 {GAME}\n1 {GAME}", GAME.replace("]", "]\n") * 2],
)
@pytest.mark.parametrize("name", ["a.ggf", "a.txt"])
def test_ggf(text, name):
    first, second = parse_games("othello", text, name)
    assert first == second
    assert (texts(first.moves), first.winner) == ("f5 d6", None)
    assert (first.tags["Black"], first.comments) == ("first", {1: "/0.01", 2: "1.00/0.02"})
    assert parse_games("othello", format_games([first], "pgn")) == [first]


@pytest.mark.parametrize(("result", "winner"), [("+2.00", 0), ("-64:r", 1), ("+0.000", mo.DRAW)])
@pytest.mark.parametrize("written_pass", ["B[PA]", "B[pass//1]", ""])
def test_ggf_passes_and_results(result, winner, written_pass):
    moves = f"B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]{written_pass}W[E3]"
    (record,) = parse_games("othello", f"(;GM[Othello]TY[s8r4]RE[{result}]{BOARD}{moves};)")
    assert (texts(record.moves[7:]), record.winner) == ("c1 pass e3", winner)


def test_a_bad_game_spoils_no_other(tmp_path):
    (tmp_path / "a.ggf").write_text(f"{GAME}\n{GAME[:60]}\n{GAME}")
    stream = mo.read_games("othello", tmp_path / "a.ggf", skip_bad=True)
    assert (len(list(stream)), stream.skipped) == (2, 1)
    assert "a.ggf, line 2: " in stream.errors[0]
