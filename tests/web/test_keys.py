"""The page takes its keys from the subject, and opens what older pages stored."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from web.helpers import connect

import moveorder as mo
from moveorder.search.subject import PRESETS
from support import ROOT

NEW_KEYS = """
    reach: Annotated[int, Between(1, 3), "Plies, whatever the depth."] | None = None
    mood: Literal["calm", "wild"] = "calm"
    eager: bool = False
    program: str | None = None
"""


def test_a_new_key_of_the_subject_reaches_the_page(open_tab, command, tmp_path, monkeypatch):
    copy = shutil.copytree(Path(mo.__file__).parent, tmp_path / "moveorder")
    source, last = copy / "search/subject.py", '= "strength"\n'
    edited = source.read_text().replace(last, last + NEW_KEYS, 1)
    source.write_text(edited.replace("= subject.depth, ", "= subject.reach or subject.depth, "))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    with command("othello") as address, connect(address) as client:
        tab = open_tab(address)
        seat = tab.seat(1)
        seat.get_by_role("button", name="Settings").click()
        expect(seat.get_by_label("mood").locator("option")).to_have_text(["calm", "wild"])
        expect(seat.get_by_label("eager")).not_to_be_checked()
        expect(seat.get_by_title("Plies, whatever the depth.")).to_be_visible()
        with tab.page.expect_response("**/api/agent"):
            seat.get_by_label("reach").fill("2")
            tab.page.keyboard.press("Enter")
        tab.play("f5")
        expect(tab.page.locator("#doing")).to_contain_text("depth 2")

        tab.press("Inspect")
        tab.page.locator("#comparison").get_by_label("reach").fill("1")
        tab.press("Compare")
        position = mo.game("othello").start().play(tab.moves.all_text_contents())
        nodes = mo.search(position, 1).nodes
        expect(tab.page.locator("#tree-0 .summary")).to_contain_text(f"{nodes} nodes ·")

        expect(tab.page.get_by_label("program")).to_have_count(0)
        refusal = client.refusal("agent", game="othello", agent={"program": "mine"})
        assert "could name a file" in refusal


def test_a_preset_fills_the_fields_and_other_keys_override_it(tab):
    seat, classic = tab.seat(1), PRESETS["classic"]
    seat.get_by_role("button", name="Settings").click()
    seat.get_by_label("preset").select_option("classic")
    expect(seat.get_by_label("ordering", exact=True)).to_have_value(classic["ordering"])
    seat.get_by_label("Choices for ordering").select_option("killer")
    expect(seat.get_by_label("algorithm", exact=True)).to_have_value(classic["algorithm"])
    expect(seat.get_by_label("Player")).to_have_value("Level 3")

    tab.press("Inspect")
    form = tab.page.locator("#comparison")
    form.get_by_label("preset").select_option("classic")
    form.get_by_label("depth").fill("4")
    tab.press("Compare")
    for side, keys in enumerate([{"ordering": "none"}, {}]):
        nodes = mo.search(mo.game("checkers").start(), 4, preset="classic", **keys).nodes
        expect(tab.page.locator(f"#tree-{side} .summary")).to_contain_text(f"{nodes:,} nodes ·")


@pytest.mark.parametrize(
    ("agent", "source", "depth"),
    [
        ({"depth": 0, "seconds": 2, "ordering": "killer", "book": True}, "random", None),
        ({"depth": 3, "seconds": 30, "algorithm": "pvs", "library": True}, "search", 3),
        ({"random": True}, "random", None),
        ({"depth": 2, "preset": "classic"}, "search", 2),
    ],
)
def test_agents_of_the_old_shape_and_the_new_play(client, agent, source, depth):
    answer = client.ask("think", game="othello", agents=[agent, None])
    assert (answer["source"], answer["depth"]) == (source, depth)


def test_what_version_1_stored_opens_whole(tab):
    stores = json.loads((ROOT / "tests/fixtures/browser-storage-1.json").read_text())
    tab.page.evaluate(
        """(stores) => Object.entries(stores).forEach(([name, items]) => {
            window[name].clear();
            for (const key in items) window[name].setItem(key, JSON.stringify(items[key]));
        })""",
        stores,
    )
    page, kept = tab.page, stores["sessionStorage"]["moveorder.tab.1"]
    page.reload()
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
    expect(page.locator(".tree h2")).to_have_text(["killer", "history"])
    expect(page.locator("#comparison [name=depth]")).to_have_value("2")
    tab.press("Play")
    tab.press("Recent")
    games = page.locator("#picker-games button")
    expect(games).to_have_count(len(stores["localStorage"]["moveorder.recent.1"]))
    games.last.click()
    expect(tab.status).to_contain_text("Black wins (White resigned)")
    tab.has_moves("9-13")
