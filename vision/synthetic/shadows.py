"""The soft shadows that arms and heads throw on the table under a ceiling lamp."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, Picture, project
from vision.synthetic.people import Person
from vision.synthetic.things import axes

_COARSE = 8
"""Pixels to a cell of the shadow map. The edges are softer than that."""
_BITS = 4
"""Binary places of the coordinates drawn, so that shadows glide and do not jump by whole cells."""


class Shadows:
    def __init__(self, size: tuple[int, int], unit: float, rng: Generator) -> None:
        self._size, self._unit = size, unit
        self._slant = axes(rng.uniform(0, 2 * np.pi))[0] * unit
        self._depth = rng.uniform(0.2, 0.4)

    def cast(self, people: Sequence[Person], view: Array) -> Picture | None:
        """The light left at each pixel, of 255, or None where nobody throws a shadow."""
        if not (people := [person for person in people if person.manners.shadows]):
            return None
        cells, unit = (self._size[1] // _COARSE, self._size[0] // _COARSE), self._unit / _COARSE
        arms, heads = np.full(cells, 255, np.uint8), np.full(cells, 255, np.uint8)

        def cell(*points: Array) -> list[list[int]]:
            return list((project(view, np.array(points)) * 2**_BITS / _COARSE).astype(int).tolist())

        for person in people:
            radius, dark = round(1.1 * unit * 2**_BITS), 255 * (1 - 0.7 * self._depth)
            head, neck, hips = cell(
                *(
                    at + self._slant
                    for at in (person.head, person.head + person.spot(0, 2.2) - person.seat, person.spot(0, 9))
                )
            )
            cv2.circle(heads, head, radius, dark, -1, cv2.LINE_AA, _BITS)
            cv2.line(heads, neck, hips, dark, max(1, round(3.2 * unit)), cv2.LINE_8, _BITS)
            for hand in (person.keeper, person.player):
                # The higher the hand, the farther off its shadow. The elbow is always off the table.
                back = axes(hand.angle(hand.tip))[1] * self._unit * (0.1 if hand.fan or hand.load else 0.5)
                ends = cell(hand.tip + back + self._slant * (0.1 + 3 * (hand.rise - 1)), hand.shoulder + self._slant)
                cv2.line(arms, ends[0], ends[1], 255 * (1 - self._depth), max(1, round(0.8 * unit)), cv2.LINE_AA, _BITS)
        soft = cv2.GaussianBlur(arms, (0, 0), 0.12 * unit)
        light = cv2.multiply(soft, cv2.blur(heads, (round(0.8 * unit) | 1,) * 2), scale=1 / 255)
        return cv2.cvtColor(cv2.resize(light, self._size), cv2.COLOR_GRAY2BGR)
