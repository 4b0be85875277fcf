"""A call is news until the next play, also where it comes out some plays after the card that proves it."""

from typing import NamedTuple

from companion.core.events import is_a_play
from companion.core.match import FIRST_LINE
from companion.live.hearing import Hearing


class News(NamedTuple):
    """Plays and calls go by the ids of their entries."""

    last_play: str | None
    heard: frozenset[str]
    played_past: frozenset[str]
    """The calls that the table had heard before that play."""


def news_of(hearing: Hearing, before: News | None) -> News:
    entries = hearing.entries
    heard = frozenset(
        entries[call.line - FIRST_LINE].id
        for _, played, call in hearing.open_calls()
        if call.doubt != "deal" and hearing.is_public(played, call)
    )
    plays = (entry.id for entry in reversed(entries) if is_a_play(entry.event))
    last_play = next(plays, None)
    if before is None:
        return News(last_play, heard, heard)
    # A play that was corrected or undone is gone, and then nobody has played on.
    played_on = before.last_play != last_play and any(play == before.last_play for play in plays)
    return News(last_play, heard, before.heard if played_on else before.played_past)
