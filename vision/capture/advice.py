"""What is wrong with the camera's view, as keys that the caller puts into words."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.capture.glare import lost_on, reflections
from vision.geometry import Array, Picture, Quad, length, rectangle, sides, slant, straighten

SMALLEST_CARD = 60
LOWEST = 60
"""Degrees from overhead. Cards at the far side look a little flatter still."""
GLARE, _BLINDING = 0.04, 0.35
"""Shares of a card that a reflection hides: enough to mention, and enough to lose the card."""
_BLURRED, _ALL_BLURRED = 1.3, 1.5
"""How much steeper a card's sharpest edges are than after a further blur: for one card, and for the median of many."""


def blurred(cards: Sequence[Picture]) -> list[bool]:
    """Soft print can make one card look blurred, but not most of them."""
    crispness = np.array([_crispness(card) for card in cards])
    return [bool(one < _BLURRED or (len(cards) > 3 and np.median(crispness) < _ALL_BLURRED)) for one in crispness]


def _crispness(card: Picture) -> float:
    grey = cv2.resize(cv2.cvtColor(card, cv2.COLOR_BGR2GRAY), (80, 112), interpolation=cv2.INTER_AREA).astype(
        np.float32
    )
    sharp, soft = (np.percentile(np.hypot(*np.gradient(p)), 99) for p in (grey, cv2.GaussianBlur(grey, (0, 0), 1.5)))
    return float(sharp / (soft + 1e-6))


def has_glare(card: Picture) -> bool:
    return lost_on(card, rectangle(*card.shape[1::-1])) > GLARE


def blind_spots(frame: Picture, cards: Sequence[Quad]) -> list[Array]:
    """Where a reflection is large enough to lose a card like these."""
    return [at for at, lost in reflections(frame, length(cards[-1])) if lost > _BLINDING] if cards else []


def advice(frame: Picture, cards: Sequence[Quad], aspect: float = 1.4) -> list[str]:
    notes = ["dark"] if np.percentile(frame[::12, ::12].max(axis=2), 98) < 60 else []
    if not cards:
        return notes
    faces = [straighten(frame, quad, 80, 112) for quad in cards[-4:]]
    if np.median([length(quad) for quad in cards]) < SMALLEST_CARD:
        notes.append("small")
    elif all(_crispness(face) < _BLURRED for face in faces):
        notes.append("blur")
    if np.median([slant(quad, aspect) for quad in cards]) < np.cos(np.radians(LOWEST + 7)):
        notes.append("flat")
    if any(lost_on(frame, quad) > GLARE for quad in cards[-4:] if min(sides(quad)) > 20):
        notes.append("glare")
    elif blind_spots(frame, cards):
        notes.append("reflection")
    return notes
