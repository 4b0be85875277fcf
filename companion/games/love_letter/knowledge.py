"""The readings of one round for each set of known hands. Each is followed only when somebody looks, and only once."""

import math
from collections import deque
from collections.abc import Collection, Sequence
from typing import NamedTuple

from companion.core.events import Card, Draw, Event, Hand
from companion.games.love_letter import hands
from companion.games.love_letter.editions import Edition, Effect
from companion.games.love_letter.reading import Breach, Phase, Reading
from companion.games.love_letter.readings import MISSED_DRAW, MOST_WORK, Memo, Readings
from companion.games.love_letter.view import Guessed

_REMEMBERED = 24
_MARKS = 8
"""A challenge tells more of a recent card, and following the whole round again would use its work up."""


class _Followed(NamedTuple):
    line: int
    seen: frozenset[int]
    readings: Readings


class _Mark(NamedTuple):
    """How things stood after so many events."""

    told: int
    readings: Readings
    breaches: set[Breach]


class Knowledge:
    def __init__(self, edition: Edition, players: int, seated: tuple[int, ...], work: int, memo: Memo) -> None:
        self._edition, self._players, self._seated, self._memo = edition, players, seated, memo
        self.all = self.dealt(work)
        """With every hand. Calls come from these."""
        self._followed: deque[_Followed] = deque(maxlen=_REMEMBERED)
        self._marks: deque[_Mark] = deque(maxlen=_MARKS)
        self.retell(())

    def dealt(self, work: int, missed_draw: int = MISSED_DRAW) -> Readings:
        return Readings(self._edition, self._players, self._seated, missed_draw, work, self._memo)

    def retell(self, told: Sequence[tuple[int, Event]]) -> None:
        """Go back to before what is now told differently, and on from there with the work that is left."""
        while self._marks and list(told[: self._marks[-1].told]) != self.told[: self._marks[-1].told]:
            self._marks.pop()
        kept, readings, self.breaches = self._marks.pop() if self._marks else _Mark(0, self.dealt(0), set())
        readings.work, self.all = self.all.work, readings
        work = min((followed.readings.work for followed in self._followed), default=self.all.work)
        # While play goes on, a draw that was not seen may have been missed, and must not put anybody out.
        self._start = _Followed(0, frozenset(), self.dealt(work, missed_draw=0))
        self._followed = deque((one for one in self._followed if one.line <= readings.line), maxlen=_REMEMBERED)
        for followed in self._followed:
            followed.readings.work = work
        self.told: list[tuple[int, Event]] = []
        self.cards: list[tuple[int, Card]] = []
        self.hands: dict[int, Hand] = {}
        self._believed: dict[object, list[Reading]] = {}
        self._drawn, self._last_public = False, 0
        for line, event in told[:kept]:
            self._note(line, event)
        for line, event in told[kept:]:
            self.follow(line, event)

    def follow(self, line: int, event: Event) -> set[Breach]:
        if isinstance(event, Card):
            self._marks.append(_Mark(len(self.told), self.all.copy(), set(self.breaches)))
        self._note(line, event)
        self.breaches |= (breaches := self.all.follow(line, event))
        return breaches

    def _note(self, line: int, event: Event) -> None:
        self.told.append((line, event))
        if isinstance(event, Card):
            self.cards.append((line, event))
        if isinstance(event, Hand):
            self.hands[line] = event
        elif isinstance(event, Draw):
            self._drawn = True
        else:
            self._last_public = line
        self._believed = {}

    def afresh(
        self, lines: Collection[int], work: int = MOST_WORK, before: float = math.inf
    ) -> tuple[Readings, set[Breach]]:
        """As `all` would be with only the hands at those lines, and every breach that it would have proved."""
        readings, breaches = self.dealt(work), set[Breach]()
        for line, event in self.told:
            if line < before and (line in lines or not isinstance(event, Hand)):
                breaches |= readings.follow(line, event)
        return readings, breaches

    def seeing(self, lines: Collection[int], before: float = math.inf) -> Readings:
        """Those of somebody who has seen the hands at these lines and no others."""
        seen = frozenset(line for line in lines if line < before)
        if self.all.work < 0 or (not self._drawn and self.all.line < before and self.hands.keys() <= seen):
            return self.all
        usable = (f for f in self._followed if f.line < before and f.seen == {at for at in seen if at <= f.line})
        start = max(usable, key=lambda followed: followed.line, default=self._start)
        rest = [(at, e) for at, e in self.told if start.line < at < before and (at in seen or not isinstance(e, Hand))]
        if not rest:
            return start.readings
        readings = start.readings.copy()
        for line, event in rest:
            readings.follow(line, event)
        self._followed.append(_Followed(rest[-1][0], seen, readings))
        return readings

    def believed(self, lines: Collection[int], ended: bool) -> list[Reading]:
        """What they may believe.

        All at the table saw whether a card was played or lost with, so other hands may settle that much and no more.
        """
        if (key := (frozenset(lines), ended)) not in self._believed:
            finished = self.all.believable(finished=True) if ended else []
            roles = {reading.roles for reading in finished or self.all.possible}
            verdict = None if ended else self.verdict()

            def fits(reading: Reading) -> bool:
                return reading.roles in roles and (not verdict or verdict["hit"] == (reading.phase == Phase.GUARD))

            self._believed[key] = self.seeing(lines).believable(among=fits, by_passes=bool(lines))
        return self._believed[key]

    def hit(self, line: int, guard: Card) -> bool | None:
        """None unless the referee had seen the card."""
        if guard.target in (None, guard.player) or not any(at < line for at in self.hands):
            return None
        played = self.seeing(self.hands, before=line + 1).possible
        legal = all(r.laid_as == "play" and not any(b.line == line for b in r.breaches) for r in played)
        # Reading by reading: of two cards that they have shown, either may be the draw for their next turn.
        held = {card for reading in played for card in hands.held(reading, guard.target or 0)[:1]}
        seen = hands.witnessed(self._edition)
        hits = {seen[card] == guard.guess if card in seen else None for card in held}
        return hits.pop() if legal and len(hits) == 1 else None

    def verdict(self) -> Guessed | None:
        """Whether the Guard that has just been played hit."""
        for line, last in self.cards[-1:]:
            guessed = self._edition.effect[last.card] == Effect.GUARD and last.guess and line == self._last_public
            if guessed and (hit := self.hit(line, last)) is not None:
                return {"line": line, "target": last.target, "guess": last.guess, "hit": hit}
        return None
