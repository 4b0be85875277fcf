"""Table tops and decks that no training scene uses."""

from pathlib import Path

import cv2
import numpy as np

from companion.games.love_letter.editions import EDITIONS
from companion.live.setup import Setup
from vision.cards.deck import BACK, Deck
from vision.synthetic.paint import noise, to_bytes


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


SURFACES = [baize, tartan, marble, terrazzo]


def letter_decks():
    """The bundled deck, and one of look-alikes: two animal families standing in for the court."""
    animals = Setup(game="happy-families").load_deck()
    stand_ins = [card for card in animals.cards if card.startswith(("fox", "rabbit"))]
    pictures = {
        card: animals.pictures[other] for card, other in zip(EDITIONS["standard"].copies, stand_ins, strict=False)
    }
    return [Setup().load_deck(), Deck(Path("look-alikes"), pictures | {BACK: animals.pictures[BACK]})]
