"""What the tracker knows of the table at one moment. These frozen values are all that a game gets to see.

A view is whole in itself, so one that is skipped loses nothing. It never names a card that somebody holds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from vision.errors import InputError

Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]
"""Four, in pixels, clockwise from the card's own top left."""
_Row = tuple[float, float, float]
Matrix = tuple[_Row, _Row, _Row]
UNMOVED: Matrix = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@dataclass(frozen=True)
class Rest:
    """A face that lies still in one pose. A card that is moved makes another: which is which is left to the game."""

    track: int
    """Also the handle by which to ask the tracker for its picture."""
    card: str
    corners: Corners
    landed_between: tuple[float | None, float]
    """The first is None for a card that lay there before the tracker could know. Cards that came together share it."""
    state: Literal["visible", "covered", "buried"] = "visible"
    """`covered` is by a hand or a mug, and `buried` by other cards."""
    rivals: tuple[str, ...] = ()
    """Other cards that it resembles almost as much."""
    on_top_of: tuple[int, ...] = ()
    real: float = 1
    """The chance that it is a laid card, and no mistake."""
    stayed: float | None = None
    """If it came down on a top card of the same name: the chance that this is still there, going by its rim."""
    showing: float = 1
    unread: float = 0
    """How much else came with it that could not be named, in card areas."""
    rim: float = 0
    """How far other cards stuck out around it when it came, in card areas."""
    arm: Point | None = None
    """The direction in which the arm that brought it ran, if that was seen."""


@dataclass(frozen=True)
class SeenDraw:
    t: float
    pile: Corners


@dataclass(frozen=True)
class TableView:
    t: float
    """Seconds on the camera's clock, like every time in a view."""
    epoch: int
    """Tracks and times mean nothing from one epoch to another."""
    size: Point
    cards: tuple[Rest, ...] = ()
    """From the bottom up. One that has ended is left out."""
    backs: tuple[Corners, ...] = ()
    draws: tuple[SeenDraw, ...] = ()
    """The latest."""
    landing: tuple[Point, ...] = ()
    """Where a card seems to lie that fingers have yet to leave."""
    hidden: tuple[Point, ...] = ()
    """The middles of places, about a card in size, that something covers."""
    camera: Matrix = UNMOVED
    """Takes a point of the epoch's first frame to where bumps have since put it."""
    mirrored: bool = False
    """The camera gives a mirror image, which has been turned back."""


NO_VIEW = TableView(-1e9, -1, (1280, 720))
_VIEW = TypeAdapter(TableView)


def write_views(views: Iterable[TableView]) -> bytes:
    return b"".join(_VIEW.dump_json(view, exclude_defaults=True) + b"\n" for view in views)


def read_log(path: Path) -> Iterator[TableView]:
    with path.open(encoding="utf-8-sig", errors="replace") as log:
        for number, line in enumerate(log, 1):
            try:
                yield from [_VIEW.validate_json(line)] if line.strip() else []
            except ValidationError:
                raise InputError("not_a_view", path=path, line=number) from None
