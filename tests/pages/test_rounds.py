"""Scores, players, rulings and checks, as a phone handles them."""

from playwright.sync_api import expect

from tests.helpers import END, ask, card, family, laid, play, serving, won_by_ada
from tests.pages.taps import choose, menu, seat, settled, tap, tell, to_the_players

THREE = ["play", "--camera", "none", "--players", "Ada,Bo,Cy"]
FAMILIES = [*THREE, "--game", "happy-families"]


def test_scores_names_and_a_newcomer(open_phone, look):
    with serving(*THREE) as table:
        page = open_phone(table.link)
        tell(page, *won_by_ada(), END)
        seat(page, "Bo").get_by_role("button", name="Score: 0").click()
        page.get_by_role("button", name="+1").click(click_count=3)
        expect(page.locator("dialog .code")).to_have_text("3")
        look(page, "adjust")
        tap(page, "Close")
        menu(page, "Join or leave")
        page.get_by_role("textbox", name="Player 2").fill("Rob")
        page.get_by_role("textbox", name="Player 3").fill("Eve")
        tap(page, "Add a player")
        page.get_by_role("textbox", name="Player 4").fill("Di")
        tap(page, "Save")
        expect(page.get_by_text("Is Rob the same player as Bo?")).to_be_visible()
        tap(page, "Yes, keep the score")
        tap(page, "No, a new player")
        expect(page.get_by_text("3 is enough to win")).to_be_visible()
        look(page, "at-goal")
        menu(page, "Timeline")
        tap(page, "Cy: Princess")
        expect(page.get_by_role("group", name="Who").get_by_role("radio")).to_have_count(3)
        expect(page.get_by_role("radio", name="Cy")).to_be_checked()
        tap(page, "Close")
        tap(page, "Close")
        tap(page, "Rob wins now")
        expect(page.get_by_text("The match goes to Rob!")).to_be_visible()


def test_a_call_that_an_answer_brings_out_is_shown_until_the_next_play(open_phone):
    cards = "0guard 1handmaid 2baron 0guard 1priest 2priest 1guard 2prince 2countess 1guard"
    with serving(*THREE) as table:
        page = open_phone(table.link)
        tell(page, *laid(cards))
        expect(page.locator("#message")).to_contain_text("Did Cy start a new round with the Countess, just after")
        tap(page, "No")
        expect(page.locator("#message")).to_contain_text("Cy played the Prince while holding the Countess")
        page.reload()
        expect(page.locator("#message")).to_contain_text("Cy played the Prince while holding the Countess")
        tell(page, card(2, "handmaid"))
        expect(page.locator("#message")).not_to_contain_text("while holding the Countess")


def test_a_double_tap_is_one_tap(open_phone):
    def twice(name):
        """As on an iPhone, where neither half is marked as the second."""
        (button := page.get_by_role("button", name=name, exact=True).last).hover()
        box = button.bounding_box()
        for _ in range(2):
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=40)

    with serving("play", "--camera", "none", "--option", "hearts=2") as table:
        page = open_phone(table.link)
        to_the_players(page)
        page.get_by_text("House rules").click()
        page.get_by_label("Head start 2").fill("1")
        twice("Start")
        tap(page, "+ Enter")
        choose(page, "Player 1")
        twice("Princess")
        expect(page.get_by_text("The match goes to Player 2!")).to_be_visible()
        twice("↶ Undo")
        expect(seat(page, "Player 2").get_by_role("img", name="Score: 1")).to_be_visible()
        twice("+ Enter")
        choose(page, "Player 1")
        twice("Princess")
        twice("Rematch")
        expect(page.get_by_role("img", name="Score: 0")).to_have_count(2)
        settled(page)
        expect(page.locator("#toast")).to_be_empty()


def test_a_heart_waits_for_a_ruling_after_round_over(open_phone, look):
    with serving("play", "--camera", "none", "--players", "Ada,Bo") as table:
        page = open_phone(table.link)
        tell(page, play(0, "prince", 1), card(1, "princess"), card(0, "countess", "show"), END)
        expect(page.get_by_text("waits for this ruling")).to_be_visible()
        look(page, "held")
        tap(page, "Play on")
        expect(page.get_by_text("The round goes to Ada")).to_be_visible()


def test_a_check_can_be_cancelled_and_a_slip_stays_private(open_phone):
    with serving(*THREE, "--option", "checks=spot") as table:
        ada, cy = open_phone(table.link), open_phone(table.link)
        tell(ada, card(0, "baron", target=2))
        tap(ada, "Challenge")
        tap(ada, "Challenge")
        tap(cy, "Show a hand")
        tap(cy, "Cy")
        expect(cy.get_by_text("Take a photo")).to_be_visible()
        for name in ("King", "Priest", "Show the referee"):
            tap(cy, name)
        expect(cy.get_by_text("You hold one card")).to_be_visible()
        tap(ada, "Cancel the check")
        expect(ada.locator(".check, .call")).to_have_count(0)


def test_happy_families_has_a_next_round_and_a_call_comes_into_view(open_phone):
    with serving(*FAMILIES) as table:
        page = open_phone(table.link, viewport={"width": 360, "height": 640})
        tell(page, family(0, "fox"), END)
        tap(page, "Next round")
        tap(page, "Menu")
        page.get_by_label("Enter the asks").check()
        tap(page, "Close")
        expect(page.get_by_text("Round 2")).to_be_visible()
        tell(page, ask(0, 1, "fox/son", True), ask(0, 1, "owl/son", False))
        tap(page, "Bo")
        tap(page, "Fox son")
        tap(page, "Ada said no")
        expect(page.get_by_text("Was every ask entered?")).to_be_in_viewport()


def test_a_family_changes_hands_with_save_and_stays_down_while_the_last_card_is_asked_about(open_phone):
    with serving(*FAMILIES, "--option", "policeman=phones") as table:
        page = open_phone(table.link)
        tell(page, family(1, "fox"))
        head = page.locator(".deck-grid .head[data-id=fox]")
        head.click()
        choose(page, "Ada")
        tap(page, "Save")
        expect(seat(page, "Ada").get_by_role("img", name="Score: 1")).to_be_visible()
        tell(page, {"event": "pile-empty"})
        expect(page.locator("#message")).to_contain_text("Did its last card complete a family")
        expect(head).not_to_have_text("★")
        tap(page, "No")
        expect(head).to_have_text("★")
