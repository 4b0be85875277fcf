"""Whole evenings through the routes, by honest players who slip, correct, undo, join and lose the server."""

from collections import Counter
from random import Random

import pytest

from companion.core.events import Card, Hand, renumbered
from companion.core.record import parse
from companion.core.store import Store
from companion.games.catalog import start_referee
from companion.games.happy_families.players import FamilyGame
from companion.games.love_letter.players import CLASSIC, LetterGame
from companion.live.setup import Setup
from tests.helpers import END, NAMES, adjust, card
from tests.live.conftest import app_of, phone_at
from tests.sessions import OpenSession


class Evening:
    """It keeps its own score by name, and its own list of the plays that were acknowledged."""

    def __init__(self, home, finder, seed, game):
        self.home, self.finder, self.rng, self.game = home, finder, Random(seed), game
        self.names, self.scores, self.plays, self.cookies = list(NAMES[:3]), Counter(), [], None
        self.hands = self.rng.random() < 0.5
        self.session = OpenSession(Store(home), finder)
        options = {"hearts": 99} if game == "love-letter" else {}
        rules = "standard" if game == "love-letter" else "last-family"
        self.session.start(Setup(game=game, rules=rules, players=self.names, options=options))
        self.connect()
        self.phone.sit("policeman")

    def connect(self):
        app = app_of(self.session)
        self.phone, self.other = phone_at(app, self.cookies), phone_at(app)
        self.cookies = self.phone.cookies

    def restart(self):
        self.session.store.close()
        before, self.session = self.session, OpenSession(Store(self.home), self.finder)
        self.session.camera.reader, self.session.evening.cards = before.camera.reader, before.evening.cards
        self.session.evening.deck_folder = before.evening.deck_folder  # Loading the deck again would only take time.
        assert self.session.resume()
        self.connect()

    def slip(self, event):
        """A wrong card goes in, and is put right in one of the ways that the page offers."""
        way = self.rng.choice(["undo", "delete", "change", "take-back"])
        wrong = card(event.player, self.rng.choice([name for name in CLASSIC if name != event.card]))
        calls = self.phone.enter(wrong)["round"]["calls"]
        entry = self.phone.timeline()[-1]
        if way == "take-back" and calls:
            self.phone.rule(self.rng.choice(["take-back", "out", "play-on"]))
            self.phone.undo()
        if way == "change":
            assert self.phone.put(f"/api/events/{entry['id']}", json={"event": event.known()}).is_success
        elif way == "delete":
            assert self.phone.delete(f"/api/events/{entry['id']}").is_success
        else:
            self.phone.undo()
        return way == "change"

    def enter(self, event, may_slip):
        if isinstance(event, Hand):
            assert (answer := self.phone.show(event.player, *event.cards)).is_success, answer.text
        elif not (may_slip and isinstance(event, Card) and self.rng.random() < 0.2 and self.slip(event)):
            self.phone.enter(event.known())
        self.plays += [(event.player, event.card)] if event.event in ("card", "ask") else []

    def maybe_check(self):
        """Somebody doubts an honest play, and then thinks better of it or lets it lapse."""
        match = self.other.match()
        lines = match["round"]["challengeable"]
        if lines and lines[-1] == match["events"] + 1 and self.rng.random() < 0.15:
            assert self.other.tell({"event": "challenge", "line": lines[-1]}).is_success
            if self.rng.random() < 0.5:
                self.other.delete(f"/api/events/{self.other.match()['round']['check']['id']}")

    def round(self, first):
        match = self.phone.match()
        if self.game == "love-letter":
            game = LetterGame("standard", len(self.names), self.rng, first=first).play()
            events, points = game.seen("hands" if self.hands else "told"), game.hearts
        else:
            events = FamilyGame(self.session.evening.cards, len(self.names), self.rng).play().events
            points = [sum(e.event == "family" and e.player == p for e in events) for p in range(len(self.names))]
        seats = tuple(match["seated"].index(p) if p in match["seated"] else -1 for p in range(len(match["players"])))
        started = False
        events = [renumbered(event, seats) for event in events]
        for event, following in zip(events, [*events[1:], None], strict=True):
            self.enter(event, may_slip=started and self.phone.match()["phase"] == "playing")
            started |= isinstance(event, Card)
            # A challenge says that nobody went out. Where the hands are known, that is judged at once.
            if not (self.hands and getattr(following, "role", None) == "discard"):
                self.maybe_check()
            if self.rng.random() < 0.03:
                self.restart()
            assert self.other.match()["round"]["calls"] == []
        self.scores.update(dict(zip(self.names, points, strict=True)))
        return points.index(max(points))

    def between_rounds(self):
        if self.game != "love-letter" or self.rng.random() < 0.5:
            self.other.enter(END)
        if self.rng.random() < 0.3:
            name = self.rng.choice(self.names)
            self.other.enter(adjust(self.other.match()["players"].index(name), 1))
            self.scores[name] += 1
        if self.rng.random() < 0.4:
            names = self.rng.sample(NAMES[:5], self.rng.randint(2, 4))
            self.other.seat(*names, renamed={})
            if self.rng.random() < 0.3 and names != self.names:
                self.other.undo()
            else:
                self.names = names

    def audit(self):
        match = self.other.match()
        assert [match["players"][player] for player in match["seated"]] == self.names
        assert match["scores"] == [self.scores[name] for name in match["players"]]
        for phone in (self.phone, self.other):
            referee, events = parse(phone.export().encode(), start_referee)
            assert referee.standing().scores == match["scores"]
            assert [call for one in referee.rounds for call in one.calls] == []
            assert [(e.player, e.card) for e in events if e.event in ("card", "ask")] == self.plays


@pytest.mark.parametrize(
    ("game", "seed", "rounds"), [*(("love-letter", seed, 5) for seed in range(4)), ("happy-families", 0, 2)]
)
def test_an_honest_evening_has_no_call_loses_nothing_and_replays_to_its_score(home, finder, game, seed, rounds):
    evening, first = Evening(home, finder, seed, game), 0
    for _ in range(rounds):
        first = evening.round(first % len(evening.names))
        evening.between_rounds()
        evening.audit()
