"""One arm: where it is, what it carries, and the gestures it makes one frame at a time."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from vision.geometry import Array
from vision.synthetic.limbs import GRIP, UNIT, Limb
from vision.synthetic.things import Spot, Table, Thing, axes

FPS = 12
Gesture = Iterator[None]
"""Sets the scene for one frame at each step."""
_PINCH = 0.24
"""Cards from the middle of a card to the fingertips that hold it."""


def pause(seconds: float) -> Gesture:
    for _ in range(round(seconds * FPS)):
        yield


class Hand:
    def __init__(self, table: Table, limb: Limb, side: int, shoulder: Array, tip: Array) -> None:
        self.table, self.shoulder, self.tip, self.side = table, shoulder, tip, side
        self.pose, self.rise = "flat", 1.0
        self.load: list[Thing] = []
        """Carried under the fingers."""
        self.fan: list[Thing] = []
        """Held up to be looked at, tipped by `pitch` and turned from the arm's line by `twist`."""
        self.pitch = self.twist = 0.0
        self.idle: Callable[[], Gesture] = lambda: iter(())
        """What it does when it has nothing to do. It may be cut short at any frame."""
        self._limb, self._queue, self._idling = limb, deque[Gesture](), iter(pause(0))
        self._arm, self._thumb = (Thing(np.zeros((1, 1, 4), np.uint8), tip, 0, 1) for _ in range(2))

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def do(self, gesture: Gesture) -> None:
        """Make this gesture once the earlier ones are over."""
        self._queue.append(gesture)
        if len(self._queue) == 1:
            self.relax()
            self.step()

    def relax(self, first: Gesture | None = None) -> None:
        """Start idling afresh, with this gesture if one is given."""
        self._idling = pause(0) if first is None else first

    def step(self) -> None:
        while self._queue:
            for _ in self._queue[0]:
                return
            self._queue.popleft()
        for _ in self._idling:
            return
        self._idling = self.idle()
        next(self._idling, None)

    def angle(self, at: Array) -> float:
        """The arm's line when the fingertips are there."""
        x, y = self.shoulder - at
        return float(np.arctan2(-x, y))

    def grip(self, at: Array) -> Array:
        """Where the fingertips go to handle a card that lies there."""
        return np.asarray(at + axes(self.angle(at))[1] * _PINCH * self.table.unit)

    def move(
        self,
        to: Array,
        seconds: float | None = None,
        rise: float = 1,
        spots: Mapping[Thing, Spot] | None = None,
        hop: float = 0.1,
    ) -> Gesture:
        """Reach along a slight curve, `hop` higher half way. Things in `spots` get there as the hand does."""
        start, low, way = self.tip, self.rise, to - self.tip
        cards = float(np.linalg.norm(way)) / self.table.unit
        # Longer reaches are faster, so they take only a little more time.
        seconds = (0.25 + 0.17 * np.sqrt(cards)) * self.table.rng.uniform(0.85, 1.2) if seconds is None else seconds
        bow, steps = way[::-1] * (1, -1) * self.table.rng.normal(0, 0.05), max(1, round(seconds * FPS))
        goals = {thing: (thing.at + way, thing.angle) for thing in self.load} | dict(spots or {})
        starts = {thing: (thing.at, thing.angle, thing.pitch) for thing in goals}
        for step in range(1, steps + 1):
            share = (step / steps) ** 2 * (3 - 2 * step / steps)
            arc = 4 * share * (1 - share)
            self.tip = start + way * share + bow * arc
            self.rise = low + (rise - low) * share + hop * arc * min(1, cards / 2)
            for thing, (at, angle) in goals.items():
                was, turned, pitch = starts[thing]
                thing.at = was + (at - was) * share + bow * arc
                thing.angle = turned + ((angle - turned + np.pi) % (2 * np.pi) - np.pi) * share
                if thing in self.load:
                    thing.rise, thing.pitch = self.rise, pitch * (1 - share)
            yield

    def take(self, things: Sequence[Thing], press: float = 0.15) -> Gesture:
        """Reach for things and close the fingers on them."""
        self.pose = "pinch"
        yield from self.move(self.grip(things[-1].at))
        yield from pause(press)
        self.table.remove(list(things))
        self.load += things

    def put(self, spots: Mapping[Thing, Spot], seconds: float | None = None, press: float = 0.2) -> Gesture:
        """Carry things to these spots and set them down."""
        self.pose = "pinch"
        yield from self.move(self.grip(list(spots.values())[-1][0]), seconds, spots=spots)
        self.let_go(list(spots))
        yield from pause(press)

    def let_go(self, things: Sequence[Thing]) -> None:
        for thing in things:
            thing.rise, thing.pitch = 1, 0
        self.load = [thing for thing in self.load if thing not in things]
        self.table.things += things

    def toss(self, thing: Thing, spot: Spot) -> Gesture:
        """Let go short of the spot, so that the card slides and spins the rest of the way."""
        rng, (at, angle) = self.table.rng, spot
        short, spin = (thing.at - at) * rng.uniform(0.4, 0.7), rng.normal(0, 0.7)
        self.pose = "pinch"
        yield from self.move(self.grip(at + short), 0.25, 1.04, {thing: (at + short, angle + spin)})
        self.let_go([thing])
        self.pose = "flat"
        for left in np.linspace(1, 0, rng.integers(4, 8))[1:] ** 2:
            thing.at, thing.angle = at + short * left, angle + spin * left
            self.tip = self.tip + short * 0.08
            yield

    def drag(self, spots: Mapping[Thing, Spot], seconds: float | None = None, reach: float | None = None) -> Gesture:
        """Push things across the table, on top of whatever is there."""
        top = list(spots)[-1]
        self.pose = "flat"
        yield from self.move(top.at, reach)
        self.table.remove(list(spots))
        self.table.things += spots
        yield from self.move(spots[top][0], seconds, spots=spots, hop=0)

    def layers(self) -> list[tuple[Thing, bool]]:
        """What to draw from the bottom up, and whether each is flesh."""
        angle, unit = self.angle(self.tip), self.table.unit
        cradled = self.pose == "cradle"
        for part, pose in [(self._arm, self.pose), (self._thumb, "thumb")][: 1 + cradled]:
            part.sprite, part.angle, part.rise = self._limb.sprite(pose, self.side), angle, self.rise
            part.length = len(part.sprite) * unit / UNIT
            part.at = self.tip + axes(angle)[1] * (part.length / 2 - GRIP * unit / UNIT) * self.rise
        for place, card in enumerate(self.fan):
            step = place - (len(self.fan) - 1) / 2
            card.angle = angle + self.twist + step * min(0.36, 1.3 / len(self.fan))
            card.rise, card.pitch = self.rise, self.pitch
            right, down = axes(card.angle)
            card.at = self.tip + (right * step * 0.1 - down * 0.3 * np.cos(self.pitch)) * unit * self.rise
        cards = [(thing, False) for thing in (*self.fan, *self.load)]
        return [(self._arm, True), *cards, (self._thumb, True)] if cradled else [*cards, (self._arm, True)]
