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


@dataclass(frozen=True)
class Deck:
    folder: Path
    pictures: Mapping[str, list[Picture]]
    """One or more for each card id, and for `BACK` if the deck has it."""

    @property
    def cards(self) -> list[str]:
        return [card for card in self.pictures if card != BACK]


def _is_shown(name: str) -> bool:
    return not name.startswith((".", "__"))


def picture_files(folder: Path, aliases: Mapping[str, str] | None = None) -> dict[str, list[Path]]:
    """The files of each card id. Letter case, `.2` endings, hidden files and other kinds of file do not matter."""
    if not folder.is_dir():
        raise InputError(f"there is no deck folder {folder}; `tablecop deck list` shows the decks")
    known, files = _BACKS | dict(aliases or {}), dict[str, list[Path]]()
    # A deck that was unzipped often lies in a folder in a folder.
    while len(inside := [path for path in folder.iterdir() if _is_shown(path.name)]) == 1 and inside[0].is_dir():
        folder = inside[0]
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")], key=lambda p: (p.parent, len(p.stem), p.stem)):
        parts = path.relative_to(folder).with_suffix("").parts
        if path.suffix.lower() in SUFFIXES and path.is_file() and all(map(_is_shown, parts)):
            card = _COPY.sub("", unicodedata.normalize("NFC", "/".join(parts)).casefold()).strip()
            files.setdefault(known.get(card, card), []).append(path)
    if not files:
        raise InputError(f"{folder} has no card pictures; make a deck with `tablecop deck teach`")
    return dict(sorted(files.items()))


def load_deck(folder: Path, files: Mapping[str, list[Path]] | None = None) -> Deck:
    files = picture_files(folder) if files is None else files
    if sum(map(len, files.values())) > MOST_PICTURES:
        raise InputError(f"{folder} has more than {MOST_PICTURES} pictures; give the folder of one deck")
    return Deck(folder, {card: [read_photo(path, 420)[0] for path in paths] for card, paths in files.items()})
