"""Goes over every place where something has moved, once it is calm, whether or not it seems to have changed.

The quick search misses a card in the colours of the cloth, and one that it tried among too many knuckles.
"""

import cv2
import numpy as np

from vision.geometry import Array, Quad
from vision.table.motion import Motion

_EVERY, _CALM = 0.25, 0.6
"""Seconds: between two places, which bounds the cost; and for which a place must have been still."""
_SIDE = 2.4
"""Card lengths: the square that one look takes in."""
_STIRRED, _STILL = 0.35, 0.9
"""Shares of a card's place: that have moved since it was last looked at, and that are calm now."""


class Audit:
    def __init__(self, motion: Motion) -> None:
        self._motion, self._at = motion, motion.t
        self._stirred_at: Array = np.full(motion.moving.shape, np.inf)
        """When each pixel first moved after the last look at it."""

    def due(self, place: Array, held: list[Quad]) -> tuple[Array, float] | None:
        """The middles to try next, and since when a card could lie there. `place` is a patch that fits on a card."""
        motion = self._motion
        np.minimum(self._stirred_at, motion.t, out=self._stirred_at, where=motion.moving.view(bool))
        if motion.t - self._at < _EVERY:
            return None
        self._at, stirred = motion.t, np.isfinite(self._stirred_at).view(np.uint8)
        calm: Array = motion.still(_CALM) & ~motion.outline(held, 1.25)
        moved, still = (cv2.boxFilter(mask, cv2.CV_32F, place.shape[::-1]) for mask in (stirred, calm))
        if not (middles := (moved > _STIRRED) & (still > _STILL)).any():
            return None
        # What has moved all over goes first, as a card's place has.
        y, x = np.unravel_index((moved * middles).argmax(), moved.shape)
        down, across = (round(_SIDE / 0.6 * side / 2) for side in place.shape)
        window = np.s_[max(0, y - down) : y + down, max(0, x - across) : x + across]
        chosen = np.zeros_like(stirred)
        chosen[window] = middles[window]
        times = self._stirred_at[cv2.bitwise_and(cv2.dilate(chosen, place), stirred) > 0]
        self._stirred_at[cv2.dilate(chosen, place[::2, ::2]) > 0] = np.inf
        return (np.argwhere(chosen)[:, ::-1] + 0.5) * motion.shrink, round(float(np.median(times)), 2)
