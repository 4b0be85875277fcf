"""Happy Families from the camera: families going down, and the draw pile running out."""

from collections import Counter
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from companion.core.events import Ask, Event, Family, Gap, PileEmpty
from companion.core.match import FIRST_LINE, Match
from companion.core.verdict import Phrase
from companion.games.happy_families.round import FamilyRound, family_of
from companion.games.seats import Seats
from companion.games.watcher import Watcher
from vision.geometry import Quad, portrait, shared_area
from vision.table.changes import Change, Cleared, Drawn, Landed
from vision.table.model import Lying, Novelty, spreads
from vision.table.tracker import Tracker

_NEIGHBOURS = 1.35
"""Cards in a row or grid touch once grown by this much."""
_STACK_RIM = 0.03
# Seconds.
_PILE_GONE, _STILL_SORTING, _ASKS_STALE = 1.5, 3.0, 90.0


class FamilyWatcher(Watcher):
    def __init__(
        self, match: Match, seats: Seats, photograph: Callable[[Quad], str | None] = lambda quad: None
    ) -> None:
        super().__init__(match, seats, photograph)
        self._members = match.header.members or 6
        self._open_handed: set[int] = set()
        """Who sorts their hand face up, so that a heap of theirs need not be a family."""
        self._called: set[Lying] = set()
        """False families that lie where they were called, and are no part of what goes down beside them."""
        self._suspect: tuple[list[Lying], float] | None = None
        self._pile_seen_at: float | None = None
        self._cleared = self._pile_left = False
        self._untold_draws = 0
        self._told_at: float | None = None

    @property
    def _round(self) -> FamilyRound | None:
        running = self.match.referee.running
        return running if isinstance(running, FamilyRound) else None

    @property
    def _down(self) -> dict[str, tuple[int, Family]]:
        return self._round.down if self._round else {}

    def follow(self, tracker: Tracker, changes: Sequence[Change]) -> None:
        landed = [c for c in changes if isinstance(c, Landed) and c.card.arrived == self.frame_t]
        for change in changes:
            self._untold_draws += isinstance(change, Drawn) and self.seat_of(change.pile)[1] > 0.5
            self._cleared |= isinstance(change, Cleared) and bool(self._down)
        if landed:
            self._look_for_families(
                tracker, [one.card for one in landed], all(c.novelty is Novelty.MOVED for c in landed)
            )
        elif self._suspect and self.t - self._suspect[1] > _STILL_SORTING:
            cards, self._suspect = self._suspect[0], None
            if all(card in tracker.table.face_up for card in cards):
                self._lay(cards)
        self._watch_pile(tracker)

    def _watch_pile(self, tracker: Tracker) -> None:
        there = any(self.seat_of(back)[1] > 0.5 for back in tracker.table.backs)
        if there:
            if self._pile_left and self._cleared:
                self._end()
            elif self._pile_left and isinstance(last := self.match.events[-1], PileEmpty) and last.source == "camera":
                self.match.splice(len(self.match.entries) - 1, len(self.match.entries))  # It was only being squared.
            self._pile_seen_at, self._pile_left = self.t, False
        elif self._pile_seen_at is not None and self.t - self._pile_seen_at > _PILE_GONE:
            self._pile_seen_at, self._pile_left = None, True
            if self._round and not self._round.pile_is_empty and not self._cleared:
                self.match.add(self.seen(PileEmpty()))
        # While the pile lies there, families that leave the table have only been picked up or turned over.
        over = self._round is not None and (self._pile_left or self._round.could_be_over())
        if self._cleared and over and not there and not tracker.table.face_up:
            self._end()

    def _end(self) -> None:
        if self._round:
            self.end_round()
        self._cleared, self._pile_left, self._untold_draws, self._told_at = False, False, 0, None

    def finish(self) -> None:
        if self._cleared:
            self._end()
        super().finish()

    def _look_for_families(self, tracker: Tracker, landed: list[Lying], only_moved: bool) -> None:
        self._suspect = None
        if self._cleared and any(family_of(card.card) in self._down for card in landed):
            self._cleared = False
        loose, names = [], Counter(card.card for card in tracker.table.face_up)
        for card in tracker.table.face_up:
            laid = self._down.get(family_of(card.card))
            if not laid or len(laid[1].cards or ()) < self._members or (names[card.card] > 1 and card in landed):
                loose.append(card)
        just_now = [card for card in loose if card in landed]
        groups = [*spreads(just_now, _NEIGHBOURS), *spreads(loose), *spreads(loose, _NEIGHBOURS)]
        done: set[Lying] = set()
        self._called = (self._called - set(landed)) & set(loose)
        for group in groups:
            families = Counter(family_of(name) for name in {card.card for card in group})
            if set(group) & set(landed) and not set(group) & done and set(families.values()) == {self._members}:
                for family in families:
                    self._lay([card for card in group if family_of(card.card) == family])
                done |= set(group)
        for group in spreads([card for card in loose if card not in done | self._called], _NEIGHBOURS):
            if set(group) & set(landed):
                others = [card for card in tracker.table.face_up if card not in loose]
                self._weigh(group, all(card in landed for card in group), only_moved, others)

    def _weigh(self, group: list[Lying], at_once: bool, only_moved: bool, laid: list[Lying]) -> None:
        """No whole family shows: this is an open hand, part of a family, a false one, or one too well hidden."""
        player = self.seat_of(_outline(group))[0]
        [(family, kin)] = Counter(family_of(name) for name in {card.card for card in group}).most_common(1)
        strangers, sorting = sum(family_of(card.card) != family for card in group), player in self._open_handed
        unread = max(card.unread for card in group)
        strips = [card.seen.showing for card in group if not card.seen.whole]
        hidden = round(unread / float(np.median(strips))) if strips else 0
        whole = len(group) + hidden == self._members or len(group) == self._members
        if strangers and whole and kin > 1 and strangers <= (1 if sorting else max(1, self._members // 3)):
            if any(card.seen.rivals for card in group if family_of(card.card) != family):
                self.hint = Phrase("hint.spread", {"player": player})
            elif at_once and not only_moved:
                self._lay(group)
            elif not sorting or family in self._down:
                self._suspect = group, self.t
        elif strangers:
            self._open_handed.add(player)
        elif family not in self._down and not only_moved:
            on_another = any(shared_area(group[-1].quad, card.quad) > 0 for card in laid)
            stacked = len(group) == 1 and (group[0].rim > _STACK_RIM or on_another)
            if not sorting and (stacked or (hidden and len(group) + hidden >= self._members)):
                self._lay(group)

    def _lay(self, cards: list[Lying]) -> None:
        names, outline = tuple(dict.fromkeys(card.card for card in cards)), _outline(cards)
        [(family, _)] = Counter(map(family_of, names)).most_common(1)
        event = Family(player=self.seat_of(outline)[0], family=family, cards=names)
        self._called |= set(cards) if any(family_of(name) != family for name in names) else set()
        earlier = [e for _, e in self._round.played if isinstance(e, Family)] if self._round else []
        if any(e.player == event.player and set(e.cards or ()) == set(names) for e in earlier):
            return
        if family in self._down and len((laid := self._down[family])[1].cards or ()) < self._members:
            index = laid[0] - FIRST_LINE
            self.match.splice(index, index + 1, self.seen(event.model_copy(update={"player": laid[1].player}), outline))
        else:
            asks = [e for _, e in self._round.played if isinstance(e, Ask | Gap)] if self._round else []
            untold = (
                asks and isinstance(asks[-1], Ask) and (asks[-1].player != event.player or self._asks_went_untold())
            )
            self.match.add(*([self.seen(Gap())] if untold else []), self.seen(event, outline))
            self.seats.follow(event.player, outline, 0.2)
        self.hint = None

    def _asks_went_untold(self) -> bool:
        # One draw may be seen before its ask is entered.
        return self._untold_draws > 1 or self._told_at is None or self.t - self._told_at > _ASKS_STALE

    def before_told(self, event: Event) -> list[Event]:
        if not isinstance(event, Ask):
            return []
        played = [e for _, e in self._round.played] if self._round else []
        fresh = not any(isinstance(e, Ask | Family | PileEmpty) for e in played) and self._untold_draws <= 1
        gap = not fresh and self._asks_went_untold() and not (played and isinstance(played[-1], Gap))
        self._told_at, self._untold_draws = self.t, max(-1, (0 if gap else self._untold_draws) - (not event.given))
        return [Gap()] if gap else []


def _outline(cards: Sequence[Lying]) -> Quad:
    return portrait(cv2.boxPoints(cv2.minAreaRect(np.concatenate([card.quad for card in cards]))))
