"""What a match may grow to. Within these it can be exported and imported again. What is stored always opens."""

from companion.core.errors import IllegalEventError
from companion.core.verdict import Round, Rules

MOST_EVENTS = 20_000
MOST_BYTES = 8_000_000
MOST_STANDING_RULINGS = 20
"""In a round. Each may have it followed again."""


def check_size(lines: int, size: int) -> None:
    if size > MOST_BYTES:
        raise IllegalEventError("most_bytes", most=MOST_BYTES // 1_000_000)
    if lines > MOST_EVENTS:
        raise IllegalEventError("most_events", most=MOST_EVENTS)


def check_round(rules: Rules, one: Round, since: int = 0) -> None:
    """A round takes longer to referee the longer it is. One that has not grown `since` a line is let be."""
    if one.played and one.played[-1][0] >= since and one.length > rules.longest_round:
        raise IllegalEventError("long_round", most=rules.longest_round)
    if one.standing_rulings > MOST_STANDING_RULINGS:
        raise IllegalEventError("most_rulings", most=MOST_STANDING_RULINGS)
