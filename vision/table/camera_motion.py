"""Works out how the camera moved between two pictures of one table."""

import cv2
import numpy as np

from vision.geometry import Array, Picture, resized


def jolted(before: Picture, after: Picture) -> bool:
    """Whether most of the picture slid between two small frames, and not just an arm."""
    old, new = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (before, after))
    corners = cv2.goodFeaturesToTrack(old, 80, 0.02, 9)
    if corners is None or len(corners) < 8:
        return False
    moved, found, _ = cv2.calcOpticalFlowPyrLK(old, new, corners, corners.copy(), winSize=(13, 13))
    return bool(np.mean((np.linalg.norm(moved - corners, axis=-1).ravel() > 0.3) & (found.ravel() > 0)) > 0.7)


def camera_shift(before: Picture, after: Picture) -> Array | None:
    """The matrix that takes points of `before` to `after`, or None if the two share too little."""
    scale = min(1, 720 / max(after.shape))
    sift = cv2.SIFT.create(900, contrastThreshold=0.02)
    (old, old_marks), (new, new_marks) = (
        sift.detectAndCompute(cv2.cvtColor(resized(picture, scale), cv2.COLOR_BGR2GRAY), None)
        for picture in (before, after)
    )
    if min(len(old), len(new)) < 8:
        return None
    pairs = [a for a, b in cv2.BFMatcher().knnMatch(old_marks, new_marks, 2) if a.distance < 0.75 * b.distance]
    if len(pairs) < 8:
        return None
    source = np.array([old[pair.queryIdx].pt for pair in pairs], np.float32) / scale
    target = np.array([new[pair.trainIdx].pt for pair in pairs], np.float32) / scale
    # A turn and shift is the safer guess from a few points; only many can support perspective.
    matrix, agreeing = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=3 / scale)
    if matrix is None or agreeing.sum() < 8:
        return None
    full, more = cv2.findHomography(source, target, cv2.RANSAC, 2 / scale)
    if full is not None and more.sum() > max(30, 1.15 * agreeing.sum()):
        return np.asarray(full)
    return np.vstack([matrix, [0, 0, 1]])
