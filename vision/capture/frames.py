"""Frames from a video file, a webcam, a network camera or a phone."""

import os
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from vision.errors import InputError
from vision.geometry import Picture, resized

# OpenCV and FFmpeg would add their own lines to our one-line errors.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

FRAME_GAP = 1 / 16
"""Frames closer together than this are skipped: a hand is no quicker."""
Frame = tuple[Picture, float]
_LONGEST = 1920
_COMPLETE = 0.97
"""The share of its stated length that a whole video has at least. With a varying frame rate that is an estimate."""
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_LOST_AFTER, _FROZEN_AFTER, _REOPEN_EVERY = 2.0, 8.0, 3.0


class Source(Protocol):
    live: bool
    """False for a recording, which waits for the match to start."""

    def frames(self) -> Iterator[Frame | None]:
        """Frames as they happen, with their times in seconds, and None now and then while the picture is lost."""

    def close(self) -> None: ...


def _fitted(frame: Picture) -> Picture:
    return frame if max(frame.shape) <= _LONGEST else resized(frame, _LONGEST / max(frame.shape))


def read_video(path: Path, start: float = 0, warn: Callable[[str], None] = lambda text: None) -> Iterator[Frame]:
    """Checks the file at once, and then gives its frames as they are asked for. `warn` hears if it ends early."""
    if not path.is_file():
        raise InputError(f"there is no video {path}; check the name")
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    if not capture.grab():
        raise InputError(f"cannot read {path} as a video; give an MP4, MOV, AVI, MKV or WebM file that plays")

    def frames() -> Iterator[Frame]:
        step, t, given = 1 / (capture.get(cv2.CAP_PROP_FPS) or 25), -1e-3, -np.inf
        try:
            while True:
                # Phones vary their frame rate, so the file's own clock is used wherever it has one.
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = stamp if stamp > t else t + step
                if t >= start and t - given >= FRAME_GAP and (frame := capture.retrieve()[1]) is not None:
                    given = t
                    yield _fitted(frame), t
                if not capture.grab():
                    break
            if t < _COMPLETE * (promised := step * capture.get(cv2.CAP_PROP_FRAME_COUNT)) - 1:
                warn(f"{path} stops at {t:.0f} s of {promised:.0f} s, so it is cut short or damaged")
        finally:
            capture.release()

    return frames()


def read_ahead(frames: Iterator[Frame], depth: int = 8) -> Iterator[Frame]:
    """Decode on a second core while the first looks at the table."""
    with ThreadPoolExecutor(1) as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(depth))
        while frame := coming.popleft().result():
            coming.append(decoder.submit(next, frames, None))
            yield frame


class Recording:
    """Frames that exist already, or can be drawn, given out at the pace of the table."""

    live = False

    def __init__(self, frames: Iterator[Frame], speed: float = 1) -> None:
        self._frames, self._speed, self._closed = frames, speed, threading.Event()

    def frames(self) -> Iterator[Frame | None]:
        began = -np.inf
        for frame, t in self._frames:
            # After a pause or a long look the clock is set anew: no frame is dropped, and none is rushed for long.
            began = max(began, time.monotonic() - t / self._speed - 0.5)
            if self._closed.wait(began + t / self._speed - time.monotonic()):
                return
            yield frame, t

    def close(self) -> None:
        self._closed.set()


class Feed:
    """Keeps only the newest of the frames pushed to it, as a phone's are."""

    live = True

    def __init__(self) -> None:
        self._newest: Picture | None = None
        self._arrived = threading.Condition()
        self._closed = False

    def push(self, frame: Picture) -> None:
        with self._arrived:
            self._newest = _fitted(frame)
            self._arrived.notify()

    def frames(self) -> Iterator[Frame | None]:
        while not self._closed:
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest is not None or self._closed, _LOST_AFTER)
                frame, self._newest = self._newest, None
            yield None if frame is None else (frame, time.monotonic())

    def close(self) -> None:
        with self._arrived:
            self._closed = True
            self._arrived.notify()


def webcams() -> dict[str, int]:
    """The index of each webcam by its name. Indexes change when cameras are plugged in, and names do not."""
    from cv2_enumerate_cameras import enumerate_cameras

    backend = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
    named: dict[str, int] = {}
    for camera in sorted(enumerate_cameras(backend), key=lambda camera: camera.index):
        named[camera.name if camera.name not in named else f"{camera.name} ({camera.index})"] = camera.index
    return named


def _open(address: str) -> cv2.VideoCapture:
    if "://" in address:
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 5000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 5000]
        capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits)
        if capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            capture.set(cv2.CAP_PROP_FORMAT, -1)  # Undecoded, so that skipped frames cost nothing.
        return capture
    index = int(address) if address.isdecimal() else webcams().get(address)
    capture = cv2.VideoCapture() if index is None or index > 99 else cv2.VideoCapture(index)
    # Unless asked for MJPG, most webcams give 10 frames a second at this size.
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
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
    """A webcam by index or name, or an RTSP or MJPEG address. It is reopened whenever it stops or freezes."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self._address, self._generation = address, 0
        # Opened here and not in the reading thread: macOS asks for permission only on the main thread.
        capture = _open(address)
        if not capture.grab():
            if "://" in address:
                raise InputError(f"no picture from {without_password(address)}; check the address, and that it is on")
            raise InputError(
                f"cannot open camera {address}; plug it in and close other programs that use it, "
                "or play with --camera phone or --camera none"
            )
        self._read_in_background(capture)

    def _read_in_background(self, capture: cv2.VideoCapture | None) -> None:
        # A read can hang for ever, so a stuck thread is left behind and a new one takes over.
        self._generation += 1
        self._opened_at = time.monotonic()
        self._reader = threading.Thread(target=self._read, args=(capture, self._generation), daemon=True)
        self._reader.start()

    def _read(self, capture: cv2.VideoCapture | None, generation: int) -> None:
        capture = capture or _open(self._address)
        given, changed_at, last = -np.inf, time.monotonic(), None
        while not self._closed and generation == self._generation and capture.grab():
            now = time.monotonic()
            if now - given < FRAME_GAP or (frame := _retrieve(capture)) is None:
                continue
            # An unplugged camera may repeat its last frame; a working one always has some noise.
            sample = frame[::8, ::8]
            given, changed_at, last = (
                now,
                changed_at if last is not None and np.array_equal(sample, last) else now,
                sample,
            )
            if now - changed_at > _FROZEN_AFTER:
                break
            self.push(frame)
        capture.release()

    def frames(self) -> Iterator[Frame | None]:
        for frame in super().frames():
            patience = 4 * _REOPEN_EVERY if self._reader.is_alive() else _REOPEN_EVERY
            if frame is None and not self._closed and time.monotonic() - self._opened_at > patience:
                self._read_in_background(None)
            yield frame

    def close(self) -> None:
        super().close()
        self._reader.join(1)
