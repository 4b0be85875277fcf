"""Goes over every place where something has moved, once it is calm, whether or not it seems to have changed.

The quick search misses a card in the colours of the cloth, and one that it tried among too many knuckles.
"""

import cv2
import numpy as np

from vision.geometry import Array, Quad
from vision.table.motion import WITH_ITS_FINGERS, Motion

_EVERY = 0.25
"""Seconds between two places. Less costs CPU, and more finds a missed card later."""
_CALM = 0.6
"""Seconds for which a place must have been still. Less searches hands that pause."""
_REACH = 2
"""Patches to each side of a look's middle: a little over a card's length."""
_STIRRED = 0.2
"""The share of a card's place that moves between two looks if a card comes. More misses a squared one."""
_STILL = 0.9
"""The share that is calm once it has. More waits for every finger to leave."""
_CHANGED = 4
"""How many times more a place counts if it is not the table."""


class Audit:
    def __init__(self, motion: Motion) -> None:
        self._motion, self._at = motion, motion.t
        self._since: Array = np.full(motion.moving.shape, np.inf)
        """For each middle, from when a card could have come there without being looked for."""

    def due(self, place: Array, held: list[Quad]) -> tuple[Array, Array] | None:
        """The middles to try next, and since when a card could lie at each. `place` is a patch that fits on a card."""
        motion = self._motion
        if motion.t - self._at < _EVERY:
            return None
        masks: list[Array] = [
            1 - motion.still(motion.t - self._at),
            motion.still(_CALM) & ~motion.outline(held, WITH_ITS_FINGERS),
        ]
        moved, calm = (cv2.boxFilter(mask, cv2.CV_32F, place.shape[::-1]) for mask in masks)
        np.minimum(self._since, self._at, out=self._since, where=moved > _STIRRED)
        self._at, middles = motion.t, np.isfinite(self._since) & (calm > _STILL)
        if not middles.any():
            return None
        down, across = (_REACH * side for side in place.shape)
        # As many at once as will fit, and sooner where anything looks changed.
        worth = middles * (1 + _CHANGED * cv2.boxFilter(motion.foreground, cv2.CV_32F, place.shape[::-1]))
        sums = cv2.boxFilter(worth, -1, (2 * across, 2 * down), borderType=cv2.BORDER_CONSTANT)
        y, x = np.unravel_index(sums.argmax(), sums.shape)
        window, chosen = np.s_[max(0, y - down) : y + down, max(0, x - across) : x + across], np.zeros_like(middles)
        chosen[window] = middles[window]
        times, self._since[chosen] = self._since[chosen], np.inf
        return ((np.argwhere(chosen)[:, ::-1] + 0.5) * motion.shrink, times) if len(times) else None
