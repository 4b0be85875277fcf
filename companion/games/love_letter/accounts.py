"""Finds the likeliest account of a round from what was seen and tapped, with a small beam over the public readings.

Costs are in nats: minus the logarithm of a chance.
"""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from companion.core.events import Aside, Card, Draw, Event, Gap
from companion.core.match import Entry
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.outcomes import Outcome, outcomes
from companion.games.love_letter.readings import FAR_FETCHED, Readings

CHEAT = 7.0
"""Finite, so that the rules never explain away a card that was plainly seen."""
_MARGIN = 2.0
"""By which an account must beat another to rule it out. A wider one asks more often, and gives fewer wrong hearts."""
_MARGIN_AFTER_A_MISS = 4.0
"""The same in a round with an unseen card: a camera that has missed one is likely to have missed another."""
_UNFINISHED = 3.5
"""A round that was cleared away before it could be over."""
ONE_MOVEMENT, _STAYED = 0.9, 3.0
_UNSEEN = (0.0, 5.4), (ONE_MOVEMENT, 3.6), (_STAYED, 2.2)
"""A card that nobody saw, by the seconds for which its pile was covered: it went down with the next in one movement;
the hand had time to lay two; the hand stayed."""
_ON_ITS_TWIN = 5.8
"""A card that left its pile looking the same, where a draw too many, or a hand that stayed, speaks for it."""
_THROWN_AWAY = 2.6
"""Playing the Princess by choice. It is more often the showdown, after a card that went unseen."""
_OWN_PRINCE = 1.5
"""Losing her to one's own Prince, which only a Handmaid on the other side forces."""
_AFTERWARDS = 2.0
"""A card at a seat after the round is decided."""
_STILL_A_STRAY = 3.0
"""The most that it costs to leave out a card that has been left out before, wherever it lies now."""
_ODD_DRAW, _ODD_GUESS = 1.2, 3.0
"""For each step of a reading's cost from draws, and for a Guard that must have named a Guard."""
_SWAP, _REVISION = 0.4, 0.7
"""Taking two cards in the less likely order; and changing what phones have already shown."""
_MOST_SWAPS = 3
"""A card that was hidden for long could have come at any time, so passing more than this many costs no more."""
_TOGETHER = 0.25
"""Seconds within which the order of two landings is not known."""
_LIKES = 2
"""Known cards that are tried for one rest. More crowd the beam with accounts that give the same record."""
_WIDTH, _ALIKE = 14, 3
"""Accounts that are kept at each step, and how many of them may have the same cards. More of those would crowd out
the one that leaves a doubtful card out."""
_log = logging.getLogger(__name__)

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
    pinned: bool = False
    """A person entered it, so it stays, in its order among their other entries."""
    track: int | None = None
    on_top_of: tuple[int, ...] = ()
    earlier: float = math.inf
    """The cost of its having come before it seems to have."""
    deeper: float = math.inf
    """The cost of its lying under a card that it seems to lie on."""

    @cached_property
    def least(self) -> float:
        """Its lowest cost. Taking that off makes accounts comparable that have dealt with different items."""
        return min(self.stray, *(cost for _, cost in (*self.options, *self.again)), math.inf)

    @property
    def is_likely(self) -> bool:
        """Whether the picture alone makes it a play."""
        return bool(self.options) and self.options[0][1] <= self.least


@dataclass(frozen=True)
class Blind:
    """A time in which a card could have reached a player's pile unseen."""

    player: int
    between: tuple[float, float]
    under: int | None = None
    """The track that would lie on it."""
    unchanged: bool = False
    """The pile has shown again as it was, so the card can only be the twin of the one on top."""


class _Node:
    """The readings after some events. Each is worked out once, however many accounts pass through it."""

    def __init__(self, readings: Readings) -> None:
        self.readings = readings
        self._next: dict[tuple[object, ...], _Node | None] = {}
        assumed, draws = divmod(readings.cost, FAR_FETCHED)
        self.cost = _ODD_GUESS * assumed + _ODD_DRAW * draws

    def after(self, event: Event, breach: bool = False) -> "_Node | None":
        """None if the event is illegal, unless a `breach` is allowed."""
        if not isinstance(event, Card | Aside | Draw | Gap):
            return self
        fields = ("event", "player", "card", "role", "target", "guess", "stayed_in")
        key = (breach, *(getattr(event, name, None) for name in fields))
        if key not in self._next:
            readings = self.readings.then(event, breach)
            self._next[key] = None if readings is None else _Node(readings)
        return self._next[key]

    def cost_of_giving_up(self, event: Event, before: "Account") -> float:
        """If this can only be the Princess, played by choice or discarded for her holder's own Prince."""
        if not isinstance(event, Card):
            return 0
        last = next((one for _, one in reversed(before.steps) if isinstance(one, Card | Gap)), None)
        if isinstance(last, Card) and (last.player, last.card) == (event.player, "princess"):
            return 0 if before.thrown_in else _THROWN_AWAY  # It passed for a shown one, until the hand followed it.
        if event.card != "princess":
            return 0
        shown, forced = (self.after(event.model_copy(update={"role": role})) for role in ("show", "discard"))
        own_prince = isinstance(last, Card) and (last.player, last.card) == (event.player, "prince")
        return 0 if shown else _THROWN_AWAY if not forced else _OWN_PRINCE * own_prince

    @property
    def is_decided(self) -> bool:
        return all(reading.finished for reading in self.readings.believable())


@dataclass(frozen=True)
class Account:
    node: _Node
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
    thrown_in: bool = False
    """Somebody plays the Princess by choice in it."""

    @property
    def cost(self) -> float:
        return self.own_cost + self.node.cost

    @property
    def gaps(self) -> int:
        return sum(isinstance(event, Gap) for _, event in self.steps)

    def result(self, edition: Edition) -> set[Outcome]:
        """Empty while play may go on."""
        cards = [event for _, event in self.steps if isinstance(event, Card)]
        return outcomes(edition, self.node.readings.believable(), cards, ()) if self.node.is_decided else set()

    def contested_by(self, rivals: Sequence["Account"], edition: Edition) -> "Account":
        """If it gives a heart that one of the `rivals` does not, with the card marked at which they part."""
        seen = [place for place, (item, event) in enumerate(self.steps) if item.track and isinstance(event, Card)]
        result = self.result(edition)
        other = next((rival for rival in rivals if rival.result(edition) != result), None)
        if not seen or len(result) != 1 or other is None:
            return self
        theirs = [step for step in other.steps if not isinstance(step[1], Draw)]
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
            own_cost=self.own_cost + cost - item.least + _REVISION * bool(item.entry),
            skipped=(*self.skipped, (item, cost - item.options[0][1] if item.options and asks else -math.inf)),
            moved=self.moved if known is None else self.moved | {known},
            strays=self.strays | {item.track} if known is None or known in self.strays else self.strays,
        )

    def with_draws(self, count: int) -> "Account":
        node, taken = self.node, self.draws[:count]
        for _ in taken:
            node = node.after(Draw()) or node
        steps = (*self.steps, *((draw, draw.options[0][0]) for draw in taken))
        return replace(self, node=node, draws=self.draws[count:], steps=steps)


class Accounts:
    def __init__(self, start: Readings) -> None:
        self._root = _Node(start)
        self._blind: Sequence[Blind] = ()

    def likeliest(
        self, items: Sequence[Item], draws: Sequence[Item], blind: Sequence[Blind], cleared: bool = False
    ) -> list[Account]:
        """The best account, and then those within the margin of it. `items` are in their likeliest order."""
        self._blind = blind
        beam = [Account(self._root, tuple(items), tuple(draws))]
        for _ in items:
            steps = sorted((step for account in beam for step in self._steps(account)), key=lambda step: step[0].cost)
            near = [
                step for step in islice(_varied(steps), _WIDTH) if step[0].cost < steps[0][0].cost + CHEAT + _MARGIN
            ]
            # Explaining a breach is slow, so it waits until the account has earned its place.
            beam = [
                replace(account, node=account.node.after(illegal, breach=True) or account.node) if illegal else account
                for account, illegal in near
            ]

        def in_all(account: Account) -> float:
            readings = account.node.readings
            if cleared:
                return account.cost + _UNFINISHED * (not readings.believable(finished=True))
            return account.cost + _ODD_DRAW / 2 * min(1, readings.draws)  # A draw promises a card.

        ranked = sorted((account.with_draws(len(account.draws)) for account in beam), key=in_all)
        for account in ranked[:3]:
            _log.debug("%.1f nats: %s", in_all(account), account)
        margin = _MARGIN_AFTER_A_MISS if ranked[0].gaps else _MARGIN
        return [account for account in ranked if in_all(account) < in_all(ranked[0]) + margin]

    def _steps(self, account: Account) -> Iterator[tuple[Account, Event | None]]:
        """Every way to deal with one more item, each with its event if that breaks the rules."""
        yield from ((after, None) for after in _leaving_out(account))
        for place, item in enumerate(account.left):
            passed = account.left[:place]
            if (cost := max((_cost_of_preceding(item, other) for other in passed), default=0)) == math.inf:
                continue
            swaps = [other for other in passed if other.is_likely or other.entry][:_MOST_SWAPS]
            cost += sum(_SWAP + _REVISION * bool(item.entry and other.entry) for other in swaps) + 0.01 * place
            # A card that strayed, as one does that is tossed to the middle, may count where it ends up.
            known, extra = next((one for one in account.known_as(item) if one[0] in account.strays), (None, 0))
            without = replace(
                account,
                left=(*passed, *account.left[place + 1 :]),
                own_cost=account.own_cost + cost + min(0, extra),
                moved=account.moved | {known} if known is not None and extra < 0 else account.moved,
            )
            if not item.options or item.options[0][1] + min(0, extra) - item.least >= CHEAT:
                continue
            yield from self._taking(without, item)
            for unseen in self._unseen(account, item) if item.track is not None and not place else ():
                for after, illegal in self._taking(without, unseen):
                    yield from (() if illegal else (step for step in self._taking(after, item) if not step[1]))

    def _unseen(self, account: Account, item: Item) -> Iterator[Item]:
        """The cards that may have come just before `item`, where and while a pile was covered."""
        since = max((other.between[0] for other, _ in account.steps if other.track is not None), default=-math.inf)
        until, left, costs = item.between[1], {None, *(other.track for other in account.left)}, dict[int, float]()
        for blind in self._blind:
            start, end = blind.between
            if start >= until or end <= since or blind.under not in left:
                continue
            if not blind.unchanged:
                cost = min(cost for least, cost in _UNSEEN if min(end, until) - start >= least)
            else:
                likely = end - start > _STAYED or sum(draw.between[0] < until for draw in account.draws) > 1
                cost = _ON_ITS_TWIN if likely and account.may_repeat(blind.player) else math.inf
            costs[blind.player] = min(cost, costs.get(blind.player, math.inf))
        for player, cost in costs.items():
            if cost < math.inf:
                yield Item([(Gap(player=player), cost)], (since, until))

    def _taking(self, account: Account, item: Item) -> Iterator[tuple[Account, Event | None]]:
        # While a hand hid the card, a draw may have come before it or after.
        latest = min(other.between[1] for other in (item, *account.left) if other is item or other.track is not None)
        earliest = item.between[0] if item.between[0] <= latest + _TOGETHER else -math.inf
        least, most = (sum(draw.between[0] < t for draw in account.draws) for t in (min(earliest, latest), latest))
        for count in range(most, max(least, most - 2) - 1, -1):
            start = account.with_draws(count)
            for event, cost in item.options:
                cost += start.own_cost - item.least * (item.track is not None) + 0.05 * (most - count)
                taken = replace(start, own_cost=cost, steps=(*start.steps, (item, event)))
                if node := start.node.after(event):
                    if odd := start.node.cost_of_giving_up(event, start):
                        taken = replace(taken, own_cost=cost + odd, thrown_in=True)
                    yield replace(taken, node=node), None
                elif count < most or event is not item.options[0][0] or isinstance(event, Gap):
                    continue
                elif item.entry or not start.node.is_decided:
                    breaches = (*start.breaches, (item, start.node.readings))
                    yield replace(taken, own_cost=cost + CHEAT, breaches=breaches), event


def _leaving_out(account: Account) -> Iterator[Account]:
    first = account.left[0]
    # Somebody turns up the set-aside card, or throws in their hand.
    afterwards = not first.entry and account.node.is_decided and first.stray > _AFTERWARDS
    stray = _AFTERWARDS if afterwards else first.stray
    if stray < math.inf:
        yield account.without_first(stray, asks=not afterwards)
    for known, cost in account.known_as(first):
        yield account.without_first(cost + min(stray, _STILL_A_STRAY) * (known in account.strays), known)


def _varied(steps: Sequence[tuple[Account, Event | None]]) -> Iterator[tuple[Account, Event | None]]:
    kinds, states = Counter[object](), set[object]()
    for account, illegal in steps:
        kind = frozenset(item for item, _ in account.skipped), account.left, account.gaps
        state = kind, account.node, account.moved, account.strays, illegal and account.steps[-1][0]
        if state not in states and kinds[kind] < _ALIKE:
            kinds[kind] += 1
            states.add(state)
            yield account, illegal


def _cost_of_preceding(item: Item, other: Item) -> float:
    if item.pinned and other.pinned:
        return math.inf
    if other.track in item.on_top_of:
        return item.deeper
    return 0 if item.between[0] <= other.between[1] + _TOGETHER else item.earlier
