"""How `play` begins: with the stored match, unless its flags ask for another."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.errors import RefusalError, StoreError
from companion.core.language import Text
from companion.core.names import name_key
from companion.core.now import Phrase
from companion.live import matches
from companion.live.evening import Evening
from companion.live.setup import Setup


@dataclass(frozen=True)
class Wish:
    setup: Setup
    as_last_time: bool
    """No flag changed the set-up."""
    ready: bool
    """The flags say enough to start a match without the page."""
    new: bool
    recording: str | None


def _carry_on(evening: Evening, wish: Wish) -> bool:
    if wish.new or not evening.current or (wish.recording and wish.recording != evening.recording):
        return False
    match, setup = matches.opened(evening, evening.current), wish.setup
    header, seated = match.header, match.referee.seated
    known = [name_key(name) for name in evening.people.labels(evening.own_file.people, header.players)]
    named = [known.index(key) if key in known else None for key in map(name_key, setup.players)]
    same_rules = (setup.game, setup.rules, setup.options) == (header.game, header.rules, header.options or {})
    if not (wish.as_last_time or (same_rules and named in (list(range(len(known))), list(seated)))):
        return False
    matches.carry_on(evening, evening.current, match, setup.deck)
    for player, place in zip(named, setup.seats, strict=False):
        if player is not None:
            evening.seats.places[player] = place
    return True


def begin(evening: Evening, wish: Wish, losses: Sequence[Phrase]) -> list[Phrase]:
    """`losses` are what a damaged store cost. Returns what the terminal should say."""
    try:
        said = [Phrase("terminal.carrying_on")] * _carry_on(evening, wish)
    except StoreError:
        raise
    except RefusalError:
        said = [Phrase("terminal.damaged_match", {"match": evening.current})]
    if not evening.loaded and wish.ready:
        matches.start(evening, wish.setup)
    elif not evening.loaded:
        matches.put_away(evening)
        matches.prepare(evening, wish.setup)
    evening.recording, evening.problem = wish.recording, Text(tuple(losses)) if losses else None
    return said
