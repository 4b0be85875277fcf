"""Finds the likeliest accounts of a round from what was seen and tapped, with a small beam over the public readings.

A rest is a play, a known card again, or a stray. A card that nobody saw may be put in only where a pile was covered.
"""

import heapq
import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from companion.core.events import Card, Event, Gap
from companion.games.love_letter.accounts import ODD_DRAW, REVISION, Account, Blind, Item, Node
from companion.games.love_letter.readings import Readings

CHEAT = 7.0
"""Finite, so that the rules never explain away a card that was plainly seen. Less accuses more honest players."""
_AFTER_A_MISS = 3.0
"""What it costs on top once a card has gone unseen, since the mistake is then more often the camera's."""
ONE_MOVEMENT = 0.9
"""Seconds for which a pile is covered while a hand lays what it brought."""
_STAYED = 3.0
"""The same, if the hand stays."""
_UNSEEN = (0.0, 5.4), (ONE_MOVEMENT, 3.6), (_STAYED, 2.6)
"""A card that nobody saw, by the seconds for which its pile was covered. Less lets more cheats pass for misses."""
_ON_ITS_TWIN = 5.8
"""A card that left its pile looking the same, where a draw too many, or a hand that stayed, speaks for it."""
_UNREAD = 4.5
"""A card that came while its pile was hidden, and seems to have come later. Less lets it excuse a play out of turn."""
_UNREAD_AFTER = 2.0
"""Seconds for which the pile must have been hidden."""
_TURN = 4.0
"""Seconds by which that may have ended before the next player's card came."""
_AFTERWARDS = 3.0
"""A card at a seat after the round is decided: somebody turns up the set-aside card, or the next to be drawn. It
costs as much again for each unseen card, since it may be the very one that is missing."""
_STILL_A_STRAY = 3.0
"""The most that it costs to leave out a card that has been left out before, wherever it lies now."""
_UNFINISHED = 3.5
"""A round that was cleared away before it could be over. More makes up its end from doubtful cards."""
_TWO_HANDS = 5.0
"""Two players' cards that seem to have gone down in one movement. Less gives a kept Countess to the next player."""
_SWAP = 0.4
"""Taking two cards whose times overlap in the less likely order."""
_MOST_SWAPS = 3
"""A card that was hidden for long could have come at any time, so passing more than this many costs no more."""
_LATE_TAP = 0.3
"""For each second by which a tap came after a card that it passes. Less lets it rewrite a round to fill a hole."""
_MIDWAY = 2.0
"""A hand that stays on a pile lays its card as it comes or as it goes, and seldom in between."""
_TIE = 0.02
"""Any other change of order, so that the order seen wins a tie."""
_TOGETHER = 0.25
"""Seconds within which the order of two landings is not known."""
_MARGIN = 2.0
"""By which an account must beat another to rule it out. A wider one asks more often, and gives fewer wrong hearts."""
_DISTRUST = 0.5
"""What that grows by for each nat that the best account costs: a camera that has erred in a round errs again."""
_WIDEST_MARGIN = 4.5
"""What it grows to. Beyond that every round with a cheat would be asked about."""
_WIDTH = 20
"""Accounts that are kept at each step. Time grows with it."""
_ALIKE = 5
"""How many of them may have the same cards. More would crowd out the one that leaves a doubtful card out."""
_log = logging.getLogger(__name__)

_Step = tuple[Account, Event | None]
"""An account that has dealt with one more item, and its event if that breaks the rules."""
_Move = tuple[float, Iterable[_Step]]
"""Steps that have yet to be worked out, and the least that one can cost."""


class Decoder:
    def __init__(self, start: Readings) -> None:
        self._root = Node(start)

    def decode(
        self, items: Sequence[Item], draws: Sequence[Item], blind: Sequence[Blind], cleared: bool = False
    ) -> list[Account]:
        """The best account, and then those within the margin of it. `items` are in their likeliest order."""
        beam, moves = [Account(self._root, tuple(items), tuple(draws))], _Moves(blind)
        for _ in items:
            steps = _varied(_cheapest_first(move for account in beam for move in moves.of(account)))
            # Explaining a breach is slow, so it waits until the account has earned its place.
            beam = [
                replace(account, node=account.node.after(illegal, breach=True) or account.node) if illegal else account
                for account, illegal in islice(steps, _WIDTH)
            ]

        def in_all(account: Account) -> float:
            # Who is accused must not depend on the order in which cards happened to be read.
            cost = account.cost - REVISION * (account.reordered and bool(account.breaches))
            if cleared:
                return cost + min(_UNFINISHED, account.node.cost_of_ending)
            return cost + ODD_DRAW / 2 * min(1, account.node.readings.draws)  # A draw promises a card.

        ranked = sorted((account.with_draws(len(account.draws)) for account in beam), key=in_all)
        for account in ranked[:3]:
            _log.debug("%.1f nats: %s", in_all(account), account)
        margin = min(_WIDEST_MARGIN, _MARGIN + _DISTRUST * ranked[0].own_cost)
        return [account for account in ranked if in_all(account) < in_all(ranked[0]) + margin]


def _cheapest_first(moves: Iterable[_Move]) -> Iterator[_Step]:
    """As far as a cheat and the margin beyond the cheapest. The rules are asked about no move that is not reached."""
    order, limit = count(), math.inf
    heap: list[tuple[float, int, _Step | None, Iterable[_Step]]] = [(c, next(order), None, s) for c, s in moves]
    heapq.heapify(heap)
    while heap and heap[0][0] < limit:
        cost, _, step, steps = heapq.heappop(heap)
        for one in steps:
            heapq.heappush(heap, (one[0].cost, next(order), one, ()))
        if step:
            limit = min(limit, cost + CHEAT + _MARGIN)
            yield step


def _varied(steps: Iterable[_Step]) -> Iterator[_Step]:
    kinds, states = Counter[object](), set[object]()
    for account, illegal in steps:
        kind = frozenset(item for item, _ in account.skipped), account.left, account.gaps
        state = kind, account.node, account.moved, account.strays, illegal and account.steps[-1][0]
        if state not in states and kinds[kind] < _ALIKE:
            kinds[kind] += 1
            states.add(state)
            yield account, illegal


class _Moves:
    def __init__(self, blind: Sequence[Blind]) -> None:
        self._blind = blind
        self._preceding: dict[tuple[Item, Item], float] = {}

    def of(self, account: Account) -> Iterator[_Move]:
        """Every way to deal with one more item."""
        yield from ((after.cost, [(after, None)]) for after in _leaving_out(account))
        for place, item in enumerate(account.left):
            if not item.options or (cost := self._cost_of_passing(item, account.left[:place])) == math.inf:
                continue
            cost += _MIDWAY * _is_midway(account, item)
            reordered = account.reordered or any(
                item.entry and one.entry and one.rank < item.rank for one in account.left
            )
            cost += REVISION * (reordered - account.reordered)
            # A card that strayed, as one does that is tossed to the middle, may count where it ends up.
            strayed = (again for again in account.known_as(item) if again[0] in account.strays and again[1] < 0)
            known, saved = next(strayed, (None, 0))
            if (least := cost + saved + item.options[0][1] - item.least) >= CHEAT and place:
                continue
            without = replace(
                account,
                left=(*account.left[:place], *account.left[place + 1 :]),
                own_cost=account.own_cost + cost + saved - item.least,
                reordered=reordered,
                moved=account.moved if known is None else account.moved | {known},
            )
            yield account.cost + least, _taking(without, item)
            for gap in self._unseen(account, item) if place <= 1 else ():
                yield account.cost + least + gap.options[0][1], _after_a_gap(without, gap, item)

    def _cost_of_passing(self, item: Item, passed: Sequence[Item]) -> float:
        """Of `item` having come before these."""
        cost = 0.0
        for other in passed:
            if (item, other) not in self._preceding:
                self._preceding[item, other] = self._cost_of_preceding(item, other)
            if (cost := max(cost, self._preceding[item, other])) == math.inf:
                return cost
        swaps = [other for other in passed if other.is_likely or other.entry][:_MOST_SWAPS]
        return cost + _TIE * len(passed) + _SWAP * len(swaps)

    def _cost_of_preceding(self, item: Item, other: Item) -> float:
        if item.pinned and other.pinned:
            return math.inf
        if other.track in item.on_top_of:
            return item.deeper
        if item.between[0] <= other.between[1] + _TOGETHER:
            return _LATE_TAP * max(0, item.between[1] - other.between[1]) if item.pinned and other.entry else 0
        player, t = vars(item.options[0][0]).get("player"), other.between[1]
        hidden = (blind.between for blind in self._blind if blind.player == player and item.track is not None)
        unread = any(start < t < end + _TURN and end - start > _UNREAD_AFTER for start, end in hidden)
        return min(item.earlier, _UNREAD if unread else math.inf)

    def _unseen(self, account: Account, item: Item) -> Iterator[Item]:
        """The cards that may have come just before `item`, where and while a pile was covered."""
        since = max((other.between[0] for other, _ in account.steps if other.track is not None), default=-math.inf)
        # A table that only taps may have its hands in view, and its cards not.
        if item.track is None and not (item.pinned and isinstance(item.options[0][0], Card) and since > -math.inf):
            return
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


def _is_midway(account: Account, item: Item) -> bool:
    """Whether taking `item` now has other cards come both before and after it, while its place was hidden."""
    earliest, latest = item.between
    if item.track is None or latest - earliest < 2 * ONE_MOVEMENT or earliest == -math.inf:
        return False
    after = any(other.track and other.between[0] > earliest + ONE_MOVEMENT for other, _ in account.steps)
    return after and any(one.track and one.is_likely and one.between[1] < latest - ONE_MOVEMENT for one in account.left)


def _leaving_out(account: Account) -> Iterator[Account]:
    first = account.left[0]
    afterwards = _AFTERWARDS * (1 + account.gaps) if account.node.is_decided and not first.entry else math.inf
    if (stray := min(first.stray, afterwards)) < math.inf:
        after = account.without_first(stray, asks=stray < afterwards)
        yield replace(after, played_on=True) if stray == afterwards and first.is_likely and not first.late else after
    for known, cost in account.known_as(first):
        yield account.without_first(cost + (min(stray, _STILL_A_STRAY) if known in account.strays else 0), known)


def _after_a_gap(account: Account, gap: Item, item: Item) -> Iterator[_Step]:
    for after, _ in _taking(account, gap):
        yield from (step for step in _taking(after, item) if not step[1])


def _taking(account: Account, item: Item) -> Iterator[_Step]:
    # While a hand hid the card, a draw may have come before it or after.
    latest = min(
        other.between[1] for other in (item, *account.left) if other is item or (other.track and other.is_likely)
    )
    earliest = item.between[0] if item.between[0] <= latest + _TOGETHER else -math.inf
    least, most = (sum(draw.between[0] < t for draw in account.draws) for t in (min(earliest, latest), latest))
    hands = {event.player for other, event in account.steps if other.track in item.beside and isinstance(event, Card)}
    for drawn in range(most, max(least, most - 2) - 1, -1):
        start = account.with_draws(drawn)
        for event, cost in item.options:
            cost += start.own_cost + _TIE * (most - drawn)
            cost += _TWO_HANDS if isinstance(event, Card) and hands - {event.player} else 0
            steps = *start.steps, (item, event)
            if node := start.node.after(event):
                odd = start.node.cost_of_giving_up(event, start)
                yield (
                    replace(start, node=node, own_cost=cost + odd, steps=steps, thrown_in=start.thrown_in or odd > 0),
                    None,
                )
            elif drawn < most or event is not item.options[0][0] or isinstance(event, Gap):
                continue
            elif item.entry or not account.node.is_decided:
                breaches = (*start.breaches, (item, start.node.readings))
                cost += CHEAT + _AFTER_A_MISS * bool(start.gaps)
                yield replace(start, own_cost=cost, steps=steps, breaches=breaches), event
