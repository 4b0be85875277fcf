"""Turns frames into changes on the table. It looks only where the picture changed and has come to rest."""

from typing import Literal

import cv2
import numpy as np

from vision.cards.deck import BACK
from vision.cards.naming import Sighting
from vision.cards.reader import Reader
from vision.geometry import Array, Picture, overlap, project, rectangle
from vision.table.camera_motion import camera_shift
from vision.table.changes import Bumped, Change, Cleared, Drawn, Landed, Unnamed
from vision.table.draws import DrawWatch
from vision.table.model import Lying, Novelty, Table, is_sure, spreads
from vision.table.motion import Motion, Patch
from vision.table.read_region import Glance, glance

# Seconds that something must lie still.
_AT_REST, _ARM_AT_REST, _HELD_AT_REST, _FURNITURE = 0.15, 0.7, 3.0, 20.0
_DOZE = 0.15
"""While nothing happens, frames this close together are skipped: no hand gets anywhere in less."""
_MOST_OF_THE_PICTURE = 0.3
Status = Literal["watching", "hand", "blocked"]


class Tracker:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.table = reader, Table(reader.namer)
        self.status: Status = "watching"
        self.rest: Picture = np.zeros((0, 0, 3), np.uint8)
        """The table as it last lay with no arm over it, at full size."""
        self.t, self.looks = 0.0, 0
        """The time of the last frame, and a count that goes up whenever `table` or `rest` may have changed."""
        self._motion: Motion | None = None
        self._draws = DrawWatch()
        self._held: list[tuple[Sighting, float]] = []
        """Cards that lie under a resting hand, and since when."""
        self._peeked: Picture | None = None
        """Each resting arm as it was when last looked under."""
        self._peeked_at = -np.inf
        self._arm_holds_a_card = False
        self._most_cards = 0

    @property
    def is_still(self) -> bool:
        return self._motion is not None and self._motion.is_still and not self._draws.busy

    def see(self, frame: Picture, t: float) -> list[Change]:
        if self.is_still and 0 <= t - self.t < _DOZE:
            return []
        self.t = t
        if self._motion is None or frame.shape != self.rest.shape:
            return self._start(frame, t)
        motion, self.status = self._motion, "blocked"
        patches = motion.see(frame, t, self.table.quads)
        if motion.jolted_at is not None:
            changes = self._follow_camera(motion, frame) if t - motion.jolted_at >= _AT_REST else []
        elif motion.changed.mean() > _MOST_OF_THE_PICTURE or not 0.55 < motion.gain.mean() < 1.8:
            changes = self._upset(motion, frame, t, min((patch.still_for for patch in patches), default=1))
        else:
            self.status = "hand" if motion.arms.any() else "watching"
            changes = self._watch(motion, frame, patches, t)
        self._most_cards = max(self._most_cards, len(self.table.face_up))
        if self._most_cards and not self.table.face_up:
            changes.append(Cleared(self._most_cards))
            if self._most_cards > 1:  # One card alone may only be under a mug.
                self.table.forget()
            self._most_cards = 0
        return changes

    def _watch(self, motion: Motion, frame: Picture, patches: list[Patch], t: float) -> list[Change]:
        changes: list[Change] = [Drawn(pile) for pile in self._draws.see(motion, self.table.backs, t)]
        # A pile that slid away is two patches, and both must be seen at once to know it for the same pile.
        ready = [patch for patch in patches if patch.arm is None and patch.still_for >= _AT_REST]
        waiting = any(patch.arm is None and patch.still_for < _AT_REST for patch in patches)
        if ready and (not waiting or max(patch.still_for for patch in ready) > 3 * _AT_REST):
            glances = [self._glance(motion, frame, patch) for patch in ready]
            changes += self._take_in(motion, frame, np.bitwise_or.reduce([patch.mask for patch in ready]), glances, t)
        for patch in patches:
            if patch.arm is not None:
                changes += self._peek(motion, frame, patch, patch.arm, t)
        return changes + self._release(motion, frame, t, _HELD_AT_REST)

    def _glance(self, motion: Motion, frame: Picture, patch: Patch) -> Glance:
        return glance(self.reader, self.table, motion, self.rest, frame, patch.mask)

    def _read_all(self, frame: Picture) -> list[Sighting]:
        seen = self.reader.read(frame, (0, 0, frame.shape[1], frame.shape[0]), self.table.card_length)
        self.table.face_down = [one for one in seen if one.card in (None, BACK)]
        self.rest, self._held, self.looks = frame.copy(), [], self.looks + 1
        # Nothing was seen to land here, so a faint likeness is more likely the cloth.
        return [one for one in seen if is_sure(one) and not self.table.is_in_the_air(one)]

    def _start(self, frame: Picture, t: float) -> list[Change]:
        self._motion, self.table, self._peeked, self._most_cards = Motion(frame, t), Table(self.reader.namer), None, 0
        present = self.table.update(frame, frame, self._read_all(frame), [], t)
        return [Landed(card, Novelty.PRESENT) for card, _ in present]

    def _take_in(self, motion: Motion, frame: Picture, mask: Array, glances: list[Glance], t: float) -> list[Change]:
        """Accept this part of the picture as the table now lies."""
        seen: list[Sighting] = []
        for one in (one for found in glances for one in found.seen):
            if self.table.is_in_the_air(one):
                self.table.hide_under(one.quad)
            elif all(overlap(one.quad, other.quad) < 0.95 for other in seen):
                seen.append(one)
        touched = [card for card in self.table.face_up if motion.meets(card.quad, mask, 0.8)]
        self._held = [(one, since) for one, since in self._held if not motion.meets(one.quad, mask, 0.5)]
        lit = cv2.transform(frame, np.diag(motion.gain))
        landed = self.table.update(self.rest, lit, seen, touched, t)
        changes: list[Change] = [Landed(card, novelty, motion.changed_since(card.quad)) for card, novelty in landed]
        for card, _ in landed:
            if card.arrived == t:
                card.unread, card.rim = next((one.unread, one.rim) for one in glances if card.seen in one.seen)
        if not any(card.arrived == t for card, _ in landed):
            changes += self._unnamed(frame, seen, touched)
        self._update_backs(motion, frame, seen, mask)
        motion.settle(mask)
        cv2.copyTo(lit, motion.enlarged(mask, frame.shape), self.rest)
        self.looks += 1
        # A card still under a hand was played before these.
        return self._release(motion, frame, t, 1) + changes if any(n is Novelty.NEW for _, n in landed) else changes

    def _unnamed(self, frame: Picture, seen: list[Sighting], touched: list[Lying]) -> list[Change]:
        changes: list[Change] = []
        for one in (one for one in seen if not one.card and one.likeness > 0.35):
            over = [card for card in touched if overlap(card.quad, one.quad) > 0.1]
            known = any(overlap(back.quad, one.quad) > 0.7 for back in self.table.face_down)
            if over and not known and not self.table.is_there(frame, over[-1].seen):
                changes.append(Unnamed(one.quad, self.reader.namer.cards[one.template], over))
        return changes

    def _update_backs(self, motion: Motion, frame: Picture, seen: list[Sighting], mask: Array) -> None:
        backs = [one for one in seen if one.card in (None, BACK)]
        for back in self.table.face_down:
            outline = motion.outline([back.quad], 1.1)
            stirred = (outline & mask & motion.changed).sum() / max(1, outline.sum())
            if stirred > 0.04:
                self._draws.pile_changed(back.quad)
            if any(overlap(back.quad, one.quad) >= 0.4 for one in seen):
                continue
            if stirred < 0.3 or (back.card and self.table.is_there(frame, back)):
                backs.append(back)
            # After a draw, the next card down lies a little differently.
            elif (next_down := self.reader.namer.name(frame, back.quad, persist=False)).card == BACK:
                backs.append(next_down)
        self.table.face_down = backs

    def _peek(self, motion: Motion, frame: Picture, patch: Patch, arm: Array, t: float) -> list[Change]:
        """Look at a patch that reaches the edge of the picture: an arm, or cards that lie at the edge, or a shadow."""
        if patch.still_for >= _FURNITURE and not self._arm_holds_a_card:
            return self._take_in(motion, frame, patch.mask, [], t)
        # What is much longer than a card is surely an arm, and will most likely leave by itself.
        slight = max(cv2.boundingRect(arm)[2:]) * motion.shrink < 1.5 * (self.table.card_length or 0)
        wait = 2 * _AT_REST if slight else _ARM_AT_REST
        if patch.still_for < wait:
            return []
        if not motion.is_solid(arm):
            return self._take_in(motion, frame, patch.mask, [self._glance(motion, frame, patch)], t)
        if self._peeked is None:
            self._peeked = np.zeros_like(motion.small)
        if t - self._peeked_at < wait or (cv2.absdiff(motion.small, self._peeked)[arm > 0] > 25).mean() < 0.03:
            return []
        cv2.copyTo(motion.small, patch.mask, self._peeked)
        self._peeked_at = t
        found = self._glance(motion, frame, patch)
        beyond = arm & ~motion.outline([*(one.quad for one in found.seen if one.card), *self.table.quads], 1.2)
        at_the_edge = beyond[[0, -1]].any() or beyond[:, [0, -1]].any()
        if beyond.sum() < 0.06 * arm.sum() or (not at_the_edge and found.unread < 0.5):
            return self._take_in(motion, frame, patch.mask, [found], t)
        unknown = self.table.unknown(found.seen)
        self._arm_holds_a_card = bool(unknown)
        for one in filter(self.table.lies_flat, unknown):
            if all(overlap(one.quad, other.quad) < 0.9 for other, _ in self._held):
                self._held.append((one, t))
        return []

    def _release(self, motion: Motion, frame: Picture, t: float, after: float) -> list[Change]:
        """Count the cards that have lain under a resting hand for `after` seconds without the least tremble."""
        changes: list[Change] = []
        for one, since in [entry for entry in self._held if t - entry[1] >= after]:
            self._held.remove((one, since))
            now = self.reader.namer.fit(frame, one, exact=True)
            if now.likeness > 0.6 and motion.still_since(one.quad) <= since and overlap(now.quad, one.quad) > 0.97:
                self.table.face_up.append(Lying(now, t, under_hand=True))
                changes.append(Landed(self.table.face_up[-1], Novelty.NEW, since))
        return changes

    def _follow_camera(self, motion: Motion, frame: Picture) -> list[Change]:
        """Move all that is known to where a bump has put it. What changed meanwhile is still a change."""
        motion.jolted_at = None
        matrix, corners = camera_shift(self.rest, frame), rectangle(frame.shape[1], frame.shape[0])
        if matrix is None or np.abs(project(matrix, corners) - corners).max() < 1:
            return []
        lit = cv2.transform(frame, np.diag(motion.gain))
        self.rest = cv2.warpPerspective(self.rest, matrix, frame.shape[1::-1], lit, borderMode=cv2.BORDER_TRANSPARENT)
        self.table.shift(self.rest, matrix)
        motion.move_to(self.rest)
        self._held, self.looks = [], self.looks + 1
        return [Bumped(matrix)]

    def _upset(self, motion: Motion, frame: Picture, t: float, still_for: float) -> list[Change]:
        """Most of the picture changed: a lamp, a large bump, or somebody in front of the lens."""
        if still_for < 2 * _AT_REST or t - self._peeked_at < _ARM_AT_REST or frame[::16, ::16].mean() < 12:
            return []
        self._peeked_at, table = t, self.table
        changes = self._follow_camera(motion, frame)
        known = [pile[-1].seen for pile in spreads(table.face_up)] + [back for back in table.face_down if back.card]
        if not changes and not any(table.is_there(frame, card) for card in known):
            return self._start(frame, t) if still_for >= _FURNITURE or not table.face_up else []
        # The old picture is no guide to a rim now, so a card where its twin lay is taken for that twin.
        before, seen = self.rest, [one for one in table.unknown(self._read_all(frame)) if one.whole]
        motion.settle_all()
        return changes + [Landed(*one) for one in table.update(before, frame, seen, table.face_up, t)]
