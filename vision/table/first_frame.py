"""Tells whether a card that is found late lay there all along, since the first look at a table can miss any of them."""

from dataclasses import replace

import numpy as np

from vision.cards.naming import NAMED, Namer, Sighting
from vision.geometry import Array, Picture, overlap, project

_SAME_PLACE = 0.5
"""The overlap from which two sightings in the first frame are one card. More takes a twin laid on it for an old one."""


class FirstFrame:
    def __init__(self, namer: Namer, frame: Picture) -> None:
        self._namer, self._frame = namer, frame
        self._to_first: Array = np.eye(3)
        self._claimed: list[Sighting] = []

    def move(self, matrix: Array) -> None:
        self._to_first = self._to_first @ np.linalg.inv(matrix)

    def claim(self, seen: Sighting) -> bool:
        """Whether this card shows there. Each is given once, as the next of its name in that place is another."""
        then = replace(seen, quad=project(self._to_first, seen.quad), glare=None)
        if any(old.card == seen.card and overlap(old.quad, then.quad) > _SAME_PLACE for old in self._claimed):
            return False
        then = self._namer.choose(self._frame, self._namer.fit(self._frame, then))
        if then.likeness < NAMED or then.card != seen.card:
            return False
        self._claimed.append(then)
        return True
