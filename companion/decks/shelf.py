"""The decks that tablecop knows by name: the bundled ones, and those taught to it."""

import hashlib
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from companion.core.errors import RefusalError
from companion.core.events import fold
from companion.core.home import home
from companion.games.catalog import GAMES, Game
from vision.assets import DATASETS
from vision.capture.photos import jpeg
from vision.cards.deck import BACK, picture_files
from vision.errors import InputError
from vision.geometry import Picture

KITS = DATASETS / "kits"
ALIASES = {alias: card for game in GAMES.values() for alias, card in game.deck_shape.aliases.items()}
_NAME = re.compile(r"\w([\w '\u2019&()-]{0,38}[\w)])?")
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")


def checked_name(name: str) -> str:
    """A name that is a plain file name on every system."""
    # Hindi and Thai write vowels as marks, which a regular expression does not count as letters.
    letters = name[:1] + "".join("a" if unicodedata.category(letter).startswith("M") else letter for letter in name[1:])
    if not _NAME.fullmatch(letters) or _RESERVED_ON_WINDOWS.fullmatch(name) or name.startswith("__"):
        raise RefusalError("bad_name", name=repr(name[:50]))
    return unicodedata.normalize("NFC", name)


def shelf() -> dict[str, Path]:
    folders = [*sorted((DATASETS / "decks").glob("*")), *sorted((home() / "decks").glob("*"))]
    return {folder.name: folder for folder in folders if folder.is_dir() and not folder.name.startswith(".")}


def locate(deck: str) -> Path:
    """A deck's name, or its folder."""
    named = {fold(name): folder for name, folder in shelf().items()}
    if fold(deck) in named:
        return named[fold(deck)]
    if not Path(deck).expanduser().is_dir():
        raise InputError(f"there is no deck or folder called {deck!r}; `tablecop deck list` shows the decks")
    return Path(deck).expanduser().resolve()


def in_language(folder: Path, language: str) -> Path:
    """A bundled deck as it is printed in that language. The camera reads either by the same pictures."""
    translated = KITS / language / folder.name
    return translated if folder.parent == DATASETS / "decks" and translated.is_dir() else folder


def _corrections(folder: Path) -> Path:
    """Where pictures learned in play go: into a taught deck itself, and beside any deck that is not ours to change."""
    if folder.parent == home() / "decks":
        return folder
    key = folder.name if folder.parent == DATASETS / "decks" else hashlib.sha256(bytes(folder)).hexdigest()[:16]
    return home() / "learned" / key


def deck_files(folder: Path, game: Game, rule_set: str = "standard") -> dict[str, list[Path]]:
    """The pictures of a whole deck for this game, in the cards' natural order."""
    files = picture_files(folder, game.deck_shape.aliases)
    try:
        cards = game.deck_shape.cards(list(files), rule_set)
    except InputError as error:
        advice = game.deck_shape.folder_advice
        raise InputError(f"{folder} is not complete for {game.name}: {error}; {advice}") from None
    learned: dict[str, list[Path]] = {}
    if _corrections(folder) != folder:
        with suppress(InputError):
            learned = picture_files(_corrections(folder))
    return {card: files[card] + learned.get(card, []) for card in [*cards, BACK] if card in files}


def any_deck_files(folder: Path) -> dict[str, list[Path]]:
    """The pictures of a game's deck if this is one, else every picture in the folder."""
    games = playable(folder)
    return deck_files(folder, GAMES[next(iter(games))]) if games else picture_files(folder, ALIASES)


def playable(folder: Path) -> dict[str, list[str]]:
    """The rule sets of each game that this deck is complete for."""
    games: dict[str, list[str]] = {}
    for game in GAMES.values():
        for rule_set in game.rules.rule_sets:
            with suppress(InputError):
                deck_files(folder, game, rule_set)
                games.setdefault(game.name, []).append(rule_set)
    return games


def _add_picture(folder: Path, card: str, picture: Picture) -> None:
    names = (f"{card}.jpg" if copy == 1 else f"{card}.{copy}.jpg" for copy in range(1, 10_000))
    path = next(folder / name for name in names if not (folder / name).exists())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(jpeg(picture, quality=92))


def learn(folder: Path, card: str, picture: Picture) -> None:
    _add_picture(_corrections(folder), card, picture)


def new_deck_folder(name: str, out: Path | None = None) -> Path:
    if not (out or name):
        raise RefusalError("deck.nameless")
    folder = out or home() / "decks" / checked_name(name)
    if out is None and fold(name) in map(fold, shelf()):
        raise RefusalError("deck_exists", name=repr(name))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty; choose another folder")
    return folder


def save_deck(folder: Path, game: Game, cards: Sequence[tuple[str, Picture]]) -> None:
    """Write a whole deck, or nothing."""
    for card, _ in cards:
        for part in card.split("/", 1):
            checked_name(part)
    game.deck_shape.cards(list(dict(cards)), "standard")
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".", dir=folder.parent))
    try:
        (draft / "deck").mkdir()
        for card, picture in cards:
            _add_picture(draft / "deck", card, picture)
        if folder.exists():
            folder.rmdir()
        (draft / "deck").rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
