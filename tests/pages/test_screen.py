"""Whole matches on phones and TVs at once. After every event, each score and the one message are in plain sight."""

from itertools import count
from random import Random

import pytest
from playwright.sync_api import expect

from companion.core.language import words
from companion.games.happy_families.players import FamilyGame
from companion.games.love_letter.players import LetterGame
from tests.helpers import END, serving
from tests.pages.sight import OUT_OF_SIGHT
from tests.pages.taps import address, caught_up, state_of, tell

LONG_NAMES = [
    "Maria Antonietta degli Alberighetti",
    "Massimiliano",
    "Pierfrancesco",
    "Wolfeschlegelsteinhausenbergerdorff",
    "Bo",
    "Gianbattista",
]
SCREENS = {"320": (320, 568), "360": (360, 640), "390": (390, 844), "720p": (1280, 720), "4k": (3840, 2160)}
PLACES = """() => [...document.querySelectorAll("#page .player, #message, #bar button, .deck-grid button")]
  .map((one) => [one.dataset.id, one.offsetLeft, one.offsetTop, one.offsetWidth, one.offsetHeight])"""


class Room:
    """Three phones and two TVs, half of them in the dark."""

    def __init__(self, open_phone, look, link, players, language, name):
        self.look, self.players, self.name, self.kinds, self.pages = look, players, name, set(), {}
        for at, (screen, (width, height)) in enumerate(SCREENS.items()):
            theme = "dark" if (at + (language == "it")) % 2 else "light"
            settings = {"locale": language, "color_scheme": theme, "reduced_motion": "reduce"}
            page = open_phone(link, viewport={"width": width, "height": height}, **settings)
            page.evaluate(f"localStorage.tv = '{'on' if width > height else 'off'}'")
            page.evaluate(f"localStorage.asks = '{'off' if screen == '390' else 'on'}'")
            page.reload(wait_until="load")
            page.locator(".player").first.wait_for()
            page.wait_for_function("document.styleSheets.length === 4")
            self.pages[screen] = page
        self.first = self.pages["320"]
        self.places = {screen: page.evaluate(PLACES) for screen, page in self.pages.items()}
        self.check()

    def tell(self, event, **more):
        tell(self.first, event, **more)
        self.check()

    def check(self):
        caught_up(*self.pages.values())
        kind = self.pages["390"].locator("#message > *").get_attribute("class").replace("message ", "")
        for screen, page in self.pages.items():
            if kind not in self.kinds and screen != "4k":
                self.look(page, f"{self.name}-{kind.replace(' ', '-')}-{screen}")
            assert page.evaluate(OUT_OF_SIGHT, self.players) == [], (screen, kind)
            if screen.isdecimal():
                assert page.evaluate(PLACES) == self.places[screen], "something has moved"
        self.kinds.add(kind)

    @property
    def match(self):
        return state_of(self.first)["match"]

    def settle(self):
        """The table agrees with the record, and plays on."""
        while calls := [call for call in self.match["round"]["calls"] if not call.get("ruling") and call["recent"]]:
            event = {"event": "confirm"} if calls[0]["doubt"] else {"event": "ruling", "choice": "play-on"}
            self.tell(event, about=calls[0]["about"])


@pytest.fixture
def room(open_phone, look):
    return lambda *about: Room(open_phone, look, *about)


def flags(players, *options):
    given = (part for option in options for part in ("--option", option))
    return "play", "--camera", "none", "--players", ",".join(LONG_NAMES[:players]), *given


@pytest.mark.parametrize(("players", "language"), [(2, "en"), (6, "it")])
def test_a_whole_match_of_love_letter_stays_in_sight(room, players, language):
    rules = "2019" if players > 4 else "aeg"
    with serving(*flags(players, "guide=yes", "hearts=2"), "--rules", rules) as table:
        room, first = room(table.link, players, language, f"letter-{players}-{language}"), 0
        for number in count():
            cheat, view = ("turn" if players > 2 else "guess", "told") if number == 0 else (None, "cards")
            games = (LetterGame(rules, players, Random(100 * number + n), cheat, first).play() for n in count())
            game = next(one for one in games if len(one.events) > 20 and (one.culprit is not None) == bool(cheat))
            for event in game.seen(view):
                room.tell(event.known())
                room.settle()
            room.tell(END)
            while doubts := room.match["round"]["now"]["doubts"]:
                room.first.request.post(address(room.first, f"doubts/{doubts[0]['id']}"), data={"answer": "no"})
                room.check()
            if room.match["questions"]:
                room.tell({"event": "answer", "winners": game.winners})
            if room.match["winners"]:
                break
            first = game.winners[0]
            room.tell({"event": "round"})
        winner = LONG_NAMES[room.match["winners"][0]]
        for page in room.pages.values():
            expect(page.locator("#message")).to_contain_text(words(language)["won.match"].split("{")[0] + winner)
        expect(room.pages["4k"].locator("#side tr")).to_have_count(players + 1)
        room.check()
        assert room.kinds >= {"call called", "guide", "result won", "desk aim"}


@pytest.mark.parametrize(("players", "language", "gentle"), [(2, "it", "no"), (6, "en", "yes")])
def test_a_whole_match_of_happy_families_stays_in_sight(room, animals, players, language, gentle):
    options = flags(players, "guide=yes", f"gentle={gentle}")
    with serving(*options, "--game", "happy-families", "--rules", "last-family") as table:
        room = room(table.link, players, language, f"families-{players}-{language}")
        games = (FamilyGame(animals.cards, players, Random(seed)).play() for seed in range(30))
        events = [one.known() for one in min(games, key=lambda game: len(game.events)).events]
        laid = next(event for event in events if event["event"] == "family")
        stranger = next(card for card in animals.cards if not card.startswith(laid["family"]))
        events.insert(events.index(laid), laid | {"cards": [*laid["cards"][1:], stranger]})
        for event in events:
            room.tell(event)
            room.settle()
        for page in room.pages.values():
            expect(page.locator("#message")).to_contain_text(words(language)["won.match"].split("{")[0])
        assert room.kinds >= {"slip hint" if gentle == "yes" else "call called", "guide", "result won"}
