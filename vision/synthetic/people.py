"""People at the table: one hand keeps their cards, the other plays, and both fidget in between."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Array, Picture
from vision.synthetic.hand import FPS, Gesture, Hand, pause
from vision.synthetic.limbs import Limb
from vision.synthetic.things import Table, Thing, axes

_LEFT_HANDED = 0.12
_DEAD_STILL = 0.3
"""The chance that a hand with cards is propped on the table, and does not tremble."""


@dataclass(frozen=True)
class Manners:
    """What people do unasked. Each number is a chance, taken whenever a hand settles: every few seconds."""

    resting: float = 0
    """An empty hand stays on the table, and does not go to the lap."""
    covering: float = 0
    """The playing hand comes to rest on its owner's pile."""
    holding: float = 0
    """Secret cards are held in view."""
    faces: float = 0.5
    """Cards held in view show their faces."""
    shadows: bool = False
    """Arms and heads come between the lamp and the table."""


LIVELY_MANNERS = Manners(resting=0.75, covering=0.1, holding=0.8, shadows=True)


@dataclass(frozen=True, eq=False)
class Secret:
    """A card that somebody holds."""

    name: str
    face: Picture
    back: Picture


class Person:
    def __init__(self, table: Table, seat: Array, manners: Manners, room: float, corners: Array) -> None:
        """The hands keep `room` cards to each side of the seat. `corners` bound what the camera sees."""
        self.table, self.seat, self.manners, self._room = table, seat, manners, room
        self.angle = table.facing(seat)
        self.cards: list[Secret] = []
        self.pile: list[Thing] = []
        self.face_down: list[Thing] = []
        """The secret cards, while they lie on the table."""
        self._showing = False
        limb, side = Limb(table.rng, 2.3 * max(table.middle) / table.unit), -1 if table.chance(_LEFT_HANDED) else 1
        # The lap is the nearest place that is out of the picture, with whatever the hand holds.
        hull, self._far = cv2.convexHull(corners), 1.0
        while (
            max(cv2.pointPolygonTest(hull, self.spot(x, self._far).tolist(), True) for x in (-1, 1)) > -1.5 * table.unit
        ):
            self._far += 0.25
        self.keeper, self.player = (
            Hand(table, limb, one, self.spot(3 * one, self._far + 3), self.spot(one, self._far))
            for one in (-side, side)
        )
        self.keeper.idle, self.player.idle = self._keep, lambda: self._rest(self.player)
        self.head, self._lean = self.spot(0, 3), table.rng.uniform(0, 7, 2)

    def spot(self, right: float, back: float) -> Array:
        """So many cards to this person's right of the seat, and towards them."""
        along, out = axes(self.angle)
        return np.asarray(self.seat + (right * along + back * out) * self.table.unit)

    def beside(self, hand: Hand) -> Array:
        rng = self.table.rng
        return self.spot(0.1 + hand.side * (self._room + rng.uniform(-0.15, 0.5)), rng.uniform(-0.8, 0.2))

    def lap(self, hand: Hand) -> Array:
        return self.spot(hand.side, self._far)

    @property
    def faces_shown(self) -> list[Secret]:
        return self.cards if self._showing and self.keeper.fan else []

    def hold(self, cards: Sequence[Secret]) -> None:
        self.cards = list(cards)
        sprites = [] if self.face_down else [card.face if self._showing else card.back for card in cards]
        self.keeper.fan = [Thing(sprite, self.keeper.tip, self.angle, self.table.unit) for sprite in sprites]
        if not sprites and self.keeper.pose == "cradle":
            self.keeper.pose = "loose"

    def step(self, t: float) -> None:
        self.keeper.step()
        self.player.step()
        # The head sways, and follows the hand that reaches out.
        sway = np.sin(t * np.array([0.31, 0.47]) + self._lean)
        self.head = self.head + 0.12 * (0.65 * self.spot(sway[0], 1.6 + sway[1]) + 0.35 * self.player.tip - self.head)

    def _rest(self, hand: Hand) -> Gesture:
        rng, chance, unit = self.table.rng, self.table.chance, self.table.unit
        if hand is self.player and self.pile and chance(self.manners.covering):
            to = self.pile[-1].at - axes(hand.angle(self.seat))[1] * rng.uniform(0, 0.8) * unit
        elif chance(self.manners.resting):
            to = self.beside(hand)
        else:
            yield from hand.move(self.lap(hand))
            yield from pause(rng.uniform(2, 5))
            return
        hand.pose = str(rng.choice(["flat", "loose", "loose", "spread"]))
        yield from hand.move(to, hop=0.04)
        for _ in range(rng.integers(1, 4)):
            yield from pause(rng.uniform(0.6, 2.5))
            if hand.pose == "flat" and chance(0.4):
                for hand.pose in ["drumming", "flat"] * int(rng.integers(2, 6)):
                    yield from pause(0.17)
            else:
                yield from hand.move(hand.tip + rng.normal(0, 0.08 * unit, 2), rng.uniform(0.4, 1.5), hop=0)

    def _keep(self) -> Gesture:
        hand, chance = self.keeper, self.table.chance
        if not hand.fan:
            yield from self._rest(hand)
        elif chance(self.manners.holding):
            yield from self.look(self.table.rng.uniform(3, 8), chance(self.manners.faces))
        else:
            yield from hand.move(self.lap(hand), rise=1.1)
            self._showing = False
            self.hold(self.cards)
            yield from pause(self.table.rng.uniform(2, 5))

    def look(self, seconds: float, faces: bool) -> Gesture:
        """Hold the cards up near the pile, and now and then partly over it."""
        hand, rng, chance = self.keeper, self.table.rng, self.table.chance
        across = self._room - rng.uniform(0.4, 0.9) if chance(0.2) else self._room + rng.uniform(-0.1, 0.4)
        to = self.spot(0.1 + hand.side * across, rng.uniform(-0.25, 0.45))
        if faces != self._showing:
            # The cards pass edge on as the wrist turns.
            for hand.pitch in (0.9, 1.35):
                yield
            self._showing = faces
            self.hold(self.cards)
        hand.pose = "cradle" if chance(0.85 if faces else 0.4) else "pinch"
        pitch, twist = np.radians(rng.uniform(0, 50)), rng.normal(0.25 * hand.side, 0.2)
        for _ in hand.move(to, rise=rng.uniform(1.03, 1.3), hop=0):
            hand.pitch, hand.twist = (hand.pitch + pitch) / 2, (hand.twist + twist) / 2
            yield
        shake, speed = 0 if chance(_DEAD_STILL) else rng.uniform(0.001, 0.005) * self.table.unit, np.zeros(2)
        for _ in range(round(seconds * FPS)):
            speed = 0.7 * speed + rng.normal(0, shake, 2) + 0.03 * (to - hand.tip) * bool(shake)
            hand.tip = hand.tip + speed
            yield

    def receive(self, cards: Sequence[Secret], seconds: float | None = None) -> Gesture:
        """The playing hand passes its load to the other one, which then holds `cards`."""
        hand, keeper = self.player, self.keeper
        keeper.relax(pause(0.7))
        spot = keeper.tip - axes(self.angle)[1] * 0.3 * self.table.unit, keeper.angle(keeper.tip)
        yield from hand.move(hand.grip(spot[0]), seconds, keeper.rise, dict.fromkeys(hand.load, spot))
        hand.load = []
        if not keeper.fan:
            keeper.relax()
        self.hold(cards)

    def pull(self, hand: Hand, names: Sequence[str]) -> Gesture:
        """Take these cards from among the secret ones into the hand's load, faces up."""
        keeper, left = self.keeper, list(self.cards)
        if hand is not keeper:
            keeper.relax(pause(0.9))
            hand.pose = "pinch"
            yield from hand.move(keeper.tip, 0.3, keeper.rise)
        for name in names:
            card = left.pop([card.name for card in left].index(name))
            at = hand.tip - axes(hand.angle(hand.tip))[1] * 0.3 * self.table.unit
            pitch = keeper.pitch if self._showing else 1.3
            hand.load.append(Thing(card.face, at, keeper.angle(at), self.table.unit, hand.rise, pitch))
        self.hold(left)

    def put_down(self, at: Array) -> Gesture:
        """Lay the secret cards face down."""
        hand = self.keeper
        if hand.fan:
            hand.load = [Thing(card.back, hand.tip, self.angle, self.table.unit, pitch=0.8) for card in self.cards]
            self.face_down = list(hand.load)
            self.hold(self.cards)
            yield from hand.put({card: (at, self.table.rng.normal(self.angle, 0.25)) for card in hand.load})

    def pick_up(self) -> Gesture:
        if self.face_down:
            yield from self.keeper.take(self.face_down)
            self.keeper.load, self.face_down, self._showing = [], [], False
            self.keeper.pitch = self.keeper.twist = 0
            self.hold(self.cards)

    def carry_off(self, things: Sequence[Thing]) -> Gesture:
        yield from self.player.take(things, 0.1)
        yield from self.player.move(self.lap(self.player), rise=1.1)
        self.player.load = []

    def sip(self, mug: Thing, on_pile: bool) -> Gesture:
        """Drink, and put the mug back. It may stand on the pile for a while first."""
        hand, rng, home = self.player, self.table.rng, mug.at
        yield from hand.take([mug], 0.3)
        yield from hand.move(self.lap(hand), 0.9, 1.35)
        yield from pause(rng.uniform(0.8, 1.6))
        if on_pile and self.pile:
            yield from hand.put({mug: (self.pile[-1].at + rng.normal(0, 0.15 * self.table.unit, 2), mug.angle)}, 0.9)
            yield from hand.move(self.beside(hand))
            yield from pause(rng.uniform(1.5, 4))
            yield from hand.take([mug])
        yield from hand.put({mug: (home + rng.normal(0, 0.06 * self.table.unit, 2), rng.normal(mug.angle, 0.4))}, 0.9)
