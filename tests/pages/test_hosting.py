"""The one message, the desk, the asks, children and the big screen between matches."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.happy_families.players import FamilyGame
from tests.helpers import END, NAMES, adjust, ask, card, family, play, serving
from tests.pages.sight import OUT_OF_SIGHT
from tests.pages.taps import VOICE, address, caught_up, menu, said, seat, state_of, tap, tell, to_the_players

NO_CAMERA = "play", "--camera", "none"
THREE = *NO_CAMERA, "--players", "Ada,Bo,Cy"
SIX = *NO_CAMERA, "--players", ",".join(NAMES)
FAMILIES = "--game", "happy-families"
SMALL = {"viewport": {"width": 360, "height": 640}}
FOXES = [f"fox/{member}" for member in ("grandfather", "grandmother", "father", "mother", "son")]


def test_a_call_comes_before_a_question_and_a_question_before_a_result(open_phone, look):
    with serving(*THREE) as table:
        page = open_phone(table.link, **SMALL)
        tell(page, card(0, "priest"), END, play(0, "handmaid"), play(1, "baron", 0))
        expect(page.locator("#message")).to_contain_text("protected by the Handmaid")
        assert [one.get_attribute("alt") for one in page.locator(".marked img").all()] == ["Handmaid", "Baron"]
        tap(page, "Other messages", exact=False)
        expect(page.locator("dialog")).to_contain_text("Who won round 1?")
        look(page, "other-messages")
        tap(page, "Close")
        tap(page, "Play on")
        tell(page, card(2, "princess"), card(2, "king"), card(0, "princess", "discard"), END | {"abandoned": True})
        expect(page.locator("#message")).to_contain_text("Who won round 1?")
        expect(page.locator(".marked")).to_have_count(0)


def test_a_tap_that_was_meant_for_the_last_message_does_not_answer_the_next(open_phone):
    with serving(*THREE) as table:
        page = open_phone(table.link, **SMALL)
        page.clock.install()
        tell(page, card(0, "guard"))
        page.get_by_role("button", name="Bo", exact=True).hover()
        box = page.get_by_role("button", name="Bo", exact=True).bounding_box()
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
        tell(page, play(2, "handmaid"))
        version = state_of(page)["match"]["version"]
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        assert state_of(page)["match"]["version"] == version
        page.clock.run_for(500)
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        expect(page.get_by_text("Taken back")).to_be_visible()


@pytest.mark.parametrize("width", [320, 360])
def test_six_scores_stay_in_sight_at_the_desk_under_a_sheet_and_with_hole_cards(open_phone, look, width):
    def in_sight(page, name):
        look(page, f"{name}-{width}")
        assert page.evaluate(OUT_OF_SIGHT, 6) == []

    size = {"viewport": {"width": width, "height": width * 16 // 9}}
    with serving(*SIX, "--rules", "2019", "--option", "policeman=person") as table:
        desk, page = open_phone(table.link, **size), open_phone(table.link, **size)
        expect(page.get_by_text("Who is the policeman?")).to_be_visible()
        tap(desk, "I am the policeman")
        expect(page.get_by_text("Who is the policeman?")).to_have_count(0)
        for name in ("Priest", "King", "Baron", "Spy", "Prince", "Countess"):
            desk.locator(".desk .cards").get_by_role("button", name=name, exact=True).click()
        expect(desk.locator(".desk h2")).to_contain_text("What did Ada draw?")
        in_sight(desk, "desk-six")
        desk.locator(".desk .cards").get_by_role("button", name="Guard").click()
        desk.locator(".desk .cards").get_by_role("button", name="Guard").click()
        expect(desk.locator("#message h2")).to_have_text("Whom did Ada choose for the Guard?")
        in_sight(desk, "desk-target")
        tap(desk, "Bo")
        expect(desk.locator("#message h2")).to_have_text("What did Ada say that Bo holds?")
        expect(desk.locator(".cards")).to_have_count(1)
        in_sight(desk, "desk-guess")
        tap(page, "Bo")
        in_sight(page, "guess-six")
        tap(page, "+ Enter")
        in_sight(page, "enter-six")
        expect(page.locator("dialog").get_by_role("button", name="Princess")).to_be_in_viewport()
        tap(page, "Close")
        menu(page, "Hole-card camera")
        tap(page, "Flo")
        tap(page, "Use it")
        expect(page.locator(".hole")).to_be_visible()
        in_sight(page, "hole-six")


def test_the_hole_card_bar_holds_its_italian_words(open_phone, look):
    with serving(*THREE) as table:
        page = open_phone(table.link, locale="it", **SMALL)
        menu(page, "Lettore delle carte")
        tap(page, "Ada")
        tap(page, "Attivalo")
        expect(page.locator(".hole .hold")).to_be_visible()
        look(page, "hole-italian")
        assert page.locator(".hole button").evaluate_all("all => all.every(b => b.scrollHeight <= b.clientHeight)")


def test_everybodys_phone_is_offered_at_set_up_and_then_on_each_phone(open_phone, look):
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link)
        to_the_players(page)
        expect(page.get_by_label("Children are playing")).not_to_be_checked()
        page.get_by_role("radio", name="Everybody's phone").check()
        page.get_by_label("The voice hosts").uncheck()
        look(page, "setup-hosting")
        tap(page, "Start")
        other = open_phone(table.link)
        tap(other, "Use this phone")
        tap(other, "Player 2")
        tap(other, "Use it")
        expect(other.get_by_text("Pass what you hold")).to_be_visible()
        assert not state_of(page)["has_voice"]


def test_each_ask_is_two_taps_on_a_grid_that_stays_still(open_phone, look, animals):
    places = "[...document.querySelectorAll('.deck-grid button')].map((b) => [b.dataset.id, b.offsetLeft, b.offsetTop])"
    game = FamilyGame(animals.cards, 3, Random(3)).play()
    with serving(*THREE, *FAMILIES, "--rules", "last-family", "--option", "policeman=phones") as table:
        page = open_phone(table.link, **SMALL)
        for button in (buttons := page.locator(".deck-grid button")).first, buttons.last:
            expect(button).to_be_in_viewport(ratio=0.95)
        before, taps = page.evaluate(places), 0
        for event in game.events[:16]:
            asker = page.locator(".askers").get_by_role("button", name=NAMES[event.player])
            if asker.get_attribute("aria-pressed") == "false":
                asker.click()
                taps += 1
            revision = state_of(page)["revision"]
            page.get_by_role("button", name=event.card.replace("/", " ").capitalize(), exact=True).dblclick()
            tap(page, f"{NAMES[event.target]} {'handed it over' if event.given else 'said no'}")
            while state_of(page)["revision"] == revision:
                page.wait_for_timeout(10)
            caught_up(page)
            assert page.evaluate(places) == before
        # The first asker is not known, and nor is a lucky draw.
        assert taps <= 1 + sum(event.lucky for event in game.events[:16])
        tap(page, "The Owl family is down")
        look(page, "whose-family")
        page.locator("#message").get_by_role("button", name="Cy").click()
        expect(page.locator("#message")).to_contain_text("Owl")


def test_five_replies_fit_a_small_phone(open_phone, look):
    with serving(*SIX, *FAMILIES, "--option", "policeman=phones") as table:
        page = open_phone(table.link, viewport={"width": 320, "height": 568}, locale="it")
        page.locator("[data-id='rabbit/grandfather']").click()
        expect(page.locator(".reply")).to_have_count(5)
        look(page, "ask-reply")
        assert page.evaluate(OUT_OF_SIGHT, 6) == []
        page.locator("[data-id=add]").click()
        expect(page.locator("dialog [data-id='rabbit/daughter']")).to_be_in_viewport(ratio=0.9)
        look(page, "ask-sheet")


def test_a_false_family_has_its_stranger_marked_and_puts_nobody_out(open_phone, look):
    with serving(*THREE, *FAMILIES) as table:
        page = open_phone(table.link, **SMALL)
        tell(page, family(2, "fox", *FOXES, "owl/son"))
        expect(page.locator(".call .members img")).to_have_count(6)
        expect(page.locator(".call .stranger img")).to_have_attribute("alt", "A stranger: Owl son")
        expect(seat(page, "Cy").locator(".marked img")).to_have_attribute("alt", "Owl son")
        expect(page.locator(".call .answers button")).to_have_text(["Take it back", "Play on"])
        look(page, "stranger")


@pytest.mark.parametrize(
    ("game", "events", "hint"),
    [
        (FAMILIES, [family(2, "fox", *FOXES, "owl/son")], "One card is from another family: the Owl son."),
        (FAMILIES, [ask(0, 2, "fox/son", True), ask(0, 2, "fox/father", False), ask(1, 0, "fox/son", False)], "hiding"),
        ((), [play(0, "handmaid"), play(2, "priest", 1)], "take turns"),
    ],
)
def test_a_childs_slip_is_a_hint_in_pictures_and_speech_that_one_tap_puts_right(open_phone, look, game, events, hint):
    with serving(*THREE, *game, "--option", "gentle=yes") as table:
        page = open_phone(table.link, **SMALL)
        page.evaluate(VOICE)
        tell(page, *events)
        expect(message := page.locator("#message")).to_contain_text(hint)
        assert not [name for name in NAMES[:3] if name in message.inner_html()]
        expect(message.locator(".card").first).to_be_visible()
        look(page, f"slip-{len(events)}")
        tap(page, "Say it aloud")
        assert hint in said(page)[0]
        tap(page, "Put it right")
        expect(message).to_contain_text("try again")
        expect(page.locator(".call, .out")).to_have_count(0)
        tap(page, "Put this aside")
        expect(page.locator(".guide")).to_be_visible()


@pytest.mark.parametrize("regulars", [0, 6, 24])
def test_the_big_screen_has_all_the_standings_and_follows_a_rename(open_phone, look, regulars):
    names = [f"Mariantonietta {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"[:regulars]]
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link, viewport={"width": 1280, "height": 720})
        for at in range(0, regulars, 3):
            header = {"event": "game", "game": "love-letter", "players": names[at : at + 3]}
            record = "\n".join(map(json.dumps, [header, {"event": "round"}, adjust(0, 9)]))
            assert page.request.post(address(page, "matches"), data=record).ok
        tap(page, "Menu")
        page.get_by_label("Big-screen view").check()
        tap(page, "Close")
        if regulars:
            assert page.request.put(address(page, "regulars/name"), data={"old": names[-1], "new": "Zoe"}).ok
        for width, height in ((3840, 2160), (1280, 720)):
            page.set_viewport_size({"width": width, "height": height})
            for name in [*names[:-1], *["Zoe"] * bool(regulars)]:
                expect(page.get_by_text(name, exact=True)).to_be_in_viewport(ratio=0.99)
            expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=0.99)
            box = page.locator(".lobby").bounding_box()
            assert box["width"] * box["height"] > 0.8 * width * height
        look(page, f"lobby-{regulars}")


def test_a_result_is_large_on_the_big_screen_and_gives_only_its_own_reason(open_phone):
    with serving(*THREE) as table:
        page = open_phone(table.link, viewport={"width": 1280, "height": 720})
        page.evaluate("localStorage.tv = 'on'")
        tell(page, play(0, "guard", 1, "king"), card(1, "king", "discard"))
        expect(page.locator("#message")).to_contain_text("Bo is out")
        tell(page, play(2, "handmaid"))
        expect(page.locator("#message")).not_to_contain_text("Bo is out")
        tell(page, END, {"event": "answer", "winners": [2]})
        expect(page.locator("#message")).to_have_text("♥The round goes to CyCy starts the next round.")
        assert (
            page.locator("#message h2").evaluate("(title) => parseFloat(getComputedStyle(title).fontSize)") > 720 / 18
        )


def test_a_card_deep_in_a_tight_pile_can_be_corrected(open_phone, look):
    with serving(*NO_CAMERA, "--players", "Ada,Bo,Cy,Di") as table:
        page = open_phone(table.link, viewport={"width": 320, "height": 568})
        tell(page, *(card(0, name) for name in ("priest", "guard", "baron", "handmaid", "countess")))
        seat(page, "Ada").get_by_role("button", name="Which card?").click(position={"x": 10, "y": 10})
        look(page, "tight-pile")
        tap(page, "Priest")
        expect(page.locator("dialog h2")).to_have_text("Ada: Priest")
        tap(page, "King")
        expect(seat(page, "Ada").get_by_role("img", name="King")).to_be_visible()
