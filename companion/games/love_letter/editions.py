"""The editions as data, and the house options that change them."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from companion.core.errors import IllegalEventError
from companion.core.events import Header

ITALIAN = {
    "spia": "spy",
    "guardia": "guard",
    "guardiano": "guard",
    "sacerdote": "priest",
    "prete": "priest",
    "barone": "baron",
    "ancella": "handmaid",
    "cameriera": "handmaid",
    "serva": "handmaid",
    "principe": "prince",
    "cancelliere": "chancellor",
    "re": "king",
    "contessa": "countess",
    "principessa": "princess",
}
_KANAI = {
    "guard": ("soldier", "soldato"),
    "priest": ("clown", "buffone"),
    "baron": ("knight", "cavaliere"),
    "handmaid": ("priestess", "sacerdotessa"),
    "prince": ("wizard", "mago"),
    "king": ("general", "generale"),
    "countess": ("minister", "ministro"),
}
ALIASES = ITALIAN | {name: card for card, names in _KANAI.items() for name in names}
TIES = ("pile-then-nobody", "pile-then-all", "all")
NAMING_A_GUARD = ("reminder", "call")
_TOO_HIGH_FOR_THE_MINISTER = 5


class Effect(StrEnum):
    """Each is named after the card that is known for it."""

    SPY = "spy"
    GUARD = "guard"
    PRIEST = "priest"
    BARON = "baron"
    HANDMAID = "handmaid"
    PRINCE = "prince"
    CHANCELLOR = "chancellor"
    KING = "king"
    COUNTESS = "countess"
    MINISTER = "minister"
    PRINCESS = "princess"


class Aim(StrEnum):
    NOBODY = "nobody"
    ANOTHER = "another"
    ANYBODY = "anybody"


class CardKind(NamedTuple):
    name: str
    """Its id. What a box prints on it is in the language files."""
    value: int
    copies: int
    effect: Effect
    aim: Aim = Aim.NOBODY
    designs: int = 1
    """How many different pictures of it the box holds."""


@dataclass(frozen=True)
class Edition:
    kinds: tuple[CardKind, ...]
    """By rising value. No two have the same, and none is above 9."""
    hearts: tuple[int, ...]
    """To win with two players, three, and so on."""
    naming_a_guard: str
    ties: str

    @cached_property
    def copies(self) -> dict[str, int]:
        return {kind.name: kind.copies for kind in self.kinds}

    @cached_property
    def value(self) -> dict[str, int]:
        return {kind.name: kind.value for kind in self.kinds}

    @cached_property
    def effect(self) -> dict[str, Effect]:
        return {kind.name: kind.effect for kind in self.kinds}

    @cached_property
    def aim(self) -> dict[str, Aim]:
        return {kind.name: kind.aim for kind in self.kinds}

    @cached_property
    def bit(self) -> dict[str, int]:
        """A hidden card is the sum of the bits of the values that it can still have."""
        return {card: 1 << value for card, value in self.value.items()}

    @cached_property
    def any_card(self) -> int:
        return sum(self.bit.values())

    def bits(self, *effects: Effect) -> int:
        return sum(1 << kind.value for kind in self.kinds if kind.effect in effects)

    @cached_property
    def has_a_minister(self) -> bool:
        return bool(self.bits(Effect.MINISTER))

    @cached_property
    def barred_by(self) -> dict[str, int]:
        """For each card, those beside which it may not be played."""
        countess, minister = self.bits(Effect.COUNTESS), self.bits(Effect.MINISTER)
        high = self.any_card & -(1 << _TOO_HIGH_FOR_THE_MINISTER) & ~minister
        barred = {}
        for card, bit in self.bit.items():
            barred[card] = countess if self.effect[card] in (Effect.KING, Effect.PRINCE) else 0
            barred[card] |= high if bit & minister else minister if bit & high else 0
        return barred

    def may_clash(self, first: int, second: int) -> bool:
        """Whether a hand of these two hidden cards can be one that the Countess or the Minister rules."""
        pairs = (first, second), (second, first)
        return any(a & self.bit[card] and b & barred for card, barred in self.barred_by.items() for a, b in pairs)

    def pile(self, players: int) -> int:
        """Cards in the draw pile after the deal."""
        return sum(self.copies.values()) - 1 - players - (3 if players == 2 else 0)


_LOW = (
    CardKind("priest", 2, 2, Effect.PRIEST, Aim.ANOTHER),
    CardKind("baron", 3, 2, Effect.BARON, Aim.ANOTHER),
    CardKind("handmaid", 4, 2, Effect.HANDMAID),
    CardKind("prince", 5, 2, Effect.PRINCE, Aim.ANYBODY),
)
_CLASSIC = (
    CardKind("guard", 1, 5, Effect.GUARD, Aim.ANOTHER),
    *_LOW,
    CardKind("king", 6, 1, Effect.KING, Aim.ANOTHER),
    CardKind("countess", 7, 1, Effect.COUNTESS),
    CardKind("princess", 8, 1, Effect.PRINCESS),
)
_OF_2019 = (
    CardKind("spy", 0, 2, Effect.SPY),
    CardKind("guard", 1, 6, Effect.GUARD, Aim.ANOTHER),
    *_LOW,
    CardKind("chancellor", 6, 2, Effect.CHANCELLOR),
    CardKind("king", 7, 1, Effect.KING, Aim.ANOTHER),
    CardKind("countess", 8, 1, Effect.COUNTESS),
    CardKind("princess", 9, 1, Effect.PRINCESS),
)
_OF_KANAI = (
    *_CLASSIC[:-2],
    CardKind("countess", 7, 1, Effect.MINISTER),
    CardKind("princess", 8, 1, Effect.PRINCESS, designs=3),
)
EDITIONS = {
    "standard": Edition(_CLASSIC, (5, 4, 3), "reminder", "pile-then-nobody"),
    "aeg": Edition(_CLASSIC, (7, 5, 4), "call", "pile-then-all"),
    "2019": Edition(_OF_2019, (6, 5, 4, 3, 3), "call", "all"),
    "kanai": Edition(_OF_KANAI, (7, 5, 4), "call", "pile-then-all"),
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
