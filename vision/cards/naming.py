"""Names a card by correlating it with the deck's pictures, whole or by the part that shows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from vision.capture.glare import Glare, glare_on
from vision.cards.deck import Deck
from vision.cards.edges import snap
from vision.geometry import (
    Array,
    Picture,
    Quad,
    area,
    centre,
    grown,
    mapping,
    placed,
    project,
    rectangle,
    straighten,
    turned,
)

WIDTH, HEIGHT = 56, 80
NAMED = 0.62
"""The least likeness at which a card counts as the deck's."""
_SURE, _FAIRLY_SURE = 0.9, 0.72
LEAST_SHOWING = 0.12
_LEAST_UNVEILED = 0.35
"""The share of a face that glare must leave. Less would match some card by chance."""
_FRAME = rectangle(WIDTH, HEIGHT)
_SEARCH = 3
# Brightness, then two colour contrasts, which count for more than their small values would.
_CHANNELS = np.array([[0.2, 0.5, 0.3], [0, -1.1, 1.1], [0.8, -0.4, -0.4]], np.float32)


@dataclass(frozen=True, eq=False)
class Sighting:
    card: str | None
    """None for a card that is not from this deck."""
    quad: Quad
    likeness: float
    """Correlation with the deck's picture, up to 1."""
    template: int = -1
    showing: float = 1
    rivals: tuple[str, ...] = ()
    """Other cards that it resembles almost as much."""
    glare: Glare | None = None

    @property
    def whole(self) -> bool:
        return self.showing > 0.95


def tones_of(picture: Picture, blur: float = 0.9) -> Array:
    """Logarithms turn the lamp's strength and colour into offsets, which the band-pass then removes."""
    tones = cv2.transform(cv2.log(picture.astype(np.float32) + 40), _CHANNELS)
    return np.ascontiguousarray(cv2.GaussianBlur(tones, (0, 0), blur).transpose(2, 0, 1))


@cache
def _smoother(size: int, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * ((np.arange(size)[:, None] - np.arange(size)) / spread) ** 2), np.float32)


def _detail(tones: Array, shows: Array) -> Array:
    """Tones less their surroundings, where the card shows. Colour keeps its broad patches; brightness does not."""
    height, width = shows.shape
    detail = np.empty_like(tones)
    for channels, spread in ((np.s_[..., :1, :, :], height / 14), (np.s_[..., 1:, :, :], height / 4)):
        down, across = _smoother(height, spread), _smoother(width, spread)
        around = down @ (tones[channels] * shows) @ across / (down @ shows @ across + 1e-6)
        detail[channels] = (tones[channels] - around) * shows
    return detail


def _unit(detail: Array) -> Array:
    rows = detail.reshape(*detail.shape[:-3], -1)
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6))


def inside(width: int, height: int, edge: int) -> Array:
    return np.asarray(np.pad(np.ones((height - 2 * edge, width - 2 * edge), np.float32), edge))


_WHOLE, _HALF = inside(WIDTH, HEIGHT, 2), inside(WIDTH // 2, HEIGHT // 2, 1)


def showing(quad: Quad, covers: Sequence[Quad], shape: tuple[int, ...]) -> Array:
    """Which of a card's pixels are in the picture and under none of `covers`."""
    to_card, shows = mapping(quad, _FRAME), np.ones((HEIGHT, WIDTH), np.uint8)
    if quad.min() < 0 or (quad > (shape[1], shape[0])).any():
        spots = project(np.linalg.inv(to_card), np.mgrid[:WIDTH, :HEIGHT].T + 0.5).reshape(HEIGHT, WIDTH, 2)
        shows &= ((spots >= 0) & (spots <= (shape[1], shape[0]))).all(axis=2)
    for cover in covers:
        if cv2.intersectConvexConvex(quad, cover)[0] > 0:
            cv2.fillConvexPoly(shows, np.round(project(to_card, cover) - 0.5).astype(np.int32), 0)
    return _WHOLE if shows.all() else cv2.erode(shows, np.ones((5, 5), np.uint8)) * _WHOLE


def _in_view(picture: Picture, sighting: Sighting, shows: Array) -> tuple[Array, Array, Glare | None]:
    """A card's tones, which of the pixels that it `shows` glare has left, and that glare."""
    face, known = straighten(picture, sighting.quad, WIDTH, HEIGHT), sighting.glare
    # On a pale card glare is found in one frame and not the next, and the card would seem to change.
    glare = glare_on(face) or (known if known and known.is_still_on(face) else None)
    if glare and (left := shows * ~glare.lost).sum() > _LEAST_UNVEILED * shows.sum():
        return tones_of(glare.removed(face)), left, glare
    return tones_of(face), shows, None


def _rough_tones(half: Picture) -> Array:
    """Those of a card at half size, for a first guess."""
    if glare := glare_on(face := cv2.resize(half, None, fx=2, fy=2)):
        half = cv2.resize(glare.removed(face), half.shape[1::-1], interpolation=cv2.INTER_AREA)
    return tones_of(half)


class Namer:
    def __init__(self, deck: Deck) -> None:
        self.cards: list[str] = []
        self.pictures: list[Picture] = []
        """A template's number is its place in these two lists."""
        self.learn([(card, picture) for card, pictures in deck.pictures.items() for picture in pictures])

    def learn(self, upright: Sequence[tuple[str, Picture]]) -> None:
        self.cards += [card for card, _ in upright]
        self.pictures += [p if p.shape[0] >= p.shape[1] else cv2.rotate(p, cv2.ROTATE_90_CLOCKWISE) for _, p in upright]
        self.aspect = float(np.median([p.shape[0] / p.shape[1] for p in self.pictures]))
        small = [cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for picture in self.pictures]
        self.faces = small
        self._tones = np.array([tones_of(picture) for picture in small])
        self._whole = _unit(_detail(self._tones, _WHOLE))
        tiny = [cv2.resize(picture, (WIDTH // 2, HEIGHT // 2), interpolation=cv2.INTER_AREA) for picture in small]
        self.tiny_tones = np.array([tones_of(picture) for picture in tiny])
        self._rough = _unit(_detail(self.tiny_tones, _HALF))

    def name(self, picture: Picture, box: Quad, persist: bool = True) -> Sighting:
        """Name the card that lies roughly in `box`, and find its exact corners."""
        # Seen from low down, a card's long side can be much the shorter one in the picture.
        best = self._best_fit(picture, [box, turned(box, 1)])
        for others, enough in ((self._resized, _SURE), (self._swung, _FAIRLY_SURE)) if persist else ():
            if best.likeness < enough:
                best = max(best, self._best_fit(picture, others(picture, box)), key=lambda one: one.likeness)
        if best.likeness > NAMED - 0.25:
            # From the fitted corners, a look-alike that was ranked low on the rough box gets its chance.
            guesses = self._guesses(picture, best.quad)
            close = [g for g in guesses if g.template != best.template and g.likeness > guesses[0].likeness - 0.08]
            best = max([best, *(self.fit(picture, guess) for guess in close)], key=lambda one: one.likeness)
            best = self.choose(picture, best)
        return best if best.likeness >= NAMED else Sighting(None, box, best.likeness, best.template)

    @staticmethod
    def _resized(picture: Picture, box: Quad) -> list[Quad]:
        """A box can be a tenth too large or small, and on a sparse face a strip of table outweighs the print."""
        boxes = grown(snap(picture, box), 0.96), grown(box, 1.12), grown(box, 0.89)
        return [turned(one, turn) for one in boxes for turn in (0, 1)]

    def _swung(self, picture: Picture, box: Quad) -> list[Quad]:
        """The finder is far surer of a card's place than of its angle."""
        width = 1.05 * np.sqrt(area(box) / self.aspect)
        return [placed(centre(box), width, width * self.aspect, angle) for angle in np.radians(range(0, 180, 10))]

    def _best_fit(self, picture: Picture, boxes: list[Quad]) -> Sighting:
        ways = [turned(box, turn) for box in boxes for turn in (0, 2)]
        guesses = sorted((guess for way in ways for guess in self._guesses(picture, way)), key=lambda g: -g.likeness)
        best = guesses[0]
        for attempt, guess in enumerate(guesses[:4]):
            if attempt and (guess.likeness < guesses[0].likeness - (0.04 if best.likeness > _SURE else 0.12)):
                break
            fitted = self.fit(picture, guess)
            best = fitted if not attempt or fitted.likeness > best.likeness else best
        return best

    def _guesses(self, picture: Picture, box: Quad, shows: Array | None = None) -> list[Sighting]:
        width, height = WIDTH // 2, HEIGHT // 2
        to_picture = mapping(rectangle(width, height), box)
        wider = rectangle(width + 2 * _SEARCH, height + 2 * _SEARCH) - _SEARCH
        tones = _rough_tones(straighten(picture, project(to_picture, wider), width + 2 * _SEARCH, height + 2 * _SEARCH))
        shifted = np.lib.stride_tricks.sliding_window_view(tones, (3, height, width)).reshape(-1, 3, height, width)
        known = self._rough if shows is None else _unit(_detail(self.tiny_tones, shows))
        scores = _unit(_detail(shifted, _HALF if shows is None else shows)) @ known.T
        guesses = []
        for template in np.argsort(-scores.max(axis=0))[:3]:
            down, across = divmod(int(scores[:, template].argmax()), 2 * _SEARCH + 1)
            quad = project(to_picture, rectangle(width, height) + np.array([across, down]) - _SEARCH)
            guesses.append(Sighting(self.cards[template], quad, float(scores[:, template].max()), int(template)))
        return guesses

    def screen(self, picture: Picture, guess: Sighting) -> Sighting:
        """A quick fit at half size, which is enough to tell a card from a knuckle."""
        frame, quad = rectangle(WIDTH // 2, HEIGHT // 2), guess.quad

        def detail(outline: Quad) -> Array:
            small = cv2.resize(straighten(picture, outline, WIDTH, HEIGHT, most=1), None, fx=0.5, fy=0.5)
            return _detail(_rough_tones(small), _HALF)

        known, warp = self._rough[guess.template].reshape(3, *_HALF.shape)[0], np.eye(2, 3, dtype=np.float32)
        stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 7, 3e-3
        with suppress(cv2.error):
            cv2.findTransformECC(known, detail(quad)[0], warp, cv2.MOTION_AFFINE, stop, None, 3)  # type: ignore[call-overload]
            corners = cv2.transform(frame[None] - 0.5, warp)[0] + 0.5
            quad = project(mapping(frame, quad), corners) if np.abs(corners - frame).max() < HEIGHT / 8 else quad
        scores = self._rough @ _unit(detail(quad))
        template = int(scores.argmax())
        return Sighting(self.cards[template], quad, float(scores[template]), template)

    def align(self, picture: Picture, sighting: Sighting, covers: Sequence[Quad]) -> Sighting:
        """The best template and small shift for a covered card, whose first guess is often a relative's picture."""
        width, height = WIDTH // 2, HEIGHT // 2
        shows = cv2.resize(showing(sighting.quad, covers, picture.shape), (width, height), interpolation=cv2.INTER_AREA)
        guess = self._guesses(picture, sighting.quad, (shows > 0.9).astype(np.float32))[0]
        return max(sighting, self.likeness(picture, guess, covers), key=lambda one: one.likeness)

    def likeness(self, picture: Picture, sighting: Sighting, covers: Sequence[Quad] = ()) -> Sighting:
        """The sighting scored where it is, against its own template."""
        shows = showing(sighting.quad, covers, picture.shape)
        share = float(shows.sum() / _WHOLE.sum())
        if share < LEAST_SHOWING:
            return replace(sighting, likeness=0, showing=share)
        tones, shows, glare = _in_view(picture, sighting, shows)
        seen, known = _unit(_detail(np.array([tones, self._tones[sighting.template]]), shows))
        return replace(sighting, likeness=float(seen @ known), showing=share, glare=glare)

    def fit(
        self,
        picture: Picture,
        sighting: Sighting,
        covers: Sequence[Quad] = (),
        exact: bool = False,
        blurs: Sequence[int] = (7, 3),
        tilted: bool = False,
    ) -> Sighting:
        """Move the corners to where the template matches best. `exact` polishes a fit that is close already.

        A `tilted` card is so near the lens that its far end is smaller.
        """
        best = self.likeness(picture, sighting, covers)
        for blur in (1,) if exact else blurs:
            if best.showing < LEAST_SHOWING:
                break
            tones, shows, _ = _in_view(picture, best, showing(best.quad, covers, picture.shape))
            seen, known = _detail(np.array([tones, self._tones[best.template]]), shows)[:, 0]
            # A strip holds too little to fix a stretch, and only a whole card enough for perspective.
            motion = cv2.MOTION_EUCLIDEAN if best.showing < 0.6 else cv2.MOTION_AFFINE
            motion = cv2.MOTION_HOMOGRAPHY if tilted or (exact and best.whole) else motion
            warp: Array = np.eye(3, dtype=np.float32)[: 3 if motion == cv2.MOTION_HOMOGRAPHY else 2]
            stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4 if exact else 1e-3
            try:
                _, warp = cv2.findTransformECC(known, seen, warp, motion, stop, shows.astype(np.uint8), blur)
            except cv2.error:
                break
            corners = project(np.vstack([warp, [0, 0, 1]])[:3], _FRAME - 0.5) + 0.5
            if np.abs(corners - _FRAME).max() > 0.22 * HEIGHT:
                break
            moved = self.likeness(picture, replace(best, quad=project(mapping(_FRAME, best.quad), corners)), covers)
            best = moved if moved.likeness > best.likeness else best
        return best

    def choose(self, picture: Picture, sighting: Sighting, covers: Sequence[Quad] = ()) -> Sighting:
        """With the corners known, decide between cards that look alike."""
        if sighting.likeness < NAMED - 0.25:
            return sighting
        sighting = self.fit(picture, sighting, covers, exact=True)
        tones, shows, _ = _in_view(picture, sighting, showing(sighting.quad, covers, picture.shape))
        known = self._whole if shows is _WHOLE else _unit(_detail(self._tones, shows))
        scores = known @ _unit(_detail(tones, shows))
        found = [sighting]
        for template in np.argsort(-scores)[:4]:
            if template != sighting.template and scores[template] > sighting.likeness - 0.12:
                other = replace(sighting, card=self.cards[template], template=int(template))
                other = other if sighting.likeness > 0.98 else self.fit(picture, other, covers)
                found.append(self.fit(picture, other, covers, exact=True))
        best, *others = sorted(found, key=lambda one: -one.likeness)
        close = [one.card for one in others if one.card and 1 - one.likeness < 1.2 * (1 - best.likeness) + 0.005]
        rivals = tuple(dict.fromkeys(card for card in close if card != best.card))
        # A middling match with several cards is a match with their common frame: a stranger, or a poor fit.
        return replace(best, rivals=rivals, likeness=best.likeness - 0.3 * (bool(rivals) and best.likeness < 0.8))

    def lookalikes(self) -> list[tuple[str, str]]:
        """Pairs of different cards whose pictures cannot be told apart."""
        pairs, rough = [], np.triu(self._rough @ self._rough.T, 1)
        for a, b in enumerate(rough.argmax(axis=1).tolist()):
            if self.cards[a] != self.cards[b] and rough[a, b] > 0.5:
                edge = self.pictures[a].shape[0] // 8
                padded = cv2.copyMakeBorder(self.pictures[a], edge, edge, edge, edge, cv2.BORDER_REPLICATE)
                guess = Sighting(self.cards[b], rectangle(*self.pictures[a].shape[1::-1]) + edge, 0, b)
                if self.fit(padded, self.fit(padded, guess), exact=True).likeness > 0.97:
                    pairs.append((self.cards[a], self.cards[b]))
        return list(dict.fromkeys(pairs))
