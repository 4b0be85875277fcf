"""Cards passed over a player's own phone: which one is due, and which are news. `lines` are that phone's hands."""

from collections.abc import Collection, Sequence

from companion.core.events import Hand
from companion.core.now import Now
from companion.games.love_letter import hands
from companion.games.love_letter.knowledge import Knowledge
from companion.games.love_letter.reading import WITNESSED, Phase, Reading

_MOST_PASSES = 5
"""By one player between two cards. A Chancellor takes three."""


def _passes(known: Knowledge, lines: Collection[int]) -> int:
    """Since the last card."""
    return sum(not known.cards or line > known.cards[-1][0] for line in lines)


def _missing(readings: Sequence[Reading], player: int) -> str | None:
    if any(not card & WITNESSED for reading in readings for card in reading.in_hand(player)):
        return "new"
    choosing = [reading for reading in readings if reading.phase == Phase.CHANCELLOR and reading.last == player]
    return "kept" if any(hands.held(reading, player)[0] == hands.UNDECIDED for reading in choosing) else None


def owed(known: Knowledge, now: Now, player: int, lines: Collection[int], draws: bool) -> str | None:
    """A `new` card, the one `kept` after a Chancellor, or none. It is their turn if the player `draws`."""
    playing = any(step.does != "show" for step in now.next) and (player, "discard") not in now.next
    if not playing or player in now.out or player in now.maybe_out or _passes(known, lines) >= _MOST_PASSES:
        return None
    readings = known.believed(lines, ended=False)
    if missing := _missing(readings, player):
        return missing
    if draws and all(len(hands.held(reading, player)) < 2 for reading in readings):
        return "new"
    # A twin looks like the same card passed again. Once one has been played, another pass tells which it was.
    roles = {reading.roles for reading in readings}
    unsure = [reading for reading in known.seeing(lines).possible if reading.roles in roles]
    return None if _passes(known, lines) else _missing(unsure, player)


def is_news(known: Knowledge, hand: Hand, lines: Collection[int], may_be_over: bool) -> bool:
    """Where the round may be over, any card may be the next deal's."""
    if _passes(known, lines) >= _MOST_PASSES:
        return False
    own = known.seeing(lines)
    after = own.then(hand, line=known.all.line + 1)
    return may_be_over or not after or after.possible != own.possible
