"""What all estimators have in common. Each aligns the table with the record, and proposes the difference."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from companion.core.events import Event
from companion.core.match import Entries, Entry, Match
from companion.core.now import Phrase
from companion.core.phases import Phase
from companion.games.seats import Seats
from companion.games.sightings import Sightings
from vision.table.view import TableView

Tracks = tuple[int, ...]
Search = Callable[[], None]
"""Slow work that reads neither the match nor the table, so that people can change those meanwhile."""
_MOST_PROPOSALS = 12
"""At one view. Any more wait for the next, so that phones are never held up."""
_log = logging.getLogger(__name__)


def settle(advance: Callable[[], Search | None]) -> None:
    """Advance an estimator, and run its searches in between."""
    for _ in range(_MOST_PROPOSALS):
        if (search := advance()) is None:
            return
        search()


@dataclass(frozen=True)
class Proposal:
    """New entries in place of `entries[start:stop]`."""

    start: int
    stop: int
    entries: Entries = ()
    bindings: Mapping[str, Tracks] = field(default_factory=dict)
    """The tracks behind each new entry, by its id."""
    undoable: bool = True
    """If not, Undo takes it back together with the change before it."""

    @staticmethod
    def adding(match: Match, *entries: Entry, bindings: Mapping[str, Tracks] | None = None) -> "Proposal":
        return Proposal(len(match.entries), len(match.entries), entries, bindings or {})

    def make(self, match: Match, photograph: Callable[[Tracks], str | None] = lambda tracks: None) -> None:
        entries = [
            replace(entry, picture=photograph(self.bindings[entry.id]))
            if entry.id in self.bindings and not entry.picture
            else entry
            for entry in self.entries
        ]
        if self.start == len(match.entries) and self.undoable:
            match.add(*entries)
        else:
            match.splice(self.start, self.stop, *entries, undoable=self.undoable)


@dataclass(frozen=True)
class Repair:
    """A question: should the record be changed so, to agree with the table?"""

    id: str
    phrase: Phrase
    add: Entries = ()
    tracks: Tracks = ()
    """Those behind the last entry that it adds."""
    remove: str | None = None

    def proposal(self, match: Match) -> Proposal:
        if self.add:
            return Proposal.adding(match, *self.add, bindings={self.add[-1].id: self.tracks})
        return Proposal(index := match.index(self.remove or ""), index + 1)


class Estimator(ABC):
    def __init__(self, seats: Seats, table: Sightings) -> None:
        self.seats, self.table = seats, table
        self.phase = Phase.DEALING
        self.repairs: list[Repair] = []
        self.hint: Phrase | None = None
        """What the players could do to help the camera."""
        self.unexplained: int | None = None
        """Whose going out is not to be explained yet, as a card that changes the reason may still come to light."""
        self.t = 0.0
        """The match's clock."""
        self.finished = False
        """The recording has stopped, so nothing is worth waiting for."""
        self._offset = 0.0
        self.dismissed: set[str] = set()
        """The ids of the repairs that have been answered."""

    def observe(self, view: TableView, t: float, counting: bool = True) -> None:
        """`t` is the match's clock."""
        self.t, self._offset, self.finished = t, t - view.t, False
        self.seats.see(view)
        self.table.see(view, counting)

    def advance(self, match: Match, photograph: Callable[[Tracks], str | None] = lambda tracks: None) -> Search | None:
        """Make proposals until the record agrees with the table, or until a search must be run first."""
        for _ in range(_MOST_PROPOSALS):
            if not isinstance(proposal := self.propose(match), Proposal):
                return proposal
            events = [entry.event.written() for entry in proposal.entries]
            _log.debug("%.2f s: %r in place of entries %d to %d", self.t, events, proposal.start, proposal.stop)
            proposal.make(match, photograph)
            self.accepted(match, proposal)
        return None

    def answered(self, match: Match, repair: Repair, proposal: Proposal | None) -> None:
        """With the repair's proposal, if the table said yes and it has been made."""
        if proposal:
            self.accepted(match, proposal, asked=True)
        self.dismissed.add(repair.id)
        self.repairs.remove(repair)

    def seen(self, event: Event, t: float | None = None) -> Entry:
        """An entry from the camera, at a time on its clock or else now."""
        at = self.t if t is None else t + self._offset
        return Entry(event.model_copy(update={"t": round(max(0, at), 2), "source": "camera"}))

    def starts_a_match(self, match: Match) -> bool:
        """Whether the table has dealt again after a won match."""
        return False

    @abstractmethod
    def propose(self, match: Match) -> Proposal | Search | None:
        """The next change to the record, if any. This also renews `phase`, `repairs` and `hint`."""

    @abstractmethod
    def accepted(self, match: Match, proposal: Proposal, asked: bool = False) -> None:
        """A proposal has been stored: one of its own, or a repair that it `asked` about."""

    @abstractmethod
    def told(self, match: Match, entry: Entry) -> Proposal:
        """How to take in an entry that somebody has tapped, which the camera may have made already."""
