"""Watches a small copy of each frame for what moves and what lies on the table, whatever the light does."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.capture.corrections import is_grey
from vision.geometry import Array, Picture, Quad, bounds, grown
from vision.table.view import Point

_LONGEST = 320
"""Pixels along the small frame. Every frame's cost grows with its square, and fewer lose a card's strips."""
_THREE = np.ones((3, 3), np.uint8)
_LEAST_STEP = 7
"""Levels of a shading-free picture, whose mean is about 100, by which a pixel must differ. Less sees noise move."""
_MOST_STEP = 16
"""What noise may raise that to. More loses pale cards in poor light."""
_DEEPEST_SHADOW = 34
"""Levels of log brightness, at 40 to a factor of e, beyond which a change is a thing. Less takes shadows for hands."""
_GREY_SHADOW = 18
"""The same without colour, where nothing else tells the back of a hand from a plain table."""
_FURNITURE = 12.0
"""Seconds after which what lies still counts as part of the table."""
_DIM = 130
"""The level of its brightest part below which a frame is brightened, so that print keeps its contrast."""
_MOST_WINDOWS = 500
"""Masks that are kept. More cost memory."""
EDGE = 1.12
"""How many times larger a card is with its blurred edge and its shadow. Less leaves an outline when it goes."""
AROUND = 1.6
"""The same with the place where a hand that holds it would be. More takes in hands that rest nearby."""
WITH_ITS_FINGERS = 1.25
"""The same for a held card, which is not searched. Less searches its fingers, and more misses a card beside it."""
FITS_ON_A_CARD = 0.6
"""The side of a square that lies within a card at any angle, in card lengths."""
_MOVING_STEP = 1.2
"""The steps by which two frames must differ, since both have noise. More misses a slow hand."""
_BARE_STEP = 1.3
"""The same against a picture of the bare table, whose light is older. More takes a pale card for gone."""
_TIDY_EVERY = 0.5
"""Seconds between updates of the table at rest. Less costs CPU, and more lags behind the light."""
_CALM = 0.3
"""Seconds for which a place must be still to be updated. Less smears a slow hand into the table."""
_BLENDS_IN = 0.9
"""The share of a place that has the table's colours if it is empty. Less takes a pale card for gone."""
_HIDES = 80
"""Parts in 255 of a card-sized place that something covers to hide it. Less lets a passing hand excuse a cheat."""
Window = tuple[tuple[slice, slice], Array]
_LOG = np.asarray(40 * np.log1p(np.arange(256) / 3), np.uint8)


class Motion:
    """Its masks are of the small frame, and hold 0 or 1."""

    def __init__(self, frame: Picture, t: float) -> None:
        self.shrink = max(1, round(max(frame.shape[:2]) / _LONGEST))
        self._shadow = _GREY_SHADOW if is_grey(frame) else _DEEPEST_SHADOW
        self.small = self.previous = self._shrunk(frame)
        self._usual = self.small[::6, ::6].astype(np.float32) + 2
        self.gain = np.full(3, 110 / max(12, float(self.small.mean())))
        self._usual *= self.gain.astype(np.float32)
        self.flat = self._shading_free()
        """The newest frame over its local brightness, and the logarithm of that brightness as a fourth channel."""
        self._bare, self._older, self.rest = self.flat.copy(), self.flat.copy(), self.flat.copy()
        """The table without its cards; the same before something came to stay on it; and with its known cards."""
        self._looked = np.zeros_like(self.flat)
        self.picture = self.brightened(frame).copy()
        """The table at rest again, at full size."""
        self.moving: Array = np.zeros(self.flat.shape[:2], np.uint8)
        self.foreground = self.moving.copy()
        self._windows: dict[tuple[object, ...], Window] = {}
        self._began, self.t = t, t
        self._moved_at = np.zeros(self.moving.shape, np.float32)
        self._clear_at, self._dwelt = self._moved_at.copy(), self._moved_at.copy()
        self.newcomers = np.zeros(self.moving.shape, bool)
        """Taken for the table so lately that it may be a hand, with a card under it."""
        self._tidied_at, self._step = t, float(_LEAST_STEP)

    def _shrunk(self, frame: Picture) -> Picture:
        height, width = frame.shape[0] // self.shrink, frame.shape[1] // self.shrink
        whole = frame[: height * self.shrink, : width * self.shrink]
        while whole.shape[1] >= 2 * width:  # OpenCV halves many times faster than it quarters.
            whole = cv2.resize(whole, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(cv2.resize(whole, (width, height)), (5, 5), 0.9)

    def brightened(self, frame: Picture) -> Picture:
        brightest = max(20, int(self.small.max()))
        return frame if brightest >= _DIM else cv2.convertScaleAbs(frame, alpha=1.5 * _DIM / brightest)

    def _shading_free(self) -> Picture:
        lit = cv2.transform(self.small.astype(np.uint16), np.diag(16 * self.gain))
        grey = cv2.cvtColor(lit, cv2.COLOR_BGR2GRAY)
        around = cv2.add(cv2.blur(grey, (7, 7)), 96)
        colours = cv2.divide(cv2.add(lit, (96, 96, 96, 0)), cv2.merge([around] * 3), scale=100, dtype=cv2.CV_8U)
        flat = cv2.cvtColor(colours, cv2.COLOR_BGR2BGRA)
        return cv2.insertChannel(cv2.LUT(cv2.convertScaleAbs(grey, alpha=1 / 16), _LOG), flat, 3)

    def differs(self, a: Picture, b: Picture, leeway: float = 1) -> Array:
        step = leeway * self._step
        same = cv2.inRange(cv2.absdiff(a, b), np.zeros(4), np.array([step, step, step, self._shadow], float))
        return cv2.threshold(same, 0, 1, cv2.THRESH_BINARY_INV)[1]

    def see(self, frame: Picture, t: float) -> None:
        self.previous, self.small, self.t = self.small, self._shrunk(frame), t
        # Webcams change their exposure and white balance whenever a sleeve comes in.
        samples = self.small[::6, ::6].astype(np.float32) + 2
        self.gain = np.median((self._usual / samples).reshape(-1, 3), axis=0).astype(float)
        self._usual += 0.01 * (samples * self.gain.astype(np.float32) - self._usual)
        before, self.flat = self.flat, self._shading_free()
        blue, green, red, _ = cv2.split(cv2.absdiff(self.flat[::6, ::6], self.rest[::6, ::6]))
        noise = cv2.max(cv2.max(blue, green), red).ravel()
        self._step = float(np.clip(3 * np.sort(noise)[: 3 * len(noise) // 4].mean() + 3, _LEAST_STEP, _MOST_STEP))
        self.moving = cv2.morphologyEx(self.differs(self.flat, before, _MOVING_STEP), cv2.MORPH_OPEN, _THREE[:2, :2])
        self._find_foreground()
        np.putmask(self._moved_at, self.moving.view(bool), t - self._began)
        np.putmask(self._clear_at, (self.foreground == 0) & ~self.newcomers, t - self._began)

    def _find_foreground(self) -> None:
        changed = cv2.morphologyEx(self.differs(self.flat, self.rest), cv2.MORPH_CLOSE, _THREE)
        self.foreground = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _THREE)

    def arms(self) -> Array:
        """The foreground that goes on to the edge of the picture."""
        labels: Array = np.asarray(cv2.connectedComponents(cv2.dilate(self.foreground, _THREE))[1])
        reaching = np.zeros(labels.max() + 1, np.uint8)
        reaching[labels[[0, -1]]] = reaching[labels[:, [0, -1]]] = 1
        return np.asarray(reaching.take(labels) & self.foreground)

    def absorb(self, frame: Picture, cards: Sequence[Quad], unsure: Sequence[Quad]) -> None:
        """Take what has long been still for part of the table, except on cards and well around `unsure` ones."""
        passed = self.t - self._tidied_at
        if passed < _TIDY_EVERY:
            return
        self._tidied_at, still_for = self.t, self.t - self._began - self._moved_at
        calm = (self.outline(unsure, AROUND) == 0) & (still_for > _CALM)
        free = calm & (self.outline(cards, EDGE) == 0)
        bare = cv2.dilate(self.foreground, _THREE) == 0
        np.putmask(self._dwelt, bare, np.minimum(self._dwelt + passed, _FURNITURE))
        cv2.copyTo(cv2.addWeighted(self.rest, 0.7, self.flat, 0.3, 0), (bare & calm).view(np.uint8), self.rest)
        # A hand in the first frame has little claim to its place, and one that rested gives it straight back.
        back = cv2.dilate(self.differs(self.flat, self._older), _THREE) == 0
        taken = free & ~bare & ((still_for > self._dwelt + 1) | back)
        cv2.copyTo(self.rest, (taken & ~back & (self._dwelt >= _FURNITURE / 2)).view(np.uint8), self._older)
        np.putmask(self._dwelt, taken, np.where(back, _FURNITURE, np.minimum(self._dwelt, 1)))
        self.newcomers = (self.newcomers | taken) & (self._dwelt < _FURNITURE)
        cv2.copyTo(self.flat, taken.view(np.uint8), self.rest)
        cv2.copyTo(self.rest, free.view(np.uint8), self._bare)
        cv2.copyTo(frame, self.enlarged((taken | (bare & calm)).view(np.uint8), frame.shape), self.picture)

    def enlarged(self, mask: Array, shape: tuple[int, ...]) -> Array:
        """A mask of the small frame at the size of the full one."""
        return cv2.resize(mask, shape[1::-1], interpolation=cv2.INTER_NEAREST)

    def settle(self, frame: Picture, quads: Sequence[Quad]) -> None:
        """Take these cards into the table at rest."""
        mask = self.outline(quads, EDGE)
        cv2.copyTo(self.flat, mask, self.rest)
        self.newcomers &= mask == 0
        cv2.copyTo(frame, self.enlarged(mask, frame.shape), self.picture)
        self._find_foreground()

    def clear(self, quads: Sequence[Quad], known: Sequence[Quad]) -> None:
        """These cards have gone."""
        emptied: Array = self.outline(quads, EDGE) & ~self.outline(known, EDGE)
        cv2.copyTo(self._bare, emptied, self.rest)
        self._find_foreground()

    def bare_share(self, quad: Quad, covers: Sequence[Quad]) -> float:
        """How much of a card's place, outside `covers`, looks as it did before the card came."""
        window, mask = self.window(quad, covers, 0.9)
        if not mask.any():
            return 0
        unlike = (self.differs(self.flat[window], table[window], _BARE_STEP) for table in (self._bare, self._older))
        return 1 - np.count_nonzero(next(unlike) & next(unlike) & mask) / np.count_nonzero(mask)

    def blends_in(self, quad: Quad, covers: Sequence[Quad], cards: Sequence[Quad]) -> bool:
        """Whether a place has only the colours of the table around it."""
        (window, mask), (wider, ring) = self.window(quad, covers, 0.8), self.window(quad, cards, 2.2)
        inner, outer = self.flat[window][mask], self.rest[wider][ring]
        if not len(inner) or not len(outer):
            return False
        inner, outer = (pixels[:: len(pixels) // 120 + 1].astype(np.int16) for pixels in (inner, outer))
        return bool(np.mean(np.abs(inner[:, None] - outer).max(axis=2).min(axis=1) < self._step) > _BLENDS_IN)

    def hidden(self, card_length: float | None, everything: bool) -> tuple[Point, ...]:
        """The middles of the card-sized places that something covers."""
        (height, width), side = self.picture.shape[:2], card_length or self.picture.shape[0] / 7
        across, down = round(width / side), round(height / side)
        shares = cv2.resize(self.foreground * np.uint8(255), (across, down), interpolation=cv2.INTER_AREA)
        places = np.argwhere((shares > _HIDES) | everything).tolist()
        return tuple((round((x + 0.5) * width / across), round((y + 0.5) * height / down)) for y, x in places)

    def unsearched(self) -> Array:
        return self.differs(self.flat, self._looked)

    def mark_searched(self, mask: Array) -> None:
        cv2.copyTo(self.flat, mask, self._looked)

    def mark_unsearched(self, quads: Sequence[Quad]) -> None:
        self._looked[self.outline(quads, 1.1) > 0] = 0

    def still(self, seconds: float) -> Array:
        return np.asarray(self._moved_at <= self.t - self._began - seconds).view(np.uint8)

    def still_for(self, quad: Quad, covers: Sequence[Quad] = (), part: float = 0.9) -> float:
        """Seconds for which this `part` of a place, outside `covers`, has not moved."""
        window, mask = self.window(quad, covers)
        times = np.sort(self._moved_at[window][mask])
        return self.t - self._began - float(times[int(part * len(times))]) if len(times) else 0

    def covered_since(self, quad: Quad) -> float | None:
        """When this place last looked as the table at rest does, or None if it has been covered from the start."""
        window, mask = self.window(quad)
        times = self._clear_at[window][mask & (self.foreground[window] > 0)]
        since = float(np.percentile(times, 75)) if times.size else self.t - self._began
        return round(self._began + since, 2) if since else None

    def share(self, of: Array, quad: Quad, covers: Sequence[Quad] = (), margin: float = 1) -> float:
        window, mask = self.window(quad, covers, margin)
        return int(np.count_nonzero(of[window] & mask)) / max(1, int(np.count_nonzero(mask)))

    def window(self, quad: Quad, covers: Sequence[Quad] = (), margin: float = 1) -> Window:
        """The box of the small frame around a card, and which of its pixels are the card's and not under `covers`."""
        key = margin, quad.tobytes(), *(cover.tobytes() for cover in covers)
        if key not in self._windows:
            if len(self._windows) > _MOST_WINDOWS:
                self._windows.clear()
            self._windows[key] = self._window(quad, covers, margin)
        return self._windows[key]

    def _window(self, quad: Quad, covers: Sequence[Quad], margin: float) -> Window:
        outline = grown(quad, margin) / self.shrink
        left, top, right, bottom = bounds(outline, self.moving.shape)
        mask = np.zeros((bottom - top, right - left), np.uint8)
        if mask.size:
            for corners, value in ((outline, 1), *((grown(cover, 1.1) / self.shrink, 0) for cover in covers)):
                cv2.fillConvexPoly(mask, np.round(corners - (left + 0.5, top + 0.5)).astype(np.int32), value)
        return np.s_[top:bottom, left:right], mask.view(bool)

    def outline(self, quads: Sequence[Quad], margin: float = 1) -> Array:
        mask = np.zeros_like(self.moving)
        for quad in quads:
            cv2.fillConvexPoly(mask, np.round(grown(quad, margin) / self.shrink - 0.5).astype(np.int32), 1)
        return mask

    def move(self, matrix: Array, frame: Picture) -> None:
        """Follow a bump of the camera. What comes into view is taken as it is."""
        scale = np.diag([self.shrink, self.shrink, 1.0])
        small, size = np.linalg.inv(scale) @ matrix @ scale, self.moving.shape[::-1]
        self.rest, self._bare, self._older = (
            cv2.warpPerspective(old, small, size, self.flat.copy(), borderMode=cv2.BORDER_TRANSPARENT)
            for old in (self.rest, self._bare, self._older)
        )
        self._usual = (self.small[::6, ::6].astype(np.float32) + 2) * self.gain.astype(np.float32)
        self.picture = cv2.warpPerspective(
            self.picture, matrix, frame.shape[1::-1], frame.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )
        self._looked[:] = 0
        self._find_foreground()
