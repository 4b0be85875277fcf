"""Cuts the cards out of print-and-play sheets. They often touch, so that the finder sees no edge between them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import cv2
import numpy as np

from vision.cards.finder import Finder
from vision.cards.layout import cut_out, reading_order, rows_of_cards
from vision.errors import InputError
from vision.geometry import Array, Picture, Quad, rectangle

MOST_CARDS = 240
_PAPER = 235
"""The level from which all three channels are blank paper."""
_RULED = 4
"""Millimetres. Anything thinner is a cut mark or a line of text."""
_SHORTEST, _LONGEST = 50, 135
"""Millimetres, from mini cards to tarot."""
_SQUAREST, _NARROWEST = 1.28, 1.62
_FILLED = 0.93
"""The share of its cell that a card covers at least. A scan's crooked card covers less, and goes to the finder."""
_ANOTHER_CARD = 0.16
"""The largest local difference between two prints of one card, from 0 to 1. Family members differ in little else."""
_MOST_COPIES = 6
"""No face is in a deck more often, so what is must be the back."""
_SHEET = 2400


def _gist(card: Picture) -> Array:
    return cv2.GaussianBlur(
        cv2.resize(card, (40, 56), interpolation=cv2.INTER_AREA).astype(np.float32) / 255, (0, 0), 1
    )


def _grids(box: Sequence[int], dots: float) -> Iterator[list[Quad]]:
    """Each way of dividing a block into cards."""
    left, top, width, height = box[:4]
    for across, down in product(range(1, 9), repeat=2):
        short, long = sorted((width / across, height / down))
        if _SHORTEST < long / dots < _LONGEST and _SQUAREST < long / short < _NARROWEST:
            cell = rectangle(width / across, height / down)
            yield [cell + cell[2] * (x, y) + (left, top) for y in range(down) for x in range(across)]


def _of_one_deck(cards: Sequence[Picture]) -> float:
    """Cut rightly, cards have their frames in the same places. A lone card needs no such proof."""
    gists = np.array([_gist(card).mean(axis=2) for card in cards])
    gists -= gists.mean(axis=(1, 2), keepdims=True)
    common = float(gists.mean(axis=0).var() / (gists.var() + 1e-9))
    return (common * len(cards) - 1) / (len(cards) - 1) if len(cards) > 1 else 0.5


def _on_a_page(finder: Finder, page: Picture, dots: float) -> list[Picture]:
    inked, solid = np.asarray(page.min(axis=2) < _PAPER).view(np.uint8), np.zeros(page.shape[:2], np.uint8)
    cv2.drawContours(solid, cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, cv2.FILLED)
    side = round(_RULED * dots) | 1
    blocks = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))

    def printed(cells: list[Quad]) -> list[Quad]:
        """A last sheet has empty cells, but none that is half full."""
        filled = [float(cut_out(blocks * np.uint8(255), cell.astype(np.float32)).mean()) / 255 for cell in cells]
        is_a_grid = all(not 1 - _FILLED < share < _FILLED for share in filled)
        return [cell.astype(np.float32) for cell, share in zip(cells, filled, strict=True) if is_a_grid and share > 0.5]

    quads: list[Quad] = []
    for box in cv2.connectedComponentsWithStats(blocks)[2][1:]:
        grids = [cells for grid in _grids(box.tolist(), dots) if (cells := printed(grid))]
        quads += max(grids, key=lambda cells: _of_one_deck([cut_out(page, cell) for cell in cells]), default=[])
    rows = [[quads[index] for index in row] for row in reading_order(quads)]
    return [
        cut_out(page, quad) for row in rows or (rows_of_cards(finder, page) if blocks.any() else []) for quad in row
    ]


def printed_cards(finder: Finder, pages: Iterable[tuple[Picture, float]]) -> tuple[list[Picture], list[Picture]]:
    """Each different face once, in order; and the backs, where they can be told by their number."""
    cards, gists, copies = list[Picture](), list[Array](), list[int]()
    for page, dots in pages:
        for card in _on_a_page(finder, page, dots):
            gist = _gist(card := card if card.shape[0] > card.shape[1] else np.rot90(card).copy())
            same = next(
                (at for at, other in enumerate(gists) if np.abs(gist - other)[3:-3, 3:-3].max() < _ANOTHER_CARD), None
            )
            if same is None:
                cards, gists, copies = [*cards, card], [*gists, gist], [*copies, 1]
            else:
                copies[same] += 1
        if len(cards) > MOST_CARDS:
            raise InputError("many_cards", most=MOST_CARDS)
    faces = [card for card, count in zip(cards, copies, strict=True) if count <= _MOST_COPIES]
    return faces, [card for card, count in zip(cards, copies, strict=True) if count > _MOST_COPIES]


def contact_sheet(rows: Sequence[Sequence[Picture]]) -> tuple[Picture, list[list[Quad]]]:
    """These cards as one picture, and where each lies."""
    height, width = rows[0][0].shape[:2]
    scale = min(1, _SHEET / (1.1 * width * max(map(len, rows))), _SHEET / (1.1 * height * len(rows)))
    size = np.array([width * scale, height * scale], int)
    pitch = (1.1 * size).astype(int)
    sheet = np.full((pitch[1] * len(rows), pitch[0] * max(map(len, rows)), 3), 90, np.uint8)
    quads: list[list[Quad]] = []
    for down, row in enumerate(rows):
        quads.append([])
        for across, card in enumerate(row):
            x, y = pitch * (across, down) + (pitch - size) // 2
            sheet[y : y + size[1], x : x + size[0]] = cv2.resize(card, size.tolist(), interpolation=cv2.INTER_AREA)
            quads[-1].append(np.asarray(rectangle(*size) + (x, y), np.float32))
    return sheet, quads
