"""Teaching a deck. The page holds the outlines and their names, and the photos wait here."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field

from companion.core.errors import RefusalError
from companion.core.events import CardId
from companion.core.language import Speaker
from companion.decks import drafts
from companion.decks.keeping import free_name
from companion.decks.shelf import new_deck_folder, save_deck
from companion.decks.teaching import Layout, laid_out, turned, warnings
from companion.games.catalog import Game, game_named
from companion.live import boxes
from companion.web.dependencies import Language, Table, Upload, picture_response
from vision.capture.photos import jpeg
from vision.cards.layout import cut_out, reading_order, rows_of_cards
from vision.cards.sheets import MOST_CARDS
from vision.geometry import Picture, Quad, area

router = APIRouter()
_CORNERS = r"^-?\d{1,4}(,-?\d{1,4}){7}$"
Coordinate = Annotated[float, Field(ge=-2400, le=4800)]
Corner = tuple[Coordinate, Coordinate]


class Outlined(BaseModel):
    photo: str
    corners: tuple[Corner, Corner, Corner, Corner]
    card: CardId | None = None

    @property
    def quad(self) -> Quad:
        return np.array(self.corners, np.float32)


Outlines = Annotated[list[Outlined], Field(max_length=MOST_CARDS)]


class Lesson(BaseModel):
    game: str
    box: str = "standard"
    name: str = ""
    cards: Outlines

    def checked(self) -> Game:
        if self.box not in (game := game_named(self.game)).boxes:
            raise RefusalError("no_rules", game=game.name, name=repr(self.box[:50]), choices=list(game.boxes))
        return game

    @property
    def photos(self) -> list[str]:
        return list(dict.fromkeys(card.photo for card in self.cards))


def _kept(layout: Layout, is_upright: bool = False) -> dict[str, Any]:
    """`ways` are the quarter turns to choose from. A phone that is held flat saves its photo any way up."""
    name, (height, width) = drafts.keep(layout.picture), layout.picture.shape[:2]
    found = [quad.tolist() for row in layout.rows for quad in row]
    ways = [] if is_upright or not found else [1, 3, 0] if layout.is_sideways else [0, 2]
    return {"photo": name, "width": width, "height": height, "ways": ways, "found": found}


@router.post("/teaching/photos")
def add_photo(session: Table, upload: Upload, game: str = "love-letter") -> dict[str, Any]:
    """Find the cards in a photo or a PDF."""
    return _kept(laid_out(session.camera.finder, game_named(game), upload))


@router.post("/teaching/view")
def add_the_view(session: Table) -> dict[str, Any]:
    if (frame := session.camera.frame) is None or not session.snapshot.picture.is_whole:
        raise RefusalError("no_view", 409)
    return _kept(Layout(frame, rows_of_cards(session.camera.finder, frame)))


@router.post("/teaching/photos/{name}/turned")
def turn(name: str, quarters: Annotated[int, Body(ge=1, le=3)], cards: Annotated[Outlines, Body()]) -> dict[str, Any]:
    upright = _kept(turned(Layout(drafts.photo(name), [[card.quad for card in cards]]), quarters), is_upright=True)
    if upright["photo"] != name:
        drafts.drop(name)
    return upright


@router.get("/teaching/photos/{name}")
def photo(name: str, corners: Annotated[str | None, Query(pattern=_CORNERS)] = None) -> Response:
    """The whole photo, or the card inside these corners."""
    if corners is None:
        return picture_response(drafts.packed(name), keep=True)
    quad = np.array(corners.split(","), np.float32).reshape(4, 2)
    return picture_response(jpeg(cut_out(drafts.photo(name), quad)), keep=True)


@router.post("/teaching/names")
def names(lesson: Lesson) -> list[str | None]:
    """A name for each of these cards, going by where it lies."""
    rows = []
    for name in lesson.photos:
        own = [index for index, card in enumerate(lesson.cards) if card.photo == name]
        rows += [[own[place] for place in row] for row in reading_order([lesson.cards[index].quad for index in own])]
    in_order = lesson.checked().deck_shape.names_in_order([len(row) for row in rows], lesson.box)
    named = dict(zip((index for row in rows for index in row), in_order, strict=True))
    return [named[index] for index in range(len(lesson.cards))]


def _cut(lesson: Lesson) -> list[tuple[str, Picture]]:
    cards = []
    for number, name in enumerate(lesson.photos, 1):
        picture = drafts.photo(name, number)
        for card in lesson.cards:
            if card.photo == name and card.card:
                if area(card.quad) < 100:
                    raise RefusalError("flat_outline")
                cards.append((card.card, cut_out(picture, card.quad)))
    return cards


@router.post("/teaching/warnings")
def check(language: Language, lesson: Lesson) -> dict[str, Any]:
    """With the box that the cards turn out to be from."""
    game, cards = lesson.checked(), _cut(lesson)
    naming = game.boxes[box := game.deck_shape.box_of(dict(cards)) or lesson.box]
    notes = [Speaker(language, naming=naming).say(one) for one in warnings(game, cards, lesson.box)]
    return {"box": box, "naming": naming, "notes": notes}


@router.get("/teaching/name")
def offered_name(wanted: Annotated[str, Query(max_length=40)]) -> str:
    return free_name(wanted)


@router.post("/decks")
def save(session: Table, lesson: Lesson) -> dict[str, str]:
    save_deck(folder := new_deck_folder(lesson.name.strip()), lesson.checked(), _cut(lesson), lesson.box)
    for name in lesson.photos:
        drafts.drop(name)
    session.change(boxes.look_again, folder)
    return {"name": folder.name}
