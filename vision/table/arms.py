"""From which side the arm came that brought a card. On a pile that everybody shares, nothing else says whose it is."""

from collections import deque

import numpy as np

from vision.geometry import Array, Quad, centre, length
from vision.table.motion import Motion
from vision.table.view import Point

_TURNS = np.linspace(0, 2 * np.pi, 36, endpoint=False)
_WAYS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_ALONG = np.linspace(0.8, 3, 10)
"""Card lengths from a card's middle: past its edge, and as far as the forearm."""
_REMEMBERED = 64
"""Frames: about four seconds."""
_BEFORE, _AFTER = 0.6, 0.15
"""Seconds around a card's coming to rest in which its own arm is the one in view."""
_AN_ARM = 0.35
"""The share of a ray that is not the table."""
_LINGERING = 0.5
"""How much less such an arm counts."""
_TWO_ARMS = 0.4
"""The share of the plainest arm's showing at which another leaves it open whose card it is."""


class Arms:
    def __init__(self, motion: Motion) -> None:
        self._motion, self._seen = motion, deque[tuple[float, Array]](maxlen=_REMEMBERED)

    def see(self) -> None:
        self._seen.append((self._motion.t, self._motion.foreground))

    def way_to(self, quad: Quad, at_rest: float) -> Point | None:
        """A step of length 1 from the card along the arm, if one was seen."""
        spots = (centre(quad) + _WAYS[:, None] * _ALONG[:, None] * length(quad)) / self._motion.shrink
        x, y = np.clip(spots, 0, np.array(self._motion.foreground.shape[::-1]) - 1).astype(int).transpose(2, 0, 1)
        rays = [mask[y, x].mean(axis=1) for t, mask in self._seen if at_rest - _BEFORE <= t <= at_rest + _AFTER]
        # A hand that lay there already did not bring it.
        before = [mask[y, x].mean(axis=1) for t, mask in self._seen if t < at_rest - 2 * _BEFORE][-1:]
        rays = [ray * (1 - _LINGERING * before[0]) for ray in rays] if before else rays
        if not rays or np.max(rays) < _AN_ARM:
            return None
        filled = (np.array(rays) ** 3).sum(axis=0)
        near_the_best = _WAYS[filled.argmax()] @ _WAYS.T > 0.8
        if filled[_WAYS[filled.argmax()] @ _WAYS.T < 0.5].max() > _TWO_ARMS * filled.max():
            return None
        way = (filled * near_the_best) @ _WAYS
        across, down = (way / np.linalg.norm(way)).round(2).tolist()
        return across, down
