"""Tells a stack from a single card, by the edges that stick out around its top card."""

from statistics import median_low

import cv2
import numpy as np

from vision.cards.reader import without
from vision.geometry import Array, Picture, Quad, area, bounds, grown, length

_SLIVER = 0.12
"""Of a stack's rim, about this much is the cards' faces and the rest their borders."""
_RIM = 0.22
"""Card lengths across which something is too wide for a rim."""
_TINT = 0.16
"""A pixel has changed colour if its channels' gains differ by this. Less takes a shadow for a rim."""
_NOISE = 2.5
"""They must also differ this many times as much as usual. More misses a rim in poor light."""
_LOOKS = 3
"""A shadow or a fingertip can spoil one."""
_BRIGHTER = 1.04
"""The gain, beyond noise, from which a pixel has changed. Less takes uneven light for a rim."""
_DARKER = 0.66
"""The same downwards. More takes a card's own thin shadow for a rim."""
_BORDER_SHOWS = 0.4
"""The share of the top card's border that must differ from the table. Less misses rims on a cloth of that colour."""
_LONG = 0.12
"""The length from which a piece is a sliver, as a share of a card's size. Less counts noise."""
_LONG_PIXELS = 10
"""The same for small cards, in pixels."""


class StackRim:
    def __init__(self, before: Picture, quad: Quad) -> None:
        """`before` is the table without the card."""
        self._box = left, top, right, bottom = bounds(grown(quad, 1.9), before.shape)
        self._window = np.s_[top:bottom, left:right]
        self._before = before[self._window].astype(np.float32) + 20
        self._sizes: list[float] = []

    def size(self, frame: Picture, quad: Quad) -> float:
        """In card areas, going by this frame and the earlier ones."""
        if len(self._sizes) < _LOOKS:
            self._sizes.append(self._measure(frame, quad))
        return median_low(self._sizes)

    def _measure(self, frame: Picture, quad: Quad) -> float:
        def outside(margin: float) -> Array:
            return without(np.ones(self._before.shape[:2], np.uint8), self._box, [quad], margin)

        ratio: Array = cv2.divide(frame[self._window].astype(np.float32) + 20, self._before)
        table = outside(1.35) > 0
        ratio /= np.median(ratio[table][::5], axis=0)
        least = max(_TINT, _NOISE * float(np.median(np.ptp(ratio[table][::5], axis=1))))
        in_colour = np.asarray(np.ptp(ratio, axis=2) > least)
        arrived = (in_colour | (ratio[..., 1] > _BRIGHTER + least) | (ratio[..., 1] < _DARKER)).view(np.uint8)
        wide = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(_RIM * length(quad)) | 1,) * 2)
        hands: Array = cv2.dilate(cv2.morphologyEx(arrived & outside(1.03), cv2.MORPH_OPEN, wide), wide)
        band, border = outside(1.03) & ~outside(1.3) & ~hands, outside(0.95) - outside(0.99)
        found = _slivers(arrived & band, area(quad))
        if np.count_nonzero(border & arrived) < _BORDER_SHOWS * np.count_nonzero(border):
            # The borders match the table, so only faces show. Only colour tells them from a curled card's shadow.
            found = max(found, _slivers(in_colour.view(np.uint8) & band, area(quad)) / _SLIVER)
        return found


def _slivers(mask: Array, card_area: float) -> float:
    """How much of the mask is in long pieces, in card areas. A dim sensor's noise comes in specks."""
    pieces = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2, 2))))[2][1:]
    long = np.hypot(pieces[:, cv2.CC_STAT_WIDTH], pieces[:, cv2.CC_STAT_HEIGHT]) > max(
        _LONG_PIXELS, _LONG * card_area**0.5
    )
    return float(pieces[long, cv2.CC_STAT_AREA].sum()) / card_area
