"""Asks the finder about each calm change that nothing explains, at every size that a card can have.

This is how a table starts, since the deck's pictures can only be tried at a known size. Later it is the safety net.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.cards.deck import BACK
from vision.cards.finder import CARD_SIZE, Find
from vision.cards.naming import Sighting
from vision.cards.reader import Reader
from vision.geometry import Array, Box, Picture, Quad, area, bounds, enclosing, length, rectangle
from vision.table.motion import FITS_ON_A_CARD, WITH_ITS_FINGERS, Motion
from vision.table.plane import Plane

_FIRST_SIZE = 88
"""The least card length in pixels for which the picture is scaled. Less costs far more CPU."""
_SIZE_STEP = 2.1
"""From one such length to the next. More needs fewer looks, and misses cards that fall between."""
_SIZE_REACH = 1.8
"""A find this many times off the size that was looked for is a panel of a card, or a heap of them."""
_LARGEST_CARD = 0.6
"""As a share of the picture's longer side."""
_CHANGED = 0.25
"""The share of a card's place that must have changed since the finder last looked there."""
_NEW = 0.1
"""The share of a find that must differ from the table. Little does of a pale card on a pale one."""
_RESTLESS = 0.2
"""The share of a card's place that may still be moving."""
_APART = 8
"""How many times more a change counts if no arm is joined to it. A fingertip that has left is then enough."""
_NAMING_COST = 20_000
"""Naming a find at one try takes about as long as finding cards in this many pixels."""
_PERSISTING_COST = 70_000
"""The same at other sizes and angles."""
_FAINT_BACK = 0.35
"""The likeness that a back needs. A webcam all but loses a fine pattern, and taking a stranger for one costs little."""
_WORTH_NAMING = 0.2
"""The finder's confidence from which a find is named. More misses a card on a busy cloth, and less costs CPU."""
_SOLID = 0.7
"""The share of its box that a change fills if it is a card. Less tries to name hands and mugs."""


@dataclass(frozen=True)
class _Pace:
    every: float
    """Seconds between two rounds of the picture."""
    calm: float
    """Seconds for which a place must have been still."""
    rate: float
    """Pixels a second that the finder may waste. Counting them, and not time, makes a film read the same twice."""
    names: int
    """Finds that are named at one look."""
    room: float
    """How much room a place must leave for a card's middle, in squares that fit on a card. A scrap leaves little."""


_STARTING = _Pace(every=0.15, calm=0.15, rate=450_000, names=3, room=0.03)
"""While the plane is likely wrong. Slower misses a first card that the next soon covers."""
_CHECKING = _Pace(every=0.2, calm=0.25, rate=120_000, names=2, room=0.03)
"""While it rests on few cards."""
_SURE = _Pace(every=0.3, calm=0.3, rate=5_000, names=1, room=0.2)
"""From then on, at about a hundredth of a core."""
_SAVED_UP = 200_000
"""Unused pixels that are kept. With more, a burst of looks would hold up the frames."""


@dataclass(frozen=True)
class _Place:
    size: float
    """The card length to look for."""
    patch: Array
    """A mask of the small frame."""
    box: Box
    on_an_arm: bool
    inset: int
    """How far it is from the edge of the picture. What lies farthest along an arm is likeliest a card."""


class Survey:
    def __init__(self, reader: Reader, plane: Plane, motion: Motion) -> None:
        self._reader, self._plane, self._motion = reader, plane, motion
        sizes = [float(_FIRST_SIZE)]
        while sizes[-1] * np.sqrt(_SIZE_STEP) < _LARGEST_CARD * max(motion.picture.shape):
            sizes.append(sizes[-1] * _SIZE_STEP)
        self._looked = {size: motion.flat.copy() for size in reversed(sizes)}
        """For each size, from the cheapest, the small frame as it was when the finder last looked."""
        self._looked_at, self._lost = motion.t, np.zeros_like(motion.moving)
        self._credit = dict.fromkeys((False, True), float(_SAVED_UP))
        """For what lies apart, and for what an arm is joined to. Neither can use up the other's looks."""
        self._found: list[Sighting] = []
        self._unread: list[Quad] = []

    def report(self) -> tuple[list[Sighting], list[Quad]]:
        """Since the last report: the finder's cards, less unnamed ones in a hand; and what came and has no name."""
        found, unread, self._found, self._unread = self._found, self._unread, [], []
        return found, unread

    @property
    def _pace(self) -> _Pace:
        return _STARTING if self._plane.is_shaky else _CHECKING if self._plane.is_tentative else _SURE

    def everywhere(self, frame: Picture) -> Iterator[Sighting]:
        whole = 0, 0, frame.shape[1], frame.shape[0]
        for size in self._looked:
            seen = self._reader.name_finds(frame, self._finds(frame, whole, size))
            self._found += seen
            yield from seen
            # A coarse look can name one small card and miss the rest, so it goes on down to their own size.
            if any(one.card and length(one.quad) * np.sqrt(_SIZE_STEP) > size for one in seen):
                return

    def explained(self, quad: Quad) -> None:
        mask = self._motion.outline([quad], 1.2)
        self._lost &= ~mask
        for looked in self._looked.values():
            cv2.copyTo(self._motion.flat, mask, looked)

    def lost(self, quad: Quad) -> None:
        """A card has moved from here, perhaps too little to count as a change."""
        self._lost |= (mask := self._motion.outline([quad]))
        for looked in self._looked.values():
            looked[mask > 0] = 0

    def changes(self, frame: Picture, watched: Sequence[Quad]) -> Iterator[Sighting]:
        """Cards in what has changed, except where `watched` ones are."""
        motion, pace, credit = self._motion, self._pace, self._credit
        if (passed := motion.t - self._looked_at) < pace.every:
            return
        self._looked_at = motion.t
        for on_an_arm in credit:
            credit[on_an_arm] = min(_SAVED_UP, credit[on_an_arm] + passed * pace.rate)
        for place in sorted(self._places(watched), key=self._rank):
            if credit[place.on_an_arm] <= 0:
                continue
            # A look at another size may just have explained it.
            changed: Array = self._changed(place.size) & place.patch
            if cv2.countNonZero(changed) > _CHANGED / _APART / 2 * self._side(place.size) ** 2:
                cv2.copyTo(motion.flat, place.patch, self._looked[place.size])
                yield from self._look(frame, place, changed)

    def _rank(self, place: _Place) -> tuple[bool, float, int]:
        expected = self._plane.card_length or max(self._looked)
        return place.on_an_arm, abs(np.log(place.size / expected)), -place.inset

    def _side(self, size: float) -> int:
        """Of a square of the small frame that fits on a card."""
        return int(FITS_ON_A_CARD * size / self._motion.shrink) | 1

    def _things(self) -> Array:
        """What is not the table. At the start an unread card is soon taken for it, so what came lately counts too."""
        motion = self._motion
        return motion.foreground | motion.newcomers | self._lost if self._plane.is_tentative else motion.foreground

    def _changed(self, size: float) -> Array:
        return np.asarray(self._motion.differs(self._motion.flat, self._looked[size]) & self._things())

    def _places(self, watched: Sequence[Quad]) -> Iterator[_Place]:
        motion = self._motion
        if max(self._credit.values()) <= 0:
            return
        calm = motion.still(self._pace.calm)
        things: Array = self._things() & calm & ~motion.outline(watched, WITH_ITS_FINGERS)
        if cv2.countNonZero(things) < _CHANGED * self._side(_FIRST_SIZE) ** 2:
            return
        arms = motion.arms()
        apart, joined = (int(self._credit[on_an_arm] > 0) for on_an_arm in (False, True))
        weights: Array = (things & ~arms) * _APART * apart + (things & arms) * joined
        for size in self._looked if cv2.countNonZero(weights) else ():
            side, changed = self._side(size), self._changed(size) * weights
            if cv2.sumElems(changed)[0] < _CHANGED * side**2:
                continue
            new, filled, still = (cv2.boxFilter(mask, cv2.CV_32F, (side, side)) for mask in (changed, things, calm))
            middles = np.asarray((new > _CHANGED) & (filled > _CHANGED) & (still > 1 - _RESTLESS)).view(np.uint8)
            edge = side // 2 + 1  # A card whose middle is here is too far out of the picture to count.
            middles[:edge] = middles[-edge:] = middles[:, :edge] = middles[:, -edge:] = 0
            count, labels, boxes, _ = cv2.connectedComponentsWithStats(middles)
            for label, (x, y, width, height, pixels) in enumerate(boxes[1:count].tolist(), 1):
                if pixels < self._pace.room * side**2:
                    continue
                patch = cv2.dilate(np.asarray(labels == label).view(np.uint8), np.ones((side + 2, side + 2), np.uint8))
                box = bounds((rectangle(width, height) + (x, y)) * motion.shrink, motion.picture.shape, 0.7 * size)
                on_an_arm = cv2.countNonZero(patch & arms & things) > cv2.countNonZero(patch & things) / 2
                inset = min(x, y, middles.shape[1] - x - width, middles.shape[0] - y - height)
                yield _Place(size, patch, box, on_an_arm, inset)

    def _finds(self, frame: Picture, box: Box, size: float) -> list[Find]:
        finds = self._reader.finder.find(frame, CARD_SIZE / size, box, least=_WORTH_NAMING)
        return [find for find in finds if 1 / _SIZE_REACH < length(find.quad) / size < _SIZE_REACH]

    def _look(self, frame: Picture, place: _Place, changed: Array) -> Iterator[Sighting]:
        motion, namer, (left, top, right, bottom) = self._motion, self._reader.namer, place.box
        there = [
            find
            for find in self._finds(frame, place.box, place.size)
            if motion.share(changed, find.quad) > 0 and motion.share(self._things(), find.quad) > _NEW
        ]
        # What lies under a top card is read from there. With no top card, it may be glare that covers this one.
        finds = [find for find in there if not find.covered][: self._pace.names]
        finds = finds or ([] if place.on_an_arm else there[:1])
        persist = self._plane.is_tentative or not place.on_an_arm
        seen = self._reader.name_finds(frame, finds, persist=persist)
        # Only waste is rationed. A table on which the finder alone sees the cards must not run out of looks.
        if place.on_an_arm or all(one.card in (None, BACK) for one in seen):
            pixels = (right - left) * (bottom - top) * (CARD_SIZE / place.size) ** 2
            self._credit[place.on_an_arm] -= pixels + _NAMING_COST * len(finds) + _PERSISTING_COST * persist * len(seen)
        self._found += [one for one in seen if one.card or not place.on_an_arm]
        self._unread += [] if place.on_an_arm or any(one.card for one in seen) else [find.quad for find in there[:1]]
        # A card in the colours of the cloth can escape the finder, but not what changed when it landed.
        if not seen and not place.on_an_arm and (outline := self._outline(place)) is not None:
            self._credit[False] -= _NAMING_COST
            seen = [namer.name(frame, outline, persist=False)]
        for one in seen:
            if one.card:
                self.explained(one.quad)
            faint = not one.card and namer.cards[one.template] == BACK and one.likeness > _FAINT_BACK
            yield replace(one, card=BACK) if faint else one

    def _outline(self, place: _Place) -> Quad | None:
        """That of what lies in a place, if it is about a card's size and shape."""
        motion = self._motion
        solid = cv2.morphologyEx(motion.foreground, cv2.MORPH_CLOSE, np.ones((3, 3)))
        labels = np.asarray(cv2.connectedComponents(solid)[1])
        if not (inside := labels[place.patch > 0]).any():
            return None
        blob = np.asarray(labels == np.bincount(inside)[1:].argmax() + 1).view(np.uint8)
        contour = max(cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
        outline = np.asarray((enclosing(contour) + 0.5) * motion.shrink, np.float32)
        filled = cv2.contourArea(contour) * motion.shrink**2 > _SOLID * area(outline)
        return outline if filled and 1 / _SIZE_STEP < (length(outline) / place.size) ** 2 < _SIZE_STEP else None
