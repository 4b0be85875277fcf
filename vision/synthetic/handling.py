"""What people do with cards in any game: deal, draw, nudge, count, turn up and gather."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vision.geometry import Array, Picture
from vision.synthetic.hand import Gesture, Hand, pause
from vision.synthetic.people import Person, Secret
from vision.synthetic.things import Spot, Table, Thing


def roughly(table: Table, at: Array, angle: float, carelessness: float = 1) -> Spot:
    """Where a card that is meant for this spot ends up."""
    miss = table.rng.normal(0, 0.02 * carelessness, 3)
    return at + miss[:2] * table.unit, angle + 2 * miss[2]


class DrawPile:
    def __init__(self, table: Table, back: Picture, at: Array, count: int, in_view: bool, layers: int) -> None:
        """Only the top few `layers` are drawn. Somebody has to put them on the table."""
        self.layers = [Thing(back, *roughly(table, at, 0), table.unit) for _ in range(layers)]
        self._table, self._count, self._in_view = table, count, in_view
        self._bottom = self.layers[0]

    def draw(self, person: Person, count: int, cards: Sequence[Secret]) -> Gesture:
        """Take `count` backs, after which the person holds `cards`."""
        hand = person.player
        self._count -= count
        if self._in_view:
            drawn = replace(self.layers[-1])
            yield from hand.take([drawn])
            self._table.remove(self.layers[self._count :])
            del self.layers[self._count :]
            yield from person.receive(cards)
        else:
            yield from pause(0.6)
            person.hold(cards)

    def take_back(self, person: Person, kept: Sequence[Secret]) -> Gesture:
        """The cards not kept go under the pile."""
        hand, back = person.player, replace(self._bottom)
        self._count += len(person.cards) - len(kept)
        yield from pause(1)
        yield from hand.move(person.keeper.tip)
        person.hold(kept)
        if self._in_view:
            back.at, hand.load = hand.tip, [back]
            yield from hand.put({back: (self._bottom.at, self._bottom.angle)}, press=0)
            if self.layers:
                self._table.remove([back])
            else:
                self.layers.append(back)


def deal(dealer: Person, things: Sequence[Thing], source: DrawPile | None, tossed: bool = False) -> Gesture:
    """Bring things to where they say they lie, from the top of a pile or else from the lap."""
    hand, spots = dealer.player, {thing: (thing.at, thing.angle) for thing in things}
    start = source.layers[-1].at if source else dealer.lap(hand)
    hand.pose = "pinch"
    yield from hand.move(hand.grip(start), 0.35)
    for thing in things:
        thing.at, thing.angle = start, source.layers[-1].angle if source else dealer.angle
    hand.load = list(things)
    yield from hand.toss(things[0], spots[things[0]]) if tossed else hand.put(spots)


def linger(hand: Hand, card: Thing, seconds: float) -> Gesture:
    hand.pose = "flat"
    yield from hand.move(card.at + hand.table.rng.normal(0, 0.15 * hand.table.unit, 2), 0.25, hop=0)
    yield from pause(seconds)


def nudge(hand: Hand, pile: Sequence[Thing], delay: float) -> Gesture:
    """Shift a pile a little. Its cards do not move quite as one."""
    table = hand.table
    yield from pause(delay)
    push, turn = table.rng.normal(0, 0.07 * table.unit, 2), table.rng.normal(0, 0.04)
    yield from hand.drag({t: roughly(table, t.at + push, t.angle + turn, 0.2) for t in pile}, 0.3)


def draw_back(hand: Hand, spots: Mapping[Thing, Spot], delay: float) -> Gesture:
    """Pull a card that was played towards the middle onto its pile."""
    yield from pause(delay)
    yield from hand.drag(spots)


def count(person: Person, pile: Sequence[Thing]) -> Gesture:
    """Lift a pile, look through it near the edge of the table, and put it back about where it was."""
    hand, table = person.player, person.table
    shift = table.rng.normal(0, 0.1 * table.unit, 2)
    spots = {thing: roughly(table, thing.at + shift, thing.angle, 2) for thing in pile}
    yield from hand.take(list(pile))
    yield from hand.move(person.spot(0.5 * hand.side, table.rng.uniform(0.6, 1.6)), rise=table.rng.uniform(1.1, 1.3))
    for _ in range(table.rng.integers(2, 6)):
        yield from hand.move(hand.tip + table.rng.normal(0, 0.04 * table.unit, 2), 0.5, hand.rise, hop=0)
    yield from hand.put(spots)


def turn_up(hand: Hand, card: Thing, face: Picture) -> Gesture:
    spot = roughly(hand.table, card.at, card.angle, 4)
    yield from hand.take([card])
    for card.pitch, card.rise in ((0.6, 1.04), (1.3, 1.08)):
        yield
    card.sprite = face
    yield from hand.put({card: spot}, 0.35)


def gather(person: Person, heaps: Sequence[Sequence[Thing]], slowly: bool) -> Gesture:
    """Clear these heaps away: one by one, or slowly, by dragging them together first."""
    table, heaps = person.table, [heap for heap in heaps if heap]
    if slowly:
        onto = heaps[table.rng.integers(len(heaps))] if table.chance(0.5) else ()
        at = onto[-1].at if onto else table.middle + np.array([0.5 * table.unit, 0])
        for heap in heaps:
            if heap is not onto:
                spots = {thing: roughly(table, at, thing.angle, 5) for thing in heap}
                yield from person.player.drag(spots, table.rng.uniform(0.5, 1))
                yield from pause(table.rng.uniform(0, 0.4))
        yield from person.player.move(person.beside(person.player))
        yield from pause(table.rng.uniform(0.2, 1.5))
        heaps = [[thing for thing in table.things if any(thing in heap for heap in heaps)]]
    for heap in heaps:
        # A wide heap is squared up under the hand before it is lifted.
        yield from person.player.drag({thing: roughly(table, heap[-1].at, heap[-1].angle, 2) for thing in heap}, 0.25)
        yield from person.carry_off(heap)
