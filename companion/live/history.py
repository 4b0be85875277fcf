"""How past matches ended, and who played them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from companion.core.referee import Referee
from companion.core.store import Filed

Summary = Mapping[str, Any]


def summary_of(referee: Referee, live: bool = False) -> Summary:
    """A `live` match has no winner whom the last card may yet overtake."""
    (scores, winners), header = referee.standing(), referee.header
    winners = [] if live and referee.result_may_change else winners
    about = {"game": header.game, "rules": header.rules, "players": list(header.players)}
    return about | {"scores": scores, "winners": winners, "events": referee.line - 1}


def moment(started: object) -> float | None:
    """A date in ISO 8601, as seconds since 1970."""
    try:
        return datetime.fromisoformat(started).timestamp() if isinstance(started, str) else None
    except (ValueError, OverflowError, OSError):
        return None


def once_each(matches: Sequence[tuple[Filed, Summary]], current: int | None) -> list[tuple[Filed, Summary]]:
    """Newest first. Store 1 kept a record that was imported again as another match."""
    fullest = sorted(matches, key=lambda match: (match[0].id == current, match[1]["events"], -match[0].id))
    kept = [
        match
        for match in {filed.uid: (filed, summary) for filed, summary in fullest}.values()
        if match[1]["events"] > 1
    ]
    return sorted(kept, key=lambda match: (moment(match[0].started) or 0, match[0].id), reverse=True)
