"""Frames from a video file, a webcam, a network camera or a phone."""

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

FRAME_GAP = 1 / 16
"""Frames closer together than this are skipped: a hand is no quicker."""
Frame = tuple[Picture, float]
"""Live ones are timed with `perf_counter`: before Python 3.13, Windows' `monotonic` ticks every 15.6 ms."""
_LONGEST = 1920
_COMPLETE = 0.97
"""The share of its stated length that a whole video has at least. With a varying frame rate that is an estimate."""
_LOST_AFTER, _FROZEN_AFTER = 2.0, 3.0
"""Seconds with no frame, and with the very same one: a working sensor always has some noise."""


class Source(Protocol):
    live: bool
    """False for a recording, which waits for the match to start."""
    gap: float
    """The seconds between frames that its reader needs now."""

    def frames(self) -> Iterator[Frame | None]:
        """Frames as they happen, with their times in seconds, and None now and then while the picture is lost."""

    def close(self) -> None: ...


def _fitted(frame: Picture) -> Picture:
    return frame if max(frame.shape) <= _LONGEST else resized(frame, _LONGEST / max(frame.shape))


def read_video(path: Path, start: float = 0, warn: Callable[[InputError], None] = lambda _: None) -> Iterator[Frame]:
    """Checks the file at once, and then gives its frames as they are asked for. `warn` hears if it ends early."""
    if not path.is_file():
        raise InputError("no_video", path=path)
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    if not capture.grab():
        raise InputError("not_a_video", path=path)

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
                warn(InputError("short_video", path=path, at=round(t), of=round(promised)))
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

    live, gap = False, FRAME_GAP

    def __init__(self, frames: Iterator[Frame], speed: float = 1) -> None:
        self._frames, self._speed, self._closed = frames, speed, threading.Event()

    def frames(self) -> Iterator[Frame | None]:
        began = -np.inf
        for frame, t in self._frames:
            # After a pause or a long look the clock is set anew: no frame is dropped, and none is rushed for long.
            began = max(began, time.perf_counter() - t / self._speed - 0.5)
            if self._closed.wait(began + t / self._speed - time.perf_counter()):
                return
            yield frame, t

    def close(self) -> None:
        self._closed.set()


class Feed:
    """Keeps only the newest of the frames pushed to it, as a phone's are."""

    live, gap = True, FRAME_GAP

    def __init__(self) -> None:
        self._newest: Picture | None = None
        self._arrived = threading.Condition()
        self._closed = False
        self._sample, self._changed_at = np.zeros(0), 0.0

    @property
    def frozen_for(self) -> float:
        return time.perf_counter() - self._changed_at - _FROZEN_AFTER

    def push(self, frame: Picture) -> None:
        if not np.array_equal(sample := frame[::8, ::8], self._sample):
            self._sample, self._changed_at = sample, time.perf_counter()
        with self._arrived:
            self._newest = _fitted(frame)
            self._arrived.notify()

    def frames(self) -> Iterator[Frame | None]:
        while not self._closed:
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest is not None or self._closed, _LOST_AFTER)
                frame, self._newest = self._newest, None
            yield None if frame is None or self.frozen_for > 0 else (frame, time.perf_counter())

    def close(self) -> None:
        with self._arrived:
            self._closed = True
            self._arrived.notify()
