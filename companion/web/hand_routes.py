"""Claiming a seat, and showing the referee a hand in private."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Body, Request

from companion.core.errors import RefusalError
from companion.core.events import LONGEST_NAME, Cards, Hand, Player
from companion.core.names import tidy_name
from companion.live import entering
from companion.live.people import POLICEMAN
from companion.live.session import Session
from companion.web.dependencies import Phone, Table, Upload
from vision.capture.photos import read_photo

router = APIRouter()


def role_for(session: Session, phone: str, player: int, *cards: str) -> str:
    """That of a phone which may speak of these cards of this player."""
    if (role := session.claims.role_of(phone)) is None or role not in (str(player), POLICEMAN):
        raise RefusalError("seat", 403)
    if not set(cards) <= set(session.cards):
        raise RefusalError("not_in_deck")
    return role


@router.put("/role")
def claim(
    session: Table,
    phone: Phone,
    role: Annotated[str | None, Body()] = None,
    name: Annotated[str, Body(max_length=LONGEST_NAME)] = "",
) -> None:
    """`name` is the policeman's."""
    with session.lock:
        seats = {str(player): session.match.header.players[player] for player in session.match.referee.seated}
        if role not in (None, POLICEMAN, *seats):
            raise RefusalError("no_seat")
        session.claims.claim(phone, role, seats.get(role or "") or (name.strip() and tidy_name(name)))
        session.changed()


@router.delete("/role/{role}")
def free(session: Table, role: str) -> None:
    """For a lost phone. What it showed stays its own: the next holder of the seat sees none of it."""
    with session.lock:
        session.claims.free(role)
        session.changed()


@router.post("/hand/photo")
def read_hand(request: Request, session: Table, phone: Phone, photo: Upload) -> dict[str, list[str]]:
    """The photo is read and dropped; it is never stored."""
    if session.claims.role_of(phone) is None or session.camera.reader is None:
        raise RefusalError("seat", 403)
    seen = session.camera.reader.read_photo(read_photo(photo, 1600)[0])
    cards = [one.card for one in seen if one.card in session.cards and one.card]
    request.app.state.photographed[phone] = cards
    return {"cards": cards}


@router.post("/hand")
def show_hand(
    request: Request,
    session: Table,
    phone: Phone,
    player: Annotated[Player, Body()],
    cards: Annotated[Cards, Body()],
    sure: Annotated[bool, Body()] = False,
) -> None:
    """A hand that looks like a slip is refused in private. Some such are taken if the player is `sure`."""
    with session.lock:
        role = role_for(session, phone, player, *cards)
        witnessed = role == POLICEMAN or Counter(request.app.state.photographed.get(phone)) == Counter(cards)
        entering.tell(session, Hand(player=player, cards=cards, tapped=None if witnessed else True), phone, sure)
        request.app.state.photographed.pop(phone, None)
        session.changed()
