"""Undoes what a camera does to its picture: bands from a flickering lamp, being turned, and mirroring."""

from collections import deque

import cv2
import numpy as np

from vision.geometry import Array, Picture

_QUARTERS = cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE
_TURNS = None, cv2.ROTATE_180, *_QUARTERS
_LIKELIER, _ANOTHER_PICTURE, _THE_SAME = 0.25, 0.5, 0.8
"""Correlations of two frames' thumbnails."""
_BANDS = 0.015
"""The share by which whole lines grow lighter or darker within a few frames, again and again. Noise stays below."""
_STEP = 8
"""Lines that are measured as one, which averages the sensor's noise away."""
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

    def __init__(self) -> None:
        self._usual: Array | None = None
        self._frames, self._depths = 0, np.zeros(2)
        self._gains: deque[list[Array]] = deque(maxlen=3)

    def removed(self, frame: Picture) -> Picture:
        green = np.ascontiguousarray(frame[::2, ::2, 1])
        size = max(1, frame.shape[1] // _STEP), max(1, frame.shape[0] // _STEP)
        small = cv2.resize(green, size, interpolation=cv2.INTER_AREA).astype(np.float32) + 4
        if self._usual is None or self._usual.shape != small.shape:
            self._usual, self._frames = small, 0
            self._gains.clear()
        ratios, self._frames = self._usual / small, self._frames + 1
        self._usual = self._usual + (small - self._usual) * max(0.02, 1 / self._frames)
        self._gains.append(gains := [_gain(ratios), _gain(ratios.T)])
        # An arm changes part of a few lines, a shadow changes slowly, and bands change most lines whole.
        changes = np.array([np.median(np.abs(now - then)) for now, then in zip(gains, self._gains[0], strict=True)])
        self._depths += 0.2 * (changes - self._depths)
        if self._depths.max() < _BANDS:
            return frame
        axis = int(self._depths.argmax())
        count = frame.shape[axis]
        places = (np.arange(count) + 0.5) * len(gains[axis]) / count - 0.5
        lines = np.interp(places, np.arange(len(gains[axis])), np.clip(gains[axis], 0.6, 1.6) * 128).round()
        mask = np.empty((frame.shape[0], 3 * frame.shape[1]), np.uint8)
        mask[:] = lines.astype(np.uint8).repeat(3) if axis else lines.astype(np.uint8)[:, None]
        return cv2.multiply(frame, mask.reshape(frame.shape), scale=1 / 128)


def _gain(ratios: Array) -> Array:
    """For each row, from the middle third of its values."""
    ordered = np.sort(ratios[:, :: max(1, ratios.shape[1] // 36)], axis=1)
    third = ordered.shape[1] // 3
    gain = ordered[:, third : ordered.shape[1] - third].mean(axis=1)
    return np.asarray(gain / np.median(gain))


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
            # A picture that has swapped its sides was turned by a quarter, and the only question is which way.
            swapped = given == self._given[::-1] != self._given
            quarters = [turn for turn in _TURNS if (turn in _QUARTERS) != (self._turn in _QUARTERS)]
            turns = quarters if swapped else _TURNS
            alike = {turn: float((self._last * _turned(now, turn)).sum()) for turn in _TURNS}
            best, another = max(turns, key=alike.__getitem__), alike[self._turn] < _ANOTHER_PICTURE
            if alike[best] > (_LIKELIER if swapped else _THE_SAME) and (another or given != self._given):
                self._turn = best
            elif given != self._given:
                self._turn, self._size = None, given
        self._size = given if self._last is None else self._size
        self._last, self._given, frame = _turned(now, self._turn), given, _turned(frame, self._turn)
        return frame if frame.shape[1::-1] == self._size else cv2.resize(frame, self._size)


def _turned(picture: Array, turn: int | None) -> Array:
    return picture if turn is None else cv2.rotate(picture, turn)
