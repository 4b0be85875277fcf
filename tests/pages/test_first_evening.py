"""A first evening in Italian on a small phone, and a page whose computer does not answer."""

import re

import pytest
from playwright.sync_api import expect

from companion.core.language import words
from companion.decks.shelf import save_deck
from companion.games.catalog import GAMES
from tests.helpers import END, adjust, card, family, play, serving, won_by_ada
from tests.pages.taps import VOICE, choose, menu, seat, settled, tap, tell

ITALIAN = {"locale": "it-IT", "viewport": {"width": 360, "height": 740}}
NO_CAMERA = ["play", "--camera", "none"]
IT, EN = words("it"), words("en")
ENGLISH = set(re.findall(r"[a-z]{3,}", " ".join(EN.values()).lower())) - set(
    re.findall(r"[a-z]+", re.sub(r"{\w+}", "", " ".join(IT.values())).lower())
)


@pytest.fixture
def see(look):
    def check(page, name):
        look(page, f"it-{name}")
        assert set(re.findall(r"[a-z]+", page.locator("body").inner_text().lower())) & ENGLISH - {"tablecop"} == set()
        assert page.locator("h1").evaluate(
            "(title) => title.scrollWidth <= title.clientWidth && title.clientHeight < 30"
        )

    return check


def set_up(page, see, game):
    expect(page.get_by_role("link", name=IT["kit"])).to_have_count(2)
    see(page, "box")
    tap(page, IT["box.printed"].format(game=IT[f"game.{game}"]))
    tap(page, IT["next"])
    for number, name in enumerate(["Zoe", "Gino"], 1):
        page.get_by_role("textbox", name=IT["setup.player"].format(number=number)).fill(name)
    see(page, "players")


def test_a_first_evening_of_love_letter(open_phone, see):
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link, **ITALIAN)
        set_up(page, see, "love-letter")
        page.evaluate(VOICE)
        tap(page, IT["setup.start"])
        expect(page.locator(".guide")).to_contain_text("tre scoperte")
        tap(page, IT["look"].format(player="Zoe"))
        choose(page, "Rana")
        see(page, "look")
        tap(page, IT["save"])
        tell(page, {"event": "aside", "card": "baron"})
        tap(page, "Barone")
        expect(page.locator("dialog")).to_contain_text(IT["rule.baron"])
        page.go_back()
        settled(page)
        tap(page, f"+ {IT['add']}")
        see(page, "enter")
        page.get_by_text(IT["letter.more"]).click()
        page.get_by_role("group", name=IT["letter.target"]).get_by_role("radio", name="Gino").check()
        tap(page, "Principe")
        page.locator("dialog").last.get_by_role("button").nth(1).click()
        expect(page.locator(".guide")).to_contain_text(IT["rule.prince"])
        see(page, "guide")
        tap(page, f"+ {IT['add']}")
        expect(page.get_by_role("group", name=IT["who"], exact=True).get_by_role("radio", name="Gino")).to_be_checked()
        page.get_by_text(IT["letter.more"]).click()
        page.get_by_label(IT["letter.put_out"]).check()
        tap(page, "Principessa")
        expect(page.locator(".won")).to_contain_text("ha fatto scartare la Principessa")
        expect(page.locator(".won")).to_contain_text("Zoe ha vinto")
        see(page, "heart")
        tell(page, END, adjust(0, 4))
        tap(page, IT["recap"])
        expect(page.get_by_role("img", name=IT["recap"])).to_have_js_property("naturalWidth", 1080)
        see(page, "recap")
        tap(page, IT["close"])
        tap(page, IT["menu"])
        tap(page, IT["standings"])
        expect(page.get_by_role("row", name="Zoe 1 1")).to_be_visible()
        see(page, "standings")
        tap(page, "Zoe")
        expect(page.get_by_text("contro Gino: 1 a 0")).to_be_visible()
        see(page, "regular")


def test_a_first_evening_of_happy_families_and_then_only_the_score(open_phone, see):
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link, **ITALIAN)
        set_up(page, see, "happy-families")
        page.evaluate(VOICE)
        tap(page, IT["setup.start"])
        expect(page.locator(".guide")).to_contain_text("Date 7 carte")
        tell(page, family(1, "fox"))
        expect(page.locator(".guide .card")).to_have_count(6)
        expect(seat(page, "Gino").get_by_role("img", name=IT["state.leads"])).to_be_visible()
        see(page, "family")
        page.emulate_media(color_scheme="dark")
        tell(page, END)
        see(page, "family-won")
        tap(page, IT["menu"])
        tap(page, IT["new_match"])
        tap(page, IT["setup.add"])
        page.get_by_label(IT["option.score_only"]).check()
        tap(page, IT["setup.remove"].format(number=1))
        tap(page, "+ Zoe")
        tap(page, IT["setup.start"])
        page.locator(".award").get_by_role("button", name="Zoe").click()
        expect(page.locator(".award .over")).to_have_text("In testa: Zoe")
        see(page, "score-only")


def test_the_timeline_follows_the_match_with_its_calls_and_winners(open_phone):
    with serving(*NO_CAMERA, "--players", "Ada,Bo,Cy") as table:
        page = open_phone(table.link)
        tell(page, card(0, "guard"), card(1, "priest"))
        expect(page.locator(".question")).to_have_count(0)
        menu(page, "Timeline")
        tell(page, END | {"abandoned": True}, *won_by_ada(), END, play(0, "handmaid"), play(1, "baron", 0))
        for text in ("The round goes to Ada", "protected by the Handmaid"):
            expect(page.locator("dialog")).to_contain_text(text)


def test_a_page_says_when_the_computer_does_not_answer_and_tries_again(open_phone):
    with serving(*NO_CAMERA, "--players", "Ada,Bo") as table:
        page = open_phone("about:blank")
        page.clock.install()
        page.route("**/api/words*", lambda route: route.abort(), times=1)
        page.goto(table.link)
        expect(page.get_by_text("Trying again")).to_be_visible()
        page.clock.fast_forward(3000)
        tap(page, "+ Enter")
        choose(page, "Ada")
        page.route("**/api/events*", lambda route: None, times=1)
        tap(page, "Priest")
        page.clock.fast_forward(11_000)
        expect(page.locator("#toast")).to_contain_text("does not answer")
        tap(page, "Priest")
        expect(seat(page, "Ada").get_by_role("img", name="Priest")).to_be_visible()
        assert page.request.get(f"{page.url}static/manifest.json").json()["icons"]


def test_a_handler_goes_with_its_view_and_a_sleeping_phone_saves_up_no_whistles(open_phone):
    asleep = "window.tones = 0; window.OscillatorNode = class { constructor() { tones++ } }; "
    asleep += "window.AudioContext = class { state = 'suspended'; resume() {} }; localStorage.whistle = 'on'"
    stale = """import("/static/dom.js").then(({ fill, h }) => {
      let taps = 0; const box = h("");
      fill(box, h("p", { onclick: () => taps++ })); fill(box, h("p")); box.firstChild.click();
      return taps;
    })"""
    with serving(*NO_CAMERA, "--players", "Ada,Bo,Cy") as table:
        page = open_phone(table.link)
        page.evaluate(asleep)
        page.locator("h1").click()
        tell(page, play(0, "handmaid"), play(1, "baron", 0))
        expect(page.locator(".call")).to_be_visible()
        assert (page.evaluate("tones"), page.evaluate(stale)) == (0, 0)


def test_an_iphone_is_kept_awake_and_its_whistle_is_not_muted(open_phone):
    """A mock of Safari as documented: a wake lock only during the tap, and an audio session that starts ambient."""
    safari = """localStorage.whistle = "on"; navigator.audioSession = { type: "auto" };
      navigator.wakeLock.request = async () => (window.awake = window.event?.type === "click");
      import("/static/lens.js").then(({ openLens }) => {
        document.querySelector("h1").addEventListener("click", () => openLens("environment", 320, 240));
      })"""
    with serving(*NO_CAMERA, "--players", "Ada,Bo") as table:
        page = open_phone(table.link)
        page.locator(".guide").wait_for()
        page.evaluate(safari)
        page.locator("h1").click()
        assert page.evaluate("[window.awake, navigator.audioSession.type]") == [True, "playback"]


@pytest.mark.parametrize(
    ("rules", "king"), [("standard", "King, 7 (it counts 6 in these rules)."), ("2019", "King, 7.")]
)
def test_the_rules_show_the_value_that_the_tables_own_deck_prints(open_phone, court, home, rules, king):
    save_deck(home / "decks" / "Ours", GAMES["love-letter"], [(name, some[0]) for name, some in court.pictures.items()])
    with serving(*NO_CAMERA, "--players", "Ada,Bo", "--deck", "Ours", "--rules", rules) as table:
        page = open_phone(table.link)
        menu(page, EN["rules"])
        expect(page.get_by_text(king, exact=True)).to_be_visible()
