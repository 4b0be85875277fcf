"""The running round's entries, and which of them came from which track."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.events import Answer, Aside, Card, Deal, Event, Gap, Reference
from companion.core.match import FIRST_LINE, Entries, Entry, Match
from companion.games.estimator import Proposal
from companion.games.love_letter.round import LetterRound

Face = tuple[int | None, str]
"""Whose card it is, and which."""
TAP_LAG = 20.0
"""Seconds by which a tap may come before or after its card."""


def face_of(event: Event) -> Face | None:
    """The card that an event puts face up."""
    return (getattr(event, "player", None), event.card) if isinstance(event, Card | Aside) else None


def _is_contested(entries: Entries) -> bool:
    return any(isinstance(entry.event, Card) and entry.event.contested for entry in entries)


def _stands_for(new: Entry, old: Entry) -> bool:
    """A correction keeps the time of the entry that it replaces. A card that was undone is soon entered again."""
    lag = math.inf if new.event.t is None or old.event.t is None else new.event.t - old.event.t
    return lag == 0 or (face_of(new.event) == face_of(old.event) and 0 < lag < TAP_LAG)


@dataclass(frozen=True)
class Running:
    round: LetterRound | None = None
    key: str | None = None
    """The id of its first entry."""
    faces: Sequence[Entry] = ()
    """Its cards, less any that were taken back."""
    called: frozenset[str] = frozenset()
    start: int = 0
    """From where the entries may be revised: what a ruling or a confirmation rests on may not."""

    @staticmethod
    def of(match: Match) -> "Running":
        running, entries = match.referee.running, match.entries
        if not isinstance(running, LetterRound):
            return Running(start=len(entries))
        first = match.referee.starts[-1] - FIRST_LINE
        fixed = [i + 1 for i in range(first, len(entries)) if isinstance(entries[i].event, Deal | Answer | Reference)]
        faces = [match.at_line(line) for line, event in running.played if face_of(event)]
        called = frozenset(match.at_line(call.line).id for call in running.calls)
        return Running(running, entries[first].id, faces, called, max(fixed, default=first))


class Ledger:
    def __init__(self) -> None:
        self.running = Running()
        self.tracks: dict[str, int] = {}
        """By entry id. An entry that a person deletes stays here, so that its card is not entered again."""
        self.revisable: set[str] = set()
        """Entries that the estimator made. One that a person corrects, restores or asks for is theirs."""
        self.withdrawn: set[str] = set()
        """Entries that the estimator itself took off the record."""
        self._lost: list[Entry] = []
        """Entries with a track that a person has taken out of this round."""
        self.gaps: dict[str, int | None] = {}
        """The entries that it made for unseen cards, each with its player."""
        self.gapless: set[int | None] = set()
        """Players for whom somebody has filled in or deleted one, and so knows better."""
        self._left: list[list[Face | None]] = []
        """The cards of each record that the estimator has replaced, since the table or a person changed anything."""
        self._left_at: tuple[object, Entries] = None, ()

    def may_make(self, match: Match, proposal: Proposal, table: object) -> bool:
        """Whether a proposal follows from the table, and not only from the last proposal.

        The record bears on what the table seems to show, so two could take turns for ever.
        """
        self._left = self._left if self._left_at == (table, match.entries) else []
        before = match.entries[self.running.start :]
        after = (*match.entries[self.running.start : proposal.start], *proposal.entries)
        old, new = (
            [face_of(entry.event) for entry in entries if isinstance(entry.event, Card | Aside | Gap)]
            for entries in (before, after)
        )
        if new != old and new in self._left:
            return False
        # Being on the record gives an account a lead over its rivals, but only news can settle a close result.
        if self._left and new == old and _is_contested(before) and not _is_contested(after):
            return False
        self._left, self._left_at = [*self._left, old], (table, match.entries)
        return True

    def forget_the_round(self) -> None:
        self._lost, self.gaps, self.gapless = [], {}, set()

    def follow(self, match: Match) -> None:
        """Take in what people have done to the record."""
        before, self.running = self.running.faces, Running.of(match)
        ids = {entry.id for entry in self.running.faces}
        self._lost += [old for old in before if old.id not in ids and old.id in self.tracks]
        for entry in (one for one in self.running.faces if one.id not in self.tracks and one not in before):
            deleted = self.deleted(match)
            for old in (one for one in self._lost if self.tracks[one.id] in deleted and _stands_for(entry, one)):
                self.tracks[entry.id] = self.tracks[old.id]
        self.withdrawn -= ids
        for entry_id in set(self.gaps) - {entry.id for entry in match.entries[self.running.start :]}:
            self.gapless.add(self.gaps.pop(entry_id))

    def note(self, match: Match, proposal: Proposal, revisable: bool) -> None:
        self.tracks |= {entry_id: tracks[0] for entry_id, tracks in proposal.bindings.items()}
        if revisable:
            self._left_at = self._left_at[0], match.entries
            before, self.running = self.running.faces, Running.of(match)
            gone = {entry.id for entry in before} - {entry.id for entry in match.entries}
            self.withdrawn |= gone
            made = {entry.id for entry in proposal.entries if entry.event.source == "camera"} | set(self.gaps)
            tail = match.entries[self.running.start :]
            self.gaps = {one.id: one.event.player for one in tail if isinstance(one.event, Gap) and one.id in made}
            self.revisable = (self.revisable | set(proposal.bindings)) - gone

    @property
    def spoken_for(self) -> set[int]:
        """The tracks that have an entry, or had one until a person took it away."""
        return {track for entry_id, track in self.tracks.items() if entry_id not in self.withdrawn}

    def deleted(self, match: Match) -> set[int]:
        """Those of them that have none now. A card that a ruling took back keeps its entry."""
        return self.spoken_for - {self.tracks[entry.id] for entry in match.entries if entry.id in self.tracks}
