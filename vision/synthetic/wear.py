"""How a card on a real table differs from its picture: it is in a sleeve, or does not lie flat."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Picture
from vision.synthetic.paint import to_bytes

_RIM = 0.02
"""Card lengths by which a sleeve sticks out."""
_HAZE = 0.04, 0.14
"""How far plastic pales the whole face towards white."""
_SHEEN, _SHEEN_WIDTH = (0.15, 0.6), (0.05, 0.16)
"""How far a streak of the lamp pales it at most, and the streak's spread in card lengths."""
_CURL = 0.035
"""Card lengths by which the ends of a bent card are out of place at most."""
_SHADING = 0.12
"""The share by which its slopes are lighter and darker at most."""


def sleeved(sprite: Picture, rng: Generator) -> Picture:
    """The same BGRA card behind clear plastic. The sprite keeps its size, so the print is a little smaller."""
    height, width = sprite.shape[:2]
    rim = round(_RIM * height)
    plastic = np.full((height, width, 4), (235, 235, 235, 70), np.uint8)
    inner = cv2.resize(sprite, (width - 2 * rim, height - 2 * rim), interpolation=cv2.INTER_AREA)
    np.copyto(plastic[rim : height - rim, rim : width - rim], inner, where=inner[..., 3:] > 127)
    y, x = np.mgrid[:height, :width] / height
    angle, (through_x, through_y) = rng.uniform(0, np.pi), rng.uniform(0.1, 0.9, 2) * (width / height, 1)
    away = (x - through_x) * np.cos(angle) + (y - through_y) * np.sin(angle)
    veil = rng.uniform(*_HAZE) + rng.uniform(*_SHEEN) * np.exp(-0.5 * (away / rng.uniform(*_SHEEN_WIDTH)) ** 2)
    return to_bytes(plastic + (255.0 - plastic) * veil[..., None])


def bent(sprite: Picture, rng: Generator) -> Picture:
    """The same card curled along one side, as seen from a little aside."""
    height, width = sprite.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32)
    along = (2 * y / height if rng.random() < 0.5 else 2 * x / width) - 1
    # The lifted ends lean away from the lens's axis.
    across, down = rng.uniform(-_CURL, _CURL, 2) * height
    lift = along**2 - 1 / 3
    maps = np.asarray(x + across * lift, np.float32), np.asarray(y + down * lift, np.float32)
    curled = cv2.remap(sprite, *maps, cv2.INTER_LINEAR)
    curled[..., :3] = to_bytes(curled[..., :3] * (1 + rng.uniform(-_SHADING, _SHADING) * along)[..., None])
    return curled
