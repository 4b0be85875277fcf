"""Past matches: the list, replays, and records in and out."""

import json
import re
from typing import Any

from fastapi import APIRouter, Response

from companion.core.language import Speaker
from companion.games.catalog import game_named
from companion.live import archive, matches
from companion.web.dependencies import Language, Phone, Table, Upload, json_response

router = APIRouter()


@router.get("/matches")
def past_matches(session: Table) -> Response:
    return json_response(json.dumps(archive.listed(session)))


@router.get("/matches/{match_id}")
def replay(session: Table, phone: Phone, language: Language, match_id: int, events: int | None = None) -> Response:
    told = archive.replay(session, phone, match_id, events)
    return json_response(Speaker(language, told["match"]["players"], told["naming"]).json(told))


@router.post("/matches/{match_id}/resume")
def resume(session: Table, match_id: int) -> None:
    session.change(matches.resume, match_id)


@router.delete("/matches/{match_id}")
def delete(session: Table, match_id: int) -> None:
    session.change(archive.delete, match_id)


@router.get("/matches/{match_id}/record")
def export(session: Table, phone: Phone, match_id: int) -> Response:
    filed, game, text = archive.export(session, phone, match_id)
    name = f"{game_named(game).name}-{re.sub(r'[^0-9-]', '', filed.started[:10])}-{match_id}.jsonl"
    return Response(
        text, media_type="application/jsonl", headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


@router.post("/matches")
def import_record(session: Table, content: Upload) -> dict[str, Any]:
    return archive.import_record(session, content)
