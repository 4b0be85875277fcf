"""The events of a game record. One list of them is the whole truth of a match."""

import json
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

RECORD_VERSION = 1
LONGEST_NAME = 40
UNANNOUNCED = "referee"
"""The `source` of a deal that only the cards have shown."""
IMPLIED = "play"
"""The `source` of a deal that nobody announced either, but that a play after `end` makes certain."""
MARKS = "tablecop marks"
LET_GO, REVEALED = "let go", "revealed"
"""The policeman let the call at this event go; the phone that showed this hand lets the table see it."""


def fold(name: str) -> str:
    """The spelling in which card names are compared."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _printable(name: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise ValueError("a name cannot hold control characters")
    return name


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME), AfterValidator(_printable)
]
CardId = Annotated[str, StringConstraints(min_length=1, max_length=160), AfterValidator(fold)]
Cards = Annotated[tuple[CardId, ...], Field(max_length=200)]
Player = Annotated[int, Field(ge=0)]
Players = Annotated[tuple[Player, ...], Field(max_length=24)]
Line = Annotated[int, Field(ge=1)]


class _Event(BaseModel):
    # Fields from other programs are kept, so that a record survives import and export whole.
    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False)

    event: str
    t: float | None = None
    source: str | None = Field(default=None, max_length=20)
    """`camera` or `phone` where the event may be a misreading or one of an incomplete series."""
    marks: tuple[str, ...] = Field(default=(), alias="tablecop marks")
    """They are stored beside the event, and are in no record."""

    def known(self) -> dict[str, Any]:
        """The fields that tablecop understands, as JSON has them."""
        values = {field.alias or name: self.__dict__[name] for name, field in type(self).model_fields.items()}
        del values[MARKS]
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items() if v is not None}

    def written(self) -> dict[str, Any]:
        return self.known() | {name: value for name, value in (self.model_extra or {}).items() if value is not None}

    def as_line(self) -> bytes:
        """As a record has it. Half an emoji cannot be written as UTF-8, and becomes a question mark."""
        return json.dumps(self.written(), ensure_ascii=False).encode(errors="replace") + b"\n"


class Header(_Event):
    event: Literal["game"] = "game"
    version: int = Field(default=RECORD_VERSION, ge=1)
    game: CardId
    rules: Annotated[CardId, Field(coerce_numbers_to_str=True)] = "standard"
    players: Annotated[tuple[Name, ...], Field(max_length=24)]
    options: dict[str, Any] | None = None
    families: int | None = Field(default=None, ge=2, le=20)
    members: int | None = Field(default=None, ge=2, le=10)

    def option(self, name: str, default: Any = None) -> Any:
        return (self.options or {}).get(name, default)


class Deal(_Event):
    event: Literal["round"] = "round"
    players: Players | None = None
    """Who sits in from this round on, clockwise, where that changes."""
    unsure: bool | None = None
    """Nobody announced it, and the next play may still belong to the round before."""


class End(_Event):
    event: Literal["end"] = "end"
    abandoned: bool | None = None


class Answer(_Event):
    event: Literal["answer"] = "answer"
    winners: Players
    spy: Player | None = None


class Ruling(_Event):
    event: Literal["ruling"] = "ruling"
    line: Line
    choice: Literal["take-back", "out", "play-on"]
    player: Player | None = None
    """Which suspect goes out, where the call names several."""
    from_fault: bool | None = None
    """In Happy Families, what is taken back starts at the lie, and not at the ask that proved it."""
    stands: bool | None = None
    """The hands that proved its call were left out of the record. It needs none, and takes back from `line` on."""


class Confirm(_Event):
    """The table agrees that the record is right and complete up to the call at `line`."""

    event: Literal["confirm"] = "confirm"
    line: Line
    player: Player | None = None
    """With this, it is only that player agreeing with what a camera read of their hand."""


class Challenge(_Event):
    """Somebody doubts the play at `line`, and says what was announced with it."""

    event: Literal["challenge"] = "challenge"
    line: Line
    target: Player | None = None
    guess: CardId | None = None
    out: bool | None = None
    """Whether the card that came next put its player out."""


class Adjust(_Event):
    """The table changes a score: a head start, a penalty, or a round that was not watched."""

    event: Literal["adjust"] = "adjust"
    player: Player
    by: int = Field(ge=-999, le=999)


class Draw(_Event):
    event: Literal["draw"] = "draw"
    player: Player | None = None


class Opener(_Event):
    """What a round can begin with."""

    opens: bool | None = None
    """True if it may be the first of a deal that nobody announced, and false if the table has said that it is not."""


class Hand(Opener):
    event: Literal["hand"] = "hand"
    player: Player
    cards: Cards
    tapped: bool | None = None
    """The player named these cards and nobody saw them, so they are only a claim."""
    drawn: bool | None = None
    """`cards` is not the whole hand, but the one card that has just come to it."""
    held: bool | None = None
    """`cards` is one card of the hand. It may be new, or have been shown before."""
    disputed: bool | None = None
    """The referee had another card, and its player put this one in its place."""
    counts_for: int | None = Field(default=None, ge=0)
    """The referee forgets it after so many of its round's plays and hands, itself included."""

    @property
    def is_open_to_dispute(self) -> bool:
        """A camera can misread, and a finger can slip on a single card. A card that was fixed once is final."""
        return self.source == "camera" or bool(self.held and not self.disputed)


class Aside(Opener):
    event: Literal["aside"] = "aside"
    card: CardId


class Card(Opener):
    event: Literal["card"] = "card"
    player: Player
    card: CardId
    role: Literal["play", "discard", "show"] | None = Field(default=None, alias="as")
    target: Player | None = None
    guess: CardId | None = None
    unsure: bool | None = None
    """It went onto a pile that all share, and may be another player's."""
    stayed_in: bool | None = None
    """Its player did not lose to the Guard or Baron before it, which leaves open whether it was played or shown."""
    contested: bool | None = None
    """The camera has another account of the round, nearly as likely and with another result."""


class Ask(Opener):
    event: Literal["ask"] = "ask"
    player: Player
    target: Player
    card: CardId
    given: bool
    lucky: bool | None = None


class Family(Opener):
    event: Literal["family"] = "family"
    player: Player
    family: CardId
    cards: Cards | None = None


class Gap(_Event):
    """Something went unseen here: asks in Happy Families, and one card of `player` in Love Letter."""

    event: Literal["gap"] = "gap"
    player: Player | None = None


class PileEmpty(Opener):
    event: Literal["pile-empty"] = "pile-empty"
    settled: bool | None = None
    """Its last card completed no family that has yet to go down."""


Reference = Ruling | Confirm | Challenge
"""The events that point at an earlier line."""
Event = Deal | End | Answer | Adjust | Reference | Draw | Hand | Aside | Card | Ask | Family | Gap | PileEmpty
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


def is_a_play(event: Event) -> bool:
    """Whether it happened at the table for all to see, and so shows that a round is under way."""
    return isinstance(event, Aside | Card | Ask | Family)


def counts_for_nothing(event: Event) -> bool:
    return isinstance(event, Hand) and event.counts_for == 0


def is_a_step(event: Event) -> bool:
    """Whether it is one of the events by which a hand's `counts_for` is counted."""
    return isinstance(event, Opener | Challenge | Gap)


def _players_by_field(event: Event) -> dict[str, Any]:
    fields = ("player", "target", "spy", "winners", "players")
    return {field: value for field in fields if (value := event.__dict__.get(field)) is not None}


def players_in(event: Event) -> list[int]:
    """Every player index that an event names."""
    return [p for value in _players_by_field(event).values() for p in ([value] if isinstance(value, int) else value)]


def renumbered(event: Event, seated: tuple[int, ...]) -> Event:
    """For a new match of the `seated` players alone."""
    named = _players_by_field(event).items()
    return event.model_copy(
        update={k: seated.index(v) if isinstance(v, int) else tuple(map(seated.index, v)) for k, v in named}
    )
