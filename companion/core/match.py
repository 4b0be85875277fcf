"""A match in progress: its list of events, the referee that follows it, and every way to change it."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from companion.core import limits
from companion.core.errors import StaleError
from companion.core.events import IMPLIED, Answer, Confirm, Deal, Draw, End, Event, Hand, Header, Reference, Ruling
from companion.core.referee import Referee
from companion.core.verdict import Rules

FIRST_LINE = 2
_STEPS_REMEMBERED = 50


@dataclass(frozen=True)
class Entry:
    event: Event
    picture: str | None = None
    phone: str | None = None
    """Which phone made this private check; it alone may see the cards again."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """New with every change to the event, so that a phone cannot alter what it has not seen."""

    @cached_property
    def size(self) -> int:
        return len(self.event.as_line())

    @cached_property
    def public(self) -> dict[str, Any]:
        """What every phone may know of its event."""
        return {"event": "hand", "player": self.event.player} if isinstance(self.event, Hand) else self.event.known()


Entries = tuple[Entry, ...]


def spliced(entries: Sequence[Entry], start: int, stop: int, new: Sequence[Entry] = ()) -> Entries:
    """With `new` in place of `entries[start:stop]`. What points at a line follows it, or goes with it."""
    kept = {index: index for index in range(start, start + min(len(new), stop - start))}
    return _relinked([*entries[:start], *new], enumerate(entries[stop:], stop), start, kept)


def without(entries: Sequence[Entry], ids: set[str]) -> Entries:
    return _relinked([], (one for one in enumerate(entries) if one[1].id not in ids), 0, {})


def _relinked(result: list[Entry], rest: Iterable[tuple[int, Entry]], fixed: int, moved: dict[int, int]) -> Entries:
    """`rest` has each entry with its old index. The first `fixed` stay where they are."""
    for index, entry in rest:
        if isinstance(entry.event, Reference) and (about := entry.event.line - FIRST_LINE) >= fixed:
            if about not in moved:
                continue
            if moved[about] != about:
                entry = replace(entry, event=entry.event.model_copy(update={"line": moved[about] + FIRST_LINE}))
        moved[index] = len(result)
        result.append(entry)
    return tuple(result)


def in_common(before: Entries, after: Entries) -> int:
    """How many entries at the start are the same."""
    pairs = enumerate(zip(before, after, strict=False))
    return next((index for index, (old, new) in pairs if old is not new), min(len(before), len(after)))


class _Step(NamedTuple):
    """What an undo goes back to."""

    header: Header
    entries: Entries
    declined: str | None = None
    """The id of the question that it asks again."""


class Match:
    def __init__(
        self,
        rules: Rules,
        header: Header,
        entries: Iterable[Entry] = (),
        keep: Callable[[Header, Entries, int], None] | None = None,
    ) -> None:
        """`keep` stores the match from an index on."""
        self._rules, self.header, self.entries, self._keep = rules, header, tuple(entries), keep
        self.referee = Referee(rules, header, self.events)
        self._earlier: tuple[_Step, ...] = ()
        self._size = self._size_of(header, self.entries)
        self._marks: dict[str, dict[str, Any]] = {}
        """By an entry's id, the fields that no undo takes back."""
        self.version = secrets.token_hex(8)
        """Changes with everything that `undo` can undo."""

    @property
    def events(self) -> list[Event]:
        return [entry.event for entry in self.entries]

    def index(self, entry_id: str) -> int:
        for index in reversed(range(len(self.entries))):
            if self.entries[index].id == entry_id:
                return index
        raise StaleError

    def at_line(self, line: int) -> Entry:
        return self.entries[line - FIRST_LINE]

    def add(self, *entries: Entry) -> None:
        after = list(self.entries)
        with self._all_or_nothing():
            for entry in entries:
                if not isinstance(entry.event, Deal) and self.referee.needs_deal(entry.event):
                    after.append(Entry(Deal(t=entry.event.t, source=IMPLIED)))
                    self.referee.take(after[-1].event)
                after.append(replace(entry, event=self.referee.checked(entry.event)))
                self.referee.take(after[-1].event)
            self._commit(tuple(after), self.referee, undoable=not all(isinstance(e.event, Draw) for e in entries))

    def splice(self, start: int, stop: int, *new: Entry, undoable: bool = True) -> None:
        checked = [replace(entry, event=self._rules.checked(self.header, entry.event)) for entry in new]
        old, told = ([e.id for e in part if not isinstance(e.event, Draw)] for part in (self.entries[start:stop], new))
        self.rewrite(spliced(self.entries, start, stop, checked), undoable=undoable and (old != told or not new))

    def restate(self, index: int, new: Sequence[Entry]) -> None:
        """What points at that entry goes on to point at the new one of its kind."""
        old = self.entries[index]
        same = next(place for place, entry in enumerate(new) if entry.event.event == old.event.event)
        entries = spliced(self.entries, index, index + 1, new[same:])
        self.rewrite(spliced(entries, index, index, new[:same]))

    def rewrite(self, entries: Entries, header: Header | None = None, undoable: bool = True) -> None:
        same = in_common(self.entries, entries)
        with self._all_or_nothing():
            if header in (None, self.header):
                referee = self.referee.rewound(same + FIRST_LINE)
            else:
                referee = Referee(self._rules, header)
            for entry in entries[referee.line + 1 - FIRST_LINE :]:
                referee.take(entry.event)
            self._commit(entries, referee, undoable)

    def mark(self, fields: Mapping[str, dict[str, Any]]) -> None:
        """Set these fields of the events, by their ids, for good: also of one that an undo may bring back."""
        self._marks = self._marks | {key: self._marks.get(key, {}) | more for key, more in fields.items()}
        self.rewrite(self._marked(self.entries), undoable=False)

    def _marked(self, entries: Entries) -> Entries:
        def marked(entry: Entry) -> Entry:
            event = entry.event.model_copy(update=self._marks[entry.id])
            return entry if event == entry.event else replace(entry, event=event)

        return tuple(marked(entry) if entry.id in self._marks else entry for entry in entries)

    def rename(self, names: Sequence[str]) -> None:
        """For good: a name is a label, and no step to undo."""

        def named(header: Header) -> Header:
            return header.model_copy(update={"players": (*names, *header.players[len(names) :])[: len(header.players)]})

        self._earlier = tuple(step._replace(header=named(step.header)) for step in self._earlier)
        self.rewrite(self.entries, named(self.header), undoable=False)

    def checkpoint(self) -> Callable[[], None]:
        """What puts it back as it is now."""
        saved = dict(vars(self))

        def restore() -> None:
            changed = self.entries is not saved["entries"] or self.header is not saved["header"]
            vars(self).update(saved, referee=self.referee)
            if changed:
                self.referee = Referee(self._rules, self.header, self.events)

        return restore

    def decline(self, question: str) -> None:
        """A "no" changes no entry. It is a step all the same, or Undo would take a true card in its place."""
        self._remember(declined=question)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier) or any(not isinstance(entry.event, Draw) for entry in reversed(self.entries[1:]))

    def undo(self) -> str | None:
        """Take back the last change, or with none remembered the last event. Draws that were seen since stay.

        If the change was to decline a question, this returns its id.
        """
        draws = list(takewhile(lambda entry: isinstance(entry.event, Draw), reversed(self.entries)))[::-1]
        step = self._earlier[-1] if self._earlier else _Step(self.header, self._before_the_last_step(len(draws)))
        entries = self._marked(step.entries)
        there = {entry.id for entry in entries[in_common(self.entries, entries) :]}
        new = [entry for entry in draws if entry.id not in there and self.index(entry.id) >= len(entries)]
        self.rewrite((*entries, *new), step.header, undoable=False)
        self.version, self._earlier = secrets.token_hex(8), self._earlier[:-1]
        return step.declined

    def _remember(self, declined: str | None = None) -> None:
        self._earlier = (*self._earlier, _Step(self.header, self.entries, declined))[-_STEPS_REMEMBERED:]
        self.version = secrets.token_hex(8)

    def _before_the_last_step(self, draws: int) -> Entries:
        """A play goes with the deal that it brought, and a round that was given in one tap goes whole."""
        events = self.events[: len(self.entries) - draws]
        last = events.pop() if events else None
        if isinstance(last, End) and self.header.option("score_only") and events and isinstance(events[-1], Answer):
            events.pop()
        deal = events[-1] if events else None
        if (
            isinstance(deal, Deal)
            and deal.players is None
            and (deal.source in (None, IMPLIED) or self.header.option("score_only"))
        ):
            events.pop()
        return self.entries[: max(1, len(events))]

    def reseat(self, header: Header, seated: Sequence[int]) -> None:
        """Start a round with other players. Earlier rounds keep theirs."""
        entries, deal = list(self.entries), Entry(Deal(players=tuple(seated)))
        if entries and isinstance(first := entries[0].event, Deal) and first.players is None:
            entries[0] = Entry(first.model_copy(update={"players": tuple(range(len(self.header.players)))}))
        start = self.referee.starts[-1] - FIRST_LINE if self.referee.running else len(entries)
        since = [entry.event for entry in entries[start:]]
        unplayed = since and all(isinstance(event, Deal | Draw | Answer | Confirm | Ruling) for event in since)
        entries[start if unplayed else len(entries) : start + 1 if unplayed else None] = [deal]
        self.rewrite(tuple(entries), header)

    def unseated(self) -> tuple[Header, Entries]:
        """As it was before other players sat down, if it had been won by then and they have yet to play."""
        last = self.referee.starts[-1] - FIRST_LINE if self.referee.rounds else 0
        reseated = last and getattr(self.entries[last].event, "players", None)
        if not (reseated and all(isinstance(event, Draw | Hand) for event in self.events[last + 1 :])):
            return self.header, self.entries
        if not ((before := Referee(self._rules, self.header, self.events[:last])).rounds and before.standing().winners):
            return self.header, self.entries
        players = self.header.players[: 1 + max(max(played.seated) for played in before.rounds)]
        first, *rest = self.entries[:last]
        if getattr(first.event, "players", None) == tuple(range(len(players))):
            first = replace(first, event=first.event.model_copy(update={"players": None}))
        return self.header.model_copy(update={"players": players}), (first, *rest)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.referee = Referee(self._rules, self.header, self.events)
            raise

    @staticmethod
    def _size_of(header: Header, entries: Entries) -> int:
        return len(header.as_line()) + sum(entry.size for entry in entries)

    def _commit(self, entries: Entries, referee: Referee, undoable: bool) -> None:
        size, same = self._size_of(referee.header, entries), in_common(self.entries, entries)
        if size > self._size or len(entries) > len(self.entries):
            limits.check_size(len(entries) + 1, size)
        for changed in referee.rounds[referee.round_at(same + 1) :]:
            limits.check_round(referee.rules, changed, since=same + FIRST_LINE)
        if self._keep:
            self._keep(referee.header, entries, same)
        if undoable:
            self._remember()
        self.header, self.entries, self.referee, self._size = referee.header, entries, referee, size
