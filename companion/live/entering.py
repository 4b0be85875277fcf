"""What people enter and correct."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from companion.core import corrections, typed
from companion.core.deals import doubt_about_a_deal
from companion.core.errors import RefusalError, StaleError
from companion.core.events import (
    Adjust,
    Answer,
    Challenge,
    Confirm,
    Deal,
    Draw,
    End,
    Event,
    Hand,
    Ruling,
    is_a_play,
)
from companion.core.match import FIRST_LINE, Entries, Entry
from companion.core.now import Phrase
from companion.core.phases import MatchPhase, Phase, match_phase_of, phase_of
from companion.core.referee import Referee
from companion.live import guards, lessons, matches
from companion.live.evening import Evening

_AT_ONCE = 5.0
"""Seconds within which two phones that give a round mean the same round."""


class Told(BaseModel):
    event: dict[str, Any]
    after: str | None = None
    """The id of the entry to insert it after; without one it goes at the end."""
    about: str | None = None
    """The id of the entry whose line a ruling, confirmation or challenge means."""
    edits: str | None = None
    """The state's `edits` when the user began, so that two people do not enter one thing twice."""
    learn: bool = False


def _event(evening: Evening, phone: str, told: Told) -> Event:
    about = {} if told.about is None else {"line": evening.match.index(told.about) + FIRST_LINE}
    # Only the camera is unsure of a card, and only in an export does a ruling stand with no call.
    dropped = {name: None for name in ("unsure", "contested", "stands") if name in told.event}
    marked = {"opens": None} if told.event.get("opens") else {}  # Which cards may open a deal is weighed again.
    event = typed.event(told.event | about | {"source": "phone"} | dropped | marked)
    if isinstance(event, Hand) or (isinstance(event, Confirm) and event.player is not None):
        raise RefusalError("private")
    guards.leave_to_the_policeman(evening, phone, event)
    guards.check_names(evening, event := evening.match.referee.rules.checked(evening.match.header, event))
    return event


def _arranged(evening: Evening, near: int, added: Entries = ()) -> Entries:
    running = evening.match.referee.running
    seen = any(event.source == "camera" and is_a_play(event) for _, event in (running.played if running else ()))
    return evening.deals.arranged(evening.match, added, near, watched=seen and evening.camera.status == "watching")


def _arrange(evening: Evening, index: int) -> None:
    """As part of the change that was just made there. If that was a deal, the rounds on both sides are weighed."""
    for near in (index + 1, index - 1):
        if (entries := _arranged(evening, near)) != evening.match.entries:
            evening.match.rewrite(entries, undoable=False)


def _as_meant(referee: Referee, event: Event) -> Event:
    if isinstance(event, End) and phase_of(referee) is Phase.DECIDED:
        return event.model_copy(update={"abandoned": None})  # A round that was won is no misdeal.
    if isinstance(event, Ruling) and event.choice == "take-back":
        return event.model_copy(update={"from_fault": True})
    return referee.running.completed(event) if isinstance(event, Challenge) and referee.running else event


def add(evening: Evening, phone: str, told: Told) -> None:
    if told.edits not in (None, evening.edits):
        raise StaleError
    if guards.whistle_or_let_go(evening, phone, event := _event(evening, phone, told)):
        matches.roll_over(evening)
        return
    evening.begin_edit()
    if told.after is None:
        tell(evening, event, phone)
    else:
        index = evening.match.index(told.after) + 1
        correct(evening, phone, index, index, Entry(event))


def tell(evening: Evening, event: Event, phone: str | None = None, source: str = "phone") -> None:
    """Add an event that somebody entered. It starts the next round, or a rematch, if it belongs there."""
    match, referee, estimator = evening.match, evening.match.referee, evening.estimator
    event = _as_meant(referee, referee.checked(event).model_copy(update={"t": evening.now(), "source": source}))
    won = phase_of(referee) is Phase.DEALING and match_phase_of(referee) is MatchPhase.WON
    assert estimator
    proposal = estimator.told(match, Entry(event, phone=phone if isinstance(event, Hand) else None))
    with guards.changing_plays(evening, phone):
        if proposal.start < len(match.entries) or not referee.running or isinstance(event, Draw | Adjust):
            proposal.make(match)
        else:
            referee.running.check_repeat(event)
            entries = _arranged(evening, len(match.entries), proposal.entries)
            if entries == (*match.entries, *proposal.entries):
                proposal.make(match)
            else:
                match.rewrite(entries)
    guards.forget_if_taken_back(evening, phone, len(match.entries) - 1)
    if is_a_play(event) or isinstance(event, Hand):
        evening.live_from = None  # People are holding cards again.
    if is_a_play(event) or isinstance(event, Ruling):
        matches.roll_over(evening, won and is_a_play(event))


def award(evening: Evening, winners: tuple[int, ...], phone: str, seen: str) -> None:
    """A whole round in one tap, for a table that only wants its score kept."""
    match, (at, by, version) = evening.match, evening.awarded
    if by != phone and version == match.version and time.monotonic() - at < _AT_ONCE:
        if (answer := match.referee.rounds[-1].answer) is None or set(answer.winners) != set(winners):
            raise StaleError
        evening.begin_edit()
        evening.note(Phrase("note.once"))
        return
    evening.begin_edit(seen)
    dealt = match.referee.running and not match.referee.running.answer
    events: list[Event] = [*([] if dealt else [Deal()]), Answer(winners=winners), End()]
    match.add(*(Entry(event.model_copy(update={"t": evening.now(), "source": "phone"})) for event in events))
    evening.awarded = time.monotonic(), phone, match.version


def correct(evening: Evening, phone: str, start: int, stop: int, *new: Entry, misread: bool = False) -> None:
    """A hand that got its player called can be changed only if it was `misread`."""

    def splice() -> None:
        with guards.changing_plays(evening, phone, misread):
            evening.match.splice(start, stop, *new)
        if new:
            guards.forget_if_taken_back(evening, phone, start)
        _arrange(evening, start)

    notes = corrections.correct(evening.match, start, splice)
    # To say who won is no correction, and the result tells of the heart.
    if not (start == stop and all(isinstance(entry.event, Answer) for entry in new)):
        evening.note(*notes)


def change(evening: Evening, phone: str, entry_id: str, told: Told) -> None:
    evening.begin_edit()
    old, event = evening.match.entries[index := evening.match.index(entry_id)], _event(evening, phone, told)
    guards.leave_to_the_policeman(evening, phone, old.event)
    # Pages are not sent other programs' fields, so they cannot send them back.
    same_kind = old.event.event == event.event
    extra = {name: value for name, value in (old.event.model_extra or {}).items() if same_kind}
    new = typed.event(extra | event.written() | {"t": old.event.t})
    # A call that was let go stays so when its play is given a target.
    same_play = all(old.public.get(name) == new.known().get(name) for name in ("event", "player", "card"))
    new = new.model_copy(update={"marks": old.event.marks}) if same_play else new
    with lessons.kept_true(evening):
        correct(evening, phone, index, index + 1, Entry(new, old.picture))
    card = getattr(event, "card", None)
    if told.learn and card and card != getattr(old.event, "card", card):
        lessons.learn(evening, old, card)


def remove(evening: Evening, phone: str, entry_id: str) -> None:
    evening.begin_edit()
    index = evening.match.index(entry_id)
    guards.leave_to_the_policeman(evening, phone, evening.match.entries[index].event)
    correct(evening, phone, index, index + 1)


def answer_a_doubt(evening: Evening, entry_id: str, answer: str) -> None:
    """Only the referee's own question can be answered so, and only once: that tries no card against a hand."""
    evening.begin_edit()
    match, referee = evening.match, evening.match.referee
    index, about_a_deal = match.index(entry_id), doubt_about_a_deal(referee)
    doubts = [about_a_deal, *(referee.running.now().doubts if referee.running else ())]
    if not (doubt := next((d for d in doubts if d and d.line == index + FIRST_LINE and answer in d.answers), None)):
        raise StaleError
    old = match.entries[index]
    # A hand keeps its id, and with it its marks.
    same = old if isinstance(old.event, Hand) else Entry(old.event, old.picture)
    new = [replace(same, event=e) if e.event == old.event.event else Entry(e) for e in doubt.answers[answer]]
    match.restate(index, new)
    _arrange(evening, index)
    matches.roll_over(evening)


def undo(evening: Evening, phone: str, version: str) -> None:
    evening.begin_edit()
    if version != evening.match.version:
        raise StaleError
    guards.leave_to_the_policeman(evening, phone, *[e for e in evening.match.events if not isinstance(e, Draw)][-1:])
    if not matches.undo_the_rematch(evening, phone):
        before = evening.match.entries
        with guards.changing_plays(evening, phone), lessons.kept_true(evening):
            declined = evening.match.undo()
        evening.note(*corrections.cards_undone(before, evening.match.entries))
        if declined and evening.estimator:
            evening.afterwards += (partial(evening.estimator.dismissed.discard, declined),)
    _arrange(evening, len(evening.match.entries))
