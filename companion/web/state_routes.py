"""The state of the table, once or as a stream. Each message is the whole state, so a phone cannot miss an event."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import lru_cache

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse

from companion.live.board import board
from companion.live.private import private
from companion.live.session import Session
from companion.web.dependencies import Language, Phone, Table

router = APIRouter()
_HEARTBEAT = 4


@lru_cache(maxsize=4)
def _public(session: Session, revision: int, language: str) -> str:
    return json.dumps(board(session, language))


def _state(session: Session, phone: str, language: str) -> str:
    with session.lock:
        mine = json.dumps(private(session, phone, language))
        return f'{_public(session, session.revision, language)[:-1]}, "me": {mine}}}'


@router.get("/state")
def state(session: Table, phone: Phone, language: Language) -> Response:
    return Response(_state(session, phone, language), media_type="application/json")


@router.get("/stream")
async def stream(request: Request, session: Table, phone: Phone, language: Language) -> StreamingResponse:
    loop, stale = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(stale.set)

    async def messages() -> AsyncIterator[str]:
        session.listeners.add(wake)
        stale.set()
        try:
            yield "retry: 1000\n\n"
            while not request.app.state.closing:
                if stale.is_set():
                    stale.clear()
                    yield f"data: {await asyncio.to_thread(_state, session, phone, language)}\n\n"
                else:
                    yield "event: alive\ndata:\n\n"
                with suppress(TimeoutError):
                    await asyncio.wait_for(stale.wait(), _HEARTBEAT)
        finally:
            session.listeners.discard(wake)

    return StreamingResponse(messages(), media_type="text/event-stream", headers={"Cache-Control": "no-store"})
