"""Tells a card that is laid from one that is held: it fits the plane, does not tremble, and no finger is on it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.cards.naming import NAMED, Namer, Sighting, showing
from vision.geometry import Array, Picture, Quad, centre, grown, length, overlap
from vision.table.close_ups import BLEMISH, FINGERTIP, CloseUp, share
from vision.table.motion import AROUND, Motion
from vision.table.plane import FLAT, Plane

# Seconds that a clear card must have lain still.
_RELEASED = 0.08
"""Once fingers have left it. More delays every play, and less believes one frame."""
ALONE = 0.15
"""With nothing beside it. Less takes a card at the top of a toss."""
_BY_A_HAND = 1.5 * ALONE
"""With a hand beside it. More delays most plays."""
UNSURE = 0.4
"""If it fits the plane less well. A hand beside it doubles that. Less takes a steady hand."""
_PART_HIDDEN = 1.5
"""If a part of it never shows."""
_HOVERED = 3.0
"""If that part is small and ends at its edge, but it hung about before it settled."""
_NO_GUIDE = 1.0
"""With a hand beside it where the plane is little known; and with none, where the plane says that it cannot be flat."""
_OFF_THE_PLANE = 3.0
"""The same with more to doubt, such as a card that looks tipped; and for a poor fit, in hope of a better."""

LONG_GRIP = 0.8
"""Seconds. After a longer grip, one frame that shows no finger is not believed."""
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
STIRS = 0.01
"""The share of a card's place that moves if it is checked at once. More misses a slow lift."""
CLOSE = 0.04
"""The same of a good fit. More shortens the wait for a card that is held low."""
_BESIDE = 0.12
"""The share of a card's surroundings that is a hand and not noise."""
_SHIFTED = 0.03
"""The share of a face by which what covers it must have shifted. No grip does that while its card lies dead still."""
_SHIFTS = 3
"""Times that what covers a card must move while it lies still. One or two may be noise."""
_IN_THE_PICTURE = 0.75
"""The share of a card that must be in the picture. With less, the fingers that hold it may be outside."""
IN_ITS_PLACE = 0.4
"""The overlap from which two fits are of one place. Less lets a card drop its neighbour."""
_RESIZED = 0.12
"""The share by which two cards may differ in size if a moved camera has resized both."""
_AS_COVERED = 0.3
"""The share of what known cards hide of a face that must look covered. Less lets a card on top pass for under."""
_FACE = 0.88
"""The share of a close-up that is compared, without its border."""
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
        return self.since - self.landed_between[1] > LONG_GRIP


class Gate:
    def __init__(self, namer: Namer, plane: Plane, motion: Motion) -> None:
        self._namer, self._plane, self._motion = namer, plane, motion

    def passes(
        self, frame: Picture, one: Candidate, waiting: Sequence[Candidate], cards: Sequence[Quad], known: Sequence[Quad]
    ) -> bool:
        """The `known` cards are laid already, and `cards` are the faces among them that are in view."""
        laid = one.seen_at == self._motion.t and self._is_laid(frame, one, waiting, cards, known)
        if _log.isEnabledFor(logging.DEBUG):  # By its place alone, since it may be held.
            when, misfit = (self._motion.t, *centre(one.seen.quad)), self._plane.misfit(one.seen)
            numbers = one.seen_at - one.since, share(one.never_clear), misfit.error, misfit.sigmas
            text = "%.2f s, at %.0f,%.0f: %s; still for %.2f s, %.2f never clear, off the plane by %.3f (%.1f sigmas)"
            _log.debug(text, *when, "laid" if laid else "waits", *numbers)
        return laid

    def prop(self, seen: Sighting) -> Array | None:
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
            left = motion.share(1 - motion.still(_LEAVING), one.seen.quad, margin=_AN_ARMS_REACH) > STIRS
            unmoved = one.prop & (motion.arms() if left else motion.foreground) & motion.still(motion.t - one.since)
            one.prop = one.prop if np.count_nonzero(unmoved) > _UNMOVED * np.count_nonzero(one.prop) else None
        return one.prop is not None

    def _is_laid(
        self, frame: Picture, one: Candidate, waiting: Sequence[Candidate], cards: Sequence[Quad], known: Sequence[Quad]
    ) -> bool:
        still_for = one.seen_at - one.since
        clear = share(one.never_clear) <= FINGERTIP or self._is_a_blemish(one, still_for)
        if not clear and one.flat and still_for >= UNSURE:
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
        alone = motion.share(motion.foreground, one.seen.quad, [one.seen.quad], AROUND) < _BESIDE
        if misfit.sigmas > FLAT:
            return clear and still_for >= self._wait_off_the_plane(one, alone, waiting, known)
        if not self._plane.card_length:
            wait = UNSURE if one.gripped else _OFF_THE_PLANE if one.trembled else UNSURE if alone else _NO_GUIDE
            return clear and still_for >= wait
        if one.gripped:
            return still_for >= (_RELEASED if misfit.error <= CLOSE + misfit.doubt else UNSURE) and (
                clear or misfit.error <= CLOSE
            )
        # Fingers may be under a held card. One that has hung about here without settling is given longer to tremble.
        if misfit.error > CLOSE and one.hovered:
            return still_for >= _PART_HIDDEN
        if misfit.doubt > 2 * CLOSE:
            return still_for >= (UNSURE if alone else _NO_GUIDE)
        if misfit.error <= CLOSE / 2:
            return still_for >= (ALONE if alone else _BY_A_HAND)
        return still_for >= UNSURE * (1 if alone else 2)

    def _wait_off_the_plane(
        self, one: Candidate, alone: bool, waiting: Sequence[Candidate], known: Sequence[Quad]
    ) -> float:
        """Either the plane is wrong or the card is held, perhaps from below. Stillness alone never proves the first."""
        if one.gripped and self._plane.is_tentative:  # Fingers were seen to leave it.
            return _NO_GUIDE if self._plane.is_outdone_by(one.seen) else _OFF_THE_PLANE
        on_a_heap = any(overlap(one.seen.quad, quad) > IN_ITS_PLACE for quad in known)
        misfitted = self._plane.is_outdone_by(one.seen) and (alone or on_a_heap)
        moved = self._plane.has_dissent_like(one.seen) or self._has_camera_moved(one, waiting, known)
        if self._is_resized(one) and (misfitted or moved):
            return _NO_GUIDE
        return _OFF_THE_PLANE if alone else np.inf

    def _is_resized(self, one: Candidate) -> bool:
        """A camera that is moved nearer changes a card's size. A hand tips it as well, and shakes."""
        return not one.trembled and self._plane.misfit(one.seen).squash < CLOSE

    def _has_camera_moved(self, one: Candidate, waiting: Sequence[Candidate], known: Sequence[Quad]) -> bool:
        """Whether every `known` card has left its place, and a second card is as far off the plane as this one."""
        return all(self._motion.share(self._motion.foreground, quad) > _BESIDE for quad in known) and any(
            not (other.flat or other.never_clear.any() or overlap(other.seen.quad, one.seen.quad))
            and other.seen_at - other.since >= _NO_GUIDE
            and abs(length(other.seen.quad) / length(one.seen.quad) - 1) < _RESIZED
            for other in waiting
        )

    @staticmethod
    def _is_under(one: Candidate, cards: Sequence[Quad], shape: tuple[int, ...]) -> bool:
        shows = showing(one.seen.quad, [grown(quad, 1.08) for quad in cards], shape) > 0
        return (
            share(one.never_clear & shows) <= FINGERTIP
            and share(one.never_clear) > _AS_COVERED * (_FACE - share(shows)) > 0
        )

    def _is_a_blemish(self, one: Candidate, still_for: float) -> bool:
        """Glare, or another printing of the card. A finger would go on beyond the edge."""
        size, motion, quad = share(one.never_clear), self._motion, one.seen.quad
        # A hand that was there from the first frame cannot be told from the table.
        largest = BLEMISH if one.landed_between[0] is None else 3 * BLEMISH
        patience = _HOVERED if one.hovered else ALONE if size < largest / 3 else _PART_HIDDEN
        misfit = self._plane.misfit(one.seen)
        if size > largest or still_for < patience or (size > BLEMISH and misfit.error > (CLOSE + misfit.doubt) / 2):
            return False
        hulls = one.latest.hulls(one.never_clear)
        around = [grown(hull, 1 + 0.5 * length(quad) / np.ptp(hull, axis=0).max()) for hull in hulls]
        hands: Array = motion.foreground | (motion.still(motion.t - one.since) & one.newcomers)
        return all(motion.share(hands, hull, [quad]) < 2 * _BESIDE for hull in around)
