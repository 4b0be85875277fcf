"""All that the estimator was given in the last rounds, so that a replay reads them just as it did.

That is each view of the table, and whatever people had changed by then. It holds no hand that was shown.
"""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from itertools import takewhile
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter

from companion.core.events import EVENT, Hand, Header
from companion.core.match import Entries, Entry, Match, without
from companion.games.catalog import game_named
from companion.games.estimator import Estimator
from companion.games.seats import Place, Seats
from companion.games.sightings import Sightings
from vision.table.view import NO_VIEW, TableView

_ROUNDS = 3
"""The one before last is there for what an estimator carries from round to round."""
_MOST_VIEWS = 30_000
"""In one round, which is about an hour. A replay that starts in the middle of a round may differ."""
_VIEW = TypeAdapter(TableView)


class _Change(BaseModel):
    header: dict[str, Any]
    seats: list[Place]
    answered: list[str]
    kept: int
    """How many entries at the start of the record are as they were."""
    rest: list[tuple[int | None, dict[str, Any]]]
    """The others, each with the index that it had before, unless it is new."""


class _Step(BaseModel):
    clock: float
    """The match's."""
    view: dict[str, Any]
    """The fields that differ from the last."""
    idle: bool = False
    change: _Change | None = None
    stale: list[int] | None = None
    """In the first step only: the tracks that belong to no round."""


class _State(NamedTuple):
    """What people can change."""

    header: Header
    entries: Entries
    seats: list[Place]
    answered: frozenset[str]

    @staticmethod
    def of(match: Match, estimator: Estimator) -> "_State":
        return _State(match.header, match.entries, list(estimator.seats.places), frozenset(estimator.dismissed))

    def since(self, before: Entries) -> _Change:
        old, new = _public(before), _public(self.entries)
        kept = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
        indexes = {entry.id: index for index, entry in enumerate(old[kept:], kept)}
        rest = [(indexes.get(entry.id), entry.event.known()) for entry in new[kept:]]
        return _Change(
            header=self.header.known(), seats=self.seats, answered=sorted(self.answered), kept=kept, rest=rest
        )


def _public(entries: Entries) -> Entries:
    return without(entries, {entry.id for entry in entries if isinstance(entry.event, Hand)})


def _line(step: _Step) -> bytes:
    return step.model_dump_json(exclude_defaults=True).encode() + b"\n"


@dataclass
class _Round:
    state: _State
    first: _Step
    """It lacks its change, which would hold the whole record."""
    views: int = 0
    packed: bytearray = field(default_factory=bytearray)
    packer: "zlib._Compress" = field(default_factory=zlib.compressobj)


@dataclass(frozen=True)
class Excerpt:
    """A journal as it stood, which takes no lock to read."""

    state: _State
    first: _Step
    rounds: list[bytes]
    last: _Step
    """What has changed since the last view, which may be long ago if the camera has stopped."""

    def lines(self) -> Iterator[bytes]:
        yield _line(self.first.model_copy(update={"change": self.state.since(())}))
        yield from map(zlib.decompress, self.rounds)
        yield _line(self.last)


class Journal:
    def __init__(self) -> None:
        self._rounds: deque[_Round] = deque(maxlen=_ROUNDS)
        self._state: _State | None = None
        self._ended, self._is_due = 0, True

    def before(self, match: Match, estimator: Estimator, view: TableView, clock: float, idle: bool) -> None:
        """Call it before the estimator is given a view, and `after` once it has advanced."""
        state, last = _State.of(match, estimator), estimator.table.view
        left = self._state or state
        if self._is_due:
            stale = [track for track, sight in estimator.table.sights.items() if sight.stale]
            self._rounds.append(_Round(left, _Step(clock=estimator.t, view=_VIEW.dump_python(last), stale=stale)))
        changed = {one.name for one in fields(view) if getattr(view, one.name) != getattr(last, one.name)}
        change = None if state == left else state.since(left.entries)
        step = _Step(clock=clock, view=_VIEW.dump_python(view, include=changed), idle=idle, change=change)
        current = self._rounds[-1]
        current.packed += current.packer.compress(_line(step))
        current.views += 1

    def after(self, match: Match, estimator: Estimator) -> None:
        ended = len(match.referee.rounds) - bool(match.referee.running)
        self._is_due = (self._state is not None and ended != self._ended) or self._rounds[-1].views >= _MOST_VIEWS
        self._state, self._ended = _State.of(match, estimator), ended

    def excerpt(self, match: Match, clock: float) -> Excerpt | None:
        if self._state is None:
            return None
        change = self._state._replace(header=match.header, entries=match.entries).since(self._state.entries)
        rounds = [bytes(one.packed) + one.packer.copy().flush() for one in self._rounds]
        last = _Step(clock=clock, view={}, idle=True, change=change)
        return Excerpt(self._rounds[0].state, self._rounds[0].first, rounds, last)


def _make(change: _Change, match: Match, estimator: Estimator) -> None:
    """If this release reads the table otherwise than the one that wrote the journal, entries may have shifted."""
    entries = list(match.entries[: change.kept])
    for index, written in change.rest:
        entry = Entry(EVENT.validate_python(written))
        if index is not None and index < len(match.entries):
            entry = replace(entry, id=match.entries[index].id)
        elif entry.event.source != "camera" and match.entries:
            estimator.told(match, entry)
        entries.append(entry)
    match.rewrite(tuple(entries), Header.model_validate(change.header))
    estimator.seats.places, estimator.dismissed = change.seats, set(change.answered)


def replay(lines: Iterable[bytes], header: Header, shown: Callable[[Match, Estimator], None]) -> Match:
    """`shown` sees what phones did, starting with the record as the journal found it."""
    game, view = game_named(header.game), _VIEW.dump_python(NO_VIEW)
    match, estimator = Match(game.rules(), header), game.estimator(Seats([]), Sightings())
    for step in map(_Step.model_validate_json, lines):
        seen = _VIEW.validate_python(view := view | step.view)
        if step.stale is not None:
            estimator.observe(seen, step.clock)
            for track, sight in estimator.table.sights.items():
                sight.retired = track in step.stale
        if step.change:
            _make(step.change, match, estimator)
        if step.stale is None:
            estimator.observe(seen, step.clock, counting=not step.idle)
            if not step.idle and (search := estimator.advance(match)):
                search()
        shown(match, estimator)
    return match
