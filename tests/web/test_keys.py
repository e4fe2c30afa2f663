"""The page takes its keys from the subject."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import expect

import moveorder as mo
from moveorder.search.subject import PRESETS
from web.helpers import connect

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
        tab.compare({"reach": 1}, {"reach": 1})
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
    tab.compare({"preset": "classic", "ordering": "tt", "depth": 4}, {"preset": "classic"})
    for side, keys in enumerate([{"ordering": "tt"}, {}]):
        nodes = mo.search(mo.game("checkers").start(), 4, preset="classic", **keys).nodes
        expect(tab.page.locator(f"#tree-{side} .summary")).to_contain_text(f"{nodes:,} nodes ·")


def test_a_preset_comes_off(tab):
    seat = tab.seat(1)
    seat.get_by_role("button", name="Settings").click()
    ordering = seat.locator("[name=ordering]")
    before = ordering.input_value()
    for preset in "fast", "classic":
        seat.get_by_label("preset").select_option(preset)
        expect(ordering).to_have_value(PRESETS[preset]["ordering"])
    tab.page.reload()
    seat.get_by_role("button", name="Settings").click()
    seat.get_by_label("preset").select_option("none")
    expect(ordering).to_have_value(before)
    expect(seat.locator("[name=algorithm]")).to_have_value("alpha-beta")

    tab.choose_game("uniform-tree")
    seat.get_by_label("preset").select_option("classic")
    expect(ordering).to_have_value(PRESETS["classic"]["ordering"])
    tab.set_number("outcomes", 2)  # under chance, which no preset fits
    expect(seat.get_by_label("preset").locator("option")).to_have_text(["none"])
    seat.get_by_label("preset").select_option("none")
    expect(ordering).to_have_value(before)

    tab.choose_game("checkers")
    tab.press("Inspect")
    for preset, shown in ("fast", PRESETS["fast"]["ordering"]), ("none", "history-ads"):
        tab.key(1, "preset").select_option(preset)
        expect(tab.key(1, "ordering")).to_have_value(shown)
