"""A game outlasts its tab, and what earlier versions stored opens whole."""

import json

from playwright.sync_api import expect

from moveorder.web.catalogue import Catalogue
from support import ROOT


def stored_by(version, tab):
    stores = json.loads((ROOT / f"tests/fixtures/browser-storage-{version}.json").read_text())
    tab.page.goto(f"{tab.page.url}icon.svg")  # where no script writes
    tab.page.evaluate(
        """(stores) => Object.entries(stores).forEach(([name, items]) => {
            window[name].clear();
            for (const key in items) window[name].setItem(key, JSON.stringify(items[key]));
        })""",
        stores,
    )
    tab.page.goto(tab.page.url.removesuffix("icon.svg"))
    return stores


def test_a_game_returns_with_its_seats(tab, open_tab, address):
    tab.begin("othello")
    tab.seat_players("Level 2")
    expect(tab.moves).to_have_count(1)
    moves = tab.moves.all_text_contents()
    tab.page.close()
    tab = open_tab(address)
    expect(tab.moves).to_have_text(moves)
    tab.has_players("Level 2", "Person")

    other = open_tab(address)  # while the game is open, it is that tab's
    expect(other.page).to_have_title("checkers · moveorder")
    other.recent().click()
    other.has_moves(*moves)
    other.has_players("Level 2", "Person")


def test_the_game_that_a_new_command_names_comes_first(open_tab, serve):
    with serve(catalogue := Catalogue("checkers")) as address:
        tab = open_tab(address)
        tab.begin("virus")
        tab.play("b1")
        tab.page.close()
        vars(catalogue).update(vars(Catalogue("chess")))
        tab = open_tab(address)
        expect(tab.page).to_have_title("chess · moveorder")
        expect(tab.recent()).to_contain_text(["virus"])


def test_a_game_is_one_entry_with_the_lines_that_were_taken_back(tab):
    tab.begin("virus")
    tab.play("b1")
    tab.begin("checkers")
    tab.play("11-15", "22-18", "15x22")
    for left in 2, 1:
        tab.press("Take back")
        expect(tab.moves).to_have_count(left)
    tab.play("23-19")
    games = tab.recent()
    expect(games).to_contain_text(["11-15 23-19", "b1"])
    expect(games).to_have_count(2)
    tab.page.get_by_text("1 line taken back").click()
    games.nth(1).click()
    tab.has_moves("11-15", "22-18", "15x22")


def test_games_that_were_only_opened_or_watched_push_out_no_game_of_a_person(tab):
    tab.begin("virus")
    tab.play("b1")
    tab.page.evaluate(
        """async () => {
            const { keepGame } = await import("./storage.js");
            const { newRecord } = await import("./record.js");
            for (let game = 0; game < 40; game += 1) {
                const given = game % 2 ? { efforts: [{ source: "search" }] } : { isLoaded: true };
                const record = newRecord("othello", { moves: ["f5"], ...given });
                keepGame({ record, length: 1, lately: [] });
            }
        }"""
    )
    games = tab.recent()
    expect(games).to_have_count(30)
    expect(games.last).to_contain_text("virus")


def test_what_version_2_stored_opens_whole(tab):
    stored_by(2, tab)
    page = tab.page
    tab.has_moves("11-15", "23-19")
    tab.has_names("Ann", "")
    tab.has_players("Person", "Level 2")
    for name, value in ("preset", "fast"), ("algorithm", "pvs(deepening=true, table_bits=18)"):
        expect(tab.seat(1).locator(f"[name={name}]")).to_have_value(value)
    tab.seat(1).get_by_role("button", name="Settings").click()
    tab.seat(1).get_by_label("preset").select_option("none")
    expect(tab.seat(1).locator("[name=ordering]")).to_have_value("tt+history-ads")
    tab.press("Inspect")
    names = ["preset=classic, ordering=killer, depth=3", "preset=classic, depth=3"]
    expect(page.locator(".tree h2")).to_have_text(names)
    tab.press("Play")
    tab.choose_game("virus")
    expect(page.locator("#score caption")).to_contain_text("2 of 2 games played")

    games = tab.recent()
    expect(games).to_contain_text(["virus", "checkers", "othello"])
    page.get_by_text("1 line taken back").click()
    games.nth(2).click()
    tab.has_moves("11-15", "22-18", "15x22")
    expect(tab.moves.last).to_have_attribute("title", "A trade")
    tab.has_players("Person", "Person")
    tab.recent().filter(has_text="othello").click()
    expect(tab.seat(0).get_by_label("Player")).not_to_have_value("Person")
    expect(tab.seat(1).get_by_label("Player")).to_have_value("Person")


def test_what_version_1_stored_opens_whole(tab):
    stores = stored_by(1, tab)
    page, kept = tab.page, stores["sessionStorage"]["moveorder.tab.1"]
    tab.has_moves(*kept["record"]["moves"])
    expect(tab.moves.last).to_have_attribute("title", "The last move")
    expect(page.locator("#count")).to_have_text("after 5 of 6 moves")
    expect(page.locator("#pace")).to_have_value("1200")
    expect(page.locator("#score caption")).to_contain_text("2 of 2 games played")
    expect(page.locator("#score td:first-child")).to_have_text(
        ["1: Level 1, tt+history-ads", "2: Random", "Mine"]
    )
    for seat, player in enumerate(["Custom", "Level 1", "Random"]):
        expect(tab.seat(seat).get_by_label("Player")).to_have_value(player)
    mine = {"name": "Mine", "depth": "3", "time_limit": "1.5", "ordering": "killer+history"}
    for name, value in (mine | {"algorithm": "pvs"}).items():
        expect(tab.seat(0).locator(f"[name={name}]")).to_have_value(value)

    tab.press("Inspect")
    expect(page.locator(".tree h2")).to_have_text(
        [
            f"ordering={name}, evaluation=strength, algorithm=alpha-beta, depth=2"
            for name in ("killer", "history")
        ]
    )
    tab.press("Play")
    tab.press("Recent")
    games = page.locator("#picker-games button")
    expect(games).to_have_count(len(stores["localStorage"]["moveorder.recent.1"]))
    games.last.click()
    expect(tab.status).to_contain_text("Black wins (White resigned)")
    tab.has_moves("9-13")
