"""Invented card faces and backs in many styles, so that the finder learns "a card" and no one deck."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Picture, placed
from vision.synthetic.paint import Colour, colour, lay, noise, rounded, to_bytes
from vision.synthetic.surfaces import checks, printed
from vision.training.material import Material

WIDTH, HEIGHT = 120, 168
_LETTERS = list("abcdeeghilmnoorstu  ")


def _paper(rng: Generator) -> Colour:
    return colour(rng, (0, 25), (225, 256))


def write(rng: Generator, page: Picture, box: tuple[int, int, int, int], size: int, ink: Colour) -> None:
    """Fill a box with lines of nonsense."""
    left, top, right, bottom = box
    window = page[top:bottom, left:right].copy()
    for y in range(size, bottom - top, int(size * 1.3) + 1):
        words = "".join(rng.choice(_LETTERS, int((right - left) / size * rng.uniform(1.2, 2)) + 1))
        cv2.putText(window, words.title(), (1, y), cv2.FONT_HERSHEY_COMPLEX, size / 24, ink, 1 + size // 14)
    page[top:bottom, left:right] = window


def _index(rng: Generator, face: Picture, ink: Colour) -> None:
    for _ in range(2):
        cv2.putText(face, str(rng.choice(list("A23789JQK"))), (3, 19), cv2.FONT_HERSHEY_DUPLEX, 0.6, ink, 2)
        cv2.circle(face, (10, 29), 5, ink, -1, cv2.LINE_AA)
        face[:] = face[::-1, ::-1].copy()


def _poker(rng: Generator, material: Material, style: Generator) -> Picture:
    """Pips and court cards on white."""
    face = np.full((HEIGHT, WIDTH, 3), _paper(style), np.uint8)
    kind = rng.random()
    if kind < 0.55 and material.playing_cards:
        card = material.playing_cards[rng.integers(len(material.playing_cards))]
        lay(face, card, placed((60, 84), 126, 175, 0))
        return face
    ink = (35, 30, 200) if rng.random() < 0.5 else (25, 25, 25)
    if kind < 0.85:
        for _ in range(12):
            at = rng.uniform(42, 78), rng.uniform(38, 84)
            lay(face, material.figure(rng), placed(at, 48, 48, rng.uniform(0, 6)))
        face[84:] = face[:84][::-1, ::-1]
        cv2.rectangle(face, (19, 16), (100, 151), colour(rng, value=(10, 160)), 1)
    else:
        pip, rows = material.figure(rng).copy(), int(rng.integers(1, 5))
        pip[..., :3] = ink
        for x in (60,) if rows == 1 else (36, 84):
            for row in range(rows):
                lay(face, pip, placed((x, 18 + 132 * (row + 0.5) / rows), 28, 30, 0))
    _index(rng, face, ink)
    return face


def _symbols(rng: Generator, material: Material, style: Generator) -> Picture:
    """A few marks on an almost empty card."""
    face = np.full((HEIGHT, WIDTH, 3), _paper(style), np.uint8)
    count, ink, pen = int(rng.integers(1, 4)), colour(rng, (120, 255), (60, 220)), int(rng.choice([-1, 1, 2]))
    figure, drawn, step = material.figure(rng), style.random() < 0.5, int(rng.choice([10, 90]))
    for place in range(count):
        y = int(84 + (place - (count - 1) / 2) * 47)
        if drawn:
            outline = np.array(cv2.ellipse2Poly((60, y), (42, 18), 0, 0, 360, step), np.int32)
            cv2.drawContours(face, [outline], 0, ink, pen, cv2.LINE_AA)
        else:
            lay(face, figure, placed((60, y), 110 / count**0.7, 130 / count, 0))
    return face


def _portrait(rng: Generator, material: Material, style: Generator) -> Picture:
    """A picture with a title, a value and a box of text, as in most boxed games."""
    face = material.photo(rng, WIDTH, HEIGHT)
    if style.random() < 0.6:
        wash = colour(style if style.random() < 0.4 else rng, (30, 230), (70, 255))
        share = style.uniform(0, 0.4)
        face = to_bytes(face * share + np.array(wash) * (1 - share))
    for _ in range(rng.integers(1, 4)):
        at = rng.uniform(45, 75), rng.uniform(60, 100)
        lay(face, material.figure(rng), placed(at, rng.uniform(55, 110), rng.uniform(70, 130), rng.normal(0, 0.1)))
    panel = colour(style, (0, 90), (170, 255)) if style.random() < 0.7 else colour(rng, (100, 255), (100, 255))
    if style.random() < 0.8:
        top, inset = int(style.integers(95, 140)), int(style.integers(0, 14))
        face[top : HEIGHT - inset, inset : WIDTH - inset] = panel
        write(rng, face, (inset + 5, top + 3, WIDTH - inset - 5, HEIGHT - inset - 2), 6, (40, 40, 50))
    if style.random() < 0.6:
        face[8:26, 10:-10] = panel
    write(rng, face, (34, 9, 108, 27), 12, colour(style))
    if style.random() < 0.7:
        cv2.circle(face, (19, 21), 14, colour(style), -1, cv2.LINE_AA)
        cv2.putText(face, str(rng.integers(10)), (11, 29), cv2.FONT_HERSHEY_TRIPLEX, 0.75, colour(style), 2)
    return _border(style, face)


def _scenery(rng: Generator, material: Material, width: int, height: int) -> Picture:
    picture = material.photo(rng, width, height)
    for _ in range(rng.integers(0, 3)):
        at, size = rng.uniform(0.3, 0.7, 2) * (width, height), rng.uniform(0.5, 1, 2) * (width, height)
        lay(picture, material.figure(rng), placed(at, size[0], size[1], rng.normal(0, 0.2)))
    return picture


def _panelled(rng: Generator, material: Material, style: Generator) -> Picture:
    """A window of art over a box of text. Each is a rectangle of its own, and brighter than the card's edge."""
    ground = np.array(colour(rng, (20, 230), (50, 230)), np.float32)
    face = to_bytes(ground * (1 + noise(rng, WIDTH, HEIGHT, 4, 4)[..., None] * style.uniform(0, 0.15)))
    edge, top, split = int(style.integers(3, 9)), int(style.integers(15, 30)), int(style.integers(88, 118))
    inset, bottom = edge + int(style.integers(2, 10)), HEIGHT - edge - int(style.integers(3, 14))
    face[top:split, inset:-inset] = _scenery(rng, material, WIDTH - 2 * inset, split - top)
    face[split + 8 : bottom, inset:-inset] = to_bytes(ground + (245 - ground) * style.uniform(0.15, 0.9))
    write(rng, face, (inset + 3, split + 10, WIDTH - inset - 3, bottom - 1), int(rng.integers(5, 9)), (35, 35, 40))
    write(rng, face, (inset, edge + 1, WIDTH - 25, top), 7, colour(style))
    ink = colour(style, value=(5, 45)) if style.random() < 0.75 else colour(style)
    return cv2.copyMakeBorder(face[edge:-edge, edge:-edge], edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=ink)


def _borderless(rng: Generator, material: Material, style: Generator) -> Picture:
    """Art out to the very edge."""
    face = _scenery(rng, material, WIDTH, HEIGHT)
    if style.random() < 0.5:
        top = int(style.choice([8, 140]))
        write(rng, face, (12, top, 108, top + 20), 12, colour(style))
    return face


def _border(style: Generator, face: Picture) -> Picture:
    if style.random() < 0.2:
        return face
    ink = [_paper(style), colour(style, value=(5, 45)), colour(style), (70, 150, 185)][style.integers(4)]
    edge = int(style.integers(3, 10))
    frame = to_bytes(np.array(ink) * (1 + noise(style, WIDTH, HEIGHT, 3, 3)[..., None] * style.choice([0, 0, 0.2])))
    frame[edge:-edge, edge:-edge] = face[edge:-edge, edge:-edge]
    return frame


def _back(rng: Generator, material: Material) -> Picture:
    kind = rng.integers(3)
    if kind == 0:
        face: Picture = np.full((HEIGHT, WIDTH, 3), colour(rng, (90, 255), (35, 190)), np.uint8)
    else:
        pattern = (printed if kind == 1 else checks)(rng, WIDTH * 3, HEIGHT * 3)
        face = cv2.resize(pattern, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    if kind == 0 or rng.random() < 0.5:
        lay(face, material.figure(rng), placed((60, 84), rng.uniform(40, 90), rng.uniform(50, 140), 0))
    return _border(rng, face)


def invent_deck(rng: Generator, material: Material, size: int = 6) -> list[Picture]:
    """Cards of one style as BGRA sprites. The last is the back."""
    shares = {_poker: 0.36, _symbols: 0.11, _portrait: 0.3, _panelled: 0.16, _borderless: 0.07}
    draw, seed = list(shares)[rng.choice(len(shares), p=list(shares.values()))], int(rng.integers(2**32))
    faces = [draw(rng, material, np.random.default_rng(seed)) for _ in range(size)] + [_back(rng, material)]
    if rng.random() < 0.08:
        sleeve = colour(rng)
        faces = [cv2.copyMakeBorder(face, 5, 3, 3, 3, cv2.BORDER_CONSTANT, value=sleeve) for face in faces]
    radius = rng.uniform(0.03, 0.08)
    return [rounded(face, radius) for face in faces]


def book(rng: Generator, material: Material) -> Picture:
    """A book, box or sheet of paper: rectangular, and not a card."""
    width, height = int(rng.integers(130, 260)), 260
    kind = rng.integers(3)
    paper = _paper(rng) if kind == 0 else colour(rng)
    page = material.photo(rng, width, height) if kind == 1 else np.full((height, width, 3), paper, np.uint8)
    for _ in range(rng.integers(0, 4)):
        top = int(rng.integers(8, 200))
        box = int(rng.integers(8, 50)), top, width - 8, min(height, top + int(rng.integers(40, 150)))
        write(
            rng, page, box, int(rng.choice([4, 5, 8, 16, 30])), colour(rng, value=(0, 120) if kind == 0 else (0, 255))
        )
    if rng.random() < 0.5:
        lay(page, material.figure(rng), placed((width / 2, rng.uniform(70, 190)), 100, 100, 0))
    return np.dstack([page, np.full((height, width), 255, np.uint8)])
