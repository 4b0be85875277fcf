"""An account of a round: which rests were plays, in what order, and what that costs.

Costs are in nats: minus the logarithm of a chance.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from companion.core.events import Aside, Card, Draw, Event, Gap
from companion.core.match import Entry
from companion.games.love_letter.editions import Edition, Effect
from companion.games.love_letter.outcomes import Outcome, outcomes
from companion.games.love_letter.readings import FAR_FETCHED, Readings

ODD_DRAW = 1.2
"""For each step of a reading's cost from draws. More lets a missed draw outweigh a card that was seen."""
REVISION = 0.7
"""Changing what phones have already shown. More keeps a mistake longer, and less makes the record flicker."""
_ODD_GUESS = 3.0
"""A Guard that must have named a Guard."""
_THROWN_AWAY = 2.6
"""Playing the Princess by choice. It is more often the showdown, after a card that went unseen."""
_OWN_PRINCE = 1.5
"""Losing her to one's own Prince, which only a Handmaid on the other side forces."""
_NEARLY = 1.0
"""By which a play may fall short of the likeliest reading, and still have to keep its place in the order."""
_LIKES = 2
"""Known cards that are tried for one rest. More crowd the beam with accounts that give the same record."""
_DRAW = Draw()
_RULED_BY = "event", "player", "card", "role", "target", "guess", "stayed_in"

Again = tuple[int | str, float]
"""A known card that a rest may be, by its last track or else its entry's id, and the cost of that."""


@dataclass(frozen=True, eq=False)
class Item:
    """Something that happened, or may have."""

    options: Sequence[tuple[Event, float]]
    """What it may be, each with its cost."""
    between: tuple[float, float]
    stray: float = math.inf
    """The cost of its being a card that was not played."""
    again: Sequence[Again] = ()
    entry: Entry | None = None
    rank: int = 0
    """Its entry's place on the record."""
    pinned: bool = False
    """A person entered it, so it stays, in its order among their other entries."""
    track: int | None = None
    on_top_of: tuple[int, ...] = ()
    beside: tuple[int, ...] = ()
    """The tracks that went down with it in one movement, and so from one hand."""
    late: bool = False
    """It came once the phones had shown the round as decided."""
    found: bool = False
    """It lay on a pile when the camera started."""
    earlier: float = math.inf
    """The cost of its having come before it seems to have."""
    deeper: float = math.inf
    """The cost of its lying under a card that it seems to lie on."""

    @cached_property
    def least(self) -> float:
        """Its lowest cost. Taking that off makes accounts comparable that have dealt with different items."""
        return min([self.stray, *(cost for _, cost in (*self.options, *self.again))])

    @cached_property
    def is_likely(self) -> bool:
        """Whether the picture alone makes it a play, or nearly."""
        return bool(self.options) and self.options[0][1] <= self.least + _NEARLY


@dataclass(frozen=True)
class Blind:
    """A time in which a card could have reached a player's pile unseen."""

    player: int
    between: tuple[float, float]
    under: int | None = None
    """The track that would lie on it."""
    unchanged: bool = False
    """The pile has shown again as it was, so the card can only be the twin of the one on top."""


def _cost_of(reading: int) -> float:
    assumed, draws = divmod(reading, FAR_FETCHED)
    return _ODD_GUESS * assumed + ODD_DRAW * draws


class Node:
    """The readings after some events. Each is worked out once, however many accounts pass through it."""

    def __init__(self, readings: Readings) -> None:
        self.readings = readings
        self._next: dict[tuple[object, ...], Node | None] = {}
        self.cost = _cost_of(readings.cost)

    def after(self, event: Event, breach: bool = False) -> "Node | None":
        """None if the event is illegal, unless a `breach` is allowed."""
        if not isinstance(event, Card | Aside | Draw | Gap):
            return self
        key = (breach, *map(vars(event).get, _RULED_BY))
        if key not in self._next:
            readings = self.readings.then(event, breach)
            self._next[key] = None if readings is None else Node(readings)
        return self._next[key]

    def cost_of_giving_up(self, event: Event, before: "Account") -> float:
        """If this is most likely the Princess, played by choice or discarded for her holder's own Prince."""
        if not isinstance(event, Card):
            return 0
        last = next((one for _, one in reversed(before.steps) if isinstance(one, Card | Gap)), None)
        effects = self.readings.edition.effect
        own_last = effects[last.card] if isinstance(last, Card) and last.player == event.player else None
        if own_last == Effect.PRINCESS:
            return 0 if before.thrown_in else _THROWN_AWAY  # It passed for a shown one, until the hand followed it.
        if effects[event.card] != Effect.PRINCESS:
            return 0
        roles = {"play": _THROWN_AWAY, "show": 0, "discard": _OWN_PRINCE * (own_last == Effect.PRINCE)}
        nodes = ((self.after(event.model_copy(update={"role": role})), odd) for role, odd in roles.items())
        costs = [(node.cost, odd) for node, odd in nodes if node]
        return min(map(sum, costs), default=0) - min((cost for cost, _ in costs), default=0)

    @cached_property
    def cost_of_ending(self) -> float:
        """How far the draws speak against the round's being over."""
        finished = self.readings.cost_of_finishing
        return math.inf if finished is None else _cost_of(finished) - self.cost

    @cached_property
    def is_decided(self) -> bool:
        return all(reading.finished for reading in self.readings.believable())


@dataclass(frozen=True)
class Account:
    node: Node
    left: tuple[Item, ...]
    draws: tuple[Item, ...]
    own_cost: float = 0
    steps: tuple[tuple[Item, Event], ...] = ()
    breaches: tuple[tuple[Item, Readings], ...] = ()
    """Each item that broke the rules, with the readings before it."""
    skipped: tuple[tuple[Item, float], ...] = ()
    """Each item that is no play, with how much likelier the picture alone makes it one."""
    moved: frozenset[int | str] = frozenset()
    """The rests, and the entries, whose cards have been seen again."""
    strays: frozenset[int | str | None] = frozenset()
    """The rests of cards that are not on the record."""
    reordered: bool = False
    """It has the record's entries in another order."""
    thrown_in: bool = False
    """Somebody plays the Princess by choice in it."""
    played_on: bool = False
    """It has the round end before a card that the table laid as if play went on."""

    @property
    def cost(self) -> float:
        return self.own_cost + self.node.cost

    @property
    def gaps(self) -> int:
        return sum(isinstance(event, Gap) for _, event in self.steps)

    @property
    def unseen_from(self) -> set[int]:
        return {event.player for _, event in self.steps if isinstance(event, Gap) and event.player is not None}

    @property
    def _was_joined_late(self) -> bool:
        """Whether cards lay on the piles when the camera started, and no earlier record accounts for them."""
        cards = [item for item, event in self.steps if isinstance(event, Card)]
        has_no_place = any(item.found and item.track in self.strays for item, _ in self.skipped)
        return has_no_place or (any(item.found for item in cards) and cards[0].track is not None)

    def result(self, edition: Edition, cleared: bool) -> set[Outcome]:
        """Empty while play may go on, which it does not once the table has been `cleared`."""
        cards = [event for _, event in self.steps if isinstance(event, Card)]
        finished = self.node.readings.believable(finished=True) if cleared or self.node.is_decided else []
        return outcomes(edition, finished, cards, ())

    def contested_by(self, rivals: Sequence["Account"], edition: Edition, cleared: bool, overruled: bool) -> "Account":
        """If it gives a heart that one of the `rivals` does not, with the card marked at which they part."""
        seen = [place for place, (item, event) in enumerate(self.steps) if item.track and isinstance(event, Card)]
        result = self.result(edition, cleared)
        results = ((rival, rival.result(edition, cleared)) for rival in rivals)
        # Once the table has been cleared, an account in which play goes on names no other winner.
        other = next((rival for rival, its in results if its != result and (its or not cleared)), None)
        theirs = [step for step in (other or self).steps if not isinstance(step[1], Draw)]
        # No later play shows whether one unseen card near the end was really two.
        ends_unseen = any(isinstance(event, Gap) for _, event in theirs[-2:])
        cut_short = self.played_on or self.node.cost_of_ending > ODD_DRAW
        is_close = len(result) == 1 and (other or ends_unseen or cut_short)
        # No rival can put back a card that somebody deleted, or the plays from before the camera started.
        lacks_cards = (overruled and self.gaps) or self._was_joined_late
        if not (seen and result and (is_close or lacks_cards)):
            return self
        ours = [place for place, step in enumerate(self.steps) if not isinstance(step[1], Draw)]
        parting = next((p for p, step in zip(ours, theirs, strict=False) if self.steps[p] != step), len(self.steps))
        place = next((place for place in seen if place >= parting), seen[-1])
        item, event = (steps := list(self.steps))[place]
        steps[place] = item, event.model_copy(update={"contested": True})
        return replace(self, steps=tuple(steps))

    def __str__(self) -> str:
        told = [(item, event) for item, event in self.steps if isinstance(event, Card | Gap)]
        breaches = [item for item, _ in self.breaches]
        plays = [f"{e.player}:{getattr(e, 'card', '?')}{'!' * (item in breaches)}" for item, e in told]
        return f"{' '.join(plays)}, leaving out tracks {[item.track for item, _ in self.skipped]}"

    def may_repeat(self, player: int) -> bool:
        """Whether this player could now lay the like of their last card."""
        laid = [event.card for _, event in self.steps if isinstance(event, Card) and event.player == player]
        return bool(laid and self.node.after(Card(player=player, card=laid[-1])))

    def known_as(self, item: Item) -> list[Again]:
        """The likeliest cards that `item` may be. A card is in one place, so each rest has one successor."""
        taken = {*self.moved, *(other.track for other in self.left)}
        return sorted((again for again in item.again if again[0] not in taken), key=lambda again: again[1])[:_LIKES]

    def without_first(self, cost: float, known: int | str | None = None, asks: bool = True) -> "Account":
        """With its first item as the `known` card, or else as a stray."""
        item = self.left[0]
        return replace(
            self,
            left=self.left[1:],
            own_cost=self.own_cost + cost - item.least + REVISION * bool(item.entry),
            skipped=(*self.skipped, (item, cost - item.options[0][1] if item.options and asks else -math.inf)),
            moved=self.moved if known is None else self.moved | {known},
            strays=self.strays | {item.track} if known is None or known in self.strays else self.strays,
        )

    def with_draws(self, count: int) -> "Account":
        if not count:
            return self
        node, taken = self.node, self.draws[:count]
        for _ in taken:
            node = node.after(_DRAW) or node
        steps = (*self.steps, *((draw, draw.options[0][0]) for draw in taken))
        return replace(self, node=node, draws=self.draws[count:], steps=steps)
