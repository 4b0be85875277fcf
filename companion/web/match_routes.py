"""Setting up a match, and entering and correcting its events."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel

from companion.core import typed
from companion.core.errors import RefusalError, StaleError
from companion.core.events import Confirm, Draw, Event, Hand, Players
from companion.core.match import FIRST_LINE, Entry
from companion.decks.shelf import shelf
from companion.live import entering
from companion.live.session import Session
from companion.live.setup import Setup
from companion.web.dependencies import Phone, Table

router = APIRouter()
Embedded = Body(embed=True)


class Told(BaseModel):
    event: dict[str, Any]
    after: str | None = None
    """The id of the entry to insert it after; without one it goes at the end."""
    about: str | None = None
    """The id of the entry whose line a ruling, confirmation or challenge means."""
    edits: str | None = None
    """The state's `edits` when the user began, so that two people do not enter one thing twice."""
    learn: bool = False


def _event(session: Session, phone: str, told: Told) -> Event:
    about = {} if told.about is None else {"line": session.match.index(told.about) + FIRST_LINE}
    unsure = {"unsure": None} if "unsure" in told.event else {}
    marked = {"opens": None} if told.event.get("opens") else {}  # Which cards may open a deal is weighed again.
    event = typed.event(told.event | about | {"source": "phone"} | unsure | marked)
    if isinstance(event, Hand) or (isinstance(event, Confirm) and event.player is not None):
        raise RefusalError("private")
    entering.leave_to_the_policeman(session, phone, event)
    return event


def _on_the_shelf(session: Session, setup: Setup) -> Setup:
    """A phone chooses decks by name, and never by a path on this computer."""
    if setup.deck is not None and setup.deck == session.deck_name:
        return setup.model_copy(update={"deck": session.setup.deck})
    if setup.deck is not None and setup.deck not in shelf():
        raise RefusalError("no_deck", name=repr(setup.deck[:50]))
    return setup


@router.put("/setup")
def prepare(session: Table, setup: Setup) -> None:
    """Take the choices so far, and wait for a trial card at each seat."""
    with session.changing():
        if session.in_play:
            raise StaleError
        setup = _on_the_shelf(session, setup)
        setup.header()
        session.prepare(setup)
        session.trial = 0


@router.post("/match")
def start(session: Table, setup: Setup) -> None:
    with session.changing():
        if session.in_play:
            raise StaleError
        session.start(_on_the_shelf(session, setup))


@router.delete("/match")
def put_away(session: Table) -> None:
    with session.changing():
        session.put_away()


@router.post("/rematch")
def rematch(session: Table, match: Annotated[int, Embedded]) -> None:
    with session.changing():
        if match != session.match_id:
            raise StaleError
        session.rematch()


@router.post("/award")
def award(session: Table, phone: Phone, winners: Annotated[Players, Body()], edits: Annotated[str, Body()]) -> None:
    with session.changing():
        entering.award(session, winners, phone, edits)


@router.put("/paused")
def pause(session: Table, paused: Annotated[bool, Embedded]) -> None:
    with session.changing():
        session.paused = paused


@router.put("/players")
def reseat(
    session: Table, players: Annotated[list[str], Body()], renamed: Annotated[dict[str, str] | None, Body()] = None
) -> None:
    with session.changing():
        session.reseat(players, renamed)


@router.post("/undo")
def undo(session: Table, phone: Phone, version: Annotated[str, Embedded]) -> None:
    with session.changing():
        if version != session.match.version:
            raise StaleError
        entering.leave_to_the_policeman(
            session, phone, *[e for e in session.match.events if not isinstance(e, Draw)][-1:]
        )
        entering.undo(session)


@router.post("/events")
def add_event(session: Table, phone: Phone, told: Told) -> None:
    with session.changing(told.edits):
        if told.after is None:
            entering.tell(session, _event(session, phone, told), phone)
        else:
            index = session.match.index(told.after) + 1
            entering.correct(session, index, index, Entry(_event(session, phone, told)), phone=phone)


@router.put("/events/{entry_id}")
def change_event(session: Table, phone: Phone, entry_id: str, told: Told) -> None:
    with session.changing():
        index = session.match.index(entry_id)
        old = session.match.entries[index]
        event = session.match.referee.rules.checked(session.match.header, _event(session, phone, told))
        entering.leave_to_the_policeman(session, phone, old.event)
        # Pages are not sent other programs' fields, so they cannot send them back.
        extra = (old.event.model_extra or {}) if old.event.event == event.event else {}
        kept = {name: value for name, value in extra.items() if name not in event.written()} | {"t": old.event.t}
        entering.correct(
            session, index, index + 1, Entry(typed.event(event.written() | kept), old.picture), phone=phone
        )
        card = getattr(event, "card", None)
        if told.learn and card and card != getattr(old.event, "card", card):
            entering.learn_from(session, old, card)


@router.delete("/events/{entry_id}")
def remove_event(session: Table, phone: Phone, entry_id: str) -> None:
    with session.changing():
        index = session.match.index(entry_id)
        entering.leave_to_the_policeman(session, phone, session.match.entries[index].event)
        entering.correct(session, index, index + 1)


@router.post("/doubts/{entry_id}")
def answer_a_doubt(session: Table, entry_id: str, answer: Annotated[str, Embedded]) -> None:
    with session.changing():
        entering.answer_a_doubt(session, entry_id, answer)


@router.post("/repairs/{repair_id}")
def repair(session: Table, repair_id: str, accept: Annotated[bool, Embedded]) -> None:
    with session.changing():
        session.answer(repair_id, accept)
