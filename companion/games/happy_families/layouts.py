"""What a group of face-up cards is: a family, a false one, part of one, or a hand being sorted."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import Enum, auto
from statistics import median

import numpy as np

from companion.games.happy_families.round import family_of
from companion.games.sight import Sight
from vision.geometry import Quad, area, enclosing, shared_area, touching

_NEIGHBOURS = 1.35
"""Cards in a row or grid touch once grown by this much."""
_STACK_RIM = 0.03
"""Card areas. One card's shadow and the error of its fit make less."""
_SLIVER = 0.3
"""The share of a card in a stack that may stick out."""
_MOST_UNREAD = 1
"""Cards. With more, their number is a guess, and a false family may be a hand that was laid open."""
_AT_ONCE = 1.0
"""Seconds."""


class Verdict(Enum):
    WHOLE = auto()
    HIDDEN = auto()
    """A stack, or a spread too tight to read, with nothing but one family showing."""
    FALSE = auto()
    UNCLEAR = auto()
    """It looks false, by a card that is hard to tell from another or with too many unread."""
    OPEN_HAND = auto()
    PART = auto()


@dataclass(frozen=True)
class Layout:
    cards: Sequence[Sight]
    on_a_family: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(sight.seen.card for sight in self.cards))

    @property
    def tracks(self) -> tuple[int, ...]:
        return tuple(sight.seen.track for sight in self.cards)

    @property
    def family(self) -> str:
        return Counter(map(family_of, self.names)).most_common(1)[0][0]

    @property
    def outline(self) -> Quad:
        return enclosing(np.concatenate([sight.quad for sight in self.cards]))

    @property
    def changed_at(self) -> float:
        return max(sight.at for sight in self.cards)

    @property
    def present(self) -> bool:
        return all(sight.first.present for sight in self.cards)

    @property
    def at_once(self) -> bool:
        return bool(np.ptp([sight.first.seen.landed_between[1] for sight in self.cards]) < _AT_ONCE)

    def verdict(self, members: int, sorting: bool) -> Verdict:
        """`sorting` says that the player is known to lay their hand out."""
        seen, kin = [sight.seen for sight in self.cards], sum(family_of(name) == self.family for name in self.names)
        strangers = [card for card in seen if family_of(card.card) != self.family]
        strips = [card.showing for card in seen if card.showing < 0.95]
        unread = max((one.seen.unread for one in self.cards if not one.likes), default=0)
        hidden = round(unread / median(strips)) if strips else 0
        if not strangers:
            top = self.cards[-1]
            squared = all(shared_area(one.quad, top.quad) > (1 - _SLIVER) * area(top.quad) for one in self.cards)
            # The deck has no twins, so a card that may be a known one has only been moved.
            thick = self.on_a_family or any(one.seen.rim > _STACK_RIM and not one.likes for one in self.cards)
            if kin == members:
                return Verdict.WHOLE
            return Verdict.HIDDEN if (squared and thick) or (hidden and kin + hidden >= members) else Verdict.PART
        whole = members in (len(seen), len(seen) + hidden)
        if whole and kin > 1 and len(strangers) <= (1 if sorting else max(1, members // 3)):
            guessed = members - len(seen) > _MOST_UNREAD or any(card.rivals for card in strangers)
            return Verdict.UNCLEAR if guessed else Verdict.FALSE
        return Verdict.OPEN_HAND


def _groups(cards: Sequence[Sight], reach: float) -> list[list[Sight]]:
    return [[cards[index] for index in group] for group in touching([sight.quad for sight in cards], reach)]


def layouts(lying: Sequence[Sight], members: int, checked: Set[str], called: Set[Sight]) -> Iterator[Layout]:
    """Whole families first, and then the other groups. Cards of the `checked` families are done with."""
    loose = [sight for sight in lying if family_of(sight.seen.card) not in checked]
    done: set[Sight] = set()
    landings = dict.fromkeys(sight.seen.landed_between for sight in loose)
    together = [[sight for sight in loose if sight.seen.landed_between == landing] for landing in landings]
    for group in [*together, *_groups(loose, 1), *_groups(loose, _NEIGHBOURS)]:
        families = Counter(family_of(name) for name in {sight.seen.card for sight in group})
        if not done & set(group) and set(families.values()) == {members}:
            yield from (Layout([s for s in group if family_of(s.seen.card) == family]) for family in families)
            done |= set(group)
    others = {sight.seen.track for sight in lying if sight not in loose}
    for group in _groups([sight for sight in loose if sight not in done and sight.first not in called], _NEIGHBOURS):
        yield Layout(group, bool(others & set(group[-1].seen.on_top_of)))
