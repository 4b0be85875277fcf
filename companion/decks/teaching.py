"""Teaching a deck from photos of its cards, with no training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from companion.core.errors import RefusalError
from companion.core.now import Phrase
from companion.games.catalog import Game
from vision.capture.advice import SMALLEST_CARD, blurred, has_glare
from vision.capture.pdfs import is_a_pdf, pages
from vision.capture.photos import read_photo
from vision.cards.deck import BACK, Deck
from vision.cards.finder import Finder
from vision.cards.layout import cut_out, in_rows, rows_of_cards
from vision.cards.naming import Namer
from vision.cards.sheets import contact_sheet, printed_cards
from vision.geometry import Picture, Quad, sides

_SIDEWAYS = 1.15
"""How much wider than tall the cards are. Upright ones look so only from 52° or more off overhead."""
_A_SCAN = 0.025
"""The share by which a picture's shape may differ from a card's, for all of it to be the card."""


@dataclass(frozen=True)
class Layout:
    picture: Picture
    rows: list[list[Quad]]

    @property
    def is_sideways(self) -> bool:
        """Or its cards are wide ones. Only their owner can say which way is up."""
        shapes = [np.divide(*sides(quad)) for row in self.rows for quad in row]
        return bool(shapes and np.median(shapes) > _SIDEWAYS)


def laid_out(finder: Finder, game: Game, source: Path | bytes) -> Layout:
    """A photo as it is, or the different cards of a PDF side by side."""
    if not is_a_pdf(source):
        return Layout(photo := read_photo(source)[0], rows_of_cards(finder, photo))
    faces, backs = printed_cards(finder, pages(source))
    if not (faces or backs):
        raise RefusalError("empty_pdf")
    across = game.deck_shape.row_length(len(faces) if backs else len(faces) - len(faces) % 2)
    rows = [faces[first : first + across] for first in range(0, len(faces), across)]
    return Layout(*contact_sheet([*rows, backs[:1]] if backs else rows))


def turned(layout: Layout, quarters: int) -> Layout:
    """Anticlockwise."""
    picture, quads = layout.picture, [quad for row in layout.rows for quad in row]
    for _ in range(quarters):
        quads = [np.stack([quad[:, 1], picture.shape[1] - quad[:, 0]], axis=1) for quad in quads]
        picture = np.rot90(picture)
    return Layout(np.ascontiguousarray(picture), in_rows(quads)) if quarters else layout


def one_card(finder: Finder, photo: Picture, aspect: float = 88 / 63) -> Picture:
    """From a scan of it, or a photo of it alone."""
    if abs(max(photo.shape[:2]) / min(photo.shape[:2]) / aspect - 1) < _A_SCAN:
        height, width = photo.shape[:2]
        return cut_out(photo, np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32))
    if not (quads := [quad for row in rows_of_cards(finder, photo) for quad in row]):
        raise RefusalError("no_card_found")
    if len(quads) > 1:
        raise RefusalError("several_cards")
    return cut_out(photo, quads[0])


def twin_of(picture: Picture, others: Mapping[str, list[Picture]]) -> str | None:
    pairs = Namer(Deck(Path(), {"": [picture], **others})).lookalikes()
    return next((card or twin for card, twin in pairs if "" in (card, twin)), None)


def _fit_the_box(game: Game, cards: Sequence[str], box: str) -> bool:
    """Where the box fixes the cards. Otherwise more photos may be to come."""
    try:
        return not game.deck_shape.choices(box) or bool(game.deck_shape.cards(cards, box))
    except RefusalError:
        return False


def warnings(game: Game, cards: Sequence[tuple[str, Picture]], box: str) -> list[Phrase]:
    notes = []
    for (card, picture), soft in zip(cards, blurred([picture for _, picture in cards]), strict=True):
        if max(picture.shape) < SMALLEST_CARD:
            notes.append(Phrase("teach.small", {"card": card}))
        elif card != BACK and soft:
            notes.append(Phrase("teach.blur", {"card": card}))
        if has_glare(picture):
            notes.append(Phrase("teach.glare", {"card": card}))
    if cards:
        namer = Namer(Deck(Path(), {card: [p for name, p in cards if name == card] for card, _ in cards}))
        notes += [Phrase("teach.alike", {"card": card, "twin": twin}) for card, twin in namer.lookalikes()]
    if cards and not _fit_the_box(game, [card for card, _ in cards], box):
        notes.append(Phrase("teach.misfit"))
    if game.deck_shape.box_of(dict(cards)) not in (None, box):
        notes.append(Phrase("teach.edition"))
    return notes
