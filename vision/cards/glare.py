"""Finds a lamp's reflection on a card. Its heart is missing data, and under the veil around that the print is restored.

It goes by the camera's picture alone. Asking the deck's picture would let any white space pass for a hidden pip.
"""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, Picture

_BURNT = 205
"""The level that all three channels reach at the heart of a reflection."""
_LIGHTER = 55
"""Levels by which that heart is lighter than the rest of the card. On white paper, glare cannot be told."""
_VEILED, _LOST = 0.4, 0.75
"""How far from the card's own ink to white a pixel is: where a veil is plain, and where too little print is left."""
_SOFT = 0.11
"""The most by which a veil thins in one pixel of a card 80 long. White print and a pale finger end sharply."""


class Glare(NamedTuple):
    veil: Array
    """For each pixel, from 0 to 1."""
    white: float

    @property
    def veiled(self) -> Array:
        return np.asarray(self.veil > _VEILED)

    @property
    def lost(self) -> Array:
        return np.asarray(self.veil > _LOST)

    def removed(self, face: Picture) -> Picture:
        left = 1 - np.minimum(self.veil, _LOST)[..., None]
        return np.asarray(np.clip(self.white - (self.white - face) / left, 0, 255), np.uint8)


def glare_on(face: Picture) -> Glare | None:
    """The reflection on a card, or on a piece of the table, at a scale where cards are about 80 pixels long."""
    if cv2.countNonZero(cv2.inRange(face, (_BURNT,) * 3, (255,) * 3)) < 25:  # type: ignore[call-overload]
        return None
    blue, green, red = cv2.split(face)
    darkest = cv2.min(cv2.min(blue, green), red)
    levels = np.sort(darkest[::3, ::3], axis=None)
    ground, paper = float(levels[len(levels) // 4]), float(levels[len(levels) * 9 // 20])
    if levels[-1] - paper < _LIGHTER:
        return None
    # A veil pales the ink as well as the paper.
    ink = cv2.blur(cv2.erode(darkest, np.ones((3, 3), np.uint8)).astype(np.float32), (3, 3))
    _, heart, _, (across, down) = cv2.minMaxLoc(ink)
    if heart < _BURNT or heart - paper < _LIGHTER:
        return None
    paled = (ink - ground) / (heart - ground)
    labels = np.asarray(cv2.connectedComponents(np.asarray(paled > _VEILED).view(np.uint8))[1])
    patch = np.asarray(labels == labels[down, across])
    slopes = np.hypot(*np.gradient(paled))[patch & (paled < 0.8)]
    if len(slopes) < 0.3 * patch.sum() or np.median(slopes) > _SOFT:
        return None
    veil = _bell(paled, patch)
    return None if veil is None else Glare(veil, heart + 8)


def _bell(heights: Array, patch: Array) -> Array | None:
    """The Gaussian that fits a patch best, if it has a top. Unlike the pixels, it holds none of the card's print."""
    y, x = np.indices(heights.shape, np.float32) / 40
    terms = np.stack([x * x, x * y, y * y, x, y, np.ones_like(x)], axis=-1)
    known = heights[patch]
    fit = np.linalg.lstsq(terms[patch] * known[:, None], np.log(known) * known, rcond=None)[0]
    if fit[0] >= 0 or 4 * fit[0] * fit[2] <= fit[1] ** 2:
        return None
    return np.asarray(np.exp(np.minimum(terms @ fit, 0)), np.float32)
