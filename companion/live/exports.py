"""A match as a record that one phone may have.

Any phone can end a round, win a match or put it away, and undo that afterwards. So none of those frees the hands: they
are withheld while the match is on, and until its cards cannot be in play any more.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from companion.core import record
from companion.core.events import Adjust, Hand, Header, Ruling
from companion.core.match import FIRST_LINE, Entry, without
from companion.core.referee import Referee
from companion.core.store import Filed
from companion.games.catalog import game_named

STILL_IN_PLAY = 30 * 60
"""Seconds after a match is left: longer than any round takes."""


def is_secret(filed: Filed, playing: bool) -> bool:
    return playing or time.time() - filed.left_at < STILL_IN_PLAY


def _let_go(referee: Referee) -> set[int]:
    """The lines of the hands from which a replay would make a call that the policeman let go."""
    rounds = [played for played in referee.rounds if any(call.let_go for call in played.calls)]
    return {line for played in rounds for line, event in played.taken if isinstance(event, Hand)}


def secret_lines(
    filed: Filed, playing: bool, referee: Referee, entries: Sequence[Entry], phone: str | None
) -> set[int]:
    latest = referee.starts[-1] if playing and referee.starts else len(entries) + FIRST_LINE
    lines = enumerate(entries if is_secret(filed, playing) else (), FIRST_LINE)
    # A hand that counts only so far is measured by the other hands, and so goes with them.
    return {
        line
        for line, entry in lines
        if isinstance(entry.event, Hand)
        and (entry.phone != phone or line >= latest or entry.event.counts_for is not None)
    }


def withheld(filed: Filed, playing: bool, lines: set[int]) -> dict[str, Any] | None:
    """How many hands an export lacks for now, and until when. That is not known while the match is on."""
    if not lines:
        return None
    until = datetime.fromtimestamp(filed.left_at + STILL_IN_PLAY).astimezone().isoformat(timespec="seconds")
    note = f"Shown hands are secret until {STILL_IN_PLAY // 60} minutes after a match is left. Export it again then."
    return {"hands": len(lines), "until": None if playing else until, "note": note}


def _stamped(header: Header, filed: Filed) -> dict[str, Any]:
    if filed.imported:
        return header.written()
    deck = Path(filed.deck).name if filed.deck else game_named(header.game).bundled_deck
    return header.written() | {"id": header.written().get("id", filed.uid), "started": filed.started, "deck": deck}


def _standing_alone(referee: Referee, entries: Sequence[Entry], lines: set[int]) -> list[Entry]:
    """The rulings in the rounds that lose these lines must stand, or honest plays after them would be called."""
    entries = list(entries)
    for played in (one for one in referee.rounds if any(line in lines for line, _ in one.taken)):
        for call in (call for call in played.calls if call.settled_at and call.ruling in ("out", "take-back")):
            ruling = entries[index := call.settled_at[-1] - FIRST_LINE]
            if isinstance(ruling.event, Ruling) and (call.ruling == "out" or call.undone):
                public = [line for line, event in played.taken if line <= call.line and not isinstance(event, Hand)]
                line = (
                    call.undone[0] if call.undone else max(public, default=referee.starts[referee.round_at(call.line)])
                )
                player = [*call.players, None][0] if ruling.event.player is None else ruling.event.player
                stands = {"stands": True, "line": line, "player": player if call.ruling == "out" else None}
                entries[index] = replace(ruling, event=ruling.event.model_copy(update=stands))
    return entries


def export(filed: Filed, playing: bool, referee: Referee, entries: Sequence[Entry], phone: str | None) -> str:
    """Where a hand that is left out decided a score, an `adjust` stands in."""
    secret = secret_lines(filed, playing, referee, entries, phone)
    lines, header = secret | _let_go(referee), referee.header
    events = [
        entry.event
        for entry in without(
            _standing_alone(referee, entries, lines), {entries[line - FIRST_LINE].id for line in lines}
        )
    ]
    if lines or any(event.marks for event in events):
        events = [event.model_copy(update={"marks": ()}) for event in events]
        scores = zip(referee.standing().scores, Referee(referee.rules, header, events).standing().scores, strict=True)
        events += [Adjust(player=player, by=true - told) for player, (true, told) in enumerate(scores) if true != told]
    lacks = withheld(filed, playing, secret)
    return record.written(
        Header.model_validate(_stamped(header, filed) | ({"withheld": lacks} if lacks else {})), events
    )
