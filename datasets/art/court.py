"""The bundled Love Letter deck: a gilt emblem for each courtier, with its rule in our own words."""

import math
from collections.abc import Mapping
from pathlib import Path

from datasets.art.pen import Pen, Point

IVORY, GILT, SHADE, NIGHT, WAX = "#f7efdc", "#e0b85c", "#a87c2c", "#241a1c", "#a51f35"
# Value, the ground, and the metal of the emblem.
COURT = {
    "spy": (0, "#2b2f3a", IVORY),
    "guard": (1, "#a8481f", IVORY),
    "priest": (2, "#bcd6dc", "#1d4a5c"),
    "baron": (3, "#1f5138", GILT),
    "handmaid": (4, "#ecd48c", "#6b3f1d"),
    "prince": (5, "#234a96", GILT),
    "chancellor": (6, "#5b4630", IVORY),
    "king": (6, "#7d1426", GILT),
    "countess": (7, "#4d2a70", IVORY),
    "princess": (8, "#f0c3c6", WAX),
}


def _arc(x: float, y: float, across: float, down: float, start: float, stop: float) -> list[Point]:
    turns = (math.radians(start + (stop - start) * step / 90) for step in range(91))
    return [(x + across * math.cos(turn), y + down * math.sin(turn)) for turn in turns]


def _both(half: list[Point]) -> list[Point]:
    """A shape from its right half."""
    return [*half, *((-x, y) for x, y in reversed(half))]


def _turned(points: list[Point], degrees: float) -> list[Point]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in points]


def _letter(pen: Pen, x: float, y: float, size: float) -> None:
    with pen.at(x, y, size):
        pen.box((-13, -8.5), (13, 8.5), IVORY, 0.6, 0)
        pen.line([(-13, -8), (0, 2), (13, -8)], SHADE, 0.4)
        for side in (-1, 1):
            pen.line([(side * 13, 8), (side * 3.5, -0.7)], SHADE, 0.3)
        pen.oval(0, 1.6, 4, 4, WAX, 0)
        pen.heart(0, 1.3, 2.2, GILT)


def _rose(pen: Pen, x: float, y: float, size: float, ink: str, ground: str) -> None:
    for radius, colour, twist in ((1, ink, 0), (0.68, ground, 36), (0.6, ink, 36), (0.3, ground, 0)):
        for petal in range(5):
            [(across, down)] = _turned([(0, -0.52 * radius * size)], 72 * petal + twist)
            pen.oval(x + across, y + down, 0.5 * radius * size, 0.5 * radius * size, colour, 0)
    pen.oval(x, y, 0.14 * size, 0.14 * size, ink, 0)


def _crown(pen: Pen, half: float, height: float, points: int, ink: str, ground: str) -> None:
    teeth = [
        (half * (1.15 * (2 * i / (2 * points - 2) - 1)), -height * (0.45 if i % 2 else 1))
        for i in range(2 * points - 1)
    ]
    pen.shape([(-half, 0), *teeth, (half, 0)], ink, 0)
    pen.box((-half, 1.2), (half, 1.2 + height / 4), ink, 1, 0)
    for x, y in teeth[::2]:
        pen.oval(x, y - 1, height / 11, height / 11, ink, 0)
        pen.oval(x * 0.72, 1.2 + height / 8, height / 16, height / 16, ground, 0)


def _emblem(pen: Pen, card: str, ink: str, ground: str) -> None:
    if card == "spy":  # A mask.
        pen.shape(
            _both([(0, -6), *_arc(16, -2, 17, 11, 205, 330), (35, -13), *_arc(16, -1, 17, 13, 10, 155), (0, 3)]), ink, 0
        )
        for side in (-1, 1):
            pen.shape([*_arc(side * 15, 3, 9, 7, 215, 325), *_arc(side * 15, -5, 9, 7, 35, 145)], ground, 0)
        pen.line([(27, 6), (22, 33)], GILT, 1.6)
    elif card == "guard":  # A tower on a shield.
        pen.shape(_both([(0, -31), (23, -26), *_arc(-13, -2, 36, 36, 0, 69)]), ink, 0)
        pen.shape(
            _both([(0, -19), (3, -19), (3, -14), (7, -14), (7, -19), (13, -19), (13, -8), (9, -5), (11, 16), (0, 16)]),
            ground,
            0,
        )
        pen.shape([(-4, 16.2), *_arc(0, 8, 4, 5, 180, 360), (4, 16.2)], ink, 0)
    elif card == "priest":  # A candle over an open book.
        for side in (-1, 1):
            page = [(1.2, 13), *_arc(15, 16, 15, 7, 205, 340), (31, 30), *_arc(15, 34, 15, 6, 335, 205)]
            pen.shape([(side * x, y) for x, y in page], ink, 0)
        pen.box((-4, -14), (4, 7), ink, 1, 0)
        pen.shape(_both([(0, -34), *_arc(0, -21, 4.5, 5, -30, 90)]), WAX, 0)
        for turn in range(-80, 81, 40):
            pen.line(
                [(x, y - 23) for x, y in _turned([(0, -13), (0, -19)], turn)] if turn else [(0, -35), (0, -36)], ink, 1
            )
    elif card == "baron":  # Crossed swords.
        sword = _both([(0, -42), (3.2, -35), (3.2, 18), (11, 17), (11, 22), (2, 22), (2, 33), (4, 36), (0, 40)])
        for turn, metal in ((38, IVORY), (-38, ink)):
            pen.shape(_turned(sword, turn), metal, 0)
            pen.line(_turned([(0, -33), (0, 16)], turn), SHADE, 0.6)
    elif card == "handmaid":  # A key.
        with pen.at(0, -18):
            for turn in range(0, 360, 90):
                [(x, y)] = _turned([(0, -8)], turn)
                pen.oval(x, y, 8, 8, ink, 0)
            for turn in range(0, 360, 90):
                [(x, y)] = _turned([(0, -8.5)], turn)
                pen.oval(x, y, 4, 4, ground, 0)
        pen.box((-2.6, -4), (2.6, 35), ink, 1, 0)
        pen.box((-6, 1), (6, 4), ink, 1.5, 0)
        pen.shape([(0, 20), (15, 20), (15, 24), (10, 24), (10, 28), (15, 28), (15, 32), (0, 32)], ink, 0)
    elif card == "prince":  # A lily.
        pen.shape(_both([(0, -34), *_arc(-9, -12, 18, 26, -58, 42), (3.5, 12), (7, 22), (0, 33)]), ink, 0)
        for side in (-1, 1):
            curl = [
                *_arc(18, 2, 13, 17, 160, 385),
                (22, 12),
                *_arc(17, 5, 7.5, 9, 370, 165),
                (9, 12),
                (16, 22),
                (5, 14),
            ]
            pen.shape([(side * x, y) for x, y in curl], ink, 0)
        pen.box((-12, 8), (12, 13), IVORY, 2, 0)
    elif card == "chancellor":  # Scales.
        pen.shape(_both([(0, -32), (2, -26), (2, 24), (13, 29), (13, 32), (0, 32)]), GILT, 0)
        pen.line([(-22, -17), (22, -24)], GILT, 2.4)
        for x, y in ((-22, -17), (22, -24)):
            pen.line([(x - 10, y + 26), (x, y), (x + 10, y + 26)], ink, 0.7)
            pen.shape(_arc(x, y + 26, 12, 8, 0, 180), ink, 0)
    elif card == "king":
        with pen.at(0, 14):
            _crown(pen, 26, 32, 5, ink, ground)
        pen.box((-1.3, -34), (1.3, -20), IVORY, 0, 0)
        pen.box((-4.5, -30.5), (4.5, -28), IVORY, 0, 0)
    elif card == "countess":  # A fan.
        for turn in range(-60, 61, 20):
            leaf = [(0, 0), *_arc(0, -37, 6.2, 6, 180, 360)]
            pen.shape([(x * 0.9, y + 21) for x, y in _turned(leaf, turn)], GILT if turn % 40 else ink, 0)
        pen.oval(0, 21, 3.5, 3.5, GILT, 0)
        pen.shape([(0, 23), (3.5, 35), (-3.5, 35)], ink, 0)
    else:
        _rose(pen, 0, 10, 23, ink, ground)
        with pen.at(0, -20):
            _crown(pen, 11, 12, 3, SHADE, ground)


def _framed(ground: str) -> Pen:
    pen = Pen(IVORY)
    pen.box((3.5, 3.5), (96.5, 136.5), ground, 3, 0)
    pen.line([(6, 6), (94, 6), (94, 134), (6, 134), (6, 6), (94, 6)], GILT, 0.6)
    return pen


def _courtier(card: str, words: Mapping[str, str]) -> Pen:
    value, ground, ink = COURT[card]
    pen, gilt = _framed(ground), SHADE if ground > "#b" else GILT
    with pen.at(50, 63):
        pen.line(_arc(0, 0, 39, 39, 0, 372), gilt, 0.7)
        for turn in range(0, 360, 10):
            [(x, y)] = _turned([(0, 41.2)], turn)
            pen.oval(x, y, 0.55, 0.55, gilt, 0)
        with pen.at(0, 0, 0.93):
            _emblem(pen, card, ink, ground)
    pen.shape([(20, 9), (91, 9), (87.5, 15), (91, 21), (20, 21)], IVORY, 0)
    pen.text(57, 15.2, words[f"card.{card}"], 8, NIGHT)
    pen.oval(16, 16, 11.4, 11.4, GILT, 0)
    pen.oval(16, 16, 10.4, 10.4, NIGHT, 0)
    pen.text(16, 16.3, str(value), 14, IVORY)
    pen.box((9, 106.5), (91, 131), IVORY, 1.5, 0)
    # The three highest cards count one more where the Chancellor plays.
    higher = card in ("king", "countess", "princess")
    pen.paragraph(50, 116.6 if higher else 118.7, words[f"rule.{card}"], 4.3, 76, NIGHT)
    if higher:
        pen.text(50, 127.8, words["kit.worth"].format(value=value + 1), 3, SHADE, "DejaVuSerif")
    return pen


def draw(folder: Path, words: Mapping[str, str]) -> None:
    for card in COURT:
        _courtier(card, words).save(folder / f"{card}.png")
    back = _framed("#6e1730")
    for row in range(9):
        for column in range(6 - row % 2):
            back.heart(15 + 14 * column + 7 * (row % 2), 14 + 14 * row, 2.4, "#8a2a44")
    back.oval(50, 70, 32, 32, GILT, 0)
    back.line(_arc(50, 70, 30, 30, 0, 372), SHADE, 0.5)
    _letter(back, 50, 70, 1.9)
    back.save(folder / "back.png")


def draw_extras(folder: Path, words: Mapping[str, str]) -> None:
    """A reference card, and one with six hearts to cut out."""
    reference = Pen(IVORY)
    reference.line([(4, 4), (96, 4), (96, 136), (4, 136), (4, 4), (96, 4)], SHADE, 0.6)
    for row, (card, (value, ground, _)) in enumerate(
        (card, one) for card, one in COURT.items() if card not in ("spy", "chancellor")
    ):
        y = 13.5 + 16 * row
        reference.oval(13, y, 5.5, 5.5, ground, 0)
        reference.text(13, y, str(value), 7, NIGHT if ground > "#b" else IVORY)
        reference.text(
            57, y - 4.4, f"{words[f'card.{card}']} \u00d7{5 if value == 1 else 2 if value < 6 else 1}", 4.2, NIGHT
        )
        reference.paragraph(57, y + 2.2, words[f"rule.{card}"], 3.1, 73, NIGHT)
    reference.save(folder / "reference.png")
    hearts = Pen("#ffffff")
    for place in range(6):
        x, y = 27 + 46 * (place % 2), 25 + 45 * (place // 2)
        hearts.oval(x, y, 19, 19, WAX, 0)
        hearts.heart(x, y - 1, 11, GILT)
    hearts.save(folder / "hearts.png")
