"""What the watchers of all games have in common."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from companion.core.events import End, Event
from companion.core.match import Entry, Match
from companion.core.verdict import Phrase
from companion.games.seats import Seats
from vision.geometry import Quad
from vision.table.changes import Bumped, Change
from vision.table.tracker import Tracker

IN_THE_MIDDLE = 0.66
"""Beyond this, as `Seats.nearest` counts, a card is nobody's."""


@dataclass(frozen=True)
class Repair:
    """A change that would make the record agree with the table."""

    phrase: Phrase
    add: Entry | None = None
    at: str | None = None
    """The id of the entry that `add` goes after, or that goes if there is nothing to add."""
    id: str = field(default_factory=lambda: secrets.token_hex(4), compare=False)

    def make(self, match: Match) -> None:
        if self.at is not None:
            index = match.index(self.at)
            match.splice(index + bool(self.add), index + 1, *([self.add] if self.add else []))
        elif self.add:
            match.add(self.add)


class Watcher(ABC):
    def __init__(
        self, match: Match, seats: Seats, photograph: Callable[[Quad], str | None] = lambda quad: None
    ) -> None:
        """`photograph` stores a picture of the table around an outline, and returns its name."""
        self.match, self.seats, self._photograph = match, seats, photograph
        self.repairs: list[Repair] = []
        self.hint: Phrase | None = None
        """What the players could do to help the camera."""
        self.t = self.frame_t = 0.0
        """The match's clock, and the tracker's: a live camera's does not start with the match."""

    def see(self, tracker: Tracker, changes: Sequence[Change], t: float) -> None:
        """Called for every frame, with or without changes."""
        self.t, self.frame_t = t, tracker.t
        self.seats.fit(tracker.rest)
        for change in changes:
            if isinstance(change, Bumped):
                self.seats.shift(change.matrix)
        self.follow(tracker, changes)

    def seat_of(self, quad: Quad) -> tuple[int, float]:
        return self.seats.nearest(quad, self.match.referee.seated)

    def seen(self, event: Event, quad: Quad | None = None) -> Entry:
        stamped = event.model_copy(update={"t": round(self.t, 2), "source": "camera"})
        return Entry(stamped, None if quad is None else self._photograph(quad))

    def end_round(self, abandoned: bool | None = None) -> None:
        self.match.add(self.seen(End(abandoned=abandoned)))
        self.repairs, self.hint = [], None

    def finish(self) -> None:
        """The recording has stopped."""
        if (running := self.match.referee.running) and running.could_be_over():
            self.end_round()

    def missed(self, changes: Sequence[Change]) -> None:  # noqa: B027 (optional)
        """These changes could not be stored."""

    def before_told(self, event: Event) -> list[Event]:
        """What must go on the record ahead of an event that somebody enters by hand."""
        return []

    @abstractmethod
    def follow(self, tracker: Tracker, changes: Sequence[Change]) -> None: ...
