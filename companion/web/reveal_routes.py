"""After a round: what each player held at every play, for those who allow it."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from companion.core.errors import RefusalError
from companion.core.events import is_a_play
from companion.core.match import Match
from companion.core.phases import finished_round
from companion.core.verdict import Round
from companion.live.board import shown
from companion.web.dependencies import Phone, Table

router = APIRouter()


def _hands(match: Match) -> tuple[Round, list[tuple[int, int]]]:
    """The round, and the line and player of each of its hands."""
    if (index := finished_round(match.referee)) is None:
        raise RefusalError("no_reveal", 409)
    one = match.referee.rounds[index]
    return one, [(line, event.player) for line, event in one.hands.items()]


@router.get("/reveal")
def reveal(session: Table, phone: Phone) -> dict[str, Any]:
    with session.lock:
        match = session.match
        one, hands = _hands(match)
        allowed = {line: player for line, player in hands if match.at_line(line).id in session.secrecy.revealed}
        steps = []
        for line in (line for line, event in one.played if is_a_play(event)):
            held = {p: cards for p, cards in one.known_hands(allowed, before=line).items() if p in allowed.values()}
            steps.append(shown(match.at_line(line), line) | {"hands": held})
        mine = {player for line, player in hands if match.at_line(line).phone == phone and line not in allowed}
        return {"steps": steps, "seated": one.seated, "may_allow": sorted(mine)}


@router.put("/reveal")
def allow(session: Table, phone: Phone, player: Annotated[int, Body(embed=True)]) -> None:
    """Only the phone that showed a hand can let the table see it."""
    with session.lock:
        entries = [session.match.at_line(line) for line, whose in _hands(session.match)[1] if whose == player]
        session.secrecy.revealed |= {entry.id for entry in entries if entry.phone == phone}
        session.changed()
