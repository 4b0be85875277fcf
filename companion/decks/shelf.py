"""The decks that tablecop knows by name: the bundled ones, and those taught to it."""

import hashlib
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from companion.core.errors import RefusalError
from companion.core.events import fold
from companion.core.home import home
from companion.core.language import namings
from companion.decks.label import Label, box_of, write_label
from companion.games.catalog import GAMES, Game
from companion.games.love_letter.editions import ITALIAN
from vision.assets import DATASETS
from vision.capture.photos import jpeg
from vision.cards.deck import BACK, Deck, contents, load_deck, picture_files
from vision.errors import InputError
from vision.geometry import Picture

KITS = DATASETS / "kits"
ALIASES = {alias: card for game in GAMES.values() for alias, card in game.deck_shape.aliases.items()}
_PRINTINGS = {"court": ["court-first"], "court-first": ["court"]}
"""The same bundled deck in its other designs."""
_NAME = re.compile(r"\w([\w '\u2019&()-]{0,38}[\w)])?")
NOT_IN_A_NAME = re.compile(r"[^\w '\u2019&()-]")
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


def every_deck() -> dict[str, Path]:
    """With those that were deleted, and are kept for as long as a match was played with them."""
    return {folder.name: folder for folder in (home() / "retired").glob("*")} | shelf()


def drop_retired(needed: Collection[str | None]) -> None:
    for folder in (home() / "retired").glob("*"):
        if folder.name not in needed:
            shutil.rmtree(folder, ignore_errors=True)


def is_bundled(folder: Path) -> bool:
    return folder.parent == DATASETS / "decks"


def is_retired(folder: Path) -> bool:
    return folder.parent == home() / "retired"


def is_taught(folder: Path) -> bool:
    """Only such a deck is ours to change."""
    return folder.parent == home() / "decks" or is_retired(folder)


def other_printings(deck: Deck) -> list[Deck]:
    folders = [deck.folder.with_name(name) for name in _PRINTINGS.get(deck.folder.name, ()) if is_bundled(deck.folder)]
    return [load_deck(folder, any_deck_files(folder)) for folder in folders]


def locate(deck: str) -> Path:
    """A deck's name, or its folder."""
    named = {fold(name): folder for name, folder in every_deck().items()}
    if fold(deck) in named:
        return named[fold(deck)]
    if not Path(deck).expanduser().is_dir():
        raise RefusalError("no_folder", name=repr(deck))
    return Path(deck).expanduser().resolve()


def in_language(folder: Path, language: str) -> Path:
    """A bundled deck as it is printed in that language. The camera reads either by the same pictures."""
    translated = KITS / language / folder.name
    return translated if is_bundled(folder) and translated.is_dir() else folder


def _corrections(folder: Path) -> Path:
    """Where pictures learned in play go: into a taught deck itself, and beside any deck that is not ours to change."""
    if is_taught(folder):
        return contents(folder)
    key = folder.name if is_bundled(folder) else hashlib.sha256(bytes(folder)).hexdigest()[:16]
    return home() / "learned" / key


def deck_files(folder: Path, game: Game, rule_set: str = "standard") -> dict[str, list[Path]]:
    """The pictures of a whole deck for this game, in the cards' natural order."""
    files = picture_files(folder, game.deck_shape.aliases)
    try:
        cards = game.deck_shape.cards(list(files), rule_set)
    except InputError as error:
        raise RefusalError(f"incomplete.{game.name}", path=folder, cause=error) from None
    learned: dict[str, list[Path]] = {}
    if not is_taught(folder):
        with suppress(InputError):
            learned = picture_files(_corrections(folder))
    return {card: files[card] + learned.get(card, []) for card in [*cards, BACK] if card in files}


def any_deck_files(folder: Path) -> dict[str, list[Path]]:
    """The pictures of a game's deck if this is one, else every picture in the folder."""
    games = playable(folder)
    return deck_files(folder, GAMES[next(iter(games))]) if games else picture_files(folder, ITALIAN)


def playable(folder: Path) -> dict[str, list[str]]:
    """The rule sets of each game that this deck is complete for, less those that go by another box's names."""
    games: dict[str, list[str]] = {}
    box = box_of(folder)
    for game in GAMES.values():
        for rule_set in (one for one in game.rules.rule_sets if one == box or one not in namings()):
            with suppress(InputError):
                deck_files(folder, game, rule_set)
                games.setdefault(game.name, []).append(rule_set)
    return games


def unused_path(folder: Path, card: str, suffix: str = ".jpg") -> Path:
    """For one more picture of that card."""
    stems = (card if copy == 1 else f"{card}.{copy}" for copy in count(1))
    path = next(folder / f"{stem}{suffix}" for stem in stems if not (folder / f"{stem}{suffix}").exists())
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_card(path: Path, picture: Picture) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".new").write_bytes(jpeg(picture, quality=92))
    path.with_suffix(".new").replace(path)


def lesson_path(folder: Path, card: str, shot: str) -> Path:
    """Of a picture that is learned in play. It is numbered after the camera's, so that it can be taken back."""
    return _corrections(folder) / f"{card}.{int(shot, 16)}.jpg"


def new_deck_folder(name: str, out: Path | None = None) -> Path:
    if not (out or name):
        raise RefusalError("deck.nameless")
    folder = out or home() / "decks" / checked_name(name)
    if out is None and fold(name) in map(fold, every_deck()):
        raise RefusalError("deck_exists", name=repr(name))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RefusalError("not_empty", path=folder)
    return folder


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Gives a folder to fill, so that a whole deck is written or nothing."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        (draft := Path(scratch) / "deck").mkdir()
        yield draft
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)


def save_deck(folder: Path, game: Game, cards: Sequence[tuple[str, Picture]], box: str | None = None) -> None:
    """The cards overrule the `box` that they are said to be from."""
    for card, _ in cards:
        for part in card.split("/", 1):
            checked_name(part)
    box = game.deck_shape.box_of(dict(cards)) or box
    game.deck_shape.cards(list(dict(cards)), box or "standard")
    with drafting(folder) as draft:
        for card, picture in cards:
            write_card(unused_path(draft, card), picture)
        if box:
            write_label(draft, Label(box=box, rules=box))
