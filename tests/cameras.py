"""What bad cameras do to a frame at a time."""

import cv2
import numpy as np


def flicker(frame, t):
    rows = np.arange(len(frame))[:, None, None] / len(frame)
    return (frame * (0.95 + 0.05 * np.sin(2 * np.pi * (4 * rows + 1.7 * t))).astype(np.float32)).astype(np.uint8)


def reflection(frame, at, spread, strength=1.0):
    """A lamp mirrored in the table and whatever lies on it. Above a strength of 1 its heart is burnt out."""
    y, x = np.ogrid[: frame.shape[0], : frame.shape[1]]
    veil = np.minimum(1, strength * np.exp(-((x - at[0]) ** 2 + (y - at[1]) ** 2) / (2 * spread**2), dtype=np.float32))
    return cv2.blendLinear(frame, np.full_like(frame, 252), 1 - veil, veil)


CAMERAS = {
    "flicker": flicker,
    "mirrored": lambda frame, t: cv2.flip(frame, 1),
    "grey": lambda frame, t: cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
    "turned": lambda frame, t: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE) if t > 12.5 else frame,
}
