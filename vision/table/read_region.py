"""Reads one changed patch of a frame, using what is known to lie there."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.cards.deck import BACK
from vision.cards.naming import Namer, Sighting
from vision.cards.reader import Reader, without
from vision.geometry import Array, Box, Picture, Quad, area, bounds, centre, overlap, portrait, rectangle
from vision.table.model import Table, spreads
from vision.table.motion import Motion, unlike

_FAINT_BACK = 0.4
"""Backs are often a fine pattern that a webcam all but loses, and taking a stranger for one costs little."""
_SLIVER = 0.12
"""Of a stack's rim, about this much is the cards' faces and the rest their borders."""


@dataclass(frozen=True)
class Glance:
    seen: list[Sighting]
    """Top cards first."""
    unread: float = 0
    """How much else has changed, in card areas."""
    rim: float = 0
    """How much of that could be the edges of cards underneath, allowing for borders that match the table."""


def glance(reader: Reader, table: Table, motion: Motion, rest: Picture, frame: Picture, patch: Array) -> Glance:
    touched = [quad for quad in table.quads if motion.meets(quad, patch)]
    size = table.card_length or 0.15 * min(frame.shape[:2])
    changed = cv2.bitwise_and(motion.changed, patch)
    if not touched and changed.sum() * motion.shrink**2 < 0.12 * size**2:
        return Glance([])
    if not changed.any() and all(_as_it_was(rest, frame, quad) for quad in touched):
        return Glance([pile[-1].seen for pile in spreads(table.face_up) if motion.meets(pile[-1].quad, patch)])

    x, y, width, height = (motion.shrink * side for side in cv2.boundingRect(patch))
    box = bounds(np.concatenate([rectangle(width, height) + (x, y), *touched]), frame.shape, 0.2 * size)
    window = np.s_[box[1] : box[3], box[0] : box[2]]
    seen = reader.read(frame, box, table.card_length, lambda quad: motion.meets(quad, patch, 0.6))
    spread = np.ascontiguousarray(motion.enlarged(cv2.erode(changed, np.ones((2, 2))), frame.shape)[window])
    only_left = touched and np.count_nonzero(without(spread, box, touched, 1.1)) < 0.1 * area(touched[0])
    if only_left and not any(one.card for one in seen):
        return Glance(seen)

    known = table.named_quads or [_card_of(spread, table.card_length, reader.namer.aspect)]
    like = min(known, key=lambda quad: float(np.hypot(*centre(quad) - (x, y))))
    named = reader.peel(frame, box, spread, seen, like)
    beside = without(spread, box, [*touched, *(one.quad for one in named)], 1.1)
    loose = _by_their_outlines(reader.namer, frame, box, beside, size)
    named += [one for one in loose if all(overlap(one.quad, other.quad) < 0.1 for other in named)]
    strangers = [one for one in seen if not one.card and all(overlap(one.quad, card.quad) < 0.2 for card in named)]
    # At full size, where the rim of a stack shows.
    near, quads = cv2.dilate(spread, np.ones((9, 9))), [one.quad for one in named]
    arrived, in_colour = (mask & near for mask in unlike(rest[window], frame[window], motion.gain))
    card_area, unread = area(quads[0]) if quads else 0.7 * size**2, _beyond(arrived, box, quads)
    rim = _slivers(unread, card_area)
    if len(quads) == 1 and _border_blends_in(arrived, box, quads[0]):
        # Colour alone counts here, since a curled card's shadow is as large as these slivers.
        rim = max(rim, _slivers(_beyond(in_colour, box, quads), card_area) / _SLIVER)
    return Glance(named + strangers, float(np.count_nonzero(unread) / card_area), rim)


def _beyond(mask: Array, box: Box, quads: list[Quad]) -> Array:
    return cv2.morphologyEx(without(mask, box, quads, 1.03), cv2.MORPH_OPEN, np.ones((2, 2)))


def _slivers(mask: Array, card_area: float) -> float:
    """How much of the mask is in long pieces, in card areas. A dim sensor's noise comes in specks."""
    pieces = cv2.connectedComponentsWithStats(mask)[2][1:]
    long = np.hypot(pieces[:, cv2.CC_STAT_WIDTH], pieces[:, cv2.CC_STAT_HEIGHT]) > max(10, 0.12 * card_area**0.5)
    return float(pieces[long, cv2.CC_STAT_AREA].sum()) / card_area


def _border_blends_in(arrived: Array, box: Box, quad: Quad) -> bool:
    whole = np.ones_like(arrived)
    border = without(whole, box, [quad], 0.95) - without(whole, box, [quad], 0.99)
    return bool(np.count_nonzero(border & arrived) < 0.4 * np.count_nonzero(border))


def _by_their_outlines(namer: Namer, frame: Picture, box: Box, unread: Array, size: float) -> list[Sighting]:
    """A card in the colours of the cloth can escape the finder, but not what changed when it landed."""
    found = []
    for contour in cv2.findContours(unread, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        outline = portrait(np.asarray(cv2.boxPoints(cv2.minAreaRect(contour)) + box[:2], np.float32))
        if 0.4 < area(outline) * namer.aspect / size**2 < 6 and cv2.contourArea(contour) > 0.6 * area(outline):
            one = namer.name(frame, outline)
            faint_back = not one.card and namer.cards[one.template] == BACK and one.likeness > _FAINT_BACK
            found.append(replace(one, card=BACK) if faint_back else one)
    return [one for one in found if one.card]


def _card_of(spread: Array, card_length: float | None, aspect: float) -> Quad:
    """A card's likely size where none is in view: a row is as thick as its cards are long."""
    if not card_length:
        solid = cv2.morphologyEx(np.pad(spread, 1), cv2.MORPH_CLOSE, np.ones((15, 15)), borderValue=0)
        card_length = max(20, 2 * float(cv2.distanceTransform(solid, cv2.DIST_L2, 3).max()))
    return rectangle(card_length / aspect, card_length)


def _as_it_was(rest: Picture, frame: Picture, quad: Quad) -> bool:
    """At full size, where a shift of one pixel shows."""
    left, top, right, bottom = bounds(quad, frame.shape)
    old, new = (cv2.blur(picture[top:bottom, left:right], (3, 3)) for picture in (rest, frame))
    return bool(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED)[0, 0] > 0.99)
