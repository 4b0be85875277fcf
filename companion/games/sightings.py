"""The rests that table views have shown, remembered after they have ended."""

import math
from collections.abc import Iterator

import numpy as np

from companion.games.sameness import cost_of_being
from companion.games.sight import Sight
from vision.geometry import Array, centre, project
from vision.table.view import NO_VIEW, SeenDraw, TableView

_SWEPT = 2.5
"""Seconds with no face on the table, after which none is an old one put back. Less ends a round for a counted pile."""
_PUT_BACK = 10.0
"""Seconds for which a card of the last round is remembered after it has gone, in case it is put down again."""
_LATEST = 12
"""Earlier rests of its name that a new one is set against. Older ones have long been seen again, or gone."""


class Sightings:
    def __init__(self) -> None:
        self.view = NO_VIEW
        self.sights: dict[int, Sight] = {}
        """By track, as they were reported."""
        self.draws: list[SeenDraw] = []
        self.began = -np.inf
        """When this epoch was first seen."""
        self.changed_at = -np.inf
        """When a rest last came, went, or changed its name or its likes."""
        self._drawn_at, self._sweeps = -np.inf, 0

    def see(self, view: TableView, counting: bool = True) -> None:
        """What lands while the camera is not `counting` is stale."""
        if view.epoch != self.view.epoch:
            self.sights, self.draws, self.began = {}, [], view.t
            self._drawn_at = -np.inf
        if view.cards != self.view.cards or view.epoch != self.view.epoch:
            self._follow(view, counting)
            self._compare(view.t)
        for seen in view.cards:
            if seen.state != "covered":
                self.sights[seen.track].seen_at = view.t
        fresh = [draw for draw in view.draws if draw.t > self._drawn_at]
        self._drawn_at = max([self._drawn_at, *(draw.t for draw in fresh)])
        self.draws += fresh if counting else []
        self.view = view

    def _follow(self, view: TableView, counting: bool) -> None:
        if not self.view.cards and view.t - self.changed_at > _SWEPT:
            self._sweeps += sum(one.sweeps == self._sweeps and not one.origin for one in self.sights.values()) > 1
        for seen in view.cards:
            if sight := self.sights.get(seen.track):
                self.changed_at = self.changed_at if seen.card == sight.seen.card else view.t
                sight.seen, sight.gone_at = seen, None
            else:
                home = project(np.linalg.inv(view.camera), centre(np.array(seen.corners)))[0]
                self.sights[seen.track] = Sight(seen, view.t, home, view.t, self._sweeps, in_a_pause=not counting)
                self.changed_at = view.t
        for seen in view.cards:
            # A pile that is pushed about out of sight can seem to change its order.
            above = {track for track, sight in self.sights.items() if seen.track in sight.laid_on}
            self.sights[seen.track].laid_on |= set(seen.on_top_of) - above
        lying = {seen.track for seen in view.cards}
        for track, sight in self.sights.items():
            if track not in lying and sight.gone_at is None:
                sight.gone_at = self.changed_at = view.t

    def _compare(self, t: float) -> None:
        """Work out afresh which rests may be which, and pair off those that look it, the plainest first."""
        sights = list(self.sights.values())
        for place, sight in enumerate(sights):
            likes = dict(_likes(sight, sights[:place], sights[place + 1 :]))
            self.changed_at = self.changed_at if likes == sight.likes else t
            sight.likes, sight.origin, sight.successor = likes, None, None
        pairs = [(new, old) for new in sights for old, cost in new.likes.items() if cost < 0]
        for new, old in sorted(pairs, key=lambda pair: (pair[0].likes[pair[1]], pair[0].at, -pair[1].at)):
            if not (new.origin or old.successor):
                new.origin, old.successor = old, new

    def home(self, sight: Sight) -> Array:
        """Where a card landed, in the picture as it now is."""
        return np.asarray(project(np.array(self.view.camera), sight.home)[0])

    def retire(self, keep: frozenset[Sight] = frozenset()) -> None:
        """The round is over: what lies there belongs to no other."""
        for sight in self.sights.values():
            sight.retired |= sight not in keep
        recent = self.view.t - _PUT_BACK
        self.sights = {k: s for k, s in self.sights.items() if s.gone_at is None or s.gone_at > recent or s in keep}
        self.draws = []


def _likes(sight: Sight, earlier: list[Sight], later: list[Sight]) -> Iterator[tuple[Sight, float]]:
    known = {old.seen.card for old in earlier if old.seen.track in sight.laid_on} | {sight.seen.card}
    another = any(one.came_with(sight) and one.seen.card not in known for one in later)
    named = [
        place for place, old in enumerate(earlier) if (old.seen.card, old.sweeps) == (sight.seen.card, sight.sweeps)
    ]
    for place in named[-_LATEST:]:
        if (cost := cost_of_being(sight, earlier[place], earlier[place + 1 :], another)) < math.inf:
            yield earlier[place], cost
