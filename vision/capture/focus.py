"""Notices a webcam hunting for focus. For that moment the picture is soft, and swells by a few pixels."""

import cv2
import numpy as np

from vision.geometry import Picture

_SOFT = 0.62
"""The share of its usual sharpness below which a picture is out of focus."""
_SETTLES = 4.0
"""Seconds in which a new sharpness becomes the usual one."""
_NOISE = 14
"""Levels."""


def sharpness(frame: Picture) -> float:
    """How much of each edge's step is taken within two pixels, whatever the picture shows."""
    rows = np.ascontiguousarray(frame[::10, :, 1])
    near, far = (
        cv2.sumElems(cv2.subtract(cv2.absdiff(rows[:, gap:], rows[:, :-gap]), np.array([_NOISE], float)))[0]
        for gap in (2, 8)
    )
    return float((near + 100) / (far + 200))


class Focus:
    def __init__(self) -> None:
        self._usual, self._t = 0.0, -np.inf
        self.hunting = False

    def see(self, frame: Picture, t: float) -> None:
        now = sharpness(frame)
        self.hunting = now < _SOFT * self._usual
        self._usual += (now - self._usual) * min(1, (t - self._t) / _SETTLES * (5 if now > self._usual else 1))
        self._t = t
