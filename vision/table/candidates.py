"""Tells a card that is laid from one that is held: it fits the plane, does not tremble, and no finger is on it.

Until then it is a candidate, and neither its name nor its pixels go any further.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.cards.naming import NAMED, Namer, Sighting, showing
from vision.geometry import Array, Picture, Quad, apart, area, centre, grown, length, overlap, project
from vision.table.close_ups import BLEMISH, FINGERTIP, TREMBLE, CloseUp, drift, share
from vision.table.continuity import Continuity
from vision.table.motion import Motion
from vision.table.plane import FLAT, Plane
from vision.table.tracks import SPOILED, THERE

# Seconds that a clear card must have lain still.
_RELEASED = 0.08
"""Once fingers have left it. More delays every play, and less believes one frame."""
_ALONE = 0.15
"""With nothing beside it. Less takes a card at the top of a toss."""
_UNSURE = 0.4
"""If it fits the plane less well. A hand beside it adds to either. Less takes a steady hand."""
_PART_HIDDEN = 1.5
"""If a part of it never shows."""
_HOVERED = 3.0
"""If that part is small and ends at its edge, but it hung about before it settled."""
_NO_GUIDE = 1.0
"""With a hand beside it where the plane is little known; and with none, where the plane says that it cannot be flat."""
_OFF_THE_PLANE = 3.0
"""The same with more to doubt, such as a card that looks tipped; and for a poor fit, in hope of a better."""

_LONG_GRIP = 0.8
"""Seconds. After a longer grip, one frame that shows no finger is not believed."""
_GLIMPSE = 2.5
"""Seconds for which a hidden candidate is kept, in case a card has been laid on it. More risks naming a held one."""
_RECHECK = 0.5
"""Seconds between checks while nothing moves. Less costs CPU."""
_IN_A_HAND = 0.5
"""Seconds for which a card that is plainly held is not looked at again. More delays it once it is laid."""
_LONG_HIDDEN = 20.0
"""Seconds for which one is kept that lay still for long, or exactly flat, and has been covered since."""
_RAISED = 0.012
"""The share by which a card looks larger with fingers under it. Less makes more laid cards wait for a hand to stir."""
_AT_ITS_EDGE = 0.05
"""The share of the strip round a card that such fingers fill. Less takes an arm's shadow for them."""
_UNMOVED = 0.8
"""The share of those fingers that must have stayed just where they were. More lets noise pass for a move."""
_LEAVING = 0.5
"""Seconds after a move nearby for which they must also be joined to an arm. Less misses a quick hand's leaving."""
_AN_ARMS_REACH = 3
"""How many times larger than the card that neighbourhood is. More lets another player's move release it."""
_STRIKES = 3
"""A card that is being put down moves once or twice before it rests. One that moves this often is held."""
_ROUGH = 0.12
"""The error from the plane, as a share of a card's size, that fingers cause in a rough fit. More fits more held
cards."""
_CLOSE = 0.04
"""The same of a good fit. More shortens the wait for a card that is held low."""
_BESIDE = 0.12
"""The share of a card's surroundings that is a hand and not noise."""
_SHIFTED = 0.03
"""The share of a face by which what covers it must have shifted. No grip does that while its card lies dead still."""
_IN_THE_PICTURE = 0.75
"""The share of a card that must be in the picture. With less, the fingers that hold it may be outside."""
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
_SHIFTS = 3
"""Times that what covers a card must move while it lies still. One or two may be noise."""
_STIRS = 0.01
"""The share of a card's place that moves if it is checked at once. More misses a slow lift."""
_SAME_POSE = 0.08
"""Card lengths within which a sighting is a waiting candidate. More follows a held card as if it lay still."""
_OTHER_POSE = 0.2
"""The same from which it is at another angle."""
_ABOUT_HERE = 0.1
"""The same within which a card that moved was trembling. More slows a card that is put down slowly."""
_IN_ITS_PLACE = 0.4
"""The overlap from which two fits are of one place. Less lets a card drop its neighbour."""
_SAME_CARD = 0.6
"""The same for two fits of one name. Less takes a splayed twin for a move."""
_AS_A_STRIP = 0.7
"""The same for a candidate that has been read from under another."""
_UNDER_A_LOOK_ALIKE = 0.75
"""The same from which a candidate that seems to go on showing lies under the new card."""
_UNDER = 0.05
"""The same for one that has stopped showing."""
_UNCOVERED = 0.5
"""The share of a face from which what covers it is no grip, and nothing can be fitted."""
_RESIZED = 0.12
"""The share by which two cards may differ in size if a moved camera has resized both."""
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Candidate:
    seen: Sighting
    since: float
    """From when it has been in just this pose."""
    landed_between: tuple[float | None, float]
    """When its place was last seen without it, if ever; and since when most of it has been as it is."""
    flat: bool
    gripped: bool
    clearest: CloseUp
    latest: CloseUp
    never_clear: Array
    checked_at: float
    seen_at: float
    moved_at: float
    """When anything last moved over it."""
    newcomers: Array
    """What had only just been taken for the table when it came, and may be the hand that holds it."""
    shifts: int = 0
    """How often what covers it has been seen to move while it lay still."""
    trembled: bool = False
    """It has just been seen to move a little, about here."""
    has_moved: bool = False
    prop: Array | None = None
    """An arm that has been at its edge all along without stirring, as a mask of the small frame."""
    exact: bool = False
    under: bool = False
    """All that covers it is laid cards."""

    @property
    def hovered(self) -> bool:
        """It was about here for a while before it took this pose."""
        return self.since - self.landed_between[1] > _LONG_GRIP


class Candidates:
    def __init__(self, namer: Namer, plane: Plane, motion: Motion, continuity: Continuity) -> None:
        self._namer, self._plane, self._motion, self._continuity = namer, plane, motion, continuity
        self.waiting: list[Candidate] = []
        self._moved: list[Candidate] = []
        self._followed_at = motion.t
        self._strikes: list[tuple[Sighting, float]] = []

    @property
    def busy(self) -> bool:
        return any(self._motion.t - one.since < 2 * _UNSURE for one in self.waiting)

    @property
    def landing(self) -> list[Quad]:
        return [one.seen.quad for one in self.waiting if one.flat and self._motion.t - one.since > _ALONE]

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
                and overlap(one.seen.quad, seen.quad) > _IN_ITS_PLACE
                and seen.likeness > one.seen.likeness + _PLAINLY_BETTER
            ):
                self.waiting.remove(one)

    def _is_at(self, one: Candidate, seen: Sighting) -> bool:
        if one.seen_at != self._motion.t or one.seen.card != seen.card or apart(one.seen.quad, seen.quad) >= _SAME_POSE:
            return False
        # A fit that fingers pulled aside gives way to a clear one.
        flatter = self._plane.misfit(one.seen).error > 2 * max(_CLOSE, self._plane.misfit(seen).error)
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
        new.prop = None if close.gripped else self._prop(seen)
        self.waiting.append(new)

    def _prop(self, seen: Sighting) -> Array | None:
        """What could be holding this card from below."""
        motion = self._motion
        if self._plane.misfit(seen).larger < _RAISED:
            return None
        rim: Array = motion.outline([seen.quad], 1.4) & ~motion.outline([seen.quad], 1.15)
        arm: Array = motion.arms() & rim
        return arm if np.count_nonzero(arm) > _AT_ITS_EDGE * np.count_nonzero(rim) else None

    def _is_propped(self, one: Candidate) -> bool:
        """Only a laid card stays where it is while the hand beside it moves."""
        if one.prop is not None:
            motion = self._motion
            # Cards that came with it were part of the arm until that left. An arm that only rests fades into the table.
            left = motion.share(1 - motion.still(_LEAVING), one.seen.quad, margin=_AN_ARMS_REACH) > _STIRS
            unmoved = one.prop & (motion.arms() if left else motion.foreground) & motion.still(motion.t - one.since)
            one.prop = one.prop if np.count_nonzero(unmoved) > _UNMOVED * np.count_nonzero(one.prop) else None
        return one.prop is not None

    def _set_aside(self, one: Candidate) -> None:
        """It seems to have moved, though that may be a hand that came over it, or the next card."""
        self.waiting.remove(one)
        one.has_moved = True
        recent = [other for other in self._moved if self._motion.t - other.seen_at < _LONG_HIDDEN]
        self._moved = [*recent, one] if one.flat and one.seen_at - one.since >= _ALONE else recent

    def follow(self, frame: Picture, t: float, soft: bool) -> None:
        # Frames go unread while the camera seems to shake, and fingers may leave in those.
        moved: Array = 1 - self._motion.still(t - self._followed_at - 1e-3)
        self._followed_at = t
        for one in list(self.waiting):
            if self._motion.share(moved, one.seen.quad, margin=1.1) > _STIRS:
                one.moved_at = t
            if soft and t - one.since > _LONG_GRIP:
                continue
            if t - one.moved_at < 2 * _ALONE or t - one.checked_at >= _RECHECK:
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
            covered = self._motion.share(self._motion.foreground, one.seen.quad) > 0.5
            exact = one.seen_at > one.since and self._plane.is_exactly_flat(one.seen)
            kept_for = _LONG_HIDDEN if covered and (exact or one.seen_at - one.since > _LONG_GRIP) else _GLIMPSE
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
                long_grip = one.hovered or t - one.since > _LONG_GRIP
                one.never_clear = one.never_clear & (close.grip | (one.latest.grip & long_grip))
            one.seen_at, one.latest = t, close
            one.shifts += close.cover_moved(one.clearest)
            one.clearest = min(one.clearest, close, key=lambda either: share(either.cover))

    def laid(self, frame: Picture, t: float, cards: Sequence[Quad], known: Sequence[Quad]) -> list[Candidate]:
        """Those that have now proved to lie on the table, which stop being candidates.

        The `known` cards are laid already, and `cards` are the faces among them that are in view.
        """
        proved = [one for one in self.waiting if one.seen_at == t and self._is_laid(frame, one, cards, known)]
        for one in self.waiting if _log.isEnabledFor(logging.DEBUG) else ():
            self._log_verdict(one, one in proved)
        self.waiting = [one for one in self.waiting if one not in proved]
        return proved

    def _log_verdict(self, one: Candidate, laid: bool) -> None:
        """By its place alone, since it may be held."""
        when, misfit = (self._motion.t, *centre(one.seen.quad)), self._plane.misfit(one.seen)
        numbers = one.seen_at - one.since, share(one.never_clear), misfit.error, misfit.sigmas
        text = "%.2f s, at %.0f,%.0f: %s; still for %.2f s, %.2f never clear, off the plane by %.3f (%.1f sigmas)"
        _log.debug(text, *when, "laid" if laid else "waits", *numbers)

    def _is_laid(self, frame: Picture, one: Candidate, cards: Sequence[Quad], known: Sequence[Quad]) -> bool:
        still_for = one.seen_at - one.since
        clear = share(one.never_clear) <= FINGERTIP or self._is_a_blemish(one, still_for)
        if not clear and one.flat and still_for >= _UNSURE:
            clear = one.under = self._is_under(one, cards, frame.shape)
        shifted = one.shifts >= _SHIFTS or share(one.clearest.grip) - share(one.never_clear) > _SHIFTED
        shifted &= still_for >= _PART_HIDDEN and self._plane.is_good_fit(one.seen)
        if still_for < _RELEASED or not (clear or shifted) or self._is_propped(one):
            return False
        if not one.exact:
            hulls = one.latest.hulls()
            one.seen = replace(self._namer.choose(frame, self._namer.fit(frame, one.seen, hulls), hulls), showing=1)
            one.clearest = one.latest = CloseUp.of(frame, one.seen, self._namer)
            one.exact = True
        if one.seen.likeness < NAMED or showing(one.seen.quad, (), frame.shape).mean() < _IN_THE_PICTURE:
            return False
        if still_for < _OFF_THE_PLANE and self._plane.is_doubtful_fit(one.seen):
            return False
        misfit, motion = self._plane.misfit(one.seen), self._motion
        alone = motion.share(motion.foreground, one.seen.quad, [one.seen.quad], 1.6) < _BESIDE
        if misfit.sigmas > FLAT:
            return clear and still_for >= self._wait_off_the_plane(one, alone, known)
        if not self._plane.card_length:
            wait = _UNSURE if one.gripped else _OFF_THE_PLANE if one.trembled else _UNSURE if alone else _NO_GUIDE
            return clear and still_for >= wait
        if one.gripped:
            return still_for >= (_RELEASED if misfit.error <= _CLOSE + misfit.doubt else _UNSURE) and (
                clear or misfit.error <= _CLOSE
            )
        # Fingers may be under a held card. One that has hung about here without settling is given longer to tremble.
        if misfit.error > _CLOSE and one.hovered:
            return still_for >= _PART_HIDDEN
        if misfit.doubt > 2 * _CLOSE:
            return still_for >= (_UNSURE if alone else _NO_GUIDE)
        if misfit.error <= _CLOSE / 2:
            return still_for >= _ALONE * (1 if alone else 1.5)
        return still_for >= _UNSURE * (1 if alone else 2)

    def _wait_off_the_plane(self, one: Candidate, alone: bool, known: Sequence[Quad]) -> float:
        """Either the plane is wrong or the card is held, perhaps from below. Stillness alone never proves the first."""
        if one.gripped and self._plane.is_tentative:  # Fingers were seen to leave it.
            return _NO_GUIDE if self._plane.is_outdone_by(one.seen) else _OFF_THE_PLANE
        on_a_heap = any(overlap(one.seen.quad, quad) > _IN_ITS_PLACE for quad in known)
        misfitted = self._plane.is_outdone_by(one.seen) and (alone or on_a_heap)
        moved = self._plane.has_dissent_like(one.seen) or self._has_camera_moved(one, known)
        if self._is_resized(one) and (misfitted or moved):
            return _NO_GUIDE
        return _OFF_THE_PLANE if alone else np.inf

    def _is_resized(self, one: Candidate) -> bool:
        """A camera that is moved nearer changes a card's size. A hand tips it as well, and shakes."""
        return not one.trembled and self._plane.misfit(one.seen).squash < _CLOSE

    def _has_camera_moved(self, one: Candidate, known: Sequence[Quad]) -> bool:
        """Whether every `known` card has left its place, and a second card is as far off the plane as this one."""
        return all(self._motion.share(self._motion.foreground, quad) > _BESIDE for quad in known) and any(
            not (other.flat or other.never_clear.any() or overlap(other.seen.quad, one.seen.quad))
            and other.seen_at - other.since >= _NO_GUIDE
            and abs(length(other.seen.quad) / length(one.seen.quad) - 1) < _RESIZED
            for other in self.waiting
        )

    @staticmethod
    def _is_under(one: Candidate, cards: Sequence[Quad], shape: tuple[int, ...]) -> bool:
        shows = showing(one.seen.quad, [grown(quad, 1.08) for quad in cards], shape) > 0
        return share(one.never_clear & shows) <= FINGERTIP and share(one.never_clear) > 0.3 * (0.88 - share(shows)) > 0

    def _is_a_blemish(self, one: Candidate, still_for: float) -> bool:
        """Glare, or another printing of the card. A finger would go on beyond the edge."""
        size, motion, quad = share(one.never_clear), self._motion, one.seen.quad
        # A hand that was there from the first frame cannot be told from the table.
        largest = BLEMISH if one.landed_between[0] is None else 3 * BLEMISH
        patience = _HOVERED if one.hovered else _ALONE if size < largest / 3 else _PART_HIDDEN
        misfit = self._plane.misfit(one.seen)
        if size > largest or still_for < patience or (size > BLEMISH and misfit.error > (_CLOSE + misfit.doubt) / 2):
            return False
        hulls = one.latest.hulls(one.never_clear)
        around = [grown(hull, 1 + 0.5 * length(quad) / np.ptp(hull, axis=0).max()) for hull in hulls]
        hands: Array = motion.foreground | (motion.still(motion.t - one.since) & one.newcomers)
        return all(motion.share(hands, hull, [quad]) < 2 * _BESIDE for hull in around)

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
        flat = [one for one in under if one.flat or abs(area(one.seen.quad) / area(top.seen.quad) - 1) < _CLOSE]
        last_poses = {one.seen.card: one for one in sorted(flat, key=lambda one: one.since)}
        return sorted(last_poses.values(), key=lambda one: one.since)
