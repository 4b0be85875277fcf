"""One evening at one table: the current match, its camera, and who sits where. Every change is made under one lock."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from companion.core import corrections
from companion.core.deals import Deals
from companion.core.errors import RefusalError, StaleError, StoreError
from companion.core.events import Adjust, Deal, Draw, Header, renumbered
from companion.core.match import Entries, Entry, Match
from companion.core.now import Phrase
from companion.core.phases import Move, Phase, moves, phase_of
from companion.core.store import Store
from companion.games.catalog import game_named
from companion.games.estimator import Estimator, Tracks
from companion.games.seats import Seats
from companion.games.sightings import Sightings
from companion.live import history
from companion.live.camera_loop import CameraLoop
from companion.live.guesses import Guesses
from companion.live.people import POLICEMAN, Claims, likely_renamed, reseated
from companion.live.secrecy import Secrecy
from companion.live.setup import Setup, remembered
from companion.live.standings import Regulars
from vision.capture.photos import jpeg
from vision.cards.deck import Deck
from vision.cards.finder import Finder
from vision.table.view import TableView

_TRY_AGAIN = 2.0
"""Seconds after which what could not be stored is tried again."""


class _Rematched(NamedTuple):
    """What undoing a rematch goes back to."""

    match_id: int
    match: Match
    setup: Setup
    opening: list[str]
    """The new match's first entries."""
    rolled_over: bool
    """The old match's last change brought it about."""


def _told(entries: Entries) -> list[str]:
    return [entry.id for entry in entries if not isinstance(entry.event, Draw)]


class Session:
    def __init__(self, store: Store, finder: Finder, demo: bool = False) -> None:
        self.store, self.demo, self.lock = store, demo, threading.RLock()
        self.camera = CameraLoop(finder, self)
        self.setup = remembered(store, "setup")
        self.cards: list[str] = []
        self.seats = Seats([])
        self.estimator: Estimator | None = None
        self.match_id: int | None = None
        self.paused = False
        self.trial: int | None = None
        """During set-up, whose trial card the camera waits for."""
        self.claims, self.secrecy = Claims(store), Secrecy(store)
        self.regulars, self.guesses = Regulars(store), Guesses(store)
        self.deals = Deals()
        self.awarded: tuple[float, str, str] = -math.inf, "", ""
        """When a round was last given in one tap, on which phone, and the match's version after it."""
        self.problem: RefusalError | None = None
        self.losses: list[Phrase] = []
        """What a damaged store cost, shown until somebody makes a change."""
        self.notes: list[corrections.Note] = []
        """What the last correction did besides."""
        self.revision, self.edits = 0, secrets.token_hex(4)
        """The first counts every change; the second is renewed by those that people make."""
        self.listeners: set[Callable[[], None]] = set()
        self._match: Match | None = None
        self._rematched: _Rematched | None = None
        self._names = remembered(store, "playing").players
        """Those by which the claims are numbered."""
        self._view: TableView | None = None
        self._failed_at = -math.inf
        self._deck_folder: Path | None = None
        self._began = time.monotonic()

    @property
    def match(self) -> Match:
        if self._match is None:
            raise RefusalError("no_match")
        return self._match

    @property
    def deck_name(self) -> str | None:
        """Never the whole path: phones have no business with this computer's folders."""
        return self._deck_folder.name if self._deck_folder else None

    @property
    def in_play(self) -> bool:
        return self._match is not None

    @property
    def discreet(self) -> bool:
        """Whether phones get only the cards at rest from the camera."""
        return not self.demo and (self.in_play or self.secrecy.cards_may_be_held)

    @property
    def policed(self) -> bool:
        return POLICEMAN in self.claims.phones

    @property
    def phase(self) -> Phase:
        gathering = self.estimator and self.estimator.phase is Phase.GATHERING
        return Phase.GATHERING if gathering else phase_of(self.match.referee)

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
            self.notes, seated = [], self._match and self._match.referee.seated
            before = self._match
            yield
            if self._match and self._match is before and seated:
                self._follow_the_players(seated)
            self.edits, self.problem, self.losses = secrets.token_hex(4), None, []
            self.changed()

    def prepare(self, setup: Setup) -> None:
        """Take these choices, and look for this deck."""
        cards, seats = setup.cards(), Seats(setup.places(), self.seats.mirrored)
        if self.camera.reader is None or (setup.folder, cards) != (self._deck_folder, self.cards):
            self.camera.use_deck(setup.load_deck(), setup.other_decks)
        self.claims.follow(self._names, setup.players)
        self.setup, self.cards, self.seats, self._names = setup, cards, seats, setup.players
        self._deck_folder = setup.folder

    def start(self, setup: Setup, dealt: Sightings | None = None, opening: Sequence[Entry] = ()) -> None:
        """What lies on the table is no part of the match, unless it was `dealt` for it."""
        header = setup.header()
        head_starts = [Entry(Adjust(player=player, by=by)) for player, by in enumerate(setup.scores) if by]
        setup = setup.model_copy(update={"players": list(header.players), "scores": []})
        entries = (Entry(Deal()), *head_starts, *opening)
        Match(game_named(header.game).rules, header, entries)  # Nothing is stored that could not be refereed.
        setup.places()
        match_id = self.store.add_match(header, setup.deck, entries)
        self.prepare(setup)
        self._seat(match_id, header, entries, dealt)

    def past_matches(self) -> tuple[list[history.Summary], list[int]]:
        with self.lock:
            current = {self.match_id: history.summary_of(self.match.referee, self.match.events)} if self.in_play else {}
        return history.past_matches(self.store, current)

    def resume(self, deck: str | None, match_id: int | None = None) -> bool:
        """Carry on with that match, or else with the one that was being played, if there is one."""
        if not (match_id := match_id or self.store.setting("current", 0)):
            return False
        stored, places = self.store.match(match_id), remembered(self.store, "playing").seats
        fields = stored.header.model_dump(include={"game", "rules", "players"})
        places = self.seats.across_the_mirror(places) if len(places) == len(stored.header.players) else []
        self.prepare(Setup(**fields, deck=deck, seats=places, options=stored.header.options or {}))
        self._seat(match_id, stored.header, stored.entries)
        return True

    def _seat(self, match_id: int, header: Header, entries: Sequence[Entry], dealt: Sightings | None = None) -> None:
        game, table = game_named(header.game), dealt or Sightings()
        match = Match(game.rules, header, entries, partial(self.store.keep, match_id))
        self._make_current(match_id)
        if self._view and not dealt:
            table.see(self._view, counting=False)
        self._match, self.match_id, self.estimator = match, match_id, game.estimator(self.seats, table)
        self.paused, self.trial, self._rematched = False, None, None
        self._began = time.monotonic() - max((entry.event.t or 0 for entry in entries), default=0)
        self.keep_seats()
        self.camera.rolling.set()

    def _make_current(self, match_id: int | None) -> None:
        if (last := self.store.setting("current", 0)) and last != match_id:
            self.secrecy.leave(last, by_a_phone=self.in_play)
            if self._match:
                history.remember(self.store, last, self._match.referee, self._match.events)
        self.store.remember(current=match_id)

    def _as_seated(self) -> Setup:
        seated = self.match.referee.seated
        players, places = [self.match.header.players[p] for p in seated], [self.seats.places[p] for p in seated]
        return self.setup.model_copy(update={"players": players, "seats": places})

    def keep_seats(self) -> None:
        self.setup = self.setup.model_copy(update={"seats": list(self.seats.places)})
        next_time = self._as_seated() if self.in_play else self.setup
        setup, playing = (
            one.model_dump() | {"seats": self.seats.across_the_mirror(one.seats)} for one in (next_time, self.setup)
        )
        self.store.remember(setup=setup, playing=playing, claims=self.claims.phones)

    def rematch(self, dealt: Sightings | None = None, opening: Sequence[Entry] = ()) -> None:
        """`opening` has been taken from the old match. Hands that were already shown for the new deal come along."""
        match, referee, rolled_over = self.match, self.match.referee, bool(opening)
        if referee.running and phase_of(referee) is Phase.DEALING:
            opening = [*map(match.at_line, referee.running.hands), *opening]
        opening = [Entry(renumbered(one.event, referee.seated), one.picture, one.phone) for one in opening]
        before = self.match_id or 0, match, self.setup
        self.start(self._as_seated(), dealt, opening)
        self._rematched = _Rematched(*before, _told(self.match.entries), rolled_over)

    def put_away(self) -> None:
        """Leave the match in the history, and go back to set-up."""
        self._make_current(None)
        if self.in_play:
            self.prepare(self._as_seated())
        self._match = self.estimator = self.match_id = self._rematched = None

    @property
    def can_undo(self) -> bool:
        return self.match.can_undo or self._rematched is not None

    def undo(self) -> None:
        if not (last := self._rematched) or last.opening != _told(self.match.entries):
            return self.match.undo()
        if last.rolled_over:
            last.match.undo()
        for entry in self.match.entries:
            self.match.unseal(entry.id)
        self.match.rewrite(self.match.entries[:1])
        self.prepare(last.setup)
        return self._seat(last.match_id, last.match.header, last.match.entries)

    def reseat(self, names: Sequence[str], renamed: Mapping[str, str] | None = None) -> None:
        """Play on with these players, clockwise. Whoever comes back has the score that they left with."""
        match, wanted = self.match, self.setup.model_copy(update={"players": list(names)}).header().players
        renamed = likely_renamed(self._as_seated().players, wanted) if renamed is None else renamed
        players, seated = reseated(match.header.players, wanted, renamed)
        header = Header.model_validate(match.header.written() | {"players": players})
        if tuple(seated) != match.referee.seated:
            if Move.RESEAT not in moves(match.referee):
                raise RefusalError("mid_round")
            match.reseat(header, seated)
        elif header != match.header:
            match.rewrite(match.entries, header)

    def _follow_the_players(self, seated: Sequence[int]) -> None:
        """After any change, undo included: `seated` is who sat in before it."""
        players, now_seated = list(self.match.header.players), self.match.referee.seated
        if (players, now_seated) != (self.setup.players, seated):
            self.seats.reseat(len(players), seated, now_seated)
            self.claims.follow(players, players)
            self.setup, self._names = self.setup.model_copy(update={"players": players}), players
            self.keep_seats()

    def now(self) -> float:
        """Seconds into the match; for a recording, into the recording."""
        recorded = self.camera.source is not None and not self.camera.source.live
        return round(self.estimator.t if recorded and self.estimator else time.monotonic() - self._began, 2)

    def answer(self, repair_id: str, yes: bool) -> None:
        repair = next((one for one in self.estimator.repairs if one.id == repair_id), None) if self.estimator else None
        if repair is None or self.estimator is None:
            raise StaleError
        self.estimator.answer(self.match, repair, yes, self._photograph)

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
        estimator, common = self.estimator, (self.trial, str(self.problem), list(self.seats.places))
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
        idle = self.paused or self.match.header.option("score_only", False)
        estimator.observe(view, self.now() if live else view.t, counting=not idle)
        try:
            if not idle and estimator.starts_a_match(self.match):
                self.rematch(estimator.table)
            elif not idle and (self.problem is None or view.t > self._failed_at + _TRY_AGAIN):
                estimator.settle(self.match, self._photograph)
                self.problem = None
            if self.seats.places != self.setup.seats:
                self.keep_seats()
        except RefusalError as error:
            self.problem, self._failed_at = error, view.t

    def saw_another_deck(self, deck: Deck) -> None:
        with self.lock, suppress(StoreError):
            self.setup = self.setup.model_copy(update={"deck": deck.folder.name})
            self.cards, self._deck_folder = self.setup.cards(), deck.folder
            self.notes = [(Phrase("note.deck", {"name": deck.folder.name}), None)]
            self.changed()
            self.keep_seats()
            if self.match_id:
                self.store.change_deck(self.match_id, deck.folder.name)

    def recording_ended(self) -> None:
        with self.lock, suppress(StoreError):
            if self.estimator:
                self.estimator.finished = True
                self.estimator.settle(self.match, self._photograph)
            self.store.remember(recording=None)
            self.changed()
