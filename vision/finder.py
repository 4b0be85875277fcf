"""Finds cards of any deck as rotated boxes, with the YOLO model under ONNX Runtime."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision.assets import FINDER
from vision.errors import InputError
from vision.geometry import Box, Picture, Quad, area, length, overlap, placed, portrait, resized, shared_area

CARD_SIZE = 76
"""The card length in pixels that the model finds best."""
_PHOTO_SIZES = (192, 288, 448, 704)


@dataclass(frozen=True)
class Find:
    quad: Quad
    """The whole card, or the part that shows of a covered one."""
    confidence: float
    covered: bool


class Finder:
    def __init__(self, model: Path | None = None) -> None:
        path = model or FINDER
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 2, 3
        # Spinning threads and a growing arena would cost CPU and memory while the table is still.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
            self._input = self._session.get_inputs()[0].name
            [probe] = self._session.run(None, {self._input: np.zeros((1, 3, 32, 64), np.float32)})
            usable = probe.shape[1] == 7
        except OSError as error:
            raise InputError(f"cannot read the model {path}: {error.strerror}") from None
        except Exception:  # ONNX Runtime's errors share no narrower base.
            usable = False
        if not usable:
            raise InputError(f"{path} is not a card finder; give --model an .onnx file made by `tablecop train`")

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

    def find_in_photo(self, photo: Picture, least: float = 0.45) -> list[Find]:
        """The cards in a photo, whatever their size in it."""
        longest = max(photo.shape[:2])
        finds: list[Find] = []
        for size in _PHOTO_SIZES:
            scale = size / longest
            for find in self.find(photo, scale, least=0.2):
                finds.append(replace(find, confidence=find.confidence * _size_fit(length(find.quad) * scale)))
            sure = [length(find.quad) * scale for find in finds if find.confidence > 0.6 and not find.covered]
            if size > _PHOTO_SIZES[0] and sure and np.median(sure) > 0.8 * CARD_SIZE:
                break
        finds.sort(key=lambda find: -find.confidence)
        return [find for find in _distinct(finds) if find.confidence >= least]


def _size_fit(seen: float) -> float:
    return float(np.interp(seen, [20, 45, 140, 220], [0.6, 1, 1, 0.6]))


def _distinct(finds: list[Find]) -> list[Find]:
    """Keep the first of each group of boxes that show one card."""
    kept: list[Find] = []
    for find in finds:
        size = max(1, area(find.quad))
        if not any(overlap(find.quad, k.quad) > 0.55 or shared_area(find.quad, k.quad) > 0.85 * size for k in kept):
            kept.append(find)
    return kept
