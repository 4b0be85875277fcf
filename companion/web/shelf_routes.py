"""Seeing, mending, renaming, exporting, importing and deleting a deck."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Body, Response

from companion.core.errors import RefusalError
from companion.core.language import Speaker
from companion.decks import keeping
from companion.decks.shelf import is_taught, shelf
from companion.decks.teaching import one_card, twin_of
from companion.live import boxes
from companion.live.setup import naming_of
from companion.web.deck_routes import Pixels, small_picture
from companion.web.dependencies import Language, Table, Upload
from vision.capture.photos import read_photo

router = APIRouter(prefix="/shelf")


def _folder(deck: str) -> Path:
    if deck not in shelf():
        raise RefusalError("no_deck", 404, name=repr(deck[:50]))
    return shelf()[deck]


@router.get("")
def see(deck: str) -> dict[str, Any]:
    kept = keeping.pictures(folder := _folder(deck))
    pictures = [
        {"card": one.card, "id": one.id, "own": keeping.may_change(one), "spare": keeping.is_spare(one, kept)}
        for one in kept
    ]
    return {"own": is_taught(folder), "naming": naming_of(folder), "pictures": pictures}


@router.post("")
def import_deck(session: Table, content: Upload, file: str) -> dict[str, str]:
    folder = keeping.import_deck(content, file)
    session.change(boxes.look_again, folder)
    return {"name": folder.name}


@router.put("")
def rename(session: Table, deck: str, name: Annotated[str, Body(embed=True)]) -> dict[str, str]:
    return {"name": boxes.rename(session, _folder(deck), name.strip())}


@router.delete("")
def delete(session: Table, deck: str) -> None:
    boxes.delete(session, _folder(deck))


@router.get("/export")
def export(deck: str) -> Response:
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(deck, safe='')}.zip"}
    return Response(keeping.exported(_folder(deck)), media_type="application/zip", headers=saved_as)


@router.get("/picture")
def picture(deck: str, picture: str, size: Pixels = 340) -> Response:
    return small_picture(keeping.picture(_folder(deck), picture).path, size)


@router.put("/picture")
def replace_picture(
    session: Table, deck: str, picture: str, photo: Upload, language: Language, sure: bool = False
) -> None:
    kept = keeping.picture(folder := _folder(deck), picture)
    new = one_card(session.camera.finder, read_photo(photo)[0])
    if not sure and (twin := twin_of(new, keeping.other_cards(folder, kept))):
        name = Speaker(language, naming=naming_of(folder)).card(twin)
        raise RefusalError("deck.alike", 409, card=name)
    keeping.replace_picture(kept, new)
    session.change(boxes.look_again, folder)


@router.delete("/picture")
def remove_picture(session: Table, deck: str, picture: str) -> None:
    keeping.remove_picture(folder := _folder(deck), keeping.picture(folder, picture))
    session.change(boxes.look_again, folder)
