"""Watches a small copy of each frame for what moves, what has changed, and which of that is an arm."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Array, Picture, Quad, area, grown
from vision.table.camera_motion import jolted

_LONGEST = 320
_THREE, _NEAR = np.ones((3, 3), np.uint8), np.ones((7, 7), np.uint8)


@dataclass(frozen=True)
class Patch:
    """One connected piece of the picture that has changed or was touched. Its masks are of the small frame."""

    mask: Array
    arm: Array | None
    """The part that reaches in from the edge of the picture."""
    still_for: float


def unlike(before: Picture, after: Picture, gain: Array) -> tuple[Array, Array]:
    """Where two pictures differ by more than a card's thin shadow would make them, and where they differ in colour."""
    ratio = cv2.divide(after.astype(np.float32) * gain.astype(np.float32) + 20, before.astype(np.float32) + 20)
    blue, green, red = cv2.split(ratio)
    most, least = np.maximum(np.maximum(blue, green), red), np.minimum(np.minimum(blue, green), red)
    in_colour = np.asarray(most - least > 0.16)
    return np.asarray(in_colour | (green > 1.2) | (green < 0.66)).view(np.uint8), in_colour.view(np.uint8)


class Motion:
    def __init__(self, frame: Picture, t: float) -> None:
        self.shrink = max(1, round(max(frame.shape[:2]) / _LONGEST))
        self._exposed = self.small = self._shrunk(frame)
        self._previous, self.rest = self.small, self.small.copy()
        """The table as it last lay with no arm over it."""
        self.changed: Array = np.zeros(self.small.shape[:2], np.uint8)
        self.arms = self.changed.copy()
        self._touched = self.changed.copy()
        self._moved_at = np.full(self.changed.shape, t)
        self._clear_at = self._moved_at.copy()
        self.gain = np.ones(3)
        self.jolted_at: float | None = None
        """When the camera last moved, until that has been followed."""
        self._step = 14.0

    def _shrunk(self, frame: Picture) -> Picture:
        height, width = frame.shape[0] // self.shrink, frame.shape[1] // self.shrink
        whole = frame[: height * self.shrink, : width * self.shrink]
        while whole.shape[1] % (2 * width) == 0:  # OpenCV halves many times faster than it quarters.
            whole = cv2.resize(whole, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), (3, 3), 0.7)

    def _differs(self, a: Picture, b: Picture) -> Array:
        same = cv2.inRange(cv2.absdiff(a, b), np.zeros(3), np.full(3, self._step))
        return np.asarray(same == 0).view(np.uint8)

    @property
    def is_still(self) -> bool:
        return not (self.changed.any() or self._touched.any()) and self.jolted_at is None

    def outline(self, quads: Sequence[Quad], margin: float = 1) -> Array:
        mask = np.zeros_like(self.changed)
        for quad in quads:
            cv2.fillConvexPoly(mask, np.round(grown(quad, margin) / self.shrink - 0.5).astype(np.int32), 1)
        return mask

    def meets(self, quad: Quad, mask: Array, margin: float = 1) -> bool:
        return bool((self.outline([quad], margin) & mask).any())

    def enlarged(self, mask: Array, shape: tuple[int, ...]) -> Array:
        """A mask of the small frame at the size of the full one."""
        large = cv2.resize(mask, None, fx=self.shrink, fy=self.shrink, interpolation=cv2.INTER_NEAREST)
        return cv2.copyMakeBorder(
            large, 0, shape[0] - large.shape[0], 0, shape[1] - large.shape[1], cv2.BORDER_REPLICATE
        )

    def see(self, frame: Picture, t: float, cards: Sequence[Quad]) -> list[Patch]:
        self._exposed = self._shrunk(frame)
        # Webcams change their exposure whenever a sleeve comes in.
        samples = self.rest[::7, ::7].reshape(-1, 3) + 2.0
        self.gain = np.median(samples / (self._exposed[::7, ::7].reshape(-1, 3) + 2.0), axis=0)
        self._step = float(np.clip(0.12 * samples.mean(), 7, 15))
        self.small = cv2.transform(self._exposed, np.diag(self.gain))
        moving = cv2.morphologyEx(self._differs(self.small, self._previous), cv2.MORPH_OPEN, _THREE[:2, :2])
        _, _, across, down = cv2.boundingRect(moving)
        if across * down > 0.3 * moving.size and jolted(self._previous, self.small):
            self.jolted_at = t
        self._previous = self.small
        self.changed = cv2.morphologyEx(self._differs(self.small, self.rest), cv2.MORPH_CLOSE, _THREE)
        self.changed = cv2.morphologyEx(self.changed, cv2.MORPH_OPEN, _THREE)
        self.arms = np.zeros_like(self.changed)
        self._clear_at[self.changed == 0] = t
        if not (self.changed.any() or self._touched.any()):
            self.rest = cv2.addWeighted(self.rest, 0.8, self.small, 0.2, 0)  # Daylight drifts.
            return []
        self._moved_at[moving > 0] = t
        on_cards = self.outline(cards, 1.15)
        # A card laid exactly on its twin changes nothing, so wherever a hand has been over a card is looked at too.
        # All of its pile is, so that no corner of it is judged while the hand is still on another.
        count, piles = cv2.connectedComponents(self.outline(cards))
        reached = np.bincount(piles[self.changed > 0], minlength=count) > 0
        reached[0] = False
        self._touched |= reached[np.asarray(piles, np.int32)]
        self.arms = self._reaching_in(on_cards, max(map(area, cards), default=0) / self.shrink**2)
        count, labels = cv2.connectedComponents(cv2.dilate(self.changed | self._touched, _NEAR))
        patches = []
        for label in range(1, count):
            mask = np.asarray(labels == label)
            arm = self.arms & mask
            patches.append(Patch(mask.view(np.uint8), arm if arm.any() else None, t - self._moved_at[mask].max()))
        return patches

    def _reaching_in(self, on_cards: Array, card_area: float) -> Array:
        count, labels = cv2.connectedComponents(self.changed)
        # A change to a pile at the edge of the picture is no arm, unless it reaches far beyond the pile.
        slight = np.bincount(labels[(self.changed > 0) & (on_cards == 0)], minlength=count) < 0.8 * card_area
        rim = np.where((on_cards > 0) & slight[np.asarray(labels, np.int32)], 0, labels)
        at_edge = np.zeros(count, np.uint8)
        at_edge[np.concatenate([rim[0], rim[-1], rim[:, 0], rim[:, -1]])] = 1
        at_edge[0] = 0
        return at_edge[np.asarray(labels, np.int32)]

    def still_since(self, quad: Quad) -> float:
        return float(self._moved_at[self.outline([quad], 0.3) > 0].max(initial=-np.inf))

    def changed_since(self, quad: Quad) -> float | None:
        times = self._clear_at[(self.outline([quad]) & self.changed) > 0]
        return float(np.median(times)) if times.size else None

    def is_solid(self, arm: Array) -> bool:
        """Whether something is there now, and it is not a shadow, a lamp's light, or the trace of what has left."""
        inner = cv2.erode(arm, _THREE, iterations=2)
        rim = (arm - inner) > 0
        if not rim.any():
            return False
        contrast = np.median(cv2.absdiff(self.small, self.rest).max(axis=2)[rim])
        now, before = (cv2.morphologyEx(p, cv2.MORPH_GRADIENT, _THREE)[rim].mean() for p in (self.small, self.rest))
        # A patterned cloth has edges everywhere, but its colours are the same on both sides of a trace.
        beyond = (cv2.dilate(arm, _THREE, iterations=2) - arm) > 0
        if beyond.any():
            is_step, was_step = (np.abs(p[rim].mean(0) - p[beyond].mean(0)).max() for p in (self.small, self.rest))
            if was_step > max(self._step, 2.5 * is_step):
                return False
        return bool(contrast > 1.5 * self._step and now > 0.6 * before)

    def settle(self, mask: Array) -> None:
        """Take this part of the picture as it now lies."""
        cv2.copyTo(self.small, mask, self.rest)
        self._touched[mask > 0] = 0

    def move_to(self, rest: Picture) -> None:
        """Take the full-size table at rest anew, after the camera has moved."""
        self.rest = self._shrunk(rest)
        self._touched[:] = 0

    def settle_all(self) -> None:
        self.small = self._previous = self._exposed
        self.rest, self.gain = self._exposed.copy(), np.ones(3)
        self._touched[:] = 0
