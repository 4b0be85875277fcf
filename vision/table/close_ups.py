"""Measures on a close-up of one card: what lies across it, and whether it has moved."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.capture.glare import glare_on
from vision.cards.naming import HEIGHT, WIDTH, Namer, Sighting, inside
from vision.cards.occlusion import FACE, close_up, occlusion
from vision.geometry import Array, Picture, Quad, mapping, project, rectangle

FINGERTIP = 0.012
"""The share of a face that the least grip covers."""
BLEMISH = 0.045
"""The share of a face that may differ from its picture for good, such as another printing's numeral."""
TREMBLE = 0.3
"""Pixels of a card 80 long. Sensor noise moves a fit by about a third of this."""
_SPECK = 20
"""Pixels of a close-up below which a cover is noise. More leaves a fingertip in the fit."""
_SAME_COVER = 0.2
"""The share by which a cover may grow or shrink and be the same thing. More takes a new hand for a move."""
_Y, _X = np.mgrid[-1 : 1 : HEIGHT * 1j, -WIDTH / HEIGHT : WIDTH / HEIGHT : WIDTH * 1j].astype(np.float32)
_EDGE = inside(WIDTH, HEIGHT, 7) == 0
_INNER = inside(WIDTH, HEIGHT, 3) > 0


def share(mask: Array) -> float:
    return np.count_nonzero(mask) / mask.size


@dataclass(frozen=True)
class CloseUp:
    quad: Quad
    picture: Picture
    cover: Array
    """The pixels of its face that something lies on."""

    @staticmethod
    def of(frame: Picture, seen: Sighting, namer: Namer) -> "CloseUp":
        picture = close_up(frame, seen.quad)
        cover = (occlusion(picture, namer.faces[seen.template]) > 0.5) & _INNER
        if cover.any() and (glare := glare_on(picture[FACE]) or seen.glare) and glare.is_still_on(picture[FACE]):
            cover &= cv2.dilate(glare.veiled.view(np.uint8), np.ones((7, 7))) == 0
        return CloseUp(seen.quad, picture, cover)

    @cached_property
    def grip(self) -> Array:
        """The part of the cover that reaches the card's edge. A heart in the middle of it does not."""
        labels = np.asarray(cv2.connectedComponents(self.cover.view(np.uint8))[1])
        return np.asarray(self.cover & np.isin(labels, np.unique(labels[_EDGE])))

    @property
    def gripped(self) -> bool:
        return share(self.grip) > FINGERTIP

    def hulls(self, cover: Array | None = None) -> list[Quad]:
        """What lies on it, as outlines in the frame."""
        to_frame, mask = mapping(rectangle(WIDTH, HEIGHT), self.quad), self.cover if cover is None else cover
        contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [project(to_frame, cv2.convexHull(one)[:, 0] + 0.5) for one in contours if cv2.contourArea(one) > _SPECK]

    def cover_moved(self, since: "CloseUp") -> bool:
        """Whether the same thing covers it as then, and has moved."""
        if not since.gripped or abs(share(self.cover) / share(since.cover) - 1) >= _SAME_COVER:
            return False
        where = cv2.dilate(since.cover.view(np.uint8), np.ones((5, 5))) > 0
        return drift(since.picture, self.picture, where) > 3 * TREMBLE

    def clear_with(self, other: "CloseUp") -> Array:
        """The pixels that show in both."""
        return np.asarray(_INNER & (cv2.dilate((self.cover | other.cover).view(np.uint8), np.ones((7, 7))) == 0))


def drift(before: Picture, after: Picture, where: Array) -> float:
    """How many pixels a part of a face has slid or turned between two close-ups, by one step of Lucas-Kanade."""
    logs = [cv2.log(cv2.cvtColor(close, cv2.COLOR_BGR2GRAY).astype(np.float32) + 20) for close in (before, after)]
    old, new = ((cv2.GaussianBlur(log, (0, 0), 1.3) - cv2.blur(log, (13, 13)))[FACE] for log in logs)
    down, across = np.gradient((old + new) / 2)
    # The last two take up a change of contrast and of focus.
    terms = np.array([across, down, down * _X - across * _Y, old + new, cv2.Laplacian(old + new, -1)])[:, where]
    step = np.linalg.solve(terms @ terms.T + 1e-4 * np.eye(5), terms @ (new - old)[where])
    return float(np.linalg.norm(step[:3]))
