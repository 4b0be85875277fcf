"""A card is passed over a player's phone, and its frames vote. Each frame is read and dropped."""

from collections import Counter
from dataclasses import dataclass, field

from vision.cards.deck import BACK
from vision.cards.hole_card import LIKELY
from vision.cards.naming import Sighting

_BY_ITSELF = 0.88
"""The likeness at which one frame needs no second."""


@dataclass
class Pass:
    number: int
    votes: Counter[str] = field(default_factory=Counter)
    glimpsed: bool = False
    card: str | None = None

    def see(self, seen: Sighting, last: bool) -> None:
        self.glimpsed |= seen.likeness >= LIKELY and seen.card != BACK
        if seen.card and seen.card != BACK:
            self.votes[seen.card] += 1 + (seen.likeness >= _BY_ITSELF)
        (card, first), (_, second), *_ = [*self.votes.most_common(), (None, 0), (None, 0)]
        self.card = card if first - second >= 2 or (last and not second) else None
