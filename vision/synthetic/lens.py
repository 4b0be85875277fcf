"""Where a real camera puts each point: a wide lens bends the picture, and a long arm lets it sway."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, Picture

_SLOWEST, _FASTEST = 0.1, 0.9
"""Swings a second."""
_SWINGS = 3
"""Sine waves that add up to the sway in each direction."""


class Barrel:
    def __init__(self, size: tuple[int, int], strength: float) -> None:
        """The middle of the picture grows by the share `strength`, and its corners stay where they are."""
        middle = np.array(size, np.float32) / 2
        offsets = np.mgrid[: size[0], : size[1]].T.astype(np.float32) - middle
        radii = (offsets**2).sum(axis=2, keepdims=True) / (middle**2).sum()
        sources = np.asarray(middle + offsets * (1 + strength * radii) / (1 + strength), np.float32)
        self._maps = cv2.convertMaps(sources[..., 0], sources[..., 1], cv2.CV_16SC2)

    def bent(self, picture: Picture) -> Picture:
        return cv2.remap(picture, *self._maps, cv2.INTER_LINEAR)


class Sway:
    def __init__(self, pixels: float, rng: Generator) -> None:
        """It goes up to about so many `pixels` each way, and turns so that the picture's ends go as far."""
        self._pixels = pixels
        self._speeds: Array = 2 * np.pi * rng.uniform(_SLOWEST, _FASTEST, (3, _SWINGS))
        self._phases: Array = rng.uniform(0, 2 * np.pi, (3, _SWINGS))

    def moved(self, picture: Picture, t: float) -> Picture:
        height, width = picture.shape[:2]
        across, down, ends = self._pixels * np.sin(self._speeds * t + self._phases).mean(axis=1)
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(ends / (width / 2)), 1)
        matrix[:, 2] = matrix[:, 2] + (across, down)
        return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
