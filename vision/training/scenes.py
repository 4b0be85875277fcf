"""Labelled training scenes: cards laid as people lay them, among clutter, under household light."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, Picture, Quad, area, mapping, placed, project, rectangle, resized, sides
from vision.synthetic import props
from vision.synthetic.paint import colour, lay, noise, to_bytes
from vision.synthetic.surfaces import SURFACES
from vision.training.faces import book, invent_deck
from vision.training.material import Material

CLASSES = ("clear", "covered")
_CANVAS = 288
_Spot = tuple[Array, float]


@dataclass(frozen=True)
class Scene:
    picture: Picture
    boxes: list[Quad]
    """A clear card's whole outline, or the part of a covered card that shows, along the card's own axes."""
    covered: list[bool]


class SceneMaker:
    def __init__(self, material: Material, variety: int, seed: int, own_deck: list[Picture] | None = None) -> None:
        rng = np.random.default_rng(seed)
        self._material, self._own_deck = material, own_deck
        self._decks = [invent_deck(rng, material) for _ in range(variety)]
        kinds = [*SURFACES.values(), SURFACES["wood"], SURFACES["carpet"], SURFACES["plain"], material.photo]
        kinds += [material.busy_cloth] * 2
        self._surfaces = [kinds[i % len(kinds)](rng, 384, 384) for i in range(variety)]
        self._books = [book(rng, material) for _ in range(variety // 3 + 1)]
        self._arms = [props.arm(rng) for _ in range(variety // 20 + 1)]

    def scene(self, rng: Generator, size: int) -> Scene:
        height = _CANVAS * float(np.exp(rng.triangular(np.log(0.15), np.log(0.38), np.log(1.0))))
        width = height / rng.choice([1.4, 1.4, rng.uniform(1.3, 1.85)])
        view = _view(rng)
        own = self._own_deck is not None and rng.random() < 0.7
        deck = self._own_deck if self._own_deck and own else self._decks[rng.integers(len(self._decks))]
        table = _like_the_border(rng, deck[0]) if rng.random() < 0.14 else self._table(rng, view)
        owner = np.full(table.shape[:2], -1, np.int16)
        shadow, lift = rng.uniform(0.1, 0.6), rng.uniform(-1.5, 1.5)

        def put(sprite: Picture, quad: Quad, index: int = -1) -> None:
            if (scale := 1.3 * sides(quad)[1] / sprite.shape[0]) < 0.8:
                sprite = resized(sprite, scale)
            window, cover = lay(table, sprite, project(view, quad), shadow, lift * (1 if index >= 0 else 3))
            owner[window][cover > 0.5] = index

        for _ in range(rng.choice([0, 0, 1, 2, 4, 6])):
            put(*self._clutter(rng, height))
        cards: list[Quad] = []
        for at, angle in _spots(rng, width, height):
            quad = placed(at, width, height, angle)
            face = deck[-1] if rng.random() < 0.1 else deck[rng.integers(len(deck) - (not own))]
            put(cv2.multiply(face, (*[rng.uniform(0.9, 1)] * 3, 1)), quad, len(cards))
            cards.append(project(view, quad))
        for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
            put(*self._clutter(rng, height, on_top=True))
        _cables(rng, table)
        labels = [label for index, quad in enumerate(cards) if (label := _label(quad, owner == index))]
        picture = _photograph(rng, cv2.resize(table, (size, size), interpolation=cv2.INTER_AREA))
        return Scene(picture, [quad * size / _CANVAS for quad, _ in labels], [covered for _, covered in labels])

    def _table(self, rng: Generator, view: Array) -> Picture:
        def surface() -> Picture:
            side = rng.uniform(260, 700)
            spot = placed(rng.uniform(0, _CANVAS, 2), side, side, _angle(rng))
            top = self._surfaces[rng.integers(len(self._surfaces))]
            matrix = view @ mapping(rectangle(384, 384), spot)
            return cv2.warpPerspective(top, matrix, (_CANVAS, _CANVAS), borderMode=cv2.BORDER_REFLECT)

        table = surface()
        if rng.random() < 0.25:
            beyond = np.zeros(table.shape[:2], np.uint8)
            edge = placed(rng.uniform(0, _CANVAS, 2), 900, rng.uniform(40, 300), _angle(rng))
            cv2.fillPoly(beyond, [edge.astype(np.int32)], 1)
            cv2.copyTo(surface(), beyond, table)
        return table

    def _clutter(self, rng: Generator, card: float, on_top: bool = False) -> tuple[Picture, Quad]:
        at, angle, kind = rng.uniform(-10, _CANVAS + 10, 2), _angle(rng), rng.random()
        if kind < 0.3:
            sprite, size = self._books[rng.integers(len(self._books))], max(card * rng.uniform(1.8, 3.5), 170)
            if on_top:
                at = _CANVAS / 2 + (size * 0.45 + rng.uniform(10, 90)) * np.array([np.cos(angle), np.sin(angle)])
        elif kind < (0.6 if on_top else 0.35):
            sprite, size = self._arms[rng.integers(len(self._arms))], card * rng.uniform(7, 10)
            at = at + size * 0.47 * np.array([-np.sin(angle), np.cos(angle)])
        elif kind < 0.8:
            sprite, size = self._material.figure(rng), card * rng.uniform(0.4, 1.1 if on_top else 2.2)
        else:
            make, scale = ((props.mug, 1.1), (props.phone, 1.7), (props.token, 0.25))[rng.integers(3)]
            sprite, size = make(rng), card * scale * rng.uniform(0.8, 1.3)
        return sprite, placed(at, size * sprite.shape[1] / sprite.shape[0], size, angle)


def _like_the_border(rng: Generator, face: Picture) -> Picture:
    """Black on black, or white on white: little but its print shows where a card is."""
    border = np.median(face[20:-20, :2, :3], axis=(0, 1)) * rng.uniform(0.85, 1.1) + rng.uniform(-6, 14)
    weave = noise(rng, _CANVAS, _CANVAS, 1.5, 1.5) * rng.uniform(0, 4) + noise(rng, _CANVAS, _CANVAS, 120, 120) * 3
    return to_bytes(border + weave[..., None])


def _angle(rng: Generator) -> float:
    """Things lie square to the picture as often as not; if only clutter did, the finder would learn that."""
    return float(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.05) if rng.random() < 0.45 else rng.uniform(0, 6.28))


def _view(rng: Generator) -> Array:
    """The table as a camera sees it from up to 60 degrees off the vertical."""
    tilt = rng.uniform(0, 1.05) * (rng.random() < 0.55)
    middle = np.array([[1, 0, _CANVAS / 2], [0, 1, _CANVAS / 2], [0, 0, 1]])
    lean = np.array([[1, rng.normal(0, 0.2) * tilt, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / 750, 1]])
    spin = np.vstack([cv2.getRotationMatrix2D((0, 0), float(np.degrees(_angle(rng))), 1), [0, 0, 1]])
    return np.asarray(middle @ spin @ lean @ np.linalg.inv(middle))


def _spots(rng: Generator, width: float, height: float) -> Iterator[_Spot]:
    if rng.random() < 0.05:
        return
    if rng.random() < 0.2:
        yield from _grid(rng, width, height)
        return
    taken: list[Array] = []
    for _ in range(rng.integers(1, 3 + int(1.3 * _CANVAS / height))):
        at, angle, kind = rng.uniform(0.06, 0.94, 2) * _CANVAS, _angle(rng), rng.random()
        if height > 0.6 * _CANVAS and not taken:
            at = _CANVAS / 2 + rng.normal(0, 20, 2)
        if any(np.linalg.norm(at - other) < height * 0.75 for other in taken):
            continue
        taken.append(at)
        if kind < 0.5:
            yield at, angle
        elif kind < 0.62:
            for _ in range(rng.integers(2, 5)):
                yield at + rng.normal(0, 0.025 * height, 2), angle + rng.normal(0, 0.05)
        else:
            yield from _splay(rng, at, angle, width)


def _splay(rng: Generator, at: Array, angle: float, width: float) -> Iterator[_Spot]:
    count, step = int(rng.choice([2, 2, 2, 3, 3, 4, 6])), width * rng.uniform(0.25, 0.95)
    way = rng.choice([0, 0, np.pi, np.pi / 2, rng.uniform(0, 6.28)])
    curve, untidy = rng.choice([0, rng.uniform(0, 0.45)]), rng.choice([0.02, 0.06, 0.25])
    at = at - step * (count - 1) / 2 * np.array([np.cos(angle + way), np.sin(angle + way)])
    for _ in range(count):
        yield at + rng.normal(0, 0.035 * width, 2), angle + rng.normal(0, untidy)
        at = at + step * np.array([np.cos(angle + way), np.sin(angle + way)])
        angle += curve


def _grid(rng: Generator, width: float, height: float) -> Iterator[_Spot]:
    gap, angle, untidy = width * rng.choice([0.01, 0.04, 0.1, 0.25]), _angle(rng), rng.uniform(0, 0.03)
    columns, rows = int(rng.integers(2, 6)), int(rng.integers(1, 5))
    middle = _CANVAS / 2 + rng.normal(0, 25, 2)
    across, down = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    for row in np.arange(rows) - (rows - 1) / 2:
        for column in np.arange(columns) - (columns - 1) / 2:
            at = middle + across * column * (width + gap) + down * row * (height + gap)
            if np.abs(at - _CANVAS / 2).max() < _CANVAS / 2 + height / 2:
                yield at + rng.normal(0, untidy * width, 2), angle + rng.normal(0, untidy)


def _cables(rng: Generator, table: Picture) -> None:
    for _ in range(rng.choice([0] * 9 + [1, 3])):
        a, b, c = rng.uniform(-40, _CANVAS + 40, (3, 2))
        t = np.linspace(0, 1, 20)[:, None]
        path = (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c
        cv2.polylines(table, [path.astype(np.int32)], False, colour(rng, (0, 90)), int(rng.integers(2, 6)), cv2.LINE_AA)


def _label(quad: Quad, shows: Array) -> tuple[Quad, bool] | None:
    share = np.count_nonzero(shows) / max(1, area(quad))
    if share > 0.87:
        return quad, False
    if share < 0.17:
        return None
    to_card = mapping(quad, rectangle(1, 1))
    spots = project(to_card, cv2.findNonZero(shows.view(np.uint8))[::3] + 0.5)
    # Slivers that peep out along the other edges must not stretch the box.
    low, high = np.percentile(spots, [4, 96], axis=0)
    margin = (high - low) * 0.045
    low, high = np.maximum(low - margin, 0), np.minimum(high + margin, 1)
    if share < 0.3 and share < 0.45 * np.prod(high - low):
        return None
    return project(np.linalg.inv(to_card), rectangle(*(high - low)) + low), True


def _photograph(rng: Generator, picture: Picture) -> Picture:
    size = picture.shape[0]
    light = np.exp(noise(rng, size, size, size * 0.7, size * 0.7) * rng.uniform(0, 0.25)) * rng.uniform(0.55, 1.15)
    if rng.random() < 0.25:
        edge = noise(rng, size, size, rng.uniform(40, 200), 200) * rng.uniform(2, 25)
        light *= 1 - rng.uniform(0.2, 0.65) * np.clip(edge, 0, 1)
    cast = (
        np.array([rng.uniform(0.55, 1), rng.uniform(0.82, 1), 1]) if rng.random() < 0.45 else rng.uniform(0.88, 1.08, 3)
    )
    lit: Array = picture * (light[..., None] * cast.astype(np.float32))
    if rng.random() < 0.2:
        y, x = np.ogrid[:size, :size]
        spot, reach = rng.uniform(0, size, 2), rng.uniform(0.05, 0.3, 2) * size
        lit += (np.exp(-(((x - spot[0]) / reach[0]) ** 2) - ((y - spot[1]) / reach[1]) ** 2) * rng.uniform(50, 190))[
            ..., None
        ]
    if rng.random() < 0.45:
        lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.3, 1.1))
    lit = lit + rng.uniform(-15, 15) + rng.standard_normal((size, size, 1), dtype=np.float32) * rng.uniform(0, 5)
    _, packed = cv2.imencode(".jpg", to_bytes(lit), [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 98))])
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
