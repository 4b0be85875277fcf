"""Whether the draw pile has run out, and whether the table has been cleared for the next deal.

Families also leave the picture in mid-round: they are squared up under a hand, turned over or put aside.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from companion.games.happy_families.round import family_of
from companion.games.sight import Sight
from companion.games.sightings import Sightings
from vision.geometry import centre, length

_PILE_GONE = 1.5
"""Seconds for which a draw pile may be out of sight, to be squared."""
_ALL_READ = 3.0
"""Seconds in which a camera that has just started finds what lies there, and a family that is moved shows again."""
_DEALING = 20.0
"""Seconds. Nobody shuffles, deals and collects a family in less."""
_WITHIN_REACH = 2.5
"""Card lengths from where a family lay, within which a hand may be hiding it."""


class Clearing:
    def __init__(self, table: Sightings) -> None:
        self._table, self._epoch = table, table.view.epoch
        self._pile_seen_at: float | None = None
        self._last_lying: Sequence[Sight] = ()
        self._lying_at = self._hidden_at = table.view.t
        """When a face last lay on the table, and when a hand could last have been hiding it."""
        self._left_over: dict[str, float] = {}
        """The families of the last round, and when each last lay on the table."""
        self.has_pile = False

    def see(self, lying: Sequence[Sight], has_pile: bool) -> None:
        view = self._table.view
        if view.epoch != self._epoch:  # Another camera, or clock. That it shows nothing yet means nothing.
            self._epoch, self._pile_seen_at, self._last_lying = view.epoch, None, ()
            self._lying_at, self._left_over = view.t, dict.fromkeys(self._left_over, view.t)
        self.has_pile = has_pile
        self._pile_seen_at = view.t if has_pile else self._pile_seen_at
        if lying:
            self._last_lying, self._lying_at = lying, view.t
        if lying or any(self._is_hidden(sight) for sight in self._last_lying):
            self._hidden_at = view.t
        self._follow_the_left_over(lying)

    def _is_hidden(self, sight: Sight) -> bool:
        places = np.array(self._table.view.hidden).reshape(-1, 2)
        nearest = np.linalg.norm(places - centre(sight.quad), axis=1).min(initial=math.inf)
        return bool(nearest < _WITHIN_REACH * length(sight.quad))

    def _follow_the_left_over(self, lying: Sequence[Sight]) -> None:
        t, patience = self._table.view.t, _ALL_READ if self.has_pile else _DEALING
        self._left_over = {family: at for family, at in self._left_over.items() if t - at < patience}
        for sight in lying:
            if (family := family_of(sight.seen.card)) in self._left_over:
                sight.retired, self._left_over[family] = True, t

    def start_round(self, were_down: Iterable[str]) -> None:
        """Those families do not count again until they have been away for long enough to be dealt."""
        self._left_over, self._last_lying = dict.fromkeys(were_down, self._lying_at), ()
        self.forget_the_pile()

    def forget_the_pile(self) -> None:
        self._pile_seen_at = None

    @property
    def pile_has_gone(self) -> bool:
        return self._pile_seen_at is not None and self._table.view.t - self._pile_seen_at > _PILE_GONE

    @property
    def is_bare(self) -> bool:
        """No face has shown for a while."""
        return self._table.view.t - self._lying_at > _ALL_READ

    @property
    def was_swept(self) -> bool:
        """The same, and this camera saw the families go."""
        return self.is_bare and bool(self._last_lying)

    @property
    def stays_swept(self) -> bool:
        """The same, for long and in plain view."""
        return self.was_swept and self._table.view.t - self._hidden_at > _DEALING
