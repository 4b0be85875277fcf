"""Finds cards laid out for teaching, and puts them in reading order."""

import numpy as np

from vision.edges import snap
from vision.finder import Finder
from vision.geometry import Picture, Quad, area, centre, sides, straighten, turned

_TAUGHT_LENGTH = 420


def _upright(quad: Quad) -> Quad:
    """Starting at the corner that is top left in the picture."""
    return max((turned(quad, turn) for turn in range(4)), key=lambda q: float((q[1] - q[0])[0] / sides(q)[0]))


def rows_of_cards(finder: Finder, photo: Picture) -> list[list[Quad]]:
    finds = finder.find_in_photo(photo)
    if not finds:
        return []
    usual = np.median([area(find.quad) for find in finds])
    quads = [_upright(snap(photo, find.quad)) for find in finds if 0.45 < area(find.quad) / usual < 2.2]
    if not quads:
        return []
    # The photo may be taken askew, so rows are followed along the cards' own top edges, one neighbour at a time.
    across = np.median([(quad[1] - quad[0]) / sides(quad)[0] for quad in quads], axis=0)
    down = np.array([-across[1], across[0]])
    rows: list[list[Quad]] = []
    for quad in sorted(quads, key=lambda quad: float(centre(quad) @ across)):
        offsets = [abs((centre(quad) - centre(row[-1])) @ down) for row in rows]
        if offsets and min(offsets) < 0.5 * sides(quad)[1]:
            rows[int(np.argmin(offsets))].append(quad)
        else:
            rows.append([quad])
    return sorted(rows, key=lambda row: float(centre(row[0]) @ down))


def cut_out(photo: Picture, quad: Quad) -> Picture:
    width, height = sides(quad)
    scale = min(1, _TAUGHT_LENGTH / max(width, height, 1))
    return straighten(photo, quad, max(8, round(width * scale)), max(8, round(height * scale)))
