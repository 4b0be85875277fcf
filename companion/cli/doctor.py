"""Checks the set-up, and says what to change."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from companion.cli.cameras import open_camera
from companion.core.errors import RefusalError, StoreError
from companion.core.home import home
from companion.core.salvage import is_damaged
from companion.core.store import Store
from companion.core.terminal import cause, text
from companion.web.network import listen, local_addresses
from vision.capture.advice import GLARE, LOWEST, advice
from vision.capture.frames import Frame
from vision.capture.glare import reflections
from vision.cards.edges import snap
from vision.cards.finder import Finder
from vision.errors import InputError
from vision.geometry import Picture, length, slant

Finding = tuple[bool, str]


def _said(key: str, **blanks: object) -> str:
    return text(f"terminal.doctor.{key}", **blanks)


def last_frames(camera: str | None, count: int = 12) -> list[Frame]:
    """About a second of frames: a webcam needs that long to set its exposure. Without a name, `play`'s camera."""
    with closing(Store(home(), owned=False)) as store:
        camera, source = open_camera(camera, store.setting("camera", ""))
    if source is None or camera == "phone":
        raise RefusalError("needs_a_webcam", name=repr(camera))
    try:
        frames = [shot for shot in islice(source.frames(), count) if shot]
    finally:
        source.close()
    if not frames:
        raise RefusalError("no_frames")
    return frames


def _view(finder: Finder, frame: Picture) -> Iterator[Finding]:
    cards = [snap(frame, find.quad) for find in finder.find_in_photo(frame) if not find.covered]
    notes = advice(frame, cards)
    yield from ((False, text(f"advice.{note}")) for note in notes if note != "reflection")
    size = float(np.median([length(quad) for quad in cards] or [min(frame.shape[:2]) / 6]))
    for at, lost in reflections(frame, size):
        if lost > GLARE:
            across, down = (3 * at // frame.shape[1::-1]).astype(int)
            yield False, f"{text('advice.reflection')} {_said(f'where.{down}{across}')}"
    if "dark" not in notes:
        yield True, _said("light")
    if not cards:
        yield False, _said("no_card")
    elif "small" not in notes:
        lean = np.degrees(np.arccos(np.median([slant(quad, 1.4) for quad in cards])))
        yield "flat" not in notes, _said("lean", degrees=round(lean), most=LOWEST)
        yield True, _said("cards", count=len(cards), size=round(size))


def _camera(finder: Finder | None, camera: str | None) -> Iterator[Finding]:
    frames = last_frames(camera)
    (frame, last), first = frames[-1], frames[0][1]
    rate = (len(frames) - 1) / max(1e-3, last - first)
    yield (
        rate >= 6,
        _said("pace" if rate >= 6 else "slow", width=frame.shape[1], height=frame.shape[0], rate=round(rate)),
    )
    if finder:
        yield from _view(finder, frame)


def _network(host: str, port: int) -> Iterator[Finding]:
    addresses = local_addresses()
    yield bool(addresses), _said("address", address=addresses[0]) if addresses else _said("no_network")
    listen(host, port).close()
    yield True, _said("port", port=port)


def _folder() -> Iterator[Finding]:
    if is_damaged(home()):
        raise StoreError("store_damaged")
    Store(home(), owned=False).close()
    roomy = shutil.disk_usage(home()).free > 200_000_000
    yield roomy, _said("folder" if roomy else "disk", path=home())


def examine(camera: str | None, model: Path | None, host: str, port: int) -> Iterator[Finding]:
    finder = None
    try:
        finder, began = Finder(model), time.perf_counter()
        finder.find(np.zeros((192, 192, 3), np.uint8), 1)
        yield True, _said("finder", ms=round(1000 * (time.perf_counter() - began)))
    except InputError as error:
        yield False, cause(error)
    for check in (_camera(finder, camera), _network(host, port), _folder()):
        try:
            yield from check
        except InputError as error:
            yield False, cause(error)
