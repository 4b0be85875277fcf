"""What people enter and correct, and who may."""

from dataclasses import replace

from companion.core import corrections
from companion.core.errors import RefusalError
from companion.core.events import Answer, Challenge, Confirm, Deal, End, Event, Hand, Ruling, is_a_play
from companion.core.match import FIRST_LINE, Entry, spliced
from companion.core.phases import MatchPhase, Phase, match_phase_of, new_deal, phase_of
from companion.core.verdict import Phrase
from companion.decks.shelf import learn
from companion.live.people import POLICEMAN
from companion.live.session import Session
from vision.capture.photos import read_photo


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


def tell(
    session: Session, event: Event, phone: str | None = None, insisted: bool = False, source: str = "phone"
) -> None:
    """Add an event that somebody entered. It starts the next round, or a rematch, if it can only belong there."""
    match, referee, estimator = session.match, session.match.referee, session.estimator
    event = referee.checked(event).model_copy(update={"t": session.now(), "source": source})
    if isinstance(event, End) and phase_of(referee) is Phase.DECIDED:
        event = event.model_copy(update={"abandoned": None})  # A round that was won is no misdeal.
    if isinstance(event, Challenge) and referee.running:
        event = referee.running.completed(event)
    assert estimator
    entry = Entry(event, phone=phone if isinstance(event, Hand) else None)
    if (carried := new_deal(referee, event)) is None:
        entry = replace(entry, event=_admitted(session, event, phone, len(match.entries)))
    proposal = estimator.told(match, entry)
    carried = carried if proposal.start == len(match.entries) else None
    if isinstance(event, Hand) and source == "phone" and not event.drawn:
        fresh = referee.rules.deal(match.header, referee.seated, ())
        (referee.running if carried is None and referee.running else fresh).check_slip(event, insisted)
    dealing = carried is not None or phase_of(referee) is Phase.DEALING
    if dealing and is_a_play(event) and match_phase_of(referee) is MatchPhase.WON:
        session.rematch(opening=[*map(match.at_line, carried or ()), entry])
    elif carried is not None and referee.running and not isinstance(event, Deal):
        start = carried[0] - FIRST_LINE if carried else len(match.entries)
        match.rewrite((*spliced(match.entries, start, start, [Entry(Deal(t=event.t))]), entry))
    else:
        proposal.make(match)
    session.guesses.note(session.match, len(session.match.entries) - 1)


def award(session: Session, winners: tuple[int, ...]) -> None:
    """A whole round in one tap, for a table that only wants its score kept."""
    events: list[Event] = [*([] if session.match.referee.running else [Deal()]), Answer(winners=winners), End()]
    session.match.add(*(Entry(event.model_copy(update={"t": session.now(), "source": "phone"})) for event in events))


def correct(session: Session, start: int, stop: int, *new: Entry, phone: str | None = None) -> None:
    checked = [replace(one, event=session.match.referee.rules.checked(session.match.header, one.event)) for one in new]
    admitted = [replace(one, event=_admitted(session, one.event, phone, start, stop > start)) for one in checked]
    session.notes = session.notes + corrections.correct(session.match, start, stop, *admitted)
    session.guesses.note(session.match, start)


def learn_from(session: Session, entry: Entry, card: str) -> None:
    """Add the camera's picture of a corrected play to the deck."""
    packed = session.store.picture(f"{entry.picture}.card")
    if packed and card in session.cards and session.camera.reader:
        picture = read_photo(packed)[0]
        learn(session.setup.folder, card, picture)
        session.camera.learn(card, picture)
