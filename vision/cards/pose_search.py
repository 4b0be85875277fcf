"""Tries the deck's pictures at every angle around a place. With a card's size known, this beats the finder."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.cards.naming import Namer, Sighting, tones_of
from vision.geometry import Array, Picture, mapping, placed, project, rectangle, straighten

_LENGTH = 16
"""Pixels to a card. Its layout still shows, and its print does not."""
_SIDE, _ANGLES = 20, 24
_RANK = 112
"""The turned pictures have so much in common that this many patterns describe them."""
_BLUR = 0.6
_SHADING, _GREY_SHADING = 0.85, 0.5
"""The share of broad light and shade that is ignored, as any knuckle has some card's. Grey has little else."""
_MANY_PLACES, _MOST_PLACES = 250, 5000
_MOST_POSES = 14


def _features(picture: Picture, shading: float) -> Array:
    tones = tones_of(picture, _BLUR)
    tones[0] -= shading * cv2.GaussianBlur(tones[0], (0, 0), 1.8)
    tones[1:] *= 0.7
    return tones


class PoseSearch:
    def __init__(self, namer: Namer, grey: bool = False) -> None:
        self._shading = _GREY_SHADING if grey else _SHADING
        self._namer, self._count = namer, 0
        y, x = np.mgrid[:_SIDE, :_SIDE] + 0.5 - _SIDE / 2
        self._disc = np.flatnonzero(np.hypot(x, y) < 0.56 * _LENGTH)
        self._patterns = self._mixes = self._masks = np.zeros(0)

    def _outline(self, turn: int) -> Array:
        return placed((0, 0), _LENGTH / self._namer.aspect, _LENGTH, 2 * np.pi * turn / _ANGLES)

    def prepare(self) -> None:
        pictures = list(self._namer.pictures)
        if self._count == len(pictures):
            return
        fine, bank, masks = 3, [], []
        size = round(fine * _LENGTH / self._namer.aspect), fine * _LENGTH
        faces = [cv2.resize(picture, size, interpolation=cv2.INTER_AREA) for picture in pictures]
        for turn in range(_ANGLES):
            matrix = mapping(rectangle(*size) - 0.5, fine * (self._outline(turn) + _SIDE / 2) - 0.5)

            def turned(face: Picture, border: int, matrix: Array = matrix) -> Picture:
                large = cv2.warpPerspective(face, matrix, (fine * _SIDE,) * 2, borderMode=border)
                return cv2.resize(large, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)

            inner = np.pad(np.ones((size[1] - 4, size[0] - 4), np.float32), 2)
            mask = turned(inner, cv2.BORDER_CONSTANT).ravel()[self._disc] ** 2
            tones = np.array([_features(turned(face, cv2.BORDER_REPLICATE), self._shading) for face in faces])
            tones = tones.reshape(len(faces), 3, -1)[..., self._disc]
            tones -= (tones @ mask)[..., None] / mask.sum()
            norms = np.sqrt((tones**2 @ mask).sum(axis=1)) + 1e-6
            bank.append((tones * mask).reshape(len(faces), -1) / norms[:, None])
            masks.append(mask)
        rows = np.concatenate(bank)
        # A few rounds of power iteration find the patterns many times faster than a full decomposition.
        patterns = rows[np.random.default_rng(0).permutation(len(rows))[:_RANK]].T
        for _ in range(3):
            patterns = np.linalg.qr(rows.T @ (rows @ patterns))[0]
        # By picture and then by angle, since NumPy is slow to take a maximum along a short last axis.
        mixes = (rows @ patterns).reshape(_ANGLES, len(faces), -1).transpose(2, 1, 0).reshape(patterns.shape[1], -1)
        self._patterns, self._mixes, self._masks = patterns, mixes, np.array(masks).T
        self._count = len(pictures)

    def propose(self, picture: Picture, middles: Array, scale: Array) -> Iterator[Sighting]:
        """Cards whose middle is near one of these points, likeliest first. `scale` takes card lengths to pixels."""
        self.prepare()
        spots = middles @ np.linalg.inv(scale).T * _LENGTH
        origin = np.floor(spots.min(axis=0)) - 1 - _SIDE / 2
        across, down = (np.ceil(spots.max(axis=0) - origin) + 2 + _SIDE / 2).astype(int).tolist()
        to_picture = np.eye(3)
        to_picture[:2, :2], to_picture[:2, 2] = scale / _LENGTH, scale @ origin / _LENGTH
        fine = straighten(picture, project(to_picture, rectangle(across, down)), 3 * across, 3 * down, most=1)
        tones = _features(cv2.resize(fine, (across, down), interpolation=cv2.INTER_AREA), self._shading)
        wanted = np.zeros((down - _SIDE + 1, across - _SIDE + 1), np.uint8)
        wanted[tuple(np.round(spots - origin - _SIDE / 2).astype(int).T[::-1])] = 1
        corners = np.argwhere(cv2.morphologyEx(wanted, cv2.MORPH_CLOSE, np.ones((2, 2))) | wanted)
        if len(corners) > _MANY_PLACES:  # Like the black squares of a chessboard.
            corners = corners[corners.sum(axis=1) % 2 == 0][:: len(corners) // _MOST_PLACES + 1]
        pixels = (corners @ (across, 1))[:, None] + self._disc // _SIDE * across + self._disc % _SIDE
        patches = (tones - tones.mean(axis=(1, 2), keepdims=True)).reshape(3, -1).take(pixels, axis=1)
        energy = np.einsum("cnp,cnp->np", patches, patches) @ self._masks
        energy -= ((patches @ self._masks) ** 2).sum(axis=0) / self._masks.sum(axis=0)
        parts = (patches @ self._patterns.reshape(3, len(self._disc), -1)).sum(axis=0)
        agreement = (parts @ self._mixes).reshape(len(corners), -1, _ANGLES)
        scores = agreement.max(axis=1) / np.sqrt(np.maximum(energy, 0) + 0.01)
        for _ in range(_MOST_POSES):
            place, turn = np.unravel_index(scores.argmax(), scores.shape)
            template = int(agreement[place, :, turn].argmax())
            quad = project(to_picture, self._outline(int(turn)) + corners[place, ::-1] + _SIDE / 2)
            yield Sighting(self._namer.cards[template], quad, float(scores[place, turn]), template)
            # Another card may lie across this one, but not at the same angle in the same place.
            apart, turns = np.linalg.norm(corners - corners[place], axis=1), np.abs(np.arange(_ANGLES) - turn)
            scores[np.ix_(apart < 0.25 * _LENGTH, np.minimum(turns, _ANGLES - turns) <= 2)] = 0
