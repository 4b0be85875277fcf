"""What Love Letter asks of a deck folder."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.errors import RefusalError
from companion.core.now import Phrase
from companion.games.love_letter.editions import EDITIONS, ITALIAN
from vision.cards.deck import BACK


class LetterDeck:
    aliases: Mapping[str, str] = ITALIAN
    folder_advice = "name each picture after its card, like guard.jpg"

    def cards(self, found: Sequence[str], rule_set: str) -> list[str]:
        if missing := [card for card in EDITIONS[rule_set].copies if card not in found]:
            raise RefusalError("deck.lacks", cards=[Phrase(f"the.{card}") for card in missing])
        return [card for card in EDITIONS["2019"].copies if card in found]

    def header_fields(self, cards: Sequence[str]) -> dict[str, Any]:
        return {}

    def names_in_order(self, rows: Sequence[int]) -> list[str | None]:
        count = sum(rows)
        names = [*EDITIONS["2019" if count in (10, 11) else "standard"].copies, BACK]
        return [*names, *[None] * count][:count]

    def copies(self, card: str) -> int:
        return EDITIONS["2019"].copies[card]
