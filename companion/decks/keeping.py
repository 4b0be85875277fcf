"""Looking after a deck: its pictures one by one, and the whole of it as a zip file."""

import hashlib
import io
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from companion.core.errors import RefusalError
from companion.core.events import fold
from companion.core.home import home
from companion.decks import shelf
from companion.decks.label import FILE, read_label, write_label
from companion.games.catalog import GAMES
from vision.capture.photos import read_photo
from vision.cards.deck import BACK, MOST_PICTURES, contents, picture_files
from vision.errors import InputError
from vision.geometry import Picture

_MOST_UNPACKED = 200
"""Megabytes."""


class Kept(NamedTuple):
    card: str
    path: Path
    id: str
    """It changes with the file, so that a page cannot remove what it has not seen."""


def pictures(folder: Path) -> list[Kept]:
    """Also of a deck that is not whole, which can then be mended."""
    files: dict[str, list[Path]] = {}
    with suppress(InputError):
        files = shelf.any_deck_files(folder)
    return [
        Kept(card, path, hashlib.sha256(bytes(path) + b"%d" % path.stat().st_mtime_ns).hexdigest()[:16])
        for card, paths in files.items()
        for path in paths
    ]


def picture(folder: Path, picture_id: str) -> Kept:
    if not (found := next((one for one in pictures(folder) if one.id == picture_id), None)):
        raise RefusalError("no_picture", 404)
    return found


def other_cards(folder: Path, kept: Kept) -> dict[str, list[Picture]]:
    """Less any picture that cannot be read, which may be why the deck is being mended."""
    others: dict[str, list[Picture]] = {}
    for card, path, _ in pictures(folder):
        with suppress(InputError):
            others |= {card: [read_photo(path, 420)[0]]} if card not in (kept.card, *others) else {}
    return others


def may_change(kept: Kept) -> bool:
    return kept.path.is_relative_to(home())


def _checked(kept: Kept) -> Path:
    if not may_change(kept):
        raise RefusalError("deck.not_ours")
    return kept.path


def replace_picture(kept: Kept, new: Picture) -> None:
    old = _checked(kept)
    shelf.write_card(path := old if old.suffix == ".jpg" else shelf.unused_path(old.parent, old.stem), new)
    if path != old:
        old.unlink()


def is_spare(kept: Kept, among: list[Kept]) -> bool:
    return kept.card == BACK or sum(one.card == kept.card for one in among) > 1


def remove_picture(folder: Path, kept: Kept) -> None:
    if not is_spare(kept, pictures(folder)):
        raise RefusalError("deck.only_picture")
    _checked(kept).unlink()


def exported(folder: Path) -> bytes:
    copies = {kept.card: count(1) for kept in pictures(folder)}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", strict_timestamps=False) as archive:
        for card, path, _ in pictures(folder):
            archive.write(path, f"{card}.{next(copies[card])}{path.suffix}")
        if (label := contents(folder) / FILE).exists():
            archive.write(label, FILE)
    return packed.getvalue()


def _unpack(content: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content), metadata_encoding="utf-8") as archive:
            items = archive.infolist()
            if len(items) > 4 * MOST_PICTURES or sum(item.file_size for item in items) > _MOST_UNPACKED * 10**6:
                raise RefusalError("deck.too_large", most=MOST_PICTURES, size=_MOST_UNPACKED)
            archive.extractall(folder)
    except UnicodeDecodeError:
        raise RefusalError("deck.zip_names") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):  # The last is for a password.
        raise RefusalError("deck.not_a_zip") from None


def _whole_deck(folder: Path) -> dict[str, list[Path]]:
    """Or why it is none, for the game that it looks like."""
    try:
        found = picture_files(folder, shelf.ALIASES)
    except InputError:
        raise RefusalError("deck.empty_zip") from None
    game = GAMES["happy-families" if 2 * sum("/" in card for card in found) > len(found) else "love-letter"]
    if not shelf.playable(folder):
        game.deck_shape.cards(list(found), "standard")
    if sum(map(len, (files := shelf.any_deck_files(folder)).values())) > MOST_PICTURES:
        raise RefusalError("deck.too_large", most=MOST_PICTURES, size=_MOST_UNPACKED)
    return files


def free_name(wanted: str) -> str:
    taken = set(map(fold, shelf.every_deck()))
    names = (wanted if copy == 1 else f"{wanted[:36].strip()} {copy}" for copy in count(1))
    return next(name for name in names if fold(name) not in taken)


def import_deck(content: bytes, file_name: str) -> Path:
    """Under the file's name, or the nearest that is allowed and free."""
    name = " ".join(shelf.NOT_IN_A_NAME.sub(" ", Path(file_name).stem).split())[:40].strip(" -_&'(")
    folder = shelf.new_deck_folder(free_name(name or "deck"))
    with tempfile.TemporaryDirectory() as scratch, shelf.drafting(folder) as draft:
        _unpack(content, unpacked := Path(scratch))
        for card, paths in _whole_deck(unpacked).items():
            for path in paths:
                try:
                    read_photo(path.read_bytes(), 64)
                except InputError as error:
                    raise RefusalError("in_file", path=path.relative_to(contents(unpacked)), cause=error) from None
                shutil.copyfile(path, shelf.unused_path(draft, card, path.suffix))
        write_label(draft, read_label(unpacked))
    return folder
