"""Finds cards laid out for teaching, and puts them in reading order."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.edges import snap
from vision.cards.finder import Finder
from vision.geometry import (
    Array,
    Picture,
    Quad,
    area,
    centre,
    grown,
    mapping,
    project,
    rectangle,
    sides,
    straighten,
    turned,
)

_TAUGHT_LENGTH = 420
_ONE_SIZE = 0.04
"""The share by which outlines of one size differ."""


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
    return in_rows(quads if table is None else _of_one_size(photo, quads, table))


def in_rows(quads: Sequence[Quad]) -> list[list[Quad]]:
    return [[_upright(quads[index]) for index in row] for row in reading_order(quads)]


def _of_one_size(photo: Picture, quads: list[Quad], table: Array) -> list[Quad]:
    """An outline that has slipped onto a neighbour's edge is cut down. Only perspective makes sizes differ."""
    if len(quads) < 4:
        return quads
    sizes, places = (
        np.log([sides(quad) for quad in quads]),
        np.array([[1, *centre(quad) / len(photo)] for quad in quads]),
    )
    weights, smooth = 1 / (0.01 + np.abs(sizes - np.median(sizes, axis=0)).max(axis=1)), np.diag([0, 1e-2, 1e-2])
    for _ in range(8):
        weighted = (places * weights[:, None]).T
        usual = places @ np.linalg.solve(weighted @ places + smooth, weighted @ sizes)
        weights = 1 / (0.01 + np.abs(sizes - usual).max(axis=1)) ** 2

    def stands_out(quad: Quad) -> float:
        unlike = np.linalg.norm(straighten(photo, grown(quad, 1.1), 44, 44) - table, axis=2).clip(max=60)
        return float(
            sum(np.rot90(unlike, side)[3:5, 4:-4].mean() - np.rot90(unlike, side)[0, 4:-4].mean() for side in range(4))
        )

    fitted = []
    for quad, (across, down) in zip(quads, np.exp(usual - sizes), strict=True):
        across, down = (share if abs(share - 1) > _ONE_SIZE else 1 for share in (across, down))
        corners = [(x * (1 - across), y * (1 - down)) for x in (0, 0.5, 1) for y in (0, 0.5, 1)]
        to_photo = mapping(rectangle(1, 1), quad)
        fitted.append(max((project(to_photo, rectangle(across, down) + corner) for corner in corners), key=stands_out))
    return fitted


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
