"""What the camera brings to an evening, and how much of its picture phones get."""

import secrets
import time
from enum import StrEnum
from functools import partial

from companion.core.errors import RefusalError, StaleError
from companion.core.now import Phrase
from companion.games.estimator import Estimator, Tracks
from companion.live import matches
from companion.live.evening import Evening
from companion.live.misread import Misread
from companion.live.setup import Places
from vision.capture.photos import jpeg
from vision.cards.deck import Deck
from vision.table.view import TableView

WARNING = 5.0
"""Seconds for which every screen warns the table before the live picture shows."""
_LONGEST_LIVE = 10 * 60


class PictureMode(StrEnum):
    OPEN = "open"
    """No match has ever been played here, so nobody holds a card."""
    DISCREET = "discreet"
    """Only the cards at rest. Neither the end of a match nor a restart says that the cards have been put down."""
    WARNING = "warning"
    LIVE = "live"

    @property
    def is_whole(self) -> bool:
        return self in (PictureMode.OPEN, PictureMode.LIVE)


def picture_mode(evening: Evening) -> PictureMode:
    if evening.demo or not evening.last_id:
        return PictureMode.OPEN
    if evening.live_from is None or (since := time.monotonic() - evening.live_from) > _LONGEST_LIVE:
        return PictureMode.DISCREET
    return PictureMode.LIVE if since >= 0 else PictureMode.WARNING


def ask_for_the_live_picture(evening: Evening, on: bool) -> None:
    if not on or picture_mode(evening) is PictureMode.DISCREET:
        evening.live_from = time.monotonic() + WARNING if on else None


def remember_the_camera(evening: Evening, name: str) -> None:
    evening.camera_name = name


def move_seats(evening: Evening, places: Places) -> None:
    if len(places) != len(evening.seats.places):
        raise RefusalError("seats", players=len(evening.seats.places), seats=len(places))
    evening.seats.places = list(places)


def misread(evening: Evening) -> tuple[Misread, int]:
    """What a report is made of, and the match's id."""
    if evening.loaded is None:
        raise RefusalError("no_match")
    video, now = evening.camera.last_seconds.copy(), evening.now()
    return Misread(video, now, evening.setup, evening.journal.excerpt(evening.match, now)), evening.own_file.id


def _photograph(evening: Evening, tracks: Tracks) -> str | None:
    name, (around, face) = secrets.token_hex(8), evening.camera.photograph(tracks)
    pictures = {key: jpeg(one, 480) for key, one in ((name, around), (f"{name}.card", face)) if one is not None}
    evening.write(lambda store: store.add_pictures(pictures))
    return name if pictures else None


def answer(evening: Evening, repair_id: str, yes: bool) -> None:
    """Whether to change the record as the camera proposes."""
    evening.begin_edit()
    match, estimator = evening.match, evening.estimator
    if not (estimator and (repair := next((one for one in estimator.repairs if one.id == repair_id), None))):
        raise StaleError
    if proposal := repair.proposal(match) if yes else None:
        proposal.make(match, partial(_photograph, evening))
    else:
        match.decline(repair.id)
    evening.afterwards += (partial(estimator.answered, match, repair, proposal),)


def _shown(evening: Evening) -> tuple[object, ...]:
    """What a view can change on the phones."""
    estimator, common = evening.estimator, (evening.trial, str(evening.problem), list(evening.seats.places))
    if estimator is None:
        return common
    own = [one.id for one in estimator.repairs], estimator.hint, estimator.phase, estimator.unexplained
    return *common, evening.match.entries, own


def take_in(evening: Evening, view: TableView) -> bool:
    before, evening.view, shown = evening.view, view, _shown(evening)
    if evening.estimator is None:
        _try_seats(evening, view, before)
    else:
        _referee(evening, evening.estimator, view)
    return _shown(evening) != shown


def _try_seats(evening: Evening, view: TableView, before: TableView | None) -> None:
    evening.seats.see(view)
    known = {card.track for card in before.cards} if before else set()
    laid = [c for c in view.cards if c.track not in known and c.stayed != 0 and c.landed_between[0] is not None]
    if laid and evening.trial is not None and evening.trial < len(evening.seats.places):
        evening.seats.follow(evening.trial, laid[-1].corners, pull=1)
        evening.trial += 1


def _referee(evening: Evening, estimator: Estimator, view: TableView) -> None:
    match, source, journal = evening.match, evening.camera.source, evening.journal
    idle = evening.paused or match.header.option("score_only", False)
    clock = evening.now() if source is None or source.live else view.t
    journal.before(match, estimator, view, clock, idle)
    estimator.observe(view, clock, counting=not idle)
    # A match that has reached a limit takes no more until somebody changes it.
    if not (idle or isinstance(evening.problem, RefusalError)):
        _advance(evening, estimator)
    journal.after(match, estimator)


def _advance(evening: Evening, estimator: Estimator) -> None:
    try:
        if estimator.starts_a_match(evening.match):
            matches.rematch(evening, estimator.table)
        else:
            evening.search = estimator.advance(evening.match, partial(_photograph, evening))
    except RefusalError as error:
        evening.problem = error


def change_deck(evening: Evening, deck: Deck) -> bool:
    name = deck.folder.name
    evening.know_deck(evening.choices.model_copy(update={"deck": name}))
    evening.notes = (Phrase("note.deck", {"name": name}),)
    if evening.loaded:
        evening.file(evening.own_file, deck=name)
    return True


def finish(evening: Evening) -> bool:
    """The recording has ended."""
    evening.recording = None
    if evening.estimator:
        evening.estimator.finished = True
        evening.search = evening.estimator.advance(evening.match, partial(_photograph, evening))
    return True
