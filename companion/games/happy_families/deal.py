"""Whether any shuffle fits what has been said.

Every card began in one place of the shuffled deck, and each place went to a known player at a known time. So all
that is learned about a hidden card is a set of places (a bit each), and a fitting shuffle is a matching of cards to
places. "Holds some card of that family" is the one fact of another shape, and is settled by trying each card.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_PATIENCE = 3000
"""Tries before giving up. The benefit of that doubt goes to the players."""
MOST_WORK = 600_000
"""Looks at a card or a fact in a round, after which they get the benefit of every doubt."""


class Blame(NamedTuple):
    """Whose word a fact rests on."""

    rule: str
    player: int
    line: int


class Fact(NamedTuple):
    """At least one of `cards` began in one of `places`."""

    cards: tuple[int, ...]
    places: int
    blame: Blame | None = None
    lines: tuple[int, ...] = ()
    """The events that it comes from."""


@dataclass
class Budget:
    work: int


def _bits(places: int) -> Iterator[int]:
    while places:
        yield places & -places
        places &= places - 1


class Shuffles:
    def __init__(self, cards: int, places: int, budget: Budget, blanks: Sequence[int] = ()) -> None:
        """Each of the `blanks` is a set of places, of which one was dealt no card."""
        self.facts: list[Fact] = []
        self._budget = budget
        self._at_first = [(1 << places) - 1] * cards + list(blanks)
        self._fit = [1 << card for card in range(len(self._at_first))]
        self._tries = 0

    def possible(self, doubted: Callable[[Fact], bool] | None = None) -> bool:
        """Whether some shuffle fits every fact that is not doubted."""
        self._budget.work -= len(self.facts)
        if self._budget.work < 0:
            return True
        allowed, choices = list(self._at_first), []
        for fact in self.facts:
            if doubted and doubted(fact):
                continue
            if len(fact.cards) == 1:
                allowed[fact.cards[0]] &= fact.places
            else:
                choices.append(fact)
        self._tries = 0
        fit = self._search(allowed, choices, self._fit, {})
        self._fit = fit or self._fit
        return fit is not None or self._has_given_up

    @property
    def _has_given_up(self) -> bool:
        return self._tries > _PATIENCE or self._budget.work < 0

    def _search(
        self, allowed: list[int], choices: list[Fact], near: list[int], troubles: dict[Fact, int]
    ) -> list[int] | None:
        self._tries += 1
        self._budget.work -= len(allowed) + len(choices)
        fit = None if self._has_given_up else _match(allowed, near)
        if fit is None:
            return None
        unmet = [fact for fact in choices if not any(fit[card] & fact.places for card in fact.cards)]
        if not unmet:
            return fit
        # The facts that failed before go first, so that a dead end is not found again under every other choice.
        fact = min(unmet, key=lambda f: (-troubles.get(f, 0), sum(bool(allowed[c] & f.places) for c in f.cards)))
        allowed = list(allowed)
        for card in fact.cards:
            if allowed[card] & fact.places:
                chosen = [*allowed[:card], allowed[card] & fact.places, *allowed[card + 1 :]]
                if found := self._search(chosen, choices, fit, troubles):
                    return found
                allowed[card] &= ~fact.places
        troubles[fact] = troubles.get(fact, 0) + 1
        return None


def _match(allowed: list[int], near: list[int]) -> list[int] | None:
    """A place for each card, changing as little of `near` as it can."""
    fit = [place & places for place, places in zip(near, allowed, strict=True)]
    holder = {place: card for card, place in enumerate(fit) if place}
    taken, tried = sum(fit), 0

    def seat(card: int) -> bool:
        nonlocal taken, tried
        options = allowed[card] & ~tried
        tried |= options
        for place in _bits(options & ~taken or options):
            if not place & taken or seat(holder[place]):
                fit[card], holder[place] = place, card
                taken |= place
                return True
        return False

    for card in range(len(fit)):
        tried = 0
        if not fit[card] and not seat(card):
            return None
    return fit
