"""Sets the cards on the piles against the round's entries, as the items of which an account is made."""

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

import numpy as np

from companion.core.events import Aside, Card, Event, Gap
from companion.core.match import Entry
from companion.core.phases import Phase
from companion.games.love_letter.accounts import Again, Item
from companion.games.love_letter.decoder import ONE_MOVEMENT
from companion.games.love_letter.ledger import TAP_LAG, Running, face_of
from companion.games.love_letter.phases import Phases
from companion.games.love_letter.piles import Piles
from companion.games.seats import Seats
from companion.games.sight import Sight
from vision.geometry import centre

# Chances that a card which is none of the known ones was played.
_PRESENT = 0.35
"""It lay there when the camera started."""
_IN_A_PAUSE = 0.2
"""It came while the camera was paused. It counts only if the plays after it would otherwise break the rules."""
_TAKEN_UP = 0.5
"""It has left the table again."""
_GATHERED = 0.3
"""It came while the piles were beginning to be gathered."""
_SWEPT_IN = 0.1
"""It was first seen where the set-aside card lay."""
_BY_A_STRIP = 0.9995
"""It was named by the part that another leaves. Less lets a cheat's lower card be left out."""
_MAYBE_OLD = 0.97
"""It can accuse nobody: it lies on its twin, or it came to light when its pile was pushed."""
_BY_A_SLIVER = 0.8
"""It was named by very little. With more, the table is asked about each sliver that the rules leave out."""
_BY_A_GUESS = 0.5
"""The same, and it resembles other cards as well. Only the rules can say."""
_IN_THE_MIDDLE = 0.15
"""It lies on nobody's pile. More ends a round with a card that somebody turned up."""
_WHERE_THE_SPARE_LAY = 0.03
"""It lies where the set-aside card did."""
_ASTRAY = 0.4
"""It lies far from its player's pile, as the set-aside card does when somebody turns it up."""
# Costs of its being a known one, as in `sameness.py`.
_TAPPED = -3.9
"""Somebody has tapped in such a card."""
_TAPPED_EARLIER = 0.4
"""The same, but others have played since."""
_FOUND = -7.0
"""The record has such a card, which a camera that has just started should find."""
_PUT_BACK = -2.0
"""It did not find that card, which lay under others, or in a pile that was then in somebody's hand."""
_REPLAYED = 2.2
"""A card that was taken off the record has been lifted, and this is laid in its place."""
_LIFTED = 0.5
"""Seconds for which it must have been away. Less takes a nudge for that."""
_SETTLED = 3.0
"""Seconds after which a card that landed is usually read, and a decided round stands."""
_RIVAL = 2.0
"""The cost of reading a card as one that it resembles. Less lets a look-alike excuse a cheat."""
_NEIGHBOUR = 2.5
"""The cost of its being the next player's, where it lies between the two."""
_WHOSE_ARM = 1.5
"""The cost of the second likeliest arm, below which a card's owner is in doubt."""
_UNCOVERED = 2.0
"""The cost of a strip's having lain there before the card on it came, if its pile has been pushed."""
_PUSHED_OUT = 4.2
"""The same if it has not, or if the push must have brought it from deeper in the pile."""
_SLIVER = 0.2
"""The share of a card below which it may be taken for another. A higher one lets more cheats pass for misreads."""
_DELETED_BY_MISTAKE = 1.5
"""The cost of a card having been played where a deleted one still lies. Less puts a ? for each that is deleted."""
_REACHES = 1.0
"""Seconds from a hand hiding a place to its card lying there. A hand that stays has most often brought one."""


def _likeliest(item: Item) -> float:
    """When it most likely happened."""
    earliest, latest = item.between
    return latest if item.pinned or earliest == -math.inf else min(latest, earliest + _REACHES)


def _place_of(item: Item, items: Sequence[Item]) -> int:
    """Among the taps and the rests that landed before it, unless what lies on what says otherwise."""

    def comes_later(other: Item) -> bool:
        if other.pinned:
            # A tapped card goes by its time, or an account that once moved it would rule out those that do not.
            is_timed = other.entry and other.entry.event.t is not None and face_of(other.entry.event)
            return other.rank > item.rank if item.entry and not is_timed else _likeliest(other) > _likeliest(item)
        return item.track in other.on_top_of and item.between[0] <= other.between[1]

    before = {*item.on_top_of, *(track for track, cost in item.again if cost <= 0)}
    under = [place + 1 for place, other in enumerate(items) if other.track in before]
    return max([next((place for place, other in enumerate(items) if comes_later(other)), len(items)), *under])


def _cost(chance: float) -> float:
    return -math.log(chance) if chance > 0 else math.inf


class Evidence:
    def __init__(
        self, piles: Piles, phases: Phases, seats: Seats, seated: Sequence[int], cards: Sequence[str], offset: float
    ) -> None:
        """`offset` takes the camera's clock to the match's."""
        self._piles, self._seats, self._seated, self._cards, self._offset = piles, seats, seated, cards, offset
        self._phases, self._taken_away = phases, piles.taken_away

    def items(
        self,
        tail: Sequence[Entry],
        running: Running,
        bound: Mapping[str, Sight],
        loose: Set[str],
        struck: Set[Sight],
        deleted: Set[Sight],
    ) -> list[Item]:
        """The entries of the `tail` and the rests that have none, in their likeliest order.

        `bound` has the rest of each entry, by its id, and those that are `loose` may be revised. A person has ruled
        out the rests that are `struck`. Those of them that were only `deleted` may still stand for some card.
        """
        items, seen, t = list[Item](), dict[Sight, Item](), -math.inf
        for rank, entry in enumerate(tail):
            if entry.id in loose and (sight := bound.get(entry.id)):
                chance = _TAKEN_UP if sight.present else max(_GATHERED, self._chance(sight, entry.id in running.called))
                item = self._item(sight, chance, struck)
                seen[sight], t = replace(item, entry=entry, rank=rank), item.between[1]
            else:
                t = t if (tapped_at := self._time_of(entry)) is None else tapped_at
                between = t - TAP_LAG * bool(face_of(entry.event)), t
                if (sight := bound.get(entry.id)) and not sight.present:
                    between = self._between(sight)  # A person has named this card, and the camera knows when it came.
                items.append(Item([(entry.event, 0)], between, entry=entry, rank=rank, pinned=True))
        spoken_for = {*bound.values(), *struck}
        for sight in self._piles.owners:
            if sight not in spoken_for and sight.seen.card in self._cards and sight.at <= self._phases.gathering_at:
                item = self._item(sight, self._chance(sight), struck)
                seen[sight] = replace(item, again=(*item.again, *self._entries_of(sight, running.faces, bound)))
            elif sight in deleted and (owner := self._piles.owners[sight]) is not None and not self._is_taken_up(sight):
                seen[sight] = Item([(Gap(player=owner), _DELETED_BY_MISTAKE)], self._between(sight), stray=0)
        for sight in sorted(seen, key=self._order):
            items.insert(_place_of(seen[sight], items), seen[sight])
        return items

    def _time_of(self, entry: Entry) -> float | None:
        return None if entry.event.t is None else entry.event.t - self._offset

    def _event(self, sight: Sight) -> Card | Aside:
        owner, card = self._piles.owners[sight], sight.seen.card
        return Aside(card=card) if owner is None else Card(player=owner, card=card)

    def _is_in_the_middle(self, sight: Sight) -> bool:
        return self._piles.owners[sight] is None and sight not in self._piles.asides

    def _chance(self, sight: Sight, called: bool = False) -> float:
        """That it belongs on the record, if it is no known card."""
        if self._is_in_the_middle(sight):
            in_play = (
                self._phases.phase is not Phase.DEALING and sight.at < self._phases.decided_at and not sight.present
            )
            return in_play * (_WHERE_THE_SPARE_LAY if self._piles.is_turned_up(sight) else _IN_THE_MIDDLE)
        if sight.first.in_a_pause:
            return _IN_A_PAUSE
        if sight.present:
            return _PRESENT * (sight.now.gone_at is None)
        if sight.first.present and self._phases.phase is Phase.DEALING:
            return 0  # The last game's cards are being gathered.
        taken_up = self._is_taken_up(sight) and not called
        return min(sight.seen.real, self._by_its_place(sight), _TAKEN_UP if taken_up else 1)

    def _by_its_place(self, sight: Sight) -> float:
        if sight.origin and self._piles.owners.get(sight.first) is None and self._piles.is_turned_up(sight.first):
            return _SWEPT_IN
        landed = sight.seen.landed_between[1]
        if (sight.at if sight.likes and sight.at - landed > _SETTLED else landed) > self._phases.disturbed_at:
            return _GATHERED
        if self._piles.is_astray(sight, self._seated, self._phases.decided_at):
            return _ASTRAY
        if not sight.is_strip:
            return 1
        below = [one.seen.card for one in self._piles.owners if one.seen.track in sight.laid_on]
        if sight.seen.showing < _SLIVER:
            return _BY_A_GUESS if sight.seen.rivals else _BY_A_SLIVER
        return _MAYBE_OLD if below[-1:] == [sight.seen.card] or self._was_pushed(sight) else _BY_A_STRIP

    def _entries_of(self, sight: Sight, faces: Sequence[Entry], bound: Mapping[str, Sight]) -> Iterator[Again]:
        """The entries with no rest of their own that may be of this card."""
        landed, face = sight.seen.landed_between[0], face_of(self._event(sight))
        owners = self._piles.owners
        was_found = any(one.present and owners[one] == owners[sight] for one in owners)
        for place, entry in enumerate(faces):
            anybodys = sight in self._piles.shared.cards and getattr(entry.event, "card", None) == sight.seen.card
            if entry.id in bound or not (anybodys or face_of(entry.event) == face):
                continue
            if landed is None:
                yield entry.id, _FOUND
            elif entry.event.source == "camera":
                if sight.is_strip or not was_found:
                    yield entry.id, _PUT_BACK
            elif (self._time_of(entry) or math.inf) > landed - TAP_LAG:
                played_since = any((self._time_of(later) or math.inf) < landed for later in faces[place + 1 :])
                yield entry.id, _TAPPED_EARLIER if played_since else _TAPPED

    def _is_taken_up(self, sight: Sight) -> bool:
        """Whether it alone has left the table. Once the round is decided, an earlier card goes to be gathered."""
        others = [other for other in self._piles.cards if other.now is not sight.now]
        if sight.now not in self._taken_away or any(other.now.gone_at is not None for other in others):
            return False
        if any(other.origin and sight.now.seen.track in other.laid_on for other in self._piles.owners):
            return False  # It went out of sight when its pile was pushed.
        return (sight.now.gone_at or 0) < self._phases.decided_at or all(other.at < sight.at for other in others)

    def _order(self, sight: Sight) -> tuple[int, float]:
        """Cards laid side by side in one movement go from the player's left."""
        owner = self._piles.owners[sight]
        rightwards = np.array([1, 0]) if owner is None else self._seats.rightwards(owner)
        return round(10 * _likeliest(Item((), self._between(sight)))), float(centre(sight.quad) @ rightwards)

    def _between(self, sight: Sight) -> tuple[float, float]:
        earliest, latest = sight.seen.landed_between
        if latest > self._phases.decided_at + _SETTLED:
            return latest, latest  # A round that has stood decided is not reopened for a card that nobody had seen.
        below = [one.seen.landed_between[0] for one in self._piles.owners if one.seen.track in sight.laid_on]
        since = [t for t in (earliest, *(() if sight.is_strip else below[:1])) if t is not None]
        return -math.inf if earliest is None else min(max(since), latest), latest

    def _options(self, sight: Sight) -> list[tuple[Event, float]]:
        seen, event = sight.seen, self._event(sight)
        others: list[tuple[Event, float]] = []
        if sight in self._piles.shared.cards or self._is_in_the_middle(sight):
            (likeliest, _), *less_likely = self._piles.shared.costs(sight, self._seated).items()
            others = [(Card(player=player, card=seen.card, unsure=True), extra) for player, extra in less_likely]
            event = Card(player=likeliest, card=seen.card, unsure=less_likely[0][1] < _WHOSE_ARM or None)
        elif isinstance(event, Card) and not seen.on_top_of:
            neighbour = self._seats.runner_up(sight.quad, self._seated)
            others = [] if neighbour is None else [(Card(player=neighbour, card=seen.card), _NEIGHBOUR)]
        rivals = [(event.model_copy(update={"card": card}), _RIVAL) for card in seen.rivals if card in self._cards]
        return [(event, 0), *rivals, *others]

    def _was_pushed(self, sight: Sight) -> bool:
        return any(one.origin for one in self._piles.owners if one.came_with(sight))

    def _is_laid_again(self, sight: Sight, old: Sight) -> bool:
        """On purpose, and not as one of a pile that was lifted."""
        gone_at, others = old.gone_at or math.inf, (one for one in self._piles.owners if one is not old)
        return sight.at - gone_at > _LIFTED and not any(abs((one.gone_at or 0) - gone_at) < _SETTLED for one in others)

    def _item(self, sight: Sight, chance: float, struck: Set[Sight]) -> Item:
        chance = 0 if sight in self._piles.sorted else chance
        options = [(event, extra + _cost(chance)) for event, extra in self._options(sight)] if chance else []
        again = [
            (old.seen.track, _REPLAYED if old in struck and self._is_laid_again(sight, old) else cost)
            for old, cost in sight.likes.items()
        ]
        between = self._between(sight)
        item = Item(options, between, _cost(1 - chance), again, track=sight.seen.track, on_top_of=tuple(sight.laid_on))
        found = sight.present and self._piles.owners[sight] is not None
        item = replace(item, late=between[1] > self._phases.decided_at, found=found)
        if sight.hidden_for < ONE_MOVEMENT and not sight.present and not self._was_pushed(sight):
            item = replace(item, beside=tuple(one.seen.track for one in self._piles.owners if one.came_with(sight)))
        if not sight.is_strip or chance <= _TAKEN_UP or between[1] > self._phases.decided_at + _SETTLED:
            return item
        pushed = self._was_pushed(sight)
        return replace(item, earlier=_UNCOVERED if pushed else _PUSHED_OUT, deeper=_PUSHED_OUT if pushed else math.inf)
