"""Questions, the guide and the desk with no camera, as a finger meets them."""

from playwright.sync_api import expect

from tests.helpers import NAMES, card, family, laid, play, serving
from tests.pages.taps import menu, seat, settled, state_of, tap, tell

NO_CAMERA = ("play", "--camera", "none")


def test_after_a_baron_that_cannot_tie_the_loser_is_to_lay_their_card(open_phone):
    cards = "0guard 1guard 2priest 0guard 1priest 2prince 2king 0handmaid 1baron 2handmaid 0baron"
    with serving(*NO_CAMERA, "--players", "Ada,Bo,Cy", "--option", "guide=true") as table:
        page = open_phone(table.link)
        tell(page, *laid(cards))
        assert {step["does"] for step in state_of(page)["match"]["round"]["now"]["next"]} == {"discard"}
        expect(page.locator(".guide")).to_contain_text("If somebody has lost, they lay their card")


def test_one_tap_says_whether_the_guard_hit_and_the_guide_follows(open_phone, look):
    with serving(*NO_CAMERA, "--players", "Ada,Bo,Cy", "--option", "guide=true") as table:
        page, guide = open_phone(table.link), ".guide"
        tap(page, "+ Enter")
        tap(page, "Prince")
        look(page, "who-laid")
        tap(page, "Ada")
        expect(page.locator(guide)).to_contain_text("Whoever was chosen lays their card")
        tell(page, card(1, "king"))
        expect(page.locator(guide)).to_contain_text("Bo discards the King and draws a new card.Bo: draw a card")
        expect(page.locator(guide)).not_to_contain_text("Swap")
        tell(page, card(1, "guard"), card(2, "priest"))
        tap(page, "Out?")
        tap(page, "Yes")
        settled(page)
        expect(seat(page, "Cy").get_by_text("Out", exact=True)).to_be_visible()
        tell(page, card(0, "guard"), card(1, "baron"))
        expect(page.locator(".question")).to_contain_text("Did the Guard hit? Bo laid the Baron.")
        look(page, "doubt")
        screen = open_phone(table.link, viewport={"width": 1920, "height": 1080})
        screen.evaluate("localStorage.setItem('tv', 'on')")
        screen.reload()
        expect(screen.locator(".question")).to_be_visible()
        look(screen, "doubt-tv")
        tap(page, "Yes")
        expect(screen.locator(".won")).to_contain_text("The round goes to Ada")


def test_a_heart_that_the_camera_is_unsure_of_waits_for_one_tap(table, open_phone, look):
    page, screen = open_phone(table.link), open_phone(table.link, viewport={"width": 1920, "height": 1080})
    screen.evaluate("localStorage.setItem('tv', 'on')")
    screen.reload()
    table.play((0, "princess"), (0, "guard"), (1, "baron"), (1, "priest"), (2, "baron"))
    table.lay(2, "handmaid", wait=4, real=0.7)
    for name, one in (("contested", page), ("contested-tv", screen)):
        expect(one.locator(".question")).to_contain_text("The camera may have missed or misread a card")
        expect(one.locator(".question .evidence").get_by_role("button", name="Handmaid")).to_be_visible()
        expect(one.locator(".marked").get_by_role("img")).to_have_attribute("alt", "Handmaid")
        expect(one.locator(".won")).to_have_count(0)
        expect(one.get_by_text("Out", exact=True)).to_have_count(0)
        expect(one.get_by_text("is out")).to_have_count(0)
        look(one, name)
    page.locator(".question .primary").click()
    expect(screen.locator(".won")).to_contain_text(f"The round goes to {NAMES[3]}")


def test_the_desk_takes_a_princes_discard_in_one_tap(open_phone, look):
    with serving(*NO_CAMERA, "--players", "Ada,Bo,Cy") as table:
        page = open_phone(table.link)
        menu(page, "Who are you?")
        tap(page, "The policeman (not playing)")
        for asked, name in (
            ("Ada dealt", "Priest"),
            ("Bo dealt", "King"),
            ("Cy dealt", "Guard"),
            ("Ada draw", "Prince"),
        ):
            expect(page.locator(".desk h2")).to_contain_text(asked)
            page.locator(".desk .cards").get_by_role("button", name=name, exact=True).click()
        page.get_by_role("group", name="Ada", exact=True).get_by_role("button", name="Prince").click()
        expect(page.locator(".desk h2")).to_have_text("Who lays their card? Tap it.")
        look(page, "desk-prince")
        page.get_by_role("group", name="Cy", exact=True).get_by_role("button", name="Guard").click()
        expect(page.locator(".desk h2")).to_contain_text("What does Cy hold?")


def test_a_score_only_round_can_be_a_tie_or_nobodys(open_phone, look):
    with serving(*NO_CAMERA, "--players", "Ada,Bo,Cy", "--option", "score_only=true") as table:
        page = open_phone(table.link)
        look(page, "score-only")
        tap(page, "A tie")
        for name in ("Ada", "Cy"):
            page.locator("dialog").get_by_label(name).check()
        tap(page, "Save")
        expect(page.locator(".over")).to_contain_text("The round goes to Ada and Cy")
        tap(page, "Nobody")
        expect(page.locator(".over")).to_contain_text("Nobody wins this round")


def test_families_end_once(open_phone, look):
    with serving(*NO_CAMERA, "--game", "happy-families", "--players", "Ada,Bo,Cy") as table:
        page = open_phone(table.link)
        tell(page, family(0, "fox"), {"event": "pile-empty"})
        expect(page.locator(".question")).to_contain_text("Did its last card complete a family")
        expect(page.locator(".won")).to_have_count(0)
        look(page, "last-card")
        tap(page, "No")
        expect(page.locator(".won")).to_contain_text("The match goes to Ada!")


def test_a_call_that_holds_a_heart_stays_on_the_page_in_the_next_round(open_phone, look):
    with serving(*NO_CAMERA, "--players", "Ada,Bo") as table:
        page = open_phone(table.link)
        tell(page, play(0, "prince", 1), card(1, "princess"), card(0, "countess"), card(0, "priest"))
        expect(page.locator(".call")).to_contain_text("The winner of round 1 waits for this ruling.")
        look(page, "held")
        tap(page, "Play on")
        expect(seat(page, "Ada").get_by_role("img", name="Score: 1")).to_be_visible()


def test_a_phone_that_lies_face_up_shows_no_warning_when_it_is_switched_off(open_phone):
    with serving(*NO_CAMERA, "--players", "Ada,Bo") as table:
        page = open_phone(table.link)
        page.request.put(f"{table.link.split('?')[0]}api/role", data={"role": "0"})
        for name in ("countess", "king"):
            assert page.request.post(f"{table.link.split('?')[0]}api/hand/card", data={"card": name}).ok
        tell(page, {"event": "aside", "card": "guard"})
        assert (
            "Countess" in page.request.get(f"{table.link.split('?')[0]}api/state").json()["me"]["hands"]["0"]["warning"]
        )
        expect(page.get_by_text("Countess")).to_have_count(0)


def test_a_round_that_ends_early_asks_who_won_and_then_about_the_spy(open_phone):
    with serving(*NO_CAMERA, "--rules", "2019", "--players", "Ada,Bo,Cy") as table:
        page = open_phone(table.link)
        tell(page, card(0, "spy"), card(1, "handmaid"), {"event": "end"})
        expect(page.locator(".question .primary")).to_have_text(["Ada", "Bo", "Cy"])
        page.locator(".question").get_by_role("button", name="Bo").click()
        expect(page.locator("dialog h2")).to_have_text("Who gets the Spy's heart?")
        tap(page, "Ada")
        expect(page.locator(".won")).to_contain_text("The round goes to BoAda alone has laid a Spy")
        expect(page.get_by_role("img", name="Score: 1")).to_have_count(2)


def test_undo_names_the_card_that_it_took_although_a_question_is_open(table, open_phone, look):
    table.play((0, "priest"), (1, "handmaid"), (2, "countess"))
    table.sweep()
    table.play((3, "priest"), (0, "countess"))
    page, other = open_phone(table.link), open_phone(table.link)
    expect(page.locator(".message")).to_contain_text("Who won round 1?")
    tap(page, "↶ Undo")
    table.wait()
    expect(page.locator(".message")).to_contain_text("That took the Countess off Ada's pile.")
    expect(other.locator(".message")).to_contain_text("Who won round 1?")
    look(page, "undone")
