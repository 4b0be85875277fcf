"""The `watch` command."""

import logging
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

from typer import Option

from companion.cli import options
from companion.cli.files import print_match
from companion.core.errors import RefusalError
from companion.core.terminal import complain, say, tell, text

if TYPE_CHECKING:
    from companion.core.events import Header
    from companion.core.match import Entries, Entry, Match
    from companion.games.estimator import Estimator
    from companion.live.setup import Setup
    from vision.table.view import TableView


def _views(source: Path, setup: "Setup", model: Path | None) -> Iterator["TableView"]:
    from companion.decks.shelf import other_printings
    from companion.live.watching import views_of
    from vision.capture.frames import read_ahead, read_video
    from vision.cards.finder import Finder
    from vision.cards.reader import Reader
    from vision.table.view import read_log

    if source.suffix.lower() == ".jsonl":
        return read_log(source)
    frames = read_video(source, warn=complain)
    finder, deck = Finder(model), setup.load_deck()
    printings = cache(lambda: [Reader(finder, other) for other in other_printings(deck)])
    return views_of(read_ahead(frames), Reader(finder, deck), printings)


def _logged(views: Iterator["TableView"], log: IO[bytes]) -> Iterator["TableView"]:
    from vision.table.view import write_views

    for view in views:
        log.write(write_views([view]))
        yield view


class _Read:
    """Everything that the camera enters, also what is corrected later."""

    def __init__(self) -> None:
        self._before: set[str] | None = None
        self._entries: Entries = ()
        self._read: dict[str, Entry] = {}

    def __call__(self, match: "Match", estimator: "Estimator") -> None:
        if self._before is None:
            self._before = {entry.id for entry in match.entries}
        if match.entries is not self._entries:
            self._entries, known = match.entries, self._before
            self._read |= {one.id: one for one in match.entries if one.event.source == "camera" and one.id not in known}

    def print(self, match: "Match") -> None:
        tell("read" if self._read else "read.nothing")
        kept = {entry.id for entry in match.entries}
        for entry in self._read.values():
            event, fate = entry.event.written(), "" if entry.id in kept else text("terminal.read.changed")
            who = f"{match.header.players[event['player']]}: " if "player" in event else ""
            kind = text("terminal.read.gap") if event["event"] == "gap" else event["event"]
            say(f"  {event['t']:.1f} s  {who}{event.get('card') or event.get('family') or kind}{fate}")


def _replay(report: Path, journal: Path, header: "Header", read: _Read) -> "Match":
    from pydantic import ValidationError

    from companion.live.journal import replay

    try:
        with journal.open("rb") as lines:
            return replay(lines, header, read)
    except ValidationError:
        raise RefusalError("damaged_journal", path=report) from None


def watch(
    video: Path,
    record: Annotated[Path | None, Option(help=text("help.record"))] = None,
    views: Annotated[Path | None, Option(help=text("help.views"))] = None,
    game: options.Game = None,
    rules: options.Rules = None,
    players: options.Players = None,
    deck: options.Deck = None,
    seats: options.Seats = None,
    house: options.House = None,
    model: options.Model = None,
    debug: Annotated[bool, Option("--debug", help=text("help.debug"))] = False,
) -> None:
    from companion.core.record import written
    from companion.games.seats import Seats
    from companion.live.misread import open_report
    from companion.live.setup import Setup
    from companion.live.watching import watch as referee

    for path, others in ((record, (video,)), (views, (video, record))):
        taken = path and path.resolve() in [other.resolve() for other in others if other]
        if path and (not path.parent.is_dir() or path.is_dir() or taken):
            raise RefusalError("unwritable", path=path)
    if views and views.suffix.lower() != ".jsonl":
        raise RefusalError("suffix", path=views, choices=".jsonl")
    if debug:
        logging.basicConfig(format="%(module)s: %(message)s")
        for package in ("vision", "companion"):
            logging.getLogger(package).setLevel(logging.DEBUG)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        report = open_report(video, scratch) if video.suffix.lower() == ".zip" and zipfile.is_zipfile(video) else None
        base = report.setup if report else Setup(players=["Player 1", "Player 2"])
        setup = options.chosen(base, game, rules, players, deck, seats, house)
        header, places, deck_name = setup.header(), setup.places(), setup.folder.name
        # With another game or table, the record so far means nothing.
        same = (setup.game, setup.rules, len(setup.players)) == (base.game, base.rules, len(base.players))
        so_far, clock = (report.so_far, report.starts_at) if report and same else ([], 0)
        read, afresh = _Read(), any((views, game, rules, players, deck, seats, house, model))
        if report and report.journal and not afresh:
            match = _replay(video, report.journal, header, read)
        else:
            seen = _views(report.video if report else video, setup, model)
            seen = _logged(seen, stack.enter_context(views.open("wb"))) if views else seen
            match = referee(seen, header, Seats(places), so_far, clock, read)
    if record:
        record.write_text(written(match.header, match.events), encoding="utf-8")
    if report:
        read.print(match)
    elif len(match.entries) == 1:
        tell("none_seen", name=repr(deck_name))
    print_match(match.referee)
