"""Choosing the camera, seeing through it, and a phone that is the camera."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response

from companion.core.errors import RefusalError
from companion.core.home import home
from companion.live import archive, seeing
from companion.live.camera_loop import NO_CAMERA, PHONE, open_source
from companion.live.misread import save_report
from companion.live.setup import Places
from companion.web.dependencies import Phone, Table, Upload, picture_response
from vision.capture.cameras import snapshot
from vision.capture.frames import Feed
from vision.capture.photos import jpeg, read_photo
from vision.capture.webcams import webcams

router = APIRouter()
_PHONE_KEEPS_ITS_PART = 5


@router.get("/camera.jpg")
def camera_view(session: Table) -> Response:
    picture = session.camera.frame if session.snapshot.picture.is_whole else session.camera.table
    return picture_response(None if picture is None or session.camera.status == "lost" else jpeg(picture, 960, 78))


@router.get("/pictures/{name}")
def picture(session: Table, name: str) -> Response:
    return picture_response(session.read_picture(name) if name.isalnum() else None, keep=True)


@router.get("/cameras")
def cameras(session: Table) -> list[str]:
    return list(dict.fromkeys([*webcams(), *session.camera.given]))


@router.get("/cameras/{number}.jpg")
def thumbnail(session: Table, number: int) -> Response:
    name = dict(enumerate(webcams())).get(number)
    frame = None
    if name and session.snapshot.picture.is_whole:
        frame = session.camera.frame if name == session.camera.name else snapshot(name)
    return picture_response(None if frame is None else jpeg(frame, 320))


@router.put("/camera")
def choose_camera(session: Table, name: Annotated[str, Body(embed=True)]) -> None:
    # Only what is plugged in or was given to the command: a phone must not choose a file or an address.
    if name not in (NO_CAMERA, PHONE, *cameras(session)):
        raise RefusalError("unplugged")
    session.change(seeing.remember_the_camera, name)
    if name != session.camera.name:
        start = playing.reached if (playing := session.snapshot.playing) else 0
        session.camera.use_source(name, open_source(session.camera.given.get(name, name), start))
        session.camera_changed()


@router.put("/camera/live")
def live_picture(session: Table, on: Annotated[bool, Body(embed=True)]) -> None:
    session.change(seeing.ask_for_the_live_picture, on)


@router.post("/camera/frame")
def phone_frame(request: Request, session: Table, phone: Phone, frame: Upload) -> None:
    feed, (holder, seen_at) = session.camera.source, request.app.state.camera_phone
    if session.camera.name != PHONE or not isinstance(feed, Feed):
        raise RefusalError("not_the_camera", 409)
    if holder != phone and time.monotonic() - seen_at < _PHONE_KEEPS_ITS_PART:
        raise RefusalError("other_camera", 409)
    request.app.state.camera_phone = phone, time.monotonic()
    feed.push(read_photo(frame, 1920)[0])


@router.put("/seats")
def move_seats(session: Table, seats: Annotated[Places, Body(embed=True)]) -> None:
    session.change(seeing.move_seats, seats)


@router.post("/misread")
def misread(session: Table) -> dict[str, Any]:
    """The video shows people's hands, so it stays on this computer."""
    report, match_id = session.change(seeing.misread)
    return {"file": save_report(home() / "misreads", report, archive.export(session, None, match_id)[2]).name}
