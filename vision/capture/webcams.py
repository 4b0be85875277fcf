"""Finding and opening webcams, on each system in the way that its driver needs."""

import math
import sys
import time
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2

MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_PERMISSION = 30
"""Seconds for which macOS may be asking the user. OpenCV fails at once meanwhile."""
_SETTLES, _ANOTHER_LIGHT = 4.0, 1.4
"""Seconds that a webcam takes to set itself; and the change of brightness after which it may do so again."""
_TAKES_HOLD = 1.0
"""Seconds within which a change of brightness is put down to the lock."""
_JUMP = 1.15
"""The change that counts. A smaller one would give the lock up for a sleeve."""


def backend() -> int:
    """One for listing and opening alike, or the indexes would differ. Only DirectShow has virtual cameras."""
    return {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def _plugged_in() -> list[Any]:
    from cv2_enumerate_cameras import enumerate_cameras

    return sorted(enumerate_cameras(backend()), key=lambda camera: camera.index)


def _with_its_port(camera: Any) -> str:
    """Twins differ only in where they are plugged in. Linux's /dev/videoN changes with every plugging."""
    device = Path("/sys/class/video4linux") / Path(camera.path).name / "device"
    port = str(device.resolve()) if sys.platform == "linux" else camera.path
    return f"{camera.name} ({zlib.crc32(port.encode()) % 1000:03})"


def webcams() -> dict[str, int]:
    """The index of each webcam by its name. Indexes change when cameras are plugged in, and names do not."""
    cameras = _plugged_in()
    names = Counter(camera.name for camera in cameras)
    return {camera.name if names[camera.name] == 1 else _with_its_port(camera): camera.index for camera in cameras}


def index_of(name: str) -> int | None:
    """`name` is an index, a device or a link to one, or a name from `webcams` now or with a twin beside it."""
    number = Path(name).resolve().name.removeprefix("video") if name.startswith("/dev/") else name
    if number.isdecimal():
        return int(number) if int(number) < 100 else None
    named = (one for one in _plugged_in() if name.casefold() in (one.name.casefold(), _with_its_port(one).casefold()))
    return next((camera.index for camera in named), None)


def name_of(camera: str) -> str:
    """What `webcams` calls it, so that one webcam is never opened under two names."""
    index = index_of(camera)
    return next((name for name, other in webcams().items() if other == index), camera)


def notice_changes() -> None:
    """macOS lists a webcam that has been plugged in only once the main thread's run loop has turned."""
    if sys.platform == "darwin":
        from Foundation import NSDate, NSRunLoop

        NSRunLoop.mainRunLoop().runUntilDate_(NSDate.date())


def open_webcam(name: str, asking: Callable[[], None] | None = None) -> cv2.VideoCapture:
    if (index := index_of(name)) is None:
        return cv2.VideoCapture()
    capture = cv2.VideoCapture(index, backend())
    if asking and sys.platform == "darwin" and not capture.isOpened() and index in webcams().values():
        asking()
        for _ in range(_PERMISSION):
            time.sleep(1)
            if (capture := cv2.VideoCapture(index, backend())).isOpened():
                break
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    # Unless asked for MJPG, most webcams give 10 frames a second. DirectShow forgets it when the size is set.
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    return capture


class Settings:
    """Locks focus and exposure once they have settled, where the driver allows, so that no sleeve upsets them."""

    def __init__(self, capture: cv2.VideoCapture, t: float) -> None:
        self._capture, self._free_since, self._locked_at = capture, t, t
        self._level: float | None = None
        self._as_found: dict[int, float] = {}
        # V4L2 has 1 for manual and 3 for automatic exposure, and DirectShow 0 and 1.
        self._manual, self._automatic = (1, 3) if sys.platform == "linux" else (0, 1)

    def see(self, level: float, t: float) -> None:
        if self._level is None:
            if t - self._free_since > _SETTLES:
                self._level, self._locked_at = level + 1, t
                self._lock(cv2.CAP_PROP_AUTOFOCUS, 0, 1)
                self._lock(cv2.CAP_PROP_AUTO_EXPOSURE, self._manual, self._automatic)
            return
        change, just_locked = (
            max((level + 1) / self._level, self._level / (level + 1)),
            t - self._locked_at < _TAKES_HOLD,
        )
        if change > (_JUMP if just_locked else _ANOTHER_LIGHT):
            self.unlock()
            # Some drivers' manual mode goes back to a stored exposure, and would do so at every lock.
            self._free_since = math.inf if just_locked else t

    def _lock(self, setting: int, manual: int, automatic: int) -> None:
        found = self._capture.get(setting)  # Negative where the driver will not say.
        self._as_found[setting] = automatic if found < 0 else found
        self._capture.set(setting, manual)

    def unlock(self) -> None:
        """A driver keeps its settings for the next program too."""
        for setting, found in self._as_found.items():
            self._capture.set(setting, found)
        self._level, self._as_found = None, {}
