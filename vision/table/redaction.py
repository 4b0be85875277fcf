"""Pictures that are safe to show during a round: only cards at rest on the table, and nothing that anybody holds."""

import cv2
import numpy as np

from vision.geometry import Picture, Quad, bounds, grown, sides
from vision.table.tracker import Tracker


def table_picture(tracker: Tracker, around: Quad | None = None) -> Picture:
    """The known cards on a flat ground of the table's colour, all of them or those near one."""
    rest = tracker.rest
    left, top, right, bottom = (
        (0, 0, *rest.shape[1::-1]) if around is None else bounds(around, rest.shape, 0.35 * min(sides(around)))
    )
    window = rest[top:bottom, left:right]
    # Rounded coarsely, so that not even its last bit follows from a card in somebody's hand.
    picture = np.full_like(window, np.median(rest[::24, ::24], axis=(0, 1)) // 32 * 32 + 16)
    shown = np.zeros(window.shape[:2], np.uint8)
    cards = [card.quad for card in tracker.table.face_up if not card.under_hand]
    for quad in cards + [back.quad for back in tracker.table.face_down if back.card]:
        cv2.fillConvexPoly(shown, np.round(grown(quad, 1.02) - (left, top)).astype(np.int32), 1)
    return cv2.copyTo(window, shown, picture)
