"""A table that is described and not filmed: it gives an estimator table views, as the tracker would."""

from dataclasses import replace
from itertools import count

import numpy as np

from companion.core.events import EVENT
from companion.live import entering
from vision.geometry import placed
from vision.table.tracks import corners
from vision.table.view import Rest, SeenDraw, TableView

SIZE, MIDDLE = (1280, 720), (0.5, 0.5)
_PLAIN_TWIN = 0.9995


def outline(place, along=0):
    return corners(placed(np.array(place) * SIZE + (along, 0), 70, 100, 0))


class Described:
    """`calls` gathers every call that a phone was shown."""

    def __init__(self, session):
        self.session, self.places, self.calls = session, list(session.seats.places), set()
        self.view, self._tracks = TableView(0, 1, SIZE, backs=(outline(MIDDLE),)), count(1)
        session.evening.now = lambda: round(self.view.t, 2)
        self.wait(4)

    def wait(self, seconds=1.5, seen=True, **changes):
        self.view = replace(self.view, **changes)
        for _ in range(round(4 * seconds)):
            self.view = replace(self.view, t=self.view.t + 0.25)
            if seen:
                self.session.saw(self.view)
            self.calls |= {call.rule for one in self.session.match.referee.rounds for call in one.calls}

    def lay(self, player, name, at=None, wait=1.5, since=None, **more):
        t, place = self.view.t, self.places[player] if at is None else at
        under = [one for one in self.view.cards if abs(np.mean(one.corners, 0) - np.array(place) * SIZE).max() < 95]
        landed = t - 0.2 if since is None else since, t
        tops = tuple(one.track for one in under)
        if under and under[-1].card == name:
            more = {"stayed": _PLAIN_TWIN} | more
        card = Rest(next(self._tracks), name, outline(place, 15 * len(under)), landed, on_top_of=tops, **more)
        self.wait(wait, cards=(*self.view.cards, card))
        return card

    def play(self, *plays):
        return [self.lay(*play) for play in plays]

    def draw(self):
        self.wait(0.5, draws=(*self.view.draws, SeenDraw(self.view.t, outline(MIDDLE))))

    def cover(self, card, state="covered", wait=1.5):
        self.wait(wait, cards=tuple(replace(c, state=state) if c.track == card.track else c for c in self.view.cards))

    def take(self, *cards, wait=1.5):
        self.wait(wait, cards=tuple(one for one in self.view.cards if one.track not in {c.track for c in cards}))

    def move(self, card, to, **more):
        self.take(card, wait=0.5)
        return self.lay(None, card.card, to, **more)

    def push(self, by):
        self.wait(3, cards=tuple(replace(c, corners=corners(np.array(c.corners) + by)) for c in self.view.cards))

    def sweep(self):
        self.take(*self.view.cards, wait=3)

    def restart(self, blind=1):
        """The tracker begins afresh. It shows nothing for `blind` seconds, and then finds what lies there."""
        t, cards, backs = self.view.t, self.view.cards, self.view.backs
        self.wait(blind, epoch=self.view.epoch + 1, cards=(), backs=(), draws=())
        anew = {card.track: next(self._tracks) for card in cards}
        found = [
            replace(
                card,
                track=anew[card.track],
                landed_between=(None, t),
                on_top_of=tuple(anew[track] for track in card.on_top_of if track in anew),
            )
            for card in cards
        ]
        self.wait(4, cards=tuple(found), backs=backs)

    def tap(self, event):
        self.session.change(entering.tell, EVENT.validate_python(event))

    @property
    def cards(self):
        return [(event.player, event.card) for event in self.session.match.events if event.event == "card"]

    @property
    def kinds(self):
        return [event.event for event in self.session.match.events]

    @property
    def scores(self):
        return self.session.match.referee.standing()[0]
