"""Finds the cards that came to the table with another and lie under it. What lies under a laid card is laid."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from vision.cards.deck import BACK
from vision.cards.naming import Sighting, showing
from vision.cards.occlusion import close_up
from vision.cards.reader import Reader
from vision.geometry import Picture, apart, shared_area
from vision.table import read_region, redaction
from vision.table.close_ups import FINGERTIP, TREMBLE, CloseUp, drift, share
from vision.table.gate import Candidate
from vision.table.motion import Motion
from vision.table.plane import FLAT, Plane
from vision.table.stack_rim import StackRim
from vision.table.tracks import SPOILED, Track, Tracks, lies_across, quads

_READ_AFTER = (0.1, 0.3, 0.7, 1.5, 3.0, 6.0)
"""Seconds after a card at which the strips beside it are read, if they have changed. The hand is often still there."""
_TRY_AGAIN = 0.5
"""Seconds after which a look that a hand spoiled is repeated. Less costs CPU."""
_GIVE_UP = 10.0
"""Seconds for which that goes on once the top card shows. Less loses strips under a hand that stays."""
_ARM_LEAVES = 1.4
"""Seconds. An arm is beside most cards for a moment, and is not worth reading."""
_STILL = 0.2
"""Seconds for which a strip must not tremble."""
_CHANGED = 0.2
"""The share by which a region must have grown or shrunk to be read again."""
_MOSTLY = 0.4
"""The share of their overlap in which the upper card must be hidden for the other to be on top of it."""
_MOST_OF_IT = 0.5
"""The share of a card that shows if it may be a held one beside the pile. It must then be clear of fingers."""
_NEARLY = 0.06
"""Likeness by which a strip that resembles several cards may fall short of the usual."""
_SWEEP = 0.6
"""Seconds in which a row is spread. More reads an earlier card again as a strip."""
_SLOW_SWEEP = 3.0
"""The same if its first card was read with something on it."""
_SAME_POSE = 0.07
"""Card lengths within which a strip is a known card of its name. More loses a twin in a tight row."""
_ROUGH_POSE = 0.2
"""The same if that card's corners are not exact. Less counts it twice."""
_SAME_PLACE = 0.1
"""The same for a card of any name. Less reads a known strip again as its look-alike."""


@dataclass
class _Spread:
    tracks: list[Track]
    """From the top down."""
    looks: list[float]
    until: float
    rim: StackRim
    unread: float = 0
    """What the last look could not explain."""
    last: read_region.Region | None = None
    strips: list[tuple[Sighting, Picture]] = field(default_factory=list)
    """Found at the last look, each with its close-up, and yet to prove still."""

    def spoiled(self, t: float) -> None:
        self.last, self.strips = None, []
        if t < self.until:
            self.looks = [t + _TRY_AGAIN, *(at for at in self.looks if at > t + _TRY_AGAIN)]


class Spreads:
    def __init__(self, reader: Reader, plane: Plane, motion: Motion, tracks: Tracks) -> None:
        self._reader, self._plane, self._motion, self._tracks = reader, plane, motion, tracks
        self._spreads: list[_Spread] = []

    @property
    def busy(self) -> bool:
        return any(spread.looks[0] - self._motion.t < _STILL for spread in self._spreads)

    def watch(self, came: list[Track], rim: StackRim, frame: Picture | None) -> None:
        """The `frame` is given if it is in focus."""
        t, top = self._motion.t, came[0]
        if frame is not None and top.landed_between[0] is not None:
            top.rim = rim.size(frame, top.quad)
        self._spreads.append(_Spread(came, [t + delay for delay in _READ_AFTER], t + _GIVE_UP, rim))

    def read_on(self, frame: Picture, t: float, waiting: Sequence[Candidate]) -> list[Track]:
        """Returns the cards that were added."""
        found: list[Track] = []
        for spread in [spread for spread in self._spreads if t >= spread.looks[0]]:
            spread.looks, top = [at for at in spread.looks if at > t], spread.tracks[0]
            spread.tracks = [track for track in spread.tracks if track in self._tracks.faces]
            # A card that was seen to come later lies on top, however much of it fingers hide.
            later = [
                one.seen.quad for one in waiting if (one.landed_between[0] or 0) > top.landed_between[1] + _SLOW_SWEEP
            ]
            spread.strips = [
                strip for strip in spread.strips if all(apart(strip[0].quad, one) > _SAME_PLACE for one in later)
            ]
            if top not in spread.tracks:
                spread.looks = []
            elif top.state == "visible" and self._confirm(frame, spread, found):
                self._look(frame, spread, t)
            elif not self._tracks.above(top):
                spread.until = spread.until if top.state == "visible" else t + _GIVE_UP
                spread.spoiled(t)
        self._spreads = [spread for spread in self._spreads if spread.looks]
        return found

    def _look(self, frame: Picture, spread: _Spread, t: float) -> None:
        top, last = spread.tracks[0], spread.last
        present = top.landed_between[0] is None
        # Cards that are spread in one sweep hide parts of each other before they are read.
        ages = {one: top.landed_between[1] - one.landed_between[1] for one in self._tracks.faces}
        just_before = [one for one, age in ages.items() if 0 < age < (_SLOW_SWEEP if one.rough else _SWEEP)]
        region = read_region.beside(self._motion, frame, quads(spread.tracks), quads(just_before), present)
        top.rim = 0 if present else spread.rim.size(frame, top.quad)
        # It must be there at two looks, and be no part of an arm.
        unread = 0 if present or not region or region.arm else read_region.unread(region, quads(spread.tracks))
        top.unread, spread.unread = min(unread, spread.unread), unread
        if region is None or (region.arm and t < top.landed_between[1] + _ARM_LEAVES):
            return
        if last and abs(region.mask.sum() / (last.mask.sum() + 1) - 1) < _CHANGED:
            return
        strips = read_region.underneath(self._reader, frame, region, [track.seen for track in spread.tracks])
        spread.last, spread.strips = region, [(seen, close_up(frame, seen.quad)) for seen in strips]
        spread.looks = [t + _STILL, *(at for at in spread.looks if at > t + _STILL)] if strips else spread.looks

    def _confirm(self, frame: Picture, spread: _Spread, found: list[Track]) -> bool:
        """Add the strips that have stayed to `found`. False if something is in the way of the rest."""
        strips, spread.strips = spread.strips, []
        for seen, before in strips:
            above = [one for one in spread.tracks if lies_across(seen.quad, one.quad)]
            if seen.card == BACK or not above or not self._is_another(frame, seen, above):
                continue
            close, shows = (
                CloseUp.of(frame, seen, self._reader.namer),
                showing(seen.quad, quads(above), frame.shape) > 0,
            )
            held = seen.showing > _MOST_OF_IT and share(close.grip & shows) > FINGERTIP
            if held or not self._lies_under(frame, seen, above) or drift(before, close.picture, shows) > TREMBLE:
                return False
            track = Track(
                seen, spread.tracks[0].landed_between, redaction.photo(frame, seen.quad, close.cover | ~shows)
            )
            track.arm, faces = spread.tracks[0].arm, self._tracks.faces
            spread.tracks = [*spread.tracks, track]
            faces.insert(min(faces.index(one) for one in [spread.tracks[0], *above] if one in faces), track)
            self._motion.settle(frame, [seen.quad])
            found.append(track)
            spread.last = None
        return True

    def _is_another(self, frame: Picture, seen: Sighting, above: list[Track]) -> bool:
        """A flat card, and not a known one."""
        if self._plane.misfit(seen).sigmas > FLAT + 1 or (seen.rivals and not self._plane.is_good_fit(seen, _NEARLY)):
            return False
        alike = [old for old in self._tracks.faces if old.seen.card == seen.card]
        if any(apart(old.quad, seen.quad) < (_ROUGH_POSE if old.rough else _SAME_POSE) for old in alike):
            return False
        # The strip of a known card can pass for that of a look-alike.
        here = [old.seen for old in self._tracks.faces if old not in above and apart(old.quad, seen.quad) < _SAME_PLACE]
        namer = self._reader.namer
        return all(namer.likeness(frame, old, quads(above)).likeness <= seen.likeness - _NEARLY for old in here)

    def _lies_under(self, frame: Picture, seen: Sighting, above: list[Track]) -> bool:
        """It is not a held card that hangs over these."""
        upper = max(above, key=lambda track: shared_area(track.quad, seen.quad))
        close, covers = CloseUp.of(frame, upper.seen, self._reader.namer), quads(self._tracks.above(upper))
        shows = showing(upper.quad, covers, frame.shape) > 0
        shared = shows & (showing(upper.quad, [seen.quad], frame.shape) == 0)
        if share(close.cover & shared) > _MOSTLY * share(shared):
            return False
        # A look-alike on top of it passes for its own face, but spoils the match.
        return (
            self._reader.namer.likeness(frame, upper.seen, covers + close.hulls()).likeness
            > upper.seen.likeness - SPOILED
        )
