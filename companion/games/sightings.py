"""The cards that table views have shown, remembered through their moves and after they have gone."""

import math
from dataclasses import dataclass

import numpy as np

from vision.geometry import Array, Quad, centre, project
from vision.table.view import CARRIED, MOVED, NO_VIEW, SeenCard, SeenDraw, TableView


@dataclass(eq=False)
class Sight:
    """One track."""

    seen: SeenCard
    at: float
    """When it was first shown."""
    home: Array
    """Where it landed, in the epoch's first frame."""
    origin: "Sight | None"
    p_new: float
    seen_at: float
    """When it was last in view, or under cards that were."""
    has_moved: bool = False
    successor: "Sight | None" = None
    gone_at: float | None = None
    stale: bool = False
    """It belongs to no round that is being played."""
    laid_on: frozenset[int] = frozenset()
    """The tracks that it has ever lain on, which still tells their order once they have gone."""

    @property
    def quad(self) -> Quad:
        return np.array(self.seen.corners, np.float32)

    @property
    def present(self) -> bool:
        """It lay there before the camera looked."""
        return self.seen.landed_between[0] is None

    @property
    def first(self) -> "Sight":
        """The same card as it first landed."""
        sight = self
        while sight.origin:
            sight = sight.origin
        return sight

    @property
    def now(self) -> "Sight":
        """The same card where it last lay."""
        sight = self
        while sight.successor:
            sight = sight.successor
        return sight


class Sightings:
    def __init__(self) -> None:
        self.view = NO_VIEW
        self.sights: dict[int, Sight] = {}
        self.draws: list[SeenDraw] = []
        self.began = -np.inf
        """When this epoch was first seen."""
        self.changed_at = -np.inf
        """When a card last came, went or was named anew."""
        self._drawn_at = -np.inf

    def see(self, view: TableView, counting: bool = True) -> None:
        """What lands while the camera is not `counting` never counts."""
        if view.epoch != self.view.epoch:
            self.sights, self.draws, self.began = {}, [], view.t
            self._drawn_at = -np.inf
        if view.cards != self.view.cards or view.epoch != self.view.epoch:
            self._follow(view, counting)
        for seen in view.cards:
            if seen.state != "covered":
                self.sights[seen.track].seen_at = view.t
        fresh = [draw for draw in view.draws if draw.t > self._drawn_at]
        self._drawn_at = max([self._drawn_at, *(draw.t for draw in fresh)])
        self.draws += fresh if counting else []
        self.view = view

    def _follow(self, view: TableView, counting: bool) -> None:
        lying = {seen.track for seen in view.cards}
        for seen in view.cards:
            if seen.track in self.sights:
                sight = self.sights[seen.track]
                sight.has_moved |= seen.corners != sight.seen.corners
                self.changed_at = self.changed_at if seen.card == sight.seen.card else view.t
                if seen.p_new > sight.seen.p_new:  # The card that it might have been has turned up.
                    if sight.origin:
                        sight.origin.successor = None
                    sight.origin, sight.p_new, self.changed_at = None, seen.p_new, view.t
                sight.seen, sight.gone_at = seen, None
                continue
            origin = self.sights.get(seen.same_as or -1) if seen.p_new < MOVED else None
            home = project(np.linalg.inv(view.camera), centre(np.array(seen.corners)))[0]
            sight = self.sights[seen.track] = Sight(seen, view.t, home, origin, seen.p_new, view.t, origin is not None)
            sight.stale = not counting or bool(origin and origin.stale)
            if origin:
                self._link(origin, sight, lying)
            self.changed_at = view.t
        for seen in view.cards:
            # A pile that is pushed about out of sight can seem to change its order.
            above = {track for track, sight in self.sights.items() if seen.track in sight.laid_on}
            self.sights[seen.track].laid_on |= set(seen.on_top_of) - above
        for track, sight in self.sights.items():
            if track not in lying and sight.gone_at is None:
                sight.gone_at = self.changed_at = view.t
                # A hand hid its place while it was carried off, so it seemed to be in two places.
                for other in (s for s in self.sights.values() if s.seen.same_as == track and self._may_be(s, sight)):
                    other.origin, other.p_new, other.has_moved, sight.successor = sight, CARRIED, True, other
                    other.stale |= sight.stale

    def _link(self, origin: Sight, sight: Sight, lying: set[int]) -> None:
        """A card is in one place. Of two that may be it, it is the one that has been played on, or else the nearer."""
        if (rival := origin.successor) and CARRIED in (rival.p_new, sight.p_new):
            if rival.now.seen.track not in lying:
                origin = sight.origin = rival.now
            else:
                played_on = any(rival.seen.track in one.laid_on for one in self.sights.values())
                by_nearness = sorted((rival, sight), key=lambda one: (one.p_new, math.dist(one.home, origin.home)))
                sight, other = (rival, sight) if played_on else by_nearness
                other.origin, other.p_new = None, 1
        origin.successor = sight

    @staticmethod
    def _may_be(sight: Sight, earlier: Sight) -> bool:
        unseen = earlier.seen_at <= sight.seen.landed_between[1] and not earlier.successor
        return unseen and not sight.origin and earlier.seen.track not in sight.seen.on_top_of and not sight.gone_at

    def may_have_moved(self, sight: Sight) -> bool:
        """Whether this may be a known card whose old place is still hidden."""
        earlier = self.sights.get(sight.seen.same_as or -1)
        return bool(earlier and earlier.seen.state == "covered" and self._may_be(sight, earlier))

    def home(self, sight: Sight) -> Array:
        """Where a card landed, in the picture as it now is."""
        return np.asarray(project(np.array(self.view.camera), sight.home)[0])

    def retire(self, keep: frozenset[Sight] = frozenset()) -> None:
        """The round is over: what lies there belongs to no other."""
        for sight in self.sights.values():
            sight.stale |= sight not in keep
        # A card that has just gone may yet be put down again, and must then be known for what it is.
        recent = self.view.t - 10
        self.sights = {k: s for k, s in self.sights.items() if s.gone_at is None or s.gone_at > recent or s in keep}
        self.draws = []
