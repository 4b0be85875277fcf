"""Sets a sighting against the rests in its place: is it one of them, and has the like that it lies on moved?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.cards.naming import LEAST_SHOWING, Namer, Sighting
from vision.geometry import Picture, Quad, apart, mapping, overlap, shared_area
from vision.table.motion import Motion
from vision.table.rim_motion import chance_of_a_twin
from vision.table.tracks import THERE, Track, Tracks, quads

_STRAIGHTENED = 0.7
"""Radians by which tidying turns a card at most. With a wider limit, more twins in a heap are left to the rules."""
_CROSSWISE = 0.8
"""The least chance that a card at a greater angle is a twin."""
_TOUCHING = 0.08
"""The overlap from which a card holds another down. With a lower one, a neighbour keeps a slide from being seen."""
_BARE = 0.6
"""The share of a card's place that must be bare, or changed, for it to have left. Less takes a shadow for a slide."""
_NARROW = 0.35
"""The share of a card that a hand could hide without touching the card on top of it."""
_BREATHING = 0.06
"""Card lengths by which a card seems to move while the focus hunts. More hides a twin that is laid meanwhile."""
_BETTER_FIT = 0.008
"""Likeness by which a new pose must beat a known one. Less opens rests for noise, and more misses squared twins."""
_BETTER_NAME = 0.04
"""The same for another name. Less lets look-alikes take turns, and more hides one that is laid on the other."""
_SAME_PLACE = 0.6
"""The overlap from which a known card may explain a sighting. Less lets it explain its neighbour."""
_ROUGH_POSE = 0.1
"""Card lengths by which the fit of a partly covered card can be off. More loses a twin beside it."""
_BURIES = 0.4
"""The overlap from which a card hides the one below. Less takes a card that comes to light for a new one."""


def _turn(a: Quad, b: Quad) -> float:
    return abs(float(np.angle(complex(*(a[0] - a[3])) / complex(*(b[0] - b[3])))))


class Continuity:
    def __init__(self, namer: Namer, tracks: Tracks, motion: Motion) -> None:
        self._namer, self._tracks, self._motion = namer, tracks, motion

    def is_known(self, frame: Picture, seen: Sighting, covers: Sequence[Quad], rough: bool) -> bool:
        """Whether a known card explains what `covers` leave of this place as well as `seen` does."""

        def likeness(one: Sighting, picture: Picture = frame) -> float:
            return self._namer.likeness(picture, one, covers).likeness

        for track in self._tracks.faces[::-1]:
            alike, above = track.seen.card == seen.card, self._tracks.above(track)
            if overlap(track.quad, seen.quad) < _SAME_PLACE:
                continue
            # Under other cards, a fit is only as exact as what they leave of it.
            if above and alike and apart(track.quad, seen.quad) < _ROUGH_POSE and self._is_intact(frame, above[-1]):
                return True
            if sum(overlap(track.quad, other.quad) > _BURIES for other in above) > 1:
                continue  # Lifting one card would not uncover it.
            # A look-alike that hangs over a card pulls its fit aside, and spoils it.
            inexact = rough or track.rough or seen.likeness < track.seen.likeness - 2 * _BETTER_NAME
            if alike and inexact and not above and apart(track.quad, seen.quad) < _BREATHING:
                return True
            if likeness(track.seen) > likeness(seen) - (_BETTER_FIT if alike else _BETTER_NAME):
                return True
            before = self._motion.picture
            if not alike and not self._is_intact(before, track):
                continue  # Another card has been put just where it lay.
            if not above and likeness(seen, before) > likeness(track.seen, before) + (0 if alike else _BETTER_NAME):
                # Nothing has moved: the first fit was a poor one, or a look-alike's.
                track.seen = replace(track.seen, quad=seen.quad) if alike else seen
                return True
        return False

    def _is_intact(self, frame: Picture, track: Track) -> bool:
        return self._namer.likeness(frame, track.seen).likeness > track.seen.likeness - 2 * _BETTER_NAME

    def like_under(self, seen: Sighting) -> Track | None:
        """The card of the same name that `seen` overlaps, unless another holds that one down."""
        tracks = self._tracks
        likes = [one for one in tracks.faces if one.seen.card == seen.card and shared_area(one.quad, seen.quad)]
        if likes and all(overlap(one.quad, likes[-1].quad) <= _TOUCHING for one in tracks.above(likes[-1])):
            return likes[-1]
        return None

    def stayed(self, frame: Picture, like: Track, seen: Sighting, came: list[Quad]) -> float:
        """The chance that `like` lies where it did, going by what the cards that `came` leave of its pile."""
        above = self._tracks.above(like)
        covers = [*quads(above), *came]
        if self._has_slid(frame, like, covers):
            return 0
        pile = quads(other for other in self._tracks.pile(like) if other not in above)
        chance = chance_of_a_twin(
            self._motion.picture, frame, [*pile, like.quad], mapping(like.quad, seen.quad), covers
        )
        return max(chance, _CROSSWISE) if chance and _turn(like.quad, seen.quad) > _STRAIGHTENED else chance

    def _has_slid(self, frame: Picture, track: Track, covers: list[Quad]) -> bool:
        """A twin would leave a strip of this card showing, and no hand hides just that strip and nothing beside it."""
        motion, strip = self._motion, self._namer.fit(frame, track.seen, covers)
        if strip.showing < LEAST_SHOWING or strip.likeness > THERE / 2:
            return False
        changed = strip.showing < _NARROW and motion.share(motion.foreground, track.quad, covers) > _BARE
        return changed or motion.bare_share(track.quad, covers) > _BARE
