"""Love Letter from the camera: cards on piles, draws, the three face-up cards and the sweep."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, permutations

from companion.core.events import Aside, Card, Draw
from companion.core.match import FIRST_LINE, Entries, Entry, Match, spliced
from companion.core.verdict import Phrase, Round
from companion.games.love_letter.editions import edition_of
from companion.games.love_letter.readings import MISSED_DRAW
from companion.games.love_letter.round import LetterRound
from companion.games.seats import Seats
from companion.games.watcher import IN_THE_MIDDLE, Repair, Watcher
from vision.geometry import Quad, centre
from vision.table.changes import Change, Cleared, Drawn, Landed, Unnamed
from vision.table.model import Lying, Novelty, spreads
from vision.table.tracker import Tracker

_A_HAND_STAYED = 1.5
"""Seconds."""
_ASIDE = 0.38
"""Before the first play of two players, a card this far towards the middle is one of the three."""


@dataclass(frozen=True, eq=False)
class _Doubt:
    """A card that may have been laid on its twin, and the entry that it would follow."""

    card: Card
    quad: Quad
    after: str
    likely: bool


class LetterWatcher(Watcher):
    def __init__(
        self, match: Match, seats: Seats, photograph: Callable[[Quad], str | None] = lambda quad: None
    ) -> None:
        super().__init__(match, seats, photograph)
        self._owners: dict[Lying, int] = {}
        self._asides: set[Lying] = set()
        self._entries: dict[str, Lying] = {}
        """The card behind each of this round's entries."""
        self._noticed: str | None = None
        self._left_out: list[_Doubt] = []
        self._let_in: list[str] = []
        """Entries for cards that may only have been nudged."""

    @property
    def _round(self) -> LetterRound | None:
        running = self.match.referee.running
        return running if isinstance(running, LetterRound) else None

    def _face_up(self) -> list[Card | Aside]:
        return [event for _, event in self._round.played if isinstance(event, Card | Aside)] if self._round else []

    def follow(self, tracker: Tracker, changes: Sequence[Change]) -> None:
        for change in self._in_order_of_play(changes):
            if isinstance(change, Landed):
                self._landed(tracker, change)
            elif isinstance(change, Unnamed) and change.guess in edition_of(self.match.header).copies:
                owner = next((self._owners[card] for card in change.over if card in self._owners), None)
                if owner is not None and self._round and not self._round_decided():
                    self._offer(Card(player=owner, card=change.guess), change.quad, self.match.entries[-1].id)
            elif isinstance(change, Drawn) and self._round and self._is_draw_pile(change.pile):
                self.match.add(self.seen(Draw()))
            elif isinstance(change, Cleared) and change.cards > 1:
                self._swept()
        if self._round and self._round.cards:
            self._notice_taking_back(tracker, *self._round.cards[-1])

    def _in_order_of_play(self, changes: Sequence[Change]) -> Iterator[Change]:
        """Cards first seen together, as after a blocked view, go pile by pile in whichever order is legal."""
        piles: dict[int, list[Landed]] = {}
        for change in changes:
            if isinstance(change, Landed) and change.novelty is Novelty.NEW:
                piles.setdefault(self.seat_of(change.card.quad)[0], []).append(change)
        piles = {player: self._in_order_laid(player, landed) for player, landed in piles.items()}
        copies = edition_of(self.match.header).copies

        def cost(player: int) -> float:
            card = piles[player][0].card.card
            found = self._strain(Card(player=player, card=card)) if card in copies else None
            return math.inf if found is None else found

        for change in changes:
            if isinstance(change, Landed) and change.novelty is Novelty.NEW:
                waiting = [player for player in piles if piles[player]]
                yield piles[min(waiting, key=cost) if len(waiting) > 1 else waiting[0]].pop(0)
            else:
                yield change

    def _in_order_laid(self, player: int, landed: list[Landed]) -> list[Landed]:
        """Cards laid side by side in one movement go from the player's left, unless only another order is legal."""
        by_card, copies = {one.card: one for one in landed}, edition_of(self.match.header).copies
        groups = spreads(list(by_card))
        if not 1 < len(groups) <= 3 or any(lying.card not in copies for lying in by_card):
            return landed
        rightwards = groups[0][0].quad[1] - groups[0][0].quad[0]
        groups.sort(key=lambda group: float(centre(group[0].quad) @ rightwards))

        def calls(order: list[Lying]) -> int:
            cards = [Entry(Card(player=player, card=lying.card)) for lying in order]
            return len(self.match.refereed([*self.match.entries, *cards]).rounds[-1].calls)

        orders = [list(chain(*order)) for order in permutations(groups)]
        return [by_card[lying] for lying in min(orders, key=calls)]

    def missed(self, changes: Sequence[Change]) -> None:
        for change in changes:
            if isinstance(change, Landed) and change.novelty is Novelty.NEW and change.card in self._owners:
                self._offer(Card(player=self._owners[change.card], card=change.card.card), None, None)

    def _is_draw_pile(self, pile: Quad) -> bool:
        """Not a card that rests at a seat, nor a reference card."""
        return self.seat_of(pile)[1] > 0.55

    def _notice_taking_back(self, tracker: Tracker, line: int, card: Card) -> None:
        entry = self.match.at_line(line)
        lying = self._entries.get(entry.id)
        gone = lying is not None and lying not in tracker.table.face_up
        alone = sum(other not in tracker.table.face_up for other in self._entries.values()) == 1
        if not gone or not alone or self._round_decided():
            self.repairs = [repair for repair in self.repairs if repair.add]
        elif self._noticed != entry.id:
            self._noticed = entry.id
            self.repairs.append(
                Repair(Phrase("repair.gone", {"player": card.player, "card": card.card}), None, entry.id)
            )

    def _round_decided(self) -> bool:
        return (
            self._round is not None
            and self.match.referee.result(len(self.match.referee.rounds) - 1).winners is not None
        )

    def _swept(self) -> None:
        if self._round and self._face_up():
            if not self._round.could_be_over():
                self._settle_doubts(None, lambda mended: mended.could_be_over())
            self.end_round(abandoned=True if len(self._round.cards) < 2 and not self._round.could_be_over() else None)
        self._owners, self._asides, self._entries, self._left_out, self._let_in = {}, set(), {}, [], []

    def _landed(self, tracker: Tracker, landed: Landed) -> None:
        lying, novelty = landed.card, landed.novelty
        if lying.card not in edition_of(self.match.header).copies:
            self.hint = Phrase("hint.other_edition")
            return
        if lying in self._asides:
            return
        alone = all(card.arrived == lying.arrived for card in tracker.table.face_up)
        first = tracker.table.face_up[:1] == [lying]
        if novelty is Novelty.NEW and alone and first and any(e.source == "camera" for e in self._face_up()):
            self._swept()  # The sweep itself was not seen, or left a single card to go.
        player, inwards = self.seat_of(lying.quad)
        pile = next((pile for pile in spreads(tracker.table.face_up) if lying in pile), [])
        owner = next((self._owners[card] for card in reversed(pile) if card in self._owners), None)
        face_up = self._face_up()
        two = len(self.match.referee.seated) == 2
        if (
            two
            and owner is None
            and inwards > _ASIDE
            and len(face_up) < 3
            and all(isinstance(e, Aside) for e in face_up)
        ):
            known = novelty is Novelty.PRESENT and face_up and any(e.t != round(self.t, 2) for e in face_up)
            self._asides.add(lying)
            if novelty is not Novelty.MOVED and not known:
                self.match.add(self.seen(Aside(card=lying.card), lying.quad))
        elif owner is None and inwards > IN_THE_MIDDLE:
            if novelty is Novelty.NEW and len(pile) > 1 and not self._round_decided():
                self.hint = Phrase("hint.shared_pile")
        else:
            self._owners[lying] = player = player if owner is None else owner
            self._at_seat(landed, Card(player=player, card=lying.card))

    def _strain(self, card: Card) -> int | None:
        return self._round.public.cost_after(card) if self._round else 0

    def _at_seat(self, landed: Landed, card: Card) -> None:
        lying, novelty, face_up = landed.card, landed.novelty, self._face_up()
        on_record = any(isinstance(e, Card) and (e.player, e.card) == (card.player, card.card) for e in face_up)
        if novelty is Novelty.PRESENT:
            if face_up and not on_record:
                self._offer(card, lying.quad, None)
            return
        if novelty is not Novelty.NEW:
            cost = self._strain(card)
            if not self._round or cost is None or self._round_decided():
                return
            # A card that was taken back and is now played again is known to the tracker, and new to the record.
            replayed = not on_record and lying.arrived == self.frame_t and self._taken_back(lying)
            if not replayed and (novelty is Novelty.MOVED or cost > MISSED_DRAW):
                likely = novelty is Novelty.DOUBTFUL or (cost == 0 and self._round.public.draws > 0)
                self._left_out.append(_Doubt(card, lying.quad, self.match.entries[-1].id, likely))
                return
        elif self._entered_by_hand(card, lying) or self._came_earlier(card, landed):
            return
        readings = [card, *(Card(player=card.player, card=rival) for rival in lying.seen.rivals)]
        copies = edition_of(self.match.header).copies
        legal = next((one for one in readings if one.card in copies and self._strain(one) is not None), None)
        if legal is None and not self._settle_doubts(card, lambda mended: True) and self._round_decided():
            return  # Somebody turns up the set-aside card, or the piles are being gathered.
        self.match.add(self.seen(legal or card, lying.quad))
        self._entries[self.match.entries[-1].id] = lying
        self._let_in += [self.match.entries[-1].id] if novelty is Novelty.DOUBTFUL else []
        self._left_out = [doubt for doubt in self._left_out if doubt.card.player != card.player][-12:]
        self.seats.follow(card.player, lying.quad)

    def _came_earlier(self, card: Card, landed: Landed) -> bool:
        """A card that a hand kept hidden while others played goes before theirs, if only that makes sense."""
        hidden_for = 0 if landed.hidden_since is None else landed.card.arrived - landed.hidden_since
        if not self._round or hidden_for < _A_HAND_STAYED or not all(call.doubt for call in self._round.calls):
            return False
        calls = len(self._round.calls)
        later = [line - FIRST_LINE for line, other in self._round.cards[-2:] if (other.t or 0) > self.t - hidden_for]
        for index in later if calls or self._strain(card) is None else ():
            mended = self.match.refereed(spliced(self.match.entries, index, index, [Entry(card)])).running
            if mended and len(mended.calls) < calls + (self._strain(card) is None):
                self.match.splice(index, index, entry := self.seen(card, landed.card.quad))
                self._entries[entry.id] = landed.card
                return True
        return False

    def _taken_back(self, lying: Lying) -> bool:
        calls = self._round.calls if self._round else []
        return lying in self._entries.values() and any(call.ruling == "take-back" for call in calls)

    def _entered_by_hand(self, card: Card, lying: Lying) -> bool:
        """Whether somebody was quicker than the camera."""
        if not self._round or not self._round.cards:
            return False
        line, last = self._round.cards[-1]
        entry = self.match.at_line(line)
        if last.source == "camera" or entry.id in self._entries or (last.player, last.card) != (card.player, card.card):
            return False
        self._entries[entry.id] = lying
        return True

    def _offer(self, card: Card, quad: Quad | None, after: str | None) -> None:
        phrase = Phrase("repair.missed", {"player": card.player, "card": card.card})
        if all(repair.phrase != phrase for repair in self.repairs):
            self.repairs.append(Repair(phrase, self.seen(card, quad), after))

    def _settle_doubts(self, card: Card | None, fits: Callable[[Round], bool]) -> bool:
        """The round makes no sense: see whether one doubtful card, put in or taken out, is the cause."""
        entries, ids = self.match.entries, [entry.id for entry in self.match.entries]
        calls = len(self._round.calls) if self._round else 0

        def mends(mended: Entries) -> bool:
            running = self.match.refereed([*mended, *([Entry(card)] if card else [])]).running
            return running is not None and len(running.calls) <= calls and fits(running)

        start = self.match.referee.starts[-1] - FIRST_LINE if self._round else len(ids)
        for index in [ids.index(entry_id) for entry_id in reversed(self._let_in) if entry_id in ids]:
            if mends(spliced(entries, index, index + 1)):
                self.match.splice(index, index + 1)
                return True
        for doubt in sorted(self._left_out, key=lambda doubt: doubt.likely)[::-1]:
            index = ids.index(doubt.after) + 1 if doubt.after in ids[start:] else 0
            if index and mends(spliced(entries, index, index, [Entry(doubt.card)])):
                self._left_out.remove(doubt)
                if doubt.likely:
                    self.match.splice(index, index, self.seen(doubt.card, doubt.quad))
                elif card and not self._round_decided():
                    self._offer(doubt.card, doubt.quad, doubt.after)
                return doubt.likely
        return False
