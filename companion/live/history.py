"""How past matches ended. That takes refereeing each, so it is worked out once and stored."""

import json
import zlib
from contextlib import suppress
from typing import Any

from companion.core.errors import RefusalError, StoreError
from companion.core.referee import Referee
from companion.core.store import Store
from companion.games.catalog import start_referee

Summary = dict[str, Any]


def summary_of(referee: Referee) -> Summary:
    scores, winners = referee.standing()
    about = {"game": referee.header.game, "rules": referee.header.rules, "players": list(referee.header.players)}
    return about | {"scores": scores, "winners": winners, "events": referee.line - 1}


def stored_summary(store: Store, match_id: int) -> Summary | None:
    """None for a damaged match."""
    summary = store.summary(match_id)
    if summary.get("seal") != _seal(summary):
        try:
            stored = store.match(match_id)
            summary = remember(store, match_id, start_referee(stored.header, (entry.event for entry in stored.entries)))
        except RefusalError:
            return None
    return {key: value for key, value in summary.items() if key != "seal"}


def remember(store: Store, match_id: int, referee: Referee) -> Summary:
    summary = summary_of(referee)
    with suppress(StoreError):  # On a full disk the list is slow, and still right.
        store.summarise(match_id, summary | {"seal": _seal(summary)})
    return summary


def _seal(summary: Summary) -> int:
    """A summary with a changed byte is worked out again."""
    return zlib.crc32(json.dumps({key: value for key, value in summary.items() if key != "seal"}).encode())


def catch_up(store: Store) -> None:
    """For the matches of an earlier release, so that nobody waits for them."""
    with suppress(StoreError):
        for match_id in store.started().keys() - {store.setting("current")}:
            stored_summary(store, match_id)
