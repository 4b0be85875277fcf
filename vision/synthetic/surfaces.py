"""Table tops: wood, cloth, carpet, tiles and plain paint."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, Picture
from vision.synthetic.paint import colour, noise, to_bytes


def _blend(first: Array | tuple[int, ...], second: Array | tuple[int, ...], share: Array) -> Array:
    a, b = np.asarray(first, np.float32), np.asarray(second, np.float32)
    return np.asarray(a + (b - a) * share[..., None].astype(np.float32))


def wood(rng: Generator, width: int, height: int) -> Picture:
    light = np.array([rng.uniform(0.25, 0.75), rng.uniform(0.6, 0.85), 1]) * rng.uniform(70, 245)
    rings = noise(rng, width, height, rng.uniform(120, 400), rng.uniform(15, 60)) * rng.uniform(2, 9)
    grain = 0.5 + 0.25 * np.sin(rings) + 0.18 * noise(rng, width, height, rng.uniform(10, 60), 1.5)
    top = _blend(light, light * rng.uniform(0.2, 0.85), grain)
    if rng.random() < 0.5:
        plank = int(rng.integers(20, 110))
        for y in range(0, height, plank):
            top[y : y + plank] *= rng.uniform(0.85, 1.1)
            top[y : y + int(rng.integers(1, 3))] *= 0.55
    return to_bytes(top)


def checks(rng: Generator, width: int, height: int) -> Picture:
    pitch = float(np.exp(rng.uniform(np.log(5), np.log(130))))
    duty = rng.choice([0.5, 0.5, 0.15, 0.3])
    across = (np.arange(width) / pitch % 1 < duty)[None, :] * 0.5
    down = (np.arange(height) / pitch / rng.choice([1, 1, 1.4]) % 1 < duty)[:, None] * 0.5
    share = 2 * np.abs(across - down) if rng.random() < 0.25 else across + down
    cloth = _blend(colour(rng, (0, 70), (140, 255)), colour(rng, value=(20, 200)), share)
    return to_bytes(cloth + noise(rng, width, height, 1.5, 1.5)[..., None] * rng.uniform(2, 12))


def stripes(rng: Generator, width: int, height: int) -> Picture:
    palette = np.array([colour(rng, (0, 170)) for _ in range(rng.integers(2, 5))], np.float32)
    rows = np.repeat(palette[rng.integers(len(palette), size=height)], rng.integers(3, 24), axis=0)[:height]
    return to_bytes(rows[:, None] * (1 + noise(rng, width, height, 2, 2)[..., None] * rng.uniform(0.02, 0.25)))


def carpet(rng: Generator, width: int, height: int) -> Picture:
    tuft = rng.uniform(1.2, 5)
    pile = noise(rng, width, height, tuft, tuft) * rng.uniform(0.05, 0.3) + noise(rng, width, height, 40, 40) * 0.05
    return to_bytes(np.array(colour(rng, (0, 150), (30, 210)), np.float32) * (1 + pile[..., None]))


def tiles(rng: Generator, width: int, height: int) -> Picture:
    base, grout = np.array(colour(rng, (0, 110), (70, 240))), colour(rng, (0, 50))
    across, down = (int(side) for side in rng.integers(40, 170, 2))
    floor = np.empty((height, width, 3), np.float32)
    joint, stagger, spread = int(rng.integers(1, 5)), int(rng.integers(2)), rng.uniform(0, 0.15)
    for row, y in enumerate(range(0, height, down)):
        for x in range(-(row % 2) * stagger * across // 2, width, across):
            floor[y : y + down, max(0, x) : x + across] = base * (1 + rng.uniform(-spread, spread))
            cv2.rectangle(floor, (x, y), (x + across, y + down), grout, joint)
    return to_bytes(floor * (1 + noise(rng, width, height, 9, 9)[..., None] * rng.uniform(0.01, 0.07)))


def plain(rng: Generator, width: int, height: int) -> Picture:
    tone = [colour(rng), colour(rng, (0, 20), (215, 256)), colour(rng, (0, 90), (10, 60))][rng.integers(3)]
    folds = noise(rng, width, height, rng.uniform(20, 200), 150) * rng.uniform(0, 0.1)
    return to_bytes(np.array(tone, np.float32) * (1 + folds[..., None]))


def printed(rng: Generator, width: int, height: int) -> Picture:
    """A cloth with a repeating motif."""
    side = int(rng.integers(16, 90))
    motif = np.full((side, side, 3), colour(rng), np.uint8)
    for _ in range(rng.integers(2, 8)):
        points = rng.integers(0, side, (3, 2)).astype(np.int32)
        if rng.random() < 0.5:
            cv2.fillPoly(motif, [points], colour(rng), cv2.LINE_AA)
        else:
            cv2.circle(motif, points[0].tolist(), int(rng.integers(2, side // 3)), colour(rng), -1, cv2.LINE_AA)
    return cv2.copyMakeBorder(motif, 0, height, 0, width, cv2.BORDER_REFLECT)[:height, :width].copy()


SURFACES: dict[str, Callable[[Generator, int, int], Picture]] = {
    make.__name__: make for make in (wood, checks, stripes, carpet, tiles, plain, printed)
}
