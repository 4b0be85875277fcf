"""A drawn table under a drawn webcam, with people who move things about. It knows no game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.capture.frames import Frame
from vision.geometry import Array, project
from vision.synthetic import props
from vision.synthetic.hand import FPS, Gesture, Hand, pause
from vision.synthetic.painter import Painter
from vision.synthetic.people import Manners, Person
from vision.synthetic.shadows import Shadows
from vision.synthetic.things import Spot, Table, Thing
from vision.synthetic.webcam import WEBCAM, Setting, Webcam

__all__ = ["FPS", "WEBCAM", "Frames", "Setting", "Stage", "Thing"]

Frames = Iterator[Frame]
_REACH = 5 / FPS
"""Seconds that a scripted move takes to come, and again to go."""


class Stage(Table):
    def __init__(self, setting: Setting, rng: Generator) -> None:
        super().__init__(setting.size, setting.card, rng)
        self.setting, self.t = setting, 0.0
        self.people: list[Person] = []
        width, height = setting.size
        tilt, shift = np.radians(setting.tilt), np.array([[1, 0, width / 2], [0, 1, height / 2], [0, 0, 1]])
        lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / (1.6 * width), 1]])
        view = shift @ lean @ np.linalg.inv(shift)
        self.painter = Painter(setting.surface(rng, width, height), view, setting.shutter * FPS)
        self._webcam, self._shadows = Webcam(setting, rng), Shadows(setting.size, setting.card, rng)

    def on_table(self, place: tuple[float, float]) -> Array:
        """The spot of the table that shows at this fraction of the picture."""
        return np.asarray(project(np.linalg.inv(self.painter.view), np.array([place]) * self.setting.size)[0])

    def seat(self, at: Array, manners: Manners, room: float = 1.55) -> Person:
        """Sit somebody down in the place of whoever was there. Scripted moves from that seat use their hand."""
        corners = np.array([self.on_table((x, y)) for x in (0, 1) for y in (0, 1)])
        person = Person(self, at, manners, room, corners)
        self.people = [other for other in self.people if np.linalg.norm(other.seat - at) > self.unit] + [person]
        return person

    def switch_lamp(self, strength: float) -> None:
        self._webcam.switch_lamp(strength)

    def bump(self) -> None:
        nudge = cv2.getRotationMatrix2D(self.middle.tolist(), self.rng.uniform(-2.5, 2.5), self.rng.uniform(0.98, 1.02))
        nudge[:, 2] = nudge[:, 2] + self.rng.uniform(-22, 22, 2)
        self.painter.aim(np.vstack([nudge, [0, 0, 1]]) @ self.painter.view)

    def move_camera(self, nearer: float, seconds: float) -> Frames:
        """Film while the camera comes so many times nearer, or goes farther for less than 1."""
        count = max(1, round(seconds * FPS))
        step = np.vstack([cv2.getRotationMatrix2D(self.middle.tolist(), 0, nearer ** (1 / count)), [0, 0, 1]])
        for _ in range(count):
            self.painter.aim(step @ self.painter.view)
            yield self.shoot()

    def shoot(self, raised: Sequence[Thing] = ()) -> Frame:
        hands = sorted((hand for one in self.people for hand in (one.keeper, one.player)), key=lambda hand: hand.rise)
        layers = [layer for hand in hands for layer in hand.layers()] + [(thing, False) for thing in raised]
        picture = self.painter.paint(self.things, layers, self._shadows.cast(self.people, self.painter.view))
        self.t += 1 / FPS
        for person in self.people:
            person.step(self.t)
        return self._webcam.expose(picture, self.t), self.t

    def wait(self, seconds: float, raised: Sequence[Thing] = ()) -> Frames:
        for _ in range(round(seconds * FPS)):
            yield self.shoot(raised)

    def finish(self, *hands: Hand) -> Frames:
        """Film until these hands have done all that they were asked to."""
        while any(hand.busy for hand in hands):
            yield self.shoot()

    def act(self, hand: Hand, gesture: Gesture) -> Frames:
        hand.do(gesture)
        yield from self.finish(hand)

    def _person(self, seat: Array) -> Person:
        near = [person for person in self.people if np.linalg.norm(person.seat - seat) <= self.unit]
        return near[0] if near else self.seat(seat, Manners())

    def _errand(self, person: Person, gesture: Gesture) -> Frames:
        """A gesture of the playing hand, which then goes to the lap with its load and comes back empty."""

        def there_and_back() -> Gesture:
            yield from gesture
            yield from person.player.move(person.lap(person.player), _REACH)
            person.player.load = []

        yield from self.act(person.player, there_and_back())

    def _bring(self, person: Person, to: Array, things: Sequence[Thing], rise: float = 1) -> Gesture:
        """Come from the lap with stand-ins for things that already say where they will be."""
        hand = person.player
        if things and np.linalg.norm(hand.tip - person.lap(hand)) > self.unit:
            yield from hand.move(person.lap(hand), _REACH)
        hand.pose, hand.load = "pinch", [replace(thing, at=thing.at + hand.tip - to) for thing in things]
        yield from hand.move(to, _REACH, rise)

    def visit(
        self, seat: Array, to: Array, bring: Sequence[Thing] = (), take: Sequence[Thing] = (), stay: float = 0.3
    ) -> Frames:
        """Reach for `to`, put down what was brought, wait, and leave with what is taken."""
        person = self._person(seat)

        def gesture() -> Gesture:
            yield from self._bring(person, to, bring)
            person.player.load = []
            self.things += bring
            yield from pause(stay)
            self.remove(list(take))
            person.player.load = [replace(thing) for thing in take]

        yield from self._errand(person, gesture())

    def slide(self, seat: Array, things: Sequence[Thing], spots: Sequence[Spot]) -> Frames:
        """Move things to new places and angles, on top of whatever is there."""
        person = self._person(seat)
        yield from self._errand(person, person.player.drag(dict(zip(things, spots, strict=True)), 3 / FPS, _REACH))

    def hold_up(self, seat: Array, thing: Thing, seconds: float) -> Frames:
        """Show a card in the air, nearer the lens than the table is."""
        person = self._person(seat)

        def gesture() -> Gesture:
            yield from self._bring(person, thing.at + 1.6 * (person.player.grip(thing.at) - thing.at), [thing], 1.25)
            yield from pause(seconds)

        yield from self._errand(person, gesture())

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
