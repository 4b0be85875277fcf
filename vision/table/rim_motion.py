"""Tells a Guard laid on a Guard from a nudged pile: under a new card, the rim of the old one stays as it was."""

import cv2
import numpy as np

from vision.geometry import Array, Picture, Quad, area, bounds, grown, length, project

_UNCLEAR = 0.8
"""The chance of a twin with nothing to go by, at which a game is left to its rules."""
_EVEN = 0.95
"""How badly "nothing moved" explains the picture against "it all slid", at a toss-up. Noise leaves a ratio alone."""
_SLID = 2.0
"""The same, from which it has surely slid."""
_FEATURELESS = 0.025
"""The difference in log brightness below which a rim shows nothing. Less decides by noise."""
_SUREST = 0.9995
"""High enough that a plain twin is believed even if it breaks the rules."""
_LEAST_WINDOW = 16
"""Pixels of a pile that must be in the picture each way. With fewer the light cannot be evened out."""
_LEAST_RIM = 0.004
"""Card areas of rim that must show. Less decides by noise, and more leaves squared twins to the rules."""
_LEAST_PIXELS = 24
"""The same for small cards, in pixels."""


def chance_of_a_twin(before: Picture, after: Picture, pile: list[Quad], slide: Array, covers: list[Quad]) -> float:
    """The chance that a pile has not moved by the matrix `slide`, going by what `covers` leave of it."""
    slid = [project(slide, quad) for quad in pile]
    left, top, right, bottom = bounds(np.concatenate(pile + slid), after.shape, 4)
    if min(right - left, bottom - top) < _LEAST_WINDOW:
        return _UNCLEAR

    def filled(quads: list[Quad], margin: float) -> Array:
        mask = np.zeros((bottom - top, right - left), np.uint8)
        for quad in quads:
            corners = grown(quad, 1 + 2.4 * margin / length(quad)) - (left, top) - 0.5
            cv2.fillConvexPoly(mask, np.round(corners * 16).astype(np.int32), 1, shift=4)
        return mask > 0

    to_window = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ slide
    moved = cv2.warpPerspective(before, to_window, (right - left, bottom - top), borderMode=cv2.BORDER_REPLICATE)
    new, old, moved = (
        cv2.GaussianBlur(cv2.log(picture.astype(np.float32) + 30), (0, 0), 0.8)
        for picture in (after[top:bottom, left:right], before[top:bottom, left:right], moved)
    )
    # Exposure and shadows change the picture broadly, and a card's edge changes it sharply.
    light = cv2.medianBlur(cv2.resize(new - old, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_NEAREST), 5)
    new = cv2.subtract(new, cv2.resize(light, new.shape[1::-1]))
    ratios = []
    # The top card may have been pushed alone.
    for part in ([pile[-1], slid[-1]], pile + slid):
        rim = filled(part, 0) & ~filled(covers, 0.8)
        if rim.sum() > max(_LEAST_PIXELS, _LEAST_RIM * area(pile[-1])):
            stayed, went = (np.abs(new[rim] - guess[rim]).mean() for guess in (old, moved))
            ratios += [stayed / (went + 1e-6)] if max(stayed, went) > _FEATURELESS else []
    if not ratios:
        return _UNCLEAR
    return 0 if max(ratios) > _SLID else round(min(_SUREST, 1 / (1 + float(max(ratios) / _EVEN) ** 6)), 4)
