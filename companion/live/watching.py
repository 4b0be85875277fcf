"""Referees a recording as fast as it comes, with the tracker and estimators that a live table uses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from companion.core.events import Deal, Event, Header
from companion.core.match import Entry, Match
from companion.games.catalog import game_named
from companion.games.estimator import Estimator, Search, settle
from companion.games.seats import Seats
from companion.games.sightings import Sightings
from vision.capture.frames import Frame
from vision.cards.reader import Reader
from vision.table.tracker import Tracker
from vision.table.view import NO_VIEW, TableView

_EVERY = 0.24
"""Seconds."""


def views_of(
    frames: Iterable[Frame], reader: Reader, other_decks: Callable[[], Sequence[Reader]] = tuple
) -> Iterator[TableView]:
    """A view whenever the table changes, and a few a second while it does not."""
    tracker, last = Tracker(reader, other_decks), NO_VIEW
    for frame, t in frames:
        view = tracker.see(frame, t)
        if abs(view.t - last.t) >= _EVERY or replace(view, t=last.t) != last:
            yield (last := view)


def watch(
    views: Iterable[TableView],
    header: Header,
    seats: Seats,
    so_far: Sequence[Event] = (),
    clock: float = 0,
    shown: Callable[[Match, Estimator], None] = lambda match, estimator: None,
) -> Match:
    """`so_far` is the record before the views, and `clock` takes their times to its. `shown` sees what phones do."""
    game = game_named(header.game)
    match, estimator = Match(game.rules(), header, map(Entry, so_far or [Deal()])), game.estimator(seats, Sightings())

    def advance() -> Search | None:
        search = estimator.advance(match)
        shown(match, estimator)
        return search

    for view in views:
        estimator.observe(view, view.t + clock)
        settle(advance)
    estimator.finished = True
    settle(advance)
    return match
