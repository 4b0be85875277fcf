"""Colours, noise and laying one picture on another."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, Picture, Quad, bounds, mapping, rectangle

Colour = tuple[int, int, int]


def colour(rng: Generator, saturation: tuple[int, int] = (0, 255), value: tuple[int, int] = (20, 255)) -> Colour:
    hsv = np.array([[[rng.integers(180), rng.integers(*saturation), rng.integers(*value)]]], np.uint8)
    blue, green, red = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0]
    return int(blue), int(green), int(red)


def noise(rng: Generator, width: int, height: int, across: float, down: float) -> Array:
    """Smooth noise of about unit spread, with blobs `across` by `down` pixels."""
    coarse = rng.standard_normal((int(height / down) + 2, int(width / across) + 2), dtype=np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def to_bytes(picture: Array) -> Picture:
    return np.asarray(np.clip(picture, 0, 255), np.uint8)


def rounded(face: Picture, radius: float = 0.06) -> Picture:
    """A card's face with an alpha channel that rounds its corners."""
    height, width = face.shape[:2]
    r = max(1, round(radius * min(width, height)))
    alpha = np.zeros((height, width), np.uint8)
    alpha[r:-r] = alpha[:, r:-r] = 255
    for corner in ((r, r), (width - r - 1, r), (r, height - r - 1), (width - r - 1, height - r - 1)):
        cv2.circle(alpha, corner, r, 255, -1, cv2.LINE_AA)
    return np.dstack([face[..., :3], alpha])


def lay(
    table: Picture, sprite: Picture, quad: Quad, shadow: float = 0, lift: float = 1
) -> tuple[tuple[slice, slice], Array]:
    """Lay a BGRA sprite into `quad`, with a shadow `lift` pixels long. Returns the window and the cover in it."""
    left, top, right, bottom = bounds(quad, table.shape, 2 + 3 * abs(lift))
    window = np.s_[top:bottom, left:right]
    if right - left < 2 or bottom - top < 2:
        return window, np.zeros(table[window].shape[:2], np.float32)
    size = right - left, bottom - top
    matrix = mapping(rectangle(sprite.shape[1], sprite.shape[0]) - 0.5, quad - (left, top) - 0.5)
    ink = cv2.warpPerspective(sprite[..., :3], matrix, size, borderMode=cv2.BORDER_REPLICATE)
    cover = cv2.warpPerspective(sprite[..., 3], matrix, size).astype(np.float32) / 255
    under = table[window]
    if shadow:
        shade = cv2.warpAffine(cover, np.array([[1, 0, lift * 0.7], [0, 1, lift]], np.float32), size)
        shade = cv2.blur(shade, (2 * int(abs(lift)) + 3,) * 2) * shadow
        under = cv2.blendLinear(under, np.zeros_like(under), 1 - shade, shade)
    table[window] = cv2.blendLinear(under, ink, 1 - cover, cover)
    return window, cover
