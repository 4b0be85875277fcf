"""A drawn table under a drawn webcam, with arms that move things about. It knows no game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.capture.frames import Frame
from vision.geometry import Array, Picture, placed, project, resized
from vision.synthetic import props
from vision.synthetic.paint import lay, noise, rounded
from vision.synthetic.surfaces import wood

Frames = Iterator[Frame]
FPS = 12


@dataclass(frozen=True)
class Setting:
    surface: Callable[[Generator, int, int], Picture] = wood
    size: tuple[int, int] = (1280, 720)
    card: float = 120
    """A card's length in pixels, in the middle of the picture."""
    tilt: float = 0
    """Degrees from the vertical."""
    light: tuple[float, float, float] = (1, 1, 1)
    glare: bool = False
    grain: int = 8
    """The sensor's noise, from its least to its most, in levels of 255."""


@dataclass(eq=False)
class Thing:
    sprite: Picture
    at: Array
    angle: float
    length: float


class Stage:
    def __init__(self, setting: Setting, rng: Generator) -> None:
        self.setting, self.rng, self.t = setting, rng, 0.0
        self.things: list[Thing] = []
        width, height = setting.size
        self.middle = np.array([width, height]) / 2
        tilt, shift = np.radians(setting.tilt), np.array([[1, 0, width / 2], [0, 1, height / 2], [0, 0, 1]])
        lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / (1.6 * width), 1]])
        self._view = shift @ lean @ np.linalg.inv(shift)
        self._top = setting.surface(rng, width, height)
        self._arms: dict[tuple[float, float], Picture] = {}
        self._grain = [rng.integers(0, setting.grain, (height, width, 3), np.uint8) for _ in range(3)]
        self._drawn: tuple[list[tuple[Thing, float, float]], Picture] | None = None
        if setting.glare:
            y, x = np.ogrid[:height, :width]
            spot = np.exp(-(((x - 0.52 * width) / (0.07 * width)) ** 2) - ((y - 0.8 * height) / (0.1 * height)) ** 2)
            self._grain = [grain + (spot * 90).astype(np.uint8)[..., None] for grain in self._grain]
        self.switch_lamp(1)

    def on_table(self, place: tuple[float, float]) -> Array:
        """The spot of the table that shows at this fraction of the picture."""
        return np.asarray(project(np.linalg.inv(self._view), np.array([place]) * self.setting.size)[0])

    def card(self, face: Picture, at: Array, angle: float) -> Thing:
        upright = face if face.shape[0] >= face.shape[1] else cv2.rotate(face, cv2.ROTATE_90_CLOCKWISE)
        return Thing(
            rounded(resized(upright, 1.15 * self.setting.card / upright.shape[0])), at, angle, self.setting.card
        )

    def facing(self, seat: Array) -> float:
        """The angle at which a card is upright for the player at `seat`."""
        x, y = seat - self.middle
        return float(np.arctan2(-x, y))

    def switch_lamp(self, strength: float) -> None:
        width, height = self.setting.size
        uneven = 1 + 0.07 * noise(self.rng, width, height, width, height)
        self._light = np.clip(uneven[..., None] * np.array(self.setting.light) * strength * 120, 0, 255).astype(
            np.uint8
        )

    def bump(self) -> None:
        nudge = cv2.getRotationMatrix2D(self.middle.tolist(), self.rng.uniform(-2.5, 2.5), self.rng.uniform(0.98, 1.02))
        nudge[:, 2] = nudge[:, 2] + self.rng.uniform(-22, 22, 2)
        self._view, self._drawn = np.vstack([nudge, [0, 0, 1]]) @ self._view, None

    def _paint(self, picture: Picture, things: Sequence[Thing], lift: float) -> Picture:
        for thing in things:
            width = thing.length * thing.sprite.shape[1] / thing.sprite.shape[0]
            quad = project(self._view, placed(thing.at, width, thing.length, thing.angle))
            lay(picture, thing.sprite, quad, 0.25, lift)
        return picture

    def shoot(self, raised: Sequence[Thing] = ()) -> Frame:
        layout = [(thing, float(thing.at.sum()), thing.angle) for thing in self.things]
        if self._drawn is None or self._drawn[0] != layout:
            top = cv2.warpPerspective(self._top, self._view, self.setting.size, borderMode=cv2.BORDER_REFLECT)
            self._drawn = layout, self._paint(top, self.things, 1)
        picture = self._paint(self._drawn[1].copy(), raised, 7) if raised else self._drawn[1]
        lit = cv2.multiply(picture, self._light, scale=(1 + 0.03 * np.sin(self.t / 3) - 0.03 * bool(raised)) / 128)
        self.t += 1 / FPS
        return cv2.add(lit, self._grain[self.rng.integers(len(self._grain))]), self.t

    def wait(self, seconds: float, raised: Sequence[Thing] = ()) -> Frames:
        for _ in range(round(seconds * FPS)):
            yield self.shoot(raised)

    def _arm(self, seat: Array, tip: Array) -> Thing:
        key = float(seat[0]), float(seat[1])
        if key not in self._arms:
            self._arms[key] = props.arm(self.rng)
        back = self._shoulder(seat) - tip
        length = 8.5 * self.setting.card
        back /= np.linalg.norm(back) + 1e-6
        return Thing(self._arms[key], tip + back * length / 2, float(np.arctan2(-back[0], back[1])), length)

    def _shoulder(self, seat: Array) -> Array:
        outwards = (seat - self.middle) / np.linalg.norm(seat - self.middle)
        return np.asarray(seat + outwards * max(self.setting.size))

    def _glide(self, seat: Array, to: Array, held: Sequence[Thing], inwards: bool) -> Frames:
        """An arm between the edge of the picture and `to`, with things that will lie, or lay, where they say."""
        away = self._shoulder(seat) - to
        away = away / np.linalg.norm(away)
        reach = np.linalg.norm(seat - to) + 3.2 * self.setting.card
        for step in np.linspace(0.1, 0.9, 5):
            offset = away * reach * (0.5 + 0.5 * np.cos(np.pi * (step if inwards else 1 - step)))
            carried = [replace(thing, at=thing.at + offset) for thing in held]
            yield self.shoot([*carried, self._arm(seat, to + offset)])

    def visit(
        self, seat: Array, to: Array, bring: Sequence[Thing] = (), take: Sequence[Thing] = (), stay: float = 0.3
    ) -> Frames:
        """Reach for `to`, put down what was brought, wait, and leave with what is taken."""
        yield from self._glide(seat, to, bring, inwards=True)
        self.things += bring
        yield from self.wait(stay, [self._arm(seat, to)])
        self.things = [thing for thing in self.things if thing not in take]
        yield from self._glide(seat, to, take, inwards=False)

    def slide(self, seat: Array, things: Sequence[Thing], spots: Sequence[tuple[Array, float]]) -> Frames:
        """Move things to new places and angles, on top of whatever is there."""
        yield from self._glide(seat, things[-1].at, (), inwards=True)
        self.things = [thing for thing in self.things if thing not in things] + list(things)
        for left in (3, 2, 1):
            for thing, (at, angle) in zip(things, spots, strict=True):
                thing.at, thing.angle = thing.at + (at - thing.at) / left, thing.angle + (angle - thing.angle) / left
            yield self.shoot([self._arm(seat, things[-1].at)])
        yield from self._glide(seat, things[-1].at, (), inwards=False)

    def hold_up(self, seat: Array, thing: Thing, seconds: float) -> Frames:
        """Show a card in the air, nearer the lens than the table is."""
        lifted = replace(thing, length=thing.length * 1.25)
        grip = lifted.at + (self._shoulder(seat) - lifted.at) / max(self.setting.size) * 0.3 * lifted.length
        yield from self._glide(seat, grip, [lifted], inwards=True)
        yield from self.wait(seconds, [lifted, self._arm(seat, grip)])
        yield from self._glide(seat, grip, [lifted], inwards=False)

    def clutter(self) -> None:
        """A mug, a phone and some hearts, away from the seats."""
        card = self.setting.card
        self.things.append(Thing(props.mug(self.rng), self.on_table((0.94, 0.88)), 2.0, card))
        self.things.append(Thing(props.phone(self.rng), self.on_table((0.06, 0.88)), 0.9, 1.6 * card))
        heart = props.token(self.rng)
        for _ in range(5):
            self.things.append(
                Thing(heart, self.on_table((0.9, 0.1)) + self.rng.normal(0, 0.2 * card, 2), 0, 0.18 * card)
            )
