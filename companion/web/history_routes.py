"""Past matches: the list, wins per player, replays, and records in and out."""

import re
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response

from companion.core import limits, record
from companion.core.errors import RefusalError
from companion.core.language import Speaker
from companion.core.match import Entry
from companion.core.referee import Referee
from companion.core.store import StoredMatch
from companion.games.catalog import game_named, start_referee
from companion.live import history
from companion.live.board import is_public, scoreboard, timeline
from companion.live.setup import Setup
from companion.live.standings import once_each
from companion.web.dependencies import Language, Phone, Table, Upload
from vision.errors import InputError

router = APIRouter()


def _refereed(stored: StoredMatch, events: int | None = None) -> Referee:
    return start_referee(stored.header, (entry.event for entry in stored.entries[:events]))


@router.get("/matches")
def matches(session: Table) -> dict[str, Any]:
    played, damaged = session.past_matches()
    return {"matches": once_each(played), "damaged": damaged}


def _playable(stored: StoredMatch) -> Setup:
    """With its own deck if that is still there."""
    with suppress(InputError):
        (own := Setup(game=stored.header.game, rules=stored.header.rules, deck=stored.deck)).cards()
        return own
    return Setup(game=stored.header.game, rules=stored.header.rules)


def _story(referee: Referee, language: str, policed: bool) -> list[dict[str, Any]]:
    """Each round's outcome and calls, for the timeline and the recap."""
    speaker, gentle, rounds = Speaker(language, referee.header.players), referee.header.option("gentle"), []
    for index, one in enumerate(referee.rounds):
        result = referee.result(index)
        why = [{"key": phrase.key, "text": speaker.say(phrase)} for phrase in one.explanation(result).why]
        told = [] if gentle else [call for call in one.calls if call.confirmed and is_public(call, one, policed)]
        calls = {call.line: speaker.explain(call) for call in told}
        about = {"line": max(one.last_line, referee.starts[index]), "winners": result.winners, "points": result.points}
        rounds.append(about | {"why": why, "calls": calls})
    return rounds


@router.get("/matches/{match_id}")
def replay(session: Table, language: Language, match_id: int, events: int | None = None) -> dict[str, Any]:
    """The scoreboard as it stood after so many events, and the whole timeline."""
    stored, policed = session.store.match(match_id), session.policed and match_id == session.match_id
    referee, setup = _refereed(stored, None if events is None else max(0, events)), _playable(stored)
    looks = [session.regulars.look(name) for name in stored.header.players]
    return {
        "match": scoreboard(referee, stored.entries, language, policed) | {"looks": looks},
        "timeline": timeline(stored.entries),
        "rounds": _story(referee, language, policed),
        "cards": setup.cards(),
        "deck": setup.folder.name,
    }


@router.post("/matches/{match_id}/resume")
def resume(session: Table, match_id: int) -> None:
    """The match that is being played, if any, is put aside."""
    with session.changing():
        session.resume(_playable(session.store.match(match_id)).deck, match_id)


@router.delete("/matches/{match_id}")
def delete(session: Table, match_id: int) -> None:
    """Copies that were imported go with it."""
    played, damaged = session.past_matches()
    digests = {one["digest"] for one in played if one["id"] == match_id}
    with session.changing():
        if match_id == session.match_id:
            raise RefusalError("playing", 409)
        if not digests and match_id not in damaged:
            raise RefusalError("no_such_match", 404, match=match_id)
        for number in {match_id, *(one["id"] for one in played if one["digest"] in digests and not one["playing"])}:
            session.store.delete(number)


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
    history.remember(session.store, match_id, referee, events)
    return {"id": match_id}
