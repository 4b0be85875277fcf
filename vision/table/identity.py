"""Whether a card that has come to rest is one more, or a known one that was moved."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.cards.naming import LEAST_SHOWING, Namer, Sighting
from vision.geometry import Picture, Quad, apart, centre, length, mapping, overlap, project, shared_area
from vision.table.motion import Motion
from vision.table.rim_motion import UNCLEAR, chance_of_a_twin
from vision.table.tracks import THERE, Track, Tracks, lies_across, quads
from vision.table.view import CARRIED, MOVED

NEAR = 1.6
"""Card lengths that a hand moves a card without lifting it."""
_IN_THE_HAND = 8.0
"""Seconds for which a card that has gone may turn up anywhere, and not only near its old place."""
_TWIN, _CAME_TO_LIGHT = 0.995, 0.3
"""Chances of being new: while its like is hidden somewhere else, and on showing from under a card that was moved."""
_UNBURIED = 0.8
"""The same, on top of a pile in which its like was buried."""
_PUSHED, _SAME_STRIP = 0.2, 0.2
"""Card lengths by which laying a card may push the one below; and the chance that this is its twin instead."""
_STRAIGHTENED, _CROSSWISE = 0.7, 0.8
"""Radians by which tidying turns a card at most; and the least chance that one at a greater angle is its twin."""
_FANNED_OUT = 1.5
"""Seconds after a pile is moved in which a card that was out of sight in it may turn up beside it."""
_ON_TOP = 0.4
"""The overlap from which a whole card lies on another, and not beside it."""
_SLIVER = 0.2
"""The share of a card that may be the corner of any in a heap."""
_TOUCHING = 0.08
"""The overlap below which a card is beside another, and does not hold it down."""
_BARE = 0.6
"""The share of a card's place that must be bare, or changed, for it to have left."""
_NARROW = 0.35
"""The share of a card that a hand could hide without touching the card on top of it."""
_BREATHING = 0.06
"""Card lengths by which a card seems to move while the focus hunts."""
_BETTER_FIT, _BETTER_NAME = 0.008, 0.04
"""Likeness by which a new sighting must beat a known card in the same place. Two fits of one card differ by less."""


def _distance(a: Quad, b: Quad) -> float:
    return float(np.linalg.norm(centre(a) - centre(b))) / length(a)


def _turn(a: Quad, b: Quad) -> float:
    return abs(float(np.angle(complex(*(a[0] - a[3])) / complex(*(b[0] - b[3])))))


class Identity:
    def __init__(self, namer: Namer, tracks: Tracks, motion: Motion) -> None:
        self._namer, self._tracks, self._motion = namer, tracks, motion
        self._push: tuple[float, Quad, Quad] | None = None
        """When a card was last moved, from where and to where."""

    def is_known(self, frame: Picture, seen: Sighting, covers: Sequence[Quad], rough: bool) -> bool:
        """Whether a known card explains what `covers` leave of this place as well as `seen` does."""

        def likeness(one: Sighting, picture: Picture = frame) -> float:
            return self._namer.likeness(picture, one, covers).likeness

        for track in self._tracks.faces[::-1]:
            alike, above = track.seen.card == seen.card, self._tracks.above(track)
            if overlap(track.quad, seen.quad) < 0.6:
                continue
            # Under other cards, a fit is only as exact as what they leave of it.
            if above and alike and apart(track.quad, seen.quad) < 0.1 and self._is_intact(frame, above[-1]):
                return True
            if sum(overlap(track.quad, other.quad) > 0.4 for other in above) > 1:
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

    def recall(self, frame: Picture, seen: Sighting) -> None:
        """A pale card on a pale table seems to go when another covers its picture, but its edge still shows."""
        tracks = self._tracks
        for lost in [one for one in tracks.lost if lies_across(one.quad, seen.quad)]:
            if apart(lost.quad, seen.quad) > _PUSHED and tracks.is_there(frame, lost.seen, [seen.quad]):
                tracks.remove(lost)
                tracks.faces.append(lost)
                lost.state, lost.empty_since = "visible", None

    def origin(self, frame: Picture, seen: Sighting, new: list[Quad]) -> tuple[Track | None, float]:
        """The card that `seen` may be, and the chance that it is another. `new` are the cards that came with it."""
        tracks, found = self._tracks, list[tuple[Track | None, float]]()
        # One that seemed to turn up far off may yet turn up here, unless this lies on it.
        moved = [one for one in tracks.faces if one.p_new < MOVED]
        found_again = {one.same_as for one in moved if one.p_new < CARRIED or shared_area(one.quad, seen.quad)}
        for lost in (one for one in tracks.lost if one.number not in found_again):
            near = _distance(lost.quad, seen.quad) < NEAR
            if lost.seen.card == seen.card and (near or self._motion.t - lost.seen_at < _IN_THE_HAND):
                # It may only have seemed to go, as the next card landed on it.
                played_on = any(
                    one.number > lost.number and shared_area(one.quad, lost.quad) > 0 and one.p_new >= MOVED
                    for one in tracks.faces
                )
                # A pile that comes back does so with the same card on top.
                later = list(tracks.lost)[list(tracks.lost).index(lost) + 1 :]
                buried = near and any(
                    overlap(one.quad, lost.quad) > _ON_TOP and one.seen.card != seen.card for one in later
                )
                found.append((lost, _TWIN if played_on else _UNBURIED if buried else 0 if near else CARRIED))
        found += [(one, self._p_new(frame, seen, one, new)) for one in tracks.faces if one.seen.card == seen.card]
        return min([(None, 1.0), *found[::-1]], key=lambda one: one[1])

    def clear_up(self) -> None:
        """A card that may have been a hidden one, moved, is another once that shows where it always lay."""
        faces = {track.number: track for track in self._tracks.faces}
        for track in faces.values():
            like = faces.get(track.same_as or -1)
            if like and like.state == "visible" and not like.disturbed and not shared_area(like.quad, track.quad):
                track.p_new, track.same_as = 1, None

    def origin_of_strip(self, frame: Picture, seen: Sighting, spread: list[Track]) -> tuple[Track | None, float]:
        """The same for a card that shows from under others. It may have been in their pile all along."""
        tracks = self._tracks
        for track in [*tracks.faces, *tracks.lost]:
            if track.seen.card == seen.card and track in tracks.lost and spread[0].p_new == CARRIED:
                return track, CARRIED
            unseen = (
                track in tracks.lost
                or self._motion.t < track.loose_until
                or (track.state != "visible" and spread[0].p_new < UNCLEAR)
            )
            if (
                track.seen.card == seen.card
                and unseen
                and track is not spread[0]
                and _distance(track.quad, seen.quad) < 2 * NEAR
            ):
                tracks.remove(track)
                return track, 0
        for track in tracks.faces:
            pushed = apart(track.quad, seen.quad) < _PUSHED
            fanned = track.unplaced and _distance(track.quad, seen.quad) < NEAR
            near = track not in spread and track.seen.card == seen.card and (pushed or fanned)
            if near and not tracks.is_there(frame, track.seen, [seen.quad, *quads(tracks.above(track))]):
                tracks.remove(track)
                return track, _SAME_STRIP
        for track in tracks.faces:  # A card that was pushed about out of sight is not quite where it is thought to be.
            buried = (
                track.state == "buried" and track.seen.card == seen.card and overlap(track.quad, seen.quad) > _ON_TOP
            )
            if buried and track not in spread and seen.showing < _SLIVER:
                return None, _CAME_TO_LIGHT
        # Nobody slides a card under an old one: it has only come to light.
        return None, 1 if spread[0].p_new > UNCLEAR else _CAME_TO_LIGHT

    def _p_new(self, frame: Picture, seen: Sighting, track: Track, new: list[Quad]) -> float:
        tracks, near = self._tracks, _distance(track.quad, seen.quad) < NEAR
        above = tracks.above(track)
        if self._went_along(track, seen):
            return 0
        # A card can slip out from its pile, but not on top of it.
        if self._motion.t < track.loose_until and near and all(overlap(seen.quad, one.quad) < _ON_TOP for one in above):
            return 0
        if track.state == "buried" and above and above[-1].state == "visible":
            return 1
        covers = [*quads(above), *new]
        if shared_area(track.quad, seen.quad) > 0:
            if any(overlap(one.quad, track.quad) > _TOUCHING for one in above):
                return 1 if tracks.is_there(frame, track.seen, covers) is not False or not seen.whole else _TWIN
            if self._has_slid(frame, track, covers):
                return 0
            pile = quads(other for other in tracks.pile(track) if other in tracks.faces and other not in above)
            slide = mapping(track.quad, seen.quad)
            chance = chance_of_a_twin(self._motion.picture, frame, [*pile, track.quad], slide, covers)
            return max(chance, _CROSSWISE) if chance and _turn(track.quad, seen.quad) > _STRAIGHTENED else chance
        if track.state == "visible" and tracks.is_there(frame, track.seen, covers) is not False:
            return 1
        if track.empty_since is not None or self._motion.bare_share(track.quad, covers) > _BARE:
            return 0 if near else CARRIED
        return 1 if above else UNCLEAR if near else _TWIN

    def _has_slid(self, frame: Picture, track: Track, covers: list[Quad]) -> bool:
        """A twin would leave a strip of this card showing, and no hand hides just that strip and nothing beside it."""
        motion, strip = self._motion, self._namer.fit(frame, track.seen, covers)
        if strip.showing < LEAST_SHOWING or strip.likeness > THERE / 2:
            return False
        changed = strip.showing < _NARROW and motion.share(motion.foreground, track.quad, covers) > _BARE
        return changed or motion.bare_share(track.quad, covers) > _BARE

    def _went_along(self, track: Track, seen: Sighting) -> bool:
        """Whether a card beside this one has just been pushed the same way."""
        if self._push is None or self._motion.t - self._push[0] > _FANNED_OUT:
            return False
        _, before, after = self._push
        beside = _distance(before, track.quad) < NEAR and overlap(after, seen.quad) < _ON_TOP / 2
        return beside and _distance(track.quad + centre(after) - centre(before), seen.quad) < _BREATHING

    def carry(self, frame: Picture, moved: Track, to: Sighting) -> list[Track]:
        """Take along the cards that lay under one that has moved, unless they stayed. From the bottom up."""
        tracks, shift = self._tracks, mapping(moved.quad, to.quad)
        pile, carried = tracks.pile(moved), list[Track]()
        tracks.remove(moved)
        self._push = self._motion.t, moved.quad, to.quad
        for mate in pile[::-1]:
            if mate is moved:
                continue
            covers = [to.quad, *quads(carried)]
            along = replace(mate.seen, quad=project(shift, mate.quad))
            stayed = mate in tracks.faces and self._stayed(frame, mate, along, covers)
            if not stayed:
                fitted = self._namer.fit(frame, along, covers, blurs=(3,))
                there = tracks.is_there(frame, fitted, covers)
                # A pile that is squared up takes its cards in under the top one.
                tucked = there is False and self._motion.bare_share(along.quad, covers) > 0.5
                mate.seen = replace(mate.seen, quad=fitted.quad if there else to.quad if tucked else along.quad)
                mate.loose_until, mate.unplaced = 0 if there else self._motion.t + _FANNED_OUT, not there
                mate.state, mate.empty_since = "visible" if there else "buried", None
                tracks.remove(mate)
                carried.append(mate)
        return carried[::-1]

    def _stayed(self, frame: Picture, mate: Track, along: Sighting, covers: list[Quad]) -> bool:
        covers = [*covers, *quads(self._tracks.above(mate))]
        here, there = (self._namer.likeness(frame, seen, covers) for seen in (mate.seen, along))
        if self._tracks.is_there(frame, mate.seen, covers) is None:
            return bool(self._tracks.above(mate))
        return here.likeness > max(0.5, there.likeness - _BETTER_FIT)
