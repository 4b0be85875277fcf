"""Reads what came to the table with a card and lies under it: the strips of a row or fan."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.naming import LEAST_SHOWING, Sighting
from vision.cards.reader import Reader, without
from vision.geometry import Array, Box, Picture, Quad, area, bounds
from vision.table.motion import Motion

_REACH = 2.8
"""How many times larger than a card the place is in which the next of its row is looked for."""
_NEXT_TO = 1.7
"""The same for the place in which its strip must show. More reads for whatever lies nearby."""
_ENOUGH = 0.6
"""The share of the least strip that must be new there. More misses one in the colours of the cloth."""


@dataclass(frozen=True)
class Region:
    box: Box
    mask: Array
    """What is new and at rest there, apart from the cards that have been read."""
    arm: bool
    """It goes on to the edge of the picture."""


def beside(motion: Motion, frame: Picture, read: list[Quad], recent: list[Quad], anything: bool) -> Region | None:
    """What touches these cards, and is `recent` or not the table. With `anything`, the table is not known."""
    cards, near = motion.outline(read, 1.15), motion.outline(read, _REACH)
    new = near if anything else cv2.morphologyEx(motion.foreground, cv2.MORPH_CLOSE, np.ones((5, 5)))
    new = new | motion.outline(recent)
    labels = np.asarray(cv2.connectedComponents(np.asarray(new | cards, np.uint8))[1])
    touching = np.isin(labels, np.unique(labels[cards > 0]))
    arm = not anything and bool((touching & (cards == 0))[[0, -1]].any() or (touching & (cards == 0))[:, [0, -1]].any())
    joined = touching.view(np.uint8) & near & motion.still(0.05) & ~cards
    if (joined & motion.outline(read, _NEXT_TO)).sum() * motion.shrink**2 < _ENOUGH * LEAST_SHOWING * area(read[0]):
        return None
    points = np.asarray(cv2.findNonZero(joined | cards)).reshape(-1, 2) * motion.shrink
    box = bounds(points, frame.shape, motion.shrink)
    mask = motion.enlarged(joined | cards, frame.shape)[box[1] : box[3], box[0] : box[2]]
    return Region(box, without(mask, box, read), arm)


def underneath(reader: Reader, frame: Picture, region: Region, read: list[Sighting]) -> list[Sighting]:
    """The cards that explain a region, from the top down."""
    return [seen for seen in reader.peel(frame, region.box, region.mask, list(read), True) if seen not in read]


def unread(region: Region, read: list[Quad]) -> float:
    """How much of a region is still unexplained, in card areas."""
    rest = cv2.morphologyEx(without(region.mask, region.box, read, 1.15), cv2.MORPH_OPEN, np.ones((5, 5)))
    return int(np.count_nonzero(rest)) / area(read[0])
