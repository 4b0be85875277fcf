"""Setting up a match, and entering and correcting its events."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from companion.core.events import Players
from companion.live import archive, entering, matches, seating, seeing
from companion.live.entering import Told
from companion.live.setup import Setup
from companion.web.dependencies import Language, Phone, Table, json_response

router = APIRouter()
Embedded = Body(embed=True)


@router.put("/setup")
def try_the_seats(session: Table, setup: Setup) -> None:
    session.change(matches.try_the_seats, setup)


@router.post("/match")
def start(session: Table, setup: Setup) -> None:
    session.change(matches.start_from_a_phone, setup)


@router.delete("/match")
def put_away(session: Table) -> None:
    session.change(matches.put_away)


@router.post("/rematch")
def rematch(session: Table, match: Annotated[int, Embedded]) -> None:
    session.change(matches.play_again, match)


@router.post("/award")
def award(session: Table, phone: Phone, winners: Annotated[Players, Body()], edits: Annotated[str, Body()]) -> None:
    session.change(entering.award, winners, phone, edits)


@router.put("/paused")
def pause(session: Table, paused: Annotated[bool, Embedded]) -> None:
    session.change(matches.pause, paused)


@router.put("/players")
def reseat(
    session: Table, players: Annotated[list[str], Body()], renamed: Annotated[dict[str, str] | None, Body()] = None
) -> None:
    session.change(seating.reseat, players, renamed or {})


@router.post("/undo")
def undo(session: Table, phone: Phone, version: Annotated[str, Embedded]) -> None:
    session.edit(entering.undo, phone, version)


@router.get("/timeline")
async def timeline(session: Table, language: Language, rounds: Annotated[int, Query(ge=1)]) -> Response:
    seen = session.snapshot
    return json_response(seen.speaker(language).json(archive.latest_rounds(seen, rounds)))


@router.post("/events")
def add_event(session: Table, phone: Phone, told: Told) -> None:
    session.edit(entering.add, phone, told)


@router.put("/events/{entry_id}")
def change_event(session: Table, phone: Phone, entry_id: str, told: Told) -> None:
    session.edit(entering.change, phone, entry_id, told)


@router.delete("/events/{entry_id}")
def remove_event(session: Table, phone: Phone, entry_id: str) -> None:
    session.edit(entering.remove, phone, entry_id)


@router.post("/doubts/{entry_id}")
def answer_a_doubt(session: Table, entry_id: str, answer: Annotated[str, Embedded]) -> None:
    session.edit(entering.answer_a_doubt, entry_id, answer)


@router.post("/repairs/{repair_id}")
def repair(session: Table, repair_id: str, accept: Annotated[bool, Embedded]) -> None:
    session.edit(seeing.answer, repair_id, accept)
