"""Takes in face-down cards. Little is asked of a back: it holds no secret, and is often too faint to fit."""

from dataclasses import replace

import numpy as np

from vision.cards.deck import BACK
from vision.cards.naming import Namer, Sighting
from vision.geometry import Picture, Quad, apart, area, grown, overlap
from vision.table import redaction
from vision.table.candidates import Candidates
from vision.table.close_ups import CloseUp
from vision.table.motion import AROUND, Motion
from vision.table.plane import FLAT, Plane
from vision.table.tracks import EXACT, Track, Tracks, lies_across, quads

_AT_REST = 0.3
"""Seconds for which a back must lie still. Less takes in one that is being dealt."""
_GIVE_UP = 1.5
"""Seconds after which one that has not is looked for afresh. Less costs searches."""
_FINGERS = 0.03
"""The share of a back that is covered if it is in a hand. More lets held backs into the plane."""
_BESIDE = 0.25
"""The same of its surroundings. Less misses a draw pile that a hand rests near."""
_KNOWN_POSE = 0.02
"""Card lengths within which a back is a known one. More misses that a draw has shifted the pile."""
_SAME_BACK = 0.5
"""The overlap from which a new find replaces one that waits. More judges one back twice."""
_SAME_PILE = 0.3
"""The same for one that is known. Less forgets the set-aside card for the draw pile beside it."""
_OTHER_SIZE = 0.45
"""The log ratio of areas beyond which a faint find is no card. More takes in phones and coasters."""
_NEW = 0.4
"""The share of it that must differ from the table. Less takes a pattern of the cloth for a back."""


class Backs:
    def __init__(self, namer: Namer, plane: Plane, motion: Motion, tracks: Tracks, candidates: Candidates) -> None:
        self._namer, self._plane, self._motion = namer, plane, motion
        self._tracks, self._candidates = tracks, candidates
        self.waiting: list[Track] = []

    def offer(self, seen: Sighting, hidden_since: float | None) -> None:
        """With no picture of the deck's back, any card that is not a face may be one."""
        known = any(back.seen.card and apart(back.quad, seen.quad) < _KNOWN_POSE for back in self._tracks.backs)
        if (seen.card or BACK not in self._namer.cards) and not known:
            self.waiting = [back for back in self.waiting if overlap(back.quad, seen.quad) < _SAME_BACK]
            self.waiting.append(Track(seen, (hidden_since, self._motion.t)))

    def follow(self, frame: Picture, t: float) -> None:
        for back in list(self.waiting):
            waited = t - back.landed_between[1]
            if waited >= _AT_REST and self._motion.still_for(back.quad) >= _AT_REST:
                self.waiting.remove(back)
                self._judge(frame, back)
            elif waited > _GIVE_UP:
                self.waiting.remove(back)
                self._motion.mark_unsearched([back.quad])

    def _judge(self, frame: Picture, back: Track) -> None:
        motion, tracks = self._motion, self._tracks
        seen = self._fitted(frame, back.seen) if back.seen.card else back.seen
        if seen.card and seen.likeness >= EXACT:
            cover, flat = CloseUp.of(frame, seen, self._namer).cover, self._plane.misfit(seen).sigmas <= FLAT
            if cover.mean() > _FINGERS or not (flat or (self._plane.is_good_fit(seen) and self._is_alone(seen.quad))):
                return
            self._plane.learn(seen)
            back.seen, back.photo = seen, redaction.photo(frame, seen.quad, cover)
        elif not self._is_a_faint_back(back):
            return
        elif seen.card:
            self._plane.learn(back.seen, rough=True)
            back.photo = self._namer.faces[seen.template]  # What is there cannot be vouched for.
        known = tracks.quads
        tracks.backs = [*(old for old in tracks.backs if overlap(old.quad, back.quad) < _SAME_PILE), back]
        motion.settle(frame, [back.quad])
        motion.clear(known, tracks.quads)

    def _fitted(self, frame: Picture, seen: Sighting) -> Sighting:
        """A back has little print near its edge, so a fit can stop well short of it. A new plane cannot bear that."""
        namer = self._namer
        starts = [seen, replace(seen, quad=grown(seen.quad, 1.15))] if self._plane.is_tentative else []
        fits = [namer.fit(frame, seen), *(namer.fit(frame, start, blurs=(7, 7, 3, 3)) for start in starts)]
        return namer.fit(frame, max(fits, key=lambda one: one.likeness), exact=True)

    def _is_alone(self, quad: Quad) -> bool:
        return self._motion.share(self._motion.foreground, quad, [quad], AROUND) < _BESIDE

    def _is_a_faint_back(self, back: Track) -> bool:
        motion, quad = self._motion, back.quad
        taken = [*quads(self._tracks.faces), *(one.seen.quad for one in self._candidates.waiting)]
        if any(lies_across(quad, other) for other in taken):
            return False
        if (
            self._plane.card_length
            and abs(np.log(area(quad) / area(self._plane.card_at(quad.mean(axis=0))))) > _OTHER_SIZE
        ):
            return False
        there = back.landed_between[0] is None or motion.share(motion.foreground, quad) > _NEW
        return there and self._is_alone(quad)
