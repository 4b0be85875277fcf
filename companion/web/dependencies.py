"""What routes ask for: the session, the phone that is calling, and its language."""

from typing import Annotated

from fastapi import Depends, Request, Response

from companion.core.errors import RefusalError
from companion.live.session import Session
from companion.web.auth import Auth
from companion.web.refusals import language_of


async def _session(request: Request) -> Session:
    session: Session = request.app.state.session
    return session


async def admitted(request: Request) -> str:
    auth: Auth = request.app.state.auth
    if (phone := auth.phone(request.cookies.get(auth.cookie))) is None:
        raise RefusalError("join", 401)
    auth.visitors.add(request.client.host if request.client else "")
    request.app.state.session.hear_from(phone)
    return phone


async def _language(request: Request) -> str:
    return language_of(request)


async def _body(request: Request) -> bytes:
    return await request.body()


Table = Annotated[Session, Depends(_session)]
Phone = Annotated[str, Depends(admitted)]
Language = Annotated[str, Depends(_language)]
Upload = Annotated[bytes, Depends(_body)]


def json_response(text: str) -> Response:
    return Response(text, media_type="application/json")


def picture_response(content: bytes | None, keep: bool = False) -> Response:
    if content is None:
        raise RefusalError("no_picture", 404)
    return Response(
        content, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=600" if keep else "no-store"}
    )
