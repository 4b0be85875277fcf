"""Every reading of a round at once, and the breaches that explain it when none is left."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace

from companion.core.events import Aside, Card, Challenge, Draw, Event, Gap, Hand, Ruling
from companion.games.love_letter.editions import Edition
from companion.games.love_letter.moves import Moves
from companion.games.love_letter.now import steps
from companion.games.love_letter.reading import EARLY, NOBODY, SOON, WITNESSED, Breach, Out, Phase, Reading, dealable
from companion.games.love_letter.showing import AHEAD, SHOWN_AGAIN, caught_up, overtaking, owes_a_card, shown

Excuses = Callable[[Reading, Breach], bool]

# How hard a reading is to believe. Cost ranks readings and never removes one.
MISSED_DRAW, SURPLUS_DRAW = 1, 2
FAR_FETCHED = 1_000_000
"""A Guard that named a Guard, or a target told for a card that was not played: never while another reading fits."""
MOST_WORK = 20_000
"""Steps from one reading to the next in a round, after which the players get the benefit of every doubt."""
_STEP_AFTER_A_BREACH = 3
"""What a step counts as from then on. The first call is the one that matters, and each later one is slower to find."""
_WIDEST = 250
"""With more readings than this, what was only deduced about the hidden cards is forgotten."""
_BELIEVABLE = 1
_CALLS_REMEMBERED = 2
_READINGS_REMEMBERED = 10_000
_UNREAD = ("t", "marks", "opens", "counts_for")


@dataclass(frozen=True, eq=False)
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
    last_card: str = ""
    passes: tuple[tuple["_Table", Hand], ...] = ()
    """The cards that have been passed since anything else happened, each with the table before it."""


class Memo:
    """The steps that one match has taken from table to table. A correction, an undo or a forgotten hand follows most
    of a round again. Each step is charged its work all the same, so that no verdict depends on what is here."""

    def __init__(self) -> None:
        self.deals: dict[object, _Table] = {}
        self.steps: dict[object, tuple[_Table, int]] = {}
        self._readings = 0

    def keep(self, step: object, after: _Table, work: int) -> None:
        if self._readings > _READINGS_REMEMBERED:
            self.deals, self.steps, self._readings = {}, {}, 0
        self.steps[step] = after, work
        self._readings += 1 + len(after.readings)


def _never_out_of_turn(excuses: Excuses) -> Excuses:
    """Whoever lays the card that a Guard has just named is going out."""
    return lambda reading, breach: breach.rule != "turn" and excuses(reading, breach)


def _worth_naming(readings: dict[Reading, int], known: set[Breach]) -> set[Breach]:
    """Nobody's word is doubted in a reading that also has a card passed long before it was due."""
    near = min(readings.values(), default=0) + AHEAD
    named = ((breach, cost) for reading, cost in readings.items() for breach in reading.breaches - known)
    return {breach for breach, cost in named if breach.detail != "claim" or cost < near}


class _OutOfWorkError(Exception):
    pass


class Readings:
    def __init__(
        self,
        edition: Edition,
        players: int,
        seated: tuple[int, ...],
        missed_draw: int = MISSED_DRAW,
        work: int = MOST_WORK,
        memo: Memo | None = None,
    ) -> None:
        self.edition, self._seated, self._line, self._missed_draw = edition, seated, 0, missed_draw
        self.work, self._lost = work, False
        """What is left of it."""
        self._step, self._memo = 1, memo or Memo()
        hands = tuple(edition.any_card if player in seated else 0 for player in range(players))
        absent = frozenset(range(players)) - set(seated)
        dealt = Reading(hands, edition.pile(len(seated)), absent, (-1,) * players)
        copies = {kind.value: kind.copies for kind in edition.kinds}
        self._now = _Table({dealt: 0}, tuple(copies.get(value, 0) for value in range(max(copies) + 1)))
        self._start_afresh()
        self._now = self._base = self._memo.deals.setdefault((repr(edition), players, seated, missed_draw), self._now)

    def _start_afresh(self) -> None:
        """Look no further back than this for later breaches, which keeps a round full of calls quick."""
        readings: dict[Reading, int] = {}
        for reading, cost in sorted(self._now.readings.items(), key=lambda entry: -entry[1]):
            readings[reading._replace(breaches=frozenset())] = cost
        self._now = self._base = replace(self._now, readings=readings)
        self._since: list[tuple[int, Event]] = []
        self._called: list[set[Breach]] = []

    def believable(
        self, finished: bool = False, among: Callable[[Reading], bool] | None = None, by_passes: bool = False
    ) -> list[Reading]:
        """The readings that the draws do not speak against, and that assume no more than they must."""
        pool = (among and {r: cost for r, cost in self._now.readings.items() if among(r)}) or self._now.readings
        assumed = min(pool.values()) // FAR_FETCHED
        pool = {r: cost for r, cost in pool.items() if cost // FAR_FETCHED == assumed and (not finished or r.finished)}
        pool = pool if by_passes else {reading: cost % SHOWN_AGAIN for reading, cost in pool.items()}
        least = min(pool.values(), default=0)
        return [reading for reading, cost in pool.items() if cost <= least + _BELIEVABLE]

    @property
    def possible(self) -> list[Reading]:
        return list(self._now.readings)

    def expected(self) -> set[int]:
        """From whom the next card may come."""
        return {
            step.player for step in steps(self.edition, self.believable(), self._seated, (), self._now.last_card_line)
        }

    @property
    def draws(self) -> int:
        """Seen since the last card."""
        return self._now.draws

    @property
    def cost(self) -> int:
        """That of the likeliest reading."""
        return min(self._now.readings.values())

    @property
    def cost_of_finishing(self) -> int | None:
        """That of the likeliest one in which the round is over, if there is any."""
        return min((cost for reading, cost in self._now.readings.items() if reading.finished), default=None)

    @property
    def line(self) -> int:
        return self._line

    def allows(self, line: int, event: Event) -> bool:
        """Move on by one event, and look for no breach if it is illegal."""
        try:
            self._now = self._now if self._lost else self._after(self._now, line, event, None)
        except _OutOfWorkError:
            self._give_up()
        return bool(self._now.readings)

    def copy(self) -> "Readings":
        twin = copy(self)
        twin._since, twin._called = list(self._since), list(self._called)
        return twin

    def then(self, event: Event, breach: bool = False, line: int | None = None) -> "Readings | None":
        """A copy that has moved on by one event. None if that is illegal, unless a `breach` is allowed."""
        after, line = self.copy(), line or self._line + 1
        if breach or self._lost:
            after.follow(line, event)
            return after
        after._line = line
        after._since.append((line, event))
        return after if after.allows(line, event) and after._now is not self._now else None

    def follow(self, line: int, event: Event) -> set[Breach]:
        """Move on by one event. If that proves a breach, return each single one that explains it."""
        try:
            breaches = set() if self._lost else self._follow(line, event)
        except _OutOfWorkError:
            self._give_up()
            return set()
        if breaches:
            self._step = _STEP_AFTER_A_BREACH
        return breaches

    def _give_up(self) -> None:
        """From here on anybody who was not out may play, lose or show next."""
        anyone = next(iter(self._now.readings))
        out = frozenset.intersection(*(reading.out for reading in self._now.readings))
        hands = tuple(0 if player in out else self.edition.any_card for player in range(len(anyone.hands)))
        outs = tuple(Out(one.player, "") for one in anyone.outs if one.player in out)
        loose = Reading(hands, 1, out, (-1,) * len(hands), outs=outs)
        losing = [loose._replace(phase=Phase.GUARD, victim=player) for player in loose.still_in]
        self._now = replace(self._now, readings=dict.fromkeys([loose, loose._replace(pile=0), *losing], 0))
        self._lost = True

    def _follow(self, line: int, event: Event) -> set[Breach]:
        self._since.append((line, event))
        self._line = line
        after = self._after(self._now, line, event, None)
        if after.readings:
            self._now = after
            return set()
        for last_resort in (False, True):
            after = self._explained(last_resort)
            known = set[Breach]().union(*self._called)
            breaches = _worth_naming(after.readings, known)
            if after.readings:
                # A Baron's wrong loser was followed only in case they laid their card.
                lawful = {r: cost for r, cost in after.readings.items() if r.phase != Phase.BARON or r.baron_can_win}
                self._now = replace(after, readings=lawful or after.readings)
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
        anything, moves = self.edition.any_card, Moves(self.edition, self._seated, line, 0)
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
        if excuses:
            return self._worked_out(table, line, event, excuses)
        step = table, line, *(value for name, value in vars(event).items() if name not in _UNREAD)
        if known := self._memo.steps.get(step):
            self._spend(known[1])
            return known[0]
        work, after = self.work, self._worked_out(table, line, event, None)
        self._memo.keep(step, after, (work - self.work) // self._step)
        return after

    def _worked_out(self, table: _Table, line: int, event: Event, excuses: Excuses | None) -> _Table:
        after = self._in_order(table, line, event, excuses)
        if isinstance(event, Hand) and event.held:
            return replace(after, passes=(*table.passes, (table, event)))
        if isinstance(event, Draw) or after is table or not table.passes:
            return after
        readings = dict(after.readings)
        if isinstance(event, Card) and table.last_card_line:  # Before the first, everybody passes a card.
            passers = [hand.player for _, hand in table.passes]
            drawers = {*passers, *(whose for reading in table.readings for whose, _ in reading.coming)}
            for start in overtaking(self.edition, passers, event, drew=event.player in drawers):
                late = self._entered_late(table.passes[start:], line, event)
                readings = {reading: cost + AHEAD for reading, cost in late.items()} | readings
        return replace(after, readings=readings, passes=())

    def _entered_late(self, passes: Sequence[tuple[_Table, Hand]], line: int, card: Card) -> dict[Reading, int]:
        """The readings in which the card was laid before these passes, and each of them was then due.

        Following them in order allows for that already, unless one can be taken for a card that was never passed.
        """
        table, passers = passes[0][0], {hand.player for _, hand in passes}
        owing = {r: cost for r, cost in table.readings.items() if owes_a_card(r, passers, card.player)}
        table = self._in_order(replace(table, readings=owing), line, card, None)
        ahead = min(table.readings.values(), default=0) + AHEAD
        for _, hand in passes:
            table = self._in_order(table, line, hand, None)
            table = replace(table, readings={r: cost for r, cost in table.readings.items() if cost < ahead})
        return table.readings

    def _in_order(self, table: _Table, line: int, event: Event, excuses: Excuses | None) -> _Table:
        self._spend()
        if isinstance(event, Draw):
            return replace(table, draws=table.draws + 1, pile_in_view=True)
        if isinstance(event, Gap):
            return self._after_any_card(table, line, event.player or 0)
        named = isinstance(event, Card) and table.named == (event.player, event.card) and event.role != "play"
        if excuses and named and not getattr(event, "stayed_in", False):
            excuses = _never_out_of_turn(excuses)
        moves = Moves(self.edition, self._seated, line, table.last_card_line, excuses)
        unseen = list(table.unseen)
        if isinstance(event, Card | Aside):
            unseen[self.edition.value[event.card]] -= 1
        readings: dict[Reading, int] = {}
        for before, cost in table.readings.items():
            self._spend()
            for moved, added in self._successors(table, moves, before, event):
                self._spend()
                for after in self._possible(moves, moved, unseen, event):
                    readings[after] = min(cost + added, readings.get(after, cost + added))
        readings = self._coarser(readings)
        if isinstance(event, Card):
            return _Table(readings, tuple(unseen), line, 0, table.pile_in_view, (event.target, event.guess), event.card)
        return replace(table, readings=readings, unseen=tuple(unseen))

    def _spend(self, steps: int = 1) -> None:
        self.work -= steps * self._step
        if self.work < 0:
            raise _OutOfWorkError

    def _coarser(self, readings: dict[Reading, int]) -> dict[Reading, int]:
        """Fewer readings that allow all that these do."""
        if len(readings) <= _WIDEST:
            return readings
        coarser: dict[Reading, int] = {}
        for reading, cost in readings.items():
            hands = tuple(card if card & WITNESSED else card and self.edition.any_card for card in reading.hands)
            loose = reading._replace(hands=hands, bottom=())
            coarser[loose] = min(cost, coarser.get(loose, cost))
        return coarser

    def _after_any_card(self, table: _Table, line: int, player: int) -> _Table:
        """Nobody saw the card, so it is never the one at fault, and it does not count towards its copies."""
        readings: dict[Reading, int] = {}
        for card in self.edition.copies:
            for reading, cost in self._after(table, line, Card(player=player, card=card), None).readings.items():
                readings[reading] = min(cost, readings.get(reading, cost))
        return replace(table, readings=self._coarser(readings), last_card_line=line, draws=0) if readings else table

    def _successors(self, table: _Table, moves: Moves, before: Reading, event: Event) -> Iterator[tuple[Reading, int]]:
        if isinstance(event, Card):
            for after, role in moves.card(before, event):
                undone = any(out.cause == "minister" and out.line == moves.line for out in after.outs)
                least, most = (count + (undone or role == "play") for count in before.redraws)
                aimed = event.role is None and (event.target is not None or event.guess is not None)
                cost = FAR_FETCHED * (moves.names_a_guard(before, event) or (aimed and role != "play"))

                if before.last == NOBODY:  # Anybody might have started, and so have drawn.
                    cost += AHEAD * sum(whose != event.player for whose, _ in before.coming)
                # The deal comes from the same pile, so draws before the first card say nothing.
                if table.pile_in_view and table.last_card_line:
                    cost += self._missed_draw * max(0, least - table.draws) + SURPLUS_DRAW * max(0, table.draws - most)
                redraws = (0, 4) if after.phase == Phase.CHANCELLOR else (0, 0)
                if before.phase == Phase.PRINCE and after.hands[event.player]:
                    redraws = min(1, before.pile), 1
                yield from ((r, cost) for r in caught_up(moves, after._replace(redraws=redraws, laid_as=role)))
        elif isinstance(event, Hand) and (event.drawn or event.held):
            yield from shown(moves, before, event)
        elif isinstance(event, Hand):
            yield from ((after, 0) for after in moves.hand(before, event))
        elif isinstance(event, Ruling) and event.player is not None:
            yield from ((after, 0) for after in moves.sent_off(before, event.player, table.last_card))
        elif not (isinstance(event, Challenge) and before.loser != NOBODY):
            # A challenge says that nobody is about to go out of their own accord.
            yield before, 0

    def _possible(self, moves: Moves, reading: Reading, unseen: list[int], event: Event) -> Iterator[Reading]:
        """The reading, if the deck has the cards that it needs."""
        if reading.phase == Phase.BARON and not moves.excuses and not reading.baron_can_win:
            return
        # Until it is drawn, a card that a Chancellor put under the pile is counted there.
        from_the_top = len(reading.coming) <= reading.pile - len(reading.bottom)
        coming = (card & ~SOON for _, card in reading.coming if from_the_top and not card & EARLY)
        hidden = sorted(
            c for c in (*reading.hands, *reading.drawn, *reading.bottom, *coming) if c and c != self.edition.any_card
        )
        if reading.extra:
            unseen = [copies + reading.extra.count(value) for value, copies in enumerate(unseen)]
        if min(unseen) >= 0 and dealable(tuple(hidden), tuple(unseen)):
            yield reading
        elif moves.excuses:
            for card, value in self.edition.value.items():
                if hidden.count(1 << value | WITNESSED) > unseen[value]:
                    # Only a card that everybody can count may be named.
                    detail = card if unseen[value] < 0 else ""
                    player = event.player if isinstance(event, Card | Hand) else NOBODY
                    more = reading._replace(extra=(*reading.extra, value))
                    spare = [copies - reading.extra.count(v) for v, copies in enumerate(unseen)]
                    for cheat in moves.breaking(more, Breach("count", player, moves.line, detail)):
                        yield from self._possible(moves, cheat, spare, event)
                    return
