"""What people enter and correct, and who may."""

import time
from dataclasses import replace

from companion.core import corrections
from companion.core.deals import doubt_about_a_deal
from companion.core.errors import RefusalError, StaleError
from companion.core.events import Adjust, Answer, Challenge, Confirm, Deal, Draw, End, Event, Hand, Ruling, is_a_play
from companion.core.match import FIRST_LINE, Entries, Entry, without
from companion.core.now import Phrase
from companion.core.phases import MatchPhase, Phase, match_phase_of, phase_of
from companion.core.referee import Referee
from companion.decks.shelf import learn
from companion.live.people import POLICEMAN
from companion.live.session import Session
from vision.capture.photos import read_photo

_AT_ONCE = 5.0
"""Seconds within which two phones that give a round mean the same round."""


def leave_to_the_policeman(session: Session, phone: str, *events: Event) -> None:
    if session.claims.phones.get(POLICEMAN, phone) != phone and any(isinstance(e, Confirm | Ruling) for e in events):
        raise RefusalError("policeman", 403)


def _admitted(session: Session, event: Event, phone: str | None, index: int, replaces: bool = False) -> Event:
    """The policeman has seen the hands anyway, and so may guess as often as they like."""
    if phone and session.claims.role_of(phone) == POLICEMAN:
        return event
    if (admitted := session.guesses.admitted(session.match, event, index, replaces)) is not event:
        session.notes = [(Phrase("note.guess"), None)]
    return admitted


def _arranged(session: Session, near: int, added: Entries = ()) -> Entries:
    running = session.match.referee.running
    seen = any(event.source == "camera" and is_a_play(event) for _, event in (running.played if running else ()))
    return session.deals.arranged(session.match, added, near, watched=seen and session.camera.status == "watching")


def _arrange(session: Session, index: int) -> None:
    """As part of the change that was just made there. If that was a deal, the rounds on both sides are weighed."""
    for near in (index + 1, index - 1):
        if (entries := _arranged(session, near)) != session.match.entries:
            session.match.rewrite(entries, undoable=False)


def _check_slip(referee: Referee, hand: Hand, insisted: bool) -> None:
    """The hand may be from a deal that nobody has announced."""
    fresh = referee.rules.deal(referee.header, referee.seated, ())
    if referee.running and referee.running.in_doubt:
        return
    try:
        (referee.running or fresh).check_slip(hand, insisted)
    except RefusalError:
        if not (referee.running and referee.running.ending(hand)):
            raise
        fresh.check_slip(hand, insisted)


def _as_meant(referee: Referee, event: Event) -> Event:
    if isinstance(event, End) and phase_of(referee) is Phase.DECIDED:
        return event.model_copy(update={"abandoned": None})  # A round that was won is no misdeal.
    if isinstance(event, Ruling) and event.choice == "take-back":
        return event.model_copy(update={"from_fault": True})
    return referee.running.completed(event) if isinstance(event, Challenge) and referee.running else event


def tell(
    session: Session, event: Event, phone: str | None = None, insisted: bool = False, source: str = "phone"
) -> None:
    """Add an event that somebody entered. It starts the next round, or a rematch, if it belongs there."""
    match, referee, estimator = session.match, session.match.referee, session.estimator
    event = _as_meant(referee, referee.checked(event).model_copy(update={"t": session.now(), "source": source}))
    if isinstance(event, Hand) and source == "phone" and not (event.drawn or event.held):
        _check_slip(referee, event, insisted)
    if referee.running and phase_of(referee) is not Phase.DECIDED:
        event = _admitted(session, event, phone, len(match.entries))
    won = phase_of(referee) is Phase.DEALING and match_phase_of(referee) is MatchPhase.WON
    assert estimator
    proposal = estimator.told(match, Entry(event, phone=phone if isinstance(event, Hand) else None))
    if proposal.start < len(match.entries) or not referee.running or isinstance(event, Draw | Adjust):
        proposal.make(match)
    else:
        referee.running.check_repeat(event)
        entries = _arranged(session, len(match.entries), proposal.entries)
        if entries == (*match.entries, *proposal.entries):
            proposal.make(match)
        else:
            match.rewrite(entries)
    session.guesses.note(match, len(match.entries) - 1)
    if is_a_play(event) or isinstance(event, Ruling):
        _roll_over(session, won and is_a_play(event))


def _roll_over(session: Session, won: bool = False) -> None:
    """What has been played since the match was won is a rematch. It may have been `won` by hand, before this round."""
    match, referee = session.match, session.match.referee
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
    for entry_id in moved:
        match.unseal(entry_id)
    reseated = getattr(deal.event, "players", None)
    match.rewrite(without(match.entries, moved if reseated else moved | {deal.id}), undoable=False)
    session.rematch(opening=opening)


def award(session: Session, winners: tuple[int, ...], phone: str, seen: str) -> None:
    """A whole round in one tap, for a table that only wants its score kept."""
    match, (at, by, version) = session.match, session.awarded
    if by != phone and version == match.version and time.monotonic() - at < _AT_ONCE:
        if (answer := match.referee.rounds[-1].answer) is None or set(answer.winners) != set(winners):
            raise StaleError
        session.notes = [(Phrase("note.once"), None)]
        return
    if seen != session.edits:
        raise StaleError
    dealt = match.referee.running and not match.referee.running.answer
    events: list[Event] = [*([] if dealt else [Deal()]), Answer(winners=winners), End()]
    match.add(*(Entry(event.model_copy(update={"t": session.now(), "source": "phone"})) for event in events))
    session.awarded = time.monotonic(), phone, match.version


def correct(session: Session, start: int, stop: int, *new: Entry, phone: str | None = None) -> None:
    checked = [replace(one, event=session.match.referee.rules.checked(session.match.header, one.event)) for one in new]
    admitted = [replace(one, event=_admitted(session, one.event, phone, start, stop > start)) for one in checked]
    _splice(session, start, stop, *admitted)


def _splice(session: Session, start: int, stop: int, *new: Entry) -> None:
    session.notes += corrections.correct(session.match, start, stop, *new, then=lambda: _arrange(session, start))
    session.guesses.note(session.match, start)


def answer_a_doubt(session: Session, entry_id: str, answer: str) -> None:
    match, referee = session.match, session.match.referee
    index, about_a_deal = match.index(entry_id), doubt_about_a_deal(referee)
    doubts = [about_a_deal, *(referee.running.now().doubts if referee.running else ())]
    if not (doubt := next((d for d in doubts if d and d.line == index + FIRST_LINE and answer in d.answers), None)):
        raise StaleError
    old = match.entries[index]
    # A hand keeps its id, by which the guesses that were held against it are known.
    same = old if isinstance(old.event, Hand) else Entry(old.event, old.picture)
    new = [replace(same, event=e) if e.event == old.event.event else Entry(e) for e in doubt.answers[answer]]
    match.restate(index, new)
    _arrange(session, index)
    _roll_over(session)


def undo(session: Session) -> None:
    session.undo()
    _arrange(session, len(session.match.entries))


def learn_from(session: Session, entry: Entry, card: str) -> None:
    """Add the camera's picture of a corrected play to the deck."""
    packed = session.store.picture(f"{entry.picture}.card")
    if packed and card in session.cards and session.camera.reader:
        picture = read_photo(packed)[0]
        learn(session.setup.folder, card, picture)
        session.camera.learn(card, picture)
