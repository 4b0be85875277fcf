"""Opens a rest for a card that has proved to be laid, and keeps what is known of it exact."""

import logging
from dataclasses import replace

from vision.cards.deck import BACK
from vision.cards.naming import NAMED, Namer
from vision.geometry import Picture, apart, overlap
from vision.table import redaction
from vision.table.arms import Arms
from vision.table.close_ups import BLEMISH, FINGERTIP, CloseUp, share
from vision.table.continuity import Continuity
from vision.table.first_frame import FirstFrame
from vision.table.gate import Candidate
from vision.table.motion import Motion
from vision.table.plane import Plane
from vision.table.tracks import EXACT, Track, Tracks, lies_across, quads

_GLIMPSED = 0.9
"""The chance that a card was laid, if it was last seen under fingers and others now hide all of it."""
_SEEN_CLEAR = 0.98
"""The same if no finger was on it."""
_POORLY_SEEN = 0.6
"""The chance that what fits its picture poorly is a card."""
_BESIDE_ITS_TWIN = 0.15
"""Card lengths from which a glimpse under a card of its name is a twin. Nearer, it is that card being straightened."""
_ON_IT = 0.3
"""The overlap from which a card cannot land while the one below is in view."""
_RESTING = 7.0
"""Seconds for which a hand commonly stays on a pile."""
_SQUARED = 0.7
"""The overlap from which a card may pass for the look-alike that it hides."""
_TELLING = 0.25
"""The share of a known card that a new one must cross, for its likeness to say which is on top. Less goes by noise."""
_INTACT = 0.04
"""The likeness that it may lose and still be on top. More puts new cards under old ones."""
_KNOWN_POSE = 0.1
"""Card lengths within which a glimpse is of a known card. More loses a twin that was glimpsed."""
_RELIT = 0.03
"""The share of a card that must differ from how it lay to be taken in again. Less does that for noise."""
_log = logging.getLogger(__name__)


class Arrivals:
    def __init__(
        self,
        namer: Namer,
        plane: Plane,
        motion: Motion,
        tracks: Tracks,
        continuity: Continuity,
        arms: Arms,
        first: FirstFrame,
    ) -> None:
        self._namer, self._plane, self._motion = namer, plane, motion
        self._tracks, self._continuity, self._arms, self._first = tracks, continuity, arms, first

    def admit(self, frame: Picture, laid: Candidate, beneath: list[Candidate], soft: bool) -> list[Track]:
        """Returns the cards that came, from the top down. A `soft` frame is out of focus."""
        seen, tracks, motion = laid.seen, self._tracks, self._motion
        rough = soft or share(laid.latest.cover) > BLEMISH
        if seen.card == BACK or self._continuity.is_known(frame, seen, laid.latest.hulls(), rough):
            return []
        if over := self._over(frame, laid):
            covers = [*quads(over), *laid.latest.hulls()]
            seen = self._namer.choose(frame, self._namer.fit(frame, seen, covers), covers)
            if seen.likeness < NAMED or not self._plane.is_good_fit(seen):
                return []
            rough = True
        doubtful = not rough and self._plane.is_doubtful_fit(seen)
        if seen.likeness >= EXACT and not rough and not doubtful:
            self._plane.learn(seen)
        known, glimpsed = tracks.quads, [track for one in beneath if (track := self._glimpsed(frame, one, laid))]
        top = Track(seen, self._landed_between(laid, beneath), redaction.photo(frame, seen.quad, laid.latest.cover))
        top.rough, top.seen_at, top.real = rough, motion.t, _POORLY_SEEN if doubtful else 1
        came = [*glimpsed, top]
        for track in came:
            others = [one.landed_between[1] for one in (*tracks.faces, *glimpsed) if lies_across(track.quad, one.quad)]
            track.arm = self._arms.way_to(track.quad, track.landed_between, others)
            if like := self._continuity.like_under(track.seen):
                track.stayed = self._continuity.stayed(frame, like, track.seen, quads(came))
                if not track.stayed:
                    tracks.remove(like)
        place = min((place for place, old in enumerate(tracks.faces) if old in over), default=len(tracks.faces))
        tracks.faces[place:place] = came
        for track in came:
            _log.debug("%.2f s: likeness %.2f, %r", motion.t, track.seen.likeness, tracks.rest(track))
        motion.settle(frame, quads(came))
        motion.clear(known, tracks.quads)
        return came[::-1]

    def _landed_between(self, laid: Candidate, beneath: list[Candidate]) -> tuple[float | None, float]:
        earliest, latest = laid.landed_between
        if self._first.claim(laid.seen) or earliest is None:
            return None, latest
        # A hand can pass for the table, so that the card under it seems to have gone, but never for that card.
        tracks = self._tracks
        known = [*(old for old, since in tracks.lost.items() if latest - since < _RESTING), *tracks.faces]
        below = [old for old in known if overlap(old.quad, laid.seen.quad) > _ON_IT][-1:]
        times = [round(old.seen_at, 2) for old in below if old.state == "covered"]
        # It may have lain under fingers for a while, and then been pushed straight.
        times += [one.landed_between[0] or latest for one in beneath if one.seen.card == laid.seen.card]
        return min([earliest, *times]), latest

    def _over(self, frame: Picture, laid: Candidate) -> list[Track]:
        """The known cards that lie on this one: they still show in full where it would hide them."""
        tracks, quad, over = self._tracks, laid.seen.quad, list[Track]()
        across = [old for old in tracks.faces if lies_across(quad, old.quad)]
        for old in across[::-1]:
            under_one_below = any(upper in across and upper not in over for upper in tracks.above(old))
            if under_one_below or overlap(quad, old.quad) > _SQUARED:
                continue
            covers = quads(tracks.above(old))
            now, beside = (self._namer.likeness(frame, old.seen, [*covers, *more]) for more in ((), [quad]))
            telling = now.showing - beside.showing > _TELLING * now.showing
            intact = now.likeness > max(old.seen.likeness, beside.likeness) - _INTACT
            over += [old] if (intact and telling) or (laid.under and not telling and old.state == "visible") else []
        return over

    def _glimpsed(self, frame: Picture, one: Candidate, top: Candidate) -> Track | None:
        """In a hurry, the next card is on one before the fingers have left it."""
        seen = one.seen
        if any(old.seen.card == seen.card and apart(old.quad, seen.quad) < _KNOWN_POSE for old in self._tracks.faces):
            return None
        if not self._plane.is_good_fit(seen):
            return None
        there = self._tracks.is_there(frame, seen, [top.seen.quad])
        track = Track(replace(seen, showing=1), one.landed_between)
        if seen.card == top.seen.card:
            return track if there and apart(seen.quad, top.seen.quad) > _BESIDE_ITS_TWIN else None
        if there:
            return track
        # If it should show and does not, it was in somebody's hand.
        if there is None and one.seen_at > one.since and not one.has_moved:
            track.real = _GLIMPSED if share(one.never_clear) > FINGERTIP else _SEEN_CLEAR
            return track
        return None

    def refit(self, frame: Picture, track: Track) -> None:
        """A card that was first read in a blur, or under something, may now show its exact corners and its name."""
        seen = self._namer.fit(frame, self._namer.fit(frame, track.seen, blurs=(3,)), exact=True)
        cover = CloseUp.of(frame, seen, self._namer).cover
        if share(cover) < BLEMISH and seen.likeness >= NAMED:
            named = self._namer.choose(frame, seen)
            seen = named if named.likeness >= seen.likeness and named.card != BACK else seen
            track.seen, track.rough = replace(seen, showing=track.seen.showing), False
            track.photo = redaction.photo(frame, seen.quad, cover)
            self._motion.settle(frame, [track.quad])

    def refresh(self, frame: Picture, track: Track) -> None:
        """A known card may be clear again, in another light."""
        motion = self._motion
        relit = motion.share(motion.foreground, track.quad) > _RELIT
        if relit and not CloseUp.of(frame, track.seen, self._namer).gripped:
            motion.settle(frame, [track.quad])
