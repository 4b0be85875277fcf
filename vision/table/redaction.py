"""Pictures that are safe to show during a round. They are put together from laid cards, and hold nothing else."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.naming import HEIGHT, WIDTH
from vision.geometry import Array, Box, Picture, Quad, length, mapping, rectangle, straighten
from vision.table.tracks import Track

_GREY = 128
_SPARE = np.ones((13, 13), np.uint8)
"""Painted out around whatever lies on a card, whose edge is known only to a few pixels."""


def photo(frame: Picture, quad: Quad, cover: Array) -> Picture:
    """A card's face, less `cover`, a mask of its close-up."""
    scale = float(np.clip(length(quad) / HEIGHT, 1, 4))
    face = straighten(frame, quad, round(WIDTH * scale), round(HEIGHT * scale))
    face[cv2.resize(cv2.dilate(cover.view(np.uint8), _SPARE), face.shape[1::-1]) > 0] = _GREY
    return face


def table_picture(tracks: Sequence[Track], box: Box, ground: Array) -> Picture:
    """These cards, from the bottom up, on a flat ground."""
    size = box[2] - box[0], box[3] - box[1]
    # Rounded coarsely, so that not even its last bit follows from a card in somebody's hand.
    picture = np.full((*size[::-1], 3), ground // 32 * 32 + 16, np.uint8)
    for track in tracks:
        face = np.full((HEIGHT, WIDTH, 3), _GREY, np.uint8) if track.photo is None else track.photo
        matrix = mapping(rectangle(*face.shape[1::-1]) - 0.5, track.quad - box[:2] - 0.5)
        cv2.warpPerspective(face, matrix, size, picture, borderMode=cv2.BORDER_TRANSPARENT)
    return picture
