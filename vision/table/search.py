"""Looks for cards where the table has changed and come to rest. An arm nearby vetoes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from vision.cards.deck import BACK
from vision.cards.finder import Find
from vision.cards.naming import Sighting
from vision.cards.reader import Reader
from vision.geometry import Array, Picture, Quad, area, bounds, centre, enclosing, overlap, rectangle
from vision.table.audit import Audit
from vision.table.motion import Motion
from vision.table.plane import USUAL_CARD, Plane

_CHANGED, _MOVING, _FILLED = 0.15, 0.15, 0.3
"""Shares of a card-sized place. It is searched when so much is new, no more moves, and so much is not the table."""
_SPECK = 0.03
"""Square card lengths. A card at rest leaves more room than this for its middle."""
_WEARY, _WEARIEST, _FORGIVEN = 0.12, 0.4, 3.0
"""A hand that fidgets would be searched for ever. Each search adds the first to the share that must be new there, up to
the second, and the third is the seconds in which that fades."""
_PROMISING, _SCREENED, PARTLY_COVERED = 0.5, 0.6, 0.42
"""Likenesses that a pose must reach to be screened, and then to be fitted: as it is, or around what covers it."""
_TRIES, _PLAIN = 3, 0.8
"""Poses that are tried in one place, and the likeness from which one earns more."""
_FAINT_BACK = 0.35
"""Backs are often a fine pattern that a webcam all but loses, and taking a stranger for one costs little."""
_AT_REST, _PUZZLING = 0.15, 0.4
"""Seconds of stillness before the finder is asked: where a card's size is unknown, and where the pictures failed."""
_UNCHARTED = 0.09
"""The doubt about a card's size at which the deck's pictures may well miss it."""
_FINDER_RATE = 120_000
"""Pixels of the frame a second, at 100 to a card, that the finder may look at. This keeps it to a tenth of a core."""

Wanted = Callable[[Sighting], bool]


def _outdoes(one: Sighting, other: Sighting) -> bool:
    """A round emblem also fits at a wrong angle, only less well."""
    return one.card == other.card and one.likeness > other.likeness and overlap(one.quad, other.quad) > 0.5


def _is_plain(seen: Sighting) -> bool:
    return seen.card != BACK and seen.likeness > _PLAIN


class Search:
    def __init__(self, reader: Reader, plane: Plane, motion: Motion) -> None:
        self._reader, self._plane, self._motion = reader, plane, motion
        self._unexplained: Array = np.zeros_like(motion.moving)
        self._weariness: Array = np.zeros(motion.moving.shape, np.float32)
        self._finder_at, self._t, self._audit = -np.inf, motion.t, Audit(motion)

    def everywhere(self, frame: Picture) -> list[Sighting]:
        self._motion.mark_searched(np.ones_like(self._unexplained))
        return self._reader.read(frame, (0, 0, frame.shape[1], frame.shape[0]), self._plane.card_length)

    def changes(self, frame: Picture, wanted: Wanted, held: list[Quad]) -> Iterator[Sighting]:
        """Faces and backs, except where `held` ones are. Only those `wanted` on a rough fit get a close one."""
        motion, size = self._motion, self._plane.card_length or USUAL_CARD * min(frame.shape[:2])
        self._unexplained &= motion.foreground
        self._weariness *= np.exp((self._t - motion.t) / _FORGIVEN)
        self._t = motion.t
        middles = self._middles(self._inside_a_card(size), held)
        if middles is not None and self._plane.card_length:
            count, labels, boxes, _ = cv2.connectedComponentsWithStats(middles)
            for label, (x, y, width, height, pixels) in enumerate(boxes[1:count], 1):
                if pixels * motion.shrink**2 < _SPECK * size**2:
                    continue
                points = np.argwhere(labels[y : y + height, x : x + width] == label)[:, ::-1] + (x + 0.5, y + 0.5)
                yield from self._by_their_pictures(frame, points * motion.shrink, wanted)
        if motion.t >= self._finder_at and cv2.countNonZero(self._unexplained):
            self._finder_at = motion.t + _AT_REST
            yield from self._by_the_finder(frame, size)

    def overlooked(self, frame: Picture, wanted: Wanted, held: list[Quad]) -> Iterator[tuple[Sighting, float]]:
        """Plain faces where something has moved, each with the time since which it could have lain there."""
        if (size := self._plane.card_length) and (due := self._audit.due(self._inside_a_card(size), held)):
            for seen in self._by_their_pictures(frame, due[0], lambda one: _is_plain(one) and wanted(one), _SCREENED):
                yield seen, round(float(due[1][np.linalg.norm(due[0] - centre(seen.quad), axis=1).argmin()]), 2)

    def around(self, frame: Picture, quad: Quad, wanted: Wanted) -> Iterator[Sighting]:
        """The cards that lie about where this one does."""
        if not self._plane.card_length:
            return iter(())
        steps = np.mgrid[-3:4, -3:4].reshape(2, -1).T * 0.055 @ self._plane.scale_at(centre(quad)).T
        return islice(self._by_their_pictures(frame, centre(quad) + steps, wanted), 1)

    def _inside_a_card(self, size: float) -> Array:
        """A patch of the small frame that fits on a card at any angle. A low camera squashes it."""
        middle = np.array(self._motion.picture.shape[1::-1]) / 2
        across, down = np.diag(self._plane.scale_at(middle)) if self._plane.card_length else (size, size)
        return np.ones([int(0.6 * side / self._motion.shrink) | 1 for side in (down, across)], np.uint8)

    def _middles(self, place: Array, held: list[Quad]) -> Array | None:
        """Where the middle of a card that has not been looked for could be."""
        motion = self._motion

        def shares(mask: Array) -> Array:
            return cv2.boxFilter(mask, cv2.CV_32F, place.shape[::-1])

        still: Array = 1 - (motion.moving | motion.outline(held, 1.25))
        self._unexplained &= still
        new = motion.unsearched() & motion.foreground & still
        if cv2.countNonZero(new) < _CHANGED * place.size:
            return None
        middles: Array = cv2.dilate(np.asarray(shares(new) > self._weariness + _CHANGED).view(np.uint8), place)
        if not cv2.countNonZero(middles):
            return None
        middles &= (shares(motion.moving) < _MOVING) & (shares(motion.foreground) > _FILLED)
        searched = cv2.dilate(middles, place) & still
        motion.mark_searched(searched)
        self._unexplained |= searched & motion.foreground
        np.minimum(self._weariness + np.float32(_WEARY) * searched, _WEARIEST, out=self._weariness)
        return middles

    def _by_their_pictures(
        self, frame: Picture, points: Array, wanted: Wanted, least: float = _PROMISING
    ) -> Iterator[Sighting]:
        namer, tried = self._reader.namer, list[Sighting]()
        poses = self._reader.poses.propose(frame, points, self._plane.scale_at(points.mean(axis=0)))
        for count, pose in enumerate(poses):
            # Where plain cards keep turning up, as in a grid, there may be more.
            if pose.likeness < least or count >= max(_TRIES, 1 + 2 * sum(one.likeness > _PLAIN for one in tried)):
                return
            if any(overlap(pose.quad, other.quad) > 0.7 for other in tried):
                continue
            if (seen := namer.screen(frame, pose)).likeness >= PARTLY_COVERED:
                outdone = any(_outdoes(other, seen) for other in tried)
                tried.append(seen)
                if not outdone and wanted(seen):
                    yield namer.fit(frame, seen, blurs=(3,)) if seen.likeness >= _SCREENED else seen

    def explained(self, seen: Sighting) -> None:
        self._unexplained[self._motion.outline([seen.quad], 1.2) > 0] = 0

    def _by_the_finder(self, frame: Picture, size: float) -> Iterator[Sighting]:
        """What has no print to go by, or is not the size that the plane expects."""
        motion, side = self._motion, int(0.6 * size / self._motion.shrink) | 1
        waited: Array = self._unexplained & motion.still(_PUZZLING if self._plane.card_length else _AT_REST)
        middles = np.asarray(cv2.boxFilter(waited, cv2.CV_32F, (side, side)) > 0.55).view(np.uint8)
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(middles)
        # An arm reaches the edge of the picture, so what lies farthest from there is likeliest a card.
        gaps = np.minimum(boxes[:, :2], middles.shape[::-1] - boxes[:, :2] - boxes[:, 2:4]).min(axis=1)
        for label in sorted(range(1, count), key=lambda label: -gaps[label]):
            x, y, width, height = boxes[label, :4] * motion.shrink
            around = rectangle(width, height) + (x, y)
            patch = cv2.dilate(np.asarray(labels == label).view(np.uint8), np.ones((side + 2, side + 2)))
            self._unexplained[patch > 0] = 0
            outline = self._lone_outline(patch, size)
            charted = not self._plane.is_tentative or self._plane.doubt_at(around.mean(axis=0)) < _UNCHARTED
            if outline is None and (gaps[label] == 0 or charted):
                continue
            box = bounds(around, frame.shape, 0.6 * size)
            self._finder_at += (box[2] - box[0]) * (box[3] - box[1]) * (100 / size) ** 2 / _FINDER_RATE
            # A card in the colours of the cloth can escape the finder, but not what changed when it landed.
            seen = self._reader.read(frame, box, self._plane.card_length, self._likeliest, persist=not charted)
            if not seen and self._plane.card_length and self._plane.is_tentative:  # A token may have passed for a card.
                seen = self._reader.read(frame, box, None, self._likeliest, persist=False)
            for one in seen or ([] if outline is None else [self._reader.namer.name(frame, outline, persist=False)]):
                faint = not one.card and self._reader.namer.cards[one.template] == BACK and one.likeness > _FAINT_BACK
                yield replace(one, card=BACK) if faint else one
            return

    def _likeliest(self, finds: list[Find]) -> list[Find]:
        """Naming is slow, and what lies under a top card is read from there."""
        motion = self._motion
        tops = [find for find in finds if not find.covered and motion.share(motion.foreground, find.quad) > _FILLED]
        return tops[: 1 if self._plane.card_length else 3]

    def _lone_outline(self, patch: Array, size: float) -> Array | None:
        """The outline of what lies in a patch, if that is about a card's size and shape and no arm holds it."""
        motion = self._motion
        solid = cv2.morphologyEx(motion.foreground, cv2.MORPH_CLOSE, np.ones((3, 3)))
        labels = np.asarray(cv2.connectedComponents(solid)[1])
        blob = np.asarray(labels == np.bincount(labels[patch > 0])[1:].argmax() + 1).view(np.uint8)
        contour = max(cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
        outline = np.asarray((enclosing(contour) + 0.5) * motion.shrink, np.float32)
        filled = cv2.contourArea(contour) * motion.shrink**2 > 0.7 * area(outline)
        inside = not (blob[[0, -1]].any() or blob[:, [0, -1]].any())
        return outline if filled and inside and 0.5 < area(outline) * self._reader.namer.aspect / size**2 < 5 else None
