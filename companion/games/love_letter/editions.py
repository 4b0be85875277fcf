"""The editions as data, and the house options that change them."""

from dataclasses import dataclass, replace
from functools import cached_property

from companion.core.errors import IllegalEventError
from companion.core.events import Header

ITALIAN = {
    "spia": "spy",
    "guardia": "guard",
    "guardiano": "guard",
    "sacerdote": "priest",
    "barone": "baron",
    "ancella": "handmaid",
    "cameriera": "handmaid",
    "principe": "prince",
    "cancelliere": "chancellor",
    "re": "king",
    "contessa": "countess",
    "principessa": "princess",
}
TIES = ("pile-then-nobody", "pile-then-all", "all")
NAMING_A_GUARD = ("reminder", "call")


@dataclass(frozen=True)
class Edition:
    copies: dict[str, int]
    """By rising value."""
    lowest: int
    hearts: tuple[int, ...]
    """To win with two players, three, and so on."""
    naming_a_guard: str
    ties: str

    @cached_property
    def value(self) -> dict[str, int]:
        return {card: value for value, card in enumerate(self.copies, self.lowest)}

    @cached_property
    def bit(self) -> dict[str, int]:
        """A hidden card is the sum of the bits of the values that it can still have."""
        return {card: 1 << value for card, value in self.value.items()}

    @cached_property
    def any_card(self) -> int:
        return sum(self.bit.values())

    def pile(self, players: int) -> int:
        """Cards in the draw pile after the deal."""
        return sum(self.copies.values()) - 1 - players - (3 if players == 2 else 0)


_LOW = {"priest": 2, "baron": 2, "handmaid": 2, "prince": 2}
_HIGH = {"king": 1, "countess": 1, "princess": 1}
EDITIONS = {
    "standard": Edition({"guard": 5, **_LOW, **_HIGH}, 1, (5, 4, 3), "reminder", "pile-then-nobody"),
    "aeg": Edition({"guard": 5, **_LOW, **_HIGH}, 1, (7, 5, 4), "call", "pile-then-all"),
    "2019": Edition({"spy": 2, "guard": 6, **_LOW, "chancellor": 2, **_HIGH}, 0, (6, 5, 4, 3, 3), "call", "all"),
}


def edition_of(header: Header) -> Edition:
    edition = EDITIONS[header.rules]
    hearts, ties = header.option("hearts"), header.option("ties", edition.ties)
    naming = header.option("naming_a_guard", edition.naming_a_guard)
    if hearts is not None and (type(hearts) is not int or not 1 <= hearts <= 99):
        raise IllegalEventError("option.number", option="hearts")
    if ties not in TIES:
        raise IllegalEventError("option.choice", option="ties", choices=", ".join(TIES))
    if naming not in NAMING_A_GUARD:
        raise IllegalEventError("option.choice", option="naming_a_guard", choices=", ".join(NAMING_A_GUARD))
    goals = (hearts,) * len(edition.hearts) if hearts else edition.hearts
    return replace(edition, hearts=goals, ties=ties, naming_a_guard=naming)
