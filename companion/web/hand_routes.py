"""Claiming a seat or the voice, and showing the referee cards in private."""

from collections import Counter
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request

from companion.core.errors import RefusalError
from companion.core.events import LONGEST_NAME, CardId, Cards, Player
from companion.live import seating, showing
from companion.live.passes import Pass
from companion.live.reveal import reveal
from companion.live.session import Session
from companion.web.dependencies import Phone, Table, Upload
from vision.capture.photos import read_photo
from vision.cards.hole_card import LONGEST
from vision.cards.reader import Reader, read_with_the_best

router = APIRouter()
Who = Annotated[Player, Body(embed=True)]
Which = Annotated[CardId, Body(embed=True)]


def _readers(session: Session, phone: str) -> list[Reader]:
    """The deck's own comes first. With no table camera, nothing else tells which of its designs is in use."""
    if phone not in session.snapshot.private or session.camera.reader is None:
        raise RefusalError("seat", 403)
    return [session.camera.reader, *session.camera.printings()]


@router.put("/role")
def claim(
    session: Table,
    phone: Phone,
    role: Annotated[str | None, Body()] = None,
    name: Annotated[str, Body(max_length=LONGEST_NAME)] = "",
) -> None:
    session.change(seating.claim, phone, role, name)


@router.delete("/role/{role}")
def free(session: Table, role: str) -> None:
    session.change(seating.free, role)


@router.put("/voice")
def voice(session: Table, phone: Phone, on: Annotated[bool, Body(embed=True)]) -> None:
    session.change(seating.give_the_voice, phone, on)


@router.post("/hand/photo")
def read_hand(request: Request, session: Table, phone: Phone, photo: Upload) -> dict[str, list[str]]:
    """The photo is read and dropped; it is never stored."""
    seen = read_with_the_best(_readers(session, phone), read_photo(photo, 1600)[0])
    cards = [one.card for one in seen if one.card in session.snapshot.cards and one.card]
    request.app.state.photographed[phone] = cards
    return {"cards": cards}


@router.post("/hand")
def show_hand(
    request: Request,
    session: Table,
    phone: Phone,
    player: Who,
    cards: Annotated[Cards, Body()],
    sure: Annotated[bool, Body()] = False,
) -> None:
    photographed = Counter(request.app.state.photographed.get(phone)) == Counter(cards)
    session.change(showing.show_hand, phone, player, cards, photographed, sure)
    request.app.state.photographed.pop(phone, None)


@router.post("/desk")
def tell_the_desk(
    session: Table, phone: Phone, player: Who, card: Which, kind: Annotated[Literal["holds", "drew"], Body()]
) -> None:
    session.change(showing.tell_the_desk, phone, player, card, kind)


@router.post("/hand/frame")
def read_a_pass(
    request: Request, session: Table, phone: Phone, frame: Upload, number: int, last: bool = False
) -> dict[str, bool]:
    """The `last` frame is the steadiest again, for a closer look. The answer is the same for every card."""
    readers, passes = _readers(session, phone), request.app.state.passes
    this = passes[phone] = passes[phone] if phone in passes and passes[phone].number == number else Pass(number)
    if this.card is None:
        picture = read_photo(frame, LONGEST)[0]
        seen = readers[0].read_hole_card(picture, thorough=last)
        others = (reader.read_hole_card(picture) for reader in readers[1:] if last and not seen.card)
        this.see(next((one for one in others if one.card), seen), last)
        if this.card:
            session.change(showing.pass_a_card, phone, this.card, "camera")
    return {"read": this.card is not None, "again": last and this.card is None and this.glimpsed}


@router.post("/hand/card")
def tap_a_card(session: Table, phone: Phone, card: Which) -> None:
    """In place of a pass."""
    session.change(showing.pass_a_card, phone, card, "phone")


@router.put("/hand/card")
def fix_a_card(
    session: Table, phone: Phone, player: Who, was: Which, card: Which, entry: Annotated[str | None, Body()] = None
) -> None:
    session.change(showing.fix_a_card, phone, player, was, card, entry)


@router.post("/hand/agree")
def agree(session: Table, phone: Phone, about: Annotated[str, Body(embed=True)]) -> None:
    session.change(showing.agree, phone, about)


@router.get("/reveal")
def revealed(session: Table, phone: Phone) -> dict[str, Any]:
    return reveal(session.snapshot.playing, phone)


@router.put("/reveal")
def allow_the_reveal(session: Table, phone: Phone, player: Who) -> None:
    session.change(showing.allow_the_reveal, phone, player)
