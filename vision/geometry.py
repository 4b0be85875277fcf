"""Four-cornered outlines and the pictures inside them."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# The pictures are small, and idle workers would spin on the camera's core. On macOS only 0 switches them off.
cv2.setNumThreads(0)

Array = NDArray[Any]
Picture = Array
"""Rows of BGR pixels, as OpenCV holds them."""
Quad = Array
"""Four (x, y) corners, clockwise. A named card's outline starts at its own top left."""
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""


def rectangle(width: float, height: float) -> Quad:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)


def placed(centre: Array | tuple[float, float], width: float, height: float, angle: float) -> Quad:
    """A rectangle about `centre`, turned clockwise by `angle` radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    corners = (rectangle(width, height) - (width / 2, height / 2)) @ np.array([[cos, sin], [-sin, cos]])
    return np.asarray(corners + centre, np.float32)


def mapping(source: Quad, target: Quad) -> Array:
    return cv2.getPerspectiveTransform(np.asarray(source, np.float32), np.asarray(target, np.float32))


def project(matrix: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(1, -1, 2), matrix).reshape(-1, 2)


def centre(quad: Quad) -> Array:
    return np.asarray(np.add.reduce(quad) / len(quad))  # Several times faster than `mean`, and much used.


def sides(quad: Quad) -> tuple[float, float]:
    """Mean width and height."""
    a, b, c, d = quad.tolist()  # NumPy takes ten times as long over four points.
    return (math.dist(a, b) + math.dist(c, d)) / 2, (math.dist(b, c) + math.dist(d, a)) / 2


def length(quad: Quad) -> float:
    return max(sides(quad))


def area(quad: Quad) -> float:
    return float(cv2.contourArea(np.asarray(quad, np.float32)))


def shared_area(a: Quad, b: Quad) -> float:
    return max(0.0, float(cv2.intersectConvexConvex(np.asarray(a, np.float32), np.asarray(b, np.float32))[0]))


def overlap(a: Quad, b: Quad) -> float:
    """Intersection over union."""
    both = shared_area(a, b)
    return min(1.0, both / max(1e-6, area(a) + area(b) - both))


def apart(a: Quad, b: Quad) -> float:
    """How far the corners of one outline are from the other's, in card lengths."""
    return sum(map(math.dist, a.tolist(), b.tolist())) / 4 / length(a)


def turned(quad: Quad, quarters: int) -> Quad:
    """The same outline, starting that many corners later."""
    return np.roll(quad, -quarters, axis=0)


def portrait(quad: Quad) -> Quad:
    width, height = sides(quad)
    return turned(quad, 1) if width > height else quad


def grown(quad: Quad, factor: float) -> Quad:
    return np.asarray((quad - centre(quad)) * factor + centre(quad), np.float32)


def bounds(points: Array, shape: tuple[int, ...], margin: float = 0) -> Box:
    """The upright box around `points`, kept inside a picture of that shape."""
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    left, right = (min(max(0, x), shape[1]) for x in (math.floor(left - margin), math.ceil(right + margin)))
    top, bottom = (min(max(0, y), shape[0]) for y in (math.floor(top - margin), math.ceil(bottom + margin)))
    return left, top, right, bottom


def enclosing(points: Array) -> Quad:
    """The smallest rectangle around these points, at any angle."""
    return portrait(np.asarray(cv2.boxPoints(cv2.minAreaRect(points)), np.float32))


def resized(picture: Picture, scale: float) -> Picture:
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def straighten(picture: Picture, quad: Quad, width: int, height: int, most: int = 6) -> Picture:
    """What lies inside `quad`, seen square on, from at `most` so many samples across each pixel."""
    # Sampling finely and then averaging keeps small print from turning into noise.
    fine = min(max(1, round(length(quad) / max(width, height))), most)
    matrix = mapping(rectangle(width * fine, height * fine) - 0.5, quad - 0.5)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(
        picture, matrix, (width * fine, height * fine), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return flat if fine == 1 else cv2.resize(flat, (width, height), interpolation=cv2.INTER_AREA)


def slant(quad: Quad, aspect: float) -> float:
    """How much the card is foreshortened: the cosine of the camera's angle from the vertical."""
    across, down = quad[1] - quad[0] + quad[2] - quad[3], (quad[3] - quad[0] + quad[2] - quad[1]) / aspect
    longer, shorter = np.linalg.svd(np.array([across, down]), compute_uv=False)
    return float(shorter / (longer + 1e-6))


def touching(quads: Sequence[Quad], reach: float = 1) -> list[list[int]]:
    """The places in `quads` of each group that touches. With `reach` above 1, close neighbours touch too."""
    outlines, groups = [grown(quad, reach) for quad in quads], list[list[int]]()
    for index, outline in enumerate(outlines):
        near = [group for group in groups if any(shared_area(outline, outlines[other]) > 0 for other in group)]
        groups = [group for group in groups if group not in near] + [sorted([index, *chain(*near)])]
    return groups
