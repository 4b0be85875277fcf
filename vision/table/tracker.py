"""Turns frames into table views. It judges each card, and never waits for the hands to leave the table."""

import secrets
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.capture.corrections import Bands, Upright
from vision.capture.focus import Focus
from vision.capture.frames import Frame
from vision.capture.steadying import Steady
from vision.cards.deck import BACK
from vision.cards.naming import NAMED, Sighting
from vision.cards.reader import Reader
from vision.geometry import Picture, apart, bounds, centre, overlap, sides
from vision.table.arms import Arms
from vision.table.arrivals import Arrivals
from vision.table.backs import Backs
from vision.table.camera_motion import CameraMotion
from vision.table.candidates import Candidates
from vision.table.continuity import Continuity
from vision.table.dazzled import Dazzled
from vision.table.draws import DrawWatch
from vision.table.first_frame import FirstFrame
from vision.table.gate import Candidate
from vision.table.motion import Motion
from vision.table.plane import Plane
from vision.table.redaction import table_picture
from vision.table.search import Search
from vision.table.spreads import Spreads
from vision.table.stack_rim import StackRim
from vision.table.strangers import Outlook, Strangers
from vision.table.survey import Survey
from vision.table.tracks import Track, Tracks, corners, quads
from vision.table.view import NO_VIEW, TableView

DOZE = 0.15
"""While nothing happens, frames this close together are skipped: no hand gets anywhere in less."""
_LOOKS_BACK = 4
"""Frames that are kept until the deck has proved itself. Each costs memory."""
_LOOK_BACK_EVERY = 2.0
"""Seconds between them. Less loses the first card when the deck or the mirror is found out late."""
_BLOCKED = 0.6
"""The share of the picture that is not the table, at which nothing can be read. Less stops for two pairs of arms."""
_TOO_DARK = 8
"""The same for its mean level. More stops in evening light."""
_UNCHANGED = 0.012
"""The likeness that a card loses by moving about a pixel."""
_ANOTHER_TABLE = 10.0
"""Seconds after which a view that stays blocked, and still, is taken for the camera's new place."""
_AT_REST = 1.0
"""The same, if cards show in it and none of them lies where one did."""
_OUTAGE = 10.0
"""Seconds with no picture after which the table is read afresh: it may have been cleared and dealt again. A shorter
time forgets buried cards at every hiccup."""
_MOSTLY_STILL = 0.7
"""The share of a blocked view that is still if it is a table. Less takes somebody who leans in for one."""
_WHERE_IT_LAY = 0.7
"""The overlap from which a card lies where a known one did. Less misses a small move of the camera."""
_KNOWN_POSE = 0.05
"""Card lengths within which a rough fit is a card in view. Less costs fits, and more is slow to see a nudge."""
_HELD = 0.5
"""The overlap from which a fit is of a card that is plainly held. More follows such a card about."""


class Tracker:
    def __init__(self, reader: Reader, other_decks: Callable[[], Sequence[Reader]] = tuple) -> None:
        """It changes to one of `other_decks` if that is what lies on the table."""
        self.view, self.blocked, self.is_still = NO_VIEW, False, False
        self.frame: Picture | None = None
        """The last that was looked at, as the views have it."""
        self.strangers, self._outlook = Strangers(other_decks), Outlook(reader)
        self._dazzled = Dazzled()
        self._bands, self._upright, self._steady = Bands(), Upright(), Steady()
        self._table: _Table | None = None
        self._lately: deque[Frame] = deque(maxlen=_LOOKS_BACK)

    @property
    def reader(self) -> Reader:
        return self._outlook.reader

    @property
    def troubles(self) -> list[str]:
        """Why cards go unread, as keys that the caller puts into words."""
        if self._dazzled.any:
            return ["dazzled"]
        return ["untaught"] if self.strangers.untaught else []

    def see(self, frame: Picture, t: float) -> TableView:
        """The table as it is known after this frame."""
        if self.is_still and 0 <= t - self.view.t < DOZE:
            return self.view
        frame = self._steady.of(self._upright.of(self._bands.removed(frame)), t)
        frame = cv2.flip(frame, 1) if self._outlook.mirrored else frame
        table = self._table
        broken_off = not 0 <= t - self.view.t <= _OUTAGE
        if table is None or frame.shape != table.motion.picture.shape or broken_off or table.is_another:
            self._lately.clear()
            self._outlook = replace(self._outlook, reader=self.reader.suited_to(frame))
            table = self._table = _Table(self.reader, frame, t)
        else:
            table.see(frame, t)
            shown = {card.track for card in self.view.cards}
            fresh = [track.seen for track in table.tracks.faces if track.number not in shown]
            found, unread = table.survey.report()
            self._dazzled.see(frame, t, unread, [seen.quad for seen in fresh])
            if (outlook := self.strangers.look(frame, self._outlook, fresh, found)) != self._outlook:
                table, frame = self._start_over(frame, t, outlook)
            elif fresh:
                self._lately.clear()  # A card that has been shown must not arrive a second time.
        if not self._lately or (t - self._lately[-1][1] > _LOOK_BACK_EVERY and not self.strangers.is_settled):
            self._lately.append((frame, t))
        self.frame, self.view = frame, replace(table.view(t), mirrored=self._outlook.mirrored)
        self.blocked, self.is_still = table.blocked_since is not None, table.is_still
        return self.view

    def _start_over(self, frame: Picture, t: float, outlook: Outlook) -> tuple["_Table", Picture]:
        """From a little earlier, so that the card which gave the new outlook away is seen to arrive."""
        then, began = self._lately[0]
        if outlook.mirrored != self._outlook.mirrored:
            then, frame = cv2.flip(then, 1), cv2.flip(frame, 1)
        self._outlook = replace(outlook, reader=outlook.reader.suited_to(frame))
        self._table = table = _Table(self.reader, then, began - _LOOKS_BACK * _LOOK_BACK_EVERY)
        self._lately.clear()
        table.see(then, began)  # So that what has come since is not soon taken for the table.
        table.see(frame, t)
        table.look_everywhere(frame, began)
        return table, frame

    def picture(self, tracks: tuple[int, ...] = ()) -> Picture | None:
        """The laid cards and nothing else: all of them, or those around these tracks."""
        if self._table is None:
            return None
        known, shape = self._table.tracks, self._table.motion.picture.shape
        wanted = [track for track in [*known.lost, *known.faces] if track.number in tracks]
        if tracks and not wanted:
            return None
        box = 0, 0, shape[1], shape[0]
        if wanted:
            box = bounds(np.concatenate(quads(wanted)), shape, 0.35 * min(sides(wanted[0].quad)))
        shown = [*known.backs, *(track for track in known.faces if track not in wanted), *wanted]
        return table_picture(shown, box, self._table.ground)

    def face(self, number: int) -> Picture | None:
        """One card, upright, to learn from."""
        faces = self._table.tracks.faces if self._table else []
        return next((track.photo for track in faces if track.number == number), None)


class _Table:
    """One epoch: a camera in one place, give or take a bump."""

    def __init__(self, reader: Reader, frame: Picture, t: float) -> None:
        self._namer = namer = reader.namer
        self.motion = motion = Motion(frame, t)
        self._plane = plane = Plane(frame.shape, namer.aspect)
        self.tracks = tracks = Tracks(namer, motion)
        continuity = Continuity(namer, tracks, motion)
        self._search, self._candidates = Search(reader, plane, motion), Candidates(namer, plane, motion, continuity)
        self.survey, self._arms = Survey(reader, plane, motion), Arms(motion)
        self._first = FirstFrame(namer, motion.brightened(frame))
        self._arrivals = Arrivals(namer, plane, motion, tracks, continuity, self._arms, self._first)
        self._spreads = Spreads(reader, plane, motion, tracks)
        self._backs = Backs(namer, plane, motion, tracks, self._candidates)
        self._draws, self._camera, self._focus = DrawWatch(motion), CameraMotion(motion), Focus()
        self.ground = np.median(motion.small[::8, ::8], axis=(0, 1))
        self._epoch = secrets.randbits(31)
        self.blocked_since: float | None = None
        self.is_another = self._looked_past = False
        self.look_everywhere(frame, None)

    def look_everywhere(self, frame: Picture, hidden_since: float | None) -> None:
        frame = self.motion.brightened(frame)
        self.motion.mark_searched(np.ones_like(self.motion.moving))
        for seen in self.survey.everywhere(frame):
            self._consider(frame, seen, hidden_since)

    @property
    def is_still(self) -> bool:
        busy = self._draws.busy or self._spreads.busy or self._candidates.busy or self._backs.waiting
        return not (busy or cv2.countNonZero(self.motion.moving))

    def see(self, frame: Picture, t: float) -> None:
        motion = self.motion
        motion.see(frame, t)
        self._arms.see()
        frame = motion.brightened(frame)
        self._focus.see(frame, t)
        if (bump := self._camera.bump(frame, self.tracks.quads, self._focus.hunting)) is not None:
            motion.move(bump, frame)
            self._plane.move(bump)
            self._first.move(bump)
            self._candidates.move(frame, bump)
            self.tracks.move(frame, bump)
        dark = max(cv2.mean(motion.small)) < _TOO_DARK
        if dark or cv2.countNonZero(motion.foreground) > _BLOCKED * motion.foreground.size:
            self.blocked_since = t if self.blocked_since is None else self.blocked_since
            self.is_another = not dark and self._has_moved_for_good(frame, t - self.blocked_since)
            return
        if self.blocked_since is not None and t - self.blocked_since > _OUTAGE:
            self.is_another = True
            return
        self.blocked_since, self._looked_past = None, False
        if self._focus.hunting or not self._camera.unsteady:
            self._read(frame, t, self._focus.hunting)

    def _has_moved_for_good(self, frame: Picture, blocked_for: float) -> bool:
        """Whether a view that seems blocked is really the table from another place."""

        def still_for(seconds: float) -> bool:
            return blocked_for > seconds and bool(self.motion.still(seconds).mean() > _MOSTLY_STILL)

        if self._looked_past or not still_for(_AT_REST):
            return still_for(_ANOTHER_TABLE)
        self._looked_past = True
        named = [seen.quad for seen in self.survey.everywhere(frame) if seen.card]
        return bool(named) and all(
            overlap(quad, known) < _WHERE_IT_LAY for quad in named for known in self.tracks.quads
        )

    def _read(self, frame: Picture, t: float, soft: bool) -> None:
        """A `soft` frame is out of focus: it can show a new card, but says nothing exact about a known one."""
        motion, tracks, candidates = self.motion, self.tracks, self._candidates
        self._draws.see(quads(tracks.backs))
        waiting = list(candidates.waiting)
        candidates.follow(frame, t, soft)
        for one in waiting if self._plane.is_tentative else ():
            if one not in candidates.waiting:
                self._find_again(frame, one)
        for track, stirred in [] if soft else tracks.recheck(frame, t):
            self._look_again(frame, track, stirred)
        for seen in self._search.changes(frame, self._is_wanted, candidates.held):
            self._consider(frame, seen, motion.covered_since(seen.quad))
        for seen, since in () if soft else self._search.overlooked(frame, self._is_wanted, candidates.held):
            self._consider(frame, seen, min(since, motion.covered_since(seen.quad) or since))
        for seen in self.survey.changes(frame, candidates.watched):
            self._consider(frame, seen, motion.covered_since(seen.quad))
        visible = quads(track for track in tracks.faces if track.state == "visible")
        for laid in candidates.laid(frame, visible, tracks.quads):
            rim = StackRim(motion.picture, laid.seen.quad)
            if came := self._arrivals.admit(frame, laid, candidates.beneath(laid), soft):
                self._spreads.watch(came, rim, None if soft else frame)
        if not soft:
            self._backs.follow(frame, t)
            for track in self._spreads.read_on(frame, t, candidates.waiting):
                candidates.drop(track.seen)
            unsure = [one.seen.quad for one in candidates.waiting] + quads(one for one in tracks.faces if one.disturbed)
            motion.absorb(frame, tracks.quads, unsure)

    def _is_wanted(self, rough: Sighting) -> bool:
        known = any(
            track.seen.card == rough.card and track.state == "visible" and apart(track.quad, rough.quad) < _KNOWN_POSE
            for track in self.tracks.faces
        )
        return not known and (rough.card != BACK or rough.likeness >= NAMED) and self._candidates.wants(rough)

    def _consider(self, frame: Picture, seen: Sighting, hidden_since: float | None) -> None:
        if seen.likeness >= NAMED and self._plane.is_sure_fit(seen):
            self.survey.explained(seen.quad)
        if seen.card in (BACK, None):
            self._backs.offer(seen, hidden_since)
        else:
            self._candidates.offer(frame, seen, hidden_since, self._focus.hunting)

    def _find_again(self, frame: Picture, moved: Candidate) -> None:
        """The deck's pictures cannot yet be relied on to find it, and the finder is slow."""
        seen = self._namer.fit(frame, moved.seen)
        if seen.likeness >= NAMED and all(overlap(seen.quad, quad) < _HELD for quad in self._candidates.held):
            self._consider(frame, seen, moved.landed_between[0])
        else:
            self.survey.lost(moved.seen.quad)

    def _look_again(self, frame: Picture, track: Track, stirred: bool) -> None:
        """A card laid on its twin or a look-alike, or a nudge, changes too little to be searched for."""
        if track.rough and track.state == "visible":
            self._arrivals.refit(frame, track)
        elif self._namer.likeness(frame, track.seen).likeness > track.seen.likeness - _UNCHANGED:
            self._arrivals.refresh(frame, track)
        elif stirred:
            for seen in self._search.around(frame, track.quad, self._candidates.wants):
                self._consider(frame, seen, self.motion.covered_since(seen.quad))

    def view(self, t: float) -> TableView:
        return TableView(
            t,
            self._epoch,
            (self.motion.picture.shape[1], self.motion.picture.shape[0]),
            tuple(map(self.tracks.rest, self.tracks.faces)),
            tuple(corners(back.quad) for back in self.tracks.backs),
            self._draws.draws,
            tuple((round(x), round(y)) for x, y in map(centre, self._candidates.landing)),
            self.motion.hidden(self._plane.card_length, everything=self.blocked_since is not None),
            self._camera.moved,
        )
