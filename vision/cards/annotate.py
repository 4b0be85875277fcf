"""Draws what was found onto a photo."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.cards.naming import Sighting
from vision.geometry import Picture, centre, length

_NAMED, _UNNAMED = (70, 190, 40), (0, 150, 255)


def annotated(photo: Picture, seen: Sequence[Sighting], labels: Sequence[str]) -> Picture:
    image = Image.fromarray(photo)
    pen = ImageDraw.Draw(image)
    for one, label in zip(seen, labels, strict=True):
        colour, size = _NAMED if one.card else _UNNAMED, max(11, length(one.quad) / 11)
        pen.polygon([(x, y) for x, y in one.quad.tolist()], outline=colour, width=round(size / 6))
        text, font = f"{label}\n{one.likeness:.0%}", ImageFont.load_default(size)
        x, y = centre(one.quad)
        pen.multiline_text((x, y), text, "white", font, "mm", align="center", stroke_width=2, stroke_fill="black")
    return np.asarray(image)
