"""The openly licensed pictures that scenes are made from. All are optional: shapes stand in for missing ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Picture, placed, resized
from vision.synthetic.paint import colour, lay, rounded, to_bytes
from vision.synthetic.surfaces import printed

_LARGEST_ART_FILE = 150_000


@dataclass(frozen=True)
class Material:
    art: list[Picture]
    photos: list[Picture]
    playing_cards: list[Picture]

    def figure(self, rng: Generator) -> Picture:
        """A BGRA cut-out."""
        if self.art:
            return self.art[rng.integers(len(self.art))]
        sprite = np.zeros((96, 96, 4), np.uint8)
        for _ in range(5):
            cv2.fillPoly(sprite, [rng.integers(0, 96, (5, 2)).astype(np.int32)], (*colour(rng), 255))
        return sprite

    def photo(self, rng: Generator, width: int, height: int) -> Picture:
        if not self.photos:
            return printed(rng, width, height)
        photo = self.photos[rng.integers(len(self.photos))]
        scale = min(photo.shape[1] / width, photo.shape[0] / height) * rng.uniform(0.3, 1)
        across, down = int(width * scale), int(height * scale)
        x, y = rng.integers(photo.shape[1] - across + 1), rng.integers(photo.shape[0] - down + 1)
        crop = cv2.resize(photo[y : y + down, x : x + across], (width, height), interpolation=cv2.INTER_AREA)
        return np.ascontiguousarray(crop[..., rng.permutation(3)]) if rng.random() < 0.5 else crop

    def busy_cloth(self, rng: Generator, width: int, height: int) -> Picture:
        """A print of large motifs, some as big as a card and with a pale outline like a card's border."""
        cloth = np.full((height, width, 3), colour(rng), np.uint8)
        pitch, outline = int(rng.integers(35, 130)), int(rng.choice([0, 0, 4, 8]))
        motifs = [self._motif(rng, outline) for _ in range(rng.integers(2, 9))]
        for spot in np.mgrid[: width + pitch : pitch, : height + pitch : pitch].reshape(2, -1).T:
            size = pitch * rng.uniform(0.6, 1)
            quad = placed(spot + rng.normal(0, 0.15 * pitch, 2), size, size, rng.uniform(0, 6.28))
            lay(cloth, motifs[rng.integers(len(motifs))], quad)
        return cloth

    def _motif(self, rng: Generator, outline: int) -> Picture:
        motif, whole = np.zeros((112, 112, 3), np.uint8), placed((56, 56), 92, 92, 0)
        shape = np.zeros(motif.shape[:2], np.uint8)
        if rng.random() < 0.35:  # A patch with a picture on it, which is never a card's shape.
            patch = np.full((92, 92, 3), colour(rng, (0, 160), (120, 255)), np.uint8)
            lay(patch, self.figure(rng), placed(rng.uniform(35, 57, 2), 45, 45, 0))
            figure = rounded(patch, rng.uniform(0.08, 0.45))
        else:
            figure = self.figure(rng)
        motif[:] = 240
        window, cover = lay(motif, figure, whole)
        shape[window] = to_bytes(255 * cover)
        return np.dstack([motif, cv2.dilate(shape, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (outline + 1,) * 2))])


def _files(folders: Iterable[str], suffix: str) -> list[Path]:
    return sorted(path for folder in folders for path in Path(folder).rglob(f"*{suffix}") if not path.is_symlink())


def _read(paths: Iterable[Path], longest: int, flags: int) -> list[Picture]:
    pictures = []
    for path in paths:
        try:
            picture = cv2.imread(str(path), flags)
        except cv2.error:  # Some clip art is billions of pixels large.
            continue
        if picture is not None and picture.ndim == 3 and picture.dtype == np.uint8 and min(picture.shape[:2]) > 40:
            pictures.append(resized(picture, min(1, longest / max(picture.shape))))
    return pictures


def gather(art: list[str], photos: list[str], playing_cards: list[str], most: int) -> Material:
    """Read up to `most` pictures of each kind from these folders."""
    # Icons, flags and signs are often rectangles, which would be cards without a label.
    figures = [p for p in _files(art, ".png") if "cards" not in p.parts and p.stat().st_size < _LARGEST_ART_FILE]
    figures = figures[:: max(1, len(figures) // most)]
    cutouts = [p for p in _read(figures, 128, cv2.IMREAD_UNCHANGED) if p.shape[2] == 4 and 35 < p[..., 3].mean() < 205]
    faces = [p for p in _read(_files(playing_cards, ".png")[:most], 168, cv2.IMREAD_UNCHANGED) if p.shape[2] == 4]
    return Material(
        cutouts,
        _read(_files(photos, ".jpg")[:most], 900, cv2.IMREAD_REDUCED_COLOR_2),
        [face for face in faces if 1.25 < face.shape[0] / face.shape[1] < 1.6],
    )
