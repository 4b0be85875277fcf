"""One evening at one table: the current match, its camera, and who sits where. Every change is made under one lock."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from companion.core.errors import IllegalEventError, StaleError, StoreError
from companion.core.events import Deal, Draw, Event, Header
from companion.core.match import Entry, Match
from companion.core.store import Store
from companion.decks.shelf import learn
from companion.games.catalog import game_named
from companion.games.estimator import Estimator, Tracks
from companion.games.seats import Seats, evenly_spaced
from companion.games.sightings import Sightings
from companion.live.camera_loop import CameraLoop
from companion.live.setup import Setup
from vision.capture.photos import jpeg, read_photo
from vision.cards.finder import Finder
from vision.errors import InputError
from vision.table.view import TableView

POLICEMAN = "policeman"
_TRY_AGAIN = 2.0
"""Seconds after which what could not be stored is tried again."""


class Session:
    def __init__(self, store: Store, finder: Finder, demo: bool = False) -> None:
        self.store, self.demo, self.lock = store, demo, threading.RLock()
        self.camera = CameraLoop(finder, self)
        self.setup = Setup.model_validate(store.setting("setup", {}))
        self.cards: list[str] = []
        self.seats = Seats([])
        self.estimator: Estimator | None = None
        self.match_id: int | None = None
        self.paused = False
        self.trial: int | None = None
        """During set-up, whose trial card the camera waits for."""
        self.claims: dict[str, str] = store.setting("claims", {})
        """The phone that holds each seat, by its number, and that of the `POLICEMAN`."""
        self.problem: str | None = None
        self.revision, self.edits = 0, secrets.token_hex(4)
        """The first counts every change; the second is renewed by those that people make."""
        self.summaries: dict[int, dict[str, Any]] = {}
        """How past matches ended, which takes refereeing each of them to find out."""
        self.listeners: set[Callable[[], None]] = set()
        self._match: Match | None = None
        self._view: TableView | None = None
        self._failed_at = -math.inf
        self._deck_folder: Path | None = None
        self._began = time.monotonic()

    @property
    def match(self) -> Match:
        if self._match is None:
            raise InputError("no match is being played; set one up first")
        return self._match

    @property
    def deck_name(self) -> str | None:
        """Never the whole path: phones have no business with this computer's folders."""
        return self._deck_folder.name if self._deck_folder else None

    @property
    def in_play(self) -> bool:
        """Whether people may be holding secret cards. They may even after a win, having dealt again."""
        return self._match is not None

    def changed(self) -> None:
        with self.lock:
            self.revision += 1
            for listener in list(self.listeners):
                listener()

    @contextmanager
    def changing(self, seen: str | None = None) -> Iterator[None]:
        """A change that somebody asks for. With `seen`, only if nobody has made another since."""
        with self.lock:
            if seen is not None and seen != self.edits:
                raise StaleError
            yield
            self.edits, self.problem = secrets.token_hex(4), None
            self.changed()

    def prepare(self, setup: Setup) -> None:
        """Take these choices, and look for this deck."""
        cards = setup.cards()
        if self.camera.reader is None or (setup.folder, cards) != (self._deck_folder, self.cards):
            self.camera.use_deck(setup.load_deck())
        self.setup, self.cards, self.seats = setup, cards, Seats(setup.places())
        self._deck_folder = setup.folder

    def start(self, setup: Setup, dealt: Sightings | None = None) -> None:
        """What lies on the table is no part of the match, unless it was `dealt` for it."""
        header = setup.header()
        self.prepare(setup)
        entries = (Entry(Deal()),)
        match_id = self.store.add_match(header, setup.deck, entries)
        if not self.in_play or header.players != self.match.header.players:
            self.claims = {}
        self.store.remember(setup=setup.model_dump(), current=match_id, playing=setup.model_dump(), claims=self.claims)
        self._seat(match_id, header, entries, dealt)

    def resume(self, deck: str | None) -> bool:
        """Carry on with the match that was being played, if there is one."""
        match_id, playing = self.store.setting("current"), self.store.setting("playing")
        if match_id is None:
            return False
        stored = self.store.match(match_id)
        self.prepare(Setup.model_validate(playing | {"deck": deck}))
        self._seat(match_id, stored.header, stored.entries)
        return True

    def _seat(self, match_id: int, header: Header, entries: Sequence[Entry], dealt: Sightings | None = None) -> None:
        game = game_named(header.game)
        self._match, table = (
            Match(game.rules, header, entries, partial(self.store.keep, match_id)),
            dealt or Sightings(),
        )
        if self._view and not dealt:
            table.see(self._view, counting=False)
        self.match_id, self.estimator = match_id, game.estimator(self.seats, table)
        self.paused, self.trial = False, None
        self._began = time.monotonic() - max((entry.event.t or 0 for entry in entries), default=0)
        self.camera.rolling.set()

    def _as_seated(self) -> Setup:
        seated = self.match.referee.seated
        players, places = [self.match.header.players[p] for p in seated], [self.seats.places[p] for p in seated]
        return self.setup.model_copy(update={"players": players, "seats": places})

    def rematch(self, dealt: Sightings | None = None) -> None:
        seated, claims = self.match.referee.seated, self.claims
        self.start(self._as_seated(), dealt)
        renumbered = {str(player): str(seat) for seat, player in enumerate(seated)} | {POLICEMAN: POLICEMAN}
        self.claims = {renumbered[role]: phone for role, phone in claims.items() if role in renumbered}
        self.store.remember(claims=self.claims)

    def put_away(self) -> None:
        """Leave the match in the history, and go back to set-up."""
        self.store.remember(current=None)
        if self.in_play:
            self.prepare(self._as_seated())
        self._match = self.estimator = self.match_id = None

    def reseat(self, names: Sequence[str]) -> None:
        """Play on with these players, clockwise. Whoever comes back has the score that they left with."""
        running = self.match.referee.running
        if running and any(not isinstance(event, Draw) for _, event in running.played):
            raise InputError("players can join or leave between rounds; finish or redeal this one first")
        wanted = self.setup.model_copy(update={"players": list(names)}).header().players
        players = [*self.match.header.players, *(name for name in wanted if name not in self.match.header.players)]
        header = Header.model_validate(self.match.header.written() | {"players": players})
        self.match.reseat(header, [players.index(name) for name in wanted])
        spaced = evenly_spaced(len(wanted))
        self.seats.places += [spaced[wanted.index(name)] for name in players[len(self.seats.places) :]]
        self.setup = self.setup.model_copy(update={"players": players})
        self.keep_seats()

    def keep_seats(self) -> None:
        self.setup = self.setup.model_copy(update={"seats": list(self.seats.places)})
        self.store.remember(setup=self.setup.model_dump(), playing=self.setup.model_dump())

    def claim(self, phone: str, role: str | None) -> None:
        """Give a phone one seat or the policeman's part, or none."""
        if role is not None and self.claims.get(role, phone) != phone:
            raise InputError("another phone has that place; free it first")
        claims = {held: holder for held, holder in self.claims.items() if holder != phone}
        self.store.remember(claims=(claims := claims | ({role: phone} if role else {})))
        self.claims = claims

    def free(self, role: str) -> None:
        self.store.remember(claims=(claims := {held: phone for held, phone in self.claims.items() if held != role}))
        self.claims = claims

    def now(self) -> float:
        """Seconds into the match; for a recording, into the recording."""
        recorded = self.camera.source is not None and not self.camera.source.live
        return round(self.estimator.t if recorded and self.estimator else time.monotonic() - self._began, 2)

    def tell(self, event: Event, phone: str | None = None) -> None:
        """Add an event that somebody entered."""
        event = self.match.referee.checked(event).model_copy(update={"t": self.now(), "source": "phone"})
        if self.estimator:
            self.estimator.told(self.match, Entry(event, phone=phone)).make(self.match)

    def answer(self, repair_id: str, yes: bool) -> None:
        repair = next((one for one in self.estimator.repairs if one.id == repair_id), None) if self.estimator else None
        if repair is None or self.estimator is None:
            raise StaleError
        self.estimator.answer(self.match, repair, yes, self._photograph)

    def learn_from(self, entry: Entry, card: str) -> None:
        """Add the camera's picture of a corrected play to the deck."""
        packed = self.store.picture(f"{entry.picture}.card")
        if packed and card in self.cards and self.camera.reader:
            picture = read_photo(packed)[0]
            learn(self.setup.folder, card, picture)
            self.camera.learn(card, picture)

    def _photograph(self, tracks: Tracks) -> str | None:
        name, (around, face) = secrets.token_hex(8), self.camera.photograph(tracks)
        pictures = {key: jpeg(one, 480) for key, one in ((name, around), (f"{name}.card", face)) if one is not None}
        self.store.add_pictures(pictures)
        return name if pictures else None

    def saw(self, view: TableView) -> None:
        with self.lock:
            before, self._view, shown = self._view, view, self._shown()
            if self.estimator is None:
                self._try_seats(view, before)
            else:
                self._referee(self.estimator, view)
            if self._shown() != shown:
                self.changed()

    def _shown(self) -> tuple[object, ...]:
        """What a view can change on the phones."""
        estimator, common = self.estimator, (self.trial, self.problem, list(self.seats.places))
        if estimator is None:
            return common
        return *common, self.match.entries, [one.id for one in estimator.repairs], estimator.hint, estimator.phase

    def _try_seats(self, view: TableView, before: TableView | None) -> None:
        self.seats.see(view)
        known = {card.track for card in before.cards} if before else set()
        laid = [c for c in view.cards if c.track not in known and c.p_new > 0 and c.landed_between[0] is not None]
        if laid and self.trial is not None and self.trial < len(self.seats.places):
            self.seats.follow(self.trial, laid[-1].corners, pull=1)
            self.setup = self.setup.model_copy(update={"seats": list(self.seats.places)})
            self.trial += 1

    def _referee(self, estimator: Estimator, view: TableView) -> None:
        live = self.camera.source is None or self.camera.source.live
        estimator.observe(view, self.now() if live else view.t, counting=not self.paused)
        try:
            if not self.paused and estimator.starts_a_match(self.match):
                self.rematch(estimator.table)
            elif not self.paused and (self.problem is None or view.t > self._failed_at + _TRY_AGAIN):
                estimator.settle(self.match, self._photograph)
            if self.seats.places != self.setup.seats:
                self.keep_seats()
        except (StoreError, IllegalEventError) as error:
            self.problem, self._failed_at = str(error), view.t

    def recording_ended(self) -> None:
        with self.lock, suppress(StoreError):
            if self.estimator:
                self.estimator.finished = True
                self.estimator.settle(self.match, self._photograph)
            self.store.remember(recording=None)
            self.changed()
