"""The one way into an evening. A change takes the lock, makes one transaction and publishes a snapshot."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, TypeVar

from companion.core.errors import StoreError
from companion.core.store import Store
from companion.games.estimator import Search, settle
from companion.live import seating, seeing
from companion.live.camera_loop import CameraLoop
from companion.live.evening import Evening
from companion.live.snapshot import Snapshot
from vision.cards.deck import Deck
from vision.cards.finder import Finder
from vision.table.view import TableView

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
_TRY_AGAIN = 2.0
"""Seconds after which what could not be stored is tried again."""
_WEIGHED_WITHIN = 0.5
"""Seconds for which an edit waits for the camera. A still table is looked at six times a second."""


class Session:
    def __init__(self, store: Store, finder: Finder, demo: bool = False) -> None:
        self.camera, self.folder, self.demo = CameraLoop(finder, self), store.path.parent, demo
        self.read_match, self.read_picture = store.match, store.picture
        self.listeners: set[Callable[[], None]] = set()
        """Each is called when there is a new snapshot."""
        self._store, self._lock, self._evening = store, threading.Lock(), Evening(store, self.camera, demo)
        self._weighed, self._unweighed = threading.Condition(self._lock), False
        self._stored: dict[str, Any] = {}
        self._failed_at, self._started_at = -math.inf, time.monotonic()
        self._heard: dict[str, float] = {}
        self.snapshot = Snapshot.of(self._evening, None)
        """What readers use, with no lock."""

    def change(
        self,
        action: Callable[Concatenate[Evening, Arguments], Answer],
        *arguments: Arguments.args,
        **more: Arguments.kwargs,
    ) -> Answer:
        """If the action is refused or cannot be stored, nothing has changed."""
        with self._lock:
            self._wait_until_weighed()  # It would publish the edit that is waiting.
            answer = self._make(lambda evening: action(evening, *arguments, **more))
            self._publish()
            return answer

    def edit(
        self,
        action: Callable[Concatenate[Evening, Arguments], None],
        *arguments: Arguments.args,
        **more: Arguments.kwargs,
    ) -> None:
        """A change to the record. A watching camera weighs it first, or a heart or a call could show and then go."""
        with self._lock:
            estimator = self._evening.estimator
            awaited = bool(estimator and estimator.finished and estimator.repairs)
            self._make(lambda evening: action(evening, *arguments, **more))
            if self.camera.status == "watching":
                self._follow_up()
                self._unweighed = True
                self._wait_until_weighed()
                self._unweighed = False
            self._store_and_publish()
        if awaited:  # A round may have waited for this answer, and no further view will come to end it.
            self.recording_ended()

    def _wait_until_weighed(self) -> None:
        self._weighed.wait_for(lambda: not self._unweighed, _WEIGHED_WITHIN)

    def _make(self, action: Callable[[Evening], Answer]) -> Answer:
        restore = self._evening.checkpoint()
        try:
            answer = action(self._evening)
            self._save()
        except BaseException:
            restore()
            raise
        return answer

    def _follow_the_camera(self, action: Callable[[Evening], bool], weighs: bool = False) -> Search | None:
        """The action says whether there is news. What was seen cannot be refused, so it waits until it is stored."""
        with self._lock:
            self._evening.search = None
            news = action(self._evening) or self._failed_at > -math.inf
            if not self._unweighed and news and time.monotonic() >= self._failed_at + _TRY_AGAIN:
                self._store_and_publish()
            if weighs and self._evening.search is None:
                self._unweighed = False
                self._weighed.notify_all()
            return self._evening.search

    def _store_and_publish(self) -> None:
        try:
            self._save()
        except StoreError as error:
            self._failed_at = time.monotonic()
            self._show(self.snapshot.with_problem(error))
        else:
            self._publish()

    def _save(self) -> None:
        evening = self._evening
        evening.keep_up()
        settings = evening.settings()
        changed = {name: value for name, value in settings.items() if self._stored.get(name, ...) != value}
        if evening.writes or changed:
            with self._store.transaction():
                for write in evening.writes:
                    write(self._store)
                self._store.remember(**changed)
        evening.writes, self._stored, self._failed_at = (), settings, -math.inf

    def _follow_up(self) -> None:
        afterwards, self._evening.afterwards = self._evening.afterwards, ()
        for step in afterwards:
            step()

    def _publish(self) -> None:
        self._follow_up()
        self._show(Snapshot.of(self._evening, self.snapshot))

    def _show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        for listener in list(self.listeners):
            listener()

    def hear_from(self, phone: str) -> None:
        self._heard[phone] = time.monotonic()

    def tick(self) -> None:
        """Twice a second, for what changes with time alone."""
        seen = self.snapshot
        silence = time.monotonic() - self._heard.get(seen.policeman or "", self._started_at)
        if seen.waits_for_the_policeman and silence > seating.GONE_AFTER:
            with suppress(StoreError):
                self.change(seating.do_without, seen.policeman)
        self._follow_the_camera(lambda evening: seeing.picture_mode(evening) != self.snapshot.picture)

    def saw(self, view: TableView) -> None:
        settle(lambda: self._follow_the_camera(lambda evening: seeing.take_in(evening, view), weighs=True))

    def saw_another_deck(self, deck: Deck) -> None:
        self._follow_the_camera(lambda evening: seeing.change_deck(evening, deck))

    def recording_ended(self) -> None:
        settle(lambda: self._follow_the_camera(seeing.finish))

    def camera_changed(self) -> None:
        self._follow_the_camera(lambda evening: True)
