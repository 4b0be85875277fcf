"""Reads what came to the table with a card and lies under it: the strips of a row or fan, and the rim of a stack."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.naming import LEAST_SHOWING, Sighting
from vision.cards.reader import Reader, without
from vision.geometry import Array, Box, Picture, Quad, area, bounds, grown, length
from vision.table.motion import Motion

_REACH = 2.8
"""How many times larger than a card the place is in which the next of its row is looked for."""
_SLIVER = 0.12
"""Of a stack's rim, about this much is the cards' faces and the rest their borders."""
_RIM = 0.22
"""Card lengths across which something is too wide for a rim."""
_TINT, _NOISE = 0.16, 2.5
"""A pixel has changed colour if its channels' gains differ by the first, and by the second times as much as usual."""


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
    if (joined & motion.outline(read, 1.7)).sum() * motion.shrink**2 < 0.6 * LEAST_SHOWING * area(read[0]):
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
    return np.count_nonzero(rest) / area(read[0])


def rim(before: Picture, frame: Picture, quad: Quad) -> float:
    """How much the edges of other cards stick out around this one, in card areas."""
    box = bounds(grown(quad, 1.9), frame.shape)
    window = np.s_[box[1] : box[3], box[0] : box[2]]
    whole = np.ones(frame[window].shape[:2], np.uint8)
    ratio: Array = cv2.divide(frame[window].astype(np.float32) + 20, before[window].astype(np.float32) + 20)
    table = without(whole, box, [quad], 1.35) > 0
    ratio /= np.median(ratio[table][::5], axis=0)
    least = max(_TINT, _NOISE * float(np.median(np.ptp(ratio[table][::5], axis=1))))
    in_colour = np.asarray(np.ptp(ratio, axis=2) > least)
    # A card's own thin shadow is within these bounds.
    arrived = (in_colour | (ratio[..., 1] > 1.04 + least) | (ratio[..., 1] < 0.66)).view(np.uint8)
    wide = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(_RIM * length(quad)) | 1,) * 2)
    hands: Array = cv2.dilate(cv2.morphologyEx(without(arrived, box, [quad], 1.03), cv2.MORPH_OPEN, wide), wide)
    band = without(whole, box, [quad], 1.03) & ~without(whole, box, [quad], 1.3) & ~hands
    found = _slivers(arrived & band, area(quad))
    border = without(whole, box, [quad], 0.95) - without(whole, box, [quad], 0.99)
    if np.count_nonzero(border & arrived) < 0.4 * np.count_nonzero(border):
        # The borders match the table, so only faces show. Colour alone counts, as a curled card's shadow is as large.
        found = max(found, _slivers(in_colour.view(np.uint8) & band, area(quad)) / _SLIVER)
    return found


def _slivers(mask: Array, card_area: float) -> float:
    """How much of the mask is in long pieces, in card areas. A dim sensor's noise comes in specks."""
    pieces = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2, 2))))[2][1:]
    long = np.hypot(pieces[:, cv2.CC_STAT_WIDTH], pieces[:, cv2.CC_STAT_HEIGHT]) > max(10, 0.12 * card_area**0.5)
    return float(pieces[long, cv2.CC_STAT_AREA].sum()) / card_area
