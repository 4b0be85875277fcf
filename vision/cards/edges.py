"""Pulls a rough box onto a card's real edges, with no knowledge of its face."""

import cv2
import numpy as np

from vision.geometry import Array, Picture, Quad, mapping, project, rectangle, straighten

_SIDE, _REACH = 112, 20


def _edge(band: Array, table: Array | None) -> tuple[float, float]:
    """The card's edge across a band whose first row is outermost: its row at the left end and at the right."""
    step = np.zeros_like(band)
    step[1:-1] = band[2:] - band[:-2]
    # Capped, so that a long faint line beats a short bold one.
    step /= np.linalg.norm(step, axis=2, keepdims=True) + 14
    rows, along = np.arange(2 * _REACH + 1), np.arange(8, _SIDE - 8, 2)
    lines = rows[:, None, None] + (rows[None, :, None] - rows[:, None, None]) * along / _SIDE
    strength = np.linalg.norm(step[np.round(lines).astype(int), along + _REACH].mean(axis=2), axis=2)
    # The near edge of a neighbouring card is as good a line, but there the card's colour is on the outside.
    card = np.median(band[_REACH + 4 : _REACH + 14, _REACH:-_REACH], axis=(0, 1))
    unlike = np.linalg.norm(band - card, axis=2) if table is None else -np.linalg.norm(band - table, axis=2)
    inwards = np.zeros_like(unlike)
    inwards[2:-2] = unlike[4:] - unlike[:-4]
    strength *= np.where(inwards[np.round(lines).astype(int), along + _REACH].mean(axis=2) > 30, 0.5, 1)
    middle = (rows[:, None] + rows) / 2
    # A printed frame runs just inside the edge, so of two good lines the outer one is meant.
    strength *= (1 - 0.45 * ((middle - _REACH) / _REACH) ** 2) * (1 - 0.012 * (middle - _REACH))
    left, right = np.unravel_index(strength.argmax(), strength.shape)
    return (float(left), float(right)) if strength.max() > 0.2 else (_REACH, _REACH)


def snap(picture: Picture, box: Quad, table: Array | None = None) -> Quad:
    """`table` is the colour around the card, where that is known."""
    full, to_picture = _SIDE + 2 * _REACH, mapping(rectangle(_SIDE, _SIDE), box)
    patch = straighten(picture, project(to_picture, rectangle(full, full) - _REACH), full, full)
    patch = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), 0.7)
    lines = []
    for side in range(4):
        left, right = _edge(np.rot90(patch, side)[: 2 * _REACH + 2], table)
        ends = np.array([[0, left - _REACH + 0.5], [_SIDE, right - _REACH + 0.5]])
        for _ in range(side):
            ends = np.column_stack([_SIDE - ends[:, 1], ends[:, 0]])
        lines.append(np.cross([*ends[0], 1], [*ends[1], 1]))
    corners = np.array([np.cross(lines[side - 1], lines[side]) for side in range(4)])
    return project(to_picture, corners[:, :2] / corners[:, 2:])
