"""Checks the set-up, and says what to change."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from companion.core.errors import StoreError
from companion.core.home import home
from companion.core.language import words
from companion.core.salvage import is_damaged
from companion.core.store import Store
from companion.live.camera_loop import open_source, plain_name, usual_camera
from companion.web.network import listen, local_addresses
from vision.capture.advice import GLARE, LOWEST, advice
from vision.capture.frames import Frame
from vision.capture.glare import reflections
from vision.cards.edges import snap
from vision.cards.finder import Finder
from vision.errors import InputError
from vision.geometry import Picture, length, slant

Finding = tuple[bool, str]
_WHERE = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


def last_frames(camera: str | None, count: int = 12) -> list[Frame]:
    """About a second of frames: a webcam needs that long to set its exposure. Without a name, `play`'s camera."""
    with closing(Store(home(), owned=False)) as store:
        camera = plain_name(camera) if camera else usual_camera(store.setting("camera", ""))
    source = open_source(camera) if camera not in ("phone", "none") else None
    if source is None:
        raise InputError(f"the camera is {camera!r}, and this needs a webcam; plug one in, or give --camera")
    try:
        frames = [shot for shot in islice(source.frames(), count) if shot]
    finally:
        source.close()
    if not frames:
        raise InputError("the camera gives no picture; plug it in again")
    return frames


def _view(finder: Finder, frame: Picture) -> Iterator[Finding]:
    cards = [snap(frame, find.quad) for find in finder.find_in_photo(frame) if not find.covered]
    notes = advice(frame, cards)
    yield from ((False, words("en")[f"advice.{note}"]) for note in notes if note != "reflection")
    size = float(np.median([length(quad) for quad in cards] or [min(frame.shape[:2]) / 6]))
    for at, lost in reflections(frame, size):
        if lost > GLARE:
            across, down = (3 * at // frame.shape[1::-1]).astype(int)
            yield False, f"{words('en')['advice.reflection']} It is {_WHERE[down][across]} of the picture."
    if "dark" not in notes:
        yield True, "There is enough light."
    if not cards:
        yield False, "No card is in view: lay one face up at each seat and run this again."
    elif "small" not in notes:
        lean = np.degrees(np.arccos(np.median([slant(quad, 1.4) for quad in cards])))
        yield "flat" not in notes, f"The camera leans about {lean:.0f}° from overhead; up to {LOWEST}° works."
        yield True, f"Cards in view: {len(cards)}, about {size:.0f} pixels long."


def _camera(finder: Finder | None, camera: str | None) -> Iterator[Finding]:
    frames = last_frames(camera)
    (frame, last), first = frames[-1], frames[0][1]
    rate = (len(frames) - 1) / max(1e-3, last - first)
    pace = f"The camera gives {frame.shape[1]} x {frame.shape[0]} pixels"
    yield (
        (True, f"{pace}.")
        if rate >= 6
        else (False, f"{pace}, but only {rate:.0f} frames a second: add light, or use another port.")
    )
    if finder:
        yield from _view(finder, frame)


def _network(host: str, port: int) -> Iterator[Finding]:
    addresses = local_addresses()
    yield (
        bool(addresses),
        f"Phones can try {addresses[0]}." if addresses else "No network: join the Wi-Fi that the phones use.",
    )
    listen(host, port).close()
    yield True, f"Port {port} is free."


def _folder() -> Iterator[Finding]:
    if is_damaged(home()):
        raise StoreError("store_damaged")
    Store(home(), owned=False).close()
    roomy = shutil.disk_usage(home()).free > 200_000_000
    yield roomy, f"Matches are kept in {home()}." if roomy else "The disk is nearly full: free some space."


def examine(camera: str | None, model: Path | None, host: str, port: int) -> Iterator[Finding]:
    finder = None
    try:
        finder, began = Finder(model), time.perf_counter()
        finder.find(np.zeros((192, 192, 3), np.uint8), 1)
        yield True, f"The card finder takes {1000 * (time.perf_counter() - began):.0f} ms a look."
    except InputError as error:
        yield False, str(error)
    for check in (_camera(finder, camera), _network(host, port), _folder()):
        try:
            yield from check
        except InputError as error:
            yield False, str(error)
