"""A bug report for `watch` to replay: the journal, the last seconds of video, the events and the deck."""

import tempfile
import zipfile
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import cv2
import numpy as np
from pydantic import ValidationError

from companion.core.errors import RefusalError
from companion.core.events import Event
from companion.core.record import parse
from companion.games.catalog import start_referee
from companion.live.journal import Excerpt
from companion.live.setup import Setup
from vision.capture.photos import jpeg
from vision.geometry import Picture

REPORT_VERSION = 1
_SECONDS, _FPS = 20, 12
_MOST_BYTES = 300_000_000
_JOURNAL = "journal.jsonl"


class _Description(Setup):
    version: int = REPORT_VERSION
    starts_at: float | None = None
    """The match's clock at the video's first frame."""


@dataclass(frozen=True)
class Report:
    video: Path
    setup: Setup
    so_far: list[Event]
    """The record as it stood when the video began."""
    starts_at: float
    journal: Path | None
    """A report has none if the camera saw nothing in that match, or if an earlier release wrote it."""


@dataclass
class LastSeconds:
    frames: deque[tuple[float, bytes]] = field(default_factory=lambda: deque(maxlen=_SECONDS * 16))
    t: float = 0

    def add(self, frame: Picture, t: float, still: bool) -> None:
        # A still table is stored once a second, which is all that there is to see.
        if not (still and self.frames and 0 <= t - self.frames[-1][0] < 1):
            self.frames.append((t, jpeg(frame, 1280, 75)))
        self.t = t
        while not 0 <= t - self.frames[0][0] <= _SECONDS:
            self.frames.popleft()

    def copy(self) -> "LastSeconds":
        return LastSeconds(self.frames.copy(), self.t)


@dataclass(frozen=True)
class Misread:
    video: LastSeconds
    now: float
    """On the match's clock."""
    setup: Setup
    journal: Excerpt | None


def _write_video(path: Path, frames: Sequence[tuple[float, bytes]]) -> None:
    writer, times = None, [t for t, _ in frames]
    for t in np.arange(times[0], times[-1] + 1, 1 / _FPS):
        packed = frames[int(np.searchsorted(times, t + 0.5 / _FPS)) - 1][1]
        picture = np.asarray(cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_COLOR))
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), _FPS, picture.shape[1::-1])
        writer.write(picture)
    if writer:
        writer.release()


def save_report(folder: Path, misread: Misread, record: str) -> Path:
    seconds, now, setup = misread.video, misread.now, misread.setup
    if not (frames := list(seconds.frames)):
        raise RefusalError("nothing_seen")
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"misread-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(path, "w") as report:
        _write_video(Path(scratch) / "video.mp4", frames)
        report.write(Path(scratch) / "video.mp4", "video.mp4")
        description = _Description(**setup.model_dump(exclude={"deck"}), starts_at=now - (seconds.t - frames[0][0]))
        report.writestr("setup.json", description.model_dump_json())
        if misread.journal:
            report.writestr(_JOURNAL, b"".join(misread.journal.lines()), zipfile.ZIP_DEFLATED)
        report.writestr("record.jsonl", record)
        for card, files in setup.files().items():
            for copy, file in enumerate(files, 1):
                report.write(file, f"deck/{card}.{copy}{file.suffix}")
    return path


def open_report(path: Path, scratch: Path) -> Report:
    """Unpack a report into `scratch`."""
    try:
        with zipfile.ZipFile(path) as report:
            if sum(item.file_size for item in report.infolist()) > _MOST_BYTES:
                raise RefusalError("not_a_report", path=path)
            description = _Description.model_validate_json(report.read("setup.json"))
            if description.version > REPORT_VERSION:
                raise RefusalError("newer_store", path=path, version=description.version)
            events = parse(report.read("record.jsonl"), start_referee)[1]
            report.extractall(scratch)
    except (KeyError, zipfile.BadZipFile, ValidationError):
        raise RefusalError("not_a_report", path=path) from None
    setup = Setup(**description.model_dump(exclude={"version", "deck", "starts_at"}), deck=str(scratch / "deck"))
    seen = [(index, event.t or 0) for index, event in enumerate(events) if event.source == "camera"]
    if (starts_at := description.starts_at) is None:  # An earlier release did not say, so it ends with the last event.
        starts_at = max((event.t or 0 for event in events), default=0) - _SECONDS
    so_far = events[: min((index for index, t in seen if t >= starts_at), default=len(events))]
    journal = scratch / _JOURNAL
    return Report(scratch / "video.mp4", setup, so_far, max(0, starts_at), journal if journal.is_file() else None)
