"""What bad cameras do to a frame at a time."""

import cv2
import numpy as np


def flicker(frame, t):
    rows = np.arange(len(frame))[:, None, None] / len(frame)
    return (frame * (0.95 + 0.05 * np.sin(2 * np.pi * (4 * rows + 1.7 * t))).astype(np.float32)).astype(np.uint8)


CAMERAS = {
    "flicker": flicker,
    "mirrored": lambda frame, t: cv2.flip(frame, 1),
    "grey": lambda frame, t: cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
    "turned": lambda frame, t: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE) if t > 12.5 else frame,
}
