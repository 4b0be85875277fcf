"""Tells cards that somebody lays out, to count or sort them, from cards that are played."""

import math
from collections.abc import Callable, Sequence

from companion.games.sight import Sight
from vision.geometry import length

BRISK = 3.0
"""Seconds from one such card to the next. More delays every call on a player's second card."""
_PAUSE = 8.0
"""The same once it is plain what they are doing. More swallows the first card of a deal that follows at once."""
_BESIDE = 1.25
"""Card lengths from one of the others. More joins the piles of neighbours."""
_LAID_OUT = 1.1
"""Card lengths between the two that are furthest apart. Less takes a heap for them."""
_MOST_IN_A_ROW = 3
"""Cards that a player may lay with none between: a Prince, what it discards, and the last one shown."""


def runs(laid: Sequence[Sight], draws: Sequence[float], same_hand: Callable[[Sight, Sight], bool]) -> list[list[Sight]]:
    """The new cards, split wherever there is a pause, a draw, a distance or another player's hand."""
    found: list[list[Sight]] = []
    for sight in laid:
        if found and _continues(found[-1], sight, draws) and same_hand(found[-1][-1], sight):
            found[-1].append(sight)
        else:
            found.append([sight])
    return found


def _continues(run: Sequence[Sight], sight: Sight, draws: Sequence[float]) -> bool:
    before, now = run[-1].seen.landed_between[1], sight.seen.landed_between[1]
    brisk = now - before < (_PAUSE if len(run) > _MOST_IN_A_ROW else BRISK) and not any(before < t < now for t in draws)
    return brisk and any(math.dist(one.home, sight.home) < _BESIDE * length(sight.quad) for one in run)


def is_sorting(run: Sequence[Sight]) -> bool:
    """Whether no player could have played these. Three that do not touch are no pile."""
    whole = [sight for sight in run if not sight.is_strip]
    many = len(whole) > _MOST_IN_A_ROW or (len(run) == _MOST_IN_A_ROW and not any(sight.laid_on for sight in run))
    return many and any(math.dist(a.home, b.home) > _LAID_OUT * length(a.quad) for a in whole for b in whole)
