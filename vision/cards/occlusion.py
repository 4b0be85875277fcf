"""Finds the fingers, or whatever else, that lie across a card. A small network compares it with the deck's picture."""

from functools import cache

import cv2
import numpy as np
from onnxruntime import InferenceSession

from vision.assets import OCCLUSION
from vision.cards.naming import HEIGHT, WIDTH
from vision.cards.runtime import open_model
from vision.geometry import Array, Picture, Quad, mapping, project, rectangle, straighten

MARGIN = 8
"""Pixels of table that a close-up keeps around its card, where the rest of a finger shows."""
SIZE = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
FACE = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]


def close_up(frame: Picture, quad: Quad) -> Picture:
    return straighten(frame, project(mapping(rectangle(WIDTH, HEIGHT), quad), rectangle(*SIZE) - MARGIN), *SIZE)


def paired(close: Picture, face: Picture) -> Array:
    """The network's input: both pictures at half size, with the lamp's strength and colour taken out."""
    planes, edge = [], MARGIN // 2
    for picture in (close, cv2.copyMakeBorder(face, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)):
        half = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32)
        logs = cv2.log(half + (0.25 * cv2.mean(half[edge:-edge, edge:-edge])[1] + 3))
        mean, spread = cv2.meanStdDev(logs[edge:-edge, edge:-edge])
        planes.append((logs - mean.T) / (spread.mean() + 0.08))
    return np.asarray(np.dstack(planes).transpose(2, 0, 1), np.float32)


@cache
def _network() -> InferenceSession:
    return open_model(OCCLUSION, threads=1)


def occlusion(close: Picture, face: Picture) -> Array:
    """For each pixel of the card, the chance that something covers it. `face` is its picture, at the same size."""
    [chances] = _network().run(None, {"pair": paired(close, face)[None]})
    return np.asarray(cv2.resize(chances[0, 0], SIZE)[FACE])
