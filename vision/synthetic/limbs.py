"""Sprites of a life-size right arm, seen from above, with the hand in several poses.

Their colours are already weighed by their alpha.
"""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Picture
from vision.synthetic.paint import colour, noise, to_bytes

UNIT = 100
"""Pixels of a sprite to a card's length. A flat hand is two long."""
GRIP = 22
"""The row where the fingertips touch, in the middle column."""
_WIDTH, _HAND = 180, 330
"""Columns of a sprite, and the rows that differ from pose to pose."""
_KNUCKLES = (63, -92), (84, -98), (104, -94), (122, -83)
"""Columns, and rows from the wrist."""
_POSES = {
    # The wrist's row, the four fingertips, and the thumb's joint and tip.
    "flat": (212, [(66, 32), (87, 21), (106, 31), (127, 60)], [(41, 148), (33, 106)]),
    "spread": (212, [(50, 36), (84, 21), (115, 32), (149, 68)], [(35, 156), (20, 120)]),
    "drumming": (212, [(64, 54), (86, 38), (106, 32), (127, 60)], [(41, 148), (33, 106)]),
    "loose": (164, [(66, 27), (86, 21), (105, 28), (122, 47)], [(42, 102), (46, 62)]),
    "pinch": (186, [(76, 23), (95, 24), (108, 60), (123, 78)], [(43, 112), (53, 62)]),
    "cradle": (150, [(80, 22), (99, 22), (116, 31), (130, 49)], [(55, 92), (62, 70)]),
}
_THUMB = (58, 112), (66, 60), (88, 24)
"""The thumb that lies over cards held in the cradle."""
_SKINS = np.array([(42, 56, 84), (70, 100, 148), (120, 155, 200), (172, 192, 232)])


def _bone(height: Picture, start: tuple[int, int], end: tuple[int, int], width: int) -> None:
    """Raise a rounded ridge."""
    ridge = np.zeros_like(height)
    for share in (1, 0.85, 0.65, 0.4):
        level = 90 + 165 * np.sqrt(1 - share**2)
        cv2.line(ridge, start, end, level, max(1, round(width * share)))
    np.maximum(height, ridge, out=height)


class Limb:
    def __init__(self, rng: Generator, length: float) -> None:
        """One person's skin and sleeve, `length` cards long."""
        self._rows, tone = max(2 * _HAND, round(length * UNIT)), rng.uniform(0, len(_SKINS) - 1)
        self._skin = np.array([np.interp(tone, range(len(_SKINS)), channel) for channel in _SKINS.T], np.float32)
        self._nails = colour(rng, (120, 255)) if rng.random() < 0.2 else (self._skin * 0.85 + 45).tolist()
        self._cuff = int(rng.choice([15, 40, 130, 300]))
        cloth = colour(rng, value=(15, 60)) if rng.random() < 0.4 else colour(rng, (0, 200))
        self._cloth = np.full((self._rows, 1, 3), cloth, np.float32)
        if rng.random() < 0.25:
            self._cloth[np.arange(self._rows) % 36 < 12] = colour(rng)
        self._folds = 1 + 0.09 * noise(rng, _WIDTH, self._rows, 45, 16)
        self._pores = 1 + 0.025 * noise(rng, _WIDTH, self._rows, 9, 14)
        self._sprites: dict[tuple[str, int], Picture] = {}

    def sprite(self, pose: str, side: int) -> Picture:
        """`side` is 1 for the right arm and -1 for the left."""
        if (pose, side) not in self._sprites:
            right = self._draw(pose) if side > 0 else cv2.flip(self.sprite(pose, 1), 1)
            self._sprites[pose, side] = right
        return self._sprites[pose, side]

    def _draw(self, pose: str) -> Picture:
        height = np.zeros((_HAND if pose == "thumb" else self._rows, _WIDTH), np.uint8)
        ink = np.full((*height.shape, 3), self._skin, np.float32) * self._pores[: len(height), :, None]
        if pose == "thumb":
            _bone(height, _THUMB[0], _THUMB[1], 30)
            _bone(height, _THUMB[1], _THUMB[2], 24)
            nails = [_THUMB[2]]
        else:
            wrist, tips, (joint, thumb) = _POSES[pose]
            hand, cuff = height[:_HAND], wrist + self._cuff
            for (x, y), tip, width in zip(_KNUCKLES, tips, (20, 20, 19, 17), strict=True):
                _bone(hand, (x, wrist + y), tip, width)
                _bone(hand, (x, wrist + y + 6), (90 + (x - 92) // 2, wrist - 8), 31)
                bend = (x + tip[0]) // 2, (wrist + y + tip[1]) // 2
                cv2.ellipse(ink, bend, (6, 2), 0, 0, 360, (self._skin * 0.82).tolist(), -1)
            _bone(hand, (74, wrist - 22), joint, 30)
            _bone(hand, joint, thumb, 22)
            rows = np.arange(wrist - 30, self._rows)
            half = np.interp(rows - wrist, [-30, 10, 220, 600], [33, 31, 46, 54]) + 9 * (rows >= cuff)
            across = 1 - ((np.arange(_WIDTH) - 90) / half[:, None]) ** 2
            height[rows] = np.maximum(height[rows], (across > 0) * (90 + 160 * np.sqrt(np.abs(across))))
            ink[cuff:] = self._cloth[cuff:] * self._folds[cuff:, :, None]
            nails = [] if pose in ("loose", "cradle") else [tip for tip in tips if tip[1] < wrist - 140] + [thumb]
        for x, y in nails:
            cv2.ellipse(ink, (x, y + 1), (5, 7), 0, 0, 360, self._nails, -1)
        round_ = cv2.blur(np.maximum(height, 90), (3, 3)).astype(np.float32) / 255
        shape = cv2.blur(cv2.compare(height, np.zeros_like(height), cv2.CMP_GT), (3, 3))
        lit = ink * ((0.45 + 0.58 * round_) * (shape / np.float32(255)))[..., None]
        # A dark halo is the light that the arm keeps from whatever is just under it.
        halo = cv2.blur(shape, (13, 13)) // (6 if pose == "thumb" else 3)
        return np.dstack([to_bytes(lit), np.maximum(shape, halo)])
