"""Until the deck has proved itself, asks why cards go unnamed: a mirrored camera, another deck, or one never taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.deck import BACK
from vision.cards.finder import CARD_SIZE, CONFIDENT
from vision.cards.naming import HEIGHT, WIDTH, tones_of
from vision.cards.reader import Reader
from vision.geometry import Picture, Quad, straighten, turned

_EVERY = 1.0
"""Seconds."""
_CHANGED = 0.002
"""The share of the picture that must be new for another look: a third of a small card."""
_USUAL_CARD = 0.15
"""A card's length as a share of the picture's shorter side."""
_PLAIN, _BETTER = 0.72, 0.05
"""The likeness that a face must reach in another way of looking, and by how much it must beat the present one."""
_MISFIT_LEFT = 0.55
"""The share of its misfit that it may keep. A simple picture fits its own mirror image fairly well."""
_PROVED, _UNTAUGHT = 2, 3
"""Different faces that must be named plainly; and different cards that must go unnamed, one of which is the back."""
_MOST_CARDS = 4
_SAME_CARD = 0.8
"""The correlation of two looks at one card."""


@dataclass(frozen=True)
class Outlook:
    reader: Reader
    mirrored: bool = False


class Strangers:
    def __init__(self, other_decks: Callable[[], Sequence[Reader]]) -> None:
        self._other_decks, self._named = other_decks, set[str]()
        self._looked_at = -np.inf
        self._looked: Picture = np.zeros(0)
        self._unnamed: list[Picture] = []

    @property
    def is_settled(self) -> bool:
        return len(self._named) >= _PROVED

    @property
    def untaught(self) -> bool:
        return len(self._unnamed) >= _UNTAUGHT and not self._named

    def look(self, frame: Picture, t: float, outlook: Outlook) -> Outlook:
        """The best way of looking at this table. `frame` is as `outlook` has it."""
        if self.is_settled or 0 <= t - self._looked_at < _EVERY:
            return outlook
        small = cv2.blur(frame[::8, ::8, 1], (3, 3))
        if small.shape == self._looked.shape and np.mean(cv2.absdiff(small, self._looked) > 25) < _CHANGED:
            return outlook
        self._looked_at, self._looked = t, small
        finds = outlook.reader.finder.find(
            frame, CARD_SIZE / (_USUAL_CARD * min(frame.shape[:2])) * 0.8, least=CONFIDENT
        )
        for quad in [find.quad for find in finds if not find.covered][:_MOST_CARDS]:
            face = tones_of(straighten(frame, quad, WIDTH // 4, HEIGHT // 4))
            seen = outlook.reader.namer.name(frame, quad, persist=False)
            if seen.card == BACK:
                continue
            if (better := self._better(frame, quad, outlook, seen.likeness)) is not None:
                self._unnamed = []
                return better
            if seen.card and seen.likeness >= _PLAIN:
                self._named.add(seen.card)
            elif not seen.card and not any(_alike(face, other) for other in self._unnamed):
                self._unnamed = [*self._unnamed[-_UNTAUGHT:], face]
        return outlook

    def _better(self, frame: Picture, quad: Quad, outlook: Outlook, likeness: float) -> Outlook | None:
        if _enough(likeness) >= 1:
            return None
        flipped, own = cv2.flip(frame, 1), outlook.reader.namer
        for reader in (outlook.reader, *(() if self._named else self._other_decks())):
            for flip in (True,) if reader is outlook.reader else (False, True):
                picture, box = (flipped, _mirrored(quad, frame)) if flip else (frame, quad)
                seen = reader.namer.name(picture, box, persist=False)
                if seen.card == BACK or seen.likeness < _enough(likeness):
                    continue
                # The present way may only have had a poorer outline.
                again = own.name(frame, _mirrored(seen.quad, frame) if flip else seen.quad, persist=False)
                if seen.likeness >= _enough(again.likeness):
                    return Outlook(reader, outlook.mirrored != flip)
        return None


def _enough(likeness: float) -> float:
    return max(_PLAIN, likeness + _BETTER, 1 - _MISFIT_LEFT * (1 - likeness))


def _mirrored(quad: Quad, frame: Picture) -> Quad:
    return turned(np.asarray((frame.shape[1], 0) + quad[::-1] * (-1, 1), np.float32), 2)


def _alike(a: Picture, b: Picture) -> bool:
    a, b = (one - one.mean(axis=(1, 2), keepdims=True) for one in (a, b))
    agreement = max(float((a * way).sum()) for way in (b, b[:, ::-1, ::-1]))
    return agreement > _SAME_CARD * float(np.linalg.norm(a) * np.linalg.norm(b))
