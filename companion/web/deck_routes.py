"""The decks and their pictures, and teaching a new one."""

import io
import secrets
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field

from companion.core.errors import RefusalError
from companion.core.events import CardId
from companion.core.language import Speaker
from companion.decks.printing import print_deck
from companion.decks.shelf import ALIASES, in_language, new_deck_folder, playable, save_deck, shelf
from companion.decks.teaching import name_in_order, warnings
from companion.games.catalog import GAMES, game_named
from companion.live.session import Session
from companion.web.dependencies import Language, Table, Upload, picture_response
from vision.capture.photos import jpeg, read_photo
from vision.cards.deck import picture_files
from vision.cards.layout import cut_out, reading_order, rows_of_cards
from vision.geometry import Picture, Quad, area

router = APIRouter()
_MOST_PHOTOS = 24
_CORNERS = r"^-?\d{1,4}(,-?\d{1,4}){7}$"
Coordinate = Annotated[float, Field(ge=-2400, le=4800)]
Pixels = Annotated[int, Query(ge=50, le=1000)]
Corner = tuple[Coordinate, Coordinate]


class Outlined(BaseModel):
    photo: str
    corners: tuple[Corner, Corner, Corner, Corner]
    card: CardId | None = None


class Lesson(BaseModel):
    game: str
    name: str = ""
    cards: list[Outlined] = Field(max_length=240)


def _folders(session: Session) -> dict[str, Path]:
    seen = session.snapshot
    return shelf() | ({name: seen.setup.folder} if (name := seen.board["setup"]["deck"]) else {})


@router.get("/decks")
def decks(session: Table) -> dict[str, Any]:
    games = {
        game.name: {
            "deck": game.bundled_deck,
            "rules": {name: game.rules().most_players(name) for name in game.rules.rule_sets},
        }
        for game in GAMES.values()
    }
    return {"games": games, "decks": {name: playable(folder) for name, folder in _folders(session).items()}}


@lru_cache(maxsize=256)
def _small(path: Path, modified: float, size: int) -> bytes:
    return jpeg(read_photo(path, size)[0])


@router.get("/decks/{name}/{card:path}")
def card_picture(session: Table, language: Language, name: str, card: str, size: Pixels = 340) -> Response:
    folder = _folders(session).get(name)
    files = picture_files(in_language(folder, language), ALIASES).get(card) if folder else None
    return picture_response(_small(files[0], files[0].stat().st_mtime, size) if files else None, keep=True)


@router.get("/kits/{game}.pdf")
def print_kit(language: Language, game: str, paper: str = "a4") -> Response:
    print_deck(game_named(game), paper, pdf := io.BytesIO(), language, kit=True)
    return Response(pdf.getvalue(), media_type="application/pdf")


def _photo(request: Request, name: str) -> tuple[bytes, list[list[Quad]]]:
    photos: dict[str, tuple[bytes, list[list[Quad]]]] = request.app.state.teaching
    if name not in photos:
        raise RefusalError("photo_gone", 404)
    return photos[name]


@router.post("/teaching/photos")
def add_photo(request: Request, session: Table, upload: Upload) -> dict[str, Any]:
    """Find the cards in a photo, or with an empty body in what the camera sees."""
    frame = session.camera.frame
    photo = read_photo(upload)[0] if upload else frame if session.snapshot.picture.is_whole else None
    if photo is None:
        raise RefusalError("no_view", 409)
    name, photos = secrets.token_hex(8), request.app.state.teaching
    photos[name] = jpeg(photo, quality=95), rows_of_cards(session.camera.finder, photo)
    for oldest in list(photos)[:-_MOST_PHOTOS]:
        del photos[oldest]
    return {"photo": name, "width": photo.shape[1], "height": photo.shape[0]}


@router.get("/teaching/photos/{name}")
def photo(request: Request, name: str, corners: Annotated[str | None, Query(pattern=_CORNERS)] = None) -> Response:
    """The whole photo, or the card inside these corners."""
    packed = _photo(request, name)[0]
    if corners:
        packed = jpeg(cut_out(_unpacked(packed), np.array(corners.split(","), np.float32).reshape(4, 2)))
    return picture_response(packed, keep=True)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> Picture:
    return read_photo(packed)[0]


@router.post("/teaching/order")
def order(request: Request, game: Annotated[str, Body()], photos: Annotated[list[str], Body()]) -> list[dict[str, Any]]:
    found = name_in_order(game_named(game), [_photo(request, name)[1] for name in photos])
    return [{"photo": photos[one.photo], "corners": one.quad.tolist(), "card": one.card} for one in found]


@router.post("/teaching/names")
def names(lesson: Lesson) -> list[str | None]:
    """A name for each of these cards, going by where it lies."""
    rows = []
    for name in dict.fromkeys(card.photo for card in lesson.cards):
        own = [index for index, card in enumerate(lesson.cards) if card.photo == name]
        quads = [np.array(lesson.cards[index].corners, np.float32) for index in own]
        rows += [[own[place] for place in row] for row in reading_order(quads)]
    in_order = game_named(lesson.game).deck_shape.names_in_order([len(row) for row in rows])
    named = dict(zip((index for row in rows for index in row), in_order, strict=True))
    return [named[index] for index in range(len(lesson.cards))]


def _cut(request: Request, lesson: Lesson) -> list[tuple[str, Picture]]:
    cards = []
    for name in dict.fromkeys(card.photo for card in lesson.cards):
        picture = _unpacked(_photo(request, name)[0])
        for card in lesson.cards:
            if card.photo == name and card.card:
                if area(quad := np.array(card.corners, np.float32)) < 100:
                    raise RefusalError("flat_outline")
                cards.append((card.card, cut_out(picture, quad)))
    return cards


@router.post("/teaching/warnings")
def check(request: Request, language: Language, lesson: Lesson) -> list[str]:
    return [Speaker(language).say(note) for note in warnings(_cut(request, lesson))]


@router.post("/decks")
def save(request: Request, lesson: Lesson) -> dict[str, str]:
    folder = new_deck_folder(lesson.name.strip())
    save_deck(folder, game_named(lesson.game), _cut(request, lesson))
    return {"name": folder.name}
