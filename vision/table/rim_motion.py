"""Tells a Guard laid on a Guard from a nudged pile: under a new card, the rim of the old one stays as it was."""

import cv2
import numpy as np

from vision.geometry import Array, Picture, Quad, area, bounds, grown, length, project

_STAYED, _WENT = 0.55, 0.85
"""How badly "nothing moved" explains the picture, against "it all slid". As a ratio, it is the same in any noise."""
_FEATURELESS = 0.025


def stirred(before: Picture, after: Picture, pile: list[Quad], slide: Array, covers: list[Quad]) -> bool | None:
    """Whether a pile has moved by the matrix `slide`, going by what `covers` leave of it. None if that is unclear."""
    slid = [project(slide, quad) for quad in pile]
    left, top, right, bottom = bounds(np.concatenate(pile + slid), after.shape, 4)
    if right <= left or bottom <= top:
        return None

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
    exposure = np.median((new - old)[::3, ::3], axis=(0, 1)).clip(-0.15, 0.15)
    ratios = []
    # The top card may have been pushed alone.
    for part in ([pile[-1], slid[-1]], pile + slid):
        rim = filled(part, 0) & ~filled(covers, 0.8)
        if rim.sum() > max(24, 0.004 * area(pile[-1])):
            stayed, went = (np.abs(new[rim] - guess[rim] - exposure).mean() for guess in (old, moved))
            ratios += [stayed / (went + 1e-6)] if max(stayed, went) > _FEATURELESS else []
    return None if not ratios or _STAYED < max(ratios) < _WENT else bool(max(ratios) >= _WENT)
