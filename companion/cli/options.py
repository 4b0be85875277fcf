"""Flags that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from companion.core.errors import RefusalError
from companion.core.terminal import text

if TYPE_CHECKING:
    from companion.live.setup import Setup

_QUOTES = ("''", '""', "\u2018\u2019", "\u201c\u201d")
DEFAULT_HOST, DEFAULT_PORT = "0.0.0.0", 8470
Game = Annotated[str | None, Option("--game", help=text("help.game"))]
Rules = Annotated[str | None, Option(help=text("help.rules"))]
Players = Annotated[str | None, Option(help=text("help.players"))]
Deck = Annotated[str | None, Option(help=text("help.deck"))]
Seats = Annotated[str | None, Option(help=text("help.seats"))]
House = Annotated[list[str] | None, Option("--option", help=text("help.option"))]
Model = Annotated[Path | None, Option(help=text("help.model"))]
Camera = Annotated[str | None, Option(help=text("help.camera"))]
Host = Annotated[str, Option(help=text("help.host"))]
Port = Annotated[int, Option(min=0, max=65535)]
Browser = Annotated[bool, Option(help=text("help.browser"))]
Json = Annotated[bool, Option("--json", help=text("help.json"))]


def _house_option(given: str) -> tuple[str, Any]:
    from companion.core import typed
    from companion.games.catalog import GAMES
    from companion.live.setup import Setup

    name, _, value = given.partition("=")
    if typed.option_name(name) not in typed.OPTIONS or not value:
        raise RefusalError("bad_option", choices=list(typed.OPTIONS), text=repr(given))
    option = typed.options({name: value})
    if option.get("policeman", "nobody") not in typed.POLICEMEN:
        raise RefusalError("option.choice", option="policeman", choices=list(typed.POLICEMEN))
    # Only the game that an option is for looks at its value.
    for game in GAMES:
        Setup(game=game, options=option).rules_header()
    return option.popitem()


def _unquoted(given: str) -> str:
    inner = given[1:-1]
    return inner.strip() if given[:1] + given[1:][-1:] in _QUOTES and given[0] not in inner else given


def _names(given: str) -> list[str]:
    """Some shells leave the quotes in."""
    names = [name.strip() for name in _unquoted(given.strip()).split(",") if name.strip()]
    if names and names[-1] == _unquoted(names[-1]) and re.search(r"(^|\s)(and|e|&)\s", names[-1]):
        raise RefusalError("two_names", name=repr(names[-1]))
    return list(map(_unquoted, names))


def chosen(
    base: "Setup",
    game: str | None,
    rules: str | None,
    players: str | None,
    deck: str | None,
    seats: str | None,
    house: list[str] | None,
) -> "Setup":
    """`base`, with whatever the flags say instead. Another deck brings the rules that it remembers."""
    from companion.decks.label import Label, read_label
    from companion.decks.shelf import locate, shelf
    from companion.games.catalog import game_named
    from companion.games.seats import parse_seats

    setup = base.model_copy(deep=True)
    if game and game_named(game).name != setup.game:
        setup.game, setup.rules, setup.deck, setup.options = game_named(game).name, "standard", None, {}
    if deck:
        folder = locate(deck)
        name = folder.name if shelf().get(folder.name) == folder else str(folder)
        remembers = name != setup.deck and not rules and read_label(folder) != Label()
        setup = setup.with_box(setup.game, name) if remembers else setup.model_copy(update={"deck": name})
    if players is not None:
        setup.players = _names(players)
        setup.seats = setup.seats if len(setup.seats) == len(setup.players) else []
    if seats is not None:
        setup.seats = parse_seats(seats)
        if players is None and len(setup.players) != len(setup.seats):
            setup.players = [f"Player {seat + 1}" for seat in range(len(setup.seats))]
    setup.rules = (rules or setup.rules).strip().casefold()
    setup.options |= dict(map(_house_option, house or ()))
    return setup
