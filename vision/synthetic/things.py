"""A table and what lies on it, in the table's own plane."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.geometry import Array, Picture, Quad, placed, resized
from vision.synthetic.paint import rounded

Spot = tuple[Array, float]
"""A place and an angle."""
_KEYSTONE = 0.06
"""How much wider the near end of a card on edge looks, as a share: half its length over the lens's height."""


def axes(angle: float) -> tuple[Array, Array]:
    """Rightwards and downwards, for a card at this angle."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([cos, sin]), np.array([-sin, cos])


@dataclass(eq=False)
class Thing:
    sprite: Picture
    at: Array
    angle: float
    length: float
    rise: float = 1
    """How many times larger it looks for being nearer the lens."""
    pitch: float = 0
    """Radians by which its top end is tipped up."""

    def outline(self) -> Quad:
        length = self.length * self.rise
        width = length * self.sprite.shape[1] / self.sprite.shape[0]
        quad = placed(self.at, width, length * np.cos(self.pitch), self.angle)
        if self.pitch:
            quad += np.outer([-1, 1, -1, 1], axes(self.angle)[0]) * width / 2 * _KEYSTONE * np.sin(self.pitch)
        return quad


class Table:
    def __init__(self, size: tuple[int, int], unit: float, rng: Generator) -> None:
        self.rng = rng
        self.unit = unit
        """A card's length, by which everything else is measured."""
        self.middle = np.array(size) / 2
        self.things: list[Thing] = []
        """From the bottom up."""

    def chance(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def card(self, face: Picture, at: Array, angle: float) -> Thing:
        small = resized(face, 1.15 * self.unit / max(face.shape[:2]))
        return Thing(rounded(small if face.shape[0] >= face.shape[1] else np.rot90(small, -1)), at, angle, self.unit)

    def facing(self, seat: Array) -> float:
        """The angle at which a card is upright for the player at `seat`."""
        x, y = seat - self.middle
        return float(np.arctan2(-x, y))

    def remove(self, things: list[Thing]) -> None:
        self.things = [thing for thing in self.things if thing not in things]
