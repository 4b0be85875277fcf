"""What a game asks of a deck folder, and how it names cards laid out in reading order."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol


class DeckShape(Protocol):
    aliases: Mapping[str, str]

    def cards(self, found: Sequence[str], rule_set: str) -> list[str]:
        """The game's cards among those found, in their natural order, or `InputError` if some are missing."""

    def header_fields(self, cards: Sequence[str]) -> dict[str, Any]: ...

    def names_in_order(self, rows: Sequence[int], box: str) -> list[str | None]:
        """A name for each card of rows this long, or None for one that has no place."""

    def box_of(self, cards: Collection[str]) -> str | None:
        """The box that these cards can only be from."""

    def choices(self, box: str) -> list[str]:
        """The names that its cards can be given, where the game fixes them."""

    def row_length(self, faces: int) -> int:
        """For laying out so many that came in one run, as from a printed sheet."""

    def copies(self, card: str) -> int:
        """How many to print."""
