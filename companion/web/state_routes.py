"""The state of the table, once or as a stream. Each message is the whole state, so a phone cannot miss an event."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse

from companion.web.dependencies import Language, Phone, Table, json_response
from companion.web.network import is_this_computer

router = APIRouter()
_HEARTBEAT = 4


@router.get("/state")
async def state(session: Table, phone: Phone, language: Language) -> Response:
    return json_response(session.snapshot.state(phone, language))


@router.get("/here")
async def here() -> None:
    """The policeman's page is open. A stream cannot say so, as it outlives a phone that has left the network."""


@router.get("/big-screen")
def big_screen(request: Request) -> None:
    """A big screen is showing. If this computer drives it, its display must stay on."""
    if request.client and is_this_computer(request.client.host):
        request.app.state.on_show_at = time.monotonic()


@router.get("/stream")
async def stream(request: Request, session: Table, phone: Phone, language: Language) -> StreamingResponse:
    loop, stale = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(stale.set)

    async def messages() -> AsyncIterator[str]:
        session.listeners.add(wake)
        sent, beat_at = "", loop.time() + _HEARTBEAT
        try:
            yield "retry: 1000\n\n"
            while not request.app.state.closing:
                stale.clear()
                # Neither a message nor the timing of a heartbeat may tell of a change that is private to another.
                if sent != (sent := session.snapshot.state(phone, language)):
                    yield f"data: {sent}\n\n"
                if loop.time() >= beat_at:
                    beat_at = loop.time() + _HEARTBEAT
                    yield "event: alive\ndata:\n\n"
                with suppress(TimeoutError):
                    await asyncio.wait_for(stale.wait(), beat_at - loop.time())
        finally:
            session.listeners.discard(wake)

    return StreamingResponse(messages(), media_type="text/event-stream", headers={"Cache-Control": "no-store"})
