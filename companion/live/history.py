"""How past matches ended. That takes refereeing each, so it is worked out once and stored."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from companion.core.errors import RefusalError, StoreError
from companion.core.events import Adjust, Event, Hand, Reference
from companion.core.referee import Referee
from companion.core.store import Store
from companion.games.catalog import start_referee

Summary = dict[str, Any]


def summary_of(referee: Referee, events: Iterable[Event]) -> Summary:
    (scores, winners), header = referee.standing(), referee.header
    # An export may lack the hands, and whatever counts lines or makes up for them.
    public = [event.known() for event in events if not isinstance(event, Hand | Reference | Adjust)]
    digest = hashlib.sha256(json.dumps([header.written(), public, scores]).encode()).hexdigest()[:16]
    about = {"game": header.game, "rules": header.rules, "players": list(header.players), "digest": digest}
    return about | {"scores": scores, "winners": winners, "events": referee.line - 1}


def _seal(summary: Summary) -> int:
    """A summary with a changed byte is worked out again."""
    return zlib.crc32(repr(summary).encode(errors="replace"))


def remember(store: Store, match_id: int, referee: Referee, events: Iterable[Event]) -> Summary:
    summary = summary_of(referee, events)
    with suppress(StoreError):  # On a full disk the list is slow, and still right.
        store.summarise(match_id, summary | {"seal": _seal(summary)})
    return summary


def past_matches(store: Store, current: Mapping[int | None, Summary]) -> tuple[list[Summary], list[int]]:
    """Newest first, and the ids of those that are damaged."""
    played, damaged, known = [], [], store.summaries()
    for match_id, started in store.started().items():
        summary = known.get(match_id, {})
        if match_id in current:
            summary = current[match_id]
        elif summary.pop("seal", None) != _seal(summary):
            try:
                stored = store.match(match_id)
                events = [entry.event for entry in stored.entries]
                summary = remember(store, match_id, start_referee(stored.header, events), events)
            except RefusalError:
                damaged.append(match_id)
                continue
        played += [summary | {"id": match_id, "started": started, "playing": match_id in current}] * (
            summary["events"] > 1
        )
    return played, damaged
