"""Undoes the sway of a camera on a long arm. Left in, it makes every laid card tremble like a held one.

Each frame is compared with the mean of the last seconds, in which hands that move have faded away.
"""

import logging

import cv2
import numpy as np

from vision.geometry import Array, Picture

_WIDTH = 640
"""Pixels across the copy that is measured. A smaller one is quicker, and leaves more of the sway in."""
_SWAYING = 0.33
"""Pixels of that copy that the picture is usually off by. Less is not worth the blur and time of moving each frame."""
_AT_REST = 0.12
"""The same, below which frames are left alone again."""
_BUMP = 6.0
"""The same for one move. The tracker follows a bump itself, with all that it knows of the table."""
_SWELLING = 0.6
"""Pixels by which the picture's ends grow apart. More is the focus hunting, which says nothing of a sway."""
_CHECK_EVERY = 0.3
"""Seconds, while the camera does not sway."""
_MEMORY = 5.0
"""Seconds over which frames are averaged. Longer fades hands better, and new cards count later."""
_JUDGED_OVER = 1.5
"""Seconds over which the sway is averaged. Shorter starts sooner, and also for one wrong measurement."""
_NEW_CORNERS_EVERY = 2.0
_CORNERS, _LEAST_AGREEING = 60, 12
_SPREAD = 0.25
"""The share of the picture's width and height that agreeing corners must span. Less could be one trembling hand."""
_AGREEMENT = 0.3
"""Pixels by which a corner may differ from the whole picture's move."""
_UNMOVED = np.eye(2, 3)

_log = logging.getLogger(__name__)


def _detail(frame: Picture, shrink: int) -> Picture:
    """A small grey copy that shadows and exposure hardly change."""
    grey = cv2.resize(cv2.extractChannel(frame, 1), None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    return cv2.addWeighted(cv2.GaussianBlur(grey, (5, 5), 1), 1.5, cv2.blur(grey, (11, 11)), -1.5, 128)


def _moved(picture: Picture, matrix: Array) -> Picture:
    return cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


class Steady:
    def __init__(self) -> None:
        self._start(np.zeros((0, 0), np.uint8), -np.inf)

    def _start(self, detail: Picture, t: float) -> None:
        self._mean: Array = detail.astype(np.float32)
        self._began = self._checked_at = self._averaged_at = t
        self._corners: Array | None = None
        self._corners_at = -np.inf
        self._back: Array = _UNMOVED
        """Takes the newest small copy to the steady one."""
        self._usual_move, self._swaying = 0.0, False

    def of(self, frame: Picture, t: float) -> Picture:
        if not self._swaying and 0 <= t - self._checked_at < _CHECK_EVERY:
            return frame
        shrink = max(1, round(max(frame.shape[:2]) / _WIDTH))
        detail = _detail(frame, shrink)
        if detail.shape != self._mean.shape or t < self._checked_at:
            self._start(detail, t)
        else:
            self._follow(detail, t)
        return _moved(frame, self._back * (1, 1, shrink)) if self._swaying else frame

    def _follow(self, detail: Picture, t: float) -> None:
        passed, self._checked_at = t - self._checked_at, t
        if (back := self._measure(detail, t)) is not None:
            middle = np.array(detail.shape[::-1]) / 2
            move = float(np.hypot(np.linalg.norm(back @ (*middle, 1) - middle), back[1, 0] * middle.max()))
            if move > _BUMP:
                self._start(detail, t)
                return
            self._usual_move += (min(move, 3 * _SWAYING) - self._usual_move) * min(1, passed / _JUDGED_OVER)
            swaying = self._usual_move > (_AT_REST if self._swaying else _SWAYING)
            if swaying != self._swaying:
                _log.debug("swaying: %s, usually by %.2f pixels", swaying, self._usual_move)
            self._swaying, self._back = swaying, back if swaying else _UNMOVED
        if t - self._averaged_at >= _CHECK_EVERY:
            weight = (t - self._averaged_at) / min(_MEMORY, t - self._began + _CHECK_EVERY)
            cv2.accumulateWeighted(_moved(detail, self._back) if self._swaying else detail, self._mean, min(1, weight))
            self._averaged_at = t

    def _measure(self, detail: Picture, t: float) -> Array | None:
        """The turn and shift that put the picture back, if corners all over it agree on one."""
        mean = cv2.convertScaleAbs(self._mean)
        if t - self._corners_at > _NEW_CORNERS_EVERY:
            self._corners, self._corners_at = cv2.goodFeaturesToTrack(mean, _CORNERS, 0.02, max(mean.shape) / 50), t
        if (homes := self._corners) is None:
            return None
        expected = cv2.transform(homes, cv2.invertAffineTransform(self._back))
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            mean, detail, homes, expected, winSize=(13, 13), maxLevel=1, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        if np.count_nonzero(found) < _LEAST_AGREEING:
            return None
        back, agreeing = cv2.estimateAffinePartial2D(
            moved[found > 0], homes[found > 0], ransacReprojThreshold=_AGREEMENT, maxIters=200
        )
        kept, size = homes[found > 0][agreeing.ravel() > 0], np.array(detail.shape[::-1])
        if len(kept) < max(_LEAST_AGREEING, len(homes) / 3) or (np.ptp(kept, axis=0) < _SPREAD * size).any():
            return None
        scale, pivot = np.hypot(*back[:, 0]), kept.mean(axis=0)
        if abs(scale - 1) * size.max() / 2 > _SWELLING:
            return None
        return np.column_stack([back[:, :2] / scale, pivot + (back[:, 2] - pivot) / scale])
