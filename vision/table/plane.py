"""The table's plane, learned from cards at rest: how large a flat card looks at each place, and how squashed.

A card's look is the logarithm of the 2 x 2 matrix that takes card lengths to pixels: its size, and two numbers for its
squash. Each is a smooth function of the place, found by Bayesian regression, which also says how sure that is.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.cards.naming import Sighting
from vision.geometry import Array, Quad, centre, length, placed, project

FLAT = 3.6
"""Standard deviations from the plane within which a card is flat."""
FIT_ERROR = 0.012
"""How far a fit measures the look of a flat card off, as a share of its size. Less takes laid cards for held ones."""
_ROUGH_ERROR = 0.08
"""The same for an outline alone. Less lets one faint back fix the plane."""
_EXACTLY_FLAT = 0.02
"""The error up to which a card is surely on the table. More lets in one that is held just above it."""
_CUT_ERROR = 0.02
"""Each of a deck's pictures is cut a little too wide or too tight. More hides a card that is held low."""
_ASPECT_ERROR = 0.02
"""All of them may be out of shape. More learns a leaning camera later."""
_BARREL = 0.15
"""The radial distortion that is expected of a lens, with radii in picture widths."""
_BARREL_ERROR = 0.3
"""More learns a wide lens sooner, and takes longer to tell a held card from a laid one near the edge."""
_POORER = 0.14
"""Likeness by which a good fit may fall short of the usual. More lets in fits that are pixels off."""
_BETTER = 0.05
"""The same by which one must beat a tentative plane's cards to overrule them. Less lets a held card do that."""
_DOUBTFUL = 0.72
"""The likeness below which a poor fit may be no card. More delays every card of a badly taught deck."""
_BEYOND_DOUBT = 0.9
"""The likeness from which the finder is not asked again. More costs CPU at the start."""
_ENOUGH_CARDS = 3
"""Cards from which the plane is sure. With fewer, one misfit makes it."""
_MOST_CARDS = 48
"""Cards that it is fitted to. More are slower, and forget an old place of the camera later."""
_NEIGHBOURHOOD = 0.5
"""Card lengths within which a new card replaces an old one as evidence."""
_TERMS = 6
"""Those of a quadratic in two variables."""
_LENS = 3 * _TERMS
"""The place of the lens's number among the plane's."""
_SAME_SIZE = 0.25
"""The share by which two flat cards can differ in size from one side of a picture to the other."""


class Misfit(NamedTuple):
    error: float
    """How far a card's look is from a flat one's, as a share of its size."""
    sigmas: float
    """The same, in standard deviations of what is known of the plane there."""
    doubt: float
    """That standard deviation."""
    squash: float = 0
    """The part of the error that is of shape and not of size."""
    larger: float = 0
    """The share by which it looks larger, as a card does that is nearer the lens."""


def _with(cards: list[Sighting], seen: Sighting) -> list[Sighting]:
    """The same picture in the same place counts once, or one card that is fitted again and again would outvote all."""

    def is_replaced(old: Sighting) -> bool:
        apart = np.linalg.norm(centre(old.quad) - centre(seen.quad))
        return old.template == seen.template and bool(apart < _NEIGHBOURHOOD * length(seen.quad))

    return [*(old for old in cards[-_MOST_CARDS:] if not is_replaced(old)), seen]


class Plane:
    def __init__(self, shape: tuple[int, ...], aspect: float) -> None:
        self._middle, self._span, self._aspect = np.array(shape[1::-1]) / 2, max(shape[:2]), aspect
        self._cards: list[Sighting] = []
        self._dissent: list[Sighting] = []
        """The latest cards that were laid, for as long as each has disagreed with the plane."""
        self._rough, self._usual_likeness = False, 0.0
        self._scatter = 0.0
        """How much less a quarter of the cards match. It is wide where each sleeve has a sheen of its own."""
        self._templates: list[int] = []
        self._mean = self._covariance = np.zeros(0)
        self.card_length: float | None = None

    @property
    def is_tentative(self) -> bool:
        """Whether it rests on so few cards that one mistake could have made it, or the last card disagreed."""
        return self._rough or len(self._cards) < _ENOUGH_CARDS or bool(self._dissent)

    @property
    def is_shaky(self) -> bool:
        """Whether it is also likely to be wrong: it has no card that fits its picture well, or the last disagreed."""
        return self.is_tentative and (self._rough or self._usual_likeness < _BEYOND_DOUBT or bool(self._dissent))

    def is_good_fit(self, seen: Sighting, leeway: float = _POORER) -> bool:
        """Whether a card matches its picture about as well as usual. A poor match may be a few pixels off."""
        usual = min([self._usual_likeness, *self._best_likeness(seen)])
        return self._rough or not self._cards or bool(seen.likeness > usual - self._scatter - leeway)

    def is_exactly_flat(self, seen: Sighting) -> bool:
        """A card in the air hardly ever is."""
        return self.misfit(seen).error <= _EXACTLY_FLAT

    def is_sure_fit(self, seen: Sighting) -> bool:
        """Whether it needs no second opinion. With few cards to compare it with, a look-alike would pass for good."""
        return self.is_good_fit(seen) and (not self.is_tentative or seen.likeness > _BEYOND_DOUBT)

    def is_doubtful_fit(self, seen: Sighting) -> bool:
        """Whether it is more likely at the wrong angle, or a pattern of the cloth. Some pictures never match well."""
        return not self.is_good_fit(seen) and (bool(self._best_likeness(seen)) or seen.likeness < _DOUBTFUL)

    def _best_likeness(self, seen: Sighting) -> list[float]:
        """That which this picture has reached on the table, if any."""
        return sorted(old.likeness for old in self._cards if old.template == seen.template)[-1:]

    def is_outdone_by(self, seen: Sighting) -> bool:
        """Whether this fits its picture so much better than the plane's few cards that they may be misfits."""
        best = self._best_likeness(seen) or [self._usual_likeness]
        return self.is_tentative and (self._rough or seen.likeness > best[0] + _BETTER)

    def has_dissent_like(self, seen: Sighting) -> bool:
        """Whether the last card to be laid disagreed with the plane, and was about this size."""
        return any(abs(np.log(length(old.quad) / length(seen.quad))) < _SAME_SIZE / 2 for old in self._dissent)

    def learn(self, seen: Sighting, rough: bool = False) -> None:
        """Take in a card that is known to be laid. A `rough` outline is better than none, until an exact one is known.

        One card that disagrees may lie on a box, or be a poor fit. After two in a row, the plane is what is wrong.
        """
        if rough and self._cards and not self._rough:
            return
        if self._rough and not rough:
            self._cards = [seen]
        elif self.misfit(seen).sigmas <= FLAT:
            self._cards, self._dissent = _with(self._cards, seen), []
        else:
            alike = [old for old in self._dissent if abs(np.log(length(old.quad) / length(seen.quad))) < _SAME_SIZE]
            self._dissent = _with(alike, seen)
            if len(self._dissent) > 1 or len(self._cards) < _ENOUGH_CARDS:
                self._cards, self._dissent = self._dissent, []
        self._rough = rough
        self._solve()

    def move(self, matrix: Array) -> None:
        self._cards, self._dissent = [replace(seen, quad=project(matrix, seen.quad)) for seen in self._cards], []
        if self._cards:
            self._solve()

    def misfit(self, seen: Sighting) -> Misfit:
        if not self._cards:
            return Misfit(0, 0, np.inf)
        look, rows = self._measure(seen)
        off, covariance = look - rows @ self._mean, rows @ self._covariance @ rows.T + FIT_ERROR**2 * np.eye(3)
        sigmas = np.sqrt(off @ np.linalg.solve(covariance, off))
        larger, *squash = off.tolist()
        return Misfit(math.hypot(*off), float(sigmas), math.sqrt(covariance[0, 0]), math.hypot(*squash), larger)

    def scale_at(self, point: Array) -> Array:
        """The matrix that takes a step on the table, in card lengths, to pixels."""
        size, wide, skew = (self._place_rows(point) @ self._mean[: _LENS + 1]).tolist()
        # The exponential of a symmetric matrix, written out because NumPy's routines are slow on one so small.
        stretch = math.hypot(wide, skew)
        even, odd = math.cosh(stretch), math.sinh(stretch) / stretch if stretch else 1
        return np.asarray(math.exp(size) * np.array([[even + odd * wide, odd * skew], [odd * skew, even - odd * wide]]))

    def card_at(self, point: Array, angle: float = 0) -> Quad:
        return np.asarray(placed((0, 0), 1 / self._aspect, 1, angle) @ self.scale_at(point).T + point, np.float32)

    def _place_rows(self, point: Array) -> Array:
        """Those that predict a look from its place alone."""
        x, y = ((point - self._middle) / self._span).tolist()
        # A wide lens shrinks a card far from the middle, and three times as much along the radius as across it.
        lens = -2 * (x * x + y * y), y * y - x * x, -2 * x * y
        rows = np.zeros((3, _LENS + 1))
        for row in range(3):
            rows[row, row * _TERMS : (row + 1) * _TERMS] = 1, x, y, x * x, x * y, y * y
        rows[:, _LENS] = lens
        return rows

    def _measure(self, seen: Sighting) -> tuple[Array, Array]:
        """A card's look, and the rows that predict it from the plane's numbers."""
        quad = seen.quad
        across, down = quad[1] - quad[0] + quad[2] - quad[3], quad[3] - quad[0] + quad[2] - quad[1]
        axes, lengths, turn = np.linalg.svd(np.column_stack([across * self._aspect, down]) / 2)
        log = axes @ np.diag(np.log(lengths + 1e-6)) @ axes.T
        cos, sin = (axes @ turn)[:, 0]
        stretch, cuts = [0, cos**2 - sin**2, 2 * cos * sin], np.zeros((3, len(self._templates) + 1, 2))
        # The last pair stands for any picture that has yet to be seen on the table.
        place = self._templates.index(seen.template) if seen.template in self._templates else -1
        cuts[:, place] = np.column_stack([[1, 0, 0], stretch])
        rows = np.column_stack([self._place_rows(centre(quad)), stretch, cuts.reshape(3, -1)])
        return np.array([np.trace(log) / 2, (log[0, 0] - log[1, 1]) / 2, log[0, 1]]), rows

    def _solve(self) -> None:
        self._templates = sorted({seen.template for seen in self._cards})
        poorer, self._usual_likeness = np.percentile([seen.likeness for seen in self._cards], [25, 50]).tolist()
        self._scatter = self._usual_likeness - poorer
        self.card_length = float(np.median([length(seen.quad) for seen in self._cards]))
        looks, rows = (np.array(part) for part in zip(*map(self._measure, self._cards), strict=True))
        # A camera that leans squashes cards, and makes them grow down the picture by about the tangent of its lean.
        lean = float(np.sqrt(np.expm1(4 * np.clip(np.median(looks[:, 1]), 0, 0.5))))
        slope, bend = 0.2 + 0.6 * lean, 0.15 + 0.5 * lean**2
        size = [9, 0.12, slope, 0.15, 0.1, bend]
        squash = [1, 0.05, slope / 3, 0.1, 0.1, bend / 3]
        skew = [1, slope / 2, 0.05, 0.1, bend / 2, 0.1]
        cuts = [_CUT_ERROR, _CUT_ERROR / 2] * (len(self._templates) + 1)
        prior = np.diag(np.array([*size, *squash, *skew, _BARREL_ERROR, _ASPECT_ERROR, *cuts]) ** -2.0)
        expected = np.zeros(len(prior))
        expected[[2, _LENS]] = 0.7 * lean, _BARREL
        # Where cards disagree, those that match their pictures best are believed first.
        likenesses = np.array([seen.likeness for seen in self._cards])
        weights = 1 / (1 + ((likenesses.max() - likenesses) / _POORER) ** 2)
        error = _ROUGH_ERROR if self._rough else FIT_ERROR
        for _ in range(3):  # A card on a box, or one that was misread, must not bend the plane.
            weighted = (rows * weights[:, None, None]).reshape(-1, len(prior)).T / error**2
            self._covariance = np.linalg.inv(prior + weighted @ rows.reshape(-1, len(prior)))
            self._mean = self._covariance @ (prior @ expected + weighted @ looks.ravel())
            weights = 1 / (1 + (np.linalg.norm(looks - rows @ self._mean, axis=1) / (2 * error)) ** 2)
