"""What a phone that lies on the table sees when a card is passed face down over its front camera."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Picture, centre, placed
from vision.synthetic import props
from vision.synthetic.paint import lay, noise, rounded, to_bytes

SIZE = 240, 320


def ceiling(rng: Generator) -> Picture:
    width, height = SIZE
    y, x = np.ogrid[:height, :width]
    lamp = np.hypot(x - rng.uniform(0, width), y - rng.uniform(0, height)) / rng.uniform(20, 60)
    light = rng.uniform(80, 190) * (1 + 0.2 * noise(rng, width, height, 150, 150)) + 220 * np.exp(-(lamp**2))
    picture = to_bytes(light[..., None] * [rng.uniform(0.7, 1), rng.uniform(0.88, 1), 1])
    corner = np.array([[0, 0], [rng.integers(width), 0], [0, rng.integers(height)]])
    return cv2.fillPoly(picture, [corner], rng.uniform(40, 170, 3).tolist())


def a_pass(rng: Generator, above: Picture, face: Picture, frames: int = 9) -> Iterator[Picture]:
    """The card comes in from one side, slows over the lens and leaves. The screen is all that lights it."""
    length, angle, heading = rng.uniform(100, 280), rng.uniform(0, 2 * np.pi), rng.uniform(0, 2 * np.pi)
    over, way = np.array(SIZE) * rng.uniform(0.35, 0.65, 2), np.array([np.cos(heading), np.sin(heading)])
    lit, skew = rng.uniform(0.3, 0.75), rng.normal(0, 0.025 * length, (4, 2))
    small = cv2.resize(face, (round(length / 1.4), round(length)), interpolation=cv2.INTER_AREA)
    card, finger = rounded(to_bytes(small * lit)), props.arm(rng)[:110, 40:64].copy()
    finger[..., :3] //= 2
    for along in np.linspace(-1, 1, frames):
        picture = above.copy()
        quad = (placed(over + way * 260 * along**3, length / 1.4, length, angle + 0.1 * along) + skew).astype(
            np.float32
        )
        lay(picture, card, quad)
        edge = (quad[2] + quad[3]) / 2
        lay(picture, finger, placed(edge + 0.3 * (edge - centre(quad)), 0.25 * length, 0.9 * length, angle))
        smear = np.zeros((15, 15), np.float32)
        reach = way * 7 * along**2
        cv2.line(smear, np.rint(7 - reach).astype(int).tolist(), np.rint(7 + reach).astype(int).tolist(), 1)
        soft = cv2.GaussianBlur(cv2.filter2D(picture, -1, smear / smear.sum()), (0, 0), length / 140)
        yield to_bytes(soft + rng.normal(0, 3, soft.shape))
