"""Love Letter from the camera: keeps the round's entries in step with the piles, and ends it when they are gathered."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from companion.core.events import Card, Draw, End, Event, Gap, players_in
from companion.core.match import FIRST_LINE, Entry, Match, in_common
from companion.core.now import Phrase
from companion.core.phases import MatchPhase, Phase, match_phase_of, phase_of
from companion.games.estimator import Estimator, Proposal, Repair, Search
from companion.games.love_letter.accounts import Account, Item
from companion.games.love_letter.blind_spots import BlindSpots, sticks_out_from_under
from companion.games.love_letter.decoder import Decoder
from companion.games.love_letter.editions import Edition, edition_of
from companion.games.love_letter.evidence import Evidence
from companion.games.love_letter.ledger import TAP_LAG, Face, Ledger, Running, face_of
from companion.games.love_letter.outages import Found, dealt_again
from companion.games.love_letter.phases import Phases
from companion.games.love_letter.piles import Piles
from companion.games.love_letter.readings import Readings
from companion.games.love_letter.round import LetterRound
from companion.games.seats import Seats
from companion.games.sight import Sight
from companion.games.sightings import Sightings

_GRACE = 1.0
"""Seconds for which a card that breaks the rules is held back. Less calls a card that is read before an earlier one."""
_WHILE_HIDDEN = 8.0
"""The same while a hand is where a missing card would be. More leaves the scoreboard behind the table."""
_ALL_READ = 3.0
"""Seconds after which a camera that has just started has found what lies on the table."""
_STRIPS_READ = 2.2
"""Seconds: after which a hand that hides a pile may have brought two cards, and in which the lower one is read."""
_REASON_WAITS = 4.0
"""Seconds at most. More keeps the table waiting for a true reason, and less tells it more wrong ones."""
_ASK_AFTER = 2.0
"""Seconds after which a card that was left out is asked about."""
_DRAWS_SEEN = 0.3
"""Draws to a card. With fewer the camera is missing most, and a play with no draw would pass for going out."""
_LIKELY = 2.15
"""Nats by which the picture must speak for a play, for the card never to be left out without asking."""


@dataclass
class _Weighing:
    """The search for the best account of one state of the table and the record."""

    state: object
    search: Callable[[], list[Account]]
    edition: Edition
    ends: bool
    overruled: bool
    """Somebody has deleted a card that the camera saw."""
    best: Account | None = None

    def run(self) -> None:
        best, *rivals = self.search()
        self.best = best.contested_by(rivals, self.edition, self.ends, self.overruled)


class LetterEstimator(Estimator):
    def __init__(self, seats: Seats, table: Sightings) -> None:
        super().__init__(seats, table)
        self._piles, self._ledger = Piles(self.table, seats), Ledger()
        self._phases, self._blind = Phases(self.table, self._piles), BlindSpots(self.table, self._piles)
        self._draws: dict[float, Entry] = {}
        self._drawn: set[str] = set()
        self._last_round: tuple[str | None, list[Sight]] = None, []
        self._ended: str | None = None
        """The round that the camera last ended. If a person undoes that, it is theirs to end."""
        self._stock_taken: int | None = None
        """The epoch in which the record was last set against what the camera found on starting."""
        self._redealing: Proposal | None = None
        self._decoder: tuple[object, Decoder] | None = None
        self._weighing: _Weighing | None = None
        self._table_state: object = None
        self._explained_at: float | None = None

    def propose(self, match: Match) -> Proposal | Search | None:
        running = self._follow(match)
        asked, self.hint, self.repairs = self.repairs, self._hint(match), []
        self.unexplained = self._unexplained(running)
        self._stock_taken = self._stock_taken if running.faces else self.table.view.epoch
        if not (running.faces or self._piles.owners) or not (running.round or self._phases.is_dealt(match)):
            return None
        if self._stock_taken != self.table.view.epoch:
            if self.table.view.t - self.table.began < _ALL_READ and not self.finished:
                return None
            self._stock_taken, self._redealing = self.table.view.epoch, self._take_stock(match, running)
            if self._redealing:
                return self._redealing
        stopped = self.finished and self.phase is Phase.GATHERING
        cleared = (stopped or self._phases.next_round(running) is not None) and running.key != self._ended
        weighing = self._weigh(match, running, cleared)
        if (account := weighing.best) is None:
            self.repairs = asked
            return weighing.run
        # A question that is on the phones stays there while it holds, or it would blink under a finger.
        shown = {repair.id for repair in asked}
        offered = list(self._repairs(running, account, shown)) if self.phase is Phase.PLAYING else []
        self.repairs = [repair for repair in offered if repair.id in shown]
        if not (cleared or self.finished) and self._should_wait(running, account):
            return None
        proposal = self._difference(match, running, account)
        if proposal and self._ledger.may_make(match, proposal, self._table_state):
            return proposal
        if running.round and (cleared or (self.finished and running.round.could_be_over())):
            abandoned = len(running.round.cards) < 2 and not _may_have_ended(running.round)
            return Proposal.adding(match, self.seen(End(abandoned=abandoned or None)))
        self.repairs = [repair for repair in offered if repair.id not in self.dismissed]
        return None

    def accepted(self, match: Match, proposal: Proposal, asked: bool = False) -> None:
        running = self._ledger.running
        for entry in proposal.entries:
            if isinstance(entry.event, Card) and entry.id in proposal.bindings:
                if (sight := self.table.sights[proposal.bindings[entry.id][0]]) not in self._piles.shared.cards:
                    self.seats.follow(entry.event.player, sight.quad)
            elif isinstance(entry.event, End):
                self._ended = running.key
                lying = frozenset(self._piles.owners)
                next_round = lying if proposal is self._redealing else self._phases.next_round(running)
                self._retire(running, next_round or frozenset())
            elif isinstance(entry.event, Draw):
                self._drawn.add(entry.id)
        self._ledger.note(match, proposal, revisable=not asked)

    def starts_a_match(self, match: Match) -> bool:
        if phase_of(match.referee) is not Phase.DEALING or match_phase_of(match.referee) is not MatchPhase.WON:
            return False
        self._follow(match)
        return self._phases.is_dealt(match)

    def _follow(self, match: Match) -> Running:
        before = self._ledger.running
        self._ledger.follow(match)
        running = self._ledger.running
        if running.key != before.key:
            key, sights = self._last_round
            if before.faces:
                self._retire(before)
            for sight in sights if running.key == key else ():  # Its end was undone.
                sight.retired = False
        plays = [entry.event.t or 0 for entry in running.faces if isinstance(entry.event, Card)]
        played_at = plays[0] - self._offset if plays else math.inf
        if not plays and (leftovers := self._piles.leftovers):
            self.table.retire(frozenset(self.table.sights.values()) - leftovers)
        self._piles.place(match.referee.seated, played_at, len(running.faces) - len(plays))
        self._phases.follow(match, running)
        self._blind.follow(match.referee.seated)
        self.phase = self._phases.phase
        return running

    def _take_stock(self, match: Match, running: Running) -> Proposal | None:
        piles, view = self._piles, self.table.view
        if running.key == self._ended:
            return None
        lying = {sight: owner for sight, owner in piles.owners.items() if sight.gone_at is None}
        found = Found(
            [(owner, sight.seen.card) for sight, owner in lying.items()],
            {player for player in match.referee.seated if view.hidden and piles.is_hidden(player, view.hidden)},
            one_pile=bool(piles.shared.cards) or (bool(lying) and set(lying.values()) == {None} and not piles.asides),
            is_a_table=bool(lying or view.backs),
        )
        if (entries := dealt_again(match, found, self.seen(End()))) is None:
            return None
        return Proposal(same := in_common(match.entries, entries), len(match.entries), entries[same:])

    def _retire(self, running: Running, keep: frozenset[Sight] = frozenset()) -> None:
        self._last_round = running.key, [sight for sight in self._piles.owners if sight not in keep]
        self.table.retire(keep)
        self._piles.forget()
        self._blind.forget()
        self._ledger.forget_the_round()
        self._draws, self._drawn = {}, set()

    def _bound(self, running: Running) -> dict[str, Sight]:
        sights = {entry.id: self.table.sights.get(self._ledger.tracks.get(entry.id, -1)) for entry in running.faces}
        return {entry_id: sight for entry_id, sight in sights.items() if sight and sight in self._piles.owners}

    def _weigh(self, match: Match, running: Running, cleared: bool) -> _Weighing:
        table, piles, ledger = self.table, self._piles, self._ledger
        spans = self._blind.spans(match.referee.seated)
        blind = [one for one in spans if not one.unchanged]  # Hands come and go too often to search again for each.
        self._table_state = table.changed_at, len(piles.draws), cleared, blind, piles.shared.cards, piles.taken_away
        state = match.entries, self.phase, frozenset(self.dismissed), self.finished, self._table_state
        if not self._weighing or self._weighing.state != state:
            bound, cards = self._bound(running), list(edition_of(match.header).copies)
            evidence = Evidence(piles, self._phases, self.seats, match.referee.seated, cards, self._offset)
            refused = {sight for sight in piles.owners if _missed(sight) in self.dismissed}
            struck = {sight for sight in piles.owners if sight.seen.track in ledger.spoken_for} | refused
            gone = ledger.deleted(match)
            deleted = {one for one in struck if one.seen.track in gone and piles.owners[one] not in ledger.gapless}
            tail = [entry for entry in match.entries[running.start :] if entry.id not in self._drawn | set(ledger.gaps)]
            items = evidence.items(tail, running, bound, ledger.revisable, struck - set(bound.values()), deleted)
            draws = list(self._draw_items(match, running))
            blind = [one for one in spans if one.player not in ledger.gapless]
            search = partial(self._start(match, running).decode, items, draws, blind, cleared)
            self._weighing = _Weighing(state, search, edition_of(match.header), cleared or self.finished, bool(deleted))
        return self._weighing

    def _start(self, match: Match, running: Running) -> Decoder:
        key = match.entries[: running.start], match.referee.seated
        if not self._decoder or self._decoder[0] != key:
            dealt = Readings(edition_of(match.header), len(match.header.players), match.referee.seated)
            start = running.round.public_before(running.start + FIRST_LINE) if running.round else dealt
            self._decoder = key, Decoder(start)
        return self._decoder[1]

    def _draw_items(self, match: Match, running: Running) -> Iterator[Item]:
        """The deal comes from the same pile, so draws count from the first play until the round is decided."""
        if self.phase is Phase.PLAYING and running.round and running.round.cards:
            first = min(self._piles.played_at, default=(running.round.cards[0][1].t or 0) - self._offset)
            self._draws = {t: self.seen(Draw(), t) for t in self._piles.draws if t > first} | self._draws
        if len(self._draws) < _DRAWS_SEEN * (len(set(self._piles.cards) - self._piles.asides) - 1):
            return
        tail = {entry.id for entry in match.entries[running.start :]}
        for t, entry in sorted(self._draws.items()):
            if entry.id in tail or entry.id not in self._drawn:
                yield Item([(entry.event, 0)], (t, t), entry=entry)

    def _should_wait(self, running: Running, account: Account) -> bool:
        """A card that breaks the rules may only be ahead of one that a hand still hides, or be one that was moved."""
        view = self.table.view
        new = [self.table.sights[item.track] for item, _ in account.steps if item.track and not item.entry]
        breaches = [
            before for item, before in account.breaches if not item.entry or item.entry.id not in running.called
        ]
        # A heart waits a moment if it rests on an unseen card, or on one that may have another under it.
        stayed = any(sight.at - (sight.seen.landed_between[0] or sight.at) > _STRIPS_READ for sight in new)
        doubtful = account.gaps > len(self._ledger.gaps) or account.thrown_in or stayed
        if not new:  # A card that seems to go is often only on its way to another place.
            return any(item.entry for item, _ in account.skipped) and view.t - self.table.changed_at < _GRACE
        if not (breaches or (doubtful and account.node.is_decided)):
            return False
        waited = view.t - min(sight.at for sight in new)
        expected = breaches[0].expected() if breaches else account.unseen_from
        hidden = any(view.t - self._blind.hand_at.get(player, -math.inf) < _GRACE for player in expected)
        if hidden or any(sight.may_have_moved for sight in new):
            return waited < _WHILE_HIDDEN
        if breaches and self._piles.may_be_sorting:
            return True
        return waited < (_STRIPS_READ if stayed or any(map(sticks_out_from_under, new)) else _GRACE)

    def _difference(self, match: Match, running: Running, account: Account) -> Proposal | None:
        entries, bindings = list[Entry](), dict[str, tuple[int, ...]]()
        gaps = [entry for entry in match.entries[running.start :] if entry.id in self._ledger.gaps]
        for item, event in account.steps:
            if item.entry and (item.track is None or _says_the_same(item.entry.event, event)):
                entries.append(item.entry)
            elif item.track is not None:
                entry = self.seen(event, self.table.sights[item.track].at)
                entries.append(replace(entry, picture=item.entry.picture if item.entry else None))
                bindings[entry.id] = (item.track,)
            else:
                entries.append(
                    next(
                        (gap for gap in gaps if players_in(gap.event) == players_in(event) and gap not in entries),
                        self.seen(event),
                    )
                )
        new, old = [entry.id for entry in entries], [entry.id for entry in match.entries[running.start :]]
        if new == old:
            return None
        same = next(place for place in range(len(new) + 1) if new[place : place + 1] != old[place : place + 1])
        # Undo is meant for a card or a tap, and not for the order, marks and unseen cards that followed from it.
        undoable = _faces(entries) != _faces(match.entries[running.start :])
        return Proposal(running.start + same, len(match.entries), tuple(entries[same:]), bindings, undoable)

    def _repairs(self, running: Running, account: Account, shown: set[str]) -> Iterator[Repair]:
        t = self.table.view.t
        for item, odds in (one for one in account.skipped if one[0].track and one[0].options and not one[0].entry):
            sight, event = self.table.sights[item.track or -1], item.options[0][0]
            likely = odds >= _LIKELY or (sight.present and item.track in account.strays)
            patience = (
                _WHILE_HIDDEN if t - max(self._blind.hand_at.values(), default=-math.inf) < _GRACE else _ASK_AFTER
            )
            due = sight.now.gone_at is None and (sight.present or t - sight.at > patience or _missed(sight) in shown)
            if likely and due and isinstance(event, Card):
                phrase = Phrase("repair.missed", {"player": event.player, "card": event.card})
                yield Repair(_missed(sight), phrase, (self.seen(event, sight.at),), (sight.seen.track,))
        gone = [key for key, sight in self._bound(running).items() if sight.now in self._piles.taken_away]
        if gone == [(last := running.faces[-1]).id] and isinstance(last.event, Card):
            phrase = Phrase("repair.gone", {"player": last.event.player, "card": last.event.card})
            yield Repair(f"gone{last.id}", phrase, remove=last.id)

    def _unexplained(self, running: Running) -> int | None:
        """A loser's card is often read before the play that beat it, which its player's hand still covers."""
        last, t = running.faces[-1].event if running.faces else None, self.table.view.t
        if self.finished or not (isinstance(last, Card) and last.source == "camera") or last.t == self._explained_at:
            return None
        hidden = any(t - at < _GRACE for player, at in self._blind.hand_at.items() if player != last.player)
        if hidden and self.t - (last.t or 0) < _REASON_WAITS:
            return last.player
        self._explained_at = last.t  # A hand that comes back must not take the reason away again.
        return None

    def _hint(self, match: Match) -> Phrase | None:
        piles, copies = self._piles, edition_of(match.header).copies
        lying = [sight for sight in piles.owners if sight.gone_at is None]
        return Phrase("hint.other_edition") if any(sight.seen.card not in copies for sight in lying) else None

    def told(self, match: Match, entry: Entry) -> Proposal:
        running, face, t = Running.of(match), face_of(entry.event), entry.event.t or 0
        alike = [old for old in running.faces if face and face_of(old.event) == face]
        if face and running.round and alike and (old := alike[-1]).event.source == "camera":
            on_top = old is [other for other in running.faces if getattr(other.event, "player", None) == face[0]][-1]
            recent, illegal = t - (old.event.t or 0) < TAP_LAG, running.round.public.then(entry.event) is None
            # If it is one more after all, a camera that is watching will enter it.
            watched = t - self.t < _ASK_AFTER
            if (recent and illegal) or (on_top and watched and (illegal or recent)):
                merged = replace(entry, event=entry.event.model_copy(update={"t": old.event.t}), picture=old.picture)
                return Proposal(index := match.index(old.id), index + 1, (merged,))
        return Proposal.adding(match, entry)


def _may_have_ended(played: LetterRound) -> bool:
    """Even if its last card went unseen."""
    after = (played.public.then(Gap(player=player)) for player in played.seated)
    return played.could_be_over() or any(one and one.believable(finished=True) for one in after if played.cards)


def _faces(entries: Iterable[Entry]) -> Counter[Face]:
    return Counter(face for entry in entries if (face := face_of(entry.event)))


def _says_the_same(old: Event, new: Event) -> bool:
    return face_of(old) == face_of(new) and getattr(old, "contested", None) == getattr(new, "contested", None)


def _missed(sight: Sight) -> str:
    return f"missed{sight.seen.track}"
