"""Close-ups of invented cards, with and without something across them, for the occlusion network."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.cards.naming import HEIGHT, WIDTH
from vision.cards.occlusion import FACE, MARGIN, SIZE
from vision.geometry import Array, Picture, mapping, placed, rectangle
from vision.synthetic import props
from vision.synthetic.paint import colour, lay, noise, to_bytes
from vision.synthetic.surfaces import SURFACES
from vision.training.faces import invent_deck, write
from vision.training.material import Material

_CARD = rectangle(WIDTH, HEIGHT) + MARGIN
_GRID = np.mgrid[: SIZE[1], : SIZE[0]][::-1].astype(np.float32)


def _blurred(picture: Array, sigma: float) -> Array:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma))


def _edge_point(rng: Generator) -> tuple[Array, Array]:
    """A point of the card's outline, and a direction that leads into the card from there."""
    side = int(rng.integers(4))
    start, end = _CARD[side], _CARD[(side + 1) % 4]
    angle = np.arctan2(*(end - start)[::-1]) + np.pi / 2 + rng.normal(0, 0.5)
    return start + (end - start) * rng.uniform(0, 1), np.array([np.cos(angle), np.sin(angle)])


def _fingers(rng: Generator, depth: float, like: Array) -> tuple[Array, Array]:
    """The ink and cover of a thumb or a few fingers that reach `depth` pixels over an edge."""
    at, inwards = _edge_point(rng)
    count, width = int(rng.choice([1, 1, 2, 3, 4, 4])), rng.uniform(8, 19)
    skin = np.array([rng.uniform(0.45, 0.9), rng.uniform(0.62, 0.86), 1]) * rng.uniform(60, 250)
    skin = [skin, like * rng.uniform(0.75, 1.1, 3), np.array(colour(rng))][rng.choice(3, p=[0.75, 0.17, 0.08])]
    ink, cover = np.zeros((*SIZE[::-1], 3), np.float32), np.zeros(SIZE[::-1], np.float32)
    roundness, spread = rng.uniform(0.05, 0.5), rng.uniform(0.8, 1.2)
    for finger in rng.permutation(count) - (count - 1) / 2:
        way = inwards + rng.normal(0, 0.07, 2)
        way /= np.linalg.norm(way)
        aside = np.array([-way[1], way[0]])
        tip = at + aside * finger * width * spread + way * (depth - width / 2 - abs(finger) * rng.uniform(0, 10))
        along, across = (np.tensordot(axis, _GRID - tip[:, None, None], 1) for axis in (way, aside))
        radius = width / 2 * (1 + np.clip(-along, 0, 80) * rng.uniform(0.001, 0.007))
        out = np.hypot(np.maximum(along, 0), across) / radius
        mine = np.clip((1 - out) * radius + 0.5, 0, 1)
        light = 1 - roundness * np.minimum(out, 1) ** 3 + rng.normal(0, 0.07) * np.clip(across / radius, -1, 1)
        light += rng.uniform(-0.05, 0.3) * (np.hypot((along + 1) / 1.3, across) < 0.3 * width)
        light -= rng.uniform(0, 0.2) * np.exp(-(((along + rng.uniform(14, 30)) / 2.5) ** 2))
        ink += (skin * light[..., None] - ink) * mine[..., None]
        cover = np.maximum(cover, mine)
    return ink * (1 + rng.uniform(0, 0.07) * noise(rng, *SIZE, 5, 5)[..., None]), cover


def _slab(rng: Generator, depth: float, sprite: Picture) -> tuple[Array, Array]:
    """The same for a sleeve, a mug or another card."""
    at, inwards = _edge_point(rng)
    ink, cover = np.zeros((*SIZE[::-1], 3), np.uint8), np.zeros(SIZE[::-1], np.float32)
    width = 84 * sprite.shape[1] / sprite.shape[0]
    angle = np.arctan2(inwards[0], -inwards[1]) + rng.normal(0, 0.25)
    window, part = lay(ink, sprite, placed(at + inwards * (depth - 44), width, 84, angle))
    cover[window] = part
    return ink / np.maximum(cover, 0.05)[..., None], cover


def _shadow(rng: Generator) -> Array:
    at, inwards = _edge_point(rng)
    if rng.random() < 0.4:
        return _blurred(_fingers(rng, rng.uniform(10, 70), np.ones(3))[1], rng.uniform(2, 6))
    along = np.tensordot(inwards, _GRID - at[:, None, None], 1) + 5 * noise(rng, *SIZE, 40, 40)
    return np.asarray(np.clip((rng.uniform(0, 50) - along) / rng.uniform(4, 30) + 0.5, 0, 1))


def _another_print(rng: Generator, face: Picture) -> Picture:
    """The deck's picture may be another printing, scanned in other colours."""
    face = face.copy()
    if rng.random() < 0.25:
        face[125:155, 14:-14] = np.median(face[125:155, 14:-14], axis=(0, 1))
        write(rng, face, (16, 126, 104, 154), 6, (40, 40, 50))
    for _ in range(rng.choice(3, p=[0.6, 0.3, 0.1])):  # Another numeral, badge or mark.
        x, y = (
            int(rng.choice([rng.uniform(12, 26), side - rng.uniform(12, 26), rng.uniform(20, 100)]))
            for side in (120, 168)
        )
        if rng.random() < 0.7:
            cv2.circle(face, (x, y), int(rng.integers(8, 21)), colour(rng), -1, cv2.LINE_AA)
        cv2.putText(face, str(rng.integers(10)), (x - 9, y + 10), cv2.FONT_HERSHEY_TRIPLEX, 1, colour(rng), 3)
    tones: Array = (face / np.float32(255)) ** np.float32(rng.uniform(0.7, 1.4))
    tones = cv2.transform(tones, np.eye(3) + rng.normal(0, 0.06, (3, 3)))
    if rng.random() < 0.3:
        recoloured, edge = cv2.transform(tones, 0.33 + rng.normal(0, 0.08, (3, 3))), int(rng.integers(6, 16))
        tones, inner = recoloured, tones
        tones[edge:-edge, edge:-edge] = inner[edge:-edge, edge:-edge]
    return to_bytes(tones * 255)


def _filmed(rng: Generator, scene: Array) -> Picture:
    for _ in range(rng.choice(3, p=[0.45, 0.45, 0.1])):
        scene = scene * (1 - _shadow(rng)[..., None] * rng.uniform(0.1, 0.55) * rng.uniform(0.9, 1.1, 3))
    if rng.random() < 0.25:
        offset = (_GRID - rng.uniform(0, SIZE)[:, None, None]) / rng.uniform(8, 45, 2)[:, None, None]
        scene = scene + np.exp(-(offset**2).sum(axis=0))[..., None] * rng.uniform(30, 170)
    scene = scene * rng.uniform(0.7, 1.1, 3) * rng.choice([1.15, 1, 0.8, 0.5, 0.25])
    scene = _blurred(scene.astype(np.float32), rng.uniform(0.4, 1.4) if rng.random() < 0.85 else rng.uniform(1.4, 3))
    picture = to_bytes(scene + rng.standard_normal(scene.shape, np.float32) * rng.uniform(0.5, 6))
    packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 98))])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


class CloseUpMaker:
    def __init__(self, material: Material, variety: int, rng: Generator) -> None:
        self._decks = [invent_deck(rng, material, 3) for _ in range(variety)]
        makers = [*SURFACES.values(), SURFACES["wood"], material.photo]
        self._tops = [makers[number % len(makers)](rng, 160, 160) for number in range(variety)]

    def _table(self, rng: Generator) -> Picture:
        x, y = rng.integers(60, size=2)
        return self._tops[rng.integers(len(self._tops))][y : y + SIZE[1], x : x + SIZE[0]].copy()

    def sample(self, rng: Generator) -> tuple[Picture, Picture, Array]:
        """A close-up, the deck's picture of its card, and how much of each pixel of the card is covered."""
        others = self._decks[rng.integers(len(self._decks))]
        card = others[rng.integers(4)]
        scene = self._table(rng)
        for _ in range(rng.choice(4, p=[0.45, 0.25, 0.15, 0.15])):
            at = np.array(SIZE) / 2 + rng.normal(0, rng.choice([3, 25]), 2)
            lay(scene, others[rng.integers(4)], placed(at, WIDTH, HEIGHT, rng.normal(0, rng.choice([0.05, 1]))), 0.2)
        # A picture is cut a little inside or outside its card, and the fit of one on the other is never exact.
        cut = rng.normal(0, rng.choice([0.3, 1.6]), (2, 2))[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]
        small = cv2.resize(card, (WIDTH + 8, HEIGHT + 11), interpolation=cv2.INTER_AREA)
        lay(scene, small, _CARD + cut + rng.normal(0, rng.choice([0.3, 0.6, 1.2]), (4, 2)), rng.uniform(0, 0.3))
        reprint = _another_print(rng, card[..., :3])
        reprint = cv2.resize(reprint, small.shape[1::-1], interpolation=cv2.INTER_AREA)
        border = cv2.BORDER_CONSTANT if rng.random() < 0.3 else cv2.BORDER_REFLECT
        to_face = mapping(rectangle(*small.shape[1::-1]) - 0.5, _CARD + cut - MARGIN - 0.5)
        face = cv2.warpPerspective(reprint, to_face, (WIDTH, HEIGHT), borderMode=border, borderValue=colour(rng))
        covered = np.zeros(SIZE[::-1], np.float32)
        if rng.random() < 0.1:
            side = rng.uniform(9, 20)
            window, cover = lay(scene, props.token(rng), placed(rng.uniform(16, 64, 2), side, side, rng.uniform(0, 6)))
            covered[window] = cover
        painted = scene.astype(np.float32)
        for _ in range(rng.choice(3, p=[0.3, 0.58, 0.12])):
            depth = rng.uniform(-12, 0) if rng.random() < 0.22 else rng.uniform(4, rng.choice([30, 30, 60]))
            if rng.random() < 0.72:
                ink, cover = _fingers(rng, depth, scene[FACE][rng.integers(HEIGHT), rng.integers(WIDTH)])
            else:
                sleeve = np.dstack([self._table(rng), np.full(SIZE[::-1], 255, np.uint8)])
                ink, cover = _slab(rng, depth, [sleeve, props.mug(rng), *others[:2]][rng.integers(4)])
            shade = np.roll(_blurred(cover, rng.uniform(1, 5)), rng.integers(-6, 7, 2), (0, 1))
            painted *= 1 - rng.uniform(0, 0.45) * shade[..., None]
            painted += (ink - painted) * cover[..., None]
            covered[FACE] = np.maximum(covered, cover)[FACE]
        return _filmed(rng, painted), face, covered
