"""What a game asks of a deck folder, and how it names cards laid out in reading order."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol


class DeckShape(Protocol):
    aliases: Mapping[str, str]

    folder_advice: str
    """How to mend a folder that is not a whole deck."""

    def cards(self, found: Sequence[str], rule_set: str) -> list[str]:
        """The game's cards among those found, in their natural order, or `InputError` if some are missing."""

    def header_fields(self, cards: Sequence[str]) -> dict[str, Any]: ...

    def names_in_order(self, rows: Sequence[int]) -> list[str | None]:
        """A name for each card of rows this long, or None for one that has no place."""

    def copies(self, card: str) -> int:
        """How many to print."""
