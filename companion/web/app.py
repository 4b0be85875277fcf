"""The FastAPI application."""

import mimetypes
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import segno
from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from companion.core.errors import RefusalError
from companion.core.language import namings, words
from companion.games.catalog import game_named
from companion.live.session import Session
from companion.web import (
    camera_routes,
    deck_routes,
    hand_routes,
    history_routes,
    match_routes,
    refusals,
    shelf_routes,
    standings_routes,
    state_routes,
    teaching_routes,
)
from companion.web.auth import Auth, Guard
from companion.web.dependencies import Language, admitted

_PARTS = (
    state_routes,
    match_routes,
    hand_routes,
    camera_routes,
    deck_routes,
    shelf_routes,
    teaching_routes,
    history_routes,
    standings_routes,
)
_STATIC = Path(__file__).parent / "static"
_A_YEAR = 365 * 24 * 3600
# Windows takes this from its registry, where it is sometimes wrong, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")
outside, inside = APIRouter(), APIRouter()


def _let_in(request: Request, response: Response, secret: str) -> None:
    auth: Auth = request.app.state.auth
    if auth.phone(request.cookies.get(auth.cookie)) is None:
        token = auth.admit(secret, request.client.host if request.client else "")
        response.set_cookie(auth.cookie, token, _A_YEAR, httponly=True, samesite="lax")


@outside.get("/")
@outside.get("/camera")
def page(request: Request, key: str | None = None) -> Response:
    response = FileResponse(_STATIC / "index.html")
    if key is not None:
        with suppress(RefusalError):  # The page then asks for the short code.
            _let_in(request, response, key)
    return response


@outside.get("/static/{game}/{name}.js", include_in_schema=False)
@outside.get("/static/{game}/{name}.css", include_in_schema=False)
def game_page(request: Request, game: str) -> Response:
    if (path := game_named(game).page_files().get(Path(request.url.path).name)) is None:
        raise HTTPException(404)
    return FileResponse(path)


@outside.post("/api/join")
def join(request: Request, response: Response, code: Annotated[str, Body(embed=True)]) -> None:
    _let_in(request, response, code)


@outside.get("/api/words")
def vocabulary(language: Language) -> dict[str, Any]:
    """`namings` has what each of those boxes says differently."""
    said = {key: text for key, text in words(language).items() if not key.startswith(("help", "terminal."))}
    changed = {
        one: {key: text for key in said if (text := words(language, one)[key]) != said[key]} for one in namings()
    }
    return {"language": language, "words": said, "namings": changed}


@inside.get("/invitation")
def invitation(request: Request, camera: bool = False, secure: bool = False) -> dict[str, str]:
    """How another phone joins, or becomes the camera."""
    state = request.app.state
    address = f"{state.secure_address() if camera or secure else state.address}/{'camera' if camera else ''}"
    link = f"{address}?key={state.auth.key}"
    return {
        "address": address,
        "link": link,
        "code": state.auth.code,
        "qr": segno.make(link).svg_data_uri(light="#fff"),
    }


def create_app(session: Session, address: str, secure_address: Callable[[], str], host: str = "") -> FastAPI:
    """`secure_address` starts the HTTPS server if need be, and says where it is."""
    app = FastAPI(title="tablecop", openapi_url=None)
    app.state.session, app.state.auth, app.state.closing = session, Auth(session), False
    app.state.address, app.state.secure_address = address, secure_address
    app.state.photographed, app.state.camera_phone = {}, ("", -1e9)
    app.state.passes, app.state.on_show_at = {}, -1e9
    app.include_router(outside)
    for router in (inside, *(part.router for part in _PARTS)):
        app.include_router(router, prefix="/api", dependencies=[Depends(admitted)])
    app.mount("/static", GZipMiddleware(StaticFiles(directory=_STATIC)))
    for kind in refusals.KINDS:
        app.add_exception_handler(kind, refusals.refused)
    app.add_middleware(Guard, host=host)
    return app
