"""Showing the referee one card at a time: at the policeman's desk, or over a hole-card camera."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Request

from companion.core.errors import RefusalError, StaleError
from companion.core.events import CardId, Confirm, Hand, Player
from companion.core.match import FIRST_LINE, Entry, Match
from companion.core.now import Phrase
from companion.core.phases import Phase
from companion.live import entering
from companion.live.passes import Pass
from companion.live.people import POLICEMAN
from companion.live.private import lines_of, round_in_hand
from companion.live.session import Session
from companion.web.dependencies import Phone, Table, Upload
from companion.web.hand_routes import role_for
from vision.capture.photos import read_photo
from vision.cards.hole_card import LONGEST

router = APIRouter()


def _seat(session: Session, phone: str) -> int:
    if not (role := session.claims.role_of(phone) or "").isdecimal():
        raise RefusalError("seat", 403)
    return int(role)


@router.post("/desk")
def tell_the_desk(
    session: Table,
    phone: Phone,
    player: Annotated[Player, Body()],
    card: Annotated[CardId, Body()],
    kind: Annotated[Literal["holds", "drew"], Body()],
) -> None:
    """The policeman's answer to the desk's question."""
    with session.lock:
        if role_for(session, phone, player, card) != POLICEMAN:
            raise RefusalError("policeman", 403)
        one = round_in_hand(session.match)
        step = one.desk(lines_of(session.match, one, phone)).get("step", {})
        if step.get("kind") != kind or player not in (*step["players"], *step.get("others", ())):
            raise StaleError
        entering.tell(session, Hand(player=player, cards=(card,), drawn=kind == "drew" or None), phone, source="desk")
        session.changed()


@router.post("/hand/frame")
def read_a_pass(
    request: Request, session: Table, phone: Phone, frame: Upload, number: int, last: bool = False
) -> dict[str, bool]:
    """The `last` frame is the steadiest again, for a closer look. The answer is the same for every card."""
    player, reader, passes = _seat(session, phone), session.camera.reader, request.app.state.passes
    this = passes[phone] = passes[phone] if phone in passes and passes[phone].number == number else Pass(number)
    if this.card is None and reader:
        this.see(reader.read_hole_card(read_photo(frame, LONGEST)[0], thorough=last), last)
        if this.card:
            _passed(session, phone, player, this.card, "camera")
    return {"read": this.card is not None, "again": last and this.card is None and this.glimpsed}


@router.post("/hand/card")
def tap_a_card(session: Table, phone: Phone, card: Annotated[CardId, Body(embed=True)]) -> None:
    """In place of a pass."""
    _passed(session, phone, _seat(session, phone), card, "phone")


def _passed(session: Session, phone: str, player: int, card: str, source: str) -> None:
    with session.lock:
        role_for(session, phone, player, card)
        match, one = session.match, round_in_hand(session.match)
        if (old := match.referee.running) and old is not one:
            # The round is decided. This may be somebody playing with the card that they were left with.
            watched = source == "camera" and session.phase is Phase.DECIDED and session.camera.status == "watching"
            if watched or card in old.known_hands(lines_of(match, old, phone)).get(player, ()):
                return
        if hand := one.passed(player, card, lines_of(match, one, phone)):
            entering.tell(session, hand.model_copy(update={"tapped": source == "phone" or None}), phone, True, source)
            session.changed()


def _reading(match: Match, phone: str, player: int, was: str, entry_id: str | None) -> tuple[int, Hand]:
    """The index of that entry, or else of the latest in which this phone showed that card."""
    running = match.referee.running
    shown = [line - FIRST_LINE for line in lines_of(match, running, phone)] if running else []
    entries = [(index, match.entries[index]) for index in ([match.index(entry_id)] if entry_id else shown)]
    hands = [
        (i, e.event) for i, e in entries if isinstance(e.event, Hand) and e.phone == phone and was in e.event.cards
    ]
    if not hands:
        raise StaleError
    return max(hands, key=lambda one: (one[1].player == player, one[0]))


@router.put("/hand/card")
def fix_a_card(
    session: Table,
    phone: Phone,
    player: Annotated[Player, Body()],
    was: Annotated[CardId, Body()],
    card: Annotated[CardId, Body()],
    entry: Annotated[str | None, Body()] = None,
) -> None:
    """Put right what this phone's camera read, or what the policeman tapped. The table is told of a player's fix."""
    with session.changing():
        match, role = session.match, role_for(session, phone, player, card)
        index, hand = _reading(match, phone, player, was, entry)
        if card == was:
            return
        if hand.is_open_to_dispute or hand.source == "desk":
            match.unseal(match.entries[index].id)
        cards = [card if place == hand.cards.index(was) else held for place, held in enumerate(hand.cards)]
        disputed = hand.disputed or hand.is_open_to_dispute or None
        word = {} if role == POLICEMAN else {"tapped": True, "source": "phone", "disputed": disputed}
        session.notes = [(Phrase("note.fixed", {"player": player}), None)] if word else []
        entering.correct(
            session, index, index + 1, Entry(hand.model_copy(update={"cards": tuple(cards), **word}), phone=phone)
        )


@router.post("/hand/agree")
def agree(session: Table, phone: Phone, about: Annotated[str, Body(embed=True)]) -> None:
    """The player's cards were read right, so the call that rests on them can be made."""
    with session.changing():
        entering.tell(session, Confirm(line=session.match.index(about) + FIRST_LINE, player=_seat(session, phone)))
