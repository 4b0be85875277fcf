"""Flat shapes with an ink outline, on a card 100 units wide and 140 tall."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

INK, PAPER, GOLD, WHITE = "#33261f", "#fff8e8", "#f2b632", "#ffffff"
Point = tuple[float, float]
_FINE, _PIXELS = 20, (630, 880)


class Pen:
    def __init__(self, ground: str) -> None:
        self._card = Image.new("RGB", (100 * _FINE, 140 * _FINE), ground)
        self._draw = ImageDraw.Draw(self._card)
        self._origin, self._scale = (0.0, 0.0), 1.0

    @contextmanager
    def at(self, x: float, y: float, scale: float = 1) -> Iterator[None]:
        before = self._origin, self._scale
        self._origin = self._origin[0] + x * self._scale, self._origin[1] + y * self._scale
        self._scale *= scale
        yield
        self._origin, self._scale = before

    def _points(self, points: Sequence[Point]) -> list[Point]:
        return [
            ((self._origin[0] + x * self._scale) * _FINE, (self._origin[1] + y * self._scale) * _FINE)
            for x, y in points
        ]

    def _width(self, units: float) -> int:
        return round(units * self._scale * _FINE)

    def oval(self, x: float, y: float, across: float, down: float, fill: str | None, edge: float = 0.9) -> None:
        box = self._points([(x - across, y - down), (x + across, y + down)])
        self._draw.ellipse(box, fill, INK if edge else None, self._width(edge))

    def dome(self, x: float, y: float, across: float, down: float, fill: str) -> None:
        box = self._points([(x - across, y - down), (x + across, y + down)])
        self._draw.chord(box, 180, 360, fill, INK, self._width(0.9))

    def box(self, corner: Point, opposite: Point, fill: str, radius: float = 0, edge: float = 0.9) -> None:
        box = self._points([corner, opposite])
        self._draw.rounded_rectangle(box, self._width(radius), fill, INK if edge else None, self._width(edge))

    def shape(self, points: Sequence[Point], fill: str, edge: float = 0.9) -> None:
        self._draw.polygon(self._points(points), fill)
        if edge:
            self.line([*points, *points[:2]], INK, edge)

    def line(self, points: Sequence[Point], ink: str = INK, width: float = 0.9) -> None:
        self._draw.line(self._points(points), ink, self._width(width), "curve")

    def smile(self, x: float, y: float, across: float, down: float) -> None:
        self._draw.arc(self._points([(x - across, y - down), (x + across, y + down)]), 15, 165, INK, self._width(1))

    def heart(self, x: float, y: float, size: float, fill: str) -> None:
        with self.at(x, y, size):
            for side in (-1, 1):
                self.oval(side * 0.47, -0.3, 0.53, 0.53, fill, 0)
            self.shape([(-0.88, 0.04), (0, -0.2), (0.88, 0.04), (0, 1)], fill, 0)

    def text(self, x: float, y: float, words: str, size: float, ink: str = INK, font: str = "DejaVuSerif-Bold") -> None:
        face = ImageFont.truetype(f"{font}.ttf", self._width(size))
        [spot] = self._points([(x, y)])
        self._draw.multiline_text(spot, words, ink, face, "mm", self._width(size / 4), "center")

    def paragraph(
        self, x: float, y: float, words: str, size: float, width: float, ink: str, top_left: bool = False
    ) -> float:
        """Text that wraps, about its middle unless told otherwise. Returns its height."""
        face, lines = ImageFont.truetype("DejaVuSerif.ttf", self._width(size)), [""]
        for word in words.split():
            fits = face.getlength(f"{lines[-1]} {word}") <= self._width(width)
            lines[-1:] = [f"{lines[-1]} {word}".strip()] if fits else [lines[-1], word]
        anchor, align = ("la", "left") if top_left else ("mm", "center")
        self._draw.multiline_text(
            self._points([(x, y)])[0], "\n".join(lines), ink, face, anchor, self._width(size / 4), align
        )
        return 1.2 * size * len(lines)

    def square(self, pixels: int) -> Image.Image:
        """The middle of the card."""
        return self._card.resize((pixels, pixels), Image.Resampling.LANCZOS, (0, 20 * _FINE, 100 * _FINE, 120 * _FINE))

    def save(self, path: Path, pixels: tuple[int, int] = _PIXELS) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        small = self._card.resize(pixels, Image.Resampling.LANCZOS)
        small.quantize(96, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)
