"""Tries the deck's pictures where the table has changed and come to rest. An arm nearby vetoes nothing."""

from collections.abc import Callable, Iterator
from itertools import islice

import cv2
import numpy as np

from vision.cards.deck import BACK
from vision.cards.naming import Sighting
from vision.cards.reader import Reader
from vision.geometry import Array, Picture, Quad, centre, overlap
from vision.table.audit import Audit
from vision.table.motion import FITS_ON_A_CARD, WITH_ITS_FINGERS, Motion
from vision.table.plane import Plane

_CHANGED = 0.15
"""The share of a card's place that must be new. Less costs CPU, and more misses a card on a look-alike."""
_MOVING = 0.15
"""The share that may still move. More searches hands in mid-air, and less waits for the fingers to leave."""
_FILLED = 0.3
"""The share that must differ from the table. More misses a pale card on a pale cloth."""
_SPECK = 0.03
"""Square card lengths. A card at rest leaves more room than this for its middle."""
_WEARY = 0.12
"""What each search adds to the share that must be new there, or a hand that fidgets would be searched for ever."""
_WEARIEST = 0.4
"""The most that is added. More misses a card that such a hand leaves behind."""
_FORGIVEN = 3.0
"""Seconds in which that fades."""
_PROMISING = 0.5
"""The likeness from which a pose is screened. Knuckles often come near it, so less costs much CPU."""
_SCREENED = 0.6
"""The likeness from which a screened pose is fitted as it is."""
_PARTLY_COVERED = 0.42
"""The same from which it is fitted around what covers it. More misses cards under fingers."""
_FAINT = 0.44
"""The likeness from which the best pose of a calm place is followed up. Less costs a fit at each resting hand."""
_PLAIN_FIT = 0.74
"""The likeness that it must then reach. Less lets in patterns of the cloth."""
_TRIES = 3
"""Poses that are tried in one place."""
_PLAIN = 0.8
"""The likeness from which one earns more tries."""
_SAME_CARD = 0.5
"""The overlap from which two fits of a name are of one card. Less loses one of two splayed twins."""
_TRIED = 0.7
"""The overlap from which a pose has been tried. More screens one card many times."""

Wanted = Callable[[Sighting], bool]


def _outdoes(one: Sighting, other: Sighting) -> bool:
    """A round emblem also fits at a wrong angle, only less well."""
    return one.card == other.card and one.likeness > other.likeness and overlap(one.quad, other.quad) > _SAME_CARD


class Search:
    def __init__(self, reader: Reader, plane: Plane, motion: Motion) -> None:
        self._reader, self._plane, self._motion = reader, plane, motion
        self._weariness: Array = np.zeros(motion.moving.shape, np.float32)
        self._t, self._audit = motion.t, Audit(motion)

    def changes(self, frame: Picture, wanted: Wanted, held: list[Quad]) -> Iterator[Sighting]:
        """Faces and backs, except where `held` ones are. Only those `wanted` on a rough fit get a close one."""
        motion, size = self._motion, self._plane.card_length
        self._weariness *= np.exp((self._t - motion.t) / _FORGIVEN)
        self._t = motion.t
        if not size or (middles := self._middles(self._inside_a_card(), held)) is None:
            return
        left, top, across, down = cv2.boundingRect(middles)
        if not across:
            return
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(middles[top : top + down, left : left + across])
        for label, (x, y, width, height, pixels) in enumerate(boxes[1:count], 1):
            if pixels * motion.shrink**2 >= _SPECK * size**2:
                points = np.argwhere(labels[y : y + height, x : x + width] == label)[:, ::-1] + (x + 0.5, y + 0.5)
                yield from self._by_their_pictures(frame, (points + (left, top)) * motion.shrink, wanted)

    def overlooked(self, frame: Picture, wanted: Wanted, held: list[Quad]) -> Iterator[tuple[Sighting, float]]:
        """Plain faces where something has moved, each with the time since which it could have lain there."""
        if not self._plane.card_length or not (due := self._audit.due(self._inside_a_card(), held)):
            return
        namer, (middles, times), tried = self._reader.namer, due, list[Sighting]()
        poses = self._reader.poses.propose(frame, middles, self._plane.scale_at(middles.mean(axis=0)))
        for pose in islice(poses, _TRIES):
            # A sleeve's sheen spoils the quick looks far more than the close one.
            if pose.likeness < (_SCREENED if tried else _FAINT):
                return
            tried.append(seen := namer.screen(frame, pose))
            outdone = any(_outdoes(other, seen) for other in tried)
            worth_a_fit = seen.card != BACK and seen.likeness >= _FAINT and not outdone and wanted(seen)
            if worth_a_fit and (seen := namer.fit(frame, seen, blurs=(3,))).likeness > _PLAIN_FIT:
                yield seen, round(float(times[np.linalg.norm(middles - centre(seen.quad), axis=1).argmin()]), 2)

    def around(self, frame: Picture, quad: Quad, wanted: Wanted) -> Iterator[Sighting]:
        """The cards that lie about where this one does."""
        if not self._plane.card_length:
            return iter(())
        steps = np.mgrid[-3:4, -3:4].reshape(2, -1).T * 0.055 @ self._plane.scale_at(centre(quad)).T
        return islice(self._by_their_pictures(frame, centre(quad) + steps, wanted), 1)

    def _inside_a_card(self) -> Array:
        """A patch of the small frame that fits on a card at any angle. A low camera squashes it."""
        middle = np.array(self._motion.picture.shape[1::-1]) / 2
        across, down = np.diag(self._plane.scale_at(middle))
        return np.ones([int(FITS_ON_A_CARD * side / self._motion.shrink) | 1 for side in (down, across)], np.uint8)

    def _middles(self, place: Array, held: list[Quad]) -> Array | None:
        """Where the middle of a card that has not been looked for could be."""
        motion = self._motion

        def shares(mask: Array) -> Array:
            return cv2.boxFilter(mask, cv2.CV_32F, place.shape[::-1])

        still: Array = 1 - (motion.moving | motion.outline(held, WITH_ITS_FINGERS))
        new = motion.unsearched() & motion.foreground & still
        if cv2.countNonZero(new) < _CHANGED * place.size:
            return None
        middles: Array = cv2.dilate(np.asarray(shares(new) > self._weariness + _CHANGED).view(np.uint8), place)
        if not cv2.countNonZero(middles):
            return None
        middles &= (shares(motion.moving) < _MOVING) & (shares(motion.foreground) > _FILLED)
        searched = cv2.dilate(middles, place) & still
        motion.mark_searched(searched)
        np.minimum(self._weariness + np.float32(_WEARY) * searched, _WEARIEST, out=self._weariness)
        return middles

    def _by_their_pictures(self, frame: Picture, points: Array, wanted: Wanted) -> Iterator[Sighting]:
        namer, tried = self._reader.namer, list[Sighting]()
        poses = self._reader.poses.propose(frame, points, self._plane.scale_at(points.mean(axis=0)))
        for count, pose in enumerate(poses):
            # Where plain cards keep turning up, as in a grid, there may be more.
            if pose.likeness < _PROMISING or count >= max(_TRIES, 1 + 2 * sum(one.likeness > _PLAIN for one in tried)):
                return
            if any(overlap(pose.quad, other.quad) > _TRIED for other in tried):
                continue
            if (seen := namer.screen(frame, pose)).likeness >= _PARTLY_COVERED:
                outdone = any(_outdoes(other, seen) for other in tried)
                tried.append(seen)
                if not outdone and wanted(seen):
                    yield namer.fit(frame, seen, blurs=(3,)) if seen.likeness >= _SCREENED else seen
