"""Finds a lamp's reflection on a card. Its heart is missing data, and under the veil around that the print is restored.

It goes by the camera's picture alone. Asking the deck's picture would let any white space pass for a hidden pip.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, Picture, Quad, placed, resized, straighten

_BURNT = 205
"""The level that all three channels reach at the heart of a reflection."""
_LIGHTER = 28
"""Levels by which that heart is lighter than the rest of the card. On white paper, glare cannot be told."""
_VEILED, _LOST = 0.4, 0.75
"""How far from the card's own ink to white a pixel is: where a veil is plain, and where too little print is left."""
_SOFT = 0.11
"""The most by which a veil thins in one pixel of a card 80 long. White print and a pale finger end sharply."""
_CARD = 56, 80
_MOST_REFLECTIONS = 6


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

    def is_still_on(self, face: Picture) -> bool:
        return cv2.mean(_darkest(face), self.lost.view(np.uint8))[0] > _BURNT

    def removed(self, face: Picture) -> Picture:
        """What is lost is painted in the mean colour of the rest."""
        left = 1 - np.minimum(self.veil, _LOST)[..., None]
        restored = np.asarray(np.clip(self.white - (self.white - face) / left, 0, 255), np.uint8)
        restored[self.lost] = cv2.mean(restored, (~self.lost).view(np.uint8))[:3]
        return restored


def glare_on(face: Picture) -> Glare | None:
    """The reflection on a card, or on a piece of the table, at a scale where cards are about 80 pixels long."""
    if cv2.countNonZero(cv2.inRange(face, (_BURNT,) * 3, (255,) * 3)) < 25:
        return None
    darkest = _darkest(face)
    levels = np.sort(darkest[::3, ::3], axis=None)
    ground, paper = float(levels[len(levels) // 5]), float(levels[len(levels) // 3])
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
    # A pale panel beside the reflection joins its patch, and is shed by keeping nearer the heart.
    veils = (_bell(paled, patch & (paled > least)) for least in (_VEILED, _LOST))
    # No ink shows through the heart of a real one.
    fitting = (veil for veil in veils if veil is not None and np.mean(paled[veil > _LOST] < _VEILED) < 0.03)
    return next((Glare(veil, heart + 8) for veil in fitting), None)


def lost_on(picture: Picture, card: Quad) -> float:
    """The share of a card that glare hides."""
    glare = glare_on(straighten(picture, card, *_CARD))
    return float(glare.lost.mean()) if glare else 0


def reflections(picture: Picture, card_length: float) -> Iterator[tuple[Array, float]]:
    """Each reflection on the table: where it is, and how much it would hide, in card areas."""
    scale = _CARD[1] / card_length / 4
    darkest = cv2.blur(_darkest(resized(picture, scale)), (3, 3))
    count, _, boxes, middles = cv2.connectedComponentsWithStats(np.asarray(darkest > _BURNT).view(np.uint8))
    for label in sorted(range(1, count), key=lambda label: -boxes[label, 4])[:_MOST_REFLECTIONS]:
        at, side = (middles[label] + 0.5) / scale, max(2 * card_length, 2.5 * boxes[label, 2:4].max() / scale)
        if glare := glare_on(straighten(picture, placed(at, side, side, 0), 160, 160)):
            yield at, float(glare.lost.mean() * (side / card_length) ** 2 * _CARD[1] / _CARD[0])


def _darkest(picture: Picture) -> Array:
    blue, green, red = cv2.split(picture)
    return cv2.min(cv2.min(blue, green), red)


def _bell(heights: Array, patch: Array) -> Array | None:
    """The Gaussian that fits a patch best, if it has a top. Unlike the pixels, it holds none of the card's print."""
    y, x = np.indices(heights.shape, np.float32) / 40
    terms = np.stack([x * x, x * y, y * y, x, y, np.ones_like(x)], axis=-1)
    known = heights[patch]
    fit = np.linalg.lstsq(terms[patch] * known[:, None], np.log(known) * known, rcond=None)[0]
    veil = np.asarray(np.exp(np.minimum(terms @ fit, 0)), np.float32)
    return veil if fit[0] < 0 and 4 * fit[0] * fit[2] > fit[1] ** 2 and veil.max() > _LOST else None
