"""The readings of one round for each set of known hands. Each is followed only when somebody looks, and only once."""

import math
from collections import deque
from collections.abc import Collection, Sequence
from typing import NamedTuple

from companion.core.events import Event, Hand
from companion.games.love_letter.readings import Readings

_REMEMBERED = 24


class _Followed(NamedTuple):
    line: int
    seen: frozenset[int]
    readings: Readings


class Knowledge:
    def __init__(self, dealt: Readings, told: Sequence[tuple[int, Event]]) -> None:
        """`told` may grow."""
        self._dealt, self._told = _Followed(0, frozenset(), dealt), told
        self._followed: deque[_Followed] = deque(maxlen=_REMEMBERED)

    @property
    def work(self) -> int:
        """The least that any of them has left."""
        return min(followed.readings.work for followed in (self._dealt, *self._followed))

    def seeing(self, lines: Collection[int], before: float = math.inf) -> Readings:
        """Those of somebody who has seen the hands at these lines and no others."""
        seen = frozenset(line for line in lines if line < before)
        usable = (f for f in self._followed if f.line < before and f.seen == {at for at in seen if at <= f.line})
        start = max(usable, key=lambda followed: followed.line, default=self._dealt)
        rest = [(at, e) for at, e in self._told if start.line < at < before and (at in seen or not isinstance(e, Hand))]
        if not rest:
            return start.readings
        readings = start.readings.copy()
        for line, event in rest:
            readings.follow(line, event)
        self._followed.append(_Followed(rest[-1][0], seen, readings))
        return readings
