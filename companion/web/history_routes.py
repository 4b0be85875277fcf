"""Past matches: the list, wins per player, replays, and records in and out."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response

from companion.core import record
from companion.core.events import Hand
from companion.core.match import FIRST_LINE, Entry, spliced
from companion.core.referee import Referee
from companion.core.store import StoredMatch
from companion.games.catalog import game_named, start_referee
from companion.live.board import scoreboard, timeline
from companion.live.session import Session
from companion.live.setup import Setup
from companion.web.dependencies import Language, Table, Upload
from vision.errors import InputError

router = APIRouter()


def exported(referee: Referee, entries: Sequence[Entry], playing: bool) -> str:
    """The record. While a match is `playing`, the private checks of its latest round are left out."""
    if playing and referee.starts and (referee.running or not referee.standing()[1]):
        for index in reversed(range(referee.starts[-1] - FIRST_LINE, len(entries))):
            if isinstance(entries[index].event, Hand):
                entries = spliced(entries, index, index + 1)
    return record.written(referee.header, (entry.event for entry in entries))


def _refereed(stored: StoredMatch, events: int | None = None) -> Referee:
    return start_referee(stored.header, (entry.event for entry in stored.entries[:events]))


def _summary(session: Session, match_id: int) -> dict[str, Any]:
    stored = session.store.match(match_id)
    scores, winners = _refereed(stored).standing()
    about = stored.header.model_dump(include={"game", "rules", "players"})
    return about | {
        "id": match_id,
        "started": stored.started,
        "scores": scores,
        "winners": winners,
        "events": len(stored.entries),
    }


@router.get("/matches")
def matches(session: Table) -> dict[str, Any]:
    known = session.summaries
    for match_id in (ids := session.store.match_ids()):
        if match_id not in known or known[match_id]["playing"]:
            known[match_id] = _summary(session, match_id) | {"playing": match_id == session.match_id}
    played = [known[match_id] for match_id in ids if known[match_id]["events"] > 1]
    wins = Counter(one["players"][winner] for one in played for winner in one["winners"])
    return {"matches": played, "wins": wins.most_common()}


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
        "match": scoreboard(_refereed(stored, upto), stored.entries, language),
        "timeline": timeline(stored.entries),
        "cards": cards,
        "deck": deck,
    }


@router.get("/matches/{match_id}/record")
def export(session: Table, match_id: int) -> Response:
    stored = session.store.match(match_id)
    name = f"{game_named(stored.header.game).name}-{stored.started[:10]}-{match_id}.jsonl"
    text = exported(_refereed(stored), stored.entries, playing=match_id == session.match_id)
    return Response(
        text, media_type="application/jsonl", headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


@router.post("/matches")
def import_record(session: Table, content: Upload) -> dict[str, int]:
    referee, events = record.parse(content, start_referee)
    return {"id": session.store.add_match(referee.header, None, tuple(map(Entry, events)))}
