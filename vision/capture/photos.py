"""Reading photos as phones save them, and writing pictures."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from vision.errors import InputError
from vision.geometry import Picture, resized

pillow_heif.register_heif_opener()
Image.init()

MOST_PIXELS = 64_000_000
SUFFIXES = frozenset(f".{suffix}" for suffix in "jpg jpeg jfif png webp heic heif avif bmp gif tif tiff".split())  # noqa: SIM905
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "GIF", "TIFF")
_TURNS = dict(enumerate(map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), 2))
"""By EXIF orientation."""


def _open(source: Path | io.BytesIO) -> Image.Image:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
        return Image.open(source, formats=[name for name in _FORMATS if name in Image.OPEN])


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """In a mode that Pillow can shrink smoothly."""
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB") if image.mode in ("1", "P", "PA") else image


def read_photo(source: Path | bytes, longest: int = 2400) -> tuple[Picture, float]:
    """The upright picture, shrunk to at most `longest` pixels, and how many times larger the original is."""

    def refusal(key: str, **blanks: object) -> InputError:
        cause = InputError(key, **blanks)
        return InputError("in_file", path=source, cause=cause) if isinstance(source, Path) else cause

    too_large = refusal("large_photo", most=MOST_PIXELS // 1_000_000)
    try:
        with _open(source if isinstance(source, Path) else io.BytesIO(source)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            full = max(image.size)
            image.draft(None, (max(1, image.width * longest // full), max(1, image.height * longest // full)))
            image.load()  # Pillow turns a TIFF as it loads it, and drops the tag.
            turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
            small = _in_eight_bits(image)
            small.thumbnail((longest, longest), Image.Resampling.HAMMING, reducing_gap=1)
            # Only the pixels are turned: writing the EXIF block again fails on a mistyped tag.
            upright = small.copy() if turn is None else small.transpose(turn)
    except Image.DecompressionBombError:
        raise too_large from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if getattr(error, "filename", None):
            raise InputError("unreadable", path=source, cause=error) from None
        raise refusal("photo") from None
    if upright.has_transparency_data:
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    return cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR), full / max(upright.size)


def jpeg(picture: Picture, longest: int = 4000, quality: int = 85) -> bytes:
    small = resized(picture, min(1, longest / max(picture.shape[:2])))
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def write_picture(path: Path, picture: Picture) -> None:
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise InputError("suffix", path=path, choices=".jpg, .png, .webp")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
