"""The boxes and decks to choose from, and their pictures."""

import io
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response

from companion.decks.printing import print_deck
from companion.decks.shelf import ALIASES, every_deck, in_language, is_bundled, playable, shelf
from companion.games.catalog import GAMES, game_named
from companion.live import boxes
from companion.live.session import Session
from companion.web.dependencies import Language, Table, picture_response
from vision.capture.photos import jpeg, read_photo
from vision.cards.deck import picture_files
from vision.errors import InputError

router = APIRouter()
Pixels = Annotated[int, Query(ge=50, le=1000)]


def _in_play(session: Session) -> dict[str, Path]:
    """It may be a folder that the command was given."""
    seen = session.snapshot
    return {name: seen.setup.folder} if (name := seen.board["setup"]["deck"]) else {}


def _cover(folder: Path) -> str | None:
    with suppress(InputError):
        return max(picture_files(folder, ALIASES), key=lambda card: card == "princess")
    return None


@router.get("/decks")
def decks(session: Table) -> dict[str, Any]:
    games = {
        game.name: {
            "deck": game.bundled_deck,
            "rules": {name: game.rules().most_players(name) for name in game.rules.rule_sets},
            "boxes": [
                {"box": box, "naming": naming, "cards": game.deck_shape.choices(box)}
                for box, naming in game.boxes.items()
            ],
        }
        for game in GAMES.values()
    }
    listed = [
        {"name": name, "games": playable(folder), "bundled": is_bundled(folder), "cover": _cover(folder)}
        | {"on_the_shelf": shelf().get(name) == folder}
        for name, folder in (shelf() | _in_play(session)).items()
    ]
    return {"games": games, "decks": listed}


@router.put("/box")
def choose(session: Table, game: Annotated[str, Body()], deck: Annotated[str, Body()]) -> None:
    session.change(boxes.choose, game, deck)


@router.put("/match/deck")
def change_deck(session: Table, deck: Annotated[str, Body(embed=True)]) -> None:
    session.change(boxes.change_in_play, deck)


@lru_cache(maxsize=256)
def _small(path: Path, modified: int, size: int) -> bytes:
    return jpeg(read_photo(path, size)[0])


def small_picture(path: Path | None, size: int) -> Response:
    return picture_response(_small(path, path.stat().st_mtime_ns, size) if path else None, keep=True)


@router.get("/decks/{name}/{card:path}")
def card_picture(session: Table, language: Language, name: str, card: str, size: Pixels = 340) -> Response:
    folder = (every_deck() | _in_play(session)).get(name)
    files = picture_files(in_language(folder, language), ALIASES).get(card) if folder else None
    return small_picture(files[0] if files else None, size)


@router.get("/kits/{game}.pdf")
def print_kit(language: Language, game: str, paper: str = "a4") -> Response:
    print_deck(game_named(game), paper, pdf := io.BytesIO(), language, kit=True)
    return Response(pdf.getvalue(), media_type="application/pdf")
