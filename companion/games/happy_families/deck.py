"""What Happy Families asks of a deck folder."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from companion.core.errors import RefusalError
from companion.games.happy_families.round import family_of
from vision.cards.deck import BACK

MEMBERS = ("grandfather", "grandmother", "father", "mother", "son", "daughter")
_USUAL_SIZES = 6, 4, 5
_ITALIAN_MEMBERS = dict(zip(("nonno", "nonna", "padre", "madre", "figlio", "figlia"), MEMBERS, strict=True))


class FamilyDeck:
    aliases: Mapping[str, str] = {}

    def cards(self, found: Sequence[str], rule_set: str) -> list[str]:
        cards = [card for card in found if "/" in card]
        sizes = Counter(map(family_of, cards))
        if not 2 <= len(sizes) <= 20:
            raise RefusalError("deck.families")
        [(usual, _)] = Counter(sorted(sizes.values(), reverse=True)).most_common(1)
        for family, size in sizes.items():
            if size != usual or not 2 <= size <= 10:
                key = "deck.uneven" if size != usual else "deck.members"
                raise RefusalError(key, family=repr(family), size=size, usual=usual)

        def place(card: str) -> tuple[str, int, str]:
            family, _, member = card.partition("/")
            member = _ITALIAN_MEMBERS.get(member, member)
            return family, MEMBERS.index(member) if member in MEMBERS else len(MEMBERS), member

        return sorted(cards, key=place)

    def header_fields(self, cards: Sequence[str]) -> dict[str, Any]:
        families = len(set(map(family_of, cards)))
        return {"families": families, "members": len(cards) // families}

    def names_in_order(self, rows: Sequence[int], box: str) -> list[str | None]:
        usual = Counter(length for length in rows if length > 1).most_common(1)
        size = usual[0][0] if usual else len(MEMBERS)
        members = MEMBERS if size == len(MEMBERS) else [str(member + 1) for member in range(size)]
        names: list[str | None] = []
        family = 0
        for length in rows:
            family += length > 1
            row = [f"{family}/{member}" for member in members] if length > 1 else []
            names += [*row, BACK, *[None] * length][:length]
        return names

    def box_of(self, cards: Collection[str]) -> None:
        return None

    def choices(self, box: str) -> list[str]:
        return []

    def row_length(self, faces: int) -> int:
        return next((members for members in _USUAL_SIZES if faces % members == 0), len(MEMBERS))

    def copies(self, card: str) -> int:
        return 1
