"""Every reading of a round at once, and the breaches that explain it when none is left."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace

from companion.core.events import Aside, Card, Challenge, Draw, Event, Gap, Hand, Ruling
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.moves import Moves
from companion.games.love_letter.reading import NOBODY, WITNESSED, Breach, Phase, Reading, dealable

Excuses = Callable[[Reading, Breach], bool]

# How hard a reading is to believe. Cost ranks readings and never removes one.
MISSED_DRAW, SURPLUS_DRAW, NAMED_A_GUARD = 1, 2, 1000
_BELIEVABLE = 1
_CALLS_REMEMBERED = 2


@dataclass(frozen=True)
class _Table:
    """The readings after some line, with their cost, and what they all share."""

    readings: dict[Reading, int]
    unseen: tuple[int, ...]
    last_card_line: int = 0
    draws: int = 0
    """Since the last card."""
    pile_in_view: bool = False
    named: tuple[int | None, str | None] = (None, None)
    """The last card's target and guess, where they were told."""


def _never_out_of_turn(excuses: Excuses) -> Excuses:
    """Whoever lays the card that a Guard has just named is going out."""
    return lambda reading, breach: breach.rule != "turn" and excuses(reading, breach)


class Readings:
    def __init__(self, edition: Edition, players: int, seated: tuple[int, ...], missed_draw: int = MISSED_DRAW) -> None:
        self._edition, self._seated, self._line, self._missed_draw = edition, seated, 0, missed_draw
        hands = tuple(edition.any_card if player in seated else 0 for player in range(players))
        absent = frozenset(range(players)) - set(seated)
        dealt = Reading(hands, edition.pile(len(seated)), absent, (-1,) * players)
        self._now = _Table({dealt: 0}, (0,) * edition.lowest + tuple(edition.copies.values()))
        self._start_afresh()

    def _start_afresh(self) -> None:
        """Look no further back than this for later breaches, which keeps a round full of calls quick."""
        readings: dict[Reading, int] = {}
        for reading, cost in sorted(self._now.readings.items(), key=lambda entry: -entry[1]):
            readings[reading._replace(breaches=frozenset())] = cost
        self._now = self._base = replace(self._now, readings=readings)
        self._since: list[tuple[int, Event]] = []
        self._called: list[set[Breach]] = []

    def believable(self, finished: bool = False) -> list[Reading]:
        """The readings that the draws do not speak against, and that assume no more than they must."""
        assumed = min(self._now.readings.values()) // NAMED_A_GUARD
        pool = {r: s for r, s in self._now.readings.items() if s // NAMED_A_GUARD == assumed and r.finished >= finished}
        least = min(pool.values(), default=0)
        return [reading for reading, cost in pool.items() if cost <= least + _BELIEVABLE]

    @property
    def possible(self) -> list[Reading]:
        return list(self._now.readings)

    @property
    def draws(self) -> int:
        """Seen since the last card."""
        return self._now.draws

    @property
    def cost(self) -> int:
        """That of the likeliest reading."""
        return min(self._now.readings.values())

    def expected(self) -> set[int]:
        """Who may lay the next card."""
        players = set[int]()
        for reading in self.believable():
            if reading.phase >= Phase.PRINCE:
                players.add(reading.victim)
            else:
                players |= set(reading.still_in if reading.play_is_over else reading.on_turn(self._seated))
                players |= {player for player in reading.out if reading.hands[player]}
        return players

    def then(self, event: Event, breach: bool = False) -> "Readings | None":
        """A copy that has moved on by one event. None if that is illegal, unless a `breach` is allowed."""
        after, line = copy(self), self._line + 1
        after._since, after._called = list(self._since), list(self._called)
        if breach:
            after.follow(line, event)
            return after
        after._now, after._line = self._after(self._now, line, event, None), line
        after._since.append((line, event))
        return after if after._now.readings and after._now is not self._now else None

    def follow(self, line: int, event: Event) -> set[Breach]:
        """Move on by one event. If that proves a breach, return each single one that explains it."""
        self._since.append((line, event))
        self._line = line
        after = self._after(self._now, line, event, None)
        if after.readings:
            self._now = after
            return set()
        for last_resort in (False, True):
            after = self._explained(last_resort)
            known = set[Breach]().union(*self._called)
            breaches = {breach for reading in after.readings for breach in reading.breaches} - known
            if after.readings:
                self._now = after
                self._called.append(breaches)
                if len(self._called) > _CALLS_REMEMBERED:
                    self._start_afresh()
                return breaches
        return self._force(line, event)

    def _explained(self, last_resort: bool) -> _Table:
        """The round again, with one breach for each earlier call and one more."""
        call_of = {breach: index for index, breaches in enumerate(self._called) for breach in breaches}
        # By challenging a play, the table agrees that the turns up to it were taken in order.
        agreed_to = max((line for line, event in self._since if isinstance(event, Challenge)), default=0)

        def excuses(reading: Reading, breach: Breach) -> bool:
            if breach not in call_of and breach.rule == "turn" and breach.line < agreed_to:
                return False
            if breach not in call_of and (breach.rule == "hand" and breach.detail != "claim") != last_resort:
                return False
            return all(call_of.get(other) != call_of.get(breach) for other in reading.breaches)

        table = self._base
        for line, event in self._since:
            table = self._after(table, line, event, excuses)
        return table

    def _force(self, line: int, event: Event) -> set[Breach]:
        """No single breach explains it: forget the hidden cards and carry on from what the table shows."""
        anything, moves = self._edition.any_card, Moves(self._edition, self._seated, line, 0)
        loose = {}
        for reading, cost in self._now.readings.items():
            pile = reading.pile + (len(reading.drawn) if reading.phase == Phase.CHANCELLOR else 0)
            reading = moves.interrupted(reading._replace(pile=pile)).idle()
            hands = tuple(anything if card else 0 for card in reading.hands)
            loose[reading._replace(hands=hands, bottom=(), coming=())] = cost
        before = replace(self._now, readings=loose)
        after = self._after(before, line, event, None)
        if not after.readings:
            after = self._after(before, line, event, lambda reading, breach: True)
        breaches = {b for reading in after.readings for b in reading.breaches if b.line == line and b.rule != "hand"}
        self._now = after if after.readings else replace(after, readings=loose)
        self._start_afresh()
        if isinstance(event, Card):
            return breaches or {Breach("turn", event.player, line, "unfinished")}
        return {Breach("hand", event.player, line)} if isinstance(event, Hand) else set()

    def _after(self, table: _Table, line: int, event: Event, excuses: Excuses | None) -> _Table:
        if isinstance(event, Draw):
            return replace(table, draws=table.draws + 1, pile_in_view=True)
        if isinstance(event, Gap):
            return self._after_any_card(table, line, event.player or 0)
        if excuses and isinstance(event, Card) and event.role != "play" and table.named == (event.player, event.card):
            excuses = _never_out_of_turn(excuses)
        moves = Moves(self._edition, self._seated, line, table.last_card_line, excuses)
        unseen = list(table.unseen)
        if isinstance(event, Card | Aside):
            unseen[self._edition.value[event.card]] -= 1
        readings: dict[Reading, int] = {}
        for before, cost in table.readings.items():
            for moved, added in self._successors(table, moves, before, event):
                for after in self._possible(moves, moved, unseen, event):
                    readings[after] = min(cost + added, readings.get(after, cost + added))
        if isinstance(event, Card):
            return _Table(readings, tuple(unseen), line, 0, table.pile_in_view, (event.target, event.guess))
        return replace(table, readings=readings, unseen=tuple(unseen))

    def _after_any_card(self, table: _Table, line: int, player: int) -> _Table:
        """Nobody saw the card, so it is never the one at fault, and it does not count towards its copies."""
        readings: dict[Reading, int] = {}
        for card in self._edition.copies:
            for reading, cost in self._after(table, line, Card(player=player, card=card), None).readings.items():
                readings[reading] = min(cost, readings.get(reading, cost))
        return replace(table, readings=readings, last_card_line=line, draws=0) if readings else table

    def _successors(self, table: _Table, moves: Moves, before: Reading, event: Event) -> Iterator[tuple[Reading, int]]:
        if isinstance(event, Card):
            for after, role in moves.card(before, event):
                least, most = (count + (role == "play") for count in before.redraws)
                cost = NAMED_A_GUARD * moves.names_a_guard(before, event)
                # The deal comes from the same pile, so draws before the first card say nothing.
                if table.pile_in_view and table.last_card_line:
                    cost += self._missed_draw * max(0, least - table.draws) + SURPLUS_DRAW * max(0, table.draws - most)
                redraws = (0, 4) if after.phase == Phase.CHANCELLOR else (0, 0)
                if before.phase == Phase.PRINCE and after.hands[event.player]:
                    redraws = min(1, before.pile), 1
                yield after._replace(redraws=redraws), cost
        elif isinstance(event, Hand):
            yield from ((after, 0) for after in moves.hand(before, event))
        elif isinstance(event, Ruling) and event.player is not None:
            yield from ((after, 0) for after in moves.sent_off(before, event.player))
        elif not (isinstance(event, Challenge) and before.phase in (Phase.GUARD, Phase.BARON)):
            # A challenge says that nobody is about to go out of their own accord.
            yield before, 0

    def _possible(self, moves: Moves, reading: Reading, unseen: list[int], event: Event) -> Iterator[Reading]:
        """The reading, if the deck has the cards that it needs."""
        coming = (card for _, card in reading.coming)
        hidden = sorted(
            c for c in (*reading.hands, *reading.drawn, *reading.bottom, *coming) if c and c != self._edition.any_card
        )
        if reading.extra:
            unseen = [copies + reading.extra.count(value) for value, copies in enumerate(unseen)]
        if min(unseen) >= 0 and dealable(tuple(hidden), tuple(unseen)):
            yield reading
        elif moves.excuses:
            for card, value in self._edition.value.items():
                if hidden.count(1 << value | WITNESSED) > unseen[value]:
                    # Only a card that everybody can count may be named.
                    detail = card if unseen[value] < 0 else ""
                    player = event.player if isinstance(event, Card | Hand) else NOBODY
                    more = reading._replace(extra=(*reading.extra, value))
                    spare = [copies - reading.extra.count(v) for v, copies in enumerate(unseen)]
                    for cheat in moves.breaking(more, Breach("count", player, moves.line, detail)):
                        yield from self._possible(moves, cheat, spare, event)
                    return
