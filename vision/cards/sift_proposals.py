"""Proposes where covered cards lie, from small features of the deck's pictures."""

import threading

import cv2
import numpy as np

from vision.cards.naming import Namer, Sighting
from vision.geometry import Array, Box, Picture, Quad, placed, project, resized

_LENGTH = 170
"""Cards are compared at this size, so a matching feature must keep its own size."""


def _features(picture: Picture, mask: Array | None = None) -> tuple[Array, Array]:
    """Rows of x, y, angle and size, and their descriptors."""
    sift = cv2.SIFT.create(contrastThreshold=0.02)
    points, descriptors = sift.detectAndCompute(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), mask)
    if not points:
        return np.zeros((0, 4), np.float32), np.zeros((0, 128), np.float32)
    roots = np.sqrt(descriptors / (descriptors.sum(axis=1, keepdims=True) + 1e-6))
    return np.array([(*point.pt, np.radians(point.angle), point.size) for point in points], np.float32), roots


class SiftProposals:
    def __init__(self, namer: Namer) -> None:
        self._namer = namer
        self._described: list[tuple[Array, Array]] = []
        self._deck = np.zeros(0), np.zeros(0), np.zeros(0)
        self._lock = threading.Lock()

    def prepare(self) -> None:
        """Describe the deck's pictures that are new. The first time is slow."""
        with self._lock:
            for picture in (new := self._namer.pictures[len(self._described) :]):
                small = resized(picture, _LENGTH / picture.shape[0])
                points, descriptors = _features(small)
                points[:, :2] -= small.shape[1] / 2, small.shape[0] / 2
                self._described.append((points, descriptors))
            if new:
                points, descriptors = (np.concatenate(part) for part in zip(*self._described, strict=True))
                counts = [len(found) for found, _ in self._described]
                self._deck = points, descriptors, np.repeat(np.arange(len(counts)), counts)

    def propose(self, picture: Picture, box: Box, mask: Array, like: Quad) -> list[Sighting]:
        """Likely cards within `mask`, which fills `box`, that lie flat as the card `like` does. Best first."""
        self.prepare()
        width = _LENGTH / self._namer.aspect
        # Undoing the slant of a neighbour leaves every card a plain turn and shift of its picture.
        flatten = np.eye(3)
        flatten[:2, :2] = np.linalg.lstsq(like - like.mean(0), placed((0, 0), width, _LENGTH, 0), rcond=None)[0].T
        spots = cv2.findNonZero(mask)
        if spots is None or not len(self._deck[0]):
            return []
        flat = project(flatten, spots.reshape(-1, 2)[::7] + box[:2])
        flatten[:2, 2] = 12 - flat.min(axis=0)
        across, down = np.minimum(np.ptp(flat, axis=0) + 24, 8 * _LENGTH).astype(int).tolist()
        from_box = flatten @ np.array([[1, 0, box[0]], [0, 1, box[1]], [0, 0, 1]])
        points, descriptors = _features(
            cv2.warpAffine(picture, flatten[:2], (across, down), borderMode=cv2.BORDER_REPLICATE),
            cv2.warpAffine(mask, from_box[:2], (across, down)),
        )
        unflatten = np.linalg.inv(flatten)
        return [
            Sighting(self._namer.cards[template], project(unflatten, placed(at, width, _LENGTH, angle)), 0, template)
            for template, at, angle in self._poses(points[:1500], descriptors[:1500])
        ]

    def _poses(self, points: Array, descriptors: Array) -> list[tuple[int, Array, float]]:
        """Each matching feature votes for a card's middle and angle; the places with most votes win."""
        known, known_descriptors, templates = self._deck
        if not len(points):
            return []
        alike = descriptors @ known_descriptors.T
        match = alike.argmax(axis=1)
        fits = (alike.max(axis=1) > 0.86) & (np.abs(np.log(points[:, 3] / known[match, 3])) < 0.35)
        match = match[fits]
        # As complex numbers, turning is multiplying.
        seen, source = points[fits, 0] + 1j * points[fits, 1], known[match, 0] + 1j * known[match, 1]
        turn = np.exp(1j * (points[fits, 2] - known[match, 2]))
        middle = seen - source * turn
        agree = (np.abs(middle[:, None] - middle) < 0.09 * _LENGTH) & (np.abs(turn[:, None] - turn) < 0.25)
        poses = list[tuple[int, Array, float]]()
        while agree.any() and len(poses) < 24:
            voters = np.flatnonzero(agree[agree.sum(axis=1).argmax()])
            agree[:, voters] = agree[voters] = False
            if len(voters) < 2:
                break
            a, b = seen[voters], source[voters]
            angle = np.angle(np.sum((a - a.mean()) * np.conj(b - b.mean())) + 40 * turn[voters].sum())
            at = a.mean() - b.mean() * np.exp(1j * angle)
            poses.append(
                (int(np.bincount(templates[match[voters]]).argmax()), np.array([at.real, at.imag]), float(angle))
            )
        return poses
