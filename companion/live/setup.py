"""The choices made before a match."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from companion.core import typed
from companion.core.errors import RefusalError, complaint
from companion.core.events import Header
from companion.core.language import namings
from companion.core.names import name_key, tidy_name
from companion.core.store import Store
from companion.decks.label import Label, box_of, read_label, unusable, write_label
from companion.decks.shelf import deck_files, is_bundled, is_taught, locate, shelf
from companion.games.catalog import GAMES, game_named, start_referee
from companion.games.seats import Place, evenly_spaced
from vision.cards.deck import BACK, Deck, load_deck
from vision.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]
Places = Annotated[list[tuple[Share, Share]], Field(max_length=24)]
_OF_THE_TABLE = ("checks", "guide", "policeman", "score_only")
"""These options go with the people. The others go with the box."""


def naming_of(folder: Path) -> str:
    """Under which the language files have the names that this deck prints."""
    box = box_of(folder)
    return next((game.boxes[box] for game in GAMES.values() if box in game.boxes), "")


class Setup(BaseModel):
    game: str = "love-letter"
    rules: str = "standard"
    players: list[str] = Field(default=[], max_length=24)
    deck: str | None = None
    """A name or a folder; the game's bundled deck if none."""
    seats: Places = []
    options: dict[str, str | int | bool] = Field(default={}, max_length=20)
    scores: list[Annotated[int, Field(ge=0, le=99)]] = Field(default=[], max_length=24)
    """Head starts, for this match alone."""

    @property
    def folder(self) -> Path:
        return locate(self.deck or game_named(self.game).bundled_deck)

    @property
    def naming(self) -> str:
        """Rules that give the cards names of their own do so with any deck."""
        return self.rules if self.rules in namings() else naming_of(self.folder)

    @property
    def suits_its_box(self) -> bool:
        """Cards that have names of their own have rules of their own printed on them too."""
        box = box_of(self.folder)
        return is_bundled(self.folder) or box == self.rules or not {box, self.rules} & set(namings())

    def with_box(self, game: str, deck: str | None) -> "Setup":
        """With the rules that this deck remembers, or else those that its cards stand for."""
        kept = {
            name: value
            for name, value in self.options.items()
            if name in _OF_THE_TABLE or (game == self.game and name == "gentle")
        }
        plain = self.model_copy(update={"game": game, "deck": deck, "rules": "standard", "options": kept})
        label, cards = read_label(plain.folder), plain.cards()
        rules = (
            label.rules
            or label.box
            or (None if is_bundled(plain.folder) else game_named(game).deck_shape.box_of(cards))
        )
        boxed = plain.model_copy(update={"rules": rules or "standard", "options": label.options | kept})
        try:
            boxed.cards()
        except InputError as error:
            raise unusable(plain.folder, error) from None
        return boxed

    def remember_in_the_deck(self) -> None:
        options = {name: value for name, value in self.options.items() if name not in (*_OF_THE_TABLE, "gentle")}
        if is_taught(self.folder):
            with suppress(OSError):  # The match has started, and that matters more.
                write_label(self.folder, Label(box=box_of(self.folder) or None, rules=self.rules, options=options))

    def files(self) -> dict[str, list[Path]]:
        return deck_files(self.folder, game_named(self.game), self.rules_header().rules)

    def cards(self) -> list[str]:
        return [card for card in self.files() if card != BACK]

    def load_deck(self) -> Deck:
        return load_deck(self.folder, self.files())

    def other_decks(self) -> list[Deck]:
        """Those on the shelf with which the same match could be played."""
        shape, decks = game_named(self.game).deck_shape, []
        for other in (
            self.model_copy(update={"deck": name}) for name, folder in shelf().items() if folder != self.folder
        ):
            with suppress(InputError):
                if other.suits_its_box and shape.header_fields(other.cards()) == shape.header_fields(self.cards()):
                    decks.append(other.load_deck())
        return decks

    def places(self) -> list[Place]:
        if self.seats and len(self.seats) != len(self.players):
            raise RefusalError("seats", players=len(self.players), seats=len(self.seats))
        return self.seats or evenly_spaced(len(self.players))

    def rules_header(self, **more: Any) -> Header:
        """A header with the game, rules and options, once they have been checked."""
        fields = {"game": self.game, "rules": self.rules, "players": (), "options": typed.options(self.options) or None}
        try:
            return start_referee(Header.model_validate(fields | more)).header
        except ValidationError as error:
            raise complaint(error.errors()) from None

    def header(self) -> Header:
        shape = game_named(self.game).deck_shape.header_fields(self.cards())
        referee = start_referee(self.rules_header(players=[tidy_name(name) for name in self.players], **shape))
        referee.check_seating(referee.seated)
        if len(set(map(name_key, referee.header.players))) < len(self.players):
            raise RefusalError("same_name")
        return referee.header


def remembered(store: Store, name: str) -> Setup:
    try:
        setup = Setup.model_validate(store.setting(name, {}))
        setup.rules_header()
        setup.places()
    except (ValidationError, RefusalError):
        store.damaged.add(name)
        return Setup()
    return setup
