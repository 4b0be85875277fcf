"""Teaching a deck from photos of its cards, with no training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from companion.core.now import Phrase
from companion.games.catalog import Game
from vision.capture.advice import SMALLEST_CARD, blurred, has_glare
from vision.cards.deck import BACK, Deck
from vision.cards.naming import Namer
from vision.geometry import Picture, Quad


@dataclass(frozen=True)
class Found:
    photo: int
    quad: Quad
    card: str | None


def name_in_order(game: Game, photos: Sequence[list[list[Quad]]]) -> list[Found]:
    """Name the rows of cards found in each photo, as if the photos were one below the other."""
    names = iter(game.deck_shape.names_in_order([len(row) for rows in photos for row in rows]))
    return [Found(photo, quad, next(names)) for photo, rows in enumerate(photos) for row in rows for quad in row]


def warnings(cards: Sequence[tuple[str, Picture]]) -> list[Phrase]:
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
    if {"spy", "chancellor"} <= {card for card, _ in cards}:
        notes.append(Phrase("teach.edition"))
    return notes
