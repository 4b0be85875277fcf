"""What the tracker reports."""

from dataclasses import dataclass

from vision.geometry import Array, Quad
from vision.table.model import Lying, Novelty


@dataclass(frozen=True)
class Landed:
    card: Lying
    novelty: Novelty
    hidden_since: float | None = None
    """From when its place had been covered: it may have lain under a hand for all that time."""


@dataclass(frozen=True)
class Unnamed:
    """A card that could not be named has been laid `over` known ones."""

    quad: Quad
    guess: str
    over: list[Lying]


@dataclass(frozen=True)
class Drawn:
    pile: Quad


@dataclass(frozen=True)
class Cleared:
    """The last face-up cards have left the table."""

    cards: int


@dataclass(frozen=True)
class Bumped:
    matrix: Array


Change = Landed | Unnamed | Drawn | Cleared | Bumped
