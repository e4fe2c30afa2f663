import re
import subprocess
import sys
from urllib.parse import urlsplit

from playwright.sync_api import expect

import moveorder as mo
from moveorder.formats import read_games
from moveorder.knowledge.library import MoveLibrary
from moveorder.web import limits
from support import ready_games

SHORTEST_OTHELLO = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]
MARKUP = "<img src=x onerror=alert(1)> & {more}"
PEOPLE = "Person", "Person"
GAME_PLUGIN = """
import moveorder as mo

class Row(mo.Game):
    name = "row"
    actions = ["a1", "b1", "c1", "<b>wait</b>"]

    def start(self):
        return "..."

    def moves(self, board, seat):
        return [move for move, mark in zip(self.actions, board + ".") if mark == "."]

    def play(self, board, seat, move):
        at = self.actions.index(move)
        return (board[:at] + self.marks[seat] + board[at + 1 :])[:3]

    def winner(self, board):
        return 0 if "XX" in board else None
"""


def test_every_game_states_its_rules_and_is_played_by_clicks(tab):
    tab.hurry()
    for name in ready_games():
        tab.choose_game(name)
        goal, *rules = mo.game(name).description.split("\n\n")
        expect(tab.page.locator("#goal")).to_have_text(goal)
        expect(tab.page.locator("#rules-text p")).to_have_text(rules)
        expect(tab.page.locator("#rules-text")).to_be_visible()
        if mo.game(name).has_chance:  # its first move depends on the die: see the next test
            continue
        move = mo.game(name).start().legal_moves()[-1]
        if len(move.path) > 1:
            tab.click(move.path[0])
        if move.path:
            expect(tab.cell(move.path[-1])).to_have_accessible_name(re.compile("legal move"))
            tab.click(move.path[-1])
        else:
            tab.press(str(move))
        expect(tab.moves).to_have_count(2)  # the agent answers
        expect(tab.moves.first).to_have_text(str(move))


def test_the_page_rolls_for_everyone_and_a_past_roll_can_be_changed(tab):
    def position():
        return mo.game("einstein").start().play(tab.moves.all_text_contents())

    tab.hurry()
    tab.choose_game("einstein")
    expect(tab.moves).to_have_count(1)
    rolled = position()
    expect(tab.page.locator("#remarks")).to_have_text(f"The die shows {str(rolled)[-1]}.")
    tab.click(*rolled.legal_moves()[0].path)
    expect(tab.moves).to_have_count(5)  # the agent's roll and move, and the next roll
    expect(tab.status).to_contain_text("A to move")
    expect(tab.page.locator("#doing")).to_contain_text("B played")
    expect(tab.page.locator("#count")).to_have_text("2 moves")
    expect(tab.seat(1).locator("[name=algorithm]")).to_have_value("star2")
    tab.page.locator("#undo").click()
    expect(tab.moves).to_have_count(1)
    assert position() == rolled
    tab.click(*rolled.legal_moves()[0].path)
    expect(tab.moves).to_have_count(5)
    tab.seat_players(*PEOPLE)
    tab.moves.nth(1).click()
    expect(tab.status).to_contain_text("B to roll")
    other = str(int(tab.moves.nth(2).text_content()) % 6 + 1)
    tab.page.locator("#off-board").get_by_role("button", name=other).click()
    expect(tab.moves).to_have_count(3)
    assert str(position()).endswith(f"B {other}")


def test_a_game_is_finished_taken_back_saved_and_loaded(tab, tmp_path):
    tab.choose_game("othello")
    tab.seat_players(*PEOPLE)
    for played, move in enumerate(SHORTEST_OTHELLO, start=1):
        tab.click(move)
        expect(tab.moves).to_have_count(played)
    expect(tab.status).to_have_text("Black wins")
    expect(tab.page.locator("#why")).to_contain_text(re.compile("Black wins.*neither side can"))
    tab.seat(0).get_by_label("Name").fill(MARKUP)
    tab.page.get_by_label("Comment").fill(MARKUP)
    expect(tab.moves.last).to_have_attribute("title", MARKUP)
    path = tab.save(tmp_path)
    (record,) = read_games("othello", path)
    assert list(map(str, record.moves)) == SHORTEST_OTHELLO
    assert (record.winner, record.tags, record.comments) == (0, {"Black": MARKUP}, {9: MARKUP})

    tab.press("Take back")
    tab.has_moves(*SHORTEST_OTHELLO[:-1])
    tab.press("Back")
    expect(tab.page.locator("#count")).to_have_text("after 7 of 8 moves")
    tab.press("Forward")
    tab.press("Resign")
    expect(tab.status).to_have_text("White wins (Black resigned)")
    tab.press("Restart")
    tab.has_moves()
    tab.press("Draw")
    expect(tab.status).to_have_text("Drawn (by agreement)")

    tab.load(path)
    tab.has_moves(*SHORTEST_OTHELLO)
    expect(tab.page.get_by_label("Comment")).to_have_value(MARKUP)
    path.write_text(path.read_text() * 2)
    tab.load(path)
    expect(tab.page.locator("#picker-games b")).to_have_text([f"1. {MARKUP}", f"2. {MARKUP}"])
    expect(tab.page.locator("img")).to_have_count(1)  # the logo


def test_bad_input_gets_a_message_and_changes_nothing(tab, tmp_path):
    tab.seat_players(*PEOPLE)
    tab.play("11-15")
    tab.type("11-15")
    expect(tab.message).to_contain_text("11-15 is illegal")
    tab.type(MARKUP)
    expect(tab.message).to_contain_text(MARKUP)
    (tmp_path / "bad.pdn").write_text('[Event "?"]\n1. 9-13 9-14 *\n')
    tab.load(tmp_path / "bad.pdn")
    expect(tab.message).to_contain_text("bad.pdn")
    tab.press("Set up")
    tab.page.locator("#setup-text").fill("B:W33:B1")
    expect(tab.page.locator("#setup-fault")).to_contain_text("'33' is not a square")
    expect(tab.page.locator("#setup-done")).to_be_disabled()
    tab.press("Cancel")
    tab.has_moves("11-15")


def test_routes_circles_promotions_and_drops(tab):
    def start(name, text):
        tab.choose_game(name)
        tab.seat_players(*PEOPLE)
        tab.set_up(text)

    start("checkers", "B:W6,7,14,15,32:B2")
    tab.click("2", "18")
    expect(tab.page.locator("#choices button > svg")).to_have_count(2)
    tab.page.locator("#choices button").last.click()
    tab.has_moves("2x11x18")
    start("relaxed-checkers", "B:W6,7,14,15,32:BK2")
    tab.click("2", "2")
    tab.page.locator("#choices button").first.click()
    tab.has_moves("2x9x18x11x2")

    start("chess", "7k/P7/8/8/8/8/7P/K7 w - - 0 1")
    tab.click("a7", "a8")
    tab.press("a7a8n")
    expect(tab.cell("a8")).to_have_accessible_name("a8, White knight")

    tab.choose_game("focus", players=3)
    tab.press("Drop a piece")
    tab.click("b3")
    expect(tab.cell("b3")).to_have_accessible_name(re.compile("^b3, A on B"))
    expect(tab.moves.first).to_have_text("@b3")


def test_a_position_is_set_up_by_clicks(tab):
    tab.press("Set up")
    tab.press("Clear")
    for piece, cell in ("Black crown", "14"), ("White", "30"):
        tab.press(piece)
        tab.cell(cell, "setup-board").click()
    expect(tab.page.locator("#setup-text")).to_have_value("B:W30:BK14")
    tab.press("Play from it")
    expect(tab.cell("14")).to_have_accessible_name("14, Black crown, can move")


def test_the_keyboard_plays_in_a_narrow_window(tab):
    tab.page.set_viewport_size({"width": 360, "height": 640})
    tab.seat_players(*PEOPLE)
    tab.cell("1").focus()
    for key in "ArrowDown", "ArrowDown", "Enter", "ArrowDown", "Space":
        tab.page.keyboard.press(key)
    tab.has_moves("9-13")
    tab.press("Hint")
    expect(tab.page.locator("#board .hinted")).to_have_count(2)
    for view in "Inspect", "Play":
        tab.press(view)
        expect(tab.page.locator(".line").first).to_be_visible(visible=view == "Inspect")
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_thinking_agent_can_be_paused_hurried_and_replaced(tab, open_tab, address):
    tab.choose_game("focus")
    tab.seat_players("Person", "Custom")
    for name, value in ("time limit", "30"), ("depth", "64"):
        with tab.page.expect_response("**/api/agent"):
            tab.seat(1).get_by_label(name).fill(value)
            tab.page.keyboard.press("Enter")
    tab.play("b2-b3")
    doing = tab.page.locator("#doing")
    expect(doing).to_contain_text(
        re.compile(r"B is thinking · depth \d+ · work [\d,]+.*best line", re.S)
    )

    other = open_tab(address)
    other.play("11-15")
    expect(other.moves).to_have_count(2)
    tab.page.bring_to_front()
    tab.press("Pause")
    expect(tab.status).to_contain_text("paused")
    tab.has_moves("b2-b3")
    tab.press("Resume")
    tab.press("Move now")
    expect(doing).to_contain_text("B played")
    tab.seat_players(*PEOPLE)
    tab.seat_players("Random")
    expect(doing).to_contain_text("at random")
    expect(tab.moves).to_have_count(3)
    other.page.reload()
    expect(other.moves).to_have_count(2)


def test_agents_play_many_games_with_a_running_score(tab):
    tab.choose_game("othello")
    tab.set_number("move_limit", 4)
    tab.page.locator("#series-panel summary").click()
    tab.page.select_option("#pace", "fast")
    tab.seat_players("Random", "Level 1")
    seat = tab.seat(1)
    seat.get_by_role("button", name="Settings").click()
    with tab.page.expect_response("**/api/agent"):
        seat.get_by_label("Choices for algorithm").select_option("pvs")
    tab.page.locator("#series-games").fill("2")
    tab.press("Start")
    caption = tab.page.locator("#score caption")
    expect(caption).to_contain_text("2 of 2 games played")
    rows = [row.split("\t") for row in tab.page.locator("#score tr").all_inner_texts()[1:]]
    assert [row[:2] for row in rows] == [
        ["1: Random", "White"],
        ["2: Level 1, tt+history-ads, algorithm=pvs", "Black"],
    ]
    assert sum(int(row[2]) for row in rows) + int(caption.inner_text().split()[-2]) == 2
    tab.seat(0).get_by_role("button", name="Settings").click()
    for preset, held in ("classic", "none"), ("none", "Black"):
        tab.seat(0).get_by_label("preset").select_option(preset)
        expect(tab.page.locator("#score tr").last.locator("td").nth(1)).to_have_text(held)

    tab.page.locator("#series-games").fill("10000")
    tab.press("Start")
    tab.press("Stop")
    expect(tab.page.locator("#series-start")).to_be_visible()


def test_two_trees_are_compared(tab, monkeypatch):
    monkeypatch.setattr(limits, "TREE_NODES", 10**15)  # so that there is a search to stop
    tab.choose_game("chess")
    tab.press("Inspect")
    tab.compare({"ordering": "history", "depth": 3}, {"ordering": "mvv-lva+killer"})
    start = mo.game("chess").start()
    for side, ordering in enumerate(["history", "mvv-lva+killer"]):
        found = mo.search(start, 3, ordering=ordering)
        summary = f"{found.nodes:,} nodes · .* wasted · best move {found.move}, value {found.value}"
        expect(tab.page.locator(f"#tree-{side} .summary")).to_have_text(re.compile(summary))
    expect(tab.page.locator("#tree-0 figure")).to_have_count(2)
    expect(tab.page.locator("#tree-1 .learned")).to_contain_text("killers at ply 1")

    line = tab.page.locator("#tree-1 .line", has_text="cut by").first
    move = line.locator(".name").inner_text()
    line.click()
    expect(tab.page.locator("#tree-1 .line.cut")).to_have_count(1)
    expect(tab.page.locator("#tree-1 .skipped")).to_contain_text("skipped")
    expect(tab.cell(move[2:], "node-board")).to_have_accessible_name(re.compile("White"))
    tab.cell("g8", "node-board").click()
    expect(tab.page.locator("#overlays button")).to_have_text(
        [re.compile("influence", re.I), re.compile("engagement", re.I)]
    )

    tab.page.locator("#tree-0 [data-address='0.0']").click()
    expect(tab.page.locator("#tree-0 [aria-selected=true] > .line")).to_have_count(1)
    tab.compare({"ordering": "static", "depth": 24}, {})
    tab.press("Stop")
    expect(tab.page.locator(".summary")).to_have_text(["Stopped", "Stopped"])


def test_a_finished_game_teaches_the_library(open_tab, serve, tmp_path):
    start = "B:W18:B9"
    with serve(library=tmp_path / "library") as address:
        tab = open_tab(address)
        tab.seat_players(*PEOPLE)
        tab.set_up(start)
        tab.play("9-13")
        tab.press("Resign")
        tab.press("Teach the library")
        expect(tab.message).to_contain_text("It had 0 moves and has 1")
        tab.press("Take back")
        expect(tab.status).to_have_text("White to move")
        tab.press("Take back")
        tab.has_moves()
        tab.seat_players("Level 1")
        expect(tab.page.locator("#doing")).to_contain_text("Black played 9-13 · library hit")
        expect(tab.page.locator("#library-note")).to_contain_text("1 library move so far")
    position = mo.game("checkers").parse(start)
    assert MoveLibrary.load(tmp_path / "library").moves(position) == {position.move("9-13"): 1}


def test_a_new_game_is_playable_as_written(open_tab, command, tmp_path):
    words = [sys.executable, "-m", "moveorder", "new", "game", "fours"]
    subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)
    with command("--plugin", "fours.py") as address:
        tab = open_tab(address)
        tab.seat_players("Person", "Level 1")
        expect(tab.page.locator(".seat .icon")).to_have_text(["X", "O"])
        tab.click("c3")
        expect(tab.moves).to_have_count(2)
        expect(tab.cell("c3")).to_have_accessible_name("c3, A")
        tab.set_up("XXX../OOO../...../...../..... A")
        tab.click("d1")
        expect(tab.status).to_contain_text("A wins")


def test_a_plugin_game_outlives_a_reload_a_restart_and_its_tab(open_tab, command, tmp_path):
    (tmp_path / "row.py").write_text(GAME_PLUGIN)
    with command("--plugin", "row.py") as address:
        tab = open_tab(address)
        tab.seat_players(*PEOPLE)
        tab.click("a1")
        tab.has_moves("a1")
        tab.page.reload()
        tab.has_moves("a1")
    tab.press("<b>wait</b>")
    expect(tab.message).to_contain_text(f"start `moveorder play --port {urlsplit(address).port}`")
    with command("--plugin", "row.py", port=urlsplit(address).port):
        expect(tab.message).to_be_hidden()
        tab.press("<b>wait</b>")
        tab.has_moves("a1", "<b>wait</b>")
        tab.page.close()
        tab = open_tab(address)
        tab.has_moves("a1", "<b>wait</b>")
        tab.click("b1")
        expect(tab.status).to_contain_text("A wins")
