"""The page's tree shows what a selectivity did."""

from playwright.sync_api import expect


def test_the_outline_marks_repeated_moves_and_lists_pruned_ones(tab):
    tab.choose_game("chess")
    tab.press("Inspect")
    tab.page.locator("#comparison [name=preset]").select_option("selective")
    tab.page.locator("#comparison [name=depth]").fill("3")
    tab.press("Compare")
    tree = tab.page.locator("#tree-0")
    expect(tree.locator(".chart")).to_contain_text("searched again")
    expect(tree.locator(".name small").first).to_have_text("again")
    tree.locator("[role=group] .line").first.click()
    expect(tree.locator(".skipped", has_text="pruned").first).to_be_visible()


def test_a_preset_is_offered_only_in_the_games_that_it_fits(tab):
    tab.choose_game("othello")
    tab.press("Inspect")
    offered = tab.page.locator("#comparison [name=preset] option")
    expect(offered).to_have_text(["none", "classic", "fast"])
