"""Takes a laid card into the known ones, and keeps what is known of it exact."""

import logging
import math
from dataclasses import replace

from vision.cards.deck import BACK
from vision.cards.naming import NAMED, Namer
from vision.geometry import Picture, Quad, apart, centre, length, overlap
from vision.table import redaction
from vision.table.arms import Arms
from vision.table.candidates import Candidate
from vision.table.close_ups import BLEMISH, FINGERTIP, CloseUp, share
from vision.table.identity import NEAR, Identity
from vision.table.motion import Motion
from vision.table.plane import FIT_ERROR, Plane
from vision.table.tracks import EXACT, Track, Tracks, lies_across, quads
from vision.table.view import MOVED

_GLIMPSED = 0.5
"""The chance that a card was laid, if it was last seen under fingers and another now hides all of it. It is half this
if the other is its twin, which may be the card itself, pushed straight."""
_GLIMPSED_FLAT = 0.8
"""The same if it fitted the plane exactly, which a card in the air hardly does."""
_SEEN_CLEAR, _POORLY_SEEN = 0.97, 0.6
"""The same if no finger was on it; and the chance that what fits its picture poorly is a card."""
_ADJUSTED = 0.012
"""Card lengths by which two fits of one card can differ."""
_ON_IT = 0.3
"""The overlap from which a card cannot land while the one below is in view."""
_RESTING = 7.0
"""Seconds for which a hand commonly stays on a pile."""
_SQUARED = 0.7
"""The overlap from which a card may pass for the look-alike that it hides."""
_TELLING, _INTACT = 0.25, 0.04
"""A card that has this share of its face hidden loses more than this much likeness."""
_log = logging.getLogger(__name__)


class Arrivals:
    def __init__(
        self, namer: Namer, plane: Plane, motion: Motion, tracks: Tracks, identity: Identity, arms: Arms
    ) -> None:
        self._namer, self._plane, self._motion = namer, plane, motion
        self._tracks, self._identity, self._arms = tracks, identity, arms

    def admit(self, frame: Picture, laid: Candidate, beneath: list[Candidate], soft: bool) -> list[Track]:
        """Returns the cards that came, from the top down. A `soft` frame is out of focus."""
        seen, tracks, motion = laid.seen, self._tracks, self._motion
        rough = soft or share(laid.latest.cover) > BLEMISH
        if seen.card == BACK or self._identity.is_known(frame, seen, laid.latest.hulls(), rough):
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
        self._identity.recall(frame, seen)
        known, glimpsed = tracks.quads, [track for one in beneath if (track := self._glimpsed(frame, one, laid))]
        top = Track(seen, self._landed_between(laid, beneath), redaction.photo(frame, seen.quad, laid.latest.cover))
        top.rough, top.seen_at = rough, motion.t
        top.p_new = _POORLY_SEEN if doubtful else 1
        for track in (*glimpsed, top):
            others = [one.landed_between[1] for one in (*tracks.faces, *glimpsed) if lies_across(track.quad, one.quad)]
            track.arm = self._arms.way_to(track.quad, track.landed_between, others)
        # A glimpsed twin of the top card is in doubt already, for being that card itself.
        own = [*(track for track in glimpsed if track.seen.card != seen.card), top]
        carried = [mate for track in own for mate in self._trace(frame, track, quads([top, *glimpsed]))]
        # In a pile that is being pushed, a lower card can come to rest before the one on it.
        pushed = {mate.seen.card for mate in carried} if top.p_new < MOVED else set()
        glimpsed = [track for track in glimpsed if track.same_as or track.seen.card not in pushed]
        place = min((place for place, old in enumerate(tracks.faces) if old in over), default=len(tracks.faces))
        tracks.faces[place:place] = came = [*carried, *glimpsed, top]
        for track in came:
            _log.debug("%.2f s: likeness %.2f, %r", motion.t, track.seen.likeness, tracks.seen(track))
        motion.settle(frame, quads(came))
        motion.clear(known, tracks.quads)
        return came[::-1]

    def _trace(self, frame: Picture, track: Track, came: list[Quad]) -> list[Track]:
        """Find out whether a card is a known one, moved. Returns those that moved with it."""
        origin, p_new = self._identity.origin(frame, track.seen, came)
        track.p_new, track.same_as = min(track.p_new, p_new), origin.number if origin else None
        # One that seems to come from far off may be another card, so its like is not yet given up.
        near = origin and math.dist(centre(origin.quad), centre(track.quad)) < NEAR * length(track.quad)
        return self._identity.carry(frame, origin, track.seen) if origin and near and p_new < MOVED else []

    def _landed_between(self, laid: Candidate, beneath: list[Candidate]) -> tuple[float | None, float]:
        earliest, latest = laid.landed_between
        # A hand can pass for the table, so that the card under it seems to have gone, but never for that card.
        tracks = self._tracks
        known = [*(old for old, since in tracks.lost.items() if latest - since < _RESTING), *tracks.faces]
        below = [old for old in known if overlap(old.quad, laid.seen.quad) > _ON_IT][-1:]
        times = [round(old.seen_at, 2) for old in below if old.state == "covered"]
        # It may have lain under fingers for a while, and then been pushed straight.
        times += [one.landed_between[0] or latest for one in beneath if one.seen.card == laid.seen.card]
        return None if earliest is None else min([earliest, *times]), latest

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
        there = self._tracks.is_there(frame, seen, [top.seen.quad])
        twin = seen.card == top.seen.card
        hidden = there is None and one.seen_at > one.since and apart(seen.quad, top.seen.quad) > twin * _ADJUSTED
        known = any(old.seen.card == seen.card and apart(old.quad, seen.quad) < 0.1 for old in self._tracks.faces)
        if known or not (there or hidden) or not self._plane.is_good_fit(seen):
            return None
        gripped = _GLIMPSED_FLAT if self._plane.misfit(seen).error < 1.5 * FIT_ERROR else _GLIMPSED
        chance = _GLIMPSED / 2 if twin else gripped if share(one.never_clear) > FINGERTIP else _SEEN_CLEAR
        plain = there and (not twin or apart(seen.quad, top.seen.quad) > 0.15)
        return Track(replace(seen, showing=1), one.landed_between, p_new=1 if plain else chance)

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
        if (
            motion.share(motion.foreground, track.quad) > 0.03
            and not CloseUp.of(frame, track.seen, self._namer).gripped
        ):
            motion.settle(frame, [track.quad])
