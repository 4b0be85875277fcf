"""What Love Letter asks of a deck folder."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from companion.core.errors import RefusalError
from companion.core.now import Phrase
from companion.games.love_letter.editions import ALIASES, EDITIONS, Edition
from vision.cards.deck import BACK

_LARGEST = "2019"


def _ways_to_lay(edition: Edition) -> Iterator[list[str]]:
    """One of each card, one of each picture, the cards of a game, or all that are in the box."""
    for copies, designs in ((False, False), (False, True), (True, False), (True, True)):
        counts = {kind.name: (kind.copies if copies else 1) + (kind.designs - 1) * designs for kind in edition.kinds}
        yield [card for card, count in counts.items() for _ in range(count)]


class LetterDeck:
    aliases: Mapping[str, str] = ALIASES

    def cards(self, found: Sequence[str], rule_set: str) -> list[str]:
        if missing := [card for card in EDITIONS[rule_set].copies if card not in found]:
            raise RefusalError("deck.lacks", cards=[Phrase(f"the.{card}", {"naming": rule_set}) for card in missing])
        return [card for card in EDITIONS[_LARGEST].copies if card in found]

    def header_fields(self, cards: Sequence[str]) -> dict[str, Any]:
        return {}

    def names_in_order(self, rows: Sequence[int], box: str) -> list[str | None]:
        count, ways = sum(rows), [*_ways_to_lay(EDITIONS[box]), *_ways_to_lay(EDITIONS[_LARGEST])]
        names = next((way for way in ways if count - len(way) in (0, 1)), ways[0])
        return [*names, BACK, *[None] * count][:count]

    def box_of(self, cards: Collection[str]) -> str | None:
        return _LARGEST if all(card in cards for card in EDITIONS[_LARGEST].copies) else None

    def choices(self, box: str) -> list[str]:
        return list(EDITIONS[box].copies | EDITIONS[_LARGEST].copies)

    def row_length(self, faces: int) -> int:
        return 4

    def copies(self, card: str) -> int:
        return EDITIONS[_LARGEST].copies[card]
