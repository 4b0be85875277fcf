"""Cards passed over a player's own phone: which one is due, and which are news. `lines` are that phone's hands."""

from collections.abc import Collection

from companion.core.events import Hand
from companion.core.now import Now
from companion.games.love_letter import hands
from companion.games.love_letter.knowledge import Knowledge
from companion.games.love_letter.reading import WITNESSED, Reading

_MOST_PASSES = 5
"""By one player between two cards. A Chancellor takes three."""


def _passes(known: Knowledge, lines: Collection[int]) -> int:
    """Since the last card."""
    return sum(not known.cards or line > known.cards[-1][0] for line in lines)


def _missing(reading: Reading, player: int) -> str | None:
    if any(not card & WITNESSED for card in reading.in_hand(player)):
        return "new"
    return "kept" if hands.held(reading, player)[:1] == [hands.UNDECIDED] else None


def owed(known: Knowledge, now: Now, player: int, lines: Collection[int], draws: bool) -> str | None:
    """A `new` card, the one `kept` after a Chancellor, the `same` again, or none. The player on turn `draws`."""
    playing = any(step.does != "show" for step in now.next) and (player, "discard") not in now.next
    if not playing or player in now.out or player in now.maybe_out or _passes(known, lines) >= _MOST_PASSES:
        return None
    readings = known.believed(lines, ended=False)
    missing = {_missing(reading, player) for reading in readings}
    if None not in missing:
        return "new" if "new" in missing else "kept"
    if draws and all(len(hands.held(reading, player)) < 2 for reading in readings):
        return "new"
    # A twin looks like the same card passed again, and a King may have chosen anybody. Another pass tells.
    roles = {reading.roles for reading in readings}
    unsure = any(_missing(reading, player) for reading in known.seeing(lines).possible if reading.roles in roles)
    return "same" if unsure and not (_passes(known, lines) or now.more["aim"]) else None


def is_news(known: Knowledge, hand: Hand, lines: Collection[int], may_be_over: bool) -> bool:
    """Where the round may be over, any card may be the next deal's."""
    if _passes(known, lines) >= _MOST_PASSES:
        return False
    own = known.seeing(lines)
    after = own.then(hand, line=known.all.line + 1)
    return may_be_over or not after or after.possible != own.possible
