"""Inspect shows all that it has, and offers only what works."""

import pytest
from playwright.sync_api import expect

from support import all_games


@pytest.mark.parametrize("game", all_games(), ids=str)
def test_whatever_is_offered_is_accepted(client, game):
    spec, refused = str(game), []
    for kind, offers in client.ask("game", game=spec)["offers"].items():
        for offer in offers:
            keys = {kind: offer["spec"], "depth": 1}
            answers = [client.answer("agent", game=spec, agent=keys)]
            if "tree" in offer["uses"]:
                answers.append(client.answer("tree", tree={"game": spec, "id": "1", **keys}))
            refused += [answer["error"] for answer in answers if "error" in answer]
    assert not refused


def test_a_long_table_opens_and_the_diagrams_have_words(tab):
    tab.choose_game("chess")
    tab.press("Inspect")
    algorithms = tab.page.locator("#comparison").get_by_label("Choices for algorithm")
    expect(algorithms).to_contain_text("pvs")
    expect(algorithms).not_to_contain_text("maxn")
    tab.page.get_by_label("Choices for first ordering").select_option("killer")
    tab.page.get_by_label("Choices for second ordering").select_option("history")
    tab.page.locator("#comparison [name=depth]").fill("5")
    tab.press("Compare")
    expect(tab.page.locator("#tree-1 h2")).to_have_text("history")
    entries = tab.page.locator("#tree-1 .learned ol li")
    more = entries.get_by_role("button")
    rest = int(more.inner_text().split()[1])
    more.click()
    expect(entries).to_have_count(30 + rest)
    expect(more).to_have_count(0)

    tab.cell("g1", "node-board").click()
    tab.press("Engagement")
    expect(tab.page.locator("#legend")).to_contain_text("? marks a path through danger")


def test_the_depth_suits_the_position_until_one_is_chosen(tab):
    tab.begin("chess")
    tab.play("f3", "e5", "g4", "Qh4#")
    tab.press("Inspect")
    depth, summary = tab.page.locator("#comparison [name=depth]"), tab.page.locator(".summary")
    expect(summary.first).to_contain_text("The game is over")
    tab.press("Back")
    expect(summary.first).to_contain_text("best move d8h4")
    expect(depth).to_have_value("4")
    depth.fill("2")
    tab.keys("Enter")
    tab.press("Back")
    expect(tab.page.locator("#node-line")).to_contain_text("After move 2")
    expect(depth).to_have_value("2")
