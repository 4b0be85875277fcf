"""The choices made before a match."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from companion.core.errors import IllegalEventError
from companion.core.events import Header
from companion.core.record import complaint
from companion.decks.shelf import deck_files, locate
from companion.games.catalog import game_named, start_referee
from companion.games.seats import Place, evenly_spaced
from vision.cards.deck import BACK, Deck, load_deck
from vision.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]
Places = Annotated[list[tuple[Share, Share]], Field(max_length=24)]


class Setup(BaseModel):
    game: str = "love-letter"
    rules: str = "standard"
    players: list[str] = Field(default=[], max_length=24)
    deck: str | None = None
    """A name or a folder; the game's bundled deck if none."""
    seats: Places = []
    options: dict[str, str | int | bool] = Field(default={}, max_length=20)

    @property
    def folder(self) -> Path:
        return locate(self.deck or game_named(self.game).bundled_deck)

    def files(self) -> dict[str, list[Path]]:
        game = game_named(self.game)
        if self.rules.casefold() not in game.rules.rule_sets:
            raise InputError(
                f"{game.name} has no rules called {self.rules!r}; choose from {', '.join(game.rules.rule_sets)}"
            )
        return deck_files(self.folder, game, self.rules.casefold())

    def cards(self) -> list[str]:
        return [card for card in self.files() if card != BACK]

    def load_deck(self) -> Deck:
        return load_deck(self.folder, self.files())

    def places(self) -> list[Place]:
        if self.seats and len(self.seats) != len(self.players):
            raise InputError(f"there are {len(self.players)} players and {len(self.seats)} seats; give one for each")
        return self.seats or evenly_spaced(len(self.players))

    def header(self) -> Header:
        fields: dict[str, Any] = self.model_dump(include={"game", "rules", "players"})
        fields |= {"options": self.options or None, **game_named(self.game).deck_shape.header_fields(self.cards())}
        try:
            header = Header.model_validate(fields)
            referee = start_referee(header)
            referee.check_seating(referee.seated)
        except ValidationError as error:
            raise InputError(complaint(error.errors())) from None
        except IllegalEventError as error:
            raise InputError(str(error)) from None
        if len({name.casefold() for name in header.players}) < len(header.players):
            raise InputError("two players have the same name; add a letter to one")
        return header
