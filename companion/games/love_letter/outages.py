"""Whether the table has dealt again while the camera was off, and at which of the cards that were tapped in meanwhile.

Costs are in nats, as in `accounts.py`.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from companion.core.events import IMPLIED, UNANNOUNCED, Deal, Opener
from companion.core.match import FIRST_LINE, Entries, Entry, Match, spliced
from companion.games.love_letter.ledger import Face, face_of
from companion.games.love_letter.readings import Readings
from companion.games.love_letter.round import LetterRound

_UNTOLD, _BARE, _BURIED = 2.0, 3.0, 0.2
"""A card on the table that the round lacks; a pile that should be there and is not; a card that does not show."""
_ENDED_EARLY, _CUT_SHORT = 2.0, 5.0
"""A deal after a round that may have been over; and after one that the record has only in part."""
_MARGIN = 0.9
"""By which a deal must beat every other account. Short of that, the referee asks as it does with no camera."""


class _Deal(NamedTuple):
    after: int
    """The line of the old round's last card."""
    replaces_the_guess: bool


@dataclass(frozen=True)
class Found:
    """What a camera that has just started finds on the table."""

    faces: Sequence[Face]
    hidden: Set[int]
    """The players whose piles it cannot see."""
    one_pile: bool
    is_a_table: bool
    """It shows some card, face up or down, and so is not aimed elsewhere."""

    def cost(self, played: Sequence[Face]) -> float:
        """Of these being the cards of the round that lies there."""
        piles: dict[int | None, tuple[list[str], list[str]]] = {}
        for side, faces in enumerate((played, self.faces)):
            for player, card in faces:
                piles.setdefault(None if self.one_pile else player, ([], []))[side].append(card)
        return sum(_cost_of_a_pile(*pile) for player, pile in piles.items() if pile[1] or player not in self.hidden)


def _cost_of_a_pile(played: Sequence[str], lying: Sequence[str]) -> float:
    if not lying:
        return _BARE
    untold, unseen = Counter(lying) - Counter(played), Counter(played) - Counter(lying)
    top_has_gone = bool(played) and played[-1] not in lying and not untold
    return _UNTOLD * (untold.total() + top_has_gone) + _BURIED * unseen.total()


def _cost_of_ending(readings: Readings | None) -> float:
    if readings is None:
        return math.inf
    if all(reading.finished for reading in readings.believable()):
        return 0
    return _ENDED_EARLY if readings.believable(finished=True) else _CUT_SHORT


def _accounts(match: Match, rounds: Sequence[LetterRound]) -> Iterator[tuple[_Deal, float]]:
    """Each place for the last deal, with its cost. Between two `rounds` stands a deal that the referee guessed."""
    for played in rounds:
        for line in (line for line, event in played.played if face_of(event)):
            yield _Deal(line, played is not rounds[-1]), _cost_of_ending(played.public_before(line + 1))
    readings: Readings | None = rounds[0].public_before(match.referee.starts[-1])
    for line, event in rounds[-1].played if len(rounds) > 1 else ():
        if readings and face_of(event):
            readings = readings.then(event)
            yield _Deal(line, True), _cost_of_ending(readings)


def _likeliest_deal(match: Match, found: Found) -> _Deal | None:
    referee, dealt_at = match.referee, match.referee.starts[-1]
    guessed = match.at_line(dealt_at).event.source == UNANNOUNCED
    rounds = [played for played in referee.rounds[-1 - guessed :] if isinstance(played, LetterRound)]
    events = {line: event for played in rounds for line, event in played.played}
    faces = {line: face for line, event in events.items() if (face := face_of(event))}
    seen_until = max((line for line in faces if events[line].source == "camera"), default=0)
    if not (found.faces or seen_until):
        return None  # A table that only taps may not be in view at all.
    recorded = _Deal(max((line for line in faces if line < dealt_at), default=0), guessed)
    priors = {deal: cost for deal, cost in _accounts(match, rounds) if deal.after >= seen_until} | {recorded: 0}
    costs = {
        deal: prior + found.cost([face for line, face in faces.items() if line > deal.after])
        for deal, prior in priors.items()
        if found.is_a_table or prior < _CUT_SHORT
    }
    best = min(costs, key=costs.__getitem__)
    runner_up = min((cost for deal, cost in costs.items() if deal.after != best.after), default=math.inf)
    return best if best.after >= max(1, seen_until) and costs[best] + _MARGIN < runner_up else None


def _certain(entry: Entry) -> Entry:
    doubted = isinstance(entry.event, Opener) and entry.event.opens
    return replace(entry, event=entry.event.model_copy(update={"opens": None})) if doubted else entry


def dealt_again(match: Match, found: Found, end: Entry) -> Entries | None:
    """The match's entries with `end` after the old round, if another lies on the table."""
    if (deal := _likeliest_deal(match, found)) is None:
        return None
    entries, starts = match.entries, [line - FIRST_LINE for line in match.referee.starts]
    later = range(deal.after - FIRST_LINE + 1, len(entries))
    place = next((index for index in later if isinstance(entries[index].event, Opener)), len(entries))
    between = [end, Entry(Deal(t=entries[place].event.t, source=IMPLIED))] if place < len(entries) else [end]
    since = starts[-1 - deal.replaces_the_guess]
    entries = spliced((*entries[:since], *map(_certain, entries[since:])), place, place, between)
    guess = starts[-1] + len(between) * (starts[-1] >= place)
    return spliced(entries, guess, guess + 1) if deal.replaces_the_guess else entries
