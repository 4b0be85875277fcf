"""Notices that the camera was bumped, and works out how it moved."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry import Array, Picture, Quad, resized
from vision.table.motion import Motion
from vision.table.view import UNMOVED

_STEADY = 0.15
"""Seconds without a jolt after which the camera has come to rest."""
_CHECK_EVERY = 1.0
"""Seconds between looks for a bump that was not seen to happen. Each that finds none doubles the wait."""
_LONGEST_WAIT = 16.0
"""What that grows to. Less costs CPU at a crowded table."""
_LEAST_BUMP = 1.0
"""Pixels of a picture 720 wide. Features wander this far when the focus hunts."""
_MOVED = 0.25
"""The share of the picture that is not the table, above which the camera may have moved."""
_ON_THE_MOVE = 0.15
"""The share of the picture that moves while the camera is carried. Its new place is worked out once it rests."""
_SPREAD = 0.25
"""The share of the picture that matching points must span. Less may be one pile that slid."""
_ENOUGH_POINTS = 8
"""Matching points from which a shift is believed. Fewer agree by chance, and more are not found on a plain table."""
_FOR_PERSPECTIVE = 30
"""The same for a change of perspective. Fewer bend the table to fit a few wrong matches."""
_MORE_AGREE = 1.15
"""How many times more points it must explain than a turn and shift. More leaves a tipped camera's corners off."""
_DISTINCT = 0.75
"""Lowe's ratio for a match. More lets in matches between the repeats of a cloth."""
_OUT_OF_PLACE = 0.2
"""The share of every card that must have changed to suggest a bump. Less looks for one at each shadow."""
_SHAKEN = 0.4
"""The share of the table's corners that move in a jolt. Less follows them at each sweep of an arm."""
_JOLT = 0.5
"""Pixels of the small frame by which they slide. Less stops reading while a camera sways."""


class CameraMotion:
    def __init__(self, motion: Motion) -> None:
        self._motion, self.moved = motion, UNMOVED
        self._jolted_at: float | None = None
        self._corners: Array | None = None
        self._checked_at = self._tried_at = -np.inf
        self._wait = _CHECK_EVERY

    @property
    def unsteady(self) -> bool:
        return self._jolted_at is not None

    def bump(self, frame: Picture, cards: Sequence[Quad], soft: bool) -> Array | None:
        """The matrix of a bump that has just ended. A picture that is `soft` swells, and is no guide."""
        motion = self._motion
        if self._is_jolted() or (self.unsteady and motion.moving.mean() > _ON_THE_MOVE):
            self._jolted_at = motion.t
        ended = self._jolted_at is not None and motion.t - self._jolted_at >= _STEADY
        if soft or (not ended and (self.unsteady or not self._is_out_of_place(cards))):
            return None
        self._jolted_at = None
        if (matrix := camera_shift(motion.picture, frame)) is None:
            return None
        x, y, w = map(tuple, (matrix @ np.array(self.moved)).tolist())
        self.moved = x, y, w
        return matrix

    def _is_out_of_place(self, cards: Sequence[Quad]) -> bool:
        motion = self._motion
        if motion.t - self._checked_at < _CHECK_EVERY or motion.moving.mean() > _ON_THE_MOVE:
            return False
        self._checked_at = motion.t
        # On a plain table most corners would be a hand's, and each move of it would pass for a jolt.
        table = 1 - cv2.dilate(motion.arms(), np.ones((9, 9))) if motion.foreground.mean() < _MOVED else None
        self._corners = cv2.goodFeaturesToTrack(cv2.cvtColor(motion.small, cv2.COLOR_BGR2GRAY), 80, 0.02, 9, mask=table)
        lost = len(cards) > 1 and all(motion.share(motion.foreground, quad) > _OUT_OF_PLACE for quad in cards)
        if not lost and motion.foreground.mean() < _MOVED:
            self._wait = _CHECK_EVERY
        elif motion.t - self._tried_at >= self._wait:
            self._tried_at, self._wait = motion.t, min(_LONGEST_WAIT, 2 * self._wait)
            return True
        return False

    def _is_jolted(self) -> bool:
        """Whether most of the picture slid between two frames, and not just an arm."""
        corners, motion = self._corners, self._motion
        if corners is None or len(corners) < _ENOUGH_POINTS:
            return False
        x, y = corners.reshape(-1, 2).astype(int).T
        if cv2.dilate(motion.moving, np.ones((5, 5)))[y, x].mean() < _SHAKEN:
            return False
        old, new = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (motion.previous, motion.small))
        moved, found, _ = cv2.calcOpticalFlowPyrLK(old, new, corners, corners.copy(), winSize=(13, 13))
        before, after = corners[found > 0], moved[found > 0]
        agreeing = (
            cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.5)[1]
            if len(after) >= _ENOUGH_POINTS
            else None
        )
        if agreeing is None or agreeing.sum() < len(corners) / 3:
            return False
        return bool(np.median(np.linalg.norm(after - before, axis=1)[agreeing.ravel() > 0]) > _JOLT)


def _is_in_place(before: Picture, after: Picture) -> bool:
    """Whether many corners all over the picture are where they were. It costs a tenth of matching features."""
    corners = cv2.goodFeaturesToTrack(before, 80, 0.02, 20)
    if corners is None:
        return False
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(13, 13), maxLevel=1)
    stayed = corners[(found > 0) & (np.linalg.norm(moved - corners, axis=2) < _LEAST_BUMP / 2)]
    return len(stayed) > max(_ENOUGH_POINTS, len(corners) / 3) and bool(
        np.ptp(stayed, axis=0).max() > _SPREAD * max(after.shape)
    )


def camera_shift(before: Picture, after: Picture) -> Array | None:
    """The matrix that takes points of `before` to `after`, or None if the two share too little or it is no bump."""
    scale = min(1, 720 / max(after.shape))
    greys = [resized(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), scale) for picture in (before, after)]
    if _is_in_place(*greys):
        return None
    sift = cv2.SIFT.create(900, contrastThreshold=0.02)
    (old, old_marks), (new, new_marks) = (sift.detectAndCompute(grey, None) for grey in greys)
    if min(len(old), len(new)) < _ENOUGH_POINTS:
        return None
    pairs = [a for a, b in cv2.BFMatcher().knnMatch(old_marks, new_marks, 2) if a.distance < _DISTINCT * b.distance]
    if len(pairs) < _ENOUGH_POINTS:
        return None
    source = np.array([old[pair.queryIdx].pt for pair in pairs], np.float32) / scale
    target = np.array([new[pair.trainIdx].pt for pair in pairs], np.float32) / scale
    # A turn and shift is the safer guess from a few points; only many can support perspective.
    matrix, agreeing = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=3 / scale)
    if (
        matrix is None
        or agreeing.sum() < _ENOUGH_POINTS
        or np.ptp(target[agreeing.ravel() > 0], axis=0).max() < _SPREAD * max(after.shape)
    ):
        return None
    if np.median(np.linalg.norm(target - source, axis=1)[agreeing.ravel() > 0]) < _LEAST_BUMP / scale:
        return None
    full, more = cv2.findHomography(source, target, cv2.RANSAC, 2 / scale)
    if full is not None and more.sum() > max(_FOR_PERSPECTIVE, _MORE_AGREE * agreeing.sum()):
        return np.asarray(full)
    return np.vstack([matrix, [0, 0, 1]])
