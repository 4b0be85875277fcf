"""Until the deck has proved itself, asks why cards go unnamed: a mirrored camera, another deck, or one never taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.cards.deck import BACK
from vision.cards.naming import HEIGHT, WIDTH, Sighting, tones_of
from vision.cards.reader import Reader
from vision.geometry import Picture, Quad, straighten, turned
from vision.table.close_ups import CloseUp, share

_PLAIN = 0.72
"""The likeness that a face must reach with another deck. Less changes the deck for a look-alike."""
_BETTER = 0.05
"""By how much it must beat the present one. More keeps a poor copy of the right deck."""
_MISFIT_LEFT = 0.55
"""The share of its misfit that it may keep."""
_IN_A_MIRROR = 0.35
"""Each face votes with the logarithm of how many times worse it fits one way than the other, and this sum decides. Less
mirrors the picture for one simple face."""
_LEAST_MISFIT = 0.006
"""The misfit that noise alone makes. Less lets near-perfect fits cast wild votes."""
_PROVED = 2
"""Different faces that must be named plainly for the deck to be the right one. More keeps costly checks going."""
_SYMMETRIC = 5
"""The same if they look alike in a mirror."""
_UNTAUGHT = 3
"""Different cards that must go unnamed, one of which is the back. Fewer warn of coasters."""
_DESPITE_THE_BACK = 5
"""Different cards that must go unnamed if the deck's own back lies there. A box holds reference cards too."""
_FINGERS = 0.25
"""The share of a face that a grip covers at most. More than this is a wrong fit."""
_MOST_CARDS = 6
"""Finds that are tried with other decks at one look. Each holds up the frames."""
_SAME_CARD = 0.8
"""The correlation of two looks at one card."""
_GIST = 10, 14
"""The size at which looks are compared."""
_BLANK = 0.04
"""The spread of tone below which a card is only small print, and has no pattern to correlate."""


@dataclass(frozen=True)
class Outlook:
    reader: Reader
    mirrored: bool = False


class Strangers:
    def __init__(self, other_decks: Callable[[], Sequence[Reader]]) -> None:
        self._other_decks, self._named = other_decks, set[str]()
        self._votes: dict[str, float] = {}
        self._unnamed: list[Picture] = []
        self._own_back = self._has_looked = False
        self._lay_there = 0

    @property
    def is_settled(self) -> bool:
        return len(self._named) >= (_PROVED if sum(self._votes.values()) < -2 * _IN_A_MIRROR else _SYMMETRIC)

    @property
    def untaught(self) -> bool:
        enough = _DESPITE_THE_BACK if self._own_back else _UNTAUGHT
        # What lay there from the start may be a coaster or a phone, so it takes one more of those.
        return len(self._unnamed) >= enough + (self._lay_there > 1) and not self._named

    def look(self, frame: Picture, outlook: Outlook, laid: Sequence[Sighting], found: Sequence[Sighting]) -> Outlook:
        """The best way of looking at this table. `frame` is as `outlook` has it.

        The faces that are `laid` have just been read, and the finder has just `found` the others.
        """
        for seen in () if self.is_settled else laid:
            if seen.whole and (better := self._mirror(frame, seen, outlook) or self._other_deck(frame, seen, outlook)):
                return better
            self._named |= {seen.card} if seen.card and seen.likeness >= _PLAIN else set()
        first_look, self._has_looked = not self._has_looked, True
        self._own_back |= any(seen.card == BACK and seen.likeness >= _PLAIN for seen in found)
        for seen in () if self._named else [one for one in found if one.card != BACK and one.whole][:_MOST_CARDS]:
            if better := self._mirror(frame, seen, outlook) or self._other_deck(frame, seen, outlook):
                self._unnamed = []
                return better
            face = tones_of(
                cv2.resize(straighten(frame, seen.quad, WIDTH, HEIGHT), _GIST, interpolation=cv2.INTER_AREA)
            )
            if seen.card and seen.likeness >= _PLAIN:
                self._named.add(seen.card)
            elif not seen.card and not any(_alike(face, other) for other in self._unnamed):
                self._unnamed = [*self._unnamed[-_DESPITE_THE_BACK:], face]
                self._lay_there += first_look
        return outlook

    def _mirror(self, frame: Picture, seen: Sighting, outlook: Outlook) -> Outlook | None:
        namer, mirror = outlook.reader.namer, cv2.flip(frame, 1)
        flipped = namer.name(mirror, _mirrored(seen.quad, frame), persist=False)
        if flipped.card == BACK or not (seen.card or flipped.card):
            return None
        # Both ways start from the better outline, and leave out the same fingers.
        picture, best = (mirror, flipped) if flipped.likeness > seen.likeness else (frame, seen)
        other, close = frame if picture is mirror else mirror, CloseUp.of(picture, best, namer)
        fingers = close.hulls(close.grip) if share(close.grip) < _FINGERS else []
        here = namer.choose(picture, best, fingers)
        there = replace(best, quad=_mirrored(best.quad, frame))
        there = namer.choose(other, there, [_mirrored(hull, frame) for hull in fingers])
        seen, flipped = (there, here) if picture is mirror else (here, there)
        if max(seen.likeness, flipped.likeness) < _PLAIN:
            return None
        vote = float(np.log((1 - seen.likeness + _LEAST_MISFIT) / (1 - flipped.likeness + _LEAST_MISFIT)))
        card = max(seen, flipped, key=lambda one: one.likeness).card or ""
        self._votes[card] = max(vote, self._votes.get(card, 0), key=abs)
        if sum(self._votes.values()) < _IN_A_MIRROR:
            return None
        self._votes = {card: -vote for card, vote in self._votes.items()}
        return Outlook(outlook.reader, not outlook.mirrored)

    def _other_deck(self, frame: Picture, own: Sighting, outlook: Outlook) -> Outlook | None:
        for reader in () if self._named or _enough(own.likeness) >= 1 else self._other_decks():
            for flip in (False, True):
                picture, box = (cv2.flip(frame, 1), _mirrored(own.quad, frame)) if flip else (frame, own.quad)
                seen = reader.namer.name(picture, box, persist=False)
                if seen.card == BACK or seen.likeness < _enough(own.likeness):
                    continue
                box = _mirrored(seen.quad, frame) if flip else seen.quad
                if seen.likeness >= _enough(outlook.reader.namer.name(frame, box, persist=False).likeness):
                    self._votes = {}
                    return Outlook(reader, outlook.mirrored != flip)
        return None


def _enough(likeness: float) -> float:
    return max(_PLAIN, likeness + _BETTER, 1 - _MISFIT_LEFT * (1 - likeness))


def _mirrored(quad: Quad, frame: Picture) -> Quad:
    return turned(np.asarray((frame.shape[1], 0) + quad[::-1] * (-1, 1), np.float32), 2)


def _alike(a: Picture, b: Picture) -> bool:
    a, b = (one - one.mean(axis=(1, 2), keepdims=True) for one in (a[:, 1:-1, 1:-1], b[:, 1:-1, 1:-1]))
    agreement = max(float((a * way).sum()) for way in (b, b[:, ::-1, ::-1]))
    blank = max(a.std(), b.std()) < _BLANK
    return bool(blank or agreement > _SAME_CARD * np.linalg.norm(a) * np.linalg.norm(b))
