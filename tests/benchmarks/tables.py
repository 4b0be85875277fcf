"""Table tops and decks that no training scene uses."""

from pathlib import Path

import cv2
import numpy as np

from companion.games.love_letter.editions import EDITIONS
from companion.live.setup import Setup
from vision.cards.deck import BACK, Deck
from vision.synthetic.paint import colour, noise, to_bytes
from vision.synthetic.surfaces import printed
from vision.training.faces import write


def marble(rng, width, height):
    veins = np.abs(
        np.sin(np.arange(width) / 170 + 2 * noise(rng, width, height, 150, 150) + noise(rng, width, height, 25, 25) / 3)
    )
    return to_bytes(np.array([236, 238, 240]) - 70 * np.exp(-9 * veins)[..., None])


def tartan(rng, width, height):
    threads = np.repeat(
        [[50, 40, 150], [60, 80, 30], [190, 200, 210], [80, 40, 30], [50, 40, 150]], [40, 22, 4, 16, 9], 0
    )
    across, down = threads[np.arange(width) % len(threads)], threads[np.arange(height) % len(threads)]
    return to_bytes((across[None] + down[:, None]) / 2 + 5 * noise(rng, width, height, 2, 2)[..., None])


def baize(rng, width, height):
    return to_bytes(np.array([70, 115, 35]) * (1 + 0.04 * noise(rng, width, height, 1.5, 1.5)[..., None]))


def terrazzo(rng, width, height):
    top = np.full((height, width, 3), (170, 190, 205), np.uint8)
    for spot in rng.uniform(0, 1, (1500, 2)) * (width, height):
        cv2.fillConvexPoly(top, (spot + rng.normal(0, 6, (4, 2))).astype(np.int32), rng.integers(60, 230, 3).tolist())
    return top


def slate(rng, width, height):
    layers = 0.12 * noise(rng, width, height, 160, 30) + 0.06 * noise(rng, width, height, 3, 3)
    return to_bytes(np.array([46, 42, 40]) * (1 + layers[..., None]))


def flowers(rng, width, height):
    top = np.full((height, width, 3), (205, 225, 235), np.uint8)
    for x, y in rng.integers(0, (width, height), (width * height // 2200, 2)).tolist():
        size, petal = int(rng.integers(7, 17)), [(70, 60, 200), (170, 110, 60), (60, 170, 235)][rng.integers(3)]
        cv2.ellipse(top, (x + size, y), (2 * size, size // 2), rng.uniform(0, 180), 0, 360, (70, 120, 60), -1)
        for turn in rng.uniform(0, 60) + np.arange(0, 180, 60):
            cv2.ellipse(top, (x, y), (size, size // 3), turn, 0, 360, petal, -1, cv2.LINE_AA)
        cv2.circle(top, (x, y), size // 4, (30, 60, 90), -1, cv2.LINE_AA)
    return top


def linen(rng, width, height):
    weave = noise(rng, width, height, 14, 1.3) + noise(rng, width, height, 1.3, 14)
    creases = (np.arange(width) % 410 < 3)[None] | (np.arange(height) % 290 < 3)[:, None]
    return to_bytes(np.array([178, 200, 214]) * (1 + 0.035 * weave - 0.1 * creases)[..., None])


def dotted(rng, width, height):
    top = np.full((height, width, 3), (150, 105, 45), np.uint8)
    for row, y in enumerate(range(int(rng.integers(30)), height + 30, 38)):
        for x in range(row % 2 * 26, width + 30, 52):
            cv2.circle(top, (x, y), 8, (230, 235, 235), -1, cv2.LINE_AA)
    return to_bytes(top * (1 + 0.04 * noise(rng, width, height, 120, 120)[..., None]))


def cork(rng, width, height):
    grains = 0.14 * noise(rng, width, height, 4, 4) + 0.07 * noise(rng, width, height, 45, 45)
    return to_bytes(np.array([95, 140, 182]) * (1 + grains)[..., None])


def ticking(rng, width, height):
    stripes = np.isin((np.arange(width) + rng.integers(44)) % 44, [0, 1, 6, 7, 8, 9, 10, 11, 12, 13, 18, 19])
    cloth = np.where(stripes[:, None], (130, 85, 60), (212, 222, 226))[None]
    return to_bytes(cloth + 5 * noise(rng, width, height, 2, 2)[..., None])


def velvet(rng, width, height):
    pile = 0.2 * noise(rng, width, height, 70, 140) + 0.04 * noise(rng, width, height, 2, 2)
    return to_bytes(np.array([48, 30, 112]) * (1 + pile)[..., None])


def zigzags(rng, width, height):
    waves = np.arange(height)[:, None] + np.abs((np.arange(width) + rng.integers(70)) % 70 - 35)[None]
    inks = np.array([(200, 215, 220), (80, 170, 205), (200, 215, 220), (135, 135, 125)])
    return to_bytes(inks[waves // 24 % 4] * (1 + 0.04 * noise(rng, width, height, 130, 130))[..., None])


def leaves(rng, width, height):
    top = np.full((height, width, 3), (165, 185, 200), np.uint8)
    for x, y in rng.integers(0, (width, height), (width * height // 5000, 2)).tolist():
        size, ink = int(rng.integers(14, 34)), [(60, 110, 70), (50, 110, 190), (120, 150, 120)][rng.integers(3)]
        cv2.ellipse(top, (x, y), (size, size // 3), rng.uniform(0, 180), 0, 360, ink, -1, cv2.LINE_AA)
    return top


SURFACES = [baize, tartan, marble, terrazzo, slate, flowers, linen, dotted]
UNSEEN_SURFACES = [cork, ticking, velvet, zigzags]
"""For the final measurement alone: nothing is tuned on these, or on `unseen_letter_decks`."""


def _letter_deck(name, faces, back):
    pictures = {card: [face] for card, face in zip(EDITIONS["standard"].copies, faces, strict=False)}
    return Deck(Path(name), pictures | {BACK: [back]})


def _animals(*families):
    """The faces of these families, and the back."""
    deck = Setup(game="happy-families").load_deck()
    return [deck.pictures[card][0] for card in deck.cards if card.startswith(families)], deck.pictures[BACK][0]


def _painted(rng, value, name, frame):
    """A face as in a boxed game: a picture of its own, in the frame and lettering that all share."""
    face = to_bytes(np.array(colour(rng, (60, 200), (70, 200))) + 22 * noise(rng, 300, 420, 30, 30)[..., None])
    for _ in range(14):
        shape = rng.uniform((70, 90), (230, 260)) + rng.normal(0, 34, (4, 2))
        cv2.fillPoly(face, [shape.astype(np.int32)], colour(rng, (40, 220)), cv2.LINE_AA)
    face[300:], face[:66] = (190, 215, 228), (190, 215, 228)
    write(rng, face, (28, 310, 272, 400), 14, (40, 40, 50))
    cv2.putText(face, f"{value} {name.title()}", (26, 54), cv2.FONT_HERSHEY_TRIPLEX, 1.2, (30, 30, 90), 2, cv2.LINE_AA)
    return cv2.rectangle(face, (0, 0), (299, 419), frame, 26)


def painted_deck(name, seed, frame):
    rng = np.random.default_rng(seed)
    faces = [_painted(rng, value, card, frame) for value, card in enumerate(EDITIONS["standard"].copies, 1)]
    return _letter_deck(name, faces, cv2.rectangle(printed(rng, 300, 420), (0, 0), (299, 419), frame, 26))


def recoloured_deck(families, channels):
    faces, back = _animals(*families)
    back, *faces = (np.ascontiguousarray(picture[:, :, channels]) for picture in (back, *faces[::2]))
    return _letter_deck("recoloured", faces, back)


_PIPS = {
    "guard": [(1, 0), (1, 4)],
    "priest": [(1, 0), (1, 2), (1, 4)],
    "baron": [(0, 0), (2, 0), (0, 4), (2, 4)],
    "handmaid": [(0, 0), (2, 0), (1, 2), (0, 4), (2, 4)],
    "prince": [(x, y) for x in (0, 2) for y in (0, 2, 4)],
    "king": [(1, 1), *((x, y) for x in (0, 2) for y in (0, 2, 4))],
    "countess": [(1, 1), (1, 3), *((x, y) for x in (0, 2) for y in (0, 2, 4))],
    "princess": [(x, y) for x in (0, 1, 2) for y in (0, 2, 4)],
}


def pip_deck():
    """White cards that differ by a pip or two, so that each fits its neighbours fairly well. It has no back."""
    pictures = {}
    for card, pips in _PIPS.items():
        face = np.full((420, 300, 3), 240, np.uint8)
        for x, y in pips:
            cv2.circle(face, (75 + 75 * x, 80 + 65 * y), 27, (40, 30, 190), -1, cv2.LINE_AA)
        cv2.putText(face, str(len(pips)), (10, 48), cv2.FONT_HERSHEY_DUPLEX, 1.5, (40, 30, 190), 4, cv2.LINE_AA)
        pictures[card] = [face]
    return Deck(Path("pips"), pictures)


def letter_decks():
    """The bundled deck, one of look-alikes (two animal families standing in for the court), a dark one, and others."""
    court = Setup().load_deck()
    dark = {card: [to_bytes(115 * (faces[0] / 255) ** 1.6 + 8)] for card, faces in court.pictures.items()}
    return [
        court,
        _letter_deck("look-alikes", *_animals("fox", "rabbit")),
        Deck(Path("dark"), dark),
        recoloured_deck(("owl", "frog", "bear"), [1, 2, 0]),
        painted_deck("pale-framed", 11, (225, 235, 238)),
        painted_deck("black-framed", 12, (24, 20, 22)),
    ]


def unseen_letter_decks():
    return [
        recoloured_deck(("fox", "owl", "pig"), [2, 0, 1]),
        painted_deck("gold-framed", 41, (70, 160, 200)),
        painted_deck("navy-framed", 42, (110, 55, 35)),
    ]
