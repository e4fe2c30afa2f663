"""Inspect shows all that it has, and offers only what works."""

import re

import pytest
from playwright.sync_api import expect

import moveorder as mo
from moveorder.web import limits
from support import all_games

SELECTIVE = {"preset": "selective", "ordering": "none"}
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@pytest.mark.parametrize("game", all_games(chance=True), ids=str)
def test_whatever_is_offered_is_accepted(client, game):
    spec, refused = str(game), []
    usual = "star2" if game.has_chance else "alpha-beta"
    for kind, offers in client.ask("game", game=spec)["offers"].items():
        for offer in offers:
            keys = {"algorithm": f"{usual}(deepening=true)", kind: offer["spec"], "depth": 1}
            answers = [client.answer("agent", game=spec, agent=keys)]
            if "tree" in offer["uses"]:
                answers.append(client.answer("tree", tree={"game": spec, "id": "1", **keys}))
            refused += [answer["error"] for answer in answers if "error" in answer]
    assert not refused


def test_a_long_table_opens_and_the_diagrams_have_words(tab):
    tab.choose_game("chess")
    tab.press("Inspect")
    algorithms = tab.page.locator("#keys-0").get_by_label("Choices for algorithm")
    expect(algorithms).to_contain_text("pvs")
    expect(algorithms).not_to_contain_text("maxn")
    tab.page.locator("#keys-1").get_by_label("Choices for ordering").select_option("history")
    tab.compare({"ordering": "killer", "depth": 5}, {})
    expect(tab.page.locator("#tree-1 h2")).to_have_text("ordering=history, depth=5")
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
    depth, summary = tab.key(0, "depth"), tab.page.locator(".summary")
    expect(summary.first).to_contain_text("The game is over")
    tab.press("Back")
    expect(summary.first).to_contain_text("best move d8h4")
    expect(depth).to_have_attribute("placeholder", "4")
    depth.fill("2")
    tab.keys("Enter")
    tab.press("Back")
    expect(tab.page.locator("#node-line")).to_contain_text("After move 2")
    expect(tab.page.locator(".tree h2")).to_contain_text(["depth=2", "depth=2"])


def test_the_ratio_is_of_all_the_work(tab):
    tab.begin("chess", KIWIPETE)
    tab.press("Inspect")
    tab.compare({"depth": 3}, {"preset": "selective"})
    position = mo.game("chess").parse(KIWIPETE)
    plain, selective = mo.search(position, 3), mo.search(position, 3, preset="selective")
    assert selective.quiescence_nodes > selective.nodes / 10
    expect(tab.page.locator(".ratio")).to_contain_text(f"{selective.work / plain.work:.2f} \u00d7")
    summary = tab.page.locator("#tree-1 .summary")
    expect(summary).to_contain_text(f"{selective.quiescence_nodes:,} quiescence nodes")


def test_each_side_is_a_whole_subject_and_says_when_it_is_stale(tab):
    tab.choose_game("chess")
    tab.press("Inspect")
    tab.compare({"algorithm": "pvs", "depth": 2}, SELECTIVE | {"depth": 3})
    names = ["ordering=none, algorithm=pvs, depth=2", "preset=selective, ordering=none, depth=3"]
    expect(tab.page.locator(".tree h2")).to_have_text(names)
    nodes = mo.search(mo.game("chess").start(), 2, algorithm="pvs").nodes
    expect(tab.page.locator("#tree-0 .summary")).to_contain_text(f"{nodes} nodes ·")

    tree = tab.page.locator("#tree-1")
    expect(tree.locator(".chart")).to_contain_text("searched again")
    tree.locator("[role=group] .line").first.click()
    expect(tree.locator(".skipped", has_text="pruned").first).to_be_visible()
    expect(tree.locator(".name small", has_text="again").first).to_be_visible()
    expect(tree.locator("p.key")).to_contain_text(re.compile("\u22121.*again.*Ended early"))

    stale = tab.page.get_by_text("The keys have changed")
    expect(stale).to_be_hidden()
    for depth in "4", "3", "2":
        tab.key(1, "depth").fill(depth)
        expect(stale).to_be_visible(visible=depth != "3")
    tab.press("Compare")
    expect(tree.locator("h2")).to_have_text("preset=selective, ordering=none, depth=2")
    expect(stale).to_be_hidden()

    tab.compare({"depth": 3}, {"ordering": "kiler"})
    expect(tab.message).to_contain_text("Second search: unknown ordering")
    tab.compare({}, {"ordering": "none"})
    expect(tab.page.locator("#tree-0 .name small").first).to_have_text("again")


def test_a_small_tree_and_a_node_are_zoomed_to(tab):
    def has_width(address, width):
        bar = tree.locator(f"[data-address='{address}'] rect").first
        expect(bar).to_have_attribute("width", re.compile(width))

    tab.press("Inspect")
    tab.compare({"depth": 8}, {"depth": 5})
    tree = tab.page.locator("#tree-1")
    expect(tree.locator("h2")).to_contain_text("depth=5")
    has_width("0", sliver := r"^\d\d?(\.|$)")
    tree.get_by_role("button", name="Zoom in").click()
    has_width("0", "^559$")
    tree.locator("[data-address='0.2']").click()
    tree.get_by_role("button", name="Zoom in").click()
    has_width("0.2", "^559$")
    expect(tree.locator("[data-address='0.1']")).to_have_count(0)
    expect(tree.locator("[data-address='0.2.0.0.0.0']")).to_have_count(1)
    tree.get_by_role("button", name="Zoom out").click()
    has_width("0", sliver)


def test_a_preset_is_offered_only_in_the_games_that_it_fits(tab):
    tab.choose_game("othello")
    tab.press("Inspect")
    expect(tab.key(0, "preset").locator("option")).to_have_text(["none", "classic", "fast"])


def test_the_first_search_is_small_where_nodes_are_slow(tab, monkeypatch):
    monkeypatch.setattr(limits, "FITTING_SECONDS", limits.LEAST_SECONDS)
    tab.choose_game("openspiel(name=go)")
    tab.press("Inspect")
    expect(tab.page.locator(".summary")).to_contain_text(["stopped at the node limit"] * 2)
    expect(tab.page.locator("#tree-0 h2")).to_contain_text(re.compile(r"node_limit=\d+, depth=1"))
