"""What the page says is true, and what was asked for is in view."""

import re

import pytest
from playwright.sync_api import expect

import moveorder as mo
from moveorder.web import catalogue

TIC_TAC_TOE = "openspiel(name=tic_tac_toe)"
NAME = r"[xo]\(\d,\d\)"


def test_openspiels_moves_go_by_their_names_everywhere(tab):
    page, doing = tab.page, tab.page.locator("#doing")
    tab.choose_game(TIC_TAC_TOE)
    tab.press("x(1,1)")
    expect(doing).to_contain_text(re.compile(f"B played {NAME}.*best line( {NAME})+$", re.S))
    expect(tab.moves).to_have_text(["x(1,1)", re.compile(NAME)])
    expect(page.locator("#yours")).to_have_text("You play A, and have the first move.")
    expect(page.locator("#remarks")).to_be_empty()
    tab.type("9")
    expect(tab.message).to_have_text("“9” is none of the buttons' moves.")
    expect(page.locator("#legal option").first).to_have_attribute("value", re.compile(NAME))
    tab.press("Hint")
    expect(doing).to_contain_text(f"Hint: {page.locator('#off-board .hinted').inner_text()}")
    expect(tab.recent()).to_contain_text(["x(1,1)"])
    tab.keys("Escape")

    tab.press("Inspect")
    tree = page.locator("#tree-1")
    expect(tree.locator(".summary")).to_contain_text(re.compile(f"best move {NAME}"))
    tree.locator("[role=group] .line", has_text="cut by").first.click()
    for part in ".chart", ".skipped", ".line.cut", ".learned ol li":
        expect(tree.locator(part).first).to_contain_text(re.compile(NAME))
    expect(page.locator("#node-line")).to_have_text(re.compile(f"^{NAME}$"))
    expect(tab.key(0, "evaluation")).to_have_value("playouts")
    offers = page.locator("#keys-0").get_by_label("Choices for evaluation").locator("option")
    expect(offers).to_contain_text(["playouts"])
    expect(offers.filter(has_text=re.compile("strength|lead"))).to_have_count(0)
    tab.compare({"ordering": "countermove", "depth": 2}, {})
    expect(page.locator("#tree-0 h4").first).to_have_text(re.compile(f"^after A {NAME}$"))

    tab.press("Play")
    tab.set_up("x(0,0) o(2,2)")
    expect(page.locator("#off-board button")).to_have_count(7)


def test_a_move_deep_in_a_tree_has_its_name(client):
    tree = {"game": "openspiel(name=breakthrough)", "id": "1", "depth": 4}
    keys = {"ordering": "continuation", "evaluation": "playouts(games=1, limit=1)"}
    tables = client.ask("tree", tree=tree | keys)
    named = [table["title"] for table in tables["learned"]]
    named += [entry["move"] for table in tables["learned"] for entry in table["entries"]]
    assert named and all(re.search(r"([a-h]\d){2}\*?$", each) for each in named)


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("chess", "8  r n b q k b n r"),
        ("crazyhouse", "4  . . . . . . . ."),
        ("shogi", " . r . . . . . b ."),
    ],
)
def test_a_board_that_is_printed_as_one_line_is_shown_in_rows(name, row):
    assert row in mo.game("openspiel", name=name).start().board().splitlines()


def test_many_buttons_leave_the_hint_in_view(tab):
    tab.choose_game("openspiel(name=go)")
    expect(tab.page.locator("#off-board button")).to_have_count(362)
    for part in "#board", "#hint", "#off-board":
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_list_of_games_names_the_extra_that_brings_more(open_tab, serve, monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda _: None)
    with serve() as address:
        expect(open_tab(address).page.locator("#game")).to_contain_text(
            re.compile("extra .openspiel")
        )


def test_a_score_is_of_the_agents_games_and_waits_with_its_game(tab):
    tab.choose_game("virus")
    tab.set_number("move_limit", 1)
    tab.play_series(2)
    caption = tab.page.locator("#score caption")
    expect(tab.message).to_contain_text("ended before an agent had moved")
    expect(tab.page.locator("#series-start")).to_be_visible()
    expect(caption).to_contain_text("0 of 2")
    tab.page.locator("#series-opening").fill("0")
    tab.play_series(2)
    expect(caption).to_contain_text("2 of 2")
    tab.choose_game("othello")
    expect(tab.loss).to_have_text(re.compile(r"^Left a game .* moves\.$"))
    tab.recent().first.click()
    expect(caption).to_contain_text("2 of 2")


def test_a_roll_is_no_move_in_any_notice(tab):
    page = tab.page
    tab.hurry()
    tab.begin("einstein")
    expect(tab.moves).to_have_count(1)
    with page.expect_response("**/api/think"):  # for the new game's roll
        tab.press("Restart")
    expect(tab.recent()).to_have_count(0)
    expect(tab.loss).to_be_hidden()
    tab.keys("Escape")
    expect(tab.moves).to_have_count(1)
    tab.play(page.locator("#legal option").first.get_attribute("value"))
    expect(tab.moves).to_have_count(3)
    expect(tab.recent()).to_contain_text(["1 move ·"])
    tab.keys("Escape")
    tab.press("Take back")
    expect(tab.loss).to_have_text("Took back 1 move.")

    tab.press("Inspect")
    expect(page.locator("#treeless")).to_be_visible()
    expect(page.locator("#comparison")).to_be_hidden()

    tab.press("Play")
    tab.choose_game("openspiel(name=backgammon)")  # where a roll decides who begins
    tab.seat_players("Person", "Random")
    expect(tab.moves).not_to_have_count(0)
    first = "have" if "X starts" in tab.moves.first.inner_text() else "B has"
    expect(page.locator("#yours")).to_have_text(f"You play A, and {first} the first move.")


def test_focus_shows_the_goal_that_holds(tab):
    captures = tab.page.locator("#parameters [name=captures]")
    tab.choose_game("focus")
    expect(captures).to_have_value("6")
    tab.page.select_option("#parameters [name=players]", "3")
    expect(captures).to_have_value("10")


def test_no_series_starts_from_a_finished_position(tab):
    tab.begin("checkers", "W:W5:B1")
    tab.play_series(4)
    expect(tab.message).to_contain_text("over at its start")
    expect(tab.page.locator("#score caption")).to_have_count(0)
    tab.press("Restart")
    expect(tab.loss).to_have_text("Left a position of checkers.")


def test_another_game_is_in_view_in_a_narrow_window(tab):
    tab.page.set_viewport_size({"width": 320, "height": 640})
    tab.begin("chess")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 320
    assert tab.seat(0).get_by_label("Name").bounding_box()["width"] > 80
    tab.press("Set up")
    expect(tab.page.locator("#setup-done")).to_be_in_viewport(ratio=0.99)
    tab.page.locator("#setup-text").fill("no position")
    expect(fault := tab.page.locator("#setup-fault")).to_contain_text("no chess position")
    expect(fault).to_be_in_viewport(ratio=0.99)
    assert fault.evaluate("(line) => line.scrollHeight === line.clientHeight")
    tab.press("Cancel")
    tab.play("e4")
    tab.choose_game("othello")
    expect(tab.loss).to_contain_text("Left a game")
    for part in "#board", "#loss":
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_result_a_clicked_nodes_board_and_a_zoom_are_in_view(tab):
    page, tree = tab.page, tab.page.locator("#tree-1")
    page.set_viewport_size({"width": 360, "height": 640})
    tab.press("Inspect")
    expect(page.locator("#outcome")).to_contain_text("the work of the first")
    for part in "#outcome", "#tree-0 .summary":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    moves = tree.locator("[role=tree] > li > ul > li > .line")
    for number, width in enumerate([360, 900, 1100], start=1):
        page.set_viewport_size({"width": width, "height": 640})
        moves.nth(-number).click()
        expect(page.locator("#node-line")).to_have_text(
            moves.nth(-number).locator(".name").inner_text()
        )
        expect(page.locator("#node-board")).to_be_in_viewport(ratio=0.99)
        expect(tree.locator("[aria-selected=true] > .line")).to_be_in_viewport()
        zoom = tree.get_by_role("button", name="Zoom out")
        zoom.evaluate("(button) => button.scrollIntoView()")
        zoom.dispatch_event("click")
        chart, node = (page.locator(part).bounding_box() for part in ("#tree-1 .chart", "#node"))
        assert chart["y"] >= (node["y"] + node["height"] if width < 1100 else -1)


def test_the_four_is_marked_and_a_score_is_called_one(tab):
    rings = tab.page.locator("#board > svg:first-child circle[fill=none]")
    tab.begin("connect-four")
    tab.play(*"121212")
    expect(rings).not_to_have_count(0)
    one = rings.count()
    tab.play("1")
    expect(rings).to_have_count(4 * one)
    tab.choose_game("othello")
    expect(tab.seat(0)).to_contain_text("score 2")


def test_set_up_names_a_fault_of_the_side_to_move(tab):
    tab.press("Set up")
    for text, fault in ("W21:B1", "missing"), ("X:W21:B1", "wrong"):
        tab.page.locator("#setup-text").fill(text)
        expect(tab.page.locator("#setup-fault")).to_have_text(
            f"The side to move is {fault}: it can be B for Black or W for White"
        )


@pytest.mark.parametrize("name", ["chess", "othello", "focus", "virus", "connect-four", "einstein"])
def test_each_games_side_to_move_is_found_missing_or_wrong(client, name):
    board, _, *rest = str(mo.game(name).start()).split()
    for fault, words in ("missing", rest), ("missing", []), ("wrong", ["?", *rest]):
        refusal = client.refusal("arrange", game=name, text=" ".join([board, *words]))
        assert refusal.startswith(f"The side to move is {fault}")


@pytest.mark.parametrize(("name", "text"), [("chess", "1. e4 e5"), ("connect-four", "4453")])
def test_set_up_takes_the_moves_that_lead_to_a_position(client, name, text):
    assert client.ask("arrange", game=name, text=text)["text"] == str(
        mo.game(name).start().play(text)
    )


def test_a_side_that_cannot_be_to_move_is_wrong(client):
    refusal = client.refusal("arrange", game="chess", text="k7/8/8/8/8/8/8/R3K3 w - - 0 1")
    assert refusal == "The side to move is wrong: it can be b for Black"
