"""The regulars: their standings, names and looks."""

import json
from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import TypeAdapter

from companion.core.events import Name
from companion.core.names import tidy_name
from companion.live import seating
from companion.live.archive import past_matches
from companion.live.standings import results_csv, standings
from companion.web.dependencies import Table, json_response

router = APIRouter()
Choice = Annotated[int, Body(ge=0, le=20)]
Called = Annotated[Name, Body()]
_NAME = TypeAdapter(Name)


@router.get("/standings")
def table_of_wins(session: Table) -> Response:
    seen, played, _ = past_matches(session)
    return json_response(json.dumps(standings(played, seen.people)))


@router.get("/results.csv")
def results(session: Table) -> Response:
    seen, played, _ = past_matches(session)
    # Excel reads UTF-8 only after a byte-order mark.
    content = results_csv(played, seen.people).encode("utf-8-sig")
    return Response(
        content, media_type="text/csv", headers={"Content-Disposition": 'attachment; filename="results.csv"'}
    )


@router.put("/regulars/name")
def rename(session: Table, old: Called, new: Annotated[str, Body()], merge: Annotated[bool, Body()] = False) -> None:
    session.change(seating.rename, old, _NAME.validate_python(tidy_name(new)), merge)


@router.delete("/merges/{person_id}")
def part(session: Table, person_id: str) -> None:
    session.change(seating.part, person_id)


@router.put("/regulars/look")
def choose_look(session: Table, name: Called, avatar: Choice, colour: Choice) -> None:
    session.change(seating.choose_look, name, avatar, colour)
