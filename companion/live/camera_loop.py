"""The camera's thread: it takes frames through the tracker and hands on its views."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from companion.decks.shelf import other_printings
from companion.games.seats import Place
from companion.live.heap import Heap
from companion.live.misread import LastSeconds
from vision.capture.advice import advice, blind_spots
from vision.capture.cameras import Camera
from vision.capture.frames import Feed, Recording, Source, read_video
from vision.capture.pace import Pace
from vision.capture.webcams import index_of, name_of, webcams
from vision.cards.deck import Deck
from vision.cards.finder import Finder
from vision.cards.reader import Reader
from vision.geometry import Picture, length
from vision.table.tracker import DOZE, Tracker
from vision.table.view import TableView

NO_CAMERA, PHONE = "none", "phone"
_LAMP_CHECK = 3.0
"""Seconds between looks at a reflection that the table has been told about."""


class Onlooker(Protocol):
    def saw(self, view: TableView) -> None: ...
    def recording_ended(self) -> None: ...
    def camera_changed(self) -> None: ...
    def saw_another_deck(self, deck: Deck) -> None: ...


def usual_cameras(remembered: str) -> list[str]:
    """The one last chosen if it is there, and then every webcam."""
    if remembered in (NO_CAMERA, PHONE):
        return [remembered]
    last = [name_of(remembered)] if remembered and index_of(remembered) is not None else []
    return list(dict.fromkeys([*last, *webcams()]))


def plain_name(camera: str) -> str:
    if camera.casefold() in (NO_CAMERA, PHONE):
        return camera.casefold()
    return camera if "://" in camera else name_of(camera)


def is_file(camera: str) -> bool:
    if camera in (NO_CAMERA, PHONE) or camera.isdecimal() or "://" in camera or camera.startswith("/dev/"):
        return False
    looks_it = Path(camera).exists() or bool(Path(camera).suffix) or Path(camera).name != camera
    return looks_it and index_of(camera) is None


def open_source(camera: str, start: float = 0, asking: Callable[[], None] | None = None) -> Source | None:
    if camera in (NO_CAMERA, PHONE):
        return Feed() if camera == PHONE else None
    return Recording(read_video(Path(camera), start)) if is_file(camera) else Camera(camera, asking)


def _layout(view: TableView) -> object:
    return view.epoch, view.backs, [(card.track, card.corners) for card in view.cards]


class CameraLoop:
    def __init__(self, finder: Finder, onlooker: Onlooker) -> None:
        self.finder, self._onlooker = finder, onlooker
        self.name, self.status = NO_CAMERA, "none"
        self.given: dict[str, str] = {}
        """The camera that the command was given, by the name that phones know it by."""
        self.source: Source | None = None
        self.reader: Reader | None = None
        self.frame: Picture | None = None
        """The newest frame, with whatever people are holding."""
        self.table: Picture | None = None
        """The cards at rest, and nothing else."""
        self.pictures = 0
        self._notes: list[str] = []
        self._pace = Pace()
        self._blind_spots: list[tuple[float, ...]] = []
        self._stock_at = 0.0
        self.last_seconds = LastSeconds()
        self.rolling = threading.Event()
        """A recording stays on its first frame until this is set."""
        self._tracker: Tracker | None = None
        self._made_for: Reader | None = None
        self._other_decks: Callable[[], Sequence[Reader]] = tuple
        self.printings: Callable[[], Sequence[Reader]] = tuple
        """Readers for the same deck in its other designs."""
        self._lessons: deque[tuple[str, Picture]] = deque()
        self._thread: threading.Thread | None = None

    @property
    def advice(self) -> list[str]:
        """What is wrong with the view, as keys that the caller puts into words."""
        return self._notes + ["slow"] * self._pace.is_slow

    def use_deck(self, deck: Deck, others: Callable[[], Sequence[Deck]] = tuple) -> None:
        """One of the `others` takes over if it is what lies on the table."""
        self._lessons.clear()
        self._other_decks = cache(lambda: [Reader(self.finder, other) for other in others()])
        self.printings = cache(lambda: [Reader(self.finder, other) for other in other_printings(deck)])
        self.reader = Reader(self.finder, deck)
        threading.Thread(target=self.reader.strips.prepare).start()

    def use_source(self, name: str, source: Source | None) -> None:
        self.close()
        self.name, self.source, self.frame, self.table, self._notes = name, source, None, None, []
        self._tracker, self._blind_spots, self._pace = None, [], Pace()
        self.status = "starting" if source else "none"
        if source:
            self._thread = threading.Thread(target=self._run, args=(source,), daemon=True)
            self._thread.start()

    def close(self) -> None:
        source, self.source = self.source, None
        if source:
            source.close()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join(3)

    def learn(self, card: str, picture: Picture) -> None:
        """The camera's thread takes it in between two frames."""
        self._lessons.append((card, picture))

    def photograph(self, tracks: tuple[int, ...]) -> tuple[Picture | None, Picture | None]:
        """These cards where they lie, and the first one's face."""
        tracker = self._tracker
        return (tracker.picture(tracks), tracker.face(tracks[0])) if tracker and tracks else (None, None)

    def see(self, frame: Picture, t: float) -> None:
        if (reader := self.reader) is None:
            return
        if self._tracker is None or self._made_for is not reader:
            self._tracker, self._made_for = Tracker(reader, self._other_decks), reader
        tracker, began = self._tracker, time.perf_counter()
        while self._lessons:
            tracker.reader.namer.learn([self._lessons.popleft()])
        before, troubles, view = tracker.view, tracker.troubles, tracker.see(frame, t)
        if view is before or tracker.frame is None:
            return
        self.frame = tracker.frame
        if tracker.reader.deck.folder != reader.deck.folder:
            self.reader = self._made_for = tracker.reader
            self._onlooker.saw_another_deck(tracker.reader.deck)
        lamp_may_have_moved = self._blind_spots and abs(view.t - self._stock_at) > _LAMP_CHECK
        if _layout(view) != _layout(before) or troubles != tracker.troubles or lamp_may_have_moved:
            self._take_stock(tracker, tracker.frame)
        self._onlooker.saw(view)
        self._report("blocked" if tracker.blocked else "watching")
        self.last_seconds.add(tracker.frame, t, still=tracker.is_still)
        if self.source:
            self._keep_pace(self.source, time.perf_counter() - began, tracker.is_still)

    def _keep_pace(self, source: Source, took: float, still: bool) -> None:
        """A live source keeps only its newest frame, so a slow computer skips more. A recording just waits."""
        was_slow = self._pace.is_slow
        if source.live and not still:
            self._pace.looked(took)
        source.gap = max(self._pace.gap, 1.1 * DOZE * still)
        if self._pace.is_slow != was_slow:
            self._onlooker.camera_changed()

    def _run(self, source: Source) -> None:
        heap = Heap()
        for shot in source.frames():
            if self.source is not source:
                return
            if shot is None:
                self._report("awaited" if self.name == PHONE and self.frame is None else "lost")
                continue
            self.frame, t = self.frame if self._tracker and self.status != "lost" else shot[0], shot[1]
            while not source.live and self.source is source and not self.rolling.wait(0.2):
                self._report("waiting")
            try:
                self.see(shot[0], t)
            except Exception:
                # One frame that cannot be read must not end the evening.
                logging.getLogger(__name__).exception("could not read a frame; looking at the table afresh")
                self._tracker = None
                time.sleep(1)
            heap.trim()
        if self.source is source:
            self._onlooker.recording_ended()
            self._report("ended")

    def is_blind_at(self, place: Place) -> bool:
        """Whether a reflection would hide a card that is laid at this fraction of the picture."""
        return any(abs(place[0] - x) < across and abs(place[1] - y) < down for x, y, across, down in self._blind_spots)

    def _take_stock(self, tracker: Tracker, frame: Picture) -> None:
        view = tracker.view
        whole = [card.corners for card in view.cards if card.state == "visible" and card.showing == 1] or view.backs
        cards, size = [np.array(one, np.float32) for one in whole], np.array(view.size)
        self.table, self._stock_at = tracker.picture(), view.t
        self._blind_spots = [(*at / size, *length(cards[-1]) / size) for at in blind_spots(frame, cards)]
        notes = advice(frame, cards, tracker.reader.namer.aspect)
        said_better = ("glare", "reflection") if "dazzled" in tracker.troubles else ()
        self._notes = tracker.troubles + [note for note in notes if note not in said_better]
        self.pictures += 1
        self._onlooker.camera_changed()

    def _report(self, status: str) -> None:
        if status != self.status:
            self.status = status
            self._onlooker.camera_changed()
