"""Finds cards of any deck as rotated boxes, with the YOLO model under ONNX Runtime."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from vision.assets import FINDER
from vision.cards.runtime import open_model
from vision.errors import InputError
from vision.geometry import Box, Picture, Quad, area, length, overlap, placed, portrait, resized, shared_area

CARD_SIZE = 76
"""The card length in pixels that the model finds best."""
CONFIDENT, _LIKELY = 0.67, 0.5
_PANEL = 0.1
"""How much less a covered find counts towards the size of a photo's cards."""
_SURVEY = (112, 224, 448, 896)
"""Pixels to which a photo's longer side is scaled. The first is for one card that fills it."""


@dataclass(frozen=True)
class Find:
    quad: Quad
    """The whole card, or the part that shows of a covered one."""
    confidence: float
    covered: bool


class Finder:
    def __init__(self, model: Path | None = None) -> None:
        path = model or FINDER
        try:
            self._session = open_model(path, threads=2)
            self._input = self._session.get_inputs()[0].name
            [probe] = self._session.run(None, {self._input: np.zeros((1, 3, 32, 64), np.float32)})
            usable = probe.shape[1] == 7
        except OSError as error:
            raise InputError("unreadable", path=path, cause=error) from None
        except Exception:  # ONNX Runtime's errors share no narrower base.
            usable = False
        if not usable:
            raise InputError("not_a_finder", path=path)

    def find(self, picture: Picture, scale: float, box: Box | None = None, least: float = 0.3) -> list[Find]:
        """The cards in `box`, looked at `scale` times as large, most confident first."""
        left, top, right, bottom = box or (0, 0, picture.shape[1], picture.shape[0])
        small = resized(picture[top:bottom, left:right], scale)
        height, width = small.shape[:2]
        padded = cv2.copyMakeBorder(small, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT, value=(114,) * 3)
        [output] = self._session.run(None, {self._input: cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True)})
        rows = output[0].T
        # A card that is nearly clear splits its score between the two classes.
        scores = np.minimum(1, rows[:, 4] + rows[:, 5])
        back = np.array([(right - left) / width, (bottom - top) / height])
        finds = []
        for index in np.argsort(-scores)[: min(600, int((scores >= least).sum()))]:
            x, y, across, down, clear, covered, angle = rows[index]
            quad = portrait(np.asarray(placed((x, y), across, down, angle) * back + (left, top), np.float32))
            finds.append(Find(quad, float(scores[index]), bool(covered > clear)))
        return _distinct(finds)

    def find_in_photo(self, photo: Picture, least: float = CONFIDENT) -> list[Find]:
        """The cards in a photo. They are all about one size, so that is found first and then looked at closely."""
        longest = max(photo.shape[:2])
        scales = [size / longest for size in _SURVEY if size == _SURVEY[0] or size < 1.5 * longest]
        surveys = {scale: self.find(photo, scale, least=min(least, _LIKELY)) for scale in scales}
        likely = [f for scale, finds in surveys.items() for f in finds if 30 < length(f.quad) * scale < 200]
        best = scales[0]
        if usual := _usual_length(likely):
            wanted = float(np.clip(CARD_SIZE / usual, _SURVEY[0] / longest, 1400 / longest))
            best = next((scale for scale in scales if 0.85 < scale / wanted < 1.2), wanted)
        finds = surveys[best] if best in surveys else self.find(photo, best, least=min(least, _LIKELY))
        return [find for find in (_seconded(find, likely) for find in finds) if find.confidence >= least]


def _seconded(find: Find, others: list[Find]) -> Find:
    """A faint edge shows better at one scale than another, so a clear card keeps its best confidence."""
    if find.covered or find.confidence < _LIKELY:
        return find
    same = [other.confidence for other in others if not other.covered and overlap(find.quad, other.quad) > 0.75]
    return replace(find, confidence=max([find.confidence, *same]))


def _usual_length(finds: list[Find]) -> float | None:
    """Of the finds about as long as the surest. Numbers do not count: a card's ten pips would outvote the card."""
    if not (finds := [find for find in finds if find.confidence >= _LIKELY]):
        return None
    # A card's window of art can pass for a covered card, and rarely for a clear one.
    surest = length(max(finds, key=lambda find: find.confidence - _PANEL * find.covered).quad)
    alike = [find for find in finds if 0.7 < length(find.quad) / surest < 1.45]
    return float(np.median([length(find.quad) for find in [find for find in alike if not find.covered] or alike]))


def _distinct(finds: list[Find]) -> list[Find]:
    """Keep the first of each group of boxes that show one card."""
    kept: list[Find] = []
    for find in finds:
        size = max(1, area(find.quad))
        if not any(overlap(find.quad, k.quad) > 0.55 or shared_area(find.quad, k.quad) > 0.85 * size for k in kept):
            kept.append(find)
    return kept
