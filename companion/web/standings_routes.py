"""The regulars: their standings, names and looks."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from fastapi.responses import JSONResponse

from companion.core.events import Name
from companion.core.names import tidy_name
from companion.live.standings import results_csv, standings
from companion.web.dependencies import Table

router = APIRouter()
Choice = Annotated[int, Body(ge=0, le=20)]


@router.get("/standings")
def table_of_wins(session: Table) -> Any:
    return JSONResponse(standings(session.past_matches()[0], session.regulars))


@router.get("/results.csv")
def results(session: Table) -> Response:
    # Excel reads UTF-8 only after a byte-order mark.
    content = results_csv(session.past_matches()[0], session.regulars).encode("utf-8-sig")
    return Response(
        content, media_type="text/csv", headers={"Content-Disposition": 'attachment; filename="results.csv"'}
    )


@router.put("/regulars/name")
def rename(session: Table, old: Annotated[Name, Body()], new: Annotated[Name, Body()]) -> None:
    with session.lock:
        session.regulars.rename(old, tidy_name(new))
        session.changed()


@router.put("/regulars/look")
def choose_look(session: Table, name: Annotated[Name, Body()], avatar: Choice, colour: Choice) -> None:
    with session.lock:
        session.regulars.choose_look(name, {"avatar": avatar, "colour": colour})
        session.changed()
