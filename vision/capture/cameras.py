"""A webcam or a network camera as a source of frames. It is reopened whenever it stops."""

import re
import threading
import time
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from vision.capture.frames import Feed, Frame
from vision.capture.webcams import MJPG, Settings, open_webcam
from vision.errors import InputError
from vision.geometry import Picture

_REOPEN_EVERY, _UNPLUGGED = 3.0, 5.0
"""Seconds. The second is for a frozen webcam, which is how some drivers show that it has been pulled out."""
_NO_WAIT = 0.002
"""Seconds. DirectShow's `grab` returns sooner than this, without waiting for a frame."""


def _open(address: str, asking: Callable[[], None] | None = None) -> cv2.VideoCapture:
    if "://" not in address:
        return open_webcam(address, asking)
    # Each further thread that decodes H.264 holds a frame back.
    limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 5000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 5000, cv2.CAP_PROP_N_THREADS, 1]
    # FFmpeg takes what ends in .jpg for a file, whose length it must know. A fragment hides that, and is not sent.
    capture = cv2.VideoCapture(address + "#" * address.lower().endswith((".jpg", ".jpeg")), cv2.CAP_FFMPEG, limits)
    if capture.get(cv2.CAP_PROP_FOURCC) == MJPG:
        capture.set(cv2.CAP_PROP_FORMAT, -1)  # Undecoded, so that skipped frames cost nothing.
    return capture


def _retrieve(capture: cv2.VideoCapture) -> Picture | None:
    frame = capture.retrieve()[1] if capture.isOpened() else None
    return cv2.imdecode(frame, cv2.IMREAD_COLOR) if frame is not None and len(frame) == 1 else frame


def without_password(address: str) -> str:
    """Only the host: cameras take passwords before it, in the path and in the query, with nothing escaped."""
    scheme, slashes, rest = address.partition("://")
    before, _, host = rest.rpartition("@")
    return scheme + slashes + ("..." if "=" in before else re.split("[/?#;&]", host)[0])


def snapshot(address: str) -> Picture | None:
    capture = _open(address)
    for _ in range(5):  # The first frames are dark.
        capture.grab()
    frame = _retrieve(capture)
    capture.release()
    return frame


class Camera(Feed):
    """A webcam by index or name, or an RTSP, MJPEG or snapshot address."""

    def __init__(self, address: str, asking: Callable[[], None] | None = None) -> None:
        """`asking` is called if macOS is asking the user whether the camera may be used."""
        super().__init__()
        self._address, self._generation, self._plugged = address, 0, "://" not in address
        # Opened here and not in the reading thread: macOS asks for permission only on the main thread.
        capture = _open(address, asking)
        if not capture.grab():
            capture.release()
            raise InputError("no_webcam" if self._plugged else "no_stream", name=without_password(address))
        self._read_in_background(capture)

    def _read_in_background(self, capture: cv2.VideoCapture | None) -> None:
        # A read can hang for ever, so a stuck thread is left behind and a new one takes over.
        self._generation += 1
        self._heard_at = time.perf_counter()
        self._reader = threading.Thread(target=self._read, args=(capture, self._generation), daemon=True)
        self._reader.start()

    def _read(self, capture: cv2.VideoCapture | None, generation: int) -> None:
        # A snapshot address ends after every frame, so whatever has given one is opened again at once.
        while self._until_it_ends(capture or _open(self._address), generation) or capture:
            if self._closed or generation != self._generation:
                return
            capture = None
            time.sleep(self.gap)

    def _until_it_ends(self, capture: cv2.VideoCapture, generation: int) -> bool:
        """Whether it gave any frame."""
        given, settings = -np.inf, Settings(capture, opened := time.perf_counter())
        while not self._closed and generation == self._generation:
            asked = time.perf_counter()
            if not capture.grab():
                break
            now = self._heard_at = time.perf_counter()
            if now - given < self.gap:
                time.sleep(0.01 * (self._plugged and now - asked < _NO_WAIT))
            elif (frame := _retrieve(capture)) is not None:
                given = now
                self.push(frame)
                if self._plugged:
                    settings.see(float(frame[::16, ::16].mean()), now)
                    if min(self.frozen_for, now - opened) > _UNPLUGGED:
                        break
        settings.unlock()
        capture.release()
        return given > -np.inf

    def frames(self) -> Iterator[Frame | None]:
        for frame in super().frames():
            patience = 4 * _REOPEN_EVERY if self._reader.is_alive() else _REOPEN_EVERY
            if frame is None and not self._closed and time.perf_counter() - self._heard_at > patience:
                self._read_in_background(None)
            yield frame

    def close(self) -> None:
        super().close()
        self._reader.join(1)
