"""What the lamp and the webcam do to the picture: light, exposure, colour, shape, focus and noise."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Picture
from vision.synthetic.hand import FPS
from vision.synthetic.lens import Barrel, Sway
from vision.synthetic.paint import noise, to_bytes
from vision.synthetic.surfaces import wood

_SETTLING = 1.2
"""Seconds in which automatic exposure and white balance get most of the way."""
_BALANCE = 0.4
"""How far white balance goes, as a share of what exposure does: it trusts greys more than the mean colour."""
_HUNT = (0.6, 1.2, 1.9, 2.2, 1.5, 0.7, 0, 0.8, 1.3, 0.9, 0.5)
"""The blur, in pixels, at each frame of a search for focus: out, back, a little too far, and back."""
_SPARE_ROWS = 64
"""Rows by which the noise is taller than the picture, so that each frame cuts another piece from it."""


@dataclass(frozen=True)
class Setting:
    surface: Callable[[Generator, int, int], Picture] = wood
    size: tuple[int, int] = (1280, 720)
    card: float = 120
    """A card's length in pixels, in the middle of the picture."""
    tilt: float = 0
    """Degrees from the vertical."""
    light: tuple[float, float, float] = (1, 1, 1)
    glare: bool = False
    grain: int = 8
    """The sensor's noise, from its least to its most, in levels of 255."""
    drift: float = 0
    """How much of a change in the picture's mean colour automatic exposure and white balance undo, from 0 to 1."""
    hunting: float = 0
    """Searches for focus a minute."""
    shutter: float = 0
    """Seconds of exposure, over which what moves is blurred."""
    overexposure: float = 1
    """How many times too much light the sensor takes in."""
    barrel: float = 0
    """The share by which a wide lens enlarges the middle of the picture."""
    sway: float = 0
    """Pixels by which the camera swings on its arm."""


WEBCAM = Setting(grain=12, drift=0.6, hunting=1, shutter=1 / 50)
"""A cheap webcam indoors, with everything left on automatic."""


class Webcam:
    def __init__(self, setting: Setting, rng: Generator) -> None:
        self._setting, self._rng = setting, rng
        width, height = setting.size
        self._grain = [rng.integers(0, setting.grain, (height + _SPARE_ROWS, width, 3), np.uint8) for _ in range(3)]
        self._glare = None
        if setting.glare:
            y, x = np.ogrid[:height, :width]
            spot = np.exp(-(((x - 0.52 * width) / (0.07 * width)) ** 2) - ((y - 0.8 * height) / (0.1 * height)) ** 2)
            self._glare = np.dstack([to_bytes(spot * 90)] * 3)
        self._barrel = Barrel(setting.size, setting.barrel) if setting.barrel else None
        self._sway = Sway(setting.sway, rng) if setting.sway else None
        self._gain, self._wander, self._hunt = np.ones(3), np.zeros(3), list[float]()
        self._aim: Picture | None = None
        self.switch_lamp(1)

    def switch_lamp(self, strength: float) -> None:
        width, height = self._setting.size
        uneven = 1 + 0.07 * noise(self._rng, width, height, width, height)
        self._lamp = cv2.merge([to_bytes(uneven * (colour * strength * 120)) for colour in self._setting.light])
        self._light, self._tint, self._strength = self._lamp, np.ones(3), strength

    def _adapt(self, picture: Picture) -> None:
        mean = (picture[::24, ::24].mean(axis=(0, 1)) + 1) * self._strength
        self._aim = mean if self._aim is None else self._aim
        self._wander = 0.99 * self._wander + self._rng.normal(0, 0.004, 3)
        wanted = (self._aim / mean * np.exp(self._wander)) ** self._setting.drift
        self._gain += (wanted - self._gain) / (_SETTLING * FPS)
        tint = (self._gain / self._gain.mean()) ** _BALANCE
        # White balance moves in steps, as a webcam's does. That also spares most frames the work.
        if np.abs(tint - self._tint).max() > 0.006:
            self._tint, self._light = tint, cv2.transform(self._lamp, np.diag(tint))

    def expose(self, picture: Picture, t: float) -> Picture:
        """Turns a picture of the table into a frame, and spoils the picture."""
        if self._setting.drift:
            self._adapt(picture)
        exposure = self._setting.overexposure * (1 + 0.03 * np.sin(t / 3)) * self._gain.mean()
        cv2.multiply(picture, self._light, dst=picture, scale=exposure / 128)
        if self._glare is not None:
            cv2.add(picture, self._glare, dst=picture)
        if self._sway:
            picture = self._sway.moved(picture, t)
        if self._barrel:
            picture = self._barrel.bent(picture)
        if not self._hunt and self._rng.random() < self._setting.hunting / 60 / FPS:
            self._hunt = list(_HUNT)
        if self._hunt and (blur := self._hunt.pop(0)):
            picture = cv2.GaussianBlur(picture, (0, 0), blur)
        grain, row = self._grain[self._rng.integers(len(self._grain))], self._rng.integers(_SPARE_ROWS)
        return cv2.add(picture, grain[row : row + len(picture)], dst=picture)
