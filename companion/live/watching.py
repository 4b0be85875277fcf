"""Referees frames as fast as they come, with the tracker and watchers that a live table uses."""

from collections.abc import Iterable

from companion.core.events import Deal, Header
from companion.core.match import Entry, Match
from companion.games.catalog import game_named
from companion.games.seats import Seats
from vision.capture.frames import Frame
from vision.cards.reader import Reader
from vision.table.tracker import Tracker


def watch(frames: Iterable[Frame], reader: Reader, header: Header, seats: Seats) -> Match:
    game, tracker = game_named(header.game), Tracker(reader)
    watcher = game.watcher(Match(game.rules, header, [Entry(Deal())]), seats, lambda quad: None)
    for frame, t in frames:
        watcher.see(tracker, tracker.see(frame, t), t)
    watcher.finish()
    return watcher.match
