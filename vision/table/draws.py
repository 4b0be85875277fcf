"""Notices a card being taken from a face-down pile: fingertips stop on it, and something leaves with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Array, Quad, area, centre, grown, length
from vision.table.motion import Motion

_GONE_AFTER = 0.3


@dataclass
class _Visit:
    pile: Quad
    colours: Array
    """The back's colours, as this light shows them."""
    tip: Array
    at: float
    on_pile_at: float
    stopped: bool = False
    brought: float = 0
    carried: float = 0
    """How much of the backs' colour was at the fingertips before and after they stopped, in card areas."""
    changed: bool = False


def _fingertips(arms: Array) -> list[tuple[Array, Array]]:
    """For each arm: its point farthest from where it enters the picture, and all its points."""
    count, labels = cv2.connectedComponents(arms)
    tips = []
    for label in range(1, count):
        points = np.argwhere(labels == label)[:, ::-1]
        entry = points[((points == 0) | (points == np.subtract(arms.shape[::-1], 1))).any(axis=1)]
        if len(entry) and len(points) > 30:
            reach = np.linalg.norm(points - entry.mean(axis=0), axis=1)
            tips.append((points[reach >= reach.max() - 2].mean(axis=0), points))
    return tips


class DrawWatch:
    def __init__(self) -> None:
        self._visits: list[_Visit] = []

    @property
    def busy(self) -> bool:
        return bool(self._visits)

    def see(self, motion: Motion, piles: Sequence[Quad], t: float) -> list[Quad]:
        """The piles from which a card has just been taken."""
        for tip, points in _fingertips(motion.arms) if piles or self._visits else []:
            self._follow(motion, piles, tip * motion.shrink, points, t)
        over = [visit for visit in self._visits if t - visit.at > _GONE_AFTER]
        self._visits = [visit for visit in self._visits if t - visit.at <= _GONE_AFTER]
        return [v.pile for v in over if v.stopped and (v.changed or v.carried > v.brought + 0.08)]

    def pile_changed(self, pile: Quad) -> None:
        for visit in self._visits:
            visit.changed |= bool(np.array_equal(visit.pile, pile))

    def _follow(self, motion: Motion, piles: Sequence[Quad], tip: Array, points: Array, t: float) -> None:
        under = [p for p in piles if cv2.pointPolygonTest(grown(p, 1.25), tip.tolist(), False) >= 0]
        pile = min(under, key=lambda quad: float(np.linalg.norm(centre(quad) - tip)), default=None)
        visit = min(self._visits, key=lambda v: float(np.linalg.norm(v.tip - tip)), default=None)
        if visit is None or visit.at == t or t - visit.on_pile_at > 0.7:
            if pile is None:
                return
            pixels = motion.rest[motion.outline([pile], 0.85) > 0]
            visit = _Visit(pile, pixels[:: len(pixels) // 24 + 1].astype(np.int16), tip, t, t)
            self._visits.append(visit)
        elif pile is not None and np.linalg.norm(tip - visit.tip) < 1.5 * length(pile) * (t - visit.at):
            visit.stopped, visit.pile = True, pile
        visit.tip, visit.at = tip, t
        visit.on_pile_at = t if pile is not None else visit.on_pile_at
        near = points[np.linalg.norm(points * motion.shrink - tip, axis=1) < length(visit.pile)]
        near = near[motion.outline([visit.pile], 1.1)[near[:, 1], near[:, 0]] == 0]
        pixels = motion.small[near[:, 1], near[:, 0]].astype(np.int16)
        alike = np.abs(pixels[:, None] - visit.colours).max(axis=2).min(axis=1, initial=255) < 14
        share = alike.sum() * motion.shrink**2 / area(visit.pile)
        if visit.stopped and pile is None:
            visit.carried = max(visit.carried, share)
        elif visit.stopped:
            visit.brought = share if not visit.brought else min(visit.brought, share)
            visit.carried = max(visit.carried, share)
