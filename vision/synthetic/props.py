"""What else is on a card table, as BGRA sprites: hands, mugs, phones and tokens."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Picture
from vision.synthetic.paint import colour, noise, rounded, to_bytes

ARM_SIZE = 120, 900
"""Width and length of an arm's sprite. The fingertips are at the top."""


def arm(rng: Generator) -> Picture:
    width, length = ARM_SIZE
    shape = np.zeros((length, width), np.uint8)
    cv2.ellipse(shape, (62, 118), (38, 52), 0, 0, 360, 255, -1)
    cv2.fillPoly(shape, [np.array([[38, 140], [88, 140], [104, length], [22, length]], np.int32)], 255)
    spread, creases = rng.uniform(1, 1.35), np.zeros_like(shape)
    for x, tip in ((35, 26), (53, 11), (71, 17), (88, 40)):
        end = int(62 + (x - 62) * spread), tip + int(rng.integers(0, 12))
        cv2.line(shape, (x, 100), end, 255, 17)
        cv2.line(creases, (x + 9, 85), (end[0] + 9, end[1] + 10), 255, 2)
    cv2.line(shape, (40, 145), (int(rng.integers(11, 22)), 88), 255, 19)
    skin = np.array([rng.uniform(0.5, 0.75), rng.uniform(0.68, 0.82), 1]) * rng.uniform(85, 245)
    ink = np.full((length, width, 3), skin, np.float32)
    ink[int(rng.integers(190, 520)) :] = colour(rng)
    depth = cv2.distanceTransform(shape, cv2.DIST_L2, 3)
    light = 0.7 + 0.3 * np.minimum(depth / 10, 1) + 0.04 * noise(rng, width, length, 9, 14)
    light -= cv2.blur(creases, (3, 3)) / 700
    return np.dstack([to_bytes(ink * light[..., None]), cv2.blur(shape, (3, 3))])


def mug(rng: Generator) -> Picture:
    sprite = np.zeros((100, 100, 4), np.uint8)
    china = (*colour(rng, (0, 140), (120, 255)), 255)
    cv2.line(sprite, (50, 50), (93, 50), china, 11)
    cv2.circle(sprite, (44, 50), 40, china, -1)
    cv2.circle(sprite, (44, 50), 33, (*colour(rng, value=(15, 110)), 255), -1)
    return sprite


def phone(rng: Generator) -> Picture:
    body = np.full((150, 70, 3), colour(rng, (0, 120), (10, 90)), np.uint8)
    body[5:-5, 4:-4] = rng.integers(5, 45)
    return rounded(body, rng.uniform(0.03, 0.16))


def token(rng: Generator) -> Picture:
    """A heart, a cube or a chip."""
    sprite = np.zeros((40, 40, 4), np.uint8)
    paint = (*((40, 30, 200) if rng.random() < 0.5 else colour(rng)), 255)
    kind = rng.integers(3)
    if kind == 0:
        for x in (12, 28):
            cv2.circle(sprite, (x, 14), 10, paint, -1)
        cv2.fillPoly(sprite, [np.array([[3, 18], [37, 18], [20, 38]], np.int32)], paint)
    elif kind == 1:
        sprite[6:-6, 6:-6] = paint
    else:
        cv2.circle(sprite, (20, 20), 19, paint, -1)
        cv2.circle(sprite, (20, 20), 13, (235, 235, 235, 255), 2)
    return sprite


def heart() -> Picture:
    sprite, red = np.zeros((40, 40, 4), np.uint8), (45, 30, 205, 255)
    for x in (12, 28):
        cv2.circle(sprite, (x, 14), 10, red, -1)
    cv2.fillPoly(sprite, [np.array([[3, 18], [37, 18], [20, 38]], np.int32)], red)
    return sprite
