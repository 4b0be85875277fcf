"""A bug report: the last seconds of video with the events and the deck, in one file that `watch` replays."""

import tempfile
import zipfile
from collections import deque
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import cv2
import numpy as np
from pydantic import ValidationError

from companion.live.setup import Setup
from vision.capture.photos import jpeg
from vision.errors import InputError
from vision.geometry import Picture

REPORT_VERSION = 1
_SECONDS, _FPS = 20, 12
_MOST_BYTES = 300_000_000


class _Description(Setup):
    version: int = REPORT_VERSION


class LastSeconds:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, bytes]] = deque(maxlen=_SECONDS * 16)

    def add(self, frame: Picture, t: float, still: bool) -> None:
        # A still table is stored once a second, which is all that there is to see.
        if not (still and self._frames and 0 <= t - self._frames[-1][0] < 1):
            self._frames.append((t, jpeg(frame, 1280, 75)))
        while not 0 <= t - self._frames[0][0] <= _SECONDS:
            self._frames.popleft()

    def frames(self) -> list[tuple[float, bytes]]:
        return list(self._frames)


def _write_video(path: Path, frames: Sequence[tuple[float, bytes]]) -> None:
    writer, times = None, [t for t, _ in frames]
    for t in np.arange(times[0], times[-1] + 1, 1 / _FPS):
        packed = frames[int(np.searchsorted(times, t + 0.5 / _FPS)) - 1][1]
        picture = np.asarray(cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_COLOR))
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), _FPS, picture.shape[1::-1])
        writer.write(picture)
    if writer:
        writer.release()


def save_report(folder: Path, frames: Sequence[tuple[float, bytes]], setup: Setup, record: str) -> Path:
    if not frames:
        raise InputError("the camera has shown nothing yet, so there is nothing to save")
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"misread-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(path, "w") as report:
        _write_video(Path(scratch) / "video.mp4", frames)
        report.write(Path(scratch) / "video.mp4", "video.mp4")
        report.writestr("setup.json", _Description(**setup.model_dump(exclude={"deck"})).model_dump_json())
        report.writestr("record.jsonl", record)
        for card, files in setup.files().items():
            for copy, file in enumerate(files, 1):
                report.write(file, f"deck/{card}.{copy}{file.suffix}")
    return path


def open_report(path: Path, scratch: Path) -> tuple[Path, Setup]:
    """Unpack a report, and return its video and the set-up that it was played with."""
    try:
        with zipfile.ZipFile(path) as report:
            if sum(item.file_size for item in report.infolist()) > _MOST_BYTES:
                raise InputError(f"{path} is too large to be a misread report")
            description = _Description.model_validate_json(report.read("setup.json"))
            if description.version > REPORT_VERSION:
                raise InputError(f"{path} is from a newer tablecop (format {description.version}); upgrade to open it")
            report.extractall(scratch)
    except (KeyError, zipfile.BadZipFile, ValidationError):
        raise InputError(f"{path} is not a misread report; give a video, or a file saved by that button") from None
    return scratch / "video.mp4", Setup(
        **description.model_dump(exclude={"version", "deck"}), deck=str(scratch / "deck")
    )
