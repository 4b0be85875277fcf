"""The camera's thread: it takes frames through the tracker and hands on what changed."""

import logging
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from companion.live.misread import LastSeconds
from vision.capture.advice import advice
from vision.capture.frames import Camera, Feed, Recording, Source, read_video, webcams
from vision.cards.deck import Deck
from vision.cards.finder import Finder
from vision.cards.reader import Reader
from vision.geometry import Picture
from vision.table.changes import Change
from vision.table.redaction import table_picture
from vision.table.tracker import Tracker

NO_CAMERA, PHONE = "none", "phone"
_STATUS_LINGERS = 0.6
"""Seconds for which "hand in the way" stays up, so that it does not flicker."""


class Onlooker(Protocol):
    def saw(self, tracker: Tracker, changes: Sequence[Change], t: float) -> None: ...
    def recording_ended(self) -> None: ...
    def changed(self) -> None: ...


def is_file(camera: str) -> bool:
    named = camera in (NO_CAMERA, PHONE) or camera.isdecimal() or "://" in camera or camera in webcams()
    return not named and (Path(camera).exists() or bool(Path(camera).suffix) or Path(camera).name != camera)


def open_source(camera: str, start: float = 0) -> Source | None:
    if camera == NO_CAMERA:
        return None
    if camera == PHONE:
        return Feed()
    if camera.startswith("/dev/video"):
        return Camera(camera.removeprefix("/dev/video"))
    return Recording(read_video(Path(camera), start)) if is_file(camera) else Camera(camera)


class CameraLoop:
    def __init__(self, finder: Finder, onlooker: Onlooker) -> None:
        self.finder, self._onlooker = finder, onlooker
        self.name, self.status = NO_CAMERA, "none"
        self.source: Source | None = None
        self.reader: Reader | None = None
        self.frame: Picture | None = None
        """The newest frame, with whatever people are holding."""
        self.table: Picture | None = None
        """The cards at rest, and nothing else."""
        self.pictures = 0
        self.advice: list[str] = []
        self.last_seconds = LastSeconds()
        self.rolling = threading.Event()
        """A recording stays on its first frame until this is set."""
        self._thread: threading.Thread | None = None

    def use_deck(self, deck: Deck) -> None:
        self.reader = Reader(self.finder, deck)
        threading.Thread(target=self.reader.strips.prepare, daemon=True).start()

    def use_source(self, name: str, source: Source | None) -> None:
        self.close()
        self.name, self.source, self.frame, self.table, self.advice = name, source, None, None, []
        self.status = "lost" if source else "none"
        if source:
            self._thread = threading.Thread(target=self._run, args=(source,), daemon=True)
            self._thread.start()

    def close(self) -> None:
        source, self.source = self.source, None
        if source:
            source.close()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join(3)

    def _run(self, source: Source) -> None:
        tracker, looks, busy_at = None, 0, -_STATUS_LINGERS
        for shot in source.frames():
            if self.source is not source:
                return
            if shot is None:
                self._report("lost")
                continue
            self.frame, t = shot
            while not source.live and self.source is source and not self.rolling.wait(0.2):
                self._report("waiting")
            if self.reader is None:
                continue
            tracker = tracker if tracker and tracker.reader is self.reader else Tracker(self.reader)
            try:
                changes = tracker.see(shot[0], t)
                if tracker.looks != looks:
                    looks = tracker.looks
                    self._take_stock(tracker)
                self._onlooker.saw(tracker, changes, t)
            except Exception:
                # One frame that cannot be read must not end the evening.
                logging.getLogger(__name__).exception("could not read a frame; looking at the table afresh")
                tracker = None
                time.sleep(1)
                continue
            self.last_seconds.add(shot[0], t, still=tracker.is_still)
            busy_at = t if tracker.status != "watching" else busy_at
            if tracker.status != "watching" or t - busy_at >= _STATUS_LINGERS:
                self._report(tracker.status)
        if self.source is source:
            self._onlooker.recording_ended()
            self._report("ended")

    def _take_stock(self, tracker: Tracker) -> None:
        whole = [card.quad for card in tracker.table.face_up] + [b.quad for b in tracker.table.face_down if b.card]
        self.table, self.advice = table_picture(tracker), advice(tracker.rest, whole, tracker.reader.namer.aspect)
        self.pictures += 1
        self._onlooker.changed()

    def _report(self, status: str) -> None:
        if status != self.status:
            self.status = status
            self._onlooker.changed()
