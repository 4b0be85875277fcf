"""The photos of a deck that is being taught. They are on disk, so that a restart loses none."""

import hashlib
from functools import lru_cache
from pathlib import Path

from companion.core.errors import RefusalError
from companion.core.home import home
from vision.capture.photos import jpeg, read_photo
from vision.geometry import Picture

_MOST_PHOTOS = 48


def _path(name: str) -> Path:
    return home() / "drafts" / f"{name}.jpg"


def keep(photo: Picture) -> str:
    """The same photo always gets the same name."""
    name = hashlib.sha256(packed := jpeg(photo, quality=95)).hexdigest()[:16]
    _path(name).parent.mkdir(parents=True, exist_ok=True)
    _path(name).write_bytes(packed)
    for oldest in sorted(_path(name).parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-_MOST_PHOTOS]:
        oldest.unlink(missing_ok=True)
    return name


def packed(name: str, number: int = 1) -> bytes:
    """`number` is its place among the photos on the page."""
    if not (name.isalnum() and _path(name).is_file()):
        raise RefusalError("photo_gone", 404, number=number)
    return _path(name).read_bytes()


@lru_cache(maxsize=2)
def _unpacked(content: bytes) -> Picture:
    return read_photo(content)[0]


def photo(name: str, number: int = 1) -> Picture:
    return _unpacked(packed(name, number))


def drop(name: str) -> None:
    _path(name).unlink(missing_ok=True)
