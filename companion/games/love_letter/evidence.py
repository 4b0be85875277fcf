"""Sets the cards on the piles against the round's entries, as the items of which an account is made."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

import numpy as np

from companion.core.events import Aside, Card, Event
from companion.core.match import Entry
from companion.games.love_letter.accounts import Item
from companion.games.love_letter.ledger import face_of
from companion.games.love_letter.phases import Phases
from companion.games.love_letter.piles import Piles
from companion.games.seats import Seats
from companion.games.sightings import Sight
from vision.geometry import centre

TAP_LAG = 20.0
"""Seconds by which a tap may come before or after its card."""
# Chances that a card is one more than the record has.
PRESENT = 0.35
"""It lay there when the camera started."""
_TAPPED, _TAPPED_EARLIER = 0.02, 0.6
"""Somebody has tapped in such a card; and the same, but others have played since."""
_TAKEN_UP = 0.5
"""It has left the table again."""
_GATHERED = 0.3
"""It came while the piles were beginning to be gathered."""
_SWEPT_IN = 0.1
"""It was first seen where the set-aside card lay."""
_BY_A_STRIP, _BY_A_SLIVER = 0.9995, 0.97
"""It was named by the part that another leaves; and the same, but by too little to accuse anybody, or on its twin,
which may only have been pushed."""
_ASTRAY = 0.4
"""It lies far from its player's pile, as the set-aside card does when somebody turns it up."""
_REPLAYED = 0.9
"""It was taken off the record, and has been lifted and laid again."""
_SETTLED = 3.0
"""Seconds."""
_RIVAL, _NEIGHBOUR = 2.0, 2.5
"""Costs of reading a card as one that it resembles, and as the next player's where it lies between the two."""
_WHOSE_ARM = 1.5
"""The cost of the second likeliest arm, below which a card's owner is in doubt."""
_STRIP, _UNCOVERED, _PUSHED_OUT = 0.8, 2.0, 4.2
"""A card of which less than this share showed takes its time from the card on it. These are the costs of its having
lain there before, and of its having been pushed out from deeper in the pile."""
_SLIVER = 0.2
"""The share of a card below which it may be taken for another. A higher one lets more cheats pass for misreads."""
_SLOW, _LONG_UNDER_A_HAND = 2.0, 4.5
"""Seconds of being hidden after which a card's time is in doubt, since a hand that rests is taken for the table; and
the cost of that."""
_REACHES = 1.0
"""Seconds from a hand hiding a place to its card lying there. A hand that stays has most often brought one."""


def _is_strip(sight: Sight) -> bool:
    return sight.seen.showing < _STRIP


def _likeliest(item: Item) -> float:
    """When it most likely happened."""
    earliest, latest = item.between
    return latest if item.pinned or earliest == -math.inf else min(latest, earliest + _REACHES)


class Evidence:
    def __init__(
        self, piles: Piles, phases: Phases, seats: Seats, seated: Sequence[int], cards: Sequence[str], offset: float
    ) -> None:
        """`offset` takes the camera's clock to the match's."""
        self._piles, self._seats, self._seated, self._cards, self._offset = piles, seats, seated, cards, offset
        self._phases = phases

    def time_of(self, entry: Entry) -> float | None:
        return None if entry.event.t is None else entry.event.t - self._offset

    def event(self, sight: Sight, card: str | None = None) -> Card | Aside:
        owner, card = self._piles.owners[sight], card or sight.seen.card
        return Aside(card=card) if owner is None else Card(player=owner, card=card)

    def chances(self, faces: Sequence[Entry], bound: Mapping[str, Sight], struck: set[Sight]) -> dict[Sight, float]:
        """For each card that has no entry, the chance that it should. A person has ruled out those `struck`."""
        chances, free, cards = {}, [entry for entry in faces if entry.id not in bound], self._piles.cards
        for sight, owner in self._piles.owners.items():
            if sight in bound.values() or sight in struck or sight.seen.card not in self._cards:
                continue
            if owner is None and sight not in self._piles.asides:
                continue
            chance = min(sight.first.p_new if sight in cards else sight.p_new, self._by_its_place(sight))
            if sight.origin in struck and sight.at - (sight.origin.gone_at or math.inf) > 0.5:
                chance = _REPLAYED
            if self._is_taken_up(sight):  # As it would be with an entry, or the two would take turns for ever.
                chance = min(chance, _TAKEN_UP)
            if sight.present:
                chance = min(chance, PRESENT) * (sight.now.gone_at is None)
            if (chance > 0.2 or sight.present) and (entry := self._tap_of(sight, free)):
                free.remove(entry)
                landed = sight.seen.landed_between[0] or -math.inf
                since = [self.time_of(later) or math.inf for later in faces[faces.index(entry) + 1 :]]
                chance = min(
                    chance, _TAPPED_EARLIER if any(t < landed for t in since) else _TAPPED * (not sight.present)
                )
            chances[sight] = chance
        return chances

    def _by_its_place(self, sight: Sight) -> float:
        if sight.at > self._phases.gathering_at:
            return 0
        if sight.origin and self._piles.owners.get(sight.first) is None and self._piles.is_turned_up(sight.first):
            return _SWEPT_IN
        landed = sight.seen.landed_between[1]
        if (landed if sight.at - landed < _SETTLED else sight.at) > self._phases.disturbed_at:
            return _GATHERED
        if self._piles.is_astray(sight, self._seated, self._phases.decided_at):
            return _ASTRAY
        if not _is_strip(sight):
            return 1
        below = [one.seen.card for one in self._piles.owners if one.seen.track in sight.laid_on]
        return _BY_A_SLIVER if sight.seen.showing < _SLIVER or below[-1:] == [sight.seen.card] else _BY_A_STRIP

    def _tap_of(self, sight: Sight, entries: Sequence[Entry]) -> Entry | None:
        landed, face = sight.seen.landed_between[0], face_of(self.event(sight))
        for entry in entries:
            t = self.time_of(entry)
            timely = landed is None or (entry.event.source != "camera" and (t is None or t > landed - TAP_LAG))
            anybodys = sight in self._piles.shared.cards and getattr(entry.event, "card", None) == sight.seen.card
            if timely and (anybodys or face_of(entry.event) == face):
                return entry
        return None

    def items(
        self, tail: Sequence[Entry], bound: Mapping[str, Sight], chances: Mapping[Sight, float], called: Set[str]
    ) -> list[Item]:
        """The entries that may still be revised and the cards that have none, in their likeliest order."""
        items: list[Item] = []
        for entry in tail:
            if sight := bound.get(entry.id):
                chance = _TAKEN_UP if sight.present else min(sight.first.p_new, self._by_its_place(sight))
                chance = max(chance, _GATHERED) if sight.origin or sight.at > self._phases.disturbed_at else chance
                taken_up = self._is_taken_up(sight) and entry.id not in called
                items.append(self._item(sight, _TAKEN_UP if taken_up else chance, entry))
            else:
                t = self.time_of(entry)
                t = (items[-1].between[1] if items else -math.inf) if t is None else t
                lag = TAP_LAG if face_of(entry.event) else 0
                items.append(Item([(entry.event, 0)], (t - lag, t), entry=entry, pinned=True))
        for sight in sorted((sight for sight in chances if chances[sight] > 0), key=self._order):
            item = self._item(sight, chances[sight])
            later = (
                place
                for place, other in enumerate(items)
                if (sight.seen.track in other.on_top_of and item.between[0] <= other.between[1])
                or (other.entry and _likeliest(other) > _likeliest(item) and other.track not in item.on_top_of)
            )
            under = [place + 1 for place, other in enumerate(items) if other.track in item.on_top_of]
            items.insert(max([next(later, len(items)), *under]), item)
        return items

    def _is_taken_up(self, sight: Sight) -> bool:
        """Whether it alone has left the table. Once the round is decided, an earlier card goes to be gathered."""
        others = [other for other in self._piles.cards if other.now is not sight.now]
        if (gone_at := sight.now.gone_at) is None or any(other.now.gone_at is not None for other in others):
            return False
        return gone_at < self._phases.decided_at or all(other.at < sight.at for other in others)

    def _order(self, sight: Sight) -> tuple[int, float]:
        """Cards laid side by side in one movement go from the player's left."""
        owner = self._piles.owners[sight]
        rightwards = np.array([1, 0]) if owner is None else self._seats.rightwards(owner)
        return round(10 * _likeliest(self._item(sight, 1))), float(centre(sight.quad) @ rightwards)

    def _item(self, sight: Sight, chance: float, entry: Entry | None = None) -> Item:
        seen, cost, event = sight.seen, -math.log(chance), self.event(sight)
        others = [(self.event(sight, rival), _RIVAL) for rival in seen.rivals if rival in self._cards]
        if isinstance(event, Card) and sight in self._piles.shared.cards:
            _, *less_likely = self._piles.shared.costs(sight.first, self._seated).items()
            others += [(Card(player=player, card=seen.card, unsure=True), extra) for player, extra in less_likely]
            event = event.model_copy(update={"unsure": less_likely[0][1] < _WHOSE_ARM or None})
        elif isinstance(event, Card) and not seen.on_top_of:
            neighbour = self._seats.runner_up(sight.quad, self._seated)
            others += [] if neighbour is None else [(Card(player=neighbour, card=seen.card), _NEIGHBOUR)]
        options: list[tuple[Event, float]] = [(one, cost + extra) for one, extra in [(event, 0.0), *others]]
        earliest, latest = seen.landed_between
        earliest = -math.inf if earliest is None else min(earliest, latest)
        # A round that has stood decided is not reopened for a card that nobody had seen by then.
        between = latest if latest > self._phases.decided_at + _SETTLED else earliest, latest
        skip = math.inf if chance >= 1 else -math.log(1 - chance)
        item = Item(options, between, skip, entry, track=seen.track, on_top_of=tuple(sight.laid_on))
        if between[0] != earliest or chance <= _TAKEN_UP:
            return item
        if _is_strip(sight):
            return replace(item, earlier=_UNCOVERED, deeper=_PUSHED_OUT)
        return replace(item, earlier=_LONG_UNDER_A_HAND) if latest - earliest > _SLOW else item
