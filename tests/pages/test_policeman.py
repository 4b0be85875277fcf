"""Whole four-player rounds with the hands refereed, counting the taps.

The table camera is described and not filmed, so that it keeps in step with the fingers.
"""

import base64
from itertools import count
from random import Random

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.core.events import Card, Hand
from companion.games.love_letter.players import LetterGame
from tests.helpers import NAMES, serving
from tests.pages.conftest import CHROMIUM
from tests.pages.taps import address, menu, settled, tap
from vision.capture.photos import jpeg
from vision.synthetic.passes import a_pass, ceiling

ABOVE = ceiling(np.random.default_rng(0))
# Chromium's own fake camera can only loop one file, so whole rounds use a camera that shows what it is given.
CAMERA_ON_CUE = """(above) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 240, height: 320 });
  const picture = (packed) => createImageBitmap(new Blob([Uint8Array.from(atob(packed), (one) => one.charCodeAt(0))]));
  let showing;
  setInterval(() => showing && canvas.getContext("2d").drawImage(showing, 0, 0), 40);
  window.show = async (frames) => {
    for (const frame of await Promise.all([...frames, above].map(picture))) {
      showing = frame;
      await new Promise((done) => setTimeout(done, 80));
    }
  };
  navigator.mediaDevices.getUserMedia = () => window.show([]).then(() => canvas.captureStream());
}"""


def packed(frame):
    return base64.b64encode(jpeg(frame)).decode()


def whole_rounds(seed, cheat=None, first=0):
    """Rounds that go to the last card, or have their cheat."""
    games = (LetterGame("standard", 4, Random(1000 * seed + n), cheat, first).play() for n in count())
    return next(game for game in games if (game.culprit is not None if cheat else game.reason != "last-in"))


def caught_up(table, *pages):
    for page in pages:
        while (
            page.evaluate("import('/static/api.js').then(({ app }) => app.state.revision)")
            < table.session.snapshot.revision
        ):
            page.wait_for_timeout(20)


class Finger:
    def __init__(self, table):
        self.table, self.taps = table, 0

    def tap(self, page, where, name):
        before, self.taps = self.table.session.snapshot.revision, self.taps + 1
        caught_up(self.table, page)
        text = page.locator("#message").inner_text()
        page.locator(where).get_by_role("button", name=name, exact=True).first.click()
        while self.table.session.snapshot.revision == before and page.locator("#message").inner_text() == text:
            page.wait_for_timeout(20)

    def say_what_is_asked(self, page, play):
        caught_up(self.table, page)
        if page.locator(".aim[data-id^=target]").count():
            assert play.card in ("guard", "king", "baron")
            self.tap(page, ".aim", NAMES[play.target])
        if play.guess and play.target is not None:
            self.tap(page, ".aim", play.guess.title())


def played(table, game, show, finger, page):
    """Until the round ends or the referee has a call."""
    for event in game.draws():
        if isinstance(event, Hand):
            show(event.player, event.cards[0])
        elif isinstance(event, Card):
            table.lay(event.player, event.card)
            if event.role == "play":
                finger.say_what_is_asked(page, event)
        else:
            table.draw()
        if table.session.match.referee.running.calls:
            return


def at_the_desk(table, desk, game):
    finger = Finger(table)

    def show(player, card):
        caught_up(table, desk)
        heading = desk.locator(".desk h2")
        expect(heading).to_contain_text(NAMES[player])
        expect(heading).to_contain_text("What ")
        finger.tap(desk, ".desk .cards", card.title())

    played(table, game, show, finger, desk)
    return finger.taps


@pytest.fixture
def desk(table, open_phone):
    page = open_phone(table.link)
    menu(page, "Who are you?")
    page.get_by_label("The policeman's name").fill("Pat")
    tap(page, "The policeman (not playing)")
    settled(page)
    return page


def test_a_whole_round_at_the_desk_takes_25_taps_at_most(table, desk, open_phone, look):
    taps, first, other = [], 0, open_phone(table.link)
    for seed in range(3):
        game = whole_rounds(seed, first=first)
        taps.append(at_the_desk(table, desk, game))
        expect(other.locator(".won")).to_contain_text("card" if game.reason == "highest-card" else "equal")
        expect(desk.locator(".call, .doubt, .question, .check, .aim")).to_have_count(0)
        first = (game.winners or [0])[0]
        table.sweep()
    print("taps at the desk:", taps)
    assert np.mean(taps) <= 25
    expect(other.get_by_text("Policeman: Pat")).to_be_visible()
    look(desk, "desk")
    menu(desk, "Reveal the round")
    tap(desk, "Ada agrees to show their cards")
    menu(other, "Reveal the round")
    expect(other.get_by_role("group", name="Ada's hand").get_by_role("img")).not_to_have_count(0)
    expect(other.get_by_role("group", name="Bo's hand")).to_have_count(0)
    look(other, "reveal")


def test_the_desk_catches_a_kept_countess_and_a_lie_to_a_guard(table, desk, open_phone, look):
    other = open_phone(table.link)
    at_the_desk(table, desk, whole_rounds(0, "countess"))
    expect(desk.locator(".call").first).to_contain_text("while holding the Countess")
    expect(other.locator(".call, .doubt")).to_have_count(0)
    look(desk, "desk-call")
    tap(desk, "Blow the whistle")
    expect(other.locator(".call")).to_contain_text("The policeman decides.")
    table.tap({"event": "end", "abandoned": True})
    table.sweep()
    game = whole_rounds(0, "guard")
    game.events = game.events[: game.cheated_at]
    at_the_desk(table, desk, game)
    expect(other.get_by_text("A hit:")).to_be_visible()
    tap(desk, f"{NAMES[game.culprit]} says no")
    expect(desk.get_by_text("Did the camera see this right?")).to_be_visible()
    tap(desk, "Yes")
    for page in (desk, other):
        expect(page.locator(".call").first).to_contain_text("Guard guessed right")


@pytest.fixture
def phones(table, open_phone):
    pages = [open_phone(table.link) for _ in range(4)]
    for name, page in zip(NAMES, pages, strict=False):
        page.evaluate(CAMERA_ON_CUE, packed(ABOVE))
        menu(page, "Hole-card camera")
        tap(page, name)
        tap(page, "Use it")
        expect(page.get_by_text("Pass what you hold")).to_be_visible()
    return pages


def with_hole_cards(table, phones, court, game):
    finger, rng = Finger(table), np.random.default_rng(0)

    def show(player, card):
        page = phones[player]
        page.evaluate("(frames) => show(frames)", [packed(one) for one in a_pass(rng, ABOVE, court.pictures[card][0])])
        expect(page.locator(".hole.read")).to_be_visible()
        assert card not in page.locator(".hole").inner_html()

    played(table, game, show, finger, phones[0])
    return finger.taps


def test_with_hole_cards_the_only_taps_are_guesses_and_targets_that_matter(table, phones, court, look):
    game = whole_rounds(0)
    aimed = [e for e in game.events if isinstance(e, Card) and e.target is not None and e.card != "priest"]
    most = sum({"guard": 2, "prince": 0}.get(event.card, 1) for event in aimed)
    assert 0 < with_hole_cards(table, phones, court, game) <= most
    for page in phones:
        expect(page.locator(".won")).to_be_visible()
        expect(page.locator(".call, .doubt, .question, .check, .aim, .hole.new")).to_have_count(0)
    look(phones[0], "hole-card")


@pytest.mark.parametrize(("cheat", "text"), [("countess", "while holding the Countess"), ("guard", "guessed right")])
def test_with_hole_cards_a_cheat_is_put_to_its_player_and_then_called(table, phones, court, cheat, text):
    game = min((whole_rounds(seed, cheat) for seed in range(8)), key=lambda game: len(game.events))
    with_hole_cards(table, phones, court, game)
    other = phones[game.culprit - 1]
    expect(other.locator(".call, .doubt")).to_have_count(0)
    tap(phones[game.culprit], "See which it has")
    # Meanwhile another phone tells of that play again, as it does to add a target.
    entry = (match := table.session.match).at_line(match.referee.running.calls[0].line)
    assert other.request.put(address(other, f"events/{entry.id}"), data={"event": entry.public}).ok
    caught_up(table, phones[game.culprit])
    tap(phones[game.culprit], "They are right")
    expect(other.locator(".call, .doubt")).to_be_visible()
    if other.locator(".doubt").count():  # The table camera's cards are confirmed too, unless a tap has named them.
        tap(other, "Yes")
    expect(other.locator(".call")).to_contain_text(text)


def test_chromiums_fake_camera_is_read_over_https_and_the_card_shows_only_under_a_finger(browser, court, tmp_path):
    frames = [*[ABOVE] * 15, *a_pass(np.random.default_rng(0), ABOVE, court.pictures["king"][0], 24), *[ABOVE] * 45]
    (tmp_path / "pass.mjpeg").write_bytes(b"".join(map(jpeg, frames)))
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={tmp_path / 'pass.mjpeg'}"]
    with (
        serving("play", "--camera", "none", "--players", "Ada,Bo") as table,
        browser.browser_type.launch(executable_path=CHROMIUM, args=flags) as own,
    ):
        page = (context := own.new_context(ignore_https_errors=True)).new_page()
        page.goto(table.link)
        page.goto(page.request.get(f"{table.link.split('?')[0]}api/invitation?secure=true").json()["link"])
        menu(page, "Hole-card camera")
        tap(page, "Ada")
        tap(page, "Use it")
        expect(page.get_by_text("Allow this page to use the camera")).to_be_visible()
        tap(page, "More for the hole-card camera")
        expect(page.get_by_role("button", name="Tap it instead")).to_be_visible()
        tap(page, "Close")
        context.grant_permissions(["camera"])
        tap(page, "Start the camera")
        expect(page.get_by_text("Got it")).to_be_visible()
        expect(page.get_by_role("img", name="King")).to_have_count(0)
        page.get_by_role("button", name="Hold to peek").hover()
        page.mouse.down()
        expect(page.get_by_role("img", name="King")).to_be_visible()
        page.mouse.up()
        expect(page.get_by_role("img", name="King")).to_have_count(0)
