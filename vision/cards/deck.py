"""A deck: a folder of upright card pictures."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vision.capture.photos import SUFFIXES, read_photo
from vision.errors import InputError
from vision.geometry import Picture

BACK = "back"
MOST_PICTURES = 600
_BACKS = {"retro": BACK, "dorso": BACK}
_COPY = re.compile(rf"(\.\d+| ?\(\d+\)|{'|'.join(map(re.escape, SUFFIXES))})+$")
"""What systems and people add to a file's name."""
_OF_THE_SYSTEM = re.compile(r"(?i)(folder|albumart.*)\.jpe?g|@eaDir")
"""The thumbnails that Windows and network disks leave in a folder of pictures."""


@dataclass(frozen=True)
class Deck:
    folder: Path
    pictures: Mapping[str, list[Picture]]
    """One or more for each card id, and for `BACK` if the deck has it."""

    @property
    def cards(self) -> list[str]:
        return [card for card in self.pictures if card != BACK]


def _is_shown(name: str) -> bool:
    return not (name.startswith((".", "__")) or _OF_THE_SYSTEM.fullmatch(name))


def _is_a_picture(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.is_file()


def contents(folder: Path) -> Path:
    """A deck that was unzipped often lies in a folder in a folder."""
    inside = [path for path in folder.iterdir() if _is_shown(path.name) and (path.is_dir() or _is_a_picture(path))]
    return contents(inside[0]) if len(inside) == 1 and inside[0].is_dir() else folder


def picture_files(folder: Path, aliases: Mapping[str, str] | None = None) -> dict[str, list[Path]]:
    """The files of each card id. Letter case, `.2` endings, hidden files and other kinds of file do not matter."""
    if not folder.is_dir():
        raise InputError("no_folder", name=folder)
    known, files = _BACKS | dict(aliases or {}), dict[str, list[Path]]()
    folder = contents(folder)
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")], key=lambda p: (p.parent, len(p.stem), p.stem)):
        parts = path.relative_to(folder).with_suffix("").parts
        if _is_a_picture(path) and all(map(_is_shown, path.relative_to(folder).parts)):
            card = _COPY.sub("", unicodedata.normalize("NFC", "/".join(parts)).casefold()).strip()
            files.setdefault(known.get(card, card), []).append(path)
    if not files:
        raise InputError("no_pictures", path=folder)
    return dict(sorted(files.items()))


def load_deck(folder: Path, files: Mapping[str, list[Path]] | None = None) -> Deck:
    files = picture_files(folder) if files is None else files
    if sum(map(len, files.values())) > MOST_PICTURES:
        raise InputError("many_pictures", path=folder, most=MOST_PICTURES)
    return Deck(folder, {card: [read_photo(path, 420)[0] for path in paths] for card, paths in files.items()})
