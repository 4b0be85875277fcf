"""A bundled deck as a PDF at true size, for printing on both sides."""

from pathlib import Path
from typing import IO

from PIL import Image, ImageDraw, ImageFont, ImageOps

from companion.core.errors import RefusalError
from companion.core.language import languages, words
from companion.decks.shelf import KITS, deck_files, in_language, locate
from companion.games.catalog import Game
from vision.cards.deck import BACK

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
CARD = 63, 88
"""Millimetres, as the papers are."""
_DPI = 300
_ACROSS = _DOWN = 3


def _dots(millimetres: float) -> int:
    return round(millimetres / 25.4 * _DPI)


def _sheet(paper: tuple[float, float], pictures: list[Path], backs: bool, note: str) -> Image.Image:
    sheet = Image.new("RGB", (_dots(paper[0]), _dots(paper[1])), "white")
    xs = [_dots((paper[0] - _ACROSS * CARD[0]) / 2 + column * CARD[0]) for column in range(_ACROSS + 1)]
    ys = [_dots((paper[1] - _DOWN * CARD[1]) / 2 + row * CARD[1]) for row in range(_DOWN + 1)]
    for place, path in enumerate(pictures):
        row, column = divmod(place, _ACROSS)
        column = _ACROSS - 1 - column if backs else column  # The sheet turns over on its long edge.
        with Image.open(path) as card:
            size = xs[column + 1] - xs[column], ys[row + 1] - ys[row]
            sheet.paste(card.convert("RGB").resize(size, Image.Resampling.LANCZOS), (xs[column], ys[row]))
    pen, gap, mark = ImageDraw.Draw(sheet), _dots(0.5), _dots(5)
    for x in xs:
        pen.line([x, ys[0] - mark, x, ys[0] - gap], "black", 2)
        pen.line([x, ys[-1] + gap, x, ys[-1] + mark], "black", 2)
    for y in ys:
        pen.line([xs[0] - mark, y, xs[0] - gap, y], "black", 2)
        pen.line([xs[-1] + gap, y, xs[-1] + mark, y], "black", 2)
    pen.text((xs[0] + mark, ys[-1] + 2 * gap), note, "black", ImageFont.load_default(24))
    return sheet


def print_deck(game: Game, paper: str, out: Path | IO[bytes], language: str = "en", kit: bool = False) -> int:
    """Returns the number of cards. A `kit` also has whatever else is in the game's box, and its rules."""
    if paper.casefold() not in PAPERS:
        raise RefusalError("no_paper", name=repr(paper), choices=list(PAPERS))
    if language not in languages():
        raise RefusalError("no_language", name=repr(language), choices=languages())
    files = deck_files(in_language(locate(game.bundled_deck), language), game)
    size, note, box = PAPERS[paper.casefold()], words(language)["kit.note"], KITS / language / game.name
    cards = [paths[0] for card, paths in files.items() if card != BACK for _ in range(game.deck_shape.copies(card))]
    sheets = []
    for first in range(0, len(cards), _ACROSS * _DOWN):
        fronts = cards[first : first + _ACROSS * _DOWN]
        sheets += [_sheet(size, fronts, False, note), _sheet(size, files[BACK][:1] * len(fronts), True, note)]
    if kit:
        if extras := [box / name for name in game.kit]:
            sheets += [_sheet(size, extras, False, note), Image.new("RGB", sheets[0].size, "white")]
        with Image.open(box / "rules.png") as rules:
            sheets.append(ImageOps.pad(rules.convert("RGB"), sheets[0].size, Image.Resampling.LANCZOS, "white"))
    sheets[0].save(out, "PDF", save_all=True, append_images=sheets[1:], resolution=_DPI, quality=90, title=game.name)
    return len(cards)
