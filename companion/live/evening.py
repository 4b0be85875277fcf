"""The state of one evening at one table. Only an action that `Session.change` runs is ever given it.

Its values are replaced and never altered, but for the match and the seats, so that a change is cheap to take back.
Nothing here touches the disk: what is to be stored waits in `writes`.
"""

import math
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from companion.core.deals import Deals
from companion.core.errors import RefusalError, StaleError
from companion.core.language import Text
from companion.core.match import Match
from companion.core.now import Phrase
from companion.core.people import People, Person
from companion.core.phases import Phase, phase_of
from companion.core.store import Filed, Store
from companion.decks.shelf import shelf
from companion.games.estimator import Estimator, Search
from companion.games.seats import Seats
from companion.live.camera_loop import CameraLoop
from companion.live.claims import POLICEMAN, Claims
from companion.live.journal import Journal
from companion.live.setup import Setup, remembered
from vision.table.view import TableView

_CLAIMS = TypeAdapter(Claims)


class Rematched(NamedTuple):
    """What undoing a rematch goes back to."""

    match_id: int
    match: Match
    setup: Setup
    policeman: str | None
    opening: list[str]
    """The new match's first entries."""
    changed: bool
    """The old match's last change came with the rematch."""


def _claims(store: Store) -> Claims:
    try:
        return _CLAIMS.validate_python(store.setting("claims", {}))
    except ValidationError:
        store.damaged.add("claims")
        return Claims()


class Evening:
    def __init__(self, store: Store, camera: CameraLoop, demo: bool) -> None:
        self.camera, self.demo, self.read_match, self.read_picture = camera, demo, store.match, store.picture
        self.read_people, self.shrink = store.people_of, store.shrink
        self.writes: tuple[Callable[[Store], object], ...] = ()
        self.afterwards: tuple[Callable[[], object], ...] = ()
        """What cannot be taken back, and so waits until the change is stored."""
        self.key: str = store.setting("key", "") or secrets.token_urlsafe(16)
        self.phones: tuple[str, ...] = tuple(store.setting("phones", []))
        self.camera_name: str = store.setting("camera", "")
        self.recording: str | None = store.setting("recording")
        self.people, self.claims, self.last_id = store.people(), _claims(store), store.last_id()
        self.filed: Mapping[int, Filed] = store.filed()
        self.history = 0
        """It rises when the standings may have changed."""
        self.current: int | None = store.setting("current", 0) or None
        """The match that is being played, also before it has been resumed."""
        self.choices, self.last_seats = remembered(store, "setup"), remembered(store, "playing").seats
        """The seats are those of the match that was last played, for resuming it."""
        self.seats = Seats(self.choices.seats)
        self.cards: list[str] = []
        self.deck_folder: Path | None = None
        self.naming = ""
        self.shelf_version = secrets.token_hex(4)
        """It is renewed whenever a deck changes, so that pages fetch its pictures again."""
        self.loaded: Match | None = None
        self.estimator: Estimator | None = None
        self.journal = Journal()
        self.search: Search | None = None
        """What the estimator has left for the camera's thread to do outside the lock."""
        self.seated: tuple[int, ...] = ()
        """For whom the seats were last laid out."""
        self.rematched: Rematched | None = None
        self.began, self.paused, self.deals = time.monotonic(), False, Deals()
        self.view: TableView | None = None
        self.trial: int | None = None
        """During set-up, whose trial card the camera waits for."""
        self.live_from: float | None = None
        """When the camera's own picture is to show, or began to."""
        self.awarded: tuple[float, str, str] = -math.inf, "", ""
        """When a round was last given in one tap, on which phone, and the match's version after it."""
        self.let_go: tuple[str, str] | None = None
        """Which phone last let a call go, and the id of its entry."""
        self.problem: RefusalError | Text | None = None
        """It is shown until somebody makes a change."""
        self.notes: tuple[Text | Phrase, ...] = ()
        """What the last change did besides."""
        self.edits = secrets.token_hex(4)
        """It is renewed by each change that people make to the match."""

    def checkpoint(self) -> Callable[[], None]:
        """What puts it back as it is now."""
        saved, seats = dict(vars(self)), vars(self.seats) | {"places": list(self.seats.places)}
        matches = [match.checkpoint() for match in (self.loaded, self.rematched and self.rematched.match) if match]

        def restore() -> None:
            vars(self).update(saved)
            vars(self.seats).update(seats)
            for restore_match in matches:
                restore_match()

        return restore

    def settings(self) -> dict[str, Any]:
        setup = self.setup
        kept = {"setup": self.as_seated(), "playing": setup} if self.loaded else {"setup": setup}
        return {
            name: one.model_dump() | {"seats": self.seats.across_the_mirror(one.seats)} for name, one in kept.items()
        } | {
            "key": self.key,
            "phones": self.phones,
            "camera": self.camera_name,
            "recording": self.recording,
            "current": self.current,
            "claims": asdict(self.claims),
        }

    def deck_called(self, name: str) -> str:
        """A phone chooses decks by name, and never by a path on this computer."""
        if self.deck_folder and name == self.deck_folder.name:
            return self.choices.deck or name
        if name not in shelf():
            raise RefusalError("no_deck", name=repr(name[:50]))
        return name

    def know_deck(self, setup: Setup) -> None:
        self.choices, self.cards, self.deck_folder, self.naming = setup, setup.cards(), setup.folder, setup.naming

    def take_deck(self, setup: Setup, afresh: bool = False) -> None:
        """And have the camera look for it."""
        before = self.deck_folder, self.cards
        self.know_deck(setup)
        if afresh or self.camera.reader is None or before != (self.deck_folder, self.cards):
            self.afterwards += (partial(self.camera.use_deck, setup.load_deck(), setup.other_decks),)

    def write(self, write: Callable[[Store], object]) -> None:
        self.writes += (write,)

    def file(self, match: Filed, **changes: Any) -> None:
        if (match := replace(match, **changes)) != self.filed.get(match.id):
            self.filed, self.history = {**self.filed, match.id: match}, self.history + 1
            self.write(lambda store: store.file(match))

    def keep_people(self, people: People) -> None:
        if changed := [person for person in people.by_id.values() if self.people.by_id.get(person.id) != person]:
            self.write(lambda store: store.keep_people(changed))
            self.history += 1
        self.people = people

    def begin_edit(self, seen: str | None = None) -> None:
        """Starts a change that the table should see. With `seen`, only if nobody has made another since."""
        if seen is not None and seen != self.edits:
            raise StaleError
        self.edits, self.notes, self.problem = secrets.token_hex(4), (), None

    def note(self, *notes: Text | Phrase) -> None:
        self.notes += tuple(note for note in notes if note not in self.notes)

    @property
    def match(self) -> Match:
        if self.loaded is None:
            raise RefusalError("no_match")
        return self.loaded

    @property
    def own_file(self) -> Filed:
        """That of the match."""
        return self.filed[self.current or 0]

    @property
    def players(self) -> list[Person]:
        names = self.match.header.players
        return self.people.of_a_match(self.own_file.people, names)

    @property
    def names(self) -> list[str]:
        names = self.match.header.players
        return self.people.labels(self.own_file.people, names)

    @property
    def setup(self) -> Setup:
        players = self.names if self.loaded else self.choices.players
        return self.choices.model_copy(update={"players": players, "seats": list(self.seats.places)})

    def as_seated(self) -> Setup:
        """With only those who sit in, as for the next match."""
        seated, names = self.match.referee.seated, self.names
        update = {"players": [names[p] for p in seated], "seats": [self.seats.places[p] for p in seated]}
        return self.choices.model_copy(update=update)

    def keep_up(self) -> None:
        """After any change, undo included, the seats are those of whoever sits in."""
        if self.loaded is None:
            return
        players, seated = len(self.loaded.header.players), self.loaded.referee.seated
        if (players, seated) != (len(self.seats.places), self.seated):
            self.seats.reseat(players, self.seated, seated)
            self.seated = seated

    @property
    def roles(self) -> dict[str, str]:
        """The phone of each role that is taken: a player's index as text, or `POLICEMAN`."""
        if self.loaded is None:
            return {}
        ids, seats = [person.id for person in self.players], self.claims.seats
        roles = {str(ids.index(person)): phone for person, phone in seats.items() if person in ids}
        return roles | ({POLICEMAN: self.claims.policeman} if self.claims.policeman else {})

    def role_of(self, phone: str) -> str | None:
        return next((role for role, holder in self.roles.items() if holder == phone), None)

    @property
    def phase(self) -> Phase:
        gathering = self.estimator and self.estimator.phase is Phase.GATHERING
        return Phase.GATHERING if gathering else phase_of(self.match.referee)

    def now(self) -> float:
        """Seconds into the match; for a recording, into the recording."""
        recorded = self.camera.source is not None and not self.camera.source.live
        return round(self.estimator.t if recorded and self.estimator else time.monotonic() - self.began, 2)
