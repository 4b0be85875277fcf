"""Notices that everybody plays onto one pile, and says whose each card on it is likely to be."""

import logging
import math
from collections.abc import Sequence

import numpy as np

from companion.games.seats import Place, Seats
from companion.games.sight import Sight
from vision.geometry import Array, centre, length

_INWARDS = 0.4
"""How far towards the middle such a pile lies at least. Less takes one player's pile for it."""
_OFF_CENTRE = 0.3
"""The same if one of its cards plainly came from afar."""
_ON_IT = 1.0
"""Card lengths from another of its cards."""
_SPREAD = 0.45
"""Radians by which an arm is usually off the line to its seat."""
_WRONG_ARM = 3.5
"""The most that another arm's word can cost. More calls more cheats, and more honest players."""
_AMONG_OTHERS = 2.0
"""The same if the pile was hidden for so long that other arms came and went."""
_LONG_HIDDEN = 1.2
"""Seconds."""
_log = logging.getLogger(__name__)


class SharedPile:
    def __init__(self, seats: Seats) -> None:
        self._seats, self._places = seats, list[Place]()
        self.cards: list[Sight] = []
        self._usual = False
        """The last round was played so."""

    def forget(self) -> None:
        self._usual, self.cards, self._places = bool(self.cards), [], []

    def costs(self, sight: Sight, seated: Sequence[int]) -> dict[int, float]:
        """Of each player's having laid this card, going by its arm. The likeliest is first, and costs nothing."""
        if sight.seen.arm is None:
            return dict.fromkeys(seated, 0)
        ways: Array = np.array([self._places[player] for player in seated]) * self._seats.size - sight.home
        angles = np.arccos(np.clip(ways @ sight.seen.arm / np.linalg.norm(ways, axis=1), -1, 1))
        costs, most = (angles / _SPREAD) ** 2 / 2, _AMONG_OTHERS if sight.hidden_for > _LONG_HIDDEN else _WRONG_ARM
        return {seated[seat]: min(most, float(costs[seat] - costs.min())) for seat in np.argsort(costs)}

    def whose_arm(self, sight: Sight, seated: Sequence[int]) -> int | None:
        """The likeliest player to have laid this card, if an arm was seen."""
        return next(iter(self.costs(sight, seated))) if sight.seen.arm else None

    def follow(self, sights: Sequence[Sight], seated: Sequence[int]) -> list[Sight]:
        """`sights` are the round's cards, less those set aside. Returns the ones that have just joined the pile."""
        if not self._places or not sights:
            self._places = list(self._seats.places)
        before = self.cards = [sight for sight in self.cards if sight in sights]
        if not before and self._begins([sight for sight in sights if not sight.origin], seated):
            # The nearest seat has drifted towards what seemed to be its own pile.
            self.cards, self._seats.places = [next(s for s in sights if not s.origin)], list(self._places)
        for sight in sights:
            if sight not in self.cards and any(_is_on(sight, other) for other in self.cards):
                self.cards = [*self.cards, sight]
        return [sight for sight in self.cards if sight not in before]

    def _begins(self, laid: Sequence[Sight], seated: Sequence[int]) -> bool:
        seats = Seats(self._places)
        seats.size = self._seats.size
        if not laid or not all(_is_on(sight, laid[0]) for sight in laid):
            return False
        nearest, inwards = seats.nearest(laid[0].quad, seated)
        arms = {self.whose_arm(sight, seated) for sight in laid}
        from_afar = len(laid) > 1 and any(self.costs(sight, seated)[nearest] >= _WRONG_ARM for sight in laid)
        _log.debug("one pile? %d cards, %.2f inwards from seat %d, arms %s", len(laid), inwards, nearest, arms)
        if inwards < (_OFF_CENTRE if from_afar else _INWARDS):
            return False
        # A player who lays two cards in a row at their own seat is seen to bring both, and none lays three.
        return self._usual or (len(laid) == 2 and arms != {nearest}) or len(laid) > 2


def _is_on(sight: Sight, other: Sight) -> bool:
    return math.dist(centre(sight.quad), centre(other.quad)) < _ON_IT * length(sight.quad)
