"""Remembers the cards that glare keeps from being named, so that the table can be told to move its lamp."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from vision.capture.glare import reflections
from vision.geometry import Picture, Quad, centre, length, overlap, straighten

_HIDDEN = 0.15
"""The share of a card that glare must hide to be the reason."""
_LYING = 1.5
"""Seconds for which it must look the same to be a pile. Less warns of a held card that catches the lamp."""
_GONE = 2.0
"""Seconds for which it must look otherwise to be put right. Less drops the warning for a passing hand."""
_SAME = 6
"""The mean difference, in levels, between two looks at one thing."""
_NAMED = 0.5
"""The overlap from which a card that has been read is that one. Less drops the warning for its neighbour."""
_ON_IT = 0.7
"""Card lengths within which a reflection lies on a card. More blames one that is beside it."""


@dataclass
class _Card:
    quad: Quad
    look: Picture
    since: float
    seen_at: float


class Dazzled:
    def __init__(self) -> None:
        self._cards: list[_Card] = []

    @property
    def any(self) -> bool:
        return any(card.seen_at - card.since > _LYING for card in self._cards)

    def see(self, frame: Picture, t: float, unread: Sequence[Quad], named: Sequence[Quad]) -> None:
        """Cards have just been found at `unread` and could not be named, and those at `named` have just been read."""
        self._cards += [_Card(quad, _look(frame, quad), t, t) for quad in unread if _is_in_glare(frame, quad)]
        for card in self._cards:
            if max(cv2.mean(cv2.absdiff(_look(frame, card.quad), card.look))) < _SAME:
                card.seen_at = t
        self._cards = [
            card
            for card in self._cards
            if 0 <= t - card.seen_at < _GONE and all(overlap(card.quad, quad) < _NAMED for quad in named)
        ]


def _is_in_glare(frame: Picture, quad: Quad) -> bool:
    size = length(quad)
    return any(lost > _HIDDEN and math.dist(at, centre(quad)) < _ON_IT * size for at, lost in reflections(frame, size))


def _look(frame: Picture, quad: Quad) -> Picture:
    return straighten(frame, quad, 14, 20, most=2)
