"""Happy Families from the camera: families going down, and the draw pile running out."""

import math
from collections.abc import Iterator
from dataclasses import replace

from companion.core.events import Ask, End, Event, Family, Gap, PileEmpty
from companion.core.match import FIRST_LINE, Entries, Entry, Match
from companion.core.now import Phrase
from companion.core.phases import phase_of
from companion.games.estimator import Estimator, Proposal, Repair
from companion.games.happy_families.clearing import Clearing
from companion.games.happy_families.layouts import Layout, Verdict, layouts
from companion.games.happy_families.round import FamilyRound, family_of
from companion.games.seats import Seats
from companion.games.sight import Sight
from companion.games.sightings import Sightings

_LAST_FAMILY = 12.0
"""Seconds after the pile has gone in which a family that its last card completed goes down."""
_ALL_READ, _STILL_SORTING = 1.0, 3.0
"""Seconds for which cards that are no whole family must lie unchanged: if they came at once, and if one by one."""
_DRAW_PILE = 0.5
"""How far towards the middle the draw pile lies at least."""


def _round(match: Match) -> FamilyRound | None:
    running = match.referee.running
    return running if isinstance(running, FamilyRound) else None


class FamilyEstimator(Estimator):
    def __init__(self, seats: Seats, table: Sightings) -> None:
        super().__init__(seats, table)
        self._round: FamilyRound | None = None
        self._key: str | None = None
        self._down: list[str] = []
        self._open_handed: set[int] = set()
        """Who sorts their hand face up, so that a heap of theirs need not be a family."""
        self._entered: set[frozenset[str]] = set()
        """The cards of each entry made in this round. One that a person deletes is not made again."""
        self._true: dict[str, tuple[str, Entry]] = {}
        """By family, the latest of them with no stranger, and the id of the question that its deletion brings."""
        self._called: set[Sight] = set()
        """False families that lie where they were called, and are no part of what goes down beside them."""
        self._layouts: tuple[object, list[Layout]] | None = None
        self._clearing, self._pile_left = Clearing(table), False
        self._draws_told = 0

    def propose(self, match: Match) -> Proposal | None:
        self._round = running = _round(match)
        key = match.at_line(match.referee.starts[-1]).id if running else None
        if key != self._key and self._key is not None:
            self._start_round()
        self._key, self._down = key, list(running.down if running else ())
        # The deck has no twins, so only the latest rest of a card counts.
        moved = {old for sight in self.table.sights.values() for old in sight.likes}
        lying = [sight for sight in self.table.sights.values() if sight.gone_at is None and sight not in moved]
        seated = match.referee.seated
        self._clearing.see(lying, any(self.seats.nearest(b, seated)[1] > _DRAW_PILE for b in self.table.view.backs))
        self.phase = phase_of(match.referee)
        self.repairs = [repair for repair in self._repairs(match) if repair.id not in self.dismissed]
        return self._family(match, lying) or self._pile(match, lying)

    def _start_round(self) -> None:
        self.table.retire()
        self._clearing.start_round(self._down)
        self._layouts, self._true = None, {}
        self._entered, self._called, self._open_handed = set(), set(), set()
        self._pile_left, self._draws_told = False, 0

    def accepted(self, match: Match, proposal: Proposal, asked: bool = False) -> None:
        for entry in proposal.entries:
            if isinstance(entry.event, Family) and not asked:
                self._entered.add(frozenset(entry.event.cards or ()))
                sights = [self.table.sights[track] for track in proposal.bindings[entry.id]]
                if len({family_of(sight.seen.card) for sight in sights}) > 1:
                    self._called |= {sight.first for sight in sights}
                else:
                    photographed = match.entries[match.index(entry.id)]
                    self._true[entry.event.family] = f"missed{sights[0].seen.track}", photographed
                self.seats.follow(entry.event.player, Layout(sights).outline, 0.2)
            self._pile_left |= isinstance(entry.event, PileEmpty)

    def _family(self, match: Match, lying: list[Sight]) -> Proposal | None:
        members, down = match.header.members or 6, self._round.down if self._round else {}
        checked = frozenset(name for name, (_, laid) in down.items() if len(laid.cards or ()) >= members)
        state = self.table.view.cards, checked, len(self._called)
        if not self._layouts or self._layouts[0] != state:
            self._layouts = state, list(layouts([s for s in lying if not s.stale], members, checked, self._called))
        self.hint = None
        for layout in self._layouts[1]:
            player = self.seats.nearest(layout.outline, match.referee.seated)[0]
            if frozenset(layout.names) not in self._entered and self._goes_down(layout, player, members):
                return self._lay(match, layout, player)
        return None

    def _goes_down(self, layout: Layout, player: int, members: int) -> bool:
        down, sorting = self._round.down if self._round else {}, player in self._open_handed
        verdict, still_for = layout.verdict(members, sorting), self.table.view.t - layout.changed_at
        still_for = math.inf if self.finished else still_for
        if layout.present and not self._round:
            return False
        if verdict is Verdict.WHOLE:
            return layout.family not in down or down[layout.family][1].source == "camera"
        if still_for < _ALL_READ or layout.present:
            return False
        if verdict is Verdict.OPEN_HAND:
            self._open_handed.add(player)
        elif verdict is Verdict.UNCLEAR or (
            len(layout.cards) == 1 and verdict is Verdict.PART and not (sorting or layout.family in down)
        ):
            # A stack with white borders on a white table looks like one card. So does a row, until its strips are read.
            if still_for > _STILL_SORTING:
                self.hint = Phrase("hint.spread", {"player": player})
        elif verdict is Verdict.FALSE:
            return layout.at_once or (still_for > _STILL_SORTING and (not sorting or layout.family in down))
        return verdict is Verdict.HIDDEN and layout.family not in down and not sorting

    def _lay(self, match: Match, layout: Layout, player: int) -> Proposal:
        event, tracks = Family(player=player, family=layout.family, cards=layout.names), layout.tracks
        earlier = self._round.down.get(layout.family) if self._round else None
        if earlier and earlier[1].source == "camera" and len(earlier[1].cards or ()) < (match.header.members or 6):
            entry = self.seen(event.model_copy(update={"player": earlier[1].player}))
            return Proposal(index := earlier[0] - FIRST_LINE, index + 1, (entry,), {entry.id: tracks})
        entry = self.seen(event)
        return Proposal.adding(match, *self._gap_before(match, player), entry, bindings={entry.id: tracks})

    def _gap_before(self, match: Match, player: int) -> Entries:
        asks = [event for event in self._played() if isinstance(event, Ask | Gap)]
        untold = asks and isinstance(asks[-1], Ask) and (asks[-1].player != player or self._asks_went_untold(match))
        return (self.seen(Gap()),) if untold else ()

    def _repairs(self, match: Match) -> Iterator[Repair]:
        """No later play shows that a family was undone by mistake, so the table is asked at once."""
        kept = [event for _, event in self._round.taken if isinstance(event, Family)] if self._round else []
        for family, (question, entry) in self._true.items():
            # A correction keeps the time of the entry that it replaces.
            is_kept = any(one.family == family or (one.t, one.source) == (entry.event.t, "phone") for one in kept)
            if isinstance(laid := entry.event, Family) and laid.player in match.referee.seated and not is_kept:
                again = *self._gap_before(match, laid.player), replace(self.seen(laid), picture=entry.picture)
                yield Repair(question, Phrase("repair.family", {"player": laid.player, "family": family}), again)

    def _pile(self, match: Match, lying: list[Sight]) -> Proposal | None:
        clearing, running, last = self._clearing, self._round, match.events[-1]
        if not running:
            clearing.forget_the_pile()
            return None
        self._pile_left |= clearing.pile_has_gone and running.pile_is_empty
        if self._has_ended(running):
            return Proposal.adding(match, self.seen(End()))
        if clearing.has_pile and self._pile_left and isinstance(last, PileEmpty) and last.source == "camera":
            # It was only being squared, unless the families have gone too and this is the next deal's.
            if running.down and not lying:
                return None
            self._pile_left = False
            return Proposal(len(match.entries) - 1, len(match.entries))
        if self.repairs and not clearing.was_swept:
            return None  # An empty pile names the winner, and the answer may change who that is.
        if clearing.pile_has_gone and not self._pile_left and not running.pile_is_empty:
            return Proposal.adding(match, self.seen(PileEmpty()))
        waited = self.t - (last.t or 0) > _LAST_FAMILY and not (self.hint or self.repairs)
        if isinstance(last, PileEmpty) and last.source == "camera" and waited and running.results_to_come():
            return Proposal(
                len(match.entries) - 1, len(match.entries), (Entry(last.model_copy(update={"settled": True})),)
            )
        return None

    def _has_ended(self, running: FamilyRound) -> bool:
        """An empty table ends only a round that the rules have ended. Any other ends when the next is dealt."""
        clearing = self._clearing
        if len(running.down) == running.families:
            return self.finished or clearing.was_swept or (clearing.is_bare and clearing.has_pile)
        # Six players have no pile, and a count of asks can be wrong, so the old pile must have been seen to go.
        ran_out = self._pile_left or any(isinstance(event, PileEmpty) for event in self._played())
        dealt = bool(running.down) and ran_out and clearing.is_bare and clearing.has_pile
        stopped = self.finished or (clearing.stays_swept and bool(running.down))
        return dealt or (running.could_be_over() and stopped and not self.repairs)

    def _played(self) -> Iterator[Event]:
        return (event for _, event in self._round.played) if self._round else iter(())

    def _untold_draws(self, match: Match) -> int:
        seated = match.referee.seated
        return (
            sum(self.seats.nearest(draw.pile, seated)[1] > _DRAW_PILE for draw in self.table.draws) - self._draws_told
        )

    def _asks_went_untold(self, match: Match) -> bool:
        # One draw may be seen before its ask is entered.
        return self._untold_draws(match) > 1 or not any(isinstance(event, Ask) for event in self._played())

    def told(self, match: Match, entry: Entry) -> Proposal:
        event, self._round = entry.event, _round(match)
        if isinstance(event, Family) and self._round and (earlier := self._round.down.get(event.family)):
            line, laid = earlier
            if laid.source == "camera" and laid.player == event.player:
                merged = event.model_copy(update={"t": laid.t, "cards": event.cards or laid.cards})
                entry = replace(entry, event=merged, picture=match.at_line(line).picture)
                return Proposal(line - FIRST_LINE, line - FIRST_LINE + 1, (entry,))
        if not isinstance(event, Ask):
            return Proposal.adding(match, entry)
        if self._round and event.player in self._round.now().more["must_draw"]:
            self._draws_told += min(max(0, self._untold_draws(match)), match.header.option("refill", 1))
        self.t, played, untold = event.t or self.t, list(self._played()), self._untold_draws(match)
        fresh = not any(isinstance(one, Ask | Family | PileEmpty) for one in played) and untold <= 1
        gap = not fresh and self._asks_went_untold(match) and not (played and isinstance(played[-1], Gap))
        self._draws_told += untold - max(-1, (0 if gap else untold) - (not event.given))
        return Proposal.adding(match, *([Entry(Gap(t=event.t, source=event.source))] if gap else []), entry)
