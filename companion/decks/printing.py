"""A bundled deck as a PDF at true size, for printing on both sides."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from companion.decks.shelf import deck_files, locate
from companion.games.catalog import Game
from vision.cards.deck import BACK
from vision.errors import InputError

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
CARD = 63, 88
"""Millimetres, as the papers are."""
_DPI = 300
_ACROSS = _DOWN = 3


def _dots(millimetres: float) -> int:
    return round(millimetres / 25.4 * _DPI)


def _sheet(paper: tuple[float, float], pictures: list[Path], backs: bool) -> Image.Image:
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
    note = "Print at 100%, on both sides, turning on the long edge."
    pen.text((xs[0] + mark, ys[-1] + 2 * gap), note, "black", ImageFont.load_default(24))
    return sheet


def print_deck(game: Game, paper: str, out: Path) -> int:
    """Returns the number of cards."""
    if paper.casefold() not in PAPERS:
        raise InputError(f"there is no paper called {paper!r}; choose {' or '.join(PAPERS)}")
    files, size = deck_files(locate(game.bundled_deck), game), PAPERS[paper.casefold()]
    cards = [paths[0] for card, paths in files.items() if card != BACK for _ in range(game.deck_shape.copies(card))]
    sheets = []
    for first in range(0, len(cards), _ACROSS * _DOWN):
        fronts = cards[first : first + _ACROSS * _DOWN]
        sheets += [_sheet(size, fronts, backs=False), _sheet(size, files[BACK][:1] * len(fronts), backs=True)]
    sheets[0].save(out, "PDF", save_all=True, append_images=sheets[1:], resolution=_DPI, quality=90, title=game.name)
    return len(cards)
