"""The rests that have not ended. Each is visible, covered or buried, until its place is seen without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from typing import Literal

import numpy as np

from vision.cards.naming import LEAST_SHOWING, Namer, Sighting
from vision.geometry import Array, Picture, Quad, area, project, shared_area, touching
from vision.table.motion import Motion
from vision.table.view import Corners, Point, Rest

THERE = 0.55
"""The likeness at which a card still counts as in its place."""
EXACT = 0.72
"""The likeness from which a fit is exact enough to learn the plane from."""
SPOILED = 0.15
"""The loss of likeness which shows that something lies on a card."""
TOUCH = 0.02
"""The share of a card that another must cover to lie on it."""
_DISTURBED = 0.04
"""The share of a card that moves if something is over it. Less rechecks cards for noise."""
_CHANGED = 0.15
"""The share that differs from how it lay. Less rechecks cards for every shadow."""
_EMPTY = 0.8
"""The share of a place that must look as it did before the card came."""
_UNCOVERED = 0.25
"""The share of a card that must have come to light to show that the one on it has gone."""
_GONE_AFTER = 0.3
"""Seconds for which a place must look empty. Less takes a pale hand that passes for the table."""
_CHECK_EVERY = 0.15
"""Seconds between looks at a card that something has moved over. Less costs CPU, and more misses a quick twin."""
_CHECK_ANYWAY = 0.7
"""The same for one that only looks changed."""
_SHIFTED_AFTER = 1.0
"""Seconds of stillness after which a lower card that does not show has been pushed. Less takes a finger for that."""
_UNSEEN_BEFORE = 1.0
"""The same after which a place that was never seen bare, and looks like the table around it, is empty."""
_LONG_COVERED = 40.0
"""The same for any other place. It allows for a hand of the table's colour."""
_TURNED = 6.0
"""Seconds after which a card under a back has been turned over, or gathered into the deck."""
_REMEMBERED = 60.0
"""Seconds for which the picture of a card that has gone can be asked for."""
_CARRIED_OFF = 3.0
"""Seconds with no face in view, and most of them gone, after which the table has been swept."""
_UNDER_A_BACK = 0.6
"""The share of it that the back must cover. Less ends a card when a hand is put face down beside it."""
_AS_WELL = 0.08
"""The likeness that a card may have lost when it comes to light. More lets a look-alike on top pass for it."""
_numbers = count(1)


@dataclass(eq=False)
class Track:
    seen: Sighting
    landed_between: tuple[float | None, float]
    photo: Picture | None = None
    """Its face as the camera saw it, with whatever lay across it painted out."""
    real: float = 1
    stayed: float | None = None
    number: int = field(default_factory=_numbers.__next__)
    state: Literal["visible", "covered", "buried"] = "visible"
    unread: float = 0
    rim: float = 0
    arm: Point | None = None
    rough: bool = False
    """Its corners are not yet exact."""
    seen_at: float = -np.inf
    """When it, or a card on it, was last visible."""
    disturbed: bool = False
    stirred: bool = False
    """Something has moved over it since it was last checked."""
    checked_at: float = -np.inf
    empty_since: float | None = None

    @property
    def quad(self) -> Quad:
        return self.seen.quad


def lies_across(a: Quad, b: Quad) -> bool:
    return _lies_across(a.astype(np.float32).tobytes(), b.astype(np.float32).tobytes())


@lru_cache(maxsize=4096)
def _lies_across(*pair: bytes) -> bool:
    a, b = (np.frombuffer(one, np.float32).reshape(4, 2) for one in pair)
    return shared_area(a, b) > TOUCH * area(a)


def corners(quad: Quad) -> Corners:
    a, b, c, d = ((round(x, 1), round(y, 1)) for x, y in quad.tolist())
    return a, b, c, d


def quads(tracks: Iterable[Track]) -> list[Quad]:
    return [track.quad for track in tracks]


class Tracks:
    def __init__(self, namer: Namer, motion: Motion) -> None:
        self._namer, self._motion = namer, motion
        self.faces: list[Track] = []
        """From the bottom up."""
        self.backs: list[Track] = []
        self.lost: dict[Track, float] = {}
        """Faces that have gone, from the bottom up, and when."""

    @property
    def quads(self) -> list[Quad]:
        return quads(self.faces + self.backs)

    def above(self, track: Track) -> list[Track]:
        later = self.faces[self.faces.index(track) + 1 :] if track in self.faces else []
        return [other for other in later if lies_across(track.quad, other.quad)]

    def below(self, track: Track) -> list[Track]:
        return [other for other in self.faces[: self.faces.index(track)] if lies_across(track.quad, other.quad)]

    def pile(self, track: Track) -> list[Track]:
        """The cards that touch this one and so on, from the bottom up."""
        faces = self.faces
        return next([faces[i] for i in group] for group in touching(quads(faces)) if faces.index(track) in group)

    def is_there(self, frame: Picture, seen: Sighting, covers: Sequence[Quad] = ()) -> bool | None:
        """None if too little of it could show."""
        now = self._namer.likeness(frame, seen, covers)
        return None if now.showing < LEAST_SHOWING else now.likeness > THERE

    def remove(self, track: Track) -> None:
        self.faces = [other for other in self.faces if other is not track]
        self.backs = [other for other in self.backs if other is not track]

    def move(self, frame: Picture, matrix: Array) -> None:
        """Follow a bump of the camera."""
        for track in [*self.faces, *self.backs, *self.lost]:
            track.seen = replace(track.seen, quad=project(matrix, track.quad))
        for track in self.faces[::-1]:
            fitted = self._namer.fit(frame, track.seen, quads(self.above(track)), exact=True)
            track.seen = replace(track.seen, quad=fitted.quad) if fitted.likeness > EXACT else track.seen

    def recheck(self, frame: Picture, t: float) -> list[tuple[Track, bool]]:
        """Update each card's state. Returns the disturbed top cards, and whether each was stirred just now."""
        gone, again = list[Track](), list[tuple[Track, bool]]()
        for track in self.faces[::-1]:
            above = self.above(track)
            covers = quads(other for other in above if other not in gone)
            if len(covers) < len(above):  # It has most likely left with them.
                track.empty_since, track.checked_at, track.disturbed = t - _GONE_AFTER, -np.inf, True
            if self._has_gone(frame, track, covers, t):
                gone.insert(0, track)
                continue
            if track.state != "covered":
                track.seen_at = t if track.state == "visible" else max([track.seen_at, *(one.seen_at for one in above)])
            if track.disturbed and track.checked_at == t:
                again += [] if covers or track.empty_since is not None else [(track, track.stirred)]
                track.disturbed, track.stirred = track.state != "visible", False
        backs = [back for back in self.backs if self._stays_empty(back, self._is_bare(back, quads(self.faces)), t)]
        for track in gone + backs:
            self.remove(track)
        if gone or backs:
            self.lost = dict.fromkeys(gone, t) | self.lost
            self._motion.clear(quads(gone + backs), self.quads)
        unseen = all(t - track.seen_at > _CARRIED_OFF for track in [*self.faces, *self.lost])
        swept = unseen and len(self.lost) > max(1, len(self.faces))
        if swept and self.faces:  # The rest went too, and something else lies in their place.
            self._motion.clear(quads(self.faces), quads(self.backs))
            self.faces = []
        self.lost = {track: since for track, since in self.lost.items() if t - since < _REMEMBERED and not swept}
        return again

    def _has_gone(self, frame: Picture, track: Track, covers: list[Quad], t: float) -> bool:
        motion = self._motion
        if np.count_nonzero(motion.window(track.quad, covers)[1]) * motion.shrink**2 < LEAST_SHOWING * area(track.quad):
            track.state, track.empty_since = "buried", None
            return False
        moves = motion.share(motion.moving, track.quad, covers) > _DISTURBED
        changed = motion.share(motion.foreground, track.quad, covers) > _CHANGED
        track.disturbed |= moves or changed or track.state != "visible" or (track.rough and not covers)
        track.stirred |= moves
        due = _CHECK_EVERY if track.stirred or track.empty_since is not None else _CHECK_ANYWAY
        if not track.disturbed or moves or t - track.checked_at < due:
            return False
        track.checked_at = t
        there = self.is_there(frame, track.seen, covers)
        track.state = "visible" if there else "buried" if there is None else "covered"
        empty = not there and (
            self._is_bare(track, covers)
            or self._shows_the_card_below(frame, track)
            or self._is_face_down(track, t)
            or self._has_shifted(track, covers)
        )
        return self._stays_empty(track, empty, t)

    def _has_shifted(self, track: Track, covers: list[Quad]) -> bool:
        """A lower card that does not show where it should, with no hand there, was pushed with its pile."""
        motion = self._motion
        calm = bool(covers) and track.state == "covered" and motion.still_for(track.quad) > _SHIFTED_AFTER
        return calm and not motion.share(motion.arms(), track.quad, margin=1.2)

    def _is_face_down(self, track: Track, t: float) -> bool:
        backs = [back for back in self.backs if back.number > track.number and t - back.landed_between[1] > _TURNED]
        return any(shared_area(back.quad, track.quad) > _UNDER_A_BACK * area(track.quad) for back in backs)

    def _stays_empty(self, track: Track, empty: bool, t: float) -> bool:
        track.empty_since = None if not empty else t if track.empty_since is None else track.empty_since
        return track.empty_since is not None and t - track.empty_since >= _GONE_AFTER - 1e-6

    def _is_bare(self, track: Track, covers: Sequence[Quad]) -> bool:
        motion = self._motion
        if track in self.backs and motion.share(motion.foreground, track.quad, covers) < _CHANGED:
            return False
        if motion.bare_share(track.quad, covers) > _EMPTY:
            return True
        patience = _UNSEEN_BEFORE if track.landed_between[0] is None else _LONG_COVERED
        return motion.still_for(track.quad) > patience and motion.blends_in(track.quad, covers, self.quads)

    def _shows_the_card_below(self, frame: Picture, track: Track) -> bool:
        for other in self.below(track)[::-1][:3]:
            rest = quads(one for one in self.above(other) if one is not track)
            now, before = (self._namer.likeness(frame, other.seen, rest + more) for more in ([], [track.quad]))
            if now.showing - before.showing > _UNCOVERED and now.likeness > max(THERE, other.seen.likeness - _AS_WELL):
                return True
        return False

    def rest(self, track: Track) -> Rest:
        return Rest(
            track.number,
            track.seen.card or "",
            corners(track.quad),
            track.landed_between,
            track.state,
            track.seen.rivals,
            tuple(other.number for other in self.below(track)),
            track.real,
            track.stayed,
            round(track.seen.showing, 2),
            round(track.unread, 2),
            round(track.rim, 3),
            track.arm,
        )
