"""Notices a card being taken from a face-down pile: fingertips stop on it, and something leaves with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.geometry import Array, Quad, area, bounds, centre, length, overlap
from vision.table.motion import Motion
from vision.table.tracks import corners
from vision.table.view import SeenDraw

_TOUCHED = 0.1
"""The share of a pile that a hand covers. More misses a draw by the fingertips."""
_WINDOW = 1.7
"""Card lengths around a pile within which the hand is followed."""
_SHORT = -0.6
"""Card lengths past the pile's middle from which fingertips are on it. Less counts a hand that rests beside it."""
_BEYOND = 0.95
"""The same up to which they are. More counts an arm that passes over."""
_STOPPED = 2.5
"""Card lengths a second below which fingertips have stopped. Less misses a quick draw."""
_GONE_AFTER = 0.15
"""Seconds with no hand after which a visit is over. More joins two draws into one."""
_CARRIED = 0.08
"""How much more of the back's colour must leave than came, in card areas. Less takes a tap for a draw."""
_SAME_COLOUR = 11
"""Levels within which a pixel has the back's colour. More takes skin for a red back."""
_SAME_PILE = 0.3
"""The overlap from which a pile already has its visit. More counts one draw twice as the pile shifts."""
_NEAR = 0.9
"""Card lengths from the pile's middle within which a hand has come to it. More follows hands that rest nearby."""
_RIM = _WINDOW - 0.15
"""The same from which it is joined to an arm outside the window. Less takes a card beside the pile for a hand."""
_ONE_SIDED = 0.5
"""How far off centre, as a share of the window, an arm enters if it ends there. More misses a wide sleeve's draw."""
_CHANGED = 0.08
"""The share of a pile that looks different once a card has left it. Less takes a shadow for a draw."""


@dataclass(eq=False)
class _Visit:
    pile: Quad
    colours: Array
    began: float
    at: float
    reach: list[tuple[float, float]] = field(default_factory=list)
    """Times, and how far the fingertips then were past the middle of the pile."""
    stopped_at: float | None = None
    brought: float | None = None
    carried: float = 0


class DrawWatch:
    def __init__(self, motion: Motion) -> None:
        self._motion, self._visits = motion, list[_Visit]()
        self.draws: tuple[SeenDraw, ...] = ()

    @property
    def busy(self) -> bool:
        return bool(self._visits)

    def see(self, piles: Sequence[Quad]) -> None:
        motion = self._motion
        for pile in piles:
            fresh = all(overlap(pile, visit.pile) < _SAME_PILE for visit in self._visits)
            if fresh and motion.share(motion.foreground & motion.moving, pile, margin=1.3) > _TOUCHED / 2:
                window, mask = motion.window(pile, margin=0.8)
                colours = motion.rest[window][mask].astype(float)
                self._visits.append(_Visit(pile, colours[:: len(colours) // 24 + 1], motion.t, motion.t))
        for visit in list(self._visits):
            self._follow(visit)
            if motion.t - visit.at > _GONE_AFTER:
                self._visits.remove(visit)
                self._judge(visit)

    def _follow(self, visit: _Visit) -> None:
        motion, middle, size = self._motion, centre(visit.pile) / self._motion.shrink, length(visit.pile)
        radius = _WINDOW * size / motion.shrink
        left, top, right, bottom = bounds(middle[None], motion.moving.shape, radius)
        window = np.s_[top:bottom, left:right]
        y, x = (np.mgrid[window] + 0.5 - middle[::-1, None, None]) * motion.shrink / size
        away = np.hypot(x, y)
        blob = cv2.morphologyEx(motion.foreground[window], cv2.MORPH_CLOSE, np.ones((5, 5))) & (away < _WINDOW)
        labels = np.asarray(cv2.connectedComponents(blob)[1])
        inner, outer = np.unique(labels[away < _NEAR]), np.unique(labels[away > _RIM])
        hand = np.isin(labels, [label for label in inner if label and label in outer])
        if not hand.any():
            return
        entry = hand & (away > _RIM)
        way = -np.array([x[entry].mean(), y[entry].mean()]) / _WINDOW
        # An arm that passes over shows on both sides.
        reach = _WINDOW if np.linalg.norm(way) < _ONE_SIDED else float((x * way[0] + y * way[1])[hand].max())
        if visit.reach and visit.stopped_at is None and _SHORT < reach < _BEYOND:
            then, before = visit.reach[-1]
            slow = reach - before < _STOPPED * (motion.t - then)
            visit.stopped_at = motion.t if slow and motion.share(motion.foreground, visit.pile) > _TOUCHED else None
        visit.reach.append((motion.t, reach))
        visit.at = motion.t
        off_the_pile = hand & (motion.outline([visit.pile], 1.1)[window] == 0)
        pixels = motion.flat[window]
        alike: Array = np.zeros(hand.shape, np.uint8)
        for colour in visit.colours:
            alike |= cv2.inRange(pixels, colour - _SAME_COLOUR, colour + _SAME_COLOUR)
        share = float(np.count_nonzero(alike[off_the_pile]) * motion.shrink**2 / area(visit.pile))
        if visit.stopped_at is None or visit.brought is None:
            visit.brought = share
        else:
            visit.carried = max(visit.carried, share)

    def _judge(self, visit: _Visit) -> None:
        deepest = max((reach for _, reach in visit.reach), default=_WINDOW)
        if visit.stopped_at is None or deepest > _BEYOND:
            return
        changed = self._motion.share(self._motion.foreground, visit.pile, margin=1.1) > _CHANGED
        if changed or visit.carried > (visit.brought or 0) + _CARRIED:
            self.draws = (*self.draws[-15:], SeenDraw(round(visit.stopped_at, 2), corners(visit.pile)))
