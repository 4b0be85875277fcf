"""Undoes what a camera does to its picture: bands from a flickering lamp, being turned, and mirroring."""

import cv2
import numpy as np

from vision.geometry import Array, Picture

_TURNS = cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE
_ANOTHER_PICTURE, _THE_SAME = 0.5, 0.8
"""Correlations of two frames' thumbnails."""
_BANDS = 0.012
"""The share by which whole lines are lighter or darker than they usually are, frame after frame."""
_STEP = 4
"""Lines between those that are measured."""
_NO_COLOUR, _LIT = 5, 30
"""Levels: by which a grey picture's channels differ at most, and from which it is bright enough to tell."""


def is_grey(picture: Picture) -> bool:
    samples = picture[::6, ::6]
    blue, green, red = cv2.split(samples)
    return bool(
        green.mean() > _LIT
        and np.mean(cv2.max(cv2.absdiff(blue, green), cv2.absdiff(red, green)) > _NO_COLOUR) < 0.0005
    )


class Bands:
    """A rolling shutter under an LED lamp draws bands, which run along the rows unless the phone stands upright."""

    def __init__(self, axis: int) -> None:
        self._axis, self._depth = axis, 0.0
        self._usual: Array | None = None
        self._frames = 0

    def removed(self, frame: Picture) -> Picture:
        green = frame[..., 1] if self._axis == 0 else frame[..., 1].T
        lines = green[::_STEP, :: green.shape[1] // 24].astype(np.float32) + 4
        if self._usual is None or self._usual.shape != lines.shape:
            self._usual, self._frames = lines, 0
        ratios, self._frames = np.sort(self._usual / lines, axis=1), self._frames + 1
        self._usual = self._usual + (lines - self._usual) * max(0.02, 1 / self._frames)
        gain = cv2.GaussianBlur(ratios[:, 8:-8].mean(axis=1), (1, 5), 0).ravel()
        gain /= np.median(gain)
        # An arm changes part of a few lines, and bands change most lines whole.
        self._depth += 0.3 * (float(np.median(np.abs(gain - 1))) - self._depth)
        if self._depth < _BANDS:
            return frame
        each = np.interp(np.arange(len(green)) / _STEP, np.arange(len(gain)), np.clip(gain, 0.6, 1.6) * 128)
        line = np.repeat(each.round().astype(np.uint8)[:, None, None], 3, axis=2)
        mask = cv2.resize(
            line if self._axis == 0 else line.transpose(1, 0, 2), frame.shape[1::-1], interpolation=cv2.INTER_NEAREST
        )
        return cv2.multiply(frame, mask, scale=1 / 128)


def _thumbnail(frame: Picture) -> Array:
    small = cv2.resize(np.ascontiguousarray(frame[::8, ::8, 1]), (24, 24), interpolation=cv2.INTER_AREA).astype(
        np.float32
    )
    small -= cv2.blur(small, (9, 9))
    return np.asarray(small / (np.linalg.norm(small) + 1e-6))


class Upright:
    """Keeps the picture the way up that it began, when a phone turns it."""

    def __init__(self) -> None:
        self._turn: int | None = None
        self._last: Array | None = None
        self._size = self._given = (0, 0)

    def of(self, frame: Picture) -> Picture:
        now, given = _thumbnail(frame), (frame.shape[1], frame.shape[0])
        if self._last is not None:
            alike = {turn: float((self._last * _turned(now, turn)).sum()) for turn in (None, *_TURNS)}
            best = max(alike, key=alike.__getitem__)
            if (alike[self._turn] < _ANOTHER_PICTURE or given != self._given) and alike[best] > _THE_SAME:
                self._turn = best
            elif given != self._given:
                self._turn, self._size = None, given
        self._size = given if self._last is None else self._size
        self._last, self._given, frame = _turned(now, self._turn), given, _turned(frame, self._turn)
        return frame if frame.shape[1::-1] == self._size else cv2.resize(frame, self._size)


def _turned(picture: Array, turn: int | None) -> Array:
    return picture if turn is None else cv2.rotate(picture, turn)
