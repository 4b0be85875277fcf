"""Past matches: the list, wins per player, replays, and records in and out."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response

from companion.core import limits, record
from companion.core.match import Entry
from companion.core.referee import Referee
from companion.core.store import StoredMatch
from companion.games.catalog import game_named, start_referee
from companion.live import history
from companion.live.board import scoreboard, timeline
from companion.live.setup import Setup
from companion.web.dependencies import Language, Phone, Table, Upload
from vision.errors import InputError

router = APIRouter()


def _refereed(stored: StoredMatch, events: int | None = None) -> Referee:
    return start_referee(stored.header, (entry.event for entry in stored.entries[:events]))


@router.get("/matches")
def matches(session: Table) -> dict[str, Any]:
    with session.lock:
        current = {session.match_id: history.summary_of(session.match.referee)} if session.in_play else {}
    played, damaged = list[history.Summary](), []
    for match_id, started in session.store.started().items():
        if (summary := current.get(match_id) or history.stored_summary(session.store, match_id)) is None:
            damaged.append(match_id)
        elif summary["events"] > 1:
            played.append(summary | {"id": match_id, "started": started, "playing": match_id in current})
    wins = Counter(one["players"][winner] for one in played for winner in one["winners"])
    return {"matches": played, "wins": wins.most_common(), "damaged": damaged}


@router.get("/matches/{match_id}")
def replay(session: Table, language: Language, match_id: int, events: int | None = None) -> dict[str, Any]:
    """The scoreboard as it stood after so many events, and the whole timeline."""
    stored, cards, deck = session.store.match(match_id), list[str](), None
    for name in (stored.deck, None):
        with suppress(InputError):
            setup = Setup(game=stored.header.game, rules=stored.header.rules, deck=name)
            cards, deck = setup.cards(), setup.folder.name
            break
    upto = None if events is None else max(0, events)
    return {
        "match": scoreboard(
            _refereed(stored, upto), stored.entries, language, session.policed and match_id == session.match_id
        ),
        "timeline": timeline(stored.entries),
        "cards": cards,
        "deck": deck,
    }


@router.get("/matches/{match_id}/record")
def export(session: Table, phone: Phone, match_id: int) -> Response:
    stored = session.store.match(match_id)
    name = f"{game_named(stored.header.game).name}-{re.sub(r'[^0-9-]', '', stored.started[:10])}-{match_id}.jsonl"
    text = session.secrecy.export(match_id, _refereed(stored), stored.entries, phone)
    return Response(
        text, media_type="application/jsonl", headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


@router.post("/matches")
def import_record(session: Table, content: Upload) -> dict[str, int]:
    referee, events = record.parse(content, start_referee)
    limits.check_size(0, len(record.written(referee.header, events).encode()))
    match_id = session.store.add_match(referee.header, None, tuple(map(Entry, events)))
    history.remember(session.store, match_id, referee)
    return {"id": match_id}
