"""Claiming a seat, and showing the referee a hand in private."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Request

from companion.core.events import Cards, Hand, Player
from companion.live.session import POLICEMAN
from companion.web.dependencies import Phone, Table, Upload
from vision.capture.photos import read_photo
from vision.errors import InputError

router = APIRouter()


@router.put("/role")
def claim(session: Table, phone: Phone, role: Annotated[str | None, Body(embed=True)] = None) -> None:
    with session.lock:
        if role not in (None, POLICEMAN, *map(str, session.match.referee.seated)):
            raise InputError("there is no such seat")
        session.claim(phone, role)
        session.changed()


@router.delete("/role/{role}")
def free(session: Table, role: str) -> None:
    """For a lost phone. What it showed stays its own: the next holder of the seat sees none of it."""
    with session.lock:
        session.free(role)
        session.changed()


@router.post("/hand/photo")
def read_hand(request: Request, session: Table, phone: Phone, photo: Upload) -> dict[str, list[str]]:
    """The photo is read and dropped; it is never stored."""
    if phone not in session.claims.values() or session.camera.reader is None:
        raise HTTPException(403, "error.seat")
    seen = session.camera.reader.read_photo(read_photo(photo, 1600)[0])
    cards = [one.card for one in seen if one.card in session.cards and one.card]
    request.app.state.photographed[phone] = cards
    return {"cards": cards}


@router.post("/hand")
def show_hand(
    request: Request, session: Table, phone: Phone, player: Annotated[Player, Body()], cards: Annotated[Cards, Body()]
) -> None:
    with session.lock:
        if phone not in (session.claims.get(str(player)), session.claims.get(POLICEMAN)):
            raise HTTPException(403, "error.seat")
        if not set(cards) <= set(session.cards):
            raise InputError("one of those cards is not in this deck")
        photographed = Counter(request.app.state.photographed.pop(phone, None)) == Counter(cards)
        witnessed = photographed or phone == session.claims.get(POLICEMAN)
        session.tell(Hand(player=player, cards=cards, tapped=None if witnessed else True), phone)
        session.changed()
