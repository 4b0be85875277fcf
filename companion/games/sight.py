"""One rest as a game remembers it: when it showed and went, and which earlier ones it may be."""

from dataclasses import dataclass, field

import numpy as np

from vision.geometry import Array, Quad
from vision.table.view import Rest

_STRIP = 0.8
"""The share of a card below which it was named from under another."""


@dataclass(eq=False)
class Sight:
    seen: Rest
    at: float
    """When it was first shown."""
    home: Array
    """Where it lay, in the epoch's first frame."""
    seen_at: float
    """When it was last in view, or under cards that were."""
    sweeps: int
    """How often the table had been swept before it came."""
    in_a_pause: bool = False
    retired: bool = False
    """Its round is over."""
    gone_at: float | None = None
    laid_on: frozenset[int] = frozenset()
    """The tracks that it has ever lain on, which still tells their order once they have gone."""
    likes: "dict[Sight, float]" = field(default_factory=dict)
    """The earlier rests that may be of this very card, each with the cost of that."""
    origin: "Sight | None" = None
    """The one of them that the picture alone speaks for."""
    successor: "Sight | None" = None

    @property
    def quad(self) -> Quad:
        return np.array(self.seen.corners, np.float32)

    @property
    def present(self) -> bool:
        """It lay there before the camera looked."""
        return self.seen.landed_between[0] is None

    @property
    def is_strip(self) -> bool:
        return self.seen.showing < _STRIP

    def came_with(self, other: "Sight") -> bool:
        """Whether the two were read as one arrival."""
        return other is not self and other.seen.landed_between == self.seen.landed_between

    @property
    def hidden_for(self) -> float:
        """Seconds for which its place was covered before it lay there."""
        earliest, latest = self.seen.landed_between
        return 0 if earliest is None else latest - earliest

    @property
    def stale(self) -> bool:
        """It belongs to no round that is being played."""
        return self.retired or self.in_a_pause or bool(self.origin and self.origin.stale)

    @property
    def first(self) -> "Sight":
        """The same card as it first landed."""
        return self.origin.first if self.origin else self

    @property
    def now(self) -> "Sight":
        """The same card where it last lay."""
        return self.successor.now if self.successor else self

    @property
    def may_have_moved(self) -> bool:
        """Whether this may be a known card whose old place is still hidden."""
        return any(old.gone_at is None and old.seen.state == "covered" for old in self.likes)
