"""What a film really showed and when, for benchmarks to compare with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from vision.geometry import area, shared_area
from vision.synthetic.painter import Painter
from vision.synthetic.people import Person
from vision.synthetic.things import Thing

_TOUCHING = 0.02
"""The share of a card that may be under something while it counts as clear: the corner, no more."""


@dataclass(frozen=True)
class Laid:
    player: int | None
    """None for a card set aside."""
    card: str
    t: float | None
    """When it first lay with no hand or held card over it. None if another card, or the sweep, came first."""
    released: float = 0
    """When its player let go of it, a moment after it came to rest."""


class Held(NamedTuple):
    player: int
    card: str
    from_t: float
    to_t: float


class Truth:
    def __init__(self, painter: Painter) -> None:
        self.laid: list[Laid] = []
        self.held: list[Held] = []
        self._painter, self._t = painter, 0.0
        self._waiting: dict[int, Thing] = {}
        self._showing: dict[tuple[int, str], int] = {}

    def lay(self, player: int | None, card: str, thing: Thing) -> None:
        """A card has come to rest."""
        quad = thing.outline()
        self._waiting = {
            index: earlier
            for index, earlier in self._waiting.items()
            if shared_area(earlier.outline(), quad) <= _TOUCHING * area(quad)
        } | {len(self.laid): thing}
        self.laid.append(Laid(player, card, None, self._t))

    def close(self) -> None:
        """The cards are about to be swept up."""
        self._waiting = {}

    def note(self, t: float, people: Sequence[Person]) -> None:
        """Look at the frame just shot."""
        self._t = t
        for index, thing in list(self._waiting.items()):
            if self._painter.hidden(thing) <= _TOUCHING:
                self.laid[index] = replace(self.laid[index], t=t)
                del self._waiting[index]
        earlier, self._showing = self._showing, {}
        for player, person in enumerate(people):
            for card in person.faces_shown:
                key = player, card.name
                if key in self._showing or not self._painter.shows(card.face, person.keeper.tip, person.table.unit):
                    continue
                if key not in earlier:
                    self.held.append(Held(*key, t, t))
                index = self._showing[key] = earlier.get(key, len(self.held) - 1)
                self.held[index] = self.held[index]._replace(to_t=t)
