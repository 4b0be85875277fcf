"""The cards lying on the table, and how a new look at them differs from the last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from vision.cards.deck import BACK
from vision.cards.naming import LEAST_SHOWING, Namer, Sighting
from vision.geometry import (
    Array,
    Picture,
    Quad,
    area,
    centre,
    grown,
    length,
    mapping,
    overlap,
    project,
    shared_area,
    slant,
)
from vision.table import rim_motion

_STILL_THERE = 0.55
_CARRIED = 8
"""Seconds for which a pile that has gone may turn up anywhere, and not only near its old place."""


class Novelty(Enum):
    NEW = auto()
    DOUBTFUL = auto()
    """As likely a new card as a known one that shifted or came back."""
    MOVED = auto()
    """A known card that shifted or was touched; a twin could have been laid on it in the same movement."""
    PRESENT = auto()
    """It lay there already: when the camera started, or under other cards."""


@dataclass(eq=False)
class Lying:
    seen: Sighting
    arrived: float
    """When it came to where it lies. Cards laid in one movement share this."""
    unread: float = 0
    """How much else arrived with it, in card areas, that could not be named."""
    rim: float = 0
    """How far other cards stuck out around it when it arrived, in card areas."""
    under_hand: bool = False
    """Not seen clear since a hand was on it: its corners are not exact, and its picture may show a secret."""

    @property
    def card(self) -> str:
        return self.seen.card or ""

    @property
    def quad(self) -> Quad:
        return self.seen.quad


def spreads(cards: Sequence[Lying], reach: float = 1) -> list[list[Lying]]:
    """The cards in groups that touch, each in the order given. With `reach` above 1, close neighbours touch too."""
    groups: list[list[Lying]] = []
    for card in cards:
        outline = grown(card.quad, reach)
        near = [g for g in groups if any(shared_area(outline, grown(other.quad, reach)) > 0 for other in g)]
        groups = [g for g in groups if g not in near] + [[*(other for g in near for other in g), card]]
    return [sorted(group, key=list(cards).index) for group in groups]


def is_sure(seen: Sighting) -> bool:
    """A patch of cloth can pass for a card, and more easily for a back."""
    return seen.card is not None and seen.likeness > (0.8 if seen.card == BACK else 0.7)


def _apart(a: Quad, b: Quad) -> float:
    return float(np.linalg.norm(a - b, axis=1).mean())


class Table:
    def __init__(self, namer: Namer) -> None:
        self._namer = namer
        self.face_up: list[Lying] = []
        """From the bottom up."""
        self.face_down: list[Sighting] = []
        """Backs, and cards that are not from this deck."""
        self.card_length: float | None = None
        self._gone: list[tuple[list[Lying], float]] = []

    @property
    def quads(self) -> list[Quad]:
        return [card.quad for card in self.face_up] + [back.quad for back in self.face_down]

    @property
    def named_quads(self) -> list[Quad]:
        """Those that are surely cards, and so show a card's size and slant."""
        return [seen.quad for seen in [*(card.seen for card in self.face_up), *self.face_down] if is_sure(seen)]

    @property
    def backs(self) -> list[Quad]:
        """With no picture of the deck's back, any card that is not a face may be one."""
        return [back.quad for back in self.face_down if back.card or BACK not in self._namer.cards]

    def forget(self) -> None:
        self._gone = []

    def shift(self, frame: Picture, matrix: Array) -> None:
        """Follow a bump of the camera."""
        self.face_down = [replace(back, quad=project(matrix, back.quad)) for back in self.face_down]
        above: list[Quad] = []
        for card in reversed(self.face_up):
            card.seen = self._namer.fit(frame, replace(card.seen, quad=project(matrix, card.quad)), above)
            above.append(card.quad)

    def is_there(self, frame: Picture, seen: Sighting, covers: Sequence[Quad] = ()) -> bool | None:
        """None if too little of it could show."""
        now = self._namer.likeness(frame, seen, covers)
        return None if now.showing < LEAST_SHOWING else now.likeness > _STILL_THERE

    def _lying_as(self, frame: Picture, seen: Sighting, among: Sequence[Lying]) -> Lying | None:
        """The known card that lies just as this one does."""
        for card in reversed(among):
            if card.seen is seen:
                return card
            near = card.card == seen.card and _apart(card.quad, seen.quad) < 0.09 * length(seen.quad)
            # Two fits of one card can differ by a pixel, but then the old fit still matches as well as the new.
            exact = seen.whole and not card.under_hand
            if near and (not exact or self._namer.likeness(frame, card.seen).likeness > seen.likeness - 0.012):
                return card
        return None

    def update(
        self, before: Picture, after: Picture, seen: list[Sighting], touched: list[Lying], t: float
    ) -> list[tuple[Lying, Novelty]]:
        """Take in the cards `seen` (top first) where the `touched` ones lay. Returns what landed, bottom first."""
        piles = {card: pile for pile in spreads(self.face_up) for card in pile}
        unsure = [card for card in self.face_up if any(other in touched for other in piles[card])]
        landed: list[tuple[Lying, Novelty]] = []
        fresh, raised = list[Sighting](), list[Lying]()
        for place, one in enumerate(seen):
            if is_sure(one) and one.whole:
                self.card_length = 0.8 * (self.card_length or length(one.quad)) + 0.2 * length(one.quad)
            if one.card not in (None, BACK):
                if (same := self._lying_as(after, one, self.face_up)) is None:
                    fresh += [one] if before is after or self._is_news(before, one, seen[:place]) else []
                elif same in unsure:
                    unsure.remove(same)
                    if same.under_hand:
                        same.seen, same.under_hand = one, False
                    landed += [(same, Novelty.MOVED)] if one.whole and same in touched else []
        was = {card: card.quad for card in self.face_up}
        shifts: dict[int, Array] = {}
        for one in fresh:
            card, novelty = None, Novelty.NEW
            alike = sorted((c for c in unsure if c.card == one.card), key=lambda c: c is not piles[c][-1])
            for twin in alike:
                pile = [was[other] for other in piles[twin]]
                stirred = rim_motion.stirred(before, after, pile, mapping(twin.quad, one.quad), [s.quad for s in fresh])
                if stirred is False and one.whole and one.likeness < twin.seen.likeness - 0.05:
                    stirred = None  # Something is on it, perhaps the fingers that are about to move it.
                if stirred is False or (stirred is None and not shared_area(one.quad, twin.quad)):
                    continue
                on_top = twin is piles[twin][-1] or not one.whole
                if stirred and (on_top or not any(shared_area(one.quad, quad) for quad in pile)):
                    card, novelty = twin, Novelty.MOVED
                    shifts.setdefault(id(piles[twin]), mapping(twin.quad, one.quad))
                    unsure.remove(twin)
                    break
                novelty = Novelty.DOUBTFUL if on_top or stirred else novelty
            if card is None and novelty is Novelty.NEW:
                card, novelty = self._come_back(after, one, t)
            above = [how for other, how in landed if shared_area(other.quad, one.quad) > 0]
            if novelty is not Novelty.MOVED and not one.whole and above and Novelty.NEW not in above:
                novelty = Novelty.PRESENT  # Nobody slides a card under an old one: it has only come to light.
            card = card or Lying(one, t)
            card.seen, card.arrived = one, t
            raised.append(card)
            landed.append((card, novelty))
        new = [card.quad for card, novelty in landed if novelty is not Novelty.MOVED]
        gone = self._missing(
            after, unsure, [one.quad for one in seen], new, {c: shifts.get(id(piles[c])) for c in unsure}
        )
        if gone:
            self._gone = [*self._gone[-8:], *((pile, t) for pile in spreads(gone))]
        self.face_up = [card for card in self.face_up if card not in gone and card not in raised]
        self.face_up += raised[::-1]
        return landed[::-1]

    def _is_news(self, before: Picture, seen: Sighting, above: list[Sighting]) -> bool:
        """What the old picture showed as well is no news, unless it is plainly a card that was overlooked."""
        twin = any(card.card == seen.card and shared_area(card.quad, seen.quad) > 0 for card in self.face_up)
        if seen.likeness > 0.9 and (seen.whole or not twin):
            return True
        return self._namer.likeness(before, seen, [one.quad for one in above]).likeness < seen.likeness - 0.05

    def _come_back(self, frame: Picture, seen: Sighting, t: float) -> tuple[Lying | None, Novelty]:
        """A pile that was lifted or hidden comes back with the cards beneath its top."""
        for pile, since in self._gone:
            twin = next((card for card in reversed(pile) if card.card == seen.card), None)
            if twin and (t - since < _CARRIED or _apart(twin.quad, seen.quad) < 2 * length(seen.quad)):
                self._gone.remove((pile, since))
                unmoved, shift = self._lying_as(frame, seen, pile), mapping(twin.quad, seen.quad)
                for card in pile:
                    if card is not twin:
                        card.seen = replace(card.seen, quad=project(shift, card.quad))
                        self.face_up.append(card)
                return twin, Novelty.MOVED if unmoved else Novelty.DOUBTFUL
        return None, Novelty.NEW

    def _missing(
        self,
        frame: Picture,
        unsure: list[Lying],
        covers: list[Quad],
        new: list[Quad],
        shifts: dict[Lying, Array | None],
    ) -> list[Lying]:
        gone: list[Lying] = []
        for card in reversed(self.face_up):
            if card in unsure:
                there = self.is_there(frame, card.seen, covers)
                if not there and (shift := shifts[card]) is not None:
                    along = replace(card.seen, quad=project(shift, card.quad))
                    if self.is_there(frame, along, covers) is not False:
                        card.seen, there = along, True
                if there is False and not any(shared_area(card.quad, quad) for quad in new):
                    gone.insert(0, card)
                    continue
            covers = [*covers, card.quad]
        return gone

    def unknown(self, seen: Sequence[Sighting]) -> list[Sighting]:
        """The face-up cards that are not about where their like is known to lie."""
        faces = [one for one in seen if one.card not in (None, BACK)]
        return [s for s in faces if not any(c.card == s.card and overlap(c.quad, s.quad) > 0.8 for c in self.face_up)]

    def _size(self, quad: Quad) -> float | None:
        """A card's area against that of the known ones. Under a slanted camera they grow down the picture."""
        if not (known := self.named_quads):
            return None
        heights, areas = np.array([centre(one)[1] for one in known]), np.log([area(one) for one in known])
        slope = np.polyfit(heights, areas, 1)[0] if np.ptp(heights) > length(known[0]) else 0
        return float(area(quad) / np.exp(areas.mean() + slope * (centre(quad)[1] - heights.mean())))

    def lies_flat(self, seen: Sighting) -> bool:
        """Surely on the table. A card in somebody's hand is nearer the lens, or tilted, and must stay their secret."""
        return abs((self._size(seen.quad) or 0) - 1) < 0.14

    def is_in_the_air(self, seen: Sighting) -> bool:
        """Surely not on the table, though no arm may show."""
        if seen.card in (None, BACK) or not seen.whole or not (size := self._size(seen.quad)):
            return False
        from_above = np.median([slant(quad, self._namer.aspect) for quad in self.named_quads]) > 0.96
        return bool(size > 1.45 or slant(seen.quad, self._namer.aspect) < 0.7) if from_above else size > 3.5

    def hide_under(self, quad: Quad) -> None:
        for card in self.face_up:
            card.under_hand |= shared_area(card.quad, quad) > 0
