"""What people enter and correct, and who may."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from companion.core import corrections, typed
from companion.core.deals import doubt_about_a_deal
from companion.core.errors import RefusalError, StaleError
from companion.core.events import (
    LET_GO,
    Adjust,
    Answer,
    Ask,
    Challenge,
    Confirm,
    Deal,
    Draw,
    End,
    Event,
    Family,
    Hand,
    Ruling,
    is_a_play,
)
from companion.core.match import FIRST_LINE, Entries, Entry, in_common, without
from companion.core.now import Phrase
from companion.core.phases import MatchPhase, Phase, match_phase_of, phase_of
from companion.core.referee import Referee
from companion.decks.shelf import learn
from companion.live import matches, secrecy
from companion.live.evening import Evening
from companion.live.hearing import Hearing
from vision.capture.photos import read_photo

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


def _leave_to_the_policeman(evening: Evening, phone: str, *events: Event) -> None:
    if evening.claims.policeman not in (None, phone) and any(isinstance(e, Confirm | Ruling) for e in events):
        raise RefusalError("policeman", 403)


def _check_names(evening: Evening, event: Event) -> None:
    """A family takes only so many names, so one that is not in the deck could count those of a shown hand."""
    names = (
        [event.card]
        if isinstance(event, Ask)
        else [f"{event.family}/", *(event.cards or ())]
        if isinstance(event, Family)
        else []
    )
    strange = [name for name in names if not any(name in (card, card[: card.find("/") + 1]) for card in evening.cards)]
    if strange and any(entry.phone for entry in evening.match.entries):
        raise RefusalError("not_in_deck")


def _event(evening: Evening, phone: str, told: Told) -> Event:
    about = {} if told.about is None else {"line": evening.match.index(told.about) + FIRST_LINE}
    unsure = {"unsure": None} if "unsure" in told.event else {}
    marked = {"opens": None} if told.event.get("opens") else {}  # Which cards may open a deal is weighed again.
    event = typed.event(told.event | about | {"source": "phone"} | unsure | marked)
    if isinstance(event, Hand) or (isinstance(event, Confirm) and event.player is not None):
        raise RefusalError("private")
    _leave_to_the_policeman(evening, phone, event)
    _check_names(evening, event := evening.match.referee.rules.checked(evening.match.header, event))
    return event


def _called_hands(evening: Evening, phone: str | None) -> set[str]:
    """Those of the latest round that got their player called, as far as this phone has heard."""
    match = evening.match
    hearing = Hearing(match.referee, match.entries, evening.claims.policeman)
    heard = [
        call
        for one in match.referee.rounds[-1:]
        for call in one.calls
        if hearing.is_public(one, call) or (call.owners and hearing.is_known_to(phone, one, call))
    ]
    entries = [(call, match.at_line(line)) for call in heard for line in call.evidence]
    return {entry.id for call, entry in entries if isinstance(entry.event, Hand) and entry.event.player in call.players}


@contextmanager
def _changing_plays(evening: Evening, phone: str | None, misread: bool = False) -> Iterator[None]:
    """Around anything by which a phone may change or withdraw what is on the record."""
    match, before, called = evening.match, evening.match.entries, set() if misread else _called_hands(evening, phone)
    yield
    same = in_common(before, match.entries)
    if called & {entry.id for entry in before[same:]} - {entry.id for entry in match.entries[same:]}:
        raise RefusalError("sealed", 403)
    if secrecy.forget_after_a_change(match, before, phone):
        evening.note(Phrase("note.forgotten"))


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


def _whistle_or_let_go(evening: Evening, phone: str, event: Event) -> bool:
    """True if the policeman lets go a call that the table has not heard. That is a mark, and no event."""
    match = evening.match
    if evening.claims.policeman != phone or not isinstance(event, Confirm | Ruling) or not match.referee.rounds:
        return False
    played = match.referee.rounds[match.referee.round_at(event.line)]
    if not (call := next((call for call in played.calls if call.line == event.line), None)):
        return False
    entry, lets_go = match.at_line(call.line), isinstance(event, Ruling) and event.choice == "play-on"
    if call.let_go and not lets_go and evening.let_go == (phone, entry.id):
        match.mark({entry.id: {"marks": tuple(mark for mark in entry.event.marks if mark != LET_GO)}})
    if not (lets_go and Hearing(match.referee, match.entries, phone).is_the_policemans(played, call)):
        return False
    match.mark({entry.id: {"marks": tuple(sorted({*entry.event.marks, LET_GO}))}})
    evening.let_go = phone, entry.id
    _roll_over(evening)
    return True


def add(evening: Evening, phone: str, told: Told) -> None:
    if told.edits not in (None, evening.edits):
        raise StaleError
    if _whistle_or_let_go(evening, phone, event := _event(evening, phone, told)):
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
    with _changing_plays(evening, phone):
        if proposal.start < len(match.entries) or not referee.running or isinstance(event, Draw | Adjust):
            proposal.make(match)
        else:
            referee.running.check_repeat(event)
            entries = _arranged(evening, len(match.entries), proposal.entries)
            if entries == (*match.entries, *proposal.entries):
                proposal.make(match)
            else:
                match.rewrite(entries)
    _forget_if_taken_back(evening, phone, len(match.entries) - 1)
    if is_a_play(event) or isinstance(event, Hand):
        evening.live_from = None  # People are holding cards again.
    if is_a_play(event) or isinstance(event, Ruling):
        _roll_over(evening, won and is_a_play(event))


def _forget_if_taken_back(evening: Evening, phone: str | None, index: int) -> None:
    """A ruling that takes plays back withdraws them, though they stay on the record."""
    match, ruling = evening.match, evening.match.entries[index].event
    if (
        isinstance(ruling, Ruling)
        and ruling.choice == "take-back"
        and secrecy.forget_from(match, match.entries, index, phone)
    ):
        evening.note(Phrase("note.forgotten"))


def _roll_over(evening: Evening, won: bool = False) -> None:
    """What has been played since the match was won is a rematch. It may have been `won` by hand, before this round."""
    match, referee = evening.match, evening.match.referee
    last = len(referee.rounds) - 1
    first = last if won else referee.rounds_to_win
    if first is None or first > last or not referee.rounds[last].public_lines:
        return
    # Whole rounds follow a win where that was found out late, by an answer or a ruling.
    deals = [match.at_line(line).event for line in referee.starts[first:]]
    if deals[0].source is None or any(getattr(deal, "players", None) for deal in deals):
        first = last
    if any(played.in_doubt for played in referee.rounds[first:]):
        return
    deal = match.entries[start := referee.starts[first] - FIRST_LINE]
    moved = {entry.id for entry in match.entries[start + 1 :] if not isinstance(entry.event, Adjust)}
    opening = without(match.entries, {entry.id for entry in match.entries} - moved - {deal.id})[1:]
    # A ruling on an earlier round stays with it.
    moved = {entry.id for entry in opening}
    reseated = getattr(deal.event, "players", None)
    match.rewrite(without(match.entries, moved if reseated else moved | {deal.id}), undoable=False)
    matches.rematch(evening, opening=opening)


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
        with _changing_plays(evening, phone, misread):
            evening.match.splice(start, stop, *new)
        if new:
            _forget_if_taken_back(evening, phone, start)
        _arrange(evening, start)

    evening.note(*corrections.correct(evening.match, start, splice))


def change(evening: Evening, phone: str, entry_id: str, told: Told) -> None:
    evening.begin_edit()
    old, event = evening.match.entries[index := evening.match.index(entry_id)], _event(evening, phone, told)
    _leave_to_the_policeman(evening, phone, old.event)
    # Pages are not sent other programs' fields, so they cannot send them back.
    same_kind = old.event.event == event.event
    extra = {name: value for name, value in (old.event.model_extra or {}).items() if same_kind}
    new = typed.event(extra | event.written() | {"t": old.event.t})
    # A call that was let go stays so when its play is given a target.
    same_play = all(old.public.get(name) == new.known().get(name) for name in ("event", "player", "card"))
    new = new.model_copy(update={"marks": old.event.marks}) if same_play else new
    correct(evening, phone, index, index + 1, Entry(new, old.picture))
    card = getattr(event, "card", None)
    if told.learn and card and card != getattr(old.event, "card", card):
        _learn_from(evening, old, card)


def remove(evening: Evening, phone: str, entry_id: str) -> None:
    evening.begin_edit()
    index = evening.match.index(entry_id)
    _leave_to_the_policeman(evening, phone, evening.match.entries[index].event)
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
    _roll_over(evening)


def undo(evening: Evening, phone: str, version: str) -> None:
    evening.begin_edit()
    if version != evening.match.version:
        raise StaleError
    _leave_to_the_policeman(evening, phone, *[e for e in evening.match.events if not isinstance(e, Draw)][-1:])
    if not matches.undo_the_rematch(evening, phone):
        with _changing_plays(evening, phone):
            evening.match.undo()
    _arrange(evening, len(evening.match.entries))


def _learn_from(evening: Evening, entry: Entry, card: str) -> None:
    """Add the camera's picture of a corrected play to the deck."""
    packed = evening.read_picture(f"{entry.picture}.card")
    if packed and card in evening.cards and evening.camera.reader:
        picture = read_photo(packed)[0]
        learn(evening.choices.folder, card, picture)
        evening.afterwards += (partial(evening.camera.learn, card, picture),)
