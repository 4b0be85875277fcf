"""Where each player's cards lie. Seats need no marks: they drift to where cards really land."""

import math
import re
from collections.abc import Sequence

import numpy as np

from companion.core.errors import RefusalError
from vision.geometry import Array, Quad, centre, project
from vision.table.view import UNMOVED, Corners, Matrix, TableView

Place = tuple[float, float]
IN_THE_MIDDLE = 0.66
"""Beyond this, as `Seats.nearest` counts, a card is nobody's."""
_IN_A_LINE = 0.01
"""The share of the picture below which seats enclose too little to run either way round."""
_BETWEEN = 1.3
"""A card lies between two seats if the farther is less than this many times as far."""
_AT_A_SEAT = 0.12
"""The share of the picture within which the seats' middle is one of them. More ignores where a small table is."""


def evenly_spaced(count: int) -> list[Place]:
    """Clockwise from the bottom of the picture."""
    turns = [2 * math.pi * seat / count for seat in range(count)]
    return [(round(0.5 - 0.32 * math.sin(turn), 3), round(0.5 + 0.33 * math.cos(turn), 3)) for turn in turns]


def parse_seats(text: str) -> list[Place]:
    try:
        pairs = [pair.split(",") for pair in re.sub(r"\s*,\s*", ",", text).replace(";", " ").split()]
        places = [(float(x), float(y)) for x, y in pairs]
    except ValueError:
        places = []
    if not places or not all(0 <= share <= 1 for place in places for share in place):
        raise RefusalError("bad_seats", text=repr(text))
    return places


def _turning(places: Sequence[Place]) -> float:
    """The area that the seats enclose: above 0 if they run clockwise."""
    return sum(x * y2 - y * x2 for (x, y), (x2, y2) in zip(places, [*places[1:], *places[:1]], strict=True)) / 2


def _flipped(places: Sequence[Place]) -> list[Place]:
    return [(round(1 - x, 3), y) for x, y in places]


class Seats:
    def __init__(self, places: Sequence[Place], mirrored: bool = False) -> None:
        self.places = list(places)
        """One for each player of the match, as fractions of the picture."""
        self.mirrored = mirrored
        """That picture is a mirror image which has been turned back."""
        self.size: Array = np.array([1280.0, 720.0])
        self._camera: tuple[int | None, Matrix] = None, UNMOVED

    def see(self, view: TableView) -> None:
        """Follow any bump of the camera."""
        self.size, (epoch, camera) = np.array(view.size, float), self._camera
        if view.epoch == epoch and view.camera != camera and self.places:
            bump = np.array(view.camera) @ np.linalg.inv(camera)
            moved = np.clip(project(bump, np.array(self.places) * self.size) / self.size, 0, 1)
            self.places = [(round(float(x), 3), round(float(y), 3)) for x, y in moved]
        # Seats go clockwise, so those that do not were given as they lay in the mirror. Two seats have no such order.
        if abs(turning := _turning(self.places)) < _IN_A_LINE:
            self.places = _flipped(self.places) if view.mirrored != self.mirrored else self.places
        elif view.mirrored and view.epoch != epoch and turning < 0:
            self.places = _flipped(self.places)
        self._camera, self.mirrored = (view.epoch, view.camera), view.mirrored

    def across_the_mirror(self, places: Sequence[Place]) -> list[Place]:
        """Takes seats to where a camera that has just started shows them, and back."""
        return _flipped(places) if self.mirrored and abs(_turning(places)) < _IN_A_LINE else list(places)

    def reseat(self, players: int, before: Sequence[int], seated: Sequence[int]) -> None:
        """At a table of the same size the chairs stay where they are. Otherwise newcomers get even places."""
        spaced = dict(zip(seated, evenly_spaced(len(seated)), strict=True))
        chairs = [self.places[player] for player in before]
        moved = dict(zip(seated, chairs, strict=True)) if len(before) == len(seated) else {}
        known = spaced | dict(enumerate(self.places)) | moved
        self.places = [known.get(player, (0.5, 0.5)) for player in range(players)]

    def nearest(self, corners: Quad | Corners, seated: Sequence[int]) -> tuple[int, float]:
        """The nearest seat, and how far the card lies towards the middle of the table: 0 at the seat, 1 there."""
        quad, seats = np.array(corners), np.array([self.places[player] for player in seated]) * self.size
        distances = np.linalg.norm(seats - centre(quad), axis=1)
        # With everybody along one side, the middle of the seats is itself a seat.
        middle = seats.mean(axis=0)
        if np.linalg.norm(seats - middle, axis=1).min() < _AT_A_SEAT * self.size.min():
            middle = self.size / 2
        from_middle = np.linalg.norm(middle - centre(quad))
        return seated[int(distances.argmin())], float(distances.min() / (distances.min() + from_middle + 1e-6))

    def follow(self, player: int, corners: Quad | Corners, pull: float = 0.4) -> None:
        x, y = np.clip(np.array(self.places[player]) * (1 - pull) + centre(np.array(corners)) / self.size * pull, 0, 1)
        self.places[player] = round(float(x), 3), round(float(y), 3)

    def runner_up(self, quad: Quad, seated: Sequence[int]) -> int | None:
        """The second nearest seat, if a card is hardly nearer to the first."""
        distances = np.linalg.norm(np.array([self.places[p] for p in seated]) * self.size - centre(quad), axis=1)
        first, second = distances.argsort()[:2]
        return seated[second] if distances[second] < _BETWEEN * distances[first] else None

    def rightwards(self, player: int) -> Array:
        x, y = (np.array(self.places[player]) - 0.5) * self.size
        return np.array([y, -x])
