"""The pages of a PDF as pictures."""

import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vision.errors import InputError
from vision.geometry import Picture

MOST_PAGES = 40
_DOTS_A_MILLIMETRE = 5
_LONGEST = 2400
_POINTS_A_MILLIMETRE = 72 / 25.4
_ONE_AT_A_TIME = threading.Lock()
"""PDFium is not safe on two threads."""


def is_a_pdf(source: Path | bytes) -> bool:
    return source.suffix.lower() == ".pdf" if isinstance(source, Path) else source.startswith(b"%PDF")


def pages(source: Path | bytes) -> Iterator[tuple[Picture, float]]:
    """Each with its pixels to a millimetre."""
    import pypdfium2

    with _ONE_AT_A_TIME:
        try:
            document = pypdfium2.PdfDocument(source.read_bytes() if isinstance(source, Path) else source)
        except pypdfium2.PdfiumError:
            raise InputError("pdf") from None
        try:
            if len(document) > MOST_PAGES:
                raise InputError("long_pdf", most=MOST_PAGES)
            for page in document:
                scale = min(_DOTS_A_MILLIMETRE / _POINTS_A_MILLIMETRE, _LONGEST / max(*page.get_size(), 1))
                yield (
                    np.asarray(page.render(scale=scale).to_pil().convert("RGB"))[..., ::-1].copy(),
                    scale * _POINTS_A_MILLIMETRE,
                )
        except pypdfium2.PdfiumError:
            raise InputError("pdf") from None
        finally:
            document.close()
