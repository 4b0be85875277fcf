"""What Love Letter adds to the state that pages are sent."""

from collections.abc import Mapping, Sequence
from typing import NotRequired

from typing_extensions import TypedDict

from companion.core.verdict import View
from companion.games.love_letter.editions import CardKind


class Laid(TypedDict):
    card: str | None
    line: int


class Kind(TypedDict):
    name: str
    value: int
    copies: int
    effect: str
    aim: str


def kind_shown(kind: CardKind) -> Kind:
    return {"name": kind.name, "value": kind.value, "copies": kind.copies, "effect": kind.effect, "aim": kind.aim}


class LetterView(View):
    kinds: Sequence[Kind]
    piles: Sequence[Sequence[Laid]]
    aside: Sequence[Laid]
    unseen: Mapping[str, int]


class Aim(TypedDict):
    """What is yet to be told of the play at this line."""

    line: int
    targets: Sequence[int]
    guess: bool


class Guessed(TypedDict):
    line: int
    target: int | None
    guess: str | None
    hit: bool


class LetterNow(TypedDict):
    """A field is None where the readings disagree."""

    protected: Sequence[int]
    pile: int | None
    laid_as: str | None
    played: str | None
    target: int | None
    redrew: int | None
    halfway: int | None
    """Who may have laid the first of two cards for the Minister."""
    aim: Aim | None
    verdict: Guessed | None


class DeskStep(TypedDict):
    kind: str
    players: Sequence[int]
    others: NotRequired[Sequence[int]]
    dealt: NotRequired[bool]
    may_deny: NotRequired[bool]
    aim: NotRequired[Aim]


class LetterDesk(TypedDict):
    hands: Mapping[int, Sequence[str | None]]
    step: DeskStep
    possible: Sequence[str]


SHAPES = LetterView, LetterNow, LetterDesk
