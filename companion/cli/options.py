"""Flags that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from vision.errors import InputError

if TYPE_CHECKING:
    from companion.live.setup import Setup

_QUOTES = ("''", '""', "\u2018\u2019", "\u201c\u201d")
DEFAULT_HOST, DEFAULT_PORT = "0.0.0.0", 8470
Game = Annotated[str | None, Option("--game", help="love-letter or happy-families.")]
Rules = Annotated[str | None, Option(help="standard, aeg or 2019; for Happy Families, standard or last-family.")]
Players = Annotated[str | None, Option(help="Names, clockwise: Ada,Bo,Cy.")]
Deck = Annotated[str | None, Option(help="A deck's name or folder.")]
Seats = Annotated[str | None, Option(help='Where each player\'s cards lie in the picture: "0.5,0.84 0.5,0.16".')]
House = Annotated[list[str] | None, Option("--option", help="A house option as NAME=VALUE, such as checks=full.")]
Model = Annotated[Path | None, Option(help="A card finder made by `tablecop train`.")]
Camera = Annotated[
    str | None, Option(help="A webcam's index or name, an RTSP or MJPEG address, a video, phone or none.")
]
Host = Annotated[str, Option(help="The address to listen on.")]
Port = Annotated[int, Option(min=0, max=65535)]
Browser = Annotated[bool, Option(help="Open this computer's browser.")]
Json = Annotated[bool, Option("--json", help="One line of JSON for each file.")]


def _house_option(text: str) -> tuple[str, Any]:
    from companion.core import typed
    from companion.games.catalog import GAMES
    from companion.live.setup import Setup

    name, _, value = text.partition("=")
    if typed.option_name(name) not in typed.OPTIONS or not value:
        raise InputError(f"--option takes NAME=VALUE, where NAME is one of {', '.join(typed.OPTIONS)}; not {text!r}")
    option = typed.options({name: value})
    if option.get("policeman", "nobody") not in typed.POLICEMEN:
        raise InputError(f"the option 'policeman' must be one of {', '.join(typed.POLICEMEN)}")
    # Only the game that an option is for looks at its value.
    for game in GAMES:
        Setup(game=game, options=option).rules_header()
    return option.popitem()


def _unquoted(text: str) -> str:
    inner = text[1:-1]
    return inner.strip() if text[:1] + text[1:][-1:] in _QUOTES and text[0] not in inner else text


def _names(text: str) -> list[str]:
    """Some shells leave the quotes in."""
    names = [name.strip() for name in _unquoted(text.strip()).split(",") if name.strip()]
    if names and names[-1] == _unquoted(names[-1]) and re.search(r"(^|\s)(and|e|&)\s", names[-1]):
        raise InputError(f"--players takes a comma between names; if {names[-1]!r} is one player, put it in quotes")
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
    """`base`, with whatever the flags say instead."""
    from companion.decks.shelf import locate, shelf
    from companion.games.catalog import game_named
    from companion.games.seats import parse_seats

    setup = base.model_copy(deep=True)
    if game and game_named(game).name != setup.game:
        setup.game, setup.rules, setup.deck, setup.options = game_named(game).name, "standard", None, {}
    if deck:
        folder = locate(deck)
        setup.deck = folder.name if shelf().get(folder.name) == folder else str(folder)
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
