"""Finds cards laid out for teaching, and puts them in reading order."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.edges import snap
from vision.cards.finder import Finder
from vision.geometry import Array, Picture, Quad, area, centre, grown, sides, straighten, turned

_TAUGHT_LENGTH = 420


def _upright(quad: Quad) -> Quad:
    """Starting at the corner that is top left in the picture."""
    return max((turned(quad, turn) for turn in range(4)), key=lambda q: float((q[1] - q[0])[0] / (sides(q)[0] + 1e-6)))


def _between(photo: Picture, quads: Sequence[Quad]) -> Array | None:
    """The colour of the table just around these cards."""
    around = np.zeros(photo.shape[:2], np.uint8)
    for factor, value in ((1.25, 1), (1.02, 0)):
        for quad in quads:
            cv2.fillConvexPoly(around, grown(quad, factor).astype(np.int32), value)
    return np.median(photo[around > 0][::7], axis=0) if around.any() else None


def rows_of_cards(finder: Finder, photo: Picture) -> list[list[Quad]]:
    finds = finder.find_in_photo(photo)
    if not finds:
        return []
    usual = np.median([area(find.quad) for find in finds])
    table = _between(photo, [find.quad for find in finds])
    quads = [_upright(snap(photo, find.quad, table)) for find in finds if 0.45 < area(find.quad) / usual < 2.2]
    return [[quads[index] for index in row] for row in reading_order(quads)]


def reading_order(quads: Sequence[Quad]) -> list[list[int]]:
    """The places in `quads` of the cards of each row."""
    if not quads:
        return []
    quads = [_upright(quad) for quad in quads]
    # The photo may be taken askew, so rows are followed along the cards' own top edges, one neighbour at a time.
    across = np.median([(quad[1] - quad[0]) / (sides(quad)[0] + 1e-6) for quad in quads], axis=0)
    down = np.array([-across[1], across[0]])
    middles, rows = np.array([centre(quad) for quad in quads]), list[list[int]]()
    for index in np.argsort(middles @ across).tolist():
        offsets = [abs((middles[index] - middles[row[-1]]) @ down) for row in rows]
        if offsets and min(offsets) < 0.5 * sides(quads[index])[1]:
            rows[int(np.argmin(offsets))].append(index)
        else:
            rows.append([index])
    return sorted(rows, key=lambda row: float(middles[row[0]] @ down))


def cut_out(photo: Picture, quad: Quad) -> Picture:
    width, height = sides(quad)
    scale = min(1, _TAUGHT_LENGTH / max(width, height, 1))
    return straighten(photo, quad, max(8, round(width * scale)), max(8, round(height * scale)))
