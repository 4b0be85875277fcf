"""A match in progress: its list of events, the referee that follows it, and every way to change it."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from companion.core.errors import IllegalEventError, StaleError
from companion.core.events import Deal, Draw, Event, Header, Reference
from companion.core.referee import Referee
from companion.core.verdict import Rules

MOST_EVENTS = 20_000
FIRST_LINE = 2


@dataclass(frozen=True)
class Entry:
    event: Event
    picture: str | None = None
    phone: str | None = None
    """Which phone made this private check; it alone may see the cards again."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """New with every change to the event, so that a phone cannot alter what it has not seen."""


Entries = tuple[Entry, ...]


def spliced(entries: Sequence[Entry], start: int, stop: int, new: Sequence[Entry] = ()) -> Entries:
    """With `new` in place of `entries[start:stop]`. What points at a line follows it, or goes with it."""
    result = [*entries[:start], *new]
    lines = {index + FIRST_LINE: index + FIRST_LINE for index in range(start + min(len(new), stop - start))}
    for index, entry in enumerate(entries[stop:], stop):
        if isinstance(entry.event, Reference):
            if entry.event.line not in lines:
                continue
            if lines[entry.event.line] != entry.event.line:
                entry = replace(entry, event=entry.event.model_copy(update={"line": lines[entry.event.line]}))
        lines[index + FIRST_LINE] = len(result) + FIRST_LINE
        result.append(entry)
    return tuple(result)


class Match:
    def __init__(
        self,
        rules: Rules,
        header: Header,
        entries: Iterable[Entry] = (),
        keep: Callable[[Header, Entries], None] | None = None,
    ) -> None:
        """`keep` stores the match. A change that it fails to store does not happen."""
        self._rules, self.header, self.entries, self._keep = rules, header, tuple(entries), keep
        self.referee = self.refereed(self.entries)
        self._earlier: deque[Entries] = deque(maxlen=50)
        self.version = secrets.token_hex(8)
        """Changes with everything that `undo` can undo."""

    @property
    def events(self) -> list[Event]:
        return [entry.event for entry in self.entries]

    def refereed(self, entries: Sequence[Entry], header: Header | None = None) -> Referee:
        return Referee(self._rules, header or self.header, (entry.event for entry in entries))

    def index(self, entry_id: str) -> int:
        for index in reversed(range(len(self.entries))):
            if self.entries[index].id == entry_id:
                return index
        raise StaleError

    def at_line(self, line: int) -> Entry:
        return self.entries[line - FIRST_LINE]

    def add(self, *entries: Entry) -> None:
        if len(self.entries) + len(entries) >= MOST_EVENTS:
            raise IllegalEventError(f"a match may have {MOST_EVENTS} events at most; start a new one")
        after = list(self.entries)
        try:
            for entry in entries:
                if not isinstance(entry.event, Deal) and self.referee.needs_deal(entry.event):
                    after.append(Entry(Deal(t=entry.event.t)))
                    self.referee.take(after[-1].event)
                after.append(replace(entry, event=self.referee.checked(entry.event)))
                self.referee.take(after[-1].event)
            self._commit(tuple(after), self.referee, undoable=not all(isinstance(e.event, Draw) for e in entries))
        except Exception:
            self.referee = self.refereed(self.entries)
            raise

    def splice(self, start: int, stop: int, *new: Entry) -> None:
        checked = [replace(entry, event=self._rules.checked(self.header, entry.event)) for entry in new]
        after = spliced(self.entries, start, stop, checked)
        old, told = ([e.id for e in part if not isinstance(e.event, Draw)] for part in (self.entries[start:stop], new))
        self._commit(after, self.refereed(after), undoable=old != told or not new)

    def undo(self) -> None:
        """Take back the last change, or with none remembered the last event."""
        told = [index for index, entry in enumerate(self.entries) if not isinstance(entry.event, Draw | Deal)]
        after = self._earlier[-1] if self._earlier else self.entries[: told[-1]] if told else self.entries
        self._commit(after, self.refereed(after), undoable=False)
        self.version = secrets.token_hex(8)
        if self._earlier:
            self._earlier.pop()

    def reseat(self, header: Header, seated: Sequence[int]) -> None:
        """Start a round with other players. Earlier rounds keep theirs."""
        entries = list(self.entries)
        if self.referee.running and not self.referee.running.played:
            del entries[self.referee.starts[-1] - FIRST_LINE :]
        if entries and isinstance(first := entries[0].event, Deal) and first.players is None:
            everyone = tuple(range(len(self.header.players)))
            entries[0] = Entry(first.model_copy(update={"players": everyone}))
        after = (*entries, Entry(Deal(players=tuple(seated))))
        self._commit(after, self.refereed(after, header), undoable=False)
        self._earlier.clear()
        self.version = secrets.token_hex(8)

    def _commit(self, entries: Entries, referee: Referee, undoable: bool = True) -> None:
        if self._keep:
            self._keep(referee.header, entries)
        if undoable:
            self._earlier.append(self.entries)
            self.version = secrets.token_hex(8)
        self.header, self.entries, self.referee = referee.header, entries, referee
