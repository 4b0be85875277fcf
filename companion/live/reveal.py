"""After a round: what each player held at every play, for those who allow it."""

from typing import Any

from companion.core.errors import RefusalError
from companion.core.events import REVEALED, Hand, is_a_play
from companion.core.match import FIRST_LINE
from companion.core.phases import finished_round
from companion.games.catalog import referee_of
from companion.live.board import shown
from companion.live.snapshot import Playing


def reveal(playing: Playing | None, phone: str) -> dict[str, Any]:
    if playing is None:
        raise RefusalError("no_match")
    entries, referee = playing.entries, referee_of(playing.header, playing.entries)
    if (index := finished_round(referee)) is None:
        raise RefusalError("no_reveal", 409)
    played = referee.rounds[index]
    hands = {line: event for line, event in played.taken if isinstance(event, Hand)}
    allowed = {line: hand.player for line, hand in hands.items() if REVEALED in hand.marks}
    again = played.seen_with(allowed, remembered=True)  # None of these is a secret any more.
    steps = []
    for line in (line for line, event in played.played if is_a_play(event)):
        held = {p: cards for p, cards in again.known_hands(allowed, before=line).items() if p in allowed.values()}
        steps.append({**shown(entries, line), "hands": held})
    mine = {
        hand.player for line, hand in hands.items() if entries[line - FIRST_LINE].phone == phone and line not in allowed
    }
    return {"steps": steps, "seated": played.seated, "may_allow": sorted(mine)}
