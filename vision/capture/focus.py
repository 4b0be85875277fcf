"""Notices a webcam hunting for focus. For that moment the picture is soft, and swells by a few pixels."""

import cv2
import numpy as np

from vision.geometry import Array, Picture

_SOFT = 0.62
"""The share of its usual sharpness below which a picture is out of focus."""
_SETTLES = 4.0
"""Seconds in which a new sharpness becomes the usual one."""
_NOISE = 14
"""Levels."""


def _edges(frame: Picture) -> Array:
    """How much sharp edge the picture has, and how much of each edge's step is taken within two pixels."""
    rows = np.ascontiguousarray(frame[::10, :, 1])
    near, far = (
        cv2.sumElems(cv2.subtract(cv2.absdiff(rows[:, gap:], rows[:, :-gap]), np.array([_NOISE], float)))[0]
        for gap in (2, 8)
    )
    return np.array([near, (near + 100) / (far + 200)])


class Focus:
    def __init__(self) -> None:
        self._usual, self._t = np.zeros(2), -np.inf
        self.hunting = False

    def see(self, frame: Picture, t: float) -> None:
        now = _edges(frame)
        # An arm that comes over a plain table adds soft edges, but only a blur takes the sharp ones away.
        self.hunting = bool((now < _SOFT * self._usual).all())
        self._usual += (now - self._usual) * np.minimum(1, (t - self._t) / _SETTLES * np.where(now > self._usual, 5, 1))
        self._t = t
