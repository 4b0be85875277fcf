"""The one gate for secrets: shown hands, and the camera's picture with nothing hidden.

Any phone can end a round, win a match or put it away, and undo that afterwards. So none of those opens the gate: it
stays shut while a match is on, and until its cards cannot be in play any more.
"""

import math
import time
from collections.abc import Sequence

from companion.core import record
from companion.core.events import Adjust, Hand
from companion.core.match import FIRST_LINE, Entry, without
from companion.core.referee import Referee
from companion.core.store import Store

STILL_IN_PLAY = 30 * 60
"""Seconds after a match is left: longer than any round takes."""


class Secrecy:
    def __init__(self, store: Store) -> None:
        self._store, self._camera_left_at = store, -math.inf
        self.revealed: set[str] = set()
        """The hands that the phone which showed them has let the table see, once their round was over."""

    def leave(self, match_id: int, by_a_phone: bool) -> None:
        """Whoever starts the command has the camera anyway."""
        self._store.remember(**{f"left.{match_id}": time.time()})
        self._camera_left_at = time.time() if by_a_phone else self._camera_left_at

    @property
    def cards_may_be_held(self) -> bool:
        return time.time() - self._camera_left_at < STILL_IN_PLAY

    def export(self, match_id: int, referee: Referee, entries: Sequence[Entry], phone: str | None) -> str:
        """The record as this phone may have it. Where a withheld hand decided a score, an `adjust` stands in."""
        playing = match_id == self._store.setting("current")
        secret = playing or time.time() - self._store.setting(f"left.{match_id}", -math.inf) < STILL_IN_PLAY
        latest = referee.starts[-1] - FIRST_LINE if playing and referee.starts else len(entries)
        withheld = {
            entry.id
            for index, entry in enumerate(entries)
            if secret and isinstance(entry.event, Hand) and (entry.phone != phone or index >= latest)
        }
        events = [entry.event for entry in without(entries, withheld)]
        if withheld:
            scores = zip(
                referee.standing().scores, Referee(referee.rules, referee.header, events).standing().scores, strict=True
            )
            events += [
                Adjust(player=player, by=true - told) for player, (true, told) in enumerate(scores) if true != told
            ]
        return record.written(referee.header, events)
