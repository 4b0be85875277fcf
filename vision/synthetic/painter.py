"""Draws the table and what is over it, warping again only what has moved."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Array, Picture, Quad, bounds, mapping, project, rectangle
from vision.synthetic.things import Thing

_ARM_SLACK = 0.8
"""Pixels that an arm may move before it is warped again. Arms are the costly part, and soft-edged."""
_CONTACT = 0.25
"""The share of light lost in the thin shadow at a thing's edge."""


@dataclass(frozen=True)
class _Patch:
    """A thing as it shows in one window: its colours already weighed by its cover, and what it lets through."""

    left: int
    top: int
    ink: Picture
    clear: Picture

    def paint(self, picture: Picture) -> None:
        under = picture[self.top : self.top + self.ink.shape[0], self.left : self.left + self.ink.shape[1]]
        cv2.add(cv2.multiply(under, self.clear, scale=1 / 255), self.ink, dst=under)


@dataclass(frozen=True)
class _Drawn:
    sprite: Picture
    weighed: Picture
    pose: tuple[float, ...]
    quad: Quad
    smeared: bool
    patch: _Patch | None


class Painter:
    def __init__(self, top: Picture, view: Array, shutter: float) -> None:
        """`shutter` is the share of a frame's time for which light is gathered."""
        self._top, self._shutter = top, shutter
        self._size = top.shape[1], top.shape[0]
        self.aim(view)

    def aim(self, view: Array) -> None:
        self.view = view
        self._bare = cv2.warpPerspective(self._top, view, self._size, borderMode=cv2.BORDER_REFLECT)
        self._table, self._lying, self._raised = self._bare, list[_Patch](), list[_Patch]()
        self._drawn: dict[Thing, _Drawn] = {}

    def paint(self, lying: Sequence[Thing], raised: Sequence[tuple[Thing, bool]], shade: Picture | None) -> Picture:
        """`shade` darkens what lies on the table. Raised things come with whether they are flesh."""
        self._drawn = {thing: self._draw(thing, flesh) for thing, flesh in [*((t, False) for t in lying), *raised]}
        patches = [patch for thing in lying if (patch := self._drawn[thing].patch)]
        if list(map(id, patches)) != list(map(id, self._lying)):
            self._table, self._lying = self._bare.copy(), patches
            for patch in patches:
                patch.paint(self._table)
        picture = self._table.copy() if shade is None else cv2.multiply(self._table, shade, scale=1 / 255)
        self._raised = [patch for thing, _ in raised if (patch := self._drawn[thing].patch)]
        for patch in self._raised:
            patch.paint(picture)
        return picture

    def shows(self, sprite: Picture, near: Array, within: float) -> bool:
        """Whether any of a thing that looks like this, about there, was inside the last picture."""
        return any(
            drawn.patch and drawn.sprite is sprite and np.linalg.norm(drawn.pose[:2] - near) < within
            for drawn in self._drawn.values()
        )

    def hidden(self, thing: Thing) -> float:
        """The share of a thing that hands, and what they hold, covered in the last picture."""
        grid = np.stack(np.meshgrid(*[np.linspace(0.04, 0.96, 12)] * 2), -1)
        points = project(self.view @ mapping(rectangle(1, 1), thing.outline()), grid).astype(int)
        covered = np.zeros(len(points), bool)
        for patch in self._raised:
            x, y = (points - (patch.left, patch.top)).T
            inside = (x >= 0) & (y >= 0) & (x < patch.ink.shape[1]) & (y < patch.ink.shape[0])
            covered[inside] |= patch.clear[y[inside], x[inside], 0] < 128
        return float(covered.mean())

    def _draw(self, thing: Thing, flesh: bool) -> _Drawn:
        last, pose = self._drawn.get(thing), (*thing.at.tolist(), thing.angle, thing.length, thing.rise, thing.pitch)
        same = last if last and last.sprite is thing.sprite else None
        if same and same.pose == pose and not same.smeared:
            return same
        quad = project(self.view, thing.outline())
        # An arm's far end is out of the picture, so only its fingers' end counts.
        moved = (quad - last.quad)[: 2 if flesh else 4].mean(axis=0) if last else np.zeros(2)
        if same and flesh and not same.smeared and np.abs(moved).max() < _ARM_SLACK:
            return same
        smear = np.abs(moved * self._shutter).astype(int) // 2 * 2 + 1
        weighed = thing.sprite if flesh else same.weighed if same else cv2.cvtColor(thing.sprite, cv2.COLOR_RGBA2mRGBA)
        patch = self._warp(weighed, quad, smear, 0 if flesh else min(7, 1 + 40 * (thing.rise - 1)))
        return _Drawn(thing.sprite, weighed, pose, quad, bool(smear.max() > 1), patch)

    def _warp(self, sprite: Picture, quad: Quad, smear: Array, shadow: float) -> _Patch | None:
        seen, inside = cv2.intersectConvexConvex(quad, rectangle(*self._size))
        if seen < 1:
            return None
        margin = 2 + 2 * shadow + smear.max() // 2
        left, top, right, bottom = bounds(inside.reshape(-1, 2), self._top.shape, margin)
        size = right - left, bottom - top
        matrix = mapping(rectangle(sprite.shape[1], sprite.shape[0]) - 0.5, quad - (left, top) - 0.5)
        warped = cv2.warpPerspective(sprite, matrix, size)
        if smear.max() > 1:
            warped = cv2.blur(warped, smear.tolist())
        clear = cv2.bitwise_not(cv2.extractChannel(warped, 3))
        if shadow:
            shift = np.array([[1, 0, shadow * 0.7], [0, 1, shadow]], np.float32)
            cast = cv2.blur(cv2.warpAffine(clear, shift, size, borderValue=(255,)), (2 * int(shadow) + 3,) * 2)
            lit = cv2.convertScaleAbs(cast, alpha=_CONTACT, beta=255 * (1 - _CONTACT))
            clear = cv2.multiply(clear, lit, scale=1 / 255)
        return _Patch(left, top, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), cv2.cvtColor(clear, cv2.COLOR_GRAY2BGR))
