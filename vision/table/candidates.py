"""Follows each face that has yet to prove laid: how long it has been still, and what has covered it meanwhile.

Neither its name nor its pixels go any further until it has passed the gate.
"""

from collections.abc import Sequence
from dataclasses import replace

from vision.cards.naming import NAMED, Namer, Sighting
from vision.geometry import Array, Picture, Quad, apart, area, length, overlap, project
from vision.table.close_ups import BLEMISH, FINGERTIP, TREMBLE, CloseUp, drift, share
from vision.table.continuity import Continuity
from vision.table.gate import ALONE, CLOSE, IN_ITS_PLACE, LONG_GRIP, STIRS, UNSURE, Candidate, Gate
from vision.table.motion import Motion
from vision.table.plane import FLAT, Plane
from vision.table.tracks import SPOILED, THERE

_GLIMPSE = 2.5
"""Seconds for which a hidden candidate is kept, in case a card has been laid on it. More risks naming a held one."""
_RECHECK = 0.5
"""Seconds between checks while nothing moves. Less costs CPU."""
_IN_A_HAND = 0.5
"""Seconds for which a card that is plainly held is not looked at again. More delays it once it is laid."""
_LONG_HIDDEN = 20.0
"""Seconds for which one is kept that lay still for long, or exactly flat, and has been covered since."""
_STRIKES = 3
"""A card that is being put down moves once or twice before it rests. One that moves this often is held."""
_ROUGH = 0.12
"""The error from the plane, as a share of a card's size, that fingers cause in a rough fit. More fits more held
cards."""
_MOST_OF_IT = 0.75
"""The share of a card whose stillness says when it landed. More dates it by the last finger to leave."""
_LEAST_CLEAR = 0.3
"""The share that must be clear to judge whether it has moved. Less goes by noise."""
_SMALLEST = 44
"""Pixels. A smaller face is a token, or a flower on the cloth."""
_SWEPT_OVER = 0.1
"""The share of a face that is newly covered if a hand sweeps over it. More takes that hand for a move."""
_PLAINLY_BETTER = 0.05
"""Likeness by which one pose beats another. Less lets poses take turns."""
_HIDDEN = 0.25
"""The loss of likeness at which a candidate no longer shows. More lets a look-alike on top pass for it."""
_SAME_POSE = 0.08
"""Card lengths within which a sighting is a waiting candidate. More follows a held card as if it lay still."""
_OTHER_POSE = 0.2
"""The same from which it is at another angle."""
_ABOUT_HERE = 0.1
"""The same within which a card that moved was trembling. More slows a card that is put down slowly."""
_SAME_CARD = 0.6
"""The overlap from which two fits of a name are of one card. Less takes a splayed twin for a move."""
_AS_A_STRIP = 0.7
"""The same for a candidate that has been read from under another."""
_UNDER_A_LOOK_ALIKE = 0.75
"""The same from which a candidate that seems to go on showing lies under the new card."""
_UNDER = 0.05
"""The same for one that has stopped showing."""
_UNCOVERED = 0.5
"""The share of a face from which what covers it is no grip, and nothing can be fitted."""
_COVERED = 0.5
"""The share of a hidden candidate's place that is not the table if it may still be there. Less keeps lifted ones."""


class Candidates:
    def __init__(self, namer: Namer, plane: Plane, motion: Motion, continuity: Continuity) -> None:
        self._namer, self._plane, self._motion, self._continuity = namer, plane, motion, continuity
        self._gate = Gate(namer, plane, motion)
        self.waiting: list[Candidate] = []
        self._moved: list[Candidate] = []
        self._followed_at = motion.t
        self._strikes: list[tuple[Sighting, float]] = []

    @property
    def busy(self) -> bool:
        return any(self._motion.t - one.since < 2 * UNSURE for one in self.waiting)

    @property
    def landing(self) -> list[Quad]:
        return [one.seen.quad for one in self.waiting if one.flat and self._motion.t - one.since > ALONE]

    @property
    def held(self) -> list[Quad]:
        recent = [seen for seen, t in self._strikes if self._motion.t - t < _IN_A_HAND]
        alike = [[other for other, _ in self._strikes if other.card == seen.card] for seen in recent]
        return [seen.quad for seen, strikes in zip(recent, alike, strict=True) if len(strikes) >= _STRIKES]

    @property
    def watched(self) -> list[Quad]:
        """The cards in view that need no second opinion, held or not."""
        showing = [one.seen for one in self.waiting if one.seen_at == self._motion.t]
        return self.held + [seen.quad for seen in showing if self._plane.is_sure_fit(seen)]

    def _strike(self, seen: Sighting) -> None:
        t = self._motion.t
        self._strikes = [*((other, at) for other, at in self._strikes if t - at < _STRIKES * _IN_A_HAND + 1), (seen, t)]

    def wants(self, rough: Sighting) -> bool:
        self._drop_wrong_fits(rough)
        if any(self._is_at(one, rough) for one in self.waiting):
            return False
        misfit = self._plane.misfit(rough)
        if misfit.sigmas <= FLAT or misfit.error < _ROUGH:
            return True
        if rough.likeness > THERE:
            self._strike(rough)
        return False

    def _drop_wrong_fits(self, seen: Sighting) -> None:
        """A round emblem also fits at another angle, and a look-alike a little aside. Either may seem flat."""
        for one in [one for one in self.waiting if one.seen_at == self._motion.t]:
            alike = one.seen.card == seen.card
            other_fit = apart(one.seen.quad, seen.quad) > _OTHER_POSE if alike else one.moved_at == one.since
            if (
                other_fit
                and overlap(one.seen.quad, seen.quad) > IN_ITS_PLACE
                and seen.likeness > one.seen.likeness + _PLAINLY_BETTER
            ):
                self.waiting.remove(one)

    def _is_at(self, one: Candidate, seen: Sighting) -> bool:
        if one.seen_at != self._motion.t or one.seen.card != seen.card or apart(one.seen.quad, seen.quad) >= _SAME_POSE:
            return False
        # A fit that fingers pulled aside gives way to a clear one.
        flatter = self._plane.misfit(one.seen).error > 2 * max(CLOSE, self._plane.misfit(seen).error)
        return not (one.gripped and (flatter or seen.likeness > one.seen.likeness + _PLAINLY_BETTER))

    def move(self, frame: Picture, matrix: Array) -> None:
        """Follow a bump of the camera."""
        for one in self.waiting:
            one.seen = replace(one.seen, quad=project(matrix, one.seen.quad))
            one.clearest = one.latest = CloseUp.of(frame, one.seen, self._namer)

    def drop(self, seen: Sighting) -> None:
        self.waiting = [one for one in self.waiting if overlap(one.seen.quad, seen.quad) < _AS_A_STRIP]

    def offer(self, frame: Picture, seen: Sighting, hidden_since: float | None, soft: bool) -> None:
        t = self._motion.t
        if length(seen.quad) < _SMALLEST or any(self._is_at(one, seen) for one in self.waiting):
            return
        close = CloseUp.of(frame, seen, self._namer)
        if seen.likeness < THERE and not FINGERTIP < share(close.cover) < _UNCOVERED:
            return
        if share(close.cover) > FINGERTIP:  # Fingers pull a fit towards themselves.
            seen = self._namer.fit(frame, seen, close.hulls(), blurs=(3,))
        if seen.likeness >= THERE and not self._plane.is_good_fit(seen):
            seen = self._namer.fit(frame, self._namer.align(frame, seen, close.hulls()), close.hulls())
        if seen.likeness < NAMED or self._continuity.is_known(frame, seen, close.hulls(), soft):
            return
        self._drop_wrong_fits(seen)
        flat = self._plane.misfit(seen).sigmas <= FLAT
        if close.gripped and not flat and not self._plane.is_outdone_by(seen):
            self._strike(seen)
            return
        close = close if seen.quad is close.quad else CloseUp.of(frame, seen, self._namer)
        same = [
            one for one in self.waiting if one.seen.card == seen.card and overlap(one.seen.quad, seen.quad) > _SAME_CARD
        ]
        # Fingers excuse much of a wrong fit, so two poses of one card are compared without them.
        bare = self._namer.likeness(frame, seen).likeness if same else 0
        if any(self._namer.likeness(frame, one.seen).likeness > bare + _PLAINLY_BETTER for one in same):
            return
        for one in same:
            self._set_aside(one)
        there_by = t - self._motion.still_for(seen.quad, close.hulls(), _MOST_OF_IT)
        landed = hidden_since, t if hidden_since is None or there_by <= hidden_since else round(there_by, 2)
        new = Candidate(
            seen, t, landed, flat, close.gripped, close, close, close.grip, t, t, t, self._motion.newcomers.copy()
        )
        new.trembled = (
            sum(t - at < _GLIMPSE and apart(old.quad, seen.quad) < _ABOUT_HERE for old, at in self._strikes) > 1
        )
        new.prop = None if close.gripped else self._gate.prop(seen)
        self.waiting.append(new)

    def _set_aside(self, one: Candidate) -> None:
        """It seems to have moved, though that may be a hand that came over it, or the next card."""
        self.waiting.remove(one)
        one.has_moved = True
        recent = [other for other in self._moved if self._motion.t - other.seen_at < _LONG_HIDDEN]
        self._moved = [*recent, one] if one.flat and one.seen_at - one.since >= ALONE else recent

    def follow(self, frame: Picture, t: float, soft: bool) -> None:
        # Frames go unread while the camera seems to shake, and fingers may leave in those.
        moved: Array = 1 - self._motion.still(t - self._followed_at - 1e-3)
        self._followed_at = t
        for one in list(self.waiting):
            if self._motion.share(moved, one.seen.quad, margin=1.1) > STIRS:
                one.moved_at = t
            if soft and t - one.since > LONG_GRIP:
                continue
            if t - one.moved_at < 2 * ALONE or t - one.checked_at >= _RECHECK:
                self._check(frame, one, t, soft)
            elif one.seen_at >= one.checked_at:
                one.seen_at = t

    def _check(self, frame: Picture, one: Candidate, t: float, soft: bool) -> None:
        close, one.checked_at = CloseUp.of(frame, one.seen, self._namer), t
        shows = close.clear_with(one.clearest)
        likeness = self._namer.likeness(frame, one.seen, close.hulls()).likeness if share(shows) > _LEAST_CLEAR else 0
        hidden = likeness < one.seen.likeness - _HIDDEN
        moved = not hidden and drift(one.clearest.picture, close.picture, shows) > TREMBLE
        # The blurred edge of what sweeps over a card looks like a move.
        if hidden or (moved and share(close.cover) > share(one.clearest.cover) + _SWEPT_OVER):
            covered = self._motion.share(self._motion.foreground, one.seen.quad) > _COVERED
            exact = one.seen_at > one.since and self._plane.is_exactly_flat(one.seen)
            kept_for = _LONG_HIDDEN if covered and (exact or one.seen_at - one.since > LONG_GRIP) else _GLIMPSE
            if t - one.seen_at > kept_for:
                self.waiting.remove(one)
        elif moved:
            self._set_aside(one)
            self._motion.mark_unsearched([one.seen.quad])
            self._strike(one.seen)
        else:
            if share(one.clearest.grip) > BLEMISH > share(close.grip) and not soft:  # Fingers pull a fit aside.
                one.seen = replace(one.seen, quad=self._namer.fit(frame, one.seen, close.hulls(), blurs=(3,)).quad)
                close = CloseUp.of(frame, one.seen, self._namer)
                one.clearest = close
            # Fingers cannot leave without moving, and a look-alike that lies on it passes for its own face.
            if t - one.moved_at < _RECHECK and (soft or likeness > one.seen.likeness - SPOILED):
                long_grip = one.hovered or t - one.since > LONG_GRIP
                one.never_clear = one.never_clear & (close.grip | (one.latest.grip & long_grip))
            one.seen_at, one.latest = t, close
            one.shifts += close.cover_moved(one.clearest)
            one.clearest = min(one.clearest, close, key=lambda either: share(either.cover))

    def laid(self, frame: Picture, cards: Sequence[Quad], known: Sequence[Quad]) -> list[Candidate]:
        """Those that have now proved to lie on the table, which stop being candidates."""
        proved = [one for one in self.waiting if self._gate.passes(frame, one, self.waiting, cards, known)]
        self.waiting = [one for one in self.waiting if one not in proved]
        return proved

    def beneath(self, top: Candidate) -> list[Candidate]:
        """Flat ones that lay still where `top` then came, which stop being candidates. From the bottom up."""
        under = [
            one
            for one in [*self._moved, *self.waiting]
            # Under a look-alike, a card can seem to go on showing.
            if one.since < top.since
            and overlap(one.seen.quad, top.seen.quad) > (_UNDER if one.seen_at <= top.since else _UNDER_A_LOOK_ALIKE)
        ]
        self.waiting = [one for one in self.waiting if one not in under]
        self._moved = [one for one in self._moved if one not in under]
        flat = [one for one in under if one.flat or abs(area(one.seen.quad) / area(top.seen.quad) - 1) < CLOSE]
        last_poses = {one.seen.card: one for one in sorted(flat, key=lambda one: one.since)}
        return sorted(last_poses.values(), key=lambda one: one.since)
