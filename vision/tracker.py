"""Turns frames into changes on the table. It looks only where the picture changed and has come to rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.bumps import camera_shift
from vision.deck import BACK
from vision.draws import DrawWatch
from vision.geometry import Array, Box, Picture, Quad, area, bounds, centre, grown, length, overlap, project, rectangle
from vision.motion import Motion, Patch, unlike
from vision.naming import Sighting
from vision.reader import Reader, without
from vision.table import Lying, Novelty, Table, spreads

# Seconds that something must lie still.
_AT_REST, _ARM_AT_REST, _HELD_AT_REST, _FURNITURE = 0.15, 0.7, 3.0, 20.0
_MOST_OF_THE_PICTURE = 0.3


@dataclass(frozen=True)
class Landed:
    card: Lying
    novelty: Novelty


@dataclass(frozen=True)
class Drawn:
    pile: Quad


@dataclass(frozen=True)
class Cleared:
    """The last face-up cards have left the table."""

    cards: int


@dataclass(frozen=True)
class Bumped:
    matrix: Array


@dataclass(frozen=True)
class Unnamed:
    """A card that could not be named has been laid `over` known ones."""

    quad: Quad
    guess: str
    over: list[Lying]


Change = Landed | Unnamed | Drawn | Cleared | Bumped
Status = Literal["watching", "hand", "blocked"]


class Tracker:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.table = reader, Table(reader.namer)
        self.status: Status = "watching"
        self.card_length: float | None = None
        self.rest: Picture = np.zeros((0, 0, 3), np.uint8)
        """The table as it last lay with no arm over it, at full size."""
        self._motion: Motion | None = None
        self._draws = DrawWatch()
        self._held: list[tuple[Sighting, float]] = []
        self._peeked: Picture | None = None
        self._peeked_at = -np.inf
        self._arm_holds_a_card = False
        self._most_cards = 0
        self.looks = 0
        """Goes up whenever `table` or `rest` may have changed."""

    @property
    def is_still(self) -> bool:
        return self._motion is not None and not self._motion.changed.any()

    def see(self, frame: Picture, t: float) -> list[Change]:
        if self._motion is None or frame.shape != self.rest.shape:
            return self._start(frame, t)
        motion = self._motion
        patches = motion.see(frame, t, self.table.quads)
        self.status = "hand" if motion.arms.any() else "watching"
        changes: list[Change] = []
        if motion.jolted_at is not None:
            self.status = "blocked"
            changes += self._follow_camera(motion, frame) if t - motion.jolted_at >= _AT_REST else []
        elif motion.changed.mean() > _MOST_OF_THE_PICTURE or not 0.55 < motion.gain.mean() < 1.8:
            self.status = "blocked"
            changes += self._upset(motion, frame, t, min((patch.still_for for patch in patches), default=1))
        else:
            backs = [back for back in self.table.face_down if back.card or BACK not in self.reader.namer.cards]
            changes += [Drawn(pile) for pile in self._draws.see(motion, [back.quad for back in backs], t)]
            # A pile that slid away is two patches, and both must be seen at once to know it for the same pile.
            ready = [patch for patch in patches if patch.arm is None and patch.still_for >= _AT_REST]
            waiting = any(patch.arm is None and patch.still_for < _AT_REST for patch in patches)
            if ready and (not waiting or max(patch.still_for for patch in ready) > 3 * _AT_REST):
                changes += self._look(motion, frame, [patch.mask for patch in ready], t)
            for patch in patches:
                if patch.arm is not None:
                    changes += self._peek(motion, frame, patch, patch.arm, t)
            changes += self._release(motion, frame, t, _HELD_AT_REST)
        self._most_cards = max(self._most_cards, len(self.table.face_up))
        if self._most_cards and not self.table.face_up:
            changes.append(Cleared(self._most_cards))
            if self._most_cards > 1:  # One card alone may only be under a mug.
                self.table.forget()
            self._most_cards = 0
        return changes

    def _start(self, frame: Picture, t: float) -> list[Change]:
        self._motion, self.rest = Motion(frame, t), frame.copy()
        self.table, self.card_length, self._peeked = Table(self.reader.namer), None, None
        seen = self._read(frame, (0, 0, frame.shape[1], frame.shape[0]))
        self.table.face_down = [one for one in seen if one.card in (None, BACK)]
        if any(back.card for back in self.table.face_down):
            seen = [one for one in seen if area(one.quad) < 1.4 * (self.table.card_area_at(centre(one.quad)) or 0)]
        self.looks += 1
        return [Landed(card, Novelty.PRESENT) for card, _ in self.table.update(frame, frame, seen, [], t)]

    def _read(self, frame: Picture, box: Box, wanted: Callable[[Quad], bool] = lambda quad: True) -> list[Sighting]:
        seen = self.reader.read(frame, box, self.card_length, wanted)
        for one in seen:
            if one.card and one.whole:
                self.card_length = 0.8 * (self.card_length or length(one.quad)) + 0.2 * length(one.quad)
        return seen

    def _read_patch(self, motion: Motion, frame: Picture, mask: Array, changed: Array) -> tuple[list[Sighting], float]:
        """The cards in a patch, top first, and how much of what `changed` they leave unexplained, in card areas."""
        x, y, width, height = (motion.shrink * side for side in cv2.boundingRect(mask))
        touched = [quad for quad in self.table.quads if (motion.outline([quad]) & mask).any()]
        size = self.card_length or 0.15 * min(frame.shape[:2])
        changed = np.asarray(changed & mask)
        if not touched and changed.sum() * motion.shrink**2 < 0.12 * size**2:
            return [], 0
        if not changed.any() and all(self._as_it_was(frame, quad) for quad in touched):
            tops = [
                pile[-1].seen for pile in spreads(self.table.face_up) if (motion.outline([pile[-1].quad]) & mask).any()
            ]
            return tops, 0
        box = bounds(np.concatenate([rectangle(width, height) + np.array([x, y]), *touched]), frame.shape, 0.2 * size)
        seen = self._read(frame, box, lambda quad: bool((motion.outline([quad], 0.6) & mask).any()))
        spread = cv2.resize(cv2.erode(changed, np.ones((2, 2), np.uint8)), None, fx=motion.shrink, fy=motion.shrink)
        spread = cv2.copyMakeBorder(spread, 0, motion.shrink, 0, motion.shrink, cv2.BORDER_REPLICATE)
        spread = np.ascontiguousarray(spread[box[1] : box[3], box[0] : box[2]])
        # A known card under a new one is no part of what changed; one that is still in place explains nothing new.
        named = [one for one in seen if one.card]
        if not named and self._left_the_table(touched, spread, box):
            return seen, 0
        known = [card.quad for card in self.table.face_up] + [back.quad for back in self.table.face_down if back.card]
        like = min(known or [one.quad for one in seen], key=lambda quad: np.hypot(*centre(quad) - (x, y)), default=None)
        named = self.reader.peel(frame, box, spread, named, like)
        strangers = [s for s in seen if not s.card and all(overlap(s.quad, one.quad) < 0.2 for one in named)]
        window = np.s_[box[1] : box[3], box[0] : box[2]]
        # At full size, where the rim of a stack shows.
        arrived = unlike(self.rest[window], frame[window], motion.gain) & cv2.dilate(spread, np.ones((9, 9), np.uint8))
        unread = cv2.morphologyEx(
            without(arrived, box, [one.quad for one in named], 1.03), cv2.MORPH_OPEN, np.ones((2, 2))
        )
        return named + strangers, np.count_nonzero(unread) / (area(named[0].quad) if named else 0.7 * size**2)

    def _as_it_was(self, frame: Picture, quad: Quad) -> bool:
        """At full size, where a shift of one pixel shows."""
        left, top, right, bottom = bounds(quad, frame.shape)
        old, new = (cv2.blur(picture[top:bottom, left:right], (3, 3)) for picture in (self.rest, frame))
        return bool(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED)[0, 0] > 0.99)

    @staticmethod
    def _left_the_table(touched: list[Quad], spread: Array, box: Box) -> bool:
        return bool(touched and np.count_nonzero(without(spread, box, touched, 1.1)) < 0.1 * area(touched[0]))

    def _look(
        self,
        motion: Motion,
        frame: Picture,
        masks: list[Array],
        t: float,
        read: tuple[list[Sighting], float] | None = None,
    ) -> list[Change]:
        looks = [read] if read else [self._read_patch(motion, frame, mask, motion.changed) for mask in masks]
        seen: list[Sighting] = []
        for found, _ in looks:
            seen += [one for one in found if all(overlap(one.quad, other.quad) < 0.95 for other in seen)]
        mask = np.bitwise_or.reduce(masks)
        touched = [card for card in self.table.face_up if (motion.outline([card.quad], 0.8) & mask).any()]
        self._held = [(one, since) for one, since in self._held if not (motion.outline([one.quad], 0.5) & mask).any()]
        lit = cv2.transform(frame, np.diag(motion.gain))
        landed = self.table.update(self.rest, lit, seen, touched, t)
        for found, unread in looks:
            for card, _ in landed:
                card.unread = unread if card.arrived == t and any(card.seen is one for one in found) else card.unread
        unnamed = [] if landed else self._unnamed(frame, seen, touched)
        self._update_backs(motion, frame, seen, mask)
        motion.settle(mask)
        full = cv2.resize(
            cv2.dilate(mask, np.ones((3, 3), np.uint8)), frame.shape[1::-1], interpolation=cv2.INTER_NEAREST
        )
        cv2.copyTo(lit, full, self.rest)
        self.looks += 1
        # A card still under a hand was played before this one.
        earlier = self._release(motion, frame, t, 1) if any(n is Novelty.NEW for _, n in landed) else []
        return [*earlier, *unnamed, *(Landed(card, novelty) for card, novelty in landed)]

    def _unnamed(self, frame: Picture, seen: list[Sighting], touched: list[Lying]) -> list[Change]:
        changes: list[Change] = []
        for one in seen:
            over = [card for card in touched if overlap(card.quad, one.quad) > 0.1]
            known = any(overlap(back.quad, one.quad) > 0.7 for back in self.table.face_down)
            if (
                not one.card
                and one.likeness > 0.35
                and over
                and not known
                and not self.table.is_there(frame, over[-1].seen)
            ):
                changes.append(Unnamed(one.quad, self.reader.namer.cards[one.template], over))
        return changes

    def _update_backs(self, motion: Motion, frame: Picture, seen: list[Sighting], mask: Array) -> None:
        backs = [one for one in seen if one.card in (None, BACK)]
        for back in self.table.face_down:
            outline = motion.outline([back.quad], 1.1)
            stirred = (outline & mask & motion.changed).sum() / max(1, outline.sum())
            if stirred > 0.04:
                self._draws.pile_changed(back.quad)
            stays = stirred < 0.3 or (back.card and self.table.is_there(frame, back))
            if stays and all(overlap(back.quad, one.quad) < 0.4 for one in seen):
                backs.append(back)
        self.table.face_down = backs

    def _peek(self, motion: Motion, frame: Picture, patch: Patch, arm: Array, t: float) -> list[Change]:
        """Look at a patch that reaches the edge of the picture: an arm, or cards that lie at the edge, or a shadow."""
        if patch.still_for >= _FURNITURE and not self._arm_holds_a_card:
            return self._look(motion, frame, [patch.mask], t, ([], 0))
        # What is much longer than a card is surely an arm, and will most likely leave by itself.
        slight = max(cv2.boundingRect(arm)[2:]) * motion.shrink < 1.5 * (self.card_length or 0)
        if min(patch.still_for, t - self._peeked_at) < (2 * _AT_REST if slight else _ARM_AT_REST):
            return []
        if (
            self._peeked is not None
            and (cv2.absdiff(motion.small, self._peeked).max(axis=2)[arm > 0] > 25).mean() < 0.03
        ):
            return []
        self._peeked, self._peeked_at = motion.small, t
        if not motion.is_solid(arm):
            return self._look(motion, frame, [patch.mask], t)
        seen, unread = self._read_patch(motion, frame, patch.mask, motion.changed)
        outside = arm & ~motion.outline([*(one.quad for one in seen if one.card), *self.table.quads], 1.2)
        if outside.sum() < 0.06 * arm.sum() or (
            not (outside[[0, -1]].any() or outside[:, [0, -1]].any()) and unread < 0.5
        ):
            return self._look(motion, frame, [patch.mask], t, (seen, unread))
        unknown = self._unknown(seen)
        self._arm_holds_a_card = bool(unknown)
        for one in filter(self._lies_flat, unknown):
            if all(overlap(one.quad, other.quad) < 0.9 for other, _ in self._held):
                self._held.append((one, t))
        return []

    def _unknown(self, seen: list[Sighting]) -> list[Sighting]:
        """The face-up cards that are not about where their like is known to lie."""
        known = self.table.face_up
        faces = [one for one in seen if one.card not in (None, BACK)]
        return [s for s in faces if not any(c.card == s.card and overlap(c.quad, s.quad) > 0.8 for c in known)]

    def _lies_flat(self, seen: Sighting) -> bool:
        """A card in somebody's hand is nearer the lens, or tilted, and must stay their secret."""
        usual = self.table.card_area_at(centre(seen.quad))
        return usual is not None and abs(area(seen.quad) / usual - 1) < 0.14

    def _release(self, motion: Motion, frame: Picture, t: float, after: float) -> list[Change]:
        """Count the cards that have lain under a resting hand for `after` seconds without the least tremble."""
        changes: list[Change] = []
        for one, since in [entry for entry in self._held if t - entry[1] >= after]:
            self._held = [entry for entry in self._held if entry[0] is not one]
            now = self.reader.namer.fit(frame, one, exact=True)
            if (
                now.likeness > 0.6
                and motion.still_since(grown(one.quad, 0.5)) <= since
                and overlap(now.quad, one.quad) > 0.97
            ):
                self.table.face_up.append(Lying(now, t, under_hand=True))
                changes.append(Landed(self.table.face_up[-1], Novelty.NEW))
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
        seen = self._read(frame, (0, 0, frame.shape[1], frame.shape[0]))
        table.face_down = [one for one in seen if one.card in (None, BACK)]
        # The old picture is no guide to a rim now, so a card where its twin lay is taken for that twin.
        seen = [one for one in self._unknown(seen) if one.whole and self._lies_flat(one)]
        changes += [Landed(*one) for one in table.update(self.rest, frame, seen, table.face_up, t)]
        motion.settle_all()
        self.rest, self._held, self.looks = frame.copy(), [], self.looks + 1
        return changes
