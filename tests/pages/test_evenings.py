"""Whole evenings in Chromium at phone size, against the real command."""

import cv2
from playwright.sync_api import expect

from tests.helpers import photo_of, serving
from tests.pages.taps import VOICE, choose, enter, menu, said, seat, tap, to_the_players

MARKUP = "<img src=x>Bo"


def set_up(page, look, game, names):
    expect(page.get_by_text("Which box do you have?")).to_be_visible()
    look(page, "setup-box")
    tap(page, f"{game}, printed from tablecop")
    expect(page.get_by_text("Ways to mount")).to_be_visible()
    look(page, "setup-camera")
    tap(page, "Next")
    expect(
        page.get_by_role("radio", name="To the last family" if game != "Love Letter" else "AEG (2012)")
    ).to_be_visible()
    for number, name in enumerate(names, 1):
        page.get_by_role("textbox", name=f"Player {number}").fill(name)
    page.get_by_text("House rules").click()


def test_love_letter_from_set_up_through_a_restart_to_a_win(open_phone, look):
    with serving("play", "--camera", "none") as table:
        page = open_phone(table.link)
        set_up(page, look, "Love Letter", ["Ada", MARKUP])
        choose(page, "2")
        look(page, "setup-players")
        tap(page, "Start")
        enter(page, "Ada", "Priest")
        seat(page, "Ada").get_by_role("button", name="Priest").click()
        look(page, "correct")
        tap(page, "Handmaid")
        expect(seat(page, "Ada")).to_contain_text("Protected")
        expect(seat(page, MARKUP)).to_contain_text("To play")
        enter(page, MARKUP, "Princess")
        expect(seat(page, "Ada").get_by_role("img", name="Score: 1")).to_be_visible()
        tap(page, "Round over")
        expect(page.get_by_role("button", name="Round over")).to_be_disabled()
        enter(page, "Ada", "Guard")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    with serving("play", "--camera", "none", port=table.port):
        expect(page.get_by_text("No camera")).to_be_visible()
        enter(page, MARKUP, "Baron")
        enter(page, "Ada", "Priest")
        tap(page, "Round over")
        expect(page.get_by_text("Who won round 2?")).to_be_visible()
        look(page, "question")
        page.locator(".question").get_by_role("button", name="Ada").click()
        expect(page.get_by_text("The match goes to Ada!")).to_be_visible()
        look(page, "won")
        menu(page, "Timeline")
        expect(page.get_by_role("button", name="Ada: Handmaid", exact=True)).to_be_visible()
        look(page, "timeline")
        tap(page, "Close")
        tap(page, "Rematch")
        expect(seat(page, "Ada").get_by_role("img", name="Score: 0")).to_be_visible()
        menu(page, "Past matches")
        tap(page, "Ada 2", exact=False)
        expect(page.get_by_role("link", name="Export the record")).to_be_visible()
        look(page, "replay")
        assert page.locator("img[src=x]").count() == 0


def test_happy_families_from_set_up_through_a_restart_to_a_win(open_phone, look):
    def lay(player, family):
        tap(page, "+ Enter")
        choose(page, "A family")
        choose(page, player)
        tap(page, family)
        expect(seat(page, player).get_by_role("img", name=family)).to_be_visible()

    with serving("play", "--camera", "none") as table:
        page = open_phone(table.link, color_scheme="dark")
        set_up(page, look, "Happy Families", ["Ada", "Bo"])
        expect(page.get_by_label("Children are playing")).to_be_checked()
        page.get_by_label("Children are playing").uncheck()
        tap(page, "Start")
        expect(seat(page, "Ada")).to_be_visible()
        tap(page, "Menu")
        page.get_by_label("Enter the asks").check()
        tap(page, "Close")
        look(page, "ask")
        for asker, card, answer in (
            ("Ada", "Fox son", "Bo handed it over"),
            ("Ada", "Owl son", "Bo said no"),
            ("Bo", "Fox son", "Ada said no"),
        ):
            expect(page.get_by_role("button", name=asker, pressed=True)).to_be_visible()
            tap(page, card)
            look(page, "answer")
            tap(page, answer)
            expect(page.locator("[data-id=answer]")).to_have_count(0)
        expect(page.get_by_text("Was every ask entered?")).to_be_visible()
        tap(page, "No, some were left out")
        expect(page.locator(".doubt, .call")).to_have_count(0)
        tap(page, "Menu")
        page.get_by_label("Enter the asks").uncheck()
        tap(page, "Close")
        lay("Bo", "Cat")
        seat(page, "Bo").get_by_role("button", name="Cat").click()
        choose(page, "Ada")
        tap(page, "Bear")
        expect(seat(page, "Ada").get_by_role("img", name="Bear")).to_be_visible()
    with serving("play", "--camera", "none", port=table.port):
        expect(page.get_by_text("No camera")).to_be_visible()
        lay("Ada", "Frog")
        tap(page, "+ Enter")
        choose(page, "Pile empty")
        tap(page, "Save")
        expect(page.get_by_text("The match goes to Ada!")).to_be_visible()
        look(page, "families")


def test_two_phones_share_the_verdict_and_not_the_card(open_phone, look):
    with serving("play", "--camera", "none", "--players", "Ada,Bo,Cy", "--option", "checks=full") as table:
        ada, bo = open_phone(table.link), open_phone(table.link, locale="it-IT", color_scheme="dark")
        tap(ada, "Show a hand")
        tap(ada, "Ada")
        expect(ada.get_by_text("Take a photo")).to_be_visible()
        for card in ("Countess", "Prince"):
            tap(ada, card)
        look(ada, "hand")
        tap(ada, "Show the referee")
        expect(ada.get_by_text("You must play the Countess.")).to_be_visible()
        look(ada, "warning")
        expect(bo.get_by_text("le carte di Bo e Cy")).to_be_visible()
        assert "ontess" not in bo.content().lower()
        assert '"prince"]' not in bo.evaluate("fetch('/api/state').then((answer) => answer.text())")
        enter(ada, "Ada", "Prince")
        expect(bo.get_by_text("Ada ha giocato il Principe con la Contessa in mano")).to_be_visible()
        look(bo, "call")
        tap(bo, "Ritira la giocata")
        expect(ada.get_by_text("Taken back: Ada: Prince")).to_be_visible()


def test_a_spot_check_by_photo(open_phone, look, court, tmp_path):
    cv2.imwrite(str(tmp_path / "hand.jpg"), photo_of(court, [["king"]], length=700)[0])
    with serving("play", "--camera", "none", "--players", "Ada,Bo,Cy", "--option", "checks=spot") as table:
        ada, bo = open_phone(table.link), open_phone(table.link)
        enter(ada, "Ada", "Guard")
        tap(ada, "Challenge")
        choose(ada, "Bo")
        choose(ada, "Baron")
        look(ada, "challenge")
        tap(ada, "Challenge")
        tap(bo, "Show a hand")
        tap(bo, "Bo")
        bo.locator("input[type=file]").set_input_files(tmp_path / "hand.jpg")
        expect(bo.get_by_role("button", name="Remove: King")).to_be_visible()
        tap(bo, "Show the referee")
        expect(ada.get_by_text("there is no call on that play")).to_be_visible()
        assert "king" not in ada.locator("main").inner_html().lower()


def test_a_phone_joins_by_short_code_and_another_is_the_camera(open_phone, look):
    with serving("play", "--camera", "phone") as table:
        lines = iter(table.stdout)
        code = next(line for line in lines if line.startswith("Short code"))[12:18]
        page = open_phone(table.link.split("?")[0])
        page.get_by_label("Short code").fill(code)
        look(page, "join")
        tap(page, "Join")
        tap(page, "Love Letter, printed from tablecop")
        expect(page.get_by_text("The spare phone is not the camera yet")).to_be_visible()
        camera = open_phone(
            next(line for line in lines if line.startswith("https://")).strip(), ignore_https_errors=True
        )
        tap(camera, "Start the camera")
        expect(page.get_by_role("img", name="What the camera sees")).to_be_visible()
        tap(page, "Next")
        tap(page, "Find the seats")
        expect(page.get_by_text("Player 1, lay any card")).to_be_visible()
        expect(page.get_by_role("img", name="What the camera sees")).to_have_js_property("naturalWidth", 960)
        before = page.request.get(table.link.split("?")[0] + "api/state").json()["seats"]
        with page.expect_response("**/api/seats*"):
            page.get_by_role("button", name="Player 1").drag_to(page.get_by_role("img", name="What the camera sees"))
        assert page.request.get(table.link.split("?")[0] + "api/state").json()["seats"][0][1] < before[0][1] - 0.2
        look(page, "seats")


def test_the_demo_calls_the_cheat_and_gives_a_heart(open_phone, look):
    with serving("demo", "--speed", "4") as table:
        page = open_phone(table.link, viewport={"width": 1280, "height": 800})
        page.evaluate(VOICE)
        tap(page, "Menu")
        page.get_by_label("The voice hosts").check()
        page.get_by_label("Whistle").check()
        page.get_by_label("not yet seen").check()
        look(page, "menu")
        tap(page, "Close")
        expect(page.get_by_text("while holding the Countess")).to_be_visible(timeout=300_000)
        expect(page.get_by_role("img", name="Score: 1")).to_be_visible(timeout=300_000)
        expect(page.get_by_role("img", name="What the camera sees")).to_have_js_property("naturalWidth", 960)
        assert any("Countess must be played" in text for text in said(page))
        look(page, "demo")
        page.set_viewport_size({"width": 844, "height": 390})
        look(page, "landscape")
        page.set_viewport_size({"width": 1920, "height": 1080})
        tap(page, "Menu")
        page.get_by_label("Big-screen view").check()
        tap(page, "Close")
        look(page, "tv")


def test_the_pages_need_nothing_that_safari_15_lacks(open_phone):
    lacking = "delete Object.hasOwn; delete window.structuredClone; delete Array.prototype.at; "
    lacking += "delete HTMLDialogElement.prototype.showModal; delete HTMLDialogElement.prototype.close; "
    lacking += "delete window.BroadcastChannel; navigator.audioSession = {}"
    with serving("play", "--camera", "none") as table:
        context = open_phone("about:blank").context
        context.add_init_script(lacking)
        (page := context.new_page()).goto(table.link)
        to_the_players(page)
        tap(page, "Start")
        enter(page, "Player 1", "Priest")
        tap(page, "Menu")
        page.get_by_label("Whistle").check()
        assert page.evaluate("navigator.audioSession.type") == "playback"
