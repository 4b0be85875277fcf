"""What a phone may not do to the record, and what follows for the hands when it changes a play."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.core.errors import RefusalError
from companion.core.events import LET_GO, Ask, Confirm, Event, Family, Hand, Ruling
from companion.core.match import in_common
from companion.core.now import Phrase
from companion.live import secrecy
from companion.live.evening import Evening
from companion.live.hearing import Hearing


def leave_to_the_policeman(evening: Evening, phone: str, *events: Event) -> None:
    if evening.claims.policeman not in (None, phone) and any(isinstance(e, Confirm | Ruling) for e in events):
        raise RefusalError("policeman", 403)


def check_names(evening: Evening, event: Event) -> None:
    """A family takes only so many names, so one that is not in the deck could count those of a shown hand."""
    strange = isinstance(event, Ask) and event.card not in evening.cards
    if isinstance(event, Family):
        families = {card.partition("/")[0] for card in evening.cards}
        strange = event.family not in families or not set(event.cards or ()) <= set(evening.cards)
    if strange and any(entry.phone for entry in evening.match.entries):
        raise RefusalError("not_in_deck")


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
def changing_plays(evening: Evening, phone: str | None, misread: bool = False) -> Iterator[None]:
    """Around anything by which a phone may change or withdraw what is on the record."""
    match, before, called = evening.match, evening.match.entries, set() if misread else _called_hands(evening, phone)
    yield
    same = in_common(before, match.entries)
    if called & {entry.id for entry in before[same:]} - {entry.id for entry in match.entries[same:]}:
        raise RefusalError("sealed", 403)
    if secrecy.forget_after_a_change(match, before, phone):
        evening.note(Phrase("note.forgotten"))


def forget_if_taken_back(evening: Evening, phone: str | None, index: int) -> None:
    """A ruling that takes plays back withdraws them, though they stay on the record."""
    match, ruling = evening.match, evening.match.entries[index].event
    takes_back = isinstance(ruling, Ruling) and ruling.choice == "take-back"
    if takes_back and secrecy.forget_from(match, match.entries, index, phone):
        evening.note(Phrase("note.forgotten"))


def whistle_or_let_go(evening: Evening, phone: str, event: Event) -> bool:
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
    return True
