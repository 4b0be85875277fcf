"""Finds the deals that nobody announced.

Wherever a round could be over, the next card may open another. Each such account is followed in a trial round until
the cards rule it out. The record takes the one with the fewest deals, and is marked where others are as believable.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from companion.core.events import (
    UNANNOUNCED,
    Adjust,
    Aside,
    Ask,
    Card,
    Deal,
    End,
    Event,
    Family,
    Hand,
    Opener,
    Reference,
    Ruling,
    is_a_play,
)
from companion.core.match import FIRST_LINE, Entries, Entry, Match, spliced
from companion.core.now import Doubt, Phrase
from companion.core.referee import Referee
from companion.core.verdict import Ending, Round, Strain

_MOST_TRIALS = 12
_MOST_ROUNDS = 3
"""How far from a change, either way, doubtful deals are weighed again."""


@dataclass
class _Trial:
    """The accounts whose last round starts at one place. Places count the events that are being weighed."""

    round: Round
    strain: int = 0
    deals: tuple[int, ...] = ()
    """Those of the account with the fewest."""
    in_some: frozenset[int] = frozenset()
    in_all: frozenset[int] = frozenset()
    ended_after: int = -1
    """How many plays it had when a new round last branched from it. Hands shown in a row mostly stay together."""
    calls: tuple[int, ...] = ()
    """The places at which it needs somebody to have broken a rule. No question may hint at a call on shown hands."""
    guesses: tuple[bool, ...] = ()
    """For each deal, whether it cuts short a round that may have gone on."""
    winners: tuple[tuple[int, ...], ...] = ()
    """For each deal, who may have won the round before."""
    slips: tuple[int, ...] = ()
    """For each deal, the strain that is mere carelessness: a showdown that was not entered, or the wrong starter."""

    @property
    def is_rash(self) -> bool:
        return bool(self.deals) and self.guesses[-1] and self.slips[-1] > 0

    @property
    def hearts(self) -> tuple[tuple[int, ...], ...]:
        """The winners, with those of its last round if it has any."""
        return (*self.winners, tuple(won)) if (won := self.round.result().winners) else self.winners

    @property
    def reach(self) -> int:
        """The most strain that a rival may have: a cheat can make a round look won."""
        if self.is_rash:
            return self.strain - self.slips[-1] + Strain.BREACH
        return self.strain + Strain.SHOWN_UP if self.deals and self.calls else 0

    def is_past(self, event: Event) -> bool:
        """Whether the event speaks of an earlier round."""
        return isinstance(event, Reference) and event.line < max(self.deals, default=0) + FIRST_LINE

    def strain_of(self, event: Event) -> int | None:
        # Cards that were picked up again opened no round.
        taken_back = isinstance(event, Ruling) and event.choice == "take-back" and self.is_past(event)
        return Strain.BREACH if taken_back else self.round.strain(event)

    def is_as_believable_as(self, best: "_Trial") -> bool:
        # Between two accounts that blame different cards, a small strain is no ground for accusing anybody.
        rival = len(self.calls) == len(best.calls) and self.calls != best.calls
        # Nor is a slip any ground for a heart, where a guess gives it and this account would not.
        slips = sum(self.slips) - sum(best.slips)
        disputes = slips > 0 and any(best.guesses) and self.hearts[: len(best.hearts)] != best.hearts
        return self.strain - slips * disputes <= best.strain + Strain.SHOWN_UP * rival

    def followed_by(self, fresh: Round, place: int) -> "_Trial":
        return _Trial(
            fresh,
            self.strain,
            (*self.deals, place),
            self.in_some | {place},
            self.in_all | {place},
            calls=self.calls,
            guesses=(*self.guesses, not (self.round.is_settled or self.round.answer)),
            winners=(*self.winners, tuple(fresh.last_winners)),
            slips=self.slips,
        )


def _merged(trials: Sequence[_Trial]) -> _Trial:
    ranked = sorted(trials, key=lambda trial: (trial.strain, len(trial.deals), trial.deals))
    level = (one for one in ranked if (one.strain, len(one.calls)) == (ranked[0].strain, len(ranked[0].calls)))
    # Of those with as many calls, the table has been shown the one that stayed legal for longest.
    chosen = max(level, key=lambda trial: trial.calls)
    best = [trial for trial in trials if trial.is_as_believable_as(chosen)]
    return replace(
        chosen,
        in_some=frozenset[int]().union(*(trial.in_some for trial in best)),
        in_all=frozenset.intersection(*(trial.in_all for trial in best)),
    )


class _Search:
    def __init__(self, referee: Referee, first: Round, watched: bool, reach: int = 0) -> None:
        """An account is dropped once it is well behind the best, unless its strain is within `reach`."""
        self._rules, self._header, self._seated, self._watched = referee.rules, referee.header, first.seated, watched
        self.trials = [_Trial(self._rules.deal(self._header, self._seated, first.last_winners))]
        self.ids: list[object] = []
        self._reach, self.least_dropped = reach, math.inf

    def take(self, identity: object, event: Event, was_dealt: bool) -> None:
        place = len(self.ids)
        self.ids.append(identity)
        if isinstance(event, Opener) and event.opens is not False:
            self.trials += list(self._dealt_at(place, event, was_dealt))
        strains = [(trial, trial.strain_of(event)) for trial in self.trials]
        least = min(trial.strain + (strain or 0) for trial, strain in strains)
        self.trials = []
        for trial, strain in strains:
            if (total := trial.strain + (strain or 0)) > max(least + Strain.SHOWN_UP, self._reach):
                self.least_dropped = min(self.least_dropped, total)
                continue
            calls = len(trial.round.calls)
            if not trial.is_past(event):
                trial.round.take(place + FIRST_LINE, event)
            called = len(trial.round.calls) > calls
            trial.strain += Strain.BREACH * called if strain is None else strain
            if strain == Strain.WRONG_STARTER and trial.deals:
                trial.slips = (*trial.slips[:-1], trial.slips[-1] + strain)
            trial.calls += (place,) if called and not trial.round.hands else ()
            self.trials.append(trial)
        self.trials = sorted(self.trials, key=lambda trial: (trial.strain, len(trial.deals)))[:_MOST_TRIALS]

    def _dealt_at(self, place: int, event: Event, was_dealt: bool) -> Iterator[_Trial]:
        by_starters: dict[tuple[int, ...], list[_Trial]] = {}
        # A camera sees the piles gathered: no round ends on a guess while one watches, or at all before a card it saw.
        was_seen = event.source == "camera" and is_a_play(event)
        for trial in self.trials:
            plays = len(trial.round.public_lines)
            could_be_over = plays > 0 and not was_seen and (trial.round.is_settled or not self._watched)
            again = plays <= trial.ended_after
            if (
                could_be_over
                and (isinstance(event, Hand | Aside) or not again)
                and (ending := trial.round.ending(event))
            ):
                trial.ended_after, strain = plays, trial.strain + ending.strain + ending.slip + Strain.LATE_HAND * again
            elif was_dealt:
                # A correction can leave a round unfinished, and that must not pull the next one into it.
                ending, strain = Ending(), trial.strain + Strain.CUT_SHORT
            else:
                continue
            ended = replace(trial, strain=strain, slips=(*trial.slips, ending.slip))
            by_starters.setdefault(ending.starters, []).append(ended)
        for starters, trials in by_starters.items():
            fresh, before = self._rules.deal(self._header, self._seated, starters), _merged(trials)
            if fresh.strain(event) != Strain.BREACH:
                yield before.followed_by(fresh, place)

    def best(self, ended: bool) -> _Trial:
        endings = (trial.round.ending() if ended else Ending() for trial in self.trials)
        strains = (ending.slip if ending else Strain.UNFINISHED for ending in endings)
        trials = [replace(t, strain=t.strain + more) for t, more in zip(self.trials, strains, strict=True)]
        if not (best := _merged(trials)).is_rash:
            return best
        # A guess and a slip are too little for a deal while one cheat would explain the same cards.
        cheats = (trial for trial in trials if trial.deals == best.deals[:-1] and trial.strain <= best.reach)
        return _merged([best, *(replace(trial, strain=best.strain) for trial in cheats)])


def _is_unannounced(event: Event) -> bool:
    return isinstance(event, Deal) and event.source == UNANNOUNCED


def is_announced(event: Event) -> bool:
    return isinstance(event, End | Deal) and not _is_unannounced(event)


def _identity(entry: Entry) -> object:
    return entry.id, getattr(entry.event, "opens", None) is False, getattr(entry.event, "counts_for", None)


def _marked(entry: Entry, field: str, doubtful: bool) -> Entry:
    """It keeps its id, as no person has changed it."""
    if bool(getattr(entry.event, field)) == doubtful:
        return entry
    return replace(entry, event=entry.event.model_copy(update={field: doubtful or None}))


def _redealt(entries: Entries, stretch: range, dealt: set[int], doubtful: set[int]) -> Entries:
    """With a deal before each of the `dealt` and no others in that stretch, and marks on the `doubtful`."""
    for index in reversed(stretch):
        old = entries[index]
        if _is_unannounced(old.event) and index + 1 not in dealt:
            entries = spliced(entries, index, index + 1)
        elif _is_unannounced(old.event) or isinstance(old.event, Opener):
            field, opener = ("opens", index) if isinstance(old.event, Opener) else ("unsure", index + 1)
            if (new := _marked(old, field, opener in doubtful)) is not old:
                entries = spliced(entries, index, index + 1, [new])
        if index in dealt and not _is_unannounced(entries[index - 1].event):
            deal = Deal(t=old.event.t, source=UNANNOUNCED, unsure=index in doubtful or None)
            entries = spliced(entries, index, index, [Entry(deal)])
    return entries


class Deals:
    """It remembers its last search, so that one more card costs one more step."""

    def __init__(self) -> None:
        self._last: tuple[object, _Search] | None = None

    def arranged(self, match: Match, added: Sequence[Entry], near: int, watched: bool) -> Entries:
        """The match's entries and the `added` ones, with the deals around that index where they now belong."""
        referee, entries = match.referee, (*match.entries, *added)
        if not referee.rounds:
            return entries
        first, last = self._stretch(match, near, back=1 if added else 2)
        if first == last and not (referee.rounds[first].may_have_ended or referee.rounds[first].openers):
            return entries
        start = referee.starts[first] - FIRST_LINE
        start += isinstance(entries[start].event, Deal)
        stop = referee.starts[last + 1] - FIRST_LINE if last + 1 < len(referee.rounds) else len(entries)
        stop = next((index for index in range(start, stop) if is_announced(entries[index].event)), stop)
        indexes = [i for i in range(start, stop) if not isinstance(entries[i].event, Deal | Adjust)]
        ended = stop < len(entries) and not getattr(entries[stop].event, "abandoned", None)
        best = (search := self._searched(referee, first, entries, indexes, watched)).best(ended)
        if search.least_dropped <= best.reach:
            best = self._searched(referee, first, entries, indexes, watched, best.reach).best(ended)
        dealt, doubtful = {indexes[p] for p in best.deals}, {indexes[p] for p in best.in_some - best.in_all}
        if getattr(entries[start - 1].event, "unsure", None):
            doubtful.add(start)  # What came before was not weighed, so that doubt stands.
        return _redealt(entries, range(start, stop), dealt, doubtful)

    @staticmethod
    def _stretch(match: Match, near: int, back: int) -> tuple[int, int]:
        """The first and last of the rounds between which deals may move.

        A wrong card can move its round's deal and open another round, so a correction looks two deals `back`.
        """
        referee = match.referee
        rounds, first = referee.rounds, referee.round_at(near + FIRST_LINE)

        def movable(number: int, beside_the_change: bool) -> bool:
            doubtful = rounds[number - 1].in_doubt or rounds[number].in_doubt
            return _is_unannounced(match.at_line(referee.starts[number]).event) and (doubtful or beside_the_change)

        changed = last = first
        while first > max(0, changed - _MOST_ROUNDS) and movable(first, first > changed - back):
            first -= 1
        while last + 1 < min(len(rounds), changed + _MOST_ROUNDS) and movable(last + 1, last == changed):
            last += 1
        return first, last

    def _searched(
        self, referee: Referee, first: int, entries: Entries, indexes: list[int], watched: bool, reach: int = 0
    ) -> _Search:
        opening = referee.rounds[first]
        key, ids = (
            (referee.header, opening.seated, opening.last_winners, watched),
            [_identity(entries[i]) for i in indexes],
        )
        search = self._last[1] if self._last and self._last[0] == key else None
        if search is None or search.ids != ids[: len(search.ids)] or search.least_dropped <= reach:
            search = _Search(referee, opening, watched, reach)
        self._last = None  # A search that an illegal event cuts short is of no more use.
        lines = {index + FIRST_LINE: place + FIRST_LINE for place, index in enumerate(indexes)}
        for index in indexes[len(search.ids) :]:
            event = entries[index].event
            if isinstance(event, Reference):
                event = event.model_copy(update={"line": lines.get(event.line, 0)})
            elif isinstance(event, Opener) and event.opens:
                event = event.model_copy(update={"opens": None})
            search.take(_identity(entries[index]), event, was_dealt=_is_unannounced(entries[index - 1].event))
        self._last = key, search
        return search


def doubt_about_a_deal(referee: Referee) -> Doubt | None:
    """The earliest one that matters."""
    for number, played in enumerate(referee.rounds):
        # One card after a round is won can wait for the next, which mostly tells.
        overdue = not played.end and played.openers and played.openers[0][0] < played.public_lines[-1]
        if played.in_doubt or overdue or any(call.doubt == "deal" for call in played.calls):
            for line, event in played.openers[:1]:
                earlier = [
                    e for r in referee.rounds[max(0, number - 1) : number + 1] for at, e in r.played if at < line
                ]
                yes = Deal(t=event.t, source="phone"), event.model_copy(update={"opens": None})
                no = (event.model_copy(update={"opens": False}),)
                is_old = any(at > line for one in referee.rounds[number:] for at in one.public_lines)
                return Doubt(line, _question(event, earlier, is_old), {"yes": yes, "no": no})
    return None


def _question(event: Event, earlier: Sequence[Event], is_old: bool) -> Phrase:
    last = next((card for card in reversed(earlier) if isinstance(card, Card)), None)
    if isinstance(event, Card) and last and is_old:
        # Its player may have laid another of that name since, or a round may have gone by.
        blanks = {"player": event.player, "card": event.card, "other": last.player, "before": last.card}
        return Phrase("doubt.deal.old_card", blanks)
    if isinstance(event, Card | Ask):
        return Phrase(f"doubt.deal.{event.event}", {"player": event.player, "card": event.card})
    if isinstance(event, Family):
        return Phrase("doubt.deal.family", {"player": event.player, "family": event.family})
    return Phrase("doubt.deal.after", {"player": last.player, "card": last.card}) if last else Phrase("doubt.deal")
