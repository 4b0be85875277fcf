"""The printed rules that differ from box to box."""

from typing import NamedTuple

from companion.core.errors import IllegalEventError
from companion.core.events import Header

_HAND_SIZE = 7
_CHOICES = {"score": ("families", "rounds"), "next": ("left", "asked")}


class Deal(NamedTuple):
    each: int
    pile: int
    odd_cards: int
    """So many players got one more, and nobody says who."""


def deal_of(header: Header, cards: int, players: int) -> Deal:
    if (deal := header.option("deal", _HAND_SIZE)) == "all":
        return Deal(cards // players, 0, cards % players)
    each = min(deal, cards // players)
    return Deal(each, cards - each * players, 0)


def _is_a_count(value: object) -> bool:
    return type(value) is int and 1 <= value <= 99


def check(header: Header) -> None:
    for option, choices in _CHOICES.items():
        if header.option(option, choices[0]) not in choices:
            raise IllegalEventError("option.choice", option=option, choices=", ".join(choices))
    if (deal := header.option("deal", "all")) != "all" and not _is_a_count(deal):
        raise IllegalEventError("option.deal", option="deal")
    if not _is_a_count(header.option("refill", 1)):
        raise IllegalEventError("option.number", option="refill")
