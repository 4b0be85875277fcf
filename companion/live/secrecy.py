"""One verdict for one play. Once a phone changes or undoes a play, other phones' hands judge nothing from there on.

Otherwise anybody could find a card out by entering a false play, hearing the verdict, and trying another. Whether a
hand had anything to say of that play makes no difference, since its silence is a verdict too.
"""

from collections.abc import Collection
from typing import Any

from companion.core.deals import is_announced
from companion.core.events import Challenge, Deal, End, Hand, is_a_play, is_a_step
from companion.core.match import FIRST_LINE, Entries, Match, in_common

_UNJUDGED = {"t", "source", "unsure", "contested", "line"}


def _told(entries: Entries, start: int) -> list[tuple[int, dict[str, Any]]]:
    """By index, all that a hand could be held against. The edge of a round is told as nothing."""
    told: dict[int, dict[str, Any]] = {}
    for index, entry in enumerate(entries[start:], start):
        event = entry.event
        if isinstance(event, Hand):
            told[index] = {"id": entry.id}
        elif is_a_step(event):
            told[index] = {k: v for k, v in event.known().items() if k not in _UNJUDGED and (k, v) != ("opens", True)}
        elif is_announced(event) and told.get(index - 1) != {}:
            told[index] = {}
        if isinstance(event, Challenge) and (about := event.line - FIRST_LINE) in told:
            told[about] |= event.model_dump(include={"target", "guess", "out"}, exclude_none=True)
    return list(told.items())


def _first_change(before: Entries, after: Entries) -> int | None:
    """The first index of `before` that does not stand in `after`. To tell more of a play is no change."""
    same = in_common(before, after)
    challenged = [e.event.line - FIRST_LINE for e in (*before[same:], *after[same:]) if isinstance(e.event, Challenge)]
    start = max(0, min([same, *challenged]))
    old, new = _told(before, start), [told for _, told in _told(after, start)]
    while old and not old[-1][1]:
        old.pop()
    for place, (index, told) in enumerate(old):
        if place >= len(new) or not told.items() <= new[place].items() or bool(told) != bool(new[place]):
            return index
    return None


def _start_of(entries: Entries, place: int) -> int:
    return next((i + 1 for i in reversed(range(place)) if isinstance(entries[i].event, Deal | End)), 0)


def _end_of(entries: Entries, place: int) -> int:
    """That of the round, or of the next if its deal is unannounced: a change can move that deal."""
    edges = [i for i in range(place + 1, len(entries)) if isinstance(entries[i].event, Deal | End)]
    movable = bool(edges) and not is_announced(entries[edges[0]].event)
    return [*edges, len(entries)][movable]


def _counts(entries: Entries, start: int, place: int, stop: int) -> dict[int, int]:
    """For each hand from `start` to `stop`, by its index, for how long it may count: up to `place`."""
    steps = [index for index in range(start, stop) if is_a_step(entries[index].event)]
    before = sum(index < place for index in steps)
    return {i: max(0, before - count) for count, i in enumerate(steps) if isinstance(entries[i].event, Hand)}


def _forget(match: Match, entries: Entries, counts: dict[int, int], phone: str | None) -> bool:
    """True if any hand that was counting is among them."""
    marks, news = {}, False
    for index, count in counts.items():
        entry, was = entries[index], getattr(entries[index].event, "counts_for", None)
        if entry.phone != phone if was is None else count < was:
            marks[entry.id], news = {"counts_for": count}, news or was is None
    if marks:
        match.mark(marks)
    return news and any(entry.id in marks for entry in match.entries)


def forget_from(match: Match, before: Entries, place: int, phone: str | None) -> bool:
    """For a change by this phone at that index of the entries as they were `before`."""
    start = _start_of(before, place)
    counts = _counts(before, start, place, _end_of(before, place))
    # Whether a card opens a round is a verdict on it too, unless the last round was plainly over.
    opens = start > 1 and not any(is_a_play(entry.event) for entry in before[start:place])
    if opens and not is_announced(before[start - 1].event) and match.referee.rounds:
        last = match.referee.rounds[match.referee.round_at(start - 2 + FIRST_LINE)]
        if last.in_doubt or not last.is_settled:
            counts |= _counts(before, _start_of(before, start - 1), start, start)
    return _forget(match, before, counts, phone)


def forget_after_a_change(match: Match, before: Entries, phone: str | None) -> bool:
    place = _first_change(before, match.entries)
    return place is not None and forget_from(match, before, place, phone)


def forget_before_showing(match: Match, player: int, phone: str) -> bool:
    """To show a player's hand in place of the one that another phone showed is a change too."""
    running = match.referee.running
    hands = [match.at_line(line) for line, hand in running.hands.items() if hand.player == player] if running else []
    return any(entry.phone != phone for entry in hands) and forget_from(match, match.entries, len(match.entries), phone)


def forget_altogether(match: Match, ids: Collection[str], phone: str | None) -> bool:
    """For hands that have judged plays in another match."""
    hands = {i: 0 for i, entry in enumerate(match.entries) if entry.id in ids and isinstance(entry.event, Hand)}
    return _forget(match, match.entries, hands, phone)
