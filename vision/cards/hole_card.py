"""Names one card that is held close to a lens: large, backlit, soft, pinched and often partly out of the picture.

The finder goes by a card's edges, which such a picture may lack, so the deck's pictures are also tried directly.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import cv2
import numpy as np

from vision.cards.finder import Finder
from vision.cards.naming import HEIGHT, WIDTH, Namer, Sighting, inside, showing, tones_of
from vision.cards.pose_search import PoseSearch
from vision.geometry import Array, Picture, mapping, project, rectangle, resized, straighten, turned

LONGEST = 320
"""Pixels. A card this near has no finer print to show."""
_LENGTHS = np.geomspace(0.24, 1.05, 10)
"""A card's length as a share of the picture's longer side."""
_LOOKS = 128, 224
"""Pixels to which the picture is shrunk for the finder."""
_POSES, _FITTED = 3, 4
"""How many guesses come from each length, and how many in all get a close fit."""
_HOPELESS, LIKELY, _NAMED, _PLAIN = 0.35, 0.62, 0.74, 0.82
"""Likenesses: not worth a second fit, worth another pass, enough to name, and enough to look no further."""
_PRINTED, _AHEAD = 0.52, 0.06
"""The likeness that the fine print needs, and by how much it must beat every other card's."""
_LEAST_SHOWING = 0.55
_SHADE = 140
"""The level to which the darkest part is raised: that is the card, and the ceiling may burn out."""
_PINCHES = [rectangle(0.55, 0.4) + (x, y) for x in (0, 0.225, 0.45) for y in (0, 0.3, 0.6) if (x, y) != (0.225, 0.3)]
"""Where fingers may be, in shares of the card."""


def read_hole_card(finder: Finder, namer: Namer, poses: PoseSearch, photo: Picture, thorough: bool) -> Sighting:
    """Its `card` is None unless the reading is sure; a likeness above `LIKELY` then says that some card is there."""
    scale = min(1, LONGEST / max(photo.shape[:2]))
    small = resized(photo, scale)
    gain, best = float(np.clip(_SHADE / max(1, np.percentile(small, 12)), 1, 6)), Sighting(None, rectangle(1, 1), 0)
    # What brings a dark card out burns a pale one.
    for alpha in (gain, gain / 2) if gain > 1.3 else (gain,):
        if best.card is None:
            seen = _read(finder, namer, poses if thorough else None, cv2.convertScaleAbs(small, alpha=alpha))
            best = max(best, seen, key=lambda one: (one.card is not None, one.likeness))
    return replace(best, quad=best.quad / scale)


def _read(finder: Finder, namer: Namer, poses: PoseSearch | None, picture: Picture) -> Sighting:
    best = Sighting(None, rectangle(1, 1), 0)
    slowly = _by_its_picture(namer, poses, picture) if poses else ()
    for guess in chain(_by_its_edges(finder, namer, picture), slowly):
        seen = _around_the_fingers(namer, picture, replace(guess, card=namer.cards[guess.template]))
        if seen.likeness >= _NAMED and (other := _by_its_print(namer, picture, seen)[0]).card != seen.card:
            seen = _around_the_fingers(namer, picture, namer.fit(picture, other, tilted=True))
        seen = seen if _is_sure(namer, picture, seen) else replace(seen, card=None)
        best = max(best, seen, key=lambda one: (one.card is not None, one.likeness))
        if best.card and best.likeness > _PLAIN:
            break
    return best


def _is_sure(namer: Namer, picture: Picture, seen: Sighting) -> bool:
    if seen.likeness < _NAMED or seen.showing < _LEAST_SHOWING or seen.rivals:
        return False
    first, *others = _by_its_print(namer, picture, seen)
    rival = max((one.likeness for one in others if one.card != first.card), default=0)
    return first.card == seen.card and first.likeness >= max(_PRINTED, rival + _AHEAD)


def _by_its_print(namer: Namer, picture: Picture, seen: Sighting) -> list[Sighting]:
    """Every card in that place, either way up, by its fine print alone. A lamp and a beam can mimic a layout."""
    shows = showing(seen.quad, (), picture.shape) * inside(WIDTH, HEIGHT, 6)

    def fine(face: Picture) -> Array:
        tones = tones_of(face)[0]
        detail = ((tones - cv2.GaussianBlur(tones, (0, 0), 2.5)) * shows).ravel()
        return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))

    found, here = [], fine(straighten(picture, seen.quad, WIDTH, HEIGHT))
    for template, (card, face) in enumerate(zip(namer.cards, namer.faces, strict=True)):
        for turn in (0, 2):
            likeness = float(here @ fine(np.ascontiguousarray(np.rot90(face, turn))))
            found.append(Sighting(card, turned(seen.quad, turn), likeness, template))
    return sorted(found, key=_worst_last)


def _around_the_fingers(namer: Namer, picture: Picture, seen: Sighting) -> Sighting:
    """Judged without the part of its rim that fits worst."""
    if not _HOPELESS < seen.likeness <= _PLAIN:
        return seen
    seen = namer.fit(picture, seen, blurs=(11, 7), tilted=True)
    pinches = [project(mapping(rectangle(1, 1), seen.quad), pinch) for pinch in _PINCHES]
    covers = [max(pinches, key=lambda pinch: namer.likeness(picture, seen, [pinch]).likeness)]
    best = namer.choose(picture, namer.fit(picture, namer.align(picture, seen, covers), covers, tilted=True), covers)
    return replace(best, showing=namer.likeness(picture, best).showing)


def _by_its_edges(finder: Finder, namer: Namer, picture: Picture) -> Iterator[Sighting]:
    for size in _LOOKS:
        for find in finder.find(picture, size / max(picture.shape), least=0.15)[:1]:
            yield namer.name(picture, find.quad, persist=False)


def _by_its_picture(namer: Namer, poses: PoseSearch, picture: Picture) -> Iterator[Sighting]:
    guesses: list[Sighting] = []
    for length in _LENGTHS * max(picture.shape[:2]):
        step = max(1, round(length / 16))
        middles = np.mgrid[: picture.shape[1] : step, : picture.shape[0] : step].reshape(2, -1).T
        guesses += islice(poses.propose(picture, middles, np.eye(2) * length), _POSES)
    for guess in sorted((namer.screen(picture, guess) for guess in guesses), key=_worst_last)[:_FITTED]:
        yield namer.name(picture, guess.quad, persist=False)


def _worst_last(sighting: Sighting) -> float:
    return -sighting.likeness
