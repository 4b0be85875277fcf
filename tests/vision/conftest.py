from itertools import chain

import numpy as np
import pytest

from companion.games.sightings import Sightings
from vision.synthetic.stage import Setting, Stage
from vision.table.tracker import Tracker

SEAT = np.array([640.0, 590.0])


class Watched:
    """A drawn table with a draw pile, under the tracker."""

    def __init__(self, reader, deck, spoil=lambda frame: frame, **setting):
        self.spoil = spoil
        self.stage, self.tracker, self.deck = Stage(Setting(**setting), np.random.default_rng(2)), Tracker(reader), deck
        self.pile, self.sightings = self.card("back", self.stage.middle - SEAT), Sightings()
        self.stage.things.append(self.pile)
        self.stage.clutter()
        self.news(self.stage.wait(0.3))

    def card(self, name, offset=(0, 0), angle=0.0):
        return self.stage.card(self.deck.pictures[name][0], SEAT + offset, angle)

    def news(self, frames, then=1):
        """The rests that any view showed and that look like no known card again, from the bottom up."""
        known, sights = set(self.sightings.sights), {}
        for frame, t in chain(frames, self.stage.wait(then)):
            self.sightings.see(self.tracker.see(self.spoil(frame), t))
            sights |= self.sightings.sights
        new = [sight.seen for track, sight in sights.items() if track not in known and not sight.origin]
        order = [card.track for card in self.tracker.view.cards]
        return [card.card for card in sorted(new, key=lambda card: [*order, card.track].index(card.track))]

    def lay(self, *things, stay=0.3):
        return self.news(self.stage.visit(SEAT, things[-1].at + (0, 25), things, stay=stay))

    @property
    def lying(self):
        return [card.card for card in self.tracker.view.cards if not self.sightings.sights[card.track].successor]


@pytest.fixture
def table(court_reader, court):
    return Watched(court_reader, court)
